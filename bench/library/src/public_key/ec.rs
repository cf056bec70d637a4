//! ECDH and ECDSA. Keys and signatures are parsed beforehand where a library allows it.

use std::ffi::{c_int, c_void};
use std::ptr::{null, null_mut};

use graviola::key_agreement::{p256, p384};
use graviola::signing::ecdsa;
use limbsmith_crypto::ec::{Curve, PrivateKey};
use limbsmith_crypto::hash::sha256;
use limbsmith_crypto::provider::Primitive;
use secp256k1_sys as secp;

use super::libcrypto::{BOTH, OPENSSL};
use super::operation::{Operation, POOL, fixed_bytes, message};
use crate::row::put;

pub fn rows(curve: Curve) -> [Operation; 3] {
    [ecdh(curve), sign(curve), verify(curve)]
}

/// An empty row, a key, and the bytes of that key and of its public key.
fn start(curve: Curve, operation: &str) -> (Operation, PrivateKey, &'static [u8], &'static [u8]) {
    let name = curve.name().to_lowercase().replace('-', "");
    let primitive: Primitive = name.parse().unwrap();
    let scalar = fixed_bytes::<66>(&name)[..curve.scalar_len()].to_vec().leak();
    // The orders start with a byte of 1 or more, and then many bits that are set.
    scalar[0] = 1;
    let key = PrivateKey::new(curve, scalar).unwrap();
    let point = key.public_key().as_bytes().to_vec().leak();
    (Operation::new(format!("{name}-{operation}"), primitive), key, scalar, point)
}

pub fn ecdh(curve: Curve) -> Operation {
    let (row, key, scalar, point) = start(curve, "ecdh");
    let public = key.public_key();
    let row = row.with("limbsmith", move |_, out| put(out, key.agree(&public).unwrap()));
    let row =
        BOTH.iter().fold(row, |row, library| row.with(library.name, library.ecdh(curve, scalar, point)));
    match curve {
        Curve::P256 => {
            let key = p256::StaticPrivateKey::from_bytes(scalar).unwrap();
            let public = p256::PublicKey::from_x962_uncompressed(point).unwrap();
            row.with("graviola", move |_, out| put(out, key.diffie_hellman(&public).unwrap().0))
                .with("libcrux", |_, out| {
                    assert!(libcrux_p256::dh_responder(&mut out[..64], &point[1..], scalar))
                })
                .converted_by(|out| out[32..].fill(0))
        }
        Curve::P384 => {
            let key = p384::StaticPrivateKey::from_bytes(scalar).unwrap();
            let public = p384::PublicKey::from_x962_uncompressed(point).unwrap();
            row.with("graviola", move |_, out| put(out, key.diffie_hellman(&public).unwrap().0))
        }
        Curve::Secp256k1 => row.with("libsecp256k1", Secp::new(scalar, point).ecdh()),
        _ => row,
    }
}

/// Limbsmith draws random bytes from the system for each signature. crrl and libsecp256k1 draw none, and libcrux is
/// given its nonce.
pub fn sign(curve: Curve) -> Operation {
    let (row, key, scalar, point) = start(curve, "sign");
    let len = 2 * curve.scalar_len();
    let row = row
        .judged_by(move |message, out| OPENSSL.ecdsa_verifier(curve, point, &[&out[..len]])(0, message))
        .with("limbsmith", move |message, out| put(out, key.sign(curve.hash(), message).unwrap().as_bytes()));
    let row =
        BOTH.iter().fold(row, |row, library| row.with(library.name, library.ecdsa_signer(curve, scalar)));
    match curve {
        Curve::P256 => {
            let private_key = p256::StaticPrivateKey::from_bytes(scalar).unwrap();
            let graviola = ecdsa::SigningKey::<ecdsa::P256> { private_key };
            let crrl = crrl::p256::PrivateKey::decode(scalar).unwrap();
            row.with("graviola", move |message, out| {
                graviola.sign::<graviola::hashing::Sha256>(&[message], out).unwrap();
            })
            .with("crrl", move |message, out| put(out, crrl.sign_hash(&sha256(message), &[])))
            .with("libcrux", |message, out| {
                assert!(libcrux_p256::ecdsa_sign_p256_sha2(out, 32, message, scalar, message))
            })
        }
        Curve::P384 => {
            let private_key = p384::StaticPrivateKey::from_bytes(scalar).unwrap();
            let graviola = ecdsa::SigningKey::<ecdsa::P384> { private_key };
            row.with("graviola", move |message, out| {
                graviola.sign::<graviola::hashing::Sha384>(&[message], out).unwrap();
            })
        }
        Curve::Secp256k1 => {
            let crrl = crrl::secp256k1::PrivateKey::decode(scalar).unwrap();
            row.with("crrl", move |message, out| put(out, crrl.sign_hash(&sha256(message), &[])))
                .with("libsecp256k1", Secp::new(scalar, point).signer())
        }
        _ => row,
    }
}

