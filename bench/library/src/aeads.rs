//! Sealing and opening, with a prepared key and no associated data.

use limbsmith_crypto::aead::{Algorithm, Key};
use limbsmith_crypto::provider::Primitive;
use limbsmith_crypto::{Nonce, Tag};

use crate::foreign::{openssl_aead, sodium_open, sodium_seal};
use crate::row::{KEY, NONCE, Row, message, put};

/// The two rows of one algorithm.
struct Rows {
    seal: Row,
    open: Row,
    sealed: Sealed,
}

#[derive(Clone)]
struct Sealed {
    text: Vec<u8>,
    tag: [u8; 16],
}

impl Sealed {
    /// Opening in place destroys the ciphertext, so each call first copies it back.
    fn restored(
        &self,
        mut open: impl FnMut(&mut [u8], &mut [u8]) + 'static,
    ) -> impl FnMut(&mut [u8], &mut [u8]) + 'static {
        let Self { text, mut tag } = self.clone();
        move |data, _| {
            data.copy_from_slice(&text);
            open(data, &mut tag);
        }
    }
}

fn tag_of(bytes: &mut [u8]) -> &mut [u8; 16] {
    bytes.first_chunk_mut().unwrap()
}

impl Rows {
    fn new(
        [seal, open]: [&'static str; 2],
        primitive: Primitive,
        algorithm: Algorithm,
        key: &[u8],
        len: usize,
    ) -> Self {
        let [sealer, opener] = [(); 2].map(|()| Key::new(algorithm, key).unwrap());
        let ours = move |data: &mut [u8], tag: &mut [u8]| {
            put(tag, sealer.seal_in_place(Nonce::new(NONCE), &[], data).unwrap().to_bytes())
        };
        let mut sealed = Sealed { text: message(len), tag: [0; 16] };
        ours(&mut sealed.text, &mut sealed.tag);
        let opening = sealed.restored(move |data, tag| {
            opener.open_in_place(Nonce::new(NONCE), &[], data, &Tag::new(*tag_of(tag))).unwrap()
        });
        Self { seal: Row::new(seal, primitive, ours), open: Row::new(open, primitive, opening), sealed }
    }

    fn with<S, O>(self, peer: &'static str, (seal, open): (S, O)) -> Self
    where
        S: FnMut(&mut [u8], &mut [u8]) + 'static,
        O: FnMut(&mut [u8], &mut [u8]) + 'static,
    {
        let open = self.open.with(peer, self.sealed.restored(open));
        Self { seal: self.seal.with(peer, seal), open, sealed: self.sealed }
    }

    fn with_openssl(self, name: &std::ffi::CStr) -> Self {
        self.with("openssl", (openssl_aead(name, true), openssl_aead(name, false)))
    }

    /// libcrux does not work in place, so it opens with no copy. Both closures take an output, an input and a tag.
    fn with_libcrux(
        self,
        seal: impl Fn(&mut [u8], &[u8], &mut [u8; 16]) + 'static,
        open: impl Fn(&mut [u8], &[u8], &[u8; 16]) + 'static,
    ) -> [Row; 2] {
        let (mut text, sealed) = (self.sealed.text.clone(), self.sealed);
        [
            self.seal.with("libcrux", move |data, tag| seal(&mut text, data, tag_of(tag))),
            self.open.with("libcrux", move |data, _| open(data, &sealed.text, &sealed.tag)),
        ]
    }
}

/// ring and aws-lc-rs have one interface for sealing. `$open` opens.
macro_rules! like_ring {
    ($library:ident, $algorithm:ident, $open:expr) => {{
        use $library::aead::{Aad, LessSafeKey, Nonce, UnboundKey, $algorithm};
        let key = || LessSafeKey::new(UnboundKey::new(&$algorithm, &KEY[..$algorithm.key_len()]).unwrap());
        let (sealer, opener, nonce) = (key(), key(), || Nonce::assume_unique_for_key(NONCE));
        (
            move |data: &mut [u8], tag: &mut [u8]| {
                put(tag, sealer.seal_in_place_separate_tag(nonce(), Aad::empty(), data).unwrap())
            },
            move |data: &mut [u8], tag: &mut [u8]| $open(&opener, nonce(), data, tag),
        )
    }};
}

fn ring_open(key: &ring::aead::LessSafeKey, nonce: ring::aead::Nonce, data: &mut [u8], tag: &mut [u8]) {
    key.open_in_place_separate_tag(nonce, ring::aead::Aad::empty(), (*tag_of(tag)).into(), data, 0..)
        .unwrap();
}

fn aws_lc_open(
    key: &aws_lc_rs::aead::LessSafeKey,
    nonce: aws_lc_rs::aead::Nonce,
    data: &mut [u8],
    tag: &mut [u8],
) {
    key.open_in_place_separate_tag(nonce, aws_lc_rs::aead::Aad::empty(), tag, data).unwrap();
}

macro_rules! graviola {
    ($key:expr) => {{
        let (sealer, opener) = ($key, $key);
        (
            move |data: &mut [u8], tag: &mut [u8]| sealer.encrypt(&NONCE, &[], data, tag_of(tag)),
            move |data: &mut [u8], tag: &mut [u8]| opener.decrypt(&NONCE, &[], data, tag).unwrap(),
        )
    }};
}

macro_rules! aes_gcm {
    ($name:literal, $ours:ident, $ring:ident, $openssl:literal, $libcrux:ident, $key_len:literal, $len:expr) => {{
        let key = *KEY.first_chunk::<$key_len>().unwrap();
        let [sealer, opener] = [key; 2].map(libcrux_aesgcm::$libcrux::from);
        Rows::new([$name, concat!($name, "-open")], Primitive::AesGcm, Algorithm::$ours, &key, $len)
            .with("aws-lc", like_ring!(aws_lc_rs, $ring, aws_lc_open))
            .with("ring", like_ring!(ring, $ring, ring_open))
            .with("graviola", graviola!(graviola::aead::AesGcm::new(&key)))
            .with_openssl($openssl)
            .with_libcrux(
                move |out, data, tag| {
                    let mut own = [0; 16].into();
                    sealer.encrypt(out, &mut own, &NONCE.into(), &[], data).unwrap();
                    *tag = *own.as_ref();
                },
                move |out, data, &tag| opener.decrypt(out, &NONCE.into(), &[], data, &tag.into()).unwrap(),
            )
    }};
}

pub fn rows(len: usize) -> Vec<Row> {
    let names = ["chacha20-poly1305", "chacha20-poly1305-open"];
    let chacha = Rows::new(names, Primitive::ChaCha20, Algorithm::ChaCha20Poly1305, &KEY, len)
        .with("aws-lc", like_ring!(aws_lc_rs, CHACHA20_POLY1305, aws_lc_open))
        .with("ring", like_ring!(ring, CHACHA20_POLY1305, ring_open))
        .with("graviola", graviola!(graviola::aead::ChaCha20Poly1305::new(KEY)))
        .with("libsodium", (sodium_seal, sodium_open))
        .with_openssl(c"ChaCha20-Poly1305")
        .with_libcrux(
            |out, data, tag| {
                _ = libcrux_chacha20poly1305::encrypt_detached(&KEY, data, out, tag, &[], &NONCE).unwrap()
            },
            |out, data, tag| {
                _ = libcrux_chacha20poly1305::decrypt_detached(&KEY, out, data, tag, &[], &NONCE).unwrap()
            },
        );
    let short = aes_gcm!("aes-128-gcm", Aes128Gcm, AES_128_GCM, c"AES-128-GCM", AesGcm128Key, 16, len);
    let long = aes_gcm!("aes-256-gcm", Aes256Gcm, AES_256_GCM, c"AES-256-GCM", AesGcm256Key, 32, len);
    [chacha, short, long].into_iter().flatten().collect()
}
