//! Carries out of the top limb for primes `f·2^e - d`, with a short odd `f` and a small `d`.
//!
//! Such a prime is far from a power of two, so a carry that is cut at a bit would come back to the top limb
//! almost as large as it left. Dividing by `f` gives one that is worth only `d`.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use limbsmith_ir::kernel::{Logic, Operand};

use super::Obstacle;
use super::wide::Wide;
use crate::builder::Builder;
use crate::number::power_of_two;

/// The most bits of `f` and of `d`.
const SHORT_BITS: usize = 16;

/// The prime in units of the top limb, rounded: `factor · 2^shift`.
#[derive(Clone, Copy, Debug)]
pub struct Divisor {
    factor: u128,
    shift: usize,
    /// The exponent of the top limb's weight.
    position: usize,
}

/// Numbers that are yet to be folded, with their weights.
pub type Quotients = Vec<(Wide, IBig)>;

impl Divisor {
    /// The divisor of a top limb of weight `2^position`, if the prime has the shape for one.
    pub fn of(prime: &UBig, position: usize) -> Option<Self> {
        let rounded = (prime + (power_of_two(position) >> 1)) >> position;
        let distance = (IBig::from(&rounded << position) - IBig::from(prime.clone())).unsigned_abs();
        let shift = rounded.trailing_zeros()?;
        let factor = rounded >> shift;
        let is_short = factor.bit_len() <= SHORT_BITS && distance.bit_len() <= SHORT_BITS.min(position / 4);
        let factor = u128::try_from(factor).ok().filter(|&factor| factor > 1 && is_short)?;
        Some(Self { factor, shift, position })
    }

    /// Long division: the remainder of `sum`, which fits the top limb's width, and the digits of the quotient.
    pub fn divide(self, builder: &mut Builder, mut sum: Wide) -> Result<(Wide, Quotients), Obstacle> {
        builder.comment(format!("Divide the top limb by {} * 2^{}", self.factor, self.shift));
        let mut quotients = Vec::new();
        loop {
            let length = (u128::BITS - sum.max.leading_zeros()) as usize;
            let cut = (length + 1).saturating_sub(builder.bits()).max(self.shift);
            if cut >= builder.bits() {
                return Err(Obstacle::Overflow);
            }
            let (below, above) = sum.split(builder, ["below", "above"], cut)?;
            let (quotient, remainder) = self.divide_word(builder, above)?;
            quotients.push((quotient, IBig::from(self.factor) << (self.position + cut)));
            let scale = Wide::constant(builder, 1 << cut, 1 << cut)?;
            sum = below.plus_product(builder, "top", remainder, scale)?;
            if cut == self.shift {
                return Ok((sum, quotients));
            }
        }
    }

    /// The quotient and the remainder by `f` of a word whose top bit is clear. The reciprocal is rounded up,
    /// by too little to change the quotient of such a word.
    fn divide_word(self, builder: &mut Builder, word: Wide) -> Result<(Wide, Wide), Obstacle> {
        let extra_bits = self.factor.ilog2();
        let reciprocal = (1u128 << builder.bits() << extra_bits).div_ceil(self.factor);
        let reciprocal = Wide::constant(builder, reciprocal, reciprocal)?;
        let [_, high] = word.times(builder, "estimate", reciprocal)?.words(builder);
        let (_, quotient) = high.split(builder, ["fraction", "quotient"], extra_bits as usize)?;
        let multiple = builder.mul_low("multiple", quotient.low, self.factor as u64);
        let (difference, _) = builder.sub("difference", word.low, multiple, None);
        // The mask changes nothing, but gives the remainder a bound that interval arithmetic can see.
        let mask = (2 << extra_bits) - 1;
        let remainder = builder.logic("remainder", Logic::And, difference, Operand::Const(mask));
        Ok((quotient, Wide::word(builder, remainder, mask.into())))
    }
}
