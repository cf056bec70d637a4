//! BLAKE2b and BLAKE2s.
//!
//! `family` has the mixing function, for any size of word and any number of lanes. `words` runs it on one stream in
//! each lane, and `rows` on the four columns of one stream.
//!
//! The rounds differ in their words of the message, so they are written out. A kernel of four blocks would double the
//! code to gain 2 to 4%, so each takes one.

mod family;
mod message;
mod rows;
mod words;

use limbsmith_blocks::Target::{self, Avx2, Avx512, Neon, Portable, Sse};
use limbsmith_blocks::Type;

use self::family::{BLAKE2B, BLAKE2S, Family};
use crate::Path;
use crate::streams::Shape;

pub fn paths() -> Vec<Path> {
    let mut paths = Vec::new();
    for (family, algorithm) in [(BLAKE2B, "blake2b"), (BLAKE2S, "blake2s")] {
        paths.push(word_path(family, algorithm, Portable));
        // For processors whose vector operations take two cycles. `Sse` is the target that assumes no BMI.
        let scalar = Type::scalar(family.bits);
        let write = move |b: &_, parameters: &_| words::compress(b, family, scalar, parameters);
        paths.push(shape(family, 1).path(algorithm, "x86_64", Sse, &[1], write));
        paths.extend([Sse, Avx2, Avx512].map(|target| row_path(family, algorithm, target)));
    }
    paths.extend([Sse, Avx2, Avx512, Neon].map(|target| word_path(BLAKE2S, "blake2s_many", target)));
    // Two lanes would gain too little for the size of their code.
    paths.extend([Avx2, Avx512].map(|target| word_path(BLAKE2B, "blake2b_many", target)));
    paths
}

fn shape(family: Family, streams: usize) -> Shape {
    Shape { family: "blake2", bits: family.bits, state_words: 12, streams }
}

fn word_path(family: Family, algorithm: &'static str, target: Target) -> Path {
    let ty = target.widest(family.bits);
    let write = move |b: &_, parameters: &_| words::compress(b, family, ty, parameters);
    shape(family, ty.lanes()).path(algorithm, target.name(), target, &[1], write)
}

fn row_path(family: Family, algorithm: &'static str, target: Target) -> Path {
    let write = move |b: &_, parameters: &_| rows::compress(b, family, parameters);
    shape(family, 1).path(algorithm, target.name(), target, &[1], write)
}
