//! fiat-crypto's rules for unsaturated limbs: their positions, their bounds and their automatic number.
//!
//! Callers rely on every figure here, so none may be improved.

use std::collections::BTreeMap;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use limbsmith_ir::WordSize;

use super::Ratio;
use crate::number::{ones, power_of_two};
use crate::unsaturated::{Obstacle, Radix, Spacing, nearest_power};

/// Signed binary digits of a prime that are this far apart belong to different terms.
const TERM_GAP: usize = 16;

/// `value · numerator / denominator`, rounded up.
fn scale_up(value: UBig, numerator: &UBig, denominator: &UBig) -> UBig {
    (value * numerator + denominator - UBig::ONE) / denominator
}

/// The limbs of `unsaturated-solinas`. They share the prime's whole length, even if it is `2^k + c`.
pub fn solinas(prime: &UBig, word: WordSize, count: usize, factor: &Ratio) -> Result<Radix, Obstacle> {
    let radix = Radix::unbounded(prime, word, count, prime.bit_len(), Spacing::Even)?;
    // The balance is twice the prime's limbs, where each borrows from the next until it covers its tight bound.
    let mut lent = UBig::ZERO;
    let bounds = radix.digits(prime).into_iter().enumerate().map(|(limb, digit)| {
        let (width, own) = (radix.width(limb), UBig::from(2 * digit));
        let tight = scale_up(power_of_two(width), &factor.numerator, &factor.denominator);
        let needed = &tight + &lent;
        let is_short = own < needed && limb + 1 < count;
        let borrowed = if is_short { (needed - &own + ones(width)) >> width } else { UBig::ZERO };
        let held = own + (&borrowed << width);
        let loose = &tight + held.max(2u8 * &tight + &lent) - &lent;
        lent = borrowed;
        [tight, loose]
    });
    let bounds: Vec<_> = bounds.collect();
    radix.with_bounds(&bounds)
}

/// The limbs of `dettman-multiplication`. With m the `factor`, an input limb is at most 2m times its mask, and
/// an output limb m + 1 times, or m + 1/2 times at the top.
///
/// fiat-crypto lists the bounds below the top limb in reverse. That shows only if those limbs differ in width,
/// and is not copied: for m = 1 it would give limb 0 a bound below its mask.
pub fn dettman(
    prime: &UBig,
    word: WordSize,
    count: usize,
    top_bits: usize,
    factor: &Ratio,
) -> Result<Radix, Obstacle> {
    let span = nearest_power(prime).0;
    if count < 2 || top_bits.saturating_mul(count) > span {
        return Err(Obstacle::WideTop);
    }
    let radix = Radix::unbounded(prime, word, count, span, Spacing::Top(top_bits))?;
    let Ratio { numerator, denominator } = factor;
    let bounds = (0..count).map(|limb| {
        let halves = if limb + 1 < count { 2u8 } else { 1 };
        [2u8 * numerator + halves * denominator, 4u8 * numerator]
            .map(|twice| scale_up(ones(radix.width(limb)), &twice, &(2u8 * denominator)))
    });
    let bounds: Vec<_> = bounds.collect();
    radix.with_bounds(&bounds)
}

/// The counts that `(auto)`, `(auto1)` and so on stand for: from as many limbs as full words would take to
/// just under twice that, those where the square of the largest loose element folds into sums of two words.
pub fn automatic_counts(prime: &UBig, word: WordSize, factor: &Ratio) -> Vec<usize> {
    let (exponent, bits) = (nearest_power(prime).0, word.bits() as usize);
    let terms = terms((IBig::ONE << exponent) - IBig::from(prime.clone()));
    let fits = |radix: Radix| {
        folded_square(&radix, exponent, &terms).iter().all(|sum| *sum < IBig::ONE << (2 * bits))
    };
    let least = exponent.div_ceil(bits);
    (least..2 * least).filter(|&count| solinas(prime, word, count, factor).is_ok_and(fits)).collect()
}

/// `value` as people write it: terms `coefficient · 2^exponent`, by exponent.
///
/// fiat-crypto takes the terms from the spelling of the prime, and Limbsmith reads only its value. The two can
/// count differently if a constant with a long gap is written as one number (4294968273 for 2^32 + 977, for
/// which fiat-crypto finds no count in 32-bit words), if close powers are written apart (2^4 + 2 + 1 for 19),
/// or if a coefficient is even. A limb count that is given as a number never depends on this.
fn terms(mut value: IBig) -> Vec<(usize, IBig)> {
    let (mut terms, mut exponent) = (Vec::<(usize, IBig)>::new(), 0);
    while let Some(gap) = value.trailing_zeros() {
        (value, exponent) = (value >> gap, exponent + gap);
        let digit = if (&value >> 1usize).trailing_zeros() == Some(0) { IBig::NEG_ONE } else { IBig::ONE };
        value -= &digit;
        match terms.last_mut() {
            Some((start, coefficient)) if gap < TERM_GAP => *coefficient += digit << (exponent - *start),
            _ => terms.push((exponent, digit)),
        }
    }
    terms
}

/// The limbs of the largest loose element's square, before any carry. `2^exponent` is replaced by `terms` once
/// for each limb, and what is then still too high stays in the top limb.
fn folded_square(radix: &Radix, exponent: usize, terms: &[(usize, IBig)]) -> Vec<IBig> {
    let mut by_position = BTreeMap::<usize, IBig>::new();
    for (i, j) in (0..radix.count).flat_map(|i| (0..radix.count).map(move |j| (i, j))) {
        *by_position.entry(radix.position(i) + radix.position(j)).or_default() +=
            radix.loose(i) * radix.loose(j);
    }
    for _ in 0..radix.count {
        for (position, value) in by_position.split_off(&exponent) {
            for (shift, coefficient) in terms {
                *by_position.entry(position - exponent + shift).or_default() += &value * coefficient;
            }
        }
    }
    let mut sums = vec![IBig::ZERO; radix.count];
    for (position, value) in by_position {
        let limb = (1..radix.count).take_while(|&limb| radix.position(limb) <= position).count();
        sums[limb] += value << (position - radix.position(limb));
    }
    sums
}
