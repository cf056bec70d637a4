//! The problems of the kernels of big numbers, and their certificates. Nothing here is trusted.

use dashu_int::IBig;
use limbsmith_ir::certificate::Certificate;
use limbsmith_ir::crypto::{Code, Task};
use limbsmith_ir::problem::{NodeId, Problem};

use super::Evidence;
use crate::wire::{Command, ask, put, request};
use crate::{Rejection, proofs};

/// The command of `serveCrypto` that leads to `Big.assist`.
const ASSIST: u8 = 2;

/// A number that a Montgomery product computes on its way, as a sum of nodes with coefficients.
/// `Check/Crypto/Big.lean` says which ones a task has.
pub type Witness = Vec<(NodeId, IBig)>;

/// What is left to prove. The nodes of the code itself do not depend on the witnesses.
pub fn problem(task: &Task, code: &Code, witnesses: &[Witness]) -> Result<Problem, Rejection> {
    ask(request!(Command::Crypto, ASSIST, task, 1u8, code, witnesses), proofs::problem)
}

/// A proof of a [`problem`].
pub fn evidence(witnesses: &[Witness], certificate: &Certificate) -> Evidence {
    let mut out = Vec::new();
    put!(&mut out; witnesses, certificate);
    Evidence(out)
}
