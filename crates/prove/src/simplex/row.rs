//! One row of a simplex tableau, kept free of fractions.

use dashu_int::IBig;
use dashu_int::ops::Gcd;

use super::dyadic::Dyadic;

/// `denominator · value = constant + Σ coefficient · entry`, over entries outside the basis.
#[derive(Clone)]
pub struct Row {
    /// Ascending, without zeros.
    pub terms: Vec<(usize, Dyadic)>,
    pub constant: Dyadic,
    /// A positive odd integer.
    pub denominator: Dyadic,
}

impl Row {
    pub fn coefficient(&self, entry: usize) -> Option<&Dyadic> {
        let position = self.terms.binary_search_by_key(&entry, |(other, _)| *other).ok()?;
        Some(&self.terms[position].1)
    }

    /// `denominator · value` at a point.
    pub fn numerator(&self, point: &[Dyadic]) -> Dyadic {
        self.terms.iter().fold(self.constant.clone(), |sum, (entry, factor)| sum + factor * &point[*entry])
    }

    pub fn negated(self) -> Self {
        let terms = self.terms.into_iter().map(|(entry, factor)| (entry, -factor)).collect();
        Self { terms, constant: -self.constant, ..self }
    }

    /// Turns the row for `own` into the row for the entry of its term at `position`.
    pub fn solved_for(mut self, position: usize, own: usize) -> Self {
        let (_, pivot) = self.terms.remove(position);
        let place = self.terms.partition_point(|(entry, _)| *entry < own);
        self.terms.insert(place, (own, -self.denominator));
        let scale =
            Dyadic::new(if pivot.is_positive() { IBig::NEG_ONE } else { IBig::ONE }, -pivot.exponent());
        Self {
            terms: self.terms.iter().map(|(entry, factor)| (*entry, factor * &scale)).collect(),
            constant: &self.constant * &scale,
            denominator: pivot.abs().shifted(-pivot.exponent()),
        }
    }

    /// Replaces `entry` by its row. Returns the work done.
    pub fn substitute(&mut self, entry: usize, row: &Self) -> usize {
        let Ok(position) = self.terms.binary_search_by_key(&entry, |(other, _)| *other) else { return 1 };
        let (_, mut factor) = self.terms.remove(position);
        let mut scale = row.denominator.clone();
        let common = IBig::from(factor.mantissa().gcd(scale.mantissa()));
        factor.divide_exactly(&common);
        scale.divide_exactly(&common);

        let rescale = |value: Dyadic| if scale == Dyadic::ONE { value } else { &value * &scale };
        let mut terms = Vec::with_capacity(self.terms.len() + row.terms.len());
        let mut own = std::mem::take(&mut self.terms).into_iter().map(|(e, c)| (e, rescale(c))).peekable();
        for (other, coefficient) in &row.terms {
            while let Some(term) = own.next_if(|(earlier, _)| earlier < other) {
                terms.push(term);
            }
            let mut total = &factor * coefficient;
            if let Some((_, value)) = own.next_if(|(same, _)| same == other) {
                total += value;
            }
            if !total.is_zero() {
                terms.push((*other, total));
            }
        }
        terms.extend(own);
        self.terms = terms;
        self.constant = &self.constant * &scale + &factor * &row.constant;
        self.denominator = &self.denominator * &scale;
        let size = self.denominator.magnitude().unsigned_abs();
        self.reduce();
        (self.terms.len() + row.terms.len()) * (1 + size / 256)
    }

    /// Cancels the common factor of all the numbers.
    fn reduce(&mut self) {
        let mut common = self.denominator.mantissa().clone();
        for value in self.terms.iter().map(|(_, factor)| factor).chain([&self.constant]) {
            if common.is_one() {
                return;
            }
            common = (&common).gcd(value.mantissa()).into();
        }
        let factors = self.terms.iter_mut().map(|(_, factor)| factor);
        for value in factors.chain([&mut self.constant, &mut self.denominator]) {
            value.divide_exactly(&common);
        }
    }
}
