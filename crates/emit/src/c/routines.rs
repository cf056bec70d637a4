//! Prints routines as C functions, which call the field's other functions by name.

use limbsmith_checker::ProvedRoutine;
use limbsmith_ir::routine::{Callee, Count, Returns, Shape, Table, Var};

use super::{Field, body, qualifier, word_type};
use crate::comment;
use crate::common::Scope;
use crate::routine::{Argument, Frame, Syntax, Variable};

/// The declarator of a routine's function.
pub fn signature(field: &Field, routine: &ProvedRoutine) -> String {
    let frame = frame(field, routine);
    let declare = |param: &Variable| match param.shape {
        Shape::Bytes(_) => {
            format!("{}uint8_t {}[{}_BYTES]", qualifier(param.access), param.name, field.name.upper())
        }
        _ => format!("{}{}_elem *{}", qualifier(param.access), field.name, param.name),
    };
    let params = frame.params().map(declare).chain(frame.count.iter().map(|count| format!("size_t {count}")));
    let returns = if routine.function().returns() == Returns::Nothing { "void" } else { "int" };
    format!("{returns} {}_{}({})", field.name, routine.name(), params.collect::<Vec<_>>().join(", "))
}

/// The definition of a routine's function, with its tables inside it.
pub fn definition(field: &Field, routine: &ProvedRoutine) -> Result<String, crate::Error> {
    let frame = frame(field, routine);
    let mut text = String::new();
    if !routine.function().is_public() {
        text += &comment::Block::default().text(&routine.describe()?.summary).finish();
        text += "static ";
    }
    text += &format!("{}\n{{\n", signature(field, routine));
    for (variable, table) in frame.tables() {
        let (about, declaration) = (comment::inline(&table.about), declaration(field, variable));
        text += &format!("    {about}\n    static const {declaration} ={};\n", initialiser(field, table));
    }
    text.extend(frame.scratch().map(|variable| format!("    {};\n", declaration(field, variable))));
    if !text.ends_with("{\n") {
        text += "\n";
    }
    let body = frame.body(&mut Statements(field), 1);
    // The power 0 of an element does not read it.
    let unread = frame.params().filter(|param| !frame.mentions(param));
    text.extend(unread.map(|param| format!("    (void){};\n", param.name)).chain([body]));
    text.extend(frame.result(str::to_owned).map(|result| format!("    return {result};\n")));
    Ok(text + "}\n")
}

fn frame<'a>(field: &Field, routine: &'a ProvedRoutine) -> Frame<'a> {
    let respell = |wanted: &str| body::respell(field.name, wanted);
    Frame::new(routine.routine(), Scope::new(["at"]), respell, |table| respell(&table.name))
}

fn declaration(field: &Field, variable: &Variable) -> String {
    let entries = match variable.length {
        Some(Count::Fixed(length)) => format!("[{length}]"),
        _ => String::new(),
    };
    let name = format!("{}{entries}", variable.name);
    match variable.shape {
        Shape::Element => format!("{}_elem {name}", field.name),
        Shape::Words(count) => format!("{} {name}[{count}]", word_type(field.layout.word)),
        Shape::Bytes(count) => format!("uint8_t {name}[{count}]"),
        Shape::Flag => format!("int {name}"),
    }
}

fn initialiser(field: &Field, table: &Table) -> String {
    let (open, close) = if table.shape == Shape::Element { ("{{", "}}") } else { ("{", "}") };
    let entry = |words: &Vec<u64>| {
        let rows = crate::functions::word_rows(words, field.layout.word, "");
        format!(
            "{open}{}{close}",
            rows.join(&format!("\n        {}", " ".repeat(open.len()))).trim_end_matches(',')
        )
    };
    match &table.entries[..] {
        [words] if words.len() == 1 => format!(" {}", entry(words)),
        [words] => format!("\n        {}", entry(words)),
        entries => format!(
            " {{\n{}    }}",
            String::from_iter(entries.iter().map(|words| format!("        {},\n", entry(words))))
        ),
    }
}

struct Statements<'a>(&'a Field<'a>);

/// Whether the argument is a parameter that points at one element.
fn is_pointer(argument: &Argument) -> bool {
    matches!(argument.variable.var, Var::Param(_)) && argument.index.is_none()
}

impl Syntax for Statements<'_> {
    fn call(&mut self, callee: &Callee, args: &[Argument], result: Option<&Argument>) -> String {
        let pass = |argument: &Argument| match argument.variable.shape {
            Shape::Element if !is_pointer(argument) => format!("&{}", argument.text()),
            _ => argument.text(),
        };
        let symbol = match callee {
            Callee::Kernel(operation) => self.0.symbol(*operation),
            Callee::Routine(function) => format!("{}_{}", self.0.name, function.name(&self.0.layout.prime)),
        };
        let target = result.map(|result| format!("{} = ", result.text())).unwrap_or_default();
        format!("{target}{symbol}({});", args.iter().map(pass).collect::<Vec<_>>().join(", "))
    }

    fn copy(&mut self, dst: &Argument, src: &Argument) -> String {
        let object = |argument: &Argument| {
            format!("{}{}", if is_pointer(argument) { "*" } else { "" }, argument.text())
        };
        match dst.variable.shape {
            Shape::Words(1) | Shape::Bytes(1) => format!("{}[0] = {}[0];", dst.text(), src.text()),
            Shape::Words(count) | Shape::Bytes(count) => {
                format!("for (int at = 0; at < {count}; at++) {}[at] = {}[at];", dst.text(), src.text())
            }
            Shape::Element | Shape::Flag => format!("{} = {};", object(dst), object(src)),
        }
    }

    fn open_loop(&mut self, counter: &str, count: &str, _: bool) -> String {
        format!("for (size_t {counter} = 0; {counter} < {count}; {counter}++) {{")
    }

    fn comment(&mut self, text: &str) -> String {
        comment::inline(text)
    }
}
