//! X25519 and X448: RFC 7748's vectors, OpenSSL, and points that must be refused.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use fastrand::Rng;
use limbsmith_crypto::provider::Primitive;
use limbsmith_crypto::{Error, x448, x25519};

use crate::support::{bytes, is_full, on_each_path};

type Object = *mut c_void;
type Outcome = Result<Vec<u8>, Error>;

#[link(name = "crypto")]
#[rustfmt::skip]
unsafe extern "C" {
    fn EVP_PKEY_new_raw_private_key(kind: c_int, engine: Object, key: *const u8, len: usize) -> Object;
    fn EVP_PKEY_new_raw_public_key(kind: c_int, engine: Object, key: *const u8, len: usize) -> Object;
    fn EVP_PKEY_get_raw_public_key(key: Object, out: *mut u8, len: *mut usize) -> c_int;
    fn EVP_PKEY_free(key: Object);
    fn EVP_PKEY_CTX_new(key: Object, engine: Object) -> Object;
    fn EVP_PKEY_CTX_free(context: Object);
    fn EVP_PKEY_derive_init(context: Object) -> c_int;
    fn EVP_PKEY_derive_set_peer(context: Object, peer: Object) -> c_int;
    fn EVP_PKEY_derive(context: Object, out: *mut u8, len: *mut usize) -> c_int;
}

/// OpenSSL's public key of `scalar`, and the secret that it shares with `point`.
fn openssl(scalar: &[u8], point: &[u8]) -> (Vec<u8>, Outcome) {
    let (kind, mut len) = (if scalar.len() == x25519::LEN { 1034 } else { 1035 }, scalar.len());
    let (mut public, mut shared) = (vec![0; len], vec![0; len]);
    // SAFETY: each pointer goes with its length.
    unsafe {
        let key = EVP_PKEY_new_raw_private_key(kind, null_mut(), scalar.as_ptr(), len);
        let peer = EVP_PKEY_new_raw_public_key(kind, null_mut(), point.as_ptr(), point.len());
        let context = EVP_PKEY_CTX_new(key, null_mut());
        assert_eq!(EVP_PKEY_get_raw_public_key(key, public.as_mut_ptr(), &mut len), 1);
        assert_eq!((EVP_PKEY_derive_init(context), EVP_PKEY_derive_set_peer(context, peer)), (1, 1));
        let is_shared = EVP_PKEY_derive(context, shared.as_mut_ptr(), &mut len) == 1;
        EVP_PKEY_CTX_free(context);
        [key, peer].into_iter().for_each(|key| EVP_PKEY_free(key));
        (public, if is_shared { Ok(shared) } else { Err(Error::InvalidKey) })
    }
}

fn unhex(text: &str) -> Vec<u8> {
    let text = text.replace(char::is_whitespace, "");
    Vec::from_iter((0..text.len()).step_by(2).map(|at| u8::from_str_radix(&text[at..at + 2], 16).unwrap()))
}

