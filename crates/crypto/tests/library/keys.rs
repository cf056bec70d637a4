//! Keys of any algorithm, damaged files, and the `signature` traits. `tests/test_crypto_keys.py` compares with OpenSSL.

use std::process::Command;
use std::sync::LazyLock;

use limbsmith_crypto::ffdhe::Group;
use limbsmith_crypto::keys::{Algorithm, Format, PrivateKey, PublicKey, Signature};
use limbsmith_crypto::{Error, hpke};
use signature::{Keypair, SignatureEncoding, Signer, Verifier};

use crate::support::is_full;

fn key_of(algorithm: Algorithm) -> PrivateKey {
    static RSA: LazyLock<Vec<u8>> =
        LazyLock::new(|| Command::new("openssl").args(["genrsa", "2048"]).output().unwrap().stdout);
    match algorithm {
        Algorithm::Rsa => PrivateKey::decode(&RSA).unwrap(),
        _ => PrivateKey::generate(algorithm).unwrap(),
    }
}

#[test]
fn every_algorithm_signs_or_agrees_by_name() {
    let keys =
        Vec::from_iter(Algorithm::ALL.iter().map(|algorithm| key_of(algorithm.name().parse().unwrap())));
    let publics = Vec::from_iter(keys.iter().map(PrivateKey::public_key));
    for ((key, public), &algorithm) in keys.iter().zip(&publics).zip(Algorithm::ALL) {
        assert_eq!((key.algorithm(), public.algorithm()), (algorithm, algorithm));
        if matches!(algorithm, Algorithm::Ed25519 | Algorithm::Ec(_) | Algorithm::Rsa) {
            let signature = key.sign(b"message").unwrap();
            assert_eq!(public.verify(b"message", signature.as_ref()), Ok(()));
            assert_eq!(public.verify(b"massage", signature.as_ref()), Err(Error::Unauthentic));
            assert_eq!(public.verify(b"message", &signature.as_ref()[1..]), Err(Error::Unauthentic));
        } else {
            assert_eq!(key.sign(b""), Err(Error::Unsupported));
            assert_eq!(public.verify(b"", b""), Err(Error::Unsupported));
        }
        if matches!(algorithm, Algorithm::Ed25519 | Algorithm::Rsa) {
            assert_eq!(key.agree(public).err(), Some(Error::Unsupported));
            continue;
        }
        let peer = key_of(algorithm);
        assert_ne!(peer.as_bytes(), key.as_bytes());
        assert_eq!(key.agree(&peer.public_key()).unwrap().as_ref(), peer.agree(public).unwrap().as_ref());
        assert_eq!(format!("{key:?}"), format!("{peer:?}"));
        for foreign in publics.iter().filter(|other| *other != public) {
            assert_eq!(key.agree(foreign).err(), Some(Error::InvalidKey));
        }
        match hpke::PrivateKey::try_from(key) {
            Ok(key) => assert_eq!(Ok(key.public_key()), hpke::PublicKey::try_from(public).as_ref()),
            Err(error) => {
                assert_eq!((error, hpke::Kem::try_from(algorithm)), (Error::Unsupported, Err(error)))
            }
        }
    }
    assert_eq!(PrivateKey::generate(Algorithm::Rsa).err(), Some(Error::Unsupported));
    assert_eq!(format!("{:?}", key_of(Algorithm::Rsa)), "Rsa(PrivateKey { bits: 2048, .. })");
}

/// Each cut of a file, and about 150 changes of one bit, or in the full run all. Nothing may panic.
fn damage(file: &[u8], mut check: impl FnMut(&[u8], bool)) {
    (0..file.trim_ascii_end().len()).for_each(|len| check(&file[..len], true));
    for bit in (0..8 * file.len()).step_by(if is_full() { 1 } else { (file.len() / 20) | 1 }) {
        let mut changed = file.to_vec();
        changed[bit / 8] ^= 1 << (bit % 8);
        check(&changed, false);
    }
}

#[test]
fn damaged_files_are_refused() {
    let is_quick =
        |algorithm: &&Algorithm| !matches!(algorithm, Algorithm::Ffdhe(group) if *group != Group::Ffdhe2048);
    for &algorithm in Algorithm::ALL.iter().filter(is_quick) {
        let (key, mut files) = (key_of(algorithm), 0);
        let public = key.public_key();
        // These files hold the public key too, so no change gives another key.
        let is_redundant = matches!(algorithm, Algorithm::Ec(_) | Algorithm::Rsa);
        let formats = [Format::Pkcs8, Format::Spki, Format::Sec1, Format::Pkcs1];
        for file in formats.iter().flat_map(|&format| [key.to_der(format), key.to_pem(format)]).flatten() {
            assert_eq!(PrivateKey::decode(file.as_ref()).unwrap().public_key(), public);
            assert!(PublicKey::decode(file.as_ref()).is_err());
            files += 1;
            damage(file.as_ref(), |file, is_cut| {
                if let Ok(read) = PrivateKey::decode(file) {
                    assert!(!is_cut && (!is_redundant || read.public_key() == public), "{algorithm}");
                }
            });
        }
        for file in
            formats.iter().flat_map(|&format| [public.to_der(format), public.to_pem(format)]).flatten()
        {
            assert_eq!(PublicKey::decode(file.as_ref()).as_ref(), Ok(&public));
            assert!(PrivateKey::decode(file.as_ref()).is_err());
            damage(file.as_ref(), |file, is_cut| assert!(PublicKey::decode(file).is_err() || !is_cut));
            files += 1;
        }
        assert_eq!(files, if algorithm == Algorithm::Rsa { 8 } else { 4 + 2 * usize::from(is_redundant) });
    }
}

fn check_traits<K>(key: &K, public: &PublicKey)
where
    K: Signer<Signature> + Keypair<VerifyingKey: Verifier<Signature>>,
{
    let bytes = key.sign(b"message").to_bytes();
    assert_eq!(public.verify(b"message", bytes.as_ref()), Ok(()));
    let signature = Signature::try_from(bytes.as_ref()).unwrap();
    assert!(key.verifying_key().verify(b"message", &signature).is_ok());
    assert!(key.verifying_key().verify(b"massage", &signature).is_err());
}

#[test]
fn the_signature_traits() {
    for key in Algorithm::ALL.iter().map(|&algorithm| key_of(algorithm)) {
        match &key {
            PrivateKey::Ed25519(typed) => check_traits(typed, &key.public_key()),
            PrivateKey::Ec(typed) => check_traits(typed, &key.public_key()),
            PrivateKey::Rsa(typed) => check_traits(typed, &key.public_key()),
            _ => {
                assert!(key.try_sign(b"").is_err());
                continue;
            }
        }
        check_traits(&key, &key.public_key());
    }
    assert_eq!(Signature::try_from(&[0; 1025][..]), Err(Error::InvalidLength));
}
