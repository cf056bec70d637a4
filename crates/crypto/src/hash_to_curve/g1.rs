//! Takes a point of BLS12-381 into G1.

use super::weierstrass::Jacobian;
use crate::field::on_path;
use crate::generated::bls12_381::Field;

/// Multiplies by RFC 9380's `h_eff`.
///
/// The program may give infinity for a point of small order. Such a point has no part in G1, so that is its product.
pub(super) fn clear_cofactor(point: Jacobian<Field>) -> Jacobian<Field> {
    let mut product = point;
    let (x, y, z) = (&mut product.x.0, &mut product.y.0, &mut product.z.0);
    // SAFETY: all are whole elements, none overlaps another, and the processor can run the curve's path.
    unsafe {
        on_path!(BLS12_381, bls12_381_points::clear_cofactor(x, y, z, &point.x.0, &point.y.0, &point.z.0))
    };
    product
}
