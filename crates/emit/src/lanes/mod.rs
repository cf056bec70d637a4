//! Prints the field on several lanes at once, and the functions on slices that are built on that.
//!
//! C and Rust get the proved vector paths, and choose among them. Every language gets the fallback, which is a loop
//! over its scalar functions. No theorem covers that loop, the choice or the slices, so their label is "tested".
//!
//! Start at `Lanes::of`, which each language's module here takes.

pub(crate) mod c;
pub(crate) mod go;
pub(crate) mod java;
pub(crate) mod neon;
pub(crate) mod rust;
mod x86;
pub(crate) mod zig;

use limbsmith_checker::formula::{ProvedCode, describe_in};
use limbsmith_checker::lanes::{PathCode, ProvedLanes};
use limbsmith_checker::{Description, ProvedField};
use limbsmith_ir::formula::{Kind, Storage};
use limbsmith_ir::lanes::{Isa, LaneKernel};
use limbsmith_ir::{Formula, Layout};

use crate::Error;
use crate::common::Scope;
use crate::formula::{Parameter, are_alike, parameters};

/// The operations of the field that lanes have too.
const OPERATIONS: [&str; 6] = ["add", "sub", "neg", "mul", "square", "select"];

/// The functions that lead into lanes and out of them.
const CONVERSIONS: [&str; 2] = ["load", "store"];

/// The functions that a path may have for slices, which work on a row of scalar elements.
const ON_ROWS: [&str; 2] = ["slice_add", "slice_mul"];

/// What the lanes define in some language, beside the functions of formulas.
const DEFINED: &str = "broadcast path lanes in sq chosen detect has add_row mul_row copy_element require_elements \
    slice_add slice_mul slice_multiply slice_scale slice_inner_product";

/// Whether the code for `count` lanes has another use for the name of a formula.
pub fn takes_name(name: &str, count: usize) -> bool {
    let mark = format!("X{count}");
    DEFINED.split_whitespace().any(|own| are_alike(own, name))
        || name.ends_with(&mark)
        || name.split('_').any(|word| word.eq_ignore_ascii_case(&mark))
}

/// The lanes of a field.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<'a> {
    proved: &'a ProvedLanes,
    /// Of the scalar elements.
    layout: &'a Layout,
}

/// A function from lanes to lanes.
struct Function<'a> {
    formula: &'a Formula,
    parameters: Vec<Parameter<'a>>,
}

impl<'a> Lanes<'a> {
    pub fn of(field: &'a ProvedField) -> Option<Self> {
        field.lanes().map(|proved| Self { proved, layout: field.layout() })
    }

    fn count(self) -> usize {
        self.proved.count()
    }

