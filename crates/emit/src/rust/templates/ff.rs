//! The traits of the crate `ff`. They and their constants have the label tested.

use ff::{Field, PrimeField};
use subtle::{Choice, CtOption};

use crate::Element;
use crate::traits::with_subtle::choice;

/// The element with these hexadecimal digits.
const fn constant(digits: &str) -> Element {
    let mut bytes = [0; Element::BYTES];
    let mut index = 0;
    while index < digits.len() {
        let digit = digits.as_bytes()[digits.len() - 1 - index] as char;
        bytes[index / 2] |= (digit.to_digit(16).unwrap() as u8) << (4 * (index % 2));
        index += 1;
    }
    Element::from_le_bytes(&bytes).0
}

/// Reduces a little-endian integer of any length, which is public.
fn reduce(bytes: &[u8]) -> Element {
    // 256^BYTES.
    #[rustfmt::skip]
    const RADIX: Element = constant("@radix@");
    let mut sum = Element::ZERO;
    for chunk in bytes.chunks(Element::BYTES).rev() {
        let mut digit = Repr::default();
        digit.0[..chunk.len()].copy_from_slice(chunk);
        sum = sum * RADIX + Element::from_le_bytes(&digit.0).0;
    }
    sum
}

/// The encoding that [`PrimeField`] uses: a little-endian integer.
#[derive(Clone, Copy, Debug)]
pub struct Repr(pub [u8; Element::BYTES]);

impl Default for Repr {
    fn default() -> Self {
        Self([0; Element::BYTES])
    }
}

impl AsRef<[u8]> for Repr {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl AsMut<[u8]> for Repr {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

/// Reduces modulo p.
impl From<u64> for Element {
    fn from(value: u64) -> Self {
        reduce(&value.to_le_bytes())
    }
}

/// Generic code gets these methods. On an `Element`, `x.invert()` is the type's own method whatever
/// is imported, and so are `is_zero`, `pow`, `sqrt` and `sqrt_ratio`: write `Field::invert(&x)`.
impl Field for Element {
    const ZERO: Self = Element::ZERO;
    const ONE: Self = Element::ONE;

    /// Reduces 16 bytes more than an element has, so it is within 2^-128 of uniform.
    fn try_random<R: rand_core::TryRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        let mut bytes = [0; Element::BYTES + 16];
        rng.try_fill_bytes(&mut bytes)?;
        Ok(reduce(&bytes))
    }

    #[inline]
    fn is_zero(&self) -> Choice {
        choice(Element::is_zero(self))
    }

    #[inline]
    fn square(&self) -> Self {
        Element::square(self)
    }

    #[inline]
    fn double(&self) -> Self {
        self + self
    }

    fn invert(&self) -> CtOption<Self> {
        CtOption::new(Element::invert(self), !Field::is_zero(self))
    }

    /// The non-square that multiplies a ratio with no root is `ROOT_OF_UNITY`.
    fn sqrt_ratio(num: &Self, div: &Self) -> (Choice, Self) {
        let (root, is_square) = Element::sqrt_ratio(num, div, &Self::ROOT_OF_UNITY);
        let is_infinite = Field::is_zero(div) & !Field::is_zero(num);
        (choice(is_square) & !is_infinite, root)
    }

    /// Gives the even root.
    fn sqrt(&self) -> CtOption<Self> {
        let (root, is_square) = Element::sqrt(self);
        CtOption::new(root, choice(is_square))
    }
}

/// On an `Element`, `x.is_odd()` is the type's own method: write `PrimeField::is_odd(&x)`.
impl PrimeField for Element {
    type Repr = Repr;

    #[rustfmt::skip]
    const MODULUS: &'static str = "@modulus@";
    const NUM_BITS: u32 = @bits@;
    const CAPACITY: u32 = Self::NUM_BITS - 1;
    const TWO_INV: Self = Element::ONE.const_half();
@about_generator@
    const MULTIPLICATIVE_GENERATOR: Self = constant("@generator@");
    const S: u32 = @twos@;
    #[rustfmt::skip]
    const ROOT_OF_UNITY: Self = constant("@root@");
    #[rustfmt::skip]
    const ROOT_OF_UNITY_INV: Self = constant("@inverse_root@");
    #[rustfmt::skip]
    const DELTA: Self = constant("@delta@");

    fn from_u128(value: u128) -> Self {
        reduce(&value.to_le_bytes())
    }

    fn from_repr(repr: Repr) -> CtOption<Self> {
        Self::from_canonical_le_bytes(&repr.0)
    }

    fn to_repr(&self) -> Repr {
        Repr(self.to_le_bytes())
    }

    fn is_odd(&self) -> Choice {
        choice(Element::is_odd(self))
    }
}
