//! Loops over arrays of words, and the kernels that are the same in every representation.

use std::sync::Arc;

use dashu_int::UBig;
use limbsmith_ir::kernel::{Access, Bit, Buffer, Index, Logic, Operand, Param, ParamKind, Table, Word};
use limbsmith_ir::{Kernel, Layout, Operation, WordSize};

use crate::builder::{Builder, Style, ZERO};
use crate::number::words_of;

/// The output of a kernel, and the two inputs after it.
pub const OUT: Buffer = Buffer::Param(0);
pub const A: Buffer = Buffer::Param(1);
pub const B: Buffer = Buffer::Param(2);

/// `len` words of a buffer, from word `start`.
#[derive(Clone, Copy)]
pub struct Slice {
    pub buffer: Buffer,
    pub start: usize,
    pub len: usize,
}

impl Slice {
    /// The first `len` words of `buffer`.
    pub fn new(buffer: Buffer, len: usize) -> Self {
        Self { buffer, start: 0, len }
    }
}

/// Starts a public function.
pub fn function(operation: Operation, layout: &Layout) -> Builder {
    Builder::function(operation, layout, Style::Portable)
}

/// A public function that returns nothing, with the steps that `write` gives it.
pub fn procedure(operation: Operation, layout: &Layout, write: impl FnOnce(&mut Builder)) -> Arc<Kernel> {
    let mut builder = function(operation, layout);
    write(&mut builder);
    Arc::new(builder.finish(None))
}

/// Starts a helper that makes an element of the `len` words of `x`.
pub fn helper(name: &str, layout: &Layout, len: usize) -> Builder {
    let param = |name: &str, len, access| Param { name: name.into(), kind: ParamKind::Words { len, access } };
    let params = vec![param("out", layout.limbs.len(), Access::Out), param("x", len, Access::In)];
    Builder::new(name, layout.word, params, Style::Portable)
}

/// The table of the low `len` words of `value`.
pub fn table(name: &str, about: &str, size: WordSize, value: &UBig, len: usize) -> Table {
    let mut words = words_of(size, value);
    words.resize(len, 0);
    Table { name: name.to_owned(), about: format!("{about}, least significant word first."), words }
}

/// The table of the modulus.
pub fn prime_table(layout: &Layout) -> Table {
    table("prime", "The prime p", layout.word, &layout.prime, words_of(layout.word, &layout.prime).len())
}

/// Sets the words of `to` to 0.
pub fn clear(builder: &mut Builder, to: Slice) {
    builder.repeat(to.len, |builder, i| builder.store(to.buffer, i + to.start, ZERO));
}

/// A new array of `len` zeros.
pub fn zeros(builder: &mut Builder, name: &str, len: usize) -> Buffer {
    let array = builder.local(name, len);
    clear(builder, Slice::new(array, len));
    array
}

/// Copies `from` to the start of `to`.
pub fn copy(builder: &mut Builder, to: Buffer, from: Slice) {
    builder.repeat(from.len, |builder, i| {
        let word = builder.load(from.buffer, i + from.start);
        builder.store(to, i, word);
    });
}

/// Whether a chain adds or subtracts.
#[derive(Clone, Copy)]
pub enum Sign {
    Plus,
    Minus,
}

/// Adds or subtracts two integers of `len` words, and gives the last carry or borrow.
///
/// `operands` gives their words at an index. The result goes to `to`, or is dropped.
pub fn chain(
    builder: &mut Builder,
    sign: Sign,
    to: Option<Buffer>,
    len: usize,
    operands: impl FnOnce(&mut Builder, Index) -> [Operand; 2],
) -> Bit {
    let flag = builder.mutable_bit(if matches!(sign, Sign::Plus) { "carried" } else { "borrowed" });
    builder.repeat(len, |builder, i| {
        let [a, b] = operands(builder, i);
        let (word, next) = match sign {
            Sign::Plus => builder.add("sum", a, b, Some(flag)),
            Sign::Minus => builder.sub("difference", a, b, Some(flag)),
        };
        to.iter().for_each(|&to| builder.store(to, i, word));
        builder.assign(flag, next.map_or(ZERO, Operand::Bit));
    });
    flag
}

