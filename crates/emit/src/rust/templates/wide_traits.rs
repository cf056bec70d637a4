
impl From<crate::Wide> for Element {
    #[inline]
    fn from(wide: crate::Wide) -> Self {
        wide.reduce()
    }
}

impl Default for crate::Wide {
    fn default() -> Self {
        Self([0; crate::WIDE_LIMBS])
    }
}

/// Shows the value in hexadecimal. This does not take constant time.
impl fmt::Debug for crate::Wide {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Wide({:?})", self.reduce())
    }
}

#[cfg(feature = "zeroize")]
impl zeroize::DefaultIsZeroes for crate::Wide {}
