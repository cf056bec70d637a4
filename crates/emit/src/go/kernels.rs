//! Prints each kernel as a function, with its steps in order.
//!
//! Go's compiler stops inlining helpers in a large function, so a step calls nothing but the intrinsics of
//! `math/bits`. Carries are whole words, as those take them. The compiler has no 32-bit intrinsics for carries,
//! so 32-bit steps go through a `uint64`. It does not turn masks into branches, so there is no barrier.
//!
//! Start at [`print`].

use limbsmith_ir::kernel::{Bit, Buffer, Index, Op, Operand, Param, ParamKind, Word};
use limbsmith_ir::{ByteOrder, Kernel, WordSize};

use super::KEYWORDS;
use crate::comment;
use crate::common::{Identifiers, operator};
use crate::functions::{Functions, table_rows};
use crate::liveness::Liveness;
use crate::name::camel_case;
use crate::routine::Callees;

/// Holds a result of two 32-bit words, until the next statement splits it.
const WIDE: &str = "wide";
/// Holds the carry from the low word of a product, until the next statement adds it to the high word.
const SPILL: &str = "spill";
const RESERVED: [&str; 7] = [WIDE, SPILL, "bits", "byte", "int", "uint32", "uint64"];

pub fn print(callees: Callees, package: &str) -> String {
    let Callees { field, functions } = callees;
    let (mut definitions, mut uses_bits) = (String::new(), false);
    for (name, table) in functions.tables() {
        let size = field.layout().word;
        let (about, rows) = (comment::line(&table.about), table_rows(table, size, "\t", ""));
        definitions +=
            &format!("\n{about}\nvar {name} = [{}]uint{}{{\n{rows}}}\n", table.words.len(), size.bits());
    }
    for function in functions.iter() {
        let kernel = &function.kernel;
        let mut printer = Printer {
            kernel,
            functions,
            live: &Liveness::new(kernel),
            names: functions.identifiers(kernel, KEYWORDS.split(' ').chain(RESERVED), camel_case),
            depth: 0,
            word_type: format!("uint{}", kernel.word.bits()),
            scratch: None,
            uses_bits: &mut uses_bits,
            text: String::new(),
        };
        let about = callees.summary(kernel).map(|summary| comment::line(&summary) + "\n").unwrap_or_default();
        definitions += &format!("\n{about}func {}{}", function.name, printer.function());
    }
    let import = if uses_bits { "\nimport \"math/bits\"\n" } else { "" };
    format!(
        "// The word-level programs that were proved, step by step. {package}.go has the contracts.\n\n\
         package {package}\n{import}{definitions}"
    )
}

struct Printer<'a> {
    kernel: &'a Kernel,
    functions: &'a Functions,
    live: &'a Liveness<'a>,
    names: Identifiers,
    /// How many loops are open.
    depth: usize,
    word_type: String,
    /// [`WIDE`] or [`SPILL`], if a step has used it.
    scratch: Option<&'static str>,
    uses_bits: &'a mut bool,
    text: String,
}

