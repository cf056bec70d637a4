//! Gives a generated crate the interface of a generated C field, so that the same tests can drive it.
//!
//! `--cfg use_const` takes the `const fn` of each operation, and `--cfg loose` adds the loose operations.
//! Operands are copied before a call, so the output may be one of them.

use std::slice::from_raw_parts_mut;

use fp::Element;

const BYTES: usize = Element::BYTES;

macro_rules! export {
    ($($name:ident($($param:ident: $type:ty),*) $(-> $returns:ty)? { $usual:expr $(, $constant:expr)? })*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($param: $type),*) $(-> $returns)? {
            $(if cfg!(use_const) {
                return unsafe { $constant };
            })?
            unsafe { $usual }
        }
    )*};
}

unsafe fn with_flag(out: Out, (element, flag): (Element, bool)) -> i32 {
    unsafe { *out = element };
    flag.into()
}

unsafe fn swapped(swap: fn(bool, &mut Element, &mut Element), cond: i32, a: *mut Element, b: *mut Element) {
    unsafe {
        let (mut left, mut right) = (*a, *b);
        swap(cond & 1 != 0, &mut left, &mut right);
        (*a, *b) = (left, right);
    }
}

type In = *const Element;
type Out = *mut Element;

export! {
    fp_zero(out: Out) { *out = Element::ZERO }
    fp_one(out: Out) { *out = Element::ONE }
    fp_from_bytes(out: Out, x: *const [u8; BYTES]) -> i32 { with_flag(out, Element::from_le_bytes(&*x)) }
    fp_from_bytes_be(out: Out, x: *const [u8; BYTES]) -> i32 { with_flag(out, Element::from_be_bytes(&*x)) }
    fp_from_bytes_wide(out: Out, x: *const [u8; 2 * BYTES]) { *out = Element::from_le_bytes_wide(&*x) }
    fp_from_bytes_wide_be(out: Out, x: *const [u8; 2 * BYTES]) { *out = Element::from_be_bytes_wide(&*x) }
    fp_to_bytes(out: *mut [u8; BYTES], a: In) { *out = (*a).to_le_bytes() }
    fp_to_bytes_be(out: *mut [u8; BYTES], a: In) { *out = (*a).to_be_bytes() }
    fp_add(out: Out, a: In, b: In) { *out = *a + *b, *out = (*a).const_add(&*b) }
    fp_sub(out: Out, a: In, b: In) { *out = *a - *b, *out = (*a).const_sub(&*b) }
    fp_mul(out: Out, a: In, b: In) { *out = &*a * &*b, *out = (*a).const_mul(&*b) }
    fp_neg(out: Out, a: In) { *out = -*a, *out = (*a).const_neg() }
    fp_square(out: Out, a: In) { *out = (*a).square(), *out = (*a).const_square() }
    fp_half(out: Out, a: In) { *out = (*a).half(), *out = (*a).const_half() }
    fp_equal(a: In, b: In) -> i32 { (*a == *b).into(), (*a).const_eq(&*b).into() }
    fp_is_zero(a: In) -> i32 { (*a).is_zero().into(), (*a).const_is_zero().into() }
    fp_select(out: Out, cond: i32, a: In, b: In) {
        *out = Element::select(cond & 1 != 0, &*a, &*b),
        *out = Element::const_select(cond & 1 != 0, &*a, &*b)
    }
    fp_swap(cond: i32, a: Out, b: Out) { swapped(Element::swap, cond, a, b), swapped(Element::const_swap, cond, a, b) }
}

#[cfg(loose)]
export! {
    fp_relax(out: *mut fp::Loose, a: In) { *out = (*a).into(), *out = (*a).relax() }
    fp_add_loose(out: *mut fp::Loose, a: In, b: In) { *out = (*a).add_loose(&*b), *out = (*a).const_add_loose(&*b) }
    fp_sub_loose(out: *mut fp::Loose, a: In, b: In) { *out = (*a).sub_loose(&*b), *out = (*a).const_sub_loose(&*b) }
    fp_neg_loose(out: *mut fp::Loose, a: In) { *out = (*a).neg_loose(), *out = (*a).const_neg_loose() }
    fp_carry(out: Out, a: *const fp::Loose) { *out = (*a).into(), *out = (*a).const_carry() }
    fp_mul_loose(out: Out, a: *const fp::Loose, b: *const fp::Loose) { *out = *a * *b, *out = (*a).const_mul(&*b) }
    fp_square_loose(out: Out, a: *const fp::Loose) { *out = (*a).square(), *out = (*a).const_square() }
}

export! {
    fp_mul_small(out: Out, a: In, k: u32) { *out = (*a).mul_small(k), *out = (*a).const_mul_small(k) }
    fp_mul_wide(out: *mut fp::Wide, a: In, b: In) { *out = (*a).mul_wide(&*b), *out = (*a).const_mul_wide(&*b) }
    fp_reduce_wide(out: Out, a: *const fp::Wide) { *out = (*a).into(), *out = (*a).const_reduce() }
    fp_is_odd(a: In) -> i32 { (*a).is_odd().into() }
    fp_square_n(out: Out, a: In, count: usize) { *out = (*a).square_n(count) }
    fp_pow(out: Out, a: In, exponent: *const [u8; BYTES]) { *out = (*a).pow(&*exponent) }
    fp_invert(out: Out, a: In) { *out = (*a).invert() }
    fp_batch_invert(elements: Out, scratch: Out, count: usize) {
        Element::batch_invert(from_raw_parts_mut(elements, count), from_raw_parts_mut(scratch, count))
    }
    fp_is_square(a: In) -> i32 { (*a).is_square().into() }
    fp_legendre(a: In) -> i32 { (*a).legendre().into() }
    fp_kronecker(a: *const [u8; BYTES], b: *const [u8; BYTES]) -> i32 { Element::kronecker(&*a, &*b).into() }
    fp_sqrt(out: Out, a: In) -> i32 { with_flag(out, (*a).sqrt()) }
    fp_sqrt_ratio(out: Out, u: In, v: In, z: In) -> i32 { with_flag(out, Element::sqrt_ratio(&*u, &*v, &*z)) }
}
