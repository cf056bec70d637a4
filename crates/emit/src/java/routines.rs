//! Prints each routine as a private method that calls kernels, after its tables.
//!
//! Scratch space is allocated for each call, so threads share only constants. A routine that is too long for
//! the JIT compiler becomes parts that run in turn. They pass arrays on, and end only where no flag is pending.
//!
//! Start at [`print`].

use std::collections::HashSet;

use limbsmith_checker::ProvedRoutine;
use limbsmith_ir::Layout;
use limbsmith_ir::routine::{Callee, Count, Returns, Shape, Table};

use super::api::{javadoc, literal};
use super::split::{IN_PARTS, LIMIT, Statement};
use super::{KEYWORDS, tables, word_type};
use crate::Error;
use crate::comment::{self, Block};
use crate::name::camel_case;
use crate::routine::{Argument, Callees, Frame, Syntax, Variable, routine_name};

/// The most bytecode that it takes to allocate an array.
const ALLOCATION_SIZE: usize = 14;

/// The tables of `routine`, its method, and its parts if it is too long for one. Each follows an empty line.
pub fn print(callees: Callees, routine: &ProvedRoutine) -> Result<String, Error> {
    let (layout, name) = (routine.layout(), routine_name(routine.name()));
    let name_table = |table: &Table| format!("{}_{}", routine.name(), table.name).to_ascii_uppercase();
    let frame = Frame::new(routine.routine(), callees.scope(KEYWORDS.split(' ')), camel_case, name_table);
    let (flags, arrays): (Vec<_>, Vec<_>) =
        frame.scratch().partition(|variable| variable.shape == Shape::Flag);

    let declare = |variable: &Variable| Param::of(layout, variable);
    let count =
        frame.count.iter().map(|name| Param { kind: "int".into(), name: name.clone(), role: "a count" });
    let params: Vec<Param> = frame.params().map(declare).chain(count).collect();
    let returns = routine.function().returns();
    let summary = literal(&routine.describe()?.summary);
    let allocate = |array: &&Variable| {
        format!("        {} {} = {};\n", type_of(layout, array), array.name, allocation(layout, array))
    };
    let mut body: String = arrays.iter().map(allocate).collect();
    let mut parts = divide(frame.passages(&mut Statements(callees), 2), ALLOCATION_SIZE * arrays.len());
    let last = parts.len() - 1;
    parts[last].extend(frame.result(str::to_owned).map(|sum| format!("        return {sum};\n")));

    // The flags that a part mentions are its own variables.
    let with_flags = |declarations: &str, part: &str| {
        let mentioned = tokens(part);
        let flags = flags.iter().filter(|flag| mentioned.contains(&flag.name));
        let declarations =
            flags.fold(declarations.to_owned(), |text, flag| text + &format!("        int {};\n", flag.name));
        format!("{declarations}{}{}", comment::gap_after(&declarations), part.trim_start_matches('\n'))
    };
    let tables: String =
        frame.tables().map(|(variable, table)| tables::entries(&variable.name, table, layout.word)).collect();
    if let [only] = &parts[..] {
        return Ok(tables + &method(&name, &summary, &params, returns, &with_flags(&body, only)));
    }

    body += &format!("{}        {IN_PARTS}\n", comment::gap_after(&body));
    let mut definitions = String::new();
    for (index, part) in parts.iter().enumerate() {
        let mentioned = tokens(part);
        let buffers = params.iter().cloned().chain(arrays.iter().copied().map(declare));
        let needed: Vec<Param> = buffers.filter(|buffer| mentioned.contains(&buffer.name)).collect();
        let arguments = Vec::from_iter(needed.iter().map(|param| param.name.as_str())).join(", ");
        let (part_name, returns) =
            (format!("{name}Part{}", index + 1), if index == last { returns } else { Returns::Nothing });
        let verb = if returns == Returns::Nothing { "" } else { "return " };
        body += &format!("        {verb}{part_name}({arguments});\n");
        let summary = format!("A part of {{@link #{name}}}.");
        definitions += &method(&part_name, &summary, &needed, returns, &with_flags("", part));
    }
    Ok(tables + &method(&name, &summary, &params, returns, &body) + &definitions)
}

