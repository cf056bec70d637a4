//! The tables of the public-key algorithms, in cycles a call.

mod ec;
mod ed25519;
mod libcrypto;
mod maps;
mod operation;
mod rsa;
mod xdh;

use limbsmith_crypto::ec::Curve;

use self::operation::Operation;
use crate::Selection;

/// The operations that the geometric mean is taken over.
fn usual() -> Vec<Operation> {
    let mut rows = vec![xdh::x448(), ed25519::sign(), ed25519::verify()];
    rows.extend([Curve::P256, Curve::Secp256k1].into_iter().flat_map(ec::rows));
    rows.extend([ec::ecdh(Curve::P384), maps::hash_to_g1()]);
    rows.extend(rsa::rows());
    rows
}

fn further() -> Vec<Operation> {
    let mut rows = vec![xdh::x448_keygen(), ec::sign(Curve::P384), ec::verify(Curve::P384)];
    rows.extend(ec::rows(Curve::P521));
    rows
}

pub struct Tables([(&'static str, Vec<Operation>); 3]);

impl Tables {
    pub fn new() -> Self {
        Self([("X25519", xdh::x25519()), ("Other curves and RSA", usual()), ("Longer curves", further())])
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|(_, rows)| rows).map(|row| row.name.as_str()).chain([maps::SWIFT_EC])
    }

    pub fn print(self, selection: &Selection) -> Result<(), String> {
        let is_chosen = |name: &str| selection.has("public-key", name);
        for (title, mut rows) in self.0 {
            rows.retain(|row| is_chosen(&row.name));
            if !rows.is_empty() {
                println!("\n## {title}, in cycles\n");
                let timings = rows.into_iter().map(Operation::time);
                crate::summarize(&crate::table(timings, 0, selection.shows_all)?);
            }
        }
        if is_chosen(maps::SWIFT_EC) {
            println!("\n## Hashing to curves, in cycles\n");
            maps::compare()?;
        }
        Ok(())
    }
}
