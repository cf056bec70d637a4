//! The algorithms of RFC 9180, section 7. Each variant's value is its number there.

use crate::ec::Curve;
use crate::{Error, aead, hash, keys, names};

/// A KEM: Diffie-Hellman on a curve, with the HKDF that goes with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kem {
    /// DHKEM(P-256, HKDF-SHA256).
    P256 = 0x10,
    /// DHKEM(P-384, HKDF-SHA384).
    P384 = 0x11,
    /// DHKEM(P-521, HKDF-SHA512).
    P521 = 0x12,
    /// DHKEM(X25519, HKDF-SHA256).
    X25519 = 0x20,
    /// DHKEM(X448, HKDF-SHA512).
    X448 = 0x21,
}

impl Kem {
    /// Every KEM.
    pub const ALL: &[Self] = &[Self::P256, Self::P384, Self::P521, Self::X25519, Self::X448];

    /// The name that `parse` takes, such as `x25519` or `P-256`.
    ///
    /// Label: tested.
    pub const fn name(self) -> &'static str {
        self.key_algorithm().name()
    }

    /// The algorithm of its keys.
    ///
    /// Label: tested.
    pub const fn key_algorithm(self) -> keys::Algorithm {
        match self {
            Self::P256 => keys::Algorithm::Ec(Curve::P256),
            Self::P384 => keys::Algorithm::Ec(Curve::P384),
            Self::P521 => keys::Algorithm::Ec(Curve::P521),
            Self::X25519 => keys::Algorithm::X25519,
            Self::X448 => keys::Algorithm::X448,
        }
    }

    /// The length in bytes of a public key, and of `enc`.
    ///
    /// Label: tested.
    pub const fn public_key_len(self) -> usize {
        match self {
            Self::P256 | Self::P384 | Self::P521 => 1 + 2 * self.private_key_len(),
            Self::X25519 | Self::X448 => self.private_key_len(),
        }
    }

    pub(super) const fn private_key_len(self) -> usize {
        match self {
            Self::P256 | Self::X25519 => 32,
            Self::P384 => 48,
            Self::P521 => 66,
            Self::X448 => 56,
        }
    }

    pub(super) const fn kdf(self) -> Kdf {
        match self {
            Self::P256 | Self::X25519 => Kdf::HkdfSha256,
            Self::P384 => Kdf::HkdfSha384,
            Self::P521 | Self::X448 => Kdf::HkdfSha512,
        }
    }
}

/// An algorithm that has no KEM gives [`Error::Unsupported`].
impl TryFrom<keys::Algorithm> for Kem {
    type Error = Error;

    fn try_from(algorithm: keys::Algorithm) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|kem| kem.key_algorithm() == algorithm).ok_or(Error::Unsupported)
    }
}

/// The function that derives a context's keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kdf {
    /// HKDF-SHA256.
    HkdfSha256 = 1,
    /// HKDF-SHA384.
    HkdfSha384 = 2,
    /// HKDF-SHA512.
    HkdfSha512 = 3,
}

impl Kdf {
    /// Every KDF.
    pub const ALL: &[Self] = &[Self::HkdfSha256, Self::HkdfSha384, Self::HkdfSha512];

    /// The name that `parse` takes, such as `hkdf-sha256`.
    ///
    /// Label: tested.
    pub const fn name(self) -> &'static str {
        match self {
            Self::HkdfSha256 => "hkdf-sha256",
            Self::HkdfSha384 => "hkdf-sha384",
            Self::HkdfSha512 => "hkdf-sha512",
        }
    }

    pub(super) const fn hash(self) -> hash::Algorithm {
        match self {
            Self::HkdfSha256 => hash::Algorithm::Sha256,
            Self::HkdfSha384 => hash::Algorithm::Sha384,
            Self::HkdfSha512 => hash::Algorithm::Sha512,
        }
    }
}

/// The cipher of a context's messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Aead {
    /// AES-128-GCM.
    Aes128Gcm = 1,
    /// AES-256-GCM.
    Aes256Gcm = 2,
    /// ChaCha20-Poly1305.
    ChaCha20Poly1305 = 3,
    /// None: the context only exports secrets.
    ExportOnly = 0xffff,
}

impl Aead {
    /// Every choice.
    pub const ALL: &[Self] = &[Self::Aes128Gcm, Self::Aes256Gcm, Self::ChaCha20Poly1305, Self::ExportOnly];

    /// The name that `parse` takes, such as `aes-128-gcm` or `export-only`.
    ///
    /// Label: tested.
    pub const fn name(self) -> &'static str {
        match self.cipher() {
            Some(cipher) => cipher.name(),
            None => "export-only",
        }
    }

    pub(super) const fn cipher(self) -> Option<aead::Algorithm> {
        match self {
            Self::Aes128Gcm => Some(aead::Algorithm::Aes128Gcm),
            Self::Aes256Gcm => Some(aead::Algorithm::Aes256Gcm),
            Self::ChaCha20Poly1305 => Some(aead::Algorithm::ChaCha20Poly1305),
            Self::ExportOnly => None,
        }
    }
}

macro_rules! by_name_and_number {
    ($($type:ident),*) => {$(
        names::by_name!($type);

        /// From the RFC's number, which `as u16` gives. Any other gives [`Error::UnknownName`].
        impl TryFrom<u16> for $type {
            type Error = Error;

            fn try_from(number: u16) -> Result<Self, Error> {
                Self::ALL.iter().copied().find(|&item| item as u16 == number).ok_or(Error::UnknownName)
            }
        }
    )*};
}
by_name_and_number!(Kem, Kdf, Aead);
