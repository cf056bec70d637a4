//! Runs machine code in this process and counts its cycles.
//!
//! [`Executable`] maps a byte image so that it can be called. [`measure`] times several pieces of work
//! in turn, so that the ratios between them hold on a busy machine.
//!
//! Nothing that `gen` writes depends on this crate.

mod executable;
mod processor;
mod timing;

pub use executable::Executable;
pub use processor::{processor_name, runs_generated_code};
pub use timing::{Case, Cost, NoCycleCounter, measure};
