//! Hashing to curves.

use std::ffi::{c_char, c_int};

use library::hash_to_curve::{self, Suite};

use crate::buffers::{Output, input};
use crate::names::Numbers;
use crate::status::{Failure, require, scrubbed, status};

/// The bytes of the stack that a hash may leave secrets in.
const DEPTH: usize = 16384;

const NUMBERS: Numbers<Suite, { Suite::ALL.len() }> = Numbers([
    (301, Suite::P256),
    (302, Suite::P256NonUniform),
    (303, Suite::P384),
    (304, Suite::P384NonUniform),
    (305, Suite::P521),
    (306, Suite::P521NonUniform),
    (307, Suite::Secp256k1),
    (308, Suite::Secp256k1NonUniform),
    (309, Suite::Edwards25519),
    (310, Suite::Edwards25519NonUniform),
    (311, Suite::Bls12381G1),
    (312, Suite::Bls12381G1NonUniform),
    (313, Suite::P256SwiftEc),
    (314, Suite::Secp256k1SwiftEc),
    (315, Suite::Bls12381G1SwiftEc),
]);

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hash_to_curve_by_name(suite: *mut c_int, name: *const c_char) -> c_int {
    status(|| NUMBERS.by_name(suite, name))
}

#[unsafe(no_mangle)]
extern "C" fn limbsmith_hash_to_curve_len(suite: c_int) -> usize {
    NUMBERS.algorithm(suite).map_or(0, |suite| 2 * suite.coordinate_len())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hash_to_curve(
    out: *mut u8,
    out_len: usize,
    msg: *const u8,
    len: usize,
    domain: *const u8,
    domain_len: usize,
    suite: c_int,
) -> c_int {
    scrubbed::<DEPTH>(|| {
        let point =
            hash_to_curve::hash(NUMBERS.algorithm(suite)?, input(msg, len)?, input(domain, domain_len)?)?;
        require(out_len == 2 * point.x().len(), Failure::Length)?;
        let (x, y) = Output::new(out, out_len)?.into_slice().split_at_mut(out_len / 2);
        x.copy_from_slice(point.x());
        y.copy_from_slice(point.y());
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hash_to_curve_compressed(
    out: *mut u8,
    out_len: usize,
    msg: *const u8,
    len: usize,
    domain: *const u8,
    domain_len: usize,
    suite: c_int,
) -> c_int {
    scrubbed::<DEPTH>(|| {
        let point =
            hash_to_curve::hash(NUMBERS.algorithm(suite)?, input(msg, len)?, input(domain, domain_len)?)?;
        Output::new(out, out_len)?.write(point.compressed())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_expand_message_xmd(
    out: *mut u8,
    out_len: usize,
    msg: *const u8,
    len: usize,
    domain: *const u8,
    domain_len: usize,
    hash: c_int,
) -> c_int {
    scrubbed::<6144>(|| {
        let (message, domain, out) =
            (input(msg, len)?, input(domain, domain_len)?, Output::new(out, out_len)?);
        out.apart_from(message)?;
        out.apart_from(domain)?;
        Ok(hash_to_curve::expand_message_xmd(
            crate::hash::algorithm(hash)?,
            message,
            domain,
            out.into_slice(),
        )?)
    })
}
