//! The suites of edwards25519: Elligator 2 on Curve25519, and the rational map from there.

use subtle::ConstantTimeEq;

use super::arithmetic::{Arithmetic, Constant, number, with_parity};
use super::expand::{Input, Uniformity};
use super::point::{Compression, Point};
use crate::Error;
use crate::generated::curve25519::Field;

type Element = crate::field::Element<Field>;

/// Curve25519 is y² = g(x) = x³ + A·x² + x.
const A: Constant<[u8; 32]> = number("486662");
/// edwards25519 is y² − x² = 1 + D·x²·y².
const D: Constant<[u8; 32]> = number("0x52036cee2b6ffe738cc740797779e89800700a4d4141d8ab75eb4dca135978a3");
const ROOT_OF_MINUS_ONE: Constant<[u8; 32]> =
    number("0x2b8324804fc1df0b2b4d00993dfbd7a72f431806ad2fe478c4ee1b274a0ea0b0");
/// The even root of −(A + 2).
const SCALE: Constant<[u8; 32]> =
    number("0x0f26edf460a006bbd27b08dc03fc4f7ec5a1d3d14b7d1a82cc6e04aaff457e06");

/// The point (x/z, y/z).
#[derive(Clone, Copy)]
pub(super) struct Projective {
    x: Element,
    y: Element,
    z: Element,
}

pub(super) fn hash(input: &Input<'_>, uniformity: Uniformity) -> Result<Point, Error> {
    Ok(finish(match uniformity {
        Uniformity::Uniform => {
            let elements = input.elements::<Field, 2>()?;
            add(map(elements[0]), map(elements[1]))
        }
        Uniformity::NonUniform => map(input.elements::<Field, 1>()?[0]),
    }))
}

/// Multiplies by the cofactor, 8.
pub(super) fn finish(point: Projective) -> Point {
    let Projective { x, y, z } = (0..3).fold(point, |point, _| add(point, point));
    let inverse = z.invert();
    Point::new(x * inverse, y * inverse, Compression::Rfc8032)
}

/// The addition law, which has no exception.
fn add(p: Projective, q: Projective) -> Projective {
    let (xx, yy, zz) = (p.x * q.x, p.y * q.y, p.z * q.z);
    let (unit, term) = (zz.square(), D.get() * xx * yy);
    let (under_x, under_y) = (unit + term, unit - term);
    Projective {
        x: (p.x * q.y + p.y * q.x) * zz * under_y,
        y: (yy + xx) * zz * under_x,
        z: under_x * under_y,
    }
}

/// RFC 9380, section 6.8.2.
pub(super) fn map(u: Element) -> Projective {
    let ([n, d], y) = elligator(u);
    let (under_x, under_y) = (d * y, n + d);
    let (z, one) = (under_x * under_y, Element::one());
    // Where the rational map has no value, the point is the identity. Then x is 0 already.
    let is_pole = z.is_zero();
    Projective {
        x: SCALE.get() * n * under_y,
        y: Element::select(is_pole, &one, &((n - d) * under_x)),
        z: Element::select(is_pole, &one, &z),
    }
}

/// RFC 9380, section 6.7.1: a point of Curve25519, whose x is a fraction.
fn elligator(u: Element) -> ([Element; 2], Element) {
    let (a, i, one) = (A.get::<Field>(), ROOT_OF_MINUS_ONE.get::<Field>(), Element::one());
    let ratio = u * (u + u);
    // The first candidate is n/d, and g there is over/under. The second, and g there, are `ratio` times as large.
    let (n, d) = (-a, one + ratio);
    let (over, under) = (n * (n * (n + a * d) + d.square()), d.square() * d);

    // The square of `root` is off by a factor of ±1 if g is a square, and of ±i if not. (1 + i)² is 2i.
    let power = Field::root_power(&(over * under));
    let root = over * power;
    let is_first = (root * power * under).square().ct_eq(&one);
    let root = Element::select(is_first, &root, &(root * u * (one + i)));
    let factor = Element::select(is_first, &one, &ratio);
    let is_right = (root.square() * under).ct_eq(&(factor * over));
    ([factor * n, d], with_parity(Element::select(is_right, &root, &(root * i)), is_first))
}