/// Joins passages into as few parts as fit, with `reserve` bytes to spare in each.
fn divide(passages: Vec<String>, reserve: usize) -> Vec<String> {
    let (mut parts, mut part, mut size) = (Vec::new(), String::new(), reserve);
    for passage in passages {
        let more = statement(&passage).size();
        if size + more > LIMIT && !part.is_empty() {
            parts.push(std::mem::take(&mut part));
            size = reserve;
        }
        part += &passage;
        size += more;
    }
    parts.push(part);
    parts
}

fn statement(code: &str) -> Statement {
    Statement { lines: code.lines().map(String::from).collect(), ..Statement::default() }
}

fn tokens(code: &str) -> HashSet<String> {
    statement(code).tokens().map(String::from).collect()
}

#[derive(Clone)]
struct Param {
    kind: String,
    name: String,
    /// What Javadoc says of it.
    role: &'static str,
}

impl Param {
    fn of(layout: &Layout, variable: &Variable) -> Self {
        let role = match (variable.shape, variable.length) {
            (Shape::Element, None) => "limbs",
            (Shape::Element, Some(_)) => "the limbs of several elements, in distinct arrays",
            (Shape::Bytes(_), _) => "an encoded integer",
            _ => "words",
        };
        Self { kind: type_of(layout, variable), name: variable.name.clone(), role }
    }
}

/// A method with Javadoc, which `-Xdoclint` wants even if it is private.
fn method(name: &str, summary: &str, params: &[Param], returns: Returns, body: &str) -> String {
    let mut comment = Block::default();
    comment.text(summary).gap();
    for Param { name, role, .. } in params {
        comment.text(&format!("@param {name} {role}"));
    }
    match returns {
        Returns::Nothing => &mut comment,
        Returns::Flag => comment.text("@return 1 or 0"),
        Returns::Symbol => comment.text("@return 1, 0 or -1"),
    };
    let params = Vec::from_iter(params.iter().map(|Param { kind, name, .. }| format!("{kind} {name}")));
    let (comment, result) =
        (javadoc(&comment, "    "), if returns == Returns::Nothing { "void" } else { "int" });
    format!("\n{comment}    private static {result} {name}({}) {{\n{body}    }}\n", params.join(", "))
}

/// The primitive type and the length of an array of this shape.
fn cells(layout: &Layout, shape: Shape) -> (&'static str, usize) {
    match shape {
        Shape::Element => (word_type(layout.word), layout.limbs.len()),
        Shape::Words(count) => (word_type(layout.word), count),
        Shape::Bytes(count) => ("byte", count),
        Shape::Flag => unreachable!("a flag is no array"),
    }
}

fn type_of(layout: &Layout, array: &Variable) -> String {
    format!("{}[]{}", cells(layout, array.shape).0, if array.length.is_some() { "[]" } else { "" })
}

fn allocation(layout: &Layout, array: &Variable) -> String {
    let (kind, count) = cells(layout, array.shape);
    match array.length {
        Some(Count::Fixed(length)) => format!("new {kind}[{length}][{count}]"),
        _ => format!("new {kind}[{count}]"),
    }
}

struct Statements<'a>(Callees<'a>);

impl Syntax for Statements<'_> {
    fn call(&mut self, callee: &Callee, args: &[Argument], result: Option<&Argument>) -> String {
        let target = result.map(|result| format!("{} = ", result.text())).unwrap_or_default();
        format!(
            "{target}{}({});",
            self.0.name(callee),
            Vec::from_iter(args.iter().map(Argument::text)).join(", ")
        )
    }

    fn copy(&mut self, dst: &Argument, src: &Argument) -> String {
        match dst.variable.shape {
            Shape::Flag => format!("{} = {};", dst.text(), src.text()),
            shape => {
                let (_, count) = cells(self.0.field.layout(), shape);
                format!("System.arraycopy({}, 0, {}, 0, {count});", src.text(), dst.text())
            }
        }
    }

    fn open_loop(&mut self, counter: &str, count: &str, _: bool) -> String {
        format!("for (int {counter} = 0; {counter} < {count}; {counter}++) {{")
    }

    fn comment(&mut self, text: &str) -> String {
        comment::line(text)
    }
}
