//! Spells a file in Java, whose signed integers hold the same bits as unsigned ones.
//!
//! Every variable of at most a word is declared as a word. A long function runs in parts, as in Limbsmith's own
//! output, so that the JIT compiler takes each and none comes near the limit of 65,535 bytes.

use super::style::Style;
use super::syntax::{Syntax, list, number};
use super::tree::{BYTE, Expr, File, Function, Operator, Param, Place, Statement, Width, ones};
use crate::comment;
use crate::java::split;

pub fn print(style: &Style, file: &File) -> String {
    let functions: String = file.functions.iter().map(|function| Java(style).function(function)).collect();
    let (opening, package, class) = (file.opening.finish(), style.package(), style.class());
    let boxes = include_str!("templates/box.java");
    format!("{opening}\npackage {package};\n\npublic final class {class} {{\n{boxes}{functions}}}\n")
}

fn boxed(width: Width) -> &'static str {
    match width {
        BYTE => "Box<Byte>",
        64 => "Box<Long>",
        _ => "Box<Integer>",
    }
}

struct Java<'a>(&'a Style<'a>);

impl Java<'_> {
    fn function(&self, function: &Function) -> String {
        let Function { name, params, .. } = function;
        let statements = self.gather(&function.body);
        let (body, parts) = if statements.iter().map(split::Statement::size).sum::<usize>() <= split::LIMIT {
            (self.body(&function.body), String::new())
        } else {
            let method = split::Method {
                name: &format!("{name}Steps"),
                word: &self.integer(self.0.word),
                params: params
                    .iter()
                    .map(|param| (self.declared(param), param.variable.name.clone()))
                    .collect(),
                arrays: Vec::new(),
                returns: false,
                saved: "savedWords".to_owned(),
            };
            let arguments = list(params.iter().map(|param| param.variable.name.clone()));
            (format!("    {}({arguments});\n", method.name), method.print(&statements))
        };
        let declare = |param: &Param| {
            let constness = if param.is_array && !param.is_output { "final " } else { "" };
            format!("{constness}{} {}", self.declared(param), param.variable.name)
        };
        let (comment, params) = (function.comment.finish(), list(params.iter().map(declare)));
        let visibility = if function.is_private { "" } else { "public " };
        let method = format!("{comment}{visibility}static void {name}({params}) {{\n{body}}}\n");
        format!("\n{}{parts}", textwrap::indent(&method, "    "))
    }

    fn declared(&self, param: &Param) -> String {
        match param.variable.width {
            width if param.is_array => self.integer(width) + "[]",
            width if param.is_output => boxed(width).to_owned(),
            width => self.integer(width),
        }
    }

    /// The statements in groups, between which only words are live.
    fn gather(&self, body: &[Statement]) -> Vec<split::Statement> {
        let (mut groups, mut comments) = (Vec::<split::Statement>::new(), Vec::new());
        let mut wide: Option<&str> = None;
        for statement in body {
            let lines = self.statement(statement);
            let defines = match statement {
                Statement::Comment(_) => {
                    comments.extend(lines);
                    continue;
                }
                Statement::Let(variable, _) if variable.width <= self.0.word => vec![variable.name.clone()],
                Statement::Primitive(_, outputs, _) => outputs
                    .iter()
                    .filter(|output| output.is_used)
                    .map(|output| output.variable.name.clone())
                    .collect(),
                _ => Vec::new(),
            };
            // A wide variable is read only by the statements that follow it at once.
            match groups.last_mut().filter(|_| wide.is_some_and(|wide| lines[0].contains(wide))) {
                Some(group) => {
                    group.lines.extend(lines);
                    group.defines.extend(defines);
                }
                None => {
                    groups.push(split::Statement { comments: std::mem::take(&mut comments), lines, defines })
                }
            }
            if let Statement::Let(variable, _) = statement {
                wide = if variable.width > self.0.word { Some(&variable.name) } else { wide };
            }
        }
        groups
    }
}

impl Syntax for Java<'_> {
    fn integer(&self, width: Width) -> String {
        let name = match width {
            BYTE => "byte",
            64 => "long",
            _ => "int",
        };
        name.to_owned()
    }

    fn typed(&self, value: u64, width: Width) -> String {
        match width {
            BYTE => format!("(byte) {value}"),
            64 => number(value) + "L",
            _ => number(value),
        }
    }

    fn untyped(&self, value: u64, width: Width) -> String {
        self.typed(value, width)
    }

    fn cast(&self, width: Width, inner: &Expr, depth: usize) -> String {
        let operand = self.operand(inner, depth);
        match inner.width() {
            // Java would widen the sign.
            from @ (BYTE | 32) if from < width => {
                format!("({operand} & {:#x}{})", ones(from), if width == 64 { "L" } else { "" })
            }
            _ => format!("({}) {operand}", self.integer(width)),
        }
    }

    fn binary(&self, operator: Operator, left: &str, right: &Expr, depth: usize) -> String {
        let sign = if operator == Operator::Right { ">>>" } else { operator.sign() };
        format!("{left} {sign} {}", self.right(operator, right, depth))
    }

    fn statement(&self, statement: &Statement) -> Vec<String> {
        let word = self.integer(self.0.word);
        match statement {
            Statement::Let(variable, value) => {
                let integer = self.integer(variable.width.max(self.0.word));
                vec![format!("{integer} {} = {};", variable.name, self.expression(value, 1))]
            }
            Statement::Store(Place { param, index: None, .. }, value) => {
                vec![format!("{}.set({});", param.name, self.expression(value, 1))]
            }
            Statement::Store(place, value) => {
                vec![format!("{} = {};", self.place(place), self.expression(value, 1))]
            }
            Statement::Primitive(primitive, outputs, inputs) => {
                let (mut lines, mut arguments, mut results) = (Vec::new(), Vec::new(), Vec::new());
                for output in outputs {
                    let name = &output.variable.name;
                    lines.push(format!("{} {name}Box = new Box<>(null);", boxed(output.variable.width)));
                    arguments.push(format!("{name}Box"));
                    results.extend(output.is_used.then(|| format!("{word} {name} = {name}Box.get();")));
                }
                arguments.extend(inputs.iter().map(|input| match input {
                    Expr::Variable(flag) if flag.width < self.0.word => {
                        format!("({}) {}", self.integer(flag.width), flag.name)
                    }
                    _ => self.expression(input, 1),
                }));
                lines.push(format!(
                    "{}({});",
                    self.0.primitive_name(*primitive, self.0.word),
                    list(arguments)
                ));
                [lines, results].concat()
            }
            Statement::Helper(..) => unreachable!("no plan for Java has helpers"),
            Statement::Comment(text) => vec![comment::line(text)],
        }
    }
}
