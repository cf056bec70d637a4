
operator!(crate::Loose, Mul, mul, native_mul);

impl From<Element> for crate::Loose {
    #[inline]
    fn from(element: Element) -> Self {
        element.relax()
    }
}

impl From<crate::Loose> for Element {
    #[inline]
    fn from(loose: crate::Loose) -> Self {
        loose.carry()
    }
}

impl Default for crate::Loose {
    fn default() -> Self {
        Element::ZERO.relax()
    }
}

/// Shows the value in hexadecimal. This does not take constant time.
impl fmt::Debug for crate::Loose {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Loose({:?})", self.carry())
    }
}

#[cfg(feature = "zeroize")]
impl zeroize::DefaultIsZeroes for crate::Loose {}
