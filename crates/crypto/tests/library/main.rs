//! The public interface, on every path that the processor has. `LIMBSMITH_FULL=1` adds the slow cases.

mod big;
mod ciphers;
mod ec;
mod ed25519;
mod hash_to_curve;
mod hashes;
mod hpke;
mod keys;
mod macs;
mod openssl;
mod provider;
mod random;
mod secrets;
mod support;
mod swift_ec;
mod traits;
mod vectors;
mod x25519;
