//! Ed25519 signatures (RFC 8032), without a context or a hash in advance.
//!
//! # What is accepted
//!
//! A signature (R, S) on a message M is valid under a key A exactly if all of these hold. p is 2^255 - 19, and L is
//! the order of the base point B.
//!
//! - A and R each encode a point of the curve, with y below p.
//! - Neither has an order of 1, 2, 4 or 8.
//! - S is below L.
//! - `[S]B = R + [k]A`, where k is SHA-512(R, A, M) modulo L. The equation is not multiplied by 8.

use core::fmt;

use crate::edwards25519::{self, Point, Scalar};
use crate::error::require;
use crate::hash::{self, Algorithm, Hasher};
use crate::secret::{self, Secret};
use crate::{Error, random};

/// The length of a private key, which is often called a seed.
pub const PRIVATE_KEY_LEN: usize = 32;
/// The length of a public key.
pub const PUBLIC_KEY_LEN: usize = 32;
/// The length of a signature.
pub const SIGNATURE_LEN: usize = 64;

/// A private key. It finds its own public key, since signing under another would give the secret away.
#[derive(Clone)]
pub struct PrivateKey {
    seed: Secret<[u8; PRIVATE_KEY_LEN]>,
    scalar: Secret<Scalar>,
    prefix: Secret<[u8; 32]>,
    public: PublicKey,
}

impl PrivateKey {
    /// Any 32 bytes are a key. Fails with [`Error::InvalidLength`].
    ///
    /// Label: tested, on the proved kernels of its curve and hash.
    pub fn new(bytes: &[u8]) -> Result<Self, Error> {
        bytes.try_into().map(Self::from_seed).map_err(|_| Error::InvalidLength)
    }

    fn from_seed(seed: &[u8; PRIVATE_KEY_LEN]) -> Self {
        let digest = Secret(hash::sha512(seed));
        let halves = digest.as_chunks().0;
        let scalar = edwards25519::secret_scalar(&halves[0]);
        let point = Point::base(&scalar);
        let public = PublicKey { bytes: point.encode(), point };
        Self { seed: Secret(*seed), scalar, prefix: Secret(halves[1]), public }
    }

    /// A new key, or [`Error::NoRandomness`].
    ///
    /// Label: tested, on the proved kernels of its curve and hash.
    pub fn generate() -> Result<Self, Error> {
        let mut seed = Secret::<[u8; PRIVATE_KEY_LEN]>::zero();
        random::fill(&mut *seed)?;
        Ok(Self::from_seed(&seed))
    }

    /// The secret bytes that [`PrivateKey::new`] takes.
    ///
    /// Label: tested.
    pub fn as_bytes(&self) -> &[u8; PRIVATE_KEY_LEN] {
        &self.seed
    }

    /// Its public key.
    ///
    /// Label: tested.
    pub fn public_key(&self) -> PublicKey {
        self.public.clone()
    }

    /// Signs in constant time. The same message always gets the same signature.
    ///
    /// Label: tested, on the proved kernels of its curve and hash.
    pub fn sign(&self, message: &[u8]) -> [u8; SIGNATURE_LEN] {
        let nonce = Secret(hash_to_scalar(&[&self.prefix], message));
        let r = Point::base(&nonce).encode();
        let product = Secret(hash_to_scalar(&[&r, &self.public.bytes], message) * *self.scalar);
        let mut signature = [0; SIGNATURE_LEN];
        signature[..32].copy_from_slice(&r);
        signature[32..].copy_from_slice(&(*nonce + *product).to_bytes());
        signature
    }
}

secret::opaque_debug!(PrivateKey);

/// A public key: a point of the curve whose order is above 8.
#[derive(Clone)]
pub struct PublicKey {
    bytes: [u8; PUBLIC_KEY_LEN],
    point: Point,
}

impl PublicKey {
    /// Fails with [`Error::InvalidLength`], or with [`Error::InvalidKey`] if [the rules](self#what-is-accepted)
    /// refuse the point.
    ///
    /// Label: tested, on the proved kernels of its field.
    pub fn new(bytes: &[u8]) -> Result<Self, Error> {
        let bytes = bytes.try_into().map_err(|_| Error::InvalidLength)?;
        let [point] = Point::decode_vartime([&bytes]);
        Ok(Self { bytes, point: point.ok_or(Error::InvalidKey)? })
    }

    /// Its one encoding.
    ///
    /// Label: tested.
    pub fn as_bytes(&self) -> &[u8; PUBLIC_KEY_LEN] {
        &self.bytes
    }

    /// Checks a signature, in a time that depends on it, on the key and on the message.
    ///
    /// Fails with [`Error::Unauthentic`], or with [`Error::InvalidLength`] for the signature's.
    ///
    /// Label: tested, on the proved kernels of its curve and hash.
    pub fn verify(&self, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        let [r, s] = split(signature)?;
        let [point] = Point::decode_vartime([r]);
        self.check(message, r, point, s)
    }

    fn check(&self, message: &[u8], r: &[u8; 32], point: Option<Point>, s: &[u8; 32]) -> Result<(), Error> {
        let ((s, is_canonical), point) = (Scalar::from_bytes(s), point.ok_or(Error::Unauthentic)?);
        require(is_canonical.into(), Error::Unauthentic)?;
        let k = hash_to_scalar(&[r, &self.bytes], message);
        require(edwards25519::balances_vartime(&s, &point, &k, &self.point), Error::Unauthentic)
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for PublicKey {}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PublicKey").field(&self.bytes).finish()
    }
}

/// As [`PublicKey::new`] and then [`PublicKey::verify`], but faster. Both lengths are checked first.
///
/// Label: tested, on the proved kernels of its curve and hash.
pub fn verify(public_key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), Error> {
    let (bytes, [r, s]) = (public_key.try_into().map_err(|_| Error::InvalidLength)?, split(signature)?);
    let [key, point] = Point::decode_vartime([&bytes, r]);
    PublicKey { bytes, point: key.ok_or(Error::InvalidKey)? }.check(message, r, point, s)
}

fn split(signature: &[u8]) -> Result<[&[u8; 32]; 2], Error> {
    match signature.as_chunks() {
        ([r, s], []) => Ok([r, s]),
        _ => Err(Error::InvalidLength),
    }
}

fn hash_to_scalar(heads: &[&[u8; 32]], message: &[u8]) -> Scalar {
    let mut hasher = Hasher::new(Algorithm::Sha512);
    heads.iter().for_each(|head| hasher.feed(*head));
    hasher.feed(message);
    Scalar::from_bytes_wide(hasher.finish_with(&[]).as_ref().try_into().expect("SHA-512 gives 64 bytes"))
}
