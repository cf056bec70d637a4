//! Fetches the formulas that ship, from `lean/Limbsmith/Wire/Shipped.lean`.
//!
//! They are Lean's data, so that its theorems on curves and on Fp2 are about the very steps that are compiled.
//! Trusted: a mistake in reading one would have another formula proved than the theorem is about.

use dashu_int::IBig;
use limbsmith_ir::formula::{Formula, Input, Kind, Output, Step};

use crate::Rejection;
use crate::wire::{Command, Reply, ask, request};

/// A formula that ships.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shipped {
    /// The name that users ask for.
    pub name: String,
    /// Its theorem in words, with the exceptional cases.
    pub about: String,
    /// The names of its constants.
    pub constants: Vec<String>,
}

/// The formulas for points of curves.
pub fn list() -> Vec<Shipped> {
    Family::Curves.list()
}

/// The formula of [`list`] that has this name. A constant that is `None` becomes an input, after the others.
pub fn formula(name: &str, constants: &[Option<IBig>]) -> Result<Formula, Rejection> {
    let index = list().iter().position(|shipped| shipped.name == name);
    let index = index.ok_or_else(|| Rejection(format!("no formula named {name} is shipped")))?;
    Family::Curves.formula(index, name, constants)
}

/// A formula that the library's programs call, with all its constants. [`list`] does not have these.
pub fn library_formula(name: &str, constants: &[IBig]) -> Result<Formula, Rejection> {
    let index = Family::Library.list().iter().position(|shipped| shipped.name == name);
    let index = index.ok_or_else(|| Rejection(format!("the library has no formula named {name}")))?;
    Family::Library.formula(index, name, &Vec::from_iter(constants.iter().cloned().map(Some)))
}

/// The formulas of [`quadratic`], in the same order.
pub fn list_quadratic() -> Vec<Shipped> {
    Family::Fp2.list()
}

/// The arithmetic of `c0 + c1·i`, where the square of i is `non_residue`.
///
/// # Panics
///
/// If `non_residue` is too long for the checker to read, which [`Fp2::new`](crate::Fp2::new) reports.
pub fn quadratic(non_residue: &IBig) -> Vec<Formula> {
    let bind = |(index, shipped): (usize, &Shipped)| {
        let formula = Family::Fp2.formula(index, &shipped.name, &[Some(non_residue.clone())]);
        formula.expect("each formula of Fp2 has one constant")
    };
    list_quadratic().iter().enumerate().map(bind).collect()
}

#[derive(Clone, Copy)]
enum Family {
    Curves,
    Fp2,
    Library,
}

impl Family {
    fn list(self) -> Vec<Shipped> {
        let shipped = |reply: &mut Reply| Shipped {
            name: reply.text(),
            about: reply.text(),
            constants: reply.list(|reply| reply.text()),
        };
        let list = ask(request!(Command::ListShipped, self as usize), |reply| reply.list(shipped));
        list.unwrap_or_else(|why| panic!("cannot list the shipped formulas: {why}"))
    }

    fn formula(self, index: usize, name: &str, constants: &[Option<IBig>]) -> Result<Formula, Rejection> {
        ask(request!(Command::BindShipped, self as usize, index, constants), |reply| Formula {
            name: name.to_owned(),
            inputs: reply.list(|reply| Input { name: reply.text(), kind: kind(reply) }),
            steps: reply.list(|reply| (reply.text(), step(reply))),
            outputs: reply
                .list(|reply| Output { name: reply.text(), values: reply.list(|reply| reply.number()) }),
        })
    }
}

fn kind(reply: &mut Reply) -> Kind {
    if reply.number() == 0 { Kind::Elements(reply.number()) } else { Kind::Condition }
}

fn step(reply: &mut Reply) -> Step {
    match reply.number() {
        0 => Step::Const(reply.integer()),
        1 => Step::Add(reply.number(), reply.number()),
        2 => Step::Sub(reply.number(), reply.number()),
        3 => Step::Mul(reply.number(), reply.number()),
        _ => Step::Select { cond: reply.number(), if_set: reply.number(), if_clear: reply.number() },
    }
}
