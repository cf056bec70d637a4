//! The data that passes between Limbsmith's stages.
//!
//! A [`Layout`] and an [`Operation`] name a claim. A [`Kernel`] or an [`Image`] is code that may meet
//! it. The checker turns claim and code into a [`problem::Problem`], which a
//! [`certificate::Certificate`] solves.
//!
//! Nothing here is evidence: the meaning of each type is defined in `lean/Limbsmith/Spec`.

pub mod algorithm;
pub mod certificate;
pub mod chain;
pub mod crypto;
pub mod cuts;
pub mod fiat;
mod field;
pub mod foreign;
pub mod formula;
mod helper;
mod image;
mod index;
pub mod interpret;
pub mod kernel;
pub mod lane_formulas;
pub mod lanes;
pub mod primality;
pub mod problem;
pub mod routine;
pub mod stages;
mod usage;

pub use field::{ByteOrder, Layout, Limb, Operation, WordSize};
pub use formula::Formula;
pub use helper::Helper;
pub use image::Image;
pub use kernel::Kernel;
pub use routine::Routine;
