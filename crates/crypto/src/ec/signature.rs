//! A signature's two encodings.

use core::fmt;

use subtle::ConstantTimeEq;

use super::group::with_group;
use super::{Curve, Encoding, Hex, MAX_SCALAR_LEN, schemes};
use crate::Error;
use crate::error::require;
use crate::secret::reveal;

/// That of P-521, whose numbers never need a leading zero when they fill their bytes.
pub(super) const MAX_DER_LEN: usize = 3 + 2 * (2 + MAX_SCALAR_LEN);

const INTEGER: u8 = 0x02;
const SEQUENCE: u8 = 0x30;
/// Goes before a length from 128 to 255.
const LONG: u8 = 0x81;

/// An ECDSA signature: two numbers r and s from 1 to n - 1.
#[derive(Clone, PartialEq, Eq, Hash)]
#[must_use]
pub struct Signature {
    curve: Curve,
    bytes: [u8; 2 * MAX_SCALAR_LEN],
}

impl Signature {
    /// Takes r and then s, in [`Curve::scalar_len`] bytes each.
    ///
    /// Fails with [`Error::InvalidLength`], or with [`Error::InvalidEncoding`] if either is 0 or not below n.
    ///
    /// Label: tested, on the proved kernels of its curve.
    pub fn new(curve: Curve, bytes: &[u8]) -> Result<Self, Error> {
        require(bytes.len() == 2 * curve.scalar_len(), Error::InvalidLength)?;
        require(bytes.chunks(curve.scalar_len()).all(|half| curve.is_scalar(half)), Error::InvalidEncoding)?;
        let mut signature = Self::blank(curve);
        signature.as_bytes_mut().copy_from_slice(bytes);
        Ok(signature)
    }

    /// Takes exactly what [`Signature::to_der`] gives for some signature.
    ///
    /// Anything else gives [`Error::InvalidEncoding`]: BER's other forms, a negative or padded number, one that is
    /// out of range, and bytes at the end.
    ///
    /// Label: tested, on the proved kernels of its curve.
    pub fn from_der(curve: Curve, der: &[u8]) -> Result<Self, Error> {
        // Reading is lax. Writing the numbers again settles whether this was their one encoding.
        let ([SEQUENCE, LONG, _, rest @ ..] | [SEQUENCE, _, rest @ ..]) = der else {
            return Err(Error::InvalidEncoding);
        };
        let (mut rest, mut padded) = (rest, Self::blank(curve));
        for half in padded.as_bytes_mut().chunks_mut(curve.scalar_len()) {
            let [INTEGER, len, contents @ ..] = rest else { return Err(Error::InvalidEncoding) };
            let (number, after) =
                contents.split_at_checked(usize::from(*len)).ok_or(Error::InvalidEncoding)?;
            half.iter_mut().rev().zip(number.iter().rev()).for_each(|(to, from)| *to = *from);
            rest = after;
        }
        let signature = Self::new(curve, padded.as_bytes())?;
        require(*signature.to_der() == *der, Error::InvalidEncoding)?;
        Ok(signature)
    }

    /// The signature's curve.
    ///
    /// Label: tested.
    pub fn curve(&self) -> Curve {
        self.curve
    }

    /// The bytes that [`Signature::new`] takes, as in JOSE and IEEE 1363.
    ///
    /// Label: tested.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..2 * self.curve.scalar_len()]
    }

    /// The DER sequence of r and s, as in X.509, TLS and OpenSSL.
    ///
    /// Label: tested.
    pub fn to_der(&self) -> Encoding {
        let mut numbers = Encoding::EMPTY;
        for half in self.as_bytes().chunks(self.curve.scalar_len()) {
            // A signature is public. Saying so lets Valgrind follow a key all the way to one in DER.
            let digits = &half[half.iter().take_while(|byte| reveal(byte.ct_eq(&0))).count()..];
            let is_high = digits.first().is_some_and(|first| reveal((first >> 7).into()));
            let sign: &[u8] = if is_high { &[0] } else { &[] };
            numbers.push(&[INTEGER, (sign.len() + digits.len()) as u8]);
            numbers.push(sign);
            numbers.push(digits);
        }
        let mut der = Encoding::EMPTY;
        der.push(if numbers.len() < 0x80 { &[SEQUENCE] } else { &[SEQUENCE, LONG] });
        der.push(&[numbers.len() as u8]);
        der.push(&numbers);
        der
    }

    /// Whether s is below n - s. Anyone can turn one of the two into the other, and both verify. So a protocol that
    /// needs one form, as Bitcoin does, checks this too. It holds for all that this library signs on secp256k1.
    ///
    /// Label: tested, on the proved kernels of its curve.
    pub fn is_low_s(&self) -> bool {
        with_group!(self.curve, G => schemes::is_low::<G>(&self.as_bytes()[self.curve.scalar_len()..]))
    }

    pub(super) fn blank(curve: Curve) -> Self {
        Self { curve, bytes: [0; 2 * MAX_SCALAR_LEN] }
    }

    pub(super) fn as_bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..2 * self.curve.scalar_len()]
    }
}

impl AsRef<[u8]> for Signature {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Signature").field(&self.curve).field(&Hex(self.as_bytes())).finish()
    }
}
