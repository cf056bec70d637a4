//! Gives a value to a bitwise and.

use dashu_int::IBig;
use limbsmith_ir::certificate::{Reason, Step};
use limbsmith_ir::problem::NodeId;

use crate::fingerprint::{Fingerprint, low_word};
use crate::form::Form;
use crate::ledger::{Attempt, Bound, Column, Cut, Interrupt, Ledger, Role, reason};
use crate::simplex::{Effort, prove_range};

const ALL_ONES: IBig = IBig::from_parts_const(dashu_int::Sign::Positive, u64::MAX as _);

/// The value of `node`, which is `x & y`. The operands have no fixed columns.
pub fn and(ledger: &mut Ledger, node: NodeId, x: &Form, y: &Form) -> Attempt<Form> {
    if x.is_constant() && y.is_constant() {
        ledger.write(Step::Evaluate(node));
        return Ok(Form::constant((low_word(&x.constant) & low_word(&y.constant)).into()));
    }
    for (swapped, mask, word) in [(false, x, y), (true, y, x)] {
        if let Some(bit) = mask_bit(ledger, mask).filter(|bit| bit.is_constant() || word.is_constant()) {
            let word_range = word_range(ledger, word)?;
            let (equation, bit_range) = (reason(Vec::new()), reason(ledger.interval(&bit).terms));
            ledger.write(Step::Mask {
                node,
                swapped,
                bit: ledger.poly(&bit),
                equation,
                bit_range,
                word_range,
            });
            return Ok(if bit.is_constant() { word.times(&bit.constant) } else { bit.times(&word.constant) });
        }
    }
    for operand in [x, y] {
        split_if_switch(ledger, operand)?;
    }
    opaque(ledger, node, x, y)
}

/// The bit of which `mask` is 64 copies.
fn mask_bit(ledger: &Ledger, mask: &Form) -> Option<Form> {
    let terms =
        mask.terms.iter().map(|(col, factor)| (*col, factor / ALL_ONES)).filter(|(_, c)| !c.is_zero());
    let bit = Form { terms: terms.collect(), constant: &mask.constant / ALL_ONES };
    let known = ledger.interval(&bit);
    (bit.times(&ALL_ONES) == *mask && known.low >= IBig::ZERO && known.high <= IBig::ONE).then_some(bit)
}

/// Asks for a split if `operand` has only a few values.
fn split_if_switch(ledger: &Ledger, operand: &Form) -> Attempt<()> {
    let Some((col, factor)) = operand.single().filter(|(col, _)| ledger.bound(*col).is_narrow()) else {
        return Ok(());
    };
    // A short top limb that is tested for zero needs no cases.
    if factor.is_one() && ledger.column(col).role == Role::Input {
        return Ok(());
    }
    Err(Interrupt::Needs(Cut { col, at: ledger.bound(col).low.clone() }))
}

/// Shows that `word` fits in 64 bits.
fn word_range(ledger: &mut Ledger, word: &Form) -> Attempt<Reason> {
    let bounded = prove_range(ledger, word, (&IBig::ZERO, &ALL_ONES), Effort::Insist)?;
    let bounded =
        bounded.ok_or_else(|| Interrupt::Stuck(word.terms.iter().map(|(col, _)| *col).collect()))?;
    Ok(reason(ledger.interval(&bounded).terms))
}

/// Makes an unknown with the linear facts that hold of any and. They suffice to test an or for zero.
fn opaque(ledger: &mut Ledger, node: NodeId, x: &Form, y: &Form) -> Attempt<Form> {
    let (x_range, y_range) = (word_range(ledger, x)?, word_range(ledger, y)?);
    let bits = |sample| low_word(&ledger.sample(x, sample)) & low_word(&ledger.sample(y, sample));
    let samples = ledger.per_sample(|sample| bits(sample).into());
    let column = Column {
        role: Role::Opaque,
        poly: ledger.fresh_variable(),
        definition: None,
        samples,
        fingerprint: Fingerprint::arbitrary(ledger.column_count()),
        nonlinear: true,
    };
    ledger.write(Step::Name(node));
    let first = ledger.write(Step::AndBounds { node, x_range, y_range });
    let both = Form::column(
        ledger.push(column, Bound { low: IBig::ZERO, high: ALL_ONES, fact: first, given: false })?,
    );
    for (fact, form) in (first + 1..).zip([x.minus(&both), y.minus(&both), x.plus(y).minus(&both)]) {
        ledger.learn_given(&form, fact, IBig::ZERO, ALL_ONES)?;
    }
    Ok(both)
}
