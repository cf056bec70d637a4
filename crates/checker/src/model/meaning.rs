//! The statements that the model gives an instruction. Mirrors `Spec/Machine.lean`, through `Wire/Meaning.lean`.
//!
//! A step in Lean takes over 100 µs. Tests that need millions of steps run these statements themselves.

use dashu_int::{IBig, UBig};

use crate::wire::{Command, Reply, ask, request};

/// Where an integer is kept. Scratch follows the places that are named here.
pub type Place = usize;

/// The address of the next instruction.
pub const PC: Place = 0;
/// The first of the 16 general registers, numbered as in the encoding.
pub const REGISTERS: Place = 2;
/// The first lane of `zmm0`. Each of the 32 vectors has eight.
pub const LANES: Place = 18;
/// The carry, zero, sign and overflow flags, and then the 64 bits of each of the eight opmasks.
pub const FLAGS: Place = 274;

/// A function of two words. A flag picks the high half of a result of 128 bits.
#[derive(Clone, Copy, Debug)]
pub enum Primitive {
    /// A round of AES without its key, on the block whose halves are the words.
    Round(bool),
    /// The last such round.
    LastRound(bool),
    /// Their product as polynomials.
    Carryless(bool),
    /// AES's S-box, on the low byte of the first.
    Sbox,
    /// Any step of decryption.
    Inverse,
}

/// An unbounded integer.
#[derive(Clone, Debug)]
pub enum Expr {
    /// A constant.
    Const(IBig),
    /// What a place holds.
    Var(Place),
    /// The sum.
    Add(Box<[Expr; 2]>),
    /// The difference.
    Sub(Box<[Expr; 2]>),
    /// The product.
    Mul(Box<[Expr; 2]>),
    /// The quotient, rounded down.
    Div(Box<Expr>, UBig),
    /// The remainder, which is never negative.
    Mod(Box<Expr>, UBig),
    /// The bitwise and of both, each taken modulo 2^64.
    And(Box<[Expr; 2]>),
    /// A primitive of both, each taken modulo 2^64.
    Apply(Primitive, Box<[Expr; 2]>),
}

/// A part of an instruction's effect.
#[derive(Clone, Debug)]
pub enum Statement {
    /// Gives a place a value.
    Set(Place, Expr),
    /// Gives it an arbitrary one.
    Forget(Place),
    /// Gives it this many bytes from an address.
    Load(Place, usize, Expr),
    /// Writes this many bytes to an address, from the low end of a value.
    Store(usize, Expr, Expr),
    /// A fault unless the value is 0.
    Require(Expr),
    /// Any division by a variable.
    Divide,
}

fn primitive(reply: &mut Reply) -> Primitive {
    match reply.number() {
        0 => Primitive::Round(reply.number() == 1),
        1 => Primitive::LastRound(reply.number() == 1),
        2 => Primitive::Carryless(reply.number() == 1),
        3 => Primitive::Sbox,
        _ => Primitive::Inverse,
    }
}

fn expr(reply: &mut Reply) -> Expr {
    let pair = |reply: &mut Reply| Box::new([expr(reply), expr(reply)]);
    match reply.number() {
        0 => Expr::Const(reply.integer()),
        1 => Expr::Var(reply.number()),
        2 => Expr::Add(pair(reply)),
        3 => Expr::Sub(pair(reply)),
        4 => Expr::Mul(pair(reply)),
        5 => Expr::Div(expr(reply).into(), reply.natural()),
        6 => Expr::Mod(expr(reply).into(), reply.natural()),
        7 => Expr::And(pair(reply)),
        _ => Expr::Apply(primitive(reply), pair(reply)),
    }
}

fn statement(reply: &mut Reply) -> Statement {
    match reply.number() {
        0 => Statement::Set(reply.number(), expr(reply)),
        1 => Statement::Forget(reply.number()),
        2 => Statement::Load(reply.number(), reply.number(), expr(reply)),
        3 => Statement::Store(reply.number(), expr(reply), expr(reply)),
        4 => Statement::Require(expr(reply)),
        _ => Statement::Divide,
    }
}

/// The statements of the instruction at the start of `code`, which also fetch it and advance [`PC`]; `None` if it is
/// not modelled.
pub fn of(code: &[u8]) -> Option<Vec<Statement>> {
    ask(request!(Command::Meaning, code), |reply| reply.list(statement)).ok()
}
