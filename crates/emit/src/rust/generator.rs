//! Chooses a generator of a field's multiplicative group, as far as a little factoring can tell one.
//!
//! An element generates the group if it is no q-th power for any prime q that divides p - 1. So the choice is
//! never above the least generator, and is that generator if p - 1 is factored completely.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::BitTest;

/// Trial division finds the prime factors below two to this power.
pub const TRIAL_BITS: u32 = 20;

/// The bases of the Miller-Rabin test. No composite below 2^81 passes with all of them.
const BASES: [u8; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];

/// What trial division leaves of p - 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cofactor {
    /// 1, or a number so small that it must be prime.
    Factored,
    /// A number of this many bits that passes the Miller-Rabin test.
    ProbablePrime(usize),
    /// A composite number of this many bits.
    Composite(usize),
}

/// The least number that no known factor of `prime - 1` shows to be a power, and how well they are known.
pub fn choose(prime: &UBig) -> (u32, Cofactor) {
    let order = prime - 1u8;
    let (mut factors, mut rest) = (Vec::new(), order.clone());
    for divisor in std::iter::once(2).chain((3..1u32 << TRIAL_BITS).step_by(2)) {
        if &rest % divisor == 0 {
            factors.push(UBig::from(divisor));
            while &rest % divisor == 0 {
                rest /= divisor;
            }
        }
    }
    let cofactor = match rest.bit_len() {
        bits if bits <= 2 * TRIAL_BITS as usize => Cofactor::Factored,
        bits if is_probable_prime(&rest) => Cofactor::ProbablePrime(bits),
        bits => Cofactor::Composite(bits),
    };
    factors.extend(Some(rest).filter(|rest| !rest.is_one()));
    let ring = ConstDivisor::new(prime.clone());
    let is_no_power =
        |&it: &u32| factors.iter().all(|factor| ring.reduce(it).pow(&(&order / factor)) != ring.reduce(1u8));
    ((2..).find(is_no_power).expect("the group is cyclic"), cofactor)
}

/// The Miller-Rabin test, for an odd number above all the bases.
fn is_probable_prime(number: &UBig) -> bool {
    let (ring, even) = (ConstDivisor::new(number.clone()), number - 1u8);
    let (twos, one) = (even.trailing_zeros().unwrap_or(0), ring.reduce(1u8));
    BASES.into_iter().all(|base| {
        let first = ring.reduce(base).pow(&(&even >> twos));
        let squares = std::iter::successors(Some(first.clone()), |power| Some(power.sqr()));
        first == one || squares.take(twos).any(|power| power == -&one)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_primes_get_their_least_generator() {
        for (prime, generator) in [(3u32, 2), (7, 3), (41, 6), (191, 19), (409, 21), (2013265921, 31)] {
            assert_eq!(choose(&prime.into()), (generator, Cofactor::Factored));
        }
    }

    #[test]
    fn well_known_fields_get_their_customary_generator() {
        use Cofactor::{Composite, Factored, ProbablePrime};
        let of = |hex| choose(&UBig::from_str_radix(hex, 16).unwrap());
        let bls12_381_scalar = of("73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001");
        assert!(matches!(bls12_381_scalar, (7, Composite(_))));
        let pallas = of("40000000000000000000000000000000224698fc094cf91b992d30ed00000001");
        assert!(matches!(pallas, (5, Composite(_))));
        let bn254_scalar = of("30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001");
        assert!(matches!(bn254_scalar, (5, Composite(_))));
        assert_eq!(choose(&((UBig::ONE << 255) - 19u8)), (2, ProbablePrime(236)));
        assert_eq!(of("ffffffff00000001"), (7, Factored));
    }
}
