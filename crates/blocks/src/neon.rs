//! Compiles a program on vectors of 16 bytes to a lane kernel, which is printed as NEON intrinsics.
//!
//! A lane kernel has no inner loops and no arrays of its own. So loops are unrolled, and local arrays and tables
//! become the values that they hold.

use std::collections::HashMap;

use limbsmith_ir::ByteOrder;
use limbsmith_ir::kernel::Access;
use limbsmith_ir::lanes::{self, LaneKernel, Op as Out, Param, ParamKind, Place, Size, Vector};

use crate::program::{Address, BLOCK, Binary, Buffer, Op, Picks, Program, Shift, Step, Storage, Type, Value};

struct Compiler<'a> {
    program: &'a Program,
    kernel: LaneKernel,
    values: HashMap<usize, Vector>,
    constants: HashMap<u128, Vector>,
    /// What each local array holds, by offset.
    cells: HashMap<(Buffer, usize), Vector>,
    counters: Vec<usize>,
}

pub fn compile(program: &Program) -> LaneKernel {
    let params = program.buffers.iter().filter_map(|buffer| {
        let Storage::Param { access, .. } = buffer.storage else { return None };
        let kind = if access == Access::In { ParamKind::In } else { ParamKind::Out };
        Some(Param { name: buffer.name.clone(), kind, stride: 0 })
    });
    let (name, params, steps, comments) = (program.name.clone(), params.collect(), Vec::new(), Vec::new());
    let kernel = LaneKernel { name, params, vector_bytes: BLOCK, rounds: 1, steps, comments };
    let (values, constants, cells, counters) = Default::default();
    let mut compiler = Compiler { program, kernel, values, constants, cells, counters };
    compiler.steps(&program.body);
    compiler.kernel
}

fn size(ty: Type) -> Size {
    if ty.bits() == 32 { Size::Bits32 } else { Size::Bits64 }
}

