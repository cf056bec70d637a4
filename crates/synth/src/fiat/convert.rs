//! The `base-conversion` strategy: the same integer in other limbs.

use dashu_int::UBig;
use limbsmith_ir::fiat::Operation;
use limbsmith_ir::kernel::Buffer;
use limbsmith_ir::{Kernel, Layout, Limb, WordSize};

use super::{Plan, start};
use crate::Error;
use crate::builder::Builder;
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
    let pieces = cut(&mut builder, &layout.limbs, target);
    builder.comment("Add up the pieces of each new limb, and carry what exceeds its width");
    let mut carry = Number::ZERO;
    for (index, (limb, pieces)) in target.iter().zip(pieces).enumerate() {
        let (mut terms, mut max) = (Terms::default(), carry.max.clone());
        for (piece, offset) in pieces {
            max += &piece.max << offset;
            let (column, bits) = (offset / builder.bits(), offset % builder.bits());
            terms.shifted(&mut builder, column, piece.word(0), bits as u32);
        }
        let max = max.min(&layout.max_sum >> limb.shift as usize);
        let mut digit = accumulate(&mut builder, &format!("r{index}_"), &carry.words, terms, max);
        if let Some(next) = target.get(index + 1) {
            let width = (next.shift - limb.shift) as usize;
            (digit, carry) = (digit.low(&mut builder, width), digit.high(&mut builder, "carry", width));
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

/// Reads the source, and gives for each target limb the pieces that start in it, with their offsets there.
fn cut(builder: &mut Builder, source: &[Limb], target: &[Limb]) -> Vec<Vec<(Number, usize)>> {
    builder.comment("Cut each limb where a new one starts");
    let mut pieces = vec![Vec::new(); target.len()];
    for (index, limb) in source.iter().enumerate() {
        let word = builder.load(Buffer::Param(1), index);
        let (mut rest, mut position) = (Number::new(builder, vec![word], limb.max.into()), limb.shift);
        let first = target.iter().rposition(|new| new.shift <= position).expect("the first limb starts at 0");
        for home in first..target.len() {
            let offset = (position - target[home].shift) as usize;
            let Some(next) = target.get(home + 1) else {
                pieces[home].push((rest, offset));
                break;
            };
            let width = (next.shift - position) as usize;
            pieces[home].push((rest.low(builder, width), offset));
            (rest, position) = (rest.high(builder, "rest", width), next.shift);
        }
    }
    pieces
}
