//! ECDH and ECDSA (SEC 1, FIPS 186-5) on P-256, P-384, P-521 and secp256k1.
//!
//! Numbers are big-endian. Every key and signature is validated when it is made, so no other kind exists.
//! `docs/library-ec.md` is the manual.

mod group;
mod nonces;
mod schemes;
mod signature;
mod split;

use core::fmt;
use core::ops::Deref;

use self::group::with_group;
pub use self::signature::Signature;
use crate::error::require;
use crate::secret::{self, Secret};
use crate::{Error, hash, names, random};

/// The longest scalar or coordinate.
const MAX_SCALAR_LEN: usize = 66;

/// The shortest digest that is verified, which is SHA-1's.
const MIN_DIGEST_LEN: usize = 20;

/// A short Weierstrass curve of prime order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Curve {
    /// NIST's P-256, or secp256r1.
    P256,
    /// NIST's P-384, or secp384r1.
    P384,
    /// NIST's P-521, or secp521r1.
    P521,
    /// secp256k1.
    Secp256k1,
}

impl Curve {
    /// Every curve.
    pub const ALL: &[Self] = &[Self::P256, Self::P384, Self::P521, Self::Secp256k1];

    /// The name that `parse` takes, such as `P-256`.
    ///
    /// Label: tested.
    pub const fn name(self) -> &'static str {
        match self {
            Self::P256 => "P-256",
            Self::P384 => "P-384",
            Self::P521 => "P-521",
            Self::Secp256k1 => "secp256k1",
        }
    }

    /// The length in bytes of a private key, a coordinate, a shared secret, and half a signature.
    ///
    /// Label: tested.
    pub const fn scalar_len(self) -> usize {
        self.bits().div_ceil(8)
    }

    /// The hash function that usually goes with the curve.
    ///
    /// Label: tested.
    pub const fn hash(self) -> hash::Algorithm {
        match self {
            Self::P256 | Self::Secp256k1 => hash::Algorithm::Sha256,
            Self::P384 => hash::Algorithm::Sha384,
            Self::P521 => hash::Algorithm::Sha512,
        }
    }

    /// Of the prime, and of the group's order too.
    const fn bits(self) -> usize {
        match self {
            Self::P256 | Self::Secp256k1 => 256,
            Self::P384 => 384,
            Self::P521 => 521,
        }
    }

    /// How many high bits of a scalar's first byte are always 0.
    const fn spare_bits(self) -> usize {
        8 * self.scalar_len() - self.bits()
    }

    /// Whether `scalar_len` bytes hold a number from 1 to n - 1. Only the answer becomes public.
    fn is_scalar(self, bytes: &[u8]) -> bool {
        with_group!(self, G => schemes::is_scalar::<G>(bytes))
    }
}

names::by_name!(Curve);

/// A secret number from 1 to n - 1, where n is the order of the curve.
#[derive(Clone)]
pub struct PrivateKey {
    curve: Curve,
    bytes: Secret<[u8; MAX_SCALAR_LEN]>,
}

impl PrivateKey {
    /// Takes [`Curve::scalar_len`] bytes.
    ///
    /// Fails with [`Error::InvalidLength`], or with [`Error::InvalidKey`] if the number is 0 or not below n.
    ///
    /// Label: tested, on the proved kernels of its curve.
    pub fn new(curve: Curve, bytes: &[u8]) -> Result<Self, Error> {
        require(bytes.len() == curve.scalar_len(), Error::InvalidLength)?;
        require(curve.is_scalar(bytes), Error::InvalidKey)?;
        let mut key = Self { curve, bytes: Secret::zero() };
        key.bytes[..bytes.len()].copy_from_slice(bytes);
        Ok(key)
    }

    /// A uniformly random key. It fails only if the operating system gives no randomness.
    ///
    /// Label: tested, on the proved kernels of its curve.
    pub fn generate(curve: Curve) -> Result<Self, Error> {
        let mut key = Self { curve, bytes: Secret::zero() };
        loop {
            random::fill(&mut key.bytes[..curve.scalar_len()])?;
            key.bytes[0] &= 0xff >> curve.spare_bits();
            if curve.is_scalar(key.as_bytes()) {
                return Ok(key);
            }
        }
    }

    /// The key's curve.
    ///
    /// Label: tested.
    pub fn curve(&self) -> Curve {
        self.curve
    }

