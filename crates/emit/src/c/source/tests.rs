//! The printer is trusted, so it is compared with the interpreter on random kernels. They use every
//! operation with every kind of operand, leave results unused, which no field does, and nest loops
//! whose variables change.

use std::process::Command;

use fastrand::Rng;
use limbsmith_ir::ByteOrder;
use limbsmith_ir::interpret::{self, Argument};
use limbsmith_ir::kernel::{Access, Bit, Index, Local, Logic, MAX_DEPTH, Operand, Variable, Word};

use super::*;

const WORDS: usize = 4;
const BYTES: usize = 16;
const STATE: Buffer = Buffer::Param(0);
const SCRATCH: Buffer = Buffer::Local(0);
const TABLE: Buffer = Buffer::Table(0);

fn boundary_word(size: WordSize, rng: &mut Rng) -> u64 {
    let (max, half) = (size.max(), 1 << (size.bits() / 2));
    [0, 1, 2, half / 2 - 1, half - 1, half, max / 2 + 1, max, rng.u64(..=max), rng.u64(..=max)]
        [rng.usize(..10)]
}

struct Generator<'a> {
    rng: &'a mut Rng,
    kernel: Kernel,
    /// The variables that are in scope, and those of them that can change.
    words: Vec<Word>,
    bits: Vec<Bit>,
    mutable: Vec<Variable>,
    /// The counts of the open loops.
    counts: Vec<usize>,
}

