//! Runs kernels on concrete values, for tests.
//!
//! Untrusted: `Spec/Kernel.lean` defines what a kernel does, and this module only mirrors it.
//! Start at [`run`].

use crate::kernel::{Bit, Buffer, Index, Kernel, Logic, Op, Operand, Variable, Word};
use crate::{ByteOrder, WordSize};

/// What is passed for one parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// A buffer of words.
    Words(Vec<u64>),
    /// A buffer of bytes.
    Bytes(Vec<u8>),
    /// A condition.
    Condition(bool),
    /// An integer.
    Integer(u32),
    /// The very buffer that is passed at this index.
    SameAs(usize),
}

/// Runs `kernel`, changing its output arguments in place, and gives what it returns.
///
/// # Panics
///
/// If the arguments do not fit the parameters, or the kernel reads a variable before it is assigned.
pub fn run(kernel: &Kernel, arguments: &mut [Argument]) -> Option<bool> {
    let places = arguments.iter().enumerate().map(|(index, argument)| match argument {
        Argument::SameAs(other) => *other,
        _ => index,
    });
    let mut memory = arguments.to_vec();
    let result = call(kernel, places.collect(), &mut memory);
    arguments.swap_with_slice(&mut memory);
    result
}

/// Runs `kernel` with each parameter bound to a place in `memory`.
fn call(kernel: &Kernel, params: Vec<usize>, memory: &mut Vec<Argument>) -> Option<bool> {
    assert_eq!(params.len(), kernel.params.len(), "wrong number of arguments for {}", kernel.name);
    let first_local = memory.len();
    memory.extend(kernel.locals.iter().map(|local| Argument::Words(vec![0; local.len])));
    let first_table = memory.len();
    memory.extend(kernel.tables.iter().map(|table| Argument::Words(table.words.clone())));
    let (words, bits) = (vec![None; kernel.word_names.len()], vec![None; kernel.bit_names.len()]);
    let mut frame = Frame {
        size: kernel.word,
        params,
        first_local,
        first_table,
        counters: Vec::new(),
        words,
        bits,
        memory,
    };
    kernel.body.iter().for_each(|op| frame.step(op));
    let result = kernel.result.map(|bit| frame.bit(bit));
    memory.truncate(first_local);
    result
}

/// The state of one call.
struct Frame<'a> {
    size: WordSize,
    params: Vec<usize>,
    first_local: usize,
    first_table: usize,
    /// The counters of the open loops, from the outermost.
    counters: Vec<usize>,
    words: Vec<Option<u64>>,
    bits: Vec<Option<bool>>,
    memory: &'a mut Vec<Argument>,
}

