//! The routines of a field of the library. Each calls the functions of its own file, by pointers and in place.

use limbsmith_checker::{ProvedField, ProvedRoutine};
use limbsmith_ir::WordSize;
use limbsmith_ir::kernel::{Access, ParamKind};
use limbsmith_ir::routine::{Callee, Count, Parameter, Returns, Shape, Table, Var};

use super::{pointer, quoted};
use crate::common::Scope;
use crate::functions::word_rows;
use crate::routine::{Argument, Frame, Syntax, Variable};
use crate::rust::{KEYWORDS, respell, signature};
use crate::{Error, comment};

pub fn all(field: &ProvedField) -> Result<String, Error> {
    field.routines().iter().map(|routine| definition(field, routine)).collect()
}

fn definition(field: &ProvedField, routine: &ProvedRoutine) -> Result<String, Error> {
    let kernels = field.kernels().map(|function| function.kernel.operation().name());
    let routines = field.routines().iter().map(|routine| routine.name().to_owned());
    let scope = Scope::new(KEYWORDS.split(' ').map(String::from).chain(kernels).chain(routines));
    let frame = Frame::new(routine.routine(), scope, respell, |table| table.name.to_ascii_uppercase());
    let limbs = field.layout().limbs.len();

    let declare = |param: &Variable| {
        let unused = if frame.mentions(param) { "" } else { "_" };
        format!("{unused}{}: {}{}", param.name, pointer(param.access), kind(param))
    };
    let params = frame.params().map(declare).chain(frame.count.iter().map(|count| format!("{count}: usize")));
    let returns = match routine.function().returns() {
        Returns::Nothing => "",
        Returns::Flag => " -> u32",
        Returns::Symbol => " -> i32",
    };
    let mut about = quoted(&routine.describe()?.summary);
    about.gap().text("Label: source, given its callees' contracts.");
    let head = format!("pub unsafe fn {}", routine.name());
    let signature = signature(&head, &Vec::from_iter(params).join(", "), returns);

    let mut text = format!("\n{}#[inline(never)]\n{signature}\n", about.lines("///"));
    text.extend(frame.tables().map(|(variable, entries)| table(variable, entries)));
    text.extend(
        frame.scratch().map(|it| format!("    let mut {}: {} = {};\n", it.name, kind(it), zero(it, limbs))),
    );
    text += comment::gap_after(&text);
    text += &frame.body(&mut Statements(field), 1);
    text.extend(result(routine, &frame).map(|result| format!("    {result}\n")));
    Ok(text + "}\n")
}

/// The type of a variable, or for an array of [`Count::Given`] entries that of its first.
fn kind(variable: &Variable) -> String {
    let entry = match variable.shape {
        Shape::Element => "Limbs".into(),
        Shape::Words(count) => format!("[u64; {count}]"),
        Shape::Bytes(count) => format!("[u8; {count}]"),
        Shape::Flag => "u32".into(),
    };
    array_of(entry, variable)
}

fn zero(variable: &Variable, limbs: usize) -> String {
    let entry = match variable.shape {
        Shape::Element => format!("[0; {limbs}]"),
        Shape::Words(count) | Shape::Bytes(count) => format!("[0; {count}]"),
        Shape::Flag => "0".into(),
    };
    array_of(entry, variable)
}

fn array_of(entry: String, variable: &Variable) -> String {
    if let Some(Count::Fixed(length)) = variable.length { format!("[{entry}; {length}]") } else { entry }
}

fn table(variable: &Variable, table: &Table) -> String {
    let entry =
        |words: &Vec<u64>| format!("[{}]", word_rows(words, WordSize::Bits64, "").join("\n         "));
    let entries = Vec::from_iter(table.entries.iter().map(entry)).join(",\n        ");
    let value = if variable.length.is_some() { format!("[\n        {entries},\n    ]") } else { entries };
    format!(
        "    {}\n    static {}: {} = {value};\n",
        comment::line(&table.about),
        variable.name,
        kind(variable)
    )
}

/// The last expression. It has no operator that a build with overflow checks would follow with a branch.
fn result(routine: &ProvedRoutine, frame: &Frame) -> Option<String> {
    let sum = routine.routine().result.as_ref()?;
    let term = |(weight, flag): &(i32, String)| {
        let variable = frame.scratch().find(|variable| variable.var == Var::Scratch(flag.clone()));
        let name = &variable.expect("the checker has seen it declared").name;
        format!(".wrapping_add({name}.cast_signed().wrapping_mul({weight}))")
    };
    let cast = if routine.function().returns() == Returns::Flag { ".cast_unsigned()" } else { "" };
    Some(format!("({}_i32){}{cast}", sum.constant, String::from_iter(sum.terms.iter().map(term))))
}

struct Statements<'a>(&'a ProvedField);

impl Statements<'_> {
    /// The name of a callee, and what it does with each argument.
    fn resolve(&self, callee: &Callee) -> (String, Vec<Access>) {
        const KNOWN: &str = "a field has all that its routines call";
        match callee {
            Callee::Kernel(operation) => {
                let function = self.0.kernels().find(|it| it.kernel.operation() == *operation).expect(KNOWN);
                let accesses = function.kernel.code().params.iter().map(|param| match param.kind {
                    ParamKind::Words { access, .. } | ParamKind::Bytes { access, .. } => access,
                    ParamKind::Condition | ParamKind::Integer => Access::In,
                });
                (operation.name(), accesses.collect())
            }
            Callee::Routine(function) => {
                let routine = self.0.routines().iter().find(|it| it.function() == function).expect(KNOWN);
                let accesses = routine.routine().params.iter().map(|param| match param {
                    Parameter::Buffer(_, access) => *access,
                    Parameter::Count(_) => Access::In,
                });
                (routine.name().into(), accesses.collect())
            }
        }
    }
}

/// The argument, as one side of an assignment.
fn place(argument: &Argument) -> String {
    let Variable { var, name, length, .. } = argument.variable;
    match (var, length, &argument.index) {
        (Var::Param(_), Some(Count::Given), Some(index)) => format!("*{name}.add({index})"),
        (Var::Param(_), _, Some(index)) => format!("(*{name})[{index}]"),
        (Var::Param(_), _, None) => format!("*{name}"),
        _ => argument.text(),
    }
}

fn pass(argument: &Argument, access: Access) -> String {
    let place = place(argument);
    match place.strip_prefix('*') {
        _ if argument.variable.shape == Shape::Flag => place,
        Some(pointer) => pointer.to_owned(),
        None => format!("&raw {} {place}", if access == Access::In { "const" } else { "mut" }),
    }
}

impl Syntax for Statements<'_> {
    fn call(&mut self, callee: &Callee, args: &[Argument], result: Option<&Argument>) -> String {
        let (name, accesses) = self.resolve(callee);
        let list = Vec::from_iter(args.iter().zip(accesses).map(|(argument, access)| pass(argument, access)));
        let target = result.map(|result| format!("{} = ", place(result))).unwrap_or_default();
        format!("{target}{name}({});", list.join(", "))
    }

    fn copy(&mut self, dst: &Argument, src: &Argument) -> String {
        format!("{} = {};", place(dst), place(src))
    }

    fn open_loop(&mut self, counter: &str, count: &str, is_counter_read: bool) -> String {
        format!("for {} in 0..{count} {{", if is_counter_read { counter } else { "_" })
    }

    fn comment(&mut self, text: &str) -> String {
        comment::line(text)
    }
}
