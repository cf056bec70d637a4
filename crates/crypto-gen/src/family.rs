//! What a family of public-key algorithms declares, and the files that come of it.

use limbsmith_ir::Image;

use crate::{Fields, Use};

/// Algorithms whose kernels and programs are proved together.
pub struct Family {
    /// What the command line calls it.
    pub name: &'static str,
    /// What it calls of each field.
    pub uses: &'static [Use],
    /// The folders that `build` fills.
    pub algorithms: &'static [&'static str],
    /// Proves and prints its own kernels and programs.
    pub build: fn(&Fields) -> Result<Vec<Module>, String>,
}

/// A file of the library, printed from proved code.
pub struct Module {
    /// Its folder.
    pub algorithm: &'static str,
    /// Its stem. `portable` and `tables` are for every target, `neon` is for AArch64, and any other is for x86-64.
    pub path: &'static str,
    /// Its contents.
    pub text: String,
    /// The machine code in it, which the compiled library must hold.
    pub images: Vec<Image>,
}
