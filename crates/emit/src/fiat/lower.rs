//! Turns a kernel's steps into statements, in order, so that loads and stores alias as they were proved to.
//!
//! As in the other printers, every mask, and every bit that is used for anything but a sum, passes through a
//! barrier in the languages that have one.
//!
//! Start at [`function`].

use std::collections::HashMap;

use limbsmith_checker::fiat::Proved;
use limbsmith_ir::fiat::Type;
use limbsmith_ir::kernel::{Access, Bit, Buffer, Logic, Op, Operand, Word};
use limbsmith_ir::{ByteOrder, Layout};

use super::style::Style;
use super::tree::{BYTE, Expr, Function, Operator, Param, Statement, Variable, drop_unread, ones};
use super::words::Builder;
use super::{Error, Language, comments};
use crate::common::{Identifiers, Scope};
use crate::double::{Double, Doubles, Term};
use crate::liveness::Liveness;

/// With some of C++, as which the C is often compiled.
const C_KEYWORDS: &str = "asm auto break case char const continue default do double else enum extern float for \
    goto if inline int long register restrict return short signed sizeof static struct switch typedef union \
    unsigned void volatile while \
    and bool class delete false new not or this true xor";

/// What printed functions mention besides keywords and names with the file's prefix.
const MENTIONED: &str = "bits uint8 uint32 uint64 add_carry sub_borrow mul_add opaque";

pub fn keywords(language: Language) -> impl Iterator<Item = &'static str> {
    let keywords = match language {
        Language::C | Language::Json => C_KEYWORDS,
        Language::Rust => crate::rust::KEYWORDS,
        Language::Go => crate::go::KEYWORDS,
        Language::Java => crate::java::KEYWORDS,
        Language::Zig => crate::zig::body::RESERVED,
    };
    keywords.split(' ')
}

/// A scope in which `functions`, and all that a body may need to mention, are taken.
pub fn scope(style: &Style, functions: impl Iterator<Item = String>) -> Scope {
    Scope::new(keywords(style.language).chain(MENTIONED.split(' ')).map(String::from).chain(functions))
}

/// Zig lets no variable take the name of an integer type, such as `u1`.
fn respell(language: Language, name: &str) -> String {
    let is_type = name.strip_prefix(['u', 'i']).is_some_and(|bits| bits.parse::<u32>().is_ok());
    if is_type && language == Language::Zig { format!("{name}_") } else { name.to_owned() }
}

pub fn function(style: &Style, layout: &Layout, proved: &Proved, scope: Scope) -> Result<Function, Error> {
    let (kernel, operation) = (proved.kernel(), proved.operation());
    let live = Liveness::new(kernel);
    let names = Identifiers::new(kernel, scope, |name| respell(style.language, name));
    let declare = |(index, param): (usize, limbsmith_ir::fiat::Param)| {
        let width = match param.declared {
            Type::Bit => style.bit(),
            Type::Bytes => style.byte(),
            _ => style.word,
        };
        Param {
            variable: Variable { name: names.params[index].clone(), width },
            is_output: param.access != Access::In,
            is_array: !matches!(param.declared, Type::Bit | Type::Word),
            named: style.named(param.declared),
            max: param.max,
            is_used: live.mentions(Buffer::Param(index)),
        }
    };
    let params: Vec<Param> = operation.params(layout).into_iter().enumerate().map(declare).collect();
    let plan = style.plan(operation, layout);
    let builder = Builder::new(style, plan, names.scope.clone());
    let mut lowering =
        Lowering { style, live: &live, names: &names, params: &params, bits: HashMap::new(), builder };
    let (doubles, mut steps) = (Doubles::new(kernel, &live), live.steps.iter().peekable());
    while let Some(op) = steps.next() {
        match steps.peek().filter(|_| plan.keeps_wide).and_then(|next| doubles.fuse(op, next)) {
            Some(double) => {
                steps.next();
                lowering.double(double);
            }
            None => lowering.step(op).ok_or_else(|| Error::Kernel(kernel.name.clone()))?,
        }
    }
    let Builder { mut body, has_barrier, .. } = lowering.builder;
    drop_unread(&mut body);

    let name = style.function_name(&operation.name(), style.options.all_static);
    Ok(Function {
        comment: comments::contract(style, &name, layout, operation)?,
        name,
        is_primitive: false,
        is_private: style.options.all_static,
        is_inline: style.options.inline,
        params,
        body,
        has_barrier,
    })
}

