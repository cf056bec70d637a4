//! Secrets are wiped on drop, and hidden from `Debug`.

use std::ffi::c_void;
use std::fmt::Debug;
use std::hint::black_box;
use std::mem::MaybeUninit;

use limbsmith_crypto::hash::{self, Algorithm, Hasher};
use limbsmith_crypto::{Error, Nonce, aead, chacha20, hkdf, hmac, poly1305};

use crate::support::{of_aead, on_each_path};

/// The bytes of a value, with its padding, which only foreign code may read.
fn snapshot<T>(slot: &MaybeUninit<T>) -> Vec<u8> {
    let copy: unsafe extern "C" fn(*mut c_void, *const c_void, usize) -> *mut c_void =
        black_box(libc::memcpy);
    let mut bytes = vec![0u8; size_of::<T>()];
    // SAFETY: both places have this length.
    unsafe { copy(bytes.as_mut_ptr().cast(), slot.as_ptr().cast(), bytes.len()) };
    bytes
}

/// `secret` counts the bytes of the value that the key makes random. A few are zero by chance.
fn check<T: Debug>(secret: usize, make: impl Fn(&[u8; 32]) -> T) {
    let text = format!("{:?}", make(&[0x3c; 32]));
    assert_eq!(text, format!("{:?}", make(&[0x77; 32])));
    let mut slot = MaybeUninit::new(make(&[0x3c; 32]));
    let before = snapshot(&slot);
    // SAFETY: it holds a value, which is not used again.
    unsafe { slot.assume_init_drop() };
    let wiped = before.iter().zip(snapshot(&slot)).filter(|&(&old, new)| old != 0 && new == 0).count();
    assert!(wiped + 4 >= secret, "{text} wiped {wiped} of {secret} bytes");
}

#[test]
fn secrets_are_wiped_and_not_printed() {
    check(32, chacha20::Key::new);
    check(32 + 16 + 64, |key| {
        let mut stream = chacha20::Key::new(key).start(Nonce::new([0; 12]), 0);
        stream.xor(&mut [0]).unwrap();
        stream
    });
    check(3 * 32, |key| limbsmith_crypto::ed25519::PrivateKey::new(key).unwrap());
    check(32, poly1305::Key::new);
    check(32 + 16 + 15, |key| {
        let mut mac = poly1305::Key::new(key).start();
        mac.update(&key[..31]);
        mac
    });
    check(64, |key| hash::digest(Algorithm::Sha512, key));
    check(64 + 32, |key| Hasher::keyed(Algorithm::Blake2b, key, 64).unwrap());
    check(2 * 64, |key| hmac::Key::new(Algorithm::Sha512, key));
    check(2 * 64, |key| hkdf::Key::extract(Algorithm::Sha512, b"", key));
    check(2 * 32 + 32, |key| {
        let mut mac = hmac::Key::new(Algorithm::Sha256, key).start();
        mac.update(key).unwrap();
        mac
    });
    for (&algorithm, secret) in aead::Algorithm::ALL.iter().zip([32, 176 + 128, 240 + 128]) {
        on_each_path(of_aead(algorithm), |_| {
            check(secret, |key| aead::Key::new(algorithm, &key[..algorithm.key_len()]).unwrap());
        });
    }
    assert_eq!(format!("{:?}", poly1305::Key::new(&[1; 32]).sign(b"")), "Tag { .. }");
}

#[test]
fn comparison_sees_every_bit() {
    for len in 0..=70 {
        let mut other = vec![0x55; len];
        assert_eq!(limbsmith_crypto::verify(&vec![0x55; len], &other), Ok(()));
        assert_eq!(limbsmith_crypto::verify(&vec![0x55; len + 1], &other), Err(Error::InvalidLength));
        for bit in 0..8 * len {
            other[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(limbsmith_crypto::verify(&vec![0x55; len], &other), Err(Error::Unauthentic));
            other[bit / 8] = 0x55;
        }
    }
}
