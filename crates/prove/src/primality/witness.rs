//! Finds an element of a given order, modulo a prime or in its quadratic extension.

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use dashu_int::modular::Reduced;
use dashu_int::ops::BitTest;
use limbsmith_ir::primality::Step;

/// Small numbers are tried up to here. Even with every prime below 750 as a factor, one in twelve will do.
const TRIES: u32 = 1000;

/// Which neighbour of a number is factored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// `n - 1`.
    Below,
    /// `n + 1`.
    Above,
}

impl Side {
    /// The neighbour.
    pub fn of(self, n: &UBig) -> UBig {
        if self == Self::Below { n - 1u8 } else { n + 1u8 }
    }

    /// Whether factors of the neighbour with this product are enough for a step.
    pub fn suffices(self, n: &UBig, order: &UBig) -> bool {
        if self == Self::Below { order.cubic() >= *n } else { (order - 1u8).sqr() > *n }
    }

    /// The step for `n`. There is one if `n` is prime.
    pub fn step(self, n: &UBig, factors: Vec<UBig>) -> Option<Step> {
        let ring = ConstDivisor::new(n.clone());
        let (zero, one) = (ring.reduce(0u8), ring.reduce(1u8));
        let discriminant = match self {
            Self::Below => 0,
            Self::Above => (2..TRIES).find(|&d| ring.reduce(d).pow(&(n >> 1)) != one)?,
        };
        let field = Extension { discriminant: ring.reduce(discriminant), one: (one.clone(), zero.clone()) };
        let order: UBig = factors.iter().product();
        let mut distinct = factors.clone();
        distinct.dedup();
        let candidate = |seed: u32| match self {
            Self::Below => field.pow(&(ring.reduce(seed), zero.clone()), &((n - 1u8) / &order)),
            // The elements of norm 1 are the powers by n - 1.
            Self::Above => field.pow(&(ring.reduce(seed), one.clone()), &((n.sqr() - 1u8) / &order)),
        };
        let has_order = |x: &Element| distinct.iter().all(|q| field.pow(x, &(&order / q)) != field.one);
        let (re, im) = (2..TRIES).map(candidate).find(has_order)?;
        Some(Step { number: n.clone(), discriminant, witness: (re.residue(), im.residue()), factors })
    }
}

/// `re + im · √discriminant`.
type Element<'a> = (Reduced<'a>, Reduced<'a>);

struct Extension<'a> {
    discriminant: Reduced<'a>,
    one: Element<'a>,
}

impl<'a> Extension<'a> {
    fn mul(&self, (a, b): &Element<'a>, (c, d): &Element<'a>) -> Element<'a> {
        (a * c + b * d * &self.discriminant, a * d + b * c)
    }

    fn pow(&self, base: &Element<'a>, exponent: &UBig) -> Element<'a> {
        (0..exponent.bit_len()).rev().fold(self.one.clone(), |power, index| {
            let square = self.mul(&power, &power);
            if exponent.bit(index) { self.mul(&square, base) } else { square }
        })
    }
}
