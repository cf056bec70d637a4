//! Runs the x86-64 model of `lean/Limbsmith/Spec/X86` on concrete states, to compare it with a
//! disassembler and with the processor.

mod call;
pub mod meaning;

use std::ops::Range;

pub use call::{Argument, call};

use crate::wire::{Command, Reply, ask_all, request};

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
    /// The lanes of `zmm0` to `zmm31`, the lowest first.
    pub vectors: [[u64; 8]; 32],
    /// The opmasks `k0` to `k7`.
    pub masks: [u64; 8],
    /// The word at `fs:[0x28]`.
    pub guard: u64,
    /// The carry, zero, sign and overflow flags; `None` if undefined.
    pub flags: [Option<bool>; 4],
    /// The address of `memory`.
    pub start: u64,
    /// All the memory that is mapped, code included.
    pub memory: Vec<u8>,
}

/// What the model's trace records.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// A read of these addresses. The first of a step fetches the instruction.
    Read(Range<u64>),
    /// A write to these addresses.
    Write(Range<u64>),
    /// An operation whose time depends on its operands.
    Timed,
}

/// One instruction, as the model ran it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The state that it left.
    pub after: State,
    /// What it added to the trace, in order.
    pub events: Vec<Event>,
}

/// The value that the model gives a flag that it forgets.
const UNDEFINED: u64 = 2;

impl State {
    /// In the order of `snapshotPosition` in `Wire/Model.lean`.
    fn words(&self) -> Vec<u64> {
        let flags = self.flags.map(|flag| flag.map_or(UNDEFINED, u64::from));
        let bits = self.masks.map(|mask| std::array::from_fn::<_, 64, _>(|bit| mask >> bit & 1));
        [
            &[self.pc, self.guard][..],
            &self.registers,
            self.vectors.as_flattened(),
            &flags,
            bits.as_flattened(),
        ]
        .concat()
    }

    fn from_words(words: &[u64], start: u64, memory: Vec<u8>) -> Self {
        let flag = |value| match value {
            0 | 1 => Some(value == 1),
            UNDEFINED => None,
            _ => panic!("a flag is {value}"),
        };
        let mask = |bits: &[u64]| {
            bits.iter().rfold(0, |mask, &bit| mask << 1 | u64::from(flag(bit).expect("an opmask is defined")))
        };
        Self {
            pc: words[0],
            guard: words[1],
            flags: std::array::from_fn(|n| flag(words[274 + n])),
            masks: std::array::from_fn(|n| mask(&words[278 + 64 * n..][..64])),
            registers: std::array::from_fn(|n| words[2 + n]),
            vectors: std::array::from_fn(|n| std::array::from_fn(|lane| words[18 + 8 * n + lane])),
            start,
            memory,
        }
    }
}

fn event(reply: &mut Reply) -> Event {
    let (kind, start, len) = (reply.number(), reply.number() as u64, reply.number() as u64);
    match kind {
        0 => Event::Read(start..start + len),
        1 => Event::Write(start..start + len),
        _ => Event::Timed,
    }
}

/// Runs one instruction from each state; `None` if it faults or is not modelled.
///
/// # Panics
///
/// If the model leaves a register or flag with a value that it cannot hold.
pub fn step_all(states: &[State]) -> Vec<Option<Step>> {
    let encode = |state: &State| {
        let words: Vec<u8> = state.words().into_iter().flat_map(u64::to_le_bytes).collect();
        request!(Command::Step, words, state.start, state.memory)
    };
    let answers = ask_all(&states.iter().map(encode).collect::<Vec<_>>(), |reply| {
        (reply.list(|reply| (reply.number(), reply.integer())), reply.list(event), reply.bytes().to_vec())
    });
    let steps = states.iter().zip(answers).map(|(before, answer)| {
        let (changes, events, memory) = answer.ok()?;
        let mut words = before.words();
        for (position, value) in changes {
            words[position] = u64::try_from(&value)
                .unwrap_or_else(|_| panic!("word {position} is {value} after a step from {before:x?}"));
        }
        Some(Step { after: State::from_words(&words, before.start, memory), events })
    });
    steps.collect()
}
