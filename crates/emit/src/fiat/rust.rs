//! Spells a file in Rust, as a module. No operation can overflow, so overflow checks add no branch.

use super::comments::about_type;
use super::style::Style;
use super::syntax::{Syntax, definition_in, list, number, subscripted};
use super::tree::{BIT, Expr, File, Function, Helper, Operator, Param, Place, Statement, Width};
use crate::comment;

const HELPERS: [(Helper, &str); 3] =
    [(Helper::AddCarry, "add_carry"), (Helper::SubBorrow, "sub_borrow"), (Helper::MulAdd, "mul_add")];

pub fn print(style: &Style, file: &File) -> String {
    let (rust, word) = (Rust(style), format!("u{}", style.word));
    let mut text = format!("//! ```text\n{}//! ```\n\n", file.opening.lines("//!"));
    text +=
        "#![allow(non_camel_case_types)]\n#![allow(non_snake_case)]\n#![allow(clippy::too_many_arguments)]\n";
    if style.hides_internals() {
        text += "#![allow(dead_code)]\n";
    }
    let small_types =
        [("u1", "u8", "0 or 1"), ("i1", "i8", "-1 or 0"), ("u2", "u8", "0 to 3"), ("i2", "i8", "-2 to 1")];
    for (name, storage, values) in small_types.into_iter().filter(|_| style.bit() == BIT) {
        let name = style.integer_name(name);
        let comment = about_type(style, &name, &format!("holds {values}.")).lines("///");
        text += &format!("\n{comment}{}type {name} = {storage};\n", visibility(style.hides_internals()));
    }
    for element in &file.elements {
        let definition = include_str!("templates/element.rs")
            .replace("@pub@", visibility(style.options.all_static))
            .replace("@name@", &element.name)
            .replace("@word@", &word)
            .replace("@len@", &element.len.to_string());
        text += &format!("\n{}{definition}", element.comment.lines("///"));
    }
    let called = HELPERS.into_iter().filter(|&(helper, _)| file.calls(helper)).map(|(_, name)| name);
    for name in called.chain(file.has_barrier().then_some("opaque")) {
        text += &definition_in(include_str!("../rust/templates/primitives.rs"), name)
            .replace("@word@", &word)
            .replace("@wide@", &format!("u{}", 2 * style.word))
            .replace("@bits@", &style.word.to_string());
    }
    text.extend(file.functions.iter().map(|function| rust.function(function)));
    text
}

fn visibility(is_private: bool) -> &'static str {
    if is_private { "" } else { "pub " }
}

/// The method that stands for an operator which could overflow.
fn method(operator: Operator) -> Option<&'static str> {
    match operator {
        Operator::Add => Some("wrapping_add"),
        Operator::Sub => Some("wrapping_sub"),
        Operator::Mul => Some("wrapping_mul"),
        _ => None,
    }
}

struct Rust<'a>(&'a Style<'a>);

impl Rust<'_> {
    fn function(&self, function: &Function) -> String {
        let (comment, body) = (function.comment.lines("///"), self.body(&function.body));
        let inline = if function.is_inline { "#[inline]\n" } else { "" };
        let (visibility, name) = (visibility(function.is_private), &function.name);
        let params = list(function.params.iter().map(|param| self.param(param)));
        format!("\n{comment}{inline}{visibility}const fn {name}({params}) {{\n{body}}}\n")
    }

    fn param(&self, param: &Param) -> String {
        let integer = self.integer(param.variable.width);
        let target = match param.named {
            Some(element) => self.0.element_name(element),
            None if param.is_array => format!("[{integer}; {}]", param.max.len()),
            None => integer,
        };
        let borrow = match (param.is_output, param.is_array) {
            (true, _) => "&mut ",
            (false, true) => "&",
            (false, false) => "",
        };
        format!("{}{}: {borrow}{target}", if param.is_used { "" } else { "_" }, param.variable.name)
    }
}

impl Syntax for Rust<'_> {
    const NOT: char = '!';

    fn integer(&self, width: Width) -> String {
        if width == BIT { self.0.integer_name("u1") } else { format!("u{width}") }
    }

    fn typed(&self, value: u64, width: Width) -> String {
        format!("{}_u{}", number(value), width.max(8))
    }

    fn cast(&self, width: Width, inner: &Expr, depth: usize) -> String {
        format!("{} as {}", self.operand(inner, depth), self.integer(width))
    }

    fn barrier(&self) -> String {
        "opaque".to_owned()
    }

    fn place(&self, place: &Place) -> String {
        match place.index {
            Some(index) if place.is_named => format!("{}.0[{index}]", place.param.name),
            _ => subscripted(place),
        }
    }

    fn binary(&self, operator: Operator, left: &str, right: &Expr, depth: usize) -> String {
        match method(operator) {
            Some(method) => format!("{left}.{method}({})", self.argument(right, depth)),
            None => format!("{left} {} {}", operator.sign(), self.right(operator, right, depth)),
        }
    }

    fn needs_parentheses(&self, expr: &Expr) -> bool {
        match *expr {
            Expr::Binary(operator, ..) => method(operator).is_none(),
            _ => matches!(expr, Expr::Cast(..) | Expr::Not(_)),
        }
    }

    fn statement(&self, statement: &Statement) -> Vec<String> {
        match statement {
            Statement::Let(variable, value) => {
                vec![format!("let {} = {};", variable.name, self.expression(value, 1))]
            }
            Statement::Store(place, value) => {
                vec![format!("{} = {};", self.place(place), self.argument(value, 1))]
            }
            Statement::Primitive(primitive, outputs, inputs) => {
                let variables = outputs.iter().map(|output| &output.variable);
                let declare = |(name, width)| format!("let mut {name}: {} = 0;", self.integer(width));
                let lines = variables.clone().map(|variable| (&variable.name, variable.width)).map(declare);
                let arguments =
                    self.arguments(variables.map(|variable| format!("&mut {}", variable.name)), inputs);
                lines
                    .chain([format!("{}({arguments});", self.0.primitive_name(*primitive, self.0.word))])
                    .collect()
            }
            Statement::Helper(helper, [low, high], inputs) => {
                let ((_, name), arguments) = (HELPERS[*helper as usize], self.arguments([], inputs));
                vec![format!("let ({}, {}) = {name}({arguments});", low.pattern(), high.pattern())]
            }
            Statement::Comment(text) => vec![comment::line(text)],
        }
    }
}