impl Generator<'_> {
    fn bit(&mut self) -> Bit {
        self.bits[self.rng.usize(self.bits.len().saturating_sub(3)..self.bits.len())]
    }

    fn operand(&mut self) -> Operand {
        let words = self.words.len();
        match self.rng.u8(..6) {
            0 => Operand::Const(boundary_word(self.kernel.word, self.rng)),
            1 => Operand::Bit(self.bit()),
            _ => Operand::Word(self.words[self.rng.usize(words.saturating_sub(6)..words)]),
        }
    }

    /// The names start like the field's, to provoke clashes.
    fn new_word(&mut self) -> Word {
        self.kernel.word_names.push(format!("f_w{}", self.kernel.word_names.len()));
        Word(self.kernel.word_names.len() - 1)
    }

    fn new_bit(&mut self) -> Bit {
        self.kernel.bit_names.push(format!("c{}", self.kernel.bit_names.len()));
        Bit(self.kernel.bit_names.len() - 1)
    }

    fn maybe<T>(&mut self, make: fn(&mut Self) -> T) -> Option<T> {
        (self.rng.u8(..4) > 0).then(|| make(self))
    }

    /// An index that stays below `len`, and goes up or down with some of the open loops.
    fn index(&mut self, len: usize) -> Index {
        loop {
            let mut index = Index::from(self.rng.usize(..len));
            index.strides[..self.counts.len()].fill_with(|| self.rng.isize(-2..=2));
            let extreme = |sign: isize| {
                let last = |(&count, stride): (&usize, isize)| if sign * stride > 0 { count - 1 } else { 0 };
                index.at(&self.counts.iter().zip(index.strides).map(last).collect::<Vec<_>>())
            };
            if extreme(-1).is_some() && extreme(1).is_some_and(|highest| highest < len) {
                return index;
            }
        }
    }

    fn block(&mut self, len: usize) -> Vec<Op> {
        let mut last = None;
        let step = |_| {
            let op = last.take().and_then(|last| self.upper_half(&last)).unwrap_or_else(|| self.op());
            last = Some(op.clone());
            for variable in op.definitions() {
                match variable {
                    Variable::Word(word) => self.words.push(word),
                    Variable::Bit(bit) => self.bits.push(bit),
                }
                self.mutable.extend(matches!(op, Op::Declare { .. }).then_some(variable));
            }
            op
        };
        (0..len).map(step).collect()
    }

    /// Often, the step that makes `first` part of a sum or a difference of two words.
    fn upper_half(&mut self, first: &Op) -> Option<Op> {
        let (a, b, flag) = (self.operand(), self.operand(), self.rng.bool().then(|| self.new_bit()));
        match *first {
            _ if self.rng.u8(..3) == 0 => None,
            Op::Mul { high: Some(high), .. } => Some(Op::Add {
                sum: Some(self.new_word()),
                carry: flag,
                a,
                b: Operand::Word(high),
                carry_in: None,
            }),
            Op::Add { carry: carry_in @ Some(_), carry_in: None, .. } => {
                Some(Op::Add { sum: Some(self.new_word()), carry: flag, a, b, carry_in })
            }
            Op::Sub { borrow: borrow_in @ Some(_), borrow_in: None, .. } => {
                Some(Op::Sub { difference: Some(self.new_word()), borrow: flag, a, b, borrow_in })
            }
            _ => None,
        }
    }

    fn repeat(&mut self) -> Op {
        let outside = (self.words.clone(), self.bits.clone(), self.mutable.clone());
        let (count, len) = (self.rng.usize(1..4), self.rng.usize(1..10));
        self.counts.push(count);
        let body = self.block(len);
        self.counts.pop();
        (self.words, self.bits, self.mutable) = outside;
        Op::Repeat { count, body }
    }

    /// Changes one of the latest mutable variables to `word` or `bit`, whichever it can take.
    fn assign(&mut self, word: Operand, bit: Bit) -> Op {
        let dst = self.mutable[self.rng.usize(self.mutable.len().saturating_sub(2)..self.mutable.len())];
        let value = if matches!(dst, Variable::Word(_)) { word } else { Operand::Bit(bit) };
        // Compilers warn of assigning a variable to itself.
        Op::Assign { dst, value: if value == dst.into() { Operand::Const(1) } else { value } }
    }

    fn op(&mut self) -> Op {
        let (a, b, bit, bit_in) =
            (self.operand(), self.operand(), self.bit(), self.rng.bool().then(|| self.bit()));
        let addends = (0..self.rng.u8(..3)).map(|_| self.operand()).collect();
        let size = self.kernel.word;
        let (index, bits) =
            (self.index(WORDS), [1, size.bits() - 1, self.rng.u32(1..size.bits())][self.rng.usize(..3)]);
        let (count, offset) = (self.rng.usize(1..=size.bytes()), self.index(BYTES - 7));
        let order = if self.rng.bool() { ByteOrder::Little } else { ByteOrder::Big };
        let logic = [Logic::And, Logic::Or, Logic::Xor][self.rng.usize(..3)];
        match self.rng.u8(..32) {
            0 => Op::Load { dst: self.new_word(), from: STATE, index },
            1 => Op::LoadBytes { dst: self.new_word(), param: 1, offset, count, order },
            2 => Op::StoreBytes { param: 1, offset, count, order, value: a },
            3 => Op::Add {
                sum: self.maybe(Self::new_word),
                carry: self.maybe(Self::new_bit),
                a,
                b,
                carry_in: bit_in,
            },
            4 => {
                let (difference, borrow) = (self.maybe(Self::new_word), self.maybe(Self::new_bit));
                Op::Sub { difference, borrow, a, b, borrow_in: bit_in }
            }
            5 => Op::Mul { low: self.maybe(Self::new_word), high: self.maybe(Self::new_word), a, b, addends },
            6 => Op::ShiftLeft { dst: self.new_word(), a, bits },
            7 => Op::ShiftRight { dst: self.new_word(), a, bits },
            8 => Op::Funnel { dst: self.new_word(), low: a, high: b, bits },
            9 => Op::Logic { dst: self.new_word(), op: logic, a, b },
            10 => Op::Not { dst: self.new_word(), a },
            11 => Op::Mask { dst: self.new_word(), bit },
            12 | 25 | 26 => Op::Select { dst: self.new_word(), cond: bit, if_set: a, if_clear: b },
            13 => Op::TestBit { dst: self.new_bit(), a, index: bits - u32::from(self.rng.bool()) },
            14 => Op::IsZero { dst: self.new_bit(), a },
            15 => Op::Store { to: SCRATCH, index: 0.into(), value: a },
            16 => Op::Load { dst: self.new_word(), from: SCRATCH, index: 0.into() },
            17 => Op::Load { dst: self.new_word(), from: TABLE, index },
            18 => Op::Declare { dst: self.new_word().into(), value: a },
            19 => Op::Declare { dst: self.new_bit().into(), value: Operand::Bit(bit) },
            20..23 if !self.mutable.is_empty() => self.assign(a, bit),
            23..25 if self.counts.len() < MAX_DEPTH => self.repeat(),
            _ => Op::Store { to: STATE, index, value: a },
        }
    }
}

