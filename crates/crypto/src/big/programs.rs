//! Safe entrances to the proved programs, on the path that the provider has picked.
//!
//! Each takes slices of whole blocks, and panics if their lengths do not fit. No program's addresses depend on the contents
//! of its arrays, but for the digits of a public exponent, which are below 32 whatever it holds.

use super::Number;
use crate::cpu;
use crate::generated::big::portable;
use crate::provider::{Choice, Path, choice};
use crate::scratch::in_own_frame;
use crate::secret::Secret;

/// The words in a block.
pub(super) const BLOCK: usize = 8;
pub(super) const MAX_WORDS: usize = 256;

/// Programs read exponents in parts of five words, which are 64 digits of five bits.
const PART: usize = 5;
const DIGIT_BITS: usize = 5;

/// Rounds a number of words up to whole blocks.
pub(super) fn padded(words: usize) -> usize {
    words.next_multiple_of(BLOCK)
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code, reason = "each target has only some")]
pub(crate) enum Code {
    /// Exponentiation in vectors for some lengths, and otherwise as `Adx`.
    Ifma,
    Adx,
    Portable,
}

macro_rules! path {
    (big, ifma) => {
        Path {
            name: "ifma",
            needs: &[big_kernels::ifma::NEEDS, big_kernels::adx::NEEDS, big_words::adx::NEEDS],
            kernels: Code::Ifma,
        }
    };
    (big, adx) => {
        Path { name: "adx", needs: &[big_kernels::adx::NEEDS, big_words::adx::NEEDS], kernels: Code::Adx }
    };
    (big, portable) => {
        Path { name: "portable", needs: &[], kernels: Code::Portable }
    };
}

pub(crate) static BIG: Choice<Code> = choice!(path!(big), x86_64: [ifma, adx], neon: [], otherwise: portable);

// `run!` calls a program on words. Its arguments are evaluated once.
cpu::x86_64! {
    use crate::generated::big::{adx, ifma};
    use crate::generated::{big_kernels, big_words};

    macro_rules! run {
        ($program:ident $arguments:tt) => {
            if *BIG.kernels() == Code::Portable {
                in_own_frame(|| portable::$program $arguments)
            } else {
                in_own_frame(|| adx::$program $arguments)
            }
        };
    }
}
cpu::unless_x86_64! {
    macro_rules! run {
        ($program:ident $arguments:tt) => {
            portable::$program $arguments
        };
    }
}

fn read<T>(words: &[u64]) -> *const T {
    words.as_ptr().cast()
}

fn write<T>(words: &mut [u64]) -> *mut T {
    words.as_mut_ptr().cast()
}

/// The blocks in each of some slices, which must have one length.
fn blocks<const N: usize>(slices: [&[u64]; N]) -> usize {
    let len = slices[0].len();
    assert!(len.is_multiple_of(BLOCK) && len <= MAX_WORDS && slices.iter().all(|slice| slice.len() == len));
    len / BLOCK
}

#[derive(Clone, Copy)]
pub(super) enum Sign {
    Plus,
    Minus,
}

/// Adds or subtracts `carry + a · factor`, and gives what that carries or borrows.
pub(super) fn scaled(sign: Sign, sum: &mut [u64], carry: u64, a: &[u64], factor: u64) -> u64 {
    assert!(sum.len() == a.len() && a.len().is_multiple_of(BLOCK) && a.len() <= 2 * MAX_WORDS);
    let (mut carry, factor, blocks) = ([carry], [factor], a.len() / BLOCK);
    // SAFETY: the arrays have their lengths, and the processor has the path.
    unsafe {
        match sign {
            Sign::Plus => run!(add_scaled(write(sum), write(&mut carry), read(a), read(&factor), blocks)),
            Sign::Minus => run!(sub_scaled(write(sum), write(&mut carry), read(a), read(&factor), blocks)),
        }
    }
    carry[0]
}

pub(super) fn multiply(out: &mut [u64], a: &[u64], b: &[u64]) {
    assert!(out.len() == a.len() + b.len());
    // SAFETY: as above.
    unsafe { run!(multiply(write(out), read(a), read(b), blocks([a]), blocks([b]))) }
}

