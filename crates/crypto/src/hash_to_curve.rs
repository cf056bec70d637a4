//! Hashing to elliptic curves: the suites of RFC 9380, and SwiftEC.
//!
//! The message and the point are secret, and the domain is public. `docs/library-hash-to-curve.md` is the manual.

mod arithmetic;
mod curves;
mod edwards;
mod expand;
mod g1;
mod point;
mod swift_ec;
mod weierstrass;

pub use self::expand::expand_message_xmd;
use self::expand::{Input, Uniformity};
pub use self::point::Point;
use self::swift_ec::Symbol;
use crate::{Error, hash, names};

/// A curve, a hash and a map.
///
/// Give each suite a domain of its own. Its name is not hashed, so under one domain two suites can give related points.
///
/// Take a suite that ends in `NonUniform` only if the protocol names it: its points can be told from random ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Suite {
    /// `P256_XMD:SHA-256_SSWU_RO_`.
    P256,
    /// `P256_XMD:SHA-256_SSWU_NU_`.
    P256NonUniform,
    /// `P384_XMD:SHA-384_SSWU_RO_`.
    P384,
    /// `P384_XMD:SHA-384_SSWU_NU_`.
    P384NonUniform,
    /// `P521_XMD:SHA-512_SSWU_RO_`.
    P521,
    /// `P521_XMD:SHA-512_SSWU_NU_`.
    P521NonUniform,
    /// `secp256k1_XMD:SHA-256_SSWU_RO_`.
    Secp256k1,
    /// `secp256k1_XMD:SHA-256_SSWU_NU_`.
    Secp256k1NonUniform,
    /// `edwards25519_XMD:SHA-512_ELL2_RO_`.
    Edwards25519,
    /// `edwards25519_XMD:SHA-512_ELL2_NU_`.
    Edwards25519NonUniform,
    /// `BLS12381G1_XMD:SHA-256_SSWU_RO_`.
    Bls12381G1,
    /// `BLS12381G1_XMD:SHA-256_SSWU_NU_`.
    Bls12381G1NonUniform,
    /// SwiftEC on P-256. No standard has this suite.
    P256SwiftEc,
    /// SwiftEC on secp256k1. No standard has this suite.
    Secp256k1SwiftEc,
    /// SwiftEC on G1 of BLS12-381. No standard has this suite.
    Bls12381G1SwiftEc,
}

impl Suite {
    /// Every suite.
    pub const ALL: &[Self] = &[
        Self::P256,
        Self::P256NonUniform,
        Self::P384,
        Self::P384NonUniform,
        Self::P521,
        Self::P521NonUniform,
        Self::Secp256k1,
        Self::Secp256k1NonUniform,
        Self::Edwards25519,
        Self::Edwards25519NonUniform,
        Self::Bls12381G1,
        Self::Bls12381G1NonUniform,
        Self::P256SwiftEc,
        Self::Secp256k1SwiftEc,
        Self::Bls12381G1SwiftEc,
    ];

