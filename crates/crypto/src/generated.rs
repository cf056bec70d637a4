//! The proved kernels, loops and programs. `crates/crypto-gen` writes a folder for each of these algorithms and fields.

pub(crate) mod aes128;
pub(crate) mod aes256;
pub(crate) mod big;
pub(crate) mod big_kernels;
pub(crate) mod big_words;
pub(crate) mod blake2b;
pub(crate) mod blake2b_many;
pub(crate) mod blake2s;
pub(crate) mod blake2s_many;
pub(crate) mod bls12_381;
pub(crate) mod bls12_381_points;
pub(crate) mod chacha20;
pub(crate) mod curve25519;
pub(crate) mod curve25519_many;
pub(crate) mod curve25519_scalar;
pub(crate) mod curve448;
pub(crate) mod edwards25519;
pub(crate) mod edwards25519_words;
pub(crate) mod gcm128;
pub(crate) mod gcm256;
pub(crate) mod ghash;
pub(crate) mod p256;
pub(crate) mod p256_points;
pub(crate) mod p256_scalar;
pub(crate) mod p384;
pub(crate) mod p384_points;
pub(crate) mod p384_scalar;
pub(crate) mod p521;
pub(crate) mod p521_points;
pub(crate) mod p521_scalar;
pub(crate) mod poly1305;
pub(crate) mod secp256k1;
pub(crate) mod secp256k1_points;
pub(crate) mod secp256k1_scalar;
pub(crate) mod sha256;
pub(crate) mod sha256_many;
pub(crate) mod sha512;
pub(crate) mod sha512_many;
pub(crate) mod weierstrass_words;
pub(crate) mod x25519;
pub(crate) mod x25519_many;
#[allow(clippy::eq_op, clippy::identity_op, reason = "some bits of a clamped scalar are constants")]
pub(crate) mod x25519_words;
pub(crate) mod x448;
#[allow(clippy::eq_op, clippy::identity_op, reason = "some bits of a clamped scalar are constants")]
pub(crate) mod x448_words;
