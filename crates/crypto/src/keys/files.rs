//! Key files. `der`, `pkcs8`, `spki`, `sec1`, `pkcs1` and `base64ct` read and write their syntax.
//!
//! The layout of a file is public: its tags and lengths, which of its characters are base64, and whether it is valid. The first byte of an
//! INTEGER is compared with 0 and 128, which its length all but tells.

mod identifiers;
mod pem;
mod read;
mod write;

use der::Encode;

use super::{PrivateKey, PublicKey};
use crate::Error;
use crate::scratch::in_own_frame;
use crate::secret::{self, Secret};

/// The structure of a key file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// PKCS #8, for every private key: `PRIVATE KEY`.
    Pkcs8,
    /// SubjectPublicKeyInfo, for every public key: `PUBLIC KEY`.
    Spki,
    /// SEC 1, for private keys on the curves of [`ec`](crate::ec): `EC PRIVATE KEY`.
    Sec1,
    /// PKCS #1, for keys of RSA: `RSA PRIVATE KEY` or `RSA PUBLIC KEY`. It cannot hold one that is only for PSS.
    Pkcs1,
}

const PRIVATE_LABELS: &[(Format, &str)] =
    &[(Format::Pkcs8, "PRIVATE KEY"), (Format::Sec1, "EC PRIVATE KEY"), (Format::Pkcs1, "RSA PRIVATE KEY")];
const PUBLIC_LABELS: &[(Format, &str)] = &[(Format::Spki, "PUBLIC KEY"), (Format::Pkcs1, "RSA PUBLIC KEY")];

impl PrivateKey {
    /// Reads PKCS #8, SEC 1 or PKCS #1, in DER or PEM. In PEM it takes the first private key, and skips all else.
    ///
    /// | Error | Cause |
    /// |---|---|
    /// | [`Error::InvalidEncoding`] | The file is damaged, or holds no private key. |
    /// | [`Error::EncryptedKey`] | It needs a password. |
    /// | [`Error::Unsupported`] | The library lacks the key's algorithm, curve, group or parameters. |
    /// | [`Error::InvalidLength`] | The key has a size that its algorithm does not take. |
    /// | [`Error::InvalidKey`] | It is out of range, or its parts do not belong together. |
    ///
    /// Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve.
    pub fn decode(file: &[u8]) -> Result<Self, Error> {
        let mut buffer = Document::new();
        read::private(der_of(file, PRIVATE_LABELS, &mut buffer)?)
    }

    /// Writes DER. Fails with [`Error::Unsupported`] if the format cannot hold this key.
    ///
    /// Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve.
    pub fn to_der(&self, format: Format) -> Result<Document, Error> {
        Document::written_by(|der| write::private(self, format, der))
    }

    /// Writes PEM, with line feeds. Fails as [`PrivateKey::to_der`] does.
    ///
    /// Label: tested, on the proved kernels of its algorithm, assuming the group laws on a Weierstrass curve.
    pub fn to_pem(&self, format: Format) -> Result<Document, Error> {
        as_pem(label(PRIVATE_LABELS, format)?, |der| write::private(self, format, der))
    }
}

impl PublicKey {
    /// Reads SubjectPublicKeyInfo or PKCS #1, in DER or PEM. It fails as [`PrivateKey::decode`] does.
    ///
    /// Label: tested, on the proved kernels of its algorithm.
    pub fn decode(file: &[u8]) -> Result<Self, Error> {
        let mut buffer = Document::new();
        read::public(der_of(file, PUBLIC_LABELS, &mut buffer)?)
    }

    /// Writes DER. Fails with [`Error::Unsupported`] if the format cannot hold this key.
    ///
    /// Label: tested.
    pub fn to_der(&self, format: Format) -> Result<Document, Error> {
        Document::written_by(|der| write::public(self, format, der))
    }

    /// Writes PEM, with line feeds. Fails as [`PublicKey::to_der`] does.
    ///
    /// Label: tested.
    pub fn to_pem(&self, format: Format) -> Result<Document, Error> {
        as_pem(label(PUBLIC_LABELS, format)?, |der| write::public(self, format, der))
    }
}

fn label(labels: &[(Format, &'static str)], format: Format) -> Result<&'static str, Error> {
    labels.iter().find(|entry| entry.0 == format).map(|entry| entry.1).ok_or(Error::Unsupported)
}

fn der_of<'a>(
    file: &'a [u8],
    labels: &[(Format, &str)],
    buffer: &'a mut Document,
) -> Result<&'a [u8], Error> {
    if let Some(der) = read::as_der(file) {
        return Ok(der);
    }
    pem::decode(file, labels, buffer)?;
    Ok(Document::as_ref(buffer))
}

fn as_pem(label: &str, write: impl FnOnce(&mut Document) -> Result<(), Error>) -> Result<Document, Error> {
    let mut der = Document::new();
    write(&mut der)?;
    in_own_frame(|| Document::written_by(|out| pem::encode(label, der.as_ref(), out)))
}

/// The contents of a key file. `as_ref` gives its bytes, which are wiped when it is dropped.
#[must_use]
pub struct Document {
    bytes: Secret<[u8; Self::MAX_LEN]>,
    len: usize,
}

impl Document {
    /// No file that this version writes is longer. A later one may raise it, for a new algorithm.
    pub const MAX_LEN: usize = 8192;

    fn new() -> Self {
        Self { bytes: Secret::zero(), len: 0 }
    }

    fn push(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.bytes[self.len..].get_mut(..bytes.len()).ok_or(Error::InvalidLength)?.copy_from_slice(bytes);
        self.len += bytes.len();
        Ok(())
    }

    fn set(&mut self, value: &impl Encode) -> Result<(), Error> {
        self.len = value.encode_to_slice(&mut *self.bytes).map_err(damaged)?.len();
        Ok(())
    }

    fn written_by(write: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<Self, Error> {
        let mut document = Self::new();
        write(&mut document)?;
        Ok(document)
    }
}

impl AsRef<[u8]> for Document {
    fn as_ref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

secret::opaque_debug!(Document);

/// Not a `From`, which would make the other crates' errors part of this one's interface.
fn damaged<E>(_: E) -> Error {
    Error::InvalidEncoding
}
