//! DHKEM, of RFC 9180, sections 4.1 and 7.1.

use super::labeled::Labeled;
use super::{Kem, MIN_SECRET_LEN};
use crate::error::require;
use crate::keys::{self, Algorithm};
use crate::secret::{self, Secret};
use crate::{Error, ec, random, x448, x25519};

/// The longest private key, and the longest result of Diffie-Hellman.
const MAX_LEN: usize = 66;

/// A KEM's private key, with its public key. `try_from` takes a [`keys::PrivateKey`].
#[derive(Clone)]
pub struct PrivateKey {
    secret: Scalar,
    public: PublicKey,
}

#[derive(Clone)]
enum Scalar {
    X25519(x25519::PrivateKey),
    X448(x448::PrivateKey),
    Ec(ec::PrivateKey),
}

impl PrivateKey {
    /// Takes the key's bytes, and computes the public key.
    ///
    /// Fails with [`Error::InvalidLength`], or with [`Error::InvalidKey`] if a NIST curve's scalar is out of range.
    ///
    /// Label: tested, on the proved kernels of its curve, assuming the group laws on a Weierstrass curve.
    pub fn new(kem: Kem, bytes: &[u8]) -> Result<Self, Error> {
        let secret = match kem.key_algorithm() {
            Algorithm::Ec(curve) => Scalar::Ec(ec::PrivateKey::new(curve, bytes)?),
            Algorithm::X448 => Scalar::X448(x448::PrivateKey::new(bytes)?),
            _ => Scalar::X25519(x25519::PrivateKey::new(bytes)?),
        };
        let point = match &secret {
            Scalar::X25519(key) => Point::X25519(key.public_key()),
            Scalar::X448(key) => Point::X448(key.public_key()),
            Scalar::Ec(key) => Point::Ec(key.public_key()),
        };
        Ok(Self { secret, public: PublicKey { kem, point } })
    }

    /// A random key. Fails with [`Error::NoRandomness`].
    ///
    /// Label: tested, on the proved kernels of its curve, assuming the group laws on a Weierstrass curve.
    pub fn generate(kem: Kem) -> Result<Self, Error> {
        Self::first_valid(kem, |_, candidate| random::fill(candidate))
    }

    /// DeriveKeyPair: the key that a secret seed gives. The seed should be as long as a private key, and one of under
    /// 32 bytes gives [`Error::InvalidLength`].
    ///
    /// Label: tested, on the proved kernels of its curve and hash, assuming the group laws on a Weierstrass curve.
    pub fn derive(kem: Kem, seed: &[u8]) -> Result<Self, Error> {
        require(seed.len() >= MIN_SECRET_LEN, Error::InvalidLength)?;
        let kdf = Labeled::of_kem(kem);
        let key = kdf.expander(kdf.extract(&[], "dkp_prk", &[seed]).as_ref());
        Self::first_valid(kem, |counter, candidate| match kem.key_algorithm() {
            Algorithm::Ec(_) => key.expand("candidate", &[&[counter]], candidate),
            _ => key.expand("sk", &[], candidate),
        })
    }

    /// The key's KEM.
    ///
    /// Label: tested.
    pub fn kem(&self) -> Kem {
        self.public.kem
    }

    /// The secret bytes that [`PrivateKey::new`] takes. Those of X25519 and X448 are not clamped.
    ///
    /// Label: tested.
    pub fn as_bytes(&self) -> &[u8] {
        match &self.secret {
            Scalar::X25519(key) => key.as_bytes(),
            Scalar::X448(key) => key.as_bytes(),
            Scalar::Ec(key) => key.as_bytes(),
        }
    }

    /// The public key.
    ///
    /// Label: tested.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }

    /// That a candidate is out of range becomes public, and says nothing of the next.
    fn first_valid(
        kem: Kem,
        mut draw: impl FnMut(u8, &mut [u8]) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let mut buffer = Secret::<[u8; MAX_LEN]>::zero();
        let candidate = &mut buffer[..kem.private_key_len()];
        for counter in 0..=u8::MAX {
            draw(counter, candidate)?;
            if kem == Kem::P521 {
                candidate[0] &= 1;
            }
            if let key @ Ok(_) = Self::new(kem, candidate) {
                return key;
            }
        }
        Err(Error::InvalidKey)
    }

    fn agree(&self, peer: &PublicKey) -> Result<Shared, Error> {
        match (&self.secret, &peer.point) {
            (Scalar::X25519(key), Point::X25519(peer)) => Ok(Shared::new(key.agree(peer)?.as_ref())),
            (Scalar::X448(key), Point::X448(peer)) => Ok(Shared::new(key.agree(peer)?.as_ref())),
            (Scalar::Ec(key), Point::Ec(peer)) => Ok(Shared::new(key.agree(peer)?.as_ref())),
            _ => Err(Error::InvalidKey),
        }
    }
}

