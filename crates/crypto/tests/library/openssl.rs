//! The system's OpenSSL 3, as the reference.

use std::ffi::{CString, c_char, c_int, c_uint, c_void};
use std::ptr::{null, null_mut};

use limbsmith_crypto::{aead, hash};

type Object = *mut c_void;

/// `OSSL_PARAM`.
#[repr(C)]
struct Parameter {
    key: *const c_char,
    kind: c_uint,
    data: *const u8,
    size: usize,
    returned: usize,
}

const END: Parameter = Parameter { key: null(), kind: 0, data: null(), size: 0, returned: 0 };
const UNSIGNED: c_uint = 2;
const TEXT: c_uint = 4;
const OCTETS: c_uint = 5;
const GET_TAG: c_int = 0x10;

#[link(name = "crypto")]
#[rustfmt::skip]
unsafe extern "C" {
    fn EVP_get_digestbyname(name: *const c_char) -> Object;
    fn SHA1(data: *const u8, len: usize, out: *mut [u8; 20]) -> *mut u8;
    fn EVP_MD_CTX_new() -> Object;
    fn EVP_MD_CTX_free(context: Object);
    fn EVP_DigestInit(context: Object, digest: Object) -> c_int;
    fn EVP_DigestUpdate(context: Object, data: *const u8, len: usize) -> c_int;
    fn EVP_DigestFinal(context: Object, out: *mut u8, len: *mut c_uint) -> c_int;
    fn EVP_Q_mac(
        library: Object, name: *const c_char, query: *const c_char, digest: *const c_char, parameters: *const Parameter,
        key: *const u8, key_len: usize, data: *const u8, len: usize, out: *mut u8, room: usize, written: *mut usize,
    ) -> *mut u8;
    fn EVP_KDF_fetch(library: Object, name: *const c_char, query: *const c_char) -> Object;
    fn EVP_KDF_free(function: Object);
    fn EVP_KDF_CTX_new(function: Object) -> Object;
    fn EVP_KDF_CTX_free(context: Object);
    fn EVP_KDF_derive(context: Object, out: *mut u8, len: usize, parameters: *const Parameter) -> c_int;
    fn EVP_get_cipherbyname(name: *const c_char) -> Object;
    fn EVP_CIPHER_CTX_new() -> Object;
    fn EVP_CIPHER_CTX_free(context: Object);
    fn EVP_CIPHER_CTX_ctrl(context: Object, request: c_int, len: c_int, out: *mut u8) -> c_int;
    fn EVP_EncryptInit(context: Object, cipher: Object, key: *const u8, iv: *const u8) -> c_int;
    fn EVP_EncryptUpdate(context: Object, out: *mut u8, written: *mut c_int, data: *const u8, len: c_int) -> c_int;
    fn EVP_EncryptFinal(context: Object, out: *mut u8, written: *mut c_int) -> c_int;
}

fn parameter(key: &'static std::ffi::CStr, kind: c_uint, data: &[u8]) -> Parameter {
    Parameter { key: key.as_ptr(), kind, data: data.as_ptr(), size: data.len(), returned: usize::MAX }
}

fn name_of(algorithm: hash::Algorithm) -> CString {
    let name = algorithm.name().replace("blake2b", "blake2b512").replace("blake2s", "blake2s256");
    CString::new(name).unwrap()
}

pub fn sha1(message: &[u8]) -> [u8; 20] {
    let mut out = [0; 20];
    // SAFETY: the pointer goes with its length, and the digest fills `out`.
    assert!(!unsafe { SHA1(message.as_ptr(), message.len(), &mut out) }.is_null());
    out
}

/// The digest of some pieces, end to end.
pub fn digest<'a>(algorithm: hash::Algorithm, pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let (mut out, mut len) = ([0; 64], 0);
    // SAFETY: each pointer goes with its length, and no digest is longer than `out`.
    unsafe {
        let context = EVP_MD_CTX_new();
        assert_eq!(EVP_DigestInit(context, EVP_get_digestbyname(name_of(algorithm).as_ptr())), 1);
        for piece in pieces {
            assert_eq!(EVP_DigestUpdate(context, piece.as_ptr(), piece.len()), 1);
        }
        assert_eq!(EVP_DigestFinal(context, out.as_mut_ptr(), &mut len), 1);
        EVP_MD_CTX_free(context);
    }
    out[..len as usize].to_vec()
}

