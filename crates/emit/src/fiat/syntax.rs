//! What C, Rust, Go, Java and Zig spell alike. Each language says where it differs.

use super::tree::{Expr, Operator, Place, Statement, Width};

/// The length above which a chain of `|` is broken into lines.
const LINE_WIDTH: usize = 100;

/// Spells expressions. An operand is in parentheses unless it continues a chain of one operator, so no
/// language's precedence matters.
///
/// `depth` is how deeply an expression is nested, from 1, as gofmt counts it to decide on spaces.
pub trait Syntax {
    const INDENT: &'static str = "    ";
    const NOT: char = '~';

    /// The name of an integer type.
    fn integer(&self, width: Width) -> String;

    /// A constant that has this type wherever it stands.
    fn typed(&self, value: u64, width: Width) -> String;

    fn cast(&self, width: Width, inner: &Expr, depth: usize) -> String;

    /// The lines of a statement.
    fn statement(&self, statement: &Statement) -> Vec<String>;

    /// The name of the function that hides a word. Some languages have none, and then nothing calls it.
    fn barrier(&self) -> String {
        String::new()
    }

    /// A constant whose type the context gives.
    fn untyped(&self, value: u64, _width: Width) -> String {
        number(value)
    }

    fn place(&self, place: &Place) -> String {
        subscripted(place)
    }

    fn binary(&self, operator: Operator, left: &str, right: &Expr, depth: usize) -> String {
        format!("{left} {} {}", operator.sign(), self.right(operator, right, depth))
    }

    fn needs_parentheses(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Binary(..))
    }

    fn expression(&self, expr: &Expr, depth: usize) -> String {
        match expr {
            Expr::Variable(variable) => variable.name.clone(),
            Expr::Constant(value, width) => self.typed(*value, *width),
            Expr::Read(place) => self.place(place),
            Expr::Not(inner) => format!("{}{}", Self::NOT, self.operand(inner, depth)),
            Expr::Cast(width, inner) => self.cast(*width, inner, depth),
            Expr::Barrier(inner) => format!("{}({})", self.barrier(), self.argument(inner, depth)),
            Expr::Binary(operator, left, right) => {
                let left = match **left {
                    Expr::Binary(same, ..) if same == *operator => self.expression(left, depth),
                    _ => self.operand(left, depth + 1),
                };
                self.binary(*operator, &left, right, depth)
            }
        }
    }

    fn operand(&self, expr: &Expr, depth: usize) -> String {
        if self.needs_parentheses(expr) {
            format!("({})", self.expression(expr, depth.max(2) - 1))
        } else {
            self.expression(expr, depth)
        }
    }

    /// The right operand of `operator`.
    fn right(&self, operator: Operator, expr: &Expr, depth: usize) -> String {
        match *expr {
            Expr::Constant(count, _) if operator.is_shift() => count.to_string(),
            Expr::Constant(value, width) => self.untyped(value, width),
            _ => self.operand(expr, depth + 1),
        }
    }

    /// An expression whose type the context gives.
    fn argument(&self, expr: &Expr, depth: usize) -> String {
        match *expr {
            Expr::Constant(value, width) => self.untyped(value, width),
            _ => self.expression(expr, depth),
        }
    }

    /// The arguments of a call, after some that are already spelt.
    fn arguments(&self, first: impl IntoIterator<Item = String>, rest: &[Expr]) -> String {
        list(first.into_iter().chain(rest.iter().map(|expr| self.argument(expr, 2))))
    }

    /// The statements, indented, each line with its end. A comment starts a paragraph.
    fn body(&self, statements: &[Statement]) -> String {
        let mut text = String::new();
        for statement in statements {
            if matches!(statement, Statement::Comment(_)) && !text.is_empty() {
                text.push('\n');
            }
            for line in self.statement(statement) {
                let is_chain = matches!(statement, Statement::Let(_, Expr::Binary(Operator::Or, ..)));
                let lines = if is_chain { fold(&line) } else { vec![line] };
                text += &format!("{0}{1}\n", Self::INDENT, lines.join(&format!("\n{0}{0}", Self::INDENT)));
            }
        }
        text
    }
}

/// Breaks a long line after some of its `|`.
fn fold(line: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for term in line.split_inclusive(" | ") {
        match lines.last_mut() {
            Some(last) if last.len() + term.len() <= LINE_WIDTH => *last += term,
            _ => lines.push(term.to_owned()),
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}

/// A place as C and Go write it.
pub fn subscripted(Place { param, index, .. }: &Place) -> String {
    index.map_or_else(|| format!("*{}", param.name), |index| format!("{}[{index}]", param.name))
}

/// Decimal if it is small, and otherwise hexadecimal.
pub fn number(value: u64) -> String {
    if value < 1000 { value.to_string() } else { format!("{value:#x}") }
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// The paragraph of `template` that defines the function `name`, after an empty line.
pub fn definition_in(template: &str, name: &str) -> String {
    let paragraph = template.split("\n\n").find(|paragraph| paragraph.contains(&format!("fn {name}(")));
    format!("\n{}\n", paragraph.expect("the template defines every helper").trim_end())
}
