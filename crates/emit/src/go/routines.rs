//! Prints each routine as a function that calls kernels, after its tables.
//!
//! An element is an array of limbs, as the kernels take it. Only a batch, which the caller owns, is a slice
//! of `Element`.
//!
//! Start at [`print`].

use limbsmith_checker::ProvedRoutine;
use limbsmith_ir::Layout;
use limbsmith_ir::routine::{Callee, Count, Shape, Table, Var};

use super::KEYWORDS;
use crate::Error;
use crate::comment::{self, Block};
use crate::functions::word_rows;
use crate::name::camel_case;
use crate::routine::{Argument, Callees, Frame, Syntax, Variable, routine_name};

const RESERVED: [&str; 4] = ["byte", "int", "uint32", "uint64"];

pub fn print(callees: Callees, package: &str) -> Result<String, Error> {
    let mut text = format!(
        "// The routines that were proved, call by call. {package}.go has the contracts.\n\npackage {package}\n"
    );
    for routine in callees.field.routines() {
        text += &definition(callees, routine)?;
    }
    Ok(text)
}

fn definition(callees: Callees, routine: &ProvedRoutine) -> Result<String, Error> {
    let layout = routine.layout();
    let scope = callees.scope(KEYWORDS.split(' ').chain(RESERVED));
    let name_table = |table: &Table| camel_case(&format!("{}_{}", routine.name(), table.name));
    let frame = Frame::new(routine.routine(), scope, camel_case, name_table);

    let mut text = String::new();
    for (variable, table) in frame.tables() {
        let (about, kind) = (comment::line(&table.about), type_of(layout, variable));
        text += &format!("\n{about}\nvar {} = {kind}{{\n{}}}\n", variable.name, rows(layout, table));
    }
    text += "\n";
    if !routine.function().is_public() {
        text += &Block::default().text(&routine.describe()?.summary).lines("//");
    }
    let declare = |param: &Variable| {
        format!("{} {}{}", param.name, if is_batch(param) { "" } else { "*" }, type_of(layout, param))
    };
    let params = frame.params().map(declare).chain(frame.count.iter().map(|count| format!("{count} int")));
    let result = frame.result(str::to_owned);
    let (params, returns) = (Vec::from_iter(params).join(", "), if result.is_some() { " int" } else { "" });
    text += &format!("func {}({params}){returns} {{\n", routine_name(routine.name()));
    for variable in frame.scratch().filter(|variable| frame.mentions(variable)) {
        text += &format!("\tvar {} {}\n", variable.name, type_of(layout, variable));
    }
    text += comment::gap_after(&text);
    text += &frame.body(&mut Statements(callees), 1);
    // gofmt closes up a product within a sum.
    text.extend(result.map(|sum| format!("\treturn {}\n", sum.replace(" * ", "*"))));
    Ok(text + "}\n")
}

fn is_batch(variable: &Variable) -> bool {
    variable.length == Some(Count::Given)
}

fn type_of(layout: &Layout, variable: &Variable) -> String {
    let entry = match variable.shape {
        Shape::Element => format!("[{}]uint{}", layout.limbs.len(), layout.word.bits()),
        Shape::Words(count) => format!("[{count}]uint{}", layout.word.bits()),
        Shape::Bytes(count) => format!("[{count}]byte"),
        Shape::Flag => "int".to_owned(),
    };
    match variable.length {
        None => entry,
        Some(Count::Fixed(length)) => format!("[{length}]{entry}"),
        Some(Count::Given) => "[]Element".to_owned(),
    }
}

/// The lines between the braces of a table.
fn rows(layout: &Layout, table: &Table) -> String {
    let rows = |words| word_rows(words, layout.word, "");
    match &table.entries[..] {
        [words] => rows(words).iter().map(|row| format!("\t{row}\n")).collect(),
        entries => entries
            .iter()
            .map(|words| format!("\t{{{}}},\n", rows(words).join("\n\t\t").trim_end_matches(',')))
            .collect(),
    }
}

struct Statements<'a>(Callees<'a>);

fn is_pointer(argument: &Argument) -> bool {
    matches!(argument.variable.var, Var::Param(_)) && argument.index.is_none()
}

/// The array or flag that `argument` names. gofmt leaves no space within an index.
fn object(argument: &Argument) -> String {
    let star = if is_pointer(argument) { "*" } else { "" };
    let field = if is_batch(argument.variable) { ".limb" } else { "" };
    format!("{star}{}{field}", argument.text().replace(' ', ""))
}

impl Syntax for Statements<'_> {
    const INDENT: &'static str = "\t";

    fn call(&mut self, callee: &Callee, args: &[Argument], result: Option<&Argument>) -> String {
        let pass = |argument: &Argument| match argument.variable.shape {
            Shape::Flag => object(argument),
            _ if is_pointer(argument) => argument.text(),
            _ => format!("&{}", object(argument)),
        };
        let target = result.map(|result| format!("{} = ", object(result))).unwrap_or_default();
        format!("{target}{}({})", self.0.name(callee), Vec::from_iter(args.iter().map(pass)).join(", "))
    }

    fn copy(&mut self, dst: &Argument, src: &Argument) -> String {
        format!("{} = {}", object(dst), object(src))
    }

    fn open_loop(&mut self, counter: &str, count: &str, _: bool) -> String {
        format!("for {counter} := 0; {counter} < {count}; {counter}++ {{")
    }

    fn comment(&mut self, text: &str) -> String {
        comment::line(text)
    }
}
