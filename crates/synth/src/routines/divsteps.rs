//! Division steps in portable form. `Check/Divsteps.lean` has the programs that they compute, word for word.

use limbsmith_ir::kernel::{Logic, Operand, Word};

use super::{low_bits, minus, parameters, plus, power, shifted};
use crate::builder::{Builder, ZERO};

/// Two rows of two entries.
type Matrix = [[Operand; 2]; 2];

const ENTRY_NAMES: [[&str; 2]; 2] = [["u", "v"], ["q", "r"]];

/// The kernel of [`limbsmith_ir::Helper::Divsteps`].
pub fn batch(builder: &mut Builder, packs: [usize; 3]) {
    let [matrix, z_cell, f, g] = parameters();
    let z = builder.load(z_cell, 0);
    let z = builder.mutable_word("zeta", z);
    let mut low_words = [f, g].map(|buffer| builder.load(buffer, 0));
    let mut total: Option<Matrix> = None;
    for steps in packs {
        let packed = pack(builder, steps, steps, low_words);
        builder.repeat(steps, |builder, _| step(builder, z, packed, None));
        let rows = unpack(builder, steps, steps, 0, packed);
        builder.comment("Apply it to the low words of f and g, and to the matrix so far");
        low_words = [("f_low", rows[0]), ("g_low", rows[1])].map(|(name, row)| {
            let sum = dot(builder, "sum", row, low_words);
            shifted(builder, name, sum, steps)
        });
        total = Some(total.map_or(rows, |total| {
            [0, 1]
                .map(|i| [0, 1].map(|j| dot(builder, ENTRY_NAMES[i][j], rows[i], [total[0][j], total[1][j]])))
        }));
    }
    for (index, entry) in total.into_iter().flatten().flatten().enumerate() {
        let biased = plus(builder, "biased", entry, power(packs.iter().sum()));
        builder.store(matrix, index, biased);
    }
    builder.store(z_cell, 0, Operand::Word(z));
}

/// The kernel of [`limbsmith_ir::Helper::SymbolSteps`].
pub fn symbol_batch(builder: &mut Builder, words: usize, steps: usize) {
    let [matrix, record, z_cell, f, g] = parameters();
    let (z, top) = (builder.load(z_cell, 0), builder.load(f, words - 1));
    let z = builder.mutable_word("zeta", z);
    let low_words = [f, g].map(|buffer| builder.load(buffer, 0));
    let records = ["both", "after"].map(|name| builder.mutable_word(name, ZERO));
    let packed = pack(builder, steps, steps + 2, low_words);
    builder.repeat(steps, |builder, _| step(builder, z, packed, Some(records)));
    let rows = unpack(builder, steps, steps + 2, 1 << steps, packed);
    let kept = [records[0], records[1], packed[0]].map(Operand::Word).into_iter().chain([top]);
    for (index, (entry, word)) in rows.into_iter().flatten().zip(kept).enumerate() {
        builder.store(matrix, index, entry);
        builder.store(record, index, word);
    }
    builder.store(z_cell, 0, Operand::Word(z));
}

/// The kernel of [`limbsmith_ir::Helper::Tally`].
pub fn tally(builder: &mut Builder, words: usize) {
    let [t, record, f] = parameters();
    let [both, after, packed, old_top] = [0, 1, 2, 3].map(|index| builder.load(record, index));
    let (start, top, sign) = (builder.load(t, 0), builder.load(f, words - 1), builder.bits() - 1);
    builder.comment("The packed words turn as often as f and g do, but for where they start and end");
    let is_negative = shifted(builder, "is_negative", top, sign);
    let (packed, was_negative) =
        (builder.top_bit("packed_sign", packed), builder.top_bit("was_negative", old_top));
    let from_below = builder.select("from_below", packed, ZERO, is_negative);
    let from_above = builder.select("from_above", packed, is_negative, Operand::Const(1));
    let ends = builder.select("ends", was_negative, from_below, from_above);
    let counts =
        [(both, sign), (after, 1), (after, sign)].map(|(word, bits)| shifted(builder, "count", word, bits));
    let sum = counts.into_iter().chain([both, ends]).fold(start, |sum, term| plus(builder, "sum", sum, term));
    builder.store(t, 0, sum);
}

