//! Hashing to curves.

use limbsmith_checker::program::{Callee, Data, ProvedProgram};

use crate::{Family, Fields, Module, Use, programs};

/// The maps call `root_power`, which `sqrt` brings with it.
const FUNCTIONS: &[&str] =
    &["from_bytes_be", "from_bytes_wide_be", "to_bytes_be", "invert", "is_odd", "sqrt"];
/// For SwiftEC.
const SYMBOL: &[&str] = &["is_square"];

const POINTS: &str = "bls12_381_points";
/// RFC 9380's `h_eff`, which takes every point of BLS12-381 into G1.
const MULTIPLIER: u64 = 0xd201_0000_0001_0001;

pub const FAMILY: Family = Family {
    name: "hash_to_curve",
    uses: &[
        Use { field: "curve25519", functions: FUNCTIONS, ..Use::NOTHING },
        Use { field: "p256", functions: FUNCTIONS, ..Use::NOTHING },
        Use { field: "p256", functions: SYMBOL, ..Use::NOTHING },
        Use { field: "p384", functions: FUNCTIONS, ..Use::NOTHING },
        Use { field: "p521", functions: FUNCTIONS, ..Use::NOTHING },
        Use { field: "secp256k1", functions: FUNCTIONS, ..Use::NOTHING },
        Use { field: "secp256k1", functions: SYMBOL, ..Use::NOTHING },
        Use { field: "bls12_381", functions: FUNCTIONS, ..Use::NOTHING },
        Use {
            field: "bls12_381",
            functions: SYMBOL,
            formulas: "use jacobian_double_a0; use jacobian_add",
            ..Use::NOTHING
        },
    ],
    algorithms: &[POINTS],
    build,
};

fn build(fields: &Fields) -> Result<Vec<Module>, String> {
    let field = fields.get("bls12_381")?;
    let bits = Vec::from_iter((0..u64::BITS as usize).rev().filter(|bit| MULTIPLIER >> bit & 1 == 1));
    let gaps = bits.windows(2).map(|pair| pair[0] - pair[1]);
    let plan = gaps.fold(Data::new().number(bits.len() - 1), Data::number);
    let goal = Data::new().layout(field.layout()).natural(&MULTIPLIER.into());
    let program =
        ProvedProgram::new("cofactor", "clear_cofactor", &goal, &plan, &Callee::of_field("bls12_381", field))
            .map_err(|why| why.to_string())?;
    programs::modules(POINTS, &[("adx", &[&program]), ("portable", &[&program])])
}
