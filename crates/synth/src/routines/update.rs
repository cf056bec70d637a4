//! Applies a matrix of division steps to two long numbers.
//!
//! Each entry has `2^steps` added, so that no product has a sign. What that adds to a row is `2^steps` times the sum
//! of the two numbers, and both rows start from the negation of it. Machine code is unrolled, and portable code
//! is loops.

use dashu_int::UBig;
use limbsmith_ir::Layout;
use limbsmith_ir::kernel::{Buffer, Index, Operand};

use super::{minus, parameters, plus, power, shifted};
use crate::builder::{Builder, ZERO};
use crate::compact::loops::{self, Sign, Slice, chain};
use crate::montgomery::{Reducer, negated_inverse};
use crate::number::{Number, add_words, ones, sub_words};
use crate::sum::{Terms, accumulate, add};

/// The machine kernel of [`limbsmith_ir::Helper::Update`]. All sums are modulo the size of `f` and `g`.
pub fn pair(builder: &mut Builder, words: usize, steps: usize) {
    let max = ones(builder.bits() * words);
    let [f, g] = parameters().map(|buffer| Number::load(builder, buffer, &max));
    builder.comment("Take back the bias of the entries");
    let (sum, _) = add_words(builder, "sum", &f.words, &g.words, words);
    let (negated, _) = sub_words(builder, "negated", &[], &sum, words);
    let start = scaled(builder, &negated, steps, words);
    let rows = [0, 1].map(|row| {
        let total = row_times(builder, row, steps, &start, [&f, &g], |_| max.clone());
        builder.comment(format!("Divide by 2^{steps}"));
        let lower =
            total.words.windows(2).map(|pair| builder.funnel("quotient", pair[0], pair[1], steps as u32));
        (lower.collect::<Vec<_>>(), total.word(words - 1))
    });
    // The signs come last, where the search looks first for a carry to round.
    for (row, (lower, top)) in rows.into_iter().enumerate() {
        let words = lower.into_iter().chain([signed_shift(builder, top, steps)]);
        words.enumerate().for_each(|(index, word)| builder.store(Buffer::Param(row), index, word));
    }
}

/// The machine kernel of [`limbsmith_ir::Helper::UpdateResidues`].
pub fn residues(builder: &mut Builder, layout: &Layout, steps: usize) {
    let [d, e] = parameters().map(|buffer| Number::load(builder, buffer, &((&layout.prime << 1) - 1u8)));
    builder.comment("Take back the bias of the entries, from 4p");
    let (sum, limit) = (add(builder, "sum", &d, &e), Number::constant(layout.word, &(&layout.prime << 2)));
    let (negated, _) = sub_words(builder, "negated", &limit.words, &sum.words, limit.words.len());
    let negated = Number::new(builder, negated, limit.max);
    let start = scaled(builder, &negated.words, steps, negated.words.len() + 1);
    let rows = [0, 1].map(|row| {
        let max = |products: u8| (&negated.max << steps) + ((&d.max * products) << (steps + 1));
        let total = row_times(builder, row, steps, &start, [&d, &e], max);
        Reducer::new(layout.word, &layout.prime, 0).once(builder, &total)
    });
    (0..2).for_each(|row| rows[row].store(builder, Buffer::Param(row), layout.residue_words()));
}

/// The low `len` words of `words · 2^bits`.
fn scaled(builder: &mut Builder, words: &[Operand], bits: usize, len: usize) -> Vec<Operand> {
    let word = |index: usize| words.get(index).copied().unwrap_or(ZERO);
    let back = (builder.bits() - bits) as u32;
    (0..len).map(|index| builder.funnel("start", word(index.wrapping_sub(1)), word(index), back)).collect()
}

/// `start` plus a row of the matrix times `column`. `max` bounds the sum after one product, and after two.
fn row_times(
    builder: &mut Builder,
    row: usize,
    steps: usize,
    start: &[Operand],
    column: [&Number; 2],
    max: impl Fn(u8) -> UBig,
) -> Number {
    builder.comment(format!("Row {row} of the matrix"));
    let mut total = Number { words: start.to_vec(), max: UBig::ZERO };
    for (index, number) in column.into_iter().enumerate() {
        let entry = entry(builder, (2 * row + index).into(), steps);
        let mut terms = Terms::default();
        terms.row(builder, 0, entry, &number.words);
        total = accumulate(builder, "t", &total.words, terms, max(index as u8 + 1));
    }
    total
}

fn entry(builder: &mut Builder, index: Index, steps: usize) -> Operand {
    let entry = builder.load(Buffer::Param(2), index);
    builder.limit(entry, 2 << steps);
    entry
}

