//! Primes get certificates that the checker accepts, and no certificate makes it accept a composite.

use std::collections::BTreeSet;

use dashu_int::UBig;
use limbsmith_checker::ProvedPrime;
use limbsmith_ir::primality::{SMALL_LIMIT, Step};
use limbsmith_prove::primality::{Effort, Unfactored, certify, is_probable_prime};

fn power(base: u8, exponent: usize) -> UBig {
    UBig::from(base).pow(exponent)
}

/// The least prime of the form `factor · 2k + 1`, from this `k` up.
fn prime_above(factor: &UBig, k: UBig) -> UBig {
    (0u32..).map(|more| factor * (&k + more) * 2u8 + 1u8).find(is_probable_prime).unwrap()
}

fn proved(n: &UBig, hints: &[UBig]) -> Vec<Step> {
    let steps = certify(n, hints, Effort::Curves).unwrap_or_else(|failure| panic!("{n}: {failure:?}"));
    assert_eq!(ProvedPrime::check(n, &steps).unwrap().value(), n);
    steps
}

#[test]
fn small_numbers_need_no_step() {
    let is_prime = |n: u32| n >= 2 && (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
    for n in (0..300).chain([1021 * 1021, 1019 * 1021]).chain(SMALL_LIMIT - 100..SMALL_LIMIT) {
        assert_eq!(ProvedPrime::check(&n.into(), &[]).is_ok(), is_prime(n), "{n}");
    }
    assert!(ProvedPrime::check(&(1031u32 * 1031).into(), &[]).is_err());
}

#[test]
fn proves_random_primes() {
    let mut rng = fastrand::Rng::with_seed(3);
    for bits in 20..=127 {
        proved(&prime_above(&UBig::ONE, rng.u128(1 << (bits - 1)..1 << bits).into()), &[]);
    }
}

#[test]
fn proves_smooth_successors_in_one_step() {
    for n in [power(2, 521) - 1u8, power(2, 216) * power(3, 137) - 1u8, power(2, 372) * power(3, 239) - 1u8] {
        let steps = proved(&n, &[]);
        assert!(steps.len() == 1 && !steps[0].witness.1.is_zero());
    }
}

#[test]
fn a_third_of_the_bits_is_enough() {
    let n = prime_above(&power(2, 170), power(3, 210));
    let steps = proved(&n, &[]);
    assert!(steps[0].factors.iter().product::<UBig>().sqr() < n);
}

/// Two primes of 100 bits, which no curve finds.
fn hard_factors() -> [UBig; 2] {
    [power(3, 63), power(5, 43)].map(|start| prime_above(&UBig::ONE, start))
}

#[test]
fn a_hint_does_what_factoring_cannot() {
    let [first, second] = hard_factors();
    let third = prime_above(&UBig::ONE, power(7, 180));
    let n = prime_above(&(&first * &second * &third), power(2, 90));
    assert!(matches!(certify(&n, &[], Effort::Curves), Err(Unfactored { below_bits: 700.., .. })));

    let n = prime_above(&(&first * &second * &first * &second), UBig::ONE);
    assert!(certify(&n, &[], Effort::Curves).is_err());
    proved(&n, &[UBig::ZERO, UBig::ONE, first * 1_000_003u32]);
}

#[test]
fn a_failure_names_the_factor_that_resists() {
    let hard = 862u16 * (power(2, 107) - 1u8) * (power(2, 127) - 1u8) + 1u8;
    let failure = certify(&prime_above(&hard, 1000u16.into()), &[], Effort::Division).unwrap_err();
    assert_eq!((failure.prime_bits, failure.below_bits), (244, 234));
}

#[test]
fn damaged_steps_are_rejected() {
    for n in [prime_above(&hard_factors()[0], UBig::ONE), power(2, 127) - 1u8] {
        let steps = proved(&n, &[]);
        let rejects = |damage: &dyn Fn(&mut Vec<Step>)| {
            let mut steps = steps.clone();
            damage(&mut steps);
            ProvedPrime::check(&n, &steps).is_err()
        };
        assert!(rejects(&|steps| drop(steps.pop())));
        assert!(rejects(&|steps| steps[0].witness.0 += 1u8));
        assert!(rejects(&|steps| steps[0].witness = (UBig::ONE, UBig::ZERO)));
        assert!(rejects(&|steps| steps[0].factors.push(2u8.into())));
        assert!(rejects(&|steps| steps[0].factors = vec![steps[0].factors.iter().product()]));
        assert!(ProvedPrime::check(&(&n + 2u8), &steps).is_err());
    }
}

/// Both factors are 1 modulo 2^8, and that is above the cube root, so only the digits give the number away.
#[test]
fn two_factors_of_the_right_form_are_noticed() {
    let (p, q) = (257u64, 7681);
    let has_order = |x: u64, m: u64| (0..7).fold(x, |y, _| y * y % m) == m - 1;
    let witness = (2..p * q).find(|&x| has_order(x % p, p) && has_order(x % q, q)).unwrap();
    let number = UBig::from(p * q);
    let factors = vec![UBig::from(2u8); 8];
    let step =
        Step { number: number.clone(), discriminant: 0, witness: (witness.into(), UBig::ZERO), factors };
    let rejection = ProvedPrime::check(&number, &[step]).unwrap_err().to_string();
    assert!(rejection.contains("too few factors of n - 1"), "{rejection}");
}

/// The step that the search would write for `n - 1`, if `n` were prime and `base` a generator.
fn forged_step(n: u64, base: u64, factors: &[u64]) -> Step {
    let witness = (1..=(n - 1) / factors.iter().product::<u64>()).fold(1, |power, _| power * base % n);
    let factors = factors.iter().map(|&factor| factor.into()).collect();
    Step { number: n.into(), discriminant: 0, witness: (witness.into(), UBig::ZERO), factors }
}

fn prime_factors(n: u64) -> Vec<u64> {
    let Some(least) = (2..=n).find(|&divisor| n.is_multiple_of(divisor)) else { return Vec::new() };
    [vec![least], prime_factors(n / least)].concat()
}

/// Every unit passes Fermat's test for these, and base 2 does for the squares of 1093 and 3511.
#[test]
fn carmichael_numbers_and_squares_are_rejected() {
    let accepts = |n: u64| {
        let factors = prime_factors(n - 1);
        let parts = (1..1u32 << factors.len()).map(|mask| {
            factors.iter().enumerate().filter(|(index, _)| mask >> index & 1 == 1).map(|(_, &q)| q).collect()
        });
        let parts: BTreeSet<Vec<u64>> = parts.collect();
        let mut steps = parts.iter().flat_map(|part| [2, 3, 5, 7].map(|base| forged_step(n, base, part)));
        steps.any(|step| ProvedPrime::check(&n.into(), &[step]).is_ok())
    };
    assert!(accepts(1_048_583), "the forgery works for a prime");
    for n in [561, 1729, 294_409, 1_152_271, 1_461_241, 1093 * 1093, 3511 * 3511] {
        assert!(!accepts(n), "{n}");
    }
}

/// The witness has order 2^8 modulo 257^2, so both the order and the size are as they should be.
#[test]
fn a_square_of_the_right_form_is_noticed() {
    let n = 257u64 * 257;
    let witness = (2..n).find(|&x| (0..7).fold(x, |y, _| y * y % n) == n - 1).unwrap();
    let factors = vec![UBig::from(2u8); 8];
    let step = Step { number: n.into(), discriminant: 0, witness: (witness.into(), UBig::ZERO), factors };
    let rejection = ProvedPrime::check(&n.into(), &[step]).unwrap_err().to_string();
    assert!(rejection.contains("too few factors of n - 1"), "{rejection}");
}

/// The witness has norm 1 and order 32 modulo both 31 and 127, but 32 is below the square root of their product.
#[test]
fn two_factors_of_the_right_form_are_noticed_above() {
    let (p, q, discriminant) = (31u64, 127, 3);
    let n = p * q;
    // An element of norm 1 has order 32 if its 16th power has the real part -1.
    let re = (0..n).find(|&x| (0..4).fold(x, |y, _| (2 * y * y + n - 1) % n) == n - 1).unwrap();
    let im = (0..n).find(|&y| (discriminant * y * y + 1) % n == re * re % n).unwrap();
    let (witness, factors) = ((re.into(), im.into()), vec![UBig::from(2u8); 5]);
    let step = Step { number: n.into(), discriminant: discriminant as u32, witness, factors };
    let rejection = ProvedPrime::check(&n.into(), &[step]).unwrap_err().to_string();
    assert!(rejection.contains("too few factors of n + 1"), "{rejection}");
}

#[test]
fn the_search_proves_no_composite() {
    let carmichael = (1u64 << 20..).map(|k| [6 * k + 1, 12 * k + 1, 18 * k + 1].map(UBig::from));
    let carmichael = carmichael.filter(|factors| factors.iter().all(is_probable_prime)).take(3);
    let others = [(power(2, 61) - 1u8).sqr(), power(2, 67) - 1u8, power(2, 128) + 1u8];
    for n in carmichael.map(|factors| factors.iter().product()).chain(others) {
        let steps = certify(&n, &[], Effort::Curves).unwrap_or_default();
        assert!(ProvedPrime::check(&n, &steps).is_err(), "{n}");
    }
}
