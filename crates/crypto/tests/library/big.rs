//! Big numbers, beside the system's GMP.

use std::ffi::{c_int, c_void};

use fastrand::Rng;
use limbsmith_crypto::Error;
use limbsmith_crypto::big::{Choice, MAX_BITS, Modulus, Number, pow_pair};
use limbsmith_crypto::provider::Primitive;

use crate::support::{is_full, on_each_path};

/// `mpz_t`.
#[repr(C)]
struct Integer(c_int, c_int, *mut c_void);

type Binary = unsafe extern "C" fn(&mut Integer, &Integer, &Integer);

#[link(name = "gmp")]
#[rustfmt::skip]
unsafe extern "C" {
    fn __gmpz_init(out: &mut Integer);
    fn __gmpz_clear(integer: &mut Integer);
    fn __gmpz_import(out: &mut Integer, count: usize, order: c_int, size: usize, endian: c_int, nails: usize, words: *const u64);
    fn __gmpz_cmp(a: &Integer, b: &Integer) -> c_int;
    fn __gmpz_add(out: &mut Integer, a: &Integer, b: &Integer);
    fn __gmpz_sub(out: &mut Integer, a: &Integer, b: &Integer);
    fn __gmpz_mul(out: &mut Integer, a: &Integer, b: &Integer);
    fn __gmpz_mod(out: &mut Integer, a: &Integer, modulus: &Integer);
    fn __gmpz_invert(out: &mut Integer, a: &Integer, modulus: &Integer) -> c_int;
    fn __gmpz_powm(out: &mut Integer, base: &Integer, exponent: &Integer, modulus: &Integer);
}

impl Integer {
    fn new(words: &[u64]) -> Self {
        let mut integer = Self(0, 0, std::ptr::null_mut());
        // SAFETY: it is set up before it is written, and the words are there.
        unsafe {
            __gmpz_init(&mut integer);
            __gmpz_import(&mut integer, words.len(), -1, 8, 0, 0, words.as_ptr());
        }
        integer
    }

    fn of(number: &Number) -> Self {
        Self::new(number.words())
    }

    fn with(&self, operation: Binary, other: &Self) -> Self {
        let mut result = Self::new(&[]);
        // SAFETY: all are set up, and no test divides by 0.
        unsafe { operation(&mut result, self, other) };
        result
    }

    fn compare(&self, other: &Self) -> c_int {
        // SAFETY: as above.
        unsafe { __gmpz_cmp(self, other) }
    }

    fn is(&self, words: &[u64]) -> bool {
        self.compare(&Self::new(words)) == 0
    }

    fn power(base: &Number, exponent: &Number, modulus: &Number) -> Self {
        let mut result = Self::new(&[]);
        // SAFETY: as above.
        unsafe { __gmpz_powm(&mut result, &Self::of(base), &Self::of(exponent), &Self::of(modulus)) };
        result
    }

    fn inverse(&self, modulus: &Self) -> Option<Self> {
        let mut result = Self::new(&[]);
        // SAFETY: as above.
        (unsafe { __gmpz_invert(&mut result, self, modulus) } != 0).then_some(result)
    }
}

impl Drop for Integer {
    fn drop(&mut self) {
        // SAFETY: it was set up once.
        unsafe { __gmpz_clear(self) }
    }
}

/// Every length to 130 words, and some up to the limit.
fn lengths() -> impl Iterator<Item = usize> {
    (1..=130).chain([191, 255, 256])
}

/// Random words, all ones, or a mixture that makes carries run far.
fn number(rng: &mut Rng, len: usize) -> Number {
    let style = rng.u8(..4);
    let mut word = || match style {
        0 => u64::MAX,
        1 => [0, 1, u64::MAX, u64::MAX - 1, 1 << 63][rng.usize(..5)],
        _ => rng.u64(..),
    };
    Number::from_words(&Vec::from_iter((0..len).map(|_| word()))).unwrap()
}

/// An odd number that needs all its words. Its top one is often short.
fn odd(rng: &mut Rng, len: usize) -> Number {
    let mut words = number(rng, len).words().to_vec();
    words[len - 1] = (words[len - 1] | 1 << 63) >> [0, 0, 1, 2, 63, rng.u32(..64)][rng.usize(..6)];
    words[0] |= 1;
    Number::from_words(&words).unwrap()
}

