//! Montgomery's arithmetic on arrays of words, which is several times faster for factoring than general integers.
//!
//! An array stands for its value divided by `2^(64·N)`. That factor changes neither a ratio nor a common divisor
//! with the modulus, and the curves need no more, so nothing is ever converted.

use dashu_int::UBig;

/// A number below the modulus, with its least significant word first.
pub type Residue<const N: usize> = [u64; N];

/// The integers modulo an odd number of at most `N` words.
pub struct Ring<const N: usize> {
    modulus: Residue<N>,
    /// `-1 / modulus`, modulo `2^64`.
    inverse: u64,
}

/// The words of a number that fits.
pub fn words<const N: usize>(value: &UBig) -> Residue<N> {
    std::array::from_fn(|index| {
        u64::try_from((value >> (64 * index)) & UBig::from(u64::MAX)).expect("a word")
    })
}

/// The number that has these words.
pub fn value(words: &[u64]) -> UBig {
    words.iter().rev().fold(UBig::ZERO, |high, &word| (high << 64) + word)
}

/// The low and the high word of `a · b + c + d`.
fn multiply_add(a: u64, b: u64, c: u64, d: u64) -> (u64, u64) {
    let sum = u128::from(a) * u128::from(b) + u128::from(c) + u128::from(d);
    (sum as u64, (sum >> 64) as u64)
}

/// `a + b + carry`, and the carry out.
fn add<const N: usize>(a: &Residue<N>, b: &Residue<N>, carry: bool) -> (Residue<N>, bool) {
    let (mut sum, mut carry) = ([0; N], u64::from(carry));
    for index in 0..N {
        (sum[index], carry) = multiply_add(a[index], 1, b[index], carry);
    }
    (sum, carry == 1)
}

/// `a - b`, and whether it is not negative.
fn subtract<const N: usize>(a: &Residue<N>, b: &Residue<N>) -> (Residue<N>, bool) {
    add(a, &b.map(|word| !word), true)
}

impl<const N: usize> Ring<N> {
    pub fn new(modulus: &UBig) -> Self {
        let modulus = words(modulus);
        // Each of Newton's steps doubles the number of correct bits.
        let refine = |x: u64, _| x.wrapping_mul(x.wrapping_mul(modulus[0]).wrapping_add(2));
        Self { modulus, inverse: (0..6).fold(1, refine) }
    }

    pub fn add(&self, a: &Residue<N>, b: &Residue<N>) -> Residue<N> {
        let (sum, carry) = add(a, b, false);
        self.reduce_once(sum, carry)
    }

    pub fn sub(&self, a: &Residue<N>, b: &Residue<N>) -> Residue<N> {
        let (difference, fits) = subtract(a, b);
        if fits { difference } else { add(&difference, &self.modulus, false).0 }
    }

    pub fn mul(&self, a: &Residue<N>, b: &Residue<N>) -> Residue<N> {
        let (mut sum, mut top) = ([0; N], 0);
        for &word in b {
            let (low, mut carry) = multiply_add(a[0], word, sum[0], 0);
            let quotient = low.wrapping_mul(self.inverse);
            let mut excess = multiply_add(self.modulus[0], quotient, low, 0).1;
            for index in 1..N {
                let column;
                (column, carry) = multiply_add(a[index], word, sum[index], carry);
                (sum[index - 1], excess) = multiply_add(self.modulus[index], quotient, column, excess);
            }
            (sum[N - 1], top) = multiply_add(top, 1, carry, excess);
        }
        self.reduce_once(sum, top == 1)
    }

    /// Reduces a number below twice the modulus.
    fn reduce_once(&self, low: Residue<N>, carry: bool) -> Residue<N> {
        let (difference, fits) = subtract(&low, &self.modulus);
        if carry || fits { difference } else { low }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_general_integers() {
        for n in [(UBig::ONE << 192) - 237u8, UBig::from(3u8).pow(100), UBig::from(15u8)] {
            let ring = Ring::<3>::new(&n);
            let samples = [UBig::ZERO, UBig::ONE, &n - 1u8, &n >> 1, UBig::from(7u8).pow(99) % &n];
            for (a, b) in samples.iter().flat_map(|a| samples.iter().map(move |b| (a, b))) {
                let (x, y) = (words(a), words(b));
                assert_eq!(value(&ring.add(&x, &y)), (a + b) % &n);
                assert_eq!(value(&ring.sub(&x, &y)), (a + &n - b) % &n);
                assert_eq!((value(&ring.mul(&x, &y)) << 192) % &n, a * b % &n);
            }
        }
    }
}
