//! X25519 and X448: one ladder, for both curves and for the lanes of vectors.

use limbsmith_checker::ProvedField;
use limbsmith_checker::program::{Callee, Data, ProvedProgram};
use limbsmith_ir::formula::Storage;
use limbsmith_ir::lanes::Isa;
use limbsmith_ir::{Formula, Layout};

use crate::words::{Kernels, Word};
use crate::{Family, Fields, Module, Use, programs};

const FUNCTIONS: &[&str] = &["from_bytes", "to_bytes", "invert"];

/// The ladder for one pair of keys.
pub const FAMILY: Family = Family {
    name: "x25519",
    uses: &[
        Use {
            field: X25519.field,
            functions: FUNCTIONS,
            formulas: "use ladder_step with a24 = 121665",
            ..Use::NOTHING
        },
        Use {
            field: X448.field,
            functions: FUNCTIONS,
            formulas: "use ladder_step with a24 = 39081",
            ..Use::NOTHING
        },
    ],
    algorithms: &[X25519.name, X25519.words, X448.name, X448.words],
    build: |fields| Ok(X25519.modules(fields)?.into_iter().chain(X448.modules(fields)?).collect()),
};

/// The ladder for many.
pub const MANY: Family = Family {
    name: "x25519_many",
    uses: &[Use { field: X25519.field, functions: &["batch_invert"], ..Use::NOTHING }],
    algorithms: &[LANE_FIELD, "x25519_many"],
    build: many,
};

const LANE_FIELD: &str = "curve25519_many";

/// The step's code for AVX2 barely fits Zen 3's cache of decoded instructions, and is a quarter slower if it does not. In
/// the formula's own order, or with a loop over two vectors, it does not. This is the fastest of 60 random orders.
const AVX2_ORDER: &[usize] = &[0, 1, 2, 3, 6, 4, 5, 18, 7, 8, 9, 19, 10, 20, 11, 13, 16, 17, 12, 14, 15];

/// Lean has its own constants, and links the program only to kernels that agree with them.
struct Curve {
    /// The folder of its programs.
    name: &'static str,
    /// The folder of the kernels that decode its inputs.
    words: &'static str,
    field: &'static str,
    bits: usize,
    cofactor_bits: usize,
}

const X25519: Curve =
    Curve { name: "x25519", words: "x25519_words", field: "curve25519", bits: 255, cofactor_bits: 3 };
const X448: Curve =
    Curve { name: "x448", words: "x448_words", field: "curve448", bits: 448, cofactor_bits: 2 };

impl Curve {
    /// The start of a goal of `Spec/Crypto/Programs/Ladder.lean`.
    fn goal(&self, variant: usize) -> Data {
        Data::new().number(variant).flag(self.name == X448.name)
    }

    fn rounds(&self, storage: &Storage, callees: &[Callee]) -> Result<ProvedProgram, String> {
        let goal = self
            .goal(0)
            .number(storage.lanes)
            .layout(&storage.inputs.layout)
            .flag(storage.inputs.interleaved);
        prove("rounds", &goal, callees)
    }

    fn function(&self, layout: &Layout, callees: &[Callee]) -> Result<ProvedProgram, String> {
        prove("function", &self.goal(1).layout(layout), callees)
    }

    fn modules(&self, fields: &Fields) -> Result<Vec<Module>, String> {
        let (field, bytes) = (fields.get(self.field)?, self.bits.div_ceil(8));
        let changes = Word::BitChanges { words: bytes / 8, low: self.cofactor_bits, high: self.bits - 1 };
        let words = Kernels::prove(self.words, &[changes, Word::LowBits { bytes, bits: self.bits }])?;
        let mut callees = Callee::of_field(self.field, field);
        callees.extend(words.callees(None));
        let rounds = self.rounds(&Storage::scalar(field.layout()), &callees)?;
        callees.push(Callee::program(&rounds));
        let both = [&rounds, &self.function(field.layout(), &callees)?];
        let mut modules = programs::modules(self.name, &[("portable", &both), ("adx", &both)])?;
        modules.extend(words.modules()?);
        Ok(modules)
    }
}

fn prove(name: &str, goal: &Data, callees: &[Callee]) -> Result<ProvedProgram, String> {
    ProvedProgram::new("ladder", name, goal, &Data::new(), callees).map_err(|why| why.to_string())
}

fn ladder_step(field: &ProvedField) -> Result<&Formula, String> {
    let mut formulas = field.formulas().iter().map(|formula| formula.kernel.formula());
    formulas.find(|formula| formula.name == "ladder_step").ok_or("the field has no ladder_step".into())
}

fn many(fields: &Fields) -> Result<Vec<Module>, String> {
    let (field, mut modules) = (fields.get(X25519.field)?, Vec::new());
    for (path, isa, lanes, order) in
        [("avx2", Isa::Avx2, 4, Some(AVX2_ORDER)), ("ifma", Isa::Avx512Ifma, 8, None)]
    {
        let functions = limbsmith::prove_lanes(field.layout(), lanes, isa, ladder_step(field)?, order);
        let functions = functions.map_err(|why| why.to_string())?;
        let step = functions.last().expect("the formula follows `load` and `store`");
        let rounds = X25519.rounds(step.storage(), &[Callee::formula(LANE_FIELD, step)])?;
        modules.extend(programs::modules("x25519_many", &[(path, &[&rounds])])?);

        let text = limbsmith_emit::crypto::field::lanes(LANE_FIELD, path, &functions)
            .map_err(|why| why.to_string())?;
        let images = functions.iter().map(|function| function.code().clone()).collect();
        modules.push(Module { algorithm: LANE_FIELD, path, text, images });
    }
    Ok(modules)
}
