//! The result of hashing, and its encodings.

use subtle::ConditionallySelectable;

use super::arithmetic::Arithmetic;
use crate::field::Element;
use crate::secret::{self, Secret};

/// That of P-521.
const MAX_COORDINATE_LEN: usize = 66;

/// How a curve's points are compressed.
#[derive(Clone, Copy)]
pub(super) enum Compression {
    /// A byte with the parity of y, and then x.
    Sec1,
    /// Little-endian y, with the parity of x in the top bit.
    Rfc8032,
    /// x, whose top three bits say that the point is compressed, that it is infinity, and that y is above p/2.
    Zcash,
}

/// A point in affine coordinates. It is wiped when it is dropped.
///
/// On a Weierstrass curve, about one message in 2^255 or more would give infinity, and none is known. Both
/// coordinates are then zero, which is on none of the curves.
#[derive(Clone)]
#[must_use]
pub struct Point {
    coordinates: Secret<[[u8; MAX_COORDINATE_LEN]; 2]>,
    coordinate_len: usize,
    compressed: Secret<[u8; 1 + MAX_COORDINATE_LEN]>,
    compressed_len: usize,
}

impl Point {
    pub(super) fn new<F: Arithmetic>(x: Element<F>, y: Element<F>, compression: Compression) -> Self {
        let mut point = Self {
            coordinates: Secret::zero(),
            coordinate_len: F::BYTES,
            compressed: Secret::zero(),
            compressed_len: F::BYTES + usize::from(matches!(compression, Compression::Sec1)),
        };
        let [x_bytes, y_bytes] = point.coordinates.each_mut().map(|room| &mut room[..F::BYTES]);
        x_bytes.copy_from_slice(x.to_bytes_be().as_ref());
        y_bytes.copy_from_slice(y.to_bytes_be().as_ref());

        let compressed = &mut point.compressed[..point.compressed_len];
        match compression {
            Compression::Sec1 => {
                compressed[0] = u8::conditional_select(&(2 | y.is_odd().unwrap_u8()), &0, y.is_zero());
                compressed[1..].copy_from_slice(x_bytes);
            }
            Compression::Rfc8032 => {
                compressed.copy_from_slice(y_bytes);
                compressed[0] |= x.is_odd().unwrap_u8() << 7;
                compressed.reverse();
            }
            Compression::Zcash => {
                // Twice y is odd just when it has passed p.
                let (is_infinity, is_large) = (y.is_zero().unwrap_u8(), (y + y).is_odd().unwrap_u8());
                compressed.copy_from_slice(x_bytes);
                compressed[0] |= 1 << 7 | is_infinity << 6 | is_large << 5;
            }
        }
        point
    }

    /// The first coordinate, big-endian.
    ///
    /// Label: tested.
    pub fn x(&self) -> &[u8] {
        &self.coordinates[0][..self.coordinate_len]
    }

    /// The second coordinate, big-endian.
    ///
    /// Label: tested.
    pub fn y(&self) -> &[u8] {
        &self.coordinates[1][..self.coordinate_len]
    }

    /// The curve's usual short form: that of RFC 8032 for edwards25519, Zcash's for G1, and that of SEC 1 for the
    /// others, which is one byte longer than a coordinate and all zeros for infinity.
    ///
    /// Label: tested.
    pub fn compressed(&self) -> &[u8] {
        &self.compressed[..self.compressed_len]
    }
}

secret::opaque_debug!(Point);
