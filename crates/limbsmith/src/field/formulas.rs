//! The formulas of a field that is being made: their kernels, and the proof of each path.
//!
//! Start at [`Written::all`].

use limbsmith_checker::formula::{ProvedCode, ProvedFormula};
use limbsmith_emit::needs_extensions;
use limbsmith_ir::cuts::ImageCuts;
use limbsmith_ir::{Formula, Image, Kernel, Layout};
use limbsmith_proofs::format::Document;
use limbsmith_synth::formula::{Compiled, compile, compile_with_calls};
use limbsmith_x86::{Isa, Recipe};

use super::certify::Failure;
use super::draft::path;
use crate::formula::{Definition, certify};
use crate::{Error, Optimize, Options, Tuning, parallel};

/// A formula whose kernels are written and not yet proved.
#[derive(PartialEq)]
pub struct Written {
    pub definition: Definition,
    compiled: Compiled,
}

/// One proved path.
#[derive(Clone)]
pub enum Outcome {
    Portable(ProvedCode<Kernel>),
    Machine(ProvedCode<Image>),
    /// There is none if the formula's first image runs on every processor.
    Baseline(Option<ProvedCode<Image>>),
}

impl Outcome {
    /// Adds the path to its formula, which is the last of `formulas` unless this is its first path.
    pub fn add_to(self, formulas: &mut Vec<ProvedFormula>) {
        const ORDER: &str = "a kernel comes first";
        match self {
            Self::Portable(kernel) => formulas.push(ProvedFormula { kernel, machine: None, baseline: None }),
            Self::Machine(image) => formulas.last_mut().expect(ORDER).machine = Some(image),
            Self::Baseline(image) => formulas.last_mut().expect(ORDER).baseline = image,
        }
    }
}

impl Written {
    /// Writes the kernels of each of `definitions`.
    pub fn all(layout: &Layout, options: &Options, definitions: &[Definition]) -> Result<Vec<Self>, Error> {
        let write = |definition: &Definition| {
            let compiled = compile(layout, &definition.formula, options.optimize == Optimize::Size);
            Ok(Self { definition: definition.clone(), compiled })
        };
        parallel::try_map(definitions, |definition| definition.formula.steps.len(), write)
    }

    /// Writes the kernels of a formula of the cryptographic library.
    pub fn with_calls(layout: &Layout, formula: Formula) -> Self {
        let compiled = compile_with_calls(layout, &formula);
        Self { definition: Definition { formula, about: None }, compiled }
    }

    fn formula(&self) -> &Formula {
        &self.definition.formula
    }

    /// Its paths: the portable one as `None`, and then machine code for each instruction set if it gets any.
    pub fn paths(&self, options: &Options) -> impl Iterator<Item = Option<Isa>> {
        let count = if self.compiled.machine.is_some() && options.wants_assembly() { 3 } else { 1 };
        [None, Some(Isa::Extended), Some(Isa::Baseline)].into_iter().take(count)
    }

    /// The kernel that a path is printed or compiled from.
    pub fn kernel(&self, isa: Option<Isa>) -> &Kernel {
        &isa.and(self.compiled.machine.as_ref()).unwrap_or(&self.compiled.portable).kernel
    }

    /// Proves one of its paths. Machine code comes from `tuning` if that has it.
    pub fn prove(
        &self,
        layout: &Layout,
        tuning: Option<&Tuning>,
        isa: Option<Isa>,
    ) -> Result<(Outcome, Option<Document>), Error> {
        let fault = |Failure { stage, cause }| {
            let (path, name) = (isa.map_or("portable", path), &self.formula().name);
            Error::unproved(format!("cannot certify the {path} code of the formula {name}: {stage}"), cause)
        };
        let Some(isa) = isa else {
            let code = &self.compiled.portable;
            let (kernel, document) =
                certify::kernel(layout, self.formula(), code.kernel.clone(), &code.cuts).map_err(fault)?;
            return Ok((Outcome::Portable(kernel), Some(document)));
        };
        let tuned = |isa| tuning.and_then(|tuning| Some((tuning, tuning.formula(self.formula(), isa)?)));
        // Compiling costs little beside a proof, and doing it again lets the two proofs run side by side.
        let first_suits_all = || match tuned(Isa::Extended) {
            Some((_, entry)) => Ok(!needs_extensions(&entry.image)),
            None => self.image(Isa::Extended).map(|(image, _)| !needs_extensions(&image)),
        };
        let (image, document) = match (tuned(isa), tuned(Isa::Baseline)) {
            _ if isa == Isa::Baseline && first_suits_all()? => return Ok((Outcome::Baseline(None), None)),
            (Some((tuning, entry)), _) => tuning.certify(self.formula(), entry)?,
            // Every processor will run this path, and the tuning has better code that they all can.
            (None, Some((tuning, entry))) if first_suits_all()? => tuning.certify(self.formula(), entry)?,
            _ => {
                let (image, cuts) = self.image(isa)?;
                certify::image(layout, self.formula(), image, &cuts).map_err(fault)?
            }
        };
        let outcome =
            if isa == Isa::Extended { Outcome::Machine(image) } else { Outcome::Baseline(Some(image)) };
        Ok((outcome, Some(document)))
    }

    /// The machine code for `isa`, not yet proved.
    fn image(&self, isa: Isa) -> Result<(Image, ImageCuts), Error> {
        let code = match isa {
            Isa::Extended => self.compiled.machine.as_ref(),
            Isa::Baseline => self.compiled.baseline(),
        };
        let code = code.expect("the path is listed only if there is machine code");
        limbsmith_x86::compile_with_cuts(isa, &code.kernel, &code.cuts, &Recipe::default()).map_err(|cause| {
            Error::unproved(
                format!("cannot compile the formula {} for {}", self.formula().name, path(isa)),
                cause,
            )
        })
    }
}