impl Frame<'_> {
    fn step(&mut self, op: &Op) {
        match *op {
            Op::Load { dst, from, index } => {
                let index = self.at(index);
                let value = self.buffer(from)[index];
                self.set(dst, value);
            }
            Op::Store { to, index, value } => {
                let index = self.at(index);
                self.buffer(to)[index] = self.word(value);
            }
            Op::LoadBytes { dst, param, offset, count, order } => {
                let (mut bytes, offset) = ([0; 8], self.at(offset));
                bytes[..count].copy_from_slice(&self.bytes(param)[offset..offset + count]);
                if order == ByteOrder::Big {
                    bytes[..count].reverse();
                }
                self.set(dst, u64::from_le_bytes(bytes));
            }
            Op::StoreBytes { param, offset, count, order, value } => {
                let (mut bytes, offset) = (self.word(value).to_le_bytes(), self.at(offset));
                if order == ByteOrder::Big {
                    bytes[..count].reverse();
                }
                self.bytes(param)[offset..offset + count].copy_from_slice(&bytes[..count]);
            }
            Op::Condition { dst, param } => match self.memory[self.params[param]] {
                Argument::Condition(value) => self.set_bit(dst, value),
                _ => panic!("argument {param} is not a condition"),
            },
            Op::Integer { dst, param } => match self.memory[self.params[param]] {
                Argument::Integer(value) => self.set(dst, value.into()),
                _ => panic!("argument {param} is not an integer"),
            },
            Op::Add { sum, carry, a, b, carry_in } => {
                let total = self.wide(a) + self.wide(b) + self.carry(carry_in);
                self.set(sum, total as u64);
                self.set_bit(carry, total >> self.size.bits() != 0);
            }
            Op::Sub { difference, borrow, a, b, borrow_in } => {
                let total = self.wide(a).wrapping_sub(self.wide(b) + self.carry(borrow_in));
                self.set(difference, total as u64);
                self.set_bit(borrow, total >> self.size.bits() != 0);
            }
            Op::Mul { low, high, a, b, ref addends } => {
                let total = self.wide(a) * self.wide(b) + addends.iter().map(|&x| self.wide(x)).sum::<u128>();
                self.set(low, total as u64);
                self.set(high, (total >> self.size.bits()) as u64);
            }
            Op::ShiftLeft { dst, a, bits } => self.set(dst, self.word(a) << bits),
            Op::ShiftRight { dst, a, bits } => self.set(dst, self.word(a) >> bits),
            Op::Funnel { dst, low, high, bits } => {
                self.set(dst, ((self.wide(high) << self.size.bits() | self.wide(low)) >> bits) as u64);
            }
            Op::Logic { dst, op: Logic::And, a, b } => self.set(dst, self.word(a) & self.word(b)),
            Op::Logic { dst, op: Logic::Or, a, b } => self.set(dst, self.word(a) | self.word(b)),
            Op::Logic { dst, op: Logic::Xor, a, b } => self.set(dst, self.word(a) ^ self.word(b)),
            Op::Not { dst, a } => self.set(dst, !self.word(a)),
            Op::Mask { dst, bit } => self.set(dst, u64::from(self.bit(bit)).wrapping_neg()),
            Op::Select { dst, cond, if_set, if_clear } => {
                self.set(dst, self.word(if self.bit(cond) { if_set } else { if_clear }));
            }
            Op::TestBit { dst, a, index } => self.set_bit(dst, self.word(a) >> index & 1 == 1),
            Op::IsZero { dst, a } => self.set_bit(dst, self.word(a) == 0),
            Op::Call { ref callee, ref args } => {
                call(callee, args.iter().map(|&buffer| self.place(buffer)).collect(), self.memory);
            }
            Op::Repeat { count, ref body } => (0..count).for_each(|counter| self.round(counter, body)),
            Op::Declare { dst: Variable::Word(dst), value } => self.set(dst, self.word(value)),
            Op::Declare { dst: Variable::Bit(dst), value } => self.set_bit(dst, self.word(value) == 1),
            Op::Assign { dst: Variable::Word(dst), value } => self.words[dst.0] = Some(self.word(value)),
            Op::Assign { dst: Variable::Bit(dst), value } => self.bits[dst.0] = Some(self.word(value) == 1),
            Op::Comment(_) => {}
        }
    }

    /// Runs the body of a loop once. What it defines ends with it.
    fn round(&mut self, counter: usize, body: &[Op]) {
        self.counters.push(counter);
        body.iter().for_each(|op| self.step(op));
        self.counters.pop();
        for variable in body.iter().flat_map(Op::definitions) {
            match variable {
                Variable::Word(word) => self.words[word.0] = None,
                Variable::Bit(bit) => self.bits[bit.0] = None,
            }
        }
    }

    fn at(&self, index: Index) -> usize {
        index.at(&self.counters).expect("an index is negative, or its loop is not open")
    }

    fn place(&self, buffer: Buffer) -> usize {
        match buffer {
            Buffer::Param(index) => self.params[index],
            Buffer::Local(index) => self.first_local + index,
            Buffer::Table(index) => self.first_table + index,
        }
    }

    fn buffer(&mut self, buffer: Buffer) -> &mut [u64] {
        let place = self.place(buffer);
        match &mut self.memory[place] {
            Argument::Words(words) => words,
            _ => panic!("{buffer:?} is not a buffer of words"),
        }
    }

    fn bytes(&mut self, param: usize) -> &mut [u8] {
        match &mut self.memory[self.params[param]] {
            Argument::Bytes(bytes) => bytes,
            _ => panic!("argument {param} is not a buffer of bytes"),
        }
    }

    fn word(&self, operand: Operand) -> u64 {
        match operand {
            Operand::Word(word) => self.words[word.0].expect("a word is read before it is assigned"),
            Operand::Bit(bit) => self.bit(bit).into(),
            Operand::Const(value) => value,
        }
    }

    fn wide(&self, operand: Operand) -> u128 {
        self.word(operand).into()
    }

    fn bit(&self, bit: Bit) -> bool {
        self.bits[bit.0].expect("a bit is read before it is assigned")
    }

    fn carry(&self, bit: Option<Bit>) -> u128 {
        bit.is_some_and(|bit| self.bit(bit)).into()
    }

    /// Assigns the low bits of `value`.
    fn set(&mut self, word: impl Into<Option<Word>>, value: u64) {
        if let Some(word) = word.into() {
            assert!(
                self.words[word.0].replace(value & self.size.max()).is_none(),
                "a word is assigned twice"
            );
        }
    }

    fn set_bit(&mut self, bit: impl Into<Option<Bit>>, value: bool) {
        if let Some(bit) = bit.into() {
            assert!(self.bits[bit.0].replace(value).is_none(), "a bit is assigned twice");
        }
    }
}
