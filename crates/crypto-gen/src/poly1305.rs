//! Finds the certificates of Poly1305's kernels.

use limbsmith_checker::crypto::ProvedKernel;
use limbsmith_crypto_kernels::poly1305::Hints;
use limbsmith_ir::crypto::{Code, Task};

/// Proves `code` for a task on some blocks.
pub fn prove(_: &Task, _: usize, _: Code, _: &Hints) -> Result<ProvedKernel, String> {
    Err("there is no search for this task".into())
}
