//! The tag of Poly1305 and of the authenticated ciphers.

use crate::{Error, secret};

/// Sixteen bytes that authenticate a message. `==` takes constant time.
#[derive(Clone, Copy)]
#[must_use = "a message cannot be verified without its tag"]
pub struct Tag(pub(crate) [u8; Tag::LEN]);

impl Tag {
    /// The length in bytes.
    pub const LEN: usize = 16;

    /// A tag that was received.
    ///
    /// Label: tested.
    #[inline]
    pub const fn new(bytes: [u8; Self::LEN]) -> Self {
        Self(bytes)
    }

    /// The bytes to send.
    ///
    /// Label: tested.
    #[inline]
    pub const fn to_bytes(self) -> [u8; Self::LEN] {
        self.0
    }

    /// Compares the right tag with a received one, and wipes it: it would let anyone forge this message.
    #[inline]
    pub(crate) fn verify(mut self, received: &Self) -> Result<(), Error> {
        let verdict = secret::verify(&self.0, &received.0);
        secret::wipe(&mut self.0);
        verdict
    }
}

impl PartialEq for Tag {
    fn eq(&self, other: &Self) -> bool {
        secret::verify(&self.0, &other.0).is_ok()
    }
}

impl Eq for Tag {}

secret::opaque_debug!(Tag);
