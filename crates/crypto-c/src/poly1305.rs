//! Poly1305.

use std::ffi::c_int;

use library::Tag;
use library::poly1305::{Key, Mac};

use crate::buffers::{Output, array, input};
use crate::status::{or_abort, scrubbed, status};

type Context = crate::context::Context<Mac, 32, 4>;

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_poly1305(out: *mut u8, msg: *const u8, len: usize, key: *const u8) {
    or_abort(|| Output::new(out, Tag::LEN)?.write(&Key::new(array(key)?).sign(input(msg, len)?).to_bytes()));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_poly1305_verify(
    tag: *const u8,
    msg: *const u8,
    len: usize,
    key: *const u8,
) -> c_int {
    status(|| Ok(Key::new(array(key)?).verify(input(msg, len)?, &Tag::new(*array(tag)?))?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_poly1305_init(ctx: *mut Context, key: *const u8) -> c_int {
    scrubbed::<2048>(|| Context::init(ctx, || Ok(Key::new(array(key)?).start())))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_poly1305_update(ctx: *mut Context, msg: *const u8, len: usize) -> c_int {
    status(|| {
        Context::get_mut(ctx)?.update(input(msg, len)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_poly1305_finish(ctx: *mut Context, out: *mut u8) -> c_int {
    scrubbed::<1024>(|| Output::new(out, Tag::LEN)?.write(&Context::take(ctx)?.finish().to_bytes()))
}
