//! Keys of any algorithm: name one or load a file, and then sign, verify or agree.
//!
//! Each variant holds the typed key, which offers more choices. The feature `key-files` adds `decode`, `to_der` and
//! `to_pem`. `docs/library-keys.md` is the manual.

#[cfg(feature = "key-files")]
mod files;
pub(crate) mod schemes;

#[cfg(feature = "key-files")]
pub use self::files::{Document, Format};
pub use self::schemes::Signature;
use self::schemes::{Signs, Verifies};
use crate::ec::Curve;
use crate::ffdhe::Group;
use crate::secret::{self, Secret};
use crate::{Error, ec, ed25519, ffdhe, names, rsa, x448, x25519};

/// What a key is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// X25519, which agrees.
    X25519,
    /// X448, which agrees.
    X448,
    /// Ed25519, which signs.
    Ed25519,
    /// ECDSA and ECDH on a curve.
    Ec(Curve),
    /// RSA-PSS, which signs.
    Rsa,
    /// Diffie-Hellman in a finite field, which agrees.
    Ffdhe(Group),
}

impl Algorithm {
    /// Every algorithm.
    pub const ALL: &[Self] = &[
        Self::X25519,
        Self::X448,
        Self::Ed25519,
        Self::Ec(Curve::P256),
        Self::Ec(Curve::P384),
        Self::Ec(Curve::P521),
        Self::Ec(Curve::Secp256k1),
        Self::Rsa,
        Self::Ffdhe(Group::Ffdhe2048),
        Self::Ffdhe(Group::Ffdhe3072),
        Self::Ffdhe(Group::Ffdhe4096),
        Self::Ffdhe(Group::Ffdhe6144),
        Self::Ffdhe(Group::Ffdhe8192),
    ];

    /// The name that `parse` takes, such as `ed25519` or `P-256`.
    ///
    /// Label: tested.
    pub const fn name(self) -> &'static str {
        match self {
            Self::X25519 => "x25519",
            Self::X448 => "x448",
            Self::Ed25519 => "ed25519",
            Self::Ec(curve) => curve.name(),
            Self::Rsa => "rsa",
            Self::Ffdhe(group) => group.name(),
        }
    }
}

names::by_name!(Algorithm);

/// A private key of any algorithm. It is as large as one of RSA.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "nothing is allocated")]
pub enum PrivateKey {
    /// X25519.
    X25519(x25519::PrivateKey),
    /// X448.
    X448(x448::PrivateKey),
    /// Ed25519.
    Ed25519(ed25519::PrivateKey),
    /// ECDSA and ECDH.
    Ec(ec::PrivateKey),
    /// RSA-PSS.
    Rsa(rsa::PrivateKey),
    /// FFDHE.
    Ffdhe(ffdhe::PrivateKey),
}

impl PrivateKey {
    /// Takes the bare bytes of a key, and fails as its own type does. RSA has none, and gives [`Error::Unsupported`].
    ///
    /// Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve.
    pub fn new(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        match algorithm {
            Algorithm::X25519 => x25519::PrivateKey::new(bytes).map(Self::X25519),
            Algorithm::X448 => x448::PrivateKey::new(bytes).map(Self::X448),
            Algorithm::Ed25519 => ed25519::PrivateKey::new(bytes).map(Self::Ed25519),
            Algorithm::Ec(curve) => ec::PrivateKey::new(curve, bytes).map(Self::Ec),
            Algorithm::Rsa => Err(Error::Unsupported),
            Algorithm::Ffdhe(group) => ffdhe::PrivateKey::new(group, bytes).map(Self::Ffdhe),
        }
    }

