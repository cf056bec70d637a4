//! Hashes against OpenSSL.

use fastrand::Rng;
use limbsmith_crypto::Error;
use limbsmith_crypto::hash::{self, Algorithm, Hasher};

use crate::openssl;
use crate::support::{Guarded, Place, bytes, is_full, lengths, of_hash, on_each_path, pieces, say_skipped};

const BLAKE2: [Algorithm; 2] = [Algorithm::Blake2b, Algorithm::Blake2s];

/// The function that has the algorithm's name.
pub fn by_name(algorithm: Algorithm, key: &[u8], len: usize, message: &[u8]) -> Result<Vec<u8>, Error> {
    let mut out = vec![0; len];
    match algorithm {
        Algorithm::Sha224 => out.copy_from_slice(&hash::sha224(message)),
        Algorithm::Sha256 => out.copy_from_slice(&hash::sha256(message)),
        Algorithm::Sha384 => out.copy_from_slice(&hash::sha384(message)),
        Algorithm::Sha512 => out.copy_from_slice(&hash::sha512(message)),
        Algorithm::Blake2b => hash::blake2b(&mut out, message, key)?,
        Algorithm::Blake2s => hash::blake2s(&mut out, message, key)?,
        _ => panic!("{algorithm} has no test"),
    }
    Ok(out)
}

fn in_pieces(mut hasher: Hasher, rng: &mut Rng, message: &[u8]) -> Vec<u8> {
    for piece in pieces(rng, message.len()) {
        hasher.update(&message[piece]).unwrap();
    }
    hasher.finish().as_ref().to_vec()
}

#[test]
fn one_message_of_every_length() {
    let (mut rng, mut memory) = (Rng::with_seed(1), Guarded::new());
    let messages = Vec::from_iter(lengths().map(|len| bytes(&mut rng, len)));
    for &algorithm in Algorithm::ALL {
        let digests =
            Vec::from_iter(messages.iter().map(|message| openssl::digest(algorithm, [&message[..]])));
        on_each_path(&of_hash(algorithm)[..1], |path| {
            for (message, expected) in messages.iter().zip(&digests) {
                for place in Place::ALL {
                    let (case, message) =
                        ((algorithm, path, message.len(), place), memory.put(place, message));
                    assert_eq!(hash::digest(algorithm, message).as_ref(), expected, "{case:?}");
                    assert_eq!(
                        &by_name(algorithm, &[], expected.len(), message).unwrap(),
                        expected,
                        "{case:?}"
                    );
                    assert_eq!(&in_pieces(Hasher::new(algorithm), &mut rng, message), expected, "{case:?}");
                }
            }
        });
    }
}

#[test]
fn keyed_blake2_of_every_length() {
    let mut rng = Rng::with_seed(2);
    for algorithm in BLAKE2 {
        let most = algorithm.output_len();
        let cases = Vec::from_iter(lengths().map(|len| {
            let (key, message) = (bytes(&mut rng, 1 + len % most), bytes(&mut rng, len));
            let expected = openssl::keyed_blake2(algorithm, &key, rng.usize(1..=most), &message);
            (key, message, expected)
        }));
        on_each_path(&of_hash(algorithm)[..1], |path| {
            for (key, message, expected) in &cases {
                let (case, hasher) = ((path, message.len()), Hasher::keyed(algorithm, key, expected.len()));
                assert_eq!(&by_name(algorithm, key, expected.len(), message).unwrap(), expected, "{case:?}");
                assert_eq!(&in_pieces(hasher.unwrap(), &mut rng, message), expected, "{case:?}");
            }
        });
    }
}

