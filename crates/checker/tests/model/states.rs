//! Random states from which to run an instruction, rich in the values where carries and signs change.

use fastrand::Rng;
use iced_x86::{Decoder, DecoderOptions, FlowControl, Instruction, Mnemonic, OpKind, Register};
use limbsmith_checker::model::State;

use crate::forms;

/// Memory holds the instruction, then data. Operands point at about `OPERAND`.
const MEMORY_LEN: usize = 136;
const OPERAND: u64 = 64;
/// Keeps an address canonical, as the target of a branch must be.
const CANONICAL: u64 = (1 << 40) - 1;

/// A value whose low `bits` bits are often near a power of two, or fit for the count of a shift.
fn boundary(bits: u32, rng: &mut Rng) -> u64 {
    let near = |base: u64, rng: &mut Rng| base.wrapping_add_signed(rng.i64(-2..=2));
    match rng.u8(..7) {
        0 => near(0, rng),
        1 => near(1 << rng.choice([bits / 2 - 1, bits / 2, bits - 1]).unwrap(), rng),
        2 => near(1 << rng.u32(..bits), rng),
        3 => near(u64::MAX << rng.u32(..bits), rng),
        4 => rng.u64(..=u64::from(bits) + 1),
        _ => rng.u64(..),
    }
}

/// A word made of boundary values of some size.
fn boundary_word(rng: &mut Rng) -> u64 {
    let bits = rng.choice([8, 16, 32, 64, 64]).unwrap();
    (0..64).step_by(bits as usize).map(|at| (boundary(bits, rng) & u64::MAX >> (64 - bits)) << at).sum()
}

/// The whole of a general register, and 0 for a segment.
pub fn register_value(state: &State, register: Register) -> u64 {
    if register.is_gpr() { state.registers[register.full_register().number()] } else { 0 }
}

pub fn operand_address(instruction: &Instruction, operand: u32, state: &State) -> u64 {
    instruction.virtual_address(operand, 0, |register, _, _| Some(register_value(state, register))).unwrap()
}

/// Changes a register or the displacement, so that the memory operand lies within the state's memory.
fn aim(instruction: &Instruction, operand: u32, state: &mut State, rng: &mut Rng) {
    let misaligned = rng.u64(..16);
    let target = state.start + OPERAND - rng.choice([0, 0, 0, 0, 0, 32, 16, 8, misaligned]).unwrap();
    let (base, index) = (instruction.memory_base(), instruction.memory_index());
    let on_stack = instruction.is_stack_instruction() && base == Register::RSP;
    let solved = [base, index].into_iter().find(|register| register.is_gpr64() && !on_stack);
    if let Some(register) = solved.or(index.is_gpr64().then_some(index)) {
        state.registers[register.number()] = 0;
    }
    let gap = target.wrapping_sub(operand_address(instruction, operand, state)) as i64;
    if let Some(register) = solved {
        let weight =
            u32::from(register == base) + u32::from(register == index) * instruction.memory_index_scale();
        state.registers[register.number()] = (gap / i64::from(weight)) as u64;
    } else {
        let mut decoder = Decoder::new(64, &state.memory, DecoderOptions::NONE);
        let decoded = decoder.decode();
        let offsets = decoder.get_constant_offsets(&decoded);
        let field = &mut state.memory[offsets.displacement_offset()..][..offsets.displacement_size()];
        let old = field.iter().rev().fold(0, |value, &byte| value << 8 | i64::from(byte));
        field.copy_from_slice(&old.wrapping_add(gap).to_le_bytes()[..field.len()]);
    }
}

/// Sets the registers that an instruction uses without naming them.
fn prepare(instruction: &Instruction, state: &mut State, rng: &mut Rng) {
    let [rax, rcx, rdx, _, rsp, rbp, rsi, rdi, ..] = &mut state.registers;
    let data = state.start + OPERAND;
    if instruction.is_stack_instruction() {
        *rsp = data;
    }
    if instruction.is_string_instruction() {
        (*rsi, *rdi) = (data + rng.u64(..24), data + rng.u64(..24));
        *rcx = if rng.bool() { rng.u64(1..3) } else { (*rcx).max(1) };
    }
    match instruction.mnemonic() {
        Mnemonic::Leave => *rbp = data + rng.u64(..16),
        Mnemonic::Jrcxz if rng.bool() => *rcx <<= rng.choice([32, 63]).unwrap(),
        // Most dividends would overflow.
        Mnemonic::Div | Mnemonic::Idiv if rng.bool() => {
            *rdx = rng.choice([0, 0, 1, u64::MAX]).unwrap();
            *rax = *rax & !0xff00 | *rdx & 0xff00;
        }
        _ => {}
    }
}

/// A state whose memory starts with `code`, or with a variant of it whose displacement is in reach.
fn random_state(code: &[u8], start: u64, rng: &mut Rng) -> State {
    // Often draws from a few related values, so that operands are equal or sum to a boundary.
    let seed = boundary_word(rng);
    let choices = rng.choice([3, 8, 8, 16]).unwrap();
    let mut word = || match rng.u8(..choices) {
        0 | 1 => seed,
        2 => !seed,
        3 => seed.wrapping_neg(),
        _ => boundary_word(rng),
    };
    let mut state = State {
        pc: start,
        registers: std::array::from_fn(|_| word()),
        vectors: std::array::from_fn(|_| std::array::from_fn(|_| word())),
        masks: std::array::from_fn(|_| word()),
        guard: word(),
        memory: (0..MEMORY_LEN / 8).flat_map(|_| word().to_le_bytes()).collect(),
        flags: [(); 4].map(|()| Some(rng.bool())),
        start,
    };
    state.memory[..code.len()].copy_from_slice(code);

    let instruction = forms::disassemble(code, start);
    prepare(&instruction, &mut state, rng);
    let operand = instruction.op_kinds().position(|kind| kind == OpKind::Memory).filter(|_| {
        !matches!(instruction.mnemonic(), Mnemonic::Lea | Mnemonic::Nop)
            && instruction.memory_segment() != Register::FS
    });
    if let Some(operand) = operand {
        aim(&instruction, operand as u32, &mut state, rng);
    }
    match instruction.flow_control() {
        FlowControl::Return => state.memory[OPERAND as usize..][5..8].fill(0),
        FlowControl::IndirectBranch | FlowControl::IndirectCall if operand.is_some() => {
            let offset = operand_address(&forms::disassemble(&state.memory, start), 0, &state) - start;
            state.memory[offset as usize..][5..8].fill(0);
        }
        FlowControl::IndirectBranch | FlowControl::IndirectCall => {
            state.registers[instruction.op0_register().number()] &= CANONICAL;
        }
        _ => {}
    }
    state
}

/// States for `count` instances of the form of `seeds`.
pub fn random_states(seeds: &[Vec<u8>], count: usize, start: u64, rng: &mut Rng) -> Vec<State> {
    forms::instances(seeds, count, rng).iter().map(|code| random_state(code, start, rng)).collect()
}
