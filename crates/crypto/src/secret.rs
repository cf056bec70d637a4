//! Wipes and compares secrets.

use core::hint::black_box;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

use subtle::ConstantTimeEq;

use crate::Error;
use crate::error::require;

/// An integer, or an array of them.
///
/// # Safety
///
/// Bytes that are all zero must be a value of the type.
pub(crate) unsafe trait Flat: Copy {
    const ZERO: Self;
}

macro_rules! flat {
    ($($integer:ty),*) => {$(
        // SAFETY: zero is an integer.
        unsafe impl Flat for $integer {
            const ZERO: Self = 0;
        }
    )*};
}
flat!(u8, u32, u64);

// SAFETY: an array holds nothing but its elements.
unsafe impl<T: Flat, const N: usize> Flat for [T; N] {
    const ZERO: Self = [T::ZERO; N];
}

/// Unlike `Zeroize` for arrays, this writes whole vectors.
#[inline]
pub(crate) fn wipe<T: Flat>(value: &mut T) {
    // SAFETY: `T` owns nothing else, and zero is one of its values.
    unsafe { zeroize::zeroize_flat_type(value) }
}

/// A value that is wiped when it is dropped.
#[derive(Clone)]
#[repr(transparent)]
pub(crate) struct Secret<T: Flat>(pub(crate) T);

impl<T: Flat> Secret<T> {
    pub(crate) const fn zero() -> Self {
        Self(T::ZERO)
    }
}

impl<T: Flat> Deref for Secret<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Flat> DerefMut for Secret<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Flat> Drop for Secret<T> {
    #[inline]
    fn drop(&mut self) {
        wipe(&mut self.0);
    }
}

/// Starts at a cache line, so that no load of a vector spans two.
#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Aligned<T>(pub(crate) T);

/// The most that [`with_scratch`] lends.
pub(crate) const SCRATCH: usize = 1024;

/// Lends `len` zeros on the stack, and wipes them afterwards. It costs time for those bytes only.
#[inline(always)]
pub(crate) fn with_scratch<R>(len: usize, work: impl FnOnce(&mut [u8]) -> R) -> R {
    let mut room = Aligned([MaybeUninit::<u8>::uninit(); SCRATCH]);
    let room = &mut room.0[..len];
    room.fill(MaybeUninit::new(0));
    // SAFETY: these bytes have just been written.
    let scratch = unsafe { core::slice::from_raw_parts_mut(room.as_mut_ptr().cast(), len) };
    let result = work(scratch);
    zeroize::zeroize_bytes(scratch);
    result
}

/// Compares two secrets, in a time that depends only on their lengths.
///
/// Fails with [`Error::Unauthentic`], or with [`Error::InvalidLength`] if the lengths differ.
///
/// Label: tested.
#[inline]
pub fn verify(expected: &[u8], received: &[u8]) -> Result<(), Error> {
    require(expected.len() == received.len(), Error::InvalidLength)?;
    let ((a, a_rest), (b, b_rest)) = (expected.as_chunks(), received.as_chunks());
    let words = a.iter().zip(b).map(|(&a, &b)| u128::from_ne_bytes(a) ^ u128::from_ne_bytes(b));
    let bytes = a_rest.iter().zip(b_rest).map(|(a, b)| u128::from(a ^ b));
    let difference = words.chain(bytes).fold(0, |all, one| all | one);
    declassify(difference.ct_eq(&0).unwrap_u8())
}

/// Makes a secret bit public. Each caller must say why that is harmless.
#[inline]
pub(crate) fn reveal(bit: subtle::Choice) -> bool {
    declassify(bit.unwrap_u8()).is_ok()
}

/// Branches on a verdict that is public from here on. The test under Valgrind excuses this function, by its
/// name. `black_box` keeps it a branch, so that callers get a constant.
#[inline(never)]
fn declassify(equal: u8) -> Result<(), Error> {
    if equal == 0 {
        black_box(());
        return Err(Error::Unauthentic);
    }
    Ok(())
}

/// Implements `Debug` without showing what a type holds, but for a method that gives something public.
macro_rules! opaque_debug {
    ($type:ident $(, $public:ident)?) => {
        impl core::fmt::Debug for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct(stringify!($type))
                    $(.field(stringify!($public), &self.$public()))?
                    .finish_non_exhaustive()
            }
        }
    };
}
pub(crate) use opaque_debug;
