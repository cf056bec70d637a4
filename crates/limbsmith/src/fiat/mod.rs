//! fiat-crypto's command line, and the pipeline behind it. `docs/fiat.md` is its manual.
//!
//! This is public for the executable's sake, and is not a stable interface.
//!
//! Deterministic: the text depends on the command's words, not on threads or time.
//! Start at [`Strategy::run`].

mod arguments;
mod conversion;
mod flags;
mod numbers;
mod operations;
mod request;
mod save;

use std::path::PathBuf;

pub use arguments::Strategy;
pub use flags::why_refused;
use limbsmith_checker::fiat::{Library, Proved};
use limbsmith_emit::fiat::{Error as PrintError, print, validate};
use limbsmith_ir::fiat::Operation;
use limbsmith_ir::{Kernel, Layout};
use request::Request;

use crate::{Error, parallel};

/// The result of a command.
#[derive(Clone, Debug)]
pub struct Generated {
    /// The functions, as the checker accepted them.
    pub library: Library,
    /// Their source code.
    pub text: String,
    /// The file that it was written to, unless it is for standard output.
    pub path: Option<PathBuf>,
}

impl Strategy {
    /// Writes and proves the functions, prints them, and saves the text if a file is named.
    ///
    /// `command` is repeated in the opening comment.
    pub fn run(&self, command: &str) -> Result<Generated, Error> {
        let request = Request::new(self)?;
        let (flags, word) = (&request.common.flags, request.common.word.value);
        let mut options = flags.options(&request.common.description, command)?;
        validate(&options, word).map_err(unprintable)?;

        let modulus = &request.modulus.value.0;
        let plan = limbsmith_synth::fiat::plan(modulus, word, &request.form, &request.operations)
            .map_err(|cause| Error::input(cause.to_string()))?;
        let tasks: Vec<_> = request.operations.iter().zip(&plan.kernels).collect();
        let functions = parallel::try_map(
            &tasks,
            |(_, kernel)| kernel.body.len(),
            |(operation, kernel)| certify(&plan.layout, operation, kernel),
        )?;
        let library = Library::new(modulus, plan.layout, functions)
            .map_err(|cause| Error::fault("the functions do not make a library".to_owned(), cause))?;

        options.derived = request.derived(library.layout());
        let text = print(&library, &options).map_err(unprintable)?;
        let path = flags.output();
        if let Some(path) = &path {
            save::save(path, &text)?;
        }
        Ok(Generated { library, text, path })
    }
}

fn certify(layout: &Layout, operation: &Operation, kernel: &Kernel) -> Result<Proved, Error> {
    let failure = |stage: &str, cause: &dyn std::fmt::Display| {
        Error::fault(format!("cannot certify {}: {stage}", operation.name()), cause)
    };
    let problem = limbsmith_checker::fiat::problem(layout, operation, kernel)
        .map_err(|cause| failure("the checker rejects the code", &cause))?;
    let certificate =
        limbsmith_prove::search(&problem).map_err(|cause| failure("the search found no proof", &cause))?;
    limbsmith_checker::fiat::check(layout, operation, kernel.clone(), &certificate)
        .map_err(|cause| failure("the checker rejects the certificate", &cause))
}

fn unprintable(cause: PrintError) -> Error {
    match cause {
        PrintError::Refused(why) => Error::input(why),
        _ => Error::fault("cannot print the functions".to_owned(), cause),
    }
}
