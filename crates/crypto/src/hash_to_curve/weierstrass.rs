//! RFC 9380's simplified SWU map, and what follows it, on curves of odd order whose prime is 3 modulo 4.
//!
//! No point of such a curve has y = 0, so the affine (0, 0) stands for infinity. Start at [`Swu::hash`].

use subtle::{Choice, ConstantTimeEq};

use super::arithmetic::{Arithmetic, Constant, with_parity};
use super::expand::{Input, Uniformity};
use super::point::{Compression, Point};
use crate::Error;
use crate::field::Element;

#[derive(Clone, Copy)]
pub(super) struct Affine<F: Arithmetic> {
    pub(super) x: Element<F>,
    pub(super) y: Element<F>,
}

/// The point (x/z², y/z³), or infinity if z is 0.
#[derive(Clone, Copy)]
pub(super) struct Jacobian<F: Arithmetic> {
    pub(super) x: Element<F>,
    pub(super) y: Element<F>,
    pub(super) z: Element<F>,
}

impl<F: Arithmetic> From<Affine<F>> for Jacobian<F> {
    fn from(Affine { x, y }: Affine<F>) -> Self {
        Self { x, y, z: Element::select(y.is_zero(), &Element::zero(), &Element::one()) }
    }
}

impl<F: Arithmetic> From<Jacobian<F>> for Affine<F> {
    fn from(Jacobian { x, y, z }: Jacobian<F>) -> Self {
        let inverse = z.invert();
        let square = inverse.square();
        Self { x: x * square, y: y * square * inverse }
    }
}

/// The curve y² = g(x) = x³ + a·x + b.
pub(super) struct Equation<F: Arithmetic> {
    pub(super) a: Element<F>,
    pub(super) b: Element<F>,
}

impl<F: Arithmetic> Equation<F> {
    pub(super) fn new([a, b]: &[Constant<F::Bytes>; 2]) -> Self {
        Self { a: a.get(), b: b.get() }
    }

    /// d³·g(n/d).
    pub(super) fn scaled(&self, n: Element<F>, d: Element<F>) -> Element<F> {
        n.square() * n + d.square() * (self.a * n + self.b * d)
    }

    /// x = n/d with a root of g(x) or else of −g(x), and whether it is the first. It is (0, 0) if d is 0.
    ///
    /// One power gives the root, the symbol and the inverse.
    pub(super) fn lift(&self, n: Element<F>, d: Element<F>) -> (Affine<F>, Choice) {
        let scaled = self.scaled(n, d);
        let cofactor = scaled * d.square();
        let power = F::root_power(&(cofactor * d));
        // The Legendre symbol of g(x), over d.
        let quotient = cofactor * power.square();
        let symbol = quotient * d;
        (Affine { x: n * quotient * symbol, y: scaled * power }, symbol.ct_eq(&Element::one()))
    }

    /// The sum of any two finite points.
    pub(super) fn add(&self, p: Affine<F>, q: Affine<F>) -> Jacobian<F> {
        // The slope is rise/z, of the chord or of the tangent. Opposite points give z = 0.
        let (same_x, square) = (p.x.ct_eq(&q.x), p.x.square());
        let rise = Element::select(same_x, &(square + square + square + self.a), &(q.y - p.y));
        let z = Element::select(same_x, &(p.y + q.y), &(q.x - p.x));
        let zz = z.square();
        let x = rise.square() - (p.x + q.x) * zz;
        Jacobian { x, y: rise * (p.x * zz - x) - p.y * zz * z, z }
    }
}

/// The most that a polynomial of an isogeny has.
const MAX_COEFFICIENTS: usize = 16;

/// The map from (x, y) to (X(x)/K(x)², y·Y(x)/K(x)³). Each polynomial starts at its highest coefficient.
///
/// If K has degree k, then X has 2k + 1 and Y has 3k.
pub(super) struct Isogeny<F: Arithmetic> {
    pub(super) x: &'static [Constant<F::Bytes>],
    pub(super) y: &'static [Constant<F::Bytes>],
    pub(super) kernel: &'static [Constant<F::Bytes>],
}

