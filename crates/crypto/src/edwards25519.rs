//! The curve of Ed25519: its encodings, and the calls of its proved programs.

mod halves;

use core::array::from_fn;

use subtle::ConstantTimeEq;

use crate::field::{self, Field, on_path};
use crate::generated::{curve25519, curve25519_scalar};
use crate::secret::{Flat, Secret};

type Element = field::Element<curve25519::Field>;

/// An integer modulo the order of the base point.
pub(crate) type Scalar = field::Element<curve25519_scalar::Field>;

/// `E`, `F`, `G` and `H`, where x = E/G and y = H/F.
type Completed = [Element; 4];

/// A number of 256 bits, from its lowest word.
type Words = [u64; 4];

/// -121665/121666.
const D: Words = [0x75eb4dca135978a3, 0x00700a4d4141d8ab, 0x8cc740797779e898, 0x52036cee2b6ffe73];
const ROOT_OF_MINUS_ONE: Words =
    [0xc4ee1b274a0ea0b0, 0x2f431806ad2fe478, 0x2b4d00993dfbd7a7, 0x2b8324804fc1df0b];

fn words(bytes: &[u8; 32]) -> Words {
    from_fn(|i| u64::from_le_bytes(bytes.as_chunks().0[i]))
}

fn bytes(words: &Words) -> [u8; 32] {
    from_fn(|i| words[i / 8].to_le_bytes()[i % 8])
}

fn constant(words: &Words) -> Element {
    Element::from_bytes(&bytes(words)).0
}

/// Clears the three lowest bits and the highest, and sets the one below that.
fn clamped(secret: &[u8; 32]) -> Secret<Words> {
    let mut scalar = Secret(words(secret));
    scalar[0] &= !7;
    scalar[3] = scalar[3] & (u64::MAX >> 2) | 1 << 62;
    scalar
}

/// The scalar of a key, from half the digest of its seed.
pub(crate) fn secret_scalar(secret: &[u8; 32]) -> Secret<Scalar> {
    Secret(Scalar::from_bytes(&Secret(bytes(&clamped(secret)))).0)
}

/// X25519(scalar, 9).
pub(crate) fn x25519_base(out: &mut [u8; 32], scalar: &[u8; 32]) {
    let scalar = clamped(scalar);
    // SAFETY: the buffers are whole, and the scalar is clamped.
    unsafe { on_path!(CURVE25519, edwards25519::x25519_base(out, &*scalar)) }
}

/// A point of the curve.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    x: Element,
    y: Element,
}

impl Point {
    /// A multiple of the base point, in constant time.
    pub(crate) fn base(scalar: &Scalar) -> Self {
        let (scalar, mut point) = (Secret(words(&Secret(scalar.to_bytes()))), Secret::<Completed>::zero());
        // SAFETY: the buffers are whole, and a residue is below 2^255.
        unsafe { on_path!(CURVE25519, edwards25519::base((&raw mut *point).cast(), &*scalar)) };
        let [e, f, g, h] = &*point;
        let inverse = Secret((*f * *g).invert());
        Self { x: *e * *f * *inverse, y: *h * *g * *inverse }
    }

    pub(crate) fn encode(&self) -> [u8; 32] {
        let mut bytes = self.y.to_bytes();
        bytes[31] |= self.x.to_bytes()[0] << 7;
        bytes
    }

    /// Each point, unless its y is not below the prime, or has no x, or the point has an order of 8 or less.
    /// Two cost less together than apart.
    pub(crate) fn decode_vartime<const N: usize>(encodings: [&[u8; 32]; N]) -> [Option<Self>; N] {
        let (one, d) = (Element::one(), constant(&D));
        let ys = encodings.map(|&(mut bytes)| {
            bytes[31] &= 0x7f;
            Element::from_bytes(&bytes)
        });
        // x^2 = u/v, so x is u * (u*v)^((p - 5)/8), or that times a root of -1.
        let fractions = ys.map(|(y, _)| y.square()).map(|yy| (yy - one, d * yy + one));
        let powers = power(fractions.map(|(u, v)| u * v));
        from_fn(|i| {
            let ((y, is_canonical), (u, v)) = (ys[i], fractions[i]);
            let mut x = u * powers[i];
            let found = x.square() * v;
            if !bool::from(found.ct_eq(&u)) {
                bool::from((found + u).is_zero()).then_some(())?;
                x = x * constant(&ROOT_OF_MINUS_ONE);
            }
            if x.to_bytes()[0] & 1 != encodings[i][31] >> 7 {
                x = -x;
            }
            // A point of order 1, 2 or 4 has a coordinate of 0, and the double of one of order 8 has y = 0.
            let is_small = (x * y * (x.square() + y.square())).is_zero();
            bool::from(is_canonical & !is_small).then_some(Self { x, y })
        })
    }

