//! A field whose functions fit together.

use dashu_int::UBig;
use limbsmith_ir::formula::{Formula, Storage};
use limbsmith_ir::lanes::Isa;
use limbsmith_ir::routine::{Callee, Function};
use limbsmith_ir::{Image, Kernel, Layout, Operation};

use crate::lanes::{PathCode, ProvedLanes};
use crate::{Fp2, Proved, ProvedFormula, ProvedPrime, ProvedRoutine, Rejection};

/// The paths of one kernel.
#[derive(Clone, Debug)]
pub struct ProvedFunction {
    /// The portable path.
    pub kernel: Proved<Kernel>,
    /// The x86-64 path, if there is one.
    pub machine: Option<Proved<Image>>,
    /// The x86-64 path for processors without BMI2 or ADX, if `machine` needs either.
    pub baseline: Option<Proved<Image>>,
}

/// Operations that are all proved for one layout, so that any output is a valid input to any of them.
///
/// It has every operation, unless it comes from [`ProvedField::partial`].
#[derive(Clone, Debug)]
pub struct ProvedField {
    functions: Vec<ProvedFunction>,
    helpers: Vec<ProvedFunction>,
    routines: Vec<ProvedRoutine>,
    formulas: Vec<ProvedFormula>,
    fp2: Option<Fp2>,
    lanes: Option<ProvedLanes>,
    is_proved_prime: bool,
    is_partial: bool,
}

impl ProvedField {
    /// Takes one function for each of [`Layout::operations`] and then perhaps of [`Operation::OPTIONAL`], in order.
    ///
    /// Layouts come from untrusted code, so the caller says which `prime` it asked for.
    pub fn new(prime: &UBig, functions: Vec<ProvedFunction>) -> Result<Self, Rejection> {
        let operations = || functions.iter().map(|function| function.kernel.operation());
        let is_complete = |layout: &Layout| {
            operations().eq(layout.operations())
                || operations().eq(layout.operations().chain(Operation::OPTIONAL))
        };
        if !functions.first().is_some_and(|first| is_complete(first.kernel.layout())) {
            return Err(Rejection("the field does not have each operation once, in order".into()));
        }
        Ok(Self { is_partial: false, ..Self::partial(prime, functions)? })
    }

    /// Takes only some operations, and later only some routines. This is for the cryptographic library.
    pub fn partial(prime: &UBig, functions: Vec<ProvedFunction>) -> Result<Self, Rejection> {
        if functions.is_empty() {
            return Err(Rejection("the field has no operation".into()));
        }
        let field = Self {
            functions,
            helpers: Vec::new(),
            routines: Vec::new(),
            formulas: Vec::new(),
            fp2: None,
            lanes: None,
            is_proved_prime: false,
            is_partial: true,
        };
        if field.layout().prime != *prime {
            return Err(Rejection("the field was proved for another modulus".into()));
        }
        field.check_claims()
    }

    /// Adds a routine for each of [`Function::PUBLIC`], with all that they call.
    ///
    /// A routine's theorem assumes the contracts of its callees. So each must be here, come before it,
    /// and need a prime modulus only if it does too.
    pub fn with_routines(
        self,
        helpers: Vec<ProvedFunction>,
        routines: Vec<ProvedRoutine>,
    ) -> Result<Self, Rejection> {
        let field = Self { helpers, routines, fp2: None, ..self }.check_claims()?;
        for (position, routine) in field.routines.iter().enumerate() {
            let is_proved = |callee: &&Callee| match callee {
                Callee::Kernel(operation) => {
                    field.kernels().any(|known| known.kernel.operation() == *operation)
                }
                Callee::Routine(function) => {
                    let assumes_no_more =
                        |known: &ProvedRoutine| routine.needs_prime() || !known.needs_prime();
                    field.routines[..position]
                        .iter()
                        .any(|known| known.function() == function && assumes_no_more(known))
                }
            };
            if routine.layout() != field.layout() || !routine.routine().callees().iter().all(is_proved) {
                return Err(Rejection(format!("{} rests on something that is not proved", routine.name())));
            }
        }
        let kernels = field.kernels().map(|function| function.kernel.operation().name());
        let names: Vec<String> =
            kernels.chain(field.routines.iter().map(|routine| routine.name().into())).collect();
        let has = |function: &Function| field.routines.iter().any(|routine| routine.function() == function);
        if !(field.is_partial || Function::PUBLIC.iter().all(has))
            || (0..names.len()).any(|index| names[..index].contains(&names[index]))
        {
            return Err(Rejection("the field does not have each routine and helper once".into()));
        }
        Ok(field)
    }

