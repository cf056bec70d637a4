//! SHA-2 (FIPS 180-4) and BLAKE2 (RFC 7693), on one message, on a stream, or on many messages at once.

pub(crate) mod blake2;
mod many;
pub(crate) mod sha2;
mod stream;

use core::fmt;

use self::blake2::{Blake2b, Blake2s};
use self::sha2::{Sha256, Sha512};
use self::stream::{Core, Stream};
use crate::error::require;
use crate::secret::{self, Secret};
use crate::{Error, names};

/// The longest block of any hash.
pub(crate) const MAX_BLOCK_LEN: usize = 128;

/// A hash function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// SHA-224.
    Sha224,
    /// SHA-256.
    Sha256,
    /// SHA-384.
    Sha384,
    /// SHA-512.
    Sha512,
    /// BLAKE2b, with 64 bytes of output unless [`Hasher::keyed`] asks for fewer.
    Blake2b,
    /// BLAKE2s, with 32 bytes of output unless [`Hasher::keyed`] asks for fewer.
    Blake2s,
}

impl Algorithm {
    /// Every hash function.
    pub const ALL: &[Self] =
        &[Self::Sha224, Self::Sha256, Self::Sha384, Self::Sha512, Self::Blake2b, Self::Blake2s];

    /// The name that `parse` takes, such as `sha256`.
    ///
    /// Label: tested.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Sha224 => "sha224",
            Self::Sha256 => "sha256",
            Self::Sha384 => "sha384",
            Self::Sha512 => "sha512",
            Self::Blake2b => "blake2b",
            Self::Blake2s => "blake2s",
        }
    }

    /// The length of a digest in bytes.
    ///
    /// Label: tested.
    pub const fn output_len(self) -> usize {
        match self {
            Self::Sha224 => 28,
            Self::Sha256 | Self::Blake2s => 32,
            Self::Sha384 => 48,
            Self::Sha512 | Self::Blake2b => 64,
        }
    }

    pub(crate) const fn block_len(self) -> usize {
        match self {
            Self::Sha224 | Self::Sha256 | Self::Blake2s => 64,
            Self::Sha384 | Self::Sha512 | Self::Blake2b => 128,
        }
    }
}

names::by_name!(Algorithm);

/// The output of a hash or of HMAC. `as_ref` gives its bytes, `{:x}` prints them, and `==` takes constant time.
#[derive(Clone)]
#[must_use]
pub struct Digest {
    bytes: Secret<[u8; 64]>,
    len: usize,
}

impl Digest {
    /// Compares with a received tag, in constant time.
    ///
    /// Fails with [`Error::Unauthentic`], or with [`Error::InvalidLength`] if the tag has another length.
    ///
    /// Label: tested.
    #[inline]
    pub fn verify(&self, tag: &[u8]) -> Result<(), Error> {
        secret::verify(self.as_ref(), tag)
    }
}

