//! Prints proved functions under the names and types that fiat-crypto gives them.
//!
//! Start at [`print`].

mod case;
mod options;

pub use case::Case;
use limbsmith_checker::Rejection;
use limbsmith_checker::fiat::Library;
use limbsmith_ir::WordSize;
pub use options::{Language, Options};

/// Why a library cannot be printed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request cannot be met. The text names the flag or the argument to change.
    #[error("{0}")]
    Refused(String),
    /// The checker has no wording for a contract. This is a fault in an earlier stage.
    #[error("cannot word a contract: {0}")]
    Contract(#[from] Rejection),
    /// A kernel is not straight-line code on its parameters. This is a fault in an earlier stage.
    #[error("the kernel `{0}` has a call, a loop or an array of its own")]
    Kernel(String),
}

/// Refuses what [`print`] would refuse whatever the functions, so that no time is spent on proofs.
pub fn validate(options: &Options, _word: WordSize) -> Result<(), Error> {
    let name = case::respell(options.public_function_case, &options.description);
    Err(Error::Refused(format!("--lang {} cannot be printed yet for `{name}`", options.language)))
}

/// The text of one file that holds all of `library`.
pub fn print(library: &Library, options: &Options) -> Result<String, Error> {
    validate(options, library.layout().word).map(|()| String::new())
}
