//! ChaCha20 and the authenticated ciphers against OpenSSL, and what they refuse.

use fastrand::Rng;
use limbsmith_crypto::aead::{Algorithm, Key};
use limbsmith_crypto::provider::Primitive;
use limbsmith_crypto::{Error, Nonce, Tag, chacha20};

use crate::openssl;
use crate::support::{Guarded, Place, array, bytes, is_full, lengths, of_aead, on_each_path, pieces};

#[test]
fn chacha20_of_every_length() {
    let (mut rng, mut memory) = (Rng::with_seed(1), Guarded::new());
    // Each length once from a random block, and once so that it ends in the very last.
    let starts = lengths().flat_map(|len| [(len, None), (len, Some(!(len.saturating_sub(1) as u32 / 64)))]);
    let cases = Vec::from_iter(starts.map(|(len, counter)| {
        let (key, nonce, message) = (array(&mut rng), array(&mut rng), bytes(&mut rng, len));
        let counter = counter.unwrap_or(rng.u32(..!2000) >> rng.u32(..32));
        let expected = openssl::chacha20(&key, nonce, counter, &message);
        (chacha20::Key::new(&key), nonce, counter, message, expected)
    }));
    on_each_path(&[Primitive::ChaCha20], |path| {
        for (key, nonce, counter, message, expected) in &cases {
            for place in Place::ALL {
                let (case, data) = ((path, message.len(), counter, place), memory.put(place, message));
                key.xor(Nonce::new(*nonce), *counter, data).unwrap();
                assert_eq!(data, expected, "{case:?}");
                let mut stream = key.start(Nonce::new(*nonce), *counter);
                pieces(&mut rng, data.len())
                    .into_iter()
                    .for_each(|piece| stream.xor(&mut data[piece]).unwrap());
                assert_eq!(data, message, "{case:?}");
            }
        }
    });
}

#[test]
fn chacha20_never_wraps_its_counter() {
    let key = chacha20::Key::new(&[1; 32]);
    for blocks in 1..=20 {
        let (counter, len) = (0u32.wrapping_sub(blocks), 64 * blocks as usize);
        let mut data = vec![0; len + 1];
        assert_eq!(key.xor(Nonce::new([2; 12]), counter, &mut data), Err(Error::TooLong));
        let mut stream = key.start(Nonce::new([2; 12]), counter);
        assert_eq!(stream.xor(&mut data), Err(Error::TooLong));
        assert_eq!(stream.xor(&mut data[..5]), Ok(()));
        assert_eq!(stream.xor(&mut data[5..]), Err(Error::TooLong));
        assert_eq!(stream.remaining(), len as u64 - 5);
        assert_eq!(stream.xor(&mut data[5..len]), Ok(()));
        assert_eq!(stream.xor(&mut data[len..]), Err(Error::TooLong));
        assert_eq!(data, [openssl::chacha20(&[1; 32], [2; 12], counter, &vec![0; len]), vec![0]].concat());
    }
}

struct Case {
    key: Vec<u8>,
    nonce: [u8; 12],
    ad: Vec<u8>,
    message: Vec<u8>,
    sealed: Vec<u8>,
}

impl Case {
    fn new(algorithm: Algorithm, rng: &mut Rng, ad_len: usize, len: usize) -> Self {
        let (key, nonce) = (bytes(rng, algorithm.key_len()), array(rng));
        let (ad, message) = (bytes(rng, ad_len), bytes(rng, len));
        let sealed = openssl::seal(algorithm, &key, nonce, &ad, &message);
        Self { key, nonce, ad, message, sealed }
    }

    fn nonce(&self) -> Nonce {
        Nonce::new(self.nonce)
    }
}

#[test]
fn sealing_and_opening_at_every_length() {
    let mut rng = Rng::with_seed(2);
    let [mut for_ad, mut for_input, mut for_output] = [(); 3].map(|()| Guarded::new());
    for &algorithm in Algorithm::ALL {
        let sizes = lengths().flat_map(|len| [(len % 37, len), (len, len % 35)]);
        let cases = Vec::from_iter(sizes.map(|(ad_len, len)| Case::new(algorithm, &mut rng, ad_len, len)));
        on_each_path(of_aead(algorithm), |path| {
            for case in &cases {
                let key = Key::new(algorithm, for_input.put(Place::Last, &case.key)).unwrap();
                let name = (algorithm, path, case.ad.len(), case.message.len());
                for place in Place::ALL {
                    let (ad, data) = (for_ad.put(place, &case.ad), for_output.put(place, &case.message));
                    let tag = key.seal_in_place(case.nonce(), ad, data).unwrap();
                    assert_eq!([data, &tag.to_bytes()[..]].concat(), case.sealed, "{name:?}, {place:?}");
                    assert_eq!(
                        key.open_in_place(case.nonce(), ad, data, &tag),
                        Ok(()),
                        "{name:?}, {place:?}"
                    );
                    assert_eq!(data, case.message, "{name:?}, {place:?}");
                }
                let place = Place::ALL[rng.usize(..3)];
                let sealed = for_output.put(place, &vec![0; case.sealed.len()]);
                let message = for_input.put(place, &case.message);
                key.seal(case.nonce(), &case.ad, message, sealed).unwrap();
                assert_eq!(sealed, case.sealed, "{name:?}");
                message.fill(0);
                key.open(case.nonce(), &case.ad, sealed, message).unwrap();
                assert_eq!(message, case.message, "{name:?}");

                let data = &mut sealed[..message.len()];
                assert_eq!(
                    key.open_in_place(case.nonce(), &case.ad, data, &Tag::new([0; 16])),
                    Err(Error::Unauthentic)
                );
                assert_eq!(sealed, case.sealed, "{name:?} loses the ciphertext");
            }
        });
    }
}

