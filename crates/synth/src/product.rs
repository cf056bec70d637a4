//! Schoolbook products and squares of whole numbers.

use dashu_int::UBig;
use limbsmith_ir::kernel::Operand;

use crate::builder::{Builder, Style, ZERO};
use crate::number::{Number, ones};
use crate::sum::{Terms, accumulate};

/// The bound of `a` times the low `rows` words of `b`.
pub fn partial_max(a: &Number, b: &Number, rows: usize) -> UBig {
    &a.max * ones(64 * rows).min(b.max.clone())
}

/// `a · b`, one word of `b` at a time.
pub fn multiply(builder: &mut Builder, a: &Number, b: &Number) -> Number {
    let mut total = Number::constant(&UBig::ZERO);
    for (row, &multiplier) in b.words.iter().enumerate() {
        builder.comment(format!("{} a * b[{row}]", if row == 0 { "t =" } else { "Add" }));
        let mut terms = Terms::default();
        terms.row(builder, row, multiplier, &a.words);
        total = accumulate(builder, "t", &total.words, terms, partial_max(a, b, row + 1));
    }
    total
}

/// `a · a`, with each product of two different words computed once.
pub fn square(builder: &mut Builder, a: &Number) -> Number {
    let mut cross = Number::constant(&UBig::ZERO);
    for (row, &multiplier) in a.words.iter().enumerate() {
        builder.comment(format!("Cross products: a[{row}] times the words above it"));
        let (column, factors) = (2 * row + 1, &a.words[row + 1..]);
        let factors_max = factors.iter().rev().fold(UBig::ZERO, |sum, &word| (sum << 64) + builder.max(word));
        let max = &cross.max + ((factors_max * builder.max(multiplier)) << (64 * column));
        let mut terms = Terms::default();
        terms.row(builder, column, multiplier, factors);
        cross = accumulate(builder, "t", &cross.words, terms, max);
    }

    builder.comment("Double the cross products and add the square of each word");
    let mut terms = Terms::default();
    let base = match builder.style {
        Style::Machine => {
            terms.words(0, &cross.words);
            cross.words
        }
        Style::Portable => doubled(builder, &cross),
    };
    for (index, &word) in a.words.iter().enumerate() {
        terms.product(builder, 2 * index, word, word);
    }
    accumulate(builder, "t", &base, terms, a.max.sqr())
}

/// The words of `2 · x`, by shifts.
fn doubled(builder: &mut Builder, x: &Number) -> Vec<Operand> {
    let below = std::iter::once(ZERO).chain(x.words.iter().copied());
    below
        .enumerate()
        .map(|(index, low)| builder.funnel(&format!("twice{index}"), low, x.word(index), 63))
        .collect()
}
