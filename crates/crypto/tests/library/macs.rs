//! HMAC, HKDF and Poly1305 against OpenSSL.

use fastrand::Rng;
use limbsmith_crypto::hash::Algorithm;
use limbsmith_crypto::provider::Primitive;
use limbsmith_crypto::{Error, Tag, hkdf, hmac, poly1305};

use crate::openssl;
use crate::support::{Guarded, Place, array, bytes, lengths, of_hash, on_each_path, pieces};

#[test]
fn hmac_of_every_length() {
    let (mut rng, mut memory) = (Rng::with_seed(1), Guarded::new());
    for &algorithm in Algorithm::ALL {
        let cases = Vec::from_iter(lengths().map(|len| {
            let (key, message) = (bytes(&mut rng, len % 263), bytes(&mut rng, len));
            let expected = openssl::hmac(algorithm, &key, &message);
            (key, message, expected)
        }));
        on_each_path(&of_hash(algorithm)[..1], |path| {
            for (key, message, expected) in &cases {
                let case = (algorithm, path, message.len());
                let key = hmac::Key::new(algorithm, memory.put(Place::Last, key));
                let message = memory.put(Place::ALL[rng.usize(..3)], message);
                assert_eq!(key.sign(message).as_ref(), expected, "{case:?}");
                let mut mac = key.start();
                pieces(&mut rng, message.len())
                    .into_iter()
                    .for_each(|piece| mac.update(&message[piece]).unwrap());
                assert_eq!(mac.finish().as_ref(), expected, "{case:?}");
            }
        });
    }
}

#[test]
fn hmac_takes_only_the_whole_right_tag() {
    for &algorithm in Algorithm::ALL {
        let (key, tag) = (hmac::Key::new(algorithm, b"key"), openssl::hmac(algorithm, b"key", b"message"));
        assert_eq!(key.verify(b"message", &tag), Ok(()));
        for bit in 0..8 * tag.len() {
            let mut changed = tag.clone();
            changed[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(key.verify(b"message", &changed), Err(Error::Unauthentic), "{algorithm}, bit {bit}");
        }
        for tag in [&[], &tag[..16], &[&tag[..], &[0]].concat()] {
            assert_eq!(key.verify(b"message", tag), Err(Error::InvalidLength));
        }
        assert!(key.sign(b"a") == key.sign(b"a") && key.sign(b"a") != key.sign(b"b"));
    }
}

#[test]
fn hkdf_of_every_length() {
    let (mut rng, mut memory) = (Rng::with_seed(2), Guarded::new());
    for &algorithm in Algorithm::ALL {
        let most = 255 * algorithm.output_len();
        let cases = Vec::from_iter((1..=1100).chain([most - 1, most]).map(|len| {
            let inputs = [len % 150, 1 + len % 70, len % 131].map(|len| bytes(&mut rng, len));
            let expected = openssl::hkdf(algorithm, &inputs[0], &inputs[1], &inputs[2], len);
            (inputs, expected)
        }));
        on_each_path(&of_hash(algorithm)[..1], |path| {
            for ([salt, secret, info], expected) in &cases {
                let out = memory.put(Place::Last, &vec![0; expected.len()]);
                hkdf::Key::extract(algorithm, salt, secret).expand(info, out).unwrap();
                assert_eq!(out, expected, "{algorithm}, {path}, {}", expected.len());
            }
        });
        let (key, mut out) = (hkdf::Key::extract(algorithm, b"", b""), vec![7; most + 1]);
        assert_eq!(key.expand(b"", &mut []), Ok(()));
        assert_eq!(key.expand(b"", &mut out), Err(Error::TooLong));
        assert_eq!(out, vec![7; most + 1]);
        assert_eq!(
            hkdf::Key::new(algorithm, &out[..algorithm.output_len() - 1]).err(),
            Some(Error::InvalidLength)
        );
    }
}

#[test]
fn poly1305_of_every_length() {
    let (mut rng, mut memory) = (Rng::with_seed(3), Guarded::new());
    let mut inputs = Vec::from_iter(lengths().map(|len| (array(&mut rng), bytes(&mut rng, len))));
    // The largest limbs, and sums that stay near the modulus because r is 1.
    let one = std::array::from_fn(|place| u8::from(place == 0));
    inputs.extend(lengths().flat_map(|len| [([0xff; 32], vec![0xff; len]), (one, vec![0xff; len])]));
    let tags = Vec::from_iter(inputs.iter().map(|(key, message)| openssl::poly1305(key, message)));
    on_each_path(&[Primitive::Poly1305], |path| {
        for ((key, message), expected) in inputs.iter().zip(&tags) {
            for place in Place::ALL {
                let (case, message) = ((path, message.len(), place), memory.put(place, message));
                assert_eq!(&poly1305::Key::new(key).sign(message).to_bytes()[..], expected, "{case:?}");
                let mut mac = poly1305::Key::new(key).start();
                pieces(&mut rng, message.len()).into_iter().for_each(|piece| mac.update(&message[piece]));
                assert_eq!(&mac.finish().to_bytes()[..], expected, "{case:?}");
            }
        }
    });
}

#[test]
fn poly1305_takes_only_the_right_tag() {
    let key = || poly1305::Key::new(&[9; 32]);
    let tag = key().sign(b"message");
    assert_eq!(key().verify(b"message", &tag), Ok(()));
    for bit in 0..128 {
        let changed = Tag::new((u128::from_le_bytes(tag.to_bytes()) ^ (1 << bit)).to_le_bytes());
        assert_eq!(key().verify(b"message", &changed), Err(Error::Unauthentic));
        assert_ne!(changed, tag);
    }
}
