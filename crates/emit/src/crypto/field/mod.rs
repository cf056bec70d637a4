//! Prints a field as a folder of the library, with a file for each of the paths `adx` and `portable`.
//!
//! Both have the same functions. These take pointers, so that an output may be an input as the contracts allow.
//!
//! Start at [`portable`] and [`adx`].

mod routines;

use std::collections::BTreeSet;

use limbsmith_checker::{ProvedCode, ProvedField, formula};
use limbsmith_ir::crypto::Code;
use limbsmith_ir::kernel::{Access, Param, ParamKind};
use limbsmith_ir::{Image, WordSize};

use super::{algorithm, needs};
use crate::comment::Block;
use crate::common::Scope;
use crate::functions::{Functions, Role};
use crate::gas::Listing;
use crate::rust::{self, KEYWORDS, assembly, respell, signature};
use crate::{Error, MARKER};

/// The operations that every field has: the members of the library's `Basic`.
pub const BASIC: [&str; 10] =
    ["zero", "one", "add", "sub", "mul", "neg", "square", "equal", "is_zero", "select"];

/// What the library asks of a processor before it takes the path `adx` of a curve.
const ADX_FEATURES: [&str; 5] = ["Bmi1", "Bmi2", "Adx", "Avx", "Avx2"];

/// An operation, a helper or a formula.
struct Function<'a> {
    name: String,
    /// Its contract, as a doc comment.
    comment: String,
    params: Vec<Param>,
    returns: bool,
    image: Option<&'a Image>,
}

impl<'a> Function<'a> {
    fn all(field: &'a ProvedField) -> Result<Vec<Self>, Error> {
        if field.layout().word != WordSize::Bits64 {
            return Err(Error::Path("a field's words must have 64 bits"));
        }
        let mut functions = Vec::new();
        for function in field.kernels() {
            let operation = function.kernel.operation();
            let summary = match operation {
                limbsmith_ir::Operation::Helper(helper) => helper.summary(),
                _ => limbsmith_checker::describe(field.layout(), operation)?.summary,
            };
            functions.push(Self {
                name: operation.name(),
                comment: quoted(&summary).lines("///"),
                params: function.kernel.code().params.clone(),
                returns: function.kernel.code().result.is_some(),
                image: function.machine.as_ref().map(|image| image.code()),
            });
        }
        for proved in field.formulas() {
            let formula = proved.kernel.formula();
            functions.push(Self {
                name: formula.name.clone(),
                comment: quoted(&formula::describe(field.layout(), formula)?.summary).lines("///"),
                params: proved.kernel.code().params.clone(),
                returns: false,
                image: proved.machine.as_ref().map(|image| image.code()),
            });
        }
        Ok(functions)
    }

    /// Each parameter after its printed name.
    fn parameters(&self) -> Vec<(String, &Param)> {
        let callee = format!("{}_proved", self.name);
        let mut scope = Scope::new(KEYWORDS.split(' ').chain([callee.as_str(), "result"]));
        self.params.iter().map(|param| (scope.claim(&respell(&param.name)), param)).collect()
    }

    /// The start of a function that takes its parameters.
    fn signature(&self, head: &str) -> String {
        let declare = |(name, param): (String, &Param)| match param.kind {
            ParamKind::Words { len, access } => format!("{name}: {}[u64; {len}]", pointer(access)),
            ParamKind::Bytes { len, access } => format!("{name}: {}[u8; {len}]", pointer(access)),
            ParamKind::Condition | ParamKind::Integer => format!("{name}: u32"),
        };
        let list = Vec::from_iter(self.parameters().into_iter().map(declare)).join(", ");
        signature(head, &list, if self.returns { " -> u32" } else { "" })
    }

    /// The function that leads to the portable kernel, which takes references. So it copies whatever a write might reach.
    fn portable_entrance(&self) -> String {
        let parameters = self.parameters();
        let is_written = |len| {
            self.params.iter().any(|param| {
                matches!(param.kind, ParamKind::Words { len: own, access } if own == len && access != Access::In)
            })
        };
        let (mut before, mut arguments, mut after) = (String::new(), Vec::new(), String::new());
        for (name, param) in &parameters {
            arguments.push(match param.kind {
                ParamKind::Words { access: Access::InOut, .. } => {
                    before += &format!("    let mut {name}_copy = *{name};\n");
                    after += &format!("    *{name} = {name}_copy;\n");
                    format!("&mut {name}_copy")
                }
                ParamKind::Words { access: Access::In, len } if is_written(len) => {
                    before += &format!("    let {name} = *{name};\n");
                    format!("&{name}")
                }
                ParamKind::Words { access, .. } | ParamKind::Bytes { access, .. } => {
                    format!("{}*{name}", rust::borrow(access))
                }
                ParamKind::Condition => format!("{name} & 1 == 1"),
                ParamKind::Integer => name.clone(),
            });
        }
        let call = format!("{}_proved({})", self.name, arguments.join(", "));
        let body = match self.returns {
            true => format!("{before}    let result = {call};\n{after}    u32::from(result)\n"),
            false => format!("{before}    {call};\n{after}"),
        };
        let signature = self.signature(&format!("pub unsafe fn {}", self.name));
        format!("\n{}#[inline(never)]\n{signature}\n{body}}}\n", self.comment)
    }

    /// The naked function, and the function that leads to it.
    fn machine_code(&self, image: &Image) -> Result<String, Error> {
        let Self { name, comment, .. } = self;
        let arguments = Vec::from_iter(self.parameters().into_iter().map(|(name, _)| name)).join(", ");
        let naked = self.signature(&format!("unsafe extern \"sysv64\" fn {name}_proved"));
        Ok(format!(
            "\n{comment}#[inline(always)]\n{}\n    {name}_proved({arguments})\n}}\n\n{MACHINE_LABEL}{}",
            self.signature(&format!("pub unsafe fn {name}")),
            assembly::naked_function(&naked, &Listing::new(image)?),
        ))
    }
}

