//! Natural numbers of up to 16,384 bits, and arithmetic modulo an odd one.
//!
//! A number's length in words is public, and so are a modulus's parity and length in bits. Values are secret. Only
//! the functions whose names end in `_vartime` take a time that depends on more. `docs/library-big-numbers.md` is the manual.

mod choice;
mod inverse;
mod karatsuba;
mod modulus;
mod programs;

use core::hint::black_box;

pub use choice::Choice;
#[cfg(feature = "_bench")]
pub use modulus::pow_pair;
pub(crate) use modulus::raise_pair;
pub use modulus::{Modulus, Residue};
pub(crate) use programs::BIG;
use programs::{BLOCK, MAX_WORDS, Sign, padded};
use subtle::ConstantTimeEq;

use crate::Error;
use crate::error::require;
use crate::secret::{Secret, opaque_debug};

/// The most bits that a number can have.
pub const MAX_BITS: usize = 64 * MAX_WORDS;

/// A natural number, with a length in words of 64 bits. Its top words may be 0.
#[derive(Clone)]
pub struct Number {
    /// Those from `len` on are 0.
    words: Secret<[u64; MAX_WORDS]>,
    len: usize,
}

opaque_debug!(Number);

impl From<u64> for Number {
    /// A number of one word.
    fn from(word: u64) -> Self {
        Self::of(&[word])
    }
}

impl Number {
    fn of(words: &[u64]) -> Self {
        let mut number = Self { words: Secret::zero(), len: words.len() };
        number.words[..words.len()].copy_from_slice(words);
        number
    }

    /// As [`Number::from_be_bytes`], for bytes that are known to fit. The caller's frame holds no second copy.
    #[inline(never)]
    pub(crate) fn read(bytes: &[u8]) -> Self {
        Self::from_be_bytes(bytes).expect("the length was checked")
    }

    /// Its words, with zeros up to a whole block.
    fn blocks(&self) -> &[u64] {
        &self.words[..padded(self.len)]
    }

    /// The number in some words, the least significant first. Fails with [`Error::TooLong`].
    ///
    /// Label: tested.
    pub fn from_words(words: &[u64]) -> Result<Self, Error> {
        require(words.len() <= MAX_WORDS, Error::TooLong)?;
        Ok(Self::of(words))
    }

    /// The number in some bytes, the most significant first, in as many words as hold them. Fails with [`Error::TooLong`].
    ///
    /// Label: tested.
    pub fn from_be_bytes(bytes: &[u8]) -> Result<Self, Error> {
        require(bytes.len() <= MAX_BITS / 8, Error::TooLong)?;
        let mut number = Self { words: Secret::zero(), len: bytes.len().div_ceil(8) };
        let (top, whole) = bytes.as_rchunks();
        number
            .words
            .iter_mut()
            .zip(whole.iter().rev())
            .for_each(|(word, bytes)| *word = u64::from_be_bytes(*bytes));
        if !top.is_empty() {
            number.words[whole.len()] = top.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        }
        Ok(number)
    }

    /// Fills `out` with the number's low bytes, the most significant first, and tells whether it fits in them.
    ///
    /// Label: tested.
    pub fn to_be_bytes(&self, out: &mut [u8]) -> Choice {
        let (top, whole) = out.as_rchunks_mut();
        let mut words = self.words().iter().copied();
        whole.iter_mut().rev().for_each(|bytes| *bytes = words.next().unwrap_or(0).to_be_bytes());
        let last = words.next().unwrap_or(0);
        top.copy_from_slice(&last.to_be_bytes()[8 - top.len()..]);
        Choice(words.fold(last >> (8 * top.len()), |all, word| all | word).ct_eq(&0))
    }

    /// Its words, the least significant first.
    ///
    /// Label: tested.
    pub fn words(&self) -> &[u64] {
        &self.words[..self.len]
    }

    /// How many bits it has, up to its highest 1. The time shows that.
    ///
    /// Label: tested.
    pub fn bits_vartime(&self) -> usize {
        let top = self.words().iter().rposition(|&word| word != 0);
        top.map_or(0, |top| 64 * top + self.words[top].ilog2() as usize + 1)
    }

    /// The sum in the length of the longer operand, and the carry out of that.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn add(&self, other: &Self) -> (Self, Choice) {
        self.combine(Sign::Plus, other)
    }

    /// The difference in the length of the longer operand, and whether it borrowed, and so wrapped around.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn sub(&self, other: &Self) -> (Self, Choice) {
        self.combine(Sign::Minus, other)
    }

    fn combine(&self, sign: Sign, other: &Self) -> (Self, Choice) {
        let mut result = Self { words: self.words.clone(), len: self.len.max(other.len) };
        let words = &mut result.words[..padded(result.len)];
        let carry = programs::scaled(sign, words, 0, &other.words[..words.len()], 1);
        let padding = &mut words[result.len..];
        let carry = padding.first().map_or(carry, |word| word & 1);
        padding.fill(0);
        (result, Choice((carry as u8).into()))
    }

    /// Whether the values are equal, whatever the lengths.
    ///
    /// Label: tested.
    pub fn equals(&self, other: &Self) -> Choice {
        let pairs = self.words.iter().zip(other.words.iter()).take(self.len.max(other.len));
        Choice(black_box(pairs.fold(0, |all, (a, b)| all | a ^ b)).ct_eq(&0))
    }

    /// Whether it is less than `other`.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn is_below(&self, other: &Self) -> Choice {
        self.sub(other).1
    }

    /// The product, in the sum of the lengths. Fails with [`Error::TooLong`] if that passes the limit.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn mul(&self, other: &Self) -> Result<Self, Error> {
        Self::from_words(&self.product(other)[..self.len + other.len])
    }

    /// The square, in twice the length. Fails with [`Error::TooLong`] if that passes the limit.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn square(&self) -> Result<Self, Error> {
        self.mul(self)
    }

    /// The product of any two numbers, as its low words in the length of `self`, and its high words in that of `other`.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn mul_wide(&self, other: &Self) -> (Self, Self) {
        let product = self.product(other);
        let (low, high) = product[..self.len + other.len].split_at(self.len);
        (Self::of(low), Self::of(high))
    }

    fn product(&self, other: &Self) -> Secret<[u64; 2 * MAX_WORDS]> {
        let (mut a, mut b) = (self.blocks(), other.blocks());
        let longer = a.len().max(b.len());
        if longer >= karatsuba::THRESHOLD && a.len().abs_diff(b.len()) <= BLOCK {
            (a, b) = (&self.words[..longer], &other.words[..longer]);
        }
        let mut product = Secret::<[u64; 2 * MAX_WORDS]>::zero();
        karatsuba::multiply(&mut product[..a.len() + b.len()], a, b);
        product
    }
}
