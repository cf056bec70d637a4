//! Proves the kernels of `crates/crypto-kernels`, path by path, and the fields and programs of each [`Family`].
//! `src/main.rs` writes them into the library.

pub mod big;
mod edwards;
mod family;
pub mod fields;
mod hash_to_curve;
pub mod poly1305;
pub mod programs;
mod weierstrass;
pub mod words;
mod x25519;

use limbsmith_checker::crypto::{Evidence, ProvedFunction, ProvedKernel, check};
use limbsmith_crypto_kernels::{Candidate, Function};
use limbsmith_ir::crypto::{Code, Task};

pub use self::family::{Family, Module};
pub use self::fields::{Fields, Use};

/// Every family of public-key algorithms.
#[rustfmt::skip]
pub const FAMILIES: &[Family] = &[
    edwards::FAMILY,
    edwards::X448,
    big::FAMILY,
    hash_to_curve::FAMILY,
    weierstrass::FAMILY,
    x25519::FAMILY,
    x25519::MANY,
];

/// The functions of a path, each after its name.
pub type Functions = Vec<(&'static str, ProvedFunction)>;

/// The code of a kernel, and what it is meant for. It is not yet proved.
pub struct Draft {
    /// The name of its function.
    pub function: &'static str,
    /// What it is to do.
    pub task: Task,
    /// How many blocks it takes.
    pub blocks: usize,
    /// The code.
    pub code: Code,
    prove: Box<dyn Fn(Code) -> Result<ProvedKernel, String>>,
}

impl Draft {
    /// Tries to prove that `code` does what this kernel should. It need not be the kernel's own.
    pub fn prove(&self, code: Code) -> Result<ProvedKernel, String> {
        (self.prove)(code)
    }
}

/// The functions of one algorithm for one kind of processor.
pub struct Path {
    /// Such as `sha256`.
    pub algorithm: &'static str,
    /// Such as `avx2`.
    pub name: &'static str,
    drafts: Box<dyn Fn() -> Vec<Draft> + Send + Sync>,
}

/// How one family's kernels are proved: from a task, its blocks, the code and its hints.
type Prover<Hints> = fn(&Task, usize, Code, &Hints) -> Result<ProvedKernel, String>;

impl Path {
    fn new<Hints: 'static>(source: limbsmith_crypto_kernels::Path<Hints>, prover: Prover<Hints>) -> Self {
        let drafts_of = move |Function { name, task, kernels }| {
            kernels.into_iter().map(move |Candidate { blocks, code, hints }| {
                let own = task.clone();
                let prove = Box::new(move |code| prover(&own, blocks, code, &hints));
                Draft { function: name, task: task.clone(), blocks, code, prove }
            })
        };
        let drafts = Box::new(move || (source.build)().into_iter().flat_map(drafts_of).collect());
        Self { algorithm: source.algorithm, name: source.name, drafts }
    }

    /// Compiles its kernels, function by function.
    pub fn drafts(&self) -> Vec<Draft> {
        (self.drafts)()
    }

    /// Proves its kernels, and prints its file.
    pub fn module(&self) -> Result<Module, String> {
        let functions = self.prove()?;
        let text = limbsmith_emit::crypto::path(self.algorithm, self.name, &functions);
        let kernels = functions.iter().flat_map(|(_, function)| function.kernels());
        let images = kernels.filter_map(|kernel| match kernel.code() {
            Code::Machine(image) => Some(image.clone()),
            Code::Portable(_) | Code::Neon(_) => None,
        });
        let (text, images) = (text.map_err(|error| error.to_string())?, images.collect());
        Ok(Module { algorithm: self.algorithm, path: self.name, text, images })
    }

    /// Compiles and proves its kernels, and the loops over them.
    pub fn prove(&self) -> Result<Functions, String> {
        let function = |drafts: &[Draft]| {
            let name = drafts[0].function;
            let kernel = |draft: &Draft| {
                draft.prove(draft.code.clone()).map_err(|why| format!("{name}, size {}: {why}", draft.blocks))
            };
            let kernels = drafts.iter().map(kernel).collect::<Result<_, _>>()?;
            Ok((name, ProvedFunction::new(kernels).map_err(|why| format!("{name}: {why}"))?))
        };
        self.drafts().chunk_by(|first, second| first.function == second.function).map(function).collect()
    }
}

/// Every path of every algorithm.
pub fn paths() -> Vec<Path> {
    let by_comparison: Prover<Vec<Vec<usize>>> = |task, blocks, code, hints| {
        check(task, blocks, code, &Evidence::hints(hints)).map_err(|why| why.to_string())
    };
    let bitwise = limbsmith_crypto_kernels::bitwise().into_iter().map(|path| Path::new(path, by_comparison));
    let arithmetic = limbsmith_crypto_kernels::poly1305::paths().into_iter();
    bitwise.chain(arithmetic.map(|path| Path::new(path, poly1305::prove))).collect()
}
