//! Gives variables registers, in one pass that keeps the order of the instructions.
//!
//! When registers run out, the variable whose next use is furthest away goes to memory. It comes back only when an
//! instruction cannot read it from there. A loop's body is written a few times, each starting with the variables in
//! registers that the last one ended with, and the shortest is kept.

use std::collections::BTreeMap;

use iced_x86::Mnemonic::{Add, And, Lea, Or, Sub, Xor};
use limbsmith_x86::vector::assembler::Assembler;

use super::code::{
    Area, Base, Form, Function, Instruction, Line, Loop, Memory, Node, Operand, Place, Register, Registers,
    Symmetry, Var,
};
use super::edges::{self, Transfer};
use super::liveness::{Extent, Liveness};
use crate::program::{BLOCK, Target};

/// How often a loop's body is written at most.
const ATTEMPTS: usize = 6;

/// The code so far, and where the live variables are after it. One that has a home is always there too.
#[derive(Clone)]
struct State {
    holders: [Option<Var>; Register::COUNT],
    saved: BTreeMap<Var, Area>,
    /// The variables that count as saved, and that the innermost open loop must save before it starts.
    hoisted: Vec<Var>,
    lines: Vec<Line>,
}

struct Allocator<'a> {
    function: &'a Function,
    liveness: Liveness,
    reserved: Registers,
    state: State,
    position: usize,
    open: Vec<Extent>,
    /// The registers that the instruction at hand reads.
    locked: Registers,
}

/// One way to write a loop.
struct Attempt {
    /// At its top.
    entry: State,
    body: Vec<Line>,
    transfers: Vec<Transfer>,
    /// The variables in registers after its last instruction, by their names in the next round.
    ending: Vec<Var>,
}

/// The code of `function`, which leaves the `reserved` registers alone.
pub fn allocate(function: &Function, reserved: Registers) -> Vec<Line> {
    let (saved, hoisted, lines) = Default::default();
    let mut state = State { holders: [None; Register::COUNT], saved, hoisted, lines };
    (0..function.arguments).for_each(|i| state.holders[Register::ARGUMENTS[i].0] = Some(Var(i)));
    let liveness = Liveness::new(function);
    let mut allocator =
        Allocator { function, liveness, reserved, state, position: 0, open: Vec::new(), locked: 0 };
    allocator.forget_dead();
    allocator.nodes(&function.body);
    allocator.state.lines
}

impl State {
    fn register(&self, var: Var) -> Option<Register> {
        self.holders.iter().position(|&holder| holder == Some(var)).map(Register)
    }

    fn occupied(&self) -> Registers {
        (0..).zip(self.holders).map(|(i, holder)| u64::from(holder.is_some()) << i).sum()
    }

    fn in_registers(&self) -> Vec<Var> {
        self.holders.iter().flatten().copied().collect()
    }

    fn release(&mut self, var: Var) {
        if let Some(register) = self.register(var) {
            self.holders[register.0] = None;
        }
    }
}

