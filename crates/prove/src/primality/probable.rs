//! The Baillie-PSW test: a strong Fermat test to base 2, then a strong Lucas test.
//!
//! It is deterministic, and no composite is known to pass. It is a test and not a proof.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{BitTest, SquareRootRem};

/// Trial division stops here.
const TRIAL_LIMIT: u32 = 10_000;

/// The least proper factor of the odd number `n`, if it is small.
pub fn small_factor(n: &UBig) -> Option<u32> {
    (3..TRIAL_LIMIT).step_by(2).find(|&divisor| n % divisor == 0 && *n != UBig::from(divisor))
}

/// Whether `n`, which is odd and at least 3, passes both tests.
pub fn is_probable_prime(n: &UBig) -> bool {
    passes_strong_fermat(n) && passes_strong_lucas(n)
}

/// Splits a positive number into an odd part and a power of two.
fn odd_part(n: UBig) -> (UBig, usize) {
    let twos = n.trailing_zeros().unwrap_or(0);
    (n >> twos, twos)
}

fn passes_strong_fermat(n: &UBig) -> bool {
    let ring = ConstDivisor::new(n.clone());
    let (odd, twos) = odd_part(n - 1u8);
    let first = ring.reduce(2u8).pow(&odd);
    let minus_one = -ring.reduce(1u8);
    first == ring.reduce(1u8)
        || std::iter::successors(Some(first), |power| Some(power.sqr()))
            .take(twos)
            .any(|power| power == minus_one)
}

/// Selfridge's parameters: `P = 1` and `Q = (1 - D) / 4`, for the first `D` in 5, -7, 9, … with `(D/n) = -1`.
fn passes_strong_lucas(n: &UBig) -> bool {
    if n.sqrt_rem().1.is_zero() {
        return false; // A square has no such D.
    }
    // Every candidate is 1 modulo 4, so reciprocity gives (D/n) = (n/|D|).
    let size = (5u32..).step_by(2).find(|&size| jacobi(n % size, size) == -1).expect("n is not a square");
    let discriminant = if size % 4 == 1 { i64::from(size) } else { -i64::from(size) };

    let ring = ConstDivisor::new(n.clone());
    let (d, q) = (ring.reduce(discriminant), ring.reduce((1 - discriminant) / 4));
    let (zero, half) = (ring.reduce(0u8), ring.reduce((n + 1u8) >> 1));
    let (odd, twos) = odd_part(n + 1u8);

    // U(k), V(k) and Q^k, where k is the leading bits of `odd`.
    let (mut u, mut v, mut q_power) = (ring.reduce(1u8), ring.reduce(1u8), q.clone());
    for index in (0..odd.bit_len() - 1).rev() {
        (u, v, q_power) = (&u * &v, v.sqr() - &q_power - &q_power, q_power.sqr());
        if odd.bit(index) {
            (u, v, q_power) = ((&u + &v) * &half, (&d * &u + &v) * &half, q_power * &q);
        }
    }
    let doublings = std::iter::successors(Some((v, q_power)), |(v, q)| Some((v.sqr() - q - q, q.sqr())));
    u == zero || doublings.take(twos).any(|(v, _)| v == zero)
}

/// The Jacobi symbol `(a/n)`, for odd `n`.
fn jacobi(mut a: u32, mut n: u32) -> i32 {
    let mut symbol = 1;
    while a != 0 {
        let twos = a.trailing_zeros();
        a >>= twos;
        if twos % 2 == 1 && matches!(n % 8, 3 | 5) {
            symbol = -symbol;
        }
        if a % 4 == 3 && n % 4 == 3 {
            symbol = -symbol;
        }
        (a, n) = (n % a, a);
    }
    if n == 1 { symbol } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_prime(n: u32) -> bool {
        (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor))
    }

    fn composites_that_pass(test: fn(&UBig) -> bool) -> Vec<u32> {
        (3..20_000).step_by(2).filter(|&n| !is_prime(n) && test(&n.into())).collect()
    }

    #[test]
    fn agrees_with_trial_division() {
        for n in (3..200_000).step_by(2) {
            assert_eq!(is_probable_prime(&n.into()), is_prime(n), "{n}");
        }
    }

    #[test]
    fn each_half_has_exactly_its_known_pseudoprimes() {
        assert_eq!(composites_that_pass(passes_strong_fermat), [2047, 3277, 4033, 4681, 8321, 15841]);
        assert_eq!(composites_that_pass(passes_strong_lucas), [5459, 5777, 10877, 16109, 18971]);
    }

    #[test]
    fn rejects_large_strong_pseudoprimes() {
        // Composite Mersenne and Fermat numbers and squares of Wieferich primes all fool base 2.
        for n in [(UBig::ONE << 257) - 1u8, (UBig::ONE << 512) + 1u8, UBig::from(3511u32 * 3511)] {
            assert!(passes_strong_fermat(&n) && !is_probable_prime(&n), "{n}");
        }
    }
}
