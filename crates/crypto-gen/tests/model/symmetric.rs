//! Hashes and ciphers on the paths `avx512` and `ifma`: the standards' vectors, and longer messages for the wider kernels.

use fastrand::Rng;
use limbsmith_crypto::hash::{self, Algorithm::*};
use limbsmith_crypto::provider::Primitive;
use limbsmith_crypto::{Nonce, aead, chacha20, poly1305};

use crate::path::Path;
use crate::{bytes, hex, includes};

/// `usual`, and in a full run `more` too.
fn lengths(of: &Path, usual: &[usize], more: impl Iterator<Item = usize>) -> Vec<usize> {
    let is_full = includes(&format!("most lengths for {of}"));
    usual.iter().copied().chain(more.filter(|_| is_full)).collect()
}

fn message(len: usize) -> Vec<u8> {
    bytes(&mut Rng::with_seed(len as u64), len)
}

/// The digests of "abc" in NIST's examples for FIPS 180, and in RFC 7693.
#[test]
#[rustfmt::skip]
fn hashes() {
    for (algorithm, one, many, expected) in [
        (Sha256, Primitive::Sha256, Primitive::Sha256Many,
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"),
        (Sha512, Primitive::Sha512, Primitive::Sha512Many,
            "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a
             2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"),
        (Blake2b, Primitive::Blake2b, Primitive::Blake2bMany,
            "ba80a53f981c4d0d6a2797b69f12f6e94c212f14685ac4b74b12bb6fdbffa2d1
             7d87c5392aab792dc252d5de4533cc9518d38aa8dbf1925ab92386edd4009923"),
        (Blake2s, Primitive::Blake2s, Primitive::Blake2sMany,
            "508c5e8c327c14e2e1a72ba34eeb452f37458b209ed63a294d999b4c86675982"),
    ] {
        hash_one(algorithm, one, &hex(expected));
        hash_many(algorithm, many, &hex(expected));
    }
}

fn hash_one(algorithm: hash::Algorithm, primitive: Primitive, of_abc: &[u8]) {
    let Some(path) = Path::take(primitive, "avx512") else { return };
    assert_eq!(path.run(|| hash::digest(algorithm, b"abc")).as_ref(), of_abc, "{path}");
    path.compare(&lengths(&path, &[400], (0..1100).step_by(7)), |&len| {
        hash::digest(algorithm, &message(len))
    });
}

fn hash_many(algorithm: hash::Algorithm, primitive: Primitive, of_abc: &[u8]) {
    let Some(path) = Path::take(primitive, "avx512") else { return };
    let digests = |messages: Vec<Vec<u8>>| {
        let mut out = vec![0; messages.len() * of_abc.len()];
        hash::digest_many(algorithm, &messages, &mut out).unwrap();
        out
    };
    assert_eq!(path.run(|| digests(vec![b"abc".to_vec(); 16])), of_abc.repeat(16), "{path}");
    // That many messages, no two of one length.
    path.compare(&lengths(&path, &[19], 0..=40), |&count| {
        digests(Vec::from_iter((0..count).rev().map(|index| message(200 + 13 * index))))
    });
}

fn seal(algorithm: aead::Algorithm, key: &[u8], nonce: &str, ad: &[u8], message: &[u8]) -> Vec<u8> {
    let (key, nonce) =
        (aead::Key::new(algorithm, key).unwrap(), || Nonce::new(hex(nonce).try_into().unwrap()));
    let (mut sealed, mut opened) = (vec![0; message.len() + 16], vec![0; message.len()]);
    key.seal(nonce(), ad, message, &mut sealed).unwrap();
    key.open(nonce(), ad, &sealed, &mut opened).unwrap();
    assert_eq!(opened, message);
    sealed
}

/// RFC 8439, section 2.8.2. Its tag depends on all of the ciphertext.
#[test]
fn chacha20() {
    let Some(path) = Path::take(Primitive::ChaCha20, "avx512") else { return };
    let text =
        b"Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, \
        sunscreen would be it.";
    let (key, ad) = (Vec::from_iter(0x80..0xa0), hex("50515253c0c1c2c3c4c5c6c7"));
    let sealed =
        path.run(|| seal(aead::Algorithm::ChaCha20Poly1305, &key, "070000004041424344454647", &ad, text));
    assert_eq!(sealed[text.len()..], hex("1ae10b594f09e26a7e902ecbd0600691"));

    path.compare(&lengths(&path, &[1, 256, 1024 + 512 + 1], (0..4500).step_by(31)), |&len| {
        let mut data = message(len);
        chacha20::Key::new(&[7; 32]).xor(Nonce::new([9; 12]), len as u32, &mut data).unwrap();
        data
    });
}

/// RFC 8439 has no message that is long enough to go into vectors.
#[test]
fn poly1305() {
    for name in ["avx512", "ifma"] {
        let Some(path) = Path::take(Primitive::Poly1305, name) else { return };
        path.compare(&lengths(&path, &[768, 4095], (750..4500).step_by(15)), |&len| {
            let tag =
                |key: &[u8], text: &[u8]| poly1305::Key::new(key.try_into().unwrap()).sign(text).to_bytes();
            [tag(&message(len)[..32], &message(len)), tag(&[0xff; 32], &vec![0xff; len])]
        });
    }
}

/// Cases 4 and 16 of McGrew and Viega's specification of GCM.
#[test]
fn aes_gcm() {
    let Some(path) = Path::take(Primitive::AesGcm, "avx512") else { return };
    let (nonce, ad) = ("cafebabefacedbaddecaf888", hex("feedfacedeadbeeffeedfacedeadbeefabaddad2"));
    let text = hex("d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a318a72
                    1c3c0c95956809532fcf0e2449a6b525b16aedf5aa0de657ba637b39");
    let lens =
        lengths(&path, &[512 + 128 + 64 + 17], (0..1300).step_by(15).chain([2048, 4096, 8191, 16_385]));
    for (algorithm, tag) in [
        (aead::Algorithm::Aes128Gcm, "5bc94fbc3221a5db94fae95ae7121a47"),
        (aead::Algorithm::Aes256Gcm, "76fc6ece0f4e1768cddf8853bb2d551b"),
    ] {
        let key = hex("feffe9928665731c6d6a8f9467308308").repeat(algorithm.key_len() / 16);
        assert_eq!(path.run(|| seal(algorithm, &key, nonce, &ad, &text))[text.len()..], hex(tag));
        path.compare(&lens, |&len| seal(algorithm, &key, nonce, &message(len + 1), &message(len)));
    }
}
