//! Generates code, compiles it as a user would, and loads it.

use std::ffi::c_int;
use std::path::Path;
use std::process::{Command, Stdio};

use libloading::Library;
use num_bigint::BigUint;
use serde_json::Value;

use crate::Result;
use crate::contender::{Contender, Function, Storage};

/// The standard output of a command that must succeed.
pub fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output =
        command.stderr(Stdio::inherit()).output().map_err(|cause| format!("{command:?}: {cause}"))?;
    if output.status.success() { Ok(output.stdout) } else { Err(format!("{command:?} failed").into()) }
}

/// Runs a line of shell in `folder`.
pub fn shell(line: &str, folder: &Path) -> Result<()> {
    run(Command::new("sh").args(["-c", line]).current_dir(folder)).map(drop)
}

/// Runs `limbsmith gen` into `folder`, and gives the prime.
pub fn generate(limbsmith: &Path, arguments: &[&str], folder: &Path) -> Result<BigUint> {
    let report = run(Command::new(limbsmith).arg("gen").args(arguments).args(["--json", "-o"]).arg(folder))?;
    let report: Value = serde_json::from_slice(&report)?;
    let digits = report["prime"].as_str().and_then(|text| text.strip_prefix("0x"));
    Ok(digits.and_then(|digits| BigUint::parse_bytes(digits.as_bytes(), 16)).ok_or("`gen` names no prime")?)
}

/// A shared library, which stays loaded until the process ends.
pub struct Loaded(&'static Library);

impl Loaded {
    pub fn open(file: &Path) -> Result<Self> {
        // SAFETY: only code that was just compiled here is opened, and it has no initialisers of its own.
        Ok(Self(Box::leak(Box::new(unsafe { Library::new(file)? }))))
    }

    pub fn function(&self, name: &str) -> Result<Function> {
        // SAFETY: every function that is looked up takes the first arguments of a `Function`.
        Ok(*unsafe { self.0.get::<Function>(name.as_bytes())? })
    }

    /// The value of a `usize`.
    pub fn number(&self, name: &str) -> Result<usize> {
        // SAFETY: the symbol is a constant of that type.
        Ok(unsafe { **self.0.get::<*const usize>(name.as_bytes())? })
    }

    /// Calls an `int NAME(void)`.
    pub fn status(&self, name: &str) -> Result<c_int> {
        // SAFETY: the symbol is a function of that type.
        Ok(unsafe { self.0.get::<unsafe extern "C" fn() -> c_int>(name.as_bytes())?() })
    }

    /// The functions `PREFIX_mul` and `PREFIX_square`.
    pub fn contender(&self, name: &'static str, prefix: &str, storage: Storage) -> Result<Contender> {
        let function = |operation| self.function(&format!("{prefix}_{operation}"));
        Ok(Contender { name, storage, mul: function("mul")?, square: function("square")? })
    }

    /// The storage that `PREFIX_from_bytes` and `PREFIX_to_bytes` know.
    pub fn storage(&self, prefix: &str) -> Result<Storage> {
        let function = |operation| self.function(&format!("{prefix}_{operation}"));
        Ok(Storage::Opaque { from_bytes: function("from_bytes")?, to_bytes: function("to_bytes")? })
    }
}
