//! HKDF (RFC 5869) on any of the hashes.

use crate::error::require;
use crate::hash::{Algorithm, Digest};
use crate::{Error, hmac, secret};

/// A pseudorandom key, from which others are derived.
#[derive(Clone)]
pub struct Key(pub(crate) hmac::Key);

impl Key {
    /// HKDF-Extract. The salt may be empty. The key's bytes are the HMAC of `secret` under `salt`.
    ///
    /// Label: tested, on the proved kernels of its hash.
    pub fn extract(algorithm: Algorithm, salt: &[u8], secret: &[u8]) -> Self {
        Self(hmac::Key::new(algorithm, hmac::Key::new(algorithm, salt).sign(secret).as_ref()))
    }

    /// A key that is pseudorandom already. One shorter than a digest gives [`Error::InvalidLength`].
    ///
    /// Label: tested, on the proved kernels of its hash.
    pub fn new(algorithm: Algorithm, key: &[u8]) -> Result<Self, Error> {
        require(key.len() >= algorithm.output_len(), Error::InvalidLength)?;
        Ok(Self(hmac::Key::new(algorithm, key)))
    }

    /// The hash function.
    ///
    /// Label: tested.
    pub fn algorithm(&self) -> Algorithm {
        self.0.algorithm()
    }

    /// HKDF-Expand: fills `out`. If that is longer than 255 digests, it fails with [`Error::TooLong`] and writes
    /// nothing.
    ///
    /// Label: tested, on the proved kernels of its hash.
    pub fn expand(&self, info: &[u8], out: &mut [u8]) -> Result<(), Error> {
        self.expand_pieces(&[info], out)
    }

    /// As `expand`, with the pieces of `info` end to end.
    pub(crate) fn expand_pieces(&self, info: &[&[u8]], out: &mut [u8]) -> Result<(), Error> {
        let len = self.algorithm().output_len();
        require(out.len() <= 255 * len, Error::TooLong)?;
        let mut previous = None;
        for (chunk, number) in out.chunks_mut(len).zip(1..=255) {
            let block =
                self.0.sign_lists(&[&[previous.as_ref().map_or(&[], Digest::as_ref)], info, &[&[number]]]);
            chunk.copy_from_slice(&block.as_ref()[..chunk.len()]);
            previous = Some(block);
        }
        Ok(())
    }
}

secret::opaque_debug!(Key, algorithm);
