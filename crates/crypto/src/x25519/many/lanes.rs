//! Takes eight pairs of keys into the lanes of vectors, and their results out again.

use super::{Group, LANES, LEN, Results};
use crate::field::{Element, on_path};
use crate::generated::curve25519::Field;
use crate::secret::{Aligned, Secret};

/// An element of each lane, as the scalar field stores them.
type Row = [u64; 4 * LANES];
type Elements = [Element<Field>; LANES];

/// A word for each bit of a scalar, with a bit for each lane.
type Bits = [u64; 8 * LEN];

type Rounds<V> = unsafe fn(*mut V, *mut V, *mut V, *mut V, *const V, *const Bits);

/// Whether each bit of each clamped scalar differs from the one below.
fn bit_changes(changes: &mut Bits, group: &Group<'_>) {
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;
    /// A product with this gathers the low bit of each byte in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    for (place, bits) in changes.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let bytes = u64::from_le_bytes(group.map(|(key, _)| key.as_bytes()[place]));
        *bits = core::array::from_fn(|bit| (bytes >> bit & LOW_BITS).wrapping_mul(GATHER) >> 56);
    }
    changes[..3].fill(0);
    changes[254..].copy_from_slice(&[0xff, 0]);
    for bit in (1..changes.len()).rev() {
        changes[bit] ^= changes[bit - 1];
    }
}

/// # Safety
///
/// The three functions must be those of one path, which the processor can run.
pub(super) unsafe fn ladder<const N: usize>(
    out: &mut Results,
    group: &Group<'_>,
    load: unsafe fn(*mut [u64; N], *const Row),
    rounds: Rounds<[u64; N]>,
    store: unsafe fn(*mut Row, *const [u64; N]),
) {
    let mut changes = Secret::zero();
    bit_changes(&mut changes, group);
    let points: Elements = group.map(|(_, peer)| {
        let mut bytes = *peer.as_bytes();
        bytes[LEN - 1] &= 0x7f;
        Element::from_bytes(&bytes).0
    });
    let mut vectors = Aligned(Secret::<[[u64; N]; 5]>::zero());
    let mut rows = Secret::<[Elements; 3]>::zero();
    let ([x1, x2, z2, x3, z3], [x, z, scratch]) = (&mut *vectors.0, &mut *rows);
    // SAFETY: the buffers are whole and apart, and `Elements` is laid out as a `Row`.
    unsafe {
        load(x1, points.as_ptr().cast());
        load(x2, [Element::<Field>::one(); LANES].as_ptr().cast());
        load(z2, [Element::<Field>::zero(); LANES].as_ptr().cast());
        (*x3, *z3) = (*x1, *x2);
        // The scalars are even, so no swap is left.
        rounds(x2, z2, x3, z3, x1, &*changes);
        store(x.as_mut_ptr().cast(), x2);
        store(z.as_mut_ptr().cast(), z2);
        // A zero stays zero, and does not spoil the others.
        on_path!(CURVE25519, curve25519::batch_invert(z.as_mut_ptr().cast(), scratch.as_mut_ptr().cast(), LANES));
    }
    for (out, (x, z)) in out.iter_mut().zip(x.iter().zip(z)) {
        *out = (*x * *z).to_bytes();
    }
}
