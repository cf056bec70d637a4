//! SEC 1's operations, on bytes whose lengths the caller has checked.

use subtle::{Choice, ConstantTimeEq};

use super::Curve;
use super::group::{Affine, Group, Projective, Words};
use super::nonces::{Nonces, leftmost_bits};
use crate::field::{Element, FromBytesBe, ToBytesBe};
use crate::hash;
use crate::secret::{Flat, Secret, reveal};

type Base<G> = Element<<G as Group>::Base>;
type Scalar<G> = Element<<G as Group>::Scalar>;

/// A number modulo the field's prime, and whether it was below the prime.
fn read<F: FromBytesBe>(bytes: &[u8]) -> (Element<F>, Choice) {
    let mut whole = Secret::<F::Bytes>::zero();
    whole.0.as_mut().copy_from_slice(bytes);
    Element::from_bytes_be(&whole.0)
}

fn write<F: ToBytesBe>(out: &mut [u8], element: &Element<F>) {
    out.copy_from_slice(Secret(element.to_bytes_be()).0.as_ref());
}

fn read_point<G: Group>(xy: &[u8]) -> (Affine<G>, Choice) {
    let (x, y) = xy.split_at(G::CURVE.scalar_len());
    let ((x, x_is_reduced), (y, y_is_reduced)) = (read(x), read(y));
    ([x, y], x_is_reduced & y_is_reduced)
}

/// A big-endian number as the programs take it.
fn words<G: Group>(bytes: &[u8]) -> Secret<Words<G>> {
    let mut words = Secret::<Words<G>>::zero();
    for (word, chunk) in words.0.as_mut().iter_mut().zip(bytes.rchunks(8)) {
        *word = chunk.iter().fold(0, |high, &byte| (high << 8) | u64::from(byte));
    }
    words
}

/// Infinity gives 0.
fn write_x<G: Group>(out: &mut [u8], [x, _, z]: &Projective<G>) {
    write(out, &Secret(*x * z.invert()));
}

/// Whether the number is from 1 to n - 1. The answer becomes public.
pub(super) fn is_scalar<G: Group>(bytes: &[u8]) -> bool {
    let (scalar, is_reduced) = read::<G::Scalar>(bytes);
    reveal(is_reduced & !Secret(scalar).is_zero())
}

/// As n is odd, twice s is odd modulo n just if s is above half of it.
fn is_high<G: Group>(s: &Scalar<G>) -> Choice {
    Choice::from((*s + *s).to_bytes_be().as_ref()[G::CURVE.scalar_len() - 1] & 1)
}

pub(super) fn is_low<G: Group>(s: &[u8]) -> bool {
    !reveal(is_high::<G>(&read(s).0))
}

/// x³ + a·x + b.
fn cubic<G: Group>(x: Base<G>) -> Base<G> {
    let linear = if G::CURVE == Curve::Secp256k1 { Element::zero() } else { x + x + x };
    x.square() * x - linear + read(G::B).0
}

/// Every point of these curves is in the group of order n.
pub(super) fn is_point<G: Group>(xy: &[u8]) -> bool {
    let ([x, y], is_reduced) = read_point::<G>(xy);
    reveal(is_reduced & y.square().ct_eq(&cubic::<G>(x)))
}

/// No point has y = 0, so each x has an even y and an odd one, or none.
pub(super) fn decompress<G: Group>(xy: &mut [u8], x: &[u8], is_odd: bool) -> bool {
    let (element, is_reduced) = read(x);
    let (even, exists) = cubic::<G>(element).sqrt();
    let (x_out, y_out) = xy.split_at_mut(x.len());
    x_out.copy_from_slice(x);
    write(y_out, &if is_odd { -even } else { even });
    reveal(is_reduced & exists)
}

pub(super) fn public_key<G: Group>(xy: &mut [u8], key: &[u8]) {
    let point = G::multiply_generator(&words::<G>(key));
    let inverse = Secret(point[2].invert());
    for (out, &coordinate) in xy.chunks_mut(key.len()).zip(point.iter()) {
        write(out, &(coordinate * *inverse));
    }
}

/// The key is not 0 and the peer's point has the prime order n, so the product is finite.
pub(super) fn agree<G: Group>(x: &mut [u8], key: &[u8], peer: &[u8]) {
    write_x::<G>(x, &G::multiply(&words::<G>(key), &read_point::<G>(peer).0));
}

fn digest_as_scalar<G: Group>(digest: &[u8]) -> Scalar<G> {
    let mut bytes = G::Bytes::ZERO;
    leftmost_bits(G::CURVE, bytes.as_mut(), digest);
    Element::from_bytes_be(&bytes).0
}

pub(super) fn sign<G: Group>(rs: &mut [u8], key: &[u8], hash: hash::Algorithm, digest: &[u8], hedge: &[u8]) {
    let (z, d) = (digest_as_scalar::<G>(digest), Secret(read::<G::Scalar>(key).0));
    let (r_out, s_out) = rs.split_at_mut(key.len());
    let mut nonces = Nonces::new(hash, key, z.to_bytes_be().as_ref(), hedge);
    let mut candidate = Secret::<G::Bytes>::zero();
    let nonce = candidate.0.as_mut();
    loop {
        nonces.fill(G::CURVE, nonce);
        if is_scalar::<G>(nonce) {
            write_x::<G>(r_out, &G::multiply_generator(&words::<G>(nonce)));
            let (r, k) = (read::<G::Scalar>(r_out).0, Secret(read::<G::Scalar>(nonce).0));
            let mut s = *Secret(k.invert()) * *Secret(z + r * *d);
            if reveal(!(r.is_zero() | s.is_zero())) {
                if G::CURVE == Curve::Secp256k1 {
                    s = Element::select(is_high::<G>(&s), &-s, &s);
                }
                write(r_out, &r);
                write(s_out, &s);
                return;
            }
        }
        nonces.reject();
    }
}

/// The point is on the curve, and r and s are from 1 to n - 1.
pub(super) fn verify_vartime<G: Group>(xy: &[u8], digest: &[u8], rs: &[u8]) -> bool {
    let (r, s) = rs.split_at(G::CURVE.scalar_len());
    let inverse = read::<G::Scalar>(s).0.invert();
    let [u1, u2] = [digest_as_scalar::<G>(digest), read(r).0]
        .map(|top| words::<G>((top * inverse).to_bytes_be().as_ref()));
    let [x, _, z] = G::combine_vartime(&u1, &u2, &read_point::<G>(xy).0);

    // x/z must be r modulo n. As p is below 2n, it is r or r + n; and if that wraps past p, it falls below n.
    let r = read::<G::Base>(r).0;
    let is_x = |candidate: Base<G>| bool::from(x.ct_eq(&(candidate * z)));
    let is_other_x = || {
        let order = Base::<G>::from_bytes_be(&(-Scalar::<G>::one()).to_bytes_be()).0 + Element::one();
        let wraps = Scalar::<G>::from_bytes_be(&(r + order).to_bytes_be()).1;
        !bool::from(wraps) && is_x(r + order)
    };
    !bool::from(z.is_zero()) && (is_x(r) || is_other_x())
}
