//! Calls generated code in the model, one instruction at a time. Tests use it for what the processor cannot run.

use limbsmith_ir::Image;

use super::{State, step_all};

/// `rdi`, `rsi`, `rdx`, `rcx`, `r8` and `r9`.
const ARGUMENT_REGISTERS: [usize; 6] = [7, 6, 2, 1, 8, 9];
const RSP: usize = 4;
const START: u64 = 1 << 20;
const RETURN_ADDRESS: u64 = 1 << 30;

/// What a call is passed.
#[derive(Clone, Copy, Debug)]
pub enum Argument {
    /// A pointer to the buffer with this index.
    Buffer(usize),
    /// An integer, with garbage above it.
    Bits(u32),
}

/// Calls `image` on `buffers`. The stack and the registers start with `garbage`.
pub fn call(
    image: &Image,
    buffers: &mut [Vec<u8>],
    arguments: &[Argument],
    mut garbage: impl FnMut() -> u64,
) -> Result<(), String> {
    let mut memory = image.bytes.clone();
    let mut place = |buffer: &Vec<u8>| {
        memory.extend(buffer);
        memory.len() - buffer.len()
    };
    let offsets = Vec::from_iter(buffers.iter().map(&mut place));
    let words = Vec::from_iter(arguments.iter().map(|&argument| match argument {
        Argument::Buffer(index) => START + offsets[index] as u64,
        Argument::Bits(bits) => garbage() << 32 | u64::from(bits),
    }));
    let top =
        (memory.len() + image.stack_bytes as usize).next_multiple_of(16) + 16 * (garbage() as usize % 4) + 8;
    memory.resize_with(top, || garbage() as u8);
    let stacked = std::iter::once(&RETURN_ADDRESS).chain(words.iter().skip(ARGUMENT_REGISTERS.len()));
    memory.extend(stacked.flat_map(|word| word.to_le_bytes()));

    let mut state = State {
        pc: START,
        registers: [(); 16].map(|()| garbage()),
        vectors: [(); 32].map(|()| [(); 8].map(|()| garbage())),
        masks: [(); 8].map(|()| garbage()),
        guard: 0,
        flags: [Some(true); 4],
        start: START,
        memory,
    };
    state.registers[RSP] = START + top as u64;
    for (register, word) in ARGUMENT_REGISTERS.into_iter().zip(words) {
        state.registers[register] = word;
    }
    while state.pc != RETURN_ADDRESS {
        let offset = state.pc.wrapping_sub(START);
        state = step_all(&[state]).remove(0).ok_or_else(|| format!("a fault at byte {offset:#x}"))?.after;
    }
    for (buffer, offset) in buffers.iter_mut().zip(offsets) {
        let len = buffer.len();
        buffer.copy_from_slice(&state.memory[offset..][..len]);
    }
    Ok(())
}
