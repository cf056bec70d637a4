//! Diffie-Hellman in the five finite fields of RFC 7919.
//!
//! Each prime p is 2 q + 1 for a prime q, and the generator 2 has order q. Numbers are big-endian.
//! `docs/library-rsa.md` is the manual.

mod jacobi;
mod primes;

use core::fmt;

use subtle::ConstantTimeEq;

use crate::big::{Modulus, Number};
use crate::error::require;
use crate::scratch::in_own_frame;
use crate::secret::{self, Secret, reveal};
use crate::{Error, names, random};

pub(crate) const MAX_LEN: usize = 1024;
const MAX_WORDS: usize = MAX_LEN / 8;
pub(crate) const GENERATOR: u8 = 2;

/// A group, named for the bits of its prime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Group {
    /// ffdhe2048.
    Ffdhe2048,
    /// ffdhe3072.
    Ffdhe3072,
    /// ffdhe4096.
    Ffdhe4096,
    /// ffdhe6144.
    Ffdhe6144,
    /// ffdhe8192.
    Ffdhe8192,
}

impl Group {
    /// Every group.
    pub const ALL: &[Self] =
        &[Self::Ffdhe2048, Self::Ffdhe3072, Self::Ffdhe4096, Self::Ffdhe6144, Self::Ffdhe8192];

    /// The name that `parse` takes, such as `ffdhe2048`.
    ///
    /// Label: tested.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ffdhe2048 => "ffdhe2048",
            Self::Ffdhe3072 => "ffdhe3072",
            Self::Ffdhe4096 => "ffdhe4096",
            Self::Ffdhe6144 => "ffdhe6144",
            Self::Ffdhe8192 => "ffdhe8192",
        }
    }

    /// The length in bytes of the prime, a public key and a shared secret.
    ///
    /// Label: tested.
    pub const fn element_len(self) -> usize {
        match self {
            Self::Ffdhe2048 => 256,
            Self::Ffdhe3072 => 384,
            Self::Ffdhe4096 => 512,
            Self::Ffdhe6144 => 768,
            Self::Ffdhe8192 => 1024,
        }
    }

    /// The bytes of a new private key: whole words, over the 225, 275, 325, 375 and 400 bits that the RFC asks for.
    const fn exponent_len(self) -> usize {
        match self {
            Self::Ffdhe2048 => 32,
            Self::Ffdhe3072 => 40,
            Self::Ffdhe4096 | Self::Ffdhe6144 => 48,
            Self::Ffdhe8192 => 56,
        }
    }

    pub(crate) fn prime(self) -> Number {
        Number::from_words(&primes::words(self)[..self.element_len() / 8]).expect("no prime is too long")
    }

    /// q, which is p without its lowest bit.
    #[inline(never)]
    fn order(self) -> Number {
        let (mut words, mut above) = (primes::words(self), 0);
        let words = &mut words[..self.element_len() / 8];
        words.iter_mut().rev().for_each(|word| (*word, above) = (*word >> 1 | above << 63, *word));
        Number::from_words(words).expect("no prime is too long")
    }
}

names::by_name!(Group);

/// A secret exponent from 1 to q - 1. Its length in bytes is public, and sets the time that it takes.
#[derive(Clone)]
pub struct PrivateKey {
    group: Group,
    bytes: Secret<[u8; MAX_LEN]>,
    len: usize,
}

