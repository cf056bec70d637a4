//! Where the limbs lie, how large they may be, and what any weight is worth in them.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use limbsmith_ir::{Layout, Limb, WordSize};

use super::Obstacle;
use crate::number::{ones, power_of_two};

/// A tight limb of `u` bits may exceed `2^u` by `2^(u - SLACK_SHIFT)`, so that a small carry can end in it.
const SLACK_SHIFT: usize = 4;

/// How the bits are shared among the limbs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    /// Evenly, with positions rounded up: 26 and 25 bits in turn for 255 bits in ten limbs.
    Even,
    /// All limbs but the top one have the same width: 52, 52, 52, 52 and 48 for 256 bits in five.
    Uniform,
}

/// A weight as a sum of `factor · 2^position(limb)`, without the factors that are zero.
pub type Expansion = Vec<(usize, i128)>;

/// The limbs of one candidate.
#[derive(Clone, Debug)]
pub struct Radix {
    /// The modulus.
    pub prime: UBig,
    /// The size of a limb's word.
    pub word: WordSize,
    /// The number of limbs.
    pub count: usize,
    /// The exponent `k` of the power of two that is nearest to the prime. The top limb ends there.
    pub span: usize,
    spacing: Spacing,
}

/// The exponent of the power of two that is nearest to `prime`, and the distance from it.
pub fn nearest_power(prime: &UBig) -> (usize, UBig) {
    let bits = prime.bit_len();
    let (below, above) = (power_of_two(bits) - prime, prime - power_of_two(bits - 1));
    if below <= above { (bits, below) } else { (bits - 1, above) }
}

impl Radix {
    /// `count` limbs, if each has a bit and a loose one fits in a word.
    pub fn new(prime: &UBig, word: WordSize, count: usize, spacing: Spacing) -> Result<Self, Obstacle> {
        let radix = Self { prime: prime.clone(), word, count, span: nearest_power(prime).0, spacing };
        if count > radix.span || radix.position(count - 1) >= radix.span {
            return Err(Obstacle::EmptyLimb);
        }
        if radix.width(0) + 2 > word.bits() as usize {
            return Err(Obstacle::NoSpareBits);
        }
        Ok(radix)
    }

    /// The exponent of a column's weight. The columns of a product go on beyond the limbs.
    pub fn position(&self, column: usize) -> usize {
        match self.spacing {
            Spacing::Even => (self.span * column).div_ceil(self.count),
            Spacing::Uniform => self.span.div_ceil(self.count) * column,
        }
    }

    /// The bits from a column to the next.
    pub fn step(&self, column: usize) -> usize {
        self.position(column + 1) - self.position(column)
    }

    /// The bits that a limb keeps when it is carried.
    pub fn width(&self, limb: usize) -> usize {
        self.step(limb).min(self.span - self.position(limb))
    }

    /// The largest value of a limb of a tight element.
    pub fn tight(&self, limb: usize) -> u128 {
        let unit = 1 << self.width(limb);
        unit + (unit >> SLACK_SHIFT)
    }

    /// The largest value of a limb of a loose element: that of a difference of tight ones, with its offset.
    pub fn loose(&self, limb: usize) -> u128 {
        2 * self.tight(limb) + self.digit_bound(limb)
    }

    /// A bound on a [digit](Self::digits) of any residue. Modulo `2^k + c`, the top one can exceed its width.
    pub fn digit_bound(&self, limb: usize) -> u128 {
        let of_prime = if limb + 1 == self.count { self.digits(&self.prime)[limb] } else { 0 };
        of_prime.max(1 << self.width(limb))
    }

    /// The layout that the checker and the printers see.
    pub fn layout(&self) -> Layout {
        let limb = |index| Limb { shift: self.position(index) as u32, max: self.tight(index) as u64 };
        let limbs: Vec<Limb> = (0..self.count).map(limb).collect();
        Layout {
            prime: self.prime.clone(),
            word: self.word,
            max_sum: limbs.iter().map(|limb| UBig::from(limb.max) << limb.shift as usize).sum(),
            limbs,
            montgomery_bits: 0,
            loose_max: Some((0..self.count).map(|index| self.loose(index) as u64).collect()),
        }
    }

    /// The limbs of a number up to the prime. The top one takes all that is left.
    pub fn digits(&self, value: &UBig) -> Vec<u128> {
        let digit = |limb| {
            let rest = value >> self.position(limb);
            let digit = if limb + 1 < self.count { rest & ones(self.width(limb)) } else { rest };
            u128::try_from(digit).expect("a limb fits in a word")
        };
        (0..self.count).map(digit).collect()
    }

    /// `weight` modulo the prime, in few and small signed digits. This is all that knows the prime's shape.
    pub fn expand(&self, weight: &IBig) -> Expansion {
        let prime = IBig::from(self.prime.clone());
        let residue = (weight % &prime + &prime) % &prime;
        let (sign, size) = if &residue << 1 > prime { (-1, prime - residue) } else { (1, residue) };
        let plain: Vec<i128> =
            self.digits(&size.unsigned_abs()).into_iter().map(|digit| digit as i128).collect();
        let mut balanced = plain.clone();
        for limb in 0..self.count - 1 {
            let unit = 1 << self.width(limb);
            if 2 * balanced[limb] > unit {
                balanced[limb] -= unit;
                balanced[limb + 1] += 1;
            }
        }
        let length = |digits: &[i128]| -> u32 {
            digits.iter().map(|digit| u128::BITS - digit.unsigned_abs().leading_zeros()).sum()
        };
        let digits = if length(&balanced) + 2 < length(&plain) { balanced } else { plain };
        digits.into_iter().map(|digit| sign * digit).enumerate().filter(|(_, digit)| *digit != 0).collect()
    }

    /// The limbs in a few words, such as "5 limbs of 51 bits".
    pub fn describe(&self) -> String {
        let (widest, top) = (self.width(0), self.width(self.count - 1));
        match self.spacing {
            _ if self.count == 1 => format!("1 limb of {widest} bits"),
            _ if widest == top => format!("{} limbs of {widest} bits", self.count),
            Spacing::Even => format!("{} limbs of {widest} or {top} bits", self.count),
            Spacing::Uniform => format!("{} limbs of {widest} bits (the top one of {top})", self.count),
        }
    }
}
