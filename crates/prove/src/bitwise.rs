//! Gives a value to a bitwise and.

use dashu_int::IBig;
use limbsmith_ir::certificate::{Reason, Step};
use limbsmith_ir::problem::NodeId;

use crate::fingerprint::{Fingerprint, low_word};
use crate::form::Form;
use crate::ledger::{Attempt, Bound, Column, Cut, Interrupt, Ledger, Role, reason};
use crate::simplex::{Effort, prove_range};

/// The widths of the words that code works on, the widest first.
pub const WIDTHS: [u32; 2] = [64, 32];

/// `2^width - 1`.
pub fn ones(width: u32) -> IBig {
    (IBig::ONE << width as usize) - IBig::ONE
}

/// The value of `node`, which is `x & y`. The operands have no fixed columns.
pub fn and(ledger: &mut Ledger, node: NodeId, x: &Form, y: &Form) -> Attempt<Form> {
    if x.is_constant() && y.is_constant() {
        ledger.write(Step::Evaluate(node));
        return Ok(Form::constant((low_word(&x.constant) & low_word(&y.constant)).into()));
    }
    for (swapped, mask, word) in [(false, x, y), (true, y, x)] {
        let found = WIDTHS.into_iter().find_map(|width| Some((width, mask_bit(ledger, mask, width)?)));
        if let Some((width, bit)) = found.filter(|(_, bit)| bit.is_constant() || word.is_constant()) {
            let word_range = word_range(ledger, word, width)?;
            let (equation, bit_range) = (reason(Vec::new()), reason(ledger.interval(&bit).terms));
            ledger.write(Step::Mask {
                node,
                width,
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

/// The bit of which `mask` is `width` copies.
fn mask_bit(ledger: &Ledger, mask: &Form, width: u32) -> Option<Form> {
    let all = ones(width);
    let terms = mask.terms.iter().map(|(col, factor)| (*col, factor / &all)).filter(|(_, c)| !c.is_zero());
    let bit = Form { terms: terms.collect(), constant: &mask.constant / &all };
    let known = ledger.interval(&bit);
    (bit.times(&all) == *mask && known.low >= IBig::ZERO && known.high <= IBig::ONE).then_some(bit)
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

/// Shows that `word` fits in `width` bits.
fn word_range(ledger: &mut Ledger, word: &Form, width: u32) -> Attempt<Reason> {
    let bounded = prove_range(ledger, word, (&IBig::ZERO, &ones(width)), Effort::Insist)?;
    let bounded =
        bounded.ok_or_else(|| Interrupt::Stuck(word.terms.iter().map(|(col, _)| *col).collect()))?;
    Ok(reason(ledger.interval(&bounded).terms))
}

/// Makes an unknown with the linear facts that hold of any and. They suffice to test an or for zero.
fn opaque(ledger: &mut Ledger, node: NodeId, x: &Form, y: &Form) -> Attempt<Form> {
    let fits = |width: &u32| [x, y].iter().all(|operand| ledger.interval(operand).high <= ones(*width));
    let width = WIDTHS.into_iter().rfind(fits).unwrap_or(WIDTHS[0]);
    let (x_range, y_range) = (word_range(ledger, x, width)?, word_range(ledger, y, width)?);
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
    let first = ledger.write(Step::AndBounds { node, width, x_range, y_range });
    let both = Form::column(
        ledger.push(column, Bound { low: IBig::ZERO, high: ones(width), fact: first, given: false })?,
    );
    for (fact, form) in (first + 1..).zip([x.minus(&both), y.minus(&both), x.plus(y).minus(&both)]) {
        ledger.learn_given(&form, fact, IBig::ZERO, ones(width))?;
    }
    Ok(both)
}