    /// The secret bytes that [`PrivateKey::new`] takes.
    ///
    /// Label: tested.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.curve.scalar_len()]
    }

    /// Computes the public key.
    ///
    /// Label: tested, on the proved kernels of its curve, assuming the group laws.
    pub fn public_key(&self) -> PublicKey {
        let mut key = PublicKey::blank(self.curve);
        with_group!(self.curve, G => schemes::public_key::<G>(key.coordinates_mut(), self.as_bytes()));
        key
    }

    /// ECDH: the x-coordinate of this key times the peer's point. Derive keys from it, as with HKDF.
    ///
    /// Fails with [`Error::InvalidKey`] if the peer's key is on another curve.
    ///
    /// Label: tested, on the proved kernels of its curve, assuming the group laws.
    pub fn agree(&self, peer: &PublicKey) -> Result<SharedSecret, Error> {
        require(peer.curve == self.curve, Error::InvalidKey)?;
        let mut shared = SharedSecret { bytes: Secret::zero(), len: self.curve.scalar_len() };
        let out = &mut shared.bytes[..shared.len];
        with_group!(self.curve, G => schemes::agree::<G>(out, self.as_bytes(), peer.coordinates()));
        Ok(shared)
    }

    /// ECDSA, with a nonce from the key, the message and fresh randomness (RFC 6979, section 3.6). It fails only
    /// if the operating system gives none.
    ///
    /// Label: tested, on the proved kernels of its curve and hash, assuming the group laws.
    pub fn sign(&self, hash: hash::Algorithm, message: &[u8]) -> Result<Signature, Error> {
        self.sign_digest(hash, hash::digest(hash, message).as_ref())
    }

    /// ECDSA, with RFC 6979's nonce from the key and the message alone.
    ///
    /// Label: tested, on the proved kernels of its curve and hash, assuming the group laws.
    pub fn sign_deterministic(&self, hash: hash::Algorithm, message: &[u8]) -> Signature {
        self.sign_with(hash, hash::digest(hash, message).as_ref(), &[])
    }

    /// As [`PrivateKey::sign`], given the message's digest. Another length gives [`Error::InvalidLength`].
    ///
    /// Label: tested, on the proved kernels of its curve and hash, assuming the group laws.
    pub fn sign_digest(&self, hash: hash::Algorithm, digest: &[u8]) -> Result<Signature, Error> {
        require(digest.len() == hash.output_len(), Error::InvalidLength)?;
        let mut hedge = Secret::<[u8; 32]>::zero();
        random::fill(&mut *hedge)?;
        Ok(self.sign_with(hash, digest, &*hedge))
    }

    /// As [`PrivateKey::sign_deterministic`], given the message's digest. Another length gives
    /// [`Error::InvalidLength`].
    ///
    /// Label: tested, on the proved kernels of its curve and hash, assuming the group laws.
    pub fn sign_digest_deterministic(
        &self,
        hash: hash::Algorithm,
        digest: &[u8],
    ) -> Result<Signature, Error> {
        require(digest.len() == hash.output_len(), Error::InvalidLength)?;
        Ok(self.sign_with(hash, digest, &[]))
    }

    fn sign_with(&self, hash: hash::Algorithm, digest: &[u8], hedge: &[u8]) -> Signature {
        let mut signature = Signature::blank(self.curve);
        let out = signature.as_bytes_mut();
        with_group!(self.curve, G => schemes::sign::<G>(out, self.as_bytes(), hash, digest, hedge));
        signature
    }
}

secret::opaque_debug!(PrivateKey, curve);

/// A point of the curve other than infinity.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PublicKey {
    curve: Curve,
    uncompressed: [u8; 1 + 2 * MAX_SCALAR_LEN],
}

impl PublicKey {
    /// Takes SEC 1's encoding: the byte 4 before x and y, or 2 or 3 before x if y is even or odd.
    ///
    /// Fails with [`Error::InvalidKey`] for infinity, a coordinate that is not below the prime, a point that is not on
    /// the curve, or an unknown first byte; with [`Error::Unsupported`] for the hybrid form of X9.62, which starts with
    /// 6 or 7; and with [`Error::InvalidLength`] if no encoding has this length.
    ///
    /// Label: tested, on the proved kernels of its curve.
    pub fn new(curve: Curve, bytes: &[u8]) -> Result<Self, Error> {
        let (len, mut key) = (curve.scalar_len(), Self::blank(curve));
        let is_valid = match *bytes {
            [4, ref xy @ ..] if xy.len() == 2 * len => {
                key.coordinates_mut().copy_from_slice(xy);
                with_group!(curve, G => schemes::is_point::<G>(xy))
            }
            [first @ (2 | 3), ref x @ ..] if x.len() == len => {
                with_group!(curve, G => schemes::decompress::<G>(key.coordinates_mut(), x, first == 3))
            }
            [6 | 7, ref xy @ ..] if xy.len() == 2 * len => return Err(Error::Unsupported),
            [0] => false,
            [_, ref rest @ ..] if rest.len() == len || rest.len() == 2 * len => false,
            _ => return Err(Error::InvalidLength),
        };
        require(is_valid, Error::InvalidKey)?;
        Ok(key)
    }

