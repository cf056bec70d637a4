//! Schoolbook products and squares of whole numbers.

use dashu_int::UBig;
use limbsmith_ir::kernel::Operand;

use crate::builder::{Builder, Style, ZERO};
use crate::number::{Number, ones, word_len};
use crate::sum::{Terms, accumulate};

/// One word times a run of words: a step of a product.
pub struct Row {
    comment: String,
    column: usize,
    multiplier: Operand,
    factors: Vec<Operand>,
    /// The bound of the sum of this row and those before it.
    pub total_max: UBig,
}

impl Row {
    /// Adds the row to a total that has lost its lowest `dropped` words. The sum is at most `max`.
    pub fn add_to(&self, builder: &mut Builder, total: &Number, dropped: usize, max: UBig) -> Number {
        builder.comment(&self.comment);
        let mut terms = Terms::default();
        terms.row(builder, self.column - dropped, self.multiplier, &self.factors);
        accumulate(builder, "t", &total.words, terms, max)
    }
}

/// The rows of `a · b`, one for each word of `b`.
pub fn rows(builder: &Builder, a: &Number, b: &Number) -> Vec<Row> {
    let row = |(index, &multiplier)| Row {
        comment: format!("{} a * b[{index}]", if index == 0 { "t =" } else { "Add" }),
        column: index,
        multiplier,
        factors: a.words.clone(),
        total_max: &a.max * ones(builder.bits() * (index + 1)).min(b.max.clone()),
    };
    b.words.iter().enumerate().map(row).collect()
}

/// The rows of `a · a`, if `a` can be doubled within its words.
///
/// Each word is multiplied by itself and by twice the words above it, so no doubling is left for the end.
pub fn square_rows(builder: &mut Builder, a: &Number) -> Option<Vec<Row>> {
    let len = a.words.len();
    if word_len(builder.size(), &(&a.max << 1)) > len {
        return None;
    }
    builder.comment("Double a");
    // Word `index` of twice the words from `index` up, and of twice all words.
    let (mut shifted, mut twice) = (vec![ZERO], vec![ZERO]);
    for index in 1..len {
        shifted.push(builder.mul_low(&format!("shifted{index}"), a.word(index), 2));
        let top_bit = builder.funnel("top_bit", a.word(index - 1), ZERO, builder.size().bits() - 1);
        twice.push(builder.add(&format!("twice{index}"), shifted[index], top_bit, None).0);
    }
    let rows = a.words.iter().enumerate().map(|(index, &multiplier)| {
        let mut factors = vec![multiplier];
        if index + 1 < len {
            factors.push(shifted[index + 1]);
            factors.extend(&twice[index + 2..len]);
        }
        Row {
            comment: format!("Add a[{index}] times itself and twice the words above it"),
            column: 2 * index,
            multiplier,
            factors,
            total_max: &a.max * ones(builder.bits() * (index + 1) + 1).min(a.max.clone()),
        }
    });
    Some(rows.collect())
}

/// The sum of `rows`.
pub fn sum_rows(builder: &mut Builder, rows: &[Row]) -> Number {
    let zero = Number::ZERO;
    rows.iter().fold(zero, |total, row| row.add_to(builder, &total, 0, row.total_max.clone()))
}

/// `a · a`, with each product of two different words computed once.
pub fn square(builder: &mut Builder, a: &Number) -> Number {
    let mut cross = Number::ZERO;
    for (row, &multiplier) in a.words.iter().enumerate() {
        builder.comment(format!("Cross products: a[{row}] times the words above it"));
        let (column, factors) = (2 * row + 1, &a.words[row + 1..]);
        let factors_max =
            factors.iter().rev().fold(UBig::ZERO, |sum, &word| (sum << builder.bits()) + builder.max(word));
        let max = &cross.max + ((factors_max * builder.max(multiplier)) << (builder.bits() * column));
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
        .map(|(index, low)| {
            builder.funnel(&format!("twice{index}"), low, x.word(index), builder.size().bits() - 1)
        })
        .collect()
}
