//! From a message to uniform bytes and to elements: RFC 9380, section 5.

use subtle::Choice;

use super::arithmetic::Arithmetic;
use crate::Error;
use crate::error::require;
use crate::field::Element;
use crate::hash::{self, Digest, Hasher, MAX_BLOCK_LEN};
use crate::secret::Secret;

/// Two elements of the longest field, and a byte.
const MAX_UNIFORM_LEN: usize = 2 * 98 + 1;

type Elements<F, const N: usize> = Secret<[Element<F>; N]>;

/// Fills `out` with RFC 9380's `expand_message_xmd` of a message. A domain of over 255 bytes is hashed first, as the
/// RFC says.
///
/// An empty domain gives [`Error::InvalidLength`], and more than 255 digests of output [`Error::TooLong`].
///
/// Label: tested, on the proved kernels of its hash.
pub fn expand_message_xmd(
    hash: hash::Algorithm,
    message: &[u8],
    domain: &[u8],
    out: &mut [u8],
) -> Result<(), Error> {
    require(!domain.is_empty(), Error::InvalidLength)?;
    require(out.len() <= 255 * hash.output_len(), Error::TooLong)?;
    let shortened = (domain.len() > 255).then(|| digest(hash, &[b"H2C-OVERSIZE-DST-", domain]));
    let domain = shortened.as_ref().map_or(domain, AsRef::as_ref);
    let domain_len = &[domain.len() as u8];

    let (padding, out_len) = (&[0; MAX_BLOCK_LEN][..hash.block_len()], (out.len() as u16).to_be_bytes());
    let seed = digest(hash, &[padding, message, &out_len, &[0], domain, domain_len]);
    let mut chain = Secret([0; 64]);
    let chain = &mut chain[..hash.output_len()];
    for (piece, counter) in out.chunks_mut(hash.output_len()).zip(1..=u8::MAX) {
        chain.iter_mut().zip(seed.as_ref()).for_each(|(byte, seed)| *byte ^= seed);
        let next = digest(hash, &[chain, &[counter], domain, domain_len]);
        chain.copy_from_slice(next.as_ref());
        piece.copy_from_slice(&chain[..piece.len()]);
    }
    Ok(())
}

fn digest(hash: hash::Algorithm, pieces: &[&[u8]]) -> Digest {
    let mut hasher = Hasher::new(hash);
    pieces.iter().for_each(|piece| hasher.feed(piece));
    hasher.finish_with(&[])
}

/// Whether a suite of RFC 9380 adds the points of two elements, or takes that of one.
#[derive(Clone, Copy)]
pub(super) enum Uniformity {
    Uniform,
    NonUniform,
}

/// What is hashed, and how.
pub(super) struct Input<'a> {
    pub(super) hash: hash::Algorithm,
    pub(super) message: &'a [u8],
    pub(super) domain: &'a [u8],
}

impl Input<'_> {
    /// RFC 9380's `hash_to_field`.
    pub(super) fn elements<F: Arithmetic, const N: usize>(&self) -> Result<Elements<F, N>, Error> {
        Ok(split(&*self.expand(N * F::UNIFORM_LEN)?))
    }

    /// Two elements in the same way, and the low bit of one more byte.
    pub(super) fn elements_and_bit<F: Arithmetic>(&self) -> Result<(Elements<F, 2>, Choice), Error> {
        let uniform = self.expand(2 * F::UNIFORM_LEN + 1)?;
        Ok((split(&uniform), Choice::from(uniform[2 * F::UNIFORM_LEN] & 1)))
    }

    fn expand(&self, len: usize) -> Result<Secret<[u8; MAX_UNIFORM_LEN]>, Error> {
        let mut uniform = Secret([0; MAX_UNIFORM_LEN]);
        expand_message_xmd(self.hash, self.message, self.domain, &mut uniform[..len])?;
        Ok(uniform)
    }
}

fn split<F: Arithmetic, const N: usize>(uniform: &[u8; MAX_UNIFORM_LEN]) -> Elements<F, N> {
    let mut wide = Secret::<F::Wide>::zero();
    Secret(core::array::from_fn(|index| {
        let piece = &uniform[index * F::UNIFORM_LEN..][..F::UNIFORM_LEN];
        wide.as_mut()[2 * F::BYTES - F::UNIFORM_LEN..].copy_from_slice(piece);
        Element::from_bytes_wide_be(&wide.0)
    }))
}
