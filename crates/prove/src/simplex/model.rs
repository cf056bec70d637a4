//! Chooses the columns of one linear program.
//!
//! Leaving out a column or a definition only relaxes the program, so every choice gives true bounds.

use std::collections::BTreeMap;

use super::dyadic::Dyadic;
use crate::form::{Col, bit_len};
use crate::ledger::Ledger;

/// How many bits below the objective's own range a local model still looks: two words and a margin.
const LOCAL_DEPTH: isize = 160;

/// `constant + Σ coefficient · entry`, with entries given by their index in the model.
pub struct Sum {
    pub terms: Vec<(usize, Dyadic)>,
    pub constant: Dyadic,
}

/// A column in a model.
pub struct Entry {
    pub col: Col,
    pub low: Dyadic,
    pub high: Dyadic,
    /// Its value in terms of earlier entries that are not fixed. Without one it is free within its bounds.
    pub definition: Option<Sum>,
    /// See [`Bound::given`](crate::ledger::Bound::given).
    pub given: bool,
    /// Whether the previous entry is its remainder.
    pub follows_remainder: bool,
}

/// Some columns of a ledger, in order.
pub struct Model {
    pub entries: Vec<Entry>,
    /// The entry to be bounded.
    pub objective: usize,
}

impl Model {
    /// Every column, with every definition.
    pub fn full(ledger: &Ledger, objective: Col) -> Self {
        Self::build(ledger, objective, (0..ledger.column_count()).map(|col| (col, true)).collect())
    }

    /// The columns that have a large effect on `objective`.
    ///
    /// A carry at the top of a long sum depends mostly on the top words, so this is a few dozen columns
    /// however long the numbers are.
    pub fn local(ledger: &Ledger, objective: Col) -> Self {
        let width = |col| bit_len(&ledger.bound(col).width()) as isize;
        let threshold = width(objective) - LOCAL_DEPTH;
        let mut chosen = BTreeMap::new();
        let mut weights = BTreeMap::from([(objective, 0)]);
        while let Some((col, weight)) = weights.pop_last() {
            let matters =
                col == objective || !ledger.bound(col).is_fixed() && weight + width(col) > threshold;
            chosen.insert(col, matters);
            let Some(definition) = ledger.column(col).definition.as_ref().filter(|_| matters) else {
                continue;
            };
            for (part, factor) in &definition.form.terms {
                let through = weight + bit_len(factor) as isize - 1 - definition.shift as isize;
                weights.entry(*part).and_modify(|old| *old = through.max(*old)).or_insert(through);
            }
        }
        // Hypotheses and their products limit the top words.
        for col in (0..ledger.column_count()).filter(|col| ledger.bound(*col).given) {
            let Some(definition) = &ledger.column(col).definition else { continue };
            let terms = &definition.form.terms;
            let leading = terms.iter().max_by_key(|(_, factor)| bit_len(factor));
            if definition.fact.is_none() && leading.is_some_and(|(part, _)| chosen.get(part) == Some(&true)) {
                chosen.insert(col, true);
                for (part, _) in terms {
                    chosen.entry(*part).or_insert(false);
                }
            }
        }
        Self::build(ledger, objective, chosen.into_iter().collect())
    }

    /// `chosen` ascends, and says of each column whether to use its definition.
    fn build(ledger: &Ledger, objective: Col, chosen: Vec<(Col, bool)>) -> Self {
        let complete = chosen.len() == ledger.column_count();
        let index = |col: Col| if complete { col } else { chosen.partition_point(|(other, _)| *other < col) };
        let entry = |&(col, expand): &(Col, bool)| {
            let (column, bound) = (ledger.column(col), ledger.bound(col));
            let definition = column.definition.as_ref().filter(|_| expand).map(|definition| {
                let scaled = |value| Dyadic::from(value).shifted(-(definition.shift as isize));
                let mut sum = Sum { terms: Vec::new(), constant: scaled(&definition.form.constant) };
                for (part, factor) in &definition.form.terms {
                    let bound = ledger.bound(*part);
                    if bound.is_fixed() {
                        sum.constant += &scaled(factor) * &Dyadic::from(&bound.low);
                    } else {
                        sum.terms.push((index(*part), scaled(factor)));
                    }
                }
                sum
            });
            Entry {
                col,
                low: (&bound.low).into(),
                high: (&bound.high).into(),
                follows_remainder: definition.is_some()
                    && ledger.remainder_of(col).is_some_and(|remainder| !ledger.bound(remainder).is_fixed()),
                definition,
                given: bound.given,
            }
        };
        Self { entries: chosen.iter().map(entry).collect(), objective: index(objective) }
    }
}
