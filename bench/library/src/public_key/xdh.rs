//! X25519 and X448. The message serves as the private key.

use graviola::key_agreement::x25519 as graviola_x25519;
use limbsmith_crypto::provider::Primitive;
use limbsmith_crypto::{x448, x25519};

use super::operation::{Operation, fixed_bytes, message};
use crate::row::put;

const BATCH: usize = 16;

/// A name, and its function from a private key and a public one to their secret.
type Agreement = (&'static str, fn(&[u8; 32], &[u8; 32]) -> [u8; 32]);

// Each is passed arrays of the sizes that it takes.
unsafe extern "C" {
    safe fn aws_lc_0_48_0_X25519(out: &mut [u8; 32], private: &[u8; 32], public: &[u8; 32]) -> i32;
    safe fn aws_lc_0_48_0_X25519_public_from_private(out: &mut [u8; 32], private: &[u8; 32]);
    safe fn ossl_x25519(out: &mut [u8; 32], private: &[u8; 32], public: &[u8; 32]) -> i32;
    safe fn ossl_x25519_public_from_private(out: &mut [u8; 32], private: &[u8; 32]);
    safe fn ossl_x448(out: &mut [u8; 56], private: &[u8; 56], public: &[u8; 56]) -> i32;
    safe fn ossl_x448_public_from_private(out: &mut [u8; 56], private: &[u8; 56]);
}

fn written<const N: usize, R>(write: impl FnOnce(&mut [u8; N]) -> R) -> [u8; N] {
    let mut out = [0; N];
    write(&mut out);
    out
}

const PEERS: [Agreement; 6] = [
    ("aws-lc", |private, public| written(|out| aws_lc_0_48_0_X25519(out, private, public))),
    ("openssl", |private, public| written(|out| ossl_x25519(out, private, public))),
    ("graviola", |private, public| {
        let key = graviola_x25519::StaticPrivateKey::from_array(private);
        key.diffie_hellman(&graviola_x25519::PublicKey::from_array(public)).unwrap().0
    }),
    ("dalek", |private, public| x25519_dalek::x25519(*private, *public)),
    ("crrl", |private, public| crrl::x25519::x25519(public, private)),
    ("libcrux", |private, public| written(|out| libcrux_curve25519::ecdh(out, public, private))),
];

fn key(bytes: &[u8; 32]) -> x25519::PrivateKey {
    x25519::PrivateKey::new(bytes).unwrap()
}

pub fn x25519() -> Vec<Operation> {
    vec![shared(), keygen(), batch()]
}

fn shared() -> Operation {
    let public = key(&fixed_bytes("x25519")).public_key();
    let row = Operation::new("x25519-shared", Primitive::Curve25519)
        .with("limbsmith", move |private, out| put(out, key(private).agree(&public).unwrap()));
    PEERS.into_iter().fold(row, |row, (name, agree)| {
        row.with(name, move |private, out| put(out, agree(private, public.as_bytes())))
    })
}

fn keygen() -> Operation {
    Operation::new("x25519-keygen", Primitive::Curve25519)
        .with("limbsmith", |private, out| put(out, key(private).public_key().as_bytes()))
        .with("aws-lc", |private, out| {
            put(out, written(|out| aws_lc_0_48_0_X25519_public_from_private(out, private)))
        })
        .with("openssl", |private, out| {
            put(out, written(|out| ossl_x25519_public_from_private(out, private)))
        })
        .with("graviola", |private, out| {
            put(out, graviola_x25519::StaticPrivateKey::from_array(private).public_key().as_bytes())
        })
        .with("dalek", |private, out| {
            put(out, x25519_dalek::PublicKey::from(&x25519_dalek::StaticSecret::from(*private)))
        })
        .with("crrl", |private, out| put(out, crrl::x25519::x25519_base(private)))
        .with("libcrux", |private, out| {
            put(out, written(|out| libcrux_curve25519::secret_to_public(out, private)))
        })
}

/// No peer has a batch, so each takes the keys in turn.
fn batch() -> Operation {
    let pair = |index| (key(&message(index)), key(&message(BATCH + index)).public_key());
    let pairs = &*Vec::from_iter((0..BATCH).map(pair)).leak();
    let ours = |_: &_, out: &mut [u8]| {
        let secrets = x25519::agree_many(pairs.iter().map(|(private, public)| (private, public)));
        out.chunks_mut(32).zip(secrets).for_each(|(out, secret)| put(out, secret.unwrap()));
    };
    let row = Operation::new("x25519-batch", Primitive::X25519Many).of_batches(BATCH).with("limbsmith", ours);
    PEERS.into_iter().fold(row, |row, (name, agree)| {
        row.with(name, move |_, out| {
            for (out, (private, public)) in out.chunks_mut(32).zip(pairs) {
                put(out, agree(private.as_bytes(), public.as_bytes()));
            }
        })
    })
}

pub fn x448() -> Operation {
    let private = fixed_bytes::<56>("x448");
    let public = x448::PrivateKey::new(&fixed_bytes::<56>("its peer")).unwrap().public_key();
    Operation::new("x448-shared", Primitive::Curve448)
        .with("limbsmith", move |_, out| {
            put(out, x448::PrivateKey::new(&private).unwrap().agree(&public).unwrap())
        })
        .with("openssl", move |_, out| put(out, written(|out| ossl_x448(out, &private, public.as_bytes()))))
        .with("crrl", move |_, out| put(out, crrl::x448::x448(public.as_bytes(), &private)))
}

pub fn x448_keygen() -> Operation {
    let private = fixed_bytes::<56>("x448");
    Operation::new("x448-keygen", Primitive::Curve448)
        .with("limbsmith", move |_, out| {
            put(out, x448::PrivateKey::new(&private).unwrap().public_key().as_bytes())
        })
        .with("openssl", move |_, out| put(out, written(|out| ossl_x448_public_from_private(out, &private))))
        .with("crrl", move |_, out| put(out, crrl::x448::x448_base(&private)))
}
