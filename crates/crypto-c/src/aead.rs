//! Authenticated encryption.

use std::ffi::{c_char, c_int};

use library::aead::{Algorithm, Key};
use library::{Nonce, Tag};

use crate::buffers::{Output, array, input};
use crate::names::Numbers;
use crate::status::{Failure, Result, scrubbed, status};

type Context = crate::context::Context<Key, 384, 5>;

/// None is also the number of a hash.
pub const NUMBERS: Numbers<Algorithm, { Algorithm::ALL.len() }> =
    Numbers([(101, Algorithm::ChaCha20Poly1305), (102, Algorithm::Aes128Gcm), (103, Algorithm::Aes256Gcm)]);

/// The arguments of sealing or opening, but for the key.
struct Call {
    out: *mut u8,
    msg: *const u8,
    len: usize,
    ad: *const u8,
    ad_len: usize,
    nonce: *const u8,
}

impl Call {
    /// The associated data, and an output of `out_len` bytes that starts with the message.
    #[inline]
    unsafe fn buffers<'a>(&self, out_len: usize) -> Result<(&'a [u8], &'a mut [u8])> {
        let (ad, out) = (input(self.ad, self.ad_len)?, Output::new(self.out, out_len)?);
        out.apart_from(ad)?;
        Ok((ad, out.holding(self.msg, self.len)?))
    }

    unsafe fn seal(&self, key: &Key) -> Result {
        key.algorithm().check_lengths(self.ad_len, self.len)?;
        let nonce = Nonce::new(*array(self.nonce)?);
        let (ad, out) = self.buffers(self.len.checked_add(Tag::LEN).ok_or(Failure::TooLong)?)?;
        let (data, tag) = out.split_at_mut(self.len);
        tag.copy_from_slice(&key.seal_in_place(nonce, ad, data)?.to_bytes());
        Ok(())
    }

    unsafe fn open(&self, key: &Key) -> Result {
        key.algorithm().check_lengths(self.ad_len, self.len.saturating_sub(Tag::LEN))?;
        let nonce = Nonce::new(*array(self.nonce)?);
        let tag = Tag::new(*input(self.msg, self.len)?.last_chunk().ok_or(Failure::Unauthentic)?);
        let (ad, data) = self.buffers(self.len - Tag::LEN)?;
        let verdict = key.open_in_place(nonce, ad, data, &tag);
        if verdict.is_err() && !std::ptr::eq(self.out, self.msg) {
            data.fill(0);
        }
        Ok(verdict?)
    }
}

/// Defines the functions that prepare a key for one message.
macro_rules! with_key {
    ($($name:ident: $algorithm:ident, $operation:ident, $run:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(
            out: *mut u8,
            msg: *const u8,
            len: usize,
            ad: *const u8,
            ad_len: usize,
            nonce: *const u8,
            key: *const u8,
        ) -> c_int {
            // The key is borrowed where it was made, as a move would leave a copy that is not wiped.
            $run(|| match &Key::new(Algorithm::$algorithm, input(key, Algorithm::$algorithm.key_len())?) {
                Ok(key) => Call { out, msg, len, ad, ad_len, nonce }.$operation(key),
                Err(error) => Err((*error).into()),
            })
        }
    )*};
}

with_key! {
    limbsmith_chacha20poly1305_seal: ChaCha20Poly1305, seal, status;
    limbsmith_chacha20poly1305_open: ChaCha20Poly1305, open, status;
    limbsmith_aes128gcm_seal: Aes128Gcm, seal, scrubbed::<8192>;
    limbsmith_aes128gcm_open: Aes128Gcm, open, scrubbed::<8192>;
    limbsmith_aes256gcm_seal: Aes256Gcm, seal, scrubbed::<8192>;
    limbsmith_aes256gcm_open: Aes256Gcm, open, scrubbed::<8192>;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_aead_by_name(aead: *mut c_int, name: *const c_char) -> c_int {
    status(|| NUMBERS.by_name(aead, name))
}

#[unsafe(no_mangle)]
extern "C" fn limbsmith_aead_key_len(aead: c_int) -> usize {
    NUMBERS.algorithm(aead).map_or(0, Algorithm::key_len)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_aead_init(
    ctx: *mut Context,
    key: *const u8,
    key_len: usize,
    aead: c_int,
) -> c_int {
    scrubbed::<8192>(|| Context::init(ctx, || Ok(Key::new(NUMBERS.algorithm(aead)?, input(key, key_len)?)?)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_aead_seal(
    ctx: *const Context,
    out: *mut u8,
    msg: *const u8,
    len: usize,
    ad: *const u8,
    ad_len: usize,
    nonce: *const u8,
) -> c_int {
    status(|| Call { out, msg, len, ad, ad_len, nonce }.seal(Context::get(ctx)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_aead_open(
    ctx: *const Context,
    out: *mut u8,
    msg: *const u8,
    len: usize,
    ad: *const u8,
    ad_len: usize,
    nonce: *const u8,
) -> c_int {
    status(|| Call { out, msg, len, ad, ad_len, nonce }.open(Context::get(ctx)?))
}
