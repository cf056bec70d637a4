//! Chooses the instructions for each step, on variables that have no registers yet.

use std::collections::{HashMap, HashSet};

use iced_x86::Mnemonic::*;
use limbsmith_ir::ByteOrder;
use limbsmith_x86::vector::assembler::Names;

use super::code::{
    Area, Base, Carried, Form, Function, Instruction, Loop, Memory, Node, Place, Register, Symmetry, Var,
    Variable,
};
use super::cursors::{Cursor, Cursors};
use crate::program::{
    self, Address, BLOCK, Binary, Op, Program, Shift, Special, Step, Storage, Target, Type, Value,
};

pub type Operand = super::code::Operand<Var>;

const MOVE_SCALAR: [Names; 2] = [&[Movd, Vmovd], &[Movq, Vmovq]];

pub struct Selector<'a> {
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

fn by_lane(ty: Type, [narrow, wide]: [Names; 2]) -> Names {
    if ty.bits() == 32 { narrow } else { wide }
}

impl Selector<'_> {
    pub fn target(&self) -> Target {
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
    pub fn emit(&mut self, form: Form, bytes: usize, sources: &[Operand]) -> Operand {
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

    pub fn in_register(&mut self, x: Operand) -> Operand {
        if x.register().is_some() { x } else { Operand::new(self.copy(x), x.bytes) }
    }

    pub fn constant(&mut self, bytes: &[u8]) -> Operand {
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
    pub fn pair(&self, names: Names) -> Form {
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

    fn define(&mut self, ty: Type, op: &Op, operands: &[Value]) -> Operand {
        let sources: Vec<_> = operands.iter().map(|value| self.values[&value.id]).collect();
        let bytes = ty.bytes();
        match (op, &sources[..]) {
            (Op::Const(content), []) => self.constant(content),
            (&Op::Load { from, bytes: piece, order, .. }, []) => {
                let memory = Memory { repeats: (piece < bytes).then_some(piece), ..self.address(from) };
                self.ordered(order, ty, Operand { place: Place::Memory(memory), bytes })
            }
            (Op::Hold, &[x]) => {
                let held = self.copy(x);
                if matches!(
                    x.place,
                    Place::Immediate(_) | Place::Memory(Memory { base: Base::Constant(_), .. })
                ) {
                    self.function.variables[held.0].home = Some(x.place);
                }
                Operand::new(held, bytes)
            }
            (Op::Stash, &[x]) => {
                let slot = Base::Frame(Area::Slot(self.variable(bytes, None)));
                self.store(Memory::at(slot), x);
                Operand::memory(slot, bytes)
            }
            (&Op::Binary(op), &[x, y]) => self.binary(op, ty, x, y),
            (Op::Not, &[x]) if ty.is_scalar() => {
                self.emit(Form::new(&[Not]).general().tied(true), bytes, &[x])
            }
            (Op::Not, &[x]) => {
                let ones = self.constant(&vec![0xff; bytes]);
                self.binary(Binary::Xor, ty, x, ones)
            }
            (&Op::Ternary(table), &[x, y, z]) => self.ternary(table, x, y, z),
            (&Op::Shift(shift, count), &[x]) if ty.is_scalar() => self.shift_scalar(shift, x, count),
            (&Op::Shift(shift, count), &[x]) => self.shift_vector(shift, ty, x, count),
            (Op::SwapBytes, &[x]) => self.ordered(ByteOrder::Big, ty, x),
            (Op::Gather(picks), _) => self.gather(picks, sources[0], sources.get(1).copied()),
            (Op::ShuffleBytes, _) => self.emit(self.pair(&[Pshufb, Vpshufb]), bytes, &sources),
            (Op::Resize, &[x]) => self.resize(ty, x),
            (&Op::Extract(index), &[x]) if ty.is_scalar() => {
                let names = by_lane(ty, [&[Pextrd, Vpextrd], &[Pextrq, Vpextrq]]);
                self.emit(Form::new(names).selector(index), bytes, &[x.narrow(BLOCK)])
            }
            (&Op::Extract(index), &[x]) => self.emit(
                Form::new(&[Vextracti128, Vextracti32x4, Vextracti64x4]).selector(index),
                bytes,
                &[x],
            ),
            (&Op::Insert(index), &[x, part]) => self.insert(x, part, index),
            (Op::Concat, &[low, high]) => {
                let low = self.in_register(low);
                self.insert(Operand { bytes, ..low }, high, 1)
            }
            (Op::Broadcast, &[x]) => self.broadcast(ty, x),
            (&Op::Special(special), _) => self.special(special, bytes, &sources),
            _ => unreachable!("the builder gives {op:?} its operands"),
        }
    }

    pub fn binary(&mut self, op: Binary, ty: Type, x: Operand, y: Operand) -> Operand {
        let scalar = |names| Form::new(names).general().tied(true).memory(1);
        let form = match (op, ty.is_scalar()) {
            (Binary::AndNot, true) if self.target() == Target::Sse => {
                let inverse = self.emit(Form::new(&[Not]).general().tied(true), x.bytes, &[x]);
                return self.binary(Binary::And, ty, inverse, y);
            }
            (Binary::AndNot, true) => scalar(&[Andn]).tied(false),
            (Binary::Add, true) => scalar(&[Add]),
            (Binary::Sub, true) => scalar(&[Sub]),
            (Binary::Mul, _) => scalar(&[Imul]),
            (Binary::MulHigh, _) => unreachable!("it is only portable"),
            (Binary::And, true) => scalar(&[And]),
            (Binary::Or, true) => scalar(&[Or]),
            (Binary::Xor, true) => scalar(&[Xor]),
            (Binary::Add, false) => self.pair(by_lane(ty, [&[Paddd, Vpaddd], &[Paddq, Vpaddq]])),
            (Binary::Sub, false) => self.pair(by_lane(ty, [&[Psubd, Vpsubd], &[Psubq, Vpsubq]])),
            (Binary::MulHalves, _) => self.pair(&[Pmuludq, Vpmuludq]),
            (Binary::And, false) => self.pair(&[Pand, Vpand, Vpandd, Vpandq]),
            (Binary::AndNot, false) => self.pair(&[Pandn, Vpandn, Vpandnd, Vpandnq]),
            (Binary::Or, false) => self.pair(&[Por, Vpor, Vpord, Vporq]),
            (Binary::Xor, false) => self.pair(&[Pxor, Vpxor, Vpxord, Vpxorq]),
        };
        let symmetry =
            if matches!(op, Binary::Sub | Binary::AndNot) { Symmetry::None } else { Symmetry::Commutes };
        self.emit(form.symmetry(symmetry), ty.bytes(), &[x, y])
    }

    pub fn ternary(&mut self, table: u8, x: Operand, y: Operand, z: Operand) -> Operand {
        let form = Form::new(&[Vpternlogd, Vpternlogq]).tied(true).memory(2).symmetry(Symmetry::Table);
        self.emit(form.selector(table.into()), x.bytes, &[x, y, z])
    }

    fn shift_scalar(&mut self, shift: Shift, x: Operand, count: u32) -> Operand {
        let form = match shift {
            Shift::Left => Form::new(&[Shl]).tied(true),
            Shift::Right => Form::new(&[Shr]).tied(true),
            Shift::Signed => Form::new(&[Sar]).tied(true),
            Shift::RotateRight if self.target() == Target::Sse => Form::new(&[Ror]).tied(true),
            Shift::RotateRight => Form::new(&[Rorx]).memory(0),
        };
        self.emit(form.general().selector(count as usize), x.bytes, &[x])
    }

    fn shift_vector(&mut self, shift: Shift, ty: Type, x: Operand, count: u32) -> Operand {
        let has_evex = self.target() == Target::Avx512;
        let names = match shift {
            Shift::Left => by_lane(ty, [&[Pslld, Vpslld], &[Psllq, Vpsllq]]),
            Shift::Right => by_lane(ty, [&[Psrld, Vpsrld], &[Psrlq, Vpsrlq]]),
            Shift::Signed => {
                assert!(
                    has_evex || ty.bits() == 32,
                    "{}: only AVX-512 has `sar` on {ty:?}",
                    self.program.name
                );
                by_lane(ty, [&[Psrad, Vpsrad], &[Vpsraq]])
            }
            Shift::RotateRight if has_evex => by_lane(ty, [&[Vprord], &[Vprorq]]),
            Shift::RotateRight if count.is_multiple_of(8) => {
                return self.gather(&ty.rotation(count), x, None);
            }
            Shift::RotateRight => {
                let x = self.in_register(x);
                let low = self.shift_vector(Shift::Right, ty, x, count);
                let high = match ty.bits() - count {
                    1 => self.binary(Binary::Add, ty, x, x),
                    rest => self.shift_vector(Shift::Left, ty, x, rest),
                };
                return self.binary(Binary::Or, ty, high, low);
            }
        };
        self.emit(Form::new(names).tied(self.target() == Target::Sse).selector(count as usize), x.bytes, &[x])
    }

    fn resize(&mut self, ty: Type, x: Operand) -> Operand {
        let (bytes, kept) = (ty.bytes(), ty.bytes().min(x.bytes));
        let (form, written, x) = match (ty.is_scalar(), x.bytes < BLOCK) {
            (true, true) => (Form::new(&[Mov]).general().memory(0), 4, self.in_register(x).narrow(4)),
            (true, false) => (Form::new(MOVE_SCALAR[kept / 8]), bytes, x.narrow(BLOCK)),
            (false, true) => (Form::new(MOVE_SCALAR[kept / 8]).memory(0), BLOCK, x),
            (false, false) if bytes < x.bytes => return self.in_register(x.narrow(bytes)),
            (false, false) => (Form::new(&[Vmovdqu, Vmovdqu64]).memory(0), kept, x),
        };
        // Each of these clears the rest of its register.
        let result = self.variable(bytes, None);
        self.push(form, Some(Operand::new(result, written)), &[x]);
        Operand::new(result, bytes)
    }

    pub fn insert(&mut self, x: Operand, part: Operand, index: usize) -> Operand {
        let names: Names = match part.bytes {
            4 => &[Pinsrd, Vpinsrd],
            8 => &[Pinsrq, Vpinsrq],
            BLOCK => &[Vinserti128, Vinserti32x4],
            _ => &[Vinserti64x4],
        };
        self.emit(self.pair(names).selector(index), x.bytes, &[x, part])
    }

    fn broadcast(&mut self, ty: Type, x: Operand) -> Operand {
        let needs_move = x.bytes < BLOCK && self.target() != Target::Avx512;
        let x = if needs_move { self.resize(Type::vector(ty.bits(), BLOCK), x) } else { x.narrow(BLOCK) };
        if self.target() == Target::Sse {
            return self.gather(&(0..BLOCK).map(|i| Some(i % ty.lane_bytes())).collect(), x, None);
        }
        self.emit(Form::new(by_lane(ty, [&[Vpbroadcastd], &[Vpbroadcastq]])).memory(0), ty.bytes(), &[x])
    }

    fn special(&mut self, special: Special, bytes: usize, sources: &[Operand]) -> Operand {
        let legacy = |names| Form::new(names).general().tied(true).memory(1);
        let form = match special {
            Special::AesRound => self.pair(&[Aesenc, Vaesenc]),
            Special::AesLastRound => self.pair(&[Aesenclast, Vaesenclast]),
            Special::AesKeyAssist(constant) => {
                Form::new(&[Aeskeygenassist, Vaeskeygenassist]).memory(0).selector(constant.into())
            }
            Special::CarrylessMul(halves) => {
                self.pair(&[Pclmulqdq, Vpclmulqdq]).symmetry(Symmetry::Halves).selector(halves.into())
            }
            Special::Sha256Rounds => legacy(&[Sha256rnds2]),
            Special::Sha256Message1 => legacy(&[Sha256msg1]),
            Special::Sha256Message2 => legacy(&[Sha256msg2]),
        };
        self.emit(form, bytes, sources)
    }

    /// Puts the last source of each `sha256rnds2` of the open body in `xmm0`: from its birth if it lives alone there,
    /// and else by a copy.
    fn pin_schedules(&mut self) {
        let schedule = |node: &Node| match node {
            Node::Instruction(it) if it.form.is(Sha256rnds2) => Some(it.sources[2]),
            _ => None,
        };
        let mut nodes = std::mem::take(&mut self.function.body);
        let mut births = HashMap::new();
        let mut deaths = HashMap::new();
        for (position, node) in nodes.iter().enumerate() {
            if let Node::Instruction(it) = node {
                births.extend(
                    it.result.and_then(Operand::register).map(|var| (var, (position, it.form.is_tied))),
                );
            }
            deaths.extend(node.reads().into_iter().map(|var| (var, position)));
        }
        // A value that is passed to the next round outlives its last reader.
        let passed: HashSet<_> = (self.program.steps().into_iter())
            .filter(|step| matches!(step, Step::Repeat { .. }))
            .flat_map(Step::reads)
            .filter_map(|value| self.values.get(&value.id)?.register())
            .collect();
        let (mut free_from, mut copied) = (0, HashSet::new());
        for (position, source) in nodes.iter().enumerate().filter_map(|(i, node)| Some((i, schedule(node)?)))
        {
            let lives_alone = |var: &Var| {
                births.get(var).is_some_and(|&(birth, is_tied)| {
                    let is_rival = |node: &Node| {
                        matches!(node, Node::Loop(_)) || schedule(node).is_some_and(|other| other != source)
                    };
                    birth >= free_from + usize::from(is_tied)
                        && !nodes[birth..=deaths[var]].iter().any(is_rival)
                })
            };
            match source.register().filter(|var| !passed.contains(var)).filter(lives_alone) {
                Some(var) => {
                    self.function.variables[var.0].is_pinned = true;
                    free_from = deaths[&var];
                }
                None if source.register().is_some_and(|var| self.function.variables[var.0].is_pinned) => {}
                None => {
                    copied.insert(position);
                    free_from = position;
                }
            }
        }
        for (position, mut node) in nodes.drain(..).enumerate() {
            if let Node::Instruction(it) = &mut node
                && copied.contains(&position)
            {
                let copy = self.copy(it.sources[2]);
                self.function.variables[copy.0].is_pinned = true;
                it.sources[2] = Operand::new(copy, BLOCK);
            }
            self.function.body.push(node);
        }
    }
}
