//! Takes code through the search and the real checker.

use limbsmith_checker::{Code, check, problems};
use limbsmith_ir::{Layout, Operation};
use limbsmith_prove::{Failure, search};

/// Searches for certificates, and panics unless the checker accepts those that are found.
pub fn prove(layout: &Layout, operation: Operation, code: impl Code) -> Result<(), Failure> {
    let context = format!("{} modulo {:#x}", operation.name(), layout.prime);
    let problems = problems(layout, operation, &code).unwrap_or_else(|error| panic!("{context}: {error}"));
    let certificates = problems.iter().map(search).collect::<Result<Vec<_>, _>>()?;
    if let Err(rejection) = check(layout, operation, code, &certificates) {
        panic!("the certificate for {context} is wrong: {rejection}");
    }
    Ok(())
}

/// `2^exponent + offset`.
pub fn near_power(exponent: usize, offset: i128) -> dashu_int::UBig {
    ((dashu_int::IBig::ONE << exponent) + offset).try_into().expect("it is positive")
}
