//! Spells a file in Go, as gofmt would.

use std::collections::BTreeSet;

use super::comments::{about_function, about_type};
use super::style::Style;
use super::syntax::{Syntax, list, number};
use super::tree::{BIT, Expr, File, Function, Operator, Param, Primitive, Statement, Width};
use crate::comment;

/// `primitives` are those that fiat-crypto's file would define or take from `math/bits`.
pub fn print(style: &Style, file: &File, primitives: &BTreeSet<(Primitive, Width)>) -> String {
    let go = Go(style);
    let wrappers: String =
        primitives.iter().filter_map(|&(primitive, width)| go.wrapper(primitive, width)).collect();
    let is_intrinsic = |statement: &Statement| matches!(statement, Statement::Primitive(primitive, ..) if *primitive != Primitive::Cmovznz);

    let gap = if style.options.doc_newline_before_package_declaration { "\n" } else { "" };
    let mut text = format!("{}{gap}package {}\n", file.opening.lines("//"), style.package());
    if !wrappers.is_empty() || file.statements().any(is_intrinsic) {
        text += "\nimport \"math/bits\"\n";
    }
    for (kind, values) in [("uint", "0 or 1"), ("int", "-1 or 0")].into_iter().filter(|_| style.bit() == BIT)
    {
        let name = style.integer_name(&format!("{kind}1"));
        let comment = about_type(style, &name, &format!("holds {values}.")).lines("//");
        text += &format!("\n{comment}type {name} {kind}64\n");
    }
    for element in &file.elements {
        let comment = element.comment.lines("//");
        text += &format!("\n{comment}type {} [{}]uint{}\n", element.name, element.len, style.word);
    }
    text += &wrappers;
    text.extend(file.functions.iter().map(|function| go.function(function)));
    text
}

struct Go<'a>(&'a Style<'a>);

impl Go<'_> {
    /// The function that fiat-crypto puts around `bits.Add` or `bits.Sub` while a carry is not relaxed to a word.
    fn wrapper(&self, primitive: Primitive, width: Width) -> Option<String> {
        let is_relaxed = self.0.options.relax_primitive_carry_to_bitwidth.contains(&width);
        if is_relaxed || width != self.0.word || matches!(primitive, Primitive::Mulx | Primitive::Cmovznz) {
            return None;
        }
        let (name, intrinsic) = (self.0.primitive_name(primitive, width), self.intrinsic(primitive));
        let (word, bit) = (self.integer(width), self.integer(self.0.flag_in()));
        let comment = about_function(
            self.0,
            &name,
            &format!("is {intrinsic} with a {bit} for a carry. Label: tested."),
        );
        Some(format!(
            "\n{}func {name}(a {word}, b {word}, flag {bit}) ({word}, {bit}) {{\n\
             \tlow, high := {intrinsic}(a, b, {word}(flag))\n\treturn low, {bit}(high)\n}}\n",
            comment.lines("//")
        ))
    }

    fn intrinsic(&self, primitive: Primitive) -> String {
        let name = match primitive {
            Primitive::Addcarryx => "Add",
            Primitive::Subborrowx => "Sub",
            _ => "Mul",
        };
        format!("bits.{name}{}", self.0.word)
    }

    fn function(&self, function: &Function) -> String {
        let (comment, body) = (function.comment.lines("//"), self.body(&function.body));
        let params = list(function.params.iter().map(|param| self.param(param)));
        format!("\n{comment}func {}({params}) {{\n{body}}}\n", function.name)
    }

    fn param(&self, param: &Param) -> String {
        let (name, integer) = (&param.variable.name, self.integer(param.variable.width));
        match param.named {
            Some(element) => format!("{name} *{}", self.0.element_name(element)),
            None if param.is_array => format!("{name} *[{}]{integer}", param.max.len()),
            None if param.is_output => format!("{name} *{integer}"),
            None => format!("{name} {integer}"),
        }
    }
}

impl Syntax for Go<'_> {
    const INDENT: &'static str = "\t";
    const NOT: char = '^';

    fn integer(&self, width: Width) -> String {
        if width == BIT { self.0.integer_name("uint1") } else { format!("uint{width}") }
    }

    fn typed(&self, value: u64, width: Width) -> String {
        format!("{}({})", self.integer(width), number(value))
    }

    fn cast(&self, width: Width, inner: &Expr, depth: usize) -> String {
        format!("{}({})", self.integer(width), self.expression(inner, depth))
    }

    fn binary(&self, operator: Operator, left: &str, right: &Expr, depth: usize) -> String {
        let space = if depth == 1 { " " } else { "" };
        format!("{left}{space}{}{space}{}", operator.sign(), self.right(operator, right, depth))
    }

    fn needs_parentheses(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Binary(..) | Expr::Not(_))
    }

    fn statement(&self, statement: &Statement) -> Vec<String> {
        match statement {
            Statement::Let(variable, value) => {
                vec![format!("{} := {}", variable.name, self.expression(value, 1))]
            }
            Statement::Store(place, value) => {
                vec![format!("{} = {}", self.place(place), self.argument(value, 1))]
            }
            Statement::Primitive(Primitive::Cmovznz, outputs, inputs) => {
                let (name, word) = (&outputs[0].variable.name, self.0.word);
                let arguments = self.arguments([format!("&{name}")], inputs);
                let call = format!("{}({arguments})", self.0.primitive_name(Primitive::Cmovznz, word));
                vec![format!("var {name} uint{word}"), call]
            }
            Statement::Primitive(primitive, outputs, inputs) => {
                // `math/bits` gives the high word of a product first, and takes a carry last.
                let (mut results, mut inputs) =
                    ([outputs[0].pattern(), outputs[1].pattern()], inputs.clone());
                if *primitive == Primitive::Mulx {
                    results.reverse()
                } else {
                    inputs.rotate_left(1)
                }
                let (intrinsic, arguments) = (self.intrinsic(*primitive), self.arguments([], &inputs));
                vec![format!("{} := {intrinsic}({arguments})", results.join(", "))]
            }
            Statement::Helper(..) => unreachable!("no plan for Go has helpers"),
            Statement::Comment(text) => vec![comment::line(text)],
        }
    }
}
