//! Arithmetic modulo an odd number, in Montgomery's form.

use subtle::ConstantTimeEq;

use super::programs::{self, MAX_WORDS, Montgomery, Timing, padded};
use super::{Choice, Number, inverse};
use crate::Error;
use crate::error::require;
use crate::scratch::in_own_frame;
use crate::secret::{Secret, opaque_debug, reveal};

type Words = Secret<[u64; MAX_WORDS]>;

/// An odd number, with the constants of Montgomery's arithmetic.
///
/// Its methods take numbers of any length and value. Every [`Number`] that they give is below the modulus, and has as many
/// words as the modulus needs.
#[derive(Clone)]
pub struct Modulus {
    n: Number,
    /// Below `n`, so that a product with it is below twice that.
    rr: Words,
    k: Secret<[u64; 1]>,
    bits: usize,
}

/// A number modulo some [`Modulus`], in Montgomery's form. With any other modulus it gives meaningless results.
#[derive(Clone)]
pub struct Residue(Words);

opaque_debug!(Modulus, bits);
opaque_debug!(Residue);

impl Modulus {
    /// Takes about the time of ten products. It makes public whether `n` is odd and how many bits it has, and no more.
    ///
    /// Fails with [`Error::EvenModulus`].
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn new(n: &Number) -> Result<Self, Error> {
        require(reveal((n.words[0] & 1).ct_eq(&1)), Error::EvenModulus)?;
        let top = n.words().iter().rposition(|word| reveal(word.ct_ne(&0))).unwrap_or(0);
        let top_bit = (0..64).rev().find(|bit| reveal((n.words[top] >> bit).ct_ne(&0))).unwrap_or(0);
        let (n, bits) = (Number::of(&n.words[..=top]), 64 * top + top_bit + 1);
        let mut modulus = Self { n, rr: Secret::zero(), k: Secret::zero(), bits };
        let n = modulus.n.blocks();
        let rr = &mut modulus.rr[..n.len()];
        modulus.k[0] = programs::set_up(rr, n, bits - 1);
        // It is below 4n: either that is beyond its words, or squaring never takes a number from below 2n to above.
        (0..3).for_each(|_| programs::subtract(rr, n, n));
        Ok(modulus)
    }

    /// How many bits it has.
    ///
    /// Label: tested.
    pub fn bits(&self) -> usize {
        self.bits
    }

    /// The modulus itself.
    ///
    /// Label: tested.
    pub fn number(&self) -> Number {
        self.n.clone()
    }

    /// How many words the programs work on.
    fn width(&self) -> usize {
        padded(self.n.len)
    }

