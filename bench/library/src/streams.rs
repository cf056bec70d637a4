//! ChaCha20 and Poly1305, each by itself and from its key.

use limbsmith_crypto::provider::Primitive;
use limbsmith_crypto::{Nonce, chacha20, poly1305};

use crate::foreign;
use crate::row::{KEY, NONCE, Row, put};

pub fn rows() -> Vec<Row> {
    let key = chacha20::Key::new(&KEY);
    vec![
        Row::new("chacha20", Primitive::ChaCha20, move |data, _| {
            key.xor(Nonce::new(NONCE), 0, data).unwrap()
        })
        .with("aws-lc", foreign::aws_lc_chacha20)
        .with("openssl", foreign::openssl_chacha20)
        .with("libsodium", foreign::sodium_chacha20),
        Row::new("poly1305", Primitive::Poly1305, |data, tag| {
            put(tag, poly1305::Key::new(&KEY).sign(data).to_bytes())
        })
        .with("aws-lc", foreign::aws_lc_poly1305())
        .with("openssl", foreign::openssl_poly1305())
        .with("libsodium", foreign::sodium_poly1305)
        .with("libcrux", |data, tag| {
            assert!(libcrux_poly1305::mac(&KEY, data, tag.first_chunk_mut().unwrap()).is_ok())
        }),
    ]
}