#[test]
fn many_messages_of_every_length() {
    let mut rng = Rng::with_seed(3);
    let mut messages = Vec::from_iter(lengths().map(|len| bytes(&mut rng, len)));
    let mut memories = Vec::from_iter((0..40).map(|_| Guarded::new()));
    for &algorithm in Algorithm::ALL {
        rng.shuffle(&mut messages);
        let len = algorithm.output_len();
        let digests =
            Vec::from_iter(messages.iter().flat_map(|message| openssl::digest(algorithm, [&message[..]])));
        on_each_path(&of_hash(algorithm)[1..], |path| {
            let mut out = vec![0; digests.len()];
            hash::digest_many(algorithm, &messages, &mut out).unwrap();
            assert!(out == digests, "{algorithm}, {path}");
            // The same again in batches of every size, with each message between guard pages of its own.
            for place in Place::ALL {
                let (mut rest, mut expected) = (&messages[..], &digests[..]);
                for count in (0..=memories.len()).cycle() {
                    let batch = rest.split_off(..count.min(rest.len())).unwrap();
                    let placed =
                        batch.iter().zip(&mut memories).map(|(message, memory)| &*memory.put(place, message));
                    let out = &mut out[..len * batch.len()];
                    hash::digest_many(algorithm, placed, out).unwrap();
                    assert_eq!(out, expected.split_off(..out.len()).unwrap(), "{algorithm}, {path}, {count}");
                    if rest.is_empty() {
                        break;
                    }
                }
            }
        });
    }
}

#[test]
fn many_messages_after_a_prefix_or_a_key() {
    let mut rng = Rng::with_seed(4);
    let mut messages = Vec::from_iter((0..=260).chain([0, 0, 1000, 5000]).map(|len| bytes(&mut rng, len)));
    for &algorithm in Algorithm::ALL {
        for (prefix, is_keyed) in
            [0, 1, 55, 63, 64, 65, 112, 127, 128, 300].into_iter().flat_map(|len| [(len, false), (len, true)])
        {
            let (prefix, key, len) = (bytes(&mut rng, prefix), bytes(&mut rng, 20), rng.usize(1..=32));
            let hasher =
                if is_keyed { Hasher::keyed(algorithm, &key, len) } else { Ok(Hasher::new(algorithm)) };
            assert_eq!(hasher.is_ok(), !is_keyed || BLAKE2.contains(&algorithm));
            let Ok(mut hasher) = hasher else { continue };
            hasher.update(&prefix).unwrap();
            rng.shuffle(&mut messages);
            let expected = Vec::from_iter(messages.iter().flat_map(|message| match is_keyed {
                true => openssl::keyed_blake2(algorithm, &key, len, &[&prefix[..], message].concat()),
                false => openssl::digest(algorithm, [&prefix[..], message]),
            }));
            on_each_path(&of_hash(algorithm)[1..], |path| {
                for count in [1, 2, 3, 5, messages.len()] {
                    let mut out = vec![0; count * hasher.output_len()];
                    hasher.finish_many(&messages[..count], &mut out).unwrap();
                    assert!(
                        expected.starts_with(&out),
                        "{algorithm}, {path}, after {}, {is_keyed}",
                        prefix.len()
                    );
                }
            });
        }
    }
}

#[test]
fn wrong_lengths_are_refused() {
    for algorithm in BLAKE2 {
        let most = algorithm.output_len();
        for (key, len) in [(0, 0), (0, most + 1), (most + 1, most), (0, 256 + most), (256, most)] {
            assert_eq!(by_name(algorithm, &vec![0; key], len, b""), Err(Error::InvalidLength));
            assert_eq!(Hasher::keyed(algorithm, &vec![0; key], len).err(), Some(Error::InvalidLength));
        }
    }
    assert_eq!(Hasher::keyed(Algorithm::Sha256, b"", 32).err(), Some(Error::Unsupported));
    for len in [0, 32, 63, 65, 96] {
        assert_eq!(
            hash::digest_many(Algorithm::Sha256, ["a", "b"], &mut vec![0; len]),
            Err(Error::InvalidLength)
        );
    }
}

/// The memory is one buffer of 1 MiB, whatever the message's length.
#[test]
fn a_message_of_over_4_gib() {
    if !is_full() {
        return say_skipped(format_args!("a message of over 4 GiB, which needs LIMBSMITH_FULL=1"));
    }
    // The odd length puts the end of 4 GiB in the middle of a piece.
    let piece = bytes(&mut Rng::with_seed(5), (1 << 20) + 1);
    let message = std::iter::repeat_n(&piece[..], 4097);
    for algorithm in [Algorithm::Sha256, Algorithm::Sha512, Algorithm::Blake2b, Algorithm::Blake2s] {
        let _turn = crate::support::own_the_provider();
        let mut hasher = Hasher::new(algorithm);
        message.clone().for_each(|piece| hasher.update(piece).unwrap());
        assert_eq!(hasher.finish().as_ref(), openssl::digest(algorithm, message.clone()), "{algorithm}");
    }
}
