//! The contexts of RFC 9180, sections 5.2 and 5.3. Neither can be cloned, which would repeat its nonces.

use super::Aead;
use super::labeled::Expander;
use crate::error::require;
use crate::secret::{self, Secret};
use crate::{Error, Nonce, Tag, aead};

/// The first sequence number that the RFC refuses.
const SEQUENCE_LIMIT: u128 = (1 << 96) - 1;

pub(super) struct Context {
    key: Option<aead::Key>,
    base_nonce: Secret<[u8; 12]>,
    sequence: u128,
    exporter: Expander,
}

impl Context {
    pub(super) fn new(aead: Aead, secret: &Expander, schedule: &[&[u8]]) -> Result<Self, Error> {
        let (mut buffer, mut base_nonce, mut key) =
            (Secret::<[u8; 64]>::zero(), Secret::<[u8; 12]>::zero(), None);
        if let Some(cipher) = aead.cipher() {
            let bytes = &mut buffer[..cipher.key_len()];
            secret.expand("key", schedule, bytes)?;
            secret.expand("base_nonce", schedule, &mut *base_nonce)?;
            key = Some(aead::Key::new(cipher, bytes)?);
        }
        let bytes = &mut buffer[..secret.labeled.hash.output_len()];
        secret.expand("exp", schedule, bytes)?;
        Ok(Self { key, base_nonce, sequence: 0, exporter: secret.labeled.expander(bytes) })
    }

    /// Does something with the next nonce, and counts it only if that succeeds.
    fn next<T>(&mut self, work: impl FnOnce(&aead::Key, Nonce) -> Result<T, Error>) -> Result<T, Error> {
        let key = self.key.as_ref().ok_or(Error::Unsupported)?;
        require(self.sequence < SEQUENCE_LIMIT, Error::Exhausted)?;
        let sequence = self.sequence.to_be_bytes();
        let result = work(key, Nonce::new(core::array::from_fn(|i| self.base_nonce[i] ^ sequence[4 + i])))?;
        self.sequence += 1;
        Ok(result)
    }

    fn export(&self, purpose: &[u8], out: &mut [u8]) -> Result<(), Error> {
        self.exporter.expand("sec", &[purpose], out)
    }
}

/// Seals messages, which must be opened in the same order.
///
/// Sealing fails with [`Error::Exhausted`] after 2^96 - 1 messages, and with [`Error::Unsupported`] under
/// [`Aead::ExportOnly`]. A call that fails does not count.
pub struct Sender(pub(super) Context);

impl Sender {
    /// Seals the next message, as [`aead::Key::seal`] does.
    ///
    /// Label: tested, on the proved kernels of its cipher.
    pub fn seal(&mut self, ad: &[u8], message: &[u8], out: &mut [u8]) -> Result<(), Error> {
        self.0.next(|key, nonce| key.seal(nonce, ad, message, out))
    }

    /// Seals the next message, as [`aead::Key::seal_in_place`] does.
    ///
    /// Label: tested, on the proved kernels of its cipher.
    pub fn seal_in_place(&mut self, ad: &[u8], data: &mut [u8]) -> Result<Tag, Error> {
        self.0.next(|key, nonce| key.seal_in_place(nonce, ad, data))
    }

    /// Fills `out` with a secret that the receiver can export too, given the same purpose and length. More than 255
    /// digests give [`Error::TooLong`].
    ///
    /// Label: tested, on the proved kernels of its hash.
    pub fn export(&self, purpose: &[u8], out: &mut [u8]) -> Result<(), Error> {
        self.0.export(purpose, out)
    }
}

/// Opens messages in the order in which they were sealed. It has the limits of a [`Sender`], and a forgery does not
/// count.
pub struct Receiver(pub(super) Context);

impl Receiver {
    /// Opens the next message, as [`aead::Key::open`] does.
    ///
    /// Label: tested, on the proved kernels of its cipher.
    pub fn open(&mut self, ad: &[u8], sealed: &[u8], out: &mut [u8]) -> Result<(), Error> {
        self.0.next(|key, nonce| key.open(nonce, ad, sealed, out))
    }

    /// Opens the next message, as [`aead::Key::open_in_place`] does.
    ///
    /// Label: tested, on the proved kernels of its cipher.
    pub fn open_in_place(&mut self, ad: &[u8], data: &mut [u8], tag: &Tag) -> Result<(), Error> {
        self.0.next(|key, nonce| key.open_in_place(nonce, ad, data, tag))
    }

    /// As [`Sender::export`].
    ///
    /// Label: tested, on the proved kernels of its hash.
    pub fn export(&self, purpose: &[u8], out: &mut [u8]) -> Result<(), Error> {
        self.0.export(purpose, out)
    }
}

secret::opaque_debug!(Sender);
secret::opaque_debug!(Receiver);

#[test]
fn an_exhausted_sequence_number_is_an_error() {
    use super::{Kdf, Kem, PrivateKey, Setup};

    let key = PrivateKey::derive(Kem::X25519, &[1; 32]).unwrap();
    let setup = Setup::new(Kdf::HkdfSha256, Aead::ChaCha20Poly1305, b"");
    let (enc, mut sender) = setup.sender_from_seed(key.public_key(), None, &[2; 32]).unwrap();
    let mut receiver = setup.receiver(enc.as_bytes(), &key, None).unwrap();
    (sender.0.sequence, receiver.0.sequence) = ((1 << 96) - 2, (1 << 96) - 2);

    let (mut sealed, mut expected, mut opened) = ([0; 20], [0; 20], [0; 4]);
    let mut nonce = sender.0.base_nonce.map(|byte| !byte);
    nonce[11] ^= 1;
    sender.0.key.as_ref().unwrap().seal(Nonce::new(nonce), b"", b"last", &mut expected).unwrap();
    sender.seal(b"", b"last", &mut sealed).unwrap();
    receiver.open(b"", &sealed, &mut opened).unwrap();
    for _ in 0..2 {
        assert_eq!(sender.seal(b"", b"more", &mut sealed), Err(Error::Exhausted));
        assert_eq!(sender.seal_in_place(b"", &mut opened).err(), Some(Error::Exhausted));
        assert_eq!(receiver.open(b"", &sealed, &mut opened), Err(Error::Exhausted));
        assert_eq!((sealed, &opened), (expected, b"last"));
    }
    assert_eq!(sender.export(b"", &mut opened), Ok(()));
}