fn pack(builder: &mut Builder, steps: usize, low: usize, [f, g]: [Operand; 2]) -> [Word; 2] {
    builder
        .comment(format!("Pack {low} bits of f and of g, each with a row of the matrix, for {steps} steps"));
    let half = shifted(builder, "half_f", f, 1);
    [("packed_f", half, low - 1, low + steps), ("packed_g", g, low, low + 2 * steps + 2)].map(
        |(name, word, bits, unit)| {
            let kept = low_bits(builder, "kept", word, bits);
            let packed = minus(builder, "packed", kept, power(unit));
            builder.mutable_word(name, packed)
        },
    )
}

/// `records` gather the exclusive or of the and of the word for `f` before and after, and of that word after.
fn step(builder: &mut Builder, z: Word, packed: [Word; 2], records: Option<[Word; 2]>) {
    let [zeta, h, g] = [z, packed[0], packed[1]].map(Operand::Word);
    let (is_odd, is_due) = (builder.low_bit("is_odd", g), builder.top_bit("is_due", zeta));
    let (odd, due) = (builder.mask(is_odd), builder.mask(is_due));
    let (upper, sign) =
        (shifted(builder, "upper", g, 1), builder.logic("sign", Logic::And, g, power(builder.bits() - 1)));
    let half = plus(builder, "half", upper, sign);
    let signed = builder.logic("signed_f", Logic::Xor, h, due);
    let addend = builder.logic("addend", Logic::And, signed, odd);
    let rounded = minus(builder, "rounded", half, odd);
    let new_g = plus(builder, "new_g", rounded, addend);
    let swap = builder.logic("swap", Logic::And, odd, due);
    let gap = minus(builder, "gap", half, h);
    let change = builder.logic("change", Logic::And, gap, swap);
    let new_h = plus(builder, "new_f", h, change);
    let flipped = builder.logic("flipped", Logic::Xor, zeta, swap);
    let new_z = minus(builder, "new_zeta", flipped, Operand::Const(1));
    if let Some(records) = records {
        let common = builder.logic("common", Logic::And, h, new_h);
        for (record, word) in records.into_iter().zip([common, new_h]) {
            let gathered = builder.logic("gathered", Logic::Xor, Operand::Word(record), word);
            builder.assign(record, gathered);
        }
    }
    [(z, new_z), (packed[0], new_h), (packed[1], new_g)]
        .into_iter()
        .for_each(|(to, word)| builder.assign(to, word));
}

/// The matrix in the packed words, with `bias` added to each entry.
fn unpack(builder: &mut Builder, steps: usize, low: usize, bias: u64, packed: [Word; 2]) -> Matrix {
    builder.comment("Unpack the matrix");
    [0, 1].map(|row| {
        let start = low + row;
        let rounding = (1 << (start - 1)) + (1 << (start + steps)) + (1 << (start + 2 * steps + 1));
        let fields = plus(builder, "fields", Operand::Word(packed[row]), Operand::Const(rounding));
        let upper = shifted(builder, "upper", fields, start);
        let fields = [
            low_bits(builder, "field", upper, steps + 1),
            shifted(builder, "field", fields, start + steps + 1),
        ];
        [0, 1].map(|column| {
            minus(builder, ENTRY_NAMES[row][column], Operand::Const(bias + (1 << steps)), fields[column])
        })
    })
}

/// A row times a column, modulo 2^w.
fn dot(builder: &mut Builder, name: &str, row: [Operand; 2], column: [Operand; 2]) -> Operand {
    let (first, _) = builder.mul(["product", "unused"], row[0], column[0], &[]);
    builder.mul([name, "unused"], row[1], column[1], &[first]).0
}
