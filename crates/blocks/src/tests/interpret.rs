//! Runs a program step by step, as the builder's documentation describes it.

use std::collections::HashMap;

use limbsmith_ir::ByteOrder;

use crate::program::{Address, BLOCK, Binary, Op, Program, Shift, Step, Storage, Type, Value};

struct Machine {
    buffers: Vec<Vec<u8>>,
    values: HashMap<usize, Vec<u8>>,
    counters: Vec<usize>,
}

/// The parameters after a call.
pub fn run(program: &Program, params: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let buffers = program.buffers.iter().map(|buffer| match &buffer.storage {
        Storage::Param { position, .. } => params[*position].clone(),
        Storage::Local => vec![0; buffer.bytes],
        Storage::Table(bytes) => bytes.clone(),
    });
    let mut machine = Machine { buffers: buffers.collect(), values: HashMap::new(), counters: Vec::new() };
    machine.steps(&program.body);
    let all = machine.buffers.into_iter().zip(&program.buffers);
    all.filter(|(_, buffer)| matches!(buffer.storage, Storage::Param { .. }))
        .map(|(bytes, _)| bytes)
        .collect()
}

pub fn words(bytes: &[u8], size: usize) -> Vec<u64> {
    bytes
        .chunks(size)
        .map(|word| word.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
        .collect()
}

pub fn bytes(words: &[u64], size: usize) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes().into_iter().take(size)).collect()
}

fn ordered(order: ByteOrder, ty: Type, mut bytes: Vec<u8>) -> Vec<u8> {
    if order == ByteOrder::Big {
        bytes.chunks_mut(ty.lane_bytes()).for_each(<[u8]>::reverse);
    }
    bytes
}

impl Machine {
    fn at(&mut self, address: Address, bytes: usize) -> &mut [u8] {
        &mut self.buffers[address.buffer.0][address.offset.at(&self.counters).unwrap()..][..bytes]
    }

    fn get(&self, values: impl Iterator<Item = Value>) -> Vec<Vec<u8>> {
        values.map(|value| self.values[&value.id].clone()).collect()
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Define { result, op, operands } => {
                    let bytes = self.define(result.ty, op, &self.get(operands.iter().copied()));
                    assert_eq!(bytes.len(), result.ty.bytes());
                    self.values.insert(result.id, bytes);
                }
                Step::Store { to, value, order } => {
                    let bytes = ordered(*order, value.ty, self.values[&value.id].clone());
                    self.at(*to, bytes.len()).copy_from_slice(&bytes);
                }
                Step::Repeat { count, carried, body } => {
                    let mut passed = self.get(carried.iter().map(|it| it.initial));
                    for round in 0..*count {
                        self.values.extend(carried.iter().map(|it| it.current.id).zip(passed));
                        self.counters.push(round);
                        self.steps(body);
                        self.counters.pop();
                        passed = self.get(carried.iter().map(|it| it.next));
                    }
                    self.values.extend(carried.iter().map(|it| it.result.id).zip(passed));
                }
                Step::Comment(_) => {}
            }
        }
    }

    fn define(&mut self, ty: Type, op: &Op, x: &[Vec<u8>]) -> Vec<u8> {
        let (size, bits, len) = (ty.lane_bytes(), ty.bits(), ty.bytes());
        let lanewise = |f: &dyn Fn(&[u64]) -> u64| {
            let lanes = Vec::from_iter(x.iter().map(|operand| words(operand, size)));
            bytes(
                &Vec::from_iter((0..ty.lanes()).map(|i| f(&Vec::from_iter(lanes.iter().map(|it| it[i]))))),
                size,
            )
        };
        match *op {
            Op::Const(ref bytes) => bytes.clone(),
            Op::Load { from, bytes, order, .. } => {
                ordered(order, ty, self.at(from, bytes).repeat(len / bytes))
            }
            Op::Hold | Op::Stash => x[0].clone(),
            Op::Binary(op) => lanewise(&|x| match op {
                Binary::Add => x[0].wrapping_add(x[1]),
                Binary::Sub => x[0].wrapping_sub(x[1]),
                Binary::Mul => x[0].wrapping_mul(x[1]),
                Binary::MulHigh => ((u128::from(x[0]) * u128::from(x[1])) >> 64) as u64,
                Binary::MulHalves => (x[0] & 0xffff_ffff) * (x[1] & 0xffff_ffff),
                Binary::And => x[0] & x[1],
                Binary::AndNot => !x[0] & x[1],
                Binary::Or => x[0] | x[1],
                Binary::Xor => x[0] ^ x[1],
                Binary::Equal => u64::from(x[0] == x[1]).wrapping_neg(),
            }),
            Op::Not => lanewise(&|x| !x[0]),
            Op::Ternary(table) => lanewise(&|x| {
                let row = |bit: u32| x.iter().fold(0, |row, word| 2 * row + (word >> bit & 1));
                (0..bits).map(|bit| (u64::from(table) >> row(bit) & 1) << bit).sum()
            }),
            Op::Shift(shift, count) => lanewise(&|x| match shift {
                Shift::Left => x[0] << count,
                Shift::Right => x[0] >> count,
                Shift::Signed => ((x[0] << (64 - bits)) as i64 >> (64 - bits + count)) as u64,
                Shift::RotateRight => x[0] >> count | x[0] << (bits - count),
            }),
            Op::SwapBytes => ordered(ByteOrder::Big, ty, x[0].clone()),
            Op::Gather(ref picks) => {
                picks.iter().map(|pick| pick.map_or(0, |i| x[i / len][i % len])).collect()
            }
            Op::ShuffleBytes => {
                let byte = |i: usize| x[0][i / BLOCK * BLOCK + usize::from(x[1][i]) % BLOCK];
                (0..len).map(|i| if x[1][i] < 0x80 { byte(i) } else { 0 }).collect()
            }
            Op::Resize => (0..len).map(|i| x[0].get(i).copied().unwrap_or(0)).collect(),
            Op::Extract(index) => x[0][index * len..][..len].to_vec(),
            Op::Insert(index) => {
                [&x[0][..index * x[1].len()], &x[1], &x[0][(index + 1) * x[1].len()..]].concat()
            }
            Op::Concat => x.concat(),
            Op::Broadcast => x[0][..size].repeat(ty.lanes()),
            Op::Special(special) => {
                let block =
                    |operand: usize, i: usize| x[operand.min(x.len() - 1)][i..i + BLOCK].try_into().unwrap();
                let blocks =
                    (0..len).step_by(BLOCK).map(|i| std::array::from_fn(|operand| block(operand, i)));
                blocks.flat_map(|operands| super::native::special(special, operands)).collect()
            }
        }
    }
}
