//! Prints the module `generated` of the cryptographic library: a folder for each algorithm, and a file for each path.
//!
//! Start at [`path`].

mod features;
pub mod field;
mod loops;
pub mod program;

pub use features::needs;
use limbsmith_checker::crypto::{Buffer, ProvedFunction, ProvedKernel};
use limbsmith_ir::crypto::Code;
use limbsmith_ir::kernel::Access;
use limbsmith_ir::lanes::LaneKernel;

use crate::comment::Block;
use crate::common::Scope;
use crate::functions::{Functions, Role};
use crate::gas::Listing;
use crate::lanes::neon;
use crate::rust::{KEYWORDS, assembly, borrow, portable, signature};
use crate::{Error, MARKER};

/// The processors that a path is compiled for, which its name tells.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Any,
    X86,
    Neon,
}

impl Target {
    fn of(path: &str) -> Self {
        match path {
            "portable" | "tables" => Self::Any,
            "neon" => Self::Neon,
            _ => Self::X86,
        }
    }

    fn runs(self, code: &Code) -> bool {
        matches!(
            (self, code),
            (_, Code::Portable(_)) | (Self::X86, Code::Machine(_)) | (Self::Neon, Code::Neon(_))
        )
    }
}

/// The `mod.rs` of an algorithm with these paths.
pub fn algorithm(paths: &[&str]) -> String {
    let declare = |path: &&str| match Target::of(path) {
        Target::Any => format!("#[rustfmt::skip]\npub mod {path};\n"),
        Target::X86 => format!("crate::cpu::x86_64! {{ pub mod {path}; }}\n"),
        Target::Neon => format!("crate::cpu::neon! {{ pub mod {path}; }}\n"),
    };
    format!("// {MARKER}\n\n{}", String::from_iter(paths.iter().map(declare)))
}

/// The file of the path `name`. Each of its functions comes after the name that it is printed under.
pub fn path(algorithm: &str, name: &str, functions: &[(&str, ProvedFunction)]) -> Result<String, Error> {
    let kernels = Vec::from_iter(functions.iter().flat_map(|(name, function)| {
        function.kernels().iter().map(move |kernel| (kernel_name(name, kernel), kernel))
    }));
    let target = Target::of(name);
    if !kernels.iter().all(|(_, kernel)| target.runs(kernel.code())) {
        return Err(Error::Path("a kernel is for another processor than its name says"));
    }
    let features = needs(kernels.iter().map(|(_, kernel)| kernel.code()))?;
    let features = Vec::from_iter(features.iter().map(|feature| format!("Feature::{feature}")));
    let is_machine = kernels.iter().all(|(_, kernel)| matches!(kernel.code(), Code::Machine(_)));
    let mut text = include_str!("path.rs.txt")
        .replace("@marker@", MARKER)
        .replace("@algorithm@", algorithm)
        .replace("@name@", name)
        .replace("@needs@", &features.join(", "))
        .replace("@label@", if is_machine { "machine" } else { "source" });
    if target == Target::Neon {
        text = text.replace("use crate::", "use core::arch::aarch64::*;\n\nuse crate::");
    }
    for (name, function) in functions {
        if function.signature().streams > 0 {
            let sizes = Vec::from_iter(function.kernels().iter().map(ProvedKernel::blocks));
            let constant = format!("pub const {}_SIZES: &[usize] = &{sizes:?};", name.to_ascii_uppercase());
            text += &format!("\n/// How many blocks each kernel of [`{name}`] takes.\n{constant}\n");
        }
        text += &format!("\n{}", entrance(name, function, target != Target::Any));
    }
    for (name, kernel) in &kernels {
        let head = |head: &str| signature(&format!("{head} {name}"), &declarations(kernel), "");
        let definition = match kernel.code() {
            Code::Machine(image) => {
                assembly::naked_function(&head("unsafe extern \"sysv64\" fn"), &Listing::new(image)?)
            }
            Code::Neon(code) => format!("{}\n{}}}\n", head("unsafe fn"), intrinsics(kernel, code)?),
            Code::Portable(_) => continue,
        };
        text += &format!("\n{}{definition}", kernel_comment(kernel));
    }
    Ok(text + &source_kernels(&kernels)?)
}

fn kernel_name(function: &str, kernel: &ProvedKernel) -> String {
    match kernel.signature().streams {
        0 => format!("{function}_proved"),
        _ => format!("{function}_x{}_proved", kernel.blocks()),
    }
}

