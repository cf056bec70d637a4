//! Names, forcing, and threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;
use limbsmith_crypto::provider::Primitive;
use limbsmith_crypto::{Error, Nonce, aead, hash, poly1305};

use crate::openssl;
use crate::support::{bytes, own_the_provider, say_skipped};

#[test]
fn only_a_path_that_can_run_is_taken() {
    let _turn = own_the_provider();
    for &primitive in Primitive::ALL {
        let chosen = primitive.path();
        let (present, absent): (Vec<_>, Vec<_>) =
            primitive.paths().partition(|path| primitive.force(path).is_ok());
        primitive.force(chosen).unwrap();
        assert!(present.contains(&chosen));
        assert!(["portable", "serial"].contains(present.last().unwrap()));
        for path in absent {
            assert_eq!(primitive.force(path), Err(Error::Unsupported));
            say_skipped(format_args!("every test of {primitive} on {path}, which this processor lacks"));
        }
        assert_eq!(primitive.force("mmx"), Err(Error::UnknownName));
        assert_eq!(primitive.path(), chosen);
    }
}

#[test]
fn names_are_parsed() {
    assert!(hash::Algorithm::ALL.iter().all(|&item| item.to_string().parse() == Ok(item)));
    assert!(aead::Algorithm::ALL.iter().all(|&item| item.to_string().parse() == Ok(item)));
    assert!(Primitive::ALL.iter().all(|&item| item.to_string().parse() == Ok(item)));
    assert_eq!("SHA-256".parse(), Ok(hash::Algorithm::Sha256));
    assert_eq!("AES_256_GCM".parse(), Ok(aead::Algorithm::Aes256Gcm));
    for name in ["", "sha25", "sha2566", "sha 256", "sha-512/256", "aes-128-gcm"] {
        assert_eq!(name.parse::<hash::Algorithm>(), Err(Error::UnknownName));
    }
}

#[test]
fn keys_are_shared_by_threads_while_paths_change() {
    let _turn = own_the_provider();
    let message = bytes(&mut Rng::with_seed(1), 3000);
    let keys = Vec::from_iter(aead::Algorithm::ALL.iter().map(|&algorithm| {
        let key = &message[..algorithm.key_len()];
        (aead::Key::new(algorithm, key).unwrap(), openssl::seal(algorithm, key, [1; 12], b"ad", &message))
    }));
    let digest = openssl::digest(hash::Algorithm::Sha256, [&message[..]]);
    let tag = openssl::poly1305(&[2; 32], &message);
    let work = || {
        let (mut hasher, mut mac) =
            (hash::Hasher::new(hash::Algorithm::Sha256), poly1305::Key::new(&[2; 32]).start());
        for (piece, (key, sealed)) in message.chunks(1000).zip(&keys) {
            let mut out = vec![0; sealed.len()];
            key.seal(Nonce::new([1; 12]), b"ad", &message, &mut out).unwrap();
            assert_eq!(&out, sealed);
            hasher.update(piece).unwrap();
            mac.update(piece);
            std::thread::yield_now();
        }
        assert_eq!((hasher.finish().as_ref(), &mac.finish().to_bytes()[..]), (&digest[..], &tag[..]));
    };
    let usual = Vec::from_iter(Primitive::ALL.iter().map(|primitive| (primitive, primitive.path())));
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                work();
                while !is_done.load(Relaxed) {
                    work();
                }
            });
        }
        let mut rng = Rng::with_seed(2);
        for &primitive in Primitive::ALL.iter().cycle().take(200) {
            let _ = primitive.force(rng.choice(Vec::from_iter(primitive.paths())).unwrap());
            std::thread::sleep(std::time::Duration::from_micros(100));
        }
        is_done.store(true, Relaxed);
    });
    usual.into_iter().for_each(|(primitive, path)| primitive.force(path).unwrap());
}
