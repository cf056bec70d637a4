//! The C interface of `limbsmith-crypto`. `include/limbsmith_crypto.h` documents each function.
//!
//! Every function is unsafe in one way: its pointers must be as the header says. An input is read into a value, or
//! shown not to overlap an output, before a reference to that output is made.

#![allow(unsafe_op_in_unsafe_fn, reason = "each body rests on the one condition above")]

mod aead;
mod big;
mod buffers;
mod chacha20;
mod context;
mod ec;
mod ed25519;
mod hash;
mod hash_to_curve;
mod hkdf;
mod hmac;
mod hpke;
mod keys;
mod modulus;
mod names;
mod poly1305;
mod provider;
mod random;
mod rsa;
mod secret;
mod status;
mod version;
mod x25519;
