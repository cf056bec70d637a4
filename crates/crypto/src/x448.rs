//! Key agreement on Curve448 (RFC 7748).

#[path = "rfc7748.rs"]
#[allow(clippy::duplicate_mod, reason = "each curve has types of its own")]
mod keys;

pub use self::keys::{PrivateKey, PublicKey, SharedSecret};
use crate::field::{Element, on_path};
use crate::generated::curve448::Field;
use crate::secret::Secret;

/// The bytes in a key or a shared secret.
pub const LEN: usize = 56;

fn multiply(out: &mut [u8; LEN], scalar: &[u8; LEN], u: &[u8; LEN]) {
    let words = Secret(core::array::from_fn(|index| u64::from_le_bytes(scalar.as_chunks().0[index])));
    // SAFETY: the buffers are whole, and the output is apart from the others.
    unsafe { on_path!(CURVE448, x448::function(out, &*words, u)) }
}

fn multiply_base(out: &mut [u8; LEN], scalar: &[u8; LEN]) {
    // This is the one use of `Element` here. It links the basic operations, whose bytes `make test-kernels` looks for.
    multiply(out, scalar, &Element::<Field>::from_u64(5).to_bytes());
}
