//! Compiles lane kernels to SSE2, AVX2 or AVX-512 machine code.
//!
//! The stages are `lower` (choose instructions), `schedule` (order them), `registers` (place their values) and `frame`
//! (the function around them), and `assembler` makes the bytes. Start at [`compile`].

pub mod assembler;
mod frame;
mod lower;
mod registers;
mod schedule;

use limbsmith_ir::Image;
use limbsmith_ir::cuts::{LaneCuts, Probe};
use limbsmith_ir::lanes::{Isa, LaneKernel, Word};

/// A kernel has a step that the instruction set lacks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} cannot be written in {1}")]
pub struct Unsupported(String, &'static str);

/// The machine code of `kernel`, and where that holds the limbs of its cuts.
///
/// Buffers need no alignment, and may be the same or apart.
///
/// # Panics
///
/// If a step reads a later one, or a place has a shape that [`limbsmith_ir::lanes::Place`] rules out.
pub fn compile(
    isa: Isa,
    kernel: &LaneKernel,
    cuts: &LaneCuts<Word>,
) -> Result<(Image, LaneCuts<Probe>), Unsupported> {
    let probed = cuts.places().flatten().map(|(word, _)| word.vector).collect();
    let program = lower::lower(isa, kernel, &probed).map_err(|step| Unsupported(step, isa.name()))?;
    let is_needed = program.needed(&probed);
    let write =
        |spare| frame::function(isa, kernel, &program, &schedule::order(kernel, &program, &is_needed, spare));
    // Running far ahead pays only while it forces nothing out of the registers.
    let (many, few) = if isa.has_masks() { (16, 8) } else { (8, 2) };
    let (mut image, mut births) = write(many);
    if image.stack_bytes > 0 {
        (image, births) = write(few);
    }
    let probe = |word: &Word| {
        let value = program.vectors[word.vector.0];
        match &program.values[value] {
            lower::Value::Constant(words) => Probe::Const(words[word.index]),
            _ => {
                let (offset, number) = births[&value];
                Probe::Vector { offset, visit: word.round, number, word: word.index as u8 }
            }
        }
    };
    Ok((image, cuts.map(|places| places.iter().map(|(word, piece)| (probe(word), *piece)).collect())))
}
