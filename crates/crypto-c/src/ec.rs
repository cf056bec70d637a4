//! ECDH and ECDSA.

use std::ffi::{c_char, c_int};

use library::ec::{Curve, PrivateKey, PublicKey, Signature};

use crate::buffers::{Output, deliver, input};
use crate::hash::algorithm;
use crate::names::Numbers;
use crate::status::{Failure, Result, require, scrubbed, status};

/// The stack below a call that may hold copies of a key, a nonce or a shared secret.
const DEPTH: usize = 32 << 10;

pub const NUMBERS: Numbers<Curve, { Curve::ALL.len() }> =
    Numbers([(204, Curve::P256), (205, Curve::P384), (206, Curve::P521), (207, Curve::Secp256k1)]);

unsafe fn private(key: *const u8, len: usize, curve: c_int) -> Result<PrivateKey> {
    Ok(PrivateKey::new(NUMBERS.algorithm(curve)?, input(key, len)?)?)
}

unsafe fn public(key: *const u8, len: usize, curve: c_int) -> Result<PublicKey> {
    Ok(PublicKey::new(NUMBERS.algorithm(curve)?, input(key, len)?)?)
}

unsafe fn signature(sig: *const u8, len: usize, curve: c_int) -> Result<Signature> {
    Ok(Signature::new(NUMBERS.algorithm(curve)?, input(sig, len)?)?)
}

/// The length picks the encoding.
unsafe fn write_point(out: *mut u8, len: usize, key: &PublicKey) -> Result {
    let out = Output::new(out, len)?;
    if len == key.as_bytes().len() { out.write(key.as_bytes()) } else { out.write(&key.to_compressed()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_curve_by_name(curve: *mut c_int, name: *const c_char) -> c_int {
    status(|| NUMBERS.by_name(curve, name))
}

#[unsafe(no_mangle)]
extern "C" fn limbsmith_curve_scalar_len(curve: c_int) -> usize {
    NUMBERS.algorithm(curve).map_or(0, Curve::scalar_len)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ec_generate(out: *mut u8, out_len: usize, curve: c_int) -> c_int {
    scrubbed::<DEPTH>(|| {
        Output::new(out, out_len)?.write(PrivateKey::generate(NUMBERS.algorithm(curve)?)?.as_bytes())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ec_public_key(
    out: *mut u8,
    out_len: usize,
    key: *const u8,
    key_len: usize,
    curve: c_int,
) -> c_int {
    scrubbed::<DEPTH>(|| write_point(out, out_len, &private(key, key_len, curve)?.public_key()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ec_convert(
    out: *mut u8,
    out_len: usize,
    public_key: *const u8,
    public_len: usize,
    curve: c_int,
) -> c_int {
    status(|| write_point(out, out_len, &public(public_key, public_len, curve)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ecdh(
    out: *mut u8,
    out_len: usize,
    key: *const u8,
    key_len: usize,
    peer: *const u8,
    peer_len: usize,
    curve: c_int,
) -> c_int {
    scrubbed::<DEPTH>(|| {
        let shared = private(key, key_len, curve)?.agree(&public(peer, peer_len, curve)?)?;
        Output::new(out, out_len)?.write(shared.as_ref())
    })
}

macro_rules! signers {
    ($($name:ident => $sign:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(
            out: *mut u8,
            out_len: usize,
            msg: *const u8,
            len: usize,
            key: *const u8,
            key_len: usize,
            hash: c_int,
            curve: c_int,
        ) -> c_int {
            let sign: fn(&PrivateKey, _, &[u8]) -> std::result::Result<Signature, library::Error> = $sign;
            scrubbed::<DEPTH>(|| {
                let signature = sign(&private(key, key_len, curve)?, algorithm(hash)?, input(msg, len)?)?;
                Output::new(out, out_len)?.write(signature.as_bytes())
            })
        }
    )*};
}

signers! {
    limbsmith_ecdsa_sign => PrivateKey::sign;
    limbsmith_ecdsa_sign_deterministic => |key, hash, message| Ok(key.sign_deterministic(hash, message));
    limbsmith_ecdsa_sign_digest => PrivateKey::sign_digest;
    limbsmith_ecdsa_sign_digest_deterministic => PrivateKey::sign_digest_deterministic;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ecdsa_verify(
    sig: *const u8,
    sig_len: usize,
    msg: *const u8,
    len: usize,
    public_key: *const u8,
    public_len: usize,
    hash: c_int,
    curve: c_int,
) -> c_int {
    status(|| {
        let key = public(public_key, public_len, curve)?;
        Ok(key.verify(algorithm(hash)?, input(msg, len)?, &signature(sig, sig_len, curve)?)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ecdsa_verify_digest(
    sig: *const u8,
    sig_len: usize,
    digest: *const u8,
    len: usize,
    public_key: *const u8,
    public_len: usize,
    curve: c_int,
) -> c_int {
    status(|| {
        let key = public(public_key, public_len, curve)?;
        Ok(key.verify_digest(input(digest, len)?, &signature(sig, sig_len, curve)?)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ecdsa_check_low_s(sig: *const u8, sig_len: usize, curve: c_int) -> c_int {
    status(|| require(signature(sig, sig_len, curve)?.is_low_s(), Failure::Unauthentic))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ecdsa_to_der(
    out: *mut u8,
    out_len: *mut usize,
    sig: *const u8,
    sig_len: usize,
    curve: c_int,
) -> c_int {
    status(|| deliver(&signature(sig, sig_len, curve)?.to_der(), out, out_len))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ecdsa_from_der(
    out: *mut u8,
    out_len: usize,
    der: *const u8,
    der_len: usize,
    curve: c_int,
) -> c_int {
    status(|| {
        let signature = Signature::from_der(NUMBERS.algorithm(curve)?, input(der, der_len)?)?;
        Output::new(out, out_len)?.write(signature.as_bytes())
    })
}
