//! Takes a group of pairs of keys into the lanes of vectors, and their results out again.

use super::{GROUP, Group, LEN, Results};
use crate::field::{Element, on_path};
use crate::generated::curve25519::Field;
use crate::secret::{Aligned, Secret};

/// A word for each bit of a scalar, with a bit for each lane.
type Bits = [u64; 8 * LEN];

type Rounds<V> = unsafe fn(*mut V, *mut V, *mut V, *mut V, *const V, *const Bits);

/// Whether each bit of each clamped scalar differs from the one below.
fn bit_changes(changes: &mut Bits, pairs: &Group<'_>, lanes: usize) {
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;
    /// A product with this gathers the low bit of each byte in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    for (place, bits) in changes.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let bytes = pairs.iter().rfold(0, |bytes, (key, _)| bytes << 8 | u64::from(key.as_bytes()[place]));
        *bits = core::array::from_fn(|bit| (bytes >> bit & LOW_BITS).wrapping_mul(GATHER) >> 56);
    }
    changes[..3].fill(0);
    changes[254..].copy_from_slice(&[(1 << lanes) - 1, 0]);
    for bit in (1..changes.len()).rev() {
        changes[bit] ^= changes[bit - 1];
    }
}

/// `R` counts the words of a row, which is a scalar element for each lane, and `V` those of the same in vectors.
///
/// # Safety
///
/// The three functions must be those of one path, which the processor can run. Its lanes must divide `GROUP`.
pub(super) unsafe fn ladder<const R: usize, const V: usize>(
    out: &mut Results,
    group: &Group<'_>,
    load: unsafe fn(*mut [u64; V], *const [u64; R]),
    rounds: Rounds<[u64; V]>,
    store: unsafe fn(*mut [u64; R], *const [u64; V]),
) {
    let lanes = size_of::<[u64; R]>() / size_of::<Element<Field>>();
    // Spare lanes work on zeros.
    let mut points = [Element::<Field>::zero(); GROUP];
    for (point, (_, peer)) in points.iter_mut().zip(group) {
        let mut bytes = *peer.as_bytes();
        bytes[LEN - 1] &= 0x7f;
        *point = Element::from_bytes(&bytes).0;
    }
    let mut changes = Secret::zero();
    let mut vectors = Aligned(Secret::<[[u64; V]; 5]>::zero());
    let mut rows = Secret::<[[Element<Field>; GROUP]; 3]>::zero();
    let ([x1, x2, z2, x3, z3], [x, z, scratch]) = (&mut *vectors.0, &mut *rows);
    for (first, pairs) in (0..GROUP).step_by(lanes).zip(group.chunks(lanes)) {
        bit_changes(&mut changes, pairs, lanes);
        // SAFETY: the buffers are whole and apart.
        unsafe {
            load(x1, points[first..].as_ptr().cast());
            load(x2, [Element::<Field>::one(); GROUP].as_ptr().cast());
            load(z2, [Element::<Field>::zero(); GROUP].as_ptr().cast());
            (*x3, *z3) = (*x1, *x2);
            // The scalars are even, so no swap is left.
            rounds(x2, z2, x3, z3, x1, &*changes);
            store(x[first..].as_mut_ptr().cast(), x2);
            store(z[first..].as_mut_ptr().cast(), z2);
        }
    }
    // SAFETY: both arrays have that many elements. A zero stays zero, and does not spoil the others.
    unsafe {
        on_path!(CURVE25519, curve25519::batch_invert(z.as_mut_ptr().cast(), scratch.as_mut_ptr().cast(), GROUP));
    }
    for (out, (x, z)) in out.iter_mut().zip(x.iter().zip(z)) {
        *out = (*x * *z).to_bytes();
    }
}
