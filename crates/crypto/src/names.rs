//! Prints and parses the names of algorithms.

/// Implements `Display` and `FromStr` for an enum that has `ALL` and `name`.
macro_rules! by_name {
    ($type:ty) => {
        impl core::fmt::Display for $type {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }
        }

        /// Ignores case, hyphens and underscores.
        impl core::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|item| $crate::names::same(item.name(), name));
                found.copied().ok_or($crate::Error::UnknownName)
            }
        }
    };
}
pub(crate) use by_name;

pub(crate) fn same(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !b"-_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
}
