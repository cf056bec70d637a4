//! RSASSA-PSS (RFC 8017) with SHA-2, for moduli of 2,048 to 8,192 bits.
//!
//! Numbers are big-endian. There is no encryption, no PKCS #1 v1.5 and no generation of keys.
//! `docs/library-rsa.md` is the manual.

mod private;
mod pss;

use core::fmt;

pub use self::private::{Components, PrivateKey};
pub(crate) use self::pss::Usage;
pub use self::pss::{Pss, Salt};
use crate::big::{Modulus, Number};
use crate::error::require;
use crate::{Error, hash};

/// The length in bytes of the longest modulus and signature.
pub const MAX_LEN: usize = 1024;

const MIN_BITS: usize = 2048;

/// A modulus and a public exponent.
///
/// A key from a file may be bound to one hash and a least length of salt. Signing and verifying then give
/// [`Error::InvalidKey`] for a [`Pss`] that asks for others.
#[derive(Clone)]
pub struct PublicKey {
    n: Modulus,
    n_bytes: [u8; MAX_LEN],
    e_bytes: [u8; 8],
    pub(crate) usage: Usage,
}

impl PublicKey {
    /// Takes the modulus and the exponent, which may start with zeros.
    ///
    /// Fails with [`Error::InvalidLength`] unless `n` has 2,048 to 8,192 bits and `e` at most 64, and with
    /// [`Error::InvalidKey`] if either is even or `e` is 1.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn new(n: &[u8], e: &[u8]) -> Result<Self, Error> {
        let (n, e) = (without_zeros(n), without_zeros(e));
        require(n.len() <= MAX_LEN && e.len() <= 8, Error::InvalidLength)?;
        let number = Number::from_be_bytes(n)?;
        require(number.bits_vartime() >= MIN_BITS, Error::InvalidLength)?;
        require(e.last().is_some_and(|last| last % 2 == 1) && e != [1], Error::InvalidKey)?;

        let (mut n_bytes, mut e_bytes) = ([0; MAX_LEN], [0; 8]);
        n_bytes[..n.len()].copy_from_slice(n);
        e_bytes[8 - e.len()..].copy_from_slice(e);
        let n = Modulus::new(&number).map_err(|_| Error::InvalidKey)?;
        Ok(Self { n, n_bytes, e_bytes, usage: Usage::Any })
    }

    /// The length of the modulus in bits.
    ///
    /// Label: tested.
    pub fn bits(&self) -> usize {
        self.n.bits()
    }

    /// The length in bytes of the modulus, and of every signature.
    ///
    /// Label: tested.
    pub fn signature_len(&self) -> usize {
        self.bits().div_ceil(8)
    }

    /// The modulus, with no zeros before it.
    ///
    /// Label: tested.
    pub fn n(&self) -> &[u8] {
        &self.n_bytes[..self.signature_len()]
    }

    /// The exponent, with no zeros before it.
    ///
    /// Label: tested.
    pub fn e(&self) -> &[u8] {
        without_zeros(&self.e_bytes)
    }

    /// Checks a signature, in a time that depends on the key, the message and the signature.
    ///
    /// Fails with [`Error::Unauthentic`]; with [`Error::InvalidLength`] if the signature is not as long as the
    /// modulus or the salt does not fit; and with [`Error::Unsupported`] if the hash is not SHA-2.
    ///
    /// Label: tested, on the proved kernels of big numbers and its hash.
    pub fn verify(&self, pss: Pss, message: &[u8], signature: &[u8]) -> Result<(), Error> {
        self.verify_digest(pss, hash::digest(pss.hash, message).as_ref(), signature)
    }

    /// As [`PublicKey::verify`], given the message's digest. Another length gives [`Error::InvalidLength`].
    ///
    /// Label: tested, on the proved kernels of big numbers and its hash.
    pub fn verify_digest(&self, pss: Pss, digest: &[u8], signature: &[u8]) -> Result<(), Error> {
        let padding = pss.padding(self, digest)?;
        require(signature.len() == self.signature_len(), Error::InvalidLength)?;
        require(signature < self.n(), Error::Unauthentic)?;
        let encoded = &mut [0; MAX_LEN][..signature.len()];
        let _fits = self.raise(signature).to_be_bytes(encoded);
        require(padding.matches_vartime(encoded), Error::Unauthentic)
    }

    fn exponent(&self) -> u64 {
        u64::from_be_bytes(self.e_bytes)
    }

    /// The public operation. Its time does not depend on the signature.
    fn raise(&self, signature: &[u8]) -> Number {
        self.n.pow_vartime(&Number::read(signature), &Number::read(&self.e_bytes))
    }
}

impl PartialEq for PublicKey {
    fn eq(&self, other: &Self) -> bool {
        (self.n(), self.e(), self.usage) == (other.n(), other.e(), other.usage)
    }
}

impl Eq for PublicKey {}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PublicKey")
            .field("bits", &self.bits())
            .field("e", &self.exponent())
            .finish_non_exhaustive()
    }
}

/// For public numbers only.
fn without_zeros(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|&&byte| byte == 0).count()..]
}
