//! The exceptional cases of the maps, which no known message reaches.

use subtle::{Choice, ConstantTimeEq};

use super::arithmetic::Arithmetic;
use super::swift_ec::Symbol;
use super::weierstrass::{Affine, Equation, Jacobian, Swu};
use super::{Point, curves, edwards, g1};
use crate::field::Element;

fn is_infinity(point: &Point) -> bool {
    point.x().iter().chain(point.y()).all(|&byte| byte == 0)
}

fn affine<F: Arithmetic>(point: &Point) -> Affine<F> {
    let [x, y] = [point.x(), point.y()].map(|coordinate| {
        let mut bytes = Element::<F>::zero().to_bytes_be();
        bytes.as_mut().copy_from_slice(coordinate);
        Element::from_bytes_be(&bytes).0
    });
    Affine { x, y }
}

fn is_on<F: Arithmetic>(curve: &Equation<F>, Affine { x, y }: Affine<F>) -> bool {
    y.square().ct_eq(&curve.scaled(x, Element::one())).into()
}

/// `curve` is the one that the suite ends on. Returns infinity, compressed.
fn exceptions_of<F: Arithmetic>(suite: &Swu<F>, curve: &Equation<F>) -> Vec<u8> {
    // Both make the map's denominator 0.
    for u in [Element::zero(), suite.root_of_minus_z.get().invert()] {
        assert!(is_on(curve, affine(&suite.encode(u))));
    }

    // The sum of a point and itself is on the tangent.
    let u = Element::from_u64(5);
    let (once, twice) = (affine::<F>(&suite.encode(u)), affine::<F>(&suite.sum(&[u, u])));
    let slope = (Element::from_u64(3) * once.x.square() + curve.a) * (once.y + once.y).invert();
    assert!(bool::from(twice.x.ct_eq(&(slope.square() - once.x - once.x))));
    assert!(bool::from(twice.y.ct_eq(&(slope * (once.x - twice.x) - once.y))));

    let nothing = suite.sum(&[u, -u]);
    assert!(is_infinity(&nothing));
    nothing.compressed().to_vec()
}

#[test]
fn poles_equal_points_and_opposite_points() {
    use curves::*;
    assert_eq!(exceptions_of(&P256, &Equation::new(&P256.equation)), [0; 33]);
    assert_eq!(exceptions_of(&P384, &Equation::new(&P384.equation)), [0; 49]);
    assert_eq!(exceptions_of(&P521, &Equation::new(&P521.equation)), [0; 67]);
    assert_eq!(exceptions_of(&SECP256K1, &Equation::new(&SWIFT_SECP256K1.equation)), [0; 33]);
    assert_eq!(exceptions_of(&G1, &Equation::new(&SWIFT_G1.equation)), [&[0xc0], &[0; 47][..]].concat());
}

#[test]
fn a_point_of_order_three_is_cleared() {
    let point = Jacobian { x: Element::zero(), y: Element::from_u64(2), z: Element::one() };
    assert!(bool::from(g1::clear_cofactor(point).z.is_zero()));
}

#[test]
fn zero_gives_the_identity_of_edwards25519() {
    let point = edwards::finish(edwards::map(Element::zero()));
    assert_eq!((point.x(), point.compressed()), (&[0; 32][..], &[&[1], &[0; 31][..]].concat()[..]));
}

#[test]
fn a_pole_of_swift_ec_gives_infinity() {
    fn poles<F: Arithmetic>() -> [[Element<F>; 2]; 2] {
        [[Element::zero(), Element::one()], [Element::one(), Element::zero()]]
    }
    for (symbol, is_odd) in [(Symbol::DivisionSteps, Choice::from(1)), (Symbol::Power, Choice::from(0))] {
        assert!(
            poles().iter().all(|pole| is_infinity(&curves::SWIFT_SECP256K1.encode(pole, is_odd, symbol)))
        );
        assert!(poles().iter().all(|pole| is_infinity(&curves::SWIFT_G1.encode(pole, is_odd, symbol))));
    }
}