/// `word >> bits`, with copies of its sign coming in.
fn signed_shift(builder: &mut Builder, word: Operand, bits: usize) -> Operand {
    let sign = builder.bits() - 1;
    let raised = plus(builder, "raised", word, power(sign));
    let quotient = shifted(builder, "quotient", raised, bits);
    minus(builder, "top", quotient, power(sign - bits))
}

/// The portable kernel of [`limbsmith_ir::Helper::Update`].
pub fn pair_in_loops(builder: &mut Builder, words: usize, steps: usize) {
    let [f, g] = parameters();
    let (negated, totals) = (builder.local("negated", words), builder.local("totals", 2 * words));
    builder.comment("Take back the bias of the entries");
    chain(builder, Sign::Plus, Some(negated), words, loops::pair(f, g));
    chain(builder, Sign::Minus, Some(negated), words, |builder, i| [ZERO, builder.load(negated, i)]);
    builder.repeat(2, |builder, row| {
        _ = row_in_loop(builder, row, steps, negated, (totals, row * words), words)
    });
    builder.comment(format!("Divide by 2^{steps}"));
    builder.repeat(words - 1, |builder, i| {
        for (row, out) in [f, g].into_iter().enumerate() {
            let [low, high] = [0, 1].map(|above| builder.load(totals, i + row * words + above));
            let quotient = builder.funnel("quotient", low, high, steps as u32);
            builder.store(out, i, quotient);
        }
    });
    for (row, out) in [f, g].into_iter().enumerate() {
        let top = builder.load(totals, (row + 1) * words - 1);
        let top = signed_shift(builder, top, steps);
        builder.store(out, words - 1, top);
    }
}

/// The portable kernel of [`limbsmith_ir::Helper::UpdateResidues`].
pub fn residues_in_loops(builder: &mut Builder, layout: &Layout, steps: usize) {
    let ([d, e], words) = (parameters(), layout.residue_words());
    let prime = builder.table(&loops::table("padded_prime", "p", layout.word, &layout.prime, words));
    let limit =
        builder.table(&loops::table("four_primes", "4p", layout.word, &(&layout.prime << 2), words + 1));
    let (negated, totals) = (builder.local("negated", words + 1), builder.local("totals", 2 * words));
    builder.comment("Take back the bias of the entries, from 4p");
    let carry = chain(builder, Sign::Plus, Some(negated), words, loops::pair(d, e));
    builder.store(negated, words, Operand::Bit(carry));
    chain(builder, Sign::Minus, Some(negated), words + 1, loops::pair(limit, negated));
    builder.repeat(2, |builder, row| {
        let start = row * words;
        let carries = row_in_loop(builder, row, steps, negated, (totals, start), words);
        let top = builder.load(negated, words);
        let (top, _) = builder.mul(["top", "unused"], top, power(steps), &carries[..2]);
        let top = plus(builder, "top", top, carries[2]);

        builder.comment(format!(
            "Divide by 2^{}: add the multiple of p that clears the low word",
            builder.bits()
        ));
        let (lowest, of_prime) = (builder.load(totals, start), builder.load(prime, 0));
        let quotient = builder.mul_low("q", lowest, negated_inverse(layout.word, &layout.prime));
        let (_, high) = builder.mul(["cleared", "high"], quotient, of_prime, &[lowest]);
        let pending = builder.mutable_word("pending", high);
        let upper = Slice { buffer: prime, start: 1, len: words - 1 };
        loops::row(builder, totals, [start, start + 1], quotient, upper, pending);
        let top = plus(builder, "top", top, Operand::Word(pending));
        builder.store(totals, start + (words - 1), top);
    });
    loops::copy(builder, d, Slice::new(totals, words));
    loops::copy(builder, e, Slice { buffer: totals, start: words, len: words });
}

/// Stores the low `words` of `2^steps · negated` plus a row of the matrix times the first two parameters. Gives
/// what each of the three products carries out.
fn row_in_loop(
    builder: &mut Builder,
    row: Index,
    steps: usize,
    negated: Buffer,
    (totals, start): (Buffer, Index),
    words: usize,
) -> [Operand; 3] {
    builder.comment("One row of the matrix");
    let [first, second] = [0, 1].map(|column| entry(builder, row * 2 + column, steps));
    let products = [(power(steps), negated), (first, Buffer::Param(0)), (second, Buffer::Param(1))];
    let carries = products.map(|_| builder.mutable_word("pending", ZERO));
    builder.repeat(words, |builder, i| {
        let sum = products.into_iter().zip(carries).fold(None, |sum, ((factor, buffer), carry)| {
            let (word, addends) =
                (builder.load(buffer, i), Vec::from_iter(sum.into_iter().chain([Operand::Word(carry)])));
            let (low, high) = builder.mul(["low", "high"], factor, word, &addends);
            builder.assign(carry, high);
            Some(low)
        });
        builder.store(totals, start + i, sum.unwrap_or(ZERO));
    });
    carries.map(Operand::Word)
}