fn at_each_length(rounds: usize, mut test: impl FnMut(&mut Rng, usize, &str)) {
    on_each_path(&[Primitive::Big], |path| {
        let mut rng = Rng::with_seed(9);
        for len in lengths() {
            (0..rounds).for_each(|round| test(&mut rng, len, &format!("{path}, {len} words, round {round}")));
        }
    });
}

#[test]
fn sums_comparisons_and_products_agree_with_gmp() {
    at_each_length(if is_full() { 40 } else { 4 }, |rng, len, case| {
        let other_len = [len, len, len - 1, rng.usize(..=len)][rng.usize(..4)];
        let (a, b) = (number(rng, len), number(rng, other_len));
        for (a, b) in [(&a, &b), (&b, &a), (&a, &a)] {
            let (x, y) = (Integer::of(a), Integer::of(b));
            let (sum, carry) = a.add(b);
            assert!(x.with(__gmpz_add, &y).is(&[sum.words(), &[u8::from(carry).into()]].concat()), "{case}");
            let (difference, borrow) = a.sub(b);
            let borrowed = Integer::new(&[&vec![0; len][..], &[u8::from(borrow).into()]].concat());
            assert!(x.with(__gmpz_sub, &y).with(__gmpz_add, &borrowed).is(difference.words()), "{case}");
            assert_eq!(bool::from(a.is_below(b)), x.compare(&y) < 0, "{case}");
            assert_eq!(bool::from(a.equals(b)), x.compare(&y) == 0, "{case}");

            let ((low, high), product) = (a.mul_wide(b), x.with(__gmpz_mul, &y));
            let whole = [low.words(), high.words()].concat();
            assert!(product.is(&whole), "{case}");
            let expected = if 64 * whole.len() <= MAX_BITS { Ok(whole) } else { Err(Error::TooLong) };
            let found = if std::ptr::eq(a, b) { a.square() } else { a.mul(b) };
            assert_eq!(found.map(|product| product.words().to_vec()), expected, "{case}");
        }
    });
}

#[test]
fn modular_arithmetic_agrees_with_gmp() {
    at_each_length(if is_full() { 10 } else { 1 }, |rng, len, case| {
        let n = odd(rng, len);
        let other_len = rng.usize(..=(3 * len).min(MAX_BITS / 64));
        let (modulus, a, b) = (Modulus::new(&n).unwrap(), number(rng, len), number(rng, other_len));
        assert_eq!((modulus.bits(), modulus.number().words()), (n.bits_vartime(), n.words()), "{case}");
        let [n, x, y] = [&n, &a, &b].map(Integer::of);
        let check = |found: Number, expected: &Integer, what: &str| {
            assert!(
                found.words().len() == len && expected.with(__gmpz_mod, &n).is(found.words()),
                "{what}: {case}"
            );
        };
        check(modulus.reduce(&a), &x, "reduce");
        check(modulus.reduce(&b), &y, "reduce");
        let (u, v) = (modulus.enter(&a), modulus.enter(&b));
        check(modulus.leave(&modulus.add(&u, &v)), &x.with(__gmpz_add, &y), "add");
        check(modulus.leave(&modulus.sub(&u, &v)), &x.with(__gmpz_sub, &y), "sub");
        check(modulus.leave(&modulus.mul(&u, &v)), &x.with(__gmpz_mul, &y), "mul");
        check(modulus.leave(&modulus.square(&u)), &x.with(__gmpz_mul, &x), "square");
        let ((inverse, exists), expected) = (modulus.invert(&b), y.inverse(&n));
        assert_eq!(bool::from(exists), expected.is_some(), "{case}");
        check(inverse, &expected.unwrap_or(Integer::new(&[])), "invert");
    });
}

#[test]
fn powers_agree_with_gmp() {
    at_each_length(1, |rng, len, case| {
        // Long exponents take the same steps more often, and only short moduli make them quick.
        let exponent_len = if is_full() || len <= 16 { len } else { 1 };
        let (n, base, exponent) = (odd(rng, len), number(rng, len), number(rng, exponent_len));
        let (modulus, expected) = (Modulus::new(&n).unwrap(), Integer::power(&base, &exponent, &n));
        assert!(expected.is(modulus.pow(&base, &exponent).words()), "{case}");
        assert!(expected.is(modulus.pow_vartime(&base, &exponent).words()), "{case}");
    });
}