    /// The name that `parse` takes, which is RFC 9380's where it has one.
    ///
    /// Label: tested.
    pub const fn name(self) -> &'static str {
        match self {
            Self::P256 => "P256_XMD:SHA-256_SSWU_RO_",
            Self::P256NonUniform => "P256_XMD:SHA-256_SSWU_NU_",
            Self::P384 => "P384_XMD:SHA-384_SSWU_RO_",
            Self::P384NonUniform => "P384_XMD:SHA-384_SSWU_NU_",
            Self::P521 => "P521_XMD:SHA-512_SSWU_RO_",
            Self::P521NonUniform => "P521_XMD:SHA-512_SSWU_NU_",
            Self::Secp256k1 => "secp256k1_XMD:SHA-256_SSWU_RO_",
            Self::Secp256k1NonUniform => "secp256k1_XMD:SHA-256_SSWU_NU_",
            Self::Edwards25519 => "edwards25519_XMD:SHA-512_ELL2_RO_",
            Self::Edwards25519NonUniform => "edwards25519_XMD:SHA-512_ELL2_NU_",
            Self::Bls12381G1 => "BLS12381G1_XMD:SHA-256_SSWU_RO_",
            Self::Bls12381G1NonUniform => "BLS12381G1_XMD:SHA-256_SSWU_NU_",
            Self::P256SwiftEc => "P256_XMD:SHA-256_SWIFTEC_RO_",
            Self::Secp256k1SwiftEc => "secp256k1_XMD:SHA-256_SWIFTEC_RO_",
            Self::Bls12381G1SwiftEc => "BLS12381G1_XMD:SHA-256_SWIFTEC_RO_",
        }
    }

    /// The length of a coordinate in bytes.
    ///
    /// Label: tested.
    pub const fn coordinate_len(self) -> usize {
        match self {
            Self::P256 | Self::P256NonUniform | Self::P256SwiftEc => 32,
            Self::P384 | Self::P384NonUniform => 48,
            Self::P521 | Self::P521NonUniform => 66,
            Self::Secp256k1 | Self::Secp256k1NonUniform | Self::Secp256k1SwiftEc => 32,
            Self::Edwards25519 | Self::Edwards25519NonUniform => 32,
            Self::Bls12381G1 | Self::Bls12381G1NonUniform | Self::Bls12381G1SwiftEc => 48,
        }
    }

    const fn hash(self) -> hash::Algorithm {
        match self {
            Self::P384 | Self::P384NonUniform => hash::Algorithm::Sha384,
            Self::P521 | Self::P521NonUniform => hash::Algorithm::Sha512,
            Self::Edwards25519 | Self::Edwards25519NonUniform => hash::Algorithm::Sha512,
            _ => hash::Algorithm::Sha256,
        }
    }
}

names::by_name!(Suite);

/// Hashes a message to a point of the curve's subgroup of prime order.
///
/// `domain` is RFC 9380's domain separation tag. An empty one gives [`Error::InvalidLength`].
///
/// Label: tested, on the proved kernels of its field, assuming the group laws on a Weierstrass curve.
pub fn hash(suite: Suite, message: &[u8], domain: &[u8]) -> Result<Point, Error> {
    hash_with(Symbol::DivisionSteps, suite, message, domain)
}

/// As [`hash()`], but SwiftEC takes its Legendre symbols by exponentiation. Only this repository's benchmark and
/// tests may use it.
#[cfg(feature = "_bench")]
pub fn hash_with_powers(suite: Suite, message: &[u8], domain: &[u8]) -> Result<Point, Error> {
    hash_with(Symbol::Power, suite, message, domain)
}

fn hash_with(symbol: Symbol, suite: Suite, message: &[u8], domain: &[u8]) -> Result<Point, Error> {
    use Uniformity::{NonUniform, Uniform};
    let input = &Input { hash: suite.hash(), message, domain };
    match suite {
        Suite::P256 => curves::P256.hash(input, Uniform),
        Suite::P256NonUniform => curves::P256.hash(input, NonUniform),
        Suite::P384 => curves::P384.hash(input, Uniform),
        Suite::P384NonUniform => curves::P384.hash(input, NonUniform),
        Suite::P521 => curves::P521.hash(input, Uniform),
        Suite::P521NonUniform => curves::P521.hash(input, NonUniform),
        Suite::Secp256k1 => curves::SECP256K1.hash(input, Uniform),
        Suite::Secp256k1NonUniform => curves::SECP256K1.hash(input, NonUniform),
        Suite::Edwards25519 => edwards::hash(input, Uniform),
        Suite::Edwards25519NonUniform => edwards::hash(input, NonUniform),
        Suite::Bls12381G1 => curves::G1.hash(input, Uniform),
        Suite::Bls12381G1NonUniform => curves::G1.hash(input, NonUniform),
        Suite::P256SwiftEc => curves::SWIFT_P256.hash(input, symbol),
        Suite::Secp256k1SwiftEc => curves::SWIFT_SECP256K1.hash(input, symbol),
        Suite::Bls12381G1SwiftEc => curves::SWIFT_G1.hash(input, symbol),
    }
}

#[cfg(test)]
mod tests;