impl AsRef<[u8]> for Digest {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl PartialEq for Digest {
    fn eq(&self, other: &Self) -> bool {
        self.verify(other.as_ref()).is_ok()
    }
}

impl Eq for Digest {}

/// For digests that are public: its time depends on the bytes.
impl fmt::LowerHex for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_ref().iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

secret::opaque_debug!(Digest);

// No slice is as long as the standards' limits, so the functions of one message cannot reach them.

#[inline(always)]
fn fixed<C: Core, const N: usize>(initial: C::State, message: &[u8]) -> [u8; N] {
    let output = stream::conclude::<C>(&mut Secret(initial), 0, message);
    *output.first_chunk().expect("no digest is longer")
}

/// SHA-224 of a message.
///
/// Label: tested, on the proved kernels of SHA-256.
#[must_use]
pub fn sha224(message: &[u8]) -> [u8; 28] {
    fixed::<Sha256, 28>(sha2::INITIAL_224, message)
}

/// SHA-256 of a message.
///
/// Label: tested, on the proved kernels of SHA-256.
#[must_use]
pub fn sha256(message: &[u8]) -> [u8; 32] {
    fixed::<Sha256, 32>(sha2::INITIAL_256, message)
}

/// SHA-384 of a message.
///
/// Label: tested, on the proved kernels of SHA-512.
#[must_use]
pub fn sha384(message: &[u8]) -> [u8; 48] {
    fixed::<Sha512, 48>(sha2::INITIAL_384, message)
}

/// SHA-512 of a message.
///
/// Label: tested, on the proved kernels of SHA-512.
#[must_use]
pub fn sha512(message: &[u8]) -> [u8; 64] {
    fixed::<Sha512, 64>(sha2::INITIAL_512, message)
}

/// Fills `out`, of 1 to 64 bytes, with BLAKE2b of a message. The key has up to 64 bytes, and is empty for a plain
/// hash. Other lengths give [`Error::InvalidLength`].
///
/// Label: tested, on the proved kernels of BLAKE2b.
pub fn blake2b(out: &mut [u8], message: &[u8], key: &[u8]) -> Result<(), Error> {
    stream::keyed::<Blake2b>(Blake2b::initial(key.len(), out.len())?, key, message, out);
    Ok(())
}

/// Fills `out`, of 1 to 32 bytes, with BLAKE2s of a message. The key has up to 32 bytes, and is empty for a plain
/// hash. Other lengths give [`Error::InvalidLength`].
///
/// Label: tested, on the proved kernels of BLAKE2s.
pub fn blake2s(out: &mut [u8], message: &[u8], key: &[u8]) -> Result<(), Error> {
    stream::keyed::<Blake2s>(Blake2s::initial(key.len(), out.len())?, key, message, out);
    Ok(())
}

/// The digest of a message.
///
/// Label: tested, on the proved kernels of its hash.
pub fn digest(algorithm: Algorithm, message: &[u8]) -> Digest {
    use stream::conclude;
    let bytes = match algorithm {
        Algorithm::Sha224 => conclude::<Sha256>(&mut Secret(sha2::INITIAL_224), 0, message),
        Algorithm::Sha256 => conclude::<Sha256>(&mut Secret(sha2::INITIAL_256), 0, message),
        Algorithm::Sha384 => conclude::<Sha512>(&mut Secret(sha2::INITIAL_384), 0, message),
        Algorithm::Sha512 => conclude::<Sha512>(&mut Secret(sha2::INITIAL_512), 0, message),
        Algorithm::Blake2b => conclude::<Blake2b>(&mut Secret(Blake2b::PLAIN), 0, message),
        Algorithm::Blake2s => conclude::<Blake2s>(&mut Secret(Blake2s::PLAIN), 0, message),
    };
    Digest { bytes: Secret(bytes), len: algorithm.output_len() }
}

/// Hashes any number of messages, of any lengths, side by side in the lanes of vectors.
///
/// `out` gets the digests end to end. If it has another length, the result is [`Error::InvalidLength`].
///
/// Label: tested, on the proved kernels of its hash.
pub fn digest_many<'a, M: AsRef<[u8]> + ?Sized + 'a>(
    algorithm: Algorithm,
    messages: impl IntoIterator<Item = &'a M, IntoIter: ExactSizeIterator>,
    out: &mut [u8],
) -> Result<(), Error> {
    Hasher::new(algorithm).finish_many(messages, out)
}

/// Hashes a message that comes in pieces. A clone goes on from the same point.
#[derive(Clone)]
pub struct Hasher {
    stream: AnyStream,
    algorithm: Algorithm,
    output_len: usize,
}

#[derive(Clone)]
enum AnyStream {
    Sha256(Stream<Sha256>),
    Sha512(Stream<Sha512>),
    Blake2b(Stream<Blake2b>),
    Blake2s(Stream<Blake2s>),
}

macro_rules! with_stream {
    ($any:expr, $stream:ident => $result:expr) => {
        match $any {
            AnyStream::Sha256($stream) => $result,
            AnyStream::Sha512($stream) => $result,
            AnyStream::Blake2b($stream) => $result,
            AnyStream::Blake2s($stream) => $result,
        }
    };
}

impl Hasher {
    /// Starts a message.
    ///
    /// Label: tested.
    #[inline]
    pub fn new(algorithm: Algorithm) -> Self {
        let stream = match algorithm {
            Algorithm::Sha224 => AnyStream::Sha256(Stream::new(sha2::INITIAL_224, &[])),
            Algorithm::Sha256 => AnyStream::Sha256(Stream::new(sha2::INITIAL_256, &[])),
            Algorithm::Sha384 => AnyStream::Sha512(Stream::new(sha2::INITIAL_384, &[])),
            Algorithm::Sha512 => AnyStream::Sha512(Stream::new(sha2::INITIAL_512, &[])),
            Algorithm::Blake2b => AnyStream::Blake2b(Stream::new(Blake2b::PLAIN, &[])),
            Algorithm::Blake2s => AnyStream::Blake2s(Stream::new(Blake2s::PLAIN, &[])),
        };
        Self { stream, algorithm, output_len: algorithm.output_len() }
    }