    /// A random key. Fails with [`Error::NoRandomness`], or with [`Error::Unsupported`] for RSA.
    ///
    /// Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve.
    pub fn generate(algorithm: Algorithm) -> Result<Self, Error> {
        match algorithm {
            Algorithm::X25519 => x25519::PrivateKey::generate().map(Self::X25519),
            Algorithm::X448 => x448::PrivateKey::generate().map(Self::X448),
            Algorithm::Ed25519 => ed25519::PrivateKey::generate().map(Self::Ed25519),
            Algorithm::Ec(curve) => ec::PrivateKey::generate(curve).map(Self::Ec),
            Algorithm::Rsa => Err(Error::Unsupported),
            Algorithm::Ffdhe(group) => ffdhe::PrivateKey::generate(group).map(Self::Ffdhe),
        }
    }

    /// The key's algorithm.
    ///
    /// Label: tested.
    pub fn algorithm(&self) -> Algorithm {
        match self {
            Self::X25519(_) => Algorithm::X25519,
            Self::X448(_) => Algorithm::X448,
            Self::Ed25519(_) => Algorithm::Ed25519,
            Self::Ec(key) => Algorithm::Ec(key.curve()),
            Self::Rsa(_) => Algorithm::Rsa,
            Self::Ffdhe(key) => Algorithm::Ffdhe(key.group()),
        }
    }

    /// The secret bytes that [`PrivateKey::new`] takes. RSA gives [`Error::Unsupported`].
    ///
    /// Label: tested.
    pub fn as_bytes(&self) -> Result<&[u8], Error> {
        match self {
            Self::X25519(key) => Ok(key.as_bytes()),
            Self::X448(key) => Ok(key.as_bytes()),
            Self::Ed25519(key) => Ok(key.as_bytes()),
            Self::Ec(key) => Ok(key.as_bytes()),
            Self::Rsa(_) => Err(Error::Unsupported),
            Self::Ffdhe(key) => Ok(key.as_bytes()),
        }
    }

    /// Computes the public key.
    ///
    /// Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve.
    pub fn public_key(&self) -> PublicKey {
        match self {
            Self::X25519(key) => PublicKey::X25519(key.public_key()),
            Self::X448(key) => PublicKey::X448(key.public_key()),
            Self::Ed25519(key) => PublicKey::Ed25519(key.public_key()),
            Self::Ec(key) => PublicKey::Ec(key.public_key()),
            Self::Rsa(key) => PublicKey::Rsa(key.public_key().clone()),
            Self::Ffdhe(key) => PublicKey::Ffdhe(key.public_key()),
        }
    }

    /// Signs as [`Signature`] describes.
    ///
    /// Fails as the key's own type does, or with [`Error::Unsupported`] if the algorithm does not sign.
    ///
    /// Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve.
    pub fn sign(&self, message: &[u8]) -> Result<Signature, Error> {
        match self {
            Self::Ed25519(key) => key.sign_usual(message),
            Self::Ec(key) => key.sign_usual(message),
            Self::Rsa(key) => key.sign_usual(message),
            Self::X25519(_) | Self::X448(_) | Self::Ffdhe(_) => Err(Error::Unsupported),
        }
    }

    /// The secret that this key shares with the peer's. Derive keys from it, as with HKDF.
    ///
    /// Fails with [`Error::InvalidKey`] if the peer's key has another algorithm or a low order, and with
    /// [`Error::Unsupported`] if the algorithm does not agree.
    ///
    /// Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve.
    pub fn agree(&self, peer: &PublicKey) -> Result<SharedSecret, Error> {
        match (self, peer) {
            (Self::X25519(key), PublicKey::X25519(peer)) => Ok(SharedSecret::new(key.agree(peer)?.as_ref())),
            (Self::X448(key), PublicKey::X448(peer)) => Ok(SharedSecret::new(key.agree(peer)?.as_ref())),
            (Self::Ec(key), PublicKey::Ec(peer)) => Ok(SharedSecret::new(key.agree(peer)?.as_ref())),
            (Self::Ffdhe(key), PublicKey::Ffdhe(peer)) => Ok(SharedSecret::new(key.agree(peer)?.as_ref())),
            (Self::Ed25519(_) | Self::Rsa(_), _) => Err(Error::Unsupported),
            _ => Err(Error::InvalidKey),
        }
    }
}