#[test]
fn pairs_of_powers_and_exponents_of_any_length_agree_with_gmp() {
    on_each_path(&[Primitive::Big], |path| {
        let mut rng = Rng::with_seed(3);
        for (lens, exponent_lens) in [
            ([16, 16], [16, 16]),
            ([9, 16], [3, 0]),
            ([16, 24], [1, 5]),
            ([32, 24], [6, 24]),
            ([1, 2], [256, 255]),
        ] {
            let jobs = [0, 1].map(|i| {
                (odd(&mut rng, lens[i]), number(&mut rng, 2 * lens[i]), number(&mut rng, exponent_lens[i]))
            });
            let moduli = jobs.each_ref().map(|job| Modulus::new(&job.0).unwrap());
            let powers = pow_pair([0, 1].map(|i| (&moduli[i], &jobs[i].1, &jobs[i].2)));
            for (((n, base, exponent), modulus), power) in jobs.iter().zip(&moduli).zip(powers) {
                assert!(Integer::power(base, exponent, n).is(power.words()), "{path}: {lens:?}");
                assert_eq!(modulus.pow_vartime(base, exponent).words(), power.words(), "{path}: {lens:?}");
            }
        }
    });
}

#[test]
fn small_numbers_have_their_powers_and_inverses() {
    on_each_path(&[Primitive::Big], |path| {
        for n in [1, 3, 9, 15, 17] {
            // The zeros on top are no part of the modulus.
            let modulus = Modulus::new(&Number::from_words(&[n, 0, 0]).unwrap()).unwrap();
            for a in 0..=n + 1 {
                let inverse = (0..n).find(|b| a * b % n == 1 % n);
                let (found, exists) = modulus.invert(&a.into());
                assert_eq!(
                    (found.words(), exists.into()),
                    (&[inverse.unwrap_or(0)][..], inverse.is_some()),
                    "{path}"
                );
                for exponent in [0, 1, 2, 31, 32, 33] {
                    let expected = [(0..exponent).fold(1 % n, |power, _| power * a % n)];
                    assert_eq!(modulus.pow(&a.into(), &exponent.into()).words(), expected, "{path}");
                    assert_eq!(modulus.pow_vartime(&a.into(), &exponent.into()).words(), expected, "{path}");
                }
            }
        }
    });
}

#[test]
fn bytes_come_back_and_say_whether_they_fit() {
    let bytes = Vec::from_iter(1..=20);
    for len in 0..=bytes.len() {
        let number = Number::from_be_bytes(&bytes[..len]).unwrap();
        assert_eq!(
            (number.words().len(), number.bits_vartime()),
            (len.div_ceil(8), (8 * len).saturating_sub(7))
        );
        for room in 0..=30 {
            let mut out = vec![0xff; room];
            assert_eq!(bool::from(number.to_be_bytes(&mut out)), room >= len);
            assert_eq!(out, [&[0; 30], &bytes[..len]].concat()[30 + len - room..]);
        }
    }
}

#[test]
fn a_choice_is_our_own_type_with_the_logic_of_bool() {
    assert!(std::any::type_name::<Choice>().starts_with("limbsmith_crypto::"));
    let choice = |bit: bool| Number::from(u64::from(bit)).equals(&1.into());
    for (a, b) in [(false, false), (false, true), (true, false), (true, true)] {
        let (x, y) = (choice(a), choice(b));
        let (found, expected) = ([!x, x & y, x | y, x ^ y], [!a, a & b, a | b, a ^ b]);
        assert_eq!((found.map(bool::from), found.map(u8::from)), (expected, expected.map(u8::from)));
        assert_eq!(format!("{x:?}"), "Choice { .. }");
    }
}

#[test]
fn even_and_oversized_moduli_are_errors() {
    for words in [&[][..], &[0], &[2], &[0, 1], &[u64::MAX - 1; 256]] {
        assert_eq!(Modulus::new(&Number::from_words(words).unwrap()).unwrap_err(), Error::EvenModulus);
    }
    assert_eq!(Number::from_words(&[1; MAX_BITS / 64 + 1]).unwrap_err(), Error::TooLong);
    assert_eq!(Number::from_be_bytes(&[1; MAX_BITS / 8 + 1]).unwrap_err(), Error::TooLong);
    let modulus = Modulus::new(&Number::from(0x1235)).unwrap();
    let shown = format!("{:?}", (&modulus, modulus.number(), modulus.enter(&1.into())));
    assert_eq!(shown, "(Modulus { bits: 13, .. }, Number { .. }, Residue { .. })");
}
