//! HKDF.

use std::ffi::c_int;

use library::hkdf::Key;

use crate::buffers::{Output, input};
use crate::hash::algorithm;
use crate::status::{Result, scrubbed};

unsafe fn expand(key: &Key, info: &[u8], out: Output) -> Result {
    out.apart_from(info)?;
    Ok(key.expand(info, out.into_slice())?)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hkdf(
    out: *mut u8,
    out_len: usize,
    secret: *const u8,
    secret_len: usize,
    salt: *const u8,
    salt_len: usize,
    info: *const u8,
    info_len: usize,
    hash: c_int,
) -> c_int {
    scrubbed::<10240>(|| {
        let key = Key::extract(algorithm(hash)?, input(salt, salt_len)?, input(secret, secret_len)?);
        expand(&key, input(info, info_len)?, Output::new(out, out_len)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hkdf_extract(
    out: *mut u8,
    out_len: usize,
    secret: *const u8,
    secret_len: usize,
    salt: *const u8,
    salt_len: usize,
    hash: c_int,
) -> c_int {
    crate::hmac::limbsmith_hmac(out, out_len, secret, secret_len, salt, salt_len, hash)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hkdf_expand(
    out: *mut u8,
    out_len: usize,
    key: *const u8,
    key_len: usize,
    info: *const u8,
    info_len: usize,
    hash: c_int,
) -> c_int {
    scrubbed::<10240>(|| {
        let key = Key::new(algorithm(hash)?, input(key, key_len)?)?;
        expand(&key, input(info, info_len)?, Output::new(out, out_len)?)
    })
}
