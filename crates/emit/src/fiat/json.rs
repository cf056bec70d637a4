//! Prints functions as JSON: one object after another, with a node of the body on each line.

use std::collections::HashMap;

use serde_json::Value;

use super::style::Style;
use super::syntax::{list, subscripted};
use super::tree::{Expr, File, Function, Operator, Param, Place, Primitive, Statement, Variable};

pub fn print(style: &Style, file: &File) -> String {
    file.functions
        .iter()
        .map(|function| Printer { style, numbers: HashMap::new() }.function(function))
        .collect()
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn param(param: &Param) -> String {
    let Variable { name, width } = &param.variable;
    let lower = list(param.max.iter().map(|_| quoted("0x0")));
    let upper = list(param.max.iter().map(|max| quoted(&format!("{max:#x}"))));
    let (length, lower, upper) = if param.is_array {
        (format!("[{}]", param.max.len()), format!("[{lower}]"), format!("[{upper}]"))
    } else {
        (String::new(), lower, upper)
    };
    format!(r#"{{"datatype": "u{width}{length}", "name": "{name}", "lbound": {lower}, "ubound": {upper}}}"#)
}

/// `operation` is quoted, and may be followed by further members.
fn node(
    datatype: &str,
    names: &[String],
    operation: &str,
    arguments: impl IntoIterator<Item = String>,
) -> String {
    let (names, arguments) = (list(names.iter().map(|name| quoted(name))), list(arguments));
    format!(
        r#"{{"datatype": "{datatype}", "name": [{names}], "operation": {operation}, "arguments": [{arguments}]}}"#
    )
}

fn target(place: &Place) -> String {
    if place.index.is_some() { subscripted(place) } else { place.param.name.clone() }
}

struct Printer<'a> {
    style: &'a Style<'a>,
    /// The number of each variable. Readers of the format expect the names `x1`, `x2` and so on.
    numbers: HashMap<String, usize>,
}

impl Printer<'_> {
    fn function(mut self, function: &Function) -> String {
        let rows =
            |rows: Vec<String>| rows.iter().map(|row| format!("\n    {row}")).collect::<Vec<_>>().join(",");
        let params = |outputs| {
            rows(function.params.iter().filter(|param| param.is_output == outputs).map(param).collect())
        };
        let body = rows(function.body.iter().filter_map(|statement| self.statement(statement)).collect());
        let (name, arguments, returns) = (quoted(&function.name), params(false), params(true));
        format!(
            "{{\n  \"operation\": {name},\n  \"arguments\": [{arguments}\n  ],\n  \"returns\": [{returns}\n  ],\n  \
             \"body\": [{body}\n  ]\n}}\n"
        )
    }

    fn statement(&mut self, statement: &Statement) -> Option<String> {
        Some(match statement {
            Statement::Let(variable, value) => {
                let name = self.define(variable);
                self.assignment(name, value)
            }
            Statement::Store(place, value) => self.assignment(target(place), value),
            Statement::Primitive(primitive, outputs, inputs) => {
                let names: Vec<String> = outputs
                    .iter()
                    .map(|output| if output.is_used { self.define(&output.variable) } else { "_".to_owned() })
                    .collect();
                let (word, operation) = (self.style.word, quoted(primitive.name()));
                let arguments = inputs.iter().map(|input| self.argument(input));
                match primitive {
                    Primitive::Cmovznz => node(&format!("u{word}"), &names, &operation, arguments),
                    _ => node(
                        "(auto)",
                        &names,
                        &format!(r#"{operation}, "parameters": {{"size": {word}}}"#),
                        arguments,
                    ),
                }
            }
            Statement::Helper(..) => unreachable!("no plan for JSON has helpers"),
            Statement::Comment(_) => return None,
        })
    }

    fn define(&mut self, variable: &Variable) -> String {
        let number = self.numbers.len() + 1;
        self.numbers.insert(variable.name.clone(), number);
        format!("x{number}")
    }

    fn assignment(&self, name: String, value: &Expr) -> String {
        match value {
            Expr::Constant(..) => {
                node(&format!("u{}", value.width()), &[name], r#""=""#, [self.argument(value)])
            }
            _ => self.annotated(&[name], value),
        }
    }

    fn argument(&self, expr: &Expr) -> String {
        if matches!(expr, Expr::Constant(..)) { self.bare(&[], expr) } else { self.annotated(&[], expr) }
    }

    /// `expr`, inside a cast to its own type if all casts are wanted.
    fn annotated(&self, names: &[String], expr: &Expr) -> String {
        if self.style.options.emit_all_casts && !matches!(expr, Expr::Cast(..)) {
            node(&format!("u{}", expr.width()), names, r#""static_cast""#, [self.bare(&[], expr)])
        } else {
            self.bare(names, expr)
        }
    }

    /// A chain of subtractions has a signed type. Only operands that leave room for the sign come here.
    fn difference(&self, expr: &Expr) -> String {
        let Expr::Binary(Operator::Sub, left, right) = expr else { return self.argument(expr) };
        node(&format!("i{}", expr.width()), &[], r#""-""#, [self.difference(left), self.argument(right)])
    }

    fn bare(&self, names: &[String], expr: &Expr) -> String {
        let leaf = |text: String| ("=", vec![quoted(&text)]);
        let (operation, mut arguments) = match expr {
            Expr::Variable(Variable { name, .. }) => {
                leaf(self.numbers.get(name).map_or_else(|| name.clone(), |number| format!("x{number}")))
            }
            Expr::Constant(value, _) => leaf(format!("{value:#x}")),
            Expr::Read(place) => leaf(target(place)),
            Expr::Not(inner) => ("~", vec![self.argument(inner)]),
            Expr::Cast(_, inner) | Expr::Barrier(inner) => ("static_cast", vec![self.argument(inner)]),
            Expr::Binary(Operator::Sub, ..) => ("static_cast", vec![self.difference(expr)]),
            Expr::Binary(operator, left, right) => {
                let right = match **right {
                    Expr::Constant(count, _) if operator.is_shift() => quoted(&count.to_string()),
                    _ => self.argument(right),
                };
                (operator.sign(), vec![self.argument(left), right])
            }
        };
        if operation == "=" && names.is_empty() {
            return arguments.remove(0);
        }
        node(&format!("u{}", expr.width()), names, &quoted(operation), arguments)
    }
}
