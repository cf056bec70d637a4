//! One stream: scalar rounds, with the message schedule in vectors beside them.
//!
//! Each 16 bytes of a vector belong to one block, so two blocks share the cost of one schedule. It is computed during
//! the rounds of the first block, and left on the stack with the constants added.

use limbsmith_blocks::{Builder, Index, Type, Value};

use super::family::{Family, Variables};
use crate::streams::{BLOCK_WORDS, Parameters};

/// After eight rounds each variable is back in its register.
const CYCLE: usize = 8;

pub fn compress(b: &Builder, family: Family, parameters: &Parameters) {
    let blocks = parameters.blocks;
    let (scalar, part) = (Type::scalar(family.bits), Type::vector(family.bits, 16));
    let (ty, group) = (Type::vector(family.bits, 16 * blocks), part.lanes());

    // The table is laid out like the stack, so that one index serves both.
    let constants = Vec::from_iter(family.constants().chunks(group).flat_map(|group| group.repeat(blocks)));
    let constants = b.table("constants", family.bits, &constants);
    let inputs = b.local("inputs", family.rounds / group * ty.bytes());
    let publish = |row: Index, words: Value| {
        b.store(inputs.at(row * ty.bytes()), b.add(words, b.load(ty, constants.at(row * ty.bytes()))));
    };
    // Some rounds of one block, from the first of a row on.
    let rounds = |variables: &mut Variables, block: usize, row: Index, count: usize| {
        for t in 0..count {
            let offset = (row + t / group) * ty.bytes() + block * part.bytes() + t % group * scalar.bytes();
            family.round(b, variables, b.load(scalar, inputs.at(offset)));
        }
    };
    // The rounds from `first` on, and the new hash value.
    let finish = |variables: Variables, block: usize, first: usize| {
        let variables = b.repeat((family.rounds - first) / CYCLE, variables, |i, mut variables| {
            rounds(&mut variables, block, i * (CYCLE / group) + first / group, CYCLE);
            variables
        });
        b.comment("Add to the hash value");
        let mut hash = variables.words();
        for (i, word) in hash.iter_mut().enumerate() {
            *word = b.add(*word, parameters.word(b, scalar, i));
            parameters.set_word(b, i, *word);
        }
        hash
    };

    b.comment("The first 16 words of the schedule");
    let rows = BLOCK_WORDS / group;
    let window = Vec::from_iter((0..rows).map(|row| {
        let load = |block| b.load(part, parameters.block(0, block) + row * part.bytes());
        let words = b.swap_bytes(b.concat(&Vec::from_iter((0..blocks).map(load))));
        publish(row.into(), words);
        words
    }));

    b.comment("Rounds beside the rest of the schedule");
    let variables = Variables::new(b, (0..8).map(|i| parameters.word(b, scalar, i)));
    // After 16 rounds the window too is back in its registers. A lone block is not worth that much code.
    let unrolled = if blocks == 1 { CYCLE } else { BLOCK_WORDS };
    let early = family.rounds - BLOCK_WORDS;
    let mut carried = [window, variables.0].concat();
    carried = b.repeat(early / unrolled, carried, |i, mut window| {
        let mut variables = Variables(window.split_off(rows));
        for row in (0..unrolled / group).map(|row| i * (unrolled / group) + row) {
            let extend = || {
                let words = next_words(b, family, &window);
                publish(row + rows, words);
                words
            };
            let ((), words) = b.interleave(|| rounds(&mut variables, 0, row, group), extend);
            window.remove(0);
            window.push(words);
        }
        [window, variables.0].concat()
    });

    b.comment("The last 16 rounds");
    let mut hash = finish(Variables(carried.split_off(rows)), 0, early);
    for block in 1..blocks {
        b.comment("The rounds of the next block");
        hash = finish(Variables::new(b, hash), block, 0);
    }
}

/// The words of the schedule that follow the last 16, as many as fill 16 bytes.
fn next_words(b: &Builder, family: Family, window: &[Value]) -> Value {
    let (size, group) = (window[0].ty().lane_bytes(), BLOCK_WORDS / window.len());
    let from = |first: usize| b.align(window[first / group + 1], window[first / group], first % group * size);
    let older = family.older_terms(b, window[0], from(1), from(9));
    let last = window[window.len() - 1];
    if group == 2 {
        return b.add(older, family.small_sigma(b, 1, last));
    }
    // The last two of four words depend on the first two.
    let half = b.add(older, sigma_of_other_half(b, family, last, 0));
    b.add(half, sigma_of_other_half(b, family, half, 1))
}

/// Of four 32-bit lanes, one half gets σ1 of the other half of `x`, and the other half is zero.
fn sigma_of_other_half(b: &Builder, family: Family, x: Value, half: usize) -> Value {
    if b.has_ternary(x) {
        let sigma = family.small_sigma(b, 1, x);
        return if half == 0 { b.shr_bytes(sigma, 8) } else { b.shl_bytes(sigma, 8) };
    }
    // A shift of two copies of a word leaves it rotated in the lower.
    let [i, j, k] = family.small_sigma[1];
    let doubled = b.shuffle(x, if half == 0 { &[2, 2, 3, 3] } else { &[0, 0, 1, 1] });
    let rotated = |count| b.shr(doubled.cast(64), count);
    let sigma = b.xor(b.xor(b.shr(doubled, k), rotated(i)), rotated(j));
    let mut picks = [[0x80; 8]; 2];
    picks[half] = [0, 1, 2, 3, 8, 9, 10, 11];
    b.shuffle_bytes(sigma, b.constant_bytes(x.ty(), picks.as_flattened()))
}