    fn completed(&self, negated: bool) -> Completed {
        let one = Element::one();
        [if negated { -self.x } else { self.x }, one, one, self.y]
    }
}

/// Each element to the power of 2^252 - 3. Their squarings alternate, so that the processor can overlap them.
fn power<const N: usize>(x: [Element; N]) -> [Element; N] {
    let basic = curve25519::Field::basic();
    let step = |mut all: [Element; N], squarings: usize, factors: &[Element; N]| {
        for _ in 0..squarings {
            for place in all.iter_mut().map(|element| &raw mut element.0) {
                // SAFETY: it points to an element, and the output may be the input.
                unsafe { (basic.square)(place, place) };
            }
        }
        for (place, factor) in all.iter_mut().map(|element| &raw mut element.0).zip(factors) {
            // SAFETY: as above.
            unsafe { (basic.mul)(place, place, &factor.0) };
        }
        all
    };
    // The exponent of `ones_n` is n bits of 1.
    let squares = step(x, 0, &x);
    let ninths = step(squares, 2, &x);
    let ones_5 = step(step(ninths, 0, &squares), 1, &ninths);
    let ones_10 = step(ones_5, 5, &ones_5);
    let ones_20 = step(ones_10, 10, &ones_10);
    let ones_50 = step(step(ones_20, 20, &ones_20), 10, &ones_10);
    let ones_100 = step(ones_50, 50, &ones_50);
    let ones_250 = step(step(ones_100, 100, &ones_100), 50, &ones_50);
    step(ones_250, 2, &x)
}

/// Whether `[s]B = R + [k]A`, where B is the base point.
///
/// The equation is multiplied by a number u of about 128 bits for which u*k is as short, which halves the doublings.
/// The method is that of Antipa and others. As u has no factor in common with the curve's order, the answer is the
/// same for all points, also those outside the base point's group.
pub(crate) fn balances_vartime(s: &Scalar, r: &Point, k: &Scalar, a: &Point) -> bool {
    let halves::Ratio { u, v, is_negative } = halves::ratio(words(&k.to_bytes()));
    let us = words(&(Scalar::from_bytes(&bytes(&u)).0 * *s).to_bytes());

    // Four numbers have their digits in turn. The last two are the halves of u*s.
    let (mut digits, mut end) = ([0; 1024], 0);
    let mut put = |place: usize, code| (digits[place], end) = (code, end.max(place));
    signed_digits(&u, 4, |position, code| put(4 * position, code));
    signed_digits(&v, 4, |position, code| put(4 * position + 1, code));
    signed_digits(&us, 8, |position, code| put(4 * (position % 128) + 2 + position / 128, code));

    let (points, count) = ([r.completed(true), a.completed(!is_negative)], end as u64 / 4 + 1);
    let mut sum = Completed::ZERO;
    // SAFETY: the buffers are whole, the points are on the curve, and the digits are within their widths.
    unsafe {
        let (sum, points) = ((&raw mut sum).cast(), (&raw const points).cast());
        on_path!(
            CURVE25519,
            edwards25519::combination_vartime(sum, points, &digits, (&raw const count).cast())
        );
    }
    // Only the neutral point has y = 1.
    let [_, f, _, h] = sum;
    f.ct_eq(&h).into()
}

/// Gives the position and code of each digit but 0 in the non-adjacent form of a number below 2^255. The digits are
/// odd and at least `width` bits apart. The codes 1, 2, 3, 4, and so on to 2^(width - 1), stand for 1, -1, 3, -3.
fn signed_digits(number: &Words, width: usize, mut put: impl FnMut(usize, u8)) {
    let word = |i: usize| u128::from(number.get(i).copied().unwrap_or(0));
    let from =
        |position: usize| ((word(position / 64) | word(position / 64 + 1) << 64) >> (position % 64)) as u64;
    let (mut position, mut carry) = (0, 0u64);
    while position < 256 {
        let bits = from(position);
        let skipped = (bits ^ carry.wrapping_neg()).trailing_zeros() as usize;
        if skipped > 64 - width {
            position += 64 - width;
            continue;
        }
        let window = (bits >> skipped) % (1 << width) + carry;
        carry = window >> (width - 1);
        put(position + skipped, if carry == 1 { (1 << width) + 1 - window } else { window } as u8);
        position += skipped + width;
    }
}

#[cfg(test)]
mod tests;
