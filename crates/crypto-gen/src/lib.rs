//! Proves the kernels of `crates/crypto-kernels`.
