//! The constants of a folder's programs. Equal tables are printed once.

use limbsmith_checker::program::ProvedProgram;
use limbsmith_checker::program::syntax::Table;

use super::function::{cell_type, entry_type};
use crate::comment::Block;
use crate::{Error, MARKER};

const CELLS_IN_A_LINE: usize = 6;

/// Each table, after the name of its `static`.
pub struct Tables<'a>(Vec<(String, &'a Table)>);

fn is_same(first: &Table, second: &Table) -> bool {
    first.array.width == second.array.width && first.entries == second.entries
}

impl<'a> Tables<'a> {
    pub fn new(programs: impl Iterator<Item = &'a ProvedProgram>) -> Result<Self, Error> {
        let mut tables: Vec<(String, &Table)> = Vec::new();
        for program in programs {
            for table in &program.program().tables {
                if tables.iter().any(|(_, known)| is_same(known, table)) {
                    continue;
                }
                let own = &table.array.name;
                let names =
                    [own.clone(), format!("{}_{own}", program.name())].map(|name| name.to_ascii_uppercase());
                let free = names.into_iter().find(|name| tables.iter().all(|(taken, _)| taken != name));
                tables.push((free.ok_or_else(|| Error::SharedName(own.clone()))?, table));
            }
        }
        Ok(Self(tables))
    }

    pub fn name(&self, table: &Table) -> &str {
        &self.0.iter().find(|(_, known)| is_same(known, table)).expect("every table was gathered").0
    }

    /// Their file, if there are any.
    pub fn file(&self, algorithm: &str) -> Result<Option<String>, Error> {
        let mut text = format!(
            "// {MARKER}\n\n//! The tables of `{algorithm}`. Its programs' theorems cover every entry.\n\
             #![allow(dead_code, reason = \"some serve only one kind of processor\")]\n\nuse crate::secret::Aligned;\n"
        );
        for (name, Table { array, about, entries }) in &self.0 {
            let (cell, count) = (cell_type(array)?, entries.len());
            let is_flat = entry_type(array)? == cell;
            text += &format!("\n{}", Block::default().text(about).lines("///"));
            text += &format!("pub static {name}: Aligned<[{}; {count}]> = Aligned([\n", entry_type(array)?);
            if is_flat {
                text += &format!("    {},\n", cells(&entries.concat(), "    "));
            } else {
                text.extend(entries.iter().map(|entry| format!("    [{}],\n", cells(entry, "     "))));
            }
            text += "]);\n";
        }
        Ok((!self.0.is_empty()).then_some(text))
    }
}

fn cells(cells: &[u64], indent: &str) -> String {
    let line = |cells: &[u64]| Vec::from_iter(cells.iter().map(|cell| format!("{cell:#x}"))).join(", ");
    Vec::from_iter(cells.chunks(CELLS_IN_A_LINE).map(line)).join(&format!(",\n{indent}"))
}
