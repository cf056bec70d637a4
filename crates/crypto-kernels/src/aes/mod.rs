//! AES in counter mode, and its key expansion.
//!
//! `instructions` uses AES-NI at every width, and `sliced` is portable. `lean/Limbsmith/Check/Crypto/Aes` checks both.

mod instructions;
mod sbox;
mod sliced;

use limbsmith_blocks::{Access, Buffer, Builder, Target};
use limbsmith_ir::crypto::Task;

pub use self::instructions::{Counter, Rounds};
use crate::{Candidate, Function, Path};

/// The bytes of a block, and of a round key.
const BLOCK: usize = 16;

/// The first byte of each `Rcon`.
const RCON: [u64; 10] = [0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36];

/// Each path's name and target, and how many blocks its kernels take. Eight vectors keep a processor busy, as a round
/// takes four cycles and two can start in each.
const PATHS: [(&str, Target, &[usize]); 4] = [
    ("portable", Target::Portable, &[sliced::COPIES, 1]),
    ("aesni", Target::Sse, &[8, 4, 1]),
    ("vaes", Target::Avx2, &[16, 4, 1]),
    ("avx512", Target::Avx512, &[32, 4, 1]),
];

pub fn paths() -> Vec<Path> {
    let of_size = |(algorithm, key_bytes)| {
        PATHS.map(|(name, target, sizes)| Path {
            algorithm,
            name,
            build: Box::new(move || Variant { target, key_bytes }.functions(sizes)),
        })
    };
    [("aes128", 16), ("aes256", 32)].into_iter().flat_map(of_size).collect()
}

fn rounds(key_bytes: usize) -> usize {
    key_bytes / 4 + 6
}

#[derive(Clone, Copy)]
struct Variant {
    target: Target,
    key_bytes: usize,
}

impl Variant {
    fn is_sliced(self) -> bool {
        self.target == Target::Portable
    }

    /// How many times the layout holds each round key.
    fn copies(self) -> usize {
        if self.is_sliced() { sliced::COPIES } else { 1 }
    }

    fn functions(self, sizes: &[usize]) -> Vec<Function> {
        let function = |name, kernels| Function {
            name,
            task: Task { family: "aes", name, numbers: vec![self.key_bytes, self.copies()] },
            kernels,
        };
        let ctr = sizes.iter().map(|&blocks| self.ctr(blocks)).collect();
        vec![function("expand", vec![self.expand()]), function("ctr", ctr)]
    }

    fn round_keys(self, b: &Builder, access: Access) -> Buffer {
        b.words("round_keys", 64, 2 * self.copies() * (rounds(self.key_bytes) + 1), access)
    }

    fn expand(self) -> Candidate {
        let b = Builder::new("expand", self.target);
        let round_keys = self.round_keys(&b, Access::Out);
        let key = b.bytes("key", self.key_bytes, Access::In);
        let write = if self.is_sliced() { sliced::expand } else { instructions::expand };
        write(&b, round_keys, key, self.key_bytes);
        Candidate { blocks: 1, code: b.compile(), hints: Vec::new() }
    }

    fn ctr(self, blocks: usize) -> Candidate {
        let b = Builder::new("ctr", self.target);
        let counter = b.bytes("counter", BLOCK, Access::InOut);
        let data = b.bytes("data", BLOCK * blocks, Access::InOut);
        let round_keys = self.round_keys(&b, Access::In);
        let write = if self.is_sliced() { sliced::ctr } else { instructions::ctr };
        write(&b, &Ctr { counter, data, round_keys, key_bytes: self.key_bytes, blocks });
        Candidate { blocks, code: b.compile(), hints: Vec::new() }
    }
}

/// The parameters and sizes of a kernel for counter mode.
struct Ctr {
    counter: Buffer,
    data: Buffer,
    round_keys: Buffer,
    key_bytes: usize,
    blocks: usize,
}
