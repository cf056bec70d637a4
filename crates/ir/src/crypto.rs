//! The claims of the cryptographic library, and the code that may meet them.
//!
//! `lean/Limbsmith/Spec/Crypto/Tasks` says what each task is. Rust only names one.

use crate::lanes::LaneKernel;
use crate::{Image, Kernel};

/// The library loads each image at a multiple of this.
pub const IMAGE_ALIGNMENT: usize = 64;

/// What a kernel is to do. `lean/Limbsmith/Wire/Crypto` has the names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    /// The standard, such as `sha2`.
    pub family: &'static str,
    /// The task within it.
    pub name: &'static str,
    /// Its sizes, such as the bits of a word.
    pub numbers: Vec<usize>,
}

/// A kernel in one of its three forms. A buffer that it writes overlaps no other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Code {
    /// For x86-64. It may rely on [`IMAGE_ALIGNMENT`], and on `rsp` being a multiple of 16 before the call.
    Machine(Image),
    /// To be printed as plain Rust.
    Portable(Kernel),
    /// To be printed as NEON intrinsics.
    Neon(LaneKernel),
}
