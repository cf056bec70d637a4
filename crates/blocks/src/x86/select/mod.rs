//! Chooses the instructions for each step, on variables that have no registers yet.
//!
//! This file has buffers, constants and loops, whose addresses `cursors` plans. `operations` and `shuffles` have the
//! other steps, and `pinning` the one operand that needs a certain register.

mod cursors;
mod operations;
mod pinning;
mod shuffles;

use std::collections::{HashMap, HashSet};

use iced_x86::Mnemonic::Bswap;
use limbsmith_ir::ByteOrder;
use limbsmith_x86::vector::assembler::Names;

use self::cursors::{Cursor, Cursors};
use super::code::{
    Area, Base, Carried, Form, Function, Instruction, Loop, Memory, Node, Place, Register, Var, Variable,
};
use crate::program::{self, Address, BLOCK, Binary, Op, Program, Special, Step, Storage, Target, Type};

type Operand = super::code::Operand<Var>;

struct Selector<'a> {
    program: &'a Program,
    /// Its body is that of the innermost open loop.
    function: Function,
    /// Where each value is.
    values: HashMap<usize, Operand>,
    /// How often each value is read.
    reads: Vec<usize>,
    /// The variable that points to each buffer, and the base of addresses in it.
    buffers: Vec<(Option<Var>, Base<Var>)>,
    cursors: Cursors,
    /// The cursors of the open loops.
    open: HashMap<Cursor, Var>,
}

pub fn select(program: &Program) -> Function {
    let mut reads = vec![0; program.names.len()];
    program.steps().into_iter().flat_map(Step::reads).for_each(|value| reads[value.id] += 1);
    let function = Function {
        target: program.target,
        vector_registers: vector_registers(program),
        variables: Vec::new(),
        arguments: 0,
        data: Vec::new(),
        buffers: program.buffers.iter().map(|buffer| buffer.bytes).collect(),
        body: Vec::new(),
    };
    let (values, buffers, open) = Default::default();
    let mut selector =
        Selector { program, function, values, reads, buffers, cursors: Cursors::new(program), open };
    selector.declare_buffers();
    selector.steps(&program.body, 0);
    selector.pin_schedules();
    selector.function
}

fn vector_registers(program: &Program) -> u64 {
    let has = |wanted: fn(Special) -> bool| {
        program
            .steps()
            .iter()
            .any(|step| matches!(step, Step::Define { op: Op::Special(it), .. } if wanted(*it)))
    };
    let lacks_evex =
        has(|it| !matches!(it, Special::AesRound | Special::AesLastRound | Special::CarrylessMul(_)));
    let count = if program.target == Target::Avx512 && !lacks_evex { 32 } else { 16 };
    let all = ((1 << count) - 1) << Register::XMM0.0;
    if has(|it| it == Special::Sha256Rounds) { all & !Register::XMM0.bit() } else { all }
}