impl Printer<'_> {
    /// The function's definition, from the parenthesis after its name.
    fn function(&mut self) -> String {
        let Self { kernel, live, .. } = *self;
        live.steps.iter().for_each(|op| self.step(op));
        if let Some(result) = kernel.result {
            self.line(&format!("return int({})", self.names.bits[result.0]));
        }
        let word = &self.word_type;
        let mut variables = String::from_iter(self.scratch.map(|name| format!("\tvar {name} uint64\n")));
        for (index, local) in kernel.locals.iter().enumerate() {
            if live.mentions(Buffer::Local(index)) {
                variables += &format!("\tvar {} [{}]{word}\n", self.names.locals[index], local.len);
            }
        }
        let declare = |(param, name): (&Param, &String)| match param.kind {
            ParamKind::Words { len, .. } => format!("{name} *[{len}]{word}"),
            ParamKind::Bytes { len, .. } => format!("{name} *[{len}]byte"),
            ParamKind::Condition => format!("{name} int"),
            ParamKind::Integer => format!("{name} uint32"),
        };
        let parameters: Vec<String> = kernel.params.iter().zip(&self.names.params).map(declare).collect();
        let returns = if kernel.result.is_some() { " int" } else { "" };
        format!("({}){returns} {{\n{variables}{}}}\n", parameters.join(", "), self.text)
    }

    fn step(&mut self, op: &Op) {
        let (word_type, width) = (&self.word_type, self.kernel.word.bits());
        let (variable, value) = match *op {
            Op::Load { dst, from, index } => (self.word(dst), self.cell(from, index)),
            Op::Store { to, index, value } => {
                return self.line(&format!("{} = {}", self.cell(to, index), self.argument(value)));
            }
            Op::LoadBytes { dst, param, offset, count, order } => {
                // The compiler merges these into one load.
                let byte = |(at, shift)| match shift {
                    0 => format!("{word_type}({})", self.cell(Buffer::Param(param), at)),
                    _ => format!("{word_type}({})<<{shift}", self.cell(Buffer::Param(param), at)),
                };
                let bytes: Vec<String> = byte_places(offset, count, order).map(byte).collect();
                let lines: Vec<String> = bytes.chunks(4).map(|bytes| bytes.join(" | ")).collect();
                (self.word(dst), lines.join(&format!(" |\n\t{}", self.indent())))
            }
            Op::StoreBytes { param, offset, count, order, value } => {
                return self.store_bytes(param, byte_places(offset, count, order), value);
            }
            Op::Condition { dst, param } => {
                (self.bit(dst), format!("{word_type}({}) & 1", self.names.params[param]))
            }
            Op::Integer { dst, param } => {
                (self.word(dst), format!("{word_type}({})", self.names.params[param]))
            }
            Op::Add { sum, carry, a, b, carry_in } => {
                return self.carrying(Sign::Plus, (sum, carry), (a, b, carry_in));
            }
            Op::Sub { difference, borrow, a, b, borrow_in } => {
                return self.carrying(Sign::Minus, (difference, borrow), (a, b, borrow_in));
            }
            Op::Mul { low, high, a, b, ref addends } => return self.multiply((low, high), a, b, addends),
            Op::ShiftLeft { dst, a, bits } => (self.word(dst), format!("{} << {bits}", self.term(a))),
            Op::ShiftRight { dst, a, bits } => (self.word(dst), format!("{} >> {bits}", self.term(a))),
            Op::Funnel { dst, low, high, bits } => (
                self.word(dst),
                format!("{}>>{bits} | {}<<{}", self.term(low), self.term(high), width - bits),
            ),
            Op::Logic { dst, op, a, b } => {
                (self.word(dst), format!("{} {} {}", self.term(a), operator(op), self.argument(b)))
            }
            Op::Not { dst, a } => (self.word(dst), format!("^{}", self.term(a))),
            Op::Mask { dst, bit } => (self.word(dst), format!("-{}", self.bit(bit))),
            Op::Select { dst, cond, if_set, if_clear } => {
                let (mask, set, clear) = (self.bit(cond), self.argument(if_set), self.argument(if_clear));
                (self.word(dst), format!("{clear} ^ (-{mask} & ({set} ^ {clear}))"))
            }
            Op::TestBit { dst, a, index: 0 } => (self.bit(dst), format!("{} & 1", self.term(a))),
            Op::TestBit { dst, a, index } => (self.bit(dst), format!("({} >> {index}) & 1", self.term(a))),
            // The top bit of `a - 1` is set and that of `a` is clear only if `a` is 0.
            Op::IsZero { dst, a } => {
                (self.bit(dst), format!("(({0} - 1) &^ {0}) >> {1}", self.term(a), width - 1))
            }
            Op::Call { ref callee, ref args } => {
                let pass = |&buffer: &Buffer| match buffer {
                    Buffer::Local(_) | Buffer::Table(_) => format!("&{}", self.names.buffer(buffer)),
                    Buffer::Param(_) => self.names.buffer(buffer).to_owned(),
                };
                let arguments: Vec<String> = args.iter().map(pass).collect();
                return self.line(&format!("{}({})", self.functions.name_of(callee), arguments.join(", ")));
            }
            Op::Repeat { count, ref body } => return self.repeat(count, body),
            Op::Declare { dst, value } => (self.argument(dst.into()), self.term(value)),
            Op::Assign { dst, value } => {
                return self.line(&format!("{} = {}", self.argument(dst.into()), self.argument(value)));
            }
            Op::Comment(ref text) => {
                self.text += comment::gap_after(&self.text);
                return self.line(&comment::line(text));
            }
        };
        self.line(&format!("{variable} := {value}"));
    }

    fn repeat(&mut self, count: usize, body: &[Op]) {
        self.line(&format!("for {0} := 0; {0} < {count}; {0}++ {{", self.names.counters[self.depth]));
        self.depth += 1;
        self.live.within(body).into_iter().for_each(|op| self.step(op));
        self.depth -= 1;
        self.line("}");
    }

    fn store_bytes(&mut self, param: usize, places: impl Iterator<Item = (Index, usize)>, value: Operand) {
        for (at, shift) in places {
            let byte = match value {
                // Go refuses to truncate a constant.
                Operand::Const(constant) => ((constant >> shift) as u8).to_string(),
                _ if shift == 0 => format!("byte({})", self.argument(value)),
                _ => format!("byte({} >> {shift})", self.argument(value)),
            };
            self.line(&format!("{} = {byte}", self.cell(Buffer::Param(param), at)));
        }
    }

    /// An addition or a subtraction.
    fn carrying(
        &mut self,
        sign: Sign,
        (word, flag): (Option<Word>, Option<Bit>),
        (a, b, flag_in): (Operand, Operand, Option<Bit>),
    ) {
        let word = self.live.word(word).map(|word| self.word(word));
        let flag = self.live.bit(flag).map(|flag| self.bit(flag));
        let flag_in = flag_in.map(Operand::Bit);
        let (operator, intrinsic, flag_place) = match sign {
            Sign::Plus => (" + ", "Add64", 32),
            Sign::Minus => (" - ", "Sub64", 63),
        };
        // An intrinsic takes its carry from the processor's flag, where a plain sum would need a register.
        if self.kernel.word == WordSize::Bits64 && (flag.is_some() || flag_in.is_some()) {
            let arguments =
                [a, b, flag_in.unwrap_or(Operand::Const(0))].map(|operand| self.argument(operand));
            return self.intrinsic([word, flag], ":=", intrinsic, &arguments);
        }
        let rest = Some(b).filter(|&b| b != Operand::Const(0)).into_iter().chain(flag_in);
        match (word, flag) {
            (word, Some(flag)) => {
                let terms: Vec<String> =
                    std::iter::once(a).chain(rest).map(|term| self.widened(term)).collect();
                self.split(word, flag, flag_place, &terms.join(operator));
            }
            (Some(word), None) => {
                let rest: String = rest.map(|term| format!("{operator}{}", self.argument(term))).collect();
                self.line(&format!("{word} := {}{rest}", self.term(a)));
            }
            (None, None) => {}
        }
    }

    fn multiply(
        &mut self,
        (low, high): (Option<Word>, Option<Word>),
        a: Operand,
        b: Operand,
        addends: &[Operand],
    ) {
        let [low, high] = [low, high].map(|word| self.live.word(word).map(|word| self.word(word)));
        let expression = |spell: fn(&Self, Operand) -> String| {
            let times = if addends.is_empty() { " * " } else { "*" };
            let addends: String =
                addends.iter().map(|&addend| format!(" + {}", spell(self, addend))).collect();
            format!("{}{times}{}{addends}", spell(self, a), spell(self, b))
        };
        match (low, high) {
            (None, None) => {}
            (Some(low), None) => self.line(&format!("{low} := {}", expression(Self::term))),
            (low, Some(high)) if self.kernel.word == WordSize::Bits32 => {
                self.split(low, high, 32, &expression(Self::widened));
            }
            (low, Some(high)) => {
                // The addends need the low word, even if nothing else does.
                let low = low
                    .or_else(|| (!addends.is_empty()).then(|| self.names.scope.claim(&format!("{high}Low"))));
                self.intrinsic(
                    [Some(high.clone()), low.clone()],
                    ":=",
                    "Mul64",
                    &[a, b].map(|factor| self.argument(factor)),
                );
                for &addend in addends {
                    self.scratch = Some(SPILL);
                    let arguments = [low.clone().unwrap_or_default(), self.argument(addend), "0".into()];
                    self.intrinsic([low.clone(), Some(SPILL.into())], "=", "Add64", &arguments);
                    self.intrinsic(
                        [Some(high.clone()), None],
                        "=",
                        "Add64",
                        &[high.clone(), "0".into(), SPILL.into()],
                    );
                }
            }
        }
    }

    /// Defines `low` as the low word of the 64-bit `value`, and `high` as its bits from `place` up.
    fn split(&mut self, low: Option<String>, high: String, place: u32, value: &str) {
        self.scratch = Some(WIDE);
        self.line(&format!("{WIDE} = {value}"));
        self.line(&match low {
            Some(low) => format!("{low}, {high} := uint32({WIDE}), uint32({WIDE}>>{place})"),
            None => format!("{high} := uint32({WIDE} >> {place})"),
        });
    }

    fn intrinsic(
        &mut self,
        results: [Option<String>; 2],
        assignment: &str,
        name: &str,
        arguments: &[String],
    ) {
        *self.uses_bits = true;
        let results = results.map(|result| result.unwrap_or_else(|| "_".into()));
        self.line(&format!("{} {assignment} bits.{name}({})", results.join(", "), arguments.join(", ")));
    }

    fn line(&mut self, statement: &str) {
        self.text += &format!("{}{statement}\n", self.indent());
    }

    fn indent(&self) -> String {
        "\t".repeat(1 + self.depth)
    }

    /// gofmt leaves no space within an index.
    fn cell(&self, buffer: Buffer, index: Index) -> String {
        self.names.cell(buffer, index).replace(' ', "")
    }

    /// An operand whose type the context gives.
    fn argument(&self, operand: Operand) -> String {
        self.names.operand(operand)
    }

    /// An operand where a bare constant could be an `int`.
    fn term(&self, operand: Operand) -> String {
        let text = self.argument(operand);
        if matches!(operand, Operand::Const(_)) { format!("{}({text})", self.word_type) } else { text }
    }

    fn widened(&self, operand: Operand) -> String {
        format!("uint64({})", self.argument(operand))
    }

    fn word(&self, word: Word) -> String {
        self.names.words[word.0].clone()
    }

    fn bit(&self, bit: Bit) -> String {
        self.names.bits[bit.0].clone()
    }
}

#[derive(Clone, Copy)]
enum Sign {
    Plus,
    Minus,
}

/// The index of each of `count` bytes at `offset`, and how many bits up it lies in their integer.
pub fn byte_places(offset: Index, count: usize, order: ByteOrder) -> impl Iterator<Item = (Index, usize)> {
    (0..count).map(move |rank| match order {
        ByteOrder::Little => (offset + rank, 8 * rank),
        ByteOrder::Big => (offset + (count - 1 - rank), 8 * rank),
    })
}
