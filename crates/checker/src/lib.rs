//! The Lean checker, linked into Rust.
//!
//! Only [`check`] and [`helpers::check`] make a [`Proved`], and only when a function that `lean/Limbsmith.lean` proves sound
//! accepts. Rust names a layout and an operation; Lean builds the statement from them.
//!
//! Ask for the [`problems`], find a certificate for each by any means, and then call [`check`].
//! Everything here may be called from any thread.

mod claims;
pub mod crypto;
#[doc(hidden)]
pub mod encoded;
pub mod fiat;
mod field;
pub mod foreign;
pub mod formula;
mod fp2;
pub mod helpers;
mod lane_kernel;
pub mod lanes;
pub mod model;
mod primality;
pub mod program;
mod proofs;
mod routines;
pub mod run;
mod runtime;
mod scopes;
pub mod shipped;
mod wire;

use limbsmith_ir::certificate::Certificate;
use limbsmith_ir::problem::Problem;
use limbsmith_ir::{Image, Kernel, Layout, Operation};

pub use field::{ProvedField, ProvedFunction};
pub use formula::{ProvedCode, ProvedFormula};
pub use fp2::Fp2;
pub use primality::ProvedPrime;
pub use routines::ProvedRoutine;
use wire::{Command, ask, request};

/// Why the checker did not accept something.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Rejection(String);

mod sealed {
    use limbsmith_ir::WordSize;
    use limbsmith_ir::kernel::Param;

    use super::{Command, Image, Kernel, Layout, Operation, Rejection};

    pub trait Checkable: crate::wire::Encode {
        const IS_IMAGE: bool;
        const LIFT: Command;
        const CHECK: Command;

        /// Whether a printer would declare the code with the parameters and result of the contract.
        fn has_signature(&self, layout: &Layout, operation: Operation) -> Result<(), Rejection>;
    }

    /// Whether a printer would declare `kernel` with these words and parameters, and a result or none, and
    /// would give its variables and helpers the meaning that Lean does.
    pub fn declares(
        kernel: &Kernel,
        word: WordSize,
        params: &[Param],
        returns: bool,
    ) -> Result<(), Rejection> {
        if kernel.word != word || kernel.params != params || kernel.result.is_some() != returns {
            return Err(Rejection(format!(
                "the kernel {} does not have the contract's signature",
                kernel.name
            )));
        }
        crate::scopes::check(kernel)
            .map_err(|fault| Rejection(format!("the kernel {} cannot be printed: {fault}", kernel.name)))
    }

    impl Checkable for Kernel {
        const IS_IMAGE: bool = false;
        const LIFT: Command = Command::LiftKernel;
        const CHECK: Command = Command::CheckKernel;

        fn has_signature(&self, layout: &Layout, operation: Operation) -> Result<(), Rejection> {
            declares(self, layout.word, &operation.params(layout), operation.returns())
        }
    }

    impl Checkable for Image {
        const IS_IMAGE: bool = true;
        const LIFT: Command = Command::LiftImage;
        const CHECK: Command = Command::CheckImage;

        fn has_signature(&self, _: &Layout, _: Operation) -> Result<(), Rejection> {
            Ok(()) // Machine code declares nothing; the contract alone says what it is passed.
        }
    }
}

/// What the checker can judge: a [`Kernel`] or an [`Image`].
pub trait Code: sealed::Checkable {}
impl Code for Kernel {}
impl Code for Image {}

/// Code that meets the contract of an operation.
#[derive(Clone, Debug)]
pub struct Proved<C> {
    code: C,
    layout: Layout,
    operation: Operation,
}

impl<C> Proved<C> {
    /// The code.
    pub fn code(&self) -> &C {
        &self.code
    }

    /// The layout of the elements that it works on.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// What it computes.
    pub fn operation(&self) -> Operation {
        self.operation
    }
}

/// Runs the code symbolically, and returns what is left to prove.
///
/// Code that branches on a secret, strays outside its memory or breaks the calling convention is rejected
/// here.
pub fn problems<C: Code>(layout: &Layout, operation: Operation, code: &C) -> Result<Vec<Problem>, Rejection> {
    ask(request!(C::LIFT, layout, operation, code), |reply| reply.list(proofs::problem))
}

/// Checks the code, given one certificate for each of its [`problems`].
pub fn check<C: Code>(
    layout: &Layout,
    operation: Operation,
    code: C,
    certificates: &[Certificate],
) -> Result<Proved<C>, Rejection> {
    code.has_signature(layout, operation)?;
    ask(request!(C::CHECK, layout, operation, code, certificates), |_| ())?;
    Ok(Proved { code, layout: layout.clone(), operation })
}

/// A contract in words. The summary is whole sentences, and the other parts are phrases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    /// What the function computes.
    pub summary: String,
    /// What the caller must see to.
    pub requires: String,
    /// What else holds afterwards.
    pub ensures: String,
    /// Which arguments may overlap.
    pub aliasing: String,
    /// What the function's timing may depend on.
    pub public: String,
}

impl Description {
    fn read(reply: &mut wire::Reply) -> Self {
        let parts = reply.list(|reply| reply.text()).try_into().expect("a description has five parts");
        let [summary, requires, ensures, aliasing, public]: [String; 5] = parts;
        Self { summary, requires, ensures, aliasing, public }
    }
}

/// Lean's wording of an operation's contract.
pub fn describe(layout: &Layout, operation: Operation) -> Result<Description, Rejection> {
    ask(request!(Command::DescribeOperation, layout, operation), Description::read)
}

/// Lean's wording of the invariant and the value function, a sentence at a time.
pub fn describe_layout(layout: &Layout) -> Result<Vec<String>, Rejection> {
    ask(request!(Command::DescribeLayout, layout), |reply| reply.list(|reply| reply.text()))
}

/// Lean's wording of the invariant and the value function of a wide element, a sentence at a time.
pub fn describe_wide(layout: &Layout) -> Result<Vec<String>, Rejection> {
    ask(request!(Command::DescribeWide, layout), |reply| reply.list(|reply| reply.text()))
}

/// Lean's wording of the bounds of a loose element, if the field has them.
pub fn describe_loose(layout: &Layout) -> Result<Option<String>, Rejection> {
    let describe = || ask(request!(Command::DescribeLoose, layout), |reply| reply.text());
    layout.loose_max.is_some().then(describe).transpose()
}
