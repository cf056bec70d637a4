//! Proves bounds by linear programming.
//!
//! The constraints are the definitions and bounds of a ledger's columns. A dual solution is a weighted
//! sum of their facts, which is just what a certificate calls a reason. Start at [`prove_range`].

mod dyadic;
mod model;
mod row;
mod tableau;

use std::collections::BTreeMap;

use dashu_int::{IBig, Sign};

use crate::form::{Col, Form, ceil_div, floor_div};
use crate::ledger::{Attempt, Interrupt, Ledger};
use dyadic::Dyadic;
use model::Model;
use row::Row;
use tableau::{Outcome, Tableau};

/// How hard to try.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// The bound is a guess, and the proof may do without it.
    Guess,
    /// The proof needs the bound.
    Insist,
}

/// Which bound of a column is meant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Low,
    High,
}

/// Tries to show `low ≤ form ≤ high`. On success, returns `form` in a shape whose interval says so.
pub fn prove_range(
    ledger: &mut Ledger,
    form: &Form,
    (low, high): (&IBig, &IBig),
    effort: Effort,
) -> Attempt<Option<Form>> {
    let known = ledger.interval(form);
    if known.low >= *low && known.high <= *high {
        return Ok(Some(form.clone()));
    }
    let form = ledger.as_row(form)?;
    let Some((col, factor)) = form.single() else { return Ok(None) };
    let (low, high) = (low - &form.constant, high - &form.constant);
    let (low, high, factor) = match factor.sign() {
        Sign::Positive => (low, high, factor.clone()),
        Sign::Negative => (-high, -low, -factor),
    };
    let proved = prove_bound(ledger, col, Side::High, &floor_div(&high, &factor), effort)?
        && prove_bound(ledger, col, Side::Low, &ceil_div(&low, &factor), effort)?;
    Ok(proved.then_some(form))
}

/// Narrows a column one value at a time, for as long as that works and no sample objects.
pub fn shave(ledger: &mut Ledger, col: Col) -> Attempt<()> {
    let seen = ledger.seen(&Form::column(col));
    for side in [Side::High, Side::Low] {
        while !ledger.bound(col).is_fixed() {
            let bound = ledger.bound(col);
            let (target, attained) = match side {
                Side::High => (&bound.high - 1, seen.as_ref().is_some_and(|(_, most)| *most == bound.high)),
                Side::Low => (&bound.low + 1, seen.as_ref().is_some_and(|(least, _)| *least == bound.low)),
            };
            if attained || !prove_bound(ledger, col, side, &target, Effort::Guess)? {
                break;
            }
        }
    }
    Ok(())
}

/// Tries to move one bound of `col` to `target` or beyond.
pub fn prove_bound(
    ledger: &mut Ledger,
    col: Col,
    side: Side,
    target: &IBig,
    effort: Effort,
) -> Attempt<bool> {
    let bound = ledger.bound(col);
    let (holds, limit) = match side {
        Side::High => (bound.high <= *target, target + IBig::ONE),
        Side::Low => (bound.low >= *target, IBig::ONE - target),
    };
    if holds || bound.is_fixed() && ledger.column(col).definition.is_none() {
        return Ok(holds);
    }
    for local in [true, false] {
        let model = if local { Model::local(ledger, col) } else { Model::full(ledger, col) };
        ledger.spend(3 * model.entries.len())?;
        let max_pivots = match effort {
            _ if local => 8,
            Effort::Guess => 24,
            Effort::Insist => 160,
        };
        let oriented = |row: Row| if side == Side::Low { row.negated() } else { row };
        match Tableau::new(ledger, &model, side == Side::Low)?.run(&limit, max_pivots)? {
            Outcome::Reached(row) => return record(ledger, &model, col, &oriented(row)).map(|()| true),
            Outcome::Infeasible(entry, row) => record(ledger, &model, model.entries[entry].col, &row)?,
            Outcome::Missed(_) if local => {}
            Outcome::Missed(entries) => {
                let columns = entries.into_iter().map(|entry| model.entries[entry].col);
                let narrow: Vec<_> = columns.filter(|col| ledger.bound(*col).is_narrow()).collect();
                ledger.fractional.extend(narrow);
            }
        }
    }
    Ok(false)
}

/// Tightens `col` by its row in a tableau.
///
/// The row names only the bounds that it uses. The definitions that turn their sum into `col` are found by
/// substituting backwards until nothing is left.
fn record(ledger: &mut Ledger, model: &Model, col: Col, row: &Row) -> Attempt<()> {
    /// The multiples of a column that are still to be accounted for.
    #[derive(Default)]
    struct Pending {
        /// From the row itself: always expanded.
        own: Dyadic,
        /// From later definitions: a fixed column answers for these with its bounds.
        inherited: Dyadic,
    }
    let mut bounds: Vec<_> =
        row.terms.iter().map(|(entry, c)| (model.entries[*entry].col, c.clone())).collect();
    let mut pending = BTreeMap::<Col, Pending>::new();
    for (part, factor) in &bounds {
        pending.entry(*part).or_default().own += -factor.clone();
    }
    pending.entry(col).or_default().own += row.denominator.clone();

    let (mut equations, mut constant) = (Vec::new(), Dyadic::ZERO);
    while let Some((part, Pending { mut own, inherited })) = pending.pop_last() {
        if !ledger.bound(part).is_fixed() {
            own += inherited;
        } else if !inherited.is_zero() {
            bounds.push((part, inherited));
        }
        if own.is_zero() {
            continue;
        }
        let definition = ledger.column(part).definition.as_ref().ok_or(Interrupt::Stuck(Vec::new()))?;
        let weight = own.shifted(-(definition.shift as isize));
        constant += &weight * &Dyadic::from(&definition.form.constant);
        for (earlier, factor) in &definition.form.terms {
            pending.entry(*earlier).or_default().inherited += &weight * &Dyadic::from(factor);
        }
        equations.extend(definition.fact.map(|fact| (fact, -weight)));
    }
    ledger.spend(bounds.len() + 4 * equations.len())?;

    let weights = bounds.iter().chain(&equations).map(|(_, weight)| weight);
    let shift = -weights.chain([&constant, &row.denominator]).map(Dyadic::exponent).min().unwrap_or(0);
    let whole = |value: Dyadic| value.shifted(shift).floor();
    let form = Form::sum(bounds.into_iter().map(|(part, weight)| (part, whole(weight))), whole(constant));
    let mut evidence = ledger.interval(&form);
    evidence.terms.extend(equations.into_iter().map(|(fact, weight)| (fact, whole(weight))));
    ledger.tighten(col, &whole(row.denominator.clone()), evidence)
}