pub fn verify(curve: Curve) -> Operation {
    let (row, key, scalar, point) = start(curve, "verify");
    let parsed =
        &*Vec::from_iter((0..POOL).map(|index| key.sign_deterministic(curve.hash(), &message(index)))).leak();
    let signatures = &*Vec::from_iter(parsed.iter().map(|signature| signature.as_bytes())).leak();
    let public = key.public_key();
    let row = row.verifier("limbsmith", move |index, message| {
        public.verify(curve.hash(), message, &parsed[index]).is_ok()
    });
    let row = BOTH.iter().fold(row, |row, library| {
        row.verifier(library.name, library.ecdsa_verifier(curve, point, signatures))
    });
    match curve {
        Curve::P256 => {
            let graviola = ecdsa::VerifyingKey::<ecdsa::P256>::from_x962_uncompressed(point).unwrap();
            let crrl = crrl::p256::PublicKey::decode(point).unwrap();
            row.verifier("graviola", move |index, message| {
                graviola.verify::<graviola::hashing::Sha256>(&[message], signatures[index]).is_ok()
            })
            .verifier("crrl", move |index, message| crrl.verify_hash(signatures[index], &sha256(message)))
            .verifier("libcrux", |index, message| {
                let (r, s) = signatures[index].split_at(32);
                libcrux_p256::ecdsa_verif_p256_sha2(32, message, &point[1..], r, s)
            })
        }
        Curve::P384 => {
            let graviola = ecdsa::VerifyingKey::<ecdsa::P384>::from_x962_uncompressed(point).unwrap();
            row.verifier("graviola", move |index, message| {
                graviola.verify::<graviola::hashing::Sha384>(&[message], signatures[index]).is_ok()
            })
        }
        Curve::Secp256k1 => {
            let crrl = crrl::secp256k1::PublicKey::decode(point).unwrap();
            row.verifier("crrl", move |index, message| crrl.verify_hash(signatures[index], &sha256(message)))
                .verifier("libsecp256k1", Secp::new(scalar, point).verifier(signatures))
        }
        _ => row,
    }
}

/// libsecp256k1 through its C interface, as its usual crate randomises the context again after each signature.
/// Every call is passed buffers of the fixed sizes that it takes.
struct Secp {
    context: *mut secp::Context,
    scalar: &'static [u8],
    point: secp::PublicKey,
}

impl Secp {
    fn new(scalar: &'static [u8], encoded: &[u8]) -> Self {
        unsafe {
            let context = secp::secp256k1_context_create(secp::SECP256K1_START_NONE).as_ptr();
            let mut point = secp::PublicKey::new();
            assert_eq!(
                secp::secp256k1_ec_pubkey_parse(context, &mut point, encoded.as_ptr(), encoded.len()),
                1
            );
            Self { context, scalar, point }
        }
    }

    fn ecdh(self) -> impl Fn(&[u8; 32], &mut [u8]) {
        unsafe extern "C" fn copy_x(out: *mut u8, x: *const u8, _y: *const u8, _: *mut c_void) -> c_int {
            unsafe { out.copy_from(x, 32) };
            1
        }
        let Self { context, scalar, point } = self;
        move |_, out| unsafe {
            secp::secp256k1_ecdh(
                context,
                out.as_mut_ptr(),
                &point,
                scalar.as_ptr(),
                Some(copy_x),
                null_mut(),
            );
        }
    }

    fn signer(self) -> impl Fn(&[u8; 32], &mut [u8]) {
        let Self { context, scalar, .. } = self;
        move |message, out| unsafe {
            let (mut signature, digest) = (secp::Signature::new(), sha256(message));
            let nonce = secp::secp256k1_nonce_function_rfc6979;
            secp::secp256k1_ecdsa_sign(
                context,
                &mut signature,
                digest.as_ptr(),
                scalar.as_ptr(),
                nonce,
                null(),
            );
            secp::secp256k1_ecdsa_signature_serialize_compact(context, out.as_mut_ptr(), &signature);
        }
    }

    fn verifier(self, signatures: &[&[u8]]) -> impl Fn(usize, &[u8; 32]) -> bool + use<> {
        let Self { context, point, .. } = self;
        let signatures = Vec::from_iter(signatures.iter().map(|bytes| unsafe {
            let mut signature = secp::Signature::new();
            secp::secp256k1_ecdsa_signature_parse_compact(context, &mut signature, bytes.as_ptr());
            signature
        }));
        move |index, message| unsafe {
            secp::secp256k1_ecdsa_verify(context, &signatures[index], sha256(message).as_ptr(), &point) == 1
        }
    }
}