impl Selector<'_> {
    fn target(&self) -> Target {
        self.function.target
    }

    fn variable(&mut self, bytes: usize, home: Option<Place<Var>>) -> Var {
        self.function.variables.push(Variable { bytes, is_pinned: false, home });
        Var(self.function.variables.len() - 1)
    }

    fn declare_buffers(&mut self) {
        let params = self.program.buffers.iter().filter(|it| matches!(it.storage, Storage::Param { .. }));
        self.function.arguments = params.count().min(Register::ARGUMENTS.len());
        (0..self.function.arguments).for_each(|_| _ = self.variable(8, None));
        for (index, buffer) in self.program.buffers.iter().enumerate() {
            let pointer_and_base = match &buffer.storage {
                Storage::Param { position, .. } => {
                    let pointer =
                        position.checked_sub(Register::ARGUMENTS.len()).map_or(Var(*position), |nth| {
                            let home = Memory { displacement: 8 * nth as i64, ..Memory::at(Base::Arguments) };
                            self.variable(8, Some(Place::Memory(home)))
                        });
                    (Some(pointer), Base::Pointer(pointer))
                }
                Storage::Local => (None, Base::Frame(Area::Local(program::Buffer(index)))),
                Storage::Table(bytes) => {
                    let base = Base::Table(self.function.data.len());
                    self.function.data.push(bytes.clone());
                    (Some(self.variable(8, Some(Place::AddressOf(Memory::at(base))))), base)
                }
            };
            self.buffers.push(pointer_and_base);
        }
    }

    fn address(&self, address: Address) -> Memory<Var> {
        let (cursor, (pointer, base)) = (self.cursors.of(address), self.buffers[address.buffer.0]);
        let (base, index) = match (self.open.get(&cursor), cursor.buffer) {
            (None, _) => (base, None),
            (Some(&advancing), Some(_)) => (Base::Pointer(advancing), None),
            (Some(&index), None) => (pointer.map_or(base, Base::Pointer), Some(index)),
        };
        let is_aligned = !matches!(self.program.buffers[address.buffer.0].storage, Storage::Param { .. })
            && address.offset.offset.is_multiple_of(BLOCK)
            && cursor.strides.iter().all(|stride| stride.unsigned_abs().is_multiple_of(BLOCK));
        Memory { base, index, displacement: address.offset.offset as i64, repeats: None, is_aligned }
    }

    /// Appends an instruction with a result of `bytes`.
    fn emit(&mut self, form: Form, bytes: usize, sources: &[Operand]) -> Operand {
        let result = Operand::new(self.variable(bytes, None), bytes);
        self.push(form, Some(result), sources);
        result
    }

    fn push(&mut self, form: Form, result: Option<Operand>, sources: &[Operand]) {
        self.function.body.push(Node::Instruction(Instruction { form, result, sources: sources.to_vec() }));
    }

    /// A new variable with the value of `x`.
    fn copy(&mut self, x: Operand) -> Var {
        self.emit(Form::MOVE.tied(true), x.bytes, &[x]).register().expect("a result is a variable")
    }

    fn in_register(&mut self, x: Operand) -> Operand {
        if x.register().is_some() { x } else { Operand::new(self.copy(x), x.bytes) }
    }

    fn constant(&mut self, bytes: &[u8]) -> Operand {
        let immediate = match *bytes {
            [a, b, c, d] => Some(i32::from_le_bytes([a, b, c, d])),
            _ => match bytes.try_into() {
                Ok(word) => i64::from_le_bytes(word).try_into().ok(),
                Err(_) => bytes.iter().all(|&byte| byte == 0).then_some(0),
            },
        };
        if let Some(value) = immediate {
            return Operand { place: Place::Immediate(value.into()), bytes: bytes.len() };
        }
        self.function.data.push(bytes.to_vec());
        Operand::memory(Base::Constant(self.function.data.len() - 1), bytes.len())
    }

    /// A vector instruction of two sources.
    fn pair(&self, names: Names) -> Form {
        Form::new(names).tied(self.target() == Target::Sse).memory(1)
    }

    fn steps(&mut self, steps: &[Step], depth: usize) {
        for (position, step) in steps.iter().enumerate() {
            match step {
                Step::Define { result, op, operands } => {
                    let (ty, name) = (result.ty, &self.program.name);
                    let fits = ty.bytes() <= self.target().widest(64).bytes();
                    assert!(fits, "{name}: {} has no {ty:?}", self.target().name());
                    let mut place = self.define(ty, op, operands);
                    if matches!(op, Op::Load { stays: false, .. }) && !self.can_wait(&steps[position..]) {
                        place = self.in_register(place);
                    }
                    self.values.insert(result.id, place);
                }
                Step::Store { to, value, order } => {
                    let value = self.ordered(*order, value.ty, self.values[&value.id]);
                    self.store(self.address(*to), value);
                }
                Step::Repeat { count, carried, body } => self.repeat(*count, carried, body, depth),
                Step::Comment(text) => self.function.body.push(Node::Comment(text.clone())),
            }
        }
    }

    /// Whether the load that `steps` start with can be left to the one step that reads it.
    fn can_wait(&self, steps: &[Step]) -> bool {
        let (id, touch) = (steps[0].results()[0].id, steps[0].touch().expect("a load touches memory"));
        let reads = |step: &Step| step.reads().iter().any(|value| value.id == id);
        let stops = |step: &&Step| {
            reads(step)
                || matches!(step, Step::Repeat { .. })
                || step.touch().is_some_and(|it| it.conflicts(touch))
        };
        self.reads[id] == 1
            && steps[1..].iter().find(stops).is_some_and(|step| match step {
                Step::Repeat { carried, .. } => carried.iter().any(|it| it.initial.id == id),
                _ => reads(step),
            })
    }

    fn store(&mut self, to: Memory<Var>, value: Operand) {
        self.push(
            Form::MOVE.memory(0),
            None,
            &[Operand { place: Place::Memory(to), bytes: value.bytes }, value],
        );
    }

    fn ordered(&mut self, order: ByteOrder, ty: Type, x: Operand) -> Operand {
        match order {
            ByteOrder::Little => x,
            ByteOrder::Big if ty.is_scalar() => {
                self.emit(Form::new(&[Bswap]).general().tied(true), x.bytes, &[x])
            }
            ByteOrder::Big => self.gather(&ty.byte_swap(), x, None),
        }
    }

    fn repeat(&mut self, count: usize, carried: &[program::Carried], body: &[Step], depth: usize) {
        let cursors = self.cursors.of_loop(body, depth);
        let immediate = |value| Operand { place: Place::Immediate(value), bytes: 8 };
        let mut currents = Vec::new();
        for &cursor in &cursors {
            let outer = self.open.get(&cursor.outside(depth)).copied();
            let start = outer.or(cursor.buffer.and_then(|buffer| self.buffers[buffer.0].0));
            currents.push(self.copy(start.map_or(immediate(0), |start| Operand::new(start, 8))));
        }
        self.open.extend(cursors.iter().copied().zip(currents.iter().copied()));
        for it in carried {
            let current = self.copy(self.values[&it.initial.id]);
            self.values.insert(it.current.id, Operand::new(current, it.current.ty.bytes()));
            currents.push(current);
        }

        let (outer, first_inside) = (std::mem::take(&mut self.function.body), self.function.variables.len());
        self.steps(body, depth + 1);
        // The allocator wants a variable of its own for each value that is passed on.
        let mut taken = HashSet::new();
        let mut nexts = Vec::new();
        for it in carried {
            let next = self.values[&it.next.id];
            let is_own =
                |var: &Var| var.0 >= first_inside && self.function.variables[var.0].bytes == next.bytes;
            let own = next.register().filter(is_own).filter(|&var| taken.insert(var));
            nexts.push(own.unwrap_or_else(|| self.copy(next)));
            self.function.variables[nexts[nexts.len() - 1].0].home = None;
        }
        for cursor in cursors.iter().rev() {
            let sources = [Operand::new(self.open[cursor], 8), immediate(cursor.strides[depth] as i64)];
            let next = self.binary(Binary::Add, Type::scalar(64), sources[0], sources[1]);
            nexts.insert(0, next.register().expect("a result is a variable"));
            self.open.remove(cursor);
        }
        self.pin_schedules();
        let body = std::mem::replace(&mut self.function.body, outer);

        let mut passed = Vec::new();
        for (current, next) in currents.into_iter().zip(nexts) {
            let result = self.variable(self.function.variables[current.0].bytes, None);
            passed.push(Carried { current, next, result });
        }
        for (it, passed) in carried.iter().zip(&passed[cursors.len()..]) {
            self.values.insert(it.result.id, Operand::new(passed.result, it.result.ty.bytes()));
        }
        let limit = count as i64 * cursors[0].strides[depth] as i64;
        self.function.body.push(Node::Loop(Loop { carried: passed, limit, body }));
    }
}
