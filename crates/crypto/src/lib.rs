//! Hashes, ciphers and public-key algorithms on kernels that Limbsmith generates and proves.
//!
//! The caller names an algorithm, and the [`provider`] picks its code for this processor. Nothing here needs `std`
//! or allocates. `docs/library.md` is the manual.
//!
//! # Labels
//!
//! Every public function has the label *tested*: its padding, buffering and dispatch are written by hand and
//! compared with other libraries. The kernels and the loops over blocks under it are proved, as *machine* code on
//! the x86-64 paths and as *source* on the others. `docs/library-labels.md` lists both.
//!
//! # Secrets
//!
//! Lengths, nonces, the choice of algorithm and whether a tag was right are public. All other bytes are secret.
//! A value that holds secrets is wiped when it is dropped, and `Debug` does not show them. Copies that a move or a
//! kernel leaves in registers or on the stack are not wiped.
//!
//! Constant time holds for a release build. Checks for overflow and debug assertions branch on secrets.

#![cfg_attr(not(test), no_std)]

pub mod aead;
pub mod big;
pub mod chacha20;
mod chunk;
mod cpu;
pub mod ec;
pub mod ed25519;
mod edwards25519;
mod error;
pub mod ffdhe;
mod field;
mod generated;
pub mod hash;
pub mod hash_to_curve;
pub mod hkdf;
pub mod hmac;
pub mod hpke;
pub mod keys;
mod names;
mod nonce;
pub mod poly1305;
pub mod provider;
pub mod random;
pub mod rsa;
#[cfg(any(feature = "aead", feature = "digest", feature = "signature"))]
pub mod rustcrypto;
mod scratch;
mod secret;
mod tag;
pub mod x25519;
pub mod x448;

pub use error::Error;
pub use nonce::Nonce;
pub use secret::verify;
pub use tag::Tag;
