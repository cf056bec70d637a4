//! The kernels on blocks for any processor, and the conversions to and from limbs of 52 bits.

use limbsmith_ir::kernel::Access::{self, In, InOut, Out};
use limbsmith_ir::kernel::{Bit, Buffer, Index, Logic, Op, Operand, Param, ParamKind, Word};
use limbsmith_ir::{Kernel, WordSize};

use super::{BLOCK, Form, LIMB_BITS};

const ZERO: Operand = Operand::Const(0);

/// A kernel that is being written.
struct Writer(Kernel);

impl Writer {
    fn new<const N: usize>(name: &str, params: [(&str, usize, Access); N]) -> (Self, [Buffer; N]) {
        let param = |(name, len, access): (&str, _, _)| Param {
            name: name.into(),
            kind: ParamKind::Words { len, access },
        };
        let (locals, tables, word_names, bit_names, body) = Default::default();
        let (name, word, params) = (name.into(), WordSize::Bits64, params.map(param).into());
        let kernel = Kernel { name, word, params, locals, tables, word_names, bit_names, body, result: None };
        (Self(kernel), std::array::from_fn(Buffer::Param))
    }

    fn word(&mut self, name: &str) -> Word {
        let number = self.0.word_names.len();
        self.0.word_names.push(format!("{name}_{number}"));
        Word(number)
    }

    fn define(&mut self, name: &str, op: impl FnOnce(Word) -> Op) -> Operand {
        let word = self.word(name);
        self.0.body.push(op(word));
        Operand::Word(word)
    }

    fn load(&mut self, from: Buffer, index: impl Into<Index>) -> Operand {
        self.define("word", |dst| Op::Load { dst, from, index: index.into() })
    }

    fn store(&mut self, to: Buffer, index: impl Into<Index>, value: Operand) {
        self.0.body.push(Op::Store { to, index: index.into(), value });
    }

    /// The low and the high word of `a · b` and two addends.
    fn mul(&mut self, a: Operand, b: Operand, addends: &[Operand]) -> (Operand, Operand) {
        let (low, high) = (self.word("low"), self.word("high"));
        self.0.body.push(Op::Mul { low: Some(low), high: Some(high), a, b, addends: addends.into() });
        (Operand::Word(low), Operand::Word(high))
    }

    fn mul_low(&mut self, a: Operand, b: Operand, addends: &[Operand]) -> Operand {
        self.define("low", |low| Op::Mul { low: Some(low), high: None, a, b, addends: addends.into() })
    }

    fn mul_high(&mut self, a: Operand, b: Operand, addends: &[Operand]) -> Operand {
        self.define("high", |high| Op::Mul { low: None, high: Some(high), a, b, addends: addends.into() })
    }

    fn add(&mut self, a: Operand, b: Operand, carry_in: Option<Bit>) -> (Operand, Bit) {
        let carry = Bit(self.0.bit_names.len());
        self.0.bit_names.push(format!("carry_{}", carry.0));
        (self.define("sum", |sum| Op::Add { sum: Some(sum), carry: Some(carry), a, b, carry_in }), carry)
    }

    /// A sum that fits in a word.
    fn add_short(&mut self, a: Operand, b: Operand, carry_in: Option<Bit>) -> Operand {
        self.define("sum", |sum| Op::Add { sum: Some(sum), carry: None, a, b, carry_in })
    }

    /// A loop over the words of a block.
    fn rows(&mut self, row: impl FnOnce(&mut Self, Index)) {
        let start = self.0.body.len();
        row(self, Index::counter(0));
        let body = self.0.body.split_off(start);
        self.0.body.push(Op::Repeat { count: BLOCK, body });
    }

