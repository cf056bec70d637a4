//! Prints a kernel's steps as Java statements, one for one and in order.
//!
//! Words and bits are both `int` or both `long`, and Java's are signed. Sums, differences, low products and
//! bitwise operators do not depend on the sign. Everything else is spelt out: right shifts are `>>>`, a 32-bit
//! word is widened by `unsigned`, and 64-bit carries come from the top bits, never from a comparison.
//!
//! Start at [`print`].

use limbsmith_ir::kernel::{Bit, Buffer, Op, Operand, ParamKind, Word};
use limbsmith_ir::{ByteOrder, Kernel, WordSize};

use super::api::literal;
use super::split::{Method, Statement};
use super::{KEYWORDS, primitive, word_type};
use crate::comment;
use crate::common::{Identifiers, operator};
use crate::functions::Functions;
use crate::liveness::Liveness;
use crate::name::camel_case;
use crate::routine::Callees;

/// The private method for `kernel`, and its parts if it is too long for one.
pub fn print(kernel: &Kernel, callees: Callees) -> String {
    let functions = callees.functions;
    let reserved = KEYWORDS.split(' ').chain(primitive::ALL.map(|primitive| primitive.name));
    let mut names = functions.identifiers(kernel, reserved, camel_case);
    let (word, live) = (word_type(kernel.word), Liveness::new(kernel));
    let params = kernel.params.iter().zip(&names.params).map(|(param, name)| {
        let kind = match param.kind {
            ParamKind::Words { .. } => format!("{word}[]"),
            ParamKind::Bytes { .. } => "byte[]".to_owned(),
            ParamKind::Condition | ParamKind::Integer => "int".to_owned(),
        };
        (kind, name.clone())
    });
    let arrays = (0..kernel.locals.len()).filter(|&index| live.mentions(Buffer::Local(index)));
    let method = Method {
        name: functions.name_of(kernel),
        word,
        params: params.collect(),
        arrays: arrays.map(|index| (names.locals[index].clone(), kernel.locals[index].len)).collect(),
        returns: kernel.result.is_some(),
        saved: names.scope.claim("saved"),
    };

    let mut printer =
        Printer { functions, size: kernel.word, live: &live, names, depth: 0, open: Statement::default() };
    let mut statements = Vec::new();
    for op in &live.steps {
        printer.step(op);
        // A comment stays with the step that follows it.
        if !matches!(op, Op::Comment(_)) {
            statements.push(std::mem::take(&mut printer.open));
        }
    }
    if let Some(result) = kernel.result {
        let cast = if kernel.word == WordSize::Bits64 { "(int) " } else { "" };
        printer.line(format!("return {cast}{};", printer.bit(result)));
        statements.push(printer.open);
    }
    match callees.summary(kernel) {
        Some(summary) => method.print_with_summary(&literal(&summary), &statements),
        None => method.print(&statements),
    }
}

struct Printer<'a> {
    functions: &'a Functions,
    size: WordSize,
    live: &'a Liveness<'a>,
    names: Identifiers,
    /// How many loops are open.
    depth: usize,
    /// What has been printed for the current step. A loop is one step.
    open: Statement,
}

