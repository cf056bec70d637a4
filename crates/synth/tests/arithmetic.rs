//! Runs every kernel in the interpreter and compares it with big integers.
//!
//! Synthesis never uses primality, so most moduli here are merely odd.

mod formulas;

use std::collections::HashSet;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use fastrand::Rng;
use limbsmith_ir::WordSize::{self, Bits32, Bits64};
use limbsmith_ir::interpret::{Argument, run};
use limbsmith_ir::kernel::{Access, Op, Operand};
use limbsmith_ir::{ByteOrder, Kernel, Layout, Operation};
use limbsmith_synth::{Error, Function, Options, Plan, Repr, compact, field};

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

/// The bounds on the limbs of a tight or a loose element, and on their sum.
fn bounds(layout: &Layout, loose: bool) -> (Vec<u64>, UBig) {
    match layout.loose_max.as_ref().filter(|_| loose) {
        Some(limbs) => (limbs.clone(), weighted_sum(layout, limbs)),
        None => (layout.limbs.iter().map(|limb| limb.max).collect(), layout.max_sum.clone()),
    }
}

fn weighted_sum(layout: &Layout, words: &[u64]) -> UBig {
    words.iter().zip(&layout.limbs).map(|(&word, limb)| UBig::from(word) << limb.shift as usize).sum()
}

/// An element with this sum. Where limbs have spare bits, each is as low or as high as the rest allow.
fn element(layout: &Layout, loose: bool, sum: &UBig, rng: &mut Rng) -> Argument {
    let (mut words, mut rest) = (bounds(layout, loose).0, sum.clone());
    for index in (0..words.len()).rev() {
        let shift = layout.limbs[index].shift as usize;
        let below = weighted_sum(layout, &words[..index]);
        let least = if rest > below { ((&rest - below - 1u8) >> shift) + 1u8 } else { UBig::ZERO };
        let word = if rng.bool() { least } else { (&rest >> shift).min(words[index].into()) };
        rest -= &word << shift;
        words[index] = word.try_into().unwrap();
    }
    Argument::Words(words)
}

