//! Big numbers, as big-endian bytes.

use std::ffi::c_int;

use library::big::{Choice, Number};

use crate::buffers::{Output, input};
use crate::status::{Failure, Result, borrow, require, scrubbed};

/// The stack below a call that may hold copies of numbers. `tests/c/crypto_key_stack.c` shows whether it is enough.
pub const DEPTH: usize = 48 << 10;

pub unsafe fn number(bytes: *const u8, len: usize) -> Result<Number> {
    Ok(Number::from_be_bytes(input(bytes, len)?)?)
}

/// Writes a sum or a difference in `len` bytes, and its carry or borrow.
unsafe fn with_carry(
    out: *mut u8,
    carry: *mut u8,
    len: usize,
    (result, wrapped): (Number, Choice),
) -> Result {
    let (out, carry) = (Output::new(out, len)?, Output::new(carry, 1)?);
    let fits = result.to_be_bytes(out.into_slice());
    carry.write(&[(wrapped | !fits).into()])
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_big_add(
    out: *mut u8,
    carry: *mut u8,
    a: *const u8,
    b: *const u8,
    len: usize,
) -> c_int {
    scrubbed::<DEPTH>(|| with_carry(out, carry, len, number(a, len)?.add(&number(b, len)?)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_big_sub(
    out: *mut u8,
    borrowed: *mut u8,
    a: *const u8,
    b: *const u8,
    len: usize,
) -> c_int {
    scrubbed::<DEPTH>(|| with_carry(out, borrowed, len, number(a, len)?.sub(&number(b, len)?)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_big_compare(
    order: *mut c_int,
    a: *const u8,
    b: *const u8,
    len: usize,
) -> c_int {
    scrubbed::<DEPTH>(|| {
        require(!order.is_null() && order.is_aligned(), Failure::Argument)?;
        let (a, b) = (number(a, len)?, number(b, len)?);
        let [above, below] = [b.is_below(&a), a.is_below(&b)].map(|answer| c_int::from(u8::from(answer)));
        order.write(above.wrapping_sub(below));
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_big_mul(
    out: *mut u8,
    a: *const u8,
    a_len: usize,
    b: *const u8,
    b_len: usize,
) -> c_int {
    scrubbed::<DEPTH>(|| {
        let is_square = (a, a_len) == (b, b_len);
        let a = Number::from_be_bytes(input(a, a_len)?);
        let b = Number::from_be_bytes(input(b, b_len)?);
        let (low, high) = borrow(&a)?.mul_wide(borrow(if is_square { &a } else { &b })?);
        let out = Output::new(out, a_len + b_len)?.into_slice();
        let (top, bottom) = out.split_at_mut(out.len().saturating_sub(size_of_val(low.words())));
        let _fits = high.to_be_bytes(top) & low.to_be_bytes(bottom);
        Ok(())
    })
}
