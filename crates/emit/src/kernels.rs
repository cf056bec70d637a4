//! The kernels of a field, for printers that give each a private function behind the public ones.

use limbsmith_checker::ProvedField;
use limbsmith_ir::Kernel;

use crate::Error;
use crate::common::{Scope, callees};

/// Every kernel of a field, once, with the name of its function.
pub struct Kernels(Vec<(Kernel, String)>);

impl Kernels {
    /// The public kernels, then their helpers. `respell` gives the name that each should have if it is free.
    pub fn new(field: &ProvedField, respell: impl Fn(&str) -> String) -> Result<Self, Error> {
        let helpers = callees(field)?;
        let public = field.functions().iter().map(|function| function.kernel.code());
        let mut scope = Scope::new(Vec::<String>::new());
        let mut named: Vec<(Kernel, String)> = Vec::new();
        for kernel in public.chain(helpers.iter().map(AsRef::as_ref)) {
            if named.iter().all(|(known, _)| known != kernel) {
                named.push((kernel.clone(), scope.claim(&respell(&kernel.name))));
            }
        }
        Ok(Self(named))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Kernel> {
        self.0.iter().map(|(kernel, _)| kernel)
    }

    /// The name of the function that one of these kernels is printed as.
    pub fn symbol(&self, kernel: &Kernel) -> &str {
        &self.0.iter().find(|(known, _)| known == kernel).expect("the kernel belongs to the field").1
    }
}
