//! Exact numbers of the form `mantissa · 2^exponent`.
//!
//! The weights in multi-word arithmetic are powers of two with thousands of bits. In this form most of
//! them fit in a machine word, and dividing by a radix needs no common denominator.

use std::cmp::Ordering;
use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use dashu_int::IBig;
use dashu_int::ops::Abs;

use crate::form::bit_len;

/// The mantissa is odd, or both parts are zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dyadic {
    mantissa: IBig,
    exponent: isize,
}

impl Dyadic {
    pub const ZERO: Self = Self { mantissa: IBig::ZERO, exponent: 0 };
    pub const ONE: Self = Self { mantissa: IBig::ONE, exponent: 0 };

    pub fn new(mantissa: IBig, exponent: isize) -> Self {
        match mantissa.trailing_zeros() {
            None => Self::ZERO,
            Some(0) => Self { mantissa, exponent },
            Some(zeros) => Self { mantissa: mantissa >> zeros, exponent: exponent + zeros as isize },
        }
    }

    pub fn mantissa(&self) -> &IBig {
        &self.mantissa
    }

    pub fn exponent(&self) -> isize {
        self.exponent
    }

    pub fn is_zero(&self) -> bool {
        self.mantissa.is_zero()
    }

    pub fn is_positive(&self) -> bool {
        self.mantissa > IBig::ZERO
    }

    pub fn abs(&self) -> Self {
        Self { mantissa: (&self.mantissa).abs(), exponent: self.exponent }
    }

    /// The `k` for which `2^(k-1) ≤ |self| < 2^k`. Zero gets a value below all others.
    pub fn magnitude(&self) -> isize {
        if self.is_zero() { isize::MIN / 4 } else { self.exponent + bit_len(&self.mantissa) as isize }
    }

    /// `self · 2^by`.
    pub fn shifted(mut self, by: isize) -> Self {
        if !self.is_zero() {
            self.exponent += by;
        }
        self
    }

    /// Divides by an odd factor of the mantissa.
    pub fn divide_exactly(&mut self, factor: &IBig) {
        self.mantissa /= factor;
    }

    pub fn floor(&self) -> IBig {
        match usize::try_from(self.exponent) {
            Ok(exponent) => &self.mantissa << exponent,
            Err(_) => &self.mantissa >> self.exponent.unsigned_abs(),
        }
    }
}

impl From<&IBig> for Dyadic {
    fn from(value: &IBig) -> Self {
        match value.trailing_zeros() {
            None => Self::ZERO,
            Some(zeros) => Self { mantissa: value >> zeros, exponent: zeros as isize },
        }
    }
}

impl AddAssign for Dyadic {
    fn add_assign(&mut self, other: Self) {
        if other.is_zero() {
            return;
        }
        let own = std::mem::take(self);
        let distance = own.exponent.abs_diff(other.exponent);
        *self = match own.exponent.cmp(&other.exponent) {
            _ if own.is_zero() => other,
            Ordering::Equal => Self::new(own.mantissa + other.mantissa, own.exponent),
            Ordering::Less => Self { mantissa: own.mantissa + (other.mantissa << distance), ..own },
            Ordering::Greater => Self { mantissa: (own.mantissa << distance) + other.mantissa, ..other },
        };
    }
}

impl Add for Dyadic {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl Neg for Dyadic {
    type Output = Self;

    fn neg(self) -> Self {
        Self { mantissa: -self.mantissa, ..self }
    }
}

impl Sub for Dyadic {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for &Dyadic {
    type Output = Dyadic;

    fn mul(self, other: Self) -> Dyadic {
        if self.is_zero() || other.is_zero() {
            return Dyadic::ZERO;
        }
        Dyadic { mantissa: &self.mantissa * &other.mantissa, exponent: self.exponent + other.exponent }
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.is_zero() || other.is_zero() || self.is_positive() != other.is_positive() {
            return self.mantissa.cmp(&other.mantissa);
        }
        let by_size = self.magnitude().cmp(&other.magnitude());
        let distance = self.exponent.abs_diff(other.exponent);
        match self.exponent.cmp(&other.exponent) {
            _ if by_size.is_ne() && self.is_positive() => by_size,
            _ if by_size.is_ne() => by_size.reverse(),
            Ordering::Equal => self.mantissa.cmp(&other.mantissa),
            Ordering::Less => self.mantissa.cmp(&(&other.mantissa << distance)),
            Ordering::Greater => (&self.mantissa << distance).cmp(&other.mantissa),
        }
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_scaled_integers() {
        let sixteenths = |value: i32| Dyadic::new(value.into(), -4);
        for a in -40..=40 {
            assert_eq!(sixteenths(a).floor(), a.div_euclid(16).into());
            for b in -40..=40 {
                assert_eq!(sixteenths(a) + sixteenths(b), sixteenths(a + b));
                assert_eq!(sixteenths(a) - sixteenths(b), sixteenths(a - b));
                assert_eq!(&sixteenths(a) * &sixteenths(b), sixteenths(a * b).shifted(-4));
                assert_eq!(sixteenths(a).cmp(&sixteenths(b)), a.cmp(&b));
            }
        }
    }
}