/// A key that has no KEM gives [`Error::Unsupported`].
impl TryFrom<&keys::PrivateKey> for PrivateKey {
    type Error = Error;

    fn try_from(key: &keys::PrivateKey) -> Result<Self, Error> {
        Self::new(key.algorithm().try_into()?, key.as_bytes()?)
    }
}

secret::opaque_debug!(PrivateKey, kem);

/// A KEM's public key. `try_from` takes a [`keys::PublicKey`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicKey {
    kem: Kem,
    point: Point,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Point {
    X25519(x25519::PublicKey),
    X448(x448::PublicKey),
    Ec(ec::PublicKey),
}

impl PublicKey {
    /// Takes exactly [`Kem::public_key_len`] bytes, so a point is not compressed.
    ///
    /// Fails with [`Error::InvalidLength`], or with [`Error::InvalidKey`] if a point has another form or is
    /// not on its curve.
    ///
    /// Label: tested, on the proved kernels of its curve.
    pub fn new(kem: Kem, bytes: &[u8]) -> Result<Self, Error> {
        require(bytes.len() == kem.public_key_len(), Error::InvalidLength)?;
        let point = match kem.key_algorithm() {
            Algorithm::Ec(curve) => {
                Point::Ec(ec::PublicKey::new(curve, bytes).map_err(|_| Error::InvalidKey)?)
            }
            Algorithm::X448 => Point::X448(x448::PublicKey::new(bytes)?),
            _ => Point::X25519(x25519::PublicKey::new(bytes)?),
        };
        Ok(Self { kem, point })
    }

    /// The key's KEM.
    ///
    /// Label: tested.
    pub fn kem(&self) -> Kem {
        self.kem
    }

    /// The bytes that [`PublicKey::new`] takes.
    ///
    /// Label: tested.
    pub fn as_bytes(&self) -> &[u8] {
        match &self.point {
            Point::X25519(key) => key.as_bytes(),
            Point::X448(key) => key.as_bytes(),
            Point::Ec(key) => key.as_bytes(),
        }
    }
}

/// A key that has no KEM gives [`Error::Unsupported`].
impl TryFrom<&keys::PublicKey> for PublicKey {
    type Error = Error;

    fn try_from(key: &keys::PublicKey) -> Result<Self, Error> {
        Self::new(key.algorithm().try_into()?, key.as_bytes()?)
    }
}

/// The result of Diffie-Hellman, or of the KEM.
pub(super) struct Shared {
    bytes: Secret<[u8; MAX_LEN]>,
    len: usize,
}

impl Shared {
    fn new(bytes: &[u8]) -> Self {
        let mut shared = Self { bytes: Secret::zero(), len: bytes.len() };
        shared.bytes[..bytes.len()].copy_from_slice(bytes);
        shared
    }
}

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

/// Encap, or AuthEncap with a sender.
pub(super) fn encapsulate(
    ephemeral: &PrivateKey,
    recipient: &PublicKey,
    sender: Option<&PrivateKey>,
) -> Result<Shared, Error> {
    let second = sender.map(|sender| sender.agree(recipient)).transpose()?;
    let sender = sender.map(PrivateKey::public_key);
    combine(&ephemeral.agree(recipient)?, second.as_ref(), &ephemeral.public, recipient, sender)
}

/// Decap, or AuthDecap with a sender.
pub(super) fn decapsulate(
    ephemeral: &PublicKey,
    recipient: &PrivateKey,
    sender: Option<&PublicKey>,
) -> Result<Shared, Error> {
    let second = sender.map(|sender| recipient.agree(sender)).transpose()?;
    combine(&recipient.agree(ephemeral)?, second.as_ref(), ephemeral, &recipient.public, sender)
}

/// ExtractAndExpand.
fn combine(
    first: &Shared,
    second: Option<&Shared>,
    ephemeral: &PublicKey,
    recipient: &PublicKey,
    sender: Option<&PublicKey>,
) -> Result<Shared, Error> {
    let kdf = Labeled::of_kem(recipient.kem);
    let key = kdf.extract(&[], "eae_prk", &[first.as_ref(), second.map_or(&[], Shared::as_ref)]);
    let context = [ephemeral.as_bytes(), recipient.as_bytes(), sender.map_or(&[], PublicKey::as_bytes)];
    let mut shared = Shared { bytes: Secret::zero(), len: kdf.hash.output_len() };
    kdf.expander(key.as_ref()).expand("shared_secret", &context, &mut shared.bytes[..shared.len])?;
    Ok(shared)
}
