//! Runs the x86-64 model of `lean/Limbsmith/Spec/X86` on concrete states, to compare it with a
//! disassembler and with the processor.

use dashu_int::IBig;

use crate::wire::{Command, ask_all, request};

/// An instruction as the model reads it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded {
    /// The number of bytes that it takes.
    pub len: usize,
    /// The mnemonic and then the operands in Intel's order, separated by spaces.
    pub text: String,
}

/// Decodes the instruction at the start of each string of bytes; `None` if it is not modelled.
pub fn decode_all(codes: &[Vec<u8>]) -> Vec<Option<Decoded>> {
    let requests: Vec<_> = codes.iter().map(|code| request!(Command::Decode, code)).collect();
    let answers = ask_all(&requests, |reply| Decoded { len: reply.number(), text: reply.text() });
    answers.into_iter().map(Result::ok).collect()
}

/// A concrete state of the machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    /// The address of the next instruction.
    pub pc: u64,
    /// The general registers, numbered as in the encoding.
    pub registers: [u64; 16],
    /// The carry, zero, sign and overflow flags; `None` if undefined.
    pub flags: [Option<bool>; 4],
    /// The address of `memory`.
    pub start: u64,
    /// All the memory that is mapped, code included.
    pub memory: Vec<u8>,
}

/// The value that the model gives a flag that it forgets.
const UNDEFINED: u64 = 2;

/// Runs one instruction from each state; `None` if it faults or is not modelled.
///
/// # Panics
///
/// If the model leaves a register or flag with a value that it cannot hold.
pub fn step_all(states: &[State]) -> Vec<Option<State>> {
    let encode = |state: &State| {
        let flags = state.flags.map(|flag| flag.map_or(UNDEFINED, u64::from));
        let values: Vec<IBig> =
            [state.pc].into_iter().chain(state.registers).chain(flags).map(IBig::from).collect();
        request!(Command::Step, values, state.start, state.memory)
    };
    let answers = ask_all(&states.iter().map(encode).collect::<Vec<_>>(), |reply| {
        let values =
            reply.list(|reply| u64::try_from(reply.integer()).expect("a value does not fit in a word"));
        let flag = |value| match value {
            0 | 1 => Some(value == 1),
            UNDEFINED => None,
            _ => panic!("a flag is {value}"),
        };
        State {
            pc: values[0],
            registers: std::array::from_fn(|i| values[1 + i]),
            flags: std::array::from_fn(|i| flag(values[17 + i])),
            start: reply.number() as u64,
            memory: reply.bytes().to_vec(),
        }
    });
    answers.into_iter().map(Result::ok).collect()
}
