//! Elements of a generated field. Every method takes constant time, unless it says otherwise.
#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each passes whole buffers to code that the processor can run"
)]
#![allow(clippy::wrong_self_convention, reason = "the methods have the names of the generated functions")]

use core::ops::{Add, Mul, Neg, Sub};

use subtle::{Choice, ConditionallySelectable, ConstantTimeEq};

use crate::secret::Flat;

/// The operations that every field has, on one path.
pub(crate) struct Basic<L> {
    pub(crate) zero: unsafe fn(*mut L),
    pub(crate) one: unsafe fn(*mut L),
    pub(crate) add: unsafe fn(*mut L, *const L, *const L),
    pub(crate) sub: unsafe fn(*mut L, *const L, *const L),
    pub(crate) mul: unsafe fn(*mut L, *const L, *const L),
    pub(crate) neg: unsafe fn(*mut L, *const L),
    pub(crate) square: unsafe fn(*mut L, *const L),
    pub(crate) equal: unsafe fn(*const L, *const L) -> u32,
    pub(crate) is_zero: unsafe fn(*const L) -> u32,
    pub(crate) select: unsafe fn(*mut L, u32, *const L, *const L),
}

/// A generated field.
pub(crate) trait Field: Copy + 'static {
    /// The length of the prime.
    const BITS: usize;
    const BYTES: usize = Self::BITS.div_ceil(8);
    type Limbs: Flat + AsRef<[u64]> + AsMut<[u64]>;
    /// `BYTES` bytes.
    type Bytes: Flat + AsRef<[u8]> + AsMut<[u8]>;
    /// Twice as many.
    type Wide: Flat + AsRef<[u8]> + AsMut<[u8]>;

    /// Operations that this processor can run.
    fn basic() -> &'static Basic<Self::Limbs>;
}

