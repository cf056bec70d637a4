//! Big numbers, as big-endian bytes.

use std::ffi::c_int;

use library::big::{Choice, Modulus, Number};

use crate::buffers::{Output, input};
use crate::status::{Result, borrow, scrubbed};

/// The stack below a call that may hold copies of numbers.
const DEPTH: usize = 48 << 10;
/// The same for an exponentiation, which has tables.
const POWER_DEPTH: usize = 122 << 10;

/// Reads `len` bytes of each operand before it writes `len` bytes of what `operation` makes of them.
unsafe fn modular<const DEPTH: usize>(
    out: *mut u8,
    [a, b]: [*const u8; 2],
    modulus: *const u8,
    len: usize,
    operation: impl FnOnce(&Modulus, &Number, &Number) -> Number,
) -> c_int {
    scrubbed::<DEPTH>(|| {
        let out = Output::new(out, len)?;
        let modulus = prepare(input(modulus, len)?);
        let modulus = borrow(&modulus)?;
        let a = Number::from_be_bytes(input(a, len)?);
        let b = Number::from_be_bytes(input(b, len)?);
        write(out, &operation(modulus, borrow(&a)?, borrow(&b)?))
    })
}

#[inline(never)]
fn prepare(modulus: &[u8]) -> Result<Modulus, library::Error> {
    Modulus::new(&Number::from_be_bytes(modulus)?)
}

unsafe fn number(bytes: *const u8, len: usize) -> Result<Number> {
    Ok(Number::from_be_bytes(input(bytes, len)?)?)
}

/// Writes a number that is known to fit.
unsafe fn write(out: Output, number: &Number) -> Result {
    let _fits: Choice = number.to_be_bytes(out.into_slice());
    Ok(())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modexp(
    out: *mut u8,
    base: *const u8,
    exponent: *const u8,
    modulus: *const u8,
    len: usize,
) -> c_int {
    modular::<POWER_DEPTH>(out, [base, exponent], modulus, len, Modulus::pow)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modexp_vartime(
    out: *mut u8,
    base: *const u8,
    exponent: *const u8,
    modulus: *const u8,
    len: usize,
) -> c_int {
    modular::<POWER_DEPTH>(out, [base, exponent], modulus, len, Modulus::pow_vartime)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modadd(
    out: *mut u8,
    a: *const u8,
    b: *const u8,
    modulus: *const u8,
    len: usize,
) -> c_int {
    modular::<DEPTH>(out, [a, b], modulus, len, |n, a, b| n.leave(&n.add(&n.enter(a), &n.enter(b))))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modsub(
    out: *mut u8,
    a: *const u8,
    b: *const u8,
    modulus: *const u8,
    len: usize,
) -> c_int {
    modular::<DEPTH>(out, [a, b], modulus, len, |n, a, b| n.leave(&n.sub(&n.enter(a), &n.enter(b))))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modmul(
    out: *mut u8,
    a: *const u8,
    b: *const u8,
    modulus: *const u8,
    len: usize,
) -> c_int {
    modular::<DEPTH>(out, [a, b], modulus, len, |n, a, b| n.leave(&n.mul(&n.enter(a), &n.enter(b))))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modinv(out: *mut u8, a: *const u8, modulus: *const u8, len: usize) -> c_int {
    modular::<DEPTH>(out, [a, a], modulus, len, |modulus, a, _| modulus.invert(a).0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_big_mod(
    out: *mut u8,
    a: *const u8,
    a_len: usize,
    modulus: *const u8,
    len: usize,
) -> c_int {
    scrubbed::<DEPTH>(|| {
        let remainder = Modulus::new(&number(modulus, len)?)?.reduce(&number(a, a_len)?);
        write(Output::new(out, len)?, &remainder)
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
        let product = number(a, a_len)?.mul(&number(b, b_len)?)?;
        write(Output::new(out, a_len + b_len)?, &product)
    })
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
    carry.write(&[(wrapped | !fits).unwrap_u8()])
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
