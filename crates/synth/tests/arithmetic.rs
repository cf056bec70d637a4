//! Runs every kernel in the interpreter and compares it with big integers.
//!
//! Synthesis never uses primality, so most moduli here are merely odd.

use std::collections::HashSet;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use fastrand::Rng;
use limbsmith_ir::interpret::{Argument, run};
use limbsmith_ir::kernel::Op;
use limbsmith_ir::{ByteOrder, Kernel, Layout, Operation};
use limbsmith_synth::{Error, Options, Plan, Repr, field};

fn two(bits: usize) -> UBig {
    UBig::ONE << bits
}

fn full() -> bool {
    std::env::var("LIMBSMITH_FULL").is_ok_and(|value| value == "1")
}

/// An integer up to `max`, often near 0, p or `max`, or made of words that provoke carries.
fn awkward(rng: &mut Rng, prime: &UBig, max: &UBig) -> UBig {
    let mut word = || match rng.u8(..6) {
        0 => 0,
        1 | 2 => u64::MAX,
        3 => 1 << rng.u32(..64),
        _ => rng.u64(..),
    };
    let wide = (0..max.bit_len().div_ceil(64)).fold(UBig::ZERO, |sum, _| (sum << 64) + word());
    let small = if rng.bool() { UBig::from(rng.u8(..3)) } else { &wide >> rng.usize(..=wide.bit_len()) };
    let range = max + 1u8;
    match rng.u8(..8) {
        0 => small % range,
        1 => max - small % range,
        2 => (prime + small) % range,
        3 => (prime - small % prime) % range,
        _ => wide % two(max.bit_len()) % range,
    }
}

fn element(layout: &Layout, sum: &UBig) -> Argument {
    Argument::Words(layout.limbs.iter().map(|limb| (sum >> limb.shift as usize) & u64::MAX).collect())
}

/// The sum of an element, which must be valid.
fn sum(layout: &Layout, argument: &Argument) -> UBig {
    let Argument::Words(words) = argument else { panic!("not an element") };
    let sum = words.iter().rev().fold(UBig::ZERO, |sum, &word| (sum << 64) + word);
    assert!(sum <= layout.max_sum && words.iter().zip(&layout.limbs).all(|(&word, limb)| word <= limb.max));
    sum
}

fn bytes(value: &UBig, len: usize, order: ByteOrder) -> Argument {
    let mut bytes = value.to_le_bytes().to_vec();
    bytes.resize(len, 0);
    if order == ByteOrder::Big {
        bytes.reverse();
    }
    Argument::Bytes(bytes)
}

