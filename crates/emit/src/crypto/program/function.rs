//! One program as a Rust function. Each array is a raw pointer to its first entry, and each public number a `usize`.

use std::collections::BTreeSet;

use limbsmith_checker::program::syntax::{Arg, Array, Command, Op, Place, Program, Public};
use limbsmith_checker::program::{Home, ProvedProgram};
use limbsmith_ir::kernel::Access;

use super::tables::Tables;
use crate::Error;
use crate::comment::{self, Block};
use crate::rust::{KEYWORDS, signature};

const ZERO: Public = Public::Literal(0);
const ONE: Public = Public::Literal(1);

pub fn cell_type(array: &Array) -> Result<String, Error> {
    match array.width {
        1 | 4 | 8 => Ok(format!("u{}", 8 * array.width)),
        _ => Err(Error::Path("a program has cells of no integer's size")),
    }
}

/// What an array's pointer points to: an entry or, if that has no fixed size, a cell.
pub fn entry_type(array: &Array) -> Result<String, Error> {
    let cell = cell_type(array)?;
    Ok(match array.size {
        Public::Literal(size) if size != 1 => format!("[{cell}; {size}]"),
        _ => cell,
    })
}

/// What a parameter points to: the whole array, if that has a fixed size.
fn parameter_type(array: &Array) -> Result<String, Error> {
    let entry = entry_type(array)?;
    Ok(match (&array.size, &array.length) {
        (Public::Literal(size), Public::Literal(length)) if *length != 1 || *size == 1 => {
            format!("[{entry}; {length}]")
        }
        _ => entry,
    })
}

fn product(a: &Public, b: &Public) -> Public {
    match (a, b) {
        (&ONE, other) | (other, &ONE) => other.clone(),
        (&Public::Literal(a), &Public::Literal(b)) if a.checked_mul(b).is_some() => Public::Literal(a * b),
        _ => Public::Op(Op::Mul, Box::new([a.clone(), b.clone()])),
    }
}

pub fn definition(proved: &ProvedProgram, tables: &Tables) -> Result<String, Error> {
    let program = proved.program();
    let mut printer = Printer {
        proved,
        program,
        variables: variables(program)?,
        counters: Vec::new(),
        text: String::new(),
    };
    let mut parameters = Vec::new();
    for array in &program.params {
        let pointer = if array.access == Access::In { "*const" } else { "*mut" };
        parameters.push(format!("{}: {pointer} {}", array.name, parameter_type(array)?));
    }
    parameters.extend(program.numbers.iter().map(|(name, _)| format!("{name}: usize")));
    let head = signature(&format!("pub unsafe fn {}", proved.name()), &parameters.join(", "), "");
    printer.declarations(tables)?;
    printer.line(1, "unsafe {");
    printer.scratch()?;
    printer.block(2, &program.body)?;
    printer.wipe()?;
    Ok(format!("{}{head}\n{}    }}\n}}\n", printer.comment()?, printer.text))
}

/// The public variables. Lean keeps each kind of name apart and Rust does not, so no two kinds may share one.
fn variables(program: &Program) -> Result<BTreeSet<&str>, Error> {
    let (mut variables, mut counters) = (BTreeSet::new(), BTreeSet::new());
    Command::visit(&program.body, &mut |command| match command {
        Command::Assign { name, .. } | Command::Declassify { name, .. } => {
            _ = variables.insert(name.as_str())
        }
        Command::Loop { counter, .. } => _ = counters.insert(counter.as_str()),
        _ => {}
    });
    let declared =
        arrays(program).map(|array| &array.name).chain(program.numbers.iter().map(|(name, _)| name));
    let mut taken = BTreeSet::from_iter(KEYWORDS.split(' '));
    for name in declared.map(String::as_str).chain(variables.iter().copied()).chain(counters) {
        let is_word = name.starts_with(|c: char| c.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
        if !is_word || !taken.insert(name) {
            return Err(Error::Name(format!("a program's name `{name}` is taken, or is not in snake case")));
        }
    }
    Ok(variables)
}

fn arrays(program: &Program) -> impl Iterator<Item = &Array> {
    let scratch = program.scratch.iter().map(|(array, _)| array);
    program.params.iter().chain(scratch).chain(program.tables.iter().map(|table| &table.array))
}

struct Printer<'a> {
    proved: &'a ProvedProgram,
    program: &'a Program,
    variables: BTreeSet<&'a str>,
    /// Those of the enclosing loops.
    counters: Vec<&'a str>,
    text: String,
}

