//! Wiping and comparing, for the caller's own secrets.

use std::ffi::{c_int, c_void};

use crate::buffers::{Output, input};
use crate::status::{or_abort, status};

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_wipe(secret: *mut c_void, len: usize) {
    or_abort(|| {
        zeroize::zeroize_bytes(Output::new(secret.cast(), len)?.into_slice());
        Ok(())
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_verify(a: *const u8, b: *const u8, len: usize) -> c_int {
    status(|| Ok(library::verify(input(a, len)?, input(b, len)?)?))
}
