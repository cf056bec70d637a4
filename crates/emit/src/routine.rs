//! What the printers of all languages do alike with a routine: its names, indices, loops and result.
//!
//! Start at [`Frame::new`] and [`Frame::body`].

mod callees;

use limbsmith_checker::{ProvedField, ProvedRoutine};
use limbsmith_ir::Routine;
use limbsmith_ir::kernel::Access;
use limbsmith_ir::routine::{Callee, Count, Index, Parameter, Place, Shape, Statement, Table, Var};

pub use self::callees::{Callees, routine_name};
use crate::Error;
use crate::common::Scope;

/// The label of a routine in `field`. Its theorem is about the routine, whichever paths its kernels take.
pub fn label(field: &ProvedField, routine: &ProvedRoutine, has_machine_code: bool) -> String {
    let kernels = if has_machine_code { "; the kernels that it calls are machine or source" } else { "" };
    let rests = routine.needs_prime() && !field.is_proved_prime();
    format!("source{}{kernels}.", if rests { ", if p is prime" } else { "" })
}

/// `template` with each line such as `@sqrt@` replaced by the lines that `contract` gives for that routine.
pub fn fill_contracts(
    field: &ProvedField,
    template: &str,
    contract: impl Fn(&ProvedRoutine) -> Result<String, Error>,
) -> Result<String, Error> {
    let mut public = field.routines().iter().filter(|routine| routine.function().is_public());
    public.try_fold(template.to_owned(), |text, routine| {
        Ok(text.replace(&format!("@{}@\n", routine.name()), &contract(routine)?))
    })
}

/// A variable of a routine, as it is printed.
pub struct Variable {
    pub var: Var,
    pub name: String,
    pub shape: Shape,
    /// The number of entries, unless it is no array.
    pub length: Option<Count>,
    /// What the routine may do with it.
    pub access: Access,
}

/// An argument: a variable, and its index if it is an array.
pub struct Argument<'a> {
    pub variable: &'a Variable,
    pub index: Option<String>,
}

impl Argument<'_> {
    /// `name` or `name[index]`.
    pub fn text(&self) -> String {
        let name = &self.variable.name;
        self.index.as_ref().map_or_else(|| name.clone(), |index| format!("{name}[{index}]"))
    }
}

/// How a language writes statements. A method may give several lines.
pub trait Syntax {
    /// One level of indentation.
    const INDENT: &str = "    ";

    /// A call, whose outputs may be among its inputs.
    fn call(&mut self, callee: &Callee, args: &[Argument], result: Option<&Argument>) -> String;

    /// `dst = src`, which the caller may have made one object.
    fn copy(&mut self, dst: &Argument, src: &Argument) -> String;

    /// The line that opens a loop from 0 to below `count`. A closing brace ends it.
    fn open_loop(&mut self, counter: &str, count: &str, is_counter_read: bool) -> String;

    fn comment(&mut self, text: &str) -> String;
}

/// The names of everything in one routine.
pub struct Frame<'a> {
    routine: &'a Routine,
    /// The buffers among the parameters, then the scratch space, then the tables.
    variables: Vec<Variable>,
    /// The name of the public count, if there is one.
    pub count: Option<String>,
    counters: [String; 3],
}

impl<'a> Frame<'a> {
    /// Names everything within `scope`: variables through `respell`, and tables through `name_table`.
    pub fn new(
        routine: &'a Routine,
        mut scope: Scope,
        respell: impl Fn(&str) -> String,
        name_table: impl Fn(&Table) -> String,
    ) -> Self {
        let (mut variables, mut count) = (Vec::new(), None);
        let mut declare = |var, name, shape, length, access| {
            let length = Some(length).filter(|&length| length != Count::Fixed(1));
            variables.push(Variable { var, name, shape, length, access });
        };
        for (index, param) in routine.params.iter().enumerate() {
            match param {
                Parameter::Buffer(it, access) => {
                    declare(Var::Param(index), scope.claim(&respell(&it.name)), it.shape, it.length, *access);
                }
                Parameter::Count(name) => count = Some(scope.claim(&respell(name))),
            }
        }
        for it in &routine.scratch {
            let name = scope.claim(&respell(&it.name));
            declare(Var::Scratch(it.name.clone()), name, it.shape, it.length, Access::InOut);
        }
        for it in &routine.tables {
            let (name, length) = (scope.claim(&name_table(it)), Count::Fixed(it.entries.len()));
            declare(Var::Table(it.name.clone()), name, it.shape, length, Access::In);
        }
        Self { routine, variables, count, counters: ["i", "j", "k"].map(|counter| scope.claim(counter)) }
    }

    /// The parameters, but for the count, which comes last.
    pub fn params(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(|variable| matches!(variable.var, Var::Param(_)))
    }

    pub fn scratch(&self) -> impl Iterator<Item = &Variable> {
        self.variables.iter().filter(|variable| matches!(variable.var, Var::Scratch(_)))
    }

    pub fn tables(&self) -> impl Iterator<Item = (&Variable, &'a Table)> {
        self.variables
            .iter()
            .filter(|variable| matches!(variable.var, Var::Table(_)))
            .zip(&self.routine.tables)
    }

    /// The statements, indented `depth` levels and more.
    pub fn body<S: Syntax>(&self, syntax: &mut S, depth: usize) -> String {
        let mut text = String::new();
        self.block(syntax, &self.routine.body, depth, &[], &mut text);
        text
    }