impl Allocator<'_> {
    fn bytes(&self, var: Var) -> usize {
        self.function.variables[var.0].bytes
    }

    fn class(&self, var: Var) -> Registers {
        match self.function.variables[var.0].is_pinned {
            true => Register::XMM0.bit(),
            false => self.function.registers_for(self.bytes(var)) & !self.reserved,
        }
    }

    fn distance(&self, var: Var) -> Option<usize> {
        self.liveness.distance(var, self.position, &self.open)
    }

    fn forget_dead(&mut self) {
        let located = self.state.in_registers().into_iter().chain(self.state.saved.keys().copied());
        for var in located.filter(|&var| self.distance(var).is_none()).collect::<Vec<_>>() {
            self.state.release(var);
            self.state.saved.remove(&var);
        }
    }

    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            self.position += 1;
            match node {
                Node::Instruction(instruction) => self.instruction(instruction.clone()),
                Node::Loop(it) => self.repeat(it),
                Node::Comment(text) => self.state.lines.push(Line::Comment(text.clone())),
            }
        }
    }

    /// The operand, with a variable that has no register replaced by its place in memory.
    fn locate(&self, operand: Operand<Var>) -> Operand<Var> {
        let Some(var) = operand.register().filter(|&var| self.state.register(var).is_none()) else {
            return operand;
        };
        let in_frame = || Place::Memory(Memory::at(Base::Frame(self.state.saved[&var])));
        Operand { place: self.function.variables[var.0].home.unwrap_or_else(in_frame), ..operand }
    }

    /// The free registers of a class.
    fn free(&self, class: Registers) -> Registers {
        class & !self.state.occupied() & !self.locked
    }

    /// Finds a register, a `preferred` one if it can, and locks it.
    fn take(&mut self, class: Registers, preferred: Registers) -> Register {
        if self.free(class) == 0 {
            let holders = Register::each(class & !self.locked).filter_map(|it| self.state.holders[it.0]);
            self.evict(
                holders.max_by_key(|&var| self.distance(var)).expect("an instruction locks few registers"),
            );
        }
        let free = self.free(class);
        let register = Register::each(free & preferred).chain(Register::each(free)).next();
        let register = register.expect("a register has just been freed");
        self.locked |= register.bit();
        register
    }

    fn evict(&mut self, var: Var) {
        // If the next round wants it in memory, this is where.
        let is_gone = |it: &Var| self.state.register(*it).is_none() && !self.state.saved.contains_key(it);
        let owner = self.liveness.becomes(var).filter(is_gone).unwrap_or(var);
        self.save(var, owner);
        self.state.release(var);
    }

    /// Makes sure that `var` is in memory. If it is not yet, it goes to the slot of `owner`.
    fn save(&mut self, var: Var, owner: Var) {
        if self.function.variables[var.0].home.is_some() || self.state.saved.contains_key(&var) {
            return;
        }
        if self.open.last().is_some_and(|&extent| self.liveness.is_invariant(var, extent)) {
            self.state.saved.insert(var, Area::Slot(var));
            self.state.hoisted.push(var);
        } else {
            self.store(var, Area::Slot(owner));
        }
    }

    fn store(&mut self, var: Var, area: Area) {
        let register = self.state.register(var).expect("what is stored is in a register");
        let sources = vec![
            Operand::memory(Base::Frame(area), self.bytes(var)),
            Operand::new(register, self.bytes(var)),
        ];
        self.state.lines.push(Line::Instruction(Instruction { form: Form::MOVE, result: None, sources }, 0));
        self.state.saved.insert(var, area);
    }

    /// Moves `source` to a register of `class`, which stays locked.
    fn load(
        &mut self,
        class: Registers,
        preferred: Registers,
        source: Operand<Register>,
    ) -> Operand<Register> {
        let result = Operand::new(self.take(class, preferred), source.bytes);
        let instruction = Instruction { form: Form::MOVE, result: Some(result), sources: vec![source] };
        self.state.lines.push(Line::Instruction(instruction, self.free(class)));
        result
    }

    /// The register of `var`, into which it is loaded if need be, and which stays locked.
    fn fetch(&mut self, var: Var, preferred: Registers) -> Register {
        let register = self.state.register(var).unwrap_or_else(|| {
            let source =
                self.locate(Operand::new(var, self.bytes(var))).map(|_| unreachable!("it has no pointer"));
            let register = self.load(self.class(var), preferred, source).register().expect("it is loaded");
            self.state.holders[register.0] = Some(var);
            register
        });
        self.locked |= register.bit();
        register
    }

    /// Whether an instruction can take a located operand as its source at `position`.
    fn accepts(&self, form: Form, position: usize, operand: Operand<Var>) -> bool {
        let target = self.function.target;
        match operand.place {
            Place::Register(_) => true,
            _ if form.memory != Some(position) => false,
            Place::Memory(_) if form.names.is_empty() => true,
            Place::Memory(Memory { repeats: Some(bytes), .. }) => {
                target == Target::Avx512 && Assembler::broadcasts(form.names, bytes)
            }
            Place::Memory(memory) => {
                memory.is_aligned || operand.bytes < BLOCK || (target != Target::Sse && !form.is_general)
            }
            Place::Immediate(_) => [Add, Sub, And, Or, Xor].into_iter().any(|name| form.is(name)),
            Place::AddressOf(_) => false,
        }
    }

    /// Whether a located source is in a register of `class` that nothing reads later.
    fn is_reusable(&self, operand: Operand<Var>, class: Registers) -> bool {
        operand.register().is_some_and(|var| self.class(var) == class && self.distance(var).is_none())
    }

    /// Orders the sources so that few must be loaded, and fewer copied.
    fn arrange(&self, instruction: &mut Instruction<Var>, class: Registers) {
        let form = instruction.form;
        let located: Vec<_> = instruction.sources.iter().map(|&source| self.locate(source)).collect();
        let cost = |position: usize, source: Operand<Var>| match source.place {
            Place::Register(_) if position == 0 && form.is_tied && !self.is_reusable(source, class) => 3,
            Place::Immediate(_) if position == 0 => 4,
            _ => 2 * usize::from(!self.accepts(form, position, source)),
        };
        let total =
            |order: &&[usize; 3]| (0..located.len()).map(|to| cost(to, located[order[to]])).sum::<usize>();
        instruction.reorder(*instruction.orders().iter().min_by_key(total).expect("there is an order"));
    }

    fn instruction(&mut self, mut instruction: Instruction<Var>) {
        let result = instruction.result.and_then(Operand::register);
        let class = result.map_or(0, |var| self.class(var));
        self.arrange(&mut instruction, class);
        let read: Vec<_> = instruction.sources.iter().flat_map(|source| source.registers()).collect();
        let dying: Vec<_> = read.iter().copied().filter(|&var| self.distance(var).is_none()).collect();
        let registers = |state: &State, vars: &[Var]| {
            vars.iter().filter_map(|&var| state.register(var)).fold(0, |set, register| set | register.bit())
        };
        self.locked = registers(&self.state, &read);

        let mut form = instruction.form;
        let mut sources = Vec::new();
        for (position, &source) in instruction.sources.iter().enumerate() {
            let located = self.locate(source);
            let is_fit = self.accepts(form, position, located) || (position == 0 && form.is_tied);
            let chosen = if is_fit || source.register().is_none() { located } else { source };
            let placed = chosen.map(|var| self.fetch(var, 0));
            let class = self.function.registers_for(source.bytes) & !self.reserved;
            sources.push(if is_fit || placed.register().is_some() {
                placed
            } else {
                self.load(class, 0, placed)
            });
        }

        let is_reusable = |this: &Self, position: usize| {
            sources[position].register().is_some() && this.is_reusable(instruction.sources[position], class)
        };
        let overwrites = form.is_tied && is_reusable(self, 0);
        let could_exchange = form.symmetry == Symmetry::Commutes && is_reusable(self, 1);
        if let Some(sum) = as_address(form, &sources).filter(|_| !overwrites) {
            (form, sources) = (Form::new(&[Lea]).general(), vec![sum]);
        }
        if form.is_tied && !overwrites {
            sources[0] = self.load(class, 0, sources[0]);
        }
        let freed = registers(&self.state, &dying);
        dying.iter().for_each(|&var| self.state.release(var));
        self.locked = 0;

        let mut others = 0;
        let placed_result = result.zip(instruction.result).map(|(var, written)| {
            let register = match sources[0].register().filter(|_| form.is_tied) {
                Some(register) => {
                    others = sources
                        .get(1)
                        .and_then(|it| it.register())
                        .filter(|_| could_exchange)
                        .map_or(0, Register::bit);
                    register
                }
                None => {
                    let first = sources[0].register().map_or(0, Register::bit) & freed;
                    let register = self.take(class, if first == 0 { freed } else { first });
                    others = self.free(class);
                    register
                }
            };
            self.state.holders[register.0] = Some(var);
            Operand::new(register, written.bytes)
        });
        if !(form.names.is_empty() && form.is_tied) {
            self.state
                .lines
                .push(Line::Instruction(Instruction { form, result: placed_result, sources }, others));
        }
        // Only now may their slots be written.
        dying.iter().for_each(|var| _ = self.state.saved.remove(var));
        self.locked = 0;
    }

    fn repeat(&mut self, it: &Loop) {
        let extent = Extent::new(self.position, &it.body);
        let lines = std::mem::take(&mut self.state.lines);
        let before = self.state.clone();
        let counter = it.carried[0].current;
        let mut wanted = [self.liveness.read_in(extent), before.in_registers()].concat();
        let (mut attempts, mut tried) = (Vec::new(), Vec::new());
        while attempts.len() < ATTEMPTS {
            let head = self.fitting([counter].into_iter().chain(wanted));
            if tried.contains(&head) {
                break;
            }
            self.state = before.clone();
            let attempt = self.attempt(it, extent, &head);
            wanted = attempt.ending.clone();
            attempts.push(attempt);
            tried.push(head);
        }
        let best = attempts.into_iter().min_by_key(|attempt| attempt.body.len());
        let Attempt { entry, body, transfers, .. } = best.expect("there is an attempt");

        self.state = entry;
        self.state.lines.splice(..0, lines);
        self.state.lines.push(Line::Top);
        let usable = (self.function.registers_for(8) | self.function.registers_for(BLOCK)) & !self.reserved;
        self.state.lines.extend(edges::close(body, transfers, usable));
        let counter = self.state.register(counter).expect("the counter has a register");
        self.state.lines.push(Line::Bottom(counter, it.limit));
        for carried in &it.carried {
            match self.state.register(carried.current) {
                Some(register) => self.state.holders[register.0] = Some(carried.result),
                None => _ = self.state.saved.insert(carried.result, Area::Slot(carried.current)),
            }
        }
        self.position = extent.bottom;
        self.forget_dead();
    }

    /// As many of the first variables as there are registers for, sorted.
    fn fitting(&self, wanted: impl Iterator<Item = Var>) -> Vec<Var> {
        let (mut head, mut taken) = (Vec::new(), 0);
        for var in wanted {
            if let Some(register) =
                Register::each(self.class(var) & !taken).next().filter(|_| !head.contains(&var))
            {
                taken |= register.bit();
                head.push(var);
            }
        }
        head.sort();
        head
    }

    /// Writes a loop at whose top just the variables of `head` are in registers.
    fn attempt(&mut self, it: &Loop, extent: Extent, head: &[Var]) -> Attempt {
        self.position = extent.top;
        self.state
            .in_registers()
            .into_iter()
            .filter(|var| !head.contains(var))
            .for_each(|var| self.evict(var));
        head.iter().for_each(|&var| _ = self.fetch(var, 0));
        self.locked = 0;
        for carried in it.carried.iter().filter(|carried| head.contains(&carried.current)) {
            self.state.saved.remove(&carried.current);
        }
        let entry = self.state.clone();
        (self.state.lines, self.state.hoisted) = Default::default();

        self.open.push(extent);
        self.forget_dead();
        self.nodes(&it.body);
        let renamed = |var| it.carried.iter().find(|it| it.next == var).map_or(var, |it| it.current);
        let ending = self.state.in_registers().into_iter().map(renamed).collect();
        let transfers = self.pass_on(it, &entry);
        self.open.pop();

        let State { hoisted, lines: body, .. } = std::mem::replace(&mut self.state, entry);
        hoisted.into_iter().for_each(|var| self.save(var, var));
        Attempt { entry: self.state.clone(), body, transfers, ending }
    }

    /// Puts each variable in memory or in a register, as it is at the `top`. The result says which registers differ.
    fn pass_on(&mut self, it: &Loop, top: &State) -> Vec<Transfer> {
        let mut in_memory: Vec<_> =
            it.carried.iter().filter(|it| top.register(it.current).is_none()).collect();
        in_memory.sort_by_key(|carried| self.state.register(carried.next).is_none());
        for carried in in_memory {
            if self.state.saved.get(&carried.next) != Some(&Area::Slot(carried.current)) {
                self.fetch(carried.next, 0);
                self.store(carried.next, Area::Slot(carried.current));
                self.locked = 0;
            }
            self.state.release(carried.next);
        }
        let renamed = |var| it.carried.iter().find(|it| it.current == var).map_or(var, |it| it.next);
        let wanted: Vec<_> =
            (0..).zip(top.holders).filter_map(|(i, var)| Some((Register(i), renamed(var?)))).collect();
        for var in self.state.in_registers().into_iter().filter(|&var| wanted.iter().all(|it| it.1 != var)) {
            self.state.release(var);
        }
        let transfer = |(to, var): (Register, Var)| Transfer {
            from: self.fetch(var, to.bit()),
            to,
            bytes: self.bytes(var),
        };
        let transfers = wanted.into_iter().map(transfer).collect();
        self.locked = 0;
        transfers
    }
}

/// The address that `lea` needs to do a scalar addition.
fn as_address(form: Form, sources: &[Operand<Register>]) -> Option<Operand<Register>> {
    let start = Memory::at(Base::Pointer(sources[0].register().filter(|_| form.is(Add))?));
    let sum = match sources[1].place {
        Place::Register(index) => Memory { index: Some(index), ..start },
        Place::Immediate(displacement) => Memory { displacement, ..start },
        _ => return None,
    };
    Some(Operand { place: Place::Memory(sum), bytes: sources[0].bytes })
}
