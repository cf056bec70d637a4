//! The library's one error.

use core::fmt;

/// Why a call was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The tag or signature does not belong to this message and key.
    Unauthentic,
    /// A key, tag or output has a length that the algorithm does not take.
    InvalidLength,
    /// The data would pass the limit that the standard sets.
    TooLong,
    /// No algorithm, primitive or path has this name.
    UnknownName,
    /// The processor cannot run this path, or the algorithm has no such mode.
    Unsupported,
    /// A key is out of range, off its curve, of low order, or of another algorithm.
    InvalidKey,
    /// A signature or a key file is damaged, or not in its one valid form.
    InvalidEncoding,
    /// A modulus is even.
    EvenModulus,
    /// The operating system gave no random bytes, or the feature `getrandom` is off.
    NoRandomness,
    /// A key file is encrypted.
    EncryptedKey,
    /// A context has used its last sequence number.
    Exhausted,
    /// A new signature failed its own check, and was withheld.
    Fault,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unauthentic => "the tag or signature does not match",
            Self::InvalidLength => "a key, tag or output has the wrong length",
            Self::TooLong => "the data passes the algorithm's limit",
            Self::UnknownName => "no algorithm, primitive or path has this name",
            Self::Unsupported => "the processor or the algorithm does not support this",
            Self::InvalidKey => "the key is not valid for this algorithm",
            Self::InvalidEncoding => "the encoding is damaged or not canonical",
            Self::EvenModulus => "the modulus is even",
            Self::NoRandomness => "there is no source of random bytes",
            Self::EncryptedKey => "the key file is encrypted; decrypt it with `openssl pkey`",
            Self::Exhausted => "the context has used its last sequence number",
            Self::Fault => "a new signature failed its check: the key or the machine is faulty",
        })
    }
}

impl core::error::Error for Error {}

pub(crate) fn require(condition: bool, otherwise: Error) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(otherwise) }
}
