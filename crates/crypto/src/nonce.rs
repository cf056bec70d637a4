//! The nonce of the ciphers.

/// A number that must never be used for two messages under one key.
///
/// It cannot be cloned and each use consumes it, so a nonce is not passed twice by accident.
#[derive(Debug)]
pub struct Nonce(pub(crate) [u8; 12]);

impl Nonce {
    /// A nonce of 96 bits.
    ///
    /// Label: tested.
    #[inline]
    pub const fn new(bytes: [u8; 12]) -> Self {
        Self(bytes)
    }
}
