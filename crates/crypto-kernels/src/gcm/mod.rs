//! AES-GCM in one pass. The rounds of AES and the products of GHASH use different units, so their steps are mixed.
//!
//! A batch is as many blocks as the table has powers. Opening hashes each batch while it decrypts it. Sealing has to
//! hash one batch behind.

use limbsmith_blocks::{Access, Address, Builder, Value};
use limbsmith_ir::crypto::{Code, Task};

use crate::aes::{Counter, Rounds};
use crate::ghash::BLOCK;
use crate::ghash::carryless::{Field, Width};
use crate::{Candidate, Function, Path};

/// The blocks of the largest kernel, in batches.
const BATCHES: usize = 8;

pub fn paths() -> Vec<Path> {
    let path = |algorithm, key_bytes, width: Width| Path {
        algorithm,
        name: width.name,
        build: Box::new(move || ["seal", "open"].map(|name| function(name, key_bytes, width)).into()),
    };
    let ciphers = [("gcm128", 16), ("gcm256", 32)];
    ciphers
        .iter()
        .flat_map(|&(algorithm, key_bytes)| Width::ALL.map(|width| path(algorithm, key_bytes, width)))
        .collect()
}

fn function(name: &'static str, key_bytes: usize, width: Width) -> Function {
    let sizes = [vec![BATCHES * width.powers], width.small_sizes()].concat();
    let candidate =
        |blocks| Candidate { blocks, code: kernel(name, key_bytes, width, blocks), hints: Vec::new() };
    let task = Task { family: "gcm", name, numbers: vec![key_bytes, width.powers] };
    Function { name, task, kernels: sizes.into_iter().map(candidate).collect() }
}

fn kernel(name: &str, key_bytes: usize, width: Width, blocks: usize) -> Code {
    let builder = Builder::new(name, width.target);
    let b = &builder;
    let round_key_bytes = BLOCK * (key_bytes / 4 + 7);
    let state = b.bytes("state", 2 * BLOCK, Access::InOut);
    let data = b.bytes("data", BLOCK * blocks, Access::InOut);
    let key = b.words("key", 64, round_key_bytes / 8 + width.table_words(), Access::In);

    let batch = blocks.min(width.powers);
    let (ty, stride) = (width.vector(batch), BLOCK * batch);
    let counter = Counter::new(b, ty);
    let rounds = Rounds::new(b, ty, key.at(0), key_bytes);
    let field = Field::new(b, width, key.at(round_key_bytes));
    // All but the last round, for one batch.
    let start = |count: Value| {
        let (mut states, count) = counter.take(count, stride / ty.bytes());
        (0..rounds.count).for_each(|round| rounds.step(round, &mut states));
        (states, count)
    };
    let finish = |states: &[Value], at: Address| {
        for (i, result) in rounds.finish(states, at).into_iter().enumerate() {
            b.store(at + i * ty.bytes(), result);
        }
    };
    // `behind` is how many bytes the hash lags.
    let stitch = |batches, carried, behind: usize| {
        b.repeat(batches, carried, |i, [count, hash]: [Value; 2]| {
            b.comment("Counter mode on one batch, and GHASH on one");
            let at = data.at(i * stride);
            let ((states, count), hash) = b.interleave(|| start(count), || field.absorb(hash, at, batch));
            finish(&states, at + behind);
            [count, hash]
        })
    };
    let load_hash = || field.load(width.vector(1), state.at(BLOCK));

    let count = counter.load(state.at(0));
    let hash = if name == "seal" {
        b.comment("Counter mode on the first batch");
        let (states, count) = start(count);
        finish(&states, data.at(0));
        let [count, hash] = stitch(blocks / batch - 1, [count, load_hash()], stride);
        counter.store(state.at(0), count);
        b.comment("GHASH on the last batch");
        field.absorb(hash, data.at(BLOCK * blocks - stride), batch)
    } else {
        let [count, hash] = stitch(blocks / batch, [count, load_hash()], 0);
        counter.store(state.at(0), count);
        hash
    };
    field.store(state.at(BLOCK), hash);
    builder.compile()
}