fn random_kernel(word: WordSize, rng: &mut Rng) -> Kernel {
    let param = |name: &str, kind| Param { name: name.to_owned(), kind };
    let kernel = Kernel {
        name: "random".to_owned(),
        word,
        params: vec![
            param("state", ParamKind::Words { len: WORDS, access: Access::InOut }),
            param("bytes", ParamKind::Bytes { len: BYTES, access: Access::InOut }),
            param("cond", ParamKind::Condition),
        ],
        locals: vec![Local { name: "scratch".to_owned(), len: 1 }],
        tables: vec![Table {
            name: "mixed".to_owned(),
            about: "Any words.".to_owned(),
            words: vec![word.max(), 0, 77, word.max() / 3],
        }],
        word_names: vec!["f_opaque".to_owned()],
        bit_names: vec!["c0".to_owned()],
        body: vec![
            Op::Load { dst: Word(0), from: STATE, index: 0.into() },
            Op::Store { to: SCRATCH, index: 0.into(), value: Operand::Word(Word(0)) },
            Op::Condition { dst: Bit(0), param: 2 },
        ],
        result: None,
    };
    let len = rng.usize(1..30);
    let mut generator =
        Generator { rng, kernel, words: vec![Word(0)], bits: vec![Bit(0)], mutable: vec![], counts: vec![] };
    let steps = generator.block(len);
    generator.kernel.body.extend(steps);
    generator.kernel.result = Some(generator.bit());
    generator.kernel
}

/// The C initialiser of the state and bytes among `arguments`.
fn initialiser(arguments: &[Argument]) -> String {
    let [Argument::Words(words), Argument::Bytes(bytes), _] = arguments else { unreachable!() };
    let words: Vec<String> = words.iter().map(|word| format!("{word:#x}")).collect();
    let bytes: Vec<String> = bytes.iter().map(u8::to_string).collect();
    format!("{{{{{}}}, {{{}}}}}", words.join(", "), bytes.join(", "))
}

/// A program that exits with 0 if each of some random kernels does what the interpreter says.
fn program(size: WordSize, kernels: usize) -> String {
    let name: Name = "f".parse().unwrap();
    let (mut rng, word) = (Rng::with_seed(1), crate::c::word_type(size));
    let (mut helpers, mut functions, mut trials) = (Vec::new(), String::new(), String::new());
    for index in 0..kernels {
        let kernel = random_kernel(size, &mut rng);
        let body = body::print(&name, &kernel, Convention::Words);
        require(&name, size, &body, false, &mut helpers);
        functions +=
            &format!("static int kernel{index}({word} *state, uint8_t *bytes, int cond)\n{}", body.text);
        for cond in [false, true, false, true] {
            let words = (0..WORDS).map(|_| boundary_word(size, &mut rng)).collect();
            let bytes = (0..BYTES).map(|_| rng.u8(..)).collect();
            let mut arguments = [Argument::Words(words), Argument::Bytes(bytes), Argument::Condition(cond)];
            let before = initialiser(&arguments);
            let result = u8::from(interpret::run(&kernel, &mut arguments).unwrap());
            trials += &format!(
                "{{kernel{index}, {before}, {}, {}, {result}}},\n",
                initialiser(&arguments),
                u8::from(cond)
            );
        }
    }
    let prelude = prelude(&name, size);
    let helpers: String = helpers.into_iter().map(|helper| helper.definition).collect();
    assert!(["mac", "adc", "sbb"].iter().all(|step| functions.contains(&format!("f_{step}_wide("))));
    format!(
        "#include <stdint.h>\n#include <string.h>\n{prelude}{helpers}{functions}
        typedef struct {{ {word} state[{WORDS}]; uint8_t bytes[{BYTES}]; }} memory;
        struct trial {{ int (*kernel)({word} *, uint8_t *, int); memory is, wanted; int cond, result; }};
        static struct trial trials[] = {{\n{trials}}};
        int main(void) {{
            for (struct trial *t = trials; t != trials + sizeof trials / sizeof *t; t++)
                if (t->kernel(t->is.state, t->is.bytes, t->cond) != t->result
                    || memcmp(t->is.state, t->wanted.state, sizeof t->is.state)
                    || memcmp(t->is.bytes, t->wanted.bytes, sizeof t->is.bytes))
                    return 1;
            return 0;
        }}\n"
    )
}

fn compare_with_the_interpreter(size: WordSize) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("kernels.c"), program(size, 1000)).unwrap();
    for compiler in [
        "gcc -O0 -fsanitize=undefined -fno-sanitize-recover=all",
        "clang -DF_NO_BUILTINS",
        "clang -O1 -DF_NO_INT128",
    ] {
        let script = format!("{compiler} -Wall -Wextra -Wpedantic -Wshadow -Werror kernels.c && ./a.out");
        let status = Command::new("sh").args(["-c", &script]).current_dir(&folder).status().unwrap();
        assert!(status.success(), "{compiler}");
    }
}

#[test]
fn printed_kernels_agree_with_the_interpreter() {
    [WordSize::Bits32, WordSize::Bits64].into_iter().for_each(compare_with_the_interpreter);
}