struct Lowering<'a> {
    style: &'a Style<'a>,
    live: &'a Liveness<'a>,
    names: &'a Identifiers,
    params: &'a [Param],
    /// The variable of each bit so far. Its type depends on what defined it.
    bits: HashMap<Bit, Variable>,
    builder: Builder<'a>,
}

impl<'a> Lowering<'a> {
    /// Gives `None` for a step that these printers do not take.
    fn step(&mut self, op: &Op) -> Option<()> {
        let Self { names, params, .. } = *self;
        let (width, top) = (self.style.word, self.style.word - 1);
        match *op {
            Op::Load { dst, from: Buffer::Param(param), index } => {
                // A word that is written is passed by a pointer, which is never read.
                let param = Some(&params[param]).filter(|param| param.is_array || !param.is_output)?;
                self.define(dst, param.read(index.fixed()?), false);
            }
            Op::Store { to: Buffer::Param(param), index, value } => {
                self.builder
                    .body
                    .push(Statement::Store(params[param].place(index.fixed()?), self.term(value)));
            }
            Op::LoadBytes { dst, param, offset, count, order } => {
                let byte = |(at, shift)| self.only_byte(params[param].read(at).cast(width)) << shift;
                let value =
                    byte_places(offset.fixed()?, count, order).map(byte).reduce(|low, high| low | high)?;
                self.define(dst, value, false);
            }
            Op::StoreBytes { param, offset, count, order, value } => {
                for (at, shift) in byte_places(offset.fixed()?, count, order) {
                    let byte = match value {
                        // Go refuses to truncate a constant.
                        Operand::Const(constant) => self.builder.constant((constant >> shift) & ones(BYTE)),
                        _ => self.only_byte(self.term(value) >> shift),
                    };
                    self.builder
                        .body
                        .push(Statement::Store(params[param].place(at), byte.cast(self.style.byte())));
                }
            }
            Op::Condition { dst, param } => {
                let condition = self.builder.condition(params[param].read(0));
                self.define_bit(dst, condition)
            }
            Op::Add { sum, carry, a, b, carry_in } => {
                self.carrying(Operator::Add, (sum, carry), [a, b], carry_in)
            }
            Op::Sub { difference, borrow, a, b, borrow_in } => {
                self.carrying(Operator::Sub, (difference, borrow), [a, b], borrow_in);
            }
            Op::Mul { low, high, a, b, ref addends } => {
                let factors = [self.factor(a), self.factor(b)];
                let addends = addends.iter().map(|&addend| self.term(addend)).collect();
                self.builder.multiply([self.result(low), self.result(high)], factors, addends);
            }
            Op::ShiftLeft { dst, a, bits } => {
                let word = self.factor(a);
                self.define(dst, self.shifted_left(word, bits), bits == top);
            }
            Op::ShiftRight { dst, a, bits } => {
                let value = self.factor(a) >> u64::from(bits);
                self.define(dst, value, bits == top);
            }
            Op::Funnel { dst, low, high, bits } => {
                let (low, high) = (self.factor(low), self.factor(high));
                self.define(dst, self.funnel(low, high, bits), false);
            }
            Op::Logic { dst, op, a, b } => {
                let is_one_bit =
                    |operand| matches!(operand, Operand::Const(value) if u64::is_power_of_two(value));
                let (left, right) = (self.factor(a), self.factor(b));
                match op {
                    Logic::And => self.define(dst, left & right, is_one_bit(a) || is_one_bit(b)),
                    Logic::Or => self.define(dst, left | right, false),
                    Logic::Xor => self.define(dst, self.builder.xor(left, right), false),
                }
            }
            Op::Not { dst, a } => {
                let value = !self.factor(a);
                self.define(dst, value, false);
            }
            Op::Mask { dst, bit } => self.builder.mask(&names.words[dst.0], &self.bits[&bit]),
            Op::Select { dst, cond, if_set, if_clear } => {
                let choices = [self.term(if_clear), self.term(if_set)];
                self.builder.select(&names.words[dst.0], &self.bits[&cond], choices);
            }
            Op::TestBit { dst, a, index } => self.define_bit(dst, (self.term(a) >> u64::from(index)) & 1),
            Op::IsZero { dst, a } if self.style.language == Language::Json => {
                self.carrying(Operator::Sub, (None, Some(dst)), [a, Operand::Const(1)], None);
            }
            Op::IsZero { dst, a } => {
                // The top bit of `a - 1` is set and that of `a` is clear only if `a` is 0.
                let less_one = self.builder.hidden(self.term(a) - 1);
                self.define_bit(dst, (!self.term(a) & less_one) >> u64::from(top));
            }
            Op::Comment(ref text) => self.builder.body.push(Statement::Comment(text.clone())),
            _ => return None,
        }
        Some(())
    }

