//! Types with RustCrypto's traits: the hashes with the feature `digest`, and the ciphers with `aead`. The feature
//! `signature` adds no type, as the keys themselves get its traits.

#[cfg(feature = "aead")]
mod ciphers;
#[cfg(feature = "digest")]
mod hashes;
#[cfg(feature = "signature")]
mod signatures;

#[cfg(feature = "aead")]
pub use ciphers::{Aes128Gcm, Aes256Gcm, ChaCha20Poly1305};
#[cfg(feature = "digest")]
pub use hashes::{Blake2b512, Blake2s256, Sha224, Sha256, Sha384, Sha512};
