//! A language for bitwise kernels, and its compilers to x86-64, portable Rust and NEON.
//!
//! A kernel is a Rust function that calls a [`Builder`]. One that treats every lane alike serves each [`Type`], from
//! a scalar to the widest vector. Instructions keep the order in which they were written.
//!
//! Untrusted: wrong code is rejected by the checker.
//! Deterministic: the same calls give the same code. Start at [`Builder`].

mod builder;
mod neon;
mod portable;
mod program;
#[cfg(all(test, target_arch = "x86_64"))]
mod tests;
mod x86;

pub use builder::Builder;
pub use limbsmith_ir::ByteOrder;
use limbsmith_ir::crypto::Code;
pub use limbsmith_ir::kernel::{Access, Index};
pub use program::{Address, Buffer, Target, Type, Value};

fn compile(program: &program::Program) -> Code {
    match program.target {
        Target::Portable => Code::Portable(portable::compile(program)),
        Target::Sse | Target::Avx2 | Target::Avx512 => Code::Machine(x86::compile(program)),
        Target::Neon => Code::Neon(neon::compile(program)),
    }
}
