//! Searches for certificates.

mod failure;

use limbsmith_ir::certificate::Certificate;
use limbsmith_ir::problem::Problem;

pub use failure::Failure;

/// Searches for a proof of `problem`. No rule is implemented yet, so it always fails.
pub fn search(problem: &Problem) -> Result<Certificate, Failure> {
    Err(Failure::Exhausted { visited: 0, total: problem.nodes.len() })
}