/// Checks one call on the elements with sums `a` and `b`. Where it can, the output overwrites `a`.
fn check_call(layout: &Layout, operation: Operation, kernel: &Kernel, a: &UBig, b: &UBig, rng: &mut Rng) {
    let (p, r, len) = (&layout.prime, two(layout.montgomery_bits as usize), layout.byte_len());
    let context = || format!("{} modulo {p:#x} on {a:#x}, {b:#x}", kernel.name);
    let congruent = |x: UBig, y: UBig| assert_eq!(x % p, y % p, "{}", context());
    let (x, y, flag) = (element(layout, a), element(layout, b), rng.bool());
    let compute = |rest: &[Argument]| {
        let mut arguments = [std::slice::from_ref(&x), rest].concat();
        let result = run(kernel, &mut arguments);
        (sum(layout, &arguments[0]), result)
    };
    let unary = || compute(&[Argument::SameAs(0)]).0;
    let binary = || compute(&[Argument::SameAs(0), y.clone()]).0;
    match operation {
        Operation::Zero => congruent(compute(&[]).0, UBig::ZERO),
        Operation::One => congruent(compute(&[]).0, r),
        Operation::FromBytes(order) => {
            let integer = awkward(rng, p, &(two(8 * len) - 1u8));
            let (out, below) = compute(&[bytes(&integer, len, order)]);
            assert_eq!(below, Some(integer < *p), "{}", context());
            congruent(out, integer * r);
        }
        Operation::FromBytesWide(order) => {
            let integer = awkward(rng, p, &(two(16 * len) - 1u8));
            congruent(compute(&[bytes(&integer, 2 * len, order)]).0, integer * r);
        }
        Operation::ToBytes(order) => {
            let mut arguments = [Argument::Bytes(vec![0xa5; len]), x.clone()];
            run(kernel, &mut arguments);
            let Argument::Bytes(out) = &arguments[0] else { panic!("not bytes") };
            let out =
                if order == ByteOrder::Big { UBig::from_be_bytes(out) } else { UBig::from_le_bytes(out) };
            assert!(out < *p, "{}", context());
            congruent(out * r, a.clone());
        }
        Operation::Add => congruent(binary(), a + b),
        Operation::Sub => congruent(binary() + b, a.clone()),
        Operation::Mul => congruent(binary() * r, a * b),
        Operation::Neg => congruent(unary() + a, UBig::ZERO),
        Operation::Square => congruent(unary() * r, a * a),
        Operation::Half => congruent(unary() << 1, a.clone()),
        Operation::Equal => {
            assert_eq!(compute(std::slice::from_ref(&y)).1, Some(a % p == b % p), "{}", context());
            assert_eq!(compute(&[element(layout, &(a % p))]).1, Some(true), "{}", context());
        }
        Operation::IsZero => assert_eq!(compute(&[]).1, Some((a % p).is_zero()), "{}", context()),
        Operation::Select => {
            let (out, _) = compute(&[Argument::Condition(flag), Argument::SameAs(0), y.clone()]);
            assert_eq!(&out, if flag { a } else { b }, "{}", context());
        }
        Operation::Swap => {
            let mut arguments = [Argument::Condition(flag), x.clone(), y.clone()];
            run(kernel, &mut arguments);
            assert_eq!(arguments[1..], if flag { [y, x] } else { [x, y] }, "{}", context());
        }
        _ => unreachable!("full words have no loose form"),
    }
}

fn check_plan(plan: &Plan, pairs: &[(UBig, UBig)], rng: &mut Rng) {
    assert_eq!(plan.functions.iter().map(|function| function.operation).collect::<Vec<_>>(), Operation::ALL);
    for function in &plan.functions {
        for kernel in function.machine.iter().chain([&function.portable]) {
            assert_eq!(kernel.params, function.operation.params(&plan.layout));
            assert_distinct_names(kernel);
            pairs.iter().for_each(|(a, b)| check_call(&plan.layout, function.operation, kernel, a, b, rng));
        }
    }
}

fn assert_distinct_names(kernel: &Kernel) {
    let buffers = kernel.params.iter().map(|param| &param.name).chain(kernel.locals.iter().map(|l| &l.name));
    let mut seen = HashSet::new();
    for name in buffers.chain(&kernel.word_names).chain(&kernel.bit_names) {
        assert!(seen.insert(name), "{name} is used twice in {}", kernel.name);
    }
    for op in &kernel.body {
        if let Op::Call { callee, .. } = op {
            assert_distinct_names(callee);
        }
    }
}

/// The plan in each representation that accepts `prime`.
fn plans(prime: &UBig) -> impl Iterator<Item = Plan> {
    let plan = |repr| field(prime, &Options { repr, ..Options::default() });
    [plan(Repr::Montgomery).expect("Montgomery form always works")].into_iter().chain(plan(Repr::Saturated))
}

fn check_modulus(prime: &UBig, samples: usize, rng: &mut Rng) {
    for plan in plans(prime) {
        let max = &plan.layout.max_sum;
        let mut pairs = vec![(max.clone(), max.clone()), (UBig::ZERO, max.clone())];
        pairs.extend((0..samples).map(|_| (awkward(rng, prime, max), awkward(rng, prime, max))));
        check_plan(&plan, &pairs, rng);
    }
}

fn p256() -> UBig {
    two(256) - two(224) + two(192) + two(96) - 1u8
}

