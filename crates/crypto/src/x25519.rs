//! Key agreement on Curve25519 (RFC 7748), for one pair of keys or for many.

#[path = "rfc7748.rs"]
mod keys;
pub(crate) mod many;

pub use self::keys::{PrivateKey, PublicKey, SharedSecret};
pub use self::many::agree_many;
use crate::edwards25519::x25519_base as multiply_base;
use crate::field::on_path;
use crate::secret::Secret;

/// The bytes in a key or a shared secret.
pub const LEN: usize = 32;

fn multiply(out: &mut [u8; LEN], scalar: &[u8; LEN], u: &[u8; LEN]) {
    let words = Secret(core::array::from_fn(|index| u64::from_le_bytes(scalar.as_chunks().0[index])));
    // This keeps the program a function of its own, which the tests have `limbsmith check` follow.
    let function = core::hint::black_box(on_path!(CURVE25519, x25519::function));
    // SAFETY: the buffers are whole, and the output is apart from the others.
    unsafe { function(out, &*words, u) }
}
