//! Hybrid public-key encryption (RFC 9180), in all four modes.
//!
//! The keys choose the KEM, and a [`Setup`] holds the rest. A pre-shared key in it, a key of the sender, both or
//! neither choose the mode. `docs/library-hpke.md` is the manual.

mod context;
mod kem;
mod labeled;
mod suite;

use core::fmt;

use self::context::Context;
pub use self::context::{Receiver, Sender};
pub use self::kem::{PrivateKey, PublicKey};
use self::labeled::Labeled;
pub use self::suite::{Aead, Kdf, Kem};
use crate::Error;
use crate::error::require;

/// The fewest bytes of a pre-shared key or a seed.
const MIN_SECRET_LEN: usize = 32;

/// What both sides must agree on, but for their keys.
///
/// Each method takes the recipient's key, and the sender's in the modes that authenticate. Keys of different KEMs or
/// of low order give [`Error::InvalidKey`]. Any other disagreement shows only when a message does not open.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    kdf: Kdf,
    aead: Aead,
    info: &'a [u8],
    psk: &'a [u8],
    psk_id: &'a [u8],
}

impl<'a> Setup<'a> {
    /// `info` binds the keys to their purpose, and may be empty.
    ///
    /// Label: tested.
    pub const fn new(kdf: Kdf, aead: Aead, info: &'a [u8]) -> Self {
        Self { kdf, aead, info, psk: &[], psk_id: &[] }
    }

    /// Adds a pre-shared key. One of under 32 bytes, or an empty identifier, gives [`Error::InvalidLength`].
    ///
    /// Label: tested.
    pub fn with_psk(self, psk: &'a [u8], id: &'a [u8]) -> Result<Self, Error> {
        require(psk.len() >= MIN_SECRET_LEN && !id.is_empty(), Error::InvalidLength)?;
        Ok(Self { psk, psk_id: id, ..self })
    }

    /// Starts to send. The recipient needs the bytes of the public key that this gives, the RFC's `enc`.
    ///
    /// Fails with [`Error::InvalidKey`] or [`Error::NoRandomness`].
    ///
    /// Label: tested, on the proved kernels of its curve, hash and cipher, assuming the group laws on a Weierstrass curve.
    pub fn sender(
        &self,
        recipient: &PublicKey,
        sender: Option<&PrivateKey>,
    ) -> Result<(PublicKey, Sender), Error> {
        self.sender_with(&PrivateKey::generate(recipient.kem())?, recipient, sender)
    }

    /// As [`Setup::sender`], with the caller's randomness, for [`PrivateKey::derive`]. Whoever knows the seed can read
    /// the messages, and to use it twice repeats the cipher's key and nonces.
    ///
    /// Label: tested, on the proved kernels of its curve, hash and cipher, assuming the group laws on a Weierstrass curve.
    pub fn sender_from_seed(
        &self,
        recipient: &PublicKey,
        sender: Option<&PrivateKey>,
        seed: &[u8],
    ) -> Result<(PublicKey, Sender), Error> {
        self.sender_with(&PrivateKey::derive(recipient.kem(), seed)?, recipient, sender)
    }

    /// Starts to receive. It fails as [`PublicKey::new`] does on `enc`.
    ///
    /// Label: tested, on the proved kernels of its curve, hash and cipher, assuming the group laws on a Weierstrass curve.
    pub fn receiver(
        &self,
        enc: &[u8],
        recipient: &PrivateKey,
        sender: Option<&PublicKey>,
    ) -> Result<Receiver, Error> {
        let shared = kem::decapsulate(&PublicKey::new(recipient.kem(), enc)?, recipient, sender)?;
        self.schedule(recipient.kem(), sender.is_some(), shared.as_ref()).map(Receiver)
    }

    /// [`Setup::sender`] and then one [`Sender::seal`].
    ///
    /// Label: tested, on the proved kernels of its curve, hash and cipher, assuming the group laws on a Weierstrass curve.
    pub fn seal(
        &self,
        recipient: &PublicKey,
        sender: Option<&PrivateKey>,
        ad: &[u8],
        message: &[u8],
        out: &mut [u8],
    ) -> Result<PublicKey, Error> {
        let (enc, mut context) = self.sender(recipient, sender)?;
        context.seal(ad, message, out).map(|()| enc)
    }

    /// [`Setup::receiver`] and then one [`Receiver::open`].
    ///
    /// Label: tested, on the proved kernels of its curve, hash and cipher, assuming the group laws on a Weierstrass curve.
    pub fn open(
        &self,
        enc: &[u8],
        recipient: &PrivateKey,
        sender: Option<&PublicKey>,
        ad: &[u8],
        sealed: &[u8],
        out: &mut [u8],
    ) -> Result<(), Error> {
        self.receiver(enc, recipient, sender)?.open(ad, sealed, out)
    }

    /// [`Setup::sender`] and then one [`Sender::export`].
    ///
    /// Label: tested, on the proved kernels of its curve, hash and cipher, assuming the group laws on a Weierstrass curve.
    pub fn send_export(
        &self,
        recipient: &PublicKey,
        sender: Option<&PrivateKey>,
        purpose: &[u8],
        out: &mut [u8],
    ) -> Result<PublicKey, Error> {
        let (enc, context) = self.sender(recipient, sender)?;
        context.export(purpose, out).map(|()| enc)
    }

    /// [`Setup::receiver`] and then one [`Receiver::export`].
    ///
    /// Label: tested, on the proved kernels of its curve, hash and cipher, assuming the group laws on a Weierstrass curve.
    pub fn receive_export(
        &self,
        enc: &[u8],
        recipient: &PrivateKey,
        sender: Option<&PublicKey>,
        purpose: &[u8],
        out: &mut [u8],
    ) -> Result<(), Error> {
        self.receiver(enc, recipient, sender)?.export(purpose, out)
    }

    fn sender_with(
        &self,
        ephemeral: &PrivateKey,
        recipient: &PublicKey,
        sender: Option<&PrivateKey>,
    ) -> Result<(PublicKey, Sender), Error> {
        let shared = kem::encapsulate(ephemeral, recipient, sender)?;
        let context = self.schedule(recipient.kem(), sender.is_some(), shared.as_ref())?;
        Ok((ephemeral.public_key().clone(), Sender(context)))
    }

    /// KeySchedule, of section 5.1.
    fn schedule(&self, kem: Kem, authenticates: bool, shared: &[u8]) -> Result<Context, Error> {
        let kdf = Labeled::of_suite(kem, self.kdf, self.aead);
        let mode = u8::from(!self.psk.is_empty()) | u8::from(authenticates) << 1;
        let psk_id_hash = kdf.extract(&[], "psk_id_hash", &[self.psk_id]);
        let info_hash = kdf.extract(&[], "info_hash", &[self.info]);
        let secret = kdf.expander(kdf.extract(shared, "secret", &[self.psk]).as_ref());
        Context::new(self.aead, &secret, &[&[mode], psk_id_hash.as_ref(), info_hash.as_ref()])
    }
}

impl fmt::Debug for Setup<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setup").field("kdf", &self.kdf).field("aead", &self.aead).finish_non_exhaustive()
    }
}
