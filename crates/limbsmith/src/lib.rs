//! Limbsmith as a library.

mod error;
mod prime;

pub use error::{Error, ErrorKind};
pub use prime::{NamedPrime, Prime, named_primes};
