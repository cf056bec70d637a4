//! Prints a kernel's steps as C statements, one for one and in order.
//!
//! Words and bits have the same unsigned type. A compiler that knows a value has only two possibilities may turn
//! an `&` or a `*` on it into a branch. So every mask, and every bit that is used for anything but a sum,
//! first passes through [`Primitive::Opaque`].
//!
//! Start at [`print`].

use std::collections::HashMap;
use std::sync::Arc;

use limbsmith_ir::Kernel;
use limbsmith_ir::kernel::{Bit, Buffer, Logic, Op, Operand, Word};

use super::primitive::Primitive;
use crate::liveness::Liveness;
use crate::{Name, comment};

/// A function's statements, and the functions that they call.
#[derive(Default)]
pub struct Body {
    /// The statements, in braces.
    pub text: String,
    pub primitives: Vec<Primitive>,
    pub callees: Vec<Arc<Kernel>>,
}

/// How a kernel's word buffers are passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    /// As pointers to the element type.
    Elements,
    /// As pointers to words.
    Words,
}

/// The name of the static function that `callee` is printed as.
pub fn helper_symbol(name: &Name, callee: &Kernel) -> String {
    format!("{name}_{}_kernel", callee.name)
}

/// A kernel's own name for something, changed if it could hide one of the field's functions or macros.
pub fn identifier(name: &Name, wanted: &str) -> String {
    let hides = wanted.to_ascii_uppercase().starts_with(&format!("{}_", name.upper()));
    if hides { format!("{wanted}_") } else { wanted.to_owned() }
}

/// Prints the body of `kernel`.
pub fn print(name: &Name, kernel: &Kernel, convention: Convention) -> Body {
    let live = Liveness::new(kernel);
    let mut printer =
        Printer { name, kernel, convention, live: &live, masks: HashMap::new(), body: Body::default() };
    for (index, param) in kernel.params.iter().enumerate() {
        if !live.mentions(Buffer::Param(index)) {
            printer.line(format!("(void){};", identifier(name, &param.name)));
        }
    }
    for (index, local) in kernel.locals.iter().enumerate() {
        if live.mentions(Buffer::Local(index)) {
            printer.line(format!(
                "{} {}[{}];",
                printer.word_type(),
                identifier(name, &local.name),
                local.len
            ));
        }
    }
    for op in &live.steps {
        printer.step(op);
    }
    if let Some(result) = kernel.result {
        printer.line(format!("return (int){};", printer.bit(result)));
    }
    Body { text: format!("{{\n{}}}\n", printer.body.text), ..printer.body }
}

struct Printer<'a> {
    name: &'a Name,
    kernel: &'a Kernel,
    convention: Convention,
    live: &'a Liveness<'a>,
    /// The variable that holds each bit's mask, once it has one.
    masks: HashMap<Bit, String>,
    body: Body,
}

