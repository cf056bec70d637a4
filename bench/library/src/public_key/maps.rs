//! Hashing to curves.

use std::hint::black_box;

use limbsmith_crypto::hash_to_curve::{self, Suite};
use limbsmith_crypto::provider::Primitive;

use super::operation::{Operation, message};
use crate::row::put;

/// The name that chooses the table of [`compare`].
pub const SWIFT_EC: &str = "swiftec";

const DOMAIN: &[u8] = b"Limbsmith's benchmark of hashing to curves, version 1";

/// Limbsmith inverts and encodes its point. blst leaves its own in Jacobian coordinates, which saves it that.
pub fn hash_to_g1() -> Operation {
    // The output has room for a point, and is read and written through aligned copies.
    let blst = |message: &[u8; 32], out: &mut [u8]| unsafe {
        let (mut point, none) = (blst::blst_p1::default(), std::ptr::null());
        blst::blst_hash_to_g1(
            &mut point,
            message.as_ptr(),
            message.len(),
            DOMAIN.as_ptr(),
            DOMAIN.len(),
            none,
            0,
        );
        out.as_mut_ptr().cast::<blst::blst_p1>().write_unaligned(point);
    };
    let compress = |out: &mut [u8]| unsafe {
        let point = out.as_ptr().cast::<blst::blst_p1>().read_unaligned();
        out.fill(0);
        blst::blst_p1_compress(out.as_mut_ptr(), &point);
    };
    Operation::new("hash-to-g1", Primitive::Bls12_381)
        .with("limbsmith", |message, out| {
            put(out, hash_to_curve::hash(Suite::Bls12381G1, message, DOMAIN).unwrap().compressed())
        })
        .with("blst", blst)
        .converted_by(compress)
}

/// Prints SwiftEC, with each kind of Legendre symbol, beside the uniform suites of RFC 9380.
pub fn compare() -> Result<(), String> {
    println!(
        "| Curve | Path | RFC 9380 | SwiftEC, division steps | SwiftEC, exponentiation |\n|---|---|--:|--:|--:|"
    );
    let curves = [
        ("P-256", Primitive::P256, Suite::P256, Some(Suite::P256SwiftEc)),
        ("secp256k1", Primitive::Secp256k1, Suite::Secp256k1, Some(Suite::Secp256k1SwiftEc)),
        ("BLS12-381 G1", Primitive::Bls12_381, Suite::Bls12381G1, Some(Suite::Bls12381G1SwiftEc)),
        ("P-384", Primitive::P384, Suite::P384, None),
        ("P-521", Primitive::P521, Suite::P521, None),
        ("edwards25519", Primitive::Curve25519, Suite::Edwards25519, None),
    ];
    for (curve, primitive, standard, swift) in curves {
        let by_steps = |suite, message: &[u8; 32]| hash_to_curve::hash(suite, message, DOMAIN).unwrap();
        let by_powers =
            |suite, message: &[u8; 32]| hash_to_curve::hash_with_powers(suite, message, DOMAIN).unwrap();
        let mut row = Operation::new(curve, primitive)
            .with("standard", move |message, _| _ = black_box(by_steps(standard, message)));
        if let Some(swift) = swift {
            if by_steps(swift, &message(0)).compressed() != by_powers(swift, &message(0)).compressed() {
                return Err(format!("the two kinds of symbol give different points on {curve}"));
            }
            row = row
                .with("steps", move |message, _| _ = black_box(by_steps(swift, message)))
                .with("powers", move |message, _| _ = black_box(by_powers(swift, message)));
        }
        let cycles = row.cycles()?;
        let cell = |index| cycles.get(index).map_or("-".into(), |cycles: &f64| format!("{cycles:.0}"));
        println!("| {curve} | {} | {} | {} | {} |", primitive.path(), cell(0), cell(1), cell(2));
    }
    Ok(())
}
