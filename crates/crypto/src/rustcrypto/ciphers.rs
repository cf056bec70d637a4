//! The traits of the crate `aead`.

use aead::consts::{U12, U16, U32};
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, KeyInit, KeySizeUser, TagPosition};

use crate::aead::{Algorithm, Key};
use crate::{Nonce, Tag};

/// The output buffer, holding the input. Nothing is copied if the lengths are refused.
fn in_place<'a>(key: &Key, ad: &[u8], buffer: InOutBuf<'_, 'a, u8>) -> aead::Result<&'a mut [u8]> {
    key.algorithm().check_lengths(ad.len(), buffer.len()).map_err(|_| aead::Error)?;
    Ok(buffer.into_out_with_copied_in())
}

macro_rules! ciphers {
    ($($(#[$doc:meta])* pub struct $name:ident(key: $key:ty);)*) => {$(
        $(#[$doc])*
        ///
        /// If decryption fails, the output holds the ciphertext.
        #[derive(Clone, Debug)]
        pub struct $name(Key);

        impl KeySizeUser for $name {
            type KeySize = $key;
        }

        impl KeyInit for $name {
            fn new(key: &aead::Key<Self>) -> Self {
                Self(Key::new(Algorithm::$name, key).expect("the type fixes the length"))
            }
        }

        impl AeadCore for $name {
            type NonceSize = U12;
            type TagSize = U16;
            const TAG_POSITION: TagPosition = TagPosition::Postfix;
        }

        impl AeadInOut for $name {
            fn encrypt_inout_detached(
                &self,
                nonce: &aead::Nonce<Self>,
                ad: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
            ) -> aead::Result<aead::Tag<Self>> {
                let tag = self.0.seal_in_place(Nonce(nonce.0), ad, in_place(&self.0, ad, buffer)?);
                tag.map(|tag| tag.0.into()).map_err(|_| aead::Error)
            }

            fn decrypt_inout_detached(
                &self,
                nonce: &aead::Nonce<Self>,
                ad: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
                tag: &aead::Tag<Self>,
            ) -> aead::Result<()> {
                let data = in_place(&self.0, ad, buffer)?;
                self.0.open_in_place(Nonce(nonce.0), ad, data, &Tag(tag.0)).map_err(|_| aead::Error)
            }
        }
    )*};
}

ciphers! {
    /// ChaCha20-Poly1305.
    ///
    /// Label: tested, on the proved kernels of ChaCha20 and Poly1305.
    pub struct ChaCha20Poly1305(key: U32);
    /// AES-128-GCM.
    ///
    /// Label: tested, on the proved kernels of AES-GCM.
    pub struct Aes128Gcm(key: U16);
    /// AES-256-GCM.
    ///
    /// Label: tested, on the proved kernels of AES-GCM.
    pub struct Aes256Gcm(key: U32);
}