fn mac(name: &str, setting: Parameter, key: &[u8], data: &[u8]) -> Vec<u8> {
    let (name, settings, mut out, mut len) = (CString::new(name).unwrap(), [setting, END], [0; 64], 0);
    // SAFETY: each pointer goes with its length, and the settings have their end.
    let result = unsafe {
        let (name, settings, out) = (name.as_ptr(), settings.as_ptr(), out.as_mut_ptr());
        let (key_len, key, data_len, data) = (key.len(), key.as_ptr(), data.len(), data.as_ptr());
        EVP_Q_mac(null_mut(), name, null(), null(), settings, key, key_len, data, data_len, out, 64, &mut len)
    };
    assert!(!result.is_null());
    out[..len].to_vec()
}

pub fn hmac(algorithm: hash::Algorithm, key: &[u8], message: &[u8]) -> Vec<u8> {
    mac("HMAC", parameter(c"digest", TEXT, name_of(algorithm).as_bytes()), key, message)
}

/// The key is not empty.
pub fn keyed_blake2(algorithm: hash::Algorithm, key: &[u8], len: usize, message: &[u8]) -> Vec<u8> {
    mac(&format!("{algorithm}mac"), parameter(c"size", UNSIGNED, &len.to_ne_bytes()), key, message)
}

pub fn poly1305(key: &[u8; 32], message: &[u8]) -> Vec<u8> {
    mac("POLY1305", END, key, message)
}

pub fn hkdf(algorithm: hash::Algorithm, salt: &[u8], secret: &[u8], info: &[u8], len: usize) -> Vec<u8> {
    let (name, mut out) = (name_of(algorithm), vec![0; len]);
    let settings = [
        parameter(c"digest", TEXT, name.as_bytes()),
        parameter(c"key", OCTETS, secret),
        parameter(c"salt", OCTETS, salt),
        parameter(c"info", OCTETS, info),
        END,
    ];
    // SAFETY: each pointer goes with its length, and the settings have their end.
    unsafe {
        let function = EVP_KDF_fetch(null_mut(), c"HKDF".as_ptr(), null());
        let context = EVP_KDF_CTX_new(function);
        assert_eq!(EVP_KDF_derive(context, out.as_mut_ptr(), len, settings.as_ptr()), 1);
        EVP_KDF_CTX_free(context);
        EVP_KDF_free(function);
    }
    out
}

/// With associated data, the tag follows the ciphertext.
fn encrypt(name: &str, key: &[u8], iv: &[u8], ad: Option<&[u8]>, message: &[u8]) -> Vec<u8> {
    let (name, mut out, mut written) = (CString::new(name).unwrap(), vec![0; message.len() + 16], 0);
    // SAFETY: each pointer goes with its length, and the callers give keys and nonces of the cipher's lengths.
    unsafe {
        let context = EVP_CIPHER_CTX_new();
        assert_eq!(
            EVP_EncryptInit(context, EVP_get_cipherbyname(name.as_ptr()), key.as_ptr(), iv.as_ptr()),
            1
        );
        for (out, data) in [(null_mut(), ad.unwrap_or_default()), (out.as_mut_ptr(), message)] {
            assert!(
                data.is_empty()
                    || EVP_EncryptUpdate(context, out, &mut written, data.as_ptr(), data.len() as c_int) == 1
            );
        }
        let end = out.as_mut_ptr().add(message.len());
        assert_eq!(EVP_EncryptFinal(context, end, &mut written), 1);
        match ad {
            Some(_) => assert_eq!(EVP_CIPHER_CTX_ctrl(context, GET_TAG, 16, end), 1),
            None => out.truncate(message.len()),
        }
        EVP_CIPHER_CTX_free(context);
    }
    out
}

pub fn chacha20(key: &[u8; 32], nonce: [u8; 12], counter: u32, message: &[u8]) -> Vec<u8> {
    encrypt("chacha20", key, &[&counter.to_le_bytes()[..], &nonce].concat(), None, message)
}

pub fn seal(algorithm: aead::Algorithm, key: &[u8], nonce: [u8; 12], ad: &[u8], message: &[u8]) -> Vec<u8> {
    assert_eq!(key.len(), algorithm.key_len());
    encrypt(algorithm.name(), key, &nonce, Some(ad), message)
}
