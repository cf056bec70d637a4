//! Puts faults into the library's kernels and into their claims. The checker must never accept wrong code.

mod claims;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod judge;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod mutants;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[path = "../../../checker/tests/faults/mutate.rs"]
mod mutate;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[path = "../../../checker/tests/faults/sandbox.rs"]
mod sandbox;

use limbsmith_crypto_gen::{Draft, paths};

fn is_full() -> bool {
    std::env::var("LIMBSMITH_FULL").is_ok_and(|value| value == "1")
}

/// The kernels of a path such as `sha256/avx2`.
fn drafts(name: &str) -> Vec<Draft> {
    let path = paths().into_iter().find(|path| name.split_once('/') == Some((path.algorithm, path.name)));
    path.unwrap_or_else(|| panic!("there is no path {name}")).drafts()
}
