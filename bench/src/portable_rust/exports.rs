// The start of the library that `portable_rust.rs` builds. Every wrapper computes into a local and then copies,
// since the output is also an input.
#![allow(dead_code)]

use core::mem::MaybeUninit;

/// Exports the functions of a crate that `limbsmith gen` wrote.
macro_rules! export_element {
    ($field:ident) => {
        const _: () = {
            use $field::Element;

            #[unsafe(export_name = concat!(stringify!($field), "_mul"))]
            unsafe extern "C" fn mul(z: *mut Element, x: *const Element, y: *const Element) {
                unsafe { *z = &*x * &*y }
            }

            #[unsafe(export_name = concat!(stringify!($field), "_square"))]
            unsafe extern "C" fn square(z: *mut Element, x: *const Element) {
                unsafe { *z = (*x).square() }
            }

            #[unsafe(export_name = concat!(stringify!($field), "_from_bytes"))]
            extern "C" fn from_bytes(z: &mut Element, bytes: &[u8; Element::BYTES]) {
                *z = Element::from_le_bytes(bytes).0
            }

            #[unsafe(export_name = concat!(stringify!($field), "_to_bytes"))]
            extern "C" fn to_bytes(bytes: &mut [u8; Element::BYTES], x: &Element) {
                *bytes = x.to_le_bytes()
            }
        };
    };
}

const fn limbs<Output, Input>(_: fn(&mut Output, &Input)) -> usize {
    size_of::<Output>() / 8
}

/// Exports two functions with fiat-crypto's signatures, and the number of their limbs.
macro_rules! export_fiat {
    ($prefix:literal, $mul:path, $square:path) => {
        const _: () = {
            #[unsafe(export_name = concat!($prefix, "_limbs"))]
            static LIMBS: usize = limbs($square);

            #[unsafe(export_name = concat!($prefix, "_mul"))]
            unsafe extern "C" fn mul(z: *mut u64, x: *const u64, y: *const u64) {
                unsafe {
                    let mut result = MaybeUninit::zeroed().assume_init();
                    $mul(&mut result, &*x.cast(), &*y.cast());
                    *z.cast() = result
                }
            }

            #[unsafe(export_name = concat!($prefix, "_square"))]
            unsafe extern "C" fn square(z: *mut u64, x: *const u64) {
                unsafe {
                    let mut result = MaybeUninit::zeroed().assume_init();
                    $square(&mut result, &*x.cast());
                    *z.cast() = result
                }
            }
        };
    };
}
