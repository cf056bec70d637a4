//! The helpers that are off the hot paths. Each function writes the kernel of the helper of its name.

use limbsmith_ir::kernel::{Bit, Buffer, Operand};
use limbsmith_ir::{ByteOrder, Layout};

use super::{low_bits, parameters, plus, shifted};
use crate::builder::{Builder, ZERO};
use crate::compact::bytes::for_each_word;
use crate::compact::loops::{self, Sign, Slice, chain, clear};

/// The bits of a digit of a secret exponent.
const DIGIT_BITS: usize = 4;

pub fn load(builder: &mut Builder, layout: &Layout, words: usize) {
    let (out, filled) = (Buffer::Param(0), layout.exponent_words());
    // The output may be at the address of the bytes, so each word is read before it is written.
    for_each_word(builder, layout.byte_len(), ByteOrder::Little, |builder, index, span| {
        let word = builder.load_span("word", 1, span, ByteOrder::Little);
        builder.store(out, index, word);
    });
    clear(builder, Slice { buffer: out, start: filled, len: words - filled });
}

pub fn low_bit(builder: &mut Builder) -> Bit {
    let byte = builder.load_span("lowest", 0, (0.into(), 1), ByteOrder::Little);
    builder.low_bit("is_odd", byte)
}

pub fn next_digit(builder: &mut Builder, layout: &Layout) {
    let ([digit, exponent], top) = (parameters(), layout.exponent_words() - 1);
    let (top_bits, back) = (8 * layout.byte_len() - builder.bits() * top, builder.bits() - DIGIT_BITS);
    let below = builder.mutable_word("below", ZERO);
    let shift_in = |builder: &mut Builder, word| {
        let raised = builder.mul_low("raised", word, 1 << DIGIT_BITS);
        plus(builder, "joined", raised, Operand::Word(below))
    };
    builder.repeat(top, |builder, i| {
        let word = builder.load(exponent, i);
        let (joined, leaving) = (shift_in(builder, word), shifted(builder, "leaving", word, back));
        builder.store(exponent, i, joined);
        builder.assign(below, leaving);
    });
    let word = builder.load(exponent, top);
    let (leaving, kept) = (
        shifted(builder, "leaving", word, top_bits - DIGIT_BITS),
        low_bits(builder, "kept", word, top_bits - DIGIT_BITS),
    );
    let joined = shift_in(builder, kept);
    builder.store(exponent, top, joined);
    builder.store(digit, 0, leaving);
}

pub fn count_down(builder: &mut Builder) -> Bit {
    let [digit] = parameters();
    let word = builder.load(digit, 0);
    let (less, borrow) = builder.sub("less", word, Operand::Const(1), None);
    let borrow = borrow.expect("any word can be 0");
    // The selection changes nothing. Without it, GCC counts the caller's loop and its addresses from the secret.
    let less = builder.select("wrapped", borrow, Operand::Const(builder.full()), less);
    builder.store(digit, 0, less);
    borrow
}

pub fn signed_residue(builder: &mut Builder, layout: &Layout, words: usize) {
    let ([_, d, f], len) = (parameters(), layout.residue_words());
    let prime = builder.table(&loops::table("padded_prime", "p", layout.word, &layout.prime, len));
    let top = builder.load(f, words - 1);
    let is_negative = builder.top_bit("is_negative", top);
    let (reduced, negated) = (builder.local("reduced", len), builder.local("negated", len));
    builder.comment("Subtract p, unless that borrows");
    let is_below = chain(builder, Sign::Minus, Some(reduced), len, loops::pair(d, prime));
    builder.repeat(len, |builder, i| {
        let [word, less] = loops::pair(d, reduced)(builder, i);
        let word = builder.select("word", is_below, word, less);
        builder.store(reduced, i, word);
    });
    builder.comment("Take that or its negation");
    chain(builder, Sign::Minus, Some(negated), len, loops::pair(prime, reduced));
    for_each_word(builder, layout.byte_len(), ByteOrder::Little, |builder, index, span| {
        let [minus, plus] = loops::pair(negated, reduced)(builder, index);
        let word = builder.select("word", is_negative, minus, plus);
        builder.store_span(0, span, ByteOrder::Little, word);
    });
}

pub fn is_minus(builder: &mut Builder, words: usize) -> Bit {
    let [f, t] = parameters();
    builder.comment("An odd f is 1 if subtracting 2 borrows, and -1 if adding 2 carries");
    let two = builder.local("two", words);
    clear(builder, Slice::new(two, words));
    builder.store(two, 0, Operand::Const(2));
    let ends = [Sign::Minus, Sign::Plus].map(|sign| chain(builder, sign, None, words, loops::pair(f, two)));
    let tally = builder.load(t, 0);
    let answer =
        ends.into_iter().fold(ZERO, |other, is_unit| builder.select("answer", is_unit, tally, other));
    builder.low_bit("is_minus", answer)
}

pub fn strip_two(builder: &mut Builder, words: usize) {
    let [f, g, t] = parameters();
    let [f_low, g_low, tally] = [f, g, t].map(|buffer| builder.load(buffer, 0));
    let (f_odd, g_odd) = (builder.low_bit("f_is_odd", f_low), builder.low_bit("g_is_odd", g_low));
    builder.comment("(g | 2) is -1 if g is 3 or 5 modulo 8");
    let raised = plus(builder, "raised", g_low, Operand::Const(2));
    let turn = shifted(builder, "turn", raised, 2);
    let turn = builder.select("turn", f_odd, ZERO, turn);
    let tally = plus(builder, "tally", tally, turn);
    builder.store(t, 0, tally);
    builder.comment("If both are even the symbol is 0, as (0 | 3) is");
    let three = builder.mutable_word("three", Operand::Const(3));
    let replace = |builder: &mut Builder, index, is_top: bool| {
        let [f_word, g_word] = loops::pair(f, g)(builder, index);
        let above = if is_top { ZERO } else { builder.load(f, index + 1) };
        let half = builder.funnel("half", f_word, above, 1);
        for (buffer, old, halved, dead) in
            [(f, f_word, half, Operand::Word(three)), (g, g_word, g_word, ZERO)]
        {
            let if_even = builder.select("if_even", g_odd, halved, dead);
            let word = builder.select("word", f_odd, old, if_even);
            builder.store(buffer, index, word);
        }
    };
    builder.repeat(words - 1, |builder, i| {
        replace(builder, i, false);
        builder.assign(three, ZERO);
    });
    replace(builder, (words - 1).into(), true);
}

pub fn settle(builder: &mut Builder, words: usize) {
    let [f, g] = parameters();
    let lowest = builder.load(f, 0);
    let is_odd = builder.low_bit("is_odd", lowest);
    builder.repeat(words, |builder, i| {
        let [a, b] = loops::pair(f, g)(builder, i);
        let (new_f, new_g) = (builder.select("new_f", is_odd, a, b), builder.select("new_g", is_odd, b, a));
        builder.store(f, i, new_f);
        builder.store(g, i, new_g);
    });
}