impl Printer<'_> {
    fn step(&mut self, op: &Op) {
        let width = self.size.bits();
        let (variable, value) = match *op {
            Op::Load { dst, from, index } => (self.word(dst), self.names.cell(from, index)),
            Op::Store { to, index, value } => {
                return self.line(format!("{} = {};", self.names.cell(to, index), self.operand(value)));
            }
            Op::LoadBytes { dst, param, offset, count, order } => {
                let (bytes, offset) = (&self.names.params[param], self.names.index(offset));
                (self.word(dst), format!("load{}({bytes}, {offset}, {count})", suffix(order)))
            }
            Op::StoreBytes { param, offset, count, order, value } => {
                let (bytes, value) = (&self.names.params[param], self.operand(value));
                let offset = self.names.index(offset);
                return self.line(format!("store{}({bytes}, {offset}, {count}, {value});", suffix(order)));
            }
            Op::Condition { dst, param } => (self.bit(dst), format!("{} & 1", self.names.params[param])),
            Op::Integer { dst, param } => {
                let unsigned = if self.size == WordSize::Bits64 { " & 0xffffffffL" } else { "" };
                (self.word(dst), format!("{}{unsigned}", self.names.params[param]))
            }
            Op::Add { sum, carry, a, b, carry_in } => {
                return self.carrying((" + ", "carryOf"), (sum, carry), (a, b, carry_in));
            }
            Op::Sub { difference, borrow, a, b, borrow_in } => {
                return self.carrying((" - ", "borrowOf"), (difference, borrow), (a, b, borrow_in));
            }
            Op::Mul { low, high, a, b, ref addends } => return self.multiply((low, high), a, b, addends),
            Op::ShiftLeft { dst, a, bits } => (self.word(dst), format!("{} << {bits}", self.operand(a))),
            Op::ShiftRight { dst, a, bits } => (self.word(dst), format!("{} >>> {bits}", self.operand(a))),
            Op::Funnel { dst, low, high, bits } => {
                let (low, high) = (self.operand(low), self.operand(high));
                (self.word(dst), format!("({low} >>> {bits}) | ({high} << {})", width - bits))
            }
            Op::Logic { dst, op, a, b } => {
                (self.word(dst), format!("{} {} {}", self.operand(a), operator(op), self.operand(b)))
            }
            Op::Not { dst, a } => (self.word(dst), format!("~{}", self.operand(a))),
            Op::Mask { dst, bit } => (self.word(dst), format!("-{}", self.bit(bit))),
            Op::Select { dst, cond, if_set, if_clear } => {
                let (if_set, if_clear) = (self.operand(if_set), self.operand(if_clear));
                (self.word(dst), format!("choose({}, {if_set}, {if_clear})", self.bit(cond)))
            }
            Op::TestBit { dst, a, index: 0 } => (self.bit(dst), format!("{} & 1", self.operand(a))),
            Op::TestBit { dst, a, index } => {
                (self.bit(dst), format!("({} >>> {index}) & 1", self.operand(a)))
            }
            // The top bit of `a - 1` is set and that of `a` is clear only if `a` is 0.
            Op::IsZero { dst, a } => {
                (self.bit(dst), format!("(~{0} & ({0} - 1)) >>> {1}", self.operand(a), width - 1))
            }
            Op::Call { ref callee, ref args } => {
                let args: Vec<&str> = args.iter().map(|&buffer| self.names.buffer(buffer)).collect();
                return self.line(format!("{}({});", self.functions.name_of(callee), args.join(", ")));
            }
            Op::Repeat { count, ref body } => return self.repeat(count, body),
            Op::Declare { dst, value } => (self.operand(dst.into()), self.operand(value)),
            Op::Assign { dst, value } => {
                let variable = self.operand(dst.into());
                self.line(format!("{variable} = {};", self.operand(value)));
                return self.open.defines.push(variable);
            }
            Op::Comment(ref text) if self.depth > 0 => return self.line(comment::line(text)),
            Op::Comment(ref text) => return self.open.comments.push(comment::line(text)),
        };
        self.define(variable, &value);
    }

    fn repeat(&mut self, count: usize, body: &[Op]) {
        self.line(format!("for (int {0} = 0; {0} < {count}; {0}++) {{", self.names.counters[self.depth]));
        self.depth += 1;
        self.live.within(body).into_iter().for_each(|op| self.step(op));
        self.depth -= 1;
        self.line("}".to_owned());
    }

    /// An addition or a subtraction.
    fn carrying(
        &mut self,
        (operator, flag_of): (&str, &str),
        (word, flag): (Option<Word>, Option<Bit>),
        (a, b, flag_in): (Operand, Operand, Option<Bit>),
    ) {
        let rest = Some(b).filter(|&b| b != Operand::Const(0)).into_iter().chain(flag_in.map(Operand::Bit));
        let terms: Vec<Operand> = std::iter::once(a).chain(rest).collect();
        let mut total = terms.iter().map(|&term| self.operand(term)).collect::<Vec<_>>().join(operator);
        let word = self.live.word(word).map(|word| self.word(word));
        let flag = self.live.bit(flag).map(|flag| self.bit(flag));
        if let (Some(flag), WordSize::Bits32) = (&flag, self.size) {
            // Bit 32 of the wide result is the carry; after a borrow, it and all above it are set.
            let total = terms.iter().map(|&term| self.widened(term)).collect::<Vec<_>>().join(operator);
            let wide = self.define_wide(word, flag, &total);
            return self.define(flag.clone(), &format!("(int) ({wide} >>> 32) & 1"));
        }
        if let Some(word) = word {
            self.define(word.clone(), &total);
            total = word;
        }
        if let Some(flag) = flag {
            self.define(flag, &format!("{flag_of}({}, {}, {total})", self.operand(a), self.operand(b)));
        }
    }

    fn multiply(
        &mut self,
        (low, high): (Option<Word>, Option<Word>),
        a: Operand,
        b: Operand,
        addends: &[Operand],
    ) {
        let operands = [&[a, b], addends].concat();
        let total = |terms: &[String]| format!("{} * {}", terms[0], terms[1..].join(" + "));
        let low = self.live.word(low).map(|low| self.word(low));
        let high = self.live.word(high).map(|high| self.word(high));
        if let (Some(high), WordSize::Bits32) = (&high, self.size) {
            let terms: Vec<String> = operands.iter().map(|&operand| self.widened(operand)).collect();
            let wide = self.define_wide(low, high, &total(&terms));
            return self.define(high.clone(), &format!("(int) ({wide} >>> 32)"));
        }
        let terms: Vec<String> = operands.iter().map(|&operand| self.operand(operand)).collect();
        if let Some(low) = low {
            self.define(low, &total(&terms));
        }
        if let Some(high) = high {
            let primitive = ["mulHigh", "mulAddHigh", "mulAddTwoHigh"][addends.len()];
            self.define(high, &format!("{primitive}({})", terms.join(", ")));
        }
    }

    /// Defines a `long` for the two 32-bit results of a step, and `low` from it. Returns the `long`'s name.
    fn define_wide(&mut self, low: Option<String>, high: &str, value: &str) -> String {
        let wide = self.names.scope.claim(&format!("{}Wide", low.as_deref().unwrap_or(high)));
        self.line(format!("long {wide} = {value};"));
        if let Some(low) = low {
            self.define(low, &format!("(int) {wide}"));
        }
        wide
    }

    fn define(&mut self, variable: String, value: &str) {
        self.line(format!("{} {variable} = {value};", word_type(self.size)));
        self.open.defines.push(variable);
    }

    fn line(&mut self, line: String) {
        self.open.lines.push("    ".repeat(self.depth) + &line);
    }

    /// An operand, with the type of a word. A hexadecimal literal may set the sign bit.
    fn operand(&self, operand: Operand) -> String {
        let suffix =
            if self.size == WordSize::Bits64 && matches!(operand, Operand::Const(_)) { "L" } else { "" };
        self.names.operand(operand) + suffix
    }

    /// A 32-bit operand as a `long` that is not negative.
    fn widened(&self, operand: Operand) -> String {
        match operand {
            Operand::Const(_) => format!("{}L", self.operand(operand)),
            _ => format!("unsigned({})", self.operand(operand)),
        }
    }

    fn word(&self, word: Word) -> String {
        self.names.words[word.0].clone()
    }

    fn bit(&self, bit: Bit) -> String {
        self.names.bits[bit.0].clone()
    }
}

fn suffix(order: ByteOrder) -> &'static str {
    match order {
        ByteOrder::Little => "Little",
        ByteOrder::Big => "Big",
    }
}
