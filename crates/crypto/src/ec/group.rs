//! Each curve's generated fields and programs, behind one trait.

use super::Curve;
use super::split::{Split, split_vartime};
use crate::field::{Element, Field, FromBytesBe, Invert, Sqrt, ToBytesBe, on_path};
use crate::generated;
use crate::secret::{Flat, Secret};

/// x and y.
pub(super) type Affine<G> = [Element<<G as Group>::Base>; 2];

/// X, Y and Z, for the point (X/Z, Y/Z). Z is 0 at infinity.
pub(super) type Projective<G> = [Element<<G as Group>::Base>; 3];

/// A number below n, least significant word first.
pub(super) type Words<G> = <<G as Group>::Scalar as Field>::Limbs;

/// The points that its functions take must be on the curve.
pub(super) trait Group: Sized {
    const CURVE: Curve;
    /// The constant of the curve's equation.
    const B: &[u8];
    type Bytes: Flat + AsRef<[u8]> + AsMut<[u8]>;
    /// The integers modulo p.
    type Base: Field<Bytes = Self::Bytes> + FromBytesBe + ToBytesBe + Invert + Sqrt;
    /// The integers modulo n.
    type Scalar: Field<Bytes = Self::Bytes> + FromBytesBe + ToBytesBe + Invert;

    fn multiply(k: &Words<Self>, point: &Affine<Self>) -> Secret<Projective<Self>>;

    fn multiply_generator(k: &Words<Self>) -> Secret<Projective<Self>>;

    /// `u1` times the generator, plus `u2` times the point.
    fn combine_vartime(u1: &Words<Self>, u2: &Words<Self>, point: &Affine<Self>) -> Projective<Self>;
}

macro_rules! combine {
    ($path:ident, secp256k1_points, $out:ident, $u1:ident, $u2:ident, $point:ident) => {{
        let Split { halves: [first, second], negations } = &split_vartime($u2);
        on_path!($path, secp256k1_points::combine_split_vartime($out, $u1, $u2, $point, first, second, negations))
    }};
    ($path:ident, $programs:ident, $($argument:ident),*) => {
        on_path!($path, $programs::combine_vartime($($argument),*))
    };
}

macro_rules! group {
    ($curve:ident, $path:ident, $base:ident, $scalar:ident, $programs:ident, $b:literal) => {
        pub(super) struct $curve;

        impl Group for $curve {
            const CURVE: Curve = Curve::$curve;
            const B: &[u8] = $b;
            type Bytes = [u8; Curve::$curve.scalar_len()];
            type Base = generated::$base::Field;
            type Scalar = generated::$scalar::Field;

            fn multiply(k: &Words<Self>, point: &Affine<Self>) -> Secret<Projective<Self>> {
                let mut product = Secret::<Projective<Self>>::zero();
                let (out, point) = (product.as_mut_ptr().cast(), point.as_ptr().cast());
                // SAFETY: an array of elements is their limbs end to end, and the processor can run the path.
                unsafe { on_path!($path, $programs::multiply(out, k, point)) };
                product
            }

            fn multiply_generator(k: &Words<Self>) -> Secret<Projective<Self>> {
                let mut product = Secret::<Projective<Self>>::zero();
                let out = product.as_mut_ptr().cast();
                // SAFETY: as above.
                unsafe { on_path!($path, $programs::multiply_generator(out, k)) };
                product
            }

            fn combine_vartime(u1: &Words<Self>, u2: &Words<Self>, point: &Affine<Self>) -> Projective<Self> {
                let mut sum = Projective::<Self>::ZERO;
                let (out, point) = (sum.as_mut_ptr().cast(), point.as_ptr().cast());
                // SAFETY: as above.
                unsafe { combine!($path, $programs, out, u1, u2, point) };
                sum
            }
        }
    };
}

group! {
    P256, P256, p256, p256_scalar, p256_points,
    b"\x5a\xc6\x35\xd8\xaa\x3a\x93\xe7\xb3\xeb\xbd\x55\x76\x98\x86\xbc\x65\x1d\x06\xb0\xcc\x53\xb0\xf6\
      \x3b\xce\x3c\x3e\x27\xd2\x60\x4b"
}
group! {
    P384, P384, p384, p384_scalar, p384_points,
    b"\xb3\x31\x2f\xa7\xe2\x3e\xe7\xe4\x98\x8e\x05\x6b\xe3\xf8\x2d\x19\x18\x1d\x9c\x6e\xfe\x81\x41\x12\
      \x03\x14\x08\x8f\x50\x13\x87\x5a\xc6\x56\x39\x8d\x8a\x2e\xd1\x9d\x2a\x85\xc8\xed\xd3\xec\x2a\xef"
}
group! {
    P521, P521, p521, p521_scalar, p521_points,
    b"\x00\x51\x95\x3e\xb9\x61\x8e\x1c\x9a\x1f\x92\x9a\x21\xa0\xb6\x85\x40\xee\xa2\xda\x72\x5b\x99\xb3\
      \x15\xf3\xb8\xb4\x89\x91\x8e\xf1\x09\xe1\x56\x19\x39\x51\xec\x7e\x93\x7b\x16\x52\xc0\xbd\x3b\xb1\
      \xbf\x07\x35\x73\xdf\x88\x3d\x2c\x34\xf1\xef\x45\x1f\xd4\x6b\x50\x3f\x00"
}
group! {
    Secp256k1, SECP256K1, secp256k1, secp256k1_scalar, secp256k1_points,
    b"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\
      \x00\x00\x00\x00\x00\x00\x00\x07"
}

/// `with_group!(curve, G => expression)` gives the name `G` to the curve's [`Group`].
macro_rules! with_group {
    ($curve:expr, $name:ident => $result:expr) => {
        with_group!($curve, $name => $result, P256 P384 P521 Secp256k1)
    };
    ($curve:expr, $name:ident => $result:expr, $($each:ident)*) => {
        match $curve {$(
            $crate::ec::Curve::$each => {
                type $name = $crate::ec::group::$each;
                $result
            }
        )*}
    };
}
pub(super) use with_group;