const MACHINE_LABEL: &str = "/// Label: machine. The text was decoded from the proved bytes.\n";
const SOURCE_LABEL: &str = "/// Label: source. These are the proved steps.\n";

/// The checker's words for a contract. They are not Markdown.
fn quoted(summary: &str) -> Block {
    let mut comment = Block::default();
    comment.text("```text");
    for line in summary.lines() {
        comment.entry(if line.starts_with(' ') { "    " } else { "" }, line.trim_start());
    }
    comment.text("```");
    comment
}

fn pointer(access: Access) -> &'static str {
    if access == Access::In { "*const " } else { "*mut " }
}

fn features<'a>(images: impl Iterator<Item = &'a Image>) -> Result<BTreeSet<&'static str>, Error> {
    needs(Vec::from_iter(images.cloned().map(Code::Machine)).iter())
}

/// Refuses machine code that a processor on the path `adx` might not run.
pub fn admit(images: &[Image]) -> Result<(), Error> {
    match features(images.iter())?.iter().all(|feature| ADX_FEATURES.contains(feature)) {
        true => Ok(()),
        false => Err(Error::Path("it needs an extension that the path `adx` does not test for")),
    }
}

fn opening(name: &str, path: &str, features: &BTreeSet<&str>) -> String {
    include_str!("path.rs.txt")
        .replace("@marker@", MARKER)
        .replace("@name@", name)
        .replace("@path@", path)
        .replace("@needs@", &Vec::from_iter(features.iter().map(|it| format!("Feature::{it}"))).join(", "))
}

/// The opening of a path of scalar code, and its routines.
fn shared(name: &str, path: &str, field: &ProvedField, features: &BTreeSet<&str>) -> Result<String, Error> {
    if !field.is_proved_prime() {
        return Err(Error::Path("a field's modulus must be proved to be prime"));
    }
    let basic = include_str!("basic.rs.txt")
        .replace("@limbs@", &field.layout().limbs.len().to_string())
        .replace("@basic@", &BASIC.join(", "));
    Ok(opening(name, path, features) + &basic + &routines::all(field)?)
}

/// The file of the path `portable`.
pub fn portable(name: &str, field: &ProvedField) -> Result<String, Error> {
    let functions = Function::all(field)?;
    let codes =
        field.kernels().map(|it| it.kernel.code()).chain(field.formulas().iter().map(|it| it.kernel.code()));
    let named = functions.iter().map(|it| format!("{}_proved", it.name)).zip(codes);
    let kernels = Functions::of_kernels(named, |name, role| match role {
        Role::Operation => name.to_owned(),
        _ => rust::portable::spelling(name, role),
    })?;
    let label = |role| if role == Role::Operation { SOURCE_LABEL.to_owned() } else { String::new() };
    Ok(shared(name, "portable", field, &BTreeSet::new())?
        + &String::from_iter(functions.iter().map(Function::portable_entrance))
        + &rust::portable::items(&kernels, WordSize::Bits64, "", |kernel| label(kernel.role)))
}

/// The file of the path `adx`. What has no machine code comes from the portable one.
pub fn adx(name: &str, field: &ProvedField) -> Result<String, Error> {
    let functions = Function::all(field)?;
    let mut text = shared(name, "adx", field, &features(functions.iter().filter_map(|it| it.image))?)? + "\n";
    let portable = functions.iter().filter(|function| function.image.is_none());
    text.extend(portable.map(|function| format!("pub use super::portable::{};\n", function.name)));
    for function in &functions {
        text.extend(function.image.map(|image| function.machine_code(image)).transpose()?);
    }
    Ok(text)
}

/// The file of a path that has these formulas in the lanes of vectors.
pub fn lanes(name: &str, path: &str, functions: &[ProvedCode<Image>]) -> Result<String, Error> {
    let mut text = opening(name, path, &features(functions.iter().map(ProvedCode::code))?);
    for proved in functions {
        let (storage, formula) = (proved.storage(), proved.formula());
        if [&storage.inputs, &storage.outputs].iter().any(|side| side.layout.word != WordSize::Bits64) {
            return Err(Error::Path("a field's words must have 64 bits"));
        }
        let function = Function {
            name: formula.name.clone(),
            comment: quoted(&formula::describe_in(storage, formula)?.summary).lines("///"),
            params: formula.params_in(storage),
            returns: false,
            image: Some(proved.code()),
        };
        text += &function.machine_code(proved.code())?;
    }
    Ok(text)
}

/// The `mod.rs`, which gives the library's `Element` the field's functions. It takes the path of `curve`.
pub fn binding(name: &str, curve: &str, field: &ProvedField) -> String {
    let operations = field.operations().map(|operation| operation.name());
    let routines =
        field.routines().iter().filter(|it| it.function().is_public()).map(|it| it.name().to_owned());
    let further = Vec::from_iter(operations.chain(routines).filter(|name| !BASIC.contains(&name.as_str())));
    let layout = field.layout();
    format!(
        "{}\ncrate::field::bind! {{ {name}, path: {}, bits: {}, limbs: {}, functions: [{}] }}\n",
        algorithm(&["portable", "adx"]),
        curve.to_ascii_uppercase(),
        dashu_int::ops::BitTest::bit_len(&layout.prime),
        layout.limbs.len(),
        further.join(" "),
    )
}