/// Declares a trait for each function that only some fields have. `run` is the generated function.
macro_rules! functions {
    ($($trait:ident($($name:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        pub(crate) trait $trait: Field {
            unsafe fn run($($name: $type),*) $(-> $result)?;
        }
    )*};
}

functions! {
    FromBytes(out: *mut Self::Limbs, bytes: *const Self::Bytes) -> u32;
    FromBytesBe(out: *mut Self::Limbs, bytes: *const Self::Bytes) -> u32;
    FromBytesWide(out: *mut Self::Limbs, bytes: *const Self::Wide);
    FromBytesWideBe(out: *mut Self::Limbs, bytes: *const Self::Wide);
    ToBytes(out: *mut Self::Bytes, a: *const Self::Limbs);
    ToBytesBe(out: *mut Self::Bytes, a: *const Self::Limbs);
    Half(out: *mut Self::Limbs, a: *const Self::Limbs);
    Invert(out: *mut Self::Limbs, a: *const Self::Limbs);
    IsOdd(a: *const Self::Limbs) -> u32;
    IsSquare(a: *const Self::Limbs) -> u32;
    Legendre(a: *const Self::Limbs) -> i32;
    Sqrt(out: *mut Self::Limbs, a: *const Self::Limbs) -> u32;
    SqrtRatio(out: *mut Self::Limbs, u: *const Self::Limbs, v: *const Self::Limbs, z: *const Self::Limbs) -> u32;
    Pow(out: *mut Self::Limbs, a: *const Self::Limbs, exponent: *const Self::Bytes);
}

/// An element. Its limbs must be zeros, or come from a generated function or table of the field.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Element<F: Field>(pub(crate) F::Limbs);

// SAFETY: it holds nothing but its limbs.
unsafe impl<F: Field> Flat for Element<F> {
    const ZERO: Self = Self(F::Limbs::ZERO);
}

fn choice(flag: u32) -> Choice {
    Choice::from(flag as u8)
}

impl<F: Field> Element<F> {
    /// The element that `write` gives, and its result.
    #[inline(always)]
    fn written<R>(write: impl FnOnce(&mut F::Limbs) -> R) -> (Self, R) {
        let mut out = Self::ZERO;
        let result = write(&mut out.0);
        (out, result)
    }

    pub(crate) fn zero() -> Self {
        Self::written(|out| unsafe { (F::basic().zero)(out) }).0
    }

    pub(crate) fn one() -> Self {
        Self::written(|out| unsafe { (F::basic().one)(out) }).0
    }

    /// The time depends on `public`.
    pub(crate) fn from_u64(public: u64) -> Self {
        let (one, length) = (Self::one(), u64::BITS - public.leading_zeros());
        let step = |sum: Self, bit: u32| if public >> bit & 1 == 1 { sum + sum + one } else { sum + sum };
        (0..length).rev().fold(Self::zero(), step)
    }

    pub(crate) fn square(&self) -> Self {
        Self::written(|out| unsafe { (F::basic().square)(out, &self.0) }).0
    }

    pub(crate) fn is_zero(&self) -> Choice {
        choice(unsafe { (F::basic().is_zero)(&self.0) })
    }

    pub(crate) fn select(condition: Choice, if_set: &Self, if_clear: &Self) -> Self {
        let condition = condition.unwrap_u8().into();
        Self::written(|out| unsafe { (F::basic().select)(out, condition, &if_set.0, &if_clear.0) }).0
    }
}

impl<F: FromBytes> Element<F> {
    /// A little-endian integer modulo the prime, and whether it was below the prime.
    pub(crate) fn from_bytes(bytes: &F::Bytes) -> (Self, Choice) {
        Self::written(|out| choice(unsafe { F::run(out, bytes) }))
    }
}

impl<F: FromBytesBe> Element<F> {
    pub(crate) fn from_bytes_be(bytes: &F::Bytes) -> (Self, Choice) {
        Self::written(|out| choice(unsafe { F::run(out, bytes) }))
    }
}

impl<F: FromBytesWide> Element<F> {
    pub(crate) fn from_bytes_wide(bytes: &F::Wide) -> Self {
        Self::written(|out| unsafe { F::run(out, bytes) }).0
    }
}

impl<F: FromBytesWideBe> Element<F> {
    pub(crate) fn from_bytes_wide_be(bytes: &F::Wide) -> Self {
        Self::written(|out| unsafe { F::run(out, bytes) }).0
    }
}

impl<F: ToBytes> Element<F> {
    /// The least residue, little-endian.
    pub(crate) fn to_bytes(&self) -> F::Bytes {
        let mut bytes = F::Bytes::ZERO;
        unsafe { F::run(&mut bytes, &self.0) };
        bytes
    }
}

impl<F: ToBytesBe> Element<F> {
    pub(crate) fn to_bytes_be(&self) -> F::Bytes {
        let mut bytes = F::Bytes::ZERO;
        unsafe { F::run(&mut bytes, &self.0) };
        bytes
    }
}

impl<F: Half> Element<F> {
    pub(crate) fn half(&self) -> Self {
        Self::written(|out| unsafe { F::run(out, &self.0) }).0
    }
}

impl<F: Invert> Element<F> {
    /// Zero gives zero.
    pub(crate) fn invert(&self) -> Self {
        Self::written(|out| unsafe { F::run(out, &self.0) }).0
    }
}

impl<F: IsOdd> Element<F> {
    pub(crate) fn is_odd(&self) -> Choice {
        choice(unsafe { F::run(&self.0) })
    }
}

impl<F: IsSquare> Element<F> {
    /// Zero is a square.
    pub(crate) fn is_square(&self) -> Choice {
        choice(unsafe { F::run(&self.0) })
    }
}

impl<F: Legendre> Element<F> {
    pub(crate) fn legendre(&self) -> i32 {
        unsafe { F::run(&self.0) }
    }
}

impl<F: Sqrt> Element<F> {
    /// The even root or zero, and whether there is a root.
    pub(crate) fn sqrt(&self) -> (Self, Choice) {
        Self::written(|out| choice(unsafe { F::run(out, &self.0) }))
    }
}

impl<F: SqrtRatio> Element<F> {
    /// RFC 9380's function: a root of `u / v` or else of `z * u / v`, and whether it is the first.
    pub(crate) fn sqrt_ratio(u: &Self, v: &Self, z: &Self) -> (Self, Choice) {
        Self::written(|out| choice(unsafe { F::run(out, &u.0, &v.0, &z.0) }))
    }
}

impl<F: Pow> Element<F> {
    /// The exponent is little-endian.
    pub(crate) fn pow(&self, exponent: &F::Bytes) -> Self {
        Self::written(|out| unsafe { F::run(out, &self.0, exponent) }).0
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl<F: Field> $trait for Element<F> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self::written(|out| unsafe { (F::basic().$method)(out, &self.0, &other.0) }).0
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul);

impl<F: Field> Neg for Element<F> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::written(|out| unsafe { (F::basic().neg)(out, &self.0) }).0
    }
}

impl<F: Field> ConstantTimeEq for Element<F> {
    fn ct_eq(&self, other: &Self) -> Choice {
        choice(unsafe { (F::basic().equal)(&self.0, &other.0) })
    }
}

impl<F: Field> ConditionallySelectable for Element<F> {
    fn conditional_select(if_clear: &Self, if_set: &Self, condition: Choice) -> Self {
        Self::select(condition, if_set, if_clear)
    }
}
