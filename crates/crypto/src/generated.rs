//! The proved kernels and loops. `crates/crypto-gen` writes a folder for each of these algorithms.

pub(crate) mod aes128;
pub(crate) mod aes256;
pub(crate) mod blake2b;
pub(crate) mod blake2b_many;
pub(crate) mod blake2s;
pub(crate) mod blake2s_many;
pub(crate) mod chacha20;
pub(crate) mod gcm128;
pub(crate) mod gcm256;
pub(crate) mod ghash;
pub(crate) mod poly1305;
pub(crate) mod sha256;
pub(crate) mod sha256_many;
pub(crate) mod sha512;
pub(crate) mod sha512_many;
