//! The Lean checker, linked into Rust.
