//! LabeledExtract and LabeledExpand, of RFC 9180, section 4.

use super::{Aead, Kdf, Kem};
use crate::hash::{Algorithm, Digest};
use crate::{Error, hkdf, hmac};

const VERSION: &[u8] = b"HPKE-v1";

/// A hash, and the RFC's `suite_id`.
#[derive(Clone, Copy)]
pub(super) struct Labeled {
    pub(super) hash: Algorithm,
    name: &'static [u8],
    numbers: [[u8; 2]; 3],
    count: usize,
}

impl Labeled {
    pub(super) fn of_kem(kem: Kem) -> Self {
        Self {
            hash: kem.kdf().hash(),
            name: b"KEM",
            numbers: [kem as u16, 0, 0].map(u16::to_be_bytes),
            count: 1,
        }
    }

    pub(super) fn of_suite(kem: Kem, kdf: Kdf, aead: Aead) -> Self {
        let numbers = [kem as u16, kdf as u16, aead as u16].map(u16::to_be_bytes);
        Self { hash: kdf.hash(), name: b"HPKE", numbers, count: 3 }
    }

    /// Of the pieces of `secret`, end to end.
    pub(super) fn extract(&self, salt: &[u8], label: &str, secret: &[&[u8]]) -> Digest {
        hmac::Key::new(self.hash, salt).sign_lists(&[&self.prefix(label), secret])
    }

    /// `key` is as long as a digest.
    pub(super) fn expander(&self, key: &[u8]) -> Expander {
        Expander { labeled: *self, key: hkdf::Key(hmac::Key::new(self.hash, key)) }
    }

    fn prefix<'a>(&'a self, label: &'a str) -> [&'a [u8]; 4] {
        [VERSION, self.name, self.numbers[..self.count].as_flattened(), label.as_bytes()]
    }
}

/// A pseudorandom key.
pub(super) struct Expander {
    pub(super) labeled: Labeled,
    key: hkdf::Key,
}

impl Expander {
    /// `info` has at most three pieces.
    pub(super) fn expand(&self, label: &str, info: &[&[u8]], out: &mut [u8]) -> Result<(), Error> {
        let len = u16::try_from(out.len()).map_err(|_| Error::TooLong)?.to_be_bytes();
        let mut pieces: [&[u8]; 8] = [&len; 8];
        pieces[1..5].copy_from_slice(&self.labeled.prefix(label));
        pieces[5..][..info.len()].copy_from_slice(info);
        self.key.expand_pieces(&pieces[..5 + info.len()], out)
    }
}
