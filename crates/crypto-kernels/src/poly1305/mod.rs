//! Poly1305, on the generator's arithmetic modulo 2^130 - 5.
//!
//! `scalar` has the kernels that every message needs, and `vector` those for long runs of blocks. Each counts its input
//! numbers as `lean/Limbsmith/Check/Crypto/Poly1305.lean` does.

mod scalar;
mod vector;

use dashu_int::{IBig, UBig};
use limbsmith_ir::Limb;
use limbsmith_ir::cuts::{LaneCuts, Polynomial, Probe};
use limbsmith_ir::kernel::Operand;
use limbsmith_ir::lanes::{Isa, Word};
use limbsmith_synth::sheet::Style;

use self::vector::Form;
use crate::Path;

/// Where a kernel's proof is cut, for each kind of code.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Cuts {
    Machine(LaneCuts<Probe>),
    Portable(LaneCuts<Operand>),
    Neon(LaneCuts<Word>),
}

/// What helps the search for a kernel's certificates.
#[derive(Clone, Debug)]
pub struct Hints {
    /// How many numbers come before the cuts.
    pub inputs: usize,
    /// The cuts.
    pub cuts: Cuts,
}

/// Its paths.
pub fn paths() -> Vec<Path<Hints>> {
    let scalar = [("portable", Style::Portable), ("x86_64", Style::Machine)].map(|(name, style)| Path {
        algorithm: "poly1305",
        name,
        build: Box::new(move || scalar::functions(style)),
    });
    let vector = [
        ("sse", Isa::Sse2),
        ("avx2", Isa::Avx2),
        ("avx512", Isa::Avx512),
        ("ifma", Isa::Avx512Ifma),
        ("neon", Isa::Neon),
    ]
    .map(|(name, isa)| Path {
        algorithm: "poly1305",
        name,
        build: Box::new(move || Form::new(isa).functions()),
    });
    scalar.into_iter().chain(vector).collect()
}

/// The limbs of a clamped r. Bits 64 and 65 are clear, so the upper limb's product with a second word lands on 2^130.
const MULTIPLIER: [Limb; 2] = [Limb { shift: 0, max: (1 << 60) - 1 }, Limb { shift: 66, max: (1 << 58) - 1 }];

/// The limbs of a block.
const BLOCK: [Limb; 2] = [Limb { shift: 0, max: u64::MAX }, Limb { shift: 64, max: u64::MAX }];

fn prime() -> UBig {
    (UBig::ONE << 130) - 5u8
}

/// Limbs of `radix` bits, for numbers below 5 · 2^128.
fn limbs(radix: u32) -> Vec<Limb> {
    let limb = |shift: u32| {
        let max = if shift + radix <= 128 { u64::MAX >> (64 - radix) } else { (5 << (128 - shift)) - 1 };
        Limb { shift, max }
    };
    (0..=128).step_by(radix as usize).map(limb).collect()
}

/// The input with this number.
fn input(number: usize) -> Polynomial {
    vec![(IBig::ONE, vec![number])]
}

/// The number whose two cells of some bits are the inputs from `first` on.
fn digit(first: usize, bits: usize) -> Polynomial {
    vec![(IBig::ONE, vec![first]), (IBig::ONE << bits, vec![first + 1])]
}
