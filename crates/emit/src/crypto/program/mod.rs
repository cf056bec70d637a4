//! Prints the library's programs: a file for each path, and one for the tables that they share.
//!
//! Trusted to keep the meaning that `lean/Limbsmith/Spec/Crypto/Program.lean` gives. Start at [`files`].

mod function;
mod tables;

use std::collections::BTreeSet;

use limbsmith_checker::program::{Home, ProvedProgram};
use tables::Tables;

use crate::{Error, MARKER};

/// The stem and the text of each file in the folder `algorithm`, given the programs of each path.
pub fn files<'a>(
    algorithm: &str,
    paths: &[(&'a str, &[&ProvedProgram])],
) -> Result<Vec<(&'a str, String)>, Error> {
    let tables = Tables::new(paths.iter().flat_map(|(_, programs)| programs.iter().copied()))?;
    let mut files = Vec::new();
    for &(name, programs) in paths {
        files.push((name, path(algorithm, name, programs, &tables)?));
    }
    files.extend(tables.file(algorithm)?.map(|text| ("tables", text)));
    Ok(files)
}

/// What a callee's module is called in its callers' file.
fn alias(module: &str) -> String {
    module.replace("::", "_")
}

fn path(algorithm: &str, name: &str, programs: &[&ProvedProgram], tables: &Tables) -> Result<String, Error> {
    let mut imports = BTreeSet::new();
    for callee in programs.iter().flat_map(|program| program.callees().iter().flatten()) {
        match callee.home() {
            Home::Field(module) | Home::Kernels(module) => {
                let own_path = if module.contains("::") { String::new() } else { format!("::{name}") };
                imports.insert(format!("use crate::generated::{module}{own_path} as {};\n", alias(module)));
            }
            Home::Program(called) if programs.contains(&&**called) => {}
            Home::Program(_) => return Err(Error::Path("a program calls one that is not printed with it")),
        }
    }
    if programs.iter().any(|program| !program.program().scratch.is_empty()) {
        imports.insert("use crate::scratch;\n".into());
    }
    let mut text = include_str!("path.rs.txt")
        .replace("@marker@", MARKER)
        .replace("@algorithm@", algorithm)
        .replace("@name@", name)
        .replace("@imports@\n", &String::from_iter(imports));
    for program in programs {
        text += &format!("\n{}", function::definition(program, tables)?);
    }
    Ok(text)
}
