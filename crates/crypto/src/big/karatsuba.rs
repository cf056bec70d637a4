//! Karatsuba's multiplication, over the proved schoolbook products.

use super::programs::{self, BLOCK, MAX_WORDS, Sign, padded};
use crate::secret::Secret;

/// The words from which three products of half the length, with their sums, are faster than four.
pub(super) const THRESHOLD: usize = 64;

/// Writes `a · b`, for whole blocks. It squares if they are one slice.
pub(super) fn multiply(out: &mut [u64], a: &[u64], b: &[u64]) {
    let is_square = core::ptr::eq(a, b);
    if a.len() != b.len() || a.len() < THRESHOLD {
        return if is_square { programs::square(out, a) } else { programs::multiply(out, a, b) };
    }
    let half = padded(a.len() / 2);
    let ((a_low, a_high), (b_low, b_high)) = (a.split_at(half), b.split_at(half));
    let (low, high) = out.split_at_mut(2 * half);
    multiply(low, a_low, b_low);
    multiply(high, a_high, b_high);

    let mut sums = Secret::<[[u64; MAX_WORDS / 2]; 2]>::zero();
    let [a_sum, b_sum] = sums.each_mut().map(|sum| &mut sum[..half]);
    a_sum.copy_from_slice(a_low);
    b_sum.copy_from_slice(b_low);
    let (a_carry, b_carry) =
        (accumulate(Sign::Plus, a_sum, a_high, 1), accumulate(Sign::Plus, b_sum, b_high, 1));

    let mut middle = Secret::<[u64; MAX_WORDS + BLOCK]>::zero();
    let middle = &mut middle[..2 * half + BLOCK];
    multiply(&mut middle[..2 * half], a_sum, if is_square { a_sum } else { b_sum });
    middle[2 * half] = a_carry & b_carry;
    accumulate(Sign::Plus, &mut middle[half..], b_sum, a_carry);
    accumulate(Sign::Plus, &mut middle[half..], a_sum, b_carry);
    accumulate(Sign::Minus, middle, low, 1);
    accumulate(Sign::Minus, middle, high, 1);
    accumulate(Sign::Plus, &mut out[half..], middle, 1);
}

/// Adds or subtracts `a · factor`, where `a` may be the shorter, and gives the carry.
fn accumulate(sign: Sign, sum: &mut [u64], a: &[u64], factor: u64) -> u64 {
    static ZEROS: [u64; MAX_WORDS / 2] = [0; MAX_WORDS / 2];
    let (beside, above) = sum.split_at_mut(a.len());
    let carry = programs::scaled(sign, beside, 0, a, factor);
    programs::scaled(sign, above, carry, &ZEROS[..above.len()], 0)
}
