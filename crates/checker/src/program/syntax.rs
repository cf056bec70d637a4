//! The text of a program, as `lean/Limbsmith/Wire/Crypto/Program.lean` writes it.
//!
//! Trusted: a mistake in reading would have another program printed than the theorem is about.

use limbsmith_ir::kernel::Access;

use crate::Rejection;
use crate::wire::Reply;

/// An operation on public numbers. None overflows 32 bits, and a difference stops at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Shl,
    Shr,
    Min,
}

/// A public number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Public {
    /// A constant.
    Literal(u32),
    /// One of [`Program::numbers`].
    Given(usize),
    /// The round of an enclosing loop.
    Counter(String),
    /// A variable, which starts at 0.
    Var(String),
    /// A result.
    Op(Op, Box<[Public; 2]>),
}

/// An array of entries of cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    /// Its name, which no other has.
    pub name: String,
    /// The bytes in a cell.
    pub width: usize,
    /// The cells in an entry.
    pub size: Public,
    /// The number of entries.
    pub length: Public,
    /// What the program does with it.
    pub access: Access,
}

/// A constant array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// Its name and sizes.
    pub array: Array,
    /// What it holds, in words.
    pub about: String,
    /// The cells of each entry.
    pub entries: Vec<Vec<u64>>,
}

/// Some entries of an array.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The array's name.
    pub array: String,
    /// The first entry.
    pub index: Public,
    /// How many there are.
    pub count: Public,
}

/// An argument of a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Arg {
    /// A pointer to what is only read.
    Read(Place),
    /// A pointer to what is written, and perhaps read.
    Written(Place),
    /// The low 32 bits of a cell.
    Flag(Place),
    /// A public number.
    Number(Public),
}

/// One step of a program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`lean/Limbsmith/Spec/Crypto/Program/Syntax.lean` has the fields")]
pub enum Command {
    /// `callee` is a position in [`ProvedProgram::callees`](super::ProvedProgram::callees).
    Call { callee: usize, args: Vec<Arg>, result: Option<Place> },
    /// The places are apart, or the same.
    Copy { dst: Place, src: Place },
    /// Sets every cell.
    Fill { dst: Place, value: Public },
    /// Sets a variable.
    Assign { name: String, value: Public },
    /// Sets a variable to a cell.
    Declassify { name: String, src: Place },
    /// Tests whether `left` equals `right`, or whether it is less.
    Branch { equals: bool, left: Public, right: Public, yes: Vec<Command>, no: Vec<Command> },
    /// Runs `body` for each value below `count`.
    Loop { counter: String, count: Public, falling: bool, body: Vec<Command> },
    /// A phase's label.
    Comment(String),
}

/// A program and its contract in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// What it does, in whole sentences.
    pub summary: String,
    /// What its theorem assumes.
    pub hypothesis: Option<String>,
    /// Each written parameter with an input that may start at its address.
    pub shares: Vec<(String, String)>,
    /// Whether its time may depend on what is in its arrays.
    pub reveals: bool,
    /// Whether its scratch arrays are to be wiped.
    pub wipes: bool,
    /// The arrays that it is passed.
    pub params: Vec<Array>,
    /// The public parameters that follow them, each with its largest value.
    pub numbers: Vec<(String, usize)>,
    /// The arrays on the stack, each with the most cells that it can have.
    pub scratch: Vec<(Array, usize)>,
    /// Its constants.
    pub tables: Vec<Table>,
    /// Its steps.
    pub body: Vec<Command>,
}

impl Command {
    /// Shows `look` each command of a block, those of inner blocks too.
    pub fn visit<'a>(block: &'a [Self], look: &mut impl FnMut(&'a Self)) {
        for command in block {
            look(command);
            match command {
                Self::Branch { yes, no, .. } => {
                    [yes, no].into_iter().for_each(|side| Self::visit(side, look))
                }
                Self::Loop { body, .. } => Self::visit(body, look),
                _ => {}
            }
        }
    }
}

type Read<T> = Result<T, Rejection>;

fn list<T>(reply: &mut Reply, item: impl Fn(&mut Reply) -> Read<T>) -> Read<Vec<T>> {
    (0..reply.number()).map(|_| item(reply)).collect()
}

fn narrow<T: TryFrom<dashu_int::IBig>>(reply: &mut Reply) -> Read<T> {
    T::try_from(reply.integer()).map_err(|_| Rejection("a constant of the program is too large".into()))
}

fn public(reply: &mut Reply) -> Read<Public> {
    const OPS: [Op; 8] = [Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Mod, Op::Shl, Op::Shr, Op::Min];
    Ok(match reply.number() {
        0 => Public::Literal(narrow(reply)?),
        1 => Public::Given(reply.number()),
        2 => Public::Counter(reply.text()),
        3 => Public::Var(reply.text()),
        _ => Public::Op(OPS[reply.number()], Box::new([public(reply)?, public(reply)?])),
    })
}

fn array(reply: &mut Reply) -> Read<Array> {
    let (name, width, size, length) = (reply.text(), reply.number(), public(reply)?, public(reply)?);
    Ok(Array { name, width, size, length, access: [Access::In, Access::Out, Access::InOut][reply.number()] })
}

fn place(reply: &mut Reply) -> Read<Place> {
    Ok(Place { array: reply.text(), index: public(reply)?, count: public(reply)? })
}

fn arg(reply: &mut Reply) -> Read<Arg> {
    Ok(match reply.number() {
        0 => Arg::Read(place(reply)?),
        1 => Arg::Written(place(reply)?),
        2 => Arg::Flag(place(reply)?),
        _ => Arg::Number(public(reply)?),
    })
}

fn command(reply: &mut Reply) -> Read<Command> {
    Ok(match reply.number() {
        0 => Command::Call {
            callee: reply.number(),
            args: list(reply, arg)?,
            result: list(reply, place)?.pop(),
        },
        1 => Command::Copy { dst: place(reply)?, src: place(reply)? },
        2 => Command::Fill { dst: place(reply)?, value: public(reply)? },
        3 => Command::Assign { name: reply.text(), value: public(reply)? },
        4 => Command::Declassify { name: reply.text(), src: place(reply)? },
        5 => Command::Branch {
            equals: reply.number() == 1,
            left: public(reply)?,
            right: public(reply)?,
            yes: list(reply, command)?,
            no: list(reply, command)?,
        },
        6 => Command::Loop {
            counter: reply.text(),
            count: public(reply)?,
            falling: reply.number() == 1,
            body: list(reply, command)?,
        },
        _ => Command::Comment(reply.text()),
    })
}

pub(super) fn program(reply: &mut Reply) -> Read<Program> {
    let table = |reply: &mut Reply| {
        Ok(Table {
            array: array(reply)?,
            about: reply.text(),
            entries: list(reply, |reply| list(reply, narrow))?,
        })
    };
    Ok(Program {
        summary: reply.text(),
        hypothesis: reply.list(|reply| reply.text()).pop(),
        shares: reply.list(|reply| (reply.text(), reply.text())),
        reveals: reply.number() == 1,
        wipes: reply.number() == 1,
        params: list(reply, array)?,
        numbers: reply.list(|reply| (reply.text(), reply.number())),
        scratch: list(reply, |reply| Ok((array(reply)?, reply.number())))?,
        tables: list(reply, table)?,
        body: list(reply, command)?,
    })
}