pub(super) fn square(out: &mut [u64], a: &[u64]) {
    assert!(out.len() == 2 * a.len());
    // SAFETY: as above.
    unsafe { run!(square(write(out), read(a), blocks([a]))) }
}

/// Subtracts `b`, which is at most `a + n`, and adds `n` if that is negative.
pub(super) fn subtract(a: &mut [u64], b: &[u64], n: &[u64]) {
    let blocks = blocks([a, b, n]);
    // SAFETY: as above.
    unsafe { run!(subtract(write(a), read(b), read(n), blocks)) }
}

/// Writes `rr` and gives `k`, for an odd `n` that has bit number `top` set.
pub(super) fn set_up(rr: &mut [u64], n: &[u64], top: usize) -> u64 {
    let (blocks, mut k) = (blocks([rr, n]), [0]);
    assert!(top < 64 * n.len());
    // SAFETY: as above, and the bit is within the array.
    unsafe { run!(set_up(write(rr), write(&mut k), read(n), blocks, top)) };
    k[0]
}

/// An odd modulus `n`, with `k = -1 / n` modulo 2^64 and `rr` congruent to `R^2`, where `R` is the least number that is
/// longer than `n`. A quotient `x / R` that it gives is below `R`, and less than `n` above the exact one.
#[derive(Clone, Copy)]
pub(super) struct Montgomery<'a> {
    pub(super) n: &'a [u64],
    pub(super) rr: &'a [u64],
    pub(super) k: &'a [u64; 1],
}

impl Montgomery<'_> {
    fn blocks(self, a: &[u64]) -> usize {
        assert!(!a.is_empty());
        blocks([a, self.n, self.rr])
    }

    /// Sets `a` to `a · b / R`.
    pub(super) fn mul(self, a: &mut [u64], b: &[u64]) {
        let blocks = self.blocks(a);
        assert!(a.len() == b.len());
        // SAFETY: as above.
        unsafe { run!(montgomery_mul(write(a), read(self.n), read(self.k), read(b), blocks)) }
    }

    /// Sets `a` to `a · a / R`.
    pub(super) fn square(self, a: &mut [u64]) {
        let blocks = self.blocks(a);
        // SAFETY: as above.
        unsafe { run!(montgomery_square(write(a), read(self.n), read(self.k), blocks)) }
    }

    /// Writes `wide / R`, and spoils `wide`.
    pub(super) fn reduce(self, out: &mut [u64], wide: &mut [u64]) {
        let blocks = self.blocks(out);
        assert!(wide.len() == 2 * out.len());
        // SAFETY: as above.
        unsafe { run!(reduce(write(out), write(wide), read(self.n), read(self.k), blocks)) }
    }

    /// Sets `a` to the least residue of its power.
    pub(super) fn pow(self, a: &mut [u64], exponent: &Number, timing: Timing) {
        let blocks = self.blocks(a);
        let bits = if timing == Timing::Constant { 64 * exponent.len } else { exponent.bits_vartime() };
        let exponents = in_own_frame(|| Exponents::new([exponent], bits));
        if in_own_frame(|| vectors(blocks, a, self, &exponents, timing)) {
            return;
        }
        let (Self { n, rr, k }, Exponents { words, parts, count }) = (self, &exponents);
        // SAFETY: as above, and the parts hold that many digits.
        unsafe {
            match timing {
                Timing::Constant => {
                    run!(pow(write(a), read(rr), read(n), read(k), read(&words[..]), blocks, *parts, *count))
                }
                Timing::Variable => run!(pow_vartime(
                    write(a),
                    read(rr),
                    read(n),
                    read(k),
                    read(&words[..]),
                    blocks,
                    *parts,
                    *count
                )),
            }
        }
    }
}

/// Whether the time may depend on the exponent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Timing {
    Constant,
    Variable,
}

/// Exponents of `count` digits each, end to end.
struct Exponents {
    words: Secret<[u64; MAX_WORDS.next_multiple_of(PART)]>,
    parts: usize,
    count: usize,
}

