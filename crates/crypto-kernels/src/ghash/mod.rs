//! GHASH, by precomputed powers of its key: several blocks are multiplied, each by its own power, and their sum is
//! reduced once.
//!
//! A block is read as a big-endian number, and that as a polynomial in `x` from its least significant bit. The field's
//! polynomial is then `x^128 + x^127 + x^126 + x^121 + 1`, and a product is reduced by Montgomery's method, which
//! divides it by `x^128`. `lean/Limbsmith/Spec/Crypto/Tasks/Ghash.lean` has the layout of the table.

pub(crate) mod carryless;
mod portable;

use limbsmith_ir::crypto::{Code, Task};

use crate::{Candidate, Function, Path};
use carryless::Width;

/// The bytes of a block.
pub(crate) const BLOCK: usize = 16;

/// The terms `x^121`, `x^126` and `x^127` of the field's polynomial, as bits of its upper word.
const MODULUS_BITS: [u32; 3] = [57, 62, 63];

pub fn paths() -> Vec<Path> {
    let portable = Path {
        algorithm: "ghash",
        name: "portable",
        build: Box::new(|| {
            functions([portable::POWERS, 1], portable::prepare(), &portable::SIZES, portable::update)
        }),
    };
    let carryless = Width::ALL.map(|width| Path {
        algorithm: "ghash",
        name: width.name,
        build: Box::new(move || {
            let sizes = [vec![4 * width.powers], width.small_sizes()].concat();
            functions([width.powers, 0], width.prepare(), &sizes, |blocks| width.update(blocks))
        }),
    });
    [portable].into_iter().chain(carryless).collect()
}

/// `table` is the number of powers, and 1 if the table is sparse.
fn functions(
    table: [usize; 2],
    prepare: Code,
    sizes: &[usize],
    update: impl Fn(usize) -> Code,
) -> Vec<Function> {
    let function = |name, kernels| Function {
        name,
        task: Task { family: "ghash", name, numbers: table.to_vec() },
        kernels,
    };
    let kernel = |blocks, code| Candidate { blocks, code, hints: Vec::new() };
    vec![
        function("prepare", vec![kernel(1, prepare)]),
        function("update", sizes.iter().map(|&blocks| kernel(blocks, update(blocks))).collect()),
    ]
}
