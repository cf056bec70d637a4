//! The kernels that all programs share: masked look-ups, and the digits of a scalar.
//!
//! `lean/Limbsmith/Check/Crypto/Words.lean` checks them case by case. It follows an entry through masks and sums, and
//! a scalar's bits through one shift and one mask.

use std::collections::HashMap;

use limbsmith_blocks::{Access, Buffer, Builder, Target, Type, Value};
use limbsmith_ir::crypto::{Code, Task};
use limbsmith_ir::{ByteOrder, Kernel, WordSize};

/// A task of `lean/Limbsmith/Spec/Crypto/Tasks/Words.lean`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants describe their fields")]
pub enum Word {
    /// One of `entries` of `size` words, numbered from `first`. A lower index gives zeros or, if `keeps`, no change.
    Lookup { entries: usize, size: usize, first: usize, keeps: bool },
    /// The low `count` digits of `window` bits, of a scalar of `words` words.
    Digits { words: usize, window: usize, count: usize },
    /// Booth's digits, as magnitudes and signs.
    SignedDigits { words: usize, window: usize, count: usize },
    /// Odd digits, as indices and signs.
    OddDigits { words: usize, window: usize, count: usize },
    /// Whether each bit differs from the one below, once bit `high` is set and all above it or below `low` are cleared.
    BitChanges { words: usize, low: usize, high: usize },
    /// The low bits of a number in bytes.
    LowBits { bytes: usize, bits: usize },
}

impl Word {
    /// What Lean calls it.
    pub fn task(self) -> Task {
        let (name, numbers) = match self {
            Self::Lookup { entries, size, first, keeps } => {
                ("lookup", vec![entries, size, first, keeps.into()])
            }
            Self::Digits { words, window, count } => ("digits", vec![words, window, count]),
            Self::SignedDigits { words, window, count } => ("signed_digits", vec![words, window, count]),
            Self::OddDigits { words, window, count } => ("odd_digits", vec![words, window, count]),
            Self::BitChanges { words, low, high } => ("bit_changes", vec![words, low, high]),
            Self::LowBits { bytes, bits } => ("low_bits", vec![bytes, bits]),
        };
        Task { family: "words", name, numbers }
    }

    /// The name of its function, which no other has.
    pub fn name(self) -> String {
        match self {
            Self::Lookup { entries, size, first, keeps } => {
                format!("{}_{entries}x{size}_from_{first}", if keeps { "replace" } else { "lookup" })
            }
            Self::Digits { words, window, count }
            | Self::SignedDigits { words, window, count }
            | Self::OddDigits { words, window, count } => {
                format!("{}_{count}x{window}_of_{words}", self.task().name)
            }
            Self::BitChanges { words, low, high } => format!("bit_changes_{low}_to_{high}_of_{words}"),
            Self::LowBits { bytes, bits } => format!("low_bits_{bits}_of_{bytes}"),
        }
    }

    /// Its portable kernel.
    pub fn portable(self) -> Code {
        let b = Builder::new(&self.name(), Target::Portable);
        match self {
            Self::Lookup { entries, size, first, keeps } => lookup(&b, entries, size, first, keeps),
            Self::Digits { words, window, count } => {
                recode(&b, ["digits"], words, count, |scalar, i| [scalar.bits(window * i, window)]);
            }
            Self::SignedDigits { words, window, count } => {
                recode(&b, ["magnitudes", "signs"], words, count, |scalar, i| scalar.signed_digit(window, i));
            }
            Self::OddDigits { words, window, count } => {
                recode(&b, ["indices", "signs"], words, count, |scalar, i| {
                    scalar.odd_digit(window, i, i + 1 == count)
                });
            }
            Self::BitChanges { words, low, high } => recode(&b, ["changes"], words, high + 2, |scalar, i| {
                let mut bit = |i| match (low..high).contains(&i) {
                    true => scalar.bits(i, 1),
                    false => scalar.constant((i == high).into()),
                };
                [if i == 0 { bit(0) } else { b.xor(bit(i), bit(i - 1)) }]
            }),
            Self::LowBits { bytes, bits } => return Code::Portable(low_bits(self.name(), bytes, bits)),
        }
        b.compile()
    }

    /// Its kernel for AVX2, if it is a look-up whose entries fill a vector.
    pub fn avx2(self) -> Option<Code> {
        let Self::Lookup { entries, size: size @ 4.., first, keeps } = self else { return None };
        let b = Builder::new(&self.name(), Target::Avx2);
        lookup(&b, entries, size, first, keeps);
        Some(b.compile())
    }
}

/// The most sums that one pass over a table keeps. With the index, the counter, its step and a mask, they fit the registers.
const SUMS: usize = 10;

