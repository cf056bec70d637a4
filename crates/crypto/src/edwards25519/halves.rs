//! Writes a scalar as a ratio of two numbers of half its length, by Euclid's algorithm. The time depends on it.

use super::Words;

/// The number of the curve's points: 8 times the order of its base point.
pub(super) const ORDER: Words = [0xc09318d2e7ae9f68, 0xa6f7cef517bce6b2, 0, 1 << 63];

/// u*k = v modulo [`ORDER`], or -v if `is_negative`. u is odd and below 2^200, and v is below 2^254.
pub(super) struct Ratio {
    pub(super) u: Words,
    pub(super) v: Words,
    pub(super) is_negative: bool,
}

/// For k below 2^253. Both numbers have about 128 bits, unless k is close to a simple fraction of the order.
pub(super) fn ratio(k: Words) -> Ratio {
    // t[1]*k = r[1] and t[0]*k = -r[0], or both with the other sign. Always r[0]*t[1] + r[1]*t[0] = ORDER.
    let (mut r, mut t, mut is_negative) = ([ORDER, k], [[0; 4], [1, 0, 0, 0]], false);
    while bits(&r[1]) > 128 {
        let shift = bits(&r[0]) - 64;
        let [[a, b], [c, d]] =
            steps(top(&r[0], shift), top(&r[1], shift), 1 << 128usize.saturating_sub(shift).min(63));
        if b > 0 {
            r = [sum(a, &r[0], -b, &r[1]), sum(-c, &r[0], d, &r[1])];
            t = [sum(a, &t[0], b, &t[1]), sum(c, &t[0], d, &t[1])];
        } else {
            // The leading words do not tell the quotient, so this takes one bit of it.
            let shift = (bits(&r[0]) - bits(&r[1])).saturating_sub(1);
            r[0] = sum(1, &r[0], -1, &shifted(&r[1], shift));
            t[0] = sum(1, &t[0], 1, &shifted(&t[1], shift));
        }
        if r[0].iter().rev().lt(r[1].iter().rev()) {
            (r, t, is_negative) = ([r[1], r[0]], [t[1], t[0]], !is_negative);
        }
    }
    // The two factors have no common divisor, so one is odd.
    let pick = (t[1][0] % 2) as usize;
    Ratio { u: t[pick], v: r[pick], is_negative: is_negative != (pick == 0) }
}

/// Lehmer's steps on the leading words, until one is below `goal`. They end with a*x - b*y and d*y - c*x.
///
/// No remainder falls below 2^32, so the factors stay under that, and the lower words cannot make either negative.
fn steps(mut x: u64, mut y: u64, goal: u64) -> [[i128; 2]; 2] {
    const LEAST: u64 = 1 << 32;
    let ([mut a, mut b], [mut c, mut d]) = ([1, 0], [0, 1]);
    let goal = goal.max(LEAST);
    while y >= goal && x % y >= LEAST {
        (x, a, b) = (x % y, a + x / y * c, b + x / y * d);
        if x < goal || y % x < LEAST {
            break;
        }
        (y, c, d) = (y % x, c + y / x * a, d + y / x * b);
    }
    [[a, b], [c, d]].map(|row| row.map(i128::from))
}

fn bits(n: &Words) -> usize {
    n.iter().rposition(|&word| word != 0).map_or(0, |i| 64 * i + 64 - n[i].leading_zeros() as usize)
}

/// The 64 bits from bit `shift` on.
fn top(n: &Words, shift: usize) -> u64 {
    let high = n.get(shift / 64 + 1).copied().unwrap_or(0);
    ((u128::from(high) << 64 | u128::from(n[shift / 64])) >> (shift % 64)) as u64
}

fn shifted(n: &Words, shift: usize) -> Words {
    let moved = core::array::from_fn(|i| i.checked_sub(shift / 64).map_or(0, |from| n[from]));
    sum(1 << (shift % 64), &moved, 0, &moved)
}

/// a*x + b*y, which must fit.
#[inline]
fn sum(a: i128, x: &Words, b: i128, y: &Words) -> Words {
    let mut carry = 0;
    let words = core::array::from_fn(|i| {
        let total = carry + a * i128::from(x[i]) + b * i128::from(y[i]);
        carry = total >> 64;
        total as u64
    });
    debug_assert_eq!(carry, 0);
    words
}
