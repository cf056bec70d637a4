//! From random and boundary states, the model and the processor take the same step.

use fastrand::Rng;
use iced_x86::{CpuidFeature, Decoder, DecoderOptions, Instruction, Mnemonic, OpKind, Register, RflagsBits};
use limbsmith_checker::model::{State, step_all};

use crate::forms;
use crate::single_step::Processor;

/// Memory holds the instruction, then data. Operands point at about `OPERAND`.
const MEMORY_LEN: usize = 64;
const OPERAND: usize = 32;

fn boundary_word(rng: &mut Rng) -> u64 {
    let near = |base: u64, rng: &mut Rng| base.wrapping_add_signed(rng.i64(-2..=2));
    match rng.u8(..6) {
        0 => near(0, rng),
        1 => near(1 << rng.choice([31, 32, 63]).unwrap(), rng),
        2 => near(1 << rng.u8(..64), rng),
        3 => rng.u64(..) << 32 | near(rng.choice([0, 1 << 31]).unwrap(), rng) & 0xffff_ffff,
        _ => rng.u64(..),
    }
}

/// Changes a register or the displacement, so that the memory operand lies within the state's memory.
fn aim(instruction: &Instruction, operand: u32, state: &mut State, rng: &mut Rng) {
    let target = state.start + OPERAND as u64 + if rng.bool() { 0 } else { rng.u64(..8) };
    let (base, index) = (instruction.memory_base(), instruction.memory_index());
    let solved = [base, index].into_iter().find(|register| register.is_gpr64());
    solved.inspect(|register| state.registers[register.number()] = 0);
    let value = |register: Register, _, _| {
        Some(if register.is_gpr64() { state.registers[register.number()] } else { 0 })
    };
    let gap = target.wrapping_sub(instruction.virtual_address(operand, 0, value).unwrap()) as i64;
    if let Some(register) = solved {
        let weight =
            u32::from(register == base) + u32::from(register == index) * instruction.memory_index_scale();
        state.registers[register.number()] = (gap / i64::from(weight)) as u64;
    } else {
        let mut decoder = Decoder::new(64, &state.memory, DecoderOptions::NONE);
        let decoded = decoder.decode();
        let at = decoder.get_constant_offsets(&decoded).displacement_offset();
        let field = &mut state.memory[at..at + 4];
        field.copy_from_slice(
            &i32::from_le_bytes((*field).try_into().unwrap()).wrapping_add(gap as i32).to_le_bytes(),
        );
    }
}

fn random_state(code: &[u8], start: u64, rng: &mut Rng) -> State {
    // Often draws from a few related values, so that operands are equal or sum to a boundary.
    let seed = boundary_word(rng);
    let mut word = || match rng.u8(..8) {
        0 | 1 => seed,
        2 => !seed,
        3 => seed.wrapping_neg(),
        _ => boundary_word(rng),
    };
    let registers = std::array::from_fn(|_| word());
    let mut memory: Vec<u8> = (0..MEMORY_LEN / 8).flat_map(|_| word().to_le_bytes()).collect();
    memory[..code.len()].copy_from_slice(code);
    let mut state = State { pc: start, registers, flags: [(); 4].map(|()| Some(rng.bool())), start, memory };

    let instruction = forms::disassemble(code, start);
    if instruction.is_stack_instruction() {
        state.registers[Register::RSP.number()] = start + OPERAND as u64;
    }
    if instruction.mnemonic() == Mnemonic::Ret {
        state.memory[OPERAND + 5..OPERAND + 8].fill(0); // Any address that is canonical will do.
    }
    let operand = instruction.op_kinds().position(|kind| kind == OpKind::Memory);
    if let Some(operand) = operand.filter(|_| instruction.mnemonic() != Mnemonic::Lea) {
        aim(&instruction, operand as u32, &mut state, rng);
    }
    state
}

fn runs_here(feature: &CpuidFeature) -> bool {
    match feature {
        CpuidFeature::ADX => is_x86_feature_detected!("adx"),
        CpuidFeature::BMI2 => is_x86_feature_detected!("bmi2"),
        _ => true,
    }
}

#[test]
fn every_form_agrees_with_the_processor() {
    let mut processor = Processor::new();
    let mut rng = Rng::with_seed(3);
    let mut tested = 0;
    for ((code, _), seeds) in forms::discover() {
        if !code.cpuid_features().iter().all(runs_here) {
            eprintln!("SKIPPED: this processor lacks {code:?}");
            continue;
        }
        let codes = forms::instances(&seeds, crate::cases_per_form(), &mut rng);
        let states: Vec<State> =
            codes.iter().map(|code| random_state(code, processor.start(), &mut rng)).collect();
        for (before, modelled) in states.iter().zip(step_all(&states)) {
            let modelled =
                modelled.unwrap_or_else(|| panic!("the model faults on {code:?} from {before:x?}"));
            // SAFETY: the disassembler found the operands, and `random_state` aimed them at the state's memory.
            let mut actual = unsafe { processor.step(before) };
            for (flag, defined) in actual.flags.iter_mut().zip(modelled.flags) {
                *flag = defined.and(*flag);
            }
            assert!(
                modelled == actual,
                "{code:?}\nfrom      {before:x?}\nmodel     {modelled:x?}\nprocessor {actual:x?}"
            );
        }
        tested += 1;
    }
    println!("{tested} forms agree on {} states each", crate::cases_per_form());
}

/// One processor may happen to keep or set a flag that the manuals leave undefined.
#[test]
fn no_undefined_flag_is_given_a_value() {
    let bits = [RflagsBits::CF, RflagsBits::ZF, RflagsBits::SF, RflagsBits::OF];
    let mut rng = Rng::with_seed(4);
    for ((code, _), seeds) in forms::discover() {
        let codes = forms::instances(&seeds, 20, &mut rng);
        let states: Vec<State> = codes.iter().map(|code| random_state(code, 0x1000, &mut rng)).collect();
        for (bytes, after) in codes.iter().zip(step_all(&states)) {
            let undefined = forms::disassemble(bytes, 0).rflags_undefined();
            for (bit, flag) in bits.into_iter().zip(after.unwrap().flags) {
                assert!(undefined & bit == 0 || flag.is_none(), "{code:?} defines flag {bit:#x}");
            }
        }
    }
}
