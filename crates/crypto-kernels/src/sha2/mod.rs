//! SHA-256 and SHA-512.
//!
//! `family` has the round and the step of the message schedule, for any size of word and any number of lanes. `words`
//! runs them on one stream in each lane, and `schedule` runs the schedule in vectors beside scalar rounds.
//! `extension` uses SHA-NI instead.

mod extension;
mod family;
mod schedule;
mod words;

use limbsmith_blocks::Target::{self, Avx2, Avx512, Neon, Portable, Sse};

use self::family::{Family, SHA256, SHA512};
use crate::Path;
use crate::streams::Shape;

pub fn paths() -> Vec<Path> {
    let mut paths = vec![
        word_path(SHA256, "sha256", Portable),
        word_path(SHA512, "sha512", Portable),
        shape(SHA256, 1).path("sha256", "sha_ni", Sse, &[16, 4, 1], extension::compress),
        shape(SHA256, 2).path("sha256_many", "sha_ni", Sse, &[4, 1], extension::compress),
    ];
    for (family, algorithm) in [(SHA256, "sha256"), (SHA512, "sha512")] {
        paths.extend([Avx2, Avx512].map(|target| {
            let write = move |b: &_, parameters: &_| schedule::compress(b, family, parameters);
            shape(family, 1).path(algorithm, target.name(), target, &[2, 1], write)
        }));
    }
    paths.extend([Sse, Avx2, Avx512, Neon].map(|target| word_path(SHA256, "sha256_many", target)));
    // Two lanes would gain too little for the size of their code.
    paths.extend([Avx2, Avx512].map(|target| word_path(SHA512, "sha512_many", target)));
    paths
}

fn shape(family: Family, streams: usize) -> Shape {
    Shape { family: "sha2", bits: family.bits, state_words: 8, streams }
}

fn word_path(family: Family, algorithm: &'static str, target: Target) -> Path {
    let ty = target.widest(family.bits);
    let write = move |b: &_, parameters: &_| words::compress(b, family, ty, parameters);
    shape(family, ty.lanes()).path(algorithm, target.name(), target, &[1], write)
}
