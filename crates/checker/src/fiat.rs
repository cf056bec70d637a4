//! Checks kernels against the contracts of fiat-crypto's functions, which are in `Spec/Fiat.lean`.
//!
//! Ask for the [`problem`], find a certificate, call [`check`], and gather the results in a [`Library`].

use dashu_int::UBig;
use limbsmith_ir::certificate::Certificate;
use limbsmith_ir::fiat::Operation;
use limbsmith_ir::problem::Problem;
use limbsmith_ir::{Kernel, Layout};

use crate::wire::{Command, Encode, ask, put, request};
use crate::{Description, Rejection, proofs, sealed};

/// For `lean/Limbsmith/Wire/Fiat.lean`. Functions that differ only in their names and types share a contract.
impl Encode for Operation {
    fn encode(&self, out: &mut Vec<u8>) {
        match self {
            Self::CarryMul | Self::DettmanMul => put!(out; 0u8),
            Self::CarrySquare | Self::DettmanSquare => put!(out; 1u8),
            Self::Carry => put!(out; 2u8),
            Self::CarryScmul(factor) => put!(out; 3u8, factor),
            Self::LooseAdd => put!(out; 4u8),
            Self::LooseSub => put!(out; 5u8),
            Self::LooseOpp => put!(out; 6u8),
            Self::Relax => put!(out; 7u8),
            Self::Mul | Self::SolinasMul => put!(out; 8u8),
            Self::Square | Self::SolinasSquare => put!(out; 9u8),
            Self::Add | Self::CarryAdd => put!(out; 10u8),
            Self::Sub | Self::CarrySub => put!(out; 11u8),
            Self::Opp | Self::CarryOpp => put!(out; 12u8),
            Self::One => put!(out; 13u8),
            Self::TightToBytes => put!(out; 14u8),
            Self::TightFromBytes => put!(out; 15u8),
            Self::PlainToBytes => put!(out; 16u8),
            Self::PlainFromBytes => put!(out; 17u8),
            Self::ToMontgomery => put!(out; 18u8),
            Self::FromMontgomery => put!(out; 19u8),
            Self::Nonzero => put!(out; 20u8),
            Self::Selectznz => put!(out; 21u8),
            Self::Msat => put!(out; 22u8),
            Self::Divstep => put!(out; 23u8),
            Self::DivstepPrecomp => put!(out; 24u8),
            Self::SaturatedMul => put!(out; 25u8),
            Self::ConvertBases(target) => put!(out; 26u8, target),
        }
    }
}

/// A kernel that meets the contract of a function.
#[derive(Clone, Debug)]
pub struct Proved {
    kernel: Kernel,
    layout: Layout,
    operation: Operation,
}

impl Proved {
    /// The code.
    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// What it computes.
    pub fn operation(&self) -> &Operation {
        &self.operation
    }
}

/// Runs the kernel symbolically, and returns what is left to prove.
pub fn problem(layout: &Layout, operation: &Operation, kernel: &Kernel) -> Result<Problem, Rejection> {
    ask(request!(Command::LiftFiat, layout, operation, kernel), proofs::problem)
}

/// Checks the kernel, given a certificate for its [`problem`].
pub fn check(
    layout: &Layout,
    operation: &Operation,
    kernel: Kernel,
    certificate: &Certificate,
) -> Result<Proved, Rejection> {
    sealed::declares(&kernel, layout.word, &operation.kernel_params(layout), false)?;
    ask(request!(Command::CheckFiat, layout, operation, kernel, certificate), |_| ())?;
    Ok(Proved { kernel, layout: layout.clone(), operation: operation.clone() })
}

/// Lean's wording of a function's contract. It uses the terms of [`crate::describe_layout`] and
/// [`crate::describe_loose`].
pub fn describe(layout: &Layout, operation: &Operation) -> Result<Description, Rejection> {
    ask(request!(Command::DescribeFiat, layout, operation), Description::read)
}

/// Functions that were all proved for one layout.
#[derive(Clone, Debug)]
pub struct Library {
    layout: Layout,
    functions: Vec<Proved>,
}

impl Library {
    /// Layouts come from untrusted code, so the caller says which `prime` it asked for.
    pub fn new(prime: &UBig, layout: Layout, functions: Vec<Proved>) -> Result<Self, Rejection> {
        if layout.prime != *prime {
            return Err(Rejection("the functions were proved for another modulus".into()));
        }
        if let Some(stray) = functions.iter().find(|function| function.layout != layout) {
            return Err(Rejection(format!("{} was proved for another layout", stray.operation.name())));
        }
        Ok(Self { layout, functions })
    }

    /// The layout that all the functions share.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The functions, in the order given.
    pub fn functions(&self) -> &[Proved] {
        &self.functions
    }
}
