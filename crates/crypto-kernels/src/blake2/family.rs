//! The functions and constants of RFC 7693, lane by lane.

use dashu_int::UBig;
use dashu_int::ops::SquareRoot;
use limbsmith_blocks::{Builder, Value};

/// What goes with one size of word.
#[derive(Clone, Copy)]
pub struct Family {
    pub bits: u32,
    pub rounds: usize,
    /// For each half of G, how far `d` and `b` are rotated.
    pub rotations: [[u32; 2]; 2],
}

pub const BLAKE2B: Family = Family { bits: 64, rounds: 12, rotations: [[32, 24], [16, 63]] };

pub const BLAKE2S: Family = Family { bits: 32, rounds: 10, rotations: [[16, 12], [8, 7]] };

const SIGMA: [[usize; 16]; 10] = [
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
    [14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3],
    [11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4],
    [7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8],
    [9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13],
    [2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9],
    [12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11],
    [13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10],
    [6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5],
    [10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0],
];

impl Family {
    /// The first bits of the fractions of the square roots of the first primes.
    pub fn iv(self) -> [u64; 8] {
        let root = |prime: u8| (UBig::from(prime) << 128).sqrt();
        [2, 3, 5, 7, 11, 13, 17, 19].map(|prime| (root(prime) & u64::MAX) >> (64 - self.bits))
    }

    /// The bytes of a block.
    pub fn block_bytes(self) -> u64 {
        2 * u64::from(self.bits)
    }
}

/// Which word of the message goes into one half of the `mix`th G, of eight, of a round.
pub fn message_index(round: usize, mix: usize, half: usize) -> usize {
    SIGMA[round % SIGMA.len()][2 * mix + half]
}

/// How lanes hold their words.
pub trait Lanes {
    /// The new `d`, from `d ^ a`.
    fn turn_d(&self, b: &Builder, x: Value, count: u32) -> Value {
        b.rotr(x, count)
    }

    /// `b`, ready to be xored with `c`.
    fn prepare_b(&self, _: &Builder, x: Value) -> Value {
        x
    }

    /// The new `b`, from `b ^ c`.
    fn turn_b(&self, b: &Builder, x: Value, count: u32) -> Value {
        b.rotr(x, count)
    }
}

/// Each lane is a word.
pub struct Plain;

impl Lanes for Plain {}

/// One half of G. `b` is the last to be ready, so the message is added first.
pub fn half_mix(
    builder: &Builder,
    lanes: &dyn Lanes,
    [a, b, c, d]: [Value; 4],
    message: Value,
    [for_d, for_b]: [u32; 2],
) -> [Value; 4] {
    let a = builder.named(builder.add(builder.add(a, message), b), "a");
    let b = lanes.prepare_b(builder, b);
    let d = builder.named(lanes.turn_d(builder, builder.xor(d, a), for_d), "d");
    let c = builder.named(builder.add(c, d), "c");
    let b = builder.named(lanes.turn_b(builder, builder.xor(b, c), for_b), "b");
    [a, b, c, d]
}
