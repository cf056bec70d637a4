//! Ed25519.

use std::ffi::c_int;

use library::ed25519::{self, PRIVATE_KEY_LEN, PUBLIC_KEY_LEN, PrivateKey, PublicKey, SIGNATURE_LEN};

use crate::buffers::{Output, input};
use crate::status::{Failure, or_abort, require, scrubbed, status};

type Context = crate::context::Context<PrivateKey, 64, 30>;

/// More than the stack that making a key and signing take.
const DEPTH: usize = 8192;

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ed25519_generate(seed: *mut u8) -> c_int {
    scrubbed::<DEPTH>(|| Output::new(seed, PRIVATE_KEY_LEN)?.write(PrivateKey::generate()?.as_bytes()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ed25519_public_key(out: *mut u8, seed: *const u8) {
    or_abort(|| {
        let (out, seed) = (Output::new(out, PUBLIC_KEY_LEN)?, input(seed, PRIVATE_KEY_LEN)?);
        let result = scrubbed::<DEPTH>(|| out.write(PrivateKey::new(seed)?.public_key().as_bytes()));
        require(result == 0, Failure::Internal)
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ed25519_sign(
    sig: *mut u8,
    msg: *const u8,
    len: usize,
    seed: *const u8,
) -> c_int {
    scrubbed::<DEPTH>(|| {
        Output::new(sig, SIGNATURE_LEN)?
            .write(&PrivateKey::new(input(seed, PRIVATE_KEY_LEN)?)?.sign(input(msg, len)?))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ed25519_init(ctx: *mut Context, seed: *const u8) -> c_int {
    scrubbed::<DEPTH>(|| Context::init(ctx, || Ok(PrivateKey::new(input(seed, PRIVATE_KEY_LEN)?)?)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ed25519_sign_with(
    ctx: *const Context,
    sig: *mut u8,
    msg: *const u8,
    len: usize,
) -> c_int {
    scrubbed::<DEPTH>(|| Output::new(sig, SIGNATURE_LEN)?.write(&Context::get(ctx)?.sign(input(msg, len)?)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ed25519_check_key(public_key: *const u8) -> c_int {
    status(|| Ok(PublicKey::new(input(public_key, PUBLIC_KEY_LEN)?).map(drop)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_ed25519_verify(
    sig: *const u8,
    msg: *const u8,
    len: usize,
    public_key: *const u8,
) -> c_int {
    status(|| {
        Ok(ed25519::verify(input(public_key, PUBLIC_KEY_LEN)?, input(msg, len)?, input(sig, SIGNATURE_LEN)?)?)
    })
}
