//! Keys of any algorithm, and their files.

use std::ffi::{c_char, c_int};

use library::ec::Curve;
use library::ffdhe::Group;
use library::keys::{Algorithm, Format, PrivateKey, PublicKey};

use crate::buffers::{deliver, input};
use crate::context::Context;
use crate::names::Numbers;
use crate::status::{Failure, Result, borrow, scrubbed, status};

pub type Private = Context<PrivateKey, 3072, 20>;
pub type Public = Context<PublicKey, 1024, 21>;

/// The stack that is wiped after work on a curve, after a key is made or written, and after an exponentiation.
/// `tests/c/crypto_key_stack.c` shows whether each is enough. Reading a file wipes for itself what goes deeper.
const CURVE_DEPTH: usize = 32 << 10;
pub const KEY_DEPTH: usize = 48 << 10;
const BIG_DEPTH: usize = 126 << 10;

pub const NUMBERS: Numbers<Algorithm, { Algorithm::ALL.len() }> = Numbers([
    (201, Algorithm::X25519),
    (202, Algorithm::X448),
    (203, Algorithm::Ed25519),
    (204, Algorithm::Ec(Curve::P256)),
    (205, Algorithm::Ec(Curve::P384)),
    (206, Algorithm::Ec(Curve::P521)),
    (207, Algorithm::Ec(Curve::Secp256k1)),
    (208, Algorithm::Rsa),
    (209, Algorithm::Ffdhe(Group::Ffdhe2048)),
    (210, Algorithm::Ffdhe(Group::Ffdhe3072)),
    (211, Algorithm::Ffdhe(Group::Ffdhe4096)),
    (212, Algorithm::Ffdhe(Group::Ffdhe6144)),
    (213, Algorithm::Ffdhe(Group::Ffdhe8192)),
]);

const BARE: c_int = 1;
const PEM: c_int = 16;

fn number(algorithm: Algorithm) -> c_int {
    NUMBERS.0.iter().find(|entry| entry.1 == algorithm).map_or(0, |entry| entry.0)
}

/// The structure, and whether it goes in PEM.
fn file_format(format: c_int) -> Result<(Format, bool)> {
    let structure = match format & !PEM {
        2 => Format::Pkcs8,
        3 => Format::Spki,
        4 => Format::Sec1,
        5 => Format::Pkcs1,
        _ => return Err(Failure::Unknown),
    };
    Ok((structure, format & PEM != 0))
}

/// Runs a body that computes with a private key, and wipes the stack that its algorithm takes.
pub unsafe fn with_private(key: *const Private, body: impl Fn(&PrivateKey) -> Result) -> c_int {
    match Private::get(key) {
        Ok(key @ (PrivateKey::Rsa(_) | PrivateKey::Ffdhe(_))) => scrubbed::<BIG_DEPTH>(|| body(key)),
        Ok(key) => scrubbed::<CURVE_DEPTH>(|| body(key)),
        Err(failure) => failure as c_int,
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_key_by_name(algorithm: *mut c_int, name: *const c_char) -> c_int {
    status(|| NUMBERS.by_name(algorithm, name))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_private_key_generate(key: *mut Private, algorithm: c_int) -> c_int {
    scrubbed::<KEY_DEPTH>(|| Private::init_large(key, || NUMBERS.algorithm(algorithm), PrivateKey::generate))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_private_key_init(
    key: *mut Private,
    bytes: *const u8,
    len: usize,
    algorithm: c_int,
) -> c_int {
    let arguments = || Ok((NUMBERS.algorithm(algorithm)?, input(bytes, len)?));
    scrubbed::<KEY_DEPTH>(|| {
        Private::init_large(key, arguments, |(kind, bytes)| PrivateKey::new(kind, bytes))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_private_key_decode(key: *mut Private, file: *const u8, len: usize) -> c_int {
    scrubbed::<KEY_DEPTH>(|| Private::init_large(key, || input(file, len), PrivateKey::decode))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_private_key_encode(
    key: *const Private,
    out: *mut u8,
    out_len: *mut usize,
    format: c_int,
) -> c_int {
    scrubbed::<KEY_DEPTH>(|| {
        let key = Private::get(key)?;
        if format == BARE {
            return deliver(key.as_bytes()?, out, out_len);
        }
        let (format, is_pem) = file_format(format)?;
        deliver(borrow(&if is_pem { key.to_pem(format) } else { key.to_der(format) })?.as_ref(), out, out_len)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_private_key_algorithm(key: *const Private) -> c_int {
    Private::get(key).map_or(0, |key| number(key.algorithm()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_public_key_derive(key: *mut Public, private_key: *const Private) -> c_int {
    let body = || Public::init_large(key, || Private::get(private_key), |private| Ok(private.public_key()));
    match Private::get(private_key) {
        Ok(PrivateKey::Ffdhe(_)) => scrubbed::<BIG_DEPTH>(body),
        _ => scrubbed::<CURVE_DEPTH>(body),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_public_key_init(
    key: *mut Public,
    bytes: *const u8,
    len: usize,
    algorithm: c_int,
) -> c_int {
    status(|| Public::init(key, || Ok(PublicKey::new(NUMBERS.algorithm(algorithm)?, input(bytes, len)?)?)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_public_key_decode(key: *mut Public, file: *const u8, len: usize) -> c_int {
    status(|| Public::init_large(key, || input(file, len), PublicKey::decode))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_public_key_encode(
    key: *const Public,
    out: *mut u8,
    out_len: *mut usize,
    format: c_int,
) -> c_int {
    status(|| {
        let key = Public::get(key)?;
        if format == BARE {
            return deliver(key.as_bytes()?, out, out_len);
        }
        let (format, is_pem) = file_format(format)?;
        deliver(borrow(&if is_pem { key.to_pem(format) } else { key.to_der(format) })?.as_ref(), out, out_len)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_public_key_algorithm(key: *const Public) -> c_int {
    Public::get(key).map_or(0, |key| number(key.algorithm()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_key_sign(
    key: *const Private,
    out: *mut u8,
    out_len: *mut usize,
    msg: *const u8,
    len: usize,
) -> c_int {
    with_private(key, |key| deliver(borrow(&key.sign(input(msg, len)?))?.as_ref(), out, out_len))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_key_verify(
    key: *const Public,
    signature: *const u8,
    signature_len: usize,
    msg: *const u8,
    len: usize,
) -> c_int {
    status(|| Ok(Public::get(key)?.verify(input(msg, len)?, input(signature, signature_len)?)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_key_agree(
    key: *const Private,
    out: *mut u8,
    out_len: *mut usize,
    peer: *const Public,
) -> c_int {
    with_private(key, |key| deliver(borrow(&key.agree(Public::get(peer)?))?.as_ref(), out, out_len))
}
