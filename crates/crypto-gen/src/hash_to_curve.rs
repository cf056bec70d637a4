//! Hashing to curves.

use crate::{Family, Use};

/// The maps call `root_power`, which `sqrt` brings with it.
const FUNCTIONS: &[&str] =
    &["from_bytes_be", "from_bytes_wide_be", "to_bytes_be", "invert", "is_odd", "sqrt"];
/// For SwiftEC.
const SYMBOL: &[&str] = &["is_square"];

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
    algorithms: &[],
    build: |_| Ok(Vec::new()),
};
