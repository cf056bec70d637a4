//! Uses fields only through the traits of `ff`. It checks their identities, and prints a line of values for
//! each field, which the caller compares with big integers. The caller adds `main`.

use core::convert::Infallible;

use ff::{BatchInverter, PrimeField};

/// Gives the bytes 255, 254 and so on.
struct Countdown;

impl rand_core::TryRng for Countdown {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        unreachable!("a field asks for bytes")
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        unreachable!("a field asks for bytes")
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.iter_mut().zip((0..=255).rev()).for_each(|(byte, value)| *byte = value);
        Ok(())
    }
}

fn hex<F: PrimeField>(x: F) -> String {
    x.to_repr().as_ref().iter().rev().fold("0x".into(), |text, byte| format!("{text}{byte:02x}"))
}

/// The four cases of `sqrt_ratio`, and what follows from them.
fn check_roots<F: PrimeField>(x: F, div: F) {
    let ratio = |num: F, div: F| {
        let (is_square, root) = F::sqrt_ratio(&num, &div);
        (bool::from(is_square), root.square())
    };
    let (square, other) = (x.square(), x.square() * F::MULTIPLICATIVE_GENERATOR);
    assert_eq!(ratio(square * div, div), (true, square));
    assert_eq!([ratio(F::ZERO, div), ratio(F::ZERO, F::ZERO)], [(true, F::ZERO); 2]);
    assert_eq!(ratio(x, F::ZERO), (false, F::ZERO));
    assert_eq!(ratio(other * div, div), (false, other * F::ROOT_OF_UNITY));
    assert_eq!(square.sqrt().unwrap().square(), square);
    assert!(bool::from(other.sqrt().is_none() & !other.sqrt_alt().0));
}

fn exercise<F: PrimeField>() {
    assert_eq!(F::TWO_INV.double(), F::ONE);
    assert_eq!(F::ROOT_OF_UNITY * F::ROOT_OF_UNITY_INV, F::ONE);
    assert_eq!((1..F::S).fold(F::ROOT_OF_UNITY, |x, _| x.square()), -F::ONE);
    assert_eq!(F::ZERO.sqrt().unwrap(), F::ZERO);
    assert!(bool::from(F::ZERO.invert().is_none() & F::ZERO.is_zero() & !F::ONE.is_zero()));

    let mut modulus = (-F::ONE).to_repr();
    modulus.as_mut()[0] += 1;
    assert!(bool::from(F::from_repr(modulus).is_none()));
    assert_eq!(F::from_repr(Default::default()).unwrap(), F::ZERO);

    let units = [F::ONE, -F::ONE, F::TWO_INV, F::DELTA, F::ROOT_OF_UNITY, F::MULTIPLICATIVE_GENERATOR];
    let mut inverses = units;
    BatchInverter::invert_with_external_scratch(&mut inverses, &mut [F::ZERO; 6]);
    for (x, inverse) in units.into_iter().zip(inverses) {
        assert_eq!([x.invert().unwrap(), x * inverse], [inverse, F::ONE]);
        assert_eq!(F::from_repr(x.to_repr()).unwrap(), x);
        assert_eq!(x.is_odd().unwrap_u8(), x.to_repr().as_ref()[0] % 2);
        check_roots(x, F::MULTIPLICATIVE_GENERATOR);
    }

    let elements = [
        F::MULTIPLICATIVE_GENERATOR,
        F::ROOT_OF_UNITY,
        F::DELTA,
        F::from(u64::MAX - 1),
        F::from_u128(u128::MAX - 1),
        F::from(5).pow([3, 1]),
        F::random(&mut Countdown),
    ];
    println!("{} {} {} {} {}", F::MODULUS, F::NUM_BITS, F::CAPACITY, F::S, elements.map(hex).join(" "));
}
