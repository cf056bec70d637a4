//! Compiles kernels to x86-64 machine code for the System V calling convention.
//!
//! The stages are `program` (flatten the kernel), `schedule` (order its steps), `select` (choose
//! instructions, with `flags` and `registers` keeping track of where values are) and `encode`.
//! BMI2 and ADX instructions appear only where a kernel has many products or two carry chains at once.
//! Division steps are no kernel's translation: [`divsteps`] writes their instructions itself.
//!
//! Untrusted: wrong code is rejected by the checker.
//! Deterministic: the same kernel and [`Recipe`] give the same bytes. Start at [`compile`].

pub mod divsteps;
mod encode;
mod flags;
mod instruction;
mod program;
mod recipe;
mod registers;
mod schedule;
mod select;

use limbsmith_ir::{Image, Kernel};
pub use recipe::{Choice, Recipe};

/// Why a kernel cannot be compiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// It reads or writes single bytes, or has loops or tables.
    #[error("{0} has bytes, loops or tables, and the x86-64 back end handles only unrolled code on words")]
    Unsupported(String),
    /// Its words are not the processor's.
    #[error("{0} does not work on 64-bit words")]
    WordSize(String),
    /// Some of its arguments would be passed on the stack.
    #[error("{0} has more than six parameters")]
    TooManyParameters(String),
}

/// Compiles `kernel`. Every recipe gives correct code; they differ only in speed.
///
/// Buffers may be the same or apart, and may not overlap otherwise.
///
/// # Panics
///
/// If the kernel reads a variable before assigning it.
pub fn compile(kernel: &Kernel, recipe: &Recipe) -> Result<Image, Error> {
    if kernel.word != limbsmith_ir::WordSize::Bits64 {
        return Err(Error::WordSize(kernel.name.clone()));
    }
    let mut program = program::flatten(kernel, recipe)?;
    schedule::reorder(&mut program);
    Ok(encode::encode(&select::select(&program)))
}
