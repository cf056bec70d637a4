//! Generates a field, compiles it as a user would, and loads it.

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};

use libloading::Library;
use num_bigint::BigUint;
use serde_json::Value;

use crate::contender::{Contender, Function, Storage};

pub struct Generated {
    pub prime: BigUint,
    pub contender: Contender,
}

fn run(command: &mut Command) -> Result<Vec<u8>, Box<dyn Error>> {
    let output =
        command.stderr(Stdio::inherit()).output().map_err(|cause| format!("{command:?}: {cause}"))?;
    if output.status.success() { Ok(output.stdout) } else { Err(format!("{command:?} failed").into()) }
}

/// The field that `limbsmith` knows as `name`. It stays loaded until the process ends.
pub fn load(limbsmith: &Path, name: &str, compiler: &str) -> Result<Generated, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let report =
        run(Command::new(limbsmith).args(["gen", name, "--name", "fp", "--json", "-o"]).arg(folder.path()))?;
    let report: Value = serde_json::from_slice(&report)?;
    let prime = report["prime"]
        .as_str()
        .and_then(|text| BigUint::parse_bytes(text.strip_prefix("0x")?.as_bytes(), 16));

    let build = format!("{compiler} -shared -fPIC fp.c fp_x86_64.S -o fp.so");
    run(Command::new("sh").args(["-c", &build]).current_dir(&folder))?;
    // SAFETY: a generated field has no initialisers.
    let library = Box::leak(Box::new(unsafe { Library::new(folder.path().join("fp.so"))? }));
    // SAFETY: each of these functions takes the first arguments of a `Function`.
    let function = |name: &str| unsafe { library.get::<Function>(name.as_bytes()).map(|symbol| *symbol) };
    let storage =
        Storage::Opaque { from_bytes: function("fp_from_bytes")?, to_bytes: function("fp_to_bytes")? };
    Ok(Generated {
        prime: prime.ok_or("`gen --json` names no prime")?,
        contender: Contender {
            name: "Limbsmith",
            storage,
            mul: function("fp_mul")?,
            square: function("fp_square")?,
        },
    })
}
