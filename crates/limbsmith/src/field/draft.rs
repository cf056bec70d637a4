//! Writes a field's kernels and routines, and proves those of several fields in one pool of threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use limbsmith_checker::{Fp2, Proved, ProvedField, ProvedFunction, ProvedPrime, ProvedRoutine};
use limbsmith_emit::needs_extensions;
use limbsmith_ir::routine::{Callee, Function};
use limbsmith_ir::{Formula, Image, Kernel, Layout, Operation};
use limbsmith_proofs::format::Document;
use limbsmith_synth::{Plan, routines};
use limbsmith_x86::{Isa, Recipe};

use super::Field;
use super::certify::{certify, certify_tuned};
use super::evidence::Evidence;
use super::formulas::{self, Written};
use crate::formula::fp2;
use crate::tuning::Entry;
use crate::{Error, Functions, Lanes, Optimize, Options, Prime, Tuning, TuningChoice, lanes, parallel};

/// A field whose kernels are written and not yet proved.
pub(crate) struct Draft {
    prime: Prime,
    options: Options,
    /// The helpers follow its functions.
    plan: Plan,
    /// Each after those that it calls.
    routines: Vec<ProvedRoutine>,
    /// The user's, and then those of the extension.
    formulas: Vec<Written>,
    fp2: Option<Fp2>,
    /// So far, the plans of the routines.
    evidence: Evidence,
    /// Whether it has only some functions, and no code for processors without BMI2 or ADX.
    is_partial: bool,
}

