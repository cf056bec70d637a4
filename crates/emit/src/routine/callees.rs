//! The names under which a routine finds what it calls, in the languages that print kernels as [`Functions`].

use limbsmith_checker::ProvedField;
use limbsmith_ir::routine::{Callee, Returns};
use limbsmith_ir::{Kernel, Operation};

use crate::common::Scope;
use crate::functions::Functions;
use crate::name::camel_case;

/// The private functions of a field.
#[derive(Clone, Copy)]
pub struct Callees<'a> {
    pub field: &'a ProvedField,
    pub functions: &'a Functions,
}

impl Callees<'_> {
    pub fn name(&self, callee: &Callee) -> String {
        match callee {
            Callee::Kernel(operation) => {
                let proved = self.field.kernels().find(|known| known.kernel.operation() == *operation);
                let kernel = proved.expect("a proved field has all that its routines call").kernel.code();
                self.functions.name_of(kernel).to_owned()
            }
            Callee::Routine(function) => routine_name(function.name(&self.field.layout().prime)),
        }
    }

    /// Whether a call has a value.
    pub fn returns(&self, callee: &Callee) -> bool {
        match callee {
            Callee::Kernel(operation) => operation.returns(),
            Callee::Routine(function) => function.returns() != Returns::Nothing,
        }
    }

    /// A scope for a routine's variables, in which they hide none of `reserved` and nothing that it calls.
    pub fn scope<'a>(&self, reserved: impl IntoIterator<Item = &'a str>) -> Scope {
        let kernels = self.functions.iter().map(|function| function.name.clone());
        let tables = self.functions.tables().map(|(name, _)| name.clone());
        let routines = self.field.routines().iter().map(|routine| routine_name(routine.name()));
        Scope::new(reserved.into_iter().map(String::from).chain(kernels).chain(tables).chain(routines))
    }

    /// What `kernel` does, if it is one that only routines call. The others have public contracts.
    pub fn summary(&self, kernel: &Kernel) -> Option<String> {
        match self.field.kernels().find(|known| known.kernel.code() == kernel)?.kernel.operation() {
            Operation::Helper(helper) => Some(helper.summary()),
            _ => None,
        }
    }
}

/// The private function that the routine of this name is printed as.
pub fn routine_name(name: &str) -> String {
    camel_case(name) + "Routine"
}
