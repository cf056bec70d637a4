//! How each kind of key signs when the caller makes no choice.

use core::fmt;

use crate::error::require;
use crate::rsa::{Pss, Salt, Usage};
use crate::{Error, ec, ed25519, hash, rsa};

fn usual_pss(key: &rsa::PublicKey) -> Pss {
    let hash = if let Usage::Bound { hash, .. } = key.usage { hash } else { hash::Algorithm::Sha256 };
    Pss::new(hash).with_salt(Salt::Any)
}

/// A signature as the `openssl` command reads it. `as_ref` gives its bytes, and `try_from` takes them.
///
/// | Key | Scheme |
/// |---|---|
/// | Ed25519 | RFC 8032, with no context |
/// | A curve | Hedged ECDSA with [`Curve::hash`](ec::Curve::hash), in DER |
/// | RSA | PSS with SHA-256. Signing uses 32 bytes of salt, and verification takes any length. |
/// | RSA, bound by its file to parameters of PSS | Its hash. Signing uses its length of salt, and verification takes that or more. |
#[derive(Clone, PartialEq, Eq)]
#[must_use]
pub struct Signature {
    bytes: [u8; rsa::MAX_LEN],
    len: usize,
}

/// Checks only the length. One that no algorithm reaches gives [`Error::InvalidLength`]: in this version, that is more
/// than 1,024 bytes.
impl TryFrom<&[u8]> for Signature {
    type Error = Error;

    fn try_from(bytes: &[u8]) -> Result<Self, Error> {
        require(bytes.len() <= rsa::MAX_LEN, Error::InvalidLength)?;
        let mut signature = Self { bytes: [0; rsa::MAX_LEN], len: bytes.len() };
        signature.bytes[..bytes.len()].copy_from_slice(bytes);
        Ok(signature)
    }
}

impl AsRef<[u8]> for Signature {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl fmt::Debug for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Signature({:02x?})", self.as_ref())
    }
}

pub(crate) trait Signs {
    fn sign_usual(&self, message: &[u8]) -> Result<Signature, Error>;
}

pub(crate) trait Verifies {
    fn verify_usual(&self, message: &[u8], signature: &[u8]) -> Result<(), Error>;
}

impl Signs for ed25519::PrivateKey {
    fn sign_usual(&self, message: &[u8]) -> Result<Signature, Error> {
        self.sign(message)[..].try_into()
    }
}

impl Verifies for ed25519::PublicKey {
    fn verify_usual(&self, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        self.verify(message, signature)
    }
}

impl Signs for ec::PrivateKey {
    fn sign_usual(&self, message: &[u8]) -> Result<Signature, Error> {
        self.sign(self.curve().hash(), message)?.to_der()[..].try_into()
    }
}

impl Verifies for ec::PublicKey {
    fn verify_usual(&self, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        self.verify(self.curve().hash(), message, &ec::Signature::from_der(self.curve(), signature)?)
    }
}

impl Signs for rsa::PrivateKey {
    fn sign_usual(&self, message: &[u8]) -> Result<Signature, Error> {
        let mut signature = Signature { bytes: [0; rsa::MAX_LEN], len: self.public_key().signature_len() };
        self.sign(usual_pss(self.public_key()), message, &mut signature.bytes[..signature.len])?;
        Ok(signature)
    }
}

impl Verifies for rsa::PublicKey {
    fn verify_usual(&self, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        self.verify(usual_pss(self), message, signature)
    }
}