fn kernel_comment(kernel: &ProvedKernel) -> String {
    let size = match (kernel.signature().streams, kernel.blocks()) {
        (0, _) => String::new(),
        (_, 1) => "One block. ".into(),
        (_, blocks) => format!("{blocks} blocks. "),
    };
    let label = match kernel.code() {
        Code::Machine(_) => "machine. The text was decoded from the proved bytes",
        Code::Portable(_) | Code::Neon(_) => "source. These are the proved steps",
    };
    format!("/// {size}Label: {label}.\n")
}

/// The function that the library calls.
fn entrance(name: &str, function: &ProvedFunction, is_unsafe: bool) -> String {
    let contract = function.signature();
    let call = |kernel: &ProvedKernel, arguments: &[String]| {
        let call = format!("{}({})", kernel_name(name, kernel), arguments.join(", "));
        match kernel.code() {
            Code::Portable(_) => format!("{call};"),
            Code::Machine(_) | Code::Neon(_) => format!("unsafe {{ {call} }};"),
        }
    };
    let mut comment = Block::default();
    comment.text(&contract.summary);
    let (list, body) = if contract.streams == 0 {
        let kernel = &function.kernels()[0];
        (declarations(kernel), format!("    {}\n", call(kernel, &names(kernel))))
    } else {
        comment.gap().text("Label: source, for every number of blocks, given its kernels' contracts.");
        (loops::declarations(contract), loops::body(function, call))
    };
    if is_unsafe {
        comment.gap().text("# Safety").gap().text("The processor must have all of [`NEEDS`].");
    }
    let head = format!("pub {}fn {name}", if is_unsafe { "unsafe " } else { "" });
    format!("{}#[inline]\n{}\n{body}}}\n", comment.lines("///"), signature(&head, &list, ""))
}

/// The names of a kernel's parameters. Those of several messages end in their numbers.
fn names(kernel: &ProvedKernel) -> Vec<String> {
    let streams = kernel.signature().streams;
    let name = |(index, buffer): (usize, &Buffer)| match streams > 1 && (1..=streams).contains(&index) {
        true => format!("{}{}", buffer.name, index - 1),
        false => buffer.name.clone(),
    };
    kernel.signature().buffers.iter().enumerate().map(name).collect()
}

fn array(buffer: &Buffer) -> String {
    format!("[u{}; {}]", 8 * buffer.width, buffer.count)
}

fn declaration(name: &str, buffer: &Buffer) -> String {
    format!("{name}: {}{}", borrow(buffer.access), array(buffer))
}

fn declarations(kernel: &ProvedKernel) -> String {
    let parameters = names(kernel).into_iter().zip(&kernel.signature().buffers);
    Vec::from_iter(parameters.map(|(name, buffer)| declaration(&name, buffer))).join(", ")
}

/// The body of a NEON kernel. Its loads and stores need no alignment.
fn intrinsics(kernel: &ProvedKernel, code: &LaneKernel) -> Result<String, Error> {
    let names = names(kernel);
    let pointer = |(name, buffer): (&String, &Buffer)| {
        let method = if buffer.access == Access::In { "as_ptr" } else { "as_mut_ptr" };
        format!("    let {name} = {name}.{method}().cast::<u64>();\n")
    };
    let pointers = String::from_iter(names.iter().zip(&kernel.signature().buffers).map(pointer));
    let scope = Scope::new(KEYWORDS.split(' ').chain(names.iter().map(String::as_str)));
    let steps = neon::body(code, &names, scope, &neon::RUST, "        ")?;
    Ok(format!("{pointers}    unsafe {{\n{steps}    }}\n"))
}

/// The portable kernels, with what they call and read.
fn source_kernels(kernels: &[(String, &ProvedKernel)]) -> Result<String, Error> {
    let portable = Vec::from_iter(kernels.iter().filter_map(|(name, kernel)| match kernel.code() {
        Code::Portable(code) => Some((name, *kernel, code)),
        _ => None,
    }));
    let Some(&(.., first)) = portable.first() else { return Ok(String::new()) };
    if portable.iter().any(|(.., code)| code.word != first.word) {
        return Err(Error::Path("its portable kernels have words of two sizes"));
    }
    let named = portable.iter().map(|&(name, _, code)| (name.clone(), code));
    let functions = Functions::of_kernels(named, portable::spelling)?;
    Ok(portable::items(&functions, first.word, "", |function| {
        let own =
            portable.iter().find(|(name, ..)| function.role == Role::Operation && **name == function.name);
        own.map(|(_, kernel, _)| kernel_comment(kernel)).unwrap_or_default()
    }))
}
