//! Splits a public scalar of secp256k1 into two odd halves, after Gallant, Lambert and Vanstone.
//!
//! The pairs (x, y) with x + lambda·y = 0 modulo n are a lattice, which has the short basis (A, -B) and (A + B, A).
//! The halves are what is left of (k, 0) once a nearby pair is taken away.

use crate::field::Element;
use crate::generated::secp256k1_scalar::Field;

type Scalar = Element<Field>;

const A: u128 = 0x3086d221a7d46bcde86c90e49284eb15;
const B: u128 = 0xe4437ed6010e88286f547fa90abfe4c3;

/// k is `±(first ± lambda·second)` modulo n.
pub(super) struct Split {
    /// Odd, and below 2^130.
    pub(super) halves: [[u64; 3]; 2],
    /// Whether the outer sign is minus, and the inner one.
    pub(super) negations: [u64; 2],
}

fn high_product(x: u128, y: u128) -> u128 {
    let [(x1, x0), (y1, y0)] = [x, y].map(|z| (z >> 64, z & u128::from(u64::MAX)));
    let middle = x1 * y0 + ((x0 * y0) >> 64);
    x1 * y1 + (middle >> 64) + ((x0 * y1 + (middle & u128::from(u64::MAX))) >> 64)
}

fn scalar(high: u128, low: u128) -> Scalar {
    let mut bytes = [0; 32];
    bytes[..16].copy_from_slice(&high.to_be_bytes());
    bytes[16..].copy_from_slice(&low.to_be_bytes());
    Element::from_bytes_be(&bytes).0
}

/// The magnitude of a residue that is near 0, and whether it is negative.
fn signed(half: Scalar) -> ([u64; 3], bool) {
    let is_negative = half.to_bytes_be()[0] != 0;
    let bytes = if is_negative { -half } else { half }.to_bytes_be();
    ([3, 2, 1].map(|i| u64::from_be_bytes(bytes.as_chunks().0[i])), is_negative)
}

pub(super) fn split_vartime(k: &[u64; 4]) -> Split {
    let [low, high] = [0, 2].map(|i| u128::from(k[i]) | (u128::from(k[i + 1]) << 64));
    // The coordinates of (k, 0) are k·A/n and k·B/n. These are within 1.5 and 3.1 of them, so each half is below
    // 1.5·A + 3.1·(A + B). As A and B are odd, the low bits that are chosen here make both halves odd.
    let (c1, c2) = (high_product(high, A), high_product(high, B));
    let (c1, c2) = (scalar(0, c1 + (!(c1 ^ low) & 1)), scalar(0, c2 + ((c2 ^ low) & 1)));
    let (a, b) = (scalar(0, A), scalar(0, B));
    let (first, outer) = signed(scalar(high, low) - c1 * a - c2 * (a + b));
    let (second, is_negative) = signed(c1 * b - c2 * a);
    Split { halves: [first, second], negations: [outer.into(), (outer != is_negative).into()] }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ec::group::{Group, Projective, Secp256k1};
    use crate::field::on_path;
    use crate::secret::Flat;

    fn join(low: u64, high: u64) -> u128 {
        u128::from(low) | (u128::from(high) << 64)
    }

    /// What a split stands for.
    fn total(split: &Split) -> [u64; 4] {
        let lambda = scalar(0x5363ad4cc05c30e0a5261c028812645a, 0x122e22ea20816678df02967c1b23bd72);
        let negate = |x: Scalar, sign: u64| if sign == 1 { -x } else { x };
        let [first, second] = split.halves.map(|half| scalar(half[2].into(), join(half[0], half[1])));
        let bytes =
            negate(first + negate(lambda * second, split.negations[1]), split.negations[0]).to_bytes_be();
        [3, 2, 1, 0].map(|i| u64::from_be_bytes(bytes.as_chunks().0[i]))
    }

    #[test]
    fn the_halves_are_short_and_odd_and_add_up() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let mut k = [(); 4].map(|()| [0, u64::MAX, rng.u64(..), rng.u64(..)][rng.usize(..4)]);
            k[2] = k[2].min(u64::MAX - 2);
            let split = split_vartime(&k);
            assert!(split.halves.iter().all(|half| half[0] % 2 == 1 && half[2] < 4), "{k:x?}");
            assert_eq!(total(&split), k);
        }
    }

    /// If the halves of 0 gain twice the last digit, that digit's term equals the sum before it.
    #[test]
    fn equal_points_make_the_program_start_again() {
        let mut split = split_vartime(&[0; 4]);
        let low = &mut split.halves[1][0];
        *low = *low + 64 - 2 * (*low % 64);
        let (k, Split { halves: [first, second], negations }) = (total(&split), &split);

        let affine = |[x, y, z]: Projective<Secp256k1>| [x * z.invert(), y * z.invert()];
        let generator = affine(*Secp256k1::multiply_generator(&[1, 0, 0, 0]));
        let mut product = Projective::<Secp256k1>::ZERO;
        let (out, point) = (product.as_mut_ptr().cast(), generator.as_ptr().cast());
        // SAFETY: an array of elements is their limbs end to end, and the processor can run the path.
        unsafe {
            on_path!(
                SECP256K1,
                secp256k1_points::combine_split_vartime(out, &[0; 4], &k, point, first, second, negations)
            );
        }
        let expected = affine(*Secp256k1::multiply_generator(&k)).map(|x| x.to_bytes_be());
        assert_ne!(expected, [[0; 32]; 2]);
        assert_eq!(affine(product).map(|x| x.to_bytes_be()), expected);
    }
}
