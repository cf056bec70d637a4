//! The library's fields. Each has the functions and formulas that some family uses, and no others.

use std::sync::OnceLock;

use dashu_int::UBig;
use limbsmith::{Field, Formulas, Prime, TuningChoice};
use limbsmith_checker::ProvedField;
use limbsmith_emit::crypto::field as printer;
use limbsmith_ir::Formula;

use crate::{FAMILIES, Module};

/// The name of each field's prime, and the curve whose path it takes.
pub const FIELDS: [(&str, &str); 12] = [
    ("curve25519", "curve25519"),
    ("curve25519_scalar", "curve25519"),
    ("curve448", "curve448"),
    ("p256", "p256"),
    ("p256_scalar", "p256"),
    ("p384", "p384"),
    ("p384_scalar", "p384"),
    ("p521", "p521"),
    ("p521_scalar", "p521"),
    ("secp256k1", "secp256k1"),
    ("secp256k1_scalar", "secp256k1"),
    ("bls12_381", "bls12_381"),
];

/// The shipped tuning of this field is slower on Zen 3 than no tuning.
const UNTUNED: &str = "p521";

/// What a family calls of one field, besides the [basic operations](printer::BASIC).
pub struct Use {
    /// One of [`FIELDS`].
    pub field: &'static str,
    /// The names of operations and routines.
    pub functions: &'static [&'static str],
    /// The text of a formulas file, or nothing.
    pub formulas: &'static str,
    /// Further formulas, given the prime.
    pub built: fn(&UBig) -> Result<Vec<Formula>, String>,
}

impl Use {
    /// What a declaration leaves out.
    pub const NOTHING: Self = Self { field: "", functions: &[], formulas: "", built: |_| Ok(Vec::new()) };

    fn all_formulas(&self, prime: &UBig) -> Result<Vec<Formula>, String> {
        let mut formulas = (self.built)(prime)?;
        if !self.formulas.is_empty() {
            let read =
                Formulas::from_text(self.formulas).definitions(prime).map_err(|why| why.to_string())?;
            formulas.extend(read.into_iter().map(|definition| definition.formula));
        }
        Ok(formulas)
    }
}

/// Proves each field when it is first asked for.
#[derive(Default)]
pub struct Fields([OnceLock<Result<ProvedField, String>>; FIELDS.len()]);

impl Fields {
    /// The field of this name.
    pub fn get(&self, name: &str) -> Result<&ProvedField, String> {
        let place = FIELDS.iter().position(|&(known, _)| known == name);
        let proved = self.0[place.ok_or(format!("there is no field `{name}`"))?].get_or_init(|| prove(name));
        proved.as_ref().map_err(|why| format!("the field {name}: {why}"))
    }

    /// The files of one of [`FIELDS`], with its `mod.rs`.
    pub fn modules(&self, (name, curve): (&'static str, &str)) -> Result<Vec<Module>, String> {
        let field = self.get(name)?;
        let kernels = field.kernels().filter_map(|function| Some(function.machine.as_ref()?.code()));
        let formulas = field.formulas().iter().filter_map(|formula| Some(formula.machine.as_ref()?.code()));
        let module = |path, text: Result<String, limbsmith_emit::Error>, images| {
            Ok(Module { algorithm: name, path, text: text.map_err(|why| why.to_string())?, images })
        };
        Result::from_iter([
            module("portable", printer::portable(name, field), Vec::new()),
            module("adx", printer::adx(name, field), kernels.chain(formulas).cloned().collect()),
            module("mod", Ok(printer::binding(name, curve, field)), Vec::new()),
        ])
    }
}

fn prove(name: &str) -> Result<ProvedField, String> {
    let prime: Prime = name.parse().map_err(|why: limbsmith::Error| why.to_string())?;
    let (mut functions, mut formulas) = (Vec::from(printer::BASIC), Vec::new());
    for used in FAMILIES.iter().flat_map(|family| family.uses).filter(|used| used.field == name) {
        functions.extend(used.functions);
        formulas.extend(used.all_formulas(prime.value())?);
    }
    // The files do not depend on the order of the families, and two of them may share a formula.
    functions.sort_unstable();
    formulas.sort_by(|first, second| first.name.cmp(&second.name));
    formulas.dedup();
    let tuning = if name == UNTUNED { TuningChoice::None } else { TuningChoice::Shipped };
    let field = Field::prove_part(prime, tuning, &functions, formulas).map_err(|why| why.to_string())?;
    if field.is_proved_prime() { Ok(field) } else { Err("its modulus is not proved to be prime".into()) }
}
