//! Prints each routine as a private function that calls kernels, with its tables inside it.
//!
//! Like the kernels, routines take pointers, which Zig allows to alias, and hold a flag in a `Word`. A symbol is
//! returned in two's complement. Only a batch, which the caller owns, is a slice of `Fe`.
//!
//! Start at [`print`].

use limbsmith_checker::ProvedRoutine;
use limbsmith_ir::Layout;
use limbsmith_ir::kernel::Access;
use limbsmith_ir::routine::{Callee, Count, Shape, Table, Var};

use super::body::{RESERVED, respell};
use crate::Error;
use crate::comment::{self, Block};
use crate::functions::word_rows;
use crate::routine::{Argument, Callees, Frame, Syntax, Variable, routine_name};

/// The function for `routine`, after an empty line.
pub fn print(callees: Callees, routine: &ProvedRoutine) -> Result<String, Error> {
    let layout = routine.layout();
    let scope = callees.scope(RESERVED.split(' '));
    let frame = Frame::new(routine.routine(), scope, respell, |table| respell(&table.name));

    let mut text = String::from("\n");
    if !routine.function().is_public() {
        text += &Block::default().text(&routine.describe()?.summary).lines("///");
    }
    let declare = |param: &Variable| {
        let pointer = match param.access {
            _ if is_batch(param) => "",
            Access::In => "*const ",
            _ => "*",
        };
        format!(
            "{}: {pointer}{}",
            if frame.mentions(param) { &param.name } else { "_" },
            type_of(layout, param)
        )
    };
    let params = frame.params().map(declare).chain(frame.count.iter().map(|count| format!("{count}: usize")));
    let result = result(&frame);
    let (params, returns) =
        (Vec::from_iter(params).join(", "), if result.is_some() { "Word" } else { "void" });
    text += &format!("fn {}({params}) {returns} {{\n", routine_name(routine.name()));
    for (variable, table) in frame.tables().filter(|(variable, _)| frame.mentions(variable)) {
        let (about, kind, rows) =
            (comment::line(&table.about), type_of(layout, variable), rows(layout, table));
        text += &format!("    {about}\n    const {} = {kind}{{\n{rows}    }};\n", variable.name);
    }
    for variable in frame.scratch().filter(|variable| frame.mentions(variable)) {
        text += &format!("    var {}: {} = undefined;\n", variable.name, type_of(layout, variable));
    }
    text += comment::gap_after(&text);
    text += &frame.body(&mut Statements(callees), 1);
    text.extend(result.map(|sum| format!("    return {sum};\n")));
    Ok(text + "}\n")
}

/// Arithmetic on flags wraps, so that safe builds add no check, and hides that they have only two values.
fn result(frame: &Frame) -> Option<String> {
    let plain = frame.result(str::to_owned)?;
    if !plain.contains(' ') {
        return Some(plain);
    }
    let sum = frame.result(|flag| format!("barrier({flag})"))?;
    Some(sum.replace(" + ", " +% ").replace(" - ", " -% ").replace(" * ", " *% "))
}

fn is_batch(variable: &Variable) -> bool {
    variable.length == Some(Count::Given)
}

fn type_of(layout: &Layout, variable: &Variable) -> String {
    let entry = match variable.shape {
        Shape::Element => format!("[{}]Word", layout.limbs.len()),
        Shape::Words(count) => format!("[{count}]Word"),
        Shape::Bytes(count) => format!("[{count}]u8"),
        Shape::Flag => "Word".to_owned(),
    };
    match variable.length {
        None => entry,
        Some(Count::Fixed(length)) => format!("[{length}]{entry}"),
        Some(Count::Given) => "[]Fe".to_owned(),
    }
}

/// The lines between the braces of a table, as `zig fmt` has them.
fn rows(layout: &Layout, table: &Table) -> String {
    let rows = |words: &[u64]| word_rows(words, layout.word, "");
    let entry = |words: &Vec<u64>| match &rows(words)[..] {
        [row] if words.len() == 1 => vec![format!(".{{{}}},", row.trim_end_matches(','))],
        [row] => vec![format!(".{{ {} }},", row.trim_end_matches(','))],
        rows => {
            let inner = rows.iter().map(|row| format!("    {row}"));
            [".{".to_owned()].into_iter().chain(inner).chain(["},".to_owned()]).collect()
        }
    };
    let lines = match &table.entries[..] {
        [words] => rows(words),
        entries => entries.iter().flat_map(entry).collect(),
    };
    lines.iter().map(|line| format!("        {line}\n")).collect()
}

struct Statements<'a>(Callees<'a>);

fn is_pointer(argument: &Argument) -> bool {
    matches!(argument.variable.var, Var::Param(_)) && argument.index.is_none()
}

/// The array or flag that `argument` names.
fn object(argument: &Argument) -> String {
    let access = match argument.variable {
        variable if is_batch(variable) => ".limbs",
        _ if is_pointer(argument) => ".*",
        _ => "",
    };
    argument.text() + access
}

impl Syntax for Statements<'_> {
    fn call(&mut self, callee: &Callee, args: &[Argument], result: Option<&Argument>) -> String {
        let pass = |argument: &Argument| match argument.variable.shape {
            Shape::Flag => format!("@truncate({})", object(argument)),
            _ if is_pointer(argument) => argument.text(),
            _ => format!("&{}", object(argument)),
        };
        let target = match result {
            Some(result) => format!("{} = ", object(result)),
            None if self.0.returns(callee) => "_ = ".to_owned(),
            None => String::new(),
        };
        format!("{target}{}({});", self.0.name(callee), Vec::from_iter(args.iter().map(pass)).join(", "))
    }

    fn copy(&mut self, dst: &Argument, src: &Argument) -> String {
        format!("{} = {};", object(dst), object(src))
    }

    fn open_loop(&mut self, counter: &str, count: &str, is_counter_read: bool) -> String {
        format!("for (0..{count}) |{}| {{", if is_counter_read { counter } else { "_" })
    }

    fn comment(&mut self, text: &str) -> String {
        comment::line(text)
    }
}