    /// Starts a message of BLAKE2 with a key, which may be empty, and a length of output.
    ///
    /// Lengths that [`blake2b`] or [`blake2s`] would refuse give [`Error::InvalidLength`]. SHA-2 has no such mode,
    /// and gives [`Error::Unsupported`].
    ///
    /// Label: tested.
    #[inline]
    pub fn keyed(algorithm: Algorithm, key: &[u8], output_len: usize) -> Result<Self, Error> {
        let stream = match algorithm {
            Algorithm::Blake2b => {
                AnyStream::Blake2b(Stream::new(Blake2b::initial(key.len(), output_len)?, key))
            }
            Algorithm::Blake2s => {
                AnyStream::Blake2s(Stream::new(Blake2s::initial(key.len(), output_len)?, key))
            }
            _ => return Err(Error::Unsupported),
        };
        Ok(Self { stream, algorithm, output_len })
    }

    /// The hash function.
    ///
    /// Label: tested.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The length of the digest in bytes.
    ///
    /// Label: tested.
    pub fn output_len(&self) -> usize {
        self.output_len
    }

    /// Adds a piece of the message.
    ///
    /// Fails with [`Error::TooLong`], and adds nothing, if the message would reach 2^61 bytes for SHA-224 and
    /// SHA-256, or 2^64 bytes for the others.
    ///
    /// Label: tested, on the proved kernels of its hash.
    pub fn update(&mut self, data: &[u8]) -> Result<(), Error> {
        with_stream!(&self.stream, stream => stream.admits(data))?;
        self.feed(data);
        Ok(())
    }

    /// The digest of all the pieces.
    ///
    /// Label: tested, on the proved kernels of its hash.
    #[inline]
    pub fn finish(self) -> Digest {
        self.finish_with(&[])
    }

    /// As [`digest_many`], with this hasher's key and length of output. What it has been given so far goes before
    /// each message.
    ///
    /// Label: tested, on the proved kernels of its hash.
    pub fn finish_many<'a, M: AsRef<[u8]> + ?Sized + 'a>(
        &self,
        messages: impl IntoIterator<Item = &'a M, IntoIter: ExactSizeIterator>,
        out: &mut [u8],
    ) -> Result<(), Error> {
        let messages = messages.into_iter();
        require(messages.len().checked_mul(self.output_len) == Some(out.len()), Error::InvalidLength)?;
        let jobs = messages.zip(out.chunks_exact_mut(self.output_len));
        self.run_jobs(&mut jobs.map(|(message, out)| (message.as_ref(), out)))
    }

    /// Not generic, so that each caller does not compile the scheduler again.
    fn run_jobs(&self, jobs: &mut dyn Iterator<Item = many::Job<'_>>) -> Result<(), Error> {
        with_stream!(&self.stream, stream => many::run(stream, jobs))
    }

    /// As `update`, where all the pieces are a few slices and so cannot reach the limit.
    pub(crate) fn feed(&mut self, data: &[u8]) {
        with_stream!(&mut self.stream, stream => stream.feed(data));
    }

    /// The digest that feeding `last` to a clone would give.
    pub(crate) fn finish_with(&self, last: &[u8]) -> Digest {
        let bytes = with_stream!(&self.stream, stream => stream.finish_with(last));
        Digest { bytes: Secret(bytes), len: self.output_len }
    }
}

secret::opaque_debug!(Hasher, algorithm);

#[cfg(test)]
mod tests;