/// One thing to be proved.
#[derive(Clone, Copy, PartialEq)]
enum Task<'a> {
    Portable(&'a limbsmith_synth::Function),
    Machine(&'a limbsmith_synth::Function, Isa),
    /// The portable path of a formula, or its machine code.
    Formula(&'a Written, Option<Isa>),
    Primality,
}

#[derive(Clone)]
enum Outcome {
    Portable(Proved<Kernel>),
    Machine(Proved<Image>),
    /// There is none if the function's first image runs on every processor.
    Baseline(Option<Proved<Image>>),
    Formula(Box<formulas::Outcome>),
    Primality(Option<ProvedPrime>),
}

/// Proves the functions of all `drafts` in one pool of threads. An error comes with its draft's index.
///
/// `progress` is told the work done so far, and the total.
pub(crate) fn prove_all(
    drafts: Vec<Draft>,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Vec<Field>, (usize, Error)> {
    let (tasks, sources) = distinct_tasks(&drafts);
    let (done, total) = (AtomicUsize::new(0), tasks.iter().map(|(_, task)| task.size()).sum());
    progress(0, total);
    let run = |&(index, task): &(usize, Task)| {
        let (outcome, certificate) = task.run(&drafts[index]).map_err(|error| (index, error))?;
        progress(done.fetch_add(task.size(), Ordering::Relaxed) + task.size(), total);
        // Certificates are large, so they are kept only to be written.
        Ok((outcome, certificate.filter(|_| drafts[index].options.proofs)))
    };
    let outcomes = parallel::try_map(&tasks, |(_, task)| task.size(), run)?;
    let fields = drafts.into_iter().zip(sources).enumerate().map(|(index, (draft, own))| {
        draft.finish(own.into_iter().map(|source| outcomes[source].clone())).map_err(|error| (index, error))
    });
    fields.collect()
}

/// The tasks to run, each after the index of a draft that has it; and for each draft, where its own are among them.
///
/// So a field that is wanted in several languages is proved once.
fn distinct_tasks(drafts: &[Draft]) -> (Vec<(usize, Task<'_>)>, Vec<Vec<usize>>) {
    let (mut tasks, mut sources) = (Vec::new(), Vec::new());
    for (index, draft) in drafts.iter().enumerate() {
        let mut own = Vec::new();
        let is_alike = Vec::from_iter(drafts.iter().map(|other| other.proves_like(draft)));
        for task in draft.tasks() {
            let is_tuned_alike = |other: &Draft| other.tuning() == draft.tuning();
            let known = tasks.iter().position(|&(other, known): &(usize, Task)| {
                is_alike[other] && known == task && (!task.is_machine() || is_tuned_alike(&drafts[other]))
            });
            own.push(known.unwrap_or(tasks.len()));
            tasks.extend(known.is_none().then_some((index, task)));
        }
        sources.push(own);
    }
    (tasks, sources)
}

impl Draft {
    /// Writes the kernels and the routines. Only options that do not suit the prime or each other should fail.
    pub(crate) fn new(prime: Prime, options: Options) -> Result<Self, Error> {
        let options = options.normalised(&prime)?;
        let mut definitions =
            options.formulas.definitions_in(prime.value(), options.lanes.map(Lanes::count))?;
        let fp2 = options.fp2.as_ref().map(|non_residue| non_residue.extension(&prime)).transpose()?;
        definitions.extend(fp2.iter().flat_map(fp2::definitions));
        let write = match options.optimize {
            Optimize::Speed => limbsmith_synth::field,
            Optimize::Size => limbsmith_synth::compact::field,
        };
        let plan = match options.tuning_for(&prime) {
            Some(tuning) => {
                definitions.iter().try_for_each(|definition| tuning.admit(&definition.formula))?;
                tuning.form()?.plan()
            }
            None => write(prime.value(), &options.for_synthesis()).map_err(refusal)?,
        };
        let formulas = Written::all(&plan.layout, &options, &definitions)?;
        let (routines, evidence) = (Vec::new(), Evidence::default());
        let mut draft = Self { prime, options, plan, routines, formulas, fp2, evidence, is_partial: false };
        if draft.options.functions == Functions::All {
            draft.plan.functions.append(&mut draft.plan.optional);
            let of_extension = draft.fp2.as_ref().map(Fp2::functions).unwrap_or_default();
            Function::PUBLIC.iter().chain(&of_extension).try_for_each(|function| draft.require(function))?;
        }
        Ok(draft)
    }

    /// Writes the operations and routines of these names, all that they call, and `formulas`.
    pub(crate) fn partial(
        prime: Prime,
        tuning: TuningChoice,
        names: &[&str],
        formulas: Vec<Formula>,
    ) -> Result<Self, Error> {
        let mut draft =
            Self::new(prime, Options { functions: Functions::Basic, tuning, ..Options::default() })?;
        draft.is_partial = true;
        draft.plan.functions.append(&mut draft.plan.optional);
        let layout = draft.plan.layout.clone();
        for &name in names {
            if let Some(function) = Function::PUBLIC.iter().find(|it| it.name(&layout.prime) == name) {
                draft.require(function)?;
            } else if draft.plan.functions.iter().all(|it| it.operation.name() != name) {
                return Err(Error::input(format!("a field has no function `{name}`")));
            }
        }
        let callees = Vec::from_iter(draft.routines.iter().flat_map(|routine| routine.routine().callees()));
        draft.plan.functions.retain(|it| {
            names.contains(&&*it.operation.name()) || callees.contains(&&Callee::Kernel(it.operation))
        });
        for formula in formulas {
            draft.tuning().map(|tuning| tuning.admit(&formula)).transpose()?;
            draft.formulas.push(Written::with_calls(&layout, formula));
        }
        Ok(draft)
    }

    /// Adds the routine of `function`, after all that it calls.
    fn require(&mut self, function: &Function) -> Result<(), Error> {
        if self.routines.iter().any(|known| known.function() == function) {
            return Ok(());
        }
        let layout = self.plan.layout.clone();
        let plan = routines::plan(&layout, function);
        let routine = ProvedRoutine::new(&layout, function.clone(), &plan).map_err(|cause| {
            Error::unproved(format!("cannot certify {}", function.name(&layout.prime)), cause)
        })?;
        for callee in routine.routine().callees() {
            match *callee {
                Callee::Routine(ref function) => self.require(function)?,
                Callee::Kernel(operation @ Operation::Helper(helper))
                    if self.plan.functions.iter().all(|known| known.operation != operation) =>
                {
                    self.plan.functions.push(routines::helper(&layout, helper));
                }
                Callee::Kernel(_) => {}
            }
        }
        self.routines.push(routine);
        self.evidence.plans.push(plan);
        Ok(())
    }

    /// Each function's kernel, followed by its machine code for each instruction set if it gets any; the same
    /// for each formula; and then the primality.
    fn tasks(&self) -> impl Iterator<Item = Task<'_>> {
        let kernels = self.plan.functions.iter().flat_map(|function| {
            let has_machine_code = function.machine.is_some() || scheduled(function.operation).is_some();
            let machine = (has_machine_code && self.options.wants_assembly())
                .then(|| [Isa::Extended, Isa::Baseline].map(|isa| Task::Machine(function, isa)));
            [Task::Portable(function)].into_iter().chain(machine.into_iter().flatten())
        });
        let formulas = self.formulas.iter();
        let formulas = formulas.flat_map(|it| it.paths(&self.options).map(move |isa| Task::Formula(it, isa)));
        kernels
            .chain(formulas)
            .filter(|task| !(self.is_partial && task.is_baseline()))
            .chain([Task::Primality])
    }

    /// Whether a task has the same outcome in both, if no tuning bears on it.
    fn proves_like(&self, other: &Self) -> bool {
        self.plan.layout == other.plan.layout
            && self.options.factors == other.options.factors
            && self.options.proofs == other.options.proofs
    }

    fn tuning(&self) -> Option<&Tuning> {
        self.options.tuning_for(&self.prime)
    }

    fn tuned(&self, operation: Operation, isa: Isa) -> Option<(&Tuning, &Entry)> {
        let tuning = self.tuning()?;
        Some((tuning, tuning.entry(operation, isa)?))
    }

    /// Proves the machine code of `function` for `isa`.
    fn prove(
        &self,
        function: &limbsmith_synth::Function,
        isa: Isa,
    ) -> Result<(Proved<Image>, Document), Error> {
        let operation = function.operation;
        if let Some((tuning, entry)) = self.tuned(operation, isa) {
            return certify_tuned(tuning, entry);
        }
        let image = self.image(function, isa)?;
        match self.tuned(operation, Isa::Baseline) {
            // Every processor will run this path, and the tuning has better code that they all can.
            Some((tuning, entry)) if !needs_extensions(&image) => certify_tuned(tuning, entry),
            _ => certify(&self.plan.layout, operation, image, path(isa)),
        }
    }

    /// The machine code of `function` for `isa`, not yet proved.
    fn image(&self, function: &limbsmith_synth::Function, isa: Isa) -> Result<Image, Error> {
        if let Some((_, entry)) = self.tuned(function.operation, isa) {
            return Ok(entry.image.clone());
        }
        let kernel = match isa {
            Isa::Extended => function.machine.as_ref(),
            Isa::Baseline => function.baseline(),
        };
        let Some(kernel) = kernel else {
            return Ok(scheduled(function.operation).expect("the task is made only if there is machine code"));
        };
        limbsmith_x86::compile_for(isa, kernel, &Recipe::default()).map_err(|cause| {
            Error::unproved(format!("cannot compile {} for {}", function.operation.name(), path(isa)), cause)
        })
    }

    /// The field, given the outcomes and certificates of [`Draft::tasks`] in order.
    fn finish(mut self, outcomes: impl Iterator<Item = (Outcome, Option<Document>)>) -> Result<Field, Error> {
        let (mut kernels, mut formulas, mut primality) = (Vec::<ProvedFunction>::new(), Vec::new(), None);
        for (outcome, certificate) in outcomes {
            match outcome {
                Outcome::Portable(kernel) => {
                    self.evidence.portable.extend(certificate.map(|document| (kernel.operation(), document)));
                    kernels.push(ProvedFunction { kernel, machine: None, baseline: None })
                }
                Outcome::Machine(image) => {
                    self.evidence.machine.extend(certificate.map(|document| (image.operation(), document)));
                    kernels.last_mut().expect("a kernel comes first").machine = Some(image)
                }
                Outcome::Baseline(image) => {
                    let paths = kernels.last_mut().expect("a kernel comes first");
                    self.evidence
                        .baseline
                        .extend(certificate.map(|document| (paths.kernel.operation(), document)));
                    paths.baseline = image
                }
                Outcome::Formula(path) => {
                    self.evidence.formulas.extend(certificate);
                    path.add_to(&mut formulas)
                }
                Outcome::Primality(proof) => (primality, self.evidence.primality) = (proof, certificate),
            }
        }
        let (functions, helpers) =
            kernels.into_iter().partition(|paths| paths.kernel.operation().is_public());
        let join = if self.is_partial { ProvedField::partial } else { ProvedField::new };
        let mut proved = join(self.prime.value(), functions);
        if !self.routines.is_empty() {
            proved = proved.and_then(|field| field.with_routines(helpers, self.routines));
        }
        proved = proved.and_then(|field| field.with_formulas(formulas));
        if let Some(fp2) = self.fp2 {
            proved = proved.and_then(|field| field.with_fp2(fp2));
        }
        if let Some(proof) = primality {
            proved = proved.and_then(|field| field.with_primality(&proof));
        }
        let mut proved =
            proved.map_err(|cause| Error::unproved("the functions do not make a field".to_owned(), cause))?;
        if let Some(count) = self.options.lanes.map(Lanes::count) {
            proved = lanes::prove(proved, count, self.options.wants_assembly(), self.options.wants_neon())?;
        }
        let evidence = self.options.proofs.then_some(self.evidence);
        let definitions = self.formulas.into_iter().map(|written| written.definition);
        let formula_remarks = definitions.filter_map(|it| Some((it.formula.name, it.about?))).collect();
        let choice = self.plan.summary;
        Ok(Field { prime: self.prime, options: self.options, choice, proved, formula_remarks, evidence })
    }
}

/// Why synthesis has no form for the options.
pub(crate) fn refusal(cause: limbsmith_synth::Error) -> Error {
    Error::input(cause.to_string())
        .help("if `repr` and `limbs` are left out, Limbsmith chooses a form that works")
}

/// What a message calls the code for `isa`.
pub(super) fn path(isa: Isa) -> &'static str {
    match isa {
        Isa::Extended => "x86-64",
        Isa::Baseline => "baseline x86-64",
    }
}

/// The machine code of an operation that the back end writes without a kernel. It needs no extension.
fn scheduled(operation: Operation) -> Option<Image> {
    let Operation::Helper(helper) = operation else { return None };
    limbsmith_x86::divsteps::compile(helper)
}

impl Task<'_> {
    fn is_machine(&self) -> bool {
        matches!(self, Self::Machine(..) | Self::Formula(_, Some(_)))
    }

    fn is_baseline(&self) -> bool {
        matches!(self, Self::Machine(_, Isa::Baseline) | Self::Formula(_, Some(Isa::Baseline)))
    }

    /// An estimate of the work, for starting the longest tasks first.
    fn size(&self) -> usize {
        let (kernel, weight) = match self {
            Self::Portable(function) => (&function.portable, 1),
            Self::Machine(function, _) => (function.machine.as_ref().unwrap_or(&function.portable), 2),
            Self::Formula(formula, isa) => (formula.kernel(*isa), if isa.is_some() { 2 } else { 1 }),
            // It may have to factor.
            Self::Primality => return 4000,
        };
        let mut size = 0;
        kernel.for_each_run(&mut |_, times| size += weight * times);
        size
    }

    fn run(self, draft: &Draft) -> Result<(Outcome, Option<Document>), Error> {
        let layout: &Layout = &draft.plan.layout;
        match self {
            Self::Portable(function) => {
                certify(layout, function.operation, function.portable.clone(), "portable")
                    .map(|(kernel, certificate)| (Outcome::Portable(kernel), Some(certificate)))
            }
            Self::Machine(function, isa @ Isa::Extended) => draft
                .prove(function, isa)
                .map(|(image, certificate)| (Outcome::Machine(image), Some(certificate))),
            Self::Machine(function, isa @ Isa::Baseline) => {
                // Compiling costs little beside a proof, and doing it again lets the two proofs run side by side.
                if !needs_extensions(&draft.image(function, Isa::Extended)?) {
                    // A tuning is taken only if all of it is right.
                    draft
                        .tuned(function.operation, isa)
                        .map(|(tuning, entry)| certify_tuned(tuning, entry))
                        .transpose()?;
                    return Ok((Outcome::Baseline(None), None));
                }
                draft
                    .prove(function, isa)
                    .map(|(image, certificate)| (Outcome::Baseline(Some(image)), Some(certificate)))
            }
            Self::Formula(formula, isa) => formula
                .prove(layout, draft.options.tuning_for(&draft.prime), isa)
                .map(|(path, certificate)| (Outcome::Formula(path.into()), certificate)),
            Self::Primality => {
                let (proof, steps) = draft.prime.certify(draft.options.factors.values()).unzip();
                Ok((Outcome::Primality(proof), steps.map(Document::Prime)))
            }
        }
    }
}
