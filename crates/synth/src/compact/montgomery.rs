//! The Montgomery form in loops. One multiplication also serves for squares and for the conversions.

use std::sync::Arc;

use limbsmith_ir::kernel::{Index, Operand, Table};
use limbsmith_ir::{Kernel, Layout, Operation};

use super::bytes::conversions;
use super::loops::{self, A, B, OUT, Slice, helper, prime_table, procedure};
use super::reduced::Reduced;
use crate::builder::ZERO;
use crate::bytes::start_to_words;
use crate::montgomery::negated_inverse;
use crate::number::power_of_two;

/// Every public kernel, for a `layout` whose elements are below p.
pub fn kernels(layout: &Layout) -> Vec<Arc<Kernel>> {
    let (reduced, len) = (Reduced::new(layout), layout.limbs.len());
    let mul = multiplication(&reduced);
    let one = procedure(Operation::One, layout, |builder| {
        let factor = builder.table(&power_of_factor(layout, "factor", 1));
        loops::copy(builder, OUT, Slice::new(factor, len));
    });
    let mut builder = start_to_words(layout);
    builder.comment("Multiplying by the integer 1 removes Montgomery's factor");
    let unit = builder.local("unit", len);
    loops::set_unit(&mut builder, unit, len);
    builder.call(&mul, &[OUT, A, unit]);
    let to_words = Arc::new(builder.finish(None));
    [
        reduced.kernels(&mul),
        vec![one, reduce_wide(&reduced, &mul)],
        conversions(layout, &from_words(&reduced, &mul), &to_words),
    ]
    .concat()
}

fn power_of_factor(layout: &Layout, name: &str, power: usize) -> Table {
    let exponent = power * layout.montgomery_bits as usize;
    let value = power_of_two(exponent) % &layout.prime;
    loops::table(name, &format!("2^{exponent} mod p"), layout.word, &value, layout.limbs.len())
}

/// A round follows each row of the product. Only `b` need be below p for the total to stay below 2p.
fn multiplication(reduced: &Reduced) -> Arc<Kernel> {
    let (layout, len) = (reduced.layout, reduced.layout.limbs.len());
    procedure(Operation::Mul, layout, |builder| {
        let prime = builder.table(&prime_table(layout));
        let total = loops::zeros(builder, "t", len + 1);
        builder.repeat(len, |builder, i| {
            builder.comment("Add b times one word of a");
            let (factor, pending) = (builder.load(A, i), builder.mutable_word("pending", ZERO));
            loops::row(builder, total, [Index::from(0); 2], factor, Slice::new(B, len), pending);
            let top = builder.load(total, len);
            let (top, first) = builder.add("top", top, Operand::Word(pending), None);

            builder.comment(format!(
                "Divide by 2^{}: add the multiple of p that clears the low word",
                builder.bits()
            ));
            let [lowest, of_prime] = [total, prime].map(|buffer| builder.load(buffer, 0));
            let quotient = builder.mul_low("q", lowest, negated_inverse(layout.word, &layout.prime));
            let (_, high) = builder.mul(["cleared", "high"], quotient, of_prime, &[lowest]);
            builder.assign(pending, high);
            let upper = Slice { buffer: prime, start: 1, len: len - 1 };
            loops::row(builder, total, [0.into(), 1.into()], quotient, upper, pending);
            let (top, second) = builder.add("top", top, Operand::Word(pending), None);
            builder.store(total, len - 1, top);
            let [first, second] = [first, second].map(|carry| carry.map_or(ZERO, Operand::Bit));
            let (over, _) = builder.add("over", first, second, None);
            builder.store(total, len, over);
        });
        builder.call(&reduced.reduce_once, &[OUT, total]);
    })
}

/// The upper half of a product is below p, and has one factor less than the whole.
fn reduce_wide(reduced: &Reduced, mul: &Arc<Kernel>) -> Arc<Kernel> {
    let len = reduced.layout.limbs.len();
    procedure(Operation::ReduceWide, reduced.layout, |builder| {
        builder.comment("Multiplying the lower half by the integer 1 divides it by Montgomery's factor");
        let [part, unit, lower] = ["part", "unit", "lower"].map(|name| builder.local(name, len));
        loops::copy(builder, part, Slice::new(A, len));
        loops::set_unit(builder, unit, len);
        builder.call(mul, &[lower, part, unit]);
        builder.comment("Add the upper half");
        loops::copy(builder, part, Slice { buffer: A, start: len, len });
        builder.call(&reduced.add, &[OUT, lower, part]);
    })
}

/// Each half of the integer is multiplied by its weight, times the square of Montgomery's factor.
fn from_words(reduced: &Reduced, mul: &Arc<Kernel>) -> Arc<Kernel> {
    let (layout, len) = (reduced.layout, reduced.layout.limbs.len());
    let mut builder = helper("from_words", layout, 2 * len);
    let part = builder.local("part", len);
    let halves =
        [("lower", "factor_squared", 0), ("upper", "factor_cubed", 1)].map(|(name, weight, rank)| {
            builder.comment(format!("Make an element of the {name} half"));
            let (element, weight) =
                (builder.local(name, len), builder.table(&power_of_factor(layout, weight, rank + 2)));
            loops::copy(&mut builder, part, Slice { buffer: A, start: rank * len, len });
            builder.call(mul, &[element, part, weight]);
            element
        });
    builder.call(&reduced.add, &[OUT, halves[0], halves[1]]);
    Arc::new(builder.finish(None))
}
