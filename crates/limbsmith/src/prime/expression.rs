//! Evaluates integer expressions, within limits that keep every input quick.
//!
//! ```text
//! sum     = product { ("+" | "-") product }
//! product = power { ("*" | "/") power }
//! power   = ("+" | "-") power | atom [ ("^" | "**") power ]
//! atom    = number | "(" shifted ")" | "{" shifted "}" | "[" shifted "]"
//! shifted = sum | power "<<" power
//! ```
//!
//! `1 << 255 - 19` means different things in C and in Go, so a shift needs brackets of its own.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::Error;

/// The size of the largest value on the way to the result.
const MAX_INTERMEDIATE_BITS: usize = 8192;
/// How deep brackets, signs and exponents may nest.
const MAX_DEPTH: usize = 64;
/// A decimal number of this many digits may be broken anywhere, as by the end of a line.
const WRAPPED_DIGITS: usize = 20;

/// The value of `text`, which has been through [`super::paste::plain_text`].
pub fn evaluate(text: &str) -> Result<IBig, Error> {
    let mut parser = Parser { text, rest: text, depth: 0 };
    let value = parser.sum()?;
    if parser.rest.is_empty() { Ok(value) } else { Err(parser.expected("an operator")) }
}

struct Parser<'a> {
    text: &'a str,
    /// The unread end of `text`. Between tokens it starts with no space.
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Result<IBig, Error> {
        let first = self.product()?;
        self.terms_after(first)
    }

    fn terms_after(&mut self, mut value: IBig) -> Result<IBig, Error> {
        loop {
            if self.take("+") {
                value += self.product()?;
            } else if self.take("-") {
                value -= self.product()?;
            } else {
                return Ok(value);
            }
        }
    }

    fn product(&mut self) -> Result<IBig, Error> {
        let first = self.power()?;
        self.factors_after(first)
    }

    fn factors_after(&mut self, mut value: IBig) -> Result<IBig, Error> {
        loop {
            let operator = self.rest;
            if self.take("*") {
                value *= self.power()?;
                value = self.within_limit(value, operator)?;
            } else if self.take("/") {
                let divisor = self.power()?;
                if divisor.is_zero() {
                    return Err(self.error("division by zero", operator));
                } else if !(&value % &divisor).is_zero() {
                    return Err(self.error("the division leaves a remainder", operator));
                }
                value /= divisor;
            } else {
                return Ok(value);
            }
        }
    }

    fn power(&mut self) -> Result<IBig, Error> {
        if self.depth == MAX_DEPTH {
            return Err(self.error(&format!("the expression nests more than {MAX_DEPTH} deep"), self.rest));
        }
        self.depth += 1;
        let value = if self.take("-") {
            -self.power()?
        } else if self.take("+") {
            self.power()?
        } else {
            let base = self.atom()?;
            let operator = self.rest;
            if self.take("^") || self.take("**") { self.raise(base, operator)? } else { base }
        };
        self.depth -= 1;
        Ok(value)
    }

    /// Reads an exponent, and raises `base` to it.
    fn raise(&mut self, base: IBig, operator: &str) -> Result<IBig, Error> {
        let exponent = self.power()?;
        if exponent < IBig::ZERO {
            return Err(self.error("the exponent is negative", operator));
        }
        let base_bits = (&base).unsigned_abs().bit_len().max(2) - 1;
        match usize::try_from(exponent) {
            Ok(exponent) if exponent <= MAX_INTERMEDIATE_BITS / base_bits => {
                self.within_limit(base.pow(exponent), operator)
            }
            _ => Err(self.too_large(operator)),
        }
    }

    fn atom(&mut self) -> Result<IBig, Error> {
        for (open, close) in [("(", ")"), ("{", "}"), ("[", "]")] {
            if self.take(open) {
                let value = self.shifted()?;
                return if self.take(close) { Ok(value) } else { Err(self.expected(&format!("`{close}`"))) };
            }
        }
        let start = self.rest;
        let value = self.number()?;
        self.within_limit(value.into(), start)
    }

    fn shifted(&mut self) -> Result<IBig, Error> {
        let first = self.power()?;
        let operator = self.rest;
        if !self.take("<<") {
            let first = self.factors_after(first)?;
            return self.terms_after(first);
        }
        let value = first * self.raise(2.into(), operator)?;
        if self.rest.starts_with(['+', '-', '*', '/']) {
            return Err(self.loose_shift(operator));
        }
        self.within_limit(value, operator)
    }

    fn number(&mut self) -> Result<UBig, Error> {
        let radix = if self.take("0x") || self.take("0X") {
            16
        } else if self.take("0b") {
            2
        } else {
            10
        };
        if !self.rest.starts_with(|digit: char| digit.is_digit(radix)) {
            return Err(self.expected(if radix == 10 { "a number" } else { "a digit" }));
        }
        let is_separator = |c: char| " _".contains(c) || c == if radix == 16 { ':' } else { ',' };
        let run =
            self.rest.split(|c: char| !c.is_digit(radix) && !is_separator(c)).next().unwrap_or_default();
        let mut run = run.trim_end_matches(is_separator);
        if radix == 10 && !is_one_decimal(run) {
            run = run.split([' ', ',']).next().unwrap_or_default();
        }
        // The suffixes of integer literals in C and JavaScript.
        self.rest = self.rest[run.len()..].trim_start_matches(['u', 'U', 'l', 'L', 'n']).trim_start();
        Ok(UBig::from_str_radix(&run.replace(is_separator, ""), radix).expect("only digits are left"))
    }

    fn take(&mut self, token: &str) -> bool {
        let rest: Option<&'a str> = self.rest.strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest).trim_start();
        rest.is_some()
    }

    fn within_limit(&self, value: IBig, at: &str) -> Result<IBig, Error> {
        let fits = (&value).unsigned_abs().bit_len() <= MAX_INTERMEDIATE_BITS;
        if fits { Ok(value) } else { Err(self.too_large(at)) }
    }

    fn too_large(&self, at: &str) -> Error {
        let message =
            format!("the expression is too large: a value in it exceeds {MAX_INTERMEDIATE_BITS} bits");
        self.error(&message, at).note(format!("the prime itself may have up to {} bits", super::MAX_BITS))
    }

    fn loose_shift(&self, at: &str) -> Error {
        self.error("malformed expression: a shift needs brackets of its own", at)
            .help("write `(1 << 255) - 19`")
    }

    fn expected(&self, what: &str) -> Error {
        let found = match self.rest.chars().next() {
            _ if self.rest.starts_with("<<") => return self.loose_shift(self.rest),
            None => "the end".to_owned(),
            Some(found) if found.is_ascii_graphic() => format!("`{found}`"),
            Some(found) => format!("the character U+{:04X}", u32::from(found)),
        };
        self.error(&format!("malformed expression: expected {what}, found {found}"), self.rest)
    }

    /// An error that points at the start of `at`, which is an end of the text.
    fn error(&self, message: &str, at: &str) -> Error {
        const CONTEXT: usize = 36;
        let column = self.text[..self.text.len() - at.len()].chars().count();
        let skipped = column.saturating_sub(CONTEXT);
        let excerpt = self.text.chars().skip(skipped).take(2 * CONTEXT);
        Error::input(message)
            .detail(excerpt.map(|c| if c.is_control() { '?' } else { c }).collect::<String>())
            .detail(format!("{}^", " ".repeat(column - skipped)))
    }
}

/// Whether groups of digits are one number: in thousands, or so long that it must have been wrapped.
fn is_one_decimal(run: &str) -> bool {
    let groups: Vec<&str> = run.split([' ', ',']).collect();
    let in_thousands = groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    in_thousands || (!run.contains(',') && groups.concat().len() >= WRAPPED_DIGITS)
}
