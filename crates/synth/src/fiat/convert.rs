//! The `base-conversion` strategy: the same integer in other limbs.

use dashu_int::UBig;
use limbsmith_ir::fiat::Operation;
use limbsmith_ir::kernel::Buffer;
use limbsmith_ir::{Kernel, Layout, Limb, WordSize};

use super::{Plan, start};
use crate::Error;
use crate::number::Number;
use crate::sum::{Terms, accumulate};

/// Writes `operations`, each of which names its own target.
pub fn plan(prime: &UBig, word: WordSize, source: &[Limb], operations: &[Operation]) -> Result<Plan, Error> {
    let layout = Layout {
        prime: prime.clone(),
        word,
        limbs: source.to_vec(),
        max_sum: source.iter().map(|limb| UBig::from(limb.max) << limb.shift as usize).sum(),
        montgomery_bits: 0,
        loose_max: None,
    };
    let kernels = operations.iter().map(|operation| kernel(&layout, operation)).collect::<Result<_, _>>()?;
    Ok(Plan { layout, kernels })
}

fn kernel(layout: &Layout, operation: &Operation) -> Result<Kernel, Error> {
    let Operation::ConvertBases(target) = operation else {
        unreachable!("{} is not a base conversion", operation.name())
    };
    let mut builder = start(operation, layout);
    let limbs: Vec<_> = (0..layout.limbs.len()).map(|index| builder.load(Buffer::Param(1), index)).collect();
    builder.comment("Add up the limbs in full words");
    let mut terms = Terms::default();
    for (&value, limb) in limbs.iter().zip(&layout.limbs) {
        builder.limit(value, limb.max);
        let (column, offset) = (limb.shift as usize / builder.bits(), limb.shift % builder.size().bits());
        terms.shifted(&mut builder, column, value, offset);
    }
    let total = accumulate(&mut builder, "t", &[], terms, layout.max_sum.clone());

    builder.comment("Cut the words into the new limbs");
    for (index, limb) in target.iter().enumerate() {
        let mut digit: Number = total.high(&mut builder, "cut", limb.shift as usize);
        if let Some(next) = target.get(index + 1) {
            digit = digit.low(&mut builder, (next.shift - limb.shift) as usize);
        }
        if digit.max > UBig::from(limb.max) {
            return Err(Error::Conversion(format!(
                "limb {index} of the output can reach {:#x}, which is above its bound of {:#x}",
                digit.max, limb.max
            )));
        }
        builder.store(Buffer::Param(0), index, digit.word(0));
    }
    Ok(builder.finish(None))
}
