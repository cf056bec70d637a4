//! Unsaturated limbs in loops. One product serves all four multiplications, and one chain of carries all sums.
//!
//! What depends on the widths of the limbs stays unrolled: the carries, the folds and the cuts into words.

use std::sync::Arc;

use limbsmith_ir::kernel::{Access, Buffer, Operand, Table};
use limbsmith_ir::{Kernel, Operation};

use super::bytes::conversions;
use super::loops::{self, A, B, OUT, Slice, function, pair, procedure};
use crate::builder::{Builder, Style, ZERO};
use crate::bytes::wide_max;
use crate::number::word_len;
use crate::unsaturated::columns::{Bound, Columns};
use crate::unsaturated::multiply::{Method, fold_upper};
use crate::unsaturated::wide::Wide;
use crate::unsaturated::{Obstacle, Radix, Writer};

/// Every public kernel, and the limbs that a product is carried out of.
pub fn kernels(writer: &Writer) -> Result<(Vec<Arc<Kernel>>, Vec<usize>), Obstacle> {
    let (layout, len) = (&writer.layout, writer.layout.limbs.len());
    let unrolled = |operation| writer.linear(operation).map(Arc::new);
    let (carry, sub_loose, half) =
        (unrolled(Operation::Carry)?, unrolled(Operation::SubLoose)?, unrolled(Operation::Half)?);
    let neg_loose = loops::negation(Operation::NegLoose, layout, &sub_loose);
    let add_loose = procedure(Operation::AddLoose, layout, |builder| {
        builder.repeat(len, |builder, i| {
            let [a, b] = pair(A, B)(builder, i);
            let (sum, _) = builder.add("sum", a, b, None);
            builder.store(OUT, i, sum);
        });
    });
    let carried = |operation, loose: &Arc<Kernel>| {
        procedure(operation, layout, |builder| {
            let total = builder.local("t", len);
            builder.call(loose, &[total, A, B][..loose.params.len()]);
            builder.call(&carry, &[OUT, total]);
        })
    };
    let [add, sub, neg] =
        [(Operation::Add, &add_loose), (Operation::Sub, &sub_loose), (Operation::Neg, &neg_loose)]
            .map(|(operation, loose)| carried(operation, loose));
    let one = procedure(Operation::One, layout, |builder| loops::set_unit(builder, OUT, len));
    let relax = procedure(Operation::Relax, layout, |builder| loops::copy(builder, OUT, Slice::new(A, len)));

    let to_words = Arc::new(writer.encoder());
    let test_zero = |mut builder: Builder, element| {
        let len = word_len(layout.word, &layout.prime);
        let words = builder.local("x", len);
        builder.call(&to_words, &[words, element]);
        loops::test_zero(builder, words, len)
    };
    let is_zero = test_zero(function(Operation::IsZero, layout), Buffer::Param(0));
    let mut builder = function(Operation::Equal, layout);
    let difference = builder.local("t", len);
    builder.call(&sub, &[difference, Buffer::Param(0), Buffer::Param(1)]);
    let equal = test_zero(builder, difference);

    let (mut kernels, chain) = multiplications(writer, &carry)?;
    kernels.extend([one, relax, carry, half, add, sub, neg, add_loose, sub_loose, neg_loose, is_zero, equal]);
    kernels.extend(loops::moves(layout));
    let from_words = Arc::new(writer.decoder()?);
    kernels.extend(conversions(layout, &from_words, &to_words));
    kernels.extend(optional(writer, &from_words)?);
    Ok((kernels, chain))
}

