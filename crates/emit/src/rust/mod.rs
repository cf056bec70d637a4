//! Prints a field as a Rust crate.
//!
//! The kernels become `const fn`s on arrays, in a private module. The machine code becomes naked functions,
//! whose symbols the compiler mangles, so any number of fields and versions link together. The public types
//! wrap both and hide their limbs. The text is laid out as rustfmt's default style has it.
//!
//! Start at [`field`].

mod assembly;
mod library;
mod portable;
mod primitive;
mod test_file;

use limbsmith_checker::ProvedField;
use limbsmith_ir::Kernel;
use limbsmith_ir::kernel::{Access, ParamKind};

use crate::{Error, File, MARKER, Name, Options};

const MANIFEST: &str = "Cargo.toml";
const LIBRARY: &str = "src/lib.rs";
const TRAITS: &str = "src/traits.rs";
const PORTABLE: &str = "src/portable.rs";
const ASSEMBLY: &str = "src/x86_64.rs";
const TESTS: &str = "tests/vectors.rs";

/// rustfmt's `max_width`.
const LINE_WIDTH: usize = 100;

pub const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self \
    static struct super trait true try type typeof unsafe unsized use virtual where while yield";

/// The crates that come with the compiler, and those that a field depends on.
const TAKEN_CRATES: [&str; 7] = ["alloc", "core", "proc_macro", "std", "test", "subtle", "zeroize"];

pub fn file_names(_: &Name) -> Vec<String> {
    [MANIFEST, LIBRARY, TRAITS, PORTABLE, ASSEMBLY, TESTS].map(String::from).into()
}

/// Prints `field`. There is a module of assembly only if some function has machine code.
pub fn field(field: &ProvedField, options: &Options) -> Result<Vec<File>, Error> {
    let name = options.name.lower();
    if KEYWORDS.split(' ').chain(TAKEN_CRATES).any(|taken| taken == name) {
        return Err(Error::Name(format!(
            "a Rust crate cannot be named `{name}`, which is a keyword or a crate that the field needs"
        )));
    }
    let assembly = assembly::print(field)?;
    let features = if assembly.is_some() { include_str!("templates/asm_feature.toml") } else { "" };
    let manifest = include_str!("templates/manifest.toml").replace("@asm_feature@\n", features);
    let mut traits = include_str!("templates/traits.rs").to_owned();
    if field.layout().loose_max.is_some() {
        traits += include_str!("templates/loose_traits.rs");
    }
    let mut files = vec![
        file(MANIFEST, "#", &manifest.replace("@name@", &name)),
        file(LIBRARY, "//", &library::print(field, options, assembly.is_some())?),
        file(TRAITS, "//", &traits),
        file(PORTABLE, "//", &portable::print(field)?),
        file(TESTS, "//", &test_file::print(field.layout(), &name)),
    ];
    files.extend(assembly.map(|text| file(ASSEMBLY, "//", &text)));
    Ok(files)
}

fn file(path: &str, comment_sign: &str, text: &str) -> File {
    File { name: path.to_owned(), text: format!("{comment_sign} {MARKER}\n\n{text}") }
}

/// The parameters of `kernel` under `names`, with a condition as `condition_type`.
fn parameters(kernel: &Kernel, names: &[String], condition_type: &str) -> String {
    let declare = |(param, name): (&limbsmith_ir::kernel::Param, &String)| match param.kind {
        ParamKind::Words { len, access } => {
            format!("{name}: {}[u{}; {len}]", borrow(access), kernel.word.bits())
        }
        ParamKind::Bytes { len, access } => format!("{name}: {}[u8; {len}]", borrow(access)),
        ParamKind::Condition => format!("{name}: {condition_type}"),
    };
    kernel.params.iter().zip(names).map(declare).collect::<Vec<_>>().join(", ")
}

fn borrow(access: Access) -> &'static str {
    if access == Access::In { "&" } else { "&mut " }
}

/// A kernel's own name for something, as Rust would have it.
fn respell(name: &str) -> String {
    if name == "in" { "bytes".into() } else { name.to_ascii_lowercase() }
}
