//! ECDH and ECDSA.

mod openssl;

use fastrand::Rng;
use limbsmith_crypto::Error::{InvalidEncoding, InvalidKey, InvalidLength, Unauthentic, Unsupported};
use limbsmith_crypto::ec::{Curve, PrivateKey, PublicKey, Signature};
use limbsmith_crypto::hash::{self, Algorithm};

use self::openssl::{COMPRESSED, Key, UNCOMPRESSED, moduli};
use crate::support::{bytes, is_full, on_each_path};

fn hex(text: &str) -> Vec<u8> {
    Vec::from_iter((0..text.len()).step_by(2).map(|i| u8::from_str_radix(&text[i..i + 2], 16).unwrap()))
}

fn on_paths_of(curve: Curve, test: impl FnMut(&str)) {
    on_each_path(&[curve.name().parse().unwrap()], test);
}

fn on_every_path(mut test: impl FnMut(Curve, &str)) {
    Curve::ALL.iter().for_each(|&curve| on_paths_of(curve, |path| test(curve, path)));
}

/// `a + sign·b`, in the length of `a` and of `b`.
fn combine(a: &[u8], sign: i32, b: &[u8]) -> Vec<u8> {
    let (mut sum, mut carry) = (a.to_vec(), 0);
    for (to, &from) in sum.iter_mut().zip(b).rev() {
        carry += i32::from(*to) + sign * i32::from(from);
        (*to, carry) = (carry as u8, carry >> 8);
    }
    sum
}

fn small(curve: Curve, number: u8) -> Vec<u8> {
    [vec![0; curve.scalar_len() - 1], vec![number]].concat()
}

/// A digest that ECDSA reads as this number.
fn digest_of(curve: Curve, number: &[u8]) -> Vec<u8> {
    (0..if curve == Curve::P521 { 7 } else { 0 }).fold(number.to_vec(), |x, _| combine(&x, 1, &x))
}

/// The point with the least x after this one.
fn point_after(curve: Curve, x: &[u8]) -> PublicKey {
    let compressed = (1..=255).map(|step| [vec![2], combine(x, 1, &small(curve, step))].concat());
    compressed.filter_map(|bytes| PublicKey::new(curve, &bytes).ok()).next().unwrap()
}

#[test]
fn rfc_6979() {
    let mut count = 0;
    for section in include_str!("ec/rfc6979.txt").split("\n\n").skip(1) {
        let lines = Vec::from_iter(section.lines().map(|line| Vec::from_iter(line.split(' '))));
        let key = PrivateKey::new(lines[0][0].parse().unwrap(), &hex(lines[0][2])).unwrap();
        on_paths_of(key.curve(), |path| {
            let public = key.public_key();
            for line in &lines[1..] {
                let (message, signature) = (line[1].as_bytes(), hex(&line[2..].concat()));
                let signature = Signature::new(key.curve(), &signature).unwrap();
                if line[0] == "sha1" {
                    // The nonce would take HMAC-SHA-1, which the library lacks.
                    let verdict = |message| public.verify_digest(&crate::openssl::sha1(message), &signature);
                    assert_eq!(
                        [verdict(message), verdict(b"other")],
                        [Ok(()), Err(Unauthentic)],
                        "{path}: {line:?}"
                    );
                    continue;
                }
                let hash = line[0].parse().unwrap();
                assert_eq!(key.sign_deterministic(hash, message), signature, "{path}: {line:?}");
                assert_eq!(public.verify(hash, message, &signature), Ok(()), "{path}: {line:?}");
            }
        });
        count += lines.len() - 1;
    }
    assert_eq!(count, 30);
}

/// The nonce that section 3.2 derives, with OpenSSL's HMAC, after this many candidates that are out of range.
fn reference_nonce(curve: Curve, key: &[u8], digest: &[u8]) -> (Vec<u8>, usize) {
    let hmac = |key: &[u8], pieces: &[&[u8]]| crate::openssl::hmac(Algorithm::Sha256, key, &pieces.concat());
    let [_, order] = moduli(curve);
    let digest = if digest < &order[..] { digest.to_vec() } else { combine(digest, -1, &order) };
    let (mut k, mut v) = (vec![0; 32], vec![1; 32]);
    for step in [0, 1] {
        k = hmac(&k, &[&v, &[step], key, &digest]);
        v = hmac(&k, &[&v]);
    }
    for rejected in 0.. {
        v = hmac(&k, &[&v]);
        if v < order {
            return (v, rejected);
        }
        k = hmac(&k, &[&v, &[0]]);
        v = hmac(&k, &[&v]);
    }
    unreachable!()
}

