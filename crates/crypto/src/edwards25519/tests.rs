//! What the proved programs are given, on scalars that no digest would reach.

use fastrand::Rng;

use super::*;

fn scalar(number: &Words) -> Scalar {
    Scalar::from_bytes(&bytes(number)).0
}

/// Random ones of every length, powers of two, and those near simple fractions of the curve's order.
fn scalars() -> Vec<Words> {
    let mut rng = Rng::with_seed(1);
    let mut all = vec![Scalar::zero(), -Scalar::one()];
    for length in 0..256 {
        let power = scalar(&from_fn(|i| u64::from(i == length / 64) << (length % 64)));
        let below = words(&(power - Scalar::one()).to_bytes());
        let short = scalar(&below.map(|word| word & rng.u64(..)));
        all.extend([power, -power, scalar(&below), short, scalar(&from_fn(|_| rng.u64(..)))]);
        for divisor in [9, 10, 16, rng.u64(9..1000), rng.u64(9..)].map(u128::from) {
            let (mut quotient, mut rest) = (halves::ORDER, 0);
            for word in quotient.iter_mut().rev() {
                let dividend = rest << 64 | u128::from(*word);
                (*word, rest) = ((dividend / divisor) as u64, dividend % divisor);
            }
            all.extend([scalar(&quotient) + short, scalar(&quotient) - short]);
        }
    }
    all.iter().map(|scalar| words(&scalar.to_bytes())).collect()
}

#[test]
fn a_ratio_is_the_scalar_modulo_the_order_of_the_curve() {
    assert!(bool::from(scalar(&halves::ORDER).is_zero()));
    for k in scalars() {
        let halves::Ratio { u, v, is_negative } = halves::ratio(k);
        assert!(u[0] % 2 == 1 && u[3] < 1 << 8 && v[3] < 1 << 62, "{k:x?}");
        let (signed, low) = if is_negative { (-scalar(&v), v[0].wrapping_neg()) } else { (scalar(&v), v[0]) };
        assert_eq!((scalar(&u) * scalar(&k)).to_bytes(), signed.to_bytes(), "{k:x?}");
        assert_eq!(u[0].wrapping_mul(k[0]) % 8, low % 8, "{k:x?}");
    }
}

#[test]
fn a_ratio_of_a_random_scalar_is_short() {
    let mut rng = Rng::with_seed(2);
    let length = |_| {
        let ratio = halves::ratio(words(&scalar(&from_fn(|_| rng.u64(..))).to_bytes()));
        assert_eq!((ratio.u[3], ratio.v[3]), (0, 0));
        192 - (ratio.u[2] | ratio.v[2]).leading_zeros()
    };
    assert!((0..1000).map(length).sum::<u32>() < 130 * 1000);
}

#[test]
fn signed_digits_sum_to_their_number() {
    for (number, width) in scalars().into_iter().flat_map(|number| [(number, 4), (number, 8)]) {
        let (mut sum, mut free) = (Scalar::zero(), 0);
        signed_digits(&number, width, |position, code| {
            assert!(position >= free && (1..=1 << (width - 1)).contains(&u32::from(code)));
            let power = scalar(&from_fn(|i| u64::from(i == position / 64) << (position % 64)));
            let term = power * scalar(&[u64::from(code - 1) | 1, 0, 0, 0]);
            (sum, free) = (if code % 2 == 1 { sum + term } else { sum - term }, position + width);
        });
        assert_eq!(words(&sum.to_bytes()), number);
    }
}

#[test]
fn the_equation_holds_for_extreme_scalars() {
    let [secret, nonce] = [[3, 1, 4, 1], [5, 9, 2, 6]].map(|number| scalar(&number));
    let (a, r) = (Point::base(&secret), Point::base(&nonce));
    for k in scalars().iter().step_by(7).map(scalar) {
        let s = nonce + k * secret;
        assert!(balances_vartime(&s, &r, &k, &a));
        assert!(!balances_vartime(&(s + Scalar::one()), &r, &k, &a));
    }
}

/// Adding the point of order 2 negates both coordinates.
#[test]
fn the_equation_is_not_multiplied_by_the_cofactor() {
    let [secret, nonce] = [[3, 1, 4, 1], [5, 9, 2, 6]].map(|number| scalar(&number));
    let (a, r) = (Point::base(&secret), Point::base(&nonce));
    let moved = |point: &Point| Point { x: -point.x, y: -point.y };
    for number in scalars().iter().step_by(11) {
        let (k, is_odd) = (scalar(number), number[0] % 2 == 1);
        let s = nonce + k * secret;
        assert!(!balances_vartime(&s, &moved(&r), &k, &a));
        assert_eq!(balances_vartime(&s, &r, &k, &moved(&a)), !is_odd);
        assert_eq!(balances_vartime(&s, &moved(&r), &k, &moved(&a)), is_odd);
    }
}
