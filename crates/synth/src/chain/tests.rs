//! Chains compute their exponents, keep the rules for slots, waste no step and are short.

use std::collections::{HashMap, HashSet};

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use limbsmith_ir::chain::{Link, cost};

use super::search;

/// The slot that a link writes, and those that it reads.
fn slots(link: Link) -> (usize, Vec<usize>) {
    match link {
        Link::One { dst } => (dst, vec![]),
        Link::Mul { dst, a, b } => (dst, vec![a, b]),
        Link::Square { dst, a, .. } => (dst, vec![a]),
    }
}

/// Searches, runs the chain on exponents with the output in the input's place, and returns its length.
fn checked_length(exponent: &UBig) -> usize {
    let chain = search(exponent);
    let mut held = HashMap::from([(0, UBig::ONE)]);
    let mut made = HashSet::new();
    for &link in &chain {
        let values = match link {
            Link::One { .. } => vec![UBig::ZERO],
            Link::Mul { a, b, .. } => vec![&held[&a] + &held[&b]],
            Link::Square { a, times, .. } => (1..=times).map(|shift| &held[&a] << shift).collect(),
        };
        assert!(values.iter().all(|value| made.insert(value.clone())), "{exponent} makes a power twice");
        let dst = slots(link).0;
        assert_ne!(dst, 0, "{exponent}");
        held.insert(dst, values.last().expect("a link squares at least once").clone());
        if dst == 1 {
            held.remove(&0);
        }
    }
    assert_eq!(held[&1], *exponent);

    let mut live = HashSet::from([1]);
    for &link in chain.iter().rev() {
        let (dst, sources) = slots(link);
        assert!(live.remove(&dst), "{exponent} does not use {link:?}");
        live.extend(sources);
    }
    let (squarings, multiplications) = cost(&chain);
    squarings + multiplications
}

fn hex(digits: &str) -> UBig {
    UBig::from_str_radix(digits, 16).unwrap()
}

fn power(exponent: usize) -> UBig {
    UBig::ONE << exponent
}

#[test]
fn inversion_chains_are_within_two_percent_of_the_best_known() {
    let p384_order =
        "ffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973";
    for (prime, best) in [
        (power(255) - 19u8, 265),
        (power(256) - power(224) + power(192) + power(96) - 1u8, 266),
        (power(384) - power(128) - power(96) + power(32) - 1u8, 396),
        (power(256) - power(32) - 977u16, 269),
        (power(252) + hex("14def9dea2f79cd65812631a5cf5d3ed"), 283),
        (hex("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551"), 292),
        (hex(p384_order), 433),
        (hex("fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141"), 290),
    ] {
        let length = checked_length(&(&prime - 2u8));
        assert!(100 * length <= 102 * best, "{prime:#x} takes {length} steps, and {best} are enough");
    }
}

#[test]
fn a_chain_of_runs_has_no_unused_step() {
    let exponent = "8834235323891921647916487503714592578817476989136376435453305430409166714";
    checked_length(&exponent.parse().unwrap());
}

#[test]
fn zero_and_one() {
    assert_eq!([0u8, 1].map(|exponent| checked_length(&exponent.into())), [0, 1]);
}

/// Lowers `shortest[n]` to the length of each chain for `n` that continues `chain`, and always adds its last element.
fn star_chains(chain: &mut Vec<usize>, most: usize, shortest: &mut [usize]) {
    let last = chain[chain.len() - 1];
    shortest[last] = shortest[last].min(chain.len() - 1);
    for index in 0..chain.len() {
        if chain.len() <= most && last + chain[index] < shortest.len() {
            chain.push(last + chain[index]);
            star_chains(chain, most, shortest);
            chain.pop();
        }
    }
}

#[test]
fn small_exponents_are_within_one_step_of_exhaustive_search() {
    let mut shortest = [usize::MAX; 600];
    star_chains(&mut vec![1], 12, &mut shortest);
    for (exponent, &least) in shortest.iter().enumerate().skip(2) {
        assert!((least..=least + 1).contains(&checked_length(&exponent.into())), "{exponent}");
    }
}

#[test]
fn random_exponents_are_no_worse_than_binary() {
    let mut rng = fastrand::Rng::with_seed(4);
    for bits in (2..130).chain([255, 384, 1024]) {
        // Even bits, sparse bits, and long runs of either.
        for flips in [2, 3, 20].into_iter().skip(if bits > 130 { bits % 3 } else { 0 }) {
            let (mut exponent, mut bit) = (UBig::ONE, rng.bool());
            for _ in 1..bits {
                bit ^= rng.usize(..flips) == 0 || (flips == 3 && bit);
                exponent = exponent << 1 | UBig::from(bit);
            }
            assert!(
                checked_length(&exponent) <= exponent.bit_len() + exponent.count_ones() - 2,
                "{exponent}"
            );
        }
    }
}

#[test]
fn powers_of_two_are_one_link() {
    for times in [1, 2, 17, 200] {
        assert_eq!(search(&power(times)), [Link::Square { dst: 1, a: 0, times }]);
    }
}

#[test]
fn slots_are_reused() {
    let highest = search(&(power(255) - 21u8)).into_iter().map(|link| slots(link).0).max();
    assert!(highest <= Some(6), "{highest:?}");
}
