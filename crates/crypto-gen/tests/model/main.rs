//! Runs the library's public functions on its paths for AVX-512, on a processor that lacks it.
//!
//! The library is the one that ships. `traps.rs` catches each of its kernels at the first instruction that the processor
//! refuses, and `machine.rs` runs the rest as the Lean model defines it. `LIMBSMITH_FULL=1` adds the slow cases.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

mod big;
mod machine;
mod path;
mod symmetric;
mod traps;
mod x25519;

use std::io::Write;

/// Writes past the harness, which would hide the output of a test that passes.
fn say_skipped(what: &str) {
    std::io::stderr().write_all(format!("skipped: {what}\n").as_bytes()).unwrap();
}

/// Whether to run some slow cases. If not, it says so.
fn includes(slow: &str) -> bool {
    let is_full = std::env::var_os("LIMBSMITH_FULL").is_some_and(|value| value == "1");
    if !is_full {
        say_skipped(&format!("{slow} in the model, without LIMBSMITH_FULL=1"));
    }
    is_full
}

fn hex(text: &str) -> Vec<u8> {
    let text = text.replace(char::is_whitespace, "");
    Vec::from_iter((0..text.len()).step_by(2).map(|at| u8::from_str_radix(&text[at..at + 2], 16).unwrap()))
}

fn bytes(rng: &mut fastrand::Rng, len: usize) -> Vec<u8> {
    std::iter::repeat_with(|| rng.u8(..)).take(len).collect()
}
