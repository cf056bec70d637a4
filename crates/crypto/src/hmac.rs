//! HMAC (RFC 2104) on any of the hashes.

use crate::Error;
use crate::hash::{self, Algorithm, Digest, Hasher, MAX_BLOCK_LEN};
use crate::secret::{self, Secret};

/// A key, ready for any number of messages.
#[derive(Clone)]
pub struct Key {
    inner: Hasher,
    outer: Hasher,
}

impl Key {
    /// A key of any length.
    ///
    /// Label: tested, on the proved kernels of its hash.
    pub fn new(algorithm: Algorithm, key: &[u8]) -> Self {
        let mut block = Secret::<[u8; MAX_BLOCK_LEN]>::zero();
        let block = &mut block[..algorithm.block_len()];
        let hashed = (key.len() > block.len()).then(|| hash::digest(algorithm, key));
        let key = hashed.as_ref().map_or(key, Digest::as_ref);
        block[..key.len()].copy_from_slice(key);

        let mut this = Self { inner: Hasher::new(algorithm), outer: Hasher::new(algorithm) };
        for (hasher, change) in [(&mut this.inner, 0x36), (&mut this.outer, 0x36 ^ 0x5c)] {
            block.iter_mut().for_each(|byte| *byte ^= change);
            hasher.feed(block);
        }
        this
    }

    /// The hash function.
    ///
    /// Label: tested.
    pub fn algorithm(&self) -> Algorithm {
        self.inner.algorithm()
    }

    /// The tag of a message.
    ///
    /// Label: tested, on the proved kernels of its hash.
    pub fn sign(&self, message: &[u8]) -> Digest {
        self.outer.finish_with(self.inner.finish_with(message).as_ref())
    }

    /// Checks the whole tag of a message, as [`Digest::verify`] does.
    ///
    /// Label: tested, on the proved kernels of its hash.
    pub fn verify(&self, message: &[u8], tag: &[u8]) -> Result<(), Error> {
        self.sign(message).verify(tag)
    }

    /// Starts a message that comes in pieces.
    ///
    /// Label: tested.
    #[inline]
    pub fn start(&self) -> Mac {
        Mac(self.clone())
    }

    /// The tag of some slices, end to end.
    pub(crate) fn sign_pieces(&self, pieces: &[&[u8]]) -> Digest {
        self.sign_lists(&[pieces])
    }

    /// The same, for several lists of slices.
    pub(crate) fn sign_lists(&self, lists: &[&[&[u8]]]) -> Digest {
        let mut inner = self.inner.clone();
        lists.iter().copied().flatten().for_each(|piece| inner.feed(piece));
        self.outer.finish_with(inner.finish_with(&[]).as_ref())
    }
}

/// A message so far.
#[derive(Clone)]
pub struct Mac(Key);

impl Mac {
    /// Adds a piece of the message. It has the limit of [`Hasher::update`], less one block.
    ///
    /// Label: tested, on the proved kernels of its hash.
    #[inline]
    pub fn update(&mut self, data: &[u8]) -> Result<(), Error> {
        self.0.inner.update(data)
    }

    /// The tag of all the pieces. [`Digest::verify`] checks a received one.
    ///
    /// Label: tested, on the proved kernels of its hash.
    #[inline]
    pub fn finish(self) -> Digest {
        self.0.sign(&[])
    }
}

secret::opaque_debug!(Key, algorithm);
secret::opaque_debug!(Mac);