/// The four multiplications. If loose factors leave no room, they are carried first.
fn multiplications(writer: &Writer, carry: &Arc<Kernel>) -> Result<(Vec<Arc<Kernel>>, Vec<usize>), Obstacle> {
    let layout = &writer.layout;
    let smallest = |operation| {
        let attempts = [Method::Columns, Method::Words, Method::Carried]
            .map(|method| product(writer, operation, method))
            .into_iter();
        let rank = |attempt: &Result<(Arc<Kernel>, _), _>| match attempt {
            Ok((kernel, _)) => Ok(super::size([kernel.as_ref()])),
            Err(obstacle) => Err(*obstacle),
        };
        attempts.min_by_key(rank).expect("there are three attempts")
    };
    let (mul, mul_loose, chain) = if let Ok((loose, chain)) = smallest(Operation::MulLoose) {
        (procedure(Operation::Mul, layout, |builder| builder.call(&loose, &[OUT, A, B])), loose, chain)
    } else {
        let (tight, chain) = smallest(Operation::Mul)?;
        let loose = procedure(Operation::MulLoose, layout, |builder| {
            builder.comment("Carry the factors, to make room for the products");
            let [a, b] = [("tight_a", A), ("tight_b", B)].map(|(name, factor)| {
                let carried = builder.local(name, layout.limbs.len());
                builder.call(carry, &[carried, factor]);
                carried
            });
            builder.call(&tight, &[OUT, a, b]);
        });
        (tight, loose, chain)
    };
    let square = loops::squaring(Operation::Square, layout, &mul);
    let square_loose = loops::squaring(Operation::SquareLoose, layout, &mul_loose);
    Ok((vec![mul, mul_loose, square, square_loose], chain))
}

/// Adds up the columns in loops, and then folds and carries them.
fn product(
    writer: &Writer,
    operation: Operation,
    method: Method,
) -> Result<(Arc<Kernel>, Vec<usize>), Obstacle> {
    let (radix, mut builder) = (&writer.radix, function(operation, &writer.layout));
    let bound = if operation.is_loose(Access::In) { Radix::loose } else { Radix::tight };
    let totals = column_totals(&mut builder, radix, bound)?;
    let columns: Vec<_> = totals.iter().map(|&total| vec![(total, Wide::ONE)]).collect();
    let mut sum = Columns::new(radix);
    sum.element(false, &totals[..radix.count]);
    fold_upper(&mut builder, radix, &columns, method, &mut sum)?;
    let settled = sum.settle(&mut builder, Radix::tight)?;
    settled.limbs.iter().enumerate().for_each(|(index, limb)| builder.store(OUT, index, limb.low));
    Ok((Arc::new(builder.finish(None)), settled.chain))
}

/// The columns of the product of two elements within `bound`.
fn column_totals(builder: &mut Builder, radix: &Radix, bound: Bound) -> Result<Vec<Wide>, Obstacle> {
    let maxima = (0..2 * radix.count - 1).map(|column| column_max(builder, radix, bound, column));
    let maxima = maxima.collect::<Option<Vec<u128>>>().ok_or(Obstacle::Overflow)?;
    let is_wide = maxima.iter().any(|&max| builder.fitting(max).is_none());
    let (low, high) = add_columns(builder, radix, is_wide);

    let load = |(column, &max): (usize, &u128)| {
        let low = builder.load(low, column);
        match high.filter(|_| builder.fitting(max).is_none()) {
            None => Wide::word(builder, low, max),
            Some(high) => {
                let high = builder.load(high, column);
                builder.limit(high, (max >> builder.bits()) as u64);
                Wide { low, high, max }
            }
        }
    };
    Ok(maxima.iter().enumerate().map(load).collect())
}

/// The kernels of [`Operation::OPTIONAL`]. `from_words` also reduces products, unless they are too long for it.
fn optional(writer: &Writer, from_words: &Arc<Kernel>) -> Result<[Arc<Kernel>; 3], Obstacle> {
    let layout = &writer.layout;
    let unrolled = |operation| Arc::new(writer.optional(operation, Style::Portable));
    let mut builder = function(Operation::MulWide, layout);
    let totals = column_totals(&mut builder, &writer.radix, Radix::tight)?;
    let mul_wide = Arc::new(writer.finish_wide(builder, &totals));
    let (wide, decoded_len) = (layout.wide(), word_len(layout.word, &wide_max(layout)));
    let reduce_wide = if wide.max_sum <= wide_max(layout) {
        procedure(Operation::ReduceWide, layout, |builder| {
            let words = builder.local("x", decoded_len);
            loops::copy(builder, words, Slice::new(A, decoded_len));
            builder.call(from_words, &[OUT, words]);
        })
    } else {
        unrolled(Operation::ReduceWide)
    };
    Ok([unrolled(Operation::MulSmall), mul_wide, reduce_wide])
}