    /// The same text in pieces. No flag that one piece sets is read by another, or by the result unless that
    /// piece is the last.
    pub fn passages<S: Syntax>(&self, syntax: &mut S, depth: usize) -> Vec<String> {
        let body = &self.routine.body;
        let is_pending = |flag: &Variable, rest| is_read_first(&flag.var, rest, self.is_in_result(flag));
        let (mut passages, mut text, mut start) = (Vec::new(), String::new(), 0);
        for (index, statement) in body.iter().enumerate() {
            self.block(syntax, std::slice::from_ref(statement), depth, &[], &mut text);
            let rest = &body[index + 1..];
            let mut flags = self.scratch().filter(|variable| variable.shape == Shape::Flag);
            let is_open =
                matches!(statement, Statement::Comment(_)) || flags.any(|flag| is_pending(flag, rest));
            if rest.is_empty() || !is_open {
                passages.push(text[start..].to_owned());
                start = text.len();
            }
        }
        passages
    }

    /// Whether a statement or the result names `variable`.
    pub fn mentions(&self, variable: &Variable) -> bool {
        fn names(statement: &Statement, var: &Var) -> bool {
            match statement {
                Statement::Loop { body, .. } => body.iter().any(|inner| names(inner, var)),
                _ => places(statement).iter().any(|place| place.var == *var),
            }
        }
        self.is_in_result(variable)
            || self.routine.body.iter().any(|statement| names(statement, &variable.var))
    }

    fn is_in_result(&self, variable: &Variable) -> bool {
        let mut terms = self.routine.result.iter().flat_map(|sum| &sum.terms);
        terms.any(|(_, name)| matches!(&variable.var, Var::Scratch(own) if own == name))
    }

    /// What the routine returns, with `integer` making a number of each flag.
    pub fn result(&self, integer: impl Fn(&str) -> String) -> Option<String> {
        let sum = self.routine.result.as_ref()?;
        let term = |(factor, name): &(i32, String)| {
            let flag = integer(&self.variable(&Var::Scratch(name.clone())).name);
            (*factor, if factor.abs() == 1 { flag } else { format!("{} * {flag}", factor.abs()) })
        };
        let mut terms: Vec<_> =
            sum.terms.iter().map(term).chain([(sum.constant, sum.constant.abs().to_string())]).collect();
        terms.retain(|&(sign, _)| sign != 0);
        terms.sort_by_key(|&(sign, _)| sign < 0);
        let text: String = terms
            .iter()
            .map(|(sign, term)| format!(" {} {term}", if *sign < 0 { '-' } else { '+' }))
            .collect();
        Some(text.strip_prefix(" + ").map_or_else(|| format!("0{text}"), str::to_owned))
    }

    fn variable(&self, var: &Var) -> &Variable {
        self.variables.iter().find(|variable| variable.var == *var).expect("the checker has seen it declared")
    }

    /// `loops` are the counts of the open loops, from the outermost.
    fn block<S: Syntax>(
        &self,
        syntax: &mut S,
        body: &[Statement],
        depth: usize,
        loops: &[Count],
        text: &mut String,
    ) {
        let argument = |place: &Place| self.argument(place, loops);
        let write = |text: &mut String, lines: &str| {
            text.extend(lines.lines().map(|line| format!("{}{line}\n", S::INDENT.repeat(depth))));
        };
        for statement in body {
            match statement {
                Statement::Call { callee, args, result } => {
                    let args: Vec<Argument> = args.iter().map(argument).collect();
                    write(text, &syntax.call(callee, &args, result.as_ref().map(argument).as_ref()));
                }
                Statement::Copy { dst, src, .. } => write(text, &syntax.copy(&argument(dst), &argument(src))),
                Statement::Loop { count, body } => {
                    let is_read =
                        body.iter().flat_map(places).any(|place| !matches!(place.index, Index::Fixed(_)));
                    write(
                        text,
                        &syntax.open_loop(&self.counters[loops.len()], &self.count_text(*count), is_read),
                    );
                    self.block(syntax, body, depth + 1, &[loops, &[*count]].concat(), text);
                    write(text, "}");
                }
                Statement::Comment(remark) => {
                    text.push_str(crate::comment::gap_after(text));
                    write(text, &syntax.comment(remark));
                }
            }
        }
    }

    fn count_text(&self, count: Count) -> String {
        match count {
            Count::Fixed(count) => count.to_string(),
            Count::Given => self.count.clone().expect("a routine that reads its count has one"),
        }
    }

    fn argument(&self, place: &Place, loops: &[Count]) -> Argument<'_> {
        let variable = self.variable(&place.var);
        let innermost = || (&self.counters[loops.len() - 1], loops[loops.len() - 1]);
        let index = variable.length.map(|_| match place.index {
            Index::Fixed(index) => index.to_string(),
            Index::Rising(0) => innermost().0.clone(),
            Index::Rising(start) => format!("{} + {start}", innermost().0),
            Index::Falling => format!("{} - 1 - {}", self.count_text(innermost().1), innermost().0),
        });
        Argument { variable, index }
    }
}

/// Whether the value that `flag` has before `body` may be read, given whether it is read afterwards.
fn is_read_first(flag: &Var, body: &[Statement], afterwards: bool) -> bool {
    let is_flag = |place: &Place| place.var == *flag;
    body.iter().rev().fold(afterwards, |later, statement| match statement {
        Statement::Call { args, result, .. } => {
            args.iter().any(is_flag) || later && !result.iter().any(is_flag)
        }
        Statement::Copy { dst, src, .. } => is_flag(src) || later && !is_flag(dst),
        Statement::Loop { body, .. } => later || is_read_first(flag, body, false),
        Statement::Comment(_) => later,
    })
}

/// The places that a statement names. Those of a loop's body are not included.
fn places(statement: &Statement) -> Vec<&Place> {
    match statement {
        Statement::Call { args, result, .. } => args.iter().chain(result).collect(),
        Statement::Copy { dst, src, .. } => vec![dst, src],
        Statement::Loop { .. } | Statement::Comment(_) => vec![],
    }
}
