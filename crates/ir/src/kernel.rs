//! Portable kernels: programs on words of `w` bits whose control flow is fixed.
//!
//! One step defines each variable, which is in scope until the end of the loop around that step. Only a
//! [declared](Op::Declare) variable can change. Words and bits are different types, so a carry is always 0 or 1.
//! `Spec/Kernel.lean` defines what a kernel does.

use std::sync::Arc;

pub use crate::index::{Index, MAX_DEPTH};
use crate::{ByteOrder, WordSize};

/// A variable of one word: an index into [`Kernel::word_names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Word(pub usize);

/// A variable that is 0 or 1: an index into [`Kernel::bit_names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(pub usize);

/// A word that an operation reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// A variable.
    Word(Word),
    /// A bit, widened to a word.
    Bit(Bit),
    /// A constant that fits in a word.
    Const(u64),
}

/// A word or a bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Variable {
    Word(Word),
    Bit(Bit),
}

impl From<Word> for Variable {
    fn from(word: Word) -> Self {
        Self::Word(word)
    }
}

impl From<Bit> for Variable {
    fn from(bit: Bit) -> Self {
        Self::Bit(bit)
    }
}

impl From<Variable> for Operand {
    fn from(variable: Variable) -> Self {
        match variable {
            Variable::Word(word) => Self::Word(word),
            Variable::Bit(bit) => Self::Bit(bit),
        }
    }
}

impl Operand {
    /// The variable that it reads, unless it is a constant.
    pub fn variable(self) -> Option<Variable> {
        match self {
            Self::Word(word) => Some(word.into()),
            Self::Bit(bit) => Some(bit.into()),
            Self::Const(_) => None,
        }
    }
}

/// An array of words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Buffer {
    /// An index into [`Kernel::params`].
    Param(usize),
    /// An index into [`Kernel::locals`].
    Local(usize),
    /// An index into [`Kernel::tables`].
    Table(usize),
}

/// What a function does with a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Reads it.
    In,
    /// Writes it.
    Out,
    /// Reads it and writes it.
    InOut,
}

/// The type of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants describe their fields")]
pub enum ParamKind {
    /// A pointer to `len` words.
    Words { len: usize, access: Access },
    /// A pointer to `len` bytes.
    Bytes { len: usize, access: Access },
    /// A secret `int` that is 1 or 0.
    Condition,
    /// A secret unsigned integer of 32 bits.
    Integer,
}

/// A parameter of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    /// Its name in printed code.
    pub name: String,
    /// Its type.
    pub kind: ParamKind,
}

/// An array of words that lives for one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Local {
    /// Its name in printed code.
    pub name: String,
    /// The number of words.
    pub len: usize,
}

/// An array of constants, which can only be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// What its name in printed code is made from. Equal tables of a field are printed once.
    pub name: String,
    /// What it holds, as a sentence.
    pub about: String,
    /// Its contents.
    pub words: Vec<u64>,
}

/// A bitwise operation on two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Logic {
    /// `a & b`.
    And,
    /// `a | b`.
    Or,
    /// `a ^ b`.
    Xor,
}

/// One step of a kernel. A result that is `None` is dropped. Shifts are by 1 to `w - 1` bits.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants describe their fields")]
pub enum Op {
    /// `dst = from[index]`.
    Load { dst: Word, from: Buffer, index: Index },
    /// `to[index] = value`.
    Store { to: Buffer, index: Index, value: Operand },
    /// `dst` is the integer in `count` bytes (1 to `w / 8`) at `offset` of parameter `param`.
    LoadBytes { dst: Word, param: usize, offset: Index, count: usize, order: ByteOrder },
    /// Writes the low `count` bytes (1 to `w / 8`) of `value` at `offset` of parameter `param`.
    StoreBytes { param: usize, offset: Index, count: usize, order: ByteOrder, value: Operand },
    /// `dst` is the lowest bit of the `int` parameter `param`.
    Condition { dst: Bit, param: usize },
    /// `dst` is the [integer](ParamKind::Integer) parameter `param`.
    Integer { dst: Word, param: usize },
    /// `sum + 2^w · carry = a + b + carry_in`.
    Add { sum: Option<Word>, carry: Option<Bit>, a: Operand, b: Operand, carry_in: Option<Bit> },
    /// `difference - 2^w · borrow = a - b - borrow_in`.
    Sub { difference: Option<Word>, borrow: Option<Bit>, a: Operand, b: Operand, borrow_in: Option<Bit> },
    /// `low + 2^w · high = a · b + Σ addends`, with at most two addends, so that it always fits.
    Mul { low: Option<Word>, high: Option<Word>, a: Operand, b: Operand, addends: Vec<Operand> },
    /// `dst = a << bits`, truncated.
    ShiftLeft { dst: Word, a: Operand, bits: u32 },
    /// `dst = a >> bits`.
    ShiftRight { dst: Word, a: Operand, bits: u32 },
    /// `dst = (low + 2^w · high) >> bits`, truncated.
    Funnel { dst: Word, low: Operand, high: Operand, bits: u32 },
    /// `dst = a op b`.
    Logic { dst: Word, op: Logic, a: Operand, b: Operand },
    /// `dst = !a`.
    Not { dst: Word, a: Operand },
    /// `dst` is all ones if `bit` is 1, and otherwise 0.
    Mask { dst: Word, bit: Bit },
    /// `dst = cond ? if_set : if_clear`, without a branch.
    Select { dst: Word, cond: Bit, if_set: Operand, if_clear: Operand },
    /// `dst` is bit number `index` (below `w`) of `a`.
    TestBit { dst: Bit, a: Operand, index: u32 },
    /// `dst = (a == 0)`.
    IsZero { dst: Bit, a: Operand },
    /// Runs another kernel, whose parameters are all word buffers and which returns nothing.
    Call { callee: Arc<Kernel>, args: Vec<Buffer> },
    /// Runs `body` `count` times, with a counter from 0 up that only an [`Index`] can read.
    Repeat { count: usize, body: Vec<Op> },
    /// Defines `dst = value`, and lets [`Op::Assign`] change it. A bit takes only a bit, 0 or 1.
    Declare { dst: Variable, value: Operand },
    /// `dst = value`, for a declared `dst`. This is how a round of a loop passes a value on.
    Assign { dst: Variable, value: Operand },
    /// Tells a reader what the following steps are for.
    Comment(String),
}

/// A function in portable form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kernel {
    /// Its name, without the field's prefix. Different kernels of one field have different names.
    pub name: String,
    /// The size of its words, and of those of the kernels that it calls.
    pub word: WordSize,
    /// Its parameters.
    pub params: Vec<Param>,
    /// Its local arrays.
    pub locals: Vec<Local>,
    /// Its constant arrays.
    pub tables: Vec<Table>,
    /// The name of each word. All names in a kernel, of any kind, are different.
    pub word_names: Vec<String>,
    /// The name of each bit.
    pub bit_names: Vec<String>,
    /// Its steps, in order.
    pub body: Vec<Op>,
    /// What it returns, as an `int`.
    pub result: Option<Bit>,
}
