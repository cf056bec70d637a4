//! Finds the certificates of Poly1305's kernels.

use std::error::Error;

use limbsmith_checker::crypto::poly1305::{evidence, locate, problem};
use limbsmith_checker::crypto::{ProvedKernel, check};
use limbsmith_crypto_kernels::poly1305::{Cuts, Hints};
use limbsmith_ir::crypto::{Code, Task};
use limbsmith_prove::search_in_parts;

/// Proves `code` for a task on some blocks.
pub fn prove(task: &Task, blocks: usize, code: Code, hints: &Hints) -> Result<ProvedKernel, String> {
    let attempt = || -> Result<_, Box<dyn Error>> {
        let cuts = match &hints.cuts {
            Cuts::Machine(cuts) => locate(task, blocks, &code, cuts),
            Cuts::Portable(cuts) => locate(task, blocks, &code, cuts),
            Cuts::Neon(cuts) => locate(task, blocks, &code, cuts),
        }?;
        let parts = search_in_parts(&problem(task, blocks, &code, &cuts)?, hints.inputs, 1, &cuts)?;
        Ok(check(task, blocks, code, &evidence(&cuts, &parts))?)
    };
    attempt().map_err(|why| why.to_string())
}