/// A public key of any algorithm.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "nothing is allocated")]
pub enum PublicKey {
    /// X25519.
    X25519(x25519::PublicKey),
    /// X448.
    X448(x448::PublicKey),
    /// Ed25519.
    Ed25519(ed25519::PublicKey),
    /// ECDSA and ECDH.
    Ec(ec::PublicKey),
    /// RSA-PSS.
    Rsa(rsa::PublicKey),
    /// FFDHE.
    Ffdhe(ffdhe::PublicKey),
}

impl PublicKey {
    /// Takes the bare bytes of a key, and fails as its own type does. RSA has none, and gives [`Error::Unsupported`].
    ///
    /// Label: tested, on the proved kernels of its algorithm.
    pub fn new(algorithm: Algorithm, bytes: &[u8]) -> Result<Self, Error> {
        match algorithm {
            Algorithm::X25519 => x25519::PublicKey::new(bytes).map(Self::X25519),
            Algorithm::X448 => x448::PublicKey::new(bytes).map(Self::X448),
            Algorithm::Ed25519 => ed25519::PublicKey::new(bytes).map(Self::Ed25519),
            Algorithm::Ec(curve) => ec::PublicKey::new(curve, bytes).map(Self::Ec),
            Algorithm::Rsa => Err(Error::Unsupported),
            Algorithm::Ffdhe(group) => ffdhe::PublicKey::new(group, bytes).map(Self::Ffdhe),
        }
    }

    /// The key's algorithm.
    ///
    /// Label: tested.
    pub fn algorithm(&self) -> Algorithm {
        match self {
            Self::X25519(_) => Algorithm::X25519,
            Self::X448(_) => Algorithm::X448,
            Self::Ed25519(_) => Algorithm::Ed25519,
            Self::Ec(key) => Algorithm::Ec(key.curve()),
            Self::Rsa(_) => Algorithm::Rsa,
            Self::Ffdhe(key) => Algorithm::Ffdhe(key.group()),
        }
    }

    /// The bytes that [`PublicKey::new`] takes, with a point uncompressed. RSA gives [`Error::Unsupported`].
    ///
    /// Label: tested.
    pub fn as_bytes(&self) -> Result<&[u8], Error> {
        match self {
            Self::X25519(key) => Ok(key.as_bytes()),
            Self::X448(key) => Ok(key.as_bytes()),
            Self::Ed25519(key) => Ok(key.as_bytes()),
            Self::Ec(key) => Ok(key.as_bytes()),
            Self::Rsa(_) => Err(Error::Unsupported),
            Self::Ffdhe(key) => Ok(key.as_bytes()),
        }
    }

    /// Checks the bytes of a [`Signature`], in a time that depends on the key, the message and the signature.
    ///
    /// Fails with [`Error::Unauthentic`], also for a signature of the wrong form, or with [`Error::Unsupported`] if
    /// the algorithm does not sign.
    ///
    /// Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve.
    pub fn verify(&self, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        let verdict = match self {
            Self::Ed25519(key) => key.verify_usual(message, signature),
            Self::Ec(key) => key.verify_usual(message, signature),
            Self::Rsa(key) => key.verify_usual(message, signature),
            Self::X25519(_) | Self::X448(_) | Self::Ffdhe(_) => return Err(Error::Unsupported),
        };
        verdict.map_err(|_| Error::Unauthentic)
    }
}

/// The result of an agreement. `as_ref` gives its bytes.
#[must_use]
pub struct SharedSecret {
    bytes: Secret<[u8; ffdhe::MAX_LEN]>,
    len: usize,
}

impl SharedSecret {
    fn new(bytes: &[u8]) -> Self {
        let mut shared = Self { bytes: Secret::zero(), len: bytes.len() };
        shared.bytes[..bytes.len()].copy_from_slice(bytes);
        shared
    }
}

impl AsRef<[u8]> for SharedSecret {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

secret::opaque_debug!(SharedSecret);
