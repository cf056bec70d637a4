//! The name of a field, which prefixes its identifiers and names its files.

use std::fmt;
use std::str::FromStr;

const MAX_LEN: usize = 64;

/// A field's header with one of these names would hide the system's from every file that includes both.
const SYSTEM_HEADERS: &str = "alloca assert complex ctype endian errno features fenv float intrin inttypes \
    iso646 limits locale math setjmp signal stdalign stdarg stdatomic stdbit stdbool stdckdint stddef stdint \
    stdio stdlib stdnoreturn string strings tgmath threads time uchar unistd wchar wctype";

/// A name that is safe in C, C++ and assembly, and as a file name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(String);

/// Why a text is not a [`Name`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadName {
    /// It is not an identifier.
    #[error(
        "a name is an ASCII letter and then letters, digits and underscores, such as `fp` or `p256_scalar`"
    )]
    NotAnIdentifier,
    /// It would make reserved identifiers.
    #[error("a name may not end in `_` or contain `__`, because C++ reserves identifiers with `__`")]
    Reserved,
    /// It is too long.
    #[error("a name has at most {MAX_LEN} characters")]
    TooLong,
    /// Its header would shadow a standard one.
    #[error("a header of this name would hide the C library's")]
    SystemHeader,
}

impl FromStr for Name {
    type Err = BadName;

    fn from_str(text: &str) -> Result<Self, BadName> {
        let is_allowed = |character: char| character.is_ascii_alphanumeric() || character == '_';
        if !text.starts_with(|first: char| first.is_ascii_alphabetic()) || !text.chars().all(is_allowed) {
            Err(BadName::NotAnIdentifier)
        } else if text.ends_with('_') || text.contains("__") {
            Err(BadName::Reserved)
        } else if text.len() > MAX_LEN {
            Err(BadName::TooLong)
        } else if SYSTEM_HEADERS.split(' ').any(|header| header.eq_ignore_ascii_case(text)) {
            Err(BadName::SystemHeader)
        } else {
            Ok(Self(text.to_owned()))
        }
    }
}

impl Name {
    /// The prefix of macros.
    pub(crate) fn upper(&self) -> String {
        self.0.to_ascii_uppercase()
    }

    /// The name in lower case.
    pub(crate) fn lower(&self) -> String {
        self.0.to_ascii_lowercase()
    }

    /// `template` with `@name@` and `@NAME@` filled in.
    pub(crate) fn fill(&self, template: &str) -> String {
        template.replace("@name@", &self.0).replace("@NAME@", &self.upper())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// `snake_case` as `snakeCase`. An underscore stays before a digit that follows one, so `x1_2` is not `x12`.
pub(crate) fn camel_case(snake: &str) -> String {
    let mut parts = snake.split('_');
    let mut camel = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_digit = |character: char| character.is_ascii_digit();
        if camel.ends_with(is_digit) && part.starts_with(is_digit) {
            camel.push('_');
        }
        camel += &capitalised(part);
    }
    camel
}

/// `snake_case` as `SnakeCase`.
pub(crate) fn pascal_case(snake: &str) -> String {
    capitalised(&camel_case(snake))
}

fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(characters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cases_keep_numbers_apart() {
        assert_eq!(["from_bytes_be", "x1_2", "row_2"].map(camel_case), ["fromBytesBe", "x1_2", "row2"]);
        assert_eq!(["p256_scalar", "bls12_381"].map(pascal_case), ["P256Scalar", "Bls12_381"]);
    }
}
