//! Checks that a number is prime.

use dashu_int::UBig;
use limbsmith_ir::primality::Step;

use crate::Rejection;
use crate::wire::{Command, Encode, ask, put, request};

/// For `lean/Limbsmith/Wire/Primality.lean`.
impl Encode for Step {
    fn encode(&self, out: &mut Vec<u8>) {
        put!(out; self.number, self.discriminant, self.witness, self.factors);
    }
}

/// A number that is prime.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProvedPrime(UBig);

impl ProvedPrime {
    /// Checks the certificate of `number`.
    pub fn check(number: &UBig, steps: &[Step]) -> Result<Self, Rejection> {
        ask(request!(Command::CheckPrime, number, steps), |_| Self(number.clone()))
    }

    /// The number.
    pub fn value(&self) -> &UBig {
        &self.0
    }
}