impl Exponents {
    /// Each has at most `bits` bits, and together they must fit.
    fn new<const N: usize>(exponents: [&Number; N], bits: usize) -> Self {
        let count = bits.div_ceil(DIGIT_BITS);
        let mut all = Self { words: Secret::zero(), parts: (N * count).div_ceil(64), count };
        assert!(PART * all.parts <= all.words.len());
        for (index, exponent) in exponents.into_iter().enumerate() {
            let start = DIGIT_BITS * count * index;
            for (place, &word) in (start / 64..).zip(&exponent.words[..bits.div_ceil(64)]) {
                let shifted = u128::from(word) << (start % 64);
                all.words[place] |= shifted as u64;
                all.words[place + 1] |= (shifted >> 64) as u64;
            }
        }
        all
    }
}

cpu::x86_64! {
    /// Exponentiates in vectors, if the path has them for this length, and tells whether it did.
    fn vectors(blocks: usize, a: &mut [u64], modulus: Montgomery<'_>, exponents: &Exponents, timing: Timing) -> bool {
        if *BIG.kernels() != Code::Ifma {
            return false;
        }
        let (Montgomery { n, rr, k }, Exponents { words, parts, count }) = (modulus, exponents);
        macro_rules! call {
            ($program:ident) => {
                // SAFETY: as above.
                unsafe { ifma::$program(write(a), read(rr), read(n), read(k), read(&words[..]), *parts, *count) }
            };
        }
        match (blocks, timing) {
            (3, Timing::Constant) => call!(pow24),
            (3, Timing::Variable) => call!(pow24_vartime),
            (4, Timing::Constant) => call!(pow32),
            (4, Timing::Variable) => call!(pow32_vartime),
            _ => return false,
        }
        true
    }

    /// Does two exponentiations at once in constant time, if the path can for these lengths, and tells whether it did.
    pub(super) fn pow_pair(bases: [&mut [u64]; 2], moduli: [Montgomery<'_>; 2], exponents: [&Number; 2]) -> bool {
        const WORDS: usize = 2 * BLOCK;
        let len = exponents[0].len.max(exponents[1].len);
        if *BIG.kernels() != Code::Ifma || bases.iter().any(|base| base.len() != WORDS) || len > MAX_WORDS / 2 {
            return false;
        }
        let join = |parts: [&[u64]; 2]| {
            let mut both = Secret::<[u64; 2 * WORDS]>::zero();
            both.chunks_mut(WORDS).zip(parts).for_each(|(half, part)| half.copy_from_slice(part));
            both
        };
        let (mut a, rr, n) = (join([bases[0], bases[1]]), join(moduli.map(|it| it.rr)), join(moduli.map(|it| it.n)));
        let (k, exponents) = (Secret(moduli.map(|it| it.k[0])), Exponents::new(exponents, 64 * len));
        let Exponents { words, parts, count } = &exponents;
        // SAFETY: as above.
        unsafe { ifma::pow16x2(write(&mut a[..]), read(&rr[..]), read(&n[..]), read(&k[..]), read(&words[..]), *parts, *count) };
        bases.into_iter().zip(a.chunks(WORDS)).for_each(|(base, power)| base.copy_from_slice(power));
        true
    }
}

cpu::unless_x86_64! {
    fn vectors(_: usize, _: &mut [u64], _: Montgomery<'_>, _: &Exponents, _: Timing) -> bool {
        false
    }

    pub(super) fn pow_pair(_: [&mut [u64]; 2], _: [Montgomery<'_>; 2], _: [&Number; 2]) -> bool {
        false
    }
}

/// Only processors with IFMA put two exponents together.
#[test]
fn two_exponents_lie_end_to_end() {
    for len in [0, 1, 5, 16, 128] {
        let words = |seed: u64| Vec::from_iter((1..=len as u64).map(|place| !seed.wrapping_mul(place)));
        let exponents = [0x0123_4567_89ab_cdef, 0x0f1e_2d3c_4b5a_6978].map(|seed| Number::of(&words(seed)));
        let all = Exponents::new(exponents.each_ref(), 64 * len);
        let bit = |words: &[u64], place: usize| words[place / 64] >> (place % 64) & 1;
        let width = DIGIT_BITS * all.count;
        assert!(64 * len <= width && 2 * all.count <= 64 * all.parts);
        for place in 0..2 * width {
            assert_eq!(bit(&all.words[..], place), bit(&exponents[place / width].words[..], place % width));
        }
    }
}
