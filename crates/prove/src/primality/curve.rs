//! One curve of Lenstra's method of factoring, with Suyama's parameters and two stages.

use std::sync::LazyLock;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};

use super::ring::{self, Residue, Ring};

/// A curve finds a factor if its order there has only prime powers up to this, and one more prime of [`PRIMES`].
/// That suits factors of up to 50 bits.
const FIRST_BOUND: u32 = 2000;

/// The end of trial division, and of the second stage.
const SIEVE_LIMIT: u32 = 1 << 17;

/// The giant step of the second stage.
const STRIDE: u32 = 2 * 3 * 5 * 7 * 2;

/// The primes below [`SIEVE_LIMIT`].
pub static PRIMES: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let mut is_composite = vec![false; SIEVE_LIMIT as usize];
    let is_prime = |&n: &u32| {
        let is_prime = !is_composite[n as usize];
        if is_prime {
            is_composite.iter_mut().step_by(n as usize).for_each(|multiple| *multiple = true);
        }
        is_prime
    };
    (2..SIEVE_LIMIT).filter(is_prime).collect()
});

type Runner = fn(&UBig, u32) -> UBig;

/// The numbers of words that the arithmetic is compiled for.
const SIZES: [(usize, Runner); 7] = [
    (2, run_in::<2>),
    (3, run_in::<3>),
    (4, run_in::<4>),
    (6, run_in::<6>),
    (8, run_in::<8>),
    (12, run_in::<12>),
    (16, run_in::<16>),
];

/// A multiple of those prime factors of the odd `n` modulo which curve number `index` has a smooth order.
///
/// The work is taken from `budget`. There is no result if that is too small, or `n` has over 1,024 bits.
pub fn run(n: &UBig, index: u32, budget: &mut usize) -> Option<UBig> {
    let (words, run) = SIZES.into_iter().find(|(words, _)| 64 * words >= n.bit_len())?;
    *budget = budget.checked_sub(cost(words))?;
    // Suyama's curves are singular for seeds below 6.
    Some(run(n, 6 + index))
}

/// The relative work of one curve on a number of this many words.
pub const fn cost(words: usize) -> usize {
    words * words + 8
}

/// A point, as `x : z`.
type Point<const N: usize> = [Residue<N>; 2];

/// A Montgomery curve.
struct Curve<const N: usize> {
    ring: Ring<N>,
    /// The fraction `(A + 2) / 4`.
    constant: [Residue<N>; 2],
}

impl<const N: usize> Curve<N> {
    fn sum_and_difference(&self, [x, z]: &Point<N>) -> [Residue<N>; 2] {
        [self.ring.add(x, z), self.ring.sub(x, z)]
    }

    fn double(&self, point: &Point<N>) -> Point<N> {
        let ring = &self.ring;
        let [sum, difference] = self.sum_and_difference(point).map(|x| ring.mul(&x, &x));
        let (cross, scaled) = (ring.sub(&sum, &difference), ring.mul(&difference, &self.constant[1]));
        [ring.mul(&sum, &scaled), ring.mul(&ring.add(&scaled, &ring.mul(&cross, &self.constant[0])), &cross)]
    }

    /// `p + q`, given `p - q`.
    fn add(&self, p: &Point<N>, q: &Point<N>, [x, z]: &Point<N>) -> Point<N> {
        let ring = &self.ring;
        let (p, q) = (self.sum_and_difference(p), self.sum_and_difference(q));
        let products = [ring.mul(&p[1], &q[0]), ring.mul(&p[0], &q[1])];
        let [sum, difference] = self.sum_and_difference(&products).map(|x| ring.mul(&x, &x));
        [ring.mul(&sum, z), ring.mul(&difference, x)]
    }

    fn multiply(&self, point: &Point<N>, factor: u32) -> Point<N> {
        let (mut low, mut high) = (*point, self.double(point));
        for index in (0..factor.ilog2()).rev() {
            let sum = self.add(&low, &high, point);
            (low, high) =
                if factor >> index & 1 == 1 { (sum, self.double(&high)) } else { (self.double(&low), sum) };
        }
        low
    }

    /// A product that is 0 modulo every prime at which the order of `point` is one of `primes`.
    ///
    /// If that order is `g · STRIDE ± b`, the multiples by `g · STRIDE` and by `b` have the same `x`.
    fn second_stage(&self, point: &Point<N>, primes: &[u32]) -> Residue<N> {
        let ring = &self.ring;
        let twice = self.double(point);
        let mut odd_multiples = vec![*point, self.add(&twice, point, point)];
        for index in 2..STRIDE as usize / 4 {
            odd_multiples.push(self.add(&odd_multiples[index - 1], &twice, &odd_multiples[index - 2]));
        }
        let stride = self.multiply(point, STRIDE);
        let (mut position, mut giant, mut previous) = (2 * STRIDE, self.double(&stride), stride);
        let mut last_used = vec![0; odd_multiples.len()];
        let mut product = ring::words(&UBig::ONE);
        for &prime in primes {
            while prime > position + STRIDE / 2 {
                (giant, previous) = (self.add(&giant, &stride, &previous), giant);
                position += STRIDE;
            }
            let index = prime.abs_diff(position) as usize / 2;
            if std::mem::replace(&mut last_used[index], position) != position {
                let [x, z] = &odd_multiples[index];
                product = ring.mul(&product, &ring.sub(&ring.mul(&giant[0], z), &ring.mul(x, &giant[1])));
            }
        }
        product
    }
}

fn run_in<const N: usize>(n: &UBig, seed: u32) -> UBig {
    let (u, v) = (UBig::from(seed * seed - 5), UBig::from(4 * seed));
    let reduce = |value: UBig| ring::words::<N>(&(value % n));
    let constant = [(&u - &v).cubic() * (3u8 * &u + &v) * (n - 1u8), 16u8 * u.cubic() * &v].map(reduce);
    let curve = Curve { ring: Ring::new(n), constant };
    let (small, large) = PRIMES.split_at(PRIMES.partition_point(|&prime| prime <= FIRST_BOUND));
    let start = [u.cubic(), v.cubic()].map(reduce);
    let point =
        small.iter().fold(start, |point, &prime| curve.multiply(&point, prime.pow(FIRST_BOUND.ilog(prime))));
    let z = ring::value(&point[1]);
    if (&z).gcd(n).is_one() { ring::value(&curve.second_stage(&point, large)) } else { z }
}
