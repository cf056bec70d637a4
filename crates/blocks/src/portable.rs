//! Compiles a program on scalars to a portable kernel, with its loops.
//!
//! The kernel's word is the widest scalar. A narrower one is kept with zeros above it.

use std::collections::{HashMap, HashSet};

use limbsmith_ir::kernel::{
    self, Index, Kernel, Local, Logic, Op as Out, Operand, Param, ParamKind, Table, Word,
};
use limbsmith_ir::{ByteOrder, WordSize};

use crate::program::{Address, Binary, Carried, Op, Program, Shift, Step, Storage, Type, Value};

struct Compiler<'a> {
    program: &'a Program,
    /// Its body is that of the innermost open loop.
    kernel: Kernel,
    bits: u32,
    buffers: Vec<kernel::Buffer>,
    values: HashMap<usize, Operand>,
    /// What the words of the step at hand are called.
    stem: &'a str,
    /// How many words have had each stem.
    counts: HashMap<&'a str, usize>,
    names: HashSet<String>,
}

pub fn compile(program: &Program) -> Kernel {
    let types = Vec::from_iter(program.steps().into_iter().flat_map(Step::results).map(Value::ty));
    assert!(types.iter().all(|ty| ty.is_scalar()), "{}: portable code has no vectors", program.name);
    let bits = types.iter().map(|ty| ty.bits()).max().unwrap_or(32);
    let (params, locals, tables, word_names, bit_names, body, result) = Default::default();
    let (name, word) = (program.name.clone(), if bits == 32 { WordSize::Bits32 } else { WordSize::Bits64 });
    let kernel = Kernel { name, word, params, locals, tables, word_names, bit_names, body, result };
    let (buffers, values, counts) = Default::default();
    let names = program.buffers.iter().map(|buffer| buffer.name.clone()).collect();
    let mut compiler = Compiler { program, kernel, bits, buffers, values, stem: "", counts, names };
    compiler.declare_buffers();
    compiler.steps(&program.body);
    compiler.kernel
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

fn ones(bits: u32) -> Operand {
    Operand::Const(u64::MAX >> (64 - bits))
}

impl Compiler<'_> {
    fn declare_buffers(&mut self) {
        let (size, kernel) = (self.bits as usize / 8, &mut self.kernel);
        for buffer in &self.program.buffers {
            let (name, len) = (buffer.name.clone(), buffer.bytes.div_ceil(size));
            self.buffers.push(match buffer.storage {
                Storage::Param { position, cell, access } => {
                    assert!(
                        cell == 1 || cell == size,
                        "{}: `{name}` must have words of {size} bytes",
                        kernel.name
                    );
                    let kind = match cell {
                        1 => ParamKind::Bytes { len: buffer.bytes, access },
                        _ => ParamKind::Words { len, access },
                    };
                    kernel.params.push(Param { name, kind });
                    kernel::Buffer::Param(position)
                }
                Storage::Local => {
                    kernel.locals.push(Local { name, len });
                    kernel::Buffer::Local(kernel.locals.len() - 1)
                }
                Storage::Table(ref bytes) => {
                    let (about, words) =
                        (format!("The table `{name}`."), bytes.chunks(size).map(little_endian));
                    kernel.tables.push(Table { name, about, words: words.collect() });
                    kernel::Buffer::Table(kernel.tables.len() - 1)
                }
            });
        }
    }

    fn word(&mut self) -> Word {
        let count = self.counts.entry(self.stem).or_default();
        let separator = if self.stem.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
        let name = loop {
            *count += 1;
            let name = format!("{}{separator}{count}", self.stem);
            if self.names.insert(name.clone()) {
                break name;
            }
        };
        self.kernel.word_names.push(name);
        Word(self.kernel.word_names.len() - 1)
    }

    fn emit(&mut self, op: impl FnOnce(Word) -> Out) -> Operand {
        let dst = self.word();
        self.kernel.body.push(op(dst));
        Operand::Word(dst)
    }

    fn name_after(&mut self, value: Value) {
        self.stem = self.program.names[value.id].as_deref().unwrap_or("t");
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Define { result, op, operands } => {
                    self.name_after(*result);
                    let operand = self.define(result.ty, op, operands);
                    self.values.insert(result.id, operand);
                }
                Step::Store { to, value, order } => self.store(*to, value.ty, *order, self.values[&value.id]),
                Step::Repeat { count, carried, body } => self.repeat(*count, carried, body),
                Step::Comment(text) => self.kernel.body.push(Out::Comment(text.clone())),
            }
        }
    }

    fn repeat(&mut self, count: usize, carried: &[Carried], body: &[Step]) {
        let mut variables = Vec::new();
        for it in carried {
            self.name_after(it.current);
            let value = self.values[&it.initial.id];
            let variable = self.emit(|dst| Out::Declare { dst: dst.into(), value });
            self.values.extend([(it.current.id, variable), (it.result.id, variable)]);
            variables.push(variable);
        }
        let outer = std::mem::take(&mut self.kernel.body);
        self.steps(body);
        let mut assignments = Vec::new();
        for (position, it) in carried.iter().enumerate() {
            let mut value = self.values[&it.next.id];
            if variables[..position].contains(&value) {
                // It would be assigned before it is read.
                self.name_after(it.current);
                value = self.emit(|dst| Out::Declare { dst: dst.into(), value });
            }
            let dst = variables[position].variable().filter(|_| value != variables[position]);
            assignments.extend(dst.map(|dst| Out::Assign { dst, value }));
        }
        self.kernel.body.extend(assignments);
        let body = std::mem::replace(&mut self.kernel.body, outer);
        self.kernel.body.push(Out::Repeat { count, body });
    }

    /// The position of the parameter, if `address` is in an array of bytes.
    fn bytes_param(&self, address: Address) -> Option<usize> {
        match self.program.buffers[address.buffer.0].storage {
            Storage::Param { position, cell: 1, .. } => Some(position),
            _ => None,
        }
    }

    fn word_index(&self, address: Address, ty: Type) -> Index {
        let (Index { offset, strides }, size) = (address.offset, ty.bytes());
        assert!(
            ty.bits() == self.bits
                && offset % size == 0
                && strides.iter().all(|stride| stride % size as isize == 0),
            "{}: `{}` must be read and written in whole words of {} bits",
            self.program.name,
            self.program.buffers[address.buffer.0].name,
            self.bits
        );
        Index { offset: offset / size, strides: strides.map(|stride| stride / size as isize) }
    }

    fn load(&mut self, from: Address, ty: Type, order: ByteOrder) -> Operand {
        if let Some(param) = self.bytes_param(from) {
            return self.emit(|dst| Out::LoadBytes {
                dst,
                param,
                offset: from.offset,
                count: ty.bytes(),
                order,
            });
        }
        let (index, from) = (self.word_index(from, ty), self.buffers[from.buffer.0]);
        let word = self.emit(|dst| Out::Load { dst, from, index });
        if order == ByteOrder::Big { self.swap_bytes(ty, word) } else { word }
    }

    fn store(&mut self, to: Address, ty: Type, order: ByteOrder, value: Operand) {
        let op = match self.bytes_param(to) {
            Some(param) => Out::StoreBytes { param, offset: to.offset, count: ty.bytes(), order, value },
            None => {
                let value = if order == ByteOrder::Big { self.swap_bytes(ty, value) } else { value };
                Out::Store { to: self.buffers[to.buffer.0], index: self.word_index(to, ty), value }
            }
        };
        self.kernel.body.push(op);
    }

    fn define(&mut self, ty: Type, op: &Op, operands: &[Value]) -> Operand {
        match (op, &operands.iter().map(|value| self.values[&value.id]).collect::<Vec<_>>()[..]) {
            (Op::Const(bytes), []) => Operand::Const(little_endian(bytes)),
            (&Op::Load { from, order, .. }, []) => self.load(from, ty, order),
            (Op::Hold | Op::Stash, &[a]) => a,
            (Op::Resize, &[a]) => self.cut(ty, a),
            (&Op::Binary(op), &[a, b]) => self.binary(op, ty, a, b),
            (Op::Not, &[a]) => {
                let inverse = self.emit(|dst| Out::Not { dst, a });
                self.cut(ty, inverse)
            }
            (&Op::Shift(shift, count), &[a]) => self.shift(shift, ty, a, count),
            (Op::SwapBytes, &[a]) => self.swap_bytes(ty, a),
            _ => unreachable!("{op:?} needs a vector"),
        }
    }

    fn logic(&mut self, op: Logic, a: Operand, b: Operand) -> Operand {
        self.emit(|dst| Out::Logic { dst, op, a, b })
    }

    /// Clears the bits above a `ty`.
    fn cut(&mut self, ty: Type, a: Operand) -> Operand {
        if ty.bits() == self.bits { a } else { self.logic(Logic::And, a, ones(ty.bits())) }
    }

    fn binary(&mut self, op: Binary, ty: Type, a: Operand, b: Operand) -> Operand {
        let wrapped = match op {
            Binary::Add => self.emit(|dst| Out::Add { sum: Some(dst), carry: None, a, b, carry_in: None }),
            Binary::Sub => {
                self.emit(|dst| Out::Sub { difference: Some(dst), borrow: None, a, b, borrow_in: None })
            }
            Binary::Mul => {
                self.emit(|dst| Out::Mul { low: Some(dst), high: None, a, b, addends: Vec::new() })
            }
            Binary::MulHigh => return self.high_half(a, b),
            Binary::MulHalves => unreachable!("it needs vectors"),
            Binary::And => return self.logic(Logic::And, a, b),
            Binary::Or => return self.logic(Logic::Or, a, b),
            Binary::Xor => return self.logic(Logic::Xor, a, b),
            Binary::Equal => {
                let difference = self.logic(Logic::Xor, a, b);
                let bit = limbsmith_ir::kernel::Bit(self.kernel.bit_names.len());
                self.kernel.bit_names.push(format!("is_equal_{}", bit.0));
                self.kernel.body.push(Out::IsZero { dst: bit, a: difference });
                self.emit(|dst| Out::Mask { dst, bit })
            }
            Binary::AndNot => {
                let inverse = self.emit(|dst| Out::Not { dst, a });
                return self.logic(Logic::And, inverse, b);
            }
        };
        self.cut(ty, wrapped)
    }

    /// It shares the step of the low half, if that has just been written.
    fn high_half(&mut self, a: Operand, b: Operand) -> Operand {
        let is_low_half =
            |op: &mut Out| matches!(*op, Out::Mul { high: None, a: x, b: y, .. } if (x, y) == (a, b));
        let low = match self.kernel.body.pop_if(is_low_half) {
            Some(Out::Mul { low, .. }) => low,
            _ => None,
        };
        self.emit(|dst| Out::Mul { low, high: Some(dst), a, b, addends: Vec::new() })
    }

    fn shift(&mut self, shift: Shift, ty: Type, a: Operand, bits: u32) -> Operand {
        match shift {
            Shift::Left => {
                let shifted = self.emit(|dst| Out::ShiftLeft { dst, a, bits });
                self.cut(ty, shifted)
            }
            Shift::Right => self.emit(|dst| Out::ShiftRight { dst, a, bits }),
            Shift::Signed => {
                let sign = Operand::Const(1 << (ty.bits() - 1 - bits));
                let shifted = self.shift(Shift::Right, ty, a, bits);
                let biased = self.logic(Logic::Xor, shifted, sign);
                self.binary(Binary::Sub, ty, biased, sign)
            }
            Shift::RotateRight if ty.bits() == self.bits => {
                self.emit(|dst| Out::Funnel { dst, low: a, high: a, bits })
            }
            Shift::RotateRight => {
                let (low, high) =
                    (self.shift(Shift::Right, ty, a, bits), self.shift(Shift::Left, ty, a, ty.bits() - bits));
                self.logic(Logic::Or, low, high)
            }
        }
    }

    /// Exchanges neighbouring bytes, then pairs of them, and so on.
    fn swap_bytes(&mut self, ty: Type, mut a: Operand) -> Operand {
        for (bits, mask) in [(8, 0x00ff_00ff_00ff_00ff_u64), (16, 0x0000_ffff_0000_ffff)] {
            if 2 * bits < ty.bits() {
                let mask = Operand::Const(mask >> (64 - ty.bits()));
                let (lower, upper) = (self.logic(Logic::And, a, mask), self.shift(Shift::Right, ty, a, bits));
                let (raised, lowered) =
                    (self.shift(Shift::Left, ty, lower, bits), self.logic(Logic::And, upper, mask));
                a = self.logic(Logic::Or, raised, lowered);
            }
        }
        self.shift(Shift::RotateRight, ty, a, ty.bits() / 2)
    }
}
