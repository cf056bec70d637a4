//! The keys of X25519 and X448. Each of those modules compiles this file, and gives it `LEN` and the functions.

use super::{LEN, multiply, multiply_base};
use crate::error::require;
use crate::secret::{self, Secret, opaque_debug};
use crate::{Error, random};

/// A private key. Any `LEN` bytes are one, as each use clamps them.
#[derive(Clone)]
pub struct PrivateKey(Secret<[u8; LEN]>);

impl PrivateKey {
    /// Fails with [`Error::InvalidLength`].
    ///
    /// Label: tested.
    pub fn new(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self(Secret(bytes.try_into().map_err(|_| Error::InvalidLength)?)))
    }

    /// A key from the operating system's randomness. Fails with [`Error::NoRandomness`].
    ///
    /// Label: tested.
    pub fn generate() -> Result<Self, Error> {
        let mut key = Self(Secret::zero());
        random::fill(&mut key.0[..])?;
        Ok(key)
    }

    /// The bytes that it was made of, not clamped.
    ///
    /// Label: tested.
    pub fn as_bytes(&self) -> &[u8; LEN] {
        &self.0
    }

    /// Computes the public key.
    ///
    /// Label: tested, on the proved kernels of its curve.
    pub fn public_key(&self) -> PublicKey {
        let mut key = PublicKey([0; LEN]);
        multiply_base(&mut key.0, &self.0);
        key
    }

    /// The secret that it shares with a peer. Fails with [`Error::InvalidKey`] if that would be all zeros, which is
    /// when the peer's point has a low order. That verdict is public.
    ///
    /// Label: tested, on the proved kernels of its curve.
    pub fn agree(&self, peer: &PublicKey) -> Result<SharedSecret, Error> {
        let mut shared = Secret::zero();
        multiply(&mut shared, &self.0, &peer.0);
        SharedSecret::unless_zero(&shared)
    }
}

/// A public key: the u-coordinate of a point on the curve or its twist. `==` compares the bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PublicKey([u8; LEN]);

impl PublicKey {
    /// Takes any `LEN` bytes, canonical or not, as RFC 7748 asks. Fails with [`Error::InvalidLength`].
    ///
    /// Label: tested.
    pub fn new(bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self(bytes.try_into().map_err(|_| Error::InvalidLength)?))
    }

    /// The bytes that it was made of.
    ///
    /// Label: tested.
    pub fn as_bytes(&self) -> &[u8; LEN] {
        &self.0
    }
}

/// What two keys agree on. It is not uniformly random: derive keys from it, as with [HKDF](crate::hkdf).
#[derive(Clone)]
#[must_use]
pub struct SharedSecret(Secret<[u8; LEN]>);

impl SharedSecret {
    pub(super) fn unless_zero(bytes: &[u8; LEN]) -> Result<Self, Error> {
        require(secret::verify(bytes, &[0; LEN]).is_err(), Error::InvalidKey)?;
        Ok(Self(Secret(*bytes)))
    }

    /// Its bytes.
    ///
    /// Label: tested.
    pub fn as_bytes(&self) -> &[u8; LEN] {
        &self.0
    }
}

impl AsRef<[u8]> for SharedSecret {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

opaque_debug!(PrivateKey);
opaque_debug!(SharedSecret);
