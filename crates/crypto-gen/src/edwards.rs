//! Ed25519, and X25519 and X448 on their base points.

use dashu_int::{IBig, UBig};
use limbsmith_checker::program::{Callee, Data, ProvedProgram};
use limbsmith_checker::shipped::library_formula;
use limbsmith_ir::{Formula, Layout};

use crate::words::{Kernels, Word};
use crate::{Family, Fields, Module, Use, programs};

pub const FAMILY: Family = Family {
    name: "ed25519",
    uses: &[
        Use {
            field: "curve25519",
            functions: &["from_bytes", "to_bytes", "invert"],
            built: formulas,
            ..Use::NOTHING
        },
        Use {
            field: "curve25519_scalar",
            functions: &["from_bytes", "from_bytes_wide", "to_bytes"],
            ..Use::NOTHING
        },
    ],
    algorithms: &[POINTS, WORDS],
    build,
};

/// The public keys of X448.
pub const X448: Family = Family {
    name: X448_BASE,
    uses: &[Use {
        field: "curve448",
        functions: &["to_bytes", "invert"],
        built: |_| library_formulas(&[("untwisted_double", &[]), ("untwisted_add_stored", &[])]),
        ..Use::NOTHING
    }],
    algorithms: &[X448_BASE, X448_WORDS],
    build: x448,
};

const POINTS: &str = "edwards25519";
const WORDS: &str = "edwards25519_words";
const X448_BASE: &str = "x448_base";
const X448_WORDS: &str = "x448_base_words";

/// The bits of a digit of a secret scalar. One more would nearly double the tables, which have 78 and 81 KB.
const WINDOW: usize = 5;

/// The digits that share a row of X448's table. The checker links its program only to a kernel with its own count.
const PASSES: usize = 3;

/// The curve's constant. The checker links a program only to formulas that have its own.
const D: &str = "37095705934669439343138083508754565189542113879843219016388785533085940283555";

fn formulas(_: &UBig) -> Result<Vec<Formula>, String> {
    let constants = [D.parse::<IBig>().expect("it is a number")];
    library_formulas(&[
        ("completed_double", &[]),
        ("completed_add", &[]),
        ("completed_add_stored", &[]),
        ("completed_addend", &constants),
    ])
}

fn library_formulas(all: &[(&str, &[IBig])]) -> Result<Vec<Formula>, String> {
    all.iter()
        .map(|(name, constants)| library_formula(name, constants).map_err(|why| why.to_string()))
        .collect()
}

fn look_up(entries: usize, size: usize) -> Word {
    Word::Lookup { entries, size, first: 0, keeps: false }
}

/// Proves the goal that has this number in `Wire/Crypto/Programs/Edwards.lean`.
fn prove(name: &str, number: usize, layout: &Layout, callees: &[Callee]) -> Result<ProvedProgram, String> {
    let (goal, plan) = (Data::new().number(number).layout(layout), Data::new().number(WINDOW));
    ProvedProgram::new("edwards", name, &goal, &plan, callees).map_err(|why| format!("{name}: {why}"))
}

fn build(fields: &Fields) -> Result<Vec<Module>, String> {
    let field = fields.get("curve25519")?;
    let limbs = field.layout().limbs.len();
    let words = Kernels::prove(
        WORDS,
        &[
            Word::OddDigits { words: 4, window: WINDOW, count: 255usize.div_ceil(WINDOW) },
            Word::Digits { words: 4, window: 1, count: 1 },
            look_up(2, 4 * limbs),
            look_up(1 << (WINDOW - 1), 3 * limbs),
        ],
    )?;
    let mut callees = Callee::of_field("curve25519", field);
    callees.extend(words.callees(None));

    let mut proved = Vec::new();
    for (number, name) in ["base", "x25519_base", "combination_vartime"].into_iter().enumerate() {
        let program = prove(name, number, field.layout(), &callees)?;
        callees.push(Callee::program(&program));
        proved.push(program);
    }
    let proved = Vec::from_iter(&proved);
    let mut modules = programs::modules(POINTS, &[("adx", &proved), ("portable", &proved)])?;
    modules.extend(words.modules()?);
    Ok(modules)
}

fn x448(fields: &Fields) -> Result<Vec<Module>, String> {
    let field = fields.get("curve448")?;
    let count = 448usize.div_ceil(WINDOW).next_multiple_of(PASSES);
    let digits = Word::OddDigits { words: 7, window: WINDOW, count };
    let words =
        Kernels::prove(X448_WORDS, &[digits, look_up(1 << (WINDOW - 1), 3 * field.layout().limbs.len())])?;
    let mut callees = Callee::of_field("curve448", field);
    callees.extend(words.callees(None));

    let program = prove("public_key", 3, field.layout(), &callees)?;
    let mut modules = programs::modules(X448_BASE, &[("adx", &[&program]), ("portable", &[&program])])?;
    modules.extend(words.modules()?);
    Ok(modules)
}
