//! Writes a number the way a cryptographer would.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

/// Numbers of up to this many bits are written in decimal.
const DECIMAL_BITS: usize = 24;
/// The widths of coefficient that are tried. Width 1 gives the non-adjacent form.
const COEFFICIENT_BITS: [usize; 4] = [1, 10, 16, 24];
/// The most terms that a sum may have.
const MAX_TERMS: usize = 6;

/// The shortest of a few sums of powers of two, such as `2^255 - 19`, or else hexadecimal.
pub fn shortest(value: &UBig) -> String {
    if value.bit_len() <= DECIMAL_BITS {
        return value.to_string();
    }
    let sums = COEFFICIENT_BITS.into_iter().filter_map(|width| sum_of_powers(value, width));
    sums.min_by_key(String::len).unwrap_or_else(|| format!("{value:#x}"))
}

/// `value` as a sum of terms `c*2^k` with odd `|c| < 2^width`, if that takes few terms.
fn sum_of_powers(value: &UBig, width: usize) -> Option<String> {
    let window = IBig::ONE << (width + 1);
    let mut rest = IBig::from(value.clone());
    let mut terms = Vec::new();
    while let Some(exponent) = rest.trailing_zeros() {
        if terms.len() == MAX_TERMS {
            return None;
        }
        let digit = (&rest >> exponent) & (&window - IBig::ONE);
        let coefficient = if digit.bit(width) { digit - &window } else { digit };
        rest -= &coefficient << exponent;
        let sign = if coefficient < IBig::ZERO { '-' } else { '+' };
        terms.push(match coefficient.unsigned_abs() {
            size if exponent == 0 => format!("{sign} {size}"),
            size if size.is_one() => format!("{sign} 2^{exponent}"),
            size => format!("{sign} {size}*2^{exponent}"),
        });
    }
    terms.reverse();
    Some(terms.join(" ").trim_start_matches("+ ").to_owned())
}
