//! Writes a formula's steps in another order, for a proof about the formula as it is.
//!
//! Untrusted: a wrong order can only make the proof fail.

use limbsmith_ir::Formula;
use limbsmith_ir::cuts::Relation;
use limbsmith_ir::formula::Step;
use limbsmith_synth::lanes::{Function, Path, Task};

/// The lanes of `formula`, whose steps are taken as `order` numbers them. Each must follow its operands.
pub fn write(path: &Path, formula: &Formula, order: &[usize]) -> Option<Function> {
    let inputs = formula.input_values();
    let originals = Vec::from_iter((0..inputs).chain(order.iter().map(|step| inputs + step)));
    let moved = |value| originals.iter().position(|&original| original == value);

    let mut reordered = Formula { steps: Vec::new(), ..formula.clone() };
    for &number in order {
        let (name, step) = formula.steps.get(number)?;
        let earlier = |value| moved(value).filter(|&place| place < inputs + reordered.steps.len());
        let step = match *step {
            Step::Const(_) => step.clone(),
            Step::Add(a, b) => Step::Add(earlier(a)?, earlier(b)?),
            Step::Sub(a, b) => Step::Sub(earlier(a)?, earlier(b)?),
            Step::Mul(a, b) => Step::Mul(earlier(a)?, earlier(b)?),
            Step::Select { cond, if_set, if_clear } => {
                Step::Select { cond, if_set: earlier(if_set)?, if_clear: earlier(if_clear)? }
            }
        };
        reordered.steps.push((name.clone(), step));
    }
    for value in reordered.outputs.iter_mut().flat_map(|output| &mut output.values) {
        *value = moved(*value)?;
    }

    let mut function = path.write(Task::Compute(&reordered))?;
    let restore = |values: &mut Vec<usize>| values.iter_mut().for_each(|value| *value = originals[*value]);
    let restore_relation = |relation: &mut Relation| {
        restore(&mut relation.unfold);
        relation.unfold.sort_unstable_by(|first, second| second.cmp(first));
    };
    for cut in &mut function.cuts.inner {
        for (_, factors) in &mut cut.meaning {
            restore(factors);
            factors.sort_unstable();
        }
        restore_relation(&mut cut.relation);
    }
    function.cuts.outputs.iter_mut().for_each(restore_relation);
    Some(Function { formula: formula.clone(), ..function })
}
