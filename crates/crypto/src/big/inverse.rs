//! Inversion in constant time, by the division steps of Bernstein and Yang.
//!
//! The steps take `f` and `g` from the modulus and the number to their greatest common divisor, up to its sign, and 0.
//! Modulo the modulus, `f` is always `d` times the number, and `g` is `e` times it.

use core::hint::black_box;

use subtle::{Choice, ConstantTimeEq};

use super::programs::MAX_WORDS;
use crate::secret::Secret;

/// The bits in a limb, and the steps in a batch. The top limb of a number has a sign.
const BITS: usize = 62;
const MASK: i64 = (1 << BITS) - 1;

/// Enough limbs for twice a modulus of so many bits.
const fn limbs(bits: usize) -> usize {
    bits / BITS + 1
}

/// What a batch does to `f` and to `g`, times `2^BITS`.
type Matrix = [[i64; 2]; 2];

/// Replaces `a`, which is below `n`, by its inverse or else by 0. `k` is `-1 / n` modulo 2^64.
pub(super) fn invert(a: &mut [u64], n: &[u64], k: u64, bits: usize) -> Choice {
    let mut room = Secret::<[[u64; limbs(64 * MAX_WORDS)]; 5]>::zero();
    let [f, g, d, e, modulus] = room.each_mut().map(|number| &mut number[..limbs(bits)]);
    recut(modulus, BITS, n, 64);
    recut(g, BITS, a, 64);
    f.copy_from_slice(modulus);
    e[0] = 1;

    // Theorem 11.2 of "Fast constant-time gcd computation and modular inversion" bounds the steps.
    let mut delta = 1;
    for _ in 0..((49 * bits + 80) / 17).div_ceil(BITS) {
        let matrix = batch(&mut delta, f[0] as i64, g[0] as i64);
        apply(matrix, f, g, |_, _| 0);
        // Adding the modulus to those that are negative keeps `d` and `e` between -2n and n.
        let signs = [sign(d), sign(e)];
        let multiples = matrix.map(|[u, v]| {
            let lift = (u & signs[0]) + (v & signs[1]);
            let low = u.wrapping_mul(d[0] as i64).wrapping_add(v.wrapping_mul(e[0] as i64));
            lift - (lift.wrapping_sub(low.wrapping_mul(k as i64)) & MASK)
        });
        apply(matrix, d, e, |row, limb| product(multiples[row], modulus[limb] as i64));
    }

    let is_negative = sign(f);
    adjust(f, is_negative, 0, modulus);
    let exists = black_box(f[1..].iter().fold(f[0] ^ 1, |all, limb| all | limb)).ct_eq(&0);
    adjust(d, 0, sign(d), modulus);
    adjust(d, is_negative, 0, modulus);
    adjust(d, 0, sign(d), modulus);
    recut(a, 64, d, BITS);
    let mask = u64::from(exists.unwrap_u8()).wrapping_neg();
    a.iter_mut().for_each(|word| *word &= mask);
    exists
}

/// Runs steps on the lowest limbs. `black_box` keeps the compiler from turning a mask into a branch.
fn batch(delta: &mut i64, f: i64, g: i64) -> Matrix {
    let (mut upper, mut lower) = ([1, 0, f], [0, 1, g]);
    for _ in 0..BITS {
        let [is_odd, is_positive] = [-(lower[2] & 1), delta.wrapping_neg() >> 63].map(black_box);
        let swaps = is_odd & is_positive;
        for (upper, lower) in upper.iter_mut().zip(&mut lower) {
            *lower = lower.wrapping_add((*upper ^ is_positive).wrapping_sub(is_positive) & is_odd);
            *upper = upper.wrapping_add(*lower & swaps);
        }
        *delta = (*delta ^ swaps) - swaps + 1;
        (upper[0], upper[1], lower[2]) = (upper[0] << 1, upper[1] << 1, lower[2] >> 1);
    }
    [[upper[0], upper[1]], [lower[0], lower[1]]]
}

fn product(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

/// Multiplies two numbers by a matrix, adds `extra` to each limb of each, and drops their lowest limbs, which are then 0.
fn apply(matrix: Matrix, x: &mut [u64], y: &mut [u64], extra: impl Fn(usize, usize) -> i128) {
    let mut sums = [0; 2];
    for limb in 0..x.len() {
        for (row, [u, v]) in matrix.into_iter().enumerate() {
            sums[row] += product(u, x[limb] as i64) + product(v, y[limb] as i64) + extra(row, limb);
        }
        if limb > 0 {
            [x[limb - 1], y[limb - 1]] = sums.map(|sum| (sum as i64 & MASK) as u64);
        }
        sums = sums.map(|sum| sum >> BITS);
    }
    [x[x.len() - 1], y[x.len() - 1]] = sums.map(|sum| sum as u64);
}

/// All ones if a number is negative.
fn sign(number: &[u64]) -> i64 {
    black_box(number[number.len() - 1] as i64 >> 63)
}

/// Negates a number if the first mask is set, and adds the modulus if the second is.
fn adjust(number: &mut [u64], negates: i64, adds: i64, modulus: &[u64]) {
    let (top, mut carry) = (number.len() - 1, 0);
    for (index, (limb, &addend)) in number.iter_mut().zip(modulus).enumerate() {
        let sum = carry + ((*limb as i64 ^ negates) - negates) + (addend as i64 & adds);
        (*limb, carry) = (if index == top { sum } else { sum & MASK } as u64, sum >> BITS);
    }
}

/// Cuts a natural number with digits of one width into digits of another.
fn recut(out: &mut [u64], to: usize, digits: &[u64], from: usize) {
    let (mut digits, mut held, mut bits) = (digits.iter(), 0u128, 0);
    for digit in out {
        while bits < to {
            held |= u128::from(digits.next().copied().unwrap_or(0)) << bits;
            bits += from;
        }
        *digit = held as u64 & u64::MAX >> (64 - to);
        (held, bits) = (held >> to, bits - to);
    }
}
