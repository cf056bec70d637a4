//! OpenSSL, libsodium and parts of AWS-LC, through their C interfaces. Contexts are made once, and never freed.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

use crate::row::{KEY, NONCE};

type Object = *mut c_void;

unsafe extern "C" {
    fn OPENSSL_init_crypto(options: u64, settings: Object) -> c_int;
    fn EVP_MD_fetch(library: Object, name: *const c_char, properties: *const c_char) -> Object;
    fn EVP_MD_CTX_new() -> Object;
    fn EVP_DigestInit_ex(context: Object, digest: Object, engine: Object) -> c_int;
    fn EVP_DigestUpdate(context: Object, data: *const u8, len: usize) -> c_int;
    fn EVP_DigestFinal_ex(context: Object, out: *mut u8, len: *mut u32) -> c_int;
    fn HMAC_CTX_new() -> Object;
    fn HMAC_Init_ex(context: Object, key: *const u8, len: c_int, digest: Object, engine: Object) -> c_int;
    fn HMAC_Update(context: Object, data: *const u8, len: usize) -> c_int;
    fn HMAC_Final(context: Object, out: *mut u8, len: *mut u32) -> c_int;
    fn EVP_CIPHER_fetch(library: Object, name: *const c_char, properties: *const c_char) -> Object;
    fn EVP_CIPHER_CTX_new() -> Object;
    fn EVP_CipherInit_ex(
        _: Object,
        cipher: Object,
        engine: Object,
        key: *const u8,
        nonce: *const u8,
        seals: c_int,
    ) -> c_int;
    fn EVP_CipherUpdate(
        context: Object,
        out: *mut u8,
        written: *mut c_int,
        data: *const u8,
        len: c_int,
    ) -> c_int;
    fn EVP_CipherFinal_ex(context: Object, out: *mut u8, written: *mut c_int) -> c_int;
    fn EVP_CIPHER_CTX_ctrl(context: Object, command: c_int, len: c_int, data: *mut u8) -> c_int;
    fn ChaCha20_ctr32(
        out: *mut u8,
        data: *const u8,
        len: usize,
        key: *const u8,
        counter_and_nonce: *const u8,
    );
    fn Poly1305_Init(state: *mut State, key: *const u8);
    fn Poly1305_Update(state: *mut State, data: *const u8, len: usize);
    fn Poly1305_Final(state: *mut State, tag: *mut u8);

    fn aws_lc_0_48_0_CRYPTO_chacha_20(
        out: *mut u8,
        data: *const u8,
        len: usize,
        key: *const u8,
        nonce: *const u8,
        counter: u32,
    );
    fn aws_lc_0_48_0_CRYPTO_poly1305_init(state: *mut State, key: *const u8);
    fn aws_lc_0_48_0_CRYPTO_poly1305_update(state: *mut State, data: *const u8, len: usize);
    fn aws_lc_0_48_0_CRYPTO_poly1305_finish(state: *mut State, tag: *mut u8);

    fn sodium_init() -> c_int;
    fn crypto_generichash(
        out: *mut u8,
        out_len: usize,
        data: *const u8,
        len: u64,
        key: *const u8,
        key_len: usize,
    ) -> c_int;
    fn crypto_stream_chacha20_ietf_xor(
        out: *mut u8,
        data: *const u8,
        len: u64,
        nonce: *const u8,
        key: *const u8,
    ) -> c_int;
    fn crypto_onetimeauth(tag: *mut u8, data: *const u8, len: u64, key: *const u8) -> c_int;
    fn crypto_aead_chacha20poly1305_ietf_encrypt_detached(
        out: *mut u8,
        tag: *mut u8,
        tag_len: *mut u64,
        data: *const u8,
        len: u64,
        ad: *const u8,
        ad_len: u64,
        unused: *const u8,
        nonce: *const u8,
        key: *const u8,
    ) -> c_int;
    fn crypto_aead_chacha20poly1305_ietf_decrypt_detached(
        out: *mut u8,
        unused: *mut u8,
        data: *const u8,
        len: u64,
        tag: *const u8,
        ad: *const u8,
        ad_len: u64,
        nonce: *const u8,
        key: *const u8,
    ) -> c_int;
}

/// Room for either library's state of Poly1305.
#[repr(C, align(64))]
struct State([u8; 512]);

// Every call below is passed a slice with its own length, a key, nonce or state of the full size, and an output that
// has room for any digest or tag. Nothing else is asked of it.

pub fn start() {
    aws_lc_rs::init();
    assert!(unsafe { OPENSSL_init_crypto(0, null_mut()) == 1 && sodium_init() >= 0 });
}

pub fn openssl_hash(name: &CStr) -> impl FnMut(&mut [u8], &mut [u8]) + use<> {
    let (digest, context) = unsafe { (EVP_MD_fetch(null_mut(), name.as_ptr(), null()), EVP_MD_CTX_new()) };
    move |data, out| unsafe {
        EVP_DigestInit_ex(context, digest, null_mut());
        EVP_DigestUpdate(context, data.as_ptr(), data.len());
        EVP_DigestFinal_ex(context, out.as_mut_ptr(), null_mut());
    }
}