    fn montgomery(&self) -> Montgomery<'_> {
        Montgomery { n: self.n.blocks(), rr: &self.rr[..self.width()], k: &self.k }
    }

    /// Takes a number from below twice the modulus to below it.
    fn settle(&self, a: &mut Words) {
        programs::subtract(&mut a[..self.width()], self.n.blocks(), self.n.blocks());
    }

    /// A number of the modulus's length that is congruent to `a`. It may spill into the rest of the last block.
    fn shortened(&self, a: &Number) -> Number {
        if a.len <= self.width() {
            Number { words: a.words.clone(), len: self.n.len }
        } else {
            self.reduce(a)
        }
    }

    /// The remainder of `a`.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn reduce(&self, a: &Number) -> Number {
        let (montgomery, width) = (self.montgomery(), self.width());
        let mut result = Number { words: Secret::zero(), len: self.n.len };
        let mut wide = Secret::<[u64; 2 * MAX_WORDS]>::zero();
        let (sum, wide) = (&mut result.words[..width], &mut wide[..2 * width]);
        let mut digits = a.words().chunks(width).rev();
        if a.len > width
            && let Some(top) = digits.next()
        {
            sum[..top.len()].copy_from_slice(top);
        }
        // Horner's rule: the reduction divides by R, and the product multiplies by it again.
        for digit in digits {
            wide[..digit.len()].copy_from_slice(digit);
            wide[width..].copy_from_slice(sum);
            montgomery.reduce(sum, wide);
            montgomery.mul(sum, montgomery.rr);
        }
        self.settle(&mut result.words);
        result
    }

    /// Puts a number in Montgomery's form.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn enter(&self, a: &Number) -> Residue {
        let mut residue = Residue(self.shortened(a).words);
        self.montgomery().mul(&mut residue.0[..self.width()], self.montgomery().rr);
        self.settle(&mut residue.0);
        residue
    }

    /// Takes a number out of Montgomery's form.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn leave(&self, a: &Residue) -> Number {
        let width = self.width();
        let mut result = Number { words: Secret::zero(), len: self.n.len };
        let mut wide = Secret::<[u64; 2 * MAX_WORDS]>::zero();
        wide[..width].copy_from_slice(&a.0[..width]);
        self.montgomery().reduce(&mut result.words[..width], &mut wide[..2 * width]);
        // These are 0 already, unless the residue is another modulus's.
        result.words[result.len..width].fill(0);
        result
    }

    /// The sum.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn add(&self, a: &Residue, b: &Residue) -> Residue {
        self.sub(a, &self.sub(&Residue(self.n.words.clone()), b))
    }

    /// The difference.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn sub(&self, a: &Residue, b: &Residue) -> Residue {
        let mut difference = a.clone();
        programs::subtract(&mut difference.0[..self.width()], &b.0[..self.width()], self.n.blocks());
        difference
    }

    /// The product.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn mul(&self, a: &Residue, b: &Residue) -> Residue {
        let mut product = a.clone();
        self.montgomery().mul(&mut product.0[..self.width()], &b.0[..self.width()]);
        self.settle(&mut product.0);
        product
    }

    /// The square.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn square(&self, a: &Residue) -> Residue {
        let mut square = a.clone();
        self.montgomery().square(&mut square.0[..self.width()]);
        self.settle(&mut square.0);
        square
    }

    /// The inverse of `a` and whether there is one. If not, the number is 0. The modulus need not be prime.
    ///
    /// Label: tested.
    pub fn invert(&self, a: &Number) -> (Number, Choice) {
        let mut result = self.reduce(a);
        let exists = inverse::invert(&mut result.words[..self.n.len], self.n.words(), self.k[0], self.bits);
        (result, Choice(exists))
    }

    /// `base` to the power of `exponent`, in a time that depends on the exponent's length in words. 0^0 is 1.
    ///
    /// Label: tested, on the proved kernels of big numbers and their proved exponentiation.
    pub fn pow(&self, base: &Number, exponent: &Number) -> Number {
        self.power(base, exponent, Timing::Constant)
    }

    /// The same, in a time that depends on the exponent's value. The base and the modulus stay secret.
    ///
    /// Label: tested, on the proved kernels of big numbers and their proved exponentiation.
    pub fn pow_vartime(&self, base: &Number, exponent: &Number) -> Number {
        self.power(base, exponent, Timing::Variable)
    }

    fn power(&self, base: &Number, exponent: &Number, timing: Timing) -> Number {
        let mut power = in_own_frame(|| self.shortened(base));
        self.montgomery().pow(&mut power.words[..self.width()], exponent, timing);
        power
    }
}

/// The exponentiations of RSA's private operation, for tests. It is no part of the interface.
#[cfg(feature = "_bench")]
pub fn pow_pair(jobs: [(&Modulus, &Number, &Number); 2]) -> [Number; 2] {
    let mut powers = in_own_frame(|| jobs.map(|(modulus, base, _)| modulus.shortened(base)));
    raise_pair(powers.each_mut(), jobs.map(|job| job.0), jobs.map(|job| job.2));
    powers
}

/// [`Modulus::pow`] in place for two bases, which have the lengths of their moduli. With IFMA, two moduli of 513 to
/// 1,024 bits share their vectors.
pub(crate) fn raise_pair(bases: [&mut Number; 2], moduli: [&Modulus; 2], exponents: [&Number; 2]) {
    let [first, second] = bases.map(|base| &mut base.words[..padded(base.len)]);
    let moduli = moduli.map(Modulus::montgomery);
    if !in_own_frame(|| programs::pow_pair([first, second], moduli, exponents)) {
        moduli[0].pow(first, exponents[0], Timing::Constant);
        moduli[1].pow(second, exponents[1], Timing::Constant);
    }
}
