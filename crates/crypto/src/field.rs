//! The generated fields, for code that is written by hand; and the path that each curve takes.
//!
//! A field's two paths share a layout, so an [`Element`] belongs to neither, and each call asks which one runs.
#![allow(dead_code, unused_imports, unused_macros, reason = "each field is used for only some of this")]

mod binding;
mod element;

pub(crate) use self::binding::{bind, further};
pub(crate) use self::element::*;
use crate::cpu::{self, Feature::*};
use crate::provider::{Choice, Path, choice};

/// Which of a generated folder's modules runs.
pub(crate) enum Arithmetic {
    Adx,
    Portable,
}

macro_rules! path {
    (curve, adx) => {
        // The generator refuses code for this path that needs more.
        Path { name: "adx", needs: &[&[Bmi1, Bmi2, Adx, Avx, Avx2]], kernels: Arithmetic::Adx }
    };
    (curve, portable) => {
        Path { name: "portable", needs: &[], kernels: Arithmetic::Portable }
    };
}

macro_rules! curves {
    ($($curve:ident)*) => {$(
        pub(crate) static $curve: Choice<Arithmetic> =
            choice!(path!(curve), x86_64: [adx], neon: [], otherwise: portable);
    )*};
}
curves!(CURVE25519 CURVE448 P256 P384 P521 SECP256K1 BLS12_381);

// `on_path!(P256, folder::function(arguments))` calls a generated function on the path of a curve, which the
// processor can run. Without arguments, it gives the function.
cpu::x86_64! {
    macro_rules! on_path {
        ($curve:ident, $folder:ident::$function:ident $($arguments:tt)?) => {
            match $crate::field::$curve.kernels() {
                $crate::field::Arithmetic::Adx => $crate::generated::$folder::adx::$function $($arguments)?,
                $crate::field::Arithmetic::Portable => $crate::generated::$folder::portable::$function $($arguments)?,
            }
        };
    }
}
cpu::unless_x86_64! {
    macro_rules! on_path {
        ($curve:ident, $folder:ident::$function:ident $($arguments:tt)?) => {
            $crate::generated::$folder::portable::$function $($arguments)?
        };
    }
}
pub(crate) use on_path;
