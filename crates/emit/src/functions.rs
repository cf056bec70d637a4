//! The kernels and tables of a field, each once and with the name that it is printed under.

use limbsmith_checker::ProvedField;
use limbsmith_ir::kernel::{Buffer, Op, Table};
use limbsmith_ir::{Kernel, WordSize};

use crate::Error;
use crate::common::{Identifiers, Scope, collect_callees};
use crate::formula::kernel_name;
use crate::liveness::Liveness;

/// What a name is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The kernel of one of the field's operations, public or called only by routines, or of a formula.
    Operation,
    /// A kernel that only other kernels call.
    Helper,
    Table,
}

/// A kernel, and the name of the function that it is printed as.
pub struct Function {
    pub name: String,
    pub kernel: Kernel,
    pub role: Role,
}

/// The operations and the formulas in order, then the kernels that only they call, and the tables that any of them reads.
pub struct Functions {
    functions: Vec<Function>,
    tables: Vec<(String, Table)>,
}

impl Functions {
    /// `respell` takes a name in snake case, and gives the one that it should have if that is free.
    pub fn new(field: &ProvedField, respell: impl Fn(&str, Role) -> String) -> Result<Self, Error> {
        let operations = field.kernels().map(|it| (it.kernel.operation().name(), it.kernel.code()));
        let formulas = field.formulas().iter().map(|it| (kernel_name(it.kernel.formula()), it.kernel.code()));
        Self::of_kernels(operations.chain(formulas), respell)
    }

    /// The same for any kernels, each after its name.
    pub fn of_kernels<'a>(
        kernels: impl Iterator<Item = (String, &'a Kernel)>,
        respell: impl Fn(&str, Role) -> String,
    ) -> Result<Self, Error> {
        let mut scope = Scope::new([""; 0]);
        let mut claim = |name: &str, role| scope.claim(&respell(name, role));
        let (mut functions, mut tables, mut callees) = (Vec::new(), Vec::new(), Vec::new());
        for (name, kernel) in kernels {
            collect_callees(kernel, &mut callees)?;
            let name = claim(&name, Role::Operation);
            functions.push(Function { name, kernel: kernel.clone(), role: Role::Operation });
        }
        for callee in callees {
            if functions.iter().all(|known| known.kernel != *callee) {
                let name = claim(&callee.name, Role::Helper);
                functions.push(Function { name, kernel: Kernel::clone(&callee), role: Role::Helper });
            }
        }
        for table in functions.iter().flat_map(|function| used_tables(&function.kernel)) {
            if tables.iter().all(|(_, known)| known != table) {
                tables.push((claim(&table.name, Role::Table), table.clone()));
            }
        }
        Ok(Self { functions, tables })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter()
    }

    /// Each table after its name.
    pub fn tables(&self) -> impl Iterator<Item = &(String, Table)> {
        self.tables.iter()
    }

    /// Whether any kernel has a loop, which says that the field is meant to be small.
    pub fn have_loops(&self) -> bool {
        self.iter().flat_map(|function| function.kernel.steps()).any(|op| matches!(op, Op::Repeat { .. }))
    }

    /// The function that one of these kernels is printed as.
    pub fn name_of(&self, kernel: &Kernel) -> &str {
        &self
            .iter()
            .find(|function| function.kernel == *kernel)
            .expect("the kernel belongs to the field")
            .name
    }

    /// Names everything in `kernel`, so that it hides none of `reserved` and no function or table.
    pub fn identifiers<'a>(
        &'a self,
        kernel: &Kernel,
        reserved: impl IntoIterator<Item = &'a str>,
        respell: impl Fn(&str) -> String,
    ) -> Identifiers {
        let functions = self.iter().map(|function| function.name.as_str());
        let taken = reserved.into_iter().chain(functions).chain(self.tables().map(|(name, _)| name.as_str()));
        let mut names = Identifiers::new(kernel, Scope::new(taken), respell);
        for (name, table) in names.tables.iter_mut().zip(&kernel.tables) {
            if let Some((shared, _)) = self.tables().find(|(_, known)| known == table) {
                name.clone_from(shared);
            }
        }
        names
    }
}

/// The tables that the printed steps of `kernel` mention.
pub fn used_tables(kernel: &Kernel) -> impl Iterator<Item = &Table> {
    let live = Liveness::new(kernel);
    let tables = kernel.tables.iter().enumerate();
    tables.filter(move |&(index, _)| live.mentions(Buffer::Table(index))).map(|(_, table)| table)
}

/// The words of `table` in lines, each of which starts with `indent`. A `suffix` and a comma follow each word.
pub fn table_rows(table: &Table, size: WordSize, indent: &str, suffix: &str) -> String {
    word_rows(&table.words, size, suffix).iter().map(|row| format!("{indent}{row}\n")).collect()
}

/// `words` in hexadecimal, a few to a row. A `suffix` and a comma follow each.
pub fn word_rows(words: &[u64], size: WordSize, suffix: &str) -> Vec<String> {
    let (digits, columns) = (2 * size.bytes(), if size == WordSize::Bits32 { 6 } else { 4 });
    let cells: Vec<String> = words.iter().map(|word| format!("0x{word:0digits$x}{suffix},")).collect();
    cells.chunks(columns).map(|row| row.join(" ")).collect()
}
