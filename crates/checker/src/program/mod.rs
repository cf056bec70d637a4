//! The programs of the cryptographic library.
//!
//! Lean builds a program from a goal and a plan. Its theorem assumes the contracts of its callees, so a
//! [`ProvedProgram`] exists only if each of them is a [`Callee`], and those come only from proofs.

pub mod syntax;

use dashu_int::{IBig, UBig};
use limbsmith_ir::formula::Storage;
use limbsmith_ir::{Formula, Layout, Operation};
use syntax::{Arg, Program};

use crate::wire::{Command, Encode, ask, put, request};
use crate::{ProvedCode, ProvedField, Rejection, crypto};

/// A goal or a plan, as its family's file in `lean/Limbsmith/Wire/Crypto/Programs` reads it.
///
/// A list is its length and then its items. A variant is its position and then its fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Data(Vec<u8>);

impl Data {
    /// Nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    fn with(mut self, value: impl Encode) -> Self {
        value.encode(&mut self.0);
        self
    }

    /// Appends a `Nat`.
    pub fn number(self, value: usize) -> Self {
        self.with(value)
    }

    /// Appends a `Bool`.
    pub fn flag(self, value: bool) -> Self {
        self.with(value)
    }

    /// Appends an `Int`.
    pub fn integer(self, value: &IBig) -> Self {
        self.with(value)
    }

    /// Appends what `natural` reads.
    pub fn natural(self, value: &UBig) -> Self {
        self.with(value)
    }

    /// Appends a `Layout`.
    pub fn layout(self, value: &Layout) -> Self {
        self.with(value)
    }

    /// Appends a `Formula`.
    pub fn formula(self, value: &Formula) -> Self {
        self.with(value)
    }

    /// Appends a `Formula.Storage`.
    pub fn storage(self, value: &Storage) -> Self {
        self.with(value)
    }

    /// Appends more data.
    pub fn data(self, value: &Self) -> Self {
        self.with(value)
    }
}

impl Encode for Data {
    fn encode(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.0);
    }
}

/// How a callee is printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Home {
    /// In a field's module, or among its lanes. It takes raw pointers.
    Field(String),
    /// In a module of the library's kernels. It takes references.
    Kernels(String),
    /// Beside its caller.
    Program(Box<ProvedProgram>),
}

/// A function that is proved to meet a contract.
///
/// Its module is a folder of the library's `generated`, which stands for the path of the same name as the caller's.
/// It may also name one path, as `folder::path`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Callee {
    claim: Data,
    name: String,
    home: Home,
}

impl Callee {
    /// The operations, routines and formulas of a field. A routine that needs a prime is left out unless that is proved.
    pub fn of_field(module: &str, field: &ProvedField) -> Vec<Self> {
        let callee = |claim, name| Self { claim, name, home: Home::Field(module.into()) };
        let claim = |kind| Data::new().number(kind).layout(field.layout());
        let operations = field.operations().filter(|operation| !matches!(operation, Operation::Helper(_)));
        let routines =
            field.routines().iter().filter(|routine| field.is_proved_prime() || !routine.needs_prime());
        operations
            .map(|operation| callee(claim(0).with(operation), operation.name()))
            .chain(routines.map(|routine| callee(claim(1).with(routine.function()), routine.name().into())))
            .chain(field.formulas().iter().map(|formula| Self::formula(module, &formula.kernel)))
            .collect()
    }

    /// A formula in any storage, which is printed under its own name.
    pub fn formula<C>(module: &str, code: &ProvedCode<C>) -> Self {
        let claim = Data::new().number(2).storage(code.storage()).formula(code.formula());
        Self { claim, name: code.formula().name.clone(), home: Home::Field(module.into()) }
    }

    /// A kernel of the library, which is printed as `name`.
    ///
    /// # Panics
    ///
    /// If its task works through blocks.
    pub fn kernel(module: &str, name: &str, function: &crypto::ProvedFunction) -> Self {
        assert_eq!(function.signature().streams, 0, "a program calls only kernels of one size");
        let kernel = &function.kernels()[0];
        let claim = Data::new().number(3).with(kernel.task()).number(1);
        Self { claim, name: name.into(), home: Home::Kernels(module.into()) }
    }

    /// Another program of the caller's family.
    pub fn program(program: &ProvedProgram) -> Self {
        let claim = Data::new().number(4).with(&program.goal.0);
        Self { claim, name: program.name.clone(), home: Home::Program(Box::new(program.clone())) }
    }

    /// The name that it is printed under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it is printed.
    pub fn home(&self) -> &Home {
        &self.home
    }
}

/// A program that meets the contract of its goal, and all of whose callees meet theirs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProvedProgram {
    family: String,
    name: String,
    goal: Data,
    program: std::sync::Arc<Program>,
    callees: Vec<Option<Callee>>,
}

impl ProvedProgram {
    /// Has Lean check the plan and build the program, and match each callee with the first of `proved` that is the same.
    pub fn new(
        family: &str,
        name: &str,
        goal: &Data,
        plan: &Data,
        proved: &[Callee],
    ) -> Result<Self, Rejection> {
        let named = |why: Rejection| Rejection(format!("{name}: {why}"));
        let is_foreign =
            |callee: &&Callee| matches!(&callee.home, Home::Program(other) if other.family != family);
        let proved = Vec::from_iter(proved.iter().filter(|callee| !is_foreign(callee)));
        let mut request = request!(Command::Programs, family.as_bytes(), goal.0, plan, proved.len());
        proved.iter().for_each(|callee| put!(&mut request; callee.claim));
        let program = ask(request, syntax::program).and_then(|program| program).map_err(named)?;

        let mut callees = vec![None; proved.len()];
        let mut missing = None;
        syntax::Command::visit(&program.body, &mut |command| {
            if let syntax::Command::Call { callee, args, .. } = command {
                match proved.get(*callee) {
                    Some(&found) => callees[*callee] = Some(found.clone()),
                    None => missing = missing.or(Some(args)),
                }
            }
        });
        if let Some(args) = missing {
            let array = |arg: &Arg| match arg {
                Arg::Read(place) | Arg::Written(place) | Arg::Flag(place) => place.array.clone(),
                Arg::Number(_) => "a number".into(),
            };
            let arrays = Vec::from_iter(args.iter().map(array)).join(", ");
            return Err(named(Rejection(format!(
                "nothing that is proved has the contract of the call on {arrays}"
            ))));
        }
        Ok(Self {
            family: family.into(),
            name: name.into(),
            goal: goal.clone(),
            program: program.into(),
            callees,
        })
    }

    /// The name that it is printed under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its text.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// What each number in its calls stands for. A number that no call has stands for nothing.
    pub fn callees(&self) -> &[Option<Callee>] {
        &self.callees
    }
}