    /// Adds `factors · multiplier` to `window` above its lowest word, from which `carry` comes, and shifts it down a word.
    fn rest_of_row(&mut self, window: Buffer, factors: Buffer, multiplier: Operand, mut carry: Operand) {
        for index in 1..BLOCK {
            let (factor, held) = (self.load(factors, index), self.load(window, index));
            let (low, high) = self.mul(factor, multiplier, &[held, carry]);
            self.store(window, index - 1, low);
            carry = high;
        }
        self.store(window, BLOCK - 1, carry);
    }

    /// Cuts a number with digits of one width into digits of another.
    fn recut(
        &mut self,
        (inputs, from): (Vec<(Buffer, usize)>, u32),
        (outputs, to): (Vec<(Buffer, usize)>, u32),
    ) {
        let mut inputs = inputs.into_iter();
        let (mut rest, mut left) = (ZERO, 0);
        for (buffer, index) in outputs {
            let (mut digit, mut filled) = (ZERO, 0);
            while filled < to {
                if left == 0 {
                    let Some((buffer, index)) = inputs.next() else { break };
                    (rest, left) = (self.load(buffer, index), from);
                }
                let (bits, a, mut piece) = (left.min(to - filled), rest, rest);
                if bits < left {
                    let b = Operand::Const((1 << bits) - 1);
                    piece = self.define("piece", |dst| Op::Logic { dst, op: Logic::And, a, b });
                    rest = self.define("rest", |dst| Op::ShiftRight { dst, a, bits });
                }
                if filled > 0 {
                    let placed = self.define("placed", |dst| Op::ShiftLeft { dst, a: piece, bits: filled });
                    piece = self.add_short(digit, placed, None);
                }
                (digit, filled, left) = (piece, filled + bits, left - bits);
            }
            self.store(buffer, index, digit);
        }
    }
}

fn mul_add() -> Kernel {
    let params = [("t", BLOCK, InOut), ("carry", BLOCK, InOut), ("a", BLOCK, In), ("b", BLOCK, In)];
    let (mut writer, [t, window, a, b]) = Writer::new("mul_add", params);
    writer.rows(|writer, row| {
        let (factor, multiplier) = (writer.load(a, 0), writer.load(b, row));
        let addends = [writer.load(window, 0), writer.load(t, row)];
        let (low, high) = writer.mul(factor, multiplier, &addends);
        writer.store(t, row, low);
        writer.rest_of_row(window, a, multiplier, high);
    });
    writer.0
}

fn reduce() -> Kernel {
    let params = [("q", BLOCK, Out), ("carry", BLOCK, Out), ("t", BLOCK, In), ("n", BLOCK, In), ("k", 1, In)];
    let (mut writer, [q, window, t, n, k]) = Writer::new("reduce", params);
    writer.rows(|writer, row| {
        let word = writer.load(t, row);
        writer.store(window, row, word);
    });
    writer.rows(|writer, row| {
        let [lowest, factor, k] = [window, n, k].map(|buffer| writer.load(buffer, 0));
        let multiplier = writer.mul_low(lowest, k, &[]);
        writer.store(q, row, multiplier);
        let carry = writer.mul_high(factor, multiplier, &[lowest]);
        writer.rest_of_row(window, n, multiplier, carry);
    });
    writer.0
}

