//! Prints each kernel as a `const fn`, with its steps in order. Two steps on an integer of two words are one
//! statement.
//!
//! Words and bits have the same unsigned type. As in C, every mask, and every bit that is used for anything but
//! a sum, first passes through [`Primitive::Opaque`]. No operation can overflow, so a build with overflow checks
//! gains no branch on a secret.
//!
//! Start at [`print`].

use std::collections::BTreeSet;

use limbsmith_checker::ProvedField;
use limbsmith_ir::kernel::{Bit, Buffer, Logic, Op, Operand, ParamKind, Variable, Word};
use limbsmith_ir::{Kernel, WordSize};

use super::primitive::Primitive;
use super::{
    ARGUMENTS_WIDTH, KEYWORDS, LINE_WIDTH, OF_FORMULA, assembly, borrow, helper_comment, parameters, respell,
    signature,
};
use crate::common::Identifiers;
use crate::double::{Double, Doubles, Form, Unit};
use crate::functions::{Function, Functions, Role, table_rows};
use crate::liveness::Liveness;
use crate::masks::Masks;
use crate::{Error, comment};

/// Marks a helper or a formula that has machine code.
const REPLACED: &str = "#[cfg_attr(feature = \"asm\", allow(dead_code))] // The assembly replaces it.\n";

/// Puts a kernel in the unit of code of its exported caller. A call to another unit would go through a table
/// that the dynamic linker fills, which `check` cannot follow.
const INLINE_IF_CHECKABLE: &str = "#[cfg_attr(feature = \"checkable\", inline)]\n";

/// Marks a kernel for which [`has_single_round`] holds.
const SINGLE_ROUND: &str = "#[allow(unused_assignments)] // The last word's carries go nowhere.\n";

pub fn print(field: &ProvedField) -> Result<String, Error> {
    let functions = Functions::new(field, spelling)?;
    let inline = if functions.have_loops() { INLINE_IF_CHECKABLE } else { "#[inline]\n" };
    let items = items(&functions, field.layout().word, inline, |function| preamble(field, &function.kernel));
    Ok(format!(
        "//! The word-level programs that were proved, step by step. `lib.rs` has the contracts.\n\
         //! Scratch arrays are written before they are read. They start as ones, which need no `memset`.\n\
         {items}"
    ))
}

/// The name that a function or a table is printed under.
pub fn spelling(name: &str, role: Role) -> String {
    match role {
        Role::Operation => respell(name),
        Role::Helper => respell(name) + "_kernel",
        Role::Table => name.to_ascii_uppercase(),
    }
}

/// The tables, the primitives and the functions, which are all on words of `size`. Each function follows its
/// `preamble` and the attribute `inline`.
pub fn items(
    functions: &Functions,
    size: WordSize,
    inline: &str,
    preamble: impl Fn(&Function) -> String,
) -> String {
    let reserved = KEYWORDS.split(' ').chain(Primitive::ALL.map(Primitive::name));
    let mut primitives = BTreeSet::new();
    let mut definitions = String::new();
    for function in functions.iter() {
        let kernel = &function.kernel;
        let live = &Liveness::new(kernel);
        let printer = Printer {
            kernel,
            functions,
            live,
            doubles: Doubles::new(kernel, live),
            names: functions.identifiers(kernel, reserved.clone(), respell),
            masks: Masks::new(kernel),
            depth: 0,
            primitives: &mut primitives,
            text: String::new(),
        };
        let visibility = if function.role == Role::Operation { "pub " } else { "" };
        let head = format!("{visibility}const fn {}", function.name);
        let lint = if has_single_round(&kernel.body) { SINGLE_ROUND } else { "" };
        definitions += &format!("\n{}{lint}{inline}{}", preamble(function), printer.function(&head));
    }
    let mut tables = String::new();
    for (name, table) in functions.tables() {
        let (about, rows) = (comment::line(&table.about), table_rows(table, size, "    ", ""));
        let kind = format!("[u{}; {}]", size.bits(), table.words.len());
        tables += &format!("\n/{about}\n#[rustfmt::skip]\nconst {name}: {kind} = [\n{rows}];\n");
    }
    let primitives: String =
        primitives.iter().map(|primitive| format!("\n{}", primitive.definition(size))).collect();
    format!("{tables}{primitives}{definitions}")
}

