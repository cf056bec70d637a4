//! Numbers of one or two words, which hold the columns of a product.
//!
//! A bound here is what interval arithmetic on the separate words gives, never tighter. So the search for
//! a certificate sees at once that no word overflows.

use limbsmith_ir::kernel::{Logic, Operand};

use super::Obstacle;
use crate::builder::{Builder, Style, ZERO};

/// An integer from 0 to `max` in a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wide {
    /// Its low word.
    pub low: Operand,
    /// Its high word.
    pub high: Operand,
    /// Its upper bound.
    pub max: u128,
}

impl Wide {
    /// The constant 0.
    pub const ZERO: Self = Self { low: ZERO, high: ZERO, max: 0 };

    /// The constant 1.
    pub const ONE: Self = Self { low: Operand::Const(1), high: ZERO, max: 1 };

    /// One word, which the caller knows to be at most `max`.
    pub fn word(builder: &mut Builder, word: Operand, max: u128) -> Self {
        builder.limit(word, max as u64);
        Self { low: word, high: ZERO, max }
    }

    /// A constant that is treated as if it could be as large as `max`.
    pub fn constant(builder: &mut Builder, value: u128, max: u128) -> Result<Self, Obstacle> {
        let [low, high] =
            [value as u64 & builder.full(), (value >> builder.bits()) as u64].map(Operand::Const);
        Self::new(builder, low, high, Some(max))
    }

    fn new(builder: &mut Builder, low: Operand, high: Operand, max: Option<u128>) -> Result<Self, Obstacle> {
        let max = max.ok_or(Obstacle::Overflow)?;
        match builder.fitting(max >> builder.bits()).ok_or(Obstacle::Overflow)? {
            0 => Ok(Self::word(builder, low, max)),
            high_max => {
                builder.limit(high, high_max);
                Ok(Self { low, high, max: max | u128::from(builder.full()) })
            }
        }
    }

    /// Whether the bound leaves the high word zero.
    pub fn is_word(self, builder: &Builder) -> bool {
        builder.fitting(self.max).is_some()
    }

    /// The low and the high word, each as a number of its own.
    pub fn words(self, builder: &Builder) -> [Self; 2] {
        [(self.low, self.max.min(builder.full().into())), (self.high, self.max >> builder.bits())]
            .map(|(low, max)| Self { low, high: ZERO, max })
    }

    /// `self + other`.
    pub fn plus(self, builder: &mut Builder, name: &str, other: Self) -> Result<Self, Obstacle> {
        let (low, carry) = builder.add(name, self.low, other.low, None);
        let (high, _) = builder.add(&high_name(name), self.high, other.high, carry);
        Self::new(builder, low, high, self.max.checked_add(other.max))
    }

    /// The least constant from which this number can be subtracted with no borrow out of the top word.
    pub fn cover(self, builder: &Builder) -> Result<u128, Obstacle> {
        self.max.checked_add(u128::from(!self.is_word(builder))).ok_or(Obstacle::Overflow)
    }

    /// `self - other`, which the caller knows not to be negative.
    pub fn minus(self, builder: &mut Builder, name: &str, other: Self) -> Result<Self, Obstacle> {
        let (low, borrow) = builder.sub(name, self.low, other.low, None);
        let (high, _) = builder.sub(&high_name(name), self.high, other.high, borrow);
        Self::new(builder, low, high, Some(self.max))
    }

    /// `self · factor`, for a factor of one word.
    pub fn times(self, builder: &mut Builder, name: &str, factor: Self) -> Result<Self, Obstacle> {
        let max = self.max.checked_mul(factor.max);
        let fits = max.and_then(|max| builder.fitting(max)).is_some();
        let (low, high) = match factor.low {
            Operand::Const(1) => return Ok(self),
            Operand::Const(2) if !self.is_word(builder) => return self.plus(builder, name, self),
            Operand::Const(value) if fits => (builder.mul_low(name, self.low, value), ZERO),
            Operand::Const(value) if value.is_power_of_two() => {
                let rest = builder.size().bits() - value.trailing_zeros();
                (
                    builder.mul_low(name, self.low, value),
                    builder.funnel(&high_name(name), self.low, ZERO, rest),
                )
            }
            _ => builder.mul([name, &high_name(name)], self.low, factor.low, &[]),
        };
        let upper = match (self.high, factor.low) {
            (ZERO, _) => ZERO,
            (word, Operand::Const(value)) => builder.mul_low("upper", word, value),
            (word, factor) => builder.mul(["upper", "unused"], word, factor, &[]).0,
        };
        let (high, _) = builder.add(&high_name(name), high, upper, None);
        Self::new(builder, low, high, max)
    }

    /// `self + a · b`, for a `b` of one word.
    pub fn plus_product(self, builder: &mut Builder, name: &str, a: Self, b: Self) -> Result<Self, Obstacle> {
        let product_max = a.max.checked_mul(b.max).ok_or(Obstacle::Overflow)?;
        let is_full = a.is_word(builder) && builder.fitting(product_max).is_none();
        // A compiler keeps a product and its addend together, but scatters the carries of separate sums.
        if is_full && builder.style == Style::Portable && self.low != ZERO && !is_power_of_two(b) {
            let (low, high) = builder.mul([name, "hi"], a.low, b.low, &[self.low]);
            let (high, _) = builder.add(&high_name(name), self.high, high, None);
            return Self::new(builder, low, high, self.max.checked_add(product_max));
        }
        let product = a.times(builder, if self == Self::ZERO { name } else { "product" }, b)?;
        self.plus(builder, name, product)
    }

    /// The high word, times `2^(w - bits)`: its share of the quotient by `2^bits`.
    pub fn high_part(self, builder: &mut Builder, name: &str, bits: usize) -> Result<Self, Obstacle> {
        let scale = 1 << (builder.bits() - bits);
        let scale = Self::constant(builder, scale, scale)?;
        self.words(builder)[1].times(builder, name, scale)
    }

    /// The remainder and the quotient by `2^bits`, for fewer bits than a word has.
    pub fn split(
        self,
        builder: &mut Builder,
        names: [&str; 2],
        bits: usize,
    ) -> Result<(Self, Self), Obstacle> {
        let mask = (1 << bits) - 1;
        if self.max <= u128::from(mask) {
            return Ok((self, Self::ZERO));
        }
        let low = builder.funnel(names[1], self.low, self.high, bits as u32);
        let high = builder.funnel(&high_name(names[1]), self.high, ZERO, bits as u32);
        let kept = builder.logic(names[0], Logic::And, self.low, Operand::Const(mask));
        Ok((Self::word(builder, kept, mask.into()), Self::new(builder, low, high, Some(self.max >> bits))?))
    }
}

fn is_power_of_two(factor: Wide) -> bool {
    matches!(factor.low, Operand::Const(value) if value.is_power_of_two())
}

fn high_name(name: &str) -> String {
    format!("{name}_hi")
}
