//! Instructions, before and after their values have registers.

use iced_x86::Mnemonic;
use limbsmith_x86::vector::assembler::Names;

use crate::program::{BLOCK, Buffer, Target};

/// A value that needs a register: an index into [`Function::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub usize);

/// The general registers in the order in which they are taken, and then the vector registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register(pub usize);

/// A set of registers, with a bit for each.
pub type Registers = u64;

impl Register {
    pub const COUNT: usize = Self::XMM0.0 + 32;
    pub const GENERAL: [iced_x86::Register; 15] = {
        use iced_x86::Register::*;
        [RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11, RBX, R12, R13, R14, R15, RBP]
    };
    pub const ARGUMENTS: [Self; 6] = [Self(4), Self(3), Self(2), Self(1), Self(5), Self(6)];
    /// It and the general registers after it belong to the caller.
    pub const RBX: Self = Self(9);
    pub const RBP: Self = Self(14);
    pub const XMM0: Self = Self(15);

    pub fn bit(self) -> Registers {
        1 << self.0
    }

    pub fn is_vector(self) -> bool {
        self.0 >= Self::XMM0.0
    }

    /// The members of a set, in order.
    pub fn each(mut set: Registers) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let first = (set != 0).then(|| Self(set.trailing_zeros() as usize))?;
            set &= set - 1;
            Some(first)
        })
    }
}

/// A part of the stack frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Area {
    Slot(Var),
    Local(Buffer),
}

/// What an address counts from. `R` is [`Var`] or [`Register`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base<R> {
    Pointer(R),
    Frame(Area),
    /// The first argument that the caller has left on the stack.
    Arguments,
    /// An index into [`Function::data`].
    Table(usize),
    /// The same for one value, which may be kept in a shorter form.
    Constant(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory<R> {
    pub base: Base<R>,
    pub index: Option<R>,
    pub displacement: i64,
    /// If only this many bytes are there, which are repeated.
    pub repeats: Option<usize>,
    /// Whether it lies at a multiple of 16, as legacy vector instructions need.
    pub is_aligned: bool,
}

impl<R> Memory<R> {
    pub fn at(base: Base<R>) -> Self {
        Self { base, index: None, displacement: 0, repeats: None, is_aligned: true }
    }

    pub fn map<S>(self, mut rename: impl FnMut(R) -> S) -> Memory<S> {
        let base = match self.base {
            Base::Pointer(pointer) => Base::Pointer(rename(pointer)),
            Base::Frame(area) => Base::Frame(area),
            Base::Arguments => Base::Arguments,
            Base::Table(index) => Base::Table(index),
            Base::Constant(index) => Base::Constant(index),
        };
        let Self { displacement, repeats, is_aligned, .. } = self;
        Memory { base, index: self.index.map(rename), displacement, repeats, is_aligned }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place<R> {
    Register(R),
    Memory(Memory<R>),
    /// Not what is there, but the address itself.
    AddressOf(Memory<R>),
    /// For a vector, only 0.
    Immediate(i64),
}

/// The first `bytes` at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand<R> {
    pub place: Place<R>,
    pub bytes: usize,
}

impl<R: Copy> Operand<R> {
    pub fn new(register: R, bytes: usize) -> Self {
        Self { place: Place::Register(register), bytes }
    }

    pub fn memory(base: Base<R>, bytes: usize) -> Self {
        Self { place: Place::Memory(Memory::at(base)), bytes }
    }

    pub fn register(self) -> Option<R> {
        if let Place::Register(register) = self.place { Some(register) } else { None }
    }

    /// Its register, or those of its address.
    pub fn registers(self) -> Vec<R> {
        let mut registers = Vec::new();
        self.map(|register| registers.push(register));
        registers
    }

    pub fn map<S>(self, mut rename: impl FnMut(R) -> S) -> Operand<S> {
        let place = match self.place {
            Place::Register(register) => Place::Register(rename(register)),
            Place::Memory(memory) => Place::Memory(memory.map(rename)),
            Place::AddressOf(memory) => Place::AddressOf(memory.map(rename)),
            Place::Immediate(value) => Place::Immediate(value),
        };
        Operand { place, bytes: self.bytes }
    }

    /// Its first `bytes`, or all of it.
    pub fn narrow(mut self, bytes: usize) -> Self {
        self.bytes = self.bytes.min(bytes);
        if let Place::Memory(memory) = &mut self.place {
            memory.repeats = memory.repeats.filter(|&piece| piece < self.bytes);
        }
        self
    }
}

/// In what ways the sources of an instruction may change places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    None,
    /// The two may be exchanged.
    Commutes,
    /// The two may be exchanged, along with the halves of the selector.
    Halves,
    /// The two may be exchanged, for the inverse selector.
    Mask,
    /// The three may come in any order, for another truth table.
    Table,
}

/// An instruction without its operands.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    /// There are none for a move, whose instruction depends on its operands.
    pub names: Names,
    /// Whether its encoding is the same for every target.
    pub is_general: bool,
    /// Whether the result overwrites the first source.
    pub is_tied: bool,
    /// Which source may be in memory.
    pub memory: Option<usize>,
    pub symmetry: Symmetry,
    pub selector: Option<u8>,
}

