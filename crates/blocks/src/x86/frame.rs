//! Lays out the stack frame, and writes the prologue and the epilogue.
//!
//! From the top, it holds the caller's registers, padding, local arrays, and slots, which variables that never live
//! together share. Vectors are aligned. For those of over 16 bytes `rsp` is rounded down, and `rbp` anchors the frame.

use std::collections::BTreeMap;

use iced_x86::Mnemonic::{Add, And, Mov, Sub};
use iced_x86::Register::{RBP, RSP};
use iced_x86::{Code, Instruction};
use limbsmith_x86::vector::assembler::{Assembler, Operand};

use super::code::{Area, Base, Function, Line, Memory, Place, Register, Registers};
use crate::program::BLOCK;

/// A larger frame is touched at this distance, so that it cannot reach past a guard page.
const PROBE_BYTES: usize = 4096 - 64;

pub struct Frame {
    /// From `rsp`.
    offsets: BTreeMap<Area, usize>,
    bytes: usize,
    alignment: usize,
    /// The caller's registers that the code changes.
    changed: Registers,
    has_wide_vectors: bool,
}

/// How the code uses an area.
#[derive(Clone, Copy)]
struct Usage {
    first: usize,
    last: usize,
    /// The most bytes that one access touches.
    widest: usize,
}

fn usages(lines: &[Line]) -> BTreeMap<Area, Usage> {
    let (mut usages, mut tops) = (BTreeMap::<Area, Usage>::new(), Vec::new());
    for (index, line) in lines.iter().enumerate() {
        match line {
            Line::Instruction(it, _) => {
                for operand in it.operands() {
                    if let Place::Memory(Memory { base: Base::Frame(area), repeats, .. }) = operand.place {
                        let usage =
                            usages.entry(area).or_insert(Usage { first: index, last: index, widest: 8 });
                        (usage.last, usage.widest) =
                            (index, usage.widest.max(repeats.unwrap_or(operand.bytes)));
                    }
                }
            }
            Line::Top => tops.push(index),
            Line::Bottom(..) => {
                let top = tops.pop().expect("a loop has a top");
                usages
                    .values_mut()
                    .filter(|it| it.first < top && top < it.last)
                    .for_each(|it| it.last = index);
            }
            Line::Comment(_) => {}
        }
    }
    usages
}

impl Frame {
    pub fn new(function: &Function, lines: &[Line]) -> Self {
        let mut usages = Vec::from_iter(usages(lines));
        usages.sort_by_key(|(area, usage)| (matches!(area, Area::Local(_)), usage.widest, usage.first));
        let (mut offsets, mut bytes, mut alignment) = (BTreeMap::new(), 0usize, 8);
        let mut slots: Vec<(usize, Usage)> = Vec::new();
        for (area, usage) in usages {
            let vacant = slots.iter_mut().find(|(_, it)| it.widest == usage.widest && it.last < usage.first);
            let fresh = bytes.next_multiple_of(usage.widest);
            alignment = alignment.max(usage.widest);
            match (area, vacant) {
                (Area::Slot(_), Some((offset, tenant))) => {
                    *tenant = usage;
                    offsets.insert(area, *offset);
                    continue;
                }
                (Area::Slot(_), None) => {
                    slots.push((fresh, usage));
                    bytes = fresh + usage.widest;
                }
                (Area::Local(buffer), _) => bytes = fresh + function.buffers[buffer.0],
            }
            offsets.insert(area, fresh);
        }

        let instructions = lines.iter().filter_map(|line| match line {
            Line::Instruction(it, _) => Some(it),
            _ => None,
        });
        let operands = Vec::from_iter(instructions.flat_map(|it| it.operands()));
        let mentioned = operands.iter().flat_map(|it| it.registers()).fold(0, |set, it| set | it.bit());
        let changed = mentioned & (Register::XMM0.bit() - Register::RBX.bit());
        let has_wide_vectors = operands.iter().any(|operand| operand.bytes > BLOCK);
        let mut frame =
            Self { offsets, bytes: bytes.next_multiple_of(alignment), alignment, changed, has_wide_vectors };
        if alignment == BLOCK {
            frame.bytes += frame.misalignment();
        }
        frame
    }

    fn is_anchored(&self) -> bool {
        self.alignment > BLOCK
    }

    /// Whether it needs `rbp`, and the code uses that for something else.
    pub fn lacks_anchor(&self) -> bool {
        self.is_anchored() && self.changed & Register::RBP.bit() != 0
    }

    fn pushed(&self) -> Vec<iced_x86::Register> {
        Register::each(self.changed)
            .map(|it| Register::GENERAL[it.0])
            .chain(self.is_anchored().then_some(RBP))
            .collect()
    }

    /// `rsp` modulo 16, after the pushes.
    fn misalignment(&self) -> usize {
        8 * (1 + self.pushed().len()) % BLOCK
    }

    /// How far below its return address the function may write.
    pub fn depth(&self) -> usize {
        let padding = if self.is_anchored() { self.alignment - BLOCK + self.misalignment() } else { 0 };
        8 * self.pushed().len() + padding + self.bytes
    }

    pub fn area(&self, area: Area) -> (iced_x86::Register, i64) {
        (RSP, self.offsets[&area] as i64)
    }

    /// Where the arguments on the stack start.
    pub fn arguments(&self) -> (iced_x86::Register, i64) {
        let (base, below) = if self.is_anchored() { (RBP, 0) } else { (RSP, self.bytes) };
        (base, (below + 8 * (self.pushed().len() + 1)) as i64)
    }

    pub fn enter(&self, out: &mut Assembler) {
        let rsp = Operand::Register(RSP);
        out.scalar(Ok(Instruction::with(Code::Endbr64)));
        self.pushed()
            .into_iter()
            .for_each(|register| out.scalar(Instruction::with1(Code::Push_r64, register)));
        if self.is_anchored() {
            out.general(&[Mov], &[Operand::Register(RBP), rsp]);
            out.general(&[And], &[rsp, Operand::Integer(-(self.alignment as i64))]);
        }
        if self.bytes > 0 {
            out.general(&[Sub], &[rsp, Operand::Integer(self.bytes as i64)]);
        }
        for page in 1..=self.bytes / PROBE_BYTES {
            out.general(&[Mov], &[Operand::Memory(RSP, (self.bytes - page * PROBE_BYTES) as i64), rsp]);
        }
    }

    pub fn leave(&self, out: &mut Assembler) {
        if self.has_wide_vectors {
            out.scalar(Ok(Instruction::with(Code::VEX_Vzeroupper)));
        }
        let mut pushed = self.pushed();
        if self.is_anchored() {
            out.scalar(Ok(Instruction::with(Code::Leaveq)));
            pushed.pop();
        } else if self.bytes > 0 {
            out.general(&[Add], &[Operand::Register(RSP), Operand::Integer(self.bytes as i64)]);
        }
        pushed.into_iter().rev().for_each(|register| out.scalar(Instruction::with1(Code::Pop_r64, register)));
        out.scalar(Ok(Instruction::with(Code::Retnq)));
    }
}
