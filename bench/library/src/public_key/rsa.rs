//! Exponentiation in constant time, and RSA-PSS with SHA-256 and e = 65537, on a new key of 2,048 bits.

use graviola::signing::rsa::{KeySize, SigningKey};
use libcrux_hacl_rs::bignum::bignum64;
use libcrux_rsa::DigestAlgorithm::Sha2_256;
use limbsmith_crypto::big::{Modulus, Number};
use limbsmith_crypto::provider::Primitive;
use limbsmith_crypto::{hash, keys, rsa};

use super::libcrypto::{BOTH, RSA_LEN};
use super::operation::{Operation, POOL, fixed_bytes, message};
use crate::row::put;

const PSS: rsa::Pss = rsa::Pss::new(hash::Algorithm::Sha256);

pub fn rows() -> [Operation; 3] {
    let graviola = SigningKey::generate(KeySize::Rsa2048).unwrap();
    let der = graviola.to_pkcs1_der(&mut [0; 2048]).unwrap().to_vec();
    let ours = keys::PrivateKey::decode(graviola.to_pkcs8_der(&mut [0; 2048]).unwrap());
    let Ok(keys::PrivateKey::Rsa(ours)) = ours else { panic!("Limbsmith cannot read Graviola's key") };
    let verify = verify(ours.public_key().clone(), &graviola, &der);
    [modexp(ours.public_key().n()), sign(ours, graviola, &der), verify]
}

fn padded(number: &[u8]) -> [u8; RSA_LEN] {
    let mut bytes = [0; RSA_LEN];
    put(&mut bytes[RSA_LEN - number.len()..], number);
    bytes
}

/// The modulus is prepared beforehand, and the exponent is as long.
fn modexp(modulus: &[u8]) -> Operation {
    let [mut base, mut exponent] = ["base", "exponent"].map(fixed_bytes::<RSA_LEN>);
    base[0] &= 0x7f;
    exponent[0] |= 0x80;
    let operands = [&base, &exponent, modulus];
    let [base, exponent, modulus] = operands.map(|bytes| Number::from_be_bytes(bytes).unwrap());
    let [base_words, exponent_words, modulus_words] =
        [&base, &exponent, &modulus].map(|it| it.words().to_vec());
    let (ours, libcrux) = (Modulus::new(&modulus).unwrap(), bignum64::mont_ctx_init(32, &modulus_words));

    let row = Operation::new("modexp-2048", Primitive::Big).with("limbsmith", move |_, out| {
        assert!(bool::from(ours.pow(&base, &exponent).to_be_bytes(&mut out[..RSA_LEN])))
    });
    let row = BOTH.iter().fold(row, |row, library| row.with(library.name, library.modexp(operands)));
    row.with("libcrux", move |_, out| {
        let mut power = [0; 32];
        bignum64::mod_exp_consttime_precomp(&libcrux, &base_words, 2048, &exponent_words, &mut power);
        out.chunks_mut(8).zip(power.iter().rev()).for_each(|(out, word)| put(out, word.to_be_bytes()));
    })
}

/// libcrux is given its salt, and has no primes to work modulo.
fn sign(ours: rsa::PrivateKey, graviola: SigningKey, der: &[u8]) -> Operation {
    let (judge, parts) = (graviola.public_key(), ours.components());
    let libcrux = libcrux_rsa::PrivateKey::<RSA_LEN>::from_components(padded(parts.n), padded(parts.d));
    let row = Operation::new("rsa-2048-sign", Primitive::Big)
        .judged_by(move |message, out| judge.verify_pss_sha256(&out[..RSA_LEN], message).is_ok())
        .with("limbsmith", move |message, out| ours.sign(PSS, message, &mut out[..RSA_LEN]).unwrap());
    BOTH.iter()
        .fold(row, |row, library| row.with(library.name, library.pss_signer(der)))
        .with("graviola", move |message, out| _ = graviola.sign_pss_sha256(out, message).unwrap())
        .with("libcrux", move |message, out| {
            libcrux_rsa::sign_2048(Sha2_256, &libcrux, message, message, out.first_chunk_mut().unwrap())
                .unwrap()
        })
}

/// libcrux has no prepared key, so it sets up Montgomery's reduction in each call.
fn verify(ours: rsa::PublicKey, signer: &SigningKey, der: &[u8]) -> Operation {
    let sign = |index| padded(signer.sign_pss_sha256(&mut [0; RSA_LEN], &message(index)).unwrap());
    let signatures = &*Vec::from_iter((0..POOL).map(sign)).leak();
    let (graviola, libcrux) = (signer.public_key(), padded(ours.n()).into());
    let row = Operation::new("rsa-2048-verify", Primitive::Big)
        .verifier("limbsmith", move |index, message| ours.verify(PSS, message, &signatures[index]).is_ok());
    BOTH.iter()
        .fold(row, |row, library| row.verifier(library.name, library.pss_verifier(der, signatures)))
        .verifier("graviola", move |index, message| {
            graviola.verify_pss_sha256(&signatures[index], message).is_ok()
        })
        .verifier("libcrux", move |index, message| {
            libcrux_rsa::verify_2048(Sha2_256, &libcrux, message, 32, &signatures[index]).is_ok()
        })
}
