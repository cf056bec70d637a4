//! Prints a field in Zig.

use limbsmith_checker::ProvedField;

use crate::{Error, File, Name, Options};

pub fn file_names(_: &Name) -> Vec<String> {
    Vec::new()
}

pub fn field(_: &ProvedField, _: &Options) -> Result<Vec<File>, Error> {
    Err(Error::Name("there is no Zig printer".into()))
}
