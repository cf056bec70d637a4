//! Operators and other traits. They add no arithmetic of their own.

use core::{fmt, iter, ops};

use crate::Element;

/// Implements a binary operator that gives an `Element`, on values and on references.
macro_rules! operator {
    ($operand:ty, $trait:ident, $method:ident, $native:ident) => {
        operator!(@one $operand, $operand, $trait, $method, $native);
        operator!(@one $operand, &$operand, $trait, $method, $native);
        operator!(@one &$operand, $operand, $trait, $method, $native);
        operator!(@one &$operand, &$operand, $trait, $method, $native);
    };
    (@one $left:ty, $right:ty, $trait:ident, $method:ident, $native:ident) => {
        impl ops::$trait<$right> for $left {
            type Output = Element;

            #[inline]
            fn $method(self, other: $right) -> Element {
                self.$native(&other)
            }
        }
    };
}

/// Implements a compound assignment, from a value and from a reference.
macro_rules! assignment {
    ($trait:ident, $method:ident, $native:ident) => {
        assignment!(Element, $trait, $method, $native);
        assignment!(&Element, $trait, $method, $native);
    };
    ($right:ty, $trait:ident, $method:ident, $native:ident) => {
        impl ops::$trait<$right> for Element {
            #[inline]
            fn $method(&mut self, other: $right) {
                *self = self.$native(&other);
            }
        }
    };
}

operator!(Element, Add, add, native_add);
operator!(Element, Sub, sub, native_sub);
operator!(Element, Mul, mul, native_mul);
assignment!(AddAssign, add_assign, native_add);
assignment!(SubAssign, sub_assign, native_sub);
assignment!(MulAssign, mul_assign, native_mul);

impl ops::Neg for Element {
    type Output = Element;

    #[inline]
    fn neg(self) -> Element {
        self.native_neg()
    }
}

impl ops::Neg for &Element {
    type Output = Element;

    #[inline]
    fn neg(self) -> Element {
        self.native_neg()
    }
}

impl<T: core::borrow::Borrow<Element>> iter::Sum<T> for Element {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        terms.fold(Self::ZERO, |sum, term| sum + term.borrow())
    }
}

impl<T: core::borrow::Borrow<Element>> iter::Product<T> for Element {
    fn product<I: Iterator<Item = T>>(factors: I) -> Self {
        factors.fold(Self::ONE, |product, factor| product * factor.borrow())
    }
}

/// Compares values, not limbs, in constant time.
impl PartialEq for Element {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.native_eq(other)
    }
}

impl Eq for Element {}

impl Default for Element {
    fn default() -> Self {
        Self::ZERO
    }
}

/// Shows the value in hexadecimal. This does not take constant time.
impl fmt::Debug for Element {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Element(0x")?;
        for byte in self.to_be_bytes() {
            write!(formatter, "{byte:02x}")?;
        }
        formatter.write_str(")")
    }
}

#[cfg(feature = "zeroize")]
impl zeroize::DefaultIsZeroes for Element {}

#[cfg(feature = "subtle")]
pub mod with_subtle {
    use subtle::{Choice, ConditionallySelectable, ConstantTimeEq, CtOption};

    use crate::Element;

    pub fn choice(condition: bool) -> Choice {
        Choice::from(u8::from(condition))
    }

    impl Element {
        /// Decodes a little-endian integer if it is below p.
        pub fn from_canonical_le_bytes(bytes: &[u8; Self::BYTES]) -> CtOption<Self> {
            let (element, is_canonical) = Self::from_le_bytes(bytes);
            CtOption::new(element, choice(is_canonical))
        }

        /// Decodes a big-endian integer if it is below p.
        pub fn from_canonical_be_bytes(bytes: &[u8; Self::BYTES]) -> CtOption<Self> {
            let (element, is_canonical) = Self::from_be_bytes(bytes);
            CtOption::new(element, choice(is_canonical))
        }
    }

    impl ConstantTimeEq for Element {
        #[inline]
        fn ct_eq(&self, other: &Self) -> Choice {
            choice(self == other)
        }
    }

    impl ConditionallySelectable for Element {
        #[inline]
        fn conditional_select(a: &Self, b: &Self, choice: Choice) -> Self {
            Self::select(choice.unwrap_u8() != 0, b, a)
        }

        #[inline]
        fn conditional_swap(a: &mut Self, b: &mut Self, choice: Choice) {
            Self::swap(choice.unwrap_u8() != 0, a, b);
        }
    }
}
