//! Moves bits between limbs and full words, for the byte conversions, the comparisons and wide elements.

use dashu_int::{IBig, UBig};
use limbsmith_ir::kernel::Operand;

use super::Obstacle;
use super::columns::Columns;
use super::radix::Radix;
use super::wide::Wide;
use crate::builder::{Builder, ZERO};
use crate::number::{Number, subtract_if_above};
use crate::sum::{Terms, accumulate};

/// An integer of any length, cut at the columns and folded into the limbs.
pub fn unpack<'a>(
    builder: &mut Builder,
    radix: &'a Radix,
    words: &[Operand],
) -> Result<Columns<'a>, Obstacle> {
    builder.comment("Cut the words at the limbs' positions");
    let mut sum = Columns::new(radix);
    let (mut column, mut digit) = (0, Wide::ZERO);
    for (index, &word) in words.iter().enumerate() {
        let mut rest = Wide::word(builder, word, builder.max(word).into());
        let (mut position, end) = (builder.bits() * index, builder.bits() * (index + 1));
        while position < end {
            let (name, next) = (format!("d{column}"), radix.position(column + 1));
            let mut piece = rest;
            if next < end {
                (piece, rest) = rest.split(builder, [&name, "above"], next - position)?;
            }
            let scale = 1 << (position - radix.position(column));
            let scale = Wide::constant(builder, scale, scale)?;
            digit = digit.plus_product(builder, &name, piece, scale)?;
            if next <= end {
                sum.fold(builder, digit, &(IBig::ONE << radix.position(column)))?;
                (column, digit) = (column + 1, Wide::ZERO);
            }
            position = next;
        }
    }
    sum.fold(builder, digit, &(IBig::ONE << radix.position(column)))?;
    Ok(sum)
}

/// The sum of `columns` in full words, which the caller knows to be at most `max`.
pub fn pack(builder: &mut Builder, radix: &Radix, columns: &[Wide], max: UBig) -> Number {
    let mut terms = Terms::default();
    for (index, column) in columns.iter().enumerate() {
        let position = radix.position(index);
        let shift = position % builder.bits();
        let low = builder.mul_low("lo", column.low, 1 << shift);
        let [middle, high] = if shift == 0 {
            [column.high, ZERO]
        } else {
            let rest = (builder.bits() - shift) as u32;
            [
                builder.funnel("hi", column.low, column.high, rest),
                builder.funnel("top", column.high, ZERO, rest),
            ]
        };
        terms.words(position / builder.bits(), &[low, middle, high]);
    }
    accumulate(builder, "x", &[], terms, max)
}

/// The integer below p that `limbs` stand for, in full words.
pub fn canonical(builder: &mut Builder, radix: &Radix, limbs: &[Wide]) -> Number {
    builder.comment("Add up the limbs in full words");
    let max =
        limbs.iter().enumerate().map(|(index, limb)| UBig::from(limb.max) << radix.position(index)).sum();
    let mut number = pack(builder, radix, limbs, max);
    let doublings = (0..).take_while(|&shift| &radix.prime << shift <= number.max).count();
    for shift in (0..doublings).rev() {
        let times = if shift == 0 { String::new() } else { (1 << shift).to_string() };
        builder.comment(format!("Subtract {times}p, unless that borrows"));
        number = subtract_if_above(builder, &number, &(&radix.prime << shift));
    }
    number
}
