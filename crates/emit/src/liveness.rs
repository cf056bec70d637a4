//! Finds what a kernel computes and never uses, which compilers would warn of or refuse.

use std::collections::HashSet;

use limbsmith_ir::Kernel;
use limbsmith_ir::kernel::{Bit, Buffer, Op, Operand, Word};

/// The parts of a kernel that contribute to its outputs.
#[derive(Default)]
pub struct Liveness<'a> {
    /// The steps to print, in order. Those within a loop come from [`Liveness::within`].
    pub steps: Vec<&'a Op>,
    values: HashSet<Operand>,
    buffers: HashSet<Buffer>,
}

impl<'a> Liveness<'a> {
    pub fn new(kernel: &'a Kernel) -> Self {
        let mut live = Self::default();
        live.values.extend(kernel.result.map(Operand::Bit));
        let steps = kernel.steps();
        // A round of a loop may read what a later step wrote in the round before, so one pass is not enough.
        loop {
            let known = live.values.len() + live.buffers.len();
            for op in steps.iter().rev() {
                if live.is_needed(op) {
                    live.values.extend(op.operands());
                    live.buffers.extend(op.buffers());
                }
            }
            if live.values.len() + live.buffers.len() == known {
                break;
            }
        }
        live.steps = live.within(&kernel.body);
        live
    }

    /// The steps of a loop's body that are to be printed.
    pub fn within<'b>(&self, body: &'b [Op]) -> Vec<&'b Op> {
        body.iter().filter(|op| self.is_needed(op)).collect()
    }

    /// Whether a printed step of `body` reads the counter of the loop that has `depth` others around it.
    pub fn reads_counter(&self, body: &[Op], depth: usize) -> bool {
        self.within(body).into_iter().any(|op| match op {
            Op::Repeat { body, .. } => self.reads_counter(body, depth),
            _ => op.index().is_some_and(|index| index.strides[depth] != 0),
        })
    }

    /// `word`, if a printed step reads it.
    pub fn word(&self, word: Option<Word>) -> Option<Word> {
        word.filter(|&word| self.values.contains(&Operand::Word(word)))
    }

    /// `bit`, if a printed step reads it or the kernel returns it.
    pub fn bit(&self, bit: Option<Bit>) -> Option<Bit> {
        bit.filter(|&bit| self.values.contains(&Operand::Bit(bit)))
    }

    /// Whether a printed step mentions this parameter, local array or table.
    pub fn mentions(&self, buffer: Buffer) -> bool {
        self.buffers.contains(&buffer)
    }

    /// Whether a step is to be printed.
    pub fn is_needed(&self, op: &Op) -> bool {
        match *op {
            Op::Store { to: local @ Buffer::Local(_), .. } => self.mentions(local),
            Op::Store { .. } | Op::StoreBytes { .. } | Op::Call { .. } | Op::Comment(_) => true,
            Op::Assign { dst, .. } => self.values.contains(&dst.into()),
            Op::Repeat { ref body, .. } => {
                body.iter().any(|op| !matches!(op, Op::Comment(_)) && self.is_needed(op))
            }
            _ => op.definitions().into_iter().any(|variable| self.values.contains(&variable.into())),
        }
    }
}
