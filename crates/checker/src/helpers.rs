//! Checks the kernels that only routines call.
//!
//! Their certificates come in stages. Some compute a [`WordProgram`], and the claim then names the nodes that
//! hold its words: ask for the [`problem`] once with no witnesses to find them, and again with them.

use limbsmith_ir::problem::Problem;
use limbsmith_ir::stages::{Expression, StagedCertificate, Witnesses, WordProgram};
use limbsmith_ir::{Helper, Layout, Operation};

use crate::wire::{Command, Encode, Reply, ask, put, request};
use crate::{Code, Proved, Rejection, proofs};

/// The program that `helper` must compute, if its contract is one.
pub fn program(layout: &Layout, helper: Helper) -> Result<Option<WordProgram>, Rejection> {
    let program = |reply: &mut Reply| WordProgram {
        bits: reply.number(),
        inputs: reply.list(|reply| reply.number()),
        stages: reply.list(|reply| reply.list(expression)),
    };
    ask(request!(Command::HelperProgram, layout, helper), |reply| reply.list(program).pop())
}

/// Runs the code symbolically, and returns what is left to prove.
pub fn problem<C: Code>(
    layout: &Layout,
    helper: Helper,
    code: &C,
    witnesses: &Witnesses,
) -> Result<Problem, Rejection> {
    ask(request!(Command::LiftHelper, layout, C::IS_IMAGE, code, helper, witnesses), proofs::problem)
}

/// Checks the code, given a certificate of its [`problem`].
pub fn check<C: Code>(
    layout: &Layout,
    helper: Helper,
    code: C,
    witnesses: &Witnesses,
    certificate: &StagedCertificate,
) -> Result<Proved<C>, Rejection> {
    let (operation, command) = (
        Operation::Helper(helper),
        if C::IS_IMAGE { Command::CheckHelperImage } else { Command::CheckHelperKernel },
    );
    code.has_signature(layout, operation)?;
    ask(request!(command, layout, helper, code, witnesses, certificate), |_| ())?;
    Ok(Proved { code, layout: layout.clone(), operation })
}

fn expression(reply: &mut Reply) -> Expression {
    let pair = |reply: &mut Reply| Box::new([expression(reply), expression(reply)]);
    match reply.number() {
        0 => Expression::Const(reply.integer()),
        1 => Expression::Word(reply.number()),
        2 => Expression::Add(pair(reply)),
        3 => Expression::Sub(pair(reply)),
        4 => Expression::Mul(pair(reply)),
        5 => Expression::Div(Box::new(expression(reply)), reply.natural()),
        6 => Expression::Mod(Box::new(expression(reply)), reply.natural()),
        7 => Expression::And(pair(reply)),
        other => panic!("the checker sent a stage with a term of kind {other}"),
    }
}

impl Encode for Helper {
    fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Self::Load { words } => put!(out; 0u8, words),
            Self::LowBit => put!(out; 1u8),
            Self::NextDigit => put!(out; 2u8),
            Self::CountDown => put!(out; 3u8),
            Self::Divsteps { words, packs: [a, b, c] } => put!(out; 4u8, words, a, b, c),
            Self::Update { words, steps } => put!(out; 5u8, words, steps),
            Self::UpdateResidues { steps } => put!(out; 6u8, steps),
            Self::SignedResidue { words } => put!(out; 7u8, words),
            Self::SymbolSteps { words, steps } => put!(out; 8u8, words, steps),
            Self::Tally { words } => put!(out; 9u8, words),
            Self::IsMinus { words } => put!(out; 10u8, words),
            Self::StripTwo { words } => put!(out; 11u8, words),
            Self::Settle { words } => put!(out; 12u8, words),
        }
    }
}

/// The inverse of [`Helper::encode`].
pub(crate) fn read(reply: &mut Reply) -> Helper {
    let kind = reply.number();
    let mut next = || reply.number();
    match kind {
        0 => Helper::Load { words: next() },
        1 => Helper::LowBit,
        2 => Helper::NextDigit,
        3 => Helper::CountDown,
        4 => Helper::Divsteps { words: next(), packs: [next(), next(), next()] },
        5 => Helper::Update { words: next(), steps: next() },
        6 => Helper::UpdateResidues { steps: next() },
        7 => Helper::SignedResidue { words: next() },
        8 => Helper::SymbolSteps { words: next(), steps: next() },
        9 => Helper::Tally { words: next() },
        10 => Helper::IsMinus { words: next() },
        11 => Helper::StripTwo { words: next() },
        12 => Helper::Settle { words: next() },
        other => panic!("the checker sent a helper of kind {other}"),
    }
}
