//! Where the limbs lie, how large they may be, and what any weight is worth in them.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use limbsmith_ir::{Layout, Limb, WordSize};

use super::divisor::Divisor;
use super::{MAX_LIMBS, Obstacle};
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
    /// The top limb has this many bits, and the others, of which there must be one, share the rest evenly.
    Top(usize),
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
    /// The bit at which the top limb ends: the prime's length, or perhaps one less if the prime is `2^k + c`.
    pub span: usize,
    /// What the top limb is divided by when it is carried, if that is no power of two.
    pub divisor: Option<Divisor>,
    spacing: Spacing,
    /// The tight and the loose bound of each limb.
    bounds: Vec<(u128, u128)>,
}

/// The exponent of the power of two that is nearest to `prime`, and the distance from it.
pub fn nearest_power(prime: &UBig) -> (usize, UBig) {
    let bits = prime.bit_len();
    let (below, above) = (power_of_two(bits) - prime, prime - power_of_two(bits - 1));
    if below <= above { (bits, below) } else { (bits - 1, above) }
}

impl Radix {
    /// `count` limbs with Limbsmith's own bounds. A loose limb holds a difference of tight ones, with its offset.
    pub fn new(prime: &UBig, word: WordSize, count: usize, spacing: Spacing) -> Result<Self, Obstacle> {
        let ending_at = |span| Self::unbounded(prime, word, count, span, spacing);
        let divided = ending_at(prime.bit_len()).ok().filter(|radix| radix.divisor.is_some());
        let radix = divided.map_or_else(|| ending_at(nearest_power(prime).0), Ok)?;
        let tight = |limb| (1u128 << radix.width(limb)) + (1 << radix.width(limb) >> SLACK_SHIFT);
        let bounds = (0..count).map(|limb| [tight(limb), 2 * tight(limb) + radix.digit_bound(limb)]);
        let bounds: Vec<_> = bounds.map(|pair| pair.map(UBig::from)).collect();
        radix.with_bounds(&bounds)
    }

    /// `count` limbs that end at bit `span`, if each has a bit and is shorter than a word. Their bounds
    /// come from [`Radix::with_bounds`].
    pub fn unbounded(
        prime: &UBig,
        word: WordSize,
        count: usize,
        span: usize,
        spacing: Spacing,
    ) -> Result<Self, Obstacle> {
        if !(1..=MAX_LIMBS).contains(&count) {
            return Err(Obstacle::CountOutOfRange);
        }
        let mut radix =
            Self { prime: prime.clone(), word, count, span, divisor: None, spacing, bounds: Vec::new() };
        if radix.position(count - 1) >= span || (0..count).any(|limb| radix.step(limb) == 0) {
            return Err(Obstacle::EmptyLimb);
        }
        if radix.width(0) >= word.bits() as usize {
            return Err(Obstacle::NoSpareBits);
        }
        radix.divisor = Divisor::of(prime, radix.position(count - 1)).filter(|_| span == prime.bit_len());
        Ok(radix)
    }

    /// Gives each limb its tight and its loose bound.
    pub fn with_bounds(mut self, bounds: &[[UBig; 2]]) -> Result<Self, Obstacle> {
        for (limb, [tight, loose]) in bounds.iter().enumerate() {
            if *tight < ones(self.width(limb)) {
                return Err(Obstacle::BoundTooLow);
            }
            let in_word = |bound| u128::try_from(bound).ok().filter(|&bound| bound <= self.word.max().into());
            let pair = in_word(tight).zip(in_word(loose)).ok_or(Obstacle::NoSpareBits)?;
            self.bounds.push(pair);
        }
        Ok(self)
    }

    /// The exponent of a column's weight. The columns of a product go on beyond the limbs.
    pub fn position(&self, column: usize) -> usize {
        match self.spacing {
            Spacing::Even => (self.span * column).div_ceil(self.count),
            Spacing::Uniform => self.span.div_ceil(self.count) * column,
            Spacing::Top(bits) => ((self.span - bits) * column).div_ceil(self.count - 1),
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
        self.bounds[limb].0
    }

    /// The largest value of a limb of a loose element.
    pub fn loose(&self, limb: usize) -> u128 {
        self.bounds[limb].1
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
            _ if (widest, top) == (1, 1) => format!("{} limbs of 1 bit", self.count),
            _ if widest == top => format!("{} limbs of {widest} bits", self.count),
            Spacing::Even => format!("{} limbs of {widest} or {top} bits", self.count),
            _ => format!("{} limbs of {widest} bits (the top one of {top})", self.count),
        }
    }
}
