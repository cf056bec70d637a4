//! Programs in static single assignment form, with counted loops as their only control flow.

use limbsmith_ir::ByteOrder;
use limbsmith_ir::kernel::{Access, Index};

/// The size of a *block*: the part of a vector within which most shuffles work.
pub const BLOCK: usize = 16;

/// What a kernel is compiled to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// Plain Rust on scalars. Its word is the widest scalar of the kernel.
    Portable,
    /// x86-64 up to SSE4.1.
    Sse,
    /// x86-64 with AVX2, BMI1 and BMI2.
    Avx2,
    /// The same with AVX-512 F, VL and BW.
    Avx512,
    /// NEON intrinsics, on vectors of 16 bytes alone. Loops are unrolled.
    Neon,
}

impl Target {
    /// The name of the library's path for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Sse => "sse",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        }
    }

    /// Its widest type with lanes of `bits` bits.
    pub fn widest(self, bits: u32) -> Type {
        match self {
            Self::Portable => Type::scalar(bits),
            Self::Sse | Self::Neon => Type::vector(bits, 16),
            Self::Avx2 => Type::vector(bits, 32),
            Self::Avx512 => Type::vector(bits, 64),
        }
    }
}

/// A row of lanes of 32 or 64 bits. One lane is a scalar, and more make a vector of 16, 32 or 64 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    bits: u32,
    lanes: usize,
}

impl Type {
    /// Some lanes of `bits` bits.
    #[track_caller]
    pub const fn new(bits: u32, lanes: usize) -> Self {
        let ty = Self { bits, lanes };
        assert!(matches!(bits, 32 | 64), "a lane has 32 or 64 bits");
        assert!(lanes == 1 || matches!(ty.bytes(), 16 | 32 | 64), "a vector has 16, 32 or 64 bytes");
        ty
    }

    /// One lane.
    #[track_caller]
    pub const fn scalar(bits: u32) -> Self {
        Self::new(bits, 1)
    }

    /// As many lanes as fill `bytes`.
    #[track_caller]
    pub const fn vector(bits: u32, bytes: usize) -> Self {
        Self::new(bits, 8 * bytes / bits as usize)
    }

    /// The bits of a lane.
    pub const fn bits(self) -> u32 {
        self.bits
    }

    /// The number of lanes.
    pub const fn lanes(self) -> usize {
        self.lanes
    }

    /// The bytes of a lane.
    pub const fn lane_bytes(self) -> usize {
        self.bits as usize / 8
    }

    /// The bytes of all lanes.
    pub const fn bytes(self) -> usize {
        self.lanes * self.lane_bytes()
    }

    /// Whether it has one lane.
    pub const fn is_scalar(self) -> bool {
        self.lanes == 1
    }

    /// The shuffle that reverses the bytes of each lane.
    pub(crate) fn byte_swap(self) -> Picks {
        (0..self.bytes()).map(|i| Some(i ^ (self.lane_bytes() - 1))).collect()
    }

    /// The shuffle that rotates each lane down by `count` bits, a multiple of 8.
    pub(crate) fn rotation(self, count: u32) -> Picks {
        let size = self.lane_bytes();
        (0..self.bytes()).map(|i| Some(i - i % size + (i + count as usize / 8) % size)).collect()
    }
}

/// The result of a step. It is in scope until the end of the loop around that step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub(crate) id: usize,
    pub(crate) ty: Type,
}

impl Value {
    /// Its type.
    pub fn ty(self) -> Type {
        self.ty
    }

    /// The same vector, in lanes of `bits` bits. This costs nothing.
    #[track_caller]
    pub fn cast(self, bits: u32) -> Self {
        Self { ty: Type::vector(bits, self.ty.bytes()), ..self }
    }
}

/// A parameter, a local array or a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Buffer(pub(crate) usize);

impl Buffer {
    /// The place at an offset in bytes, which may move with the counters of loops.
    pub fn at(self, offset: impl Into<Index>) -> Address {
        Address { buffer: self, offset: offset.into() }
    }
}

/// A place in a buffer. Adding to it moves it by bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub(crate) buffer: Buffer,
    pub(crate) offset: Index,
}

impl<T: Into<Index>> std::ops::Add<T> for Address {
    type Output = Self;

    fn add(self, bytes: T) -> Self {
        self.buffer.at(self.offset + bytes)
    }
}

#[derive(Clone, Debug)]
pub enum Storage {
    /// An array of cells of `cell` bytes, behind the pointer with this position among the arguments.
    Param {
        position: usize,
        cell: usize,
        access: Access,
    },
    Local,
    Table(Vec<u8>),
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    pub bytes: usize,
    pub storage: Storage,
}

/// An operation on the lanes at the same position of two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    MulHigh,
    MulHalves,
    And,
    AndNot,
    Or,
    Xor,
    Equal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Left,
    Right,
    Signed,
    RotateRight,
}

