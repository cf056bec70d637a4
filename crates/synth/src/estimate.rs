//! Barrett's reduction: a multiple of p is estimated from the top of a number, and subtracted.
//!
//! It works for every prime and brings in no factor, and is cheap if the number is not much longer than p.
//! Start at [`reduce`].

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::builder::Builder;
use crate::number::{Number, power_of_two, sub_words, word_len};
use crate::solinas::multiply_add;

/// The quotient of `x` by `modulus`, or one less.
///
/// The bits of `x` that are left out are worth at most half the modulus, and so is the reciprocal's rounding.
pub fn quotient(builder: &mut Builder, modulus: &UBig, x: &Number) -> Number {
    let shift = modulus.bit_len() - 2;
    let top = x.high(builder, "top", shift);
    let precision = (top.max.bit_len() + 1).next_multiple_of(builder.bits());
    let reciprocal = power_of_two(shift + precision) / modulus;
    multiply_add(builder, &Number::ZERO, 0, &top, &reciprocal).high(builder, "q", precision)
}

/// A number that is congruent to `x` and below `2^(doublings + 1) · p`, with those doublings.
///
/// The prime is doubled until the quotient fits in a word, so that one row subtracts the multiple.
pub fn reduce(builder: &mut Builder, prime: &UBig, x: &Number) -> (Number, usize) {
    let doublings = (&x.max / prime).bit_len().saturating_sub(builder.bits());
    let modulus = prime << doublings;
    builder.comment(format!("Estimate the quotient by {}: it is at most 1 short", show_multiple(doublings)));
    let quotient = quotient(builder, &modulus, x);
    builder.comment("Subtract that multiple");
    let multiple = multiply_add(builder, &Number::ZERO, 0, &quotient, &modulus);
    let max = (modulus << 1) - UBig::ONE;
    let (words, _) = sub_words(builder, "rest", &x.words, &multiple.words, word_len(builder.size(), &max));
    (Number::new(builder, words, max), doublings)
}

/// `2^doublings · p`, as a comment shows it.
pub fn show_multiple(doublings: usize) -> String {
    if doublings == 0 { "p".to_owned() } else { format!("{}p", power_of_two(doublings)) }
}
