//! Writes the file of `--output`.
//!
//! Unlike `gen`, this replaces a file whoever wrote it, since that is usually fiat-crypto.

use std::fs::{self, OpenOptions};
use std::io;
use std::path::Path;

use crate::{Error, destination, signals};

/// Puts `text` at `path`. If that fails, a file that was there is as it was.
pub fn save(path: &Path, text: &str) -> Result<(), Error> {
    let saved = match fs::metadata(path) {
        Ok(old) if old.is_file() => overwrite(path, text, old.permissions()),
        Err(_) if !path.is_symlink() => replace(path, text, None),
        // A device, a pipe or a link to nothing has no contents to lose, and must stay what it is.
        _ => fs::write(path, text),
    };
    saved.map_err(destination::failure("write", path))
}

fn overwrite(path: &Path, text: &str, permissions: fs::Permissions) -> io::Result<()> {
    // Renaming would get round a file's protection against writing.
    OpenOptions::new().write(true).open(path)?;
    replace(&fs::canonicalize(path)?, text, Some(permissions))
}

fn replace(path: &Path, text: &str, permissions: Option<fs::Permissions>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Otherwise the error would name the temporary file.
    fs::metadata(folder)?;
    signals::deferred(|| {
        let staged = destination::stage(folder, text)?;
        if let Some(permissions) = permissions {
            fs::set_permissions(&staged, permissions)?;
        }
        Ok(staged.persist(path)?)
    })
}