fn p384() -> UBig {
    two(384) - two(128) - two(96) + two(32) - 1u8
}

fn bn254() -> UBig {
    UBig::from_str_radix("30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47", 16).unwrap()
}

#[test]
fn well_known_shapes() {
    let primes = [
        UBig::from(3329u16),
        two(31) - 1u8,
        two(61) - 1u8,
        two(64) - two(32) + 1u8,
        two(127) - 1u8,
        two(129) - 25u8,
        two(130) - 5u8,
        two(192) - two(64) - 1u8,
        two(224) - two(96) + 1u8,
        two(251) + two(192) * 17u8 + 1u8,
        two(248) * 5u8 - 1u8,
        two(254) + 0x224698fc094cf91b992d30ed00000001u128,
        two(255) - 19u8,
        two(255) + 3225u16,
        two(256) - two(32) - 977u16,
        two(256) - two(224) - two(96) + two(64) - 1u8,
        bn254(),
        p256(),
        two(322) - two(161) - 1u8,
        p384(),
        two(448) - two(224) - 1u8,
        two(511) + 111u8,
        two(521) - 1u8,
        two(1024) - 105u8,
    ];
    let mut rng = Rng::with_seed(1);
    primes.iter().for_each(|prime| check_modulus(prime, if full() { 5000 } else { 300 }, &mut rng));
}

#[test]
fn moduli_of_every_length_and_shape() {
    let mut rng = Rng::with_seed(2);
    for bits in (3..=1024).filter(|bits| full() || *bits <= 200 || bits % 61 == 0 || (bits + 2) % 256 < 4) {
        let mut below = |bits: usize| awkward(&mut rng, &two(bits), &(two(bits) - 1u8));
        let moduli = [
            two(bits - 1) + below(bits - 1),
            two(bits) - 1u8 - below((bits / 2).min(10)),
            two(bits - 1) + below((bits / 2).min(10)),
            two(bits) - 1u8 - below(bits * 2 / 3),
            two(bits - 1) + below(bits / 3),
            two(bits) - 1u8 - (below(bits / 3) << (bits / 2)),
        ];
        moduli.iter().for_each(|modulus| check_modulus(&(modulus | 1u8), 12, &mut rng));
    }
}

#[test]
fn tiny_primes_on_all_elements() {
    let mut rng = Rng::with_seed(3);
    for plan in [3u8, 5, 7, 11, 13, 17, 31].iter().flat_map(|&p| plans(&p.into()).collect::<Vec<_>>()) {
        let sums = 0..=u8::try_from(&plan.layout.max_sum).unwrap();
        let pairs = sums.clone().flat_map(|a| sums.clone().map(move |b| (a.into(), b.into())));
        check_plan(&plan, &pairs.collect::<Vec<_>>(), &mut rng);
    }
}

#[test]
fn the_shape_decides_the_representation() {
    let layout = |prime: UBig| field(&prime, &Options::default()).unwrap().layout;
    for prime in [two(255) - 19u8, two(255) + 3225u16, p384(), two(448) - two(224) - 1u8] {
        assert_eq!(layout(prime).montgomery_bits, 0);
    }
    assert_eq!((layout(p256()).montgomery_bits, layout(p256()).max_sum), (256, p256() - 1u8));
    assert_eq!((layout(bn254()).montgomery_bits, layout(bn254()).max_sum), (256, bn254() * 2u8 - 1u8));
}

#[test]
fn unusable_requests_are_refused() {
    let refusal = |prime: UBig, repr| field(&prime, &Options { repr, ..Options::default() }).unwrap_err();
    for modulus in [0u8, 1, 2, 100] {
        assert_eq!(refusal(modulus.into(), Repr::Auto), Error::NotOdd);
    }
    assert_eq!(refusal(two(1024) + 643u16, Repr::Auto), Error::TooLarge(1025));
    assert_eq!(refusal(bn254(), Repr::Saturated), Error::NotSaturated);
}
