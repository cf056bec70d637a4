//! The files of proved programs.

use limbsmith_checker::program::ProvedProgram;
use limbsmith_emit::crypto::program::files;

use crate::Module;

/// The folder `algorithm`: a file for each path, with its programs, and one for their tables.
pub fn modules(
    algorithm: &'static str,
    paths: &[(&'static str, &[&ProvedProgram])],
) -> Result<Vec<Module>, String> {
    let files = files(algorithm, paths).map_err(|why| format!("{algorithm}: {why}"))?;
    Ok(files.into_iter().map(|(path, text)| Module { algorithm, path, text, images: Vec::new() }).collect())
}
