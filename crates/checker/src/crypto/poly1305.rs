//! The problems of Poly1305's kernels, and their certificates.
//!
//! As for a formula: [`locate`] the cuts, ask for the [`problem`], find its parts, and give their [`evidence`] to
//! [`check`](super::check). Nothing here is trusted.

use limbsmith_ir::crypto::{Code, Task};
use limbsmith_ir::cuts::{GraphCuts, LaneCuts};
use limbsmith_ir::problem::Problem;
use limbsmith_ir::stages::Part;

use super::Evidence;
use crate::wire::{Command, Encode, ask, put, request};
use crate::{Rejection, formula, proofs};

/// The command of `serveCrypto` that leads to `Poly1305.assist`.
const ASSIST: u8 = 2;

/// Finds the nodes that hold the limbs of some cuts, whose places must be of the kind that suits `code`.
pub fn locate<P: Encode>(
    task: &Task,
    blocks: usize,
    code: &Code,
    cuts: &LaneCuts<P>,
) -> Result<GraphCuts, Rejection> {
    formula::locate_by(request!(Command::Crypto, ASSIST, task, blocks, code, false), cuts)
}

/// What is left to prove. The goals are in the order of [`formula::problem`].
pub fn problem(task: &Task, blocks: usize, code: &Code, cuts: &GraphCuts) -> Result<Problem, Rejection> {
    ask(request!(Command::Crypto, ASSIST, task, blocks, code, true, cuts), proofs::problem)
}

/// A proof of a [`problem`].
pub fn evidence(cuts: &GraphCuts, parts: &[Part]) -> Evidence {
    let mut out = Vec::new();
    put!(&mut out; cuts, parts);
    Evidence(out)
}