/// Masks every entry by whether its number is the index, and adds them up. A last vector may overlap the one before.
fn lookup(b: &Builder, entries: usize, size: usize, first: usize, keeps: bool) {
    let out = b.words("out", 64, size, if keeps { Access::InOut } else { Access::Out });
    let table = b.words("table", 64, entries * size, Access::In);
    let index = b.words("index", 64, 1, Access::In);
    let ty = b.target().widest(64);
    let is_portable = ty.is_scalar();
    let index = b.hold(if is_portable { b.load(ty, index.at(0)) } else { b.load_splat(ty, index.at(0)) });
    let offsets = Vec::from_iter((0..size).step_by(ty.lanes()).map(|word| 8 * word.min(size - ty.lanes())));
    let (one, zero) = (b.hold(b.splat(ty, 1)), b.splat(ty, 0));
    let unrolled = if !is_portable && entries.is_multiple_of(2) { 2 } else { 1 };

    for offsets in offsets.chunks(offsets.len().div_ceil(offsets.len().div_ceil(SUMS))) {
        let lower = (0..first).filter(|_| keeps).map(|number| b.equal(index, b.splat(ty, number as u64)));
        let kept = lower.reduce(|all, mask| b.add(all, mask));
        let start = |&offset: &usize| kept.map_or(zero, |mask| b.and(mask, b.load(ty, out.at(offset))));
        let mut state = Vec::from_iter(offsets.iter().map(start));
        state.push(b.splat(ty, first as u64));
        let sums = b.repeat(entries / unrolled, state, |round, mut state| {
            for entry in 0..unrolled {
                let (number, sums) = state.split_last_mut().expect("the state ends in the entry's number");
                let mask = b.named(b.equal(index, *number), "mask");
                *number = b.add(*number, one);
                for (sum, &offset) in sums.iter_mut().zip(offsets) {
                    let place = table.at((round * unrolled + entry) * (8 * size) + offset);
                    *sum = b.add(*sum, b.and(mask, b.load(ty, place)));
                }
            }
            state
        });
        offsets.iter().zip(sums).for_each(|(&offset, sum)| b.store(out.at(offset), sum));
    }
}

/// The language of blocks has no cells of one byte, so this is written step by step.
fn low_bits(name: String, bytes: usize, bits: usize) -> Kernel {
    use limbsmith_ir::kernel::{Access, Logic, Op, Operand, Param, ParamKind, Word};
    let order = ByteOrder::Little;
    let step = |i: usize| {
        let (byte, kept, offset) = (Word(2 * i), Word(2 * i + 1), i.into());
        let mask = Operand::Const((1 << bits.saturating_sub(8 * i).min(8)) - 1);
        [
            Op::LoadBytes { dst: byte, param: 1, offset, count: 1, order },
            Op::Logic { dst: kept, op: Logic::And, a: Operand::Word(byte), b: mask },
            Op::StoreBytes { param: 0, offset, count: 1, order, value: Operand::Word(kept) },
        ]
    };
    let param =
        |name: &str, access| Param { name: name.into(), kind: ParamKind::Bytes { len: bytes, access } };
    Kernel {
        name,
        word: WordSize::Bits64,
        params: vec![param("out", Access::Out), param("number", Access::In)],
        locals: Vec::new(),
        tables: Vec::new(),
        word_names: (0..bytes).flat_map(|i| [format!("byte{i}"), format!("kept{i}")]).collect(),
        bit_names: Vec::new(),
        body: (0..bytes).flat_map(step).collect(),
        result: None,
    }
}

/// Writes `digit`'s results for each position to the outputs of these names.
fn recode<const N: usize>(
    b: &Builder,
    names: [&str; N],
    words: usize,
    count: usize,
    digit: impl Fn(&mut Scalar, usize) -> [Value; N],
) {
    let outputs = names.map(|name| b.words(name, 64, count, Access::Out));
    let cells = b.words("scalar", 64, words, Access::In);
    let mut scalar =
        Scalar { b, ty: b.target().widest(64), cells, words, loaded: HashMap::new(), known: HashMap::new() };
    for i in 0..count {
        outputs
            .iter()
            .zip(digit(&mut scalar, i))
            .for_each(|(output, value)| b.store(output.at(8 * i), value));
    }
}

/// A scalar, and what has been read of it.
struct Scalar<'a> {
    b: &'a Builder,
    ty: Type,
    cells: Buffer,
    words: usize,
    loaded: HashMap<usize, Value>,
    known: HashMap<(usize, usize), Value>,
}

impl Scalar<'_> {
    fn constant(&self, value: u64) -> Value {
        self.b.splat(self.ty, value)
    }

    /// `count` bits from `start`. Those beyond the scalar are 0.
    fn bits(&mut self, start: usize, count: usize) -> Value {
        let (b, word, shift) = (self.b, start / 64, start % 64);
        if word >= self.words || count == 0 {
            return self.constant(0);
        } else if let Some(&known) = self.known.get(&(start, count)) {
            return known;
        }
        let low = count.min(64 - shift);
        let cell = *self
            .loaded
            .entry(word)
            .or_insert_with(|| b.named(b.load(self.ty, self.cells.at(8 * word)), "word"));
        let shifted = if shift == 0 { cell } else { b.shr(cell, shift as u32) };
        let mut value = b.and(shifted, self.constant((1 << low) - 1));
        if low < count && word + 1 < self.words {
            value = b.or(value, b.shl(self.bits(start + low, count - low), low as u32));
        }
        self.known.insert((start, count), value);
        value
    }

    /// A digit and the bit below it, complemented if its top bit is set, are twice the magnitude or one less.
    fn signed_digit(&mut self, window: usize, i: usize) -> [Value; 2] {
        let b = self.b;
        let bits =
            if i == 0 { b.shl(self.bits(0, window), 1) } else { self.bits(window * i - 1, window + 1) };
        let sign = b.shr(bits, window as u32);
        let folded = b.and(b.xor(bits, b.sub(self.constant(0), sign)), self.constant((1 << window) - 1));
        [b.shr(b.add(folded, self.constant(1)), 1), sign]
    }

    /// The digit is negative if the top bit of its window is clear, and then the index counts down.
    fn odd_digit(&mut self, window: usize, i: usize, is_last: bool) -> [Value; 2] {
        let b = self.b;
        let index = self.bits(window * i + 1, window - 1);
        if is_last {
            return [index, self.constant(0)];
        }
        let sign = b.xor(self.bits(window * (i + 1), 1), self.constant(1));
        let flip = b.and(b.sub(self.constant(0), sign), self.constant((1 << (window - 1)) - 1));
        [b.xor(index, flip), sign]
    }
}
