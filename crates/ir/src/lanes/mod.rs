//! Lane kernels: programs on vectors, whose operations treat every element alike.
//!
//! A vector is a row of 64-bit words, each of which is also two elements of 32 bits, the lower one first. A *block* is
//! 16 bytes of it. Nothing here knows of fields. [`LaneKernel::run`] shows what a kernel does.

mod interpret;

pub use interpret::Argument;

/// A family of vector instructions. They are ordered from the most preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Isa {
    /// AVX-512 F, VL and IFMA.
    Avx512Ifma,
    /// AVX-512 F and VL.
    Avx512,
    /// AVX2.
    Avx2,
    /// SSE2, which every x86-64 processor has.
    Sse2,
    /// AArch64's Advanced SIMD.
    Neon,
}

impl Isa {
    /// The size of its widest vector.
    pub fn vector_bytes(self) -> usize {
        match self {
            Self::Avx512Ifma | Self::Avx512 => 64,
            Self::Avx2 => 32,
            Self::Sse2 | Self::Neon => 16,
        }
    }

    /// Whether it has AVX-512's mask registers.
    pub fn has_masks(self) -> bool {
        matches!(self, Self::Avx512Ifma | Self::Avx512)
    }

    /// Its name in prose.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512Ifma => "AVX-512 IFMA",
            Self::Avx512 => "AVX-512",
            Self::Avx2 => "AVX2",
            Self::Sse2 => "SSE2",
            Self::Neon => "NEON",
        }
    }
}

/// The result of the step with this index, in the current round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Vector(pub usize);

/// The size of the elements that an operation works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Size {
    Bits32,
    Bits64,
}

impl Size {
    /// 32 or 64.
    pub fn bits(self) -> u32 {
        match self {
            Self::Bits32 => 32,
            Self::Bits64 => 64,
        }
    }

    /// 4 or 8.
    pub fn bytes(self) -> usize {
        self.bits() as usize / 8
    }
}

/// An operation on the elements at the same position of two vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    /// The sum, which wraps around.
    Add(Size),
    /// The difference, which wraps around.
    Sub(Size),
    /// In each word, the whole product of the low 32 bits of both.
    MulHalves,
    /// The lesser of two unsigned elements of 32 bits.
    Min32,
    /// `a & b`.
    And,
    /// `!a & b`.
    AndNot,
    /// `a ^ b`.
    Xor,
    /// `a | b`.
    Or,
}

/// A way to shift an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    /// Up. Bits that leave the element are lost.
    Left,
    /// Down, with zeros coming in.
    Right,
    /// Down, with copies of the top bit coming in.
    Signed,
}

/// Where the bytes of a vector lie in a buffer: in pieces of one size, which follow each other in the vector.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// An index into [`LaneKernel::params`].
    pub param: usize,
    /// The offset in bytes of each piece, in the first round. It is a multiple of 8, and need not be aligned further.
    pub offsets: Vec<usize>,
    /// The size of a piece: that of the vector, of a block or of a word. Only blocks come several at a time, but a
    /// load may take one word into every lane.
    pub bytes: usize,
}

/// One step of a kernel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the variants describe their fields")]
pub enum Op {
    /// This in every word.
    Const(u64),
    /// What the pieces hold, and zeros after them.
    Load(Place),
    /// Writes the pieces in order, and has no result.
    Store(Place, Vector),
    /// An operation on two vectors.
    Binary(Binary, Vector, Vector),
    /// Each element of `a` shifted by `count` bits, which is more than 0 and less than its size.
    Shift { shift: Shift, size: Size, a: Vector, count: u32 },
    /// In each word, `sum` plus the low or the `high` 52 bits of the product of the low 52 bits of `a` and `b`.
    MulAdd52 { high: bool, sum: Vector, a: Vector, b: Vector },
    /// In each word, `value` if `a < b`, and otherwise 0.
    IfLess { signed: bool, a: Vector, b: Vector, value: Vector },
    /// In each block, 32-bit element `i` is element `picks[i]` of the row of that block of `a` and that block of `b`.
    Shuffle { a: Vector, b: Vector, picks: [u8; 4] },
    /// Element `i` is that of `if_set` if bit `first + i` of a [`ParamKind::Bits`] is 1, and else that of `if_clear`.
    Select { size: Size, param: usize, first: usize, if_set: Vector, if_clear: Vector },
    /// These two words in every block.
    ConstBlock([u64; 2]),
    /// Each element of `a` rotated down by `count` bits, which is more than 0 and less than its size.
    Rotate { size: Size, a: Vector, count: u32 },
    /// In each block, byte `i` is byte `picks[i]` of the row of that block of `a`, that block of `b`, and a zero.
    ShuffleBytes { a: Vector, b: Vector, picks: [u8; 16] },
}

impl Op {
    /// The vectors that it reads.
    pub fn operands(&self) -> Vec<Vector> {
        self.clone().operands_mut().into_iter().map(|operand| *operand).collect()
    }

    /// The same, to be changed.
    pub fn operands_mut(&mut self) -> Vec<&mut Vector> {
        match self {
            Self::Const(_) | Self::ConstBlock(_) | Self::Load(_) => Vec::new(),
            Self::Store(_, a) | Self::Shift { a, .. } | Self::Rotate { a, .. } => vec![a],
            Self::Binary(_, a, b) | Self::Shuffle { a, b, .. } | Self::ShuffleBytes { a, b, .. } => {
                vec![a, b]
            }
            Self::Select { if_set, if_clear, .. } => vec![if_set, if_clear],
            Self::MulAdd52 { sum, a, b, .. } => vec![sum, a, b],
            Self::IfLess { a, b, value, .. } => vec![a, b, value],
        }
    }
}

/// The type of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    /// A pointer to memory that is read.
    In,
    /// A pointer to memory that is written. It may be at the address of an input.
    Out,
    /// A secret unsigned integer of 32 bits.
    Bits,
}

/// A parameter of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    /// Its name in printed code.
    pub name: String,
    /// Its type.
    pub kind: ParamKind,
    /// What each round adds to the offsets of its places, or to the numbers of its bits.
    pub stride: usize,
}

/// A function that runs the same steps a fixed number of times, each time further on in its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaneKernel {
    /// Its name, without any prefix.
    pub name: String,
    /// Its parameters, in order.
    pub params: Vec<Param>,
    /// The size of every vector: 16, 32 or 64.
    pub vector_bytes: usize,
    /// How many times the steps run. No vector outlives its round.
    pub rounds: usize,
    /// The steps, each after those that it reads.
    pub steps: Vec<Op>,
    /// Remarks for a reader, each on the phase that starts at a step, in order.
    pub comments: Vec<(usize, String)>,
}

/// One 64-bit word that a kernel computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    /// The round, from 0.
    pub round: usize,
    /// The vector.
    pub vector: Vector,
    /// Which of its words.
    pub index: usize,
}
