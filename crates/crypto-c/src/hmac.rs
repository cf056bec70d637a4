//! HMAC.

use std::ffi::c_int;

use library::hmac::{Key, Mac};

use crate::buffers::{Output, input};
use crate::hash::algorithm;
use crate::status::{Failure, Result, require, scrubbed, status};

/// The message so far, and the length of its tag.
type Context = crate::context::Context<(Mac, usize), 128, 2>;

#[inline]
unsafe fn prepare(key: *const u8, key_len: usize, hash: c_int) -> Result<Key> {
    Ok(Key::new(algorithm(hash)?, input(key, key_len)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn limbsmith_hmac(
    out: *mut u8,
    out_len: usize,
    msg: *const u8,
    len: usize,
    key: *const u8,
    key_len: usize,
    hash: c_int,
) -> c_int {
    scrubbed::<8192>(|| {
        Output::new(out, out_len)?.write(prepare(key, key_len, hash)?.sign(input(msg, len)?).as_ref())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hmac_verify(
    tag: *const u8,
    tag_len: usize,
    msg: *const u8,
    len: usize,
    key: *const u8,
    key_len: usize,
    hash: c_int,
) -> c_int {
    scrubbed::<8192>(|| Ok(prepare(key, key_len, hash)?.verify(input(msg, len)?, input(tag, tag_len)?)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hmac_init(
    ctx: *mut Context,
    key: *const u8,
    key_len: usize,
    hash: c_int,
) -> c_int {
    scrubbed::<10240>(|| {
        Context::init(ctx, || Ok((prepare(key, key_len, hash)?.start(), algorithm(hash)?.output_len())))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hmac_update(ctx: *mut Context, msg: *const u8, len: usize) -> c_int {
    status(|| Ok(Context::get_mut(ctx)?.0.update(input(msg, len)?)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hmac_finish(ctx: *mut Context, out: *mut u8, out_len: usize) -> c_int {
    scrubbed::<6144>(|| {
        require(Context::get(ctx)?.1 == out_len, Failure::Length)?;
        Output::new(out, out_len)?.write(Context::take(ctx)?.0.finish().as_ref())
    })
}
