//! Finds what a kernel computes and never uses, which compilers would warn of or refuse.

use std::collections::HashSet;

use limbsmith_ir::Kernel;
use limbsmith_ir::kernel::{Bit, Buffer, Op, Operand, Word};

/// The parts of a kernel that contribute to its outputs.
#[derive(Default)]
pub struct Liveness<'a> {
    /// The steps to print, in order.
    pub steps: Vec<&'a Op>,
    values: HashSet<Operand>,
    buffers: HashSet<Buffer>,
}

impl<'a> Liveness<'a> {
    pub fn new(kernel: &'a Kernel) -> Self {
        let mut live = Self::default();
        live.values.extend(kernel.result.map(Operand::Bit));
        for op in kernel.body.iter().rev() {
            if live.is_needed(op) {
                live.values.extend(operands(op));
                live.buffers.extend(buffers(op));
                live.steps.push(op);
            }
        }
        live.steps.reverse();
        live
    }

    /// `word`, if a later step reads it.
    pub fn word(&self, word: Option<Word>) -> Option<Word> {
        word.filter(|&word| self.values.contains(&Operand::Word(word)))
    }

    /// `bit`, if a later step reads it or the kernel returns it.
    pub fn bit(&self, bit: Option<Bit>) -> Option<Bit> {
        bit.filter(|&bit| self.values.contains(&Operand::Bit(bit)))
    }

    /// Whether a printed step mentions this parameter or local array.
    pub fn mentions(&self, buffer: Buffer) -> bool {
        self.buffers.contains(&buffer)
    }

    fn is_needed(&self, op: &Op) -> bool {
        match *op {
            Op::Store { to: local @ Buffer::Local(_), .. } => self.mentions(local),
            Op::Store { .. } | Op::StoreBytes { .. } | Op::Call { .. } | Op::Comment(_) => true,
            Op::Add { sum: word, carry: bit, .. } | Op::Sub { difference: word, borrow: bit, .. } => {
                self.word(word).is_some() || self.bit(bit).is_some()
            }
            Op::Mul { low, high, .. } => self.word(low).or(self.word(high)).is_some(),
            Op::Condition { dst, .. } | Op::TestBit { dst, .. } | Op::IsZero { dst, .. } => {
                self.bit(Some(dst)).is_some()
            }
            Op::Load { dst, .. }
            | Op::LoadBytes { dst, .. }
            | Op::ShiftLeft { dst, .. }
            | Op::ShiftRight { dst, .. }
            | Op::Funnel { dst, .. }
            | Op::Logic { dst, .. }
            | Op::Not { dst, .. }
            | Op::Mask { dst, .. }
            | Op::Select { dst, .. } => self.word(Some(dst)).is_some(),
        }
    }
}

pub fn operands(op: &Op) -> Vec<Operand> {
    match *op {
        Op::Load { .. } | Op::LoadBytes { .. } | Op::Condition { .. } | Op::Call { .. } | Op::Comment(_) => {
            vec![]
        }
        Op::Store { value, .. } | Op::StoreBytes { value, .. } => vec![value],
        Op::Add { a, b, carry_in: bit, .. } | Op::Sub { a, b, borrow_in: bit, .. } => {
            [a, b].into_iter().chain(bit.map(Operand::Bit)).collect()
        }
        Op::Mul { a, b, ref addends, .. } => [&[a, b], &addends[..]].concat(),
        Op::ShiftLeft { a, .. }
        | Op::ShiftRight { a, .. }
        | Op::Not { a, .. }
        | Op::TestBit { a, .. }
        | Op::IsZero { a, .. } => vec![a],
        Op::Funnel { low: a, high: b, .. } | Op::Logic { a, b, .. } => vec![a, b],
        Op::Mask { bit, .. } => vec![Operand::Bit(bit)],
        Op::Select { cond, if_set, if_clear, .. } => vec![Operand::Bit(cond), if_set, if_clear],
    }
}

fn buffers(op: &Op) -> Vec<Buffer> {
    match *op {
        Op::Load { from: buffer, .. } | Op::Store { to: buffer, .. } => vec![buffer],
        Op::LoadBytes { param, .. } | Op::StoreBytes { param, .. } | Op::Condition { param, .. } => {
            vec![Buffer::Param(param)]
        }
        Op::Call { ref args, .. } => args.clone(),
        _ => vec![],
    }
}
