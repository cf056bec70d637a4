//! An exact dual simplex method for bounded variables.
//!
//! It starts with all defined entries in the basis, so the objective is its back-substitution into free
//! entries, each at the bound that makes the objective greatest. That is already an upper bound. A pivot
//! brings in one bound that the present point violates, and never raises the objective. Only the rows of
//! free entries that have entered the basis are stored; any other row is one more back-substitution.

use std::cmp::{Ordering, Reverse};

use dashu_int::IBig;
use dashu_int::ops::Gcd;

use super::dyadic::Dyadic;
use super::model::Model;
use super::row::Row;
use crate::form::floor_div;
use crate::ledger::{Attempt, Ledger};

/// How many violated bounds of each kind are compared for one pivot.
const CANDIDATES: usize = 5;

/// A pivot is taken at once if its gain is within this many bits of what the objective still has to lose.
const GOOD_GAIN: isize = 4;

/// How a run ends.
pub enum Outcome {
    /// The row bounds the objective as wanted.
    Reached(Row),
    /// The bound is false over the reals, or needs more pivots. These entries ended on fractions.
    Missed(Vec<usize>),
    /// The row shows that this entry cannot be within its bounds.
    Infeasible(usize, Row),
}

/// A basic entry that is out of bounds.
#[derive(Clone, Copy)]
struct Violation {
    entry: usize,
    too_high: bool,
    /// The magnitude of its distance from the bound.
    size: isize,
}

/// A way to mend a violation.
struct Pivot {
    violation: Violation,
    row: Row,
    /// The term of `row` whose entry goes into the basis.
    position: usize,
    /// The entries that first move to their other bound.
    flips: Vec<(usize, Dyadic)>,
    /// The magnitude of the objective's decrease.
    gain: isize,
}

pub struct Tableau<'a> {
    ledger: &'a Ledger,
    model: &'a Model,
    /// The quantity to be maximised.
    objective: Row,
    /// The values of the entries outside the basis. One with no cost may lie between its bounds.
    point: Vec<Dyadic>,
    basic: Vec<bool>,
    /// The free entries in the basis, with their rows.
    solved: Vec<(usize, Row)>,
    /// The entries that were not integers at the last point that was computed.
    fractional: Vec<usize>,
}

impl<'a> Tableau<'a> {
    /// Prepares to maximise the model's objective, or its negation.
    pub fn new(ledger: &'a Ledger, model: &'a Model, negate: bool) -> Attempt<Self> {
        let mut tableau = Self {
            ledger,
            model,
            objective: Row { terms: Vec::new(), constant: Dyadic::ZERO, denominator: Dyadic::ONE },
            point: model.entries.iter().map(|entry| entry.low.clone()).collect(),
            basic: model.entries.iter().map(|entry| entry.definition.is_some()).collect(),
            solved: Vec::new(),
            fractional: Vec::new(),
        };
        let row = tableau.row(model.objective)?;
        tableau.objective = if negate { row.negated() } else { row };
        for (entry, cost) in &tableau.objective.terms {
            if cost.is_positive() {
                tableau.point[*entry] = model.entries[*entry].high.clone();
            }
        }
        Ok(tableau)
    }

    /// Pivots until the objective is below `limit`.
    pub fn run(mut self, limit: &IBig, max_pivots: usize) -> Attempt<Outcome> {
        let limit = Dyadic::from(limit);
        for pivots in 0.. {
            let excess = self.objective.numerator(&self.point) - &limit * &self.objective.denominator;
            if excess < Dyadic::ZERO {
                return Ok(Outcome::Reached(self.objective));
            }
            if pivots == max_pivots {
                break;
            }
            let good = excess.magnitude() - self.objective.denominator.magnitude() - GOOD_GAIN;
            let mut best: Option<Pivot> = None;
            for violation in self.candidates()? {
                let pivot = match self.ratio_test(violation, self.row(violation.entry)?) {
                    Ok(pivot) => pivot,
                    Err(row) => return Ok(Outcome::Infeasible(violation.entry, row)),
                };
                let enough = pivot.gain >= good;
                if best.as_ref().is_none_or(|best| pivot.gain > best.gain) {
                    best = Some(pivot);
                }
                if enough {
                    break;
                }
            }
            let Some(pivot) = best else { break };
            self.apply(pivot)?;
        }
        Ok(Outcome::Missed(self.fractional))
    }

