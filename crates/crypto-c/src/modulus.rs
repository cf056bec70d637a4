//! Arithmetic modulo an odd number: on big-endian bytes, and on residues in Montgomery's form.

use std::ffi::c_int;

use library::big::{Modulus, Number, Residue};

use crate::big::{DEPTH, number};
use crate::buffers::{Output, input};
use crate::context::Context;
use crate::status::{Failure, Result, borrow, require, scrubbed};

type Prepared = Context<Modulus, 1024, 40>;
type Held = Context<Residue, 384, 41>;

/// The stack that is wiped after an operation on residues, and after an exponentiation, which has tables.
const RESIDUE_DEPTH: usize = 20 << 10;
const POWER_DEPTH: usize = 126 << 10;

// The header lets assignment copy a residue, so its place in the context must not depend on the address.
const _: () = assert!(align_of::<Residue>() <= align_of::<Held>());

#[inline(never)]
fn prepare(modulus: &[u8]) -> Result<Modulus, library::Error> {
    Modulus::new(&Number::from_be_bytes(modulus)?)
}

/// Writes the number below the modulus that `operation` gives. It has read its inputs by then.
#[inline]
unsafe fn write(
    modulus: &Modulus,
    out: *mut u8,
    out_len: usize,
    operation: impl FnOnce(&Modulus) -> Result<Number>,
) -> Result {
    let out = Output::new(out, out_len)?;
    require(out_len >= modulus.bits().div_ceil(8), Failure::Length)?;
    let _fits = operation(modulus).as_ref().map_err(|&failure| failure)?.to_be_bytes(out.into_slice());
    Ok(())
}

#[inline]
unsafe fn power(
    modulus: &Modulus,
    out: *mut u8,
    out_len: usize,
    [(base, base_len), (exponent, exponent_len)]: [(*const u8, usize); 2],
    pow: impl FnOnce(&Modulus, &Number, &Number) -> Number,
) -> Result {
    write(modulus, out, out_len, |modulus| {
        let base = Number::from_be_bytes(input(base, base_len)?);
        let exponent = Number::from_be_bytes(input(exponent, exponent_len)?);
        Ok(pow(modulus, borrow(&base)?, borrow(&exponent)?))
    })
}

/// `out` may be either operand.
#[inline]
unsafe fn combine(
    modulus: *const Prepared,
    out: *mut Held,
    [a, b]: [*const Held; 2],
    operation: impl FnOnce(&Modulus, &Residue, &Residue) -> Residue,
) -> c_int {
    scrubbed::<RESIDUE_DEPTH>(|| {
        Held::init(out, || Ok(operation(Prepared::get(modulus)?, Held::get(a)?, Held::get(b)?)))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modexp(
    out: *mut u8,
    base: *const u8,
    exponent: *const u8,
    modulus: *const u8,
    len: usize,
) -> c_int {
    scrubbed::<POWER_DEPTH>(|| {
        let modulus = prepare(input(modulus, len)?);
        power(borrow(&modulus)?, out, len, [(base, len), (exponent, len)], Modulus::pow)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modulus_init(modulus: *mut Prepared, n: *const u8, len: usize) -> c_int {
    scrubbed::<DEPTH>(|| Prepared::init_large(modulus, || input(n, len), prepare))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modulus_bits(modulus: *const Prepared) -> usize {
    Prepared::get(modulus).map_or(0, Modulus::bits)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modulus_reduce(
    modulus: *const Prepared,
    out: *mut u8,
    out_len: usize,
    a: *const u8,
    len: usize,
) -> c_int {
    scrubbed::<DEPTH>(|| write(Prepared::get(modulus)?, out, out_len, |n| Ok(n.reduce(&number(a, len)?))))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modulus_invert(
    modulus: *const Prepared,
    out: *mut u8,
    out_len: usize,
    a: *const u8,
    len: usize,
) -> c_int {
    // Whether there is an inverse is secret, so it reaches the result as a mask, and not as a `Failure`.
    let mut is_missing = 0;
    let result = scrubbed::<DEPTH>(|| {
        write(Prepared::get(modulus)?, out, out_len, |n| {
            let (inverse, exists) = n.invert(&number(a, len)?);
            is_missing = c_int::from(u8::from(!exists)).wrapping_neg();
            Ok(inverse)
        })
    });
    result | is_missing & Failure::NoInverse as c_int
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modulus_pow(
    modulus: *const Prepared,
    out: *mut u8,
    out_len: usize,
    base: *const u8,
    base_len: usize,
    exponent: *const u8,
    exponent_len: usize,
) -> c_int {
    let operands = [(base, base_len), (exponent, exponent_len)];
    scrubbed::<POWER_DEPTH>(|| power(Prepared::get(modulus)?, out, out_len, operands, Modulus::pow))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modulus_pow_vartime(
    modulus: *const Prepared,
    out: *mut u8,
    out_len: usize,
    base: *const u8,
    base_len: usize,
    exponent: *const u8,
    exponent_len: usize,
) -> c_int {
    let operands = [(base, base_len), (exponent, exponent_len)];
    scrubbed::<POWER_DEPTH>(|| power(Prepared::get(modulus)?, out, out_len, operands, Modulus::pow_vartime))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modulus_enter(
    modulus: *const Prepared,
    out: *mut Held,
    a: *const u8,
    len: usize,
) -> c_int {
    scrubbed::<DEPTH>(|| Held::init(out, || Ok(Prepared::get(modulus)?.enter(&number(a, len)?))))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modulus_leave(
    modulus: *const Prepared,
    out: *mut u8,
    out_len: usize,
    a: *const Held,
) -> c_int {
    scrubbed::<RESIDUE_DEPTH>(|| write(Prepared::get(modulus)?, out, out_len, |n| Ok(n.leave(Held::get(a)?))))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modulus_add(
    modulus: *const Prepared,
    out: *mut Held,
    a: *const Held,
    b: *const Held,
) -> c_int {
    combine(modulus, out, [a, b], Modulus::add)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modulus_sub(
    modulus: *const Prepared,
    out: *mut Held,
    a: *const Held,
    b: *const Held,
) -> c_int {
    combine(modulus, out, [a, b], Modulus::sub)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modulus_mul(
    modulus: *const Prepared,
    out: *mut Held,
    a: *const Held,
    b: *const Held,
) -> c_int {
    combine(modulus, out, [a, b], Modulus::mul)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_modulus_square(
    modulus: *const Prepared,
    out: *mut Held,
    a: *const Held,
) -> c_int {
    combine(modulus, out, [a, a], |n, a, _| n.square(a))
}