struct Curve {
    primitive: Primitive,
    len: usize,
    base: u8,
    public_key: fn(&[u8]) -> Outcome,
    agree: fn(&[u8], &[u8]) -> Outcome,
    /// A scalar, a point and the result, from section 5.2.
    vectors: [[&'static str; 3]; 2],
    /// After one iteration, and after 1,000.
    iterated: [&'static str; 2],
    /// Alice's private key and her public one, Bob's public key, and their secret, from section 6.
    exchange: [&'static str; 4],
    /// The points of low order on the curve and its twist, but for 0, 1 and -1.
    low_order: &'static [&'static str],
    prime: &'static str,
}

macro_rules! agreement {
    ($curve:ident) => {
        |scalar, point| {
            Ok($curve::PrivateKey::new(scalar)?.agree(&$curve::PublicKey::new(point)?)?.as_ref().to_vec())
        }
    };
}

const X25519: Curve = Curve {
    primitive: Primitive::Curve25519,
    len: x25519::LEN,
    base: 9,
    public_key: |scalar| Ok(x25519::PrivateKey::new(scalar)?.public_key().as_bytes().to_vec()),
    agree: agreement!(x25519),
    vectors: [
        [
            "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
            "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
            "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
        ],
        [
            "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
            "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
            "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
        ],
    ],
    iterated: [
        "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079",
        "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51",
    ],
    exchange: [
        "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
        "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a",
        "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f",
        "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742",
    ],
    low_order: &[
        "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800",
        "5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157",
    ],
    prime: "edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
};

const X448: Curve = Curve {
    primitive: Primitive::Curve448,
    len: x448::LEN,
    base: 5,
    public_key: |scalar| Ok(x448::PrivateKey::new(scalar)?.public_key().as_bytes().to_vec()),
    agree: agreement!(x448),
    vectors: [
        [
            "3d262fddf9ec8e88495266fea19a34d28882acef045104d0d1aae121
             700a779c984c24f8cdd78fbff44943eba368f54b29259a4f1c600ad3",
            "06fce640fa3487bfda5f6cf2d5263f8aad88334cbd07437f020f08f9
             814dc031ddbdc38c19c6da2583fa5429db94ada18aa7a7fb4ef8a086",
            "ce3e4ff95a60dc6697da1db1d85e6afbdf79b50a2412d7546d5f239f
             e14fbaadeb445fc66a01b0779d98223961111e21766282f73dd96b6f",
        ],
        [
            "203d494428b8399352665ddca42f9de8fef600908e0d461cb021f8c5
             38345dd77c3e4806e25f46d3315c44e0a5b4371282dd2c8d5be3095f",
            "0fbcc2f993cd56d3305b0b7d9e55d4c1a8fb5dbb52f8e9a1e9b6201b
             165d015894e56c4d3570bee52fe205e28a78b91cdfbde71ce8d157db",
            "884a02576239ff7a2f2f63b2db6a9ff37047ac13568e1e30fe63c4a7
             ad1b3ee3a5700df34321d62077e63633c575c1c954514e99da7c179d",
        ],
    ],
    iterated: [
        "3f482c8a9f19b01e6c46ee9711d9dc14fd4bf67af30765c2ae2b846a
         4d23a8cd0db897086239492caf350b51f833868b9bc2b3bca9cf4113",
        "aa3b4749d55b9daf1e5b00288826c467274ce3ebbdd5c17b975e09d4
         af6c67cf10d087202db88286e2b79fceea3ec353ef54faa26e219f38",
    ],
    exchange: [
        "9a8f4925d1519f5775cf46b04b5800d4ee9ee8bae8bc5565d498c28d
         d9c9baf574a9419744897391006382a6f127ab1d9ac2d8c0a598726b",
        "9b08f7cc31b7e3e67d22d5aea121074a273bd2b83de09c63faa73d2c
         22c5d9bbc836647241d953d40c5b12da88120d53177f80e532c41fa0",
        "3eb7a829b0cd20f5bcfc0b599b6feccf6da4627107bdb0d4f345b430
         27d8b972fc3e34fb4232a13ca706dcb57aec3dae07bdc1c67bf33609",
        "07fff4181ac6cc95ec1c16a94a0f74d12da232ce40a77552281d282b
         b60c0b56fd2464c335543936521c24403085d59a449a5037514a879d",
    ],
    low_order: &[],
    prime: "fffffffffffffffffffffffffffffffffffffffffffffffffffffffffeffffffffffffffffffffffffffffffffffffffffffffffffffffff",
};

impl Curve {
    /// `start + offset`, for a little-endian `start`.
    fn near(&self, mut start: Vec<u8>, offset: i32) -> Vec<u8> {
        start.iter_mut().fold(offset, |carry, byte| {
            let sum = carry + i32::from(*byte);
            *byte = sum as u8;
            sum >> 8
        });
        start
    }

    fn small(&self, value: u8) -> Vec<u8> {
        self.near(vec![0; self.len], value.into())
    }

    /// Every encoding of a point of low order.
    fn refused(&self) -> Vec<Vec<u8>> {
        let mut points = Vec::from_iter(self.low_order.iter().map(|point| unhex(point)));
        points.extend([0, 1].map(|value| self.small(value)));
        points.extend([-1, 0, 1].map(|offset| self.near(unhex(self.prime), offset)));
        if self.len == x25519::LEN {
            points
                .extend(points.clone().into_iter().map(|point| [&point[..31], &[point[31] | 0x80]].concat()));
        }
        points
    }

    /// Scalars and points: random ones, and the ends of their ranges.
    fn cases(&self, rng: &mut Rng) -> Vec<(Vec<u8>, Vec<u8>)> {
        let mut cases = Vec::from_iter(
            (0..if is_full() { 1000 } else { 20 }).map(|_| (bytes(rng, self.len), bytes(rng, self.len))),
        );
        let points = [-2, 2, 9].map(|offset| self.near(unhex(self.prime), offset));
        for point in points.into_iter().chain([self.small(2), vec![0xff; self.len]]) {
            cases.extend([0, 0xff, 0x55].map(|byte| (vec![byte; self.len], point.clone())));
        }
        cases
    }
}

#[test]
fn the_vectors_of_rfc_7748() {
    for curve in [X25519, X448] {
        on_each_path(&[curve.primitive], |path| {
            for [scalar, point, result] in curve.vectors.map(|vector| vector.map(unhex)) {
                assert_eq!((curve.agree)(&scalar, &point), Ok(result), "{path}");
            }
            let [alice, public, bob, shared] = curve.exchange.map(unhex);
            assert_eq!((curve.public_key)(&alice), Ok(public), "{path}");
            assert_eq!((curve.agree)(&alice, &bob), Ok(shared), "{path}");

            let (mut k, mut u) = (curve.small(curve.base), curve.small(curve.base));
            for (rounds, expected) in [1, 999].into_iter().zip(curve.iterated) {
                for _ in 0..rounds {
                    (k, u) = ((curve.agree)(&k, &u).unwrap(), k);
                }
                assert_eq!(k, unhex(expected), "{path}");
            }
        });
    }
}

#[test]
fn both_sides_agree_with_openssl() {
    for curve in [X25519, X448] {
        let cases = curve.cases(&mut Rng::with_seed(7748));
        on_each_path(&[curve.primitive], |path| {
            for (scalar, point) in &cases {
                let (public, shared) = openssl(scalar, point);
                assert_eq!((curve.agree)(scalar, point), shared, "{path}");
                assert_eq!((curve.public_key)(scalar).as_ref(), Ok(&public), "{path}");
                // The same bytes as the other side's private key.
                let (theirs, shared) = openssl(point, &public);
                assert_eq!((curve.agree)(scalar, &theirs), shared, "{path}");
            }
        });
    }
}

/// The tables' programs share no formula with the ladder.
#[test]
fn a_public_key_is_what_the_ladder_gives() {
    let mut rng = Rng::with_seed(5);
    for curve in [X25519, X448] {
        let mut scalars =
            Vec::from_iter((0..if is_full() { 5000 } else { 200 }).map(|_| bytes(&mut rng, curve.len)));
        scalars.extend([0, 0xff, 0x55, 0xaa].map(|byte| vec![byte; curve.len]));
        for (bit, others) in (0..8 * curve.len).flat_map(|bit| [(bit, 0), (bit, 0xff)]) {
            let mut scalar = vec![others; curve.len];
            scalar[bit / 8] ^= 1 << (bit % 8);
            scalars.push(scalar);
        }
        on_each_path(&[curve.primitive], |path| {
            for scalar in &scalars {
                let expected = (curve.agree)(scalar, &curve.small(curve.base)).unwrap();
                assert_eq!((curve.public_key)(scalar), Ok(expected), "{scalar:02x?}, {path}");
            }
        });
    }
}

/// Clamping leaves four times the base point's order as it is. That multiple is infinity, which is written as 0.
#[test]
fn x448_has_a_private_key_whose_public_key_is_zero() {
    let multiple = unhex(
        "cc1361ad4a0ae38d543d1637ca09b38540da58bb266d3b11a78f28f3
         fdffffffffffffffffffffffffffffffffffffffffffffffffffffff",
    );
    let base = X448.small(X448.base);
    on_each_path(&[X448.primitive], |path| {
        for scalar in (0..4).map(|offset| X448.near(multiple.clone(), offset)) {
            assert_eq!((X448.public_key)(&scalar), Ok(vec![0; X448.len]), "{path}");
            assert_eq!((X448.agree)(&scalar, &base), Err(Error::InvalidKey), "{path}");
        }
        let [below, above] =
            [-4, 4].map(|offset| (X448.public_key)(&X448.near(multiple.clone(), offset)).unwrap());
        assert_eq!(below, above, "{path}");
        assert_eq!((X448.agree)(&X448.near(multiple.clone(), 4), &base), Ok(above), "{path}");
    });
}

#[test]
fn points_of_low_order_and_wrong_lengths_are_refused() {
    for curve in [X25519, X448] {
        let scalar = bytes(&mut Rng::with_seed(1), curve.len);
        on_each_path(&[curve.primitive], |path| {
            for point in curve.refused() {
                assert_eq!((curve.agree)(&scalar, &point), Err(Error::InvalidKey), "{path}");
            }
        });
        for wrong in [0, curve.len - 1, curve.len + 1].map(|len| vec![9; len]) {
            assert_eq!((curve.agree)(&scalar, &wrong), Err(Error::InvalidLength));
            assert_eq!((curve.public_key)(&wrong), Err(Error::InvalidLength));
        }
    }
}

/// Every size of the last group, with points of low order among the others.
#[test]
fn many_agree_as_each_would_in_openssl() {
    let mut rng = Rng::with_seed(8);
    let mut cases = X25519.cases(&mut rng);
    cases.extend(X25519.refused().into_iter().map(|point| (bytes(&mut rng, x25519::LEN), point)));
    rng.shuffle(&mut cases);
    let expected = Vec::from_iter(cases.iter().map(|(scalar, point)| openssl(scalar, point).1));
    let pairs = Vec::from_iter(cases.iter().map(|(scalar, point)| {
        (x25519::PrivateKey::new(scalar).unwrap(), x25519::PublicKey::new(point).unwrap())
    }));
    on_each_path(&[Primitive::X25519Many, Primitive::Curve25519], |path| {
        for count in (0..=17).chain([pairs.len()]) {
            let results = x25519::agree_many(pairs[..count].iter().map(|(key, peer)| (key, peer)));
            let results = Vec::from_iter(results.map(|result| result.map(|shared| shared.as_ref().to_vec())));
            assert_eq!(results, expected[..count], "{count} pairs, {path}");
        }
    });
}

#[test]
fn many_pass_the_iterated_vector_in_every_lane() {
    on_each_path(&[Primitive::X25519Many], |path| {
        let (mut k, mut u) = (X25519.small(9), X25519.small(9));
        for _ in 0..1000 {
            let (key, peer) = (x25519::PrivateKey::new(&k).unwrap(), x25519::PublicKey::new(&u).unwrap());
            let lanes = if path.ends_with("serial") { 1 } else { 8 };
            let results = x25519::agree_many(vec![(&key, &peer); lanes]);
            let results = Vec::from_iter(results.map(|shared| shared.unwrap().as_ref().to_vec()));
            assert_eq!(results, vec![results[0].clone(); lanes], "{path}");
            (k, u) = (results[0].clone(), k);
        }
        assert_eq!(k, unhex(X25519.iterated[1]), "{path}");
    });
}

#[test]
fn new_keys_differ_and_secrets_are_hidden() {
    let [first, second] = [(); 2].map(|()| x25519::PrivateKey::generate().unwrap());
    assert_ne!(first.as_bytes(), second.as_bytes());
    let shared = first.agree(&second.public_key()).unwrap();
    assert_eq!(format!("{first:?} {shared:?}"), "PrivateKey { .. } SharedSecret { .. }");
    let [first, second] = [(); 2].map(|()| x448::PrivateKey::generate().unwrap());
    assert_ne!(first.public_key(), second.public_key());
}
