//! Prints each kernel as a `const fn`, with its steps in order and one statement for each.
//!
//! Words and bits have the same unsigned type. As in C, every mask, and every bit that is used for anything but
//! a sum, first passes through [`Primitive::Opaque`]. No operation can overflow, so a build with overflow checks
//! gains no branch on a secret.
//!
//! Start at [`print`].

use std::collections::{BTreeSet, HashMap};

use limbsmith_checker::ProvedField;
use limbsmith_ir::Kernel;
use limbsmith_ir::kernel::{Bit, Buffer, Logic, Op, Operand, ParamKind, Word};

use super::primitive::Primitive;
use super::{KEYWORDS, LINE_WIDTH, borrow, parameters, respell};
use crate::common::{Functions, Identifiers, Scope};
use crate::liveness::Liveness;
use crate::{Error, comment};

/// rustfmt's `fn_call_width`: the widest list of arguments that stays on one line.
const ARGUMENTS_WIDTH: usize = 60;

pub fn print(field: &ProvedField) -> Result<String, Error> {
    let functions = Functions::new(field, respell)?;
    let reserved = KEYWORDS.split(' ').chain(Primitive::ALL.map(Primitive::name)).chain(functions.names());
    let scope = Scope::new(reserved);
    let mut primitives = BTreeSet::new();
    let mut definitions = String::new();
    for function in functions.iter() {
        let kernel = &function.kernel;
        let printer = Printer {
            kernel,
            functions: &functions,
            live: &Liveness::new(kernel),
            names: Identifiers::new(kernel, scope.clone(), respell),
            masks: HashMap::new(),
            primitives: &mut primitives,
            text: String::new(),
        };
        let visibility = if function.is_public { "pub " } else { "" };
        definitions += &format!("\n#[inline]\n{visibility}const fn {}{}", function.name, printer.function());
    }
    let size = field.layout().word;
    let primitives: String =
        primitives.iter().map(|primitive| format!("\n{}", primitive.definition(size))).collect();
    Ok(format!(
        "//! The word-level programs that were proved, one statement for each step. `lib.rs` has the contracts.\n\
         {primitives}{definitions}"
    ))
}

struct Printer<'a> {
    kernel: &'a Kernel,
    functions: &'a Functions,
    live: &'a Liveness<'a>,
    names: Identifiers,
    /// The variable that holds each bit's mask, once it has one.
    masks: HashMap<Bit, String>,
    primitives: &'a mut BTreeSet<Primitive>,
    text: String,
}

