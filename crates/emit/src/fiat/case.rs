//! The conventions for joining the words of a name.

use std::str::FromStr;

/// What is done to one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Letters {
    /// The first letter becomes small, and the others stay.
    Lower,
    /// The first letter becomes a capital, and the others stay.
    Title,
    /// Every letter becomes a capital.
    Upper,
}

use Letters::{Lower, Title, Upper};

/// The names of each convention, its separator, and the letters of its first word and of the others.
const CONVENTIONS: [(&[&str], &str, Letters, Letters); 12] = [
    (&["flatcase", "flat case"], "", Lower, Lower),
    (&["UPPERFLATCASE", "upper flat case", "UPPER FLAT CASE"], "", Upper, Upper),
    (&["camelCase", "lowerCamelCase", "lower camelCase", "dromedaryCase"], "", Lower, Title),
    (&["UpperCamelCase", "PascalCase", "Upper Camel Case", "StudlyCase"], "", Title, Title),
    (&["snake_case", "pothole_case"], "_", Lower, Lower),
    (&["SCREAMING_SNAKE_CASE", "MACRO_CASE", "CONSTANT_CASE"], "_", Upper, Upper),
    (&["camel_Snake_Case"], "_", Lower, Title),
    (&["Pascal_Snake_Case"], "_", Title, Title),
    (&["kebab-case", "dash-case", "lisp-case"], "-", Lower, Lower),
    (&["doner|case"], "|", Lower, Lower),
    (&["TRAIN-CASE", "COBOL-CASE", "SCREAMING-KEBAB-CASE"], "-", Upper, Upper),
    (&["Train-Case", "HTTP-Header-Case"], "-", Title, Title),
];

/// A value of a case flag, such as `camelCase`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    separator: &'static str,
    first: Letters,
    rest: Letters,
}

impl FromStr for Case {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match CONVENTIONS.into_iter().find(|(names, ..)| names.contains(&text)) {
            Some((_, separator, first, rest)) => Ok(Self { separator, first, rest }),
            None => {
                Err(format!("the conventions are {}", CONVENTIONS.map(|(names, ..)| names[0]).join(", ")))
            }
        }
    }
}

/// `snake`, whose words are parted by underscores, in `case` if there is one.
pub(super) fn respell(case: Option<Case>, snake: &str) -> String {
    let Some(Case { separator, first, rest }) = case else { return snake.to_owned() };
    let word = |(index, word): (usize, &str)| {
        let (head, tail) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        match if index == 0 { first } else { rest } {
            Lower => head.to_ascii_lowercase() + tail,
            Title => head.to_ascii_uppercase() + tail,
            Upper => word.to_ascii_uppercase(),
        }
    };
    snake.split('_').enumerate().map(word).collect::<Vec<_>>().join(separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn capitals_inside_a_word_stay() {
        let cases = ["lowerCamelCase", "PascalCase", "flatcase", "MACRO_CASE"];
        assert_eq!(
            cases.map(|case| respell(Some(case.parse().unwrap()), "fiat_FpMont_cmovznz_u64")),
            [
                "fiatFpMontCmovznzU64",
                "FiatFpMontCmovznzU64",
                "fiatfpMontcmovznzu64",
                "FIAT_FPMONT_CMOVZNZ_U64"
            ]
        );
    }
}
