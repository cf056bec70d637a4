//! EMSA-PSS (RFC 8017, section 9.1).
//!
//! An encoded message is a masked block, a hash, and the byte 0xbc. The block is zeros, a 1, and the salt.

use super::PublicKey;
use crate::error::require;
use crate::hash::{Algorithm, Digest, Hasher};
use crate::{Error, random};

const TRAILER: u8 = 0xbc;

/// The length of a signature's salt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Salt {
    /// That of a digest, as in TLS 1.3 and JOSE.
    Digest,
    /// The most that the modulus has room for.
    Longest,
    /// This many bytes. With 0, a message has one signature.
    Len(usize),
    /// Verification takes every length that the key allows. Signing uses that of a digest, or the least that a key is bound to.
    Any,
}

/// What a key's file allows it to do (RFC 4055).
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "key-files"), allow(dead_code, reason = "only a file restricts a key"))]
pub(crate) enum Usage {
    Any,
    Pss,
    /// PSS with one hash, for the message and MGF1 alike.
    Bound {
        hash: Algorithm,
        least_salt: u8,
    },
}

/// The choices that a signer and a verifier share. The hash serves the message and MGF1 alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pss {
    pub(super) hash: Algorithm,
    salt: Salt,
}

impl Pss {
    /// With [`Salt::Digest`].
    ///
    /// Label: tested.
    pub const fn new(hash: Algorithm) -> Self {
        Self { hash, salt: Salt::Digest }
    }

    /// With another length of salt.
    ///
    /// Label: tested.
    #[must_use]
    pub const fn with_salt(self, salt: Salt) -> Self {
        Self { salt, ..self }
    }

    /// The modulus has at least 2,048 bits, which leaves room for two of the longest digests.
    pub(super) fn padding<'a>(self, key: &PublicKey, digest: &'a [u8]) -> Result<Padding<'a>, Error> {
        use Algorithm::{Sha224, Sha256, Sha384, Sha512};
        require(matches!(self.hash, Sha224 | Sha256 | Sha384 | Sha512), Error::Unsupported)?;
        require(digest.len() == self.hash.output_len(), Error::InvalidLength)?;
        let (least_salt, usual_salt) = match key.usage {
            Usage::Any | Usage::Pss => (0, digest.len()),
            Usage::Bound { hash, least_salt } if hash == self.hash => (least_salt.into(), least_salt.into()),
            Usage::Bound { .. } => return Err(Error::InvalidKey),
        };
        let bits = key.bits() - 1;
        let longest = bits.div_ceil(8) - digest.len() - 2;
        let salt_len = match self.salt {
            Salt::Digest => digest.len(),
            Salt::Any => usual_salt,
            Salt::Longest => longest,
            Salt::Len(len) => len,
        };
        require(salt_len <= longest, Error::InvalidLength)?;
        require(salt_len >= least_salt, Error::InvalidKey)?;
        Ok(Padding { pss: self, digest, bits, salt_len, least_salt })
    }
}

/// The padding of one digest to `bits` bits. Its buffers are as long as the modulus, which may be a byte longer.
pub(super) struct Padding<'a> {
    pss: Pss,
    digest: &'a [u8],
    bits: usize,
    salt_len: usize,
    least_salt: usize,
}

impl Padding<'_> {
    /// Writes an encoding with a fresh salt over zeros.
    pub(super) fn encode(&self, out: &mut [u8]) -> Result<(), Error> {
        let (_, block, tail) = self.split(out);
        let (zeros, salt) = block.split_at_mut(block.len() - self.salt_len);
        zeros[zeros.len() - 1] = 1;
        random::fill(salt)?;
        let hash = self.hash_with(salt);
        self.mask(block, hash.as_ref());
        tail[..self.digest.len()].copy_from_slice(hash.as_ref());
        tail[self.digest.len()] = TRAILER;
        Ok(())
    }

    /// Whether this is an encoding of the digest. It spoils `encoded`.
    pub(super) fn matches_vartime(&self, encoded: &mut [u8]) -> bool {
        let (spare, block, tail) = self.split(encoded);
        let (hash, trailer) = tail.split_at(self.digest.len());
        if spare.iter().any(|&byte| byte != 0) || block[0] > self.first_mask() || trailer != [TRAILER] {
            return false;
        }
        self.mask(block, hash);
        let [1, salt @ ..] = super::without_zeros(block) else { return false };
        let fits = if self.pss.salt == Salt::Any {
            salt.len() >= self.least_salt
        } else {
            salt.len() == self.salt_len
        };
        fits && self.hash_with(salt).as_ref() == hash
    }

    /// The byte that the modulus may have to spare, the block, and the hash with the trailer.
    fn split<'b>(&self, bytes: &'b mut [u8]) -> (&'b mut [u8], &'b mut [u8], &'b mut [u8]) {
        let (spare, encoded) = bytes.split_at_mut(bytes.len() - self.bits.div_ceil(8));
        let (block, tail) = encoded.split_at_mut(encoded.len() - self.digest.len() - 1);
        (spare, block, tail)
    }

    /// The bits of the block's first byte that are in use.
    fn first_mask(&self) -> u8 {
        0xff >> (self.bits.next_multiple_of(8) - self.bits)
    }

    fn hash_with(&self, salt: &[u8]) -> Digest {
        let mut hasher = Hasher::new(self.pss.hash);
        hasher.feed(&[0; 8]);
        hasher.feed(self.digest);
        hasher.finish_with(salt)
    }

    /// Adds MGF1 of the seed to the block.
    fn mask(&self, block: &mut [u8], seed: &[u8]) {
        let mut hasher = Hasher::new(self.pss.hash);
        hasher.feed(seed);
        for (chunk, counter) in block.chunks_mut(seed.len()).zip(0u32..) {
            let mask = hasher.finish_with(&counter.to_be_bytes());
            chunk.iter_mut().zip(mask.as_ref()).for_each(|(byte, mask)| *byte ^= mask);
        }
        block[0] &= self.first_mask();
    }
}
