//! The library's one error.

use core::fmt;

/// Why a call was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The tag does not belong to this message and key.
    Unauthentic,
    /// A key, tag or output has a length that the algorithm does not take.
    InvalidLength,
    /// The data would pass the limit that the standard sets.
    TooLong,
    /// No algorithm, primitive or path has this name.
    UnknownName,
    /// The processor cannot run this path, or the algorithm has no such mode.
    Unsupported,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unauthentic => "the tag does not match",
            Self::InvalidLength => "a key, tag or output has the wrong length",
            Self::TooLong => "the data passes the algorithm's limit",
            Self::UnknownName => "no algorithm, primitive or path has this name",
            Self::Unsupported => "the processor or the algorithm does not support this",
        })
    }
}

impl core::error::Error for Error {}

pub(crate) fn require(condition: bool, otherwise: Error) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(otherwise) }
}
