//! Fields of full words whose elements are below p. With or without Montgomery's factor, they differ only
//! in how they multiply and convert.

use std::sync::Arc;

use limbsmith_ir::kernel::{Bit, Buffer, Index, Logic, Operand};
use limbsmith_ir::{Kernel, Layout, Operation};

use super::loops::{self, A, B, OUT, Sign, Slice, chain, function, helper, pair, prime_table, procedure};
use crate::builder::{Builder, ZERO};
use crate::estimate;
use crate::number::Number;

/// The kernels that the others of such a field call.
pub struct Reduced<'a> {
    pub layout: &'a Layout,
    /// Makes an element of an integer below 2p, which has one word more.
    pub reduce_once: Arc<Kernel>,
    pub add: Arc<Kernel>,
}

impl<'a> Reduced<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let (len, reduce_once) = (layout.limbs.len(), Arc::new(reduce_once(layout)));
        let add = procedure(Operation::Add, layout, |builder| {
            let total = builder.local("t", len + 1);
            let carry = chain(builder, Sign::Plus, Some(total), len, pair(A, B));
            builder.store(total, len, Operand::Bit(carry));
            builder.call(&reduce_once, &[OUT, total]);
        });
        Self { layout, reduce_once, add }
    }

    /// `mul`, and every kernel that is the same in both forms.
    pub fn kernels(&self, mul: &Arc<Kernel>) -> Vec<Arc<Kernel>> {
        let (layout, len) = (self.layout, self.layout.limbs.len());
        let sub = procedure(Operation::Sub, layout, |builder| {
            let total = builder.local("t", len);
            let borrow = chain(builder, Sign::Minus, Some(total), len, pair(A, B));
            builder.comment("Add p if that borrowed");
            self.add_prime_if(builder, borrow, OUT, total);
        });
        let is_zero = loops::test_zero(function(Operation::IsZero, layout), Buffer::Param(0), len);
        let neg = loops::negation(Operation::Neg, layout, &sub);
        let square = loops::squaring(Operation::Square, layout, mul);
        let arithmetic =
            [self.add.clone(), sub, neg, mul.clone(), square, self.half(), self.equal(), is_zero];
        arithmetic
            .into_iter()
            .chain(loops::moves(layout))
            .chain([self.mul_small(), self.mul_wide()])
            .collect()
    }

    /// Two rows: one for the multiple, and one for its estimated quotient, which is no larger than `k`.
    fn mul_small(&self) -> Arc<Kernel> {
        let (layout, len) = (self.layout, self.layout.limbs.len());
        procedure(Operation::MulSmall, layout, |builder| {
            let row = |builder: &mut Builder, name, factor, words| {
                let (total, pending) =
                    (loops::zeros(builder, name, len + 1), builder.mutable_word("pending", ZERO));
                loops::row(builder, total, [Index::from(0); 2], factor, Slice::new(words, len), pending);
                builder.store(total, len, Operand::Word(pending));
                total
            };
            builder.comment("t = k * a");
            let k = builder.integer(2);
            let total = row(builder, "t", k, A);
            builder.comment("Estimate the quotient by p: it is at most 1 short");
            let x = Number::load(builder, total, &(&layout.max_sum * u32::MAX));
            let quotient = estimate::quotient(builder, &layout.prime, &x).word(0);
            builder.comment("Subtract that multiple");
            let prime = builder.table(&prime_table(layout));
            let multiple = row(builder, "multiple", quotient, prime);
            chain(builder, Sign::Minus, Some(total), len + 1, pair(total, multiple));
            builder.call(&self.reduce_once, &[OUT, total]);
        })
    }

    fn mul_wide(&self) -> Arc<Kernel> {
        let len = self.layout.limbs.len();
        procedure(Operation::MulWide, self.layout, |builder| {
            builder.comment("Multiply row by row. A copy lets the product overwrite its factors");
            let total = loops::zeros(builder, "t", 2 * len);
            loops::multiply_into(builder, total, Slice::new(A, len), Slice::new(B, len));
            loops::copy(builder, OUT, Slice::new(total, 2 * len));
        })
    }

    fn half(&self) -> Arc<Kernel> {
        let len = self.layout.limbs.len();
        procedure(Operation::Half, self.layout, |builder| {
            builder.comment("Add p if a is odd");
            let (even, lowest) = (builder.local("even", len + 1), builder.load(A, 0));
            let odd = builder.low_bit("odd", lowest);
            let carry = self.add_prime_if(builder, odd, even, A);
            builder.store(even, len, Operand::Bit(carry));
            builder.comment("Shift right by one bit");
            builder.repeat(len, |builder, i| {
                let (low, high) = (builder.load(even, i), builder.load(even, i + 1));
                let word = builder.funnel("word", low, high, 1);
                builder.store(OUT, i, word);
            });
        })
    }

    fn equal(&self) -> Arc<Kernel> {
        let (mut builder, len) = (function(Operation::Equal, self.layout), self.layout.limbs.len());
        let total = builder.local("t", len);
        chain(&mut builder, Sign::Minus, Some(total), len, pair(Buffer::Param(0), Buffer::Param(1)));
        loops::test_zero(builder, total, len)
    }

    /// `to = from + bit · p`, and the carry out of it.
    fn add_prime_if(&self, builder: &mut Builder, bit: Bit, to: Buffer, from: Buffer) -> Bit {
        let (prime, mask) = (builder.table(&prime_table(self.layout)), builder.mask(bit));
        chain(builder, Sign::Plus, Some(to), self.layout.limbs.len(), |builder, i| {
            let [word, of_prime] = pair(from, prime)(builder, i);
            [word, builder.logic("masked", Logic::And, mask, of_prime)]
        })
    }
}

fn reduce_once(layout: &Layout) -> Kernel {
    let len = layout.limbs.len();
    let mut builder = helper("reduce_once", layout, len + 1);
    builder.comment("Subtract p, unless that borrows");
    let (prime, less) = (builder.table(&prime_table(layout)), builder.local("less", len));
    let borrow = chain(&mut builder, Sign::Minus, Some(less), len, pair(A, prime));
    let top = builder.load(A, len);
    let below = builder.sub("top", top, ZERO, Some(borrow)).1.expect("a word less a bit can borrow");
    builder.repeat(len, |builder, i| {
        let [kept, reduced] = pair(A, less)(builder, i);
        let word = builder.select("word", below, kept, reduced);
        builder.store(OUT, i, word);
    });
    builder.finish(None)
}
