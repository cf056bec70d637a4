//! The traits of the crate `digest`.

use digest::common::BlockSizeUser;
use digest::consts::{U28, U32, U48, U64, U128};
use digest::{FixedOutput, FixedOutputReset, HashMarker, Output, OutputSizeUser, Reset, Update};

use crate::hash::{Algorithm, Hasher};

macro_rules! hashes {
    ($($(#[$doc:meta])* pub struct $name:ident($algorithm:ident, output: $output:ty, block: $block:ty);)*) => {$(
        $(#[$doc])*
        ///
        /// `update` cannot return an error, so it panics where [`Hasher::update`] would fail.
        #[derive(Clone, Debug)]
        pub struct $name(Hasher);

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self(Hasher::new(Algorithm::$algorithm))
            }
        }

        impl HashMarker for $name {}

        impl OutputSizeUser for $name {
            type OutputSize = $output;
        }

        impl BlockSizeUser for $name {
            type BlockSize = $block;
        }

        impl Update for $name {
            #[inline]
            fn update(&mut self, data: &[u8]) {
                self.0.update(data).expect("the message is too long for the hash");
            }
        }

        impl FixedOutput for $name {
            #[inline]
            fn finalize_into(self, out: &mut Output<Self>) {
                out.copy_from_slice(self.0.finish_with(&[]).as_ref());
            }
        }

        impl Reset for $name {
            fn reset(&mut self) {
                *self = Self::default();
            }
        }

        impl FixedOutputReset for $name {
            fn finalize_into_reset(&mut self, out: &mut Output<Self>) {
                out.copy_from_slice(self.0.finish_with(&[]).as_ref());
                self.reset();
            }
        }
    )*};
}

hashes! {
    /// SHA-224.
    ///
    /// Label: tested, on the proved kernels of SHA-256.
    pub struct Sha224(Sha224, output: U28, block: U64);
    /// SHA-256.
    ///
    /// Label: tested, on the proved kernels of SHA-256.
    pub struct Sha256(Sha256, output: U32, block: U64);
    /// SHA-384.
    ///
    /// Label: tested, on the proved kernels of SHA-512.
    pub struct Sha384(Sha384, output: U48, block: U128);
    /// SHA-512.
    ///
    /// Label: tested, on the proved kernels of SHA-512.
    pub struct Sha512(Sha512, output: U64, block: U128);
    /// BLAKE2b, with no key and 64 bytes of output.
    ///
    /// Label: tested, on the proved kernels of BLAKE2b.
    pub struct Blake2b512(Blake2b, output: U64, block: U128);
    /// BLAKE2s, with no key and 32 bytes of output.
    ///
    /// Label: tested, on the proved kernels of BLAKE2s.
    pub struct Blake2s256(Blake2s, output: U32, block: U64);
}