/// An instruction of x86-64's cryptographic extensions, with its immediate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    AesRound,
    AesLastRound,
    AesKeyAssist(u8),
    CarrylessMul(u8),
    Sha256Rounds,
    Sha256Message1,
    Sha256Message2,
}

/// For each byte of a result, its position in the row of both operands, or `None` for zero.
pub type Picks = Vec<Option<usize>>;

/// The methods of [`crate::Builder`] say what these do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Op {
    Const(Vec<u8>),
    /// Reads `bytes` and repeats them. If the value `stays` in memory, each use reads it again.
    Load {
        from: Address,
        bytes: usize,
        order: ByteOrder,
        stays: bool,
    },
    Hold,
    Stash,
    Binary(Binary),
    Not,
    Ternary(u8),
    Shift(Shift, u32),
    SwapBytes,
    Gather(Picks),
    ShuffleBytes,
    Resize,
    Extract(usize),
    Insert(usize),
    Concat,
    Broadcast,
    Special(Special),
}

/// A variable that the rounds of a loop pass on.
#[derive(Clone, Copy, Debug)]
pub struct Carried {
    pub initial: Value,
    /// What the body reads.
    pub current: Value,
    pub next: Value,
    /// `next` of the last round, for the steps after the loop.
    pub result: Value,
}

#[derive(Clone, Debug)]
pub enum Step {
    Define {
        result: Value,
        op: Op,
        operands: Vec<Value>,
    },
    Store {
        to: Address,
        value: Value,
        order: ByteOrder,
    },
    /// `count` is at least 2.
    Repeat {
        count: usize,
        carried: Vec<Carried>,
        body: Vec<Step>,
    },
    Comment(String),
}

impl Step {
    /// Calls `visit` on it and on each step inside it, in order.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Step)) {
        visit(self);
        if let Self::Repeat { body, .. } = self {
            body.iter().for_each(|step| step.walk(visit));
        }
    }

    /// The values that it reads, apart from those that steps inside it read.
    pub fn reads(&self) -> Vec<Value> {
        match self {
            Self::Define { operands, .. } => operands.clone(),
            Self::Store { value, .. } => vec![*value],
            Self::Repeat { carried, .. } => carried.iter().flat_map(|c| [c.initial, c.next]).collect(),
            Self::Comment(_) => Vec::new(),
        }
    }

    /// The values that it gives to later steps.
    pub fn results(&self) -> Vec<Value> {
        match self {
            Self::Define { result, .. } => vec![*result],
            Self::Repeat { carried, .. } => carried.iter().map(|c| c.result).collect(),
            Self::Store { .. } | Self::Comment(_) => Vec::new(),
        }
    }

    /// The memory that it reads or writes itself.
    pub fn touch(&self) -> Option<Touch> {
        match *self {
            Self::Define { op: Op::Load { from, bytes, .. }, .. } => {
                Some(Touch { address: from, bytes, writes: false })
            }
            Self::Store { to, value, .. } => {
                Some(Touch { address: to, bytes: value.ty.bytes(), writes: true })
            }
            _ => None,
        }
    }
}

/// An access to memory.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub address: Address,
    pub bytes: usize,
    pub writes: bool,
}

impl Touch {
    /// The same kind of access to all of the buffer.
    pub fn anywhere(self) -> Self {
        Self { address: self.address.buffer.at(0), bytes: usize::MAX / 2, ..self }
    }

    /// Whether the order of two accesses in the same round may matter.
    pub fn conflicts(self, other: Self) -> bool {
        let (a, b) = (self.address.offset, other.address.offset);
        let overlap = a.offset < b.offset + other.bytes && b.offset < a.offset + self.bytes;
        (self.writes || other.writes)
            && self.address.buffer == other.address.buffer
            && (a.strides != b.strides || overlap)
    }
}

#[derive(Clone, Debug)]
pub struct Program {
    pub name: String,
    pub target: Target,
    pub buffers: Vec<Declaration>,
    /// For each value, what the kernel's author calls it.
    pub names: Vec<Option<String>>,
    pub body: Vec<Step>,
}

impl Program {
    /// Every step, in order, with each loop before its body.
    pub fn steps(&self) -> Vec<&Step> {
        let mut steps = Vec::new();
        self.body.iter().for_each(|step| step.walk(&mut |step| steps.push(step)));
        steps
    }

    /// Drops the steps whose results nothing reads.
    pub fn prune(&mut self) {
        fn prune(steps: &mut Vec<Step>, is_read: &mut [bool]) {
            steps.reverse();
            steps.retain_mut(|step| {
                if matches!(step, Step::Define { result, .. } if !is_read[result.id]) {
                    return false;
                }
                step.reads().iter().for_each(|value| is_read[value.id] = true);
                if let Step::Repeat { body, .. } = step {
                    prune(body, is_read);
                }
                true
            });
            steps.reverse();
        }
        prune(&mut self.body, &mut vec![false; self.names.len()]);
    }
}
