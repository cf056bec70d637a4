//! A hash that finds forms which are equal modulo a power of two.
//!
//! Inputs and quotients get arbitrary words, and everything else is computed from them modulo 2^64.
//! Forms that expand to the same polynomial modulo 2^k then agree in the low k bits. Agreement is only a
//! suggestion, which [`crate::divide`] goes on to prove.

use dashu_int::{IBig, Sign};

/// Enough that even fingerprints of one bit seldom collide.
const LANES: usize = 8;

/// The values of a form at several arbitrary points, modulo 2^64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint([u64; LANES]);

impl Fingerprint {
    pub fn constant(value: &IBig) -> Self {
        Self([low_word(value); LANES])
    }

    /// The fingerprint of an unknown. Each needs a different seed.
    pub fn arbitrary(seed: usize) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed as u64);
        Self(std::array::from_fn(|_| rng.u64(..)))
    }

    /// `self + factor · other`.
    pub fn plus_times(self, factor: &IBig, other: Self) -> Self {
        let factor = low_word(factor);
        Self(std::array::from_fn(|lane| self.0[lane].wrapping_add(factor.wrapping_mul(other.0[lane]))))
    }

    pub fn times(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane].wrapping_mul(other.0[lane])))
    }

    /// `-1 - self`.
    pub fn complement(self) -> Self {
        Self(self.0.map(|word| !word))
    }

    /// Keeps the low 1 to 64 bits.
    pub fn truncated(self, bits: usize) -> Self {
        Self(self.0.map(|word| word & (u64::MAX >> (64 - bits))))
    }

    /// The constant that has this fingerprint, if there is one.
    pub fn as_constant(self) -> Option<IBig> {
        self.0.iter().all(|word| *word == self.0[0]).then(|| self.0[0].into())
    }
}

/// `value` modulo 2^64.
pub fn low_word(value: &IBig) -> u64 {
    let (sign, words) = value.as_sign_words();
    let magnitude = words.iter().take((u64::BITS / dashu_int::Word::BITS) as usize).enumerate();
    #[allow(clippy::useless_conversion, reason = "a word has 32 bits on some targets")]
    let word =
        magnitude.fold(0, |sum, (i, word)| sum | u64::from(*word) << (i as u32 * dashu_int::Word::BITS));
    if sign == Sign::Negative { word.wrapping_neg() } else { word }
}
