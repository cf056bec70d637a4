//! A secret answer. It hides `subtle`'s type, so that the interface does not depend on that crate's version.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use crate::secret::opaque_debug;

/// A yes or no that is secret. `!`, `&`, `|` and `^` take constant time, and so does `u8::from`, which gives 1 or 0.
/// `bool::from` is for an answer that may become public.
#[derive(Clone, Copy)]
#[must_use]
pub struct Choice(pub(crate) subtle::Choice);

opaque_debug!(Choice);

impl From<Choice> for u8 {
    #[inline]
    fn from(choice: Choice) -> Self {
        choice.0.unwrap_u8()
    }
}

impl From<Choice> for bool {
    #[inline]
    fn from(choice: Choice) -> Self {
        choice.0.into()
    }
}

impl Not for Choice {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! operators {
    ($($trait:ident::$method:ident),*) => {$(
        impl $trait for Choice {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
operators!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);
