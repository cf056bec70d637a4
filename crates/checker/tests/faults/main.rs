//! Puts faults into generated code and into certificates. The checker must never accept wrong code.

mod certificates;
mod encodings;
mod formulas;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod judge;
mod loops;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod mutants;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod mutate;
mod routines;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod sandbox;
mod shipped;

use dashu_int::UBig;
use limbsmith_checker::{Code, problems};
use limbsmith_ir::certificate::Certificate;
use limbsmith_ir::{Image, Layout, Operation};
use limbsmith_synth::{Function, Plan};

/// The generated field of a prime that is given in hexadecimal.
fn plan(prime: &str) -> Plan {
    limbsmith_synth::field(&UBig::from_str_radix(prime, 16).unwrap(), &Default::default()).unwrap()
}

fn compile(function: &Function) -> Option<Image> {
    function.machine.as_ref().map(|kernel| limbsmith_x86::compile(kernel, &Default::default()).unwrap())
}

/// A fresh search for the certificates of some code.
fn search(layout: &Layout, operation: Operation, code: &impl Code) -> Option<Vec<Certificate>> {
    problems(layout, operation, code)
        .ok()?
        .iter()
        .map(|problem| limbsmith_prove::search(problem).ok())
        .collect()
}

fn is_full() -> bool {
    std::env::var("LIMBSMITH_FULL").is_ok_and(|value| value == "1")
}

const CURVE25519: &str = "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed";
const P256: &str = "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff";

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
#[test]
fn no_mutant_that_misbehaves_is_accepted() {
    eprintln!("SKIPPED: this is not x86-64 Linux");
}
