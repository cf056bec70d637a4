//! Implements the traits of `element.rs` on a field's generated functions.

/// Defines the type `Field`. The `mod.rs` of each generated field calls this.
macro_rules! bind {
    ($folder:ident, path: $curve:ident, bits: $bits:literal, limbs: $limbs:literal, functions: [$($function:ident)*]) => {
        /// Names this field in types.
        #[derive(Clone, Copy)]
        #[allow(dead_code, reason = "some fields are used only by programs")]
        pub(crate) struct Field;

        impl $crate::field::Field for Field {
            const BITS: usize = $bits;
            type Limbs = [u64; $limbs];
            type Bytes = [u8; usize::div_ceil($bits, 8)];
            type Wide = [u8; 2 * usize::div_ceil($bits, 8)];

            #[inline]
            fn basic() -> &'static $crate::field::Basic<Self::Limbs> {
                $crate::field::on_path!($curve, $folder::basic())
            }
        }
        $($crate::field::further!($function, $function, $curve, $folder);)*
    };
}
pub(crate) use bind;

/// Implements the trait of a function that not every field has. The name comes twice: to be matched, and to be called.
#[rustfmt::skip]
macro_rules! further {
    (from_bytes, $($rest:tt)*) => { $crate::field::further!(@ FromBytes (out: *mut Self::Limbs, bytes: *const Self::Bytes) u32, $($rest)*); };
    (from_bytes_be, $($rest:tt)*) => { $crate::field::further!(@ FromBytesBe (out: *mut Self::Limbs, bytes: *const Self::Bytes) u32, $($rest)*); };
    (from_bytes_wide, $($rest:tt)*) => { $crate::field::further!(@ FromBytesWide (out: *mut Self::Limbs, bytes: *const Self::Wide) (), $($rest)*); };
    (from_bytes_wide_be, $($rest:tt)*) => { $crate::field::further!(@ FromBytesWideBe (out: *mut Self::Limbs, bytes: *const Self::Wide) (), $($rest)*); };
    (to_bytes, $($rest:tt)*) => { $crate::field::further!(@ ToBytes (out: *mut Self::Bytes, a: *const Self::Limbs) (), $($rest)*); };
    (to_bytes_be, $($rest:tt)*) => { $crate::field::further!(@ ToBytesBe (out: *mut Self::Bytes, a: *const Self::Limbs) (), $($rest)*); };
    (half, $($rest:tt)*) => { $crate::field::further!(@ Half (out: *mut Self::Limbs, a: *const Self::Limbs) (), $($rest)*); };
    (invert, $($rest:tt)*) => { $crate::field::further!(@ Invert (out: *mut Self::Limbs, a: *const Self::Limbs) (), $($rest)*); };
    (is_odd, $($rest:tt)*) => { $crate::field::further!(@ IsOdd (a: *const Self::Limbs) u32, $($rest)*); };
    (is_square, $($rest:tt)*) => { $crate::field::further!(@ IsSquare (a: *const Self::Limbs) u32, $($rest)*); };
    (legendre, $($rest:tt)*) => { $crate::field::further!(@ Legendre (a: *const Self::Limbs) i32, $($rest)*); };
    (sqrt, $($rest:tt)*) => { $crate::field::further!(@ Sqrt (out: *mut Self::Limbs, a: *const Self::Limbs) u32, $($rest)*); };
    (pow, $($rest:tt)*) => { $crate::field::further!(@ Pow (out: *mut Self::Limbs, a: *const Self::Limbs, exponent: *const Self::Bytes) (), $($rest)*); };
    (sqrt_ratio, $($rest:tt)*) => {
        $crate::field::further!(@ SqrtRatio (out: *mut Self::Limbs, u: *const Self::Limbs, v: *const Self::Limbs, z: *const Self::Limbs) u32, $($rest)*);
    };
    (@ $trait:ident ($($name:ident: $type:ty),*) $result:ty, $function:ident, $curve:ident, $folder:ident) => {
        impl $crate::field::$trait for Field {
            #[inline]
            unsafe fn run($($name: $type),*) -> $result {
                // SAFETY: the caller vouches for the pointers.
                unsafe { $crate::field::on_path!($curve, $folder::$function($($name),*)) }
            }
        }
    };
    // Only programs call the others.
    ($other:ident, $($rest:tt)*) => {};
}
pub(crate) use further;
