//! Key agreement on Curve448 (RFC 7748).

#[path = "rfc7748.rs"]
#[allow(clippy::duplicate_mod, reason = "each curve has types of its own")]
mod keys;

use core::hint::black_box;

pub use self::keys::{PrivateKey, PublicKey, SharedSecret};
use crate::field::{Field, on_path};
use crate::generated::curve448;
use crate::secret::Secret;

/// The bytes in a key or a shared secret.
pub const LEN: usize = 56;

fn words(scalar: &[u8; LEN]) -> Secret<[u64; LEN / 8]> {
    Secret(core::array::from_fn(|index| u64::from_le_bytes(scalar.as_chunks().0[index])))
}

fn multiply(out: &mut [u8; LEN], scalar: &[u8; LEN], u: &[u8; LEN]) {
    let words = words(scalar);
    // If one path were inlined, the other's scratch would lie below it, beyond what the C functions wipe.
    let function = black_box(on_path!(CURVE448, x448::function));
    // SAFETY: the buffers are whole, and the output is apart from the others.
    unsafe { function(out, &*words, u) }
}

fn multiply_base(out: &mut [u8; LEN], scalar: &[u8; LEN]) {
    // Nothing else links all the basic operations of this field, whose bytes `make test-kernels` looks for.
    black_box(curve448::Field::basic());

    let mut clamped = words(scalar);
    clamped[0] &= !3;
    clamped[6] |= 1 << 63;
    let public_key = black_box(on_path!(CURVE448, x448_base::public_key));
    // SAFETY: the buffers are whole, and the scalar is clamped.
    unsafe { public_key(out, &*clamped) }
}