/// The RFC has no vector for secp256k1, for a digest above n, or for a rejected candidate on these curves.
#[test]
fn nonces_follow_the_rfc_where_it_has_no_vector() {
    let key = hex("c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721");
    for (curve, digest, rejected) in [
        (Curve::Secp256k1, hash::sha256(b"sample"), 0),
        (Curve::Secp256k1, [0xff; 32], 0),
        (Curve::P256, [0xff; 32], 0),
        (Curve::P256, hash::sha256(b"wv[vnX"), 1),
    ] {
        let (nonce, count) = reference_nonce(curve, &key, &digest);
        assert_eq!(count, rejected);
        let point = Key::private(curve, &nonce).public_bytes(COMPRESSED);
        on_paths_of(curve, |path| {
            let ours = PrivateKey::new(curve, &key).unwrap();
            let signature = ours.sign_digest_deterministic(Algorithm::Sha256, &digest).unwrap();
            assert_eq!(signature.as_bytes()[..32], point[1..], "{path}");
            assert!(Key::private(curve, &key).verifies(&digest, &signature.to_der()), "{path}");
        });
    }
}

#[test]
fn openssl_agrees_in_both_directions() {
    let mut rng = Rng::with_seed(1);
    on_every_path(|curve, path| {
        for round in 0..if is_full() { 1000 } else { 6 } {
            let (ours, theirs) = (PrivateKey::generate(curve).unwrap(), Key::generate(curve));
            let (hash, message) = (Algorithm::ALL[round % Algorithm::ALL.len()], bytes(&mut rng, round));
            let digest = crate::openssl::digest(hash, [&message[..]]);
            let case = format!("{path}: keys {:02x?} and {:02x?}", ours.as_bytes(), theirs.private_bytes());

            let (public, form) = (ours.public_key(), [COMPRESSED, UNCOMPRESSED][round % 2]);
            let exported = Key::public(curve, &public.to_compressed()).unwrap();
            assert_eq!(exported.public_bytes(UNCOMPRESSED), public.as_bytes(), "{case}");
            let imported = PublicKey::new(curve, &theirs.public_bytes(form)).unwrap();
            assert_eq!(
                PrivateKey::new(curve, &theirs.private_bytes()).unwrap().public_key(),
                imported,
                "{case}"
            );
            assert_eq!(ours.agree(&imported).unwrap().as_ref(), theirs.agree(&exported), "{case}");

            let signature = ours.sign(hash, &message).unwrap();
            assert!(exported.verifies(&digest, &signature.to_der()), "{case}: {signature:?}");
            assert!(signature.is_low_s() || curve != Curve::Secp256k1, "{case}: {signature:?}");
            let der = theirs.sign(&digest);
            let signature = Signature::from_der(curve, &der).unwrap();
            assert_eq!(*signature.to_der(), der, "{case}");
            assert_eq!(imported.verify(hash, &message, &signature), Ok(()), "{case}: {signature:?}");
            assert_eq!(public.verify(hash, &message, &signature), Err(Unauthentic), "{case}: {signature:?}");
        }
    });
}

/// Near 0 and near n, the last sums of a multiplication meet equal points and infinity.
#[test]
fn scalars_at_both_ends_of_the_range() {
    for &curve in Curve::ALL {
        let ([_, order], peer) = (moduli(curve), Key::generate(curve));
        let imported = PublicKey::new(curve, &peer.public_bytes(UNCOMPRESSED)).unwrap();
        for distance in (1..=130).filter(|&d| is_full() || [1, 2, 3, 18, 30, 34, 38].contains(&d)) {
            let scalars = [small(curve, distance), combine(&order, -1, &small(curve, distance))];
            let theirs = scalars.each_ref().map(|scalar| Key::private(curve, scalar));
            let shared = theirs[0].agree(&peer);
            on_paths_of(curve, |path| {
                for (scalar, theirs) in scalars.iter().zip(&theirs) {
                    let ours = PrivateKey::new(curve, scalar).unwrap();
                    assert_eq!(
                        ours.public_key().as_bytes(),
                        theirs.public_bytes(UNCOMPRESSED),
                        "{path}: {distance}"
                    );
                    assert_eq!(ours.agree(&imported).unwrap().as_ref(), shared, "{path}: {distance}");
                }
            });
        }
    }
}

