//! Linear forms over the columns of a [`Ledger`](crate::ledger::Ledger).

use std::collections::BTreeMap;

use dashu_int::ops::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

/// The number of a column. A column is defined from earlier columns only.
pub type Col = usize;

/// `constant + Σ coefficient · column`, with ascending columns and no zero coefficient.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Form {
    pub terms: Vec<(Col, IBig)>,
    pub constant: IBig,
}

impl Form {
    pub fn constant(constant: IBig) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub fn column(col: Col) -> Self {
        Self { terms: vec![(col, IBig::ONE)], constant: IBig::ZERO }
    }

    /// Sums terms that come in any order.
    pub fn sum(terms: impl IntoIterator<Item = (Col, IBig)>, constant: IBig) -> Self {
        let mut merged = BTreeMap::<Col, IBig>::new();
        for (col, coefficient) in terms {
            *merged.entry(col).or_default() += coefficient;
        }
        Self {
            terms: merged.into_iter().filter(|(_, coefficient)| !coefficient.is_zero()).collect(),
            constant,
        }
    }

    pub fn is_constant(&self) -> bool {
        self.terms.is_empty()
    }

    /// The length of its largest number.
    pub fn bit_len(&self) -> usize {
        self.terms
            .iter()
            .map(|(_, coefficient)| bit_len(coefficient))
            .fold(bit_len(&self.constant), usize::max)
    }

    /// The only term, if there is exactly one.
    pub fn single(&self) -> Option<(Col, &IBig)> {
        match self.terms.as_slice() {
            [(col, coefficient)] => Some((*col, coefficient)),
            _ => None,
        }
    }

    /// `self + factor · other`.
    pub fn plus_times(&self, factor: &IBig, other: &Self) -> Self {
        let mut terms = Vec::with_capacity(self.terms.len() + other.terms.len());
        let mut left = self.terms.iter().peekable();
        for (col, coefficient) in &other.terms {
            while let Some(term) = left.next_if(|(earlier, _)| earlier < col) {
                terms.push(term.clone());
            }
            let mut total = factor * coefficient;
            if let Some((_, own)) = left.next_if(|(same, _)| same == col) {
                total += own;
            }
            if !total.is_zero() {
                terms.push((*col, total));
            }
        }
        terms.extend(left.cloned());
        Self { terms, constant: &self.constant + factor * &other.constant }
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.plus_times(&IBig::ONE, other)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus_times(&IBig::NEG_ONE, other)
    }

    pub fn times(&self, factor: &IBig) -> Self {
        Self::default().plus_times(factor, self)
    }

    pub fn offset(mut self, by: &IBig) -> Self {
        self.constant += by;
        self
    }

    /// The greatest common divisor of the coefficients, or 0 if there are none.
    pub fn content(&self) -> UBig {
        let mut content = UBig::ZERO;
        for (_, coefficient) in &self.terms {
            content = content.gcd(coefficient.unsigned_abs());
            if content.is_one() {
                break;
            }
        }
        content
    }

    /// Splits `self - constant` into a factor and a form with coprime coefficients, the last one positive.
    pub fn primitive(&self) -> (IBig, Self) {
        let sign = self.terms.last().map_or(Sign::Positive, |(_, coefficient)| coefficient.sign());
        let factor = IBig::from_parts(sign, self.content());
        let terms = self.terms.iter().map(|(col, coefficient)| (*col, coefficient / &factor)).collect();
        (factor, Self { terms, constant: IBig::ZERO })
    }
}

/// `2^exponent`.
pub fn power_of_two(exponent: usize) -> IBig {
    IBig::ONE << exponent
}

/// The `k` for which `value = ±2^k`.
pub fn exact_log2(value: &IBig) -> Option<usize> {
    value.trailing_zeros().filter(|zeros| zeros + 1 == bit_len(value))
}

/// The number of bits in the absolute value.
pub fn bit_len(value: &IBig) -> usize {
    value.bit_len()
}

/// The quotient by a positive divisor, rounded down.
pub fn floor_div(dividend: &IBig, divisor: &IBig) -> IBig {
    floor_div_rem(dividend, divisor).0
}

/// The quotient by a positive divisor, rounded up.
pub fn ceil_div(dividend: &IBig, divisor: &IBig) -> IBig {
    -floor_div(&-dividend, divisor)
}

/// The remainder that goes with [`floor_div`].
pub fn floor_mod(dividend: &IBig, divisor: &IBig) -> IBig {
    floor_div_rem(dividend, divisor).1
}

/// [`floor_div`] and [`floor_mod`].
pub fn floor_div_rem(dividend: &IBig, divisor: &IBig) -> (IBig, IBig) {
    // Nearly every division is of a double word by a power of two.
    if let (Ok(dividend), Ok(divisor)) = (u128::try_from(dividend), u128::try_from(divisor))
        && divisor.is_power_of_two()
    {
        return ((dividend >> divisor.trailing_zeros()).into(), (dividend & (divisor - 1)).into());
    }
    let (quotient, remainder) = dashu_int::ops::DivRemEuclid::div_rem_euclid(dividend, divisor);
    (quotient, remainder.into())
}

/// The residue of least absolute value.
pub fn centred_mod(value: &IBig, modulus: &IBig) -> IBig {
    let residue = floor_mod(value, modulus);
    if &residue << 1 > *modulus { residue - modulus } else { residue }
}