impl Compiler<'_> {
    fn lacks(&self, what: impl std::fmt::Display) -> ! {
        panic!("{}: NEON kernels have no {what}", self.program.name)
    }

    fn emit(&mut self, op: Out) -> Vector {
        self.kernel.steps.push(op);
        Vector(self.kernel.steps.len() - 1)
    }

    fn constant(&mut self, piece: &[u8]) -> Vector {
        let block = u128::from_le_bytes(std::array::from_fn(|i| piece[i % piece.len()]));
        let (low, high) = (block as u64, (block >> 64) as u64);
        let vector = match self.constants.get(&block) {
            Some(&known) => known,
            None => self.emit(if low == high { Out::Const(low) } else { Out::ConstBlock([low, high]) }),
        };
        *self.constants.entry(block).or_insert(vector)
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Define { result, op, operands } => {
                    if result.ty.bytes() != BLOCK {
                        self.lacks(format!("{:?}", result.ty));
                    }
                    let vector = self.define(result.ty, op, operands);
                    self.values.insert(result.id, vector);
                }
                Step::Store { to, value, order } => {
                    let vector = self.ordered(*order, value.ty, self.values[&value.id]);
                    self.store(*to, vector);
                }
                Step::Repeat { count, carried, body } => {
                    let mut passed = Vec::from_iter(carried.iter().map(|it| self.values[&it.initial.id]));
                    for round in 0..*count {
                        self.values.extend(carried.iter().map(|it| it.current.id).zip(passed));
                        self.counters.push(round);
                        self.steps(body);
                        self.counters.pop();
                        passed = carried.iter().map(|it| self.values[&it.next.id]).collect();
                    }
                    self.values.extend(carried.iter().map(|it| it.result.id).zip(passed));
                }
                Step::Comment(text) => self.kernel.comments.push((self.kernel.steps.len(), text.clone())),
            }
        }
    }

    /// The offset of an address in this round, which must be a multiple of `alignment`.
    fn offset(&self, address: Address, alignment: usize) -> usize {
        let offset = address.offset.at(&self.counters).expect("the builder has checked it");
        if !offset.is_multiple_of(alignment) {
            self.lacks(format!(
                "access to `{}` at byte {offset}",
                self.program.buffers[address.buffer.0].name
            ));
        }
        offset
    }

    fn load(&mut self, from: Address, bytes: usize) -> Vector {
        let buffer = &self.program.buffers[from.buffer.0];
        let (whole, start) = match buffer.storage {
            Storage::Table(ref table) => return self.constant(&table[self.offset(from, 1)..][..bytes]),
            Storage::Param { position, .. } => {
                let offset = self.offset(from, bytes.min(8));
                // The whole block if there is one, so that the compiler can share the load.
                let unit = if bytes < BLOCK && offset / BLOCK < buffer.bytes / BLOCK { BLOCK } else { 8 };
                let place =
                    Place { param: position, offsets: vec![offset - offset % unit], bytes: bytes.max(unit) };
                (self.emit(Out::Load(place)), offset % unit)
            }
            Storage::Local => {
                let offset = self.offset(from, bytes);
                let cell = self.cells.get(&(from.buffer, offset - offset % BLOCK));
                (
                    *cell.unwrap_or_else(|| self.lacks(format!("value in `{}` yet", buffer.name))),
                    offset % BLOCK,
                )
            }
        };
        self.gather(&(0..BLOCK).map(|i| Some(start + i % bytes)).collect(), whole, whole)
    }

    fn store(&mut self, to: Address, vector: Vector) {
        if let Storage::Param { position, .. } = self.program.buffers[to.buffer.0].storage {
            let place = Place { param: position, offsets: vec![self.offset(to, 8)], bytes: BLOCK };
            self.emit(Out::Store(place, vector));
        } else {
            self.cells.insert((to.buffer, self.offset(to, BLOCK)), vector);
        }
    }

    fn ordered(&mut self, order: ByteOrder, ty: Type, a: Vector) -> Vector {
        if order == ByteOrder::Big { self.gather(&ty.byte_swap(), a, a) } else { a }
    }

    fn gather(&mut self, picks: &Picks, a: Vector, b: Vector) -> Vector {
        let picks: [u8; BLOCK] = std::array::from_fn(|i| picks[i].unwrap_or(2 * BLOCK) as u8);
        let lanes: [u8; 4] = std::array::from_fn(|i| picks[4 * i] / 4);
        let moves_lanes = (0..BLOCK).all(|i| picks[i] == 4 * lanes[i / 4] + i as u8 % 4);
        let is_window =
            (0..4).all(|i| (lanes[0] + i as u8) % 4 == lanes[i] % 4) && !lanes[0].is_multiple_of(4);
        match lanes {
            [0, 1, 2, 3] if moves_lanes => a,
            _ if moves_lanes && !is_window => self.emit(Out::Shuffle { a, b, picks: lanes }),
            _ => self.emit(Out::ShuffleBytes { a, b, picks }),
        }
    }

    fn define(&mut self, ty: Type, op: &Op, operands: &[Value]) -> Vector {
        let size = size(ty);
        match (op, &operands.iter().map(|value| self.values[&value.id]).collect::<Vec<_>>()[..]) {
            (Op::Const(bytes), []) => self.constant(bytes),
            (&Op::Load { from, bytes, order, .. }, []) => {
                let vector = self.load(from, bytes);
                self.ordered(order, ty, vector)
            }
            (Op::Hold | Op::Stash, &[a]) => a,
            (&Op::Binary(op), &[a, b]) => {
                let op = match op {
                    Binary::Add => lanes::Binary::Add(size),
                    Binary::Sub => lanes::Binary::Sub(size),
                    Binary::Mul | Binary::MulHigh => unreachable!("it needs scalars"),
                    Binary::Equal => unreachable!("the builder refuses it"),
                    Binary::MulHalves => lanes::Binary::MulHalves,
                    Binary::And => lanes::Binary::And,
                    Binary::AndNot => lanes::Binary::AndNot,
                    Binary::Or => lanes::Binary::Or,
                    Binary::Xor => lanes::Binary::Xor,
                };
                self.emit(Out::Binary(op, a, b))
            }
            (Op::Not, &[a]) => {
                let ones = self.constant(&[0xff]);
                self.emit(Out::Binary(lanes::Binary::Xor, a, ones))
            }
            (&Op::Shift(shift, count), &[a]) => {
                let shift = match shift {
                    Shift::Left => lanes::Shift::Left,
                    Shift::Right => lanes::Shift::Right,
                    Shift::Signed => lanes::Shift::Signed,
                    Shift::RotateRight if count.is_multiple_of(8) => {
                        return self.gather(&ty.rotation(count), a, a);
                    }
                    Shift::RotateRight => return self.emit(Out::Rotate { size, a, count }),
                };
                self.emit(Out::Shift { shift, size, a, count })
            }
            (Op::SwapBytes, &[a]) => self.ordered(ByteOrder::Big, ty, a),
            (Op::Gather(picks), &[a]) => self.gather(picks, a, a),
            (Op::Gather(picks), &[a, b]) => self.gather(picks, a, b),
            (Op::ShuffleBytes, &[a, picks]) => {
                let known = self.constants.iter().find(|(_, vector)| **vector == picks);
                let picks = known.unwrap_or_else(|| self.lacks("shuffle by a variable")).0.to_le_bytes();
                self.gather(
                    &picks.map(|pick| (pick < 0x80).then_some(usize::from(pick) % BLOCK)).to_vec(),
                    a,
                    a,
                )
            }
            (Op::Broadcast, &[a]) => {
                self.gather(&(0..BLOCK).map(|i| Some(i % ty.lane_bytes())).collect(), a, a)
            }
            _ => self.lacks(format!("{op:?}")),
        }
    }
}
