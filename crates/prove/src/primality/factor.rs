//! Factors a number as far as a little work allows: by hints, trial division and Lenstra's elliptic curves.

use std::sync::LazyLock;

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::modular::Reduced;
use dashu_int::ops::{BitTest, Gcd};

use super::is_probable_prime;

/// A curve finds a factor if its order there has only prime powers up to this, and one more prime below
/// [`SIEVE_LIMIT`]. That suits factors of up to 50 bits.
const FIRST_BOUND: u32 = 2000;

/// The end of trial division, and of a curve's second stage.
const SIEVE_LIMIT: u32 = 1 << 17;

/// The giant step of the second stage.
const STRIDE: u32 = 2 * 3 * 5 * 7 * 2;

static PRIMES: LazyLock<Vec<u32>> = LazyLock::new(|| {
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

/// The relative work of one curve on a number of this length.
pub const fn curve_cost(bits: usize) -> usize {
    (bits.div_ceil(64) + 4).pow(2)
}

/// A number as a product of probable primes and composites.
pub struct Factoring {
    primes: Vec<UBig>,
    composites: Vec<UBig>,
    curves_done: u32,
}

impl Factoring {
    /// Splits a positive number by trial division and by `hints`.
    pub fn new(number: &UBig, hints: &[UBig]) -> Self {
        let mut this = Self { primes: Vec::new(), composites: Vec::new(), curves_done: 0 };
        let mut rest = number.clone();
        for &prime in PRIMES.iter() {
            while &rest % prime == 0 {
                rest /= prime;
                this.primes.push(prime.into());
            }
        }
        this.add(rest);
        for hint in hints {
            this.split(|_| Some(hint.clone()));
        }
        this
    }

    /// The probable primes so far, from the least up and with repeats.
    pub fn primes(&self) -> Vec<UBig> {
        let mut primes = self.primes.clone();
        primes.sort();
        primes
    }

    /// Tries curves until there have been `curves` in all, or the budget is spent.
    pub fn run_curves(&mut self, curves: u32, budget: &mut usize) {
        while self.curves_done < curves {
            // Suyama's curves are singular for seeds below 6.
            let seed = 6 + self.curves_done;
            self.split(|composite| {
                *budget = budget.checked_sub(curve_cost(composite.bit_len()))?;
                Some(run_curve(composite, seed))
            });
            self.curves_done += 1;
        }
    }

    /// Splits each composite by what it shares with the number that `find` gives for it.
    fn split(&mut self, mut find: impl FnMut(&UBig) -> Option<UBig>) {
        for composite in std::mem::take(&mut self.composites) {
            let divisor = find(&composite).map_or(UBig::ONE, |found| found.gcd(&composite));
            if divisor.is_one() || divisor == composite {
                self.composites.push(composite);
                continue;
            }
            let mut rest = composite;
            while (&rest % &divisor).is_zero() {
                rest /= &divisor;
                self.add(divisor.clone());
            }
            self.add(rest);
        }
    }

    fn add(&mut self, odd: UBig) {
        if !odd.is_one() {
            if is_probable_prime(&odd) { &mut self.primes } else { &mut self.composites }.push(odd);
        }
    }
}

/// A point of a Montgomery curve, as `x : z`.
#[derive(Clone)]
struct Point<'a>(Reduced<'a>, Reduced<'a>);

/// A Montgomery curve, as the fraction `(A + 2) / 4`.
struct Curve<'a>(Reduced<'a>, Reduced<'a>);

impl<'a> Curve<'a> {
    fn double(&self, Point(x, z): &Point<'a>) -> Point<'a> {
        let (sum, difference) = ((x + z).sqr(), (x - z).sqr());
        let (cross, scaled) = (&sum - &difference, difference * &self.1);
        Point(sum * &scaled, (scaled + &cross * &self.0) * cross)
    }

    /// `p + q`, given `p - q`.
    fn add(p: &Point<'a>, q: &Point<'a>, difference: &Point<'a>) -> Point<'a> {
        let (u, v) = ((&p.0 - &p.1) * (&q.0 + &q.1), (&p.0 + &p.1) * (&q.0 - &q.1));
        Point((&u + &v).sqr() * &difference.1, (u - v).sqr() * &difference.0)
    }

    fn multiply(&self, point: &Point<'a>, factor: u32) -> Point<'a> {
        let (mut low, mut high) = (point.clone(), self.double(point));
        for index in (0..factor.ilog2()).rev() {
            let sum = Self::add(&low, &high, point);
            (low, high) =
                if factor >> index & 1 == 1 { (sum, self.double(&high)) } else { (self.double(&low), sum) };
        }
        low
    }
}

/// A number that is a multiple of those prime factors of `n` modulo which curve number `seed` has a smooth order.
fn run_curve(n: &UBig, seed: u32) -> UBig {
    let ring = ConstDivisor::new(n.clone());
    let (u, v) = (ring.reduce(seed * seed - 5), ring.reduce(4 * seed));
    let cube = |x| Reduced::sqr(&x) * x;
    let curve = Curve(cube(&v - &u) * (u.clone().dbl() + &u + &v), cube(u.clone()) * &v * ring.reduce(16u8));
    let (small, large) = PRIMES.split_at(PRIMES.partition_point(|&prime| prime <= FIRST_BOUND));
    let mut point = Point(cube(u), cube(v));
    for &prime in small {
        point = curve.multiply(&point, prime.pow(FIRST_BOUND.ilog(prime)));
    }
    if !point.1.residue().gcd(n).is_one() {
        return point.1.residue();
    }

    // If the point's order is a prime g · STRIDE ± b, its multiples by g · STRIDE and by b have the same x.
    let twice = curve.double(&point);
    let mut odd_multiples = vec![point.clone(), Curve::add(&twice, &point, &point)];
    for index in 2..STRIDE as usize / 4 {
        odd_multiples.push(Curve::add(&odd_multiples[index - 1], &twice, &odd_multiples[index - 2]));
    }
    let stride = curve.multiply(&point, STRIDE);
    let (mut position, mut giant, mut previous) = (2 * STRIDE, curve.double(&stride), stride.clone());
    let mut product = ring.reduce(1u8);
    for &prime in large {
        while prime > position + STRIDE / 2 {
            (giant, previous) = (Curve::add(&giant, &stride, &previous), giant);
            position += STRIDE;
        }
        let baby = &odd_multiples[prime.abs_diff(position) as usize / 2];
        product *= &giant.0 * &baby.1 - &baby.0 * &giant.1;
    }
    product.residue()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curves_find_factors_of_forty_bits() {
        let next_prime =
            |bits: usize| (0u32..).map(|k| (UBig::ONE << bits) + 2 * k + 1u8).find(is_probable_prime);
        let primes = [36, 38, 40, 200].map(|bits| next_prime(bits).unwrap());
        let mut factoring = Factoring::new(&primes.iter().product(), &[]);
        assert!(factoring.primes().is_empty());
        factoring.run_curves(40, &mut (40 * curve_cost(512)));
        assert_eq!(factoring.primes(), primes);
    }
}
