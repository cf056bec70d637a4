//! Multiplications on P-256, P-384, P-521 and secp256k1. Mirrors `Wire/Crypto/Programs/Weierstrass.lean`.

use dashu_int::{IBig, UBig};
use limbsmith_checker::program::{Callee, Data, ProvedProgram};
use limbsmith_checker::shipped::library_formula;
use limbsmith_ir::Formula;

use crate::words::{Kernels, Word};
use crate::{Family, Fields, Module, Use, programs};

const BASE: &[&str] = &["from_bytes_be", "to_bytes_be", "invert", "sqrt"];
const SCALAR: &[&str] = &["from_bytes_be", "to_bytes_be", "invert"];

pub const FAMILY: Family = Family {
    name: "weierstrass",
    uses: &[
        Use { field: "p256", functions: BASE, built: |_| CURVES[0].formulas(), ..Use::NOTHING },
        Use { field: "p384", functions: BASE, built: |_| CURVES[1].formulas(), ..Use::NOTHING },
        Use { field: "p521", functions: BASE, built: |_| CURVES[2].formulas(), ..Use::NOTHING },
        Use { field: "secp256k1", functions: BASE, built: |_| CURVES[3].formulas(), ..Use::NOTHING },
        Use { field: "p256_scalar", functions: SCALAR, ..Use::NOTHING },
        Use { field: "p384_scalar", functions: SCALAR, ..Use::NOTHING },
        Use { field: "p521_scalar", functions: SCALAR, ..Use::NOTHING },
        Use { field: "secp256k1_scalar", functions: SCALAR, ..Use::NOTHING },
    ],
    algorithms: &["p256_points", "p384_points", "p521_points", "secp256k1_points", WORDS],
    build,
};

const WORDS: &str = "weierstrass_words";

/// The bits of a digit, for a point that is not the generator.
const WINDOW: usize = 5;

/// The words and bits of each half that the endomorphism splits a scalar into.
const HALF: (usize, usize) = (3, 130);

/// Lean has the constants too. A program does not link with a formula that has others.
struct Curve {
    field: &'static str,
    folder: &'static str,
    bits: usize,
    /// The bits of a digit for the generator. One more nearly doubles the table.
    fixed_window: usize,
    b: &'static str,
    /// The factor of x in the endomorphism, if a is 0. If there is none, a is -3.
    beta: Option<&'static str>,
}

const CURVES: [Curve; 4] = [
    Curve {
        field: "p256",
        folder: "p256_points",
        bits: 256,
        fixed_window: 6,
        b: "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b",
        beta: None,
    },
    Curve {
        field: "p384",
        folder: "p384_points",
        bits: 384,
        fixed_window: 4,
        b: "b3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef",
        beta: None,
    },
    Curve {
        field: "p521",
        folder: "p521_points",
        bits: 521,
        fixed_window: 4,
        b: "51953eb9618e1c9a1f929a21a0b68540eea2da725b99b315f3b8b489918ef109e1\
            56193951ec7e937b1652c0bd3bb1bf073573df883d2c34f1ef451fd46b503f00",
        beta: None,
    },
    Curve {
        field: "secp256k1",
        folder: "secp256k1_points",
        bits: 256,
        fixed_window: 6,
        b: "7",
        beta: Some("7ae96a2b657c07106e64479eac3434e99cf0497512f58995c1396c28719501ee"),
    },
];

impl Curve {
    fn formulas(&self) -> Result<Vec<Formula>, String> {
        let a = if self.beta.is_some() { "a0" } else { "am3" };
        let (double, complete) = (format!("double_{a}"), format!("add_complete_{a}"));
        let plain =
            ["add", "add_affine", "add_same_z", "correction", "lift", "projective", "rescale", &double];
        let split = self.beta.into_iter().flat_map(|beta| [("image", Some(beta)), ("third", None)]);
        let bind = |(name, constant): (&str, Option<&str>)| {
            let constant =
                constant.map(|hex| IBig::from(UBig::from_str_radix(hex, 16).expect("it is in hex")));
            library_formula(&format!("point_{name}"), constant.as_slice()).map_err(|why| why.to_string())
        };
        let all = plain.into_iter().map(|name| (name, None)).chain([(&*complete, Some(self.b))]);
        all.chain(split).map(bind).collect()
    }

    /// The look-ups and digits of its programs. An element has as many words as a scalar.
    fn words(&self) -> Vec<Word> {
        let words = self.bits.div_ceil(64);
        let lookup = |window: usize, coordinates| Word::Lookup {
            entries: 1 << (window - 1),
            size: coordinates * words,
            first: 0,
            keeps: false,
        };
        let digits = |(words, bits): (_, usize), window| Word::OddDigits {
            words,
            window,
            count: bits.div_ceil(window),
        };
        let mut all = vec![
            lookup(WINDOW, 3),
            lookup(self.fixed_window, 2),
            digits((words, self.bits), WINDOW),
            digits((words, self.bits), self.fixed_window),
            Word::Digits { words, window: 1, count: 1 },
        ];
        all.extend(self.beta.map(|_| digits(HALF, WINDOW)));
        all
    }
}

fn build(fields: &Fields) -> Result<Vec<Module>, String> {
    let mut words = Vec::from_iter(CURVES.iter().flat_map(Curve::words));
    words.sort_by_key(|word| word.name());
    words.dedup_by_key(|word| word.name());
    let words = Kernels::prove(WORDS, &words)?;
    let mut modules = words.modules()?;
    for (number, curve) in CURVES.iter().enumerate() {
        let field = fields.get(curve.field)?;
        let mut callees = [Callee::of_field(curve.field, field), words.callees(None)].concat();
        let plans = [
            ("multiply", WINDOW),
            ("multiply_vartime", WINDOW),
            ("multiply_generator", curve.fixed_window),
            ("multiply_generator_vartime", curve.fixed_window),
            ("combine_vartime", WINDOW),
            ("combine_split_vartime", WINDOW),
        ];
        let unused = if curve.beta.is_some() { "combine_vartime" } else { "combine_split_vartime" };
        let mut proved = Vec::new();
        for (kind, (name, window)) in plans.into_iter().enumerate().filter(|(_, plan)| plan.0 != unused) {
            let goal = Data::new().number(number).layout(field.layout()).number(kind);
            let program =
                ProvedProgram::new("weierstrass", name, &goal, &Data::new().number(window), &callees)
                    .map_err(|why| format!("{}: {why}", curve.field))?;
            callees.push(Callee::program(&program));
            proved.push(program);
        }
        let proved = Vec::from_iter(&proved);
        modules.extend(programs::modules(curve.folder, &[("adx", &proved), ("portable", &proved)])?);
    }
    Ok(modules)
}
