//! The `saturated-solinas` and `solinas-reduction` strategies: full words, any of which make an element.

use dashu_int::UBig;
use limbsmith_ir::WordSize;
use limbsmith_ir::fiat::Operation;
use limbsmith_ir::kernel::Buffer;

use super::{Plan, start};
use crate::Error;
use crate::builder::ZERO;
use crate::solinas::{Cut, Shape};
use crate::strategy::{Reduction, Strategy};

/// Writes `operations`.
pub fn plan(prime: &UBig, word: WordSize, operations: &[Operation]) -> Result<Plan, Error> {
    let shape = Shape::of_words(word, prime).ok_or(Error::NotFoldable)?;
    let strategy = Strategy::new(word, prime, Reduction::Solinas(shape, Cut::Word), true);
    let kernel = |operation| {
        let mut builder = start(operation, &strategy.layout);
        let first_input = if *operation == Operation::SaturatedMul { 2 } else { 1 };
        let a = strategy.load(&mut builder, first_input);
        let b =
            (*operation != Operation::SolinasSquare).then(|| strategy.load(&mut builder, first_input + 1));
        let product = strategy.multiply(&mut builder, &a, b.as_ref()).ok_or(Error::NotFoldable)?;
        if *operation == Operation::SaturatedMul {
            builder.store(Buffer::Param(1), 0, ZERO);
        }
        Ok(strategy.finish(builder, &product))
    };
    let kernels = operations.iter().map(kernel).collect::<Result<_, _>>()?;
    Ok(Plan { layout: strategy.layout, kernels })
}
