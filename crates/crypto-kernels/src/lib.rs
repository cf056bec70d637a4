//! The kernels of the cryptographic library, each written once for every width of vector.
//!
//! Untrusted: `crates/crypto-gen` has each kernel checked before it prints it. Start at [`bitwise`].

mod aes;
pub mod big;
mod blake2;
mod chacha20;
mod gcm;
mod ghash;
pub mod poly1305;
mod sha2;
mod streams;
pub mod words;

use limbsmith_ir::crypto::{Code, Task};

/// One kernel, and what helps its proof.
pub struct Candidate<Hints = Vec<Vec<usize>>> {
    /// How many blocks of each message a call takes. It is 1 for work of one size.
    pub blocks: usize,
    /// The code.
    pub code: Code,
    /// Never trusted.
    pub hints: Hints,
}

/// One function of the library's module `generated`.
pub struct Function<Hints = Vec<Vec<usize>>> {
    /// Its name there.
    pub name: &'static str,
    /// What it does.
    pub task: Task,
    /// For a task on blocks, the kernels that its loops call, from the largest to one of a single block.
    /// For any other task, one kernel.
    pub kernels: Vec<Candidate<Hints>>,
}

/// The functions of one algorithm for one kind of processor: the module `generated::<algorithm>::<name>`.
pub struct Path<Hints = Vec<Vec<usize>>> {
    /// Such as `sha256`.
    pub algorithm: &'static str,
    /// Such as `portable` or `avx2`.
    pub name: &'static str,
    /// Compiles the functions.
    pub build: Box<dyn Fn() -> Vec<Function<Hints>> + Send + Sync>,
}

/// The paths of every algorithm but [Poly1305](poly1305), whose proofs are arithmetic.
pub fn bitwise() -> Vec<Path> {
    [chacha20::paths, sha2::paths, blake2::paths, aes::paths, ghash::paths, gcm::paths]
        .into_iter()
        .flat_map(|paths| paths())
        .collect()
}
