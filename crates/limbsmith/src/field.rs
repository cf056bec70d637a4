//! The pipeline: synthesise kernels, compile them, search for certificates, and have the checker judge.
//!
//! Deterministic: the result depends on the prime's value and the options, not on threads or time.
//!
//! Start at [`Field::prove`].

use limbsmith_checker::{Code, Proved, ProvedField, ProvedFunction};
use limbsmith_emit::{File, Name};
use limbsmith_ir::kernel::Op;
use limbsmith_ir::{Image, Kernel, Layout, Operation};
use limbsmith_synth::Plan;
use limbsmith_x86::Recipe;

use crate::{Error, Options, Prime, parallel};

/// Arithmetic modulo a prime, every path of which the checker has accepted.
#[derive(Clone, Debug)]
pub struct Field {
    prime: Prime,
    options: Options,
    choice: String,
    proved: ProvedField,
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
        let options = options.normalised(&prime)?;
        let plan = synthesise(&prime, options)?;
        let mut tasks = Vec::new();
        for function in &plan.functions {
            tasks.push(Task::Portable(function.operation, &function.portable));
            let machine = function.machine.as_ref().filter(|_| options.wants_assembly());
            tasks.extend(machine.map(|kernel| Task::Machine(function.operation, kernel)));
        }
        let outcomes = parallel::try_map(&tasks, Task::size, |task| task.run(&plan.layout))?;

        let mut functions: Vec<ProvedFunction> = Vec::new();
        for outcome in outcomes {
            match outcome {
                Outcome::Portable(kernel) => functions.push(ProvedFunction { kernel, machine: None }),
                Outcome::Machine(image) => {
                    functions.last_mut().expect("a kernel comes first").machine = Some(image)
                }
            }
        }
        let proved = ProvedField::new(prime.value(), functions)
            .map_err(|cause| Error::unproved("the functions do not make a field".to_owned(), cause))?;
        Ok(Self { prime, options, choice: plan.summary, proved })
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
            limbsmith_emit::Error::Name(why) => Error::input(why).help("choose another --name"),
            _ => Error::unproved("cannot print the field".to_owned(), cause),
        })
    }

    /// A command line that asks for this field, the same however it was in fact asked for.
    fn command(&self, name: &Name) -> String {
        let prime =
            self.prime.named().map_or_else(|| format!("'{}'", self.prime), |entry| entry.name.to_owned());
        format!("limbsmith gen {prime} --name {name}{}", self.options.flags())
    }
}

fn synthesise(prime: &Prime, options: Options) -> Result<Plan, Error> {
    limbsmith_synth::field(prime.value(), &options.for_synthesis()).map_err(|cause| {
        Error::input(cause.to_string())
            .help("if `repr` and `limbs` are left out, Limbsmith chooses a form that works")
    })
}

impl Task<'_> {
    /// An estimate of the work, for starting the longest tasks first.
    fn size(&self) -> usize {
        fn steps(kernel: &Kernel) -> usize {
            kernel
                .body
                .iter()
                .map(|op| if let Op::Call { callee, .. } = op { steps(callee) } else { 1 })
                .sum()
        }
        match self {
            Self::Portable(_, kernel) => steps(kernel),
            Self::Machine(_, kernel) => 2 * steps(kernel),
        }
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