    /// The field's operations, and then the user's formulas.
    fn functions(self) -> impl Iterator<Item = Function<'a>> {
        let formulas = self.proved.formulas().iter().filter(|formula| !CONVERSIONS.contains(&&*formula.name));
        formulas.map(|formula| Function { formula, parameters: parameters(formula) })
    }

    /// The alignment in bytes of an element of all lanes, and its size in 64-bit words. Both suit every path.
    fn shape(self) -> (usize, usize) {
        let portable = self.count() * self.layout.limbs.len() * self.layout.word.bytes();
        let bytes = self.proved.paths().iter().map(|path| path.bytes()).fold(portable, usize::max);
        let vectors = self.proved.paths().iter().map(|path| path.isa().vector_bytes());
        let alignment = vectors.fold(8, usize::max).min(8 * self.count());
        (alignment, bytes.next_multiple_of(alignment) / 8)
    }

    /// The kernels of the NEON path, if there is one.
    fn neon(self) -> Option<&'a [ProvedCode<LaneKernel>]> {
        self.proved.paths().iter().find_map(|path| match path.code() {
            PathCode::Source(kernels) if path.isa() == Isa::Neon => Some(&kernels[..]),
            _ => None,
        })
    }

    /// `template` with `@N@` filled in.
    fn fill(self, template: &str) -> String {
        template.replace("@N@", &self.count().to_string())
    }

    /// The contract of a formula, which is worded alike for every path.
    fn describe(self, formula: &Formula) -> Result<Description, Error> {
        let mut description =
            describe_in(&Storage { lanes: self.count(), ..Storage::scalar(self.layout) }, formula)?;
        if CONVERSIONS.contains(&&*formula.name) {
            description.aliasing = "out may not overlap the input".to_owned();
        }
        Ok(description)
    }

    /// `template` with each line such as `@load@` replaced by what `contract` makes of that function's description.
    fn fill_contracts(
        self,
        template: &str,
        contract: impl Fn(&Description) -> String,
    ) -> Result<String, Error> {
        let mut built_in = self.proved.formulas().iter().take(CONVERSIONS.len() + OPERATIONS.len());
        built_in.try_fold(self.fill(template), |text, formula| {
            Ok(text.replace(&format!("@{}@\n", formula.name), &contract(&self.describe(formula)?)))
        })
    }

    /// The label of each path of a function.
    fn label(self) -> String {
        let (source, machine): (Vec<_>, Vec<_>) =
            self.proved.paths().iter().partition(|path| matches!(path.code(), PathCode::Source(_)));
        let proved =
            [("machine", machine), ("source", source)].into_iter().filter(|(_, paths)| !paths.is_empty());
        let proved = String::from_iter(proved.map(|(label, paths)| {
            format!(
                "{label} with {}; ",
                Vec::from_iter(paths.iter().map(|path| path.isa().name())).join(" or ")
            )
        }));
        if proved.is_empty() {
            "tested. It is a loop over the lanes.".to_owned()
        } else {
            proved + "else tested, as a loop over the lanes. The choice is tested."
        }
    }

    /// The mask of the bits of a condition that count.
    fn mask(self) -> String {
        format!("{:#x}", u32::MAX >> (32 - self.count()))
    }
}

impl<'a> Function<'a> {
    fn name(&self) -> &'a str {
        &self.formula.name
    }

    /// Whether it is one of the field's own operations.
    fn is_operation(&self) -> bool {
        OPERATIONS.contains(&self.name())
    }

    fn outputs(&self) -> &[Parameter<'a>] {
        &self.parameters[..self.formula.outputs.len()]
    }

    fn inputs(&self) -> &[Parameter<'a>] {
        &self.parameters[self.formula.outputs.len()..]
    }

    /// `wanted`, as the name of a variable beside the parameters.
    fn local(&self, wanted: &str) -> String {
        Scope::new(self.parameters.iter().map(|param| param.name)).claim(wanted)
    }
}

/// How generated code names a path.
pub fn path_name(isa: Isa) -> &'static str {
    match isa {
        Isa::Avx512Ifma => "avx512ifma",
        Isa::Avx512 => "avx512",
        Isa::Avx2 => "avx2",
        Isa::Sse2 => "sse2",
        Isa::Neon => "neon",
    }
}

/// The parameters of a path's function, under `names`. `declare` gives one of each type: a pointer to what is
/// written, a pointer to what is read, and a condition.
fn raw_parameters(formula: &Formula, names: &[String], declare: impl Fn(&str) -> [String; 3]) -> String {
    let inputs = formula.inputs.iter().map(|input| if input.kind == Kind::Condition { 2 } else { 1 });
    let kinds = formula.outputs.iter().map(|_| 0).chain(inputs);
    joined(kinds.zip(names).map(|(kind, name)| declare(name)[kind].clone()))
}

/// The names of the parameters of a path's function, and a scope in which they are taken.
fn raw_names(formula: &Formula) -> (Vec<String>, Scope) {
    let mut scope = Scope::new(["in"]);
    let name = |param: &Parameter| {
        // The field's macros are in capitals, and NEON's intrinsics start with `v`. None ends with `_`.
        let is_like_one = param.name.starts_with('v') || !param.name.contains(char::is_lowercase);
        let may_clash = is_like_one && param.name.contains('_') && !param.name.ends_with('_');
        scope.claim(&format!("{}{}", param.name, if may_clash { "_" } else { "" }))
    };
    (parameters(formula).iter().map(name).collect(), scope)
}

/// `template` with each of `@slice_add@` and `@slice_mul@` replaced by what `choose` makes of that name.
fn fill_rows(template: &str, choose: impl Fn(&str) -> String) -> String {
    ON_ROWS.iter().fold(template.to_owned(), |text, name| text.replace(&format!("@{name}@"), &choose(name)))
}

fn joined(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}