pub fn openssl_hmac(name: &CStr) -> impl FnMut(&mut [u8], &mut [u8]) + use<> {
    let (digest, context) = unsafe { (EVP_MD_fetch(null_mut(), name.as_ptr(), null()), HMAC_CTX_new()) };
    unsafe { HMAC_Init_ex(context, KEY.as_ptr(), KEY.len() as c_int, digest, null_mut()) };
    move |data, out| unsafe {
        HMAC_Init_ex(context, null(), 0, null_mut(), null_mut());
        HMAC_Update(context, data.as_ptr(), data.len());
        HMAC_Final(context, out.as_mut_ptr(), null_mut());
    }
}

/// Seals and writes the tag, or opens with the tag that it is given and panics if that fails.
pub fn openssl_aead(name: &CStr, seals: bool) -> impl FnMut(&mut [u8], &mut [u8]) + use<> {
    const GET_TAG: c_int = 0x10;
    const SET_TAG: c_int = 0x11;
    let (cipher, context) =
        unsafe { (EVP_CIPHER_fetch(null_mut(), name.as_ptr(), null()), EVP_CIPHER_CTX_new()) };
    unsafe { EVP_CipherInit_ex(context, cipher, null_mut(), KEY.as_ptr(), NONCE.as_ptr(), seals.into()) };
    move |data, tag| unsafe {
        let (text, tag) = (data.as_mut_ptr(), tag.as_mut_ptr());
        EVP_CipherInit_ex(context, null_mut(), null_mut(), null(), NONCE.as_ptr(), seals.into());
        EVP_CipherUpdate(context, text, &mut 0, text, data.len() as c_int);
        if !seals {
            EVP_CIPHER_CTX_ctrl(context, SET_TAG, 16, tag);
        }
        assert_eq!(EVP_CipherFinal_ex(context, text, &mut 0), 1);
        if seals {
            EVP_CIPHER_CTX_ctrl(context, GET_TAG, 16, tag);
        }
    }
}

pub fn openssl_chacha20(data: &mut [u8], _: &mut [u8]) {
    let (text, mut start) = (data.as_mut_ptr(), [0; 16]);
    start[4..].copy_from_slice(&NONCE);
    unsafe { ChaCha20_ctr32(text, text, data.len(), KEY.as_ptr(), start.as_ptr()) }
}

pub fn openssl_poly1305() -> impl FnMut(&mut [u8], &mut [u8]) {
    let mut state = Box::new(State([0; 512]));
    move |data, tag| unsafe {
        Poly1305_Init(&mut *state, KEY.as_ptr());
        Poly1305_Update(&mut *state, data.as_ptr(), data.len());
        Poly1305_Final(&mut *state, tag.as_mut_ptr());
    }
}

pub fn aws_lc_chacha20(data: &mut [u8], _: &mut [u8]) {
    let text = data.as_mut_ptr();
    unsafe { aws_lc_0_48_0_CRYPTO_chacha_20(text, text, data.len(), KEY.as_ptr(), NONCE.as_ptr(), 0) }
}

pub fn aws_lc_poly1305() -> impl FnMut(&mut [u8], &mut [u8]) {
    let mut state = Box::new(State([0; 512]));
    move |data, tag| unsafe {
        aws_lc_0_48_0_CRYPTO_poly1305_init(&mut *state, KEY.as_ptr());
        aws_lc_0_48_0_CRYPTO_poly1305_update(&mut *state, data.as_ptr(), data.len());
        aws_lc_0_48_0_CRYPTO_poly1305_finish(&mut *state, tag.as_mut_ptr());
    }
}

pub fn sodium_blake2b(data: &mut [u8], out: &mut [u8]) {
    unsafe { crypto_generichash(out.as_mut_ptr(), 64, data.as_ptr(), data.len() as u64, null(), 0) };
}

pub fn sodium_chacha20(data: &mut [u8], _: &mut [u8]) {
    let text = data.as_mut_ptr();
    unsafe { crypto_stream_chacha20_ietf_xor(text, text, data.len() as u64, NONCE.as_ptr(), KEY.as_ptr()) };
}

pub fn sodium_poly1305(data: &mut [u8], tag: &mut [u8]) {
    unsafe { crypto_onetimeauth(tag.as_mut_ptr(), data.as_ptr(), data.len() as u64, KEY.as_ptr()) };
}

pub fn sodium_seal(data: &mut [u8], tag: &mut [u8]) {
    let (text, len, nonce, key) = (data.as_mut_ptr(), data.len() as u64, NONCE.as_ptr(), KEY.as_ptr());
    let seal = crypto_aead_chacha20poly1305_ietf_encrypt_detached;
    unsafe { seal(text, tag.as_mut_ptr(), null_mut(), text, len, null(), 0, null(), nonce, key) };
}

pub fn sodium_open(data: &mut [u8], tag: &mut [u8]) {
    let (text, len, nonce, key) = (data.as_mut_ptr(), data.len() as u64, NONCE.as_ptr(), KEY.as_ptr());
    let open = crypto_aead_chacha20poly1305_ietf_decrypt_detached;
    assert_eq!(unsafe { open(text, null_mut(), text, len, tag.as_ptr(), null(), 0, nonce, key) }, 0);
}
