//! The pipeline: synthesise kernels, compile them, search for certificates, and have the checker judge.
//!
//! Deterministic: the result depends on the prime's value and the options, not on threads or time.
//!
//! Start at [`Field::prove`].

use clap::ValueEnum;
use limbsmith_checker::{Code, Proved, ProvedField, ProvedFunction};
use limbsmith_emit::{File, Name};
use limbsmith_ir::kernel::Op;
use limbsmith_ir::{Image, Kernel, Layout, Operation};
use limbsmith_synth::{Plan, Repr};
use limbsmith_x86::Recipe;

use crate::{Error, Prime, parallel};

/// How elements are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Representation {
    /// Whichever is faster for the prime.
    #[default]
    Auto,
    /// Full 64-bit limbs with Montgomery's factor.
    Montgomery,
    /// Full 64-bit limbs without it.
    Saturated,
}

/// What code is produced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Target {
    /// Assembly, and portable code for everywhere else.
    #[default]
    #[value(name = "x86-64", aliases = ["x86_64", "amd64"])]
    X86_64,
    /// Portable code only.
    Portable,
}

/// The language of a field's source code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Language {
    /// C99, with x86-64 assembly beside it.
    #[default]
    C,
    /// A `no_std` crate, with x86-64 assembly inside it.
    Rust,
    /// A Go package.
    Go,
    /// A Java class.
    Java,
    /// A Zig file.
    Zig,
}

impl Language {
    pub(crate) fn printer(self) -> limbsmith_emit::Language {
        match self {
            Self::C => limbsmith_emit::Language::C,
            Self::Rust => limbsmith_emit::Language::Rust,
            Self::Go => limbsmith_emit::Language::Go,
            Self::Java => limbsmith_emit::Language::Java,
            Self::Zig => limbsmith_emit::Language::Zig,
        }
    }
}

/// The size of the words that limbs are stored in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum WordSize {
    /// 32 bits, with no integer wider than 64. There is no assembly for these.
    #[value(name = "32")]
    Bits32,
    /// 64 bits.
    #[default]
    #[value(name = "64")]
    Bits64,
}

/// The choices that shape a field's code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The language of the source code.
    pub language: Language,
    /// How elements are stored.
    pub representation: Representation,
    /// The size of a limb's word.
    pub word: WordSize,
    /// What code is produced.
    pub target: Target,
}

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
        let plan = synthesise(&prime, options)?;
        let mut tasks = Vec::new();
        for function in &plan.functions {
            tasks.push(Task::Portable(function.operation, &function.portable));
            let machine = function
                .machine
                .as_ref()
                .filter(|_| options.target == Target::X86_64 && options.language.printer().has_assembly());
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
        fn flag<T: ValueEnum + Default + PartialEq>(flag: &str, value: T) -> String {
            let spelling = value.to_possible_value().filter(|_| value != T::default());
            spelling.map(|spelling| format!(" --{flag} {}", spelling.get_name())).unwrap_or_default()
        }
        let prime =
            self.prime.named().map_or_else(|| format!("'{}'", self.prime), |entry| entry.name.to_owned());
        let Options { language, representation, word, target } = self.options;
        format!(
            "limbsmith gen {prime} --name {name}{}{}{}{}",
            flag("lang", language),
            flag("repr", representation),
            flag("word", word),
            flag("target", target)
        )
    }
}

fn synthesise(prime: &Prime, options: Options) -> Result<Plan, Error> {
    let word = match options.word {
        WordSize::Bits32 => limbsmith_ir::WordSize::Bits32,
        WordSize::Bits64 => limbsmith_ir::WordSize::Bits64,
    };
    let repr = match options.representation {
        Representation::Auto => Repr::Auto,
        Representation::Montgomery => Repr::Montgomery,
        Representation::Saturated => Repr::Saturated,
    };
    limbsmith_synth::field(prime.value(), &limbsmith_synth::Options { repr, word }).map_err(|cause| {
        Error::input(cause.to_string()).help("without --repr, Limbsmith chooses a form that works")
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
