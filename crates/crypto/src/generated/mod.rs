//! The kernels. `crates/crypto-gen` writes this folder.