impl Printer<'_> {
    fn step(&mut self, op: &Op) {
        let top = self.kernel.word.bits() - 1;
        let (variable, value) = match *op {
            Op::Load { dst, from, index } => (self.word(dst), format!("{}[{index}]", self.words(from))),
            Op::Store { to, index, value } => {
                return self.line(format!("{}[{index}] = {};", self.words(to), self.argument(value)));
            }
            Op::LoadBytes { dst, param, offset, count, order } => {
                (self.word(dst), self.call(Primitive::Load(count, order), &[self.bytes(param, offset)]))
            }
            Op::StoreBytes { param, offset, count, order, value } => {
                let call = self
                    .call(Primitive::Store(count, order), &[self.bytes(param, offset), self.argument(value)]);
                return self.line(call + ";");
            }
            Op::Condition { dst, param } => {
                (self.bit(dst), format!("({}){} & 1", self.word_type(), self.param(param)))
            }
            Op::Add { sum, carry, a, b, carry_in } => {
                return self.carrying(Primitive::AddCarry, " + ", (sum, carry), (a, b, carry_in));
            }
            Op::Sub { difference, borrow, a, b, borrow_in } => {
                return self.carrying(Primitive::SubBorrow, " - ", (difference, borrow), (a, b, borrow_in));
            }
            Op::Mul { low, high, a, b, ref addends } => return self.multiply((low, high), a, b, addends),
            Op::ShiftLeft { dst, a, bits } => {
                let value = format!("{} << {bits}", self.factor(a));
                (self.word(dst), self.opaque_if(bits == top, value))
            }
            Op::ShiftRight { dst, a, bits } => {
                let value = format!("{} >> {bits}", self.factor(a));
                (self.word(dst), self.opaque_if(bits == top, value))
            }
            Op::Funnel { dst, low, high, bits } => (
                self.word(dst),
                format!("{} >> {bits} | {} << {}", self.factor(low), self.factor(high), top + 1 - bits),
            ),
            Op::Logic { dst, op, a, b } => (self.word(dst), self.logic(op, a, b)),
            Op::Not { dst, a } => (self.word(dst), format!("~{}", self.factor(a))),
            Op::Mask { dst, bit } => {
                self.masks.insert(bit, self.word(dst));
                (self.word(dst), self.mask_of(bit))
            }
            Op::Select { dst, cond, if_set, if_clear } => {
                let arguments = [self.mask_variable(cond), self.argument(if_set), self.argument(if_clear)];
                (self.word(dst), self.call(Primitive::Choose, &arguments))
            }
            Op::TestBit { dst, a, index: 0 } => (self.bit(dst), format!("{} & 1", self.term(a))),
            Op::TestBit { dst, a, index } => (self.bit(dst), format!("({} >> {index}) & 1", self.term(a))),
            Op::IsZero { dst, a } => {
                // The top bit of `a - 1` is set and that of `a` is clear only if `a` is 0.
                let less_one = self.opaque_if(true, format!("{} - 1", self.term(a)));
                (self.bit(dst), format!("(~{} & {less_one}) >> {top}", self.term(a)))
            }
            Op::Call { ref callee, ref args } => {
                self.body.callees.push(callee.clone());
                let args: Vec<String> = args.iter().map(|&buffer| self.words(buffer)).collect();
                return self.line(format!("{}({});", helper_symbol(self.name, callee), args.join(", ")));
            }
            Op::Comment(ref text) => {
                let gap = if self.body.text.is_empty() { "" } else { "\n" };
                return self.body.text += &format!("{gap}    {}\n", comment::inline(text));
            }
        };
        self.define(&variable, &value);
    }

    /// An addition or a subtraction.
    fn carrying(
        &mut self,
        primitive: Primitive,
        operator: &str,
        (word, flag): (Option<Word>, Option<Bit>),
        (a, b, flag_in): (Operand, Operand, Option<Bit>),
    ) {
        // With no word among the operands the result has few values, and may serve as a mask.
        let has_word = [a, b].iter().any(|operand| matches!(operand, Operand::Word(_)));
        let flag_in = flag_in.map(Operand::Bit);
        let word = self.live.word(word).map(|word| self.word(word));
        match (word, self.live.bit(flag)) {
            (word, Some(flag)) => {
                let operands =
                    [a, b, flag_in.unwrap_or(Operand::Const(0))].map(|operand| self.argument(operand));
                self.define_pair(word, self.bit(flag), primitive, &operands, !has_word);
            }
            (Some(word), None) => {
                let rest = Some(b).filter(|&b| b != Operand::Const(0)).into_iter().chain(flag_in);
                let terms: Vec<String> = std::iter::once(a).chain(rest).map(|term| self.term(term)).collect();
                let value = self.opaque_if(!has_word, terms.join(operator));
                self.define(&word, &value);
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
        let (a, b) = (self.factor(a), self.factor(b));
        let low = self.live.word(low).map(|low| self.word(low));
        match (low, self.live.word(high)) {
            (low, Some(high)) => {
                let addend = |index| self.argument(addends.get(index).copied().unwrap_or(Operand::Const(0)));
                let operands = [a, b, addend(0), addend(1)];
                self.define_pair(low, self.word(high), Primitive::MulAdd, &operands, false);
            }
            (Some(low), None) => {
                let addends: String =
                    addends.iter().map(|&addend| format!(" + {}", self.term(addend))).collect();
                self.define(&low, &format!("{a} * {b}{addends}"));
            }
            (None, None) => {}
        }
    }

    fn logic(&mut self, op: Logic, a: Operand, b: Operand) -> String {
        let operator = match op {
            Logic::And => '&',
            Logic::Or => '|',
            Logic::Xor => '^',
        };
        let is_one_bit =
            |operand| matches!(operand, Operand::Const(constant) if u64::is_power_of_two(constant));
        let value = format!("{} {operator} {}", self.factor(a), self.factor(b));
        self.opaque_if(op == Logic::And && (is_one_bit(a) || is_one_bit(b)), value)
    }

    /// Defines the two results of a primitive, which returns `low` and stores `high` through a pointer.
    fn define_pair(
        &mut self,
        low: Option<String>,
        high: String,
        primitive: Primitive,
        operands: &[String],
        hide: bool,
    ) {
        let call = self.call(primitive, &[&[format!("&{high}")], operands].concat());
        let statement = match low {
            Some(low) => format!("{} {high}, {low} = {};", self.word_type(), self.opaque_if(hide, call)),
            None => format!("{} {high};\n    (void){call};", self.word_type()),
        };
        self.line(statement);
    }

    fn define(&mut self, variable: &str, value: &str) {
        self.line(format!("{} {variable} = {value};", self.word_type()));
    }

    fn line(&mut self, statement: String) {
        self.body.text += &format!("    {statement}\n");
    }

    fn call(&mut self, primitive: Primitive, arguments: &[String]) -> String {
        self.body.primitives.push(primitive);
        format!("{}({})", primitive.symbol(self.name), arguments.join(", "))
    }

    fn opaque_if(&mut self, hide: bool, value: String) -> String {
        if hide { self.call(Primitive::Opaque, &[value]) } else { value }
    }

    fn mask_of(&mut self, bit: Bit) -> String {
        self.opaque_if(true, format!("0 - {}", self.bit(bit)))
    }

    /// A variable that holds the mask of `bit`, defined here if this is its first use.
    fn mask_variable(&mut self, bit: Bit) -> String {
        if let Some(variable) = self.masks.get(&bit) {
            return variable.clone();
        }
        let Kernel { params, locals, word_names, bit_names, .. } = self.kernel;
        let buffers = params.iter().map(|param| &param.name).chain(locals.iter().map(|local| &local.name));
        let taken: Vec<&String> = buffers.chain(word_names).chain(bit_names).collect();
        let mut variable = format!("{}_mask", bit_names[bit.0]);
        while taken.contains(&&variable) {
            variable.push('2');
        }
        let (variable, value) = (identifier(self.name, &variable), self.mask_of(bit));
        self.define(&variable, &value);
        self.masks.insert(bit, variable.clone());
        variable
    }

    /// An operand where C converts it to a word anyway.
    fn argument(&self, operand: Operand) -> String {
        match operand {
            Operand::Word(word) => self.word(word),
            Operand::Bit(bit) => self.bit(bit),
            Operand::Const(constant @ 0..1000) => constant.to_string(),
            Operand::Const(constant) => format!("{constant:#x}"),
        }
    }

    /// An operand of an operator, where a bare constant could be an `int`.
    fn term(&self, operand: Operand) -> String {
        let text = self.argument(operand);
        if matches!(operand, Operand::Const(_)) {
            format!("UINT{}_C({text})", self.kernel.word.bits())
        } else {
            text
        }
    }

    /// An operand of a product, a shift or a bitwise operator.
    fn factor(&mut self, operand: Operand) -> String {
        self.opaque_if(matches!(operand, Operand::Bit(_)), self.term(operand))
    }

    fn word_type(&self) -> &'static str {
        super::word_type(self.kernel.word)
    }

    fn word(&self, word: Word) -> String {
        identifier(self.name, &self.kernel.word_names[word.0])
    }

    fn bit(&self, bit: Bit) -> String {
        identifier(self.name, &self.kernel.bit_names[bit.0])
    }

    fn param(&self, index: usize) -> String {
        identifier(self.name, &self.kernel.params[index].name)
    }

    fn bytes(&self, param: usize, offset: usize) -> String {
        format!("&{}[{offset}]", self.param(param))
    }

    /// A buffer as an array of words.
    fn words(&self, buffer: Buffer) -> String {
        match buffer {
            Buffer::Param(index) if self.convention == Convention::Elements => {
                format!("{}->limb", self.param(index))
            }
            Buffer::Param(index) => self.param(index),
            Buffer::Local(index) => identifier(self.name, &self.kernel.locals[index].name),
        }
    }
}