/// GCM's counter is big-endian, and carries into its third byte after 1 MiB.
#[test]
fn a_long_message_is_sealed() {
    for &algorithm in Algorithm::ALL {
        let case = Case::new(algorithm, &mut Rng::with_seed(3), 13, (1 << 20) + 2000);
        on_each_path(of_aead(algorithm), |path| {
            let (key, mut out) = (Key::new(algorithm, &case.key).unwrap(), vec![0; case.sealed.len()]);
            key.seal(case.nonce(), &case.ad, &case.message, &mut out).unwrap();
            assert!(out == case.sealed, "{algorithm}, {path}");
            key.open(case.nonce(), &case.ad, &case.sealed, &mut out[Tag::LEN..]).unwrap();
            assert!(out[Tag::LEN..] == case.message, "{algorithm}, {path}");
        });
    }
}

#[test]
fn no_change_of_one_bit_opens() {
    let sizes = [(0, 0), (1, 1), (16, 64), (21, 77), (13, if is_full() { 2300 } else { 1100 })];
    for (&algorithm, (ad_len, len)) in Algorithm::ALL.iter().flat_map(|a| sizes.map(|size| (a, size))) {
        let case = Case::new(algorithm, &mut Rng::with_seed(4), ad_len, len);
        on_each_path(of_aead(algorithm), |path| {
            let key = Key::new(algorithm, &case.key).unwrap();
            let right = [&case.nonce[..], &case.ad, &case.sealed].concat();
            // The last turn changes nothing, and must open.
            for bit in 0..=8 * right.len() {
                let mut changed = right.clone();
                changed.get_mut(bit / 8).into_iter().for_each(|byte| *byte ^= 1 << (bit % 8));
                let (nonce, rest) = changed.split_first_chunk().unwrap();
                let (ad, sealed) = rest.split_at(ad_len);
                let mut out = vec![0xaa; len];
                let result = key.open(Nonce::new(*nonce), ad, sealed, &mut out);
                let expected = match changed == right {
                    true => (Ok(()), case.message.clone()),
                    false => (Err(Error::Unauthentic), vec![0; len]),
                };
                assert_eq!((result, out), expected, "{algorithm}, {path}, {len} bytes, bit {bit}");
            }
        });
    }
}

#[test]
fn wrong_lengths_are_refused() {
    let nonce = || Nonce::new([0; 12]);
    for &algorithm in Algorithm::ALL {
        for len in 0..=64 {
            let expected = (len != algorithm.key_len()).then_some(Error::InvalidLength);
            assert_eq!(Key::new(algorithm, &[0; 64][..len]).err(), expected);
        }
        let (key, mut out) = (Key::new(algorithm, &[0; 32][..algorithm.key_len()]).unwrap(), [7; 40]);
        for len in [0, 15, 16, 19, 21] {
            assert_eq!(key.seal(nonce(), b"", b"four", &mut out[..len]), Err(Error::InvalidLength));
            assert_eq!(key.open(nonce(), b"", &[0; 20], &mut out[..len]), Err(Error::InvalidLength));
        }
        assert_eq!(out, [7; 40]);
        for len in 0..Tag::LEN {
            assert_eq!(key.open(nonce(), b"", &[0; 16][..len], &mut []), Err(Error::Unauthentic));
        }
    }
}

#[test]
#[cfg(target_pointer_width = "64")]
fn the_limits_are_those_of_the_standards() {
    for (algorithm, most) in [
        (Algorithm::ChaCha20Poly1305, 274_877_906_880),
        (Algorithm::Aes128Gcm, ((1 << 39) - 256) / 8),
        (Algorithm::Aes256Gcm, ((1 << 39) - 256) / 8),
    ] {
        assert_eq!(algorithm.check_lengths((1 << 61) - 1, most), Ok(()));
        assert_eq!(algorithm.check_lengths(0, most + 1), Err(Error::TooLong));
        assert_eq!(algorithm.check_lengths(1 << 61, 0).is_ok(), algorithm == Algorithm::ChaCha20Poly1305);
    }
}

/// The pages are reserved and never touched, so they cost no memory.
#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_message_past_the_limit_is_refused() {
    let len = (1 << 38) - 63;
    let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: this makes a new mapping.
    let start = unsafe { libc::mmap(std::ptr::null_mut(), len, access, flags | libc::MAP_NORESERVE, -1, 0) };
    if start == libc::MAP_FAILED {
        return crate::support::say_skipped(format_args!(
            "a slice of 256 GiB, which this system will not reserve"
        ));
    }
    // SAFETY: nothing else uses the mapping, and it is never removed.
    let data = unsafe { std::slice::from_raw_parts_mut(start.cast::<u8>(), len) };
    let nonce = || Nonce::new([0; 12]);
    for &algorithm in Algorithm::ALL {
        let key = Key::new(algorithm, &[0; 32][..algorithm.key_len()]).unwrap();
        assert_eq!(key.seal_in_place(nonce(), b"", data).err(), Some(Error::TooLong));
        assert_eq!(key.open_in_place(nonce(), b"", data, &Tag::new([0; 16])), Err(Error::TooLong));
        assert_eq!(key.seal(nonce(), b"", data, &mut []), Err(Error::TooLong));
    }
}