/// The comment and attributes of a formula's kernel, or of one that only routines call.
fn preamble(field: &ProvedField, kernel: &Kernel) -> String {
    if let Some(formula) = field.formulas().iter().find(|formula| formula.kernel.code() == kernel) {
        return OF_FORMULA.to_owned() + if formula.machine.is_some() { REPLACED } else { "" };
    }
    let mut helpers = field.kernels().filter(|function| !function.kernel.operation().is_public());
    let Some(helper) = helpers.find(|helper| helper.kernel.code() == kernel) else { return String::new() };
    helper_comment(helper.kernel.operation()) + if assembly::has_code(helper) { REPLACED } else { "" }
}

fn assigns(op: &Op, variable: Variable) -> bool {
    matches!(*op, Op::Assign { dst, .. } if dst == variable)
}

/// Whether a variable is assigned in the block that declares it, as when a loop of one round is written out.
fn has_single_round(block: &[Op]) -> bool {
    block.iter().any(|op| match *op {
        Op::Declare { dst, .. } => block.iter().any(|op| assigns(op, dst)),
        Op::Repeat { ref body, .. } => has_single_round(body),
        _ => false,
    })
}

struct Printer<'a> {
    kernel: &'a Kernel,
    functions: &'a Functions,
    live: &'a Liveness<'a>,
    doubles: Doubles,
    names: Identifiers,
    masks: Masks,
    /// How many loops are open.
    depth: usize,
    primitives: &'a mut BTreeSet<Primitive>,
    text: String,
}