impl<F: Arithmetic> Isogeny<F> {
    fn apply(&self, Jacobian { x, y, z }: Jacobian<F>) -> Jacobian<F> {
        let zz = z.square();
        let mut powers = [Element::one(); MAX_COEFFICIENTS];
        (1..self.y.len()).for_each(|index| powers[index] = powers[index - 1] * zz);
        // A polynomial at x/z², times z² to its degree. The degrees are such that these factors cancel.
        let evaluate = |coefficients: &[Constant<F::Bytes>]| {
            let terms =
                coefficients.iter().zip(&powers).map(|(coefficient, &power)| coefficient.get() * power);
            terms.reduce(|sum, term| sum * x + term).unwrap_or_else(Element::zero)
        };
        Jacobian { x: evaluate(self.x), y: y * evaluate(self.y), z: z * evaluate(self.kernel) }
    }
}

/// The subgroup of prime order.
pub(super) struct Group<F: Arithmetic> {
    pub(super) clear_cofactor: Option<fn(Jacobian<F>) -> Jacobian<F>>,
    pub(super) compression: Compression,
}

impl<F: Arithmetic> Group<F> {
    /// A whole curve of prime order.
    pub(super) const SEC1: Self = Self { clear_cofactor: None, compression: Compression::Sec1 };

    fn finish(&self, point: Jacobian<F>) -> Point {
        let Affine { x, y } = self.clear_cofactor.map_or(point, |clear| clear(point)).into();
        Point::new(x, y, self.compression)
    }

    /// It needs no inversion unless there is a cofactor.
    pub(super) fn finish_affine(&self, point: Affine<F>) -> Point {
        match self.clear_cofactor {
            Some(_) => self.finish(point.into()),
            None => Point::new(point.x, point.y, self.compression),
        }
    }
}

/// The two suites of one curve.
pub(super) struct Swu<F: Arithmetic> {
    /// a and b of the curve that the map lands on. Neither is 0.
    pub(super) equation: [Constant<F::Bytes>; 2],
    /// The RFC's Z, which is not a square.
    pub(super) z: Constant<F::Bytes>,
    pub(super) root_of_minus_z: Constant<F::Bytes>,
    /// From there to the curve itself, if that is another.
    pub(super) isogeny: Option<Isogeny<F>>,
    pub(super) group: Group<F>,
}

impl<F: Arithmetic> Swu<F> {
    pub(super) fn hash(&self, input: &Input<'_>, uniformity: Uniformity) -> Result<Point, Error> {
        Ok(match uniformity {
            Uniformity::Uniform => self.sum(&*input.elements()?),
            Uniformity::NonUniform => self.encode(input.elements::<F, 1>()?[0]),
        })
    }

    pub(super) fn encode(&self, u: Element<F>) -> Point {
        let point = self.map(&Equation::new(&self.equation), u);
        match &self.isogeny {
            Some(isogeny) => self.group.finish(isogeny.apply(point.into())),
            None => self.group.finish_affine(point),
        }
    }

    /// An isogeny respects sums, so it is applied once, to the sum.
    pub(super) fn sum(&self, [first, second]: &[Element<F>; 2]) -> Point {
        let curve = Equation::new(&self.equation);
        let sum = curve.add(self.map(&curve, *first), self.map(&curve, *second));
        self.group.finish(self.isogeny.as_ref().map_or(sum, |isogeny| isogeny.apply(sum)))
    }

    /// RFC 9380, section 6.6.2.
    fn map(&self, curve: &Equation<F>, u: Element<F>) -> Affine<F> {
        let z = self.z.get();
        let ratio = z * u.square();
        let sum = ratio.square() + ratio;
        let denominator = curve.a * Element::select(sum.is_zero(), &z, &-sum);
        let (first, is_on_curve) = curve.lift(curve.b * (sum + Element::one()), denominator);
        // g(ratio·x) = ratio³·g(x), so if x is not on the curve then ratio·x is.
        let second = Affine { x: ratio * first.x, y: ratio * u * self.root_of_minus_z.get() * first.y };
        let y = Element::select(is_on_curve, &first.y, &second.y);
        Affine { x: Element::select(is_on_curve, &first.x, &second.x), y: with_parity(y, u.is_odd()) }
    }
}