impl<'a> Printer<'a> {
    fn line(&mut self, depth: usize, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(depth));
    }

    fn comment(&self) -> Result<String, Error> {
        let Program { summary, hypothesis, shares, reveals, params, numbers, .. } = self.program;
        let mut comment = Block::default();
        comment.text(summary).gap();
        if *reveals {
            comment.text("Variable time: its steps depend on what it declassifies.").gap();
        }
        let condition =
            hypothesis.as_ref().map(|it| format!(", if {}", it.trim_end_matches('.'))).unwrap_or_default();
        comment.text(&format!("Label: source, given its callees' contracts{condition}."));
        let mut owed = vec!["The processor must have all that its callees need.".to_owned()];
        for array in params {
            if let cells @ (Public::Given(_) | Public::Op(..)) = product(&array.length, &array.size) {
                owed.push(format!("`{}` has `{}` cells.", array.name, self.number(&cells)?));
            }
        }
        owed.extend(numbers.iter().map(|(name, most)| format!("`{name}` is at most {most}.")));
        owed.extend(
            shares.iter().map(|(written, input)| format!("`{written}` may start where `{input}` does.")),
        );
        owed.push(format!(
            "{} is written overlaps nothing.",
            if shares.is_empty() { "What" } else { "Otherwise, what" }
        ));
        Ok(comment.gap().text("# Safety").gap().text(&owed.join(" ")).lines("///"))
    }

    fn declarations(&mut self, tables: &Tables) -> Result<(), Error> {
        let program = self.program;
        for (name, most) in &program.numbers {
            self.line(1, &format!("debug_assert!({name} <= {most});"));
        }
        for array in &program.params {
            let (name, entry) = (&array.name, entry_type(array)?);
            if parameter_type(array)? != entry {
                self.line(1, &format!("let {name} = {name}.cast::<{entry}>();"));
            }
        }
        for table in &program.tables {
            self.line(
                1,
                &format!("let {} = super::tables::{}.0.as_ptr();", table.array.name, tables.name(table)),
            );
        }
        for name in self.variables.clone() {
            self.line(1, &format!("let mut {name}: usize = 0;"));
        }
        Ok(())
    }

    fn scratch(&mut self) -> Result<(), Error> {
        for (array, room) in &self.program.scratch {
            let (name, cells) = (&array.name, self.number(&product(&array.length, &array.size))?);
            self.line(2, &format!("let mut {name} = scratch::Room::<{}, {room}>::new();", cell_type(array)?));
            self.line(2, &format!("let {name}: *mut {} = {name}.zeros({cells}).cast();", entry_type(array)?));
        }
        Ok(())
    }

    fn wipe(&mut self) -> Result<(), Error> {
        for (array, _) in self.program.scratch.iter().filter(|_| self.program.wipes) {
            let cells = self.number(&product(&array.length, &array.size))?;
            self.line(2, &format!("scratch::wipe::<{}>({}.cast(), {cells});", cell_type(array)?, array.name));
        }
        Ok(())
    }

    fn number(&self, value: &Public) -> Result<String, Error> {
        let unknown = || Error::Path("a program reads a number that nothing sets");
        Ok(match value {
            Public::Literal(value) => value.to_string(),
            Public::Given(position) => self.program.numbers.get(*position).ok_or_else(unknown)?.0.clone(),
            Public::Counter(name) if self.counters.contains(&name.as_str()) => name.clone(),
            Public::Var(name) if self.variables.contains(name.as_str()) => name.clone(),
            Public::Counter(_) | Public::Var(_) => return Err(unknown()),
            Public::Op(op, operands) => {
                let [a, b] = &**operands;
                let sign = match op {
                    Op::Sub => {
                        return Ok(format!(
                            "usize::saturating_sub({}, {})",
                            self.number(a)?,
                            self.number(b)?
                        ));
                    }
                    Op::Min => return Ok(format!("usize::min({}, {})", self.number(a)?, self.number(b)?)),
                    Op::Add => "+",
                    Op::Mul => "*",
                    Op::Div => "/",
                    Op::Mod => "%",
                    Op::Shl => "<<",
                    Op::Shr => ">>",
                };
                self.infix(a, sign, b)?
            }
        })
    }

    /// A literal says its type where the other operand would not.
    fn infix(&self, a: &Public, sign: &str, b: &Public) -> Result<String, Error> {
        let is_untyped = matches!(a, Public::Literal(_))
            && (matches!(b, Public::Literal(_)) || ["<<", ">>"].contains(&sign));
        Ok(format!(
            "{}{} {sign} {}",
            self.operand(a)?,
            if is_untyped { "_usize" } else { "" },
            self.operand(b)?
        ))
    }

    fn operand(&self, value: &Public) -> Result<String, Error> {
        let text = self.number(value)?;
        Ok(if matches!(value, Public::Op(op, _) if ![Op::Sub, Op::Min].contains(op)) {
            format!("({text})")
        } else {
            text
        })
    }

    fn array(&self, place: &Place) -> &'a Array {
        arrays(self.program)
            .find(|array| array.name == place.array)
            .expect("Lean has found each array declared")
    }

    fn pointer(&self, place: &Place) -> Result<String, Error> {
        let offset = match &self.array(place).size {
            _ if place.index == ZERO => return Ok(place.array.clone()),
            Public::Literal(_) => place.index.clone(),
            size => product(&place.index, size),
        };
        Ok(format!("{}.add({})", place.array, self.number(&offset)?))
    }

    /// How many cells a place has.
    fn extent(&self, place: &Place) -> Result<String, Error> {
        self.number(&product(&place.count, &self.array(place).size))
    }

    fn argument(&self, arg: &Arg, by_reference: bool) -> Result<String, Error> {
        let borrowed = |borrow: &str, place| {
            Ok(format!("{}{}.cast()", if by_reference { borrow } else { "" }, self.pointer(place)?))
        };
        match arg {
            Arg::Read(place) => borrowed("&*", place),
            Arg::Written(place) => borrowed("&mut *", place),
            Arg::Flag(place) => Ok(format!("*{} as u32", self.pointer(place)?)),
            Arg::Number(value @ Public::Literal(_)) => self.number(value),
            Arg::Number(value) => Ok(format!("{} as _", self.operand(value)?)),
        }
    }

    fn call(&self, callee: usize, args: &[Arg], result: Option<&Place>) -> Result<String, Error> {
        let callee = self.proved.callees()[callee].as_ref().expect("every callee is linked");
        let (module, by_reference) = match callee.home() {
            Home::Field(module) => (super::alias(module), false),
            Home::Kernels(module) => (super::alias(module), true),
            Home::Program(_) => ("self".into(), false),
        };
        let args: Vec<_> =
            args.iter().map(|arg| self.argument(arg, by_reference)).collect::<Result<_, _>>()?;
        let call = format!("{module}::{}({})", callee.name(), args.join(", "));
        Ok(match result {
            Some(cell) => format!("*{} = (({call}) as u32).into();", self.pointer(cell)?),
            None => format!("{call};"),
        })
    }

    fn block(&mut self, depth: usize, block: &'a [Command]) -> Result<(), Error> {
        block.iter().try_for_each(|command| self.command(depth, command))
    }

    fn command(&mut self, depth: usize, command: &'a Command) -> Result<(), Error> {
        let last = match command {
            Command::Call { callee, args, result } => self.call(*callee, args, result.as_ref())?,
            Command::Copy { dst, src } => {
                let (cell, cells) = (cell_type(self.array(dst))?, self.extent(dst)?);
                format!(
                    "core::ptr::copy::<{cell}>({}.cast(), {}.cast(), {cells});",
                    self.pointer(src)?,
                    self.pointer(dst)?
                )
            }
            Command::Fill { dst, value } => {
                let (cell, cells) = (cell_type(self.array(dst))?, self.extent(dst)?);
                let value = self.argument(&Arg::Number(value.clone()), false)?;
                format!(
                    "core::slice::from_raw_parts_mut::<{cell}>({}.cast(), {cells}).fill({value});",
                    self.pointer(dst)?
                )
            }
            Command::Assign { name, value } => format!("{name} = {};", self.number(value)?),
            Command::Declassify { name, src } => {
                format!("{name} = *{} as usize; // Declassified.", self.pointer(src)?)
            }
            Command::Branch { equals, left, right, yes, no } => {
                self.line(
                    depth,
                    &format!("if {} {{", self.infix(left, if *equals { "==" } else { "<" }, right)?),
                );
                self.block(depth + 1, yes)?;
                if !no.is_empty() {
                    self.line(depth, "} else {");
                    self.block(depth + 1, no)?;
                }
                "}".into()
            }
            Command::Loop { counter, count, falling, body } => {
                let range = format!("0_usize..{}", self.number(count)?);
                let rounds = if *falling { format!("({range}).rev()") } else { range };
                self.line(depth, &format!("for {counter} in {rounds} {{"));
                self.counters.push(counter);
                self.block(depth + 1, body)?;
                self.counters.pop();
                "}".into()
            }
            Command::Comment(text) => {
                self.text += comment::gap_after(&self.text);
                comment::line(text)
            }
        };
        self.line(depth, &last);
        Ok(())
    }
}
