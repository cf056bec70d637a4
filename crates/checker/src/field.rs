//! A field whose functions fit together.

use dashu_int::UBig;
use limbsmith_ir::{Image, Kernel, Layout};

use crate::{Proved, Rejection};

/// The paths of one public function.
#[derive(Clone, Debug)]
pub struct ProvedFunction {
    /// The portable path.
    pub kernel: Proved<Kernel>,
    /// The x86-64 path, if there is one.
    pub machine: Option<Proved<Image>>,
}

/// Every operation, all proved for one layout, so that any output is a valid input to any of them.
#[derive(Clone, Debug)]
pub struct ProvedField {
    functions: Vec<ProvedFunction>,
}

impl ProvedField {
    /// Takes one function for each of [`Layout::operations`], in that order.
    ///
    /// Layouts come from untrusted code, so the caller says which `prime` it asked for.
    pub fn new(prime: &UBig, functions: Vec<ProvedFunction>) -> Result<Self, Rejection> {
        let operations = functions.iter().map(|function| function.kernel.operation());
        if !functions.first().is_some_and(|first| operations.eq(first.kernel.layout().operations())) {
            return Err(Rejection("the field does not have each operation once, in order".into()));
        }
        let field = Self { functions };
        if field.layout().prime != *prime {
            return Err(Rejection("the field was proved for another modulus".into()));
        }
        for ProvedFunction { kernel, machine } in &field.functions {
            let claim = (field.layout(), kernel.operation());
            let machine_fits = machine.iter().all(|machine| (machine.layout(), machine.operation()) == claim);
            if kernel.layout() != field.layout() || !machine_fits {
                return Err(Rejection(format!("{} was proved for another claim", kernel.operation().name())));
            }
        }
        Ok(field)
    }

    /// The layout that all the functions share.
    pub fn layout(&self) -> &Layout {
        self.functions[0].kernel.layout()
    }

    /// The functions, in the order of [`Layout::operations`].
    pub fn functions(&self) -> &[ProvedFunction] {
        &self.functions
    }
}
