//! ChaCha20.

use std::ffi::c_int;

use library::Nonce;
use library::chacha20::{Key, Stream};

use crate::buffers::{Output, array};
use crate::status::{Failure, Result, require, scrubbed, status};

type Context = crate::context::Context<Stream, 32, 3>;

/// The limit is checked first, so that a refusal leaves no plaintext in `out`.
#[inline]
unsafe fn in_place<'a>(out: *mut u8, msg: *const u8, len: usize, limit: u64) -> Result<&'a mut [u8]> {
    require(len as u64 <= limit, Failure::TooLong)?;
    Output::new(out, len)?.holding(msg, len)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_chacha20(
    out: *mut u8,
    msg: *const u8,
    len: usize,
    counter: u32,
    nonce: *const u8,
    key: *const u8,
) -> c_int {
    scrubbed::<4096>(|| {
        let (key, nonce) = (Key::new(array(key)?), Nonce::new(*array(nonce)?));
        Ok(key.xor(nonce, counter, in_place(out, msg, len, 64 * (u64::from(!counter) + 1))?)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_chacha20_init(
    ctx: *mut Context,
    counter: u32,
    nonce: *const u8,
    key: *const u8,
) -> c_int {
    scrubbed::<1024>(|| {
        Context::init(ctx, || Ok(Key::new(array(key)?).start(Nonce::new(*array(nonce)?), counter)))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_chacha20_update(
    ctx: *mut Context,
    out: *mut u8,
    msg: *const u8,
    len: usize,
) -> c_int {
    status(|| {
        let stream = Context::get_mut(ctx)?;
        Ok(stream.xor(in_place(out, msg, len, stream.remaining())?)?)
    })
}
