//! The images of one function, and the rule that every x86-64 processor can run the one that it is sent to.
//!
//! No theorem says which extensions an image needs. That is read here from the decoded bytes.

use iced_x86::{CpuidFeature, Instruction};
use limbsmith_checker::ProvedFunction;
use limbsmith_checker::formula::ProvedFormula;
use limbsmith_ir::Image;

use super::{Listing, decode, unprintable};
use crate::Error;

/// A function's machine code.
pub struct Machine<'a> {
    /// It needs BMI2 or ADX only if there is a baseline, and never another extension.
    pub main: Listing<'a>,
    /// For the processors that lack either. It needs no extension.
    pub baseline: Option<Listing<'a>>,
}

impl<'a> Machine<'a> {
    /// The machine code of `function`, if it has any.
    pub fn of(function: &'a ProvedFunction) -> Result<Option<Self>, Error> {
        let baseline = function.baseline.as_ref().map(|image| image.code());
        function.machine.as_ref().map(|main| Self::new(main.code(), baseline)).transpose()
    }

    /// The machine code of `formula`, if it has any.
    pub fn of_formula(formula: &'a ProvedFormula) -> Result<Option<Self>, Error> {
        let baseline = formula.baseline.as_ref().map(|image| image.code());
        formula.machine.as_ref().map(|main| Self::new(main.code(), baseline)).transpose()
    }

    pub(super) fn new(main: &'a Image, baseline: Option<&'a Image>) -> Result<Self, Error> {
        let listing = |image: &'a Image, may_extend: bool| {
            decode(image).try_for_each(|instruction| admit(&instruction, may_extend))?;
            Listing::new(image)
        };
        Ok(Self {
            main: listing(main, baseline.is_some())?,
            baseline: baseline.map(|image| listing(image, false)).transpose()?,
        })
    }

    /// The label of the function's paths.
    pub fn label(&self) -> &'static str {
        match self.baseline {
            None => "machine where the assembly is used, else source; the choice is tested.",
            Some(_) => {
                "machine where the assembly is used, both with BMI2 and ADX and without; else source. The \
                 choice is tested."
            }
        }
    }
}

/// Whether `image` uses BMI2 or ADX, so that it is printed only beside one that does not.
pub fn needs_extensions(image: &Image) -> bool {
    decode(image).any(|instruction| is_extension(&instruction))
}

/// Says why `image` could not be printed, even beside a baseline. Its `code_len` must be within its bytes.
pub fn check_printable(image: &Image) -> Result<(), Error> {
    decode(image).try_for_each(|instruction| admit(&instruction, true))?;
    Listing::new(image).map(drop)
}

/// The listing of vector code, which may need the extensions in `tested` and no others.
pub fn vector_listing<'a>(image: &'a Image, tested: &[CpuidFeature]) -> Result<Listing<'a>, Error> {
    for instruction in decode(image) {
        // SSE is part of x86-64.
        let is_known = |feature| tested.contains(feature) || *feature == CpuidFeature::SSE;
        let is_tested = instruction.cpuid_features().iter().all(is_known);
        if instruction.is_invalid() || !is_tested && admit(&instruction, false).is_err() {
            return Err(unprintable(&instruction, "it needs an extension that its path does not test for"));
        }
    }
    Listing::new(image)
}

/// The name, from `known`, of each extension that each instruction of `image` needs.
pub fn extensions<T: Copy>(image: &Image, known: &[(CpuidFeature, T)]) -> Result<Vec<T>, Error> {
    let mut names = Vec::new();
    for instruction in decode(image).filter(|instruction| admit(instruction, false).is_err()) {
        // SSE is part of x86-64. What does not decode has a feature that nobody knows.
        for feature in instruction.cpuid_features().iter().filter(|&&feature| feature != CpuidFeature::SSE) {
            let name = known.iter().find(|(known, _)| known == feature).map(|&(_, name)| name);
            names
                .push(name.ok_or(unprintable(&instruction, "it needs an extension that nothing tests for"))?);
        }
    }
    Ok(names)
}

fn is_extension(instruction: &Instruction) -> bool {
    matches!(instruction.cpuid_features(), [CpuidFeature::BMI2 | CpuidFeature::ADX])
}

/// Refuses an instruction that some processor would be sent to and could not run.
pub(super) fn admit(instruction: &Instruction, may_extend: bool) -> Result<(), Error> {
    use CpuidFeature::*;
    let fault = match instruction.cpuid_features() {
        _ if instruction.is_invalid() => "it does not decode",
        // SSE2 is part of x86-64, and `endbr64` is a no-op where there is no CET.
        [
            INTEL8086 | INTEL186 | INTEL286 | INTEL386 | INTEL486 | X64 | CMOV | MULTIBYTENOP | SSE2
            | CET_IBT,
        ] => {
            return Ok(());
        }
        _ if !is_extension(instruction) => "it needs an extension other than BMI2 and ADX",
        _ if may_extend => return Ok(()),
        _ => "it needs BMI2 or ADX, in code for processors without them",
    };
    Err(unprintable(instruction, fault))
}
