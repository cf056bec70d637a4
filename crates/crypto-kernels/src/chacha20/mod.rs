//! ChaCha20 (RFC 8439). `columns` gives each lane a block of its own, and serves long messages. `rows` works within a
//! block, and serves what is left.

mod columns;
mod rows;

use limbsmith_blocks::{Access, Buffer, Builder, Target, Type, Value};
use limbsmith_ir::crypto::Task;

use crate::{Candidate, Function, Path};

const BLOCK_BYTES: usize = 64;
const DOUBLE_ROUNDS: usize = 10;
/// The word of the state that counts blocks.
const COUNTER: usize = 12;
/// Four words.
const ROW: Type = Type::new(32, 4);

/// A quarter round on `[a, b, c, d]` is four times `x += y; z ^= x; z <<<= n`. These are `(x, y, z, n)`.
const LINES: [(usize, usize, usize, u32); 4] = [(0, 1, 3, 16), (2, 3, 1, 12), (0, 1, 3, 8), (2, 3, 1, 7)];

/// The blocks of each target's kernels.
const SIZES: [(Target, &[usize]); 5] = [
    (Target::Portable, &[1]),
    (Target::Sse, &[4, 2, 1]),
    (Target::Avx2, &[16, 8, 4, 2, 1]),
    (Target::Avx512, &[32, 16, 8, 4, 2, 1]),
    (Target::Neon, &[4, 1]),
];

pub fn paths() -> Vec<Path> {
    let path = |(target, sizes): (Target, &'static [usize])| {
        let build = move || {
            let task = Task { family: "chacha20", name: "xor", numbers: Vec::new() };
            vec![Function {
                name: "xor",
                task,
                kernels: sizes.iter().map(|&blocks| kernel(target, blocks)).collect(),
            }]
        };
        Path { algorithm: "chacha20", name: target.name(), build: Box::new(build) }
    };
    SIZES.map(path).into()
}

fn kernel(target: Target, blocks: usize) -> Candidate {
    let b = Builder::new(&format!("xor_{blocks}"), target);
    let state = b.words("state", 32, 16, Access::InOut);
    let data = b.bytes("data", blocks * BLOCK_BYTES, Access::InOut);
    let widest = target.widest(32);
    if blocks.is_multiple_of(widest.lanes()) {
        columns::xor(&b, widest, blocks / widest.lanes(), state, data);
    } else {
        let ty = Type::new(32, widest.lanes().min(blocks * ROW.lanes()));
        rows::xor(&b, ty, blocks * ROW.lanes() / ty.lanes(), state, data);
    }

    b.comment("Count the blocks");
    // The next call may read the whole row, which it could not take from a narrower store.
    let ty = if widest.is_scalar() { widest } else { ROW };
    let step = b.constant(ty, &[blocks as u64, 0, 0, 0][..ty.lanes()]);
    b.store(state.at(4 * COUNTER), b.add(b.load(ty, state.at(4 * COUNTER)), step));
    Candidate { blocks, code: b.compile(), hints: Vec::new() }
}

/// One of the [`LINES`], lane by lane.
fn line(b: &Builder, words: &mut [Value; 4], (x, y, z, n): (usize, usize, usize, u32)) {
    let names = ["a", "b", "c", "d"];
    words[x] = b.named(b.add(words[x], words[y]), names[x]);
    words[z] = b.named(b.rotl(b.xor(words[z], words[x]), n), names[z]);
}

/// XORs a piece of key stream into the data.
fn apply(b: &Builder, data: Buffer, offset: usize, stream: Value) {
    b.store(data.at(offset), b.xor(stream, b.load(stream.ty(), data.at(offset))));
}
