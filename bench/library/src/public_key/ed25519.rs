//! Ed25519.

use ed25519_dalek::{Signer, Verifier};
use graviola::signing::eddsa;
use limbsmith_crypto::ed25519;
use limbsmith_crypto::provider::Primitive;

use super::operation::{Operation, POOL, fixed_bytes, message};
use crate::row::put;

/// Each key is expanded beforehand, but that of libcrux, which takes the seed.
pub fn sign() -> Operation {
    let seed = fixed_bytes("ed25519");
    let ours = ed25519::PrivateKey::new(&seed).unwrap();
    let aws_lc = aws_lc_rs::signature::Ed25519KeyPair::from_seed_unchecked(&seed).unwrap();
    let graviola = eddsa::Ed25519SigningKey::from_bytes(&seed).unwrap();
    let dalek = ed25519_dalek::SigningKey::from_bytes(&seed);
    let crrl = crrl::ed25519::PrivateKey::from_seed(&seed);
    Operation::new("ed25519-sign", Primitive::Curve25519)
        .with("limbsmith", move |message, out| put(out, ours.sign(message)))
        .with("aws-lc", move |message, out| put(out, aws_lc.sign(message)))
        .with("graviola", move |message, out| put(out, graviola.sign(message)))
        .with("dalek", move |message, out| put(out, dalek.sign(message).to_bytes()))
        .with("crrl", move |message, out| put(out, crrl.sign_raw(message)))
        .with("libcrux", move |message, out| put(out, libcrux_ed25519::sign(message, &seed).unwrap()))
}

/// Each starts from the bytes of the public key, and so decompresses it.
pub fn verify() -> Operation {
    unsafe extern "C" {
        safe fn aws_lc_0_48_0_ED25519_verify(
            _: &[u8; 32],
            len: usize,
            signature: &[u8; 64],
            key: &[u8; 32],
        ) -> i32;
    }
    let signer = ed25519_dalek::SigningKey::from_bytes(&fixed_bytes("ed25519"));
    let key = signer.verifying_key().to_bytes();
    let signatures = &*Vec::from_iter((0..POOL).map(|index| signer.sign(&message(index)).to_bytes())).leak();
    Operation::new("ed25519-verify", Primitive::Curve25519)
        .verifier("limbsmith", move |index, message| {
            ed25519::verify(&key, message, &signatures[index]).is_ok()
        })
        .verifier("aws-lc", move |index, message| {
            aws_lc_0_48_0_ED25519_verify(message, message.len(), &signatures[index], &key) == 1
        })
        .verifier("graviola", move |index, message| {
            eddsa::Ed25519VerifyingKey::from_bytes(&key).unwrap().verify(&signatures[index], message).is_ok()
        })
        .verifier("dalek", move |index, message| {
            let key = ed25519_dalek::VerifyingKey::from_bytes(&key).unwrap();
            key.verify(message, &(&signatures[index]).into()).is_ok()
        })
        .verifier("crrl", move |index, message| {
            crrl::ed25519::PublicKey::decode(&key).unwrap().verify_raw(&signatures[index], message)
        })
        .verifier("libcrux", move |index, message| {
            libcrux_ed25519::verify(message, &key, &signatures[index]).is_ok()
        })
}
