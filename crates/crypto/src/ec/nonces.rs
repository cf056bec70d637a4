//! RFC 6979's candidates for a nonce.

use super::{Curve, MAX_SCALAR_LEN};
use crate::hash::{Algorithm, Digest};
use crate::hmac::Key;
use crate::secret::Secret;

/// The RFC's K and V.
pub(super) struct Nonces {
    key: Key,
    value: Digest,
}

impl Nonces {
    /// Steps b to g of section 3.2. The hedge is the additional data of section 3.6.
    pub(super) fn new(hash: Algorithm, private_key: &[u8], reduced_digest: &[u8], hedge: &[u8]) -> Self {
        let ones = &[1; 64][..hash.output_len()];
        let first = Self::after(&Key::new(hash, &[]), &[ones, &[0], private_key, reduced_digest, hedge]);
        Self::after(&first.key, &[first.value.as_ref(), &[1], private_key, reduced_digest, hedge])
    }

    /// Step h: the next candidate, in `scalar_len` bytes. It may be out of range.
    pub(super) fn fill(&mut self, curve: Curve, out: &mut [u8]) {
        let mut stream = Secret::<[u8; MAX_SCALAR_LEN]>::zero();
        for piece in stream[..out.len()].chunks_mut(self.key.algorithm().output_len()) {
            self.value = self.key.sign(self.value.as_ref());
            piece.copy_from_slice(&self.value.as_ref()[..piece.len()]);
        }
        leftmost_bits(curve, out, &*stream);
    }

    /// Moves on from a candidate that did not serve.
    pub(super) fn reject(&mut self) {
        *self = Self::after(&self.key, &[self.value.as_ref(), &[0]]);
    }

    /// The state that follows from some pieces, of which the first is V.
    fn after(key: &Key, pieces: &[&[u8]]) -> Self {
        let key = Key::new(key.algorithm(), key.sign_pieces(pieces).as_ref());
        Self { value: key.sign(pieces[0]), key }
    }
}

/// The RFC's `bits2int`: the number in as many leading bits as the curve's order has.
pub(super) fn leftmost_bits(curve: Curve, out: &mut [u8], bytes: &[u8]) {
    if let Some(leading) = bytes.get(..out.len()) {
        let mut previous = 0;
        for (to, &byte) in out.iter_mut().zip(leading) {
            *to = (u16::from_be_bytes([previous, byte]) >> curve.spare_bits()) as u8;
            previous = byte;
        }
    } else {
        let (zeros, number) = out.split_at_mut(out.len() - bytes.len());
        zeros.fill(0);
        number.copy_from_slice(bytes);
    }
}
