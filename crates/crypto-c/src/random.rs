//! Random bytes.

use std::ffi::c_int;

use crate::buffers::Output;
use crate::status::status;

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_random(out: *mut u8, len: usize) -> c_int {
    status(|| Ok(library::random::fill(Output::new(out, len)?.into_slice())?))
}