    /// Expresses an entry in the entries outside the basis.
    fn row(&self, entry: usize) -> Attempt<Row> {
        if let Some((_, row)) = self.solved.iter().find(|(other, _)| *other == entry) {
            return Ok(row.clone());
        }
        let mut row = Row { terms: Vec::new(), constant: Dyadic::ZERO, denominator: Dyadic::ONE };
        let mut pending = vec![Dyadic::ZERO; entry + 1];
        pending[entry] = Dyadic::ONE;
        let mut work = entry / 16;
        while let Some(factor) = pending.pop() {
            let index = pending.len();
            if factor.is_zero() {
                continue;
            }
            match &self.model.entries[index].definition {
                Some(definition) if self.basic[index] => {
                    work += definition.terms.len();
                    row.constant += &factor * &definition.constant;
                    for (part, coefficient) in &definition.terms {
                        pending[*part] += &factor * coefficient;
                    }
                }
                _ => row.terms.push((index, factor)),
            }
        }
        row.terms.reverse();
        for (solved, solution) in &self.solved {
            work += row.substitute(*solved, solution);
        }
        self.ledger.spend(work + row.terms.len())?;
        Ok(row)
    }

    /// The violations most likely to matter, best first.
    fn candidates(&mut self) -> Attempt<Vec<Violation>> {
        let entries = &self.model.entries;
        let (mut free, mut cases, mut given, mut derived) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for violation in self.violations()?.into_iter().rev() {
            let entry = &entries[violation.entry];
            match entry.definition {
                None => free.push(violation),
                Some(_) if entry.low == entry.high => cases.push(violation),
                Some(_) if entry.given => given.push(violation),
                Some(_) => derived.push(violation),
            }
        }
        given.sort_by_key(|violation| Reverse(violation.size));
        Ok([free, cases, given, derived]
            .into_iter()
            .flat_map(|kind| kind.into_iter().take(CANDIDATES))
            .collect())
    }

    /// Computes every basic entry at the present point, and lists those that are out of bounds.
    ///
    /// A remainder that no stored row mentions is moved on the way so that its quotient is within bounds.
    /// Otherwise the middle of a long computation would be full of violations that do not matter.
    fn violations(&mut self) -> Attempt<Vec<Violation>> {
        let entries = &self.model.entries;
        let mut held = vec![false; entries.len()];
        for row in self.solved.iter().map(|(_, row)| row).chain([&self.objective]) {
            for (entry, _) in &row.terms {
                held[*entry] = true;
            }
        }
        let common = self.solved.iter().fold(IBig::ONE, |common, (_, row)| {
            let denominator = row.denominator.mantissa();
            denominator / (&common).gcd(denominator) * common
        });
        let scale = Dyadic::from(&common);
        self.ledger.spend(3 * entries.len() * (1 + scale.magnitude().unsigned_abs() / 1024))?;

        // These are the values times the common denominator.
        let mut values: Vec<Dyadic> = self.point.iter().map(|value| value * &scale).collect();
        for (entry, row) in &self.solved {
            values[*entry] =
                &row.numerator(&self.point) * &Dyadic::from(&(&common / row.denominator.mantissa()));
        }
        let mut violations = Vec::new();
        for (index, entry) in entries.iter().enumerate().filter(|(index, _)| self.basic[*index]) {
            if let Some(definition) = &entry.definition {
                let parts = definition.terms.iter().map(|(part, factor)| factor * &values[*part]);
                values[index] = parts.fold(&definition.constant * &scale, |sum, part| sum + part);
                if index == self.model.objective {
                    continue;
                }
            }
            let (low, high) = (&entry.low * &scale, &entry.high * &scale);
            let excess = |value: &Dyadic| {
                let edge = if *value > high { &high } else { Some(&low).filter(|low| value < low)? };
                Some(value.clone() - edge.clone())
            };
            let Some(mut distance) = excess(&values[index]) else { continue };
            if let Some((remainder, factor)) = entry.definition.as_ref().and_then(|sum| sum.terms.last())
                && entry.follows_remainder
                && !held[*remainder]
                && !self.basic[*remainder]
            {
                // The factor is minus the reciprocal of the divisor.
                let step = floor_div(&(-distance.abs().shifted(-factor.exponent())).floor(), &common);
                let step = Dyadic::from(&if distance.is_positive() { -step } else { step });
                let (least, most) = (entries[*remainder].low.clone(), entries[*remainder].high.clone());
                self.point[*remainder] = (self.point[*remainder].clone() + step).clamp(least, most);
                let moved = &self.point[*remainder] * &scale;
                let change = moved.clone() - std::mem::replace(&mut values[*remainder], moved);
                values[index] += factor * &change;
                let Some(left) = excess(&values[index]) else { continue };
                distance = left;
            }
            violations.push(Violation {
                entry: index,
                too_high: distance.is_positive(),
                size: distance.magnitude(),
            });
        }
        let is_whole = |value: &Dyadic| value.exponent() >= 0 && (value.mantissa() % &common).is_zero();
        self.fractional = (0..entries.len()).filter(|index| !is_whole(&values[*index])).collect();
        Ok(violations)
    }

