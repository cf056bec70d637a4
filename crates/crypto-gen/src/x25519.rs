//! X25519 and X448.

use crate::{Family, Use};

const FUNCTIONS: &[&str] = &["from_bytes", "to_bytes", "invert"];

pub const FAMILY: Family = Family {
    name: "x25519",
    uses: &[
        Use {
            field: "curve25519",
            functions: FUNCTIONS,
            formulas: "use ladder_step with a24 = 121665",
            ..Use::NOTHING
        },
        Use {
            field: "curve448",
            functions: FUNCTIONS,
            formulas: "use ladder_step with a24 = 39081",
            ..Use::NOTHING
        },
    ],
    algorithms: &[],
    build: |_| Ok(Vec::new()),
};
