//! What the maps need of a field, and their constants.

use subtle::Choice;

use crate::field::{Element, FromBytesBe, FromBytesWideBe, Invert, IsOdd, ToBytesBe, on_path};
use crate::generated::{bls12_381, curve25519, p256, p384, p521, secp256k1};
use crate::secret::Flat;

pub(super) trait Arithmetic: FromBytesBe + FromBytesWideBe + ToBytesBe + Invert + IsOdd {
    /// RFC 9380's L: how many uniform bytes make one element.
    const UNIFORM_LEN: usize;

    /// The power (p − 3)/4 if p is 3 modulo 4, and (p − 5)/8 if p is 5 modulo 8.
    fn root_power(base: &Element<Self>) -> Element<Self>;
}

macro_rules! arithmetic {
    ($($folder:ident on $curve:ident takes $len:literal;)*) => {$(
        impl Arithmetic for $folder::Field {
            const UNIFORM_LEN: usize = $len;

            fn root_power(base: &Element<Self>) -> Element<Self> {
                let mut power = Element::<Self>::ZERO;
                // SAFETY: both are whole elements, and the processor can run the curve's path.
                unsafe { on_path!($curve, $folder::root_power(&mut power.0, &base.0)) };
                power
            }
        }
    )*};
}

arithmetic! {
    p256 on P256 takes 48;
    p384 on P384 takes 72;
    p521 on P521 takes 98;
    secp256k1 on SECP256K1 takes 48;
    curve25519 on CURVE25519 takes 48;
    bls12_381 on BLS12_381 takes 64;
}

/// The one of `y` and `-y` that has this parity, or 0.
pub(super) fn with_parity<F: Arithmetic>(y: Element<F>, is_odd: Choice) -> Element<F> {
    Element::select(y.is_odd() ^ is_odd, &-y, &y)
}

/// An integer that is read at compile time.
pub(super) struct Constant<Bytes> {
    is_negative: bool,
    /// Big-endian.
    magnitude: Bytes,
}

impl<Bytes> Constant<Bytes> {
    pub(super) fn get<F: Arithmetic<Bytes = Bytes>>(&self) -> Element<F> {
        let (magnitude, _) = Element::from_bytes_be(&self.magnitude);
        if self.is_negative { -magnitude } else { magnitude }
    }
}

/// Reads an integer as Rust would.
pub(super) const fn number<const N: usize>(text: &str) -> Constant<[u8; N]> {
    let (is_negative, radix, mut digits) = match text.as_bytes() {
        [b'-', digits @ ..] => (true, 10, digits),
        [b'0', b'x', digits @ ..] => (false, 16, digits),
        digits => (false, 10, digits),
    };
    let mut magnitude = [0; N];
    while let [digit, rest @ ..] = digits {
        let (mut carry, mut place) = ((*digit as char).to_digit(radix).expect("a digit"), N);
        while place > 0 {
            place -= 1;
            carry += magnitude[place] as u32 * radix;
            magnitude[place] = carry as u8;
            carry >>= 8;
        }
        assert!(carry == 0, "the constant is too long");
        digits = rest;
    }
    Constant { is_negative, magnitude }
}
