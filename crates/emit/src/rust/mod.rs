//! Prints a field as a Rust crate.
//!
//! The kernels become `const fn`s on arrays, in a private module. The machine code becomes naked functions,
//! whose symbols the compiler mangles, so any number of fields and versions link together. The public types
//! wrap both, and the routines that call them, and hide their limbs. The text is laid out as rustfmt's default
//! style has it.
//!
//! Start at [`field`].

pub mod assembly;
mod checkable;
mod ff;
pub mod formulas;
mod generator;
pub mod library;
mod methods;
pub mod portable;
mod primitive;
mod routines;
mod test_file;

use limbsmith_checker::ProvedField;
use limbsmith_ir::kernel::{Access, ParamKind};
use limbsmith_ir::{Kernel, Operation};

use crate::comment::Block;
use crate::formula::Public;
use crate::lanes::{self, Lanes};
use crate::{Error, File, MARKER, Name, Options};

const MANIFEST: &str = "Cargo.toml";
const LIBRARY: &str = "src/lib.rs";
const TRAITS: &str = "src/traits.rs";
const PORTABLE: &str = "src/portable.rs";
const CHECKABLE: &str = "src/checkable.rs";
const ROUTINES: &str = "src/routines.rs";
const FF_TRAITS: &str = "src/ff_traits.rs";
const FORMULAS: &str = "src/formulas.rs";
const FP2: &str = "src/fp2.rs";
const ASSEMBLY: &str = "src/x86_64.rs";
const BASELINE: &str = "src/x86_64_baseline.rs";
const TESTS: &str = "tests/vectors.rs";

/// Precedes each private function of a formula, whose parameters are the user's and may be many.
const OF_FORMULA: &str = "#[rustfmt::skip]\n#[allow(clippy::too_many_arguments)]\n";

/// rustfmt's `max_width`.
const LINE_WIDTH: usize = 100;

/// rustfmt's `fn_call_width`: the widest list of arguments that stays on one line.
const ARGUMENTS_WIDTH: usize = 60;

pub const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self \
    static struct super trait true try type typeof unsafe unsized use virtual where while yield";

/// The crates that come with the compiler, and those that a field depends on.
const TAKEN_CRATES: [&str; 9] =
    ["alloc", "core", "proc_macro", "std", "test", "ff", "rand_core", "subtle", "zeroize"];

pub fn file_names(_: &Name) -> Vec<String> {
    [
        MANIFEST, LIBRARY, TRAITS, PORTABLE, CHECKABLE, ROUTINES, FF_TRAITS, FORMULAS, FP2, ASSEMBLY,
        BASELINE, TESTS,
    ]
    .into_iter()
    .chain(lanes::rust::FILES)
    .map(String::from)
    .collect()
}

/// Prints `field`. There is a module of assembly only if some function has machine code, and the traits of `ff`
/// come only with the routines.
pub fn field(field: &ProvedField, options: &Options) -> Result<Vec<File>, Error> {
    let name = options.name.lower();
    if KEYWORDS.split(' ').chain(TAKEN_CRATES).any(|taken| taken == name) {
        return Err(Error::Name(format!(
            "a Rust crate cannot be named `{name}`, which is a keyword or a crate that the field needs"
        )));
    }
    let formulas = Public::all(field, options)?;
    let assembly = assembly::print(field, &formulas, &options.name)?;
    let (has_assembly, has_routines) = (assembly.is_some(), !field.routines().is_empty());
    let only_if = |is_wanted, text| if is_wanted { text } else { "" };
    let manifest = include_str!("templates/manifest.toml")
        .replace("@asm_feature@\n", only_if(has_assembly, include_str!("templates/asm_feature.toml")))
        .replace("@lane_features@\n", only_if(field.lanes().is_some(), lanes::rust::FEATURES))
        .replace("@ff_feature@\n", only_if(has_routines, include_str!("templates/ff_feature.toml")))
        .replace("@ff_crates@\n", only_if(has_routines, include_str!("templates/ff_crates.toml")));
    let mut traits = include_str!("templates/traits.rs").to_owned();
    if field.layout().loose_max.is_some() {
        traits += include_str!("templates/loose_traits.rs");
    }
    if field.has_wide() {
        traits += include_str!("templates/wide_traits.rs");
    }
    let own_formulas = formulas::module(&formulas)?;
    let mut files = vec![
        file(MANIFEST, "#", &manifest.replace("@name@", &name)),
        file(LIBRARY, "//", &library::print(field, options, has_assembly, own_formulas.is_some())?),
        file(TRAITS, "//", &traits),
        file(PORTABLE, "//", &portable::print(field)?),
        file(CHECKABLE, "//", &checkable::print(field, &options.name)),
        file(TESTS, "//", &test_file::print(field, &formulas, &name)),
    ];
    if has_routines {
        files.push(file(ROUTINES, "//", &routines::print(field, has_assembly)?));
        files.push(file(FF_TRAITS, "//", &ff::print(field.layout())));
    }
    files.extend(own_formulas.map(|text| file(FORMULAS, "//", &text)));
    files.extend(formulas::fp2(field, &formulas, has_assembly)?.map(|text| file(FP2, "//", &text)));
    if let Some(lanes) = Lanes::of(field) {
        files.extend(lanes::rust::files(lanes)?.iter().map(|(path, text)| file(path, "//", text)));
    }
    if let Some(modules) = assembly {
        files.push(file(ASSEMBLY, "//", &modules.main));
        files.extend(modules.baseline.map(|text| file(BASELINE, "//", &text)));
    }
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
        ParamKind::Integer => format!("{name}: u32"),
    };
    kernel.params.iter().zip(names).map(declare).collect::<Vec<_>>().join(", ")
}

/// The start of a function, up to its opening brace. `list` has its parameters.
pub fn signature(head: &str, list: &str, returns: &str) -> String {
    let line = format!("{head}({list}){returns} {{");
    if line.len() <= LINE_WIDTH {
        return line;
    }
    format!("{head}(\n    {},\n){returns} {{", list.replace(", ", ",\n    "))
}

/// The doc comment of a helper kernel. Those of other kernels are on their methods.
fn helper_comment(operation: Operation) -> String {
    let Operation::Helper(helper) = operation else { return String::new() };
    Block::default().text(&helper.summary()).lines("///")
}

pub fn borrow(access: Access) -> &'static str {
    if access == Access::In { "&" } else { "&mut " }
}

/// A kernel's own name for something, as Rust would have it.
pub fn respell(name: &str) -> String {
    if name == "in" { "bytes".into() } else { name.to_ascii_lowercase().replace("__", "_") }
}
