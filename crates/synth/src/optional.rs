//! The kernels of [`Operation::OPTIONAL`] for full words: small multiples, and the two halves of a multiplication.

use limbsmith_ir::kernel::Buffer;
use limbsmith_ir::{Kernel, Operation};

use crate::builder::{Builder, Style};
use crate::montgomery::Reducer;
use crate::number::{Number, subtract_if_above};
use crate::solinas::{Cut, Shape};
use crate::strategy::{Reduction, Strategy};
use crate::sum::{Terms, accumulate};
use crate::{cost, estimate, product};

/// The kernel of `operation`, for a strategy whose multiplication works out.
pub fn kernel(strategy: &Strategy, operation: Operation, style: Style) -> Kernel {
    let builder = Builder::function(operation, &strategy.layout, style);
    match operation {
        Operation::MulSmall => mul_small(builder, strategy),
        Operation::MulWide => mul_wide(builder, strategy),
        Operation::ReduceWide => reduce_wide(builder, strategy),
        _ => unreachable!("{} is not optional", operation.name()),
    }
}

/// One row, and the cheapest reduction that leaves Montgomery's factor alone: folds, or an estimated quotient.
fn mul_small(mut builder: Builder, strategy: &Strategy) -> Kernel {
    let (a, k) = (strategy.load(&mut builder, 1), builder.integer(2));
    builder.comment("t = k * a");
    let mut terms = Terms::default();
    terms.row(&mut builder, 0, k, &a.words);
    let multiple = accumulate(&mut builder, "t", &[], terms, &a.max * u32::MAX);

    let folded = Shape::all(builder.size(), strategy.prime()).filter_map(|shape| {
        let mut builder = builder.clone();
        let reduced = shape.reduce(&mut builder, &multiple, Cut::Bit, &strategy.nearly_reduced_max())?;
        let element = strategy.settle(&mut builder, &reduced)?;
        Some(strategy.finish(builder, &element))
    });
    let folded: Vec<Kernel> = folded.collect();
    let (mut rest, doublings) = estimate::reduce(&mut builder, strategy.prime(), &multiple);
    for doublings in (0..=doublings).rev() {
        if rest.max > strategy.layout.max_sum {
            builder.comment(format!("Subtract {}, unless that borrows", estimate::show_multiple(doublings)));
            rest = subtract_if_above(&mut builder, &rest, &(strategy.prime() << doublings));
        }
    }
    let kernels = folded.into_iter().chain([strategy.finish(builder, &rest)]);
    kernels.min_by_key(cost::price).expect("the estimate works for every prime")
}

fn mul_wide(mut builder: Builder, strategy: &Strategy) -> Kernel {
    let [a, b] = [1, 2].map(|param| strategy.load(&mut builder, param));
    let rows = product::rows(&builder, &a, &b);
    product::sum_rows(&mut builder, &rows).store(&mut builder, Buffer::Param(0), 2 * strategy.limbs());
    builder.finish(None)
}

fn reduce_wide(mut builder: Builder, strategy: &Strategy) -> Kernel {
    let product = Number::load(&mut builder, Buffer::Param(1), &strategy.layout.wide().max_sum);
    let element = match strategy.reduction {
        Reduction::Montgomery { scaled_rounds } => {
            let reducer = Reducer::new(builder.size(), strategy.prime(), scaled_rounds);
            let reduced = reducer.divide(&mut builder, &product, strategy.limbs());
            strategy.settle(&mut builder, &reduced)
        }
        Reduction::Solinas(..) => strategy.enter(&mut builder, &product),
    };
    strategy.finish(builder, &element.expect("the bounds are those of the multiplication"))
}