fn diagonal() -> Kernel {
    let params = [("t", 2 * BLOCK, InOut), ("carry", 1, InOut), ("a", BLOCK, In)];
    let (mut writer, [t, carry, a]) = Writer::new("diagonal", params);
    writer.0.body.push(Op::Comment("Add the product of each word with those above it".into()));
    let (words, mut cross) =
        (Vec::from_iter((0..BLOCK).map(|index| writer.load(a, index))), [ZERO; 2 * BLOCK]);
    for upper in 1..BLOCK {
        let mut carried = ZERO;
        for lower in 0..upper {
            let addends =
                Vec::from_iter([cross[upper + lower], carried].into_iter().filter(|&it| it != ZERO));
            (cross[upper + lower], carried) = writer.mul(words[lower], words[upper], &addends);
        }
        cross[2 * upper] = carried;
    }
    let mut top = None;
    for (index, addend) in cross.into_iter().enumerate().skip(1) {
        let word = writer.load(t, index);
        let (sum, bit) = writer.add(word, addend, top);
        writer.store(t, index, sum);
        top = Some(bit);
    }
    writer.0.body.push(Op::Comment("Double the sum, and add the square of each word".into()));
    writer.rows(|writer, row| {
        let (word, carried) = (writer.load(a, row), writer.load(carry, 0));
        let [lower, upper] = [0, 1].map(|half| writer.load(t, row * 2 + half));
        let (low, high) = writer.mul(word, word, &[lower, carried]);
        let (low, bit) = writer.add(low, lower, None);
        let (high, first) = writer.add(high, upper, Some(bit));
        let (high, second) = writer.add(high, upper, None);
        let carried = writer.add_short(Operand::Bit(first), ZERO, Some(second));
        writer.store(t, row * 2, low);
        writer.store(t, row * 2 + 1, high);
        writer.store(carry, 0, carried);
    });
    let carried = writer.load(carry, 0);
    let carried = writer.add_short(carried, top.map_or(ZERO, Operand::Bit), top);
    writer.store(carry, 0, carried);
    writer.0
}

/// Subtracts by adding to the complement.
fn scaled(name: &str, subtracts: bool) -> Kernel {
    let params = [("t", BLOCK, InOut), ("carry", 1, InOut), ("a", BLOCK, In), ("w", 1, In)];
    let (mut writer, [t, carry, a, w]) = Writer::new(name, params);
    let flip = |writer: &mut Writer, a| {
        if subtracts { writer.define("flipped", |dst| Op::Not { dst, a }) } else { a }
    };
    writer.rows(|writer, row| {
        let ([factor, word], [w, carried]) =
            ([a, t].map(|it| writer.load(it, row)), [w, carry].map(|it| writer.load(it, 0)));
        let word = flip(writer, word);
        let (low, high) = writer.mul(factor, w, &[word, carried]);
        let low = flip(writer, low);
        writer.store(t, row, low);
        writer.store(carry, 0, high);
    });
    writer.0
}

fn newton() -> Kernel {
    let (mut writer, buffers) = Writer::new("newton", [("k", 1, InOut), ("n", 1, In)]);
    let [k, n] = buffers.map(|buffer| writer.load(buffer, 0));
    let factor = writer.mul_low(k, n, &[Operand::Const(2)]);
    let next = writer.mul_low(k, factor, &[]);
    writer.store(buffers[0], 0, next);
    writer.0
}

pub fn on_blocks() -> [Kernel; 6] {
    [mul_add(), reduce(), diagonal(), scaled("add_scaled", false), scaled("sub_scaled", true), newton()]
}

fn limbs(form: Form, buffer: Buffer) -> (Vec<(Buffer, usize)>, u32) {
    ((0..form.limbs()).map(|limb| (buffer, form.cell(limb))).collect(), LIMB_BITS)
}

fn words(buffers: &[(Buffer, usize)]) -> (Vec<(Buffer, usize)>, u32) {
    (buffers.iter().flat_map(|&(buffer, len)| (0..len).map(move |index| (buffer, index))).collect(), 64)
}

pub fn split(form: Form) -> Kernel {
    let params = [("limbs", form.limbs(), Out), ("a", form.words, In)];
    let (mut writer, [out, a]) = Writer::new(&format!("split{}", form.words), params);
    writer.recut(words(&[(a, form.words)]), limbs(form, out));
    writer.0
}

pub fn join(form: Form) -> Kernel {
    let spare = form.limbs() - form.words;
    let params = [("a", form.words, Out), ("rest", spare, Out), ("limbs", form.limbs(), In)];
    let (mut writer, [a, rest, source]) = Writer::new(&format!("join{}", form.words), params);
    writer.recut(limbs(form, source), words(&[(a, form.words), (rest, spare)]));
    writer.0
}