    /// The key's curve.
    ///
    /// Label: tested.
    pub fn curve(&self) -> Curve {
        self.curve
    }

    /// The uncompressed encoding: the byte 4, x and y.
    ///
    /// Label: tested.
    pub fn as_bytes(&self) -> &[u8] {
        &self.uncompressed[..=2 * self.curve.scalar_len()]
    }

    /// The compressed encoding: the byte 2 or 3, and x.
    ///
    /// Label: tested.
    pub fn to_compressed(&self) -> Encoding {
        let (len, mut encoding) = (self.curve.scalar_len(), Encoding::EMPTY);
        encoding.push(&[2 | (self.uncompressed[2 * len] & 1)]);
        encoding.push(&self.coordinates()[..len]);
        encoding
    }

    /// Checks a signature, in a time that depends on the key, the message and the signature. Both s and n - s
    /// pass, on every curve; see [`Signature::is_low_s`].
    ///
    /// Fails with [`Error::Unauthentic`].
    ///
    /// Label: tested, on the proved kernels of its curve and hash, assuming the group laws.
    pub fn verify(&self, hash: hash::Algorithm, message: &[u8], signature: &Signature) -> Result<(), Error> {
        self.verify_digest(hash::digest(hash, message).as_ref(), signature)
    }

    /// As [`PublicKey::verify`], given the message's digest, which the caller must have computed: anyone can make a
    /// signature that fits some digest. One of under 20 bytes gives [`Error::InvalidLength`].
    ///
    /// Label: tested, on the proved kernels of its curve, assuming the group laws.
    pub fn verify_digest(&self, digest: &[u8], signature: &Signature) -> Result<(), Error> {
        require(digest.len() >= MIN_DIGEST_LEN, Error::InvalidLength)?;
        require(signature.curve() == self.curve, Error::Unauthentic)?;
        let (xy, rs) = (self.coordinates(), signature.as_bytes());
        require(
            with_group!(self.curve, G => schemes::verify_vartime::<G>(xy, digest, rs)),
            Error::Unauthentic,
        )
    }

    fn blank(curve: Curve) -> Self {
        let mut uncompressed = [0; 1 + 2 * MAX_SCALAR_LEN];
        uncompressed[0] = 4;
        Self { curve, uncompressed }
    }

    fn coordinates(&self) -> &[u8] {
        &self.as_bytes()[1..]
    }

    fn coordinates_mut(&mut self) -> &mut [u8] {
        &mut self.uncompressed[1..=2 * self.curve.scalar_len()]
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PublicKey").field(&self.curve).field(&Hex(self.as_bytes())).finish()
    }
}

/// The result of ECDH. `as_ref` gives its [`Curve::scalar_len`] bytes.
#[must_use]
pub struct SharedSecret {
    bytes: Secret<[u8; MAX_SCALAR_LEN]>,
    len: usize,
}

impl AsRef<[u8]> for SharedSecret {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

secret::opaque_debug!(SharedSecret);

/// A compressed point or a signature in DER. It dereferences to its bytes.
#[derive(Clone, PartialEq, Eq)]
#[must_use]
pub struct Encoding {
    bytes: [u8; signature::MAX_DER_LEN],
    len: usize,
}

impl Encoding {
    const EMPTY: Self = Self { bytes: [0; signature::MAX_DER_LEN], len: 0 };

    fn push(&mut self, bytes: &[u8]) {
        self.bytes[self.len..][..bytes.len()].copy_from_slice(bytes);
        self.len += bytes.len();
    }
}

impl Deref for Encoding {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl AsRef<[u8]> for Encoding {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl fmt::Debug for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Hex(self).fmt(f)
    }
}

struct Hex<'a>(&'a [u8]);

impl fmt::Debug for Hex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}
