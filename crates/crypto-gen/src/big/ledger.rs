//! Writes the steps of a certificate, and keeps what replay will know after them.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use dashu_int::ops::DivEuclid;
use dashu_int::{IBig, UBig};
use limbsmith_ir::certificate::{FactId, Poly, Reason, Step, Var};

/// A product of variables, the latest first.
pub type Monomial = Vec<Var>;

/// Facts with their coefficients.
pub type Terms = Vec<(FactId, IBig)>;

/// A polynomial, with no zero coefficient.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Form(pub BTreeMap<Monomial, IBig>);

impl Form {
    pub fn term(monomial: &[Var], coefficient: IBig) -> Self {
        Self((!coefficient.is_zero()).then(|| (monomial.to_vec(), coefficient)).into_iter().collect())
    }

    pub fn variable(variable: Var) -> Self {
        Self::term(&[variable], IBig::ONE)
    }

    pub fn coefficient(&self, variable: Var) -> IBig {
        self.0.get([variable].as_slice()).cloned().unwrap_or_default()
    }

    /// Adds `other` times a coefficient and a monomial.
    pub fn add(&mut self, other: &Self, factor: &IBig, cofactor: &[Var]) {
        for (monomial, coefficient) in &other.0 {
            let mut monomial = [monomial, cofactor].concat();
            monomial.sort_unstable_by(|a, b| b.cmp(a));
            let sum = self.0.remove(&monomial).unwrap_or_default() + factor * coefficient;
            if !sum.is_zero() {
                self.0.insert(monomial, sum);
            }
        }
    }

    pub fn poly(&self) -> Poly {
        self.0.clone().into_iter().collect()
    }
}

/// What a fact says of its polynomial.
#[derive(Clone)]
pub struct Bound {
    pub fact: FactId,
    pub low: IBig,
    pub high: IBig,
}

/// The bounds that a sum of facts gives a polynomial.
#[derive(Default)]
pub struct Interval {
    pub terms: Terms,
    pub low: IBig,
    pub high: IBig,
}

impl Interval {
    /// Adds facts whose polynomials are 0.
    pub fn with(mut self, equations: impl IntoIterator<Item = (FactId, IBig)>) -> Self {
        self.terms.extend(equations);
        self
    }
}

pub fn reason(terms: Terms) -> Reason {
    Reason { divisor: UBig::ONE, terms }
}

/// Two variables that a dividend was cut into.
pub struct Division {
    pub quotient: Var,
    pub remainder: Var,
    pub divisor: IBig,
    /// The dividend less both parts, which `fact` says is 0.
    pub equation: Form,
    pub fact: FactId,
}

#[derive(Default)]
pub struct Ledger {
    pub steps: Vec<Step>,
    facts: usize,
    /// The best known of each variable.
    pub bounds: Vec<Bound>,
    /// Where each variable comes from, unless it is an input.
    pub origins: Vec<Option<Rc<Division>>>,
    products: HashMap<Monomial, Bound>,
}

impl Ledger {
    /// Writes a step that makes one fact.
    pub fn fact(&mut self, step: Step) -> FactId {
        self.steps.push(step);
        self.facts += 1;
        self.facts - 1
    }

    pub fn is_zero(&self, variable: Var) -> bool {
        self.bounds[variable].low.is_zero() && self.bounds[variable].high.is_zero()
    }

    pub fn bound(&mut self, monomial: &[Var]) -> Bound {
        if let [variable] = *monomial {
            return self.bounds[variable].clone();
        } else if let Some(known) = self.products.get(monomial) {
            return known.clone();
        }
        let (x, y) = (self.bound(&monomial[..1]), self.bound(&monomial[1..]));
        let mut corners = [&x.low * &y.low, &x.low * &y.high, &x.high * &y.low, &x.high * &y.high];
        corners.sort();
        let [low, .., high] = corners;
        let bound = Bound { fact: self.fact(Step::Product(x.fact, y.fact)), low, high };
        self.products.insert(monomial.to_vec(), bound.clone());
        bound
    }

    /// Bounds each term alone.
    pub fn interval(&mut self, form: &Form) -> Interval {
        let mut sum = Interval::default();
        for (monomial, coefficient) in &form.0 {
            let (mut least, mut most) = (coefficient.clone(), coefficient.clone());
            if !monomial.is_empty() {
                let Bound { fact, low, high } = self.bound(monomial);
                sum.terms.push((fact, coefficient.clone()));
                (least, most) =
                    if least > IBig::ZERO { (least * low, most * high) } else { (least * high, most * low) };
            }
            sum.low += least;
            sum.high += most;
        }
        sum
    }

    /// Bounds `target`, given bounds on `scale` times it.
    pub fn derive(&mut self, target: &Form, scale: &IBig, scaled: Interval) -> Bound {
        let reason = Reason { divisor: scale.clone().into_parts().1, terms: scaled.terms };
        let fact = self.fact(Step::Derive { target: target.poly(), reason });
        Bound { fact, low: -(-scaled.low).div_euclid(scale), high: scaled.high.div_euclid(scale) }
    }

    /// Gives a variable new bounds, from those on `scale` times it.
    pub fn learn(&mut self, variable: Var, scale: &IBig, scaled: Interval) {
        self.bounds[variable] = self.derive(&Form::variable(variable), scale, scaled);
    }

    /// Cuts a dividend that lies in `range`.
    pub fn divide(&mut self, dividend: &Form, range: Interval, divisor: &UBig) -> Rc<Division> {
        let (quotient, remainder) = (self.bounds.len(), self.bounds.len() + 1);
        let fact = self.fact(Step::Divide { dividend: dividend.poly(), divisor: divisor.clone() });
        let divisor = IBig::from(divisor.clone());
        let part = Bound { fact: fact + 1, low: IBig::ZERO, high: &divisor - 1 };
        self.facts += 1;
        self.bounds.extend([part.clone(), part.clone()]);

        let multiple =
            Interval { terms: range.terms.clone(), low: &range.low - &part.high, high: range.high.clone() };
        self.learn(quotient, &divisor, multiple.with([(fact, IBig::NEG_ONE), (part.fact, IBig::NEG_ONE)]));
        if self.is_zero(quotient) {
            let zeros = [(fact, IBig::NEG_ONE), (self.bounds[quotient].fact, -&divisor)];
            self.learn(remainder, &IBig::ONE, range.with(zeros));
        }
        let mut equation = dividend.clone();
        equation.0.extend([(vec![quotient], -&divisor), (vec![remainder], IBig::NEG_ONE)]);
        let division = Rc::new(Division { quotient, remainder, divisor, equation, fact });
        self.origins.extend([Some(division.clone()), Some(division.clone())]);
        division
    }
}
