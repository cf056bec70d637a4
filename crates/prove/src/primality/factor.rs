//! Factors a number as far as a little work allows: by hints, trial division and Lenstra's elliptic curves.

use dashu_int::UBig;
use dashu_int::ops::{Gcd, SquareRootRem};

use super::curve::{self, PRIMES};
use super::is_probable_prime;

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
            let index = self.curves_done;
            self.split(|composite| curve::run(composite, index, budget));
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
        match odd.sqrt_rem() {
            _ if odd.is_one() => {}
            (root, rest) if rest.is_zero() => {
                [root.clone(), root].into_iter().for_each(|root| self.add(root))
            }
            _ if is_probable_prime(&odd) => self.primes.push(odd),
            _ => self.composites.push(odd),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_and_composite_hints_split() {
        let [a, b, c] = [61, 89, 107].map(|bits| (UBig::ONE << bits) - 1u8);
        assert_eq!(
            Factoring::new(&(6u8 * c.sqr()), &[]).primes(),
            [2u8.into(), 3u8.into(), c.clone(), c.clone()]
        );
        assert_eq!(Factoring::new(&(&a * &b * &c), &[&a * &b, &b * &c]).primes(), [a, b, c]);
    }

    #[test]
    fn curves_find_factors_of_forty_bits() {
        let next_prime =
            |bits: usize| (0u32..).map(|k| (UBig::ONE << bits) + 2 * k + 1u8).find(is_probable_prime);
        let primes = [36, 38, 40, 200].map(|bits| next_prime(bits).unwrap());
        let mut factoring = Factoring::new(&primes.iter().product(), &[]);
        assert!(factoring.primes().is_empty());
        factoring.run_curves(40, &mut (40 * curve::cost(6)));
        assert_eq!(factoring.primes(), primes);
    }
}
