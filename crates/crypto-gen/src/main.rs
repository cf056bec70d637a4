//! Writes `crates/crypto/src/generated`.
fn main() {}
