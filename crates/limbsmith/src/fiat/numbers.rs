//! Reads the numbers of fiat-crypto's command line: integer expressions, fractions and lists.

use std::fmt;
use std::str::FromStr;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use limbsmith_ir::WordSize;
use limbsmith_synth::fiat::{LimbCount, Ratio};

use crate::Error;
use crate::prime::{MAX_BITS, expression};

/// An argument's value, with the text that the opening comment repeats.
#[derive(Clone, Debug)]
pub struct Given<T> {
    pub value: T,
    pub text: String,
}

/// A kind of argument.
pub trait Argument: Sized {
    /// Reads `text`, which has no space at either end.
    fn read(text: &str) -> Result<Self, Error>;
}

impl<T: Argument> FromStr for Given<T> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        Ok(Self { value: T::read(&text)?, text })
    }
}

impl<T> Given<T> {
    /// A line of the opening comment, which says that the argument called `name` came to `value`.
    pub fn line(&self, name: &str, value: impl fmt::Display) -> String {
        format!("{name} = {value} (from \"{}\")", self.text)
    }
}

fn natural(text: &str) -> Result<UBig, Error> {
    UBig::try_from(expression::evaluate(text.trim())?).map_err(|_| Error::input("the number is negative"))
}

/// A count of limbs or bits.
impl Argument for usize {
    fn read(text: &str) -> Result<Self, Error> {
        let count = Self::try_from(natural(text)?).ok().filter(|count| *count <= MAX_BITS);
        count.ok_or_else(|| Error::input(format!("the limit is {MAX_BITS}")))
    }
}

impl Argument for WordSize {
    fn read(text: &str) -> Result<Self, Error> {
        match usize::read(text) {
            Ok(32) => Ok(Self::Bits32),
            Ok(64) => Ok(Self::Bits64),
            _ => Err(Error::input("the only word sizes that Limbsmith supports are 32 and 64")),
        }
    }
}

impl Argument for LimbCount {
    fn read(text: &str) -> Result<Self, Error> {
        let count = match text.strip_prefix("(auto").and_then(|rest| rest.strip_suffix(')')) {
            Some("") => Ok(Self::Auto(0)),
            Some(index) => usize::read(index).map(Self::Auto),
            None => usize::read(text).map(Self::Exactly),
        };
        count.map_err(|error| {
            error.help("write a number of limbs, '(auto)', or '(auto1)' for the next choice")
        })
    }
}

/// An odd number within the limit of size. As in fiat-crypto, it need not be prime.
#[derive(Clone, Debug)]
pub struct Modulus(pub UBig);

impl Argument for Modulus {
    fn read(text: &str) -> Result<Self, Error> {
        let number = natural(text)?;
        let bits = number.bit_len();
        if bits > MAX_BITS {
            return Err(Error::input(format!("the modulus has {bits} bits, and the limit is {MAX_BITS}")));
        }
        if !number.bit(0) || number.is_one() {
            return Err(
                Error::input("the modulus must be odd and at least 3").help("quote it if it has spaces")
            );
        }
        Ok(Self(number))
    }
}

impl Given<Modulus> {
    /// The `s` of a modulus that is written as `s - c`.
    pub fn first_term(&self) -> Result<UBig, Error> {
        let mut depth = 0;
        let end = self.text.find(|character| {
            depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
            depth == 0 && "+-".contains(character)
        });
        natural(&self.text[..end.unwrap_or(self.text.len())])
            .map_err(|_| Error::input(format!("the modulus `{}` is not of the form s - c", self.text)))
    }
}

/// An integer expression, a decimal fraction, or a quotient of two decimals.
impl Argument for Ratio {
    fn read(text: &str) -> Result<Self, Error> {
        let bare = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
        let (above, below) = bare.split_once('/').unwrap_or((bare, "1"));
        let (numerator, denominator) = match (decimal(above), decimal(below)) {
            (Some(above), Some(below)) => (above.0 * below.1, above.1 * below.0),
            _ => (natural(text).map_err(|error| error.help("write a fraction as 1.1 or 11/10"))?, UBig::ONE),
        };
        if numerator.is_zero() || denominator.is_zero() {
            return Err(Error::input("the fraction must be above zero"));
        }
        Ok(Self { numerator, denominator })
    }
}

/// The numerator and the denominator of a number such as `25.5`.
fn decimal(text: &str) -> Option<(UBig, UBig)> {
    let (whole, fraction) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
    let digits = Some([whole, fraction].concat()).filter(|digits| digits.bytes().all(|c| c.is_ascii_digit()));
    Some((digits?.parse().ok()?, UBig::from(10u8).pow(fraction.len())))
}

/// The largest value of each limb.
#[derive(Clone, Debug)]
pub struct Bounds(pub Vec<UBig>);

impl Argument for Bounds {
    fn read(text: &str) -> Result<Self, Error> {
        let list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let list = list.filter(|list| !list.contains(','));
        let list = list.ok_or_else(|| Error::input("expected a list such as '[2^51; 2^51]'"))?;
        list.split(';').map(natural).collect::<Result<_, _>>().map(Self)
    }
}
