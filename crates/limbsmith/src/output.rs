//! A field's source code together with the place where it goes.

use std::path::{Path, PathBuf};

use crate::{Destination, Difference, Error, Field, File, Name, destination};

/// A field that is proved and printed, and not yet written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The field.
    pub field: Field,
    /// The prefix of its identifiers.
    pub name: Name,
    /// Its source code.
    pub files: Vec<File>,
    /// Where that goes.
    pub destination: Destination,
}

impl Output {
    /// Prints `field` for `folder`.
    pub fn new(field: Field, name: Name, folder: &Path) -> Result<Self, Error> {
        let files = field.files(&name)?;
        let destination = Destination::new(folder, &name, field.language());
        Ok(Self { field, name, files, destination })
    }

    /// Does [`Destination::write`] for all `outputs` as one step, so that a failed write changes no folder.
    pub fn write_all(outputs: &[Self]) -> Result<Vec<Vec<(PathBuf, Difference)>>, Error> {
        let batches: Vec<_> = outputs.iter().map(|output| (&output.destination, &output.files[..])).collect();
        destination::write_all(&batches)
    }
}
