//! SwiftEC against a plain model on big integers, which divides wherever the formulas do.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::modular::Reduced;
use dashu_int::ops::BitTest;
use fastrand::Rng;
use limbsmith_crypto::hash::Algorithm::Sha256;
use limbsmith_crypto::hash_to_curve::{Suite, expand_message_xmd, hash, hash_with_powers};

use crate::hash_to_curve::primitive_of;
use crate::support::{bytes, is_full, on_each_path};

type Point<'a> = (Reduced<'a>, Reduced<'a>);

/// The coefficients of X and of Y, from the lowest, for a point of each of P-256's conics.
const BASE: [&str; 5] = [
    "a01293a6c8b22d96231019fae855473c18305f568a3ac3236676b402d30e0c9e",
    "c0eadcf79383ea0a3476cea1ce8f72e45c6bee73ed61b11e84a528dfafa5c4cc",
    "aff6b62b9ba6e935ee77f3028bd55c61f3e7d055bae29e6e4cc4a5fe9678f9b0",
    "3b768f89a303a9af8bddd128daba3daae4e522c70e9f18f6a3690151b67f09ad",
    "e36d48f3c7177e63c167be5c8c8aa06f819d5441c58264382b14721294cdb533",
];

fn integer(digits: &str) -> UBig {
    UBig::from_str_radix(digits, 16).unwrap()
}

struct Model {
    field: ConstDivisor,
    a: i32,
    b: UBig,
    multiplier: u64,
}

impl Model {
    fn new(prime: &str, a: i32, b: &str, multiplier: u64) -> Self {
        Self { field: ConstDivisor::new(integer(prime)), a, b: integer(b), multiplier }
    }

    fn small(&self, n: i32) -> Reduced<'_> {
        self.field.reduce(n)
    }

    fn g<'a>(&'a self, x: &Reduced<'a>) -> Reduced<'a> {
        x * x * x + self.small(self.a) * x + self.field.reduce(self.b.clone())
    }

    fn sqrt<'a>(&self, square: &Reduced<'a>) -> Option<Reduced<'a>> {
        Some(square.pow(&((self.field.value() + 1u8) >> 2))).filter(|root| root.sqr() == *square)
    }

    fn point_of_conic<'a>(&'a self, t: &Reduced<'a>, u: &Reduced<'a>) -> Point<'a> {
        let (g, weight) = (self.g(u), self.small(3) * u * u + self.small(4 * self.a));
        let (x, y) = if self.a == 0 {
            let x = (&g - t * t) / (t + t);
            let y = (&x + t) / (self.sqrt(&self.small(-3)).unwrap() * u);
            (x, y)
        } else {
            // The line of slope t through the base meets the conic once more.
            let [x0, x1, x2, y0, y1] = BASE.map(|digits| self.field.reduce(integer(digits)));
            let (x, y) = (x0 + x1 * u + x2 * u * u, y0 + y1 * u);
            let step = self.small(-2) * (&x + &weight * t * &y) / (self.small(1) + &weight * t * t);
            (x + &step, y + t * step)
        };
        assert_eq!(x.sqr() + weight * y.sqr(), -g);
        (x, y)
    }

    /// The points are finite, and not opposite.
    fn add<'a>(&'a self, (x1, y1): &Point<'a>, (x2, y2): &Point<'a>) -> Point<'a> {
        let slope = (x1 * x1 + x1 * x2 + x2 * x2 + self.small(self.a)) / (y1 + y2);
        let x = slope.sqr() - x1 - x2;
        let y = slope * (x1 - &x) - y1;
        (x, y)
    }

    /// The coordinates, and which candidate gave them.
    fn hash(&self, message: &[u8], domain: &[u8]) -> ([UBig; 2], usize) {
        let len = (self.field.value().bit_len() + 128).div_ceil(8);
        let mut uniform = vec![0; 2 * len + 1];
        expand_message_xmd(Sha256, message, domain, &mut uniform).unwrap();
        let [t, u] = [0, len].map(|start| self.field.reduce(UBig::from_be_bytes(&uniform[start..][..len])));

        let (x, y) = self.point_of_conic(&t, &u);
        let first = (x / &y - &u) / self.small(2);
        let candidates = [first.clone(), -&u - first, u + self.small(4) * y.sqr()];
        let lift = |(index, x): (usize, _)| Some((index, self.sqrt(&self.g(&x))?, x));
        let (index, y, x) = candidates.into_iter().enumerate().rev().find_map(lift).unwrap();
        let point = (x, if y.residue().bit(0) == (uniform[2 * len] & 1 == 1) { y } else { -y });

        let (x, y) = (0..self.multiplier.ilog2()).rev().fold(point.clone(), |product, bit| {
            let twice = self.add(&product, &product);
            if self.multiplier >> bit & 1 == 1 { self.add(&twice, &point) } else { twice }
        });
        ([x.residue(), y.residue()], index)
    }
}

fn agrees(suite: Suite, model: Model) {
    let rng = &mut Rng::with_seed(9380);
    let cases = Vec::from_iter((0..if is_full() { 1000 } else { 16 }).map(|index| {
        let (message, domain) = (bytes(rng, index % 200), bytes(rng, 1 + index % 300));
        (model.hash(&message, &domain), message, domain)
    }));
    assert!((0..3).all(|candidate| cases.iter().any(|((_, taken), ..)| *taken == candidate)));
    on_each_path(&[primitive_of(suite)], |path| {
        for ((expected, _), message, domain) in &cases {
            for point in [hash, hash_with_powers].map(|function| function(suite, message, domain).unwrap()) {
                assert_eq!([point.x(), point.y()].map(UBig::from_be_bytes), *expected, "{path}");
            }
        }
    });
}

#[test]
fn p256() {
    let prime = "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff";
    let b = "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b";
    agrees(Suite::P256SwiftEc, Model::new(prime, -3, b, 1));
}

#[test]
fn secp256k1() {
    let prime = "fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f";
    agrees(Suite::Secp256k1SwiftEc, Model::new(prime, 0, "7", 1));
}

#[test]
fn g1() {
    let prime =
        "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab";
    agrees(Suite::Bls12381G1SwiftEc, Model::new(prime, 0, "4", 0xd201_0000_0001_0001));
}