impl PrivateKey {
    /// Takes at most [`Group::element_len`] bytes.
    ///
    /// Fails with [`Error::InvalidLength`], or with [`Error::InvalidKey`] if the number is 0 or not below q.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn new(group: Group, bytes: &[u8]) -> Result<Self, Error> {
        require((1..=group.element_len()).contains(&bytes.len()), Error::InvalidLength)?;
        let is_zero = bytes.iter().fold(0, |all, byte| all | byte).ct_eq(&0);
        require(reveal(!is_zero & Number::read(bytes).is_below(&group.order()).0), Error::InvalidKey)?;
        let mut key = Self { group, bytes: Secret::zero(), len: bytes.len() };
        key.bytes[..bytes.len()].copy_from_slice(bytes);
        Ok(key)
    }

    /// A random exponent of 256 to 448 bits, by group. Fails with [`Error::NoRandomness`].
    ///
    /// Label: tested.
    pub fn generate(group: Group) -> Result<Self, Error> {
        let mut key = Self { group, bytes: Secret::zero(), len: group.exponent_len() };
        random::fill(&mut key.bytes[..key.len])?;
        // So it is not 0, and every key file of the group has one length.
        key.bytes[0] |= 0x80;
        Ok(key)
    }

    /// The key's group.
    ///
    /// Label: tested.
    pub fn group(&self) -> Group {
        self.group
    }

    /// The secret bytes that [`PrivateKey::new`] takes.
    ///
    /// Label: tested.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    /// Computes the public key.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn public_key(&self) -> PublicKey {
        let mut key = PublicKey { group: self.group, bytes: [0; MAX_LEN] };
        self.raise(&[GENERATOR], &mut key.bytes);
        key
    }

    /// The shared secret, padded with zeros to [`Group::element_len`] as in TLS 1.3. Derive keys from it, as with HKDF.
    ///
    /// Fails with [`Error::InvalidKey`] if the peer's key is of another group.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn agree(&self, peer: &PublicKey) -> Result<SharedSecret, Error> {
        require(peer.group == self.group, Error::InvalidKey)?;
        let mut shared = SharedSecret { bytes: Secret::zero(), len: self.group.element_len() };
        self.raise(peer.as_bytes(), &mut shared.bytes);
        Ok(shared)
    }

    fn raise(&self, base: &[u8], out: &mut [u8; MAX_LEN]) {
        let prime = in_own_frame(|| Modulus::new(&self.group.prime()).expect("the prime is odd"));
        let power = prime.pow(&Number::read(base), &Number::read(self.as_bytes()));
        let _fits = power.to_be_bytes(&mut out[..self.group.element_len()]);
    }
}

secret::opaque_debug!(PrivateKey, group);

/// An element of order q.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PublicKey {
    group: Group,
    bytes: [u8; MAX_LEN],
}

impl PublicKey {
    /// Takes exactly [`Group::element_len`] bytes.
    ///
    /// Fails with [`Error::InvalidLength`], or with [`Error::InvalidKey`] unless the number lies from 2 to p - 2 and is
    /// a square modulo p. The squares are the group.
    ///
    /// Label: tested.
    pub fn new(group: Group, bytes: &[u8]) -> Result<Self, Error> {
        require(bytes.len() == group.element_len(), Error::InvalidLength)?;
        let (len, mut p, mut y) = (bytes.len() / 8, primes::words(group), [0; MAX_WORDS]);
        let (p, y) = (&mut p[..len], &mut y[..len]);
        y.iter_mut().zip(bytes.as_chunks().0.iter().rev()).for_each(|(y, &be)| *y = u64::from_be_bytes(be));

        // Neither 0 nor p - 1 has the symbol 1, as p is 3 modulo 4.
        let is_one = y[0] == 1 && y[1..].iter().all(|&word| word == 0);
        let is_reduced = y.iter().rev().lt(p.iter().rev());
        require(!is_one && is_reduced && jacobi::is_one_vartime(y, p), Error::InvalidKey)?;
        let mut key = Self { group, bytes: [0; MAX_LEN] };
        key.bytes[..bytes.len()].copy_from_slice(bytes);
        Ok(key)
    }

    /// The key's group.
    ///
    /// Label: tested.
    pub fn group(&self) -> Group {
        self.group
    }

    /// The bytes that [`PublicKey::new`] takes.
    ///
    /// Label: tested.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.group.element_len()]
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublicKey({:?}, {:02x?})", self.group, self.as_bytes())
    }
}

/// The result of an agreement. `as_ref` gives its [`Group::element_len`] bytes.
#[must_use]
pub struct SharedSecret {
    bytes: Secret<[u8; MAX_LEN]>,
    len: usize,
}

impl AsRef<[u8]> for SharedSecret {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

secret::opaque_debug!(SharedSecret);