#[test]
fn verification_meets_its_rare_cases() {
    on_every_path(|curve, path| {
        let (len, [_, order]) = (curve.scalar_len(), moduli(curve));
        let times_generator = |k: &[u8]| PrivateKey::new(curve, k).unwrap().public_key();
        // With s = r, the sum is the key's point and z/r times the generator.
        let check = |key: &PublicKey, r: &[u8], z: &[u8], is_valid: bool| {
            let (signature, digest) = (Signature::new(curve, &[r, r].concat()).unwrap(), digest_of(curve, z));
            assert_eq!(
                Key::public(curve, key.as_bytes()).unwrap().verifies(&digest, &signature.to_der()),
                is_valid
            );
            assert_eq!(key.verify_digest(&digest, &signature).is_ok(), is_valid, "{path}: {key:?}");
        };
        let (zero, one) = (small(curve, 0), small(curve, 1));

        // Two equal points, and two opposite ones.
        let twice = times_generator(&small(curve, 2));
        let r = &twice.as_bytes()[1..=len];
        check(&times_generator(&one), r, r, true);
        check(&times_generator(&combine(&order, -1, &one)), r, r, false);

        // The generator's factor is 0, written in both ways.
        check(&twice, r, &zero, true);
        check(&twice, r, &order, true);

        // An x above n stands for x - n, but an x below n does not stand for x + p - n.
        let high = point_after(curve, &order);
        check(&high, &combine(&high.as_bytes()[1..=len], -1, &order), &zero, true);
        let (low, [prime, _]) = (point_after(curve, &zero), moduli(curve));
        check(&low, &combine(&low.as_bytes()[1..=len], 1, &combine(&prime, -1, &order)), &zero, false);
    });
}

#[test]
fn hedged_signatures_differ_and_either_s_verifies() {
    on_every_path(|curve, path| {
        let (key, hash, [_, order]) = (PrivateKey::generate(curve).unwrap(), curve.hash(), moduli(curve));
        let (first, second) = (key.sign(hash, b"m").unwrap(), key.sign(hash, b"m").unwrap());
        assert!(first != second && first != key.sign_deterministic(hash, b"m"), "{path}");

        let (r, s) = first.as_bytes().split_at(curve.scalar_len());
        let opposite = combine(&order, -1, s);
        let other = Signature::new(curve, &[r, &opposite].concat()).unwrap();
        assert_eq!((first.is_low_s(), other.is_low_s()), (s < &opposite[..], s > &opposite[..]), "{path}");
        for signature in [first, other] {
            assert_eq!(key.public_key().verify(hash, b"m", &signature), Ok(()), "{path}");
            assert_eq!(key.public_key().verify(hash, b"n", &signature), Err(Unauthentic), "{path}");
        }
    });
}

#[test]
fn numbers_out_of_range_are_refused() {
    on_every_path(|curve, path| {
        let (len, [_, order], one) = (curve.scalar_len(), moduli(curve), small(curve, 1));
        for bad in [small(curve, 0), combine(&order, 1, &one), order, vec![0xff; len]] {
            assert_eq!(PrivateKey::new(curve, &bad).err(), Some(InvalidKey), "{path}");
            for halves in [[&bad[..], &one], [&one, &bad]] {
                assert_eq!(Signature::new(curve, &halves.concat()), Err(InvalidEncoding), "{path}");
            }
        }
    });
}

#[test]
fn what_is_not_a_point_is_refused() {
    on_every_path(|curve, path| {
        let (len, [prime, _]) = (curve.scalar_len(), moduli(curve));
        let refused =
            |bytes: &[u8]| assert_eq!(PublicKey::new(curve, bytes), Err(InvalidKey), "{path}: {bytes:x?}");
        let good = point_after(curve, &small(curve, 0));
        let (x, y) = good.as_bytes()[1..].split_at(len);

        refused(&[0]);
        refused(&[vec![4], vec![0; 2 * len]].concat());
        refused(&[&[4], &combine(x, 1, &prime)[..], y].concat());
        refused(&[&[2], &combine(x, 1, &prime)[..]].concat());
        if curve == Curve::P521 {
            refused(&[&[4], x, &combine(y, 1, &prime)].concat());
        }
        for first in 0..=255 {
            match first {
                4 => {}
                6 | 7 => assert_eq!(PublicKey::new(curve, &[&[first], x, y].concat()), Err(Unsupported)),
                _ => refused(&[&[first], x, y].concat()),
            }
            if first != 2 && first != 3 {
                refused(&[&[first], x].concat());
            }
        }
        for bit in 8..8 * good.as_bytes().len() {
            let mut damaged = good.as_bytes().to_vec();
            damaged[bit / 8] ^= 1 << (bit % 8);
            refused(&damaged);
        }

        // About half of all x have no y.
        let verdicts = Vec::from_iter((0..12).map(|x| {
            let bytes = [vec![2 + x % 2], small(curve, x)].concat();
            let ours = PublicKey::new(curve, &bytes).ok().map(|key| key.as_bytes().to_vec());
            assert_eq!(
                ours,
                Key::public(curve, &bytes).map(|key| key.public_bytes(UNCOMPRESSED)),
                "{path}: {x}"
            );
            ours.is_some()
        }));
        assert!(verdicts.contains(&true) && verdicts.contains(&false));
    });
}

