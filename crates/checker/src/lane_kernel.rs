//! Lets a lane kernel be checked as the code of a formula.
//!
//! Trusted to deliver the kernel to `lean/Limbsmith/Wire/LaneKernel.lean`.

use limbsmith_ir::Formula;
use limbsmith_ir::formula::{Kind, Storage};
use limbsmith_ir::lanes::{Binary, LaneKernel, Op, ParamKind, Place, Shift, Vector, Word};

use crate::Rejection;
use crate::formula::{Code, apart, sealed};
use crate::wire::{Encode, put};

impl Code for LaneKernel {
    type Place = Word;
}

impl sealed::Checkable for LaneKernel {
    fn put(&self, storage: &Storage, formula: &Formula, out: &mut Vec<u8>) {
        let strides: Vec<usize> = self.params.iter().map(|param| param.stride).collect();
        put!(out; 2u8, strides, self.vector_bytes / 8, self.rounds, self.steps, apart(storage, formula));
    }

    fn has_signature(&self, _: &Storage, formula: &Formula) -> Result<(), Rejection> {
        let inputs = formula.inputs.iter().map(|input| match input.kind {
            Kind::Elements(_) => ParamKind::In,
            Kind::Condition => ParamKind::Bits,
        });
        let wanted = formula.outputs.iter().map(|_| ParamKind::Out).chain(inputs);
        // The meaning would take the low bits of a pointer for a condition, and no printer could.
        let is_typed = |op: &Op| match *op {
            Op::Select { param, .. } => self.params.get(param).is_some_and(|it| it.kind == ParamKind::Bits),
            _ => true,
        };
        let has_parameters = self.params.iter().map(|param| param.kind).eq(wanted);
        if has_parameters && self.vector_bytes.is_multiple_of(8) && self.steps.iter().all(is_typed) {
            Ok(())
        } else {
            Err(Rejection(format!("the lane kernel {} does not have its formula's parameters", self.name)))
        }
    }
}

impl Encode for Vector {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.0);
    }
}

impl Encode for Word {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.round, self.vector, self.index);
    }
}

impl Encode for Place {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.param, self.offsets, self.bytes);
    }
}

impl Encode for Op {
    fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Self::Const(value) => put!(out; 0u8, value),
            Self::Load(place) => put!(out; 1u8, place),
            Self::Store(place, value) => put!(out; 2u8, place, value),
            Self::Binary(op, a, b) => {
                let number: u8 = match op {
                    Binary::Add(_) => 0,
                    Binary::Sub(_) => 1,
                    Binary::MulHalves => 2,
                    Binary::Min32 => 3,
                    Binary::And => 4,
                    Binary::AndNot => 5,
                    Binary::Xor => 6,
                    Binary::Or => 7,
                };
                put!(out; 3u8, number, op.size().bits(), a, b);
            }
            Self::Shift { shift, size, a, count } => {
                let number: u8 = match shift {
                    Shift::Left => 0,
                    Shift::Right => 1,
                    Shift::Signed => 2,
                };
                put!(out; 4u8, number, size.bits(), a, count);
            }
            Self::MulAdd52 { high, sum, a, b } => put!(out; 5u8, high, sum, a, b),
            Self::IfLess { signed, a, b, value } => put!(out; 6u8, signed, a, b, value),
            Self::Shuffle { a, b, picks } => put!(out; 7u8, a, b, picks.map(u32::from).to_vec()),
            Self::Select { size, param, first, if_set, if_clear } => {
                put!(out; 8u8, size.bits(), param, first, if_set, if_clear);
            }
            Self::ConstBlock([low, high]) => put!(out; 9u8, low, high),
            Self::Rotate { size, a, count } => put!(out; 10u8, size.bits(), a, count),
            Self::ShuffleBytes { a, b, picks } => put!(out; 11u8, a, b, picks.map(u32::from).to_vec()),
        }
    }
}
