//! SwiftEC, of Chávez-Saab, Rodríguez-Henríquez and Tibouchi: a uniform point from one square root and two symbols.
//!
//! An element u picks the conic X² + (3u² + 4a)·Y² = −g(u), and an element t picks a point of it. The product of g at
//! x₁ = (X/Y − u)/2, x₂ = −u − x₁ and x₃ = u + 4Y² is a square, so at least one of the three is on the curve.

use subtle::{Choice, ConstantTimeEq};

use super::arithmetic::{Arithmetic, Constant, with_parity};
use super::expand::Input;
use super::point::Point;
use super::weierstrass::{Affine, Equation, Group};
use crate::Error;
use crate::field::{Element, IsSquare};

/// How squares are recognised.
#[derive(Clone, Copy)]
pub(super) enum Symbol {
    DivisionSteps,
    /// Euler's criterion.
    #[cfg_attr(not(feature = "_bench"), allow(dead_code, reason = "it is only for comparison"))]
    Power,
}

impl Symbol {
    /// They differ only at 0.
    fn is_square<F: Arithmetic + IsSquare>(self, value: Element<F>) -> Choice {
        match self {
            Self::DivisionSteps => value.is_square(),
            Self::Power => (F::root_power(&value).square() * value).ct_eq(&Element::one()),
        }
    }
}

/// How t picks a point of the conic.
pub(super) enum Conic<Bytes> {
    /// If a = 0, the conic's left side has the factors X ± √−3·u·Y, and one of them is −t.
    Split { root_of_minus_three: Constant<Bytes> },
    /// t is the slope of a line through a point of the conic. Its coordinates are polynomials in u, which start at
    /// their highest coefficients.
    Through { x: [Constant<Bytes>; 3], y: [Constant<Bytes>; 2] },
}

pub(super) struct SwiftEc<F: Arithmetic> {
    /// a and b.
    pub(super) equation: [Constant<F::Bytes>; 2],
    pub(super) conic: Conic<F::Bytes>,
    pub(super) group: Group<F>,
}

impl<F: Arithmetic + IsSquare> SwiftEc<F> {
    pub(super) fn hash(&self, input: &Input<'_>, symbol: Symbol) -> Result<Point, Error> {
        let (elements, is_odd) = input.elements_and_bit()?;
        Ok(self.encode(&elements, is_odd, symbol))
    }

    /// A denominator of 0 gives infinity.
    pub(super) fn encode(&self, &[t, u]: &[Element<F>; 2], is_odd: Choice, symbol: Symbol) -> Point {
        let curve = Equation::new(&self.equation);
        let [x, y, z] = self.point_of_conic(&curve, t, u);

        // The three candidates share a denominator. It is a square, so the symbols can do without it.
        let twice_y = y + y;
        let root = twice_y * z;
        let denominator = root.square();
        let (first, scaled_u) = ((x - u * y) * z * root, u * denominator);
        let (second, third) = (-(scaled_u + first), scaled_u + twice_y.square().square());
        let numerator = [second, third].iter().fold(first, |earlier, later| {
            Element::select(symbol.is_square(curve.scaled(*later, denominator)), later, &earlier)
        });

        let (point, _) = curve.lift(numerator, denominator);
        self.group.finish_affine(Affine { x: point.x, y: with_parity(point.y, is_odd) })
    }

    /// In projective coordinates.
    fn point_of_conic(&self, curve: &Equation<F>, t: Element<F>, u: Element<F>) -> [Element<F>; 3] {
        let (uu, tt) = (u.square(), t.square());
        let g = (uu + curve.a) * u + curve.b;
        match &self.conic {
            Conic::Split { root_of_minus_three } => {
                let scale = root_of_minus_three.get() * u;
                [(g - tt) * scale, g + tt, (t + t) * scale]
            }
            Conic::Through { x: [x2, x1, x0], y: [y1, y0] } => {
                let (base_x, base_y) = (x2.get() * uu + x1.get() * u + x0.get(), y1.get() * u + y0.get());
                let weight = uu + uu + uu + Element::from_u64(4) * curve.a;
                let intercept = base_y - t * base_x;
                let (x, z) = (weight * intercept.square() + g, base_x * (weight * tt + Element::one()));
                [x, intercept * z + t * x, z]
            }
        }
    }
}
