//! Authenticated encryption with associated data: ChaCha20-Poly1305 (RFC 8439) and AES-GCM (SP 800-38D), with
//! nonces of 12 bytes and tags of 16.

mod chacha20_poly1305;
pub(crate) mod gcm;

use crate::chunk::{self, Chunk};
use crate::error::require;
use crate::{Error, Nonce, Tag, chacha20, names, secret};

/// An authenticated cipher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// ChaCha20-Poly1305. A message has at most 2^38 - 64 bytes.
    ChaCha20Poly1305,
    /// AES-128-GCM. A message has at most 2^36 - 32 bytes, and its associated data fewer than 2^61.
    Aes128Gcm,
    /// AES-256-GCM, with the same limits.
    Aes256Gcm,
}

impl Algorithm {
    /// Every authenticated cipher.
    pub const ALL: &[Self] = &[Self::ChaCha20Poly1305, Self::Aes128Gcm, Self::Aes256Gcm];

    /// The name that `parse` takes, such as `aes-128-gcm`.
    ///
    /// Label: tested.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ChaCha20Poly1305 => "chacha20-poly1305",
            Self::Aes128Gcm => "aes-128-gcm",
            Self::Aes256Gcm => "aes-256-gcm",
        }
    }

    /// The length of a key in bytes.
    ///
    /// Label: tested.
    pub const fn key_len(self) -> usize {
        match self {
            Self::Aes128Gcm => 16,
            Self::ChaCha20Poly1305 | Self::Aes256Gcm => 32,
        }
    }

    /// Fails with [`Error::TooLong`] if a message or its associated data would pass the standard's limit.
    /// Sealing and opening check this themselves.
    ///
    /// Label: tested.
    #[inline]
    pub fn check_lengths(self, ad_len: usize, message_len: usize) -> Result<(), Error> {
        let (most_ad, most_message) = match self {
            Self::ChaCha20Poly1305 => (u64::MAX, chacha20::bytes_from(1)),
            Self::Aes128Gcm | Self::Aes256Gcm => (u64::MAX / 8, (1 << 36) - 32),
        };
        require(ad_len as u64 <= most_ad && message_len as u64 <= most_message, Error::TooLong)
    }
}

names::by_name!(Algorithm);

/// A key, ready for any number of messages with different nonces.
#[derive(Clone)]
pub struct Key {
    algorithm: Algorithm,
    cipher: Cipher,
}

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "nothing is allocated")]
enum Cipher {
    ChaCha20Poly1305(chacha20::Key),
    Gcm(gcm::Key),
}

impl Key {
    /// A key of [`Algorithm::key_len`] bytes. Any other length gives [`Error::InvalidLength`].
    ///
    /// Label: tested, on the proved kernels of its cipher.
    #[inline]
    pub fn new(algorithm: Algorithm, key: &[u8]) -> Result<Self, Error> {
        require(key.len() == algorithm.key_len(), Error::InvalidLength)?;
        let cipher = match (algorithm, key.try_into()) {
            (Algorithm::ChaCha20Poly1305, Ok(key)) => Cipher::ChaCha20Poly1305(chacha20::Key::new(key)),
            _ => Cipher::Gcm(gcm::Key::new(key)),
        };
        Ok(Self { algorithm, cipher })
    }

    /// The cipher.
    ///
    /// Label: tested.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Encrypts `data`, and gives the tag of the result and of `ad`.
    ///
    /// Fails with [`Error::TooLong`], and then changes nothing.
    ///
    /// Label: tested, on the proved kernels of its cipher.
    #[inline]
    pub fn seal_in_place(&self, nonce: Nonce, ad: &[u8], data: &mut [u8]) -> Result<Tag, Error> {
        self.algorithm.check_lengths(ad.len(), data.len())?;
        Ok(match &self.cipher {
            Cipher::ChaCha20Poly1305(key) => chacha20_poly1305::seal(key, &nonce, ad, data),
            Cipher::Gcm(key) => key.seal(&nonce, ad, data),
        })
    }

    /// Decrypts `data` if the tag is right.
    ///
    /// Fails with [`Error::Unauthentic`] or [`Error::TooLong`], and `data` then still holds the ciphertext.
    ///
    /// Label: tested, on the proved kernels of its cipher.
    #[inline]
    pub fn open_in_place(&self, nonce: Nonce, ad: &[u8], data: &mut [u8], tag: &Tag) -> Result<(), Error> {
        self.algorithm.check_lengths(ad.len(), data.len())?;
        match &self.cipher {
            Cipher::ChaCha20Poly1305(key) => chacha20_poly1305::open(key, &nonce, ad, data, tag),
            Cipher::Gcm(key) => key.open(&nonce, ad, data, tag),
        }
    }

    /// Writes the ciphertext and then the tag to `out`, which is [`Tag::LEN`] bytes longer than the message.
    ///
    /// Fails with [`Error::InvalidLength`] or [`Error::TooLong`], and then writes nothing.
    ///
    /// Label: tested, on the proved kernels of its cipher.
    pub fn seal(&self, nonce: Nonce, ad: &[u8], message: &[u8], out: &mut [u8]) -> Result<(), Error> {
        self.algorithm.check_lengths(ad.len(), message.len())?;
        let (data, tag) = out.split_last_chunk_mut().ok_or(Error::InvalidLength)?;
        require(data.len() == message.len(), Error::InvalidLength)?;
        data.copy_from_slice(message);
        *tag = self.seal_in_place(nonce, ad, data)?.0;
        Ok(())
    }

    /// Undoes [`seal`](Self::seal). `out` is [`Tag::LEN`] bytes shorter than `sealed`.
    ///
    /// Fails with [`Error::Unauthentic`], also if `sealed` is shorter than a tag, and `out` is then zeros.
    /// [`Error::InvalidLength`] and [`Error::TooLong`] leave it as it was.
    ///
    /// Label: tested, on the proved kernels of its cipher.
    pub fn open(&self, nonce: Nonce, ad: &[u8], sealed: &[u8], out: &mut [u8]) -> Result<(), Error> {
        let verdict = match sealed.split_last_chunk() {
            Some((ciphertext, &tag)) => {
                self.algorithm.check_lengths(ad.len(), ciphertext.len())?;
                require(out.len() == ciphertext.len(), Error::InvalidLength)?;
                out.copy_from_slice(ciphertext);
                self.open_in_place(nonce, ad, out, &Tag(tag))
            }
            None => Err(Error::Unauthentic),
        };
        verdict.inspect_err(|_| out.fill(0))
    }
}

secret::opaque_debug!(Key, algorithm);

/// Hands `absorb` some bytes as blocks, the last of them padded with zeros. The block of `lengths` follows in the same
/// call. The bytes are associated data or ciphertext, so their copy is not wiped.
#[inline(always)]
fn absorb_padded(data: &[u8], lengths: Option<u128>, mut absorb: impl FnMut(&[Chunk])) {
    let (blocks, rest) = data.as_chunks();
    if !blocks.is_empty() {
        absorb(blocks);
    }
    let mut last = [[0; 16]; 2];
    if !rest.is_empty() {
        chunk::write(&mut last[0], chunk::read_short(rest));
    }
    if let Some(lengths) = lengths {
        chunk::write(&mut last[1], lengths);
    }
    let last = &last[usize::from(rest.is_empty())..1 + usize::from(lengths.is_some())];
    if !last.is_empty() {
        absorb(last);
    }
}
