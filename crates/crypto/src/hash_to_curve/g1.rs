//! Takes a point of BLS12-381 into G1.

use super::weierstrass::Jacobian;
use crate::field::on_path;
use crate::generated::bls12_381::Field;

/// RFC 9380's `h_eff`.
const MULTIPLIER: u64 = 0xd201_0000_0001_0001;

/// Multiplies by [`MULTIPLIER`].
///
/// The sum's formula has exceptions, but only a point with no part in G1 can meet one. Then z is 0 and stays so, and
/// infinity is the right result.
pub(super) fn clear_cofactor(point: Jacobian<Field>) -> Jacobian<Field> {
    let mut product = point;
    let (x, y, z) = (&raw mut product.x.0, &raw mut product.y.0, &raw mut product.z.0);
    for bit in (0..MULTIPLIER.ilog2()).rev() {
        // SAFETY: all are whole elements, an output may be an input, and the processor can run the curve's path.
        unsafe {
            on_path!(BLS12_381, bls12_381::jacobian_double_a0(x, y, z, x, y, z));
            if MULTIPLIER >> bit & 1 == 1 {
                on_path!(
                    BLS12_381,
                    bls12_381::jacobian_add(x, y, z, x, y, z, &point.x.0, &point.y.0, &point.z.0)
                );
            }
        }
    }
    product
}
