//! The saturated form in loops. One helper folds both products and decoded integers.

use std::sync::Arc;

use dashu_int::UBig;
use limbsmith_ir::{Kernel, Layout, Operation};

use super::bytes::conversions;
use super::loops::{self, A, B, OUT, Slice, helper, procedure};
use super::reduced::Reduced;
use crate::bytes::{start_to_words, wide_max};
use crate::number::{Number, ones, word_len};
use crate::solinas::{Cut, Shape};

/// Every public kernel, for a `layout` whose elements are below p, unless the folds do not work out.
///
/// As many of the first folds are loops as makes the code smallest.
pub fn kernels(layout: &Layout, shape: &Shape) -> Option<Vec<Arc<Kernel>>> {
    let (reduced, len) = (Reduced::new(layout), layout.limbs.len());
    let ways = (0..=FOLDED.len()).flat_map(|looped| Cut::ALL.map(|cut| (looped, cut)));
    let helpers = ways.filter_map(|(looped, cut)| from_words(&reduced, shape, looped, cut));
    let from_words = helpers.min_by_key(|helper| super::size([helper.as_ref()]))?;
    let mul = procedure(Operation::Mul, layout, |builder| {
        builder.comment("Multiply row by row, and fold the product");
        let total = builder.local("t", 2 * len);
        loops::clear(builder, Slice::new(total, len));
        loops::multiply_into(builder, total, Slice::new(A, len), Slice::new(B, len));
        builder.call(&from_words, &[OUT, total]);
    });
    let reduce_wide =
        procedure(Operation::ReduceWide, layout, |builder| builder.call(&from_words, &[OUT, A]));
    let one = procedure(Operation::One, layout, |builder| loops::set_unit(builder, OUT, len));
    let mut builder = start_to_words(layout);
    builder.comment("The limbs are the integer. A copy lets the bytes overwrite them");
    loops::copy(&mut builder, OUT, Slice::new(A, len));
    let to_words = Arc::new(builder.finish(None));
    Some(
        [reduced.kernels(&mul), vec![one, reduce_wide], conversions(layout, &from_words, &to_words)].concat(),
    )
}

/// The results of the folds in loops. Four take off the upper half, even if c has three quarters of the bits.
const FOLDED: [&str; 4] = ["first", "second", "third", "fourth"];

/// Folds `looped` times between words in loops, and then as [`Shape::reduce`] does.
fn from_words(reduced: &Reduced, shape: &Shape, looped: usize, cut: Cut) -> Option<Arc<Kernel>> {
    let (layout, len) = (reduced.layout, reduced.layout.limbs.len());
    let mut builder = helper("from_words", layout, 2 * len);
    let (bits, factor) = (builder.bits() * len, shape.word_factor());
    let table = loops::table("fold", &format!("A residue of 2^{bits} mod p"), layout.word, &factor, len);
    let table = (looped > 0).then(|| builder.table(&table));
    let (mut x, mut max) = (A, wide_max(layout));
    for name in &FOLDED[..looped] {
        let upper = Slice { buffer: x, start: len, len: word_len(layout.word, &(&max >> bits)) };
        if shape.above || upper.len == 0 {
            return None;
        }
        builder.comment(format!("Fold the words from 2^{bits} up"));
        // The inner loop has to reach the top limb, and the outer one should be short.
        let (outer, inner) = if upper.len == len {
            (Slice::new(table?, word_len(layout.word, &factor)), upper)
        } else {
            (upper, Slice::new(table?, len))
        };
        let folded = builder.local(name, len + outer.len);
        loops::copy(&mut builder, folded, Slice::new(x, len));
        loops::multiply_into(&mut builder, folded, outer, inner);
        (x, max) = (folded, ones(bits) + (&max >> bits) * &factor);
    }
    let x = Number::load(&mut builder, x, &max);
    let nearly = shape.reduce(&mut builder, &x, cut, &((&layout.prime << 1) - UBig::ONE))?;
    let total = builder.local("nearly", len + 1);
    nearly.store(&mut builder, total, len + 1);
    builder.call(&reduced.reduce_once, &[OUT, total]);
    Some(Arc::new(builder.finish(None)))
}
