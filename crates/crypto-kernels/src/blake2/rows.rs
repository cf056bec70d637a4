//! One stream, with the four columns of the work vector side by side.
//!
//! The limit is the latency of G, a chain from `b` to `b`. So `b` stays in its lanes, and the other rows move to form
//! the diagonals while it is computed.
//!
//! For SSE a row takes two registers. That is also the fastest on Zen 2 and 3, where a move between the halves of a
//! wider register takes over five cycles, too long to hide.

use limbsmith_blocks::{Address, Builder, Target, Type, Value};

use super::family::{Family, Lanes, Plain, half_mix, message_index};
use super::message::Message;
use crate::streams::Parameters;

/// A word of 32 bits in the lower half of each 64 bits. `c` and `d` have a copy in the upper half.
///
/// Only AVX-512 can rotate, but a shift of two copies leaves the word rotated in the lower. `b` is copied beside the
/// chain, which then takes 12 cycles rather than 14.
struct Doubled;

impl Lanes for Doubled {
    fn turn_d(&self, b: &Builder, x: Value, count: u32) -> Value {
        let picks: [u8; 16] = std::array::from_fn(|i| (i / 8 * 8 + (i + count as usize / 8) % 4) as u8);
        b.shuffle_bytes(x, b.constant_bytes(x.ty(), &picks))
    }

    fn prepare_b(&self, b: &Builder, x: Value) -> Value {
        b.shuffle(x, &[0, 0, 2, 2])
    }

    fn turn_b(&self, b: &Builder, x: Value, count: u32) -> Value {
        b.shr(x.cast(64), count).cast(32)
    }
}

pub fn compress(b: &Builder, family: Family, parameters: &Parameters) {
    let is_doubled = family.bits == 32 && b.target() != Target::Avx512;
    let (lanes, copies): (&dyn Lanes, _) = if is_doubled { (&Doubled, 2) } else { (&Plain, 1) };
    // The registers of a row, and the columns in each.
    let (parts, columns) = if b.target() == Target::Sse { (2, 2) } else { (1, 4) };
    let ty = Type::new(family.bits, columns * copies);
    let constant = |row: &[u64], part: usize| {
        let words = row[part * columns..][..columns].iter().flat_map(|&word| vec![word; copies]);
        b.constant(ty, &Vec::from_iter(words))
    };

    b.comment("The two rows of h, and the counter with the flags");
    let mut state = Vec::from_iter((0..3 * parts).map(|i| match is_doubled {
        true => doubled(b, ty, parameters.state.at(i / parts * 16), i % parts),
        false => parameters.word(b, ty, i),
    }));
    state[2 * parts] = b.add(state[2 * parts], constant(&[family.block_bytes(), 0, 0, 0], 0));
    let (iv, message) = (family.iv(), Message::new(b, ty, columns, parameters.block(0, 0)));
    // For each part, its `a`, `b`, `c` and `d`.
    let mut work = Vec::from_iter((0..parts).map(|part| {
        let d = b.xor(state[2 * parts + part], constant(&iv[4..], part));
        [state[part], state[parts + part], constant(&iv[..4], part), d]
    }));

    for round in 0..family.rounds {
        b.comment(format!("Round {round}"));
        // Which G each column computes, and how far `a`, `c` and `d` move after it.
        for (mixes, [for_a, for_c, for_d]) in [([0, 1, 2, 3], [3, 1, 2]), ([7, 4, 5, 6], [1, 3, 2])] {
            let gather =
                message.gather(b, [0, 1].map(|half| mixes.map(|mix| message_index(round, mix, half))));
            for (half, rotations) in family.rotations.into_iter().enumerate() {
                let words = Vec::from_iter((0..parts).map(|part| gather(half, part)));
                work = b
                    .interleave_each(0..parts, |part| half_mix(b, lanes, work[part], words[part], rotations));
            }
            for (row, by) in [(0, for_a), (3, for_d), (2, for_c)] {
                let moved = turn(b, &Vec::from_iter(work.iter().map(|part| part[row])), by);
                work.iter_mut().zip(moved).for_each(|(part, moved)| part[row] = moved);
            }
        }
    }

    b.comment("Fold the work vector into h");
    for (part, [first, second, third, fourth]) in work.into_iter().enumerate() {
        state[part] = b.xor3(state[part], first, third);
        state[parts + part] = b.xor3(state[parts + part], fourth, second);
    }
    if is_doubled {
        state = state.chunks(parts).map(|row| packed(b, row)).collect();
    }
    state.into_iter().enumerate().for_each(|(i, words)| parameters.set_word(b, i, words));
}

/// One register of a row of four 32-bit words in memory, with two copies of each word.
fn doubled(b: &Builder, ty: Type, row: Address, part: usize) -> Value {
    // The row is in each block of 16 bytes, so no word has to leave its block.
    let pick = |lane: usize| lane / 4 * 4 + 2 * part + lane / 2;
    b.permute(b.load_block(ty, row), &Vec::from_iter((0..ty.lanes()).map(pick)))
}

/// The four words of a doubled row.
fn packed(b: &Builder, row: &[Value]) -> Value {
    let half = |i: usize| b.extract(Type::new(32, 4), row[i % row.len()], i / row.len());
    b.shuffle2(half(0), half(1), &[0, 2, 4, 6])
}

/// Column `i` of the result is column `i + by` of `row`, counted modulo 4.
fn turn(b: &Builder, row: &[Value], by: usize) -> Vec<Value> {
    match (row, by) {
        (&[low, high], 1) => vec![b.align(high, low, 8), b.align(low, high, 8)],
        (&[low, high], 2) => vec![high, low],
        (&[low, high], _) => vec![b.align(low, high, 8), b.align(high, low, 8)],
        _ => {
            let lanes = row[0].ty().lanes();
            let picks = Vec::from_iter((0..lanes).map(|i| (i + by * lanes / 4) % lanes));
            vec![b.permute(row[0], &picks)]
        }
    }
}
