//! The strategies `unsaturated-solinas` and `dettman-multiplication`.
//!
//! [`super::limbs`] lays the limbs out, and the kernels are those of Limbsmith's own unsaturated fields.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use limbsmith_ir::fiat::Operation;
use limbsmith_ir::{Kernel, Operation as Own, WordSize};

use super::{Form, LimbCount, Plan, Ratio, limbs};
use crate::Error;
use crate::unsaturated::{Obstacle, Radix, Writer};

/// Writes `operations` for [`Form::Unsaturated`] or [`Form::Dettman`].
pub(super) fn plan(
    prime: &UBig,
    word: WordSize,
    form: &Form,
    operations: &[Operation],
) -> Result<Plan, Error> {
    let one = Ratio { numerator: UBig::ONE, denominator: UBig::ONE };
    let (asked, factor, top_bits) = match form {
        Form::Unsaturated { limbs, tight_factor } => (*limbs, tight_factor, None),
        Form::Dettman { limbs, top_bits, input_factor } => {
            (LimbCount::Exactly(*limbs), input_factor, Some(*top_bits))
        }
        _ => unreachable!("the other forms have full words"),
    };
    let factor = factor.as_ref().unwrap_or(&one);
    if top_bits.is_none() && factor.numerator < factor.denominator {
        return Err(Error::Bounds("the tight bounds cannot be multiplied by less than 1"));
    }
    // It subtracts a multiple of p for each doubling of the bounds, and the proof has two cases for each.
    if operations.contains(&Operation::TightToBytes) && factor.numerator > 8u8 * &factor.denominator {
        return Err(Error::Bounds("to_bytes cannot take tight bounds that are multiplied by more than 8"));
    }
    if top_bits.is_some() && 2u8 * &factor.numerator < factor.denominator {
        return Err(Error::Bounds("the bounds of the inputs cannot be multiplied by less than 1/2"));
    }
    let attempt = |count| {
        let radix = match top_bits {
            None => limbs::solinas(prime, word, count, factor),
            Some(top_bits) => limbs::dettman(prime, word, count, top_bits, factor),
        };
        write(radix?, operations)
    };
    // Limbs of under a third of a word leave nothing to gain.
    let practical = 1..=(3 * prime.bit_len()).div_ceil(word.bits() as usize);
    let instead = || practical.clone().find(|&count| attempt(count).is_ok());
    let count = match asked {
        LimbCount::Exactly(count) => count,
        LimbCount::Auto(index) => {
            let counts = limbs::automatic_counts(prime, word, factor);
            *counts.get(index).ok_or_else(|| Error::Limbs { reason: too_few(&counts), instead: instead() })?
        }
    };
    attempt(count).map_err(|obstacle| match (instead(), top_bits) {
        (None, Some(_)) if obstacle != Obstacle::FarFromPower => {
            Error::Bounds("no number of limbs works with this width of the top limb and these bounds")
        }
        (instead, _) => obstacle.refusal(count, word, instead),
    })
}

/// Why `(autoN)` names none of `counts`.
fn too_few(counts: &[usize]) -> String {
    match counts {
        [] => "the rule of `(auto)` finds no limb count for this prime".to_owned(),
        [only] => format!("the rule of `(auto)` finds only one limb count, which is {only}"),
        [.., last] => {
            format!("the automatic limb counts end at `(auto{})`, which is {last}", counts.len() - 1)
        }
    }
}

fn write(radix: Radix, operations: &[Operation]) -> Result<Plan, Obstacle> {
    let writer = Writer::new(radix);
    let kernels = operations.iter().map(|operation| kernel(&writer, operation)).collect::<Result<_, _>>()?;
    Ok(Plan { layout: writer.layout, kernels })
}

fn kernel(writer: &Writer, operation: &Operation) -> Result<Kernel, Obstacle> {
    let kernel = match operation {
        Operation::CarryMul | Operation::DettmanMul => writer.multiplication(Own::MulLoose)?.portable,
        Operation::CarrySquare | Operation::DettmanSquare => {
            writer.multiplication(Own::SquareLoose)?.portable
        }
        Operation::CarryScmul(factor) => writer.scale(*factor)?,
        Operation::Carry => writer.linear(Own::Carry)?,
        Operation::LooseAdd => writer.linear(Own::AddLoose)?,
        Operation::LooseSub => writer.linear(Own::SubLoose)?,
        Operation::LooseOpp => writer.linear(Own::NegLoose)?,
        Operation::Relax => writer.linear(Own::Relax)?,
        Operation::CarryAdd => writer.linear(Own::Add)?,
        Operation::CarrySub => writer.linear(Own::Sub)?,
        Operation::CarryOpp => writer.linear(Own::Neg)?,
        Operation::TightToBytes => writer.write_bytes(),
        Operation::TightFromBytes => writer.read_bytes()?,
        Operation::Selectznz => super::selectznz(&writer.layout),
        _ => unreachable!("{} belongs to another strategy", operation.name()),
    };
    // The parameters are in the same order, and differ only in their names.
    Ok(Kernel { name: operation.name(), params: operation.kernel_params(&writer.layout), ..kernel })
}
