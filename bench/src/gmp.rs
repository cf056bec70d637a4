//! GMP's side-channel-silent functions, which serve every field.

use std::mem::MaybeUninit;

use crate::contender::{Contender, Modulus, Storage};

pub const CONTENDER: Contender = Contender { name: "GMP mpn_sec", storage: Storage::Radix(64), mul, square };

/// Larger than any product, and than every `mpn_sec_*_itch`, at these sizes.
type Scratch = MaybeUninit<[u64; 256]>;

unsafe extern "C" {
    fn __gmpn_sec_mul(z: *mut u64, x: *const u64, x_len: usize, y: *const u64, y_len: usize, _: &mut Scratch);
    fn __gmpn_sec_sqr(z: *mut u64, x: *const u64, len: usize, _: &mut Scratch);
    fn __gmpn_sec_div_r(x: *mut u64, x_len: usize, divisor: *const u64, len: usize, _: &mut Scratch);
}

/// Writes to `z` the remainder of the double-length number that `product` writes.
unsafe fn reduce(z: *mut u64, modulus: &Modulus, product: impl Fn(*mut u64, &mut Scratch)) {
    let (mut wide, mut scratch) = (Scratch::uninit(), Scratch::uninit());
    let wide = wide.as_mut_ptr().cast();
    product(wide, &mut scratch);
    // SAFETY: `wide` now holds twice the modulus's length, and the caller gives room for the result.
    unsafe {
        __gmpn_sec_div_r(wide, 2 * modulus.len, modulus.limbs.0.as_ptr(), modulus.len, &mut scratch);
        z.copy_from(wide, modulus.len);
    }
}

unsafe extern "C" fn mul(z: *mut u64, x: *const u64, y: *const u64, modulus: *const Modulus) {
    // SAFETY: the operands are as long as the modulus.
    unsafe {
        reduce(z, &*modulus, |wide, scratch| {
            __gmpn_sec_mul(wide, x, (*modulus).len, y, (*modulus).len, scratch)
        })
    }
}

unsafe extern "C" fn square(z: *mut u64, x: *const u64, _: *const u64, modulus: *const Modulus) {
    // SAFETY: the operand is as long as the modulus.
    unsafe { reduce(z, &*modulus, |wide, scratch| __gmpn_sec_sqr(wide, x, (*modulus).len, scratch)) }
}
