//! Ed25519, and X25519 on its base point.

use dashu_int::{IBig, UBig};
use limbsmith_checker::program::{Callee, Data, ProvedProgram};
use limbsmith_checker::shipped::library_formula;
use limbsmith_ir::Formula;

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

const POINTS: &str = "edwards25519";
const WORDS: &str = "edwards25519_words";

/// The bits of a digit of a secret scalar. One more would nearly double the table, which has 78 KB.
const WINDOW: usize = 5;

/// The curve's constant. The checker links a program only to formulas that have its own.
const D: &str = "37095705934669439343138083508754565189542113879843219016388785533085940283555";

fn formulas(_: &UBig) -> Result<Vec<Formula>, String> {
    let constants = [D.parse::<IBig>().expect("it is a number")];
    let all = [
        ("completed_double", &[][..]),
        ("completed_add", &[]),
        ("completed_add_stored", &[]),
        ("completed_addend", &constants),
    ];
    all.iter()
        .map(|(name, constants)| library_formula(name, constants).map_err(|why| why.to_string()))
        .collect()
}

fn build(fields: &Fields) -> Result<Vec<Module>, String> {
    let field = fields.get("curve25519")?;
    let limbs = field.layout().limbs.len();
    let look_up = |entries, size| Word::Lookup { entries, size, first: 0, keeps: false };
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
        let (goal, plan) = (Data::new().number(number).layout(field.layout()), Data::new().number(WINDOW));
        let program = ProvedProgram::new("edwards", name, &goal, &plan, &callees);
        let program = program.map_err(|why| format!("{name}: {why}"))?;
        callees.push(Callee::program(&program));
        proved.push(program);
    }
    let proved = Vec::from_iter(&proved);
    let mut modules = programs::modules(POINTS, &[("adx", &proved), ("portable", &proved)])?;
    modules.extend(words.modules()?);
    Ok(modules)
}
