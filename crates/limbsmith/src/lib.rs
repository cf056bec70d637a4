//! Limbsmith as a library: a prime in, proved field arithmetic out.
//!
//! ```
//! let prime = "2^127 - 1".parse()?;
//! let field = limbsmith::Field::prove(prime, limbsmith::Options::default())?;
//! let files = field.files(&"fp".parse()?)?;
//! assert_eq!(files[0].name, "fp.h");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! There is no way to make a [`Field`] that the checker has not accepted. A [`Destination`] writes its
//! files safely, and [`bench()`] times its machine code. A [`Project`] is several fields, listed in a file.
//! A [`Tuning`] in the [`Options`] gives a field the machine code that `limbsmith tune` found, and [`Formulas`]
//! give it further functions.

mod bench;
#[doc(hidden)]
pub mod check;
mod destination;
mod error;
#[doc(hidden)]
pub mod fiat;
mod field;
mod formula;
mod lanes;
mod options;
mod output;
mod parallel;
mod prime;
mod project;
#[doc(hidden)]
pub mod report;
mod signals;
mod suggest;
#[doc(hidden)]
pub mod tune;
mod tuning;

pub use bench::{Timing, bench};
pub use destination::{Destination, Difference};
pub use error::{Error, ErrorKind};
pub use field::Field;
pub use formula::Formulas;
pub use formula::fp2::NonResidue;
#[doc(hidden)]
pub use lanes::prove_lanes;
pub use limbsmith_emit::{BadName, File, Name};
pub use options::{Functions, Lanes, Language, Optimize, Options, Representation, Target, WordSize};
pub use output::Output;
pub use prime::{Factors, NamedPrime, Prime, named_primes};
pub use project::Project;
pub use tuning::{Tuning, TuningChoice};
