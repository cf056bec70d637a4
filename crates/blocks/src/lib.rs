//! A language for bitwise kernels, and its compilers to x86-64, portable Rust and NEON.
//!
//! A kernel is a Rust function that calls a [`Builder`]. One that treats every lane alike serves each [`Type`], from
//! a scalar to the widest vector. Instructions keep the order in which they were written.
//!
//! Untrusted: wrong code is rejected by the checker.
//! Deterministic: the same calls give the same code. Start at [`Builder`].

mod builder;
mod program;

pub use builder::Builder;
pub use limbsmith_ir::ByteOrder;
pub use limbsmith_ir::kernel::{Access, Index};
pub use program::{Address, Buffer, Target, Type, Value};