impl Printer<'_> {
    /// The function's definition, from the parenthesis after its name.
    fn function(mut self) -> String {
        let Self { kernel, live, .. } = self;
        for (index, name) in self.names.params.iter_mut().enumerate() {
            if !live.mentions(Buffer::Param(index)) {
                name.insert(0, '_');
            }
        }
        for (index, local) in kernel.locals.iter().enumerate() {
            if live.mentions(Buffer::Local(index)) {
                let array = format!("[0_u{}; {}]", kernel.word.bits(), local.len);
                self.define(&format!("mut {}", self.names.locals[index]), &array);
            }
        }
        live.steps.iter().for_each(|op| self.step(op));
        if let Some(result) = kernel.result {
            self.line(&format!("{} != 0", self.names.bits[result.0]));
        }
        let returns = if kernel.result.is_some() { " -> bool" } else { "" };
        format!("({}){returns} {{\n{}}}\n", parameters(kernel, &self.names.params, "bool"), self.text)
    }

    fn step(&mut self, op: &Op) {
        let top = self.kernel.word.bits() - 1;
        match *op {
            Op::Load { dst, from, index } => {
                self.define(&self.word(dst), &format!("{}[{index}]", self.names.buffer(from)));
            }
            Op::Store { to, index, value } => {
                self.line(&format!("{}[{index}] = {};", self.names.buffer(to), self.argument(value)));
            }
            Op::LoadBytes { dst, param, offset, count, order } => {
                let arguments = [self.names.params[param].clone(), offset.to_string(), count.to_string()];
                self.define_call(&self.word(dst), Primitive::load(order), &arguments);
            }
            Op::StoreBytes { param, offset, count, order, value } => {
                let store = self.primitive(Primitive::store(order));
                let (bytes, value) = (&self.names.params[param], self.argument(value));
                self.line(&format!("{store}({bytes}, {offset}, {count}, {value});"));
            }
            Op::Condition { dst, param } => {
                self.define(&self.bit(dst), &format!("{} as u{}", self.names.params[param], top + 1));
            }
            Op::Add { sum, carry, a, b, carry_in } => {
                self.carrying(Primitive::AddCarry, (sum, carry), (a, b, carry_in));
            }
            Op::Sub { difference, borrow, a, b, borrow_in } => {
                self.carrying(Primitive::SubBorrow, (difference, borrow), (a, b, borrow_in));
            }
            Op::Mul { low, high, a, b, ref addends } => {
                let addend = |index| self.argument(addends.get(index).copied().unwrap_or(Operand::Const(0)));
                let (c, d) = (addend(0), addend(1));
                let arguments = [self.factor(a), self.factor(b), c, d];
                let results = format!("({}, {})", self.result(low), self.result(high));
                self.define_call(&results, Primitive::MulAdd, &arguments);
            }
            Op::ShiftLeft { dst, a, bits } => {
                let value = format!("{} << {bits}", self.term(a));
                self.define_word(dst, value, bits == top);
            }
            Op::ShiftRight { dst, a, bits } => {
                let value = format!("{} >> {bits}", self.term(a));
                self.define_word(dst, value, bits == top);
            }
            Op::Funnel { dst, low, high, bits } => {
                let arguments = [self.factor(low), self.factor(high), bits.to_string()];
                self.define_call(&self.word(dst), Primitive::Funnel, &arguments);
            }
            Op::Logic { dst, op, a, b } => {
                let operator = crate::common::operator(op);
                let is_one_bit =
                    |operand| matches!(operand, Operand::Const(value) if u64::is_power_of_two(value));
                let value = format!("{} {operator} {}", self.term(a), self.factor(b));
                self.define_word(dst, value, op == Logic::And && (is_one_bit(a) || is_one_bit(b)));
            }
            Op::Not { dst, a } => {
                let value = format!("!{}", self.term(a));
                self.define_word(dst, value, false);
            }
            Op::Mask { dst, bit } => self.define_mask(self.word(dst), bit),
            Op::Select { dst, cond, if_set, if_clear } => {
                if !self.masks.contains_key(&cond) {
                    let variable =
                        self.names.scope.claim(&format!("{}_mask", self.bit(cond).trim_end_matches('_')));
                    self.define_mask(variable, cond);
                }
                let arguments = [self.masks[&cond].clone(), self.argument(if_set), self.argument(if_clear)];
                self.define_call(&self.word(dst), Primitive::Choose, &arguments);
            }
            Op::TestBit { dst, a, index } => {
                let word = self.term(a);
                let shifted = if index == 0 { word } else { format!("({word} >> {index})") };
                self.define(&self.bit(dst), &format!("{shifted} & 1"));
            }
            Op::IsZero { dst, a } => {
                self.define_call(&self.bit(dst), Primitive::WordIsZero, &[self.argument(a)])
            }
            Op::Call { ref callee, ref args } => self.call(callee, args),
            Op::Comment(ref text) => {
                self.text += if self.text.is_empty() { "" } else { "\n" };
                self.line(&comment::line(text));
            }
        }
    }

    /// An addition or a subtraction.
    fn carrying(
        &mut self,
        primitive: Primitive,
        (word, flag): (Option<Word>, Option<Bit>),
        (a, b, flag_in): (Operand, Operand, Option<Bit>),
    ) {
        let flag = self.live.bit(flag).map_or("_".into(), |flag| self.bit(flag));
        let arguments =
            [a, b, flag_in.map_or(Operand::Const(0), Operand::Bit)].map(|term| self.argument(term));
        self.define_call(&format!("({}, {flag})", self.result(word)), primitive, &arguments);
        // With no word among the operands the result has few values, and may serve as a mask.
        let has_word = [a, b].iter().any(|operand| matches!(operand, Operand::Word(_)));
        if let Some(word) = self.live.word(word).filter(|_| !has_word) {
            self.define_word(word, self.word(word), true);
        }
    }

    fn call(&mut self, callee: &Kernel, buffers: &[Buffer]) {
        let pass = |(&buffer, param): (&Buffer, &limbsmith_ir::kernel::Param)| match (buffer, param.kind) {
            (Buffer::Local(_), ParamKind::Words { access, .. }) => {
                format!("{}{}", borrow(access), self.names.buffer(buffer))
            }
            _ => self.names.buffer(buffer).to_owned(),
        };
        let arguments: Vec<String> = buffers.iter().zip(&callee.params).map(pass).collect();
        self.line(&format!("{}({});", self.functions.name_of(callee), arguments.join(", ")));
    }

    fn define_mask(&mut self, variable: String, bit: Bit) {
        self.define_call(&variable, Primitive::Mask, &[self.bit(bit)]);
        self.masks.insert(bit, variable);
    }

    fn define_word(&mut self, word: Word, value: String, hide: bool) {
        let value = if hide { self.opaque(&value) } else { value };
        self.define(&self.word(word), &value);
    }

    fn define_call(&mut self, pattern: &str, primitive: Primitive, arguments: &[String]) {
        let (function, list) = (self.primitive(primitive), arguments.join(", "));
        if list.len() <= ARGUMENTS_WIDTH {
            return self.define(pattern, &format!("{function}({list})"));
        }
        self.line(&format!("let {pattern} = {function}("));
        arguments.iter().for_each(|argument| self.line(&format!("    {argument},")));
        self.line(");");
    }

    fn define(&mut self, pattern: &str, value: &str) {
        let fits = format!("    let {pattern} = {value};").len() <= LINE_WIDTH;
        self.line(&format!("let {pattern} ={}{value};", if fits { " " } else { "\n        " }));
    }

    fn line(&mut self, statement: &str) {
        self.text += &format!("    {statement}\n");
    }

    /// The name of `primitive`, which the file must now define.
    fn primitive(&mut self, primitive: Primitive) -> &'static str {
        self.primitives.extend(std::iter::once(primitive).chain(primitive.callee()));
        primitive.name()
    }

    fn opaque(&mut self, value: &str) -> String {
        format!("{}({value})", self.primitive(Primitive::Opaque))
    }

    /// An operand whose type the context gives.
    fn argument(&self, operand: Operand) -> String {
        self.names.operand(operand)
    }

    /// An operand of a product, a shift or a bitwise operator.
    fn factor(&mut self, operand: Operand) -> String {
        let text = self.argument(operand);
        if matches!(operand, Operand::Bit(_)) { self.opaque(&text) } else { text }
    }

    /// The first operand of an operator, which gives the expression its type.
    fn term(&mut self, operand: Operand) -> String {
        let text = self.factor(operand);
        if matches!(operand, Operand::Const(_)) {
            format!("{text}_u{}", self.kernel.word.bits())
        } else {
            text
        }
    }

    /// The pattern for a result that may be dropped.
    fn result(&self, word: Option<Word>) -> String {
        self.live.word(word).map_or("_".into(), |word| self.word(word))
    }

    fn word(&self, word: Word) -> String {
        self.argument(Operand::Word(word))
    }

    fn bit(&self, bit: Bit) -> String {
        self.argument(Operand::Bit(bit))
    }
}