impl Form {
    pub const MOVE: Self = Self::new(&[]);

    pub const fn new(names: Names) -> Self {
        Self {
            names,
            is_general: false,
            is_tied: false,
            memory: None,
            symmetry: Symmetry::None,
            selector: None,
        }
    }

    pub fn general(self) -> Self {
        Self { is_general: true, ..self }
    }

    pub fn tied(self, is_tied: bool) -> Self {
        Self { is_tied, ..self }
    }

    pub fn memory(self, source: usize) -> Self {
        Self { memory: Some(source), ..self }
    }

    pub fn symmetry(self, symmetry: Symmetry) -> Self {
        Self { symmetry, ..self }
    }

    pub fn selector(self, selector: usize) -> Self {
        Self { selector: Some(selector as u8), ..self }
    }

    pub fn is(self, name: Mnemonic) -> bool {
        self.names.first() == Some(&name)
    }
}

/// A move without a result stores its second source at its first.
#[derive(Clone, Debug)]
pub struct Instruction<R> {
    pub form: Form,
    pub result: Option<Operand<R>>,
    pub sources: Vec<Operand<R>>,
}

impl<R: Copy> Instruction<R> {
    pub fn operands(&self) -> impl Iterator<Item = Operand<R>> {
        self.result.into_iter().chain(self.sources.iter().copied())
    }

    /// The orders that its sources may take, each as their present positions.
    pub fn orders(&self) -> &'static [[usize; 3]] {
        match self.form.symmetry {
            Symmetry::None => &[[0, 1, 2]],
            Symmetry::Commutes | Symmetry::Halves | Symmetry::Mask => &[[0, 1, 2], [1, 0, 2]],
            Symmetry::Table => &[[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]],
        }
    }

    pub fn reorder(&mut self, order: [usize; 3]) {
        self.sources = order.iter().take(self.sources.len()).map(|&from| self.sources[from]).collect();
        self.form.selector = self.form.selector.map(|selector| match self.form.symmetry {
            Symmetry::Halves if order[0] == 1 => selector.rotate_left(4),
            Symmetry::Mask if order[0] == 1 => !selector,
            Symmetry::Table => (0..8).fold(0, |table, row| {
                let old_row: usize = (0..3).map(|to| (row >> (2 - to) & 1) << (2 - order[to])).sum();
                table | (selector >> old_row & 1) << row
            }),
            _ => selector,
        });
    }
}

pub struct Variable {
    pub bytes: usize,
    /// Whether it must be in `xmm0`.
    pub is_pinned: bool,
    /// Where it can be read at any time, so that it is never spilled.
    pub home: Option<Place<Var>>,
}

/// A variable that the rounds of a loop pass on. The code before the loop defines `current`, and the body `next`.
#[derive(Clone, Copy, Debug)]
pub struct Carried {
    pub current: Var,
    pub next: Var,
    pub result: Var,
}

pub struct Loop {
    /// The first is the counter.
    pub carried: Vec<Carried>,
    /// Another round follows while the counter is below this.
    pub limit: i64,
    pub body: Vec<Node>,
}

pub enum Node {
    Instruction(Instruction<Var>),
    Loop(Loop),
    Comment(String),
}

impl Node {
    /// The variables that it reads, with those of the nodes inside it.
    pub fn reads(&self) -> Vec<Var> {
        match self {
            Self::Instruction(it) => it.sources.iter().flat_map(|source| source.registers()).collect(),
            Self::Loop(it) => {
                let passed = it.carried.iter().flat_map(|carried| [carried.current, carried.next]);
                it.body.iter().flat_map(Self::reads).chain(passed).collect()
            }
            Self::Comment(_) => Vec::new(),
        }
    }
}

/// A program as instructions on variables.
pub struct Function {
    pub target: Target,
    /// The registers that hold vectors.
    pub vector_registers: Registers,
    /// The first are the pointers that arrive in registers.
    pub variables: Vec<Variable>,
    pub arguments: usize,
    /// The bytes of tables and constants.
    pub data: Vec<Vec<u8>>,
    /// The size of each buffer.
    pub buffers: Vec<usize>,
    pub body: Vec<Node>,
}

impl Function {
    /// The registers for an operand of this size.
    pub fn registers_for(&self, bytes: usize) -> Registers {
        if bytes < BLOCK { Register::XMM0.bit() - 1 } else { self.vector_registers }
    }
}

/// A piece of finished code.
#[derive(Clone, Debug)]
pub enum Line {
    /// An instruction, and the other registers that could take its result.
    Instruction(Instruction<Register>, Registers),
    Comment(String),
    /// The start of a loop's body.
    Top,
    /// Its end, with its counter and limit.
    Bottom(Register, i64),
}