    /// Adds formulas, each with a name of its own, whose every path was proved on this field's elements.
    pub fn with_formulas(self, formulas: Vec<ProvedFormula>) -> Result<Self, Rejection> {
        let storage = Storage::scalar(self.layout());
        for (position, ProvedFormula { kernel, machine, baseline }) in formulas.iter().enumerate() {
            let (claim, name) = ((&storage, kernel.formula()), &kernel.formula().name);
            let machine_fits =
                machine.iter().chain(baseline).all(|image| (image.storage(), image.formula()) == claim);
            if *kernel.storage() != storage || !machine_fits {
                return Err(Rejection(format!("{name} was proved for another claim")));
            }
            if formulas[..position].iter().any(|earlier| earlier.kernel.formula().name == *name) {
                return Err(Rejection(format!("the field has two formulas named {name}")));
            }
        }
        Ok(Self { formulas, fp2: None, lanes: None, ..self })
    }

    /// Records an extension. The field must already have its very formulas, and its routines too if it has any.
    pub fn with_fp2(self, fp2: Fp2) -> Result<Self, Rejection> {
        let has_formula =
            |formula: &Formula| self.formulas.iter().any(|known| known.kernel.formula() == formula);
        let has_routine =
            |function: &Function| self.routines.iter().any(|known| known.function() == function);
        let has_routines = self.routines.is_empty() || fp2.functions().iter().all(has_routine);
        if *fp2.prime() != self.layout().prime || !fp2.formulas().iter().all(has_formula) || !has_routines {
            return Err(Rejection("the field does not have each function of this Fp2".into()));
        }
        Ok(Self { fp2: Some(fp2), ..self })
    }

    /// Adds `count` lanes, whose paths each have all of [`crate::lanes::formulas`] for the field as it is now.
    pub fn with_lanes(self, count: usize, paths: Vec<(Isa, PathCode)>) -> Result<Self, Rejection> {
        Ok(Self { lanes: Some(ProvedLanes::new(&self, count, paths)?), ..self })
    }

    /// Records that the modulus is prime.
    pub fn with_primality(self, proof: &ProvedPrime) -> Result<Self, Rejection> {
        if *proof.value() != self.layout().prime {
            return Err(Rejection("another number was proved to be prime".into()));
        }
        Ok(Self { is_proved_prime: true, ..self })
    }

    fn check_claims(self) -> Result<Self, Rejection> {
        for ProvedFunction { kernel, machine, baseline } in self.kernels() {
            let claim = (self.layout(), kernel.operation());
            let machine_fits =
                machine.iter().chain(baseline).all(|image| (image.layout(), image.operation()) == claim);
            if kernel.layout() != self.layout() || !machine_fits {
                return Err(Rejection(format!("{} was proved for another claim", kernel.operation().name())));
            }
        }
        Ok(self)
    }

    /// The layout that all the functions share.
    pub fn layout(&self) -> &Layout {
        self.functions[0].kernel.layout()
    }

    /// What the functions compute, in order.
    pub fn operations(&self) -> impl Iterator<Item = Operation> {
        self.functions.iter().map(|function| function.kernel.operation())
    }

    /// Whether the field has [`Operation::OPTIONAL`], and with them a type of wide elements.
    pub fn has_wide(&self) -> bool {
        self.operations().any(|operation| operation == Operation::MulWide)
    }

    /// The functions, in the order of a generated header.
    pub fn functions(&self) -> &[ProvedFunction] {
        &self.functions
    }

    /// The functions, and then the kernels that only routines call.
    pub fn kernels(&self) -> impl Iterator<Item = &ProvedFunction> {
        self.functions.iter().chain(&self.helpers)
    }

    /// The routines, each after those that it calls. A whole field has none, or all of [`Function::PUBLIC`].
    pub fn routines(&self) -> &[ProvedRoutine] {
        &self.routines
    }

    /// The formulas, in the order in which they were given.
    pub fn formulas(&self) -> &[ProvedFormula] {
        &self.formulas
    }

    /// The quadratic extension, if the field has one.
    pub fn fp2(&self) -> Option<&Fp2> {
        self.fp2.as_ref()
    }

    /// Its lanes, if it has any.
    pub fn lanes(&self) -> Option<&ProvedLanes> {
        self.lanes.as_ref()
    }

    /// Whether the checker has accepted a certificate that the modulus is prime.
    pub fn is_proved_prime(&self) -> bool {
        self.is_proved_prime
    }
}