impl Printer<'_> {
    /// The function's definition. `head` ends with its name.
    fn function(mut self, head: &str) -> String {
        let Self { kernel, live, .. } = self;
        for (index, name) in self.names.params.iter_mut().enumerate() {
            if !live.mentions(Buffer::Param(index)) {
                name.insert(0, '_');
            }
        }
        for (index, local) in kernel.locals.iter().enumerate() {
            if live.mentions(Buffer::Local(index)) {
                // No kernel reads these. Zeros could become a call of `memset`, which `check` cannot follow.
                let array = format!("[1_u{}; {}]", kernel.word.bits(), local.len);
                self.define(&format!("mut {}", self.names.locals[index]), &array);
            }
        }
        self.block(&live.steps);
        if let Some(result) = kernel.result {
            self.line(&format!("{} != 0", self.names.bits[result.0]));
        }
        let returns = if kernel.result.is_some() { " -> bool" } else { "" };
        let list = parameters(kernel, &self.names.params, "bool");
        format!("{}\n{}}}\n", signature(head, &list, returns), self.text)
    }

    fn block(&mut self, steps: &[&Op]) {
        for unit in self.doubles.group(steps) {
            match unit {
                Unit::Single(op) => self.step(op),
                Unit::Double(double) => self.double(&double),
            }
        }
    }

    fn double(&mut self, double: &Double) {
        let (form, [a, b, c, d]) = double.form();
        let [a, b] = [a, b].map(|x| if form == Form::MulAdd { self.factor(x) } else { self.argument(x) });
        let results = format!("({}, {})", self.result(double.low), self.word(double.high));
        self.define_call(&results, Primitive::Wide(form), &[a, b, self.argument(c), self.argument(d)]);
    }

    fn step(&mut self, op: &Op) {
        let top = self.kernel.word.bits() - 1;
        match *op {
            Op::Load { dst, from, index } => {
                self.define(&self.word(dst), &self.names.cell(from, index));
            }
            Op::Store { to, index, value } => {
                self.line(&format!("{} = {};", self.names.cell(to, index), self.argument(value)));
            }
            Op::LoadBytes { dst, param, offset, count, order } => {
                let arguments =
                    [self.names.params[param].clone(), self.names.index(offset), count.to_string()];
                self.define_call(&self.word(dst), Primitive::load(order), &arguments);
            }
            Op::StoreBytes { param, offset, count, order, value } => {
                let store = self.primitive(Primitive::store(order));
                let (bytes, value) = (&self.names.params[param], self.argument(value));
                self.line(&format!("{store}({bytes}, {}, {count}, {value});", self.names.index(offset)));
            }
            Op::Condition { dst, param } => {
                self.define(&self.bit(dst), &format!("{} as u{}", self.names.params[param], top + 1));
            }
            Op::Integer { dst, param } => {
                let cast = if self.kernel.word == WordSize::Bits64 { " as u64" } else { "" };
                self.define(&self.word(dst), &format!("{}{cast}", self.names.params[param]));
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
            Op::Mask { dst, bit } => self.define_mask(&self.word(dst), bit),
            Op::Select { dst, cond, if_set, if_clear } => {
                let mask = self.masks.get(cond).unwrap_or_else(|| {
                    let variable =
                        self.names.scope.claim(&format!("{}_mask", self.bit(cond).trim_end_matches('_')));
                    self.define_mask(&variable, cond);
                    variable
                });
                let arguments = [mask, self.argument(if_set), self.argument(if_clear)];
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
            Op::Repeat { count, ref body } => self.repeat(count, body),
            Op::Declare { dst, value } => {
                let value = self.copy(dst, value);
                let binding = if self.kernel.steps().iter().any(|op| assigns(op, dst)) { "mut " } else { "" };
                self.define(&format!("{binding}{}: u{}", self.argument(dst.into()), top + 1), &value);
            }
            Op::Assign { dst, value } => {
                let value = self.copy(dst, value);
                self.line(&format!("{} = {value};", self.argument(dst.into())));
            }
            Op::Comment(ref text) => {
                self.text += comment::gap_after(&self.text);
                self.line(&comment::line(text));
            }
        }
    }

    /// A `const fn` cannot have a `for`.
    fn repeat(&mut self, count: usize, body: &[Op]) {
        let (counter, masks) = (self.names.counters[self.depth].clone(), self.masks.clone());
        self.define(&format!("mut {counter}"), "0");
        self.line(&format!("while {counter} < {count} {{"));
        self.depth += 1;
        self.block(&self.live.within(body));
        self.line(&format!("{counter} += 1;"));
        self.depth -= 1;
        self.line("}");
        self.masks = masks;
    }

    /// What a mutable variable is given. A bit that becomes a word may be used for anything.
    fn copy(&mut self, dst: Variable, value: Operand) -> String {
        if matches!(dst, Variable::Word(_)) { self.factor(value) } else { self.argument(value) }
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
            (Buffer::Local(_) | Buffer::Table(_), ParamKind::Words { access, .. }) => {
                format!("{}{}", borrow(access), self.names.buffer(buffer))
            }
            _ => self.names.buffer(buffer).to_owned(),
        };
        let arguments: Vec<String> = buffers.iter().zip(&callee.params).map(pass).collect();
        self.line(&format!("{}({});", self.functions.name_of(callee), arguments.join(", ")));
    }

    fn define_mask(&mut self, variable: &str, bit: Bit) {
        self.define_call(variable, Primitive::Mask, &[self.bit(bit)]);
        self.masks.remember(bit, variable);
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
        let statement = format!("let {pattern} = {value};");
        if self.indent().len() + statement.len() <= LINE_WIDTH {
            return self.line(&statement);
        }
        self.line(&format!("let {pattern} ="));
        self.line(&format!("    {value};"));
    }

    fn line(&mut self, statement: &str) {
        self.text += &format!("{}{statement}\n", self.indent());
    }

    fn indent(&self) -> String {
        "    ".repeat(1 + self.depth)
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
