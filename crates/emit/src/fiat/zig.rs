//! Spells a file in Zig. All arithmetic wraps, so safe builds add no check on a secret.

use super::style::Style;
use super::syntax::{Syntax, definition_in, list, number, subscripted};
use super::tree::{Expr, File, Function, Helper, Operator, Output, Param, Place, Statement, Width};
use crate::comment;

const HELPERS: [(Helper, &str); 3] =
    [(Helper::AddCarry, "addCarry"), (Helper::SubBorrow, "subBorrow"), (Helper::MulAdd, "mulAdd")];

pub fn print(style: &Style, file: &File) -> String {
    let mut text = file.opening.lines("//");
    if file.has_barrier() {
        text += "\nconst builtin = @import(\"builtin\");\n";
    }
    for element in &file.elements {
        let (comment, visibility) =
            (element.comment.lines("///"), if style.options.all_static { "" } else { "pub " });
        text +=
            &format!("\n{comment}{visibility}const {} = [{}]u{};\n", element.name, element.len, style.word);
    }
    let called = HELPERS.into_iter().filter(|&(helper, _)| file.calls(helper)).map(|(_, name)| name);
    for name in called.chain(file.has_barrier().then_some("barrier")) {
        text += &definition_in(include_str!("../zig/templates/primitives.zig"), name)
            .replace("DoubleWord", &format!("u{}", 2 * style.word))
            .replace("Word", &format!("u{}", style.word));
    }
    text.extend(file.functions.iter().map(|function| Zig(style).function(function)));
    text
}

struct Zig<'a>(&'a Style<'a>);

impl Zig<'_> {
    fn function(&self, function: &Function) -> String {
        let Function { name, params, .. } = function;
        let start = match (function.is_private, function.is_inline) {
            (true, _) => "inline",
            (false, true) => "pub inline",
            (false, false) => "pub",
        };
        let unused = params.iter().filter(|param| !param.is_used);
        let unused: String = unused.map(|param| format!("    _ = {};\n", param.variable.name)).collect();
        let (comment, body) = (function.comment.lines("///"), self.body(&function.body));
        let params = list(params.iter().map(|param| self.param(param)));
        format!("\n{comment}{start} fn {name}({params}) void {{\n{unused}{body}}}\n")
    }

    fn param(&self, param: &Param) -> String {
        let integer = self.integer(param.variable.width);
        let target = match param.named {
            Some(element) => self.0.element_name(element),
            None if param.is_array => format!("[{}]{integer}", param.max.len()),
            None => integer,
        };
        format!("{}: {}{target}", param.variable.name, if param.is_output { "*" } else { "" })
    }
}

impl Syntax for Zig<'_> {
    fn integer(&self, width: Width) -> String {
        format!("u{width}")
    }

    fn typed(&self, value: u64, width: Width) -> String {
        format!("@as(u{width}, {})", number(value))
    }

    fn cast(&self, width: Width, inner: &Expr, depth: usize) -> String {
        let value = self.expression(inner, depth);
        if width < inner.width() {
            format!("@as(u{width}, @truncate({value}))")
        } else {
            format!("@as(u{width}, {value})")
        }
    }

    fn barrier(&self) -> String {
        "barrier".to_owned()
    }

    fn place(&self, place: &Place) -> String {
        if place.index.is_some() { subscripted(place) } else { format!("{}.*", place.param.name) }
    }

    fn binary(&self, operator: Operator, left: &str, right: &Expr, depth: usize) -> String {
        let wraps = if matches!(operator, Operator::Add | Operator::Sub | Operator::Mul) { "%" } else { "" };
        format!("{left} {}{wraps} {}", operator.sign(), self.right(operator, right, depth))
    }

    fn statement(&self, statement: &Statement) -> Vec<String> {
        match statement {
            Statement::Let(variable, value) => {
                vec![format!("const {} = {};", variable.name, self.expression(value, 1))]
            }
            Statement::Store(place, value) => {
                vec![format!("{} = {};", self.place(place), self.argument(value, 1))]
            }
            Statement::Primitive(primitive, outputs, inputs) => {
                let variables = outputs.iter().map(|output| &output.variable);
                let lines = variables
                    .clone()
                    .map(|variable| format!("var {}: u{} = undefined;", variable.name, variable.width));
                let arguments =
                    self.arguments(variables.map(|variable| format!("&{}", variable.name)), inputs);
                lines
                    .chain([format!("{}({arguments});", self.0.primitive_name(*primitive, self.0.word))])
                    .collect()
            }
            Statement::Helper(helper, outputs, inputs) => {
                let bind = |output: &Output| {
                    format!("{}{}", if output.is_used { "const " } else { "" }, output.pattern())
                };
                let (_, name) = HELPERS[*helper as usize];
                vec![format!("{} = {name}({});", list(outputs.iter().map(bind)), self.arguments([], inputs))]
            }
            Statement::Comment(text) => vec![comment::line(text)],
        }
    }
}