/// By how many bits, 0 or 1, the weights of two limbs together exceed that of their column.
fn excess(radix: &Radix, i: usize, j: usize) -> usize {
    radix.position(i) + radix.position(j) - radix.position(i + j)
}

/// The bound of a column, as interval arithmetic on its two words gives it, unless a word overflows.
fn column_max(
    builder: &Builder,
    radix: &Radix,
    bound: fn(&Radix, usize) -> u128,
    column: usize,
) -> Option<u128> {
    let mut rows = column.saturating_sub(radix.count - 1)..=column.min(radix.count - 1);
    let max = rows.try_fold(0u128, |max, i| {
        let scaled = builder.fitting(bound(radix, column - i) << excess(radix, i, column - i))?;
        let max = max.checked_add(bound(radix, i) * u128::from(scaled))?;
        Some(if builder.fitting(max).is_some() { max } else { max | u128::from(builder.full()) })
    })?;
    builder.fitting(max >> builder.bits()).map(|_| max)
}

/// How far the weight of each limb was rounded up, unless no product has an [`excess`]. One has if its
/// factors' roundings add up to a whole bit.
fn roundings(radix: &Radix) -> Option<Table> {
    let count = radix.count;
    let is_mixed = (0..count).any(|i| (0..count).any(|j| excess(radix, i, j) != 0));
    let rounding = |limb| {
        let fraction = (count * radix.position(limb) - radix.span * limb) as u128;
        (fraction << radix.word.bits()).div_ceil(count as u128) as u64
    };
    is_mixed.then(|| Table {
        name: "rounding".to_owned(),
        about: format!(
            "How far the position of each limb was rounded up, in units of 2^-{} bits.",
            radix.word.bits()
        ),
        words: (0..count).map(rounding).collect(),
    })
}

/// The arrays of the low words of the columns, and of their high words if they are wide.
fn add_columns(builder: &mut Builder, radix: &Radix, is_wide: bool) -> (Buffer, Option<Buffer>) {
    let (count, columns) = (radix.count, 2 * radix.count - 1);
    let roundings = roundings(radix).map(|table| builder.table(&table));
    builder.comment("Add each product to its column");
    let lows = loops::zeros(builder, "low", columns);
    let highs = is_wide.then(|| loops::zeros(builder, "high", columns));
    builder.repeat(count, |builder, i| {
        let a = builder.load(A, i);
        builder.repeat(count, |builder, j| {
            let mut b = builder.load(B, j);
            if let Some(roundings) = roundings {
                builder
                    .comment("A product counts twice if its factors were rounded up by a whole bit together");
                let (of_a, of_b) = (builder.load(roundings, i), builder.load(roundings, j));
                let (_, whole) = builder.add("rounded", of_a, of_b, None);
                let (times, _) = builder.add("times", Operand::Const(1), ZERO, whole);
                (b, _) = builder.mul(["scaled", "unused"], b, times, &[]);
            }
            let so_far = builder.load(lows, i + j);
            let (low, spill) = builder.mul(["new_low", "upper"], a, b, &[so_far]);
            builder.store(lows, i + j, low);
            if let Some(highs) = highs {
                let so_far = builder.load(highs, i + j);
                let (high, _) = builder.add("new_high", so_far, spill, None);
                builder.store(highs, i + j, high);
            }
        });
    });
    (lows, highs)
}
