//! The pipeline: synthesise kernels, compile them, search for certificates, and have the checker judge.
//!
//! Deterministic: the result depends on the prime's value and the options, not on threads or time.
//!
//! Start at [`Field::prove`].

use std::sync::atomic::{AtomicUsize, Ordering};

use limbsmith_checker::{Code, Proved, ProvedField, ProvedFunction};
use limbsmith_emit::{File, Name};
use limbsmith_ir::{Image, Kernel, Layout, Operation};
use limbsmith_synth::Plan;
use limbsmith_x86::Recipe;

use crate::{Error, Language, Optimize, Options, Prime, parallel};

/// Arithmetic modulo a prime, every path of which the checker has accepted.
#[derive(Clone, Debug)]
pub struct Field {
    prime: Prime,
    options: Options,
    choice: String,
    proved: ProvedField,
}

/// A field whose kernels are written and not yet proved.
pub(crate) struct Draft {
    prime: Prime,
    options: Options,
    plan: Plan,
}

/// One path of one function, to be proved.
#[derive(Clone, Copy)]
enum Task<'a> {
    Portable(Operation, &'a Kernel),
    Machine(Operation, &'a Kernel),
}

enum Outcome {
    Portable(Proved<Kernel>),
    Machine(Proved<Image>),
}

impl Field {
    /// Builds and proves every function, in parallel.
    pub fn prove(prime: Prime, options: Options) -> Result<Self, Error> {
        let mut fields =
            prove_all(vec![Draft::new(prime, options)?], |_, _| {}).map_err(|(_, error)| error)?;
        Ok(fields.remove(0))
    }

    /// The modulus.
    pub fn prime(&self) -> &Prime {
        &self.prime
    }

    /// The representation that was chosen, and why, in a line.
    pub fn choice(&self) -> &str {
        &self.choice
    }

    /// The code, as the checker accepted it. For the command line; its type is not a stable interface.
    #[doc(hidden)]
    pub fn proved(&self) -> &ProvedField {
        &self.proved
    }

    /// What else was considered. For the command line; its type is not a stable interface.
    #[doc(hidden)]
    pub fn explanation(&self) -> limbsmith_synth::Explanation {
        let explain = match self.options.optimize {
            Optimize::Speed => limbsmith_synth::explain,
            Optimize::Size => limbsmith_synth::compact::explain,
        };
        explain(self.prime.value(), &self.options.for_synthesis())
    }

    /// The source code.
    pub fn files(&self, name: &Name) -> Result<Vec<File>, Error> {
        let usage = self.prime.named().map(|entry| format!("Known as {}: {}.", entry.name, entry.usage));
        let options = limbsmith_emit::Options {
            name: name.clone(),
            prime: self.prime.to_string(),
            remarks: usage.into_iter().chain([format!("Representation: {}.", self.choice)]).collect(),
            command: self.command(name),
        };
        self.options.language.printer().print(&self.proved, &options).map_err(|cause| match cause {
            limbsmith_emit::Error::Name(why) => Error::input(why).help("choose another name"),
            _ => Error::unproved("cannot print the field".to_owned(), cause),
        })
    }

    pub(crate) fn language(&self) -> Language {
        self.options.language
    }

    /// A command line that asks for this field, the same however it was in fact asked for.
    fn command(&self, name: &Name) -> String {
        let prime =
            self.prime.named().map_or_else(|| format!("'{}'", self.prime), |entry| entry.name.to_owned());
        format!("limbsmith gen {prime} --name {name}{}", self.options.flags())
    }
}

/// Proves the functions of all `drafts` in one pool of threads. An error comes with its draft's index.
///
/// `progress` is told the work done so far, and the total.
pub(crate) fn prove_all(
    drafts: Vec<Draft>,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Vec<Field>, (usize, Error)> {
    let tasks =
        drafts.iter().enumerate().flat_map(|(index, draft)| draft.tasks().map(move |task| (index, task)));
    let tasks: Vec<(usize, Task)> = tasks.collect();
    let (done, total) = (AtomicUsize::new(0), tasks.iter().map(|(_, task)| task.size()).sum());
    progress(0, total);
    let run = |&(index, task): &(usize, Task)| {
        let outcome = task.run(&drafts[index].plan.layout).map_err(|error| (index, error))?;
        progress(done.fetch_add(task.size(), Ordering::Relaxed) + task.size(), total);
        Ok(outcome)
    };
    let mut outcomes = parallel::try_map(&tasks, |(_, task)| task.size(), run)?.into_iter();
    let fields = drafts.into_iter().enumerate().map(|(index, draft)| {
        let own = outcomes.by_ref().take(draft.tasks().count());
        draft.finish(own).map_err(|error| (index, error))
    });
    fields.collect()
}

impl Draft {
    /// Writes the kernels. It fails only if the options do not suit the prime or each other.
    pub(crate) fn new(prime: Prime, options: Options) -> Result<Self, Error> {
        let options = options.normalised(&prime)?;
        let write = match options.optimize {
            Optimize::Speed => limbsmith_synth::field,
            Optimize::Size => limbsmith_synth::compact::field,
        };
        let plan = write(prime.value(), &options.for_synthesis()).map_err(|cause| {
            Error::input(cause.to_string())
                .help("if `repr` and `limbs` are left out, Limbsmith chooses a form that works")
        })?;
        Ok(Self { prime, options, plan })
    }

    /// Each function's kernel, followed by its machine code if it gets any.
    fn tasks(&self) -> impl Iterator<Item = Task<'_>> {
        self.plan.functions.iter().flat_map(|function| {
            let machine = function.machine.as_ref().filter(|_| self.options.wants_assembly());
            let machine = machine.map(|kernel| Task::Machine(function.operation, kernel));
            [Task::Portable(function.operation, &function.portable)].into_iter().chain(machine)
        })
    }

    /// The field, given the outcomes of [`Draft::tasks`] in order.
    fn finish(self, outcomes: impl Iterator<Item = Outcome>) -> Result<Field, Error> {
        let mut functions: Vec<ProvedFunction> = Vec::new();
        for outcome in outcomes {
            match outcome {
                Outcome::Portable(kernel) => functions.push(ProvedFunction { kernel, machine: None }),
                Outcome::Machine(image) => {
                    functions.last_mut().expect("a kernel comes first").machine = Some(image)
                }
            }
        }
        let proved = ProvedField::new(self.prime.value(), functions)
            .map_err(|cause| Error::unproved("the functions do not make a field".to_owned(), cause))?;
        Ok(Field { prime: self.prime, options: self.options, choice: self.plan.summary, proved })
    }
}

impl Task<'_> {
    /// An estimate of the work, for starting the longest tasks first.
    fn size(&self) -> usize {
        let (kernel, weight) = match self {
            Self::Portable(_, kernel) => (kernel, 1),
            Self::Machine(_, kernel) => (kernel, 2),
        };
        let mut size = 0;
        kernel.for_each_run(&mut |_, times| size += weight * times);
        size
    }

    fn run(self, layout: &Layout) -> Result<Outcome, Error> {
        match self {
            Self::Portable(operation, kernel) => {
                certify(layout, operation, kernel.clone(), "portable").map(Outcome::Portable)
            }
            Self::Machine(operation, kernel) => {
                let image = limbsmith_x86::compile(kernel, &Recipe::default()).map_err(|cause| {
                    Error::unproved(format!("cannot compile {} for x86-64", operation.name()), cause)
                })?;
                certify(layout, operation, image, "x86-64").map(Outcome::Machine)
            }
        }
    }
}

fn certify<C: Code>(layout: &Layout, operation: Operation, code: C, path: &str) -> Result<Proved<C>, Error> {
    let failure = |stage: &str, cause: &dyn std::fmt::Display| {
        Error::unproved(format!("cannot certify the {path} code of {}: {stage}", operation.name()), cause)
    };
    let problems = limbsmith_checker::problems(layout, operation, &code)
        .map_err(|cause| failure("the checker rejects the code", &cause))?;
    let certificates: Result<Vec<_>, _> = problems.iter().map(limbsmith_prove::search).collect();
    let certificates = certificates.map_err(|cause| failure("the search found no proof", &cause))?;
    limbsmith_checker::check(layout, operation, code, &certificates)
        .map_err(|cause| failure("the checker rejects the certificate", &cause))
}