    /// The bound that a violation crosses.
    fn edge(&self, violation: Violation) -> &Dyadic {
        let entry = &self.model.entries[violation.entry];
        if violation.too_high { &entry.high } else { &entry.low }
    }

    /// Closes a violation with the cheapest entries first. Gives the row back if all of them do not suffice.
    fn ratio_test(&self, violation: Violation, row: Row) -> Result<Pivot, Row> {
        struct Move<'a> {
            position: usize,
            to: &'a Dyadic,
            cost: Dyadic,
            slope: Dyadic,
            /// How much of the gap the whole move closes.
            reach: Dyadic,
        }
        let mut moves = Vec::new();
        for (position, (index, slope)) in row.terms.iter().enumerate() {
            let entry = &self.model.entries[*index];
            let to = if slope.is_positive() == violation.too_high { &entry.low } else { &entry.high };
            if *to != self.point[*index] {
                let reach = (slope * &(to.clone() - self.point[*index].clone())).abs();
                let cost = self.objective.coefficient(*index).map_or(Dyadic::ZERO, Dyadic::abs);
                moves.push(Move { position, to, cost, slope: slope.abs(), reach });
            }
        }
        let by_ratio = |a: &Move, b: &Move| {
            let estimate = |step: &Move| step.cost.magnitude() - step.slope.magnitude();
            match (a.cost.is_zero(), b.cost.is_zero()) {
                (true, true) => Ordering::Equal,
                _ if estimate(a).abs_diff(estimate(b)) > 2 => estimate(a).cmp(&estimate(b)),
                _ => (&a.cost * &b.slope).cmp(&(&b.cost * &a.slope)),
            }
        };
        // Among equals the longest reach goes first, which disturbs the fewest entries.
        moves.sort_by_key(|step| Reverse((step.reach.magnitude(), step.position)));
        moves.sort_by(by_ratio);

        let mut gap = (row.numerator(&self.point) - self.edge(violation) * &row.denominator).abs();
        let (mut flips, mut gain) = (Vec::new(), Dyadic::ZERO.magnitude());
        for step in moves {
            if !step.cost.is_zero() {
                let closed = step.reach.magnitude().min(gap.magnitude());
                let cost = step.cost.magnitude() - self.objective.denominator.magnitude();
                gain = gain.max(closed + cost - step.slope.magnitude());
            }
            if step.reach >= gap {
                return Ok(Pivot { violation, position: step.position, row, flips, gain });
            }
            gap = gap - step.reach;
            flips.push((row.terms[step.position].0, step.to.clone()));
        }
        Err(row)
    }

    fn apply(&mut self, pivot: Pivot) -> Attempt<()> {
        let (leaving, entering) = (pivot.violation.entry, pivot.row.terms[pivot.position].0);
        for (entry, value) in pivot.flips {
            self.point[entry] = value;
        }
        self.point[leaving] = self.edge(pivot.violation).clone();
        self.basic[leaving] = false;
        self.basic[entering] = true;
        self.solved.retain(|(entry, _)| *entry != leaving);

        let solution = pivot.row.solved_for(pivot.position, leaving);
        for row in self.solved.iter_mut().map(|(_, row)| row).chain([&mut self.objective]) {
            self.ledger.spend(row.substitute(entering, &solution))?;
        }
        if self.model.entries[entering].definition.is_none() {
            self.solved.push((entering, solution));
        }
        Ok(())
    }
}