/// The sum of an element, which must be valid.
fn sum(layout: &Layout, loose: bool, argument: &Argument) -> UBig {
    let Argument::Words(words) = argument else { panic!("not an element") };
    let ((limbs, max_sum), sum) = (bounds(layout, loose), weighted_sum(layout, words));
    assert!(sum <= max_sum && words.iter().zip(&limbs).all(|(word, max)| word <= max));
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
    let [takes_loose, gives_loose] = [Access::In, Access::Out].map(|access| operation.is_loose(access));
    let (x, y, flag) =
        (element(layout, takes_loose, a, rng), element(layout, takes_loose, b, rng), rng.bool());
    let compute = |rest: &[Argument]| {
        let mut arguments = [std::slice::from_ref(&x), rest].concat();
        let result = run(kernel, &mut arguments);
        (sum(layout, gives_loose, &arguments[0]), result)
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
        Operation::Relax | Operation::Carry => congruent(unary(), a.clone()),
        Operation::Add | Operation::AddLoose => congruent(binary(), a + b),
        Operation::Sub | Operation::SubLoose => congruent(binary() + b, a.clone()),
        Operation::Mul | Operation::MulLoose => congruent(binary() * r, a * b),
        Operation::Neg | Operation::NegLoose => congruent(unary() + a, UBig::ZERO),
        Operation::Square | Operation::SquareLoose => congruent(unary() * r, a * a),
        Operation::MulSmall => {
            for k in [u32::MAX, rng.u32(..), rng.u32(..) >> rng.u32(..32)] {
                congruent(compute(&[Argument::SameAs(0), Argument::Integer(k)]).0, a * k);
            }
        }
        Operation::MulWide => {
            let wide = layout.wide();
            let mut arguments = [Argument::Words(vec![1; wide.limbs.len()]), x.clone(), y.clone()];
            run(kernel, &mut arguments);
            assert_eq!(sum(&wide, false, &arguments[0]), a * b, "{}", context());
        }
        Operation::ReduceWide => {
            let wide = layout.wide();
            for product in [a * b, awkward(rng, p, &wide.max_sum)] {
                congruent(compute(&[element(&wide, false, &product, rng)]).0 * &r, product);
            }
        }
        Operation::Half => congruent(unary() << 1, a.clone()),
        Operation::Equal => {
            assert_eq!(compute(std::slice::from_ref(&y)).1, Some(a % p == b % p), "{}", context());
            assert_eq!(compute(&[element(layout, false, &(a % p), rng)]).1, Some(true), "{}", context());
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
        Operation::Helper(_) => unreachable!("a plan has no helpers"),
    }
}

/// Checks every kernel on the pairs of sums that `pairs` gives for the largest sum of its inputs.
fn check_plan(plan: &Plan, rng: &mut Rng, pairs: impl Fn(&UBig, &mut Rng) -> Vec<(UBig, UBig)>) {
    assert!(plan.functions.iter().map(|function| function.operation).eq(plan.layout.operations()));
    let [tight, loose] = [false, true].map(|loose| pairs(&bounds(&plan.layout, loose).1, rng));
    assert!(plan.optional.iter().map(|function| function.operation).eq(Operation::OPTIONAL));
    for function in plan.functions.iter().chain(&plan.optional) {
        let pairs = if function.operation.is_loose(Access::In) { &loose } else { &tight };
        let machine = function.machine.iter().filter(|&machine| *machine != function.portable);
        for kernel in machine.chain([&function.portable]) {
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
fn plans(prime: &UBig, word: WordSize) -> impl Iterator<Item = Plan> {
    let plan = |repr| field(prime, &Options { repr, word, limbs: None });
    let montgomery = plan(Repr::Montgomery).expect("Montgomery form always works");
    [montgomery].into_iter().chain(plan(Repr::Saturated)).chain(plan(Repr::Unsaturated))
}

fn unsaturated(prime: &UBig, word: WordSize, limbs: usize) -> Result<Plan, Error> {
    field(prime, &Options { repr: Repr::Unsaturated, word, limbs: Some(limbs) })
}

fn check_samples(plan: &Plan, samples: usize, rng: &mut Rng) {
    let prime = &plan.layout.prime;
    check_plan(plan, rng, |max, rng| {
        let mut pairs = vec![(max.clone(), max.clone()), (UBig::ZERO, max.clone())];
        pairs.extend((0..samples).map(|_| (awkward(rng, prime, max), awkward(rng, prime, max))));
        pairs
    });
}

fn check_modulus(prime: &UBig, word: WordSize, samples: usize, rng: &mut Rng) {
    plans(prime, word).for_each(|plan| check_samples(&plan, samples, rng));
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
    for word in [Bits64, Bits32] {
        primes.iter().for_each(|prime| check_modulus(prime, word, if full() { 5000 } else { 60 }, &mut rng));
    }
}

#[test]
fn moduli_of_every_length_and_shape() {
    let mut rng = Rng::with_seed(2);
    let is_usual = |bits: usize| match bits {
        ..=130 => bits <= 8 || bits.is_multiple_of(5) || (bits + 2) % 32 < 5,
        _ => bits.is_multiple_of(191) || (511..=513).contains(&bits) || bits == 1024,
    };
    for bits in (3..=1024).filter(|&bits| full() || is_usual(bits)) {
        let mut below = |bits: usize| awkward(&mut rng, &two(bits), &(two(bits) - 1u8));
        let moduli = [
            two(bits - 1) + below(bits - 1),
            two(bits) - 1u8 - below((bits / 2).min(10)),
            two(bits - 1) + below((bits / 2).min(10)),
            two(bits) - 1u8 - below(bits * 2 / 3),
            two(bits - 1) + below(bits / 3),
            two(bits) - 1u8 - (below(bits / 3) << (bits / 2)),
        ];
        // Unless all are asked for, the word sizes take turns.
        for (index, modulus) in moduli.iter().enumerate() {
            let sizes = [Bits64, Bits32].into_iter().cycle().skip(bits + index);
            sizes
                .take(if full() { 2 } else { 1 })
                .for_each(|word| check_modulus(&(modulus | 1u8), word, 6, &mut rng));
        }
    }
}

#[test]
fn tiny_primes_on_all_elements() {
    let mut rng = Rng::with_seed(3);
    for (prime, word) in [3u8, 5, 7, 11, 13, 17, 31].into_iter().flat_map(|p| [(p, Bits64), (p, Bits32)]) {
        for plan in plans(&prime.into(), word) {
            check_plan(&plan, &mut rng, |max, _| {
                let sums = 0..=u8::try_from(max).unwrap();
                sums.clone().flat_map(|a| sums.clone().map(move |b| (a.into(), b.into()))).collect()
            });
        }
    }
}

#[test]
fn fields_with_loops() {
    let mut rng = Rng::with_seed(8);
    let forms = [
        (bn254(), Repr::Montgomery),
        (p256(), Repr::Montgomery),
        (two(128) + 51u8, Repr::Saturated),
        (p384(), Repr::Saturated),
        (two(255) - 19u8, Repr::Unsaturated),
        // A product is longer than a decoded integer.
        (two(448) - two(224) - 1u8, Repr::Unsaturated),
    ];
    for (prime, repr) in forms {
        for word in [Bits64, Bits32] {
            let plan = compact::field(&prime, &Options { repr, word, limbs: None }).unwrap();
            assert!(plan.summary.ends_with("with loops"), "{}", plan.summary);
            check_samples(&plan, 20, &mut rng);
        }
    }
}

#[test]
fn a_small_multiple_takes_two_rows_and_an_estimate_at_most() {
    for prime in [bn254(), p256(), two(255) - 19u8, two(511) + 111u8, two(521) - 1u8] {
        for plan in [Bits64, Bits32].into_iter().flat_map(|word| plans(&prime, word)) {
            let products = plan.optional[0].portable.body.iter().filter(|op| matches!(op, Op::Mul { .. }));
            assert!(products.count() <= 2 * plan.layout.limbs.len() + 4, "{}", plan.summary);
        }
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

#[test]
fn limbs_share_the_length_evenly() {
    let mut rng = Rng::with_seed(4);
    let radices =
        [(Bits64, 5, [51, 102]), (Bits64, 10, [26, 51]), (Bits32, 10, [26, 51]), (Bits32, 15, [17, 34])];
    for (word, limbs, shifts) in radices {
        let plan = unsaturated(&(two(255) - 19u8), word, limbs).unwrap();
        assert_eq!(
            (plan.layout.limbs.len(), [1, 2].map(|limb| plan.layout.limbs[limb].shift)),
            (limbs, shifts)
        );
        check_samples(&plan, 50, &mut rng);
    }
}

#[test]
fn secp256k1_has_limbs_of_52_and_26_bits() {
    let mut rng = Rng::with_seed(5);
    for (word, limbs, width) in [(Bits64, 5, 52), (Bits32, 10, 26)] {
        let plan = unsaturated(&(two(256) - two(32) - 977u16), word, limbs).unwrap();
        assert!(
            plan.layout.limbs.iter().map(|limb| limb.shift).eq((0..limbs as u32).map(|limb| limb * width))
        );
        check_samples(&plan, 50, &mut rng);
    }
}

/// The products of two data words in a function.
fn data_products(plan: &Plan, operation: Operation) -> usize {
    let kernel = &plan.functions.iter().find(|function| function.operation == operation).unwrap().portable;
    kernel
        .body
        .iter()
        .filter(|op| matches!(op, Op::Mul { a: Operand::Word(_), b: Operand::Word(_), .. }))
        .count()
}

#[test]
fn squares_and_karatsuba_save_products() {
    let counts =
        |plan: Plan| [Operation::Mul, Operation::Square].map(|operation| data_products(&plan, operation));
    assert_eq!(counts(unsaturated(&(two(255) - 19u8), Bits64, 5).unwrap()), [25, 15]);
    assert_eq!(counts(unsaturated(&(two(448) - two(224) - 1u8), Bits64, 8).unwrap())[0], 48);
}

#[test]
fn zero_minus_the_largest_element() {
    let mut rng = Rng::with_seed(6);
    let plan = unsaturated(&(two(224) - two(96) + 1u8), Bits64, 4).unwrap();
    let subtracts = |function: &&Function| matches!(function.operation, Operation::Sub | Operation::SubLoose);
    let functions: Vec<_> = plan.functions.iter().filter(subtracts).collect();
    assert_eq!(functions.len(), 2);
    for Function { operation, portable, .. } in functions {
        for largest in [plan.layout.max_sum.clone(), &plan.layout.prime - 1u8] {
            check_call(&plan.layout, *operation, portable, &UBig::ZERO, &largest, &mut rng);
        }
    }
}

#[test]
fn a_refused_limb_count_names_one_that_works() {
    let mut rng = Rng::with_seed(7);
    let requests =
        [(p256(), 8), (two(521) - 1u8, 17), (two(127) - 1u8, 0), (two(31) - 1u8, 32), (p384(), usize::MAX)];
    for (prime, limbs) in requests {
        let error = unsaturated(&prime, Bits32, limbs).unwrap_err();
        let Error::Limbs { instead: Some(count), .. } = error else { panic!("{error}") };
        assert!(
            error.to_string().starts_with(&format!("{limbs} limbs in 32-bit words cannot work, because"))
        );
        assert!(error.to_string().ends_with(&format!("; {count} limbs work")));
        check_samples(&unsaturated(&prime, Bits32, count).unwrap(), 10, &mut rng);
    }
    assert!(matches!(unsaturated(&bn254(), Bits64, 5), Err(Error::Limbs { instead: None, .. })));
}
