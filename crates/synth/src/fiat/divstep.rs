//! One of Bernstein and Yang's division steps, as `Step.next` in `Spec/Fiat.lean` defines it.

use limbsmith_ir::Kernel;
use limbsmith_ir::fiat::Operation;
use limbsmith_ir::kernel::{Bit, Buffer, Logic, Operand};

use super::start;
use crate::builder::{Builder, ZERO};
use crate::linear;
use crate::number::{Number, sub_words, subtract_if_above};
use crate::strategy::Strategy;
use crate::sum;

const ONE: Operand = Operand::Const(1);

/// The kernel of [`Operation::Divstep`].
pub fn kernel(strategy: &Strategy) -> Kernel {
    let mut builder = start(&Operation::Divstep, &strategy.layout);
    let len = strategy.limbs();
    let mut words = |param, len| (0..len).map(|index| builder.load(Buffer::Param(param), index)).collect();
    let [d, f, g]: [Vec<Operand>; 3] = [words(5, 1), words(6, len + 1), words(7, len + 1)];
    let (v, r) = (strategy.load(&mut builder, 8), strategy.load(&mut builder, 9));

    let (odd, swap) = decide(&mut builder, d[0], g[0]);
    builder.comment("d becomes 1 - d on a swap, and otherwise 1 + d");
    let (turned, raised) =
        (builder.sub("turned", ONE, d[0], None).0, builder.add("raised", d[0], ONE, None).0);
    let next_d = vec![builder.select("next_d", swap, turned, raised)];
    builder.comment("f becomes g on a swap");
    let next_f = select(&mut builder, "next_f", swap, &g, &f);
    let odd = builder.mask(odd);
    let next_g = halve_sum(&mut builder, odd, swap, &f, &g);

    builder.comment("v becomes 2r on a swap, and otherwise 2v");
    let kept = select(&mut builder, "kept", swap, &r.words, &v.words);
    let kept = Number::new(&mut builder, kept, v.max.clone());
    let next_v = linear::add(&mut builder, strategy, &kept, &kept);

    builder.comment("r gains p - v on a swap, and otherwise v if g is odd");
    let prime = Number::constant(builder.size(), strategy.prime());
    let (negated, _) = sub_words(&mut builder, "negated", &prime.words, &v.words, len);
    let masked = mask(&mut builder, odd, &v.words);
    let gain = select(&mut builder, "gain", swap, &negated, &masked);
    let gain = Number::new(&mut builder, gain, prime.max);
    let total = sum::add(&mut builder, "sum", &r, &gain);
    let next_r = subtract_if_above(&mut builder, &total, strategy.prime());

    for (param, words) in [next_d, next_f, next_g, next_v.words, next_r.words].into_iter().enumerate() {
        words
            .into_iter()
            .enumerate()
            .for_each(|(index, word)| builder.store(Buffer::Param(param), index, word));
    }
    builder.finish(None)
}

/// Whether `g` is odd, and whether `d` is positive as well.
fn decide(builder: &mut Builder, d: Operand, g: Operand) -> (Bit, Bit) {
    builder.comment("Swap if g is odd, and d is neither negative nor zero");
    let odd = builder.low_bit("odd", g);
    let negative = sign(builder, "negative", d);
    let (_, zero) = builder.sub("less", d, ONE, None);
    let (positive, _) = builder.sub("positive", ONE, negative, zero);
    let swap = builder.select("both", odd, positive, ZERO);
    (odd, builder.low_bit("swap", swap))
}

/// `(g - f) / 2` on a swap, and otherwise `(g + (f & odd)) / 2`, all in two's complement.
fn halve_sum(builder: &mut Builder, odd: Operand, swap: Bit, f: &[Operand], g: &[Operand]) -> Vec<Operand> {
    builder.comment("g loses f on a swap, and otherwise gains f if it is odd");
    let top = f.len() - 1;
    let f_sign = sign(builder, "f_sign", f[top]);
    let mut gain = mask(builder, odd, &[f, &[f_sign]].concat());
    let flip = builder.mask(swap);
    let (mut total, mut carry) = (Vec::new(), Some(swap));
    for index in 0..=top {
        gain[index] = builder.logic(&format!("flipped{index}"), Logic::Xor, gain[index], flip);
        let word;
        (word, carry) = builder.add(&format!("t{index}"), g[index], gain[index], carry);
        total.push(word);
    }

    builder.comment("Halve g. Its sign comes from the signs of the terms, as the sum may need one more bit");
    let other_sign = builder.sub("other_sign", ONE, f_sign, None).0;
    let gain_sign = builder.select("gain_sign", swap, other_sign, gain[top + 1]);
    let g_sign = sign(builder, "g_sign", g[top]);
    let signs = builder.add("signs", g_sign, gain_sign, None).0;
    total.push(builder.sub("sign", signs, ZERO, carry).0);
    (0..=top)
        .map(|index| builder.funnel(&format!("next_g{index}"), total[index], total[index + 1], 1))
        .collect()
}

fn sign(builder: &mut Builder, name: &str, word: Operand) -> Operand {
    builder.funnel(name, word, ZERO, builder.size().bits() - 1)
}

fn mask(builder: &mut Builder, mask: Operand, words: &[Operand]) -> Vec<Operand> {
    let masked = |(index, &word)| builder.logic(&format!("masked{index}"), Logic::And, mask, word);
    words.iter().enumerate().map(masked).collect()
}

fn select(
    builder: &mut Builder,
    name: &str,
    cond: Bit,
    if_set: &[Operand],
    if_clear: &[Operand],
) -> Vec<Operand> {
    let pairs = if_set.iter().zip(if_clear).enumerate();
    pairs.map(|(index, (&a, &b))| builder.select(&format!("{name}{index}"), cond, a, b)).collect()
}