#[test]
fn wrong_lengths_and_other_curves_are_refused() {
    for &curve in Curve::ALL {
        let (len, hash, key) = (curve.scalar_len(), curve.hash(), PrivateKey::generate(curve).unwrap());
        let (public, signature) = (key.public_key(), key.sign(hash, b"").unwrap());
        for wrong in 0..200 {
            let bytes = vec![4; wrong];
            assert_eq!(PrivateKey::new(curve, &bytes).err() == Some(InvalidLength), wrong != len);
            assert_eq!(Signature::new(curve, &bytes) == Err(InvalidLength), wrong != 2 * len);
            let fits = [1 + len, 1 + 2 * len].contains(&wrong);
            assert_eq!(PublicKey::new(curve, &bytes), Err(if fits { InvalidKey } else { InvalidLength }));
            if wrong != hash.output_len() {
                assert_eq!(key.sign_digest(hash, &bytes), Err(InvalidLength));
                assert_eq!(key.sign_digest_deterministic(hash, &bytes), Err(InvalidLength));
            }
        }
        for (wrong, error) in [(0, InvalidLength), (19, InvalidLength), (20, Unauthentic), (200, Unauthentic)]
        {
            assert_eq!(public.verify_digest(&vec![4; wrong], &signature), Err(error));
        }
        for &other in Curve::ALL.iter().filter(|&&other| other != curve) {
            let stranger = PrivateKey::generate(other).unwrap().public_key();
            assert_eq!(key.agree(&stranger).err(), Some(InvalidKey));
            assert_eq!(stranger.verify(hash, b"", &signature), Err(Unauthentic));
        }
        assert_eq!(format!("{key:?}"), format!("PrivateKey {{ curve: {curve:?}, .. }}"));
        assert_eq!(format!("{:?}", key.agree(&public).unwrap()), "SharedSecret { .. }");
        assert_eq!(curve.to_string().parse(), Ok(curve));
    }
}

#[test]
fn a_signature_has_one_encoding_in_der() {
    for &curve in Curve::ALL {
        let parse = |text: &str| Signature::from_der(curve, &hex(&text.replace(' ', "")));
        let numbers = [small(curve, 1), small(curve, 0x80)].concat();
        assert_eq!(parse("3007 020101 02020080").unwrap().as_bytes(), numbers);
        for bad in [
            "",
            "3000",
            "3003 020101",
            "3006 020101 020180",
            "3006 020100 020101",
            "3005 0200 020101",
            "3007 02020001 020101",
            "308106 020101 020101",
            "3007 02810101 020101",
            "3080 020101 020101 0000",
            "3006 020101 020101 00",
            "3009 020101 020101 020101",
            "3106 020101 020101",
        ] {
            assert_eq!(parse(bad), Err(InvalidEncoding), "{curve}: {bad}");
        }
        // Its last bytes alone would be in range.
        let (len, too_long) = (curve.scalar_len(), [vec![1], small(curve, 1)].concat());
        let der = [&[0x30, len as u8 + 6, 2, len as u8 + 1], &too_long[..], &[2, 1, 1]].concat();
        assert_eq!(Signature::from_der(curve, &der), Err(InvalidEncoding));

        let largest = combine(&moduli(curve)[1], -1, &small(curve, 1)).repeat(2);
        let signature = Signature::new(curve, &largest).unwrap();
        let der = signature.to_der();
        assert_eq!(Signature::from_der(curve, &der).as_ref(), Ok(&signature));
        for bit in 0..8 * der.len() {
            let mut damaged = der.to_vec();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert_ne!(Signature::from_der(curve, &damaged).as_ref(), Ok(&signature));
            assert_eq!(Signature::from_der(curve, &der[..bit / 8]), Err(InvalidEncoding));
        }
    }
}