/// The operands of a [`chain`] on two buffers.
pub fn pair(a: Buffer, b: Buffer) -> impl FnOnce(&mut Builder, Index) -> [Operand; 2] {
    move |builder, i| [a, b].map(|buffer| builder.load(buffer, i))
}

/// Adds `factor · b` and `carry` to the words of `total` from `from` up, and stores the sum from `to` up.
/// Its top word is left in `carry`.
pub fn row(
    builder: &mut Builder,
    total: Buffer,
    [to, from]: [Index; 2],
    factor: Operand,
    b: Slice,
    carry: Word,
) {
    builder.repeat(b.len, |builder, j| {
        let (word, so_far) = (builder.load(b.buffer, j + b.start), builder.load(total, from + j));
        let (low, high) = builder.mul(["low", "high"], factor, word, &[so_far, Operand::Word(carry)]);
        builder.store(total, to + j, low);
        builder.assign(carry, high);
    });
}

/// Adds `a · b` to the first `b.len` words of `total`, which grows by `a.len` words.
pub fn multiply_into(builder: &mut Builder, total: Buffer, a: Slice, b: Slice) {
    builder.repeat(a.len, |builder, i| {
        let factor = builder.load(a.buffer, i + a.start);
        let carry = builder.mutable_word("pending", ZERO);
        row(builder, total, [i, i], factor, b, carry);
        builder.store(total, i + b.len, Operand::Word(carry));
    });
}

/// Ends a kernel that returns whether all `words` are zero.
pub fn test_zero(mut builder: Builder, words: Buffer, len: usize) -> Arc<Kernel> {
    builder.comment("The value is zero if no bit is set");
    let any = builder.mutable_word("any", ZERO);
    builder.repeat(len, |builder, i| {
        let word = builder.load(words, i);
        let joined = builder.logic("joined", Logic::Or, Operand::Word(any), word);
        builder.assign(any, joined);
    });
    let result = builder.is_zero(Operand::Word(any));
    Arc::new(builder.finish(Some(result)))
}

/// Sets `len` words to the integer 1.
pub fn set_unit(builder: &mut Builder, to: Buffer, len: usize) {
    builder.store(to, 0, Operand::Const(1));
    clear(builder, Slice { buffer: to, start: 1, len: len - 1 });
}

/// A negation, as `sub` from zero.
pub fn negation(operation: Operation, layout: &Layout, sub: &Arc<Kernel>) -> Arc<Kernel> {
    procedure(operation, layout, |builder| {
        let nothing = zeros(builder, "nothing", layout.limbs.len());
        builder.call(sub, &[OUT, nothing, A]);
    })
}

/// A squaring, as `mul` with one factor twice.
pub fn squaring(operation: Operation, layout: &Layout, mul: &Arc<Kernel>) -> Arc<Kernel> {
    procedure(operation, layout, |builder| builder.call(mul, &[OUT, A, A]))
}

/// The kernels of [`Operation::Zero`], [`Operation::Select`] and [`Operation::Swap`].
pub fn moves(layout: &Layout) -> [Arc<Kernel>; 3] {
    let len = layout.limbs.len();
    let zero = procedure(Operation::Zero, layout, |builder| clear(builder, Slice::new(OUT, len)));
    let select = procedure(Operation::Select, layout, |builder| {
        let cond = builder.condition(1);
        builder.repeat(len, |builder, i| {
            let [a, b] = pair(Buffer::Param(2), Buffer::Param(3))(builder, i);
            let word = builder.select("word", cond, a, b);
            builder.store(OUT, i, word);
        });
    });
    let swap = procedure(Operation::Swap, layout, |builder| {
        let cond = builder.condition(0);
        builder.repeat(len, |builder, i| {
            let [a, b] = pair(A, B)(builder, i);
            let (new_a, new_b) = (builder.select("new_a", cond, b, a), builder.select("new_b", cond, a, b));
            builder.store(A, i, new_a);
            builder.store(B, i, new_b);
        });
    });
    [zero, select, swap]
}