    fn carrying(
        &mut self,
        operator: Operator,
        (word, flag): (Option<Word>, Option<Bit>),
        operands: [Operand; 2],
        flag_in: Option<Bit>,
    ) {
        let (word, flag) = (self.live.word(word), self.live.bit(flag));
        // With no word among the operands the result has few values, and may serve as a mask.
        let has_word = operands.iter().any(|operand| matches!(operand, Operand::Word(_)));
        let exposed = self.result(word).filter(|_| !has_word && self.style.has_barrier());
        let exposed = exposed.map(|name| self.builder.beside(name, "bare"));
        let results = [exposed.as_deref().or(self.result(word)), flag.map(|flag| &*self.names.bits[flag.0])];
        let flag_in = flag_in.map(|bit| Expr::Variable(self.bits[&bit].clone()));
        let variable =
            self.builder.carrying(operator, results, operands.map(|term| self.term(term)), flag_in);
        self.bits.extend(flag.zip(variable));
        if let Some((word, exposed)) = word.zip(exposed) {
            self.define(word, self.builder.word(&exposed), true);
        }
    }

    fn double(&mut self, Double { low, high, left, right, subtracts }: Double) {
        let width = self.style.word;
        let [left, right] = [left, right].map(|term| match term {
            Term::Pair { low, high } => self.builder.join(self.term(low), self.term(high)),
            Term::Product(a, b) => self.factor(a).cast(2 * width) * self.factor(b).cast(2 * width),
        });
        let total = if subtracts { left - right } else { left + right };
        self.builder.split(self.result(low), &self.names.words[high.0], width, total);
    }

    /// In JSON the result has to fit a word, so the bits that would leave it are cleared first.
    fn shifted_left(&self, word: Expr, bits: u32) -> Expr {
        let is_json = self.style.language == Language::Json;
        (if is_json { word & ones(self.style.word - bits) } else { word }) << u64::from(bits)
    }

    fn funnel(&self, low: Expr, high: Expr, bits: u32) -> Expr {
        let width = self.style.word;
        if let Some(whole) = self.builder.whole(&low, &high) {
            return (whole >> u64::from(bits)).cast(width);
        }
        let top = if self.style.language == Language::Json && self.style.has_wide() {
            // CryptOpt makes one instruction of this shape.
            ((high.cast(2 * width) << u64::from(width - bits)) & ones(width)).cast(width)
        } else {
            self.shifted_left(high, width - bits)
        };
        (low >> u64::from(bits)) | top
    }

    /// The low byte of `word`, where no cast to or from a byte sees to that.
    fn only_byte(&self, word: Expr) -> Expr {
        if self.style.options.widen_bytes { word & ones(BYTE) } else { word }
    }

    fn define(&mut self, word: Word, value: Expr, hide: bool) {
        let value = if hide { self.builder.hidden(value) } else { value };
        self.builder.define(&self.names.words[word.0], value);
    }

    fn define_bit(&mut self, bit: Bit, value: Expr) {
        let width =
            if self.style.language == Language::Json { self.style.flag_in() } else { self.style.word };
        self.bits.insert(bit, self.builder.define(&self.names.bits[bit.0], value.cast(width)));
    }

    /// The name of a result, unless it is dropped.
    fn result(&self, word: Option<Word>) -> Option<&'a str> {
        self.live.word(word).map(|word| &*self.names.words[word.0])
    }

    /// An operand, as a word.
    fn term(&self, operand: Operand) -> Expr {
        match operand {
            Operand::Word(word) => self.builder.word(&self.names.words[word.0]),
            Operand::Bit(bit) => Expr::Variable(self.bits[&bit].clone()).cast(self.style.word),
            Operand::Const(value) => self.builder.constant(value),
        }
    }

    /// An operand of a product, a shift or a bitwise operator.
    fn factor(&mut self, operand: Operand) -> Expr {
        let term = self.term(operand);
        if matches!(operand, Operand::Bit(_)) { self.builder.hidden(term) } else { term }
    }
}

/// The index of each of `count` bytes at `offset`, and how many bits up it lies in their integer.
fn byte_places(offset: usize, count: usize, order: ByteOrder) -> impl Iterator<Item = (usize, u64)> {
    crate::go::kernels::byte_places(offset.into(), count, order).map(|(at, shift)| (at.offset, shift as u64))
}
