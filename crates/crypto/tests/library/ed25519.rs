//! Ed25519: RFC 8032's vectors, OpenSSL, and what must be refused.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use fastrand::Rng;
use limbsmith_crypto::Error;
use limbsmith_crypto::ed25519::{self, PrivateKey, PublicKey};
use limbsmith_crypto::provider::Primitive;

use crate::support::{array, bytes, is_full, on_each_path};

type Object = *mut c_void;

const NID_ED25519: c_int = 1087;

#[link(name = "crypto")]
#[rustfmt::skip]
unsafe extern "C" {
    fn EVP_PKEY_new_raw_private_key(kind: c_int, engine: Object, key: *const u8, len: usize) -> Object;
    fn EVP_PKEY_new_raw_public_key(kind: c_int, engine: Object, key: *const u8, len: usize) -> Object;
    fn EVP_PKEY_get_raw_public_key(key: Object, out: *mut u8, len: *mut usize) -> c_int;
    fn EVP_PKEY_free(key: Object);
    fn EVP_MD_CTX_new() -> Object;
    fn EVP_MD_CTX_free(context: Object);
    fn EVP_DigestSignInit(context: Object, inner: *mut Object, digest: Object, engine: Object, key: Object) -> c_int;
    fn EVP_DigestSign(context: Object, out: *mut u8, out_len: *mut usize, data: *const u8, len: usize) -> c_int;
    fn EVP_DigestVerifyInit(context: Object, inner: *mut Object, digest: Object, engine: Object, key: Object) -> c_int;
    fn EVP_DigestVerify(context: Object, signature: *const u8, signature_len: usize, data: *const u8, len: usize) -> c_int;
}

/// The public key and the signature.
fn openssl_sign(seed: &[u8; 32], message: &[u8]) -> ([u8; 32], [u8; 64]) {
    let (mut public, mut signature) = ([0; 32], [0; 64]);
    // SAFETY: each pointer goes with its length.
    unsafe {
        let (key, context) =
            (EVP_PKEY_new_raw_private_key(NID_ED25519, null_mut(), seed.as_ptr(), 32), EVP_MD_CTX_new());
        assert_eq!(EVP_PKEY_get_raw_public_key(key, public.as_mut_ptr(), &mut 32), 1);
        assert_eq!(EVP_DigestSignInit(context, null_mut(), null_mut(), null_mut(), key), 1);
        assert_eq!(
            EVP_DigestSign(context, signature.as_mut_ptr(), &mut 64, message.as_ptr(), message.len()),
            1
        );
        EVP_MD_CTX_free(context);
        EVP_PKEY_free(key);
    }
    (public, signature)
}

fn openssl_accepts(public: &[u8; 32], message: &[u8], signature: &[u8; 64]) -> bool {
    // SAFETY: each pointer goes with its length.
    unsafe {
        let (key, context) =
            (EVP_PKEY_new_raw_public_key(NID_ED25519, null_mut(), public.as_ptr(), 32), EVP_MD_CTX_new());
        assert_eq!(EVP_DigestVerifyInit(context, null_mut(), null_mut(), null_mut(), key), 1);
        let result = EVP_DigestVerify(context, signature.as_ptr(), 64, message.as_ptr(), message.len());
        EVP_MD_CTX_free(context);
        EVP_PKEY_free(key);
        result == 1
    }
}

fn hex(text: &str) -> Vec<u8> {
    (0..text.len()).step_by(2).map(|at| u8::from_str_radix(&text[at..at + 2], 16).unwrap()).collect()
}

/// Both ways to verify must agree.
fn verdict(public: &[u8], message: &[u8], signature: &[u8]) -> Result<(), Error> {
    let result = ed25519::verify(public, message, signature);
    assert_eq!(result, PublicKey::new(public).and_then(|key| key.verify(message, signature)));
    result
}

#[test]
fn rfc_8032() {
    on_each_path(&[Primitive::Curve25519], |path| {
        for [seed, public, message, signature] in VECTORS.map(|vector| vector.map(hex)) {
            let key = PrivateKey::new(&seed).unwrap();
            assert_eq!(key.public_key().as_bytes()[..], public, "{path}");
            assert_eq!(key.sign(&message)[..], signature, "{path}");
            assert_eq!(key.public_key().verify(&message, &signature), Ok(()), "{path}");
            assert_eq!(verdict(&public, &message, &signature), Ok(()), "{path}");
        }
    });
}

#[test]
fn openssl_agrees_in_both_directions() {
    on_each_path(&[Primitive::Curve25519], |path| {
        let mut rng = Rng::with_seed(25519);
        for case in 0..if is_full() { 1000 } else { 40 } {
            let (seed, message) = (array(&mut rng), bytes(&mut rng, case * 7 % 400));
            let (key, (public, theirs)) = (PrivateKey::new(&seed).unwrap(), openssl_sign(&seed, &message));
            let ours = key.sign(&message);
            assert_eq!((*key.public_key().as_bytes(), ours), (public, theirs), "{path}, case {case}");
            assert!(openssl_accepts(&public, &message, &ours), "{path}, case {case}");
            assert_eq!(verdict(&public, &message, &theirs), Ok(()), "{path}, case {case}");
        }
    });
}

#[test]
fn every_changed_bit_is_refused() {
    let key = PrivateKey::new(&[7; 32]).unwrap();
    let whole = [&key.public_key().as_bytes()[..], &key.sign(b"abc"), b"abc"].concat();
    on_each_path(&[Primitive::Curve25519], |path| {
        for bit in (0..8 * whole.len()).filter(|bit| is_full() || bit % 8 == bit / 8 % 8) {
            let mut changed = whole.clone();
            changed[bit / 8] ^= 1 << (bit % 8);
            let result = verdict(&changed[..32], &changed[96..], &changed[32..96]);
            assert!(
                result == Err(Error::Unauthentic) || bit < 256 && result == Err(Error::InvalidKey),
                "{path}, bit {bit}"
            );
        }
    });
}

/// `tests/test_crypto_ed25519.py` has signatures that meet the equation and break one other rule.
#[test]
fn bad_points_are_refused() {
    let near_the_prime = |low: u8| [&[low][..], &[0xff; 30], &[0x7f]].concat();
    let small = |low: u8| [&[low][..], &[0; 31]].concat();
    let order_8 = [
        "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
        "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
    ];
    // y is 1, 0, 2 (off the curve), and then -1 and all that are not below the prime.
    let bad = [small(1), small(0), small(2)]
        .into_iter()
        .chain((0xec..=0xff).map(near_the_prime))
        .chain(order_8.map(hex));
    let key = PrivateKey::new(&[7; 32]).unwrap();
    let (public, signature) = (key.public_key(), key.sign(b""));
    on_each_path(&[Primitive::Curve25519], |path| {
        assert!(PublicKey::new(&small(3)).is_ok());
        for (mut point, sign) in bad.clone().flat_map(|point| [(point.clone(), 0), (point, 0x80)]) {
            point[31] |= sign;
            assert_eq!(verdict(&point, b"", &signature), Err(Error::InvalidKey), "{path}, {point:x?}");
            let forged = [&point, &signature[32..]].concat();
            assert_eq!(
                verdict(public.as_bytes(), b"", &forged),
                Err(Error::Unauthentic),
                "{path}, {point:x?}"
            );
        }
    });
}

#[test]
fn a_scalar_that_is_not_reduced_is_refused() {
    let order = hex("edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010");
    let key = PrivateKey::new(&[7; 32]).unwrap();
    on_each_path(&[Primitive::Curve25519], |path| {
        let mut signature = key.sign(b"");
        for _ in 0..14 {
            let mut carry = 0;
            for (byte, &term) in signature[32..].iter_mut().zip(&order) {
                [*byte, carry] = (u16::from(*byte) + u16::from(term) + u16::from(carry)).to_le_bytes();
            }
            assert_eq!(
                verdict(key.public_key().as_bytes(), b"", &signature),
                Err(Error::Unauthentic),
                "{path}"
            );
        }
    });
}

#[test]
fn wrong_lengths_are_refused() {
    let key = PrivateKey::new(&[7; 32]).unwrap();
    let (public, signature) = (key.public_key().as_bytes().repeat(5), key.sign(b"").repeat(3));
    for len in 0..130 {
        let unless = |right| if len == right { Ok(()) } else { Err(Error::InvalidLength) };
        assert_eq!(verdict(&public[..len], b"", &signature[..64]), unless(32));
        assert_eq!(verdict(&public[..32], b"", &signature[..len]), unless(64));
    }
}

#[test]
fn new_keys_differ_and_do_not_print_their_secrets() {
    let [a, b] = [(); 2].map(|()| PrivateKey::generate().unwrap());
    assert_ne!(a.public_key(), b.public_key());
    assert_eq!(PrivateKey::new(a.as_bytes()).unwrap().public_key(), a.public_key());
    for len in [0, 31, 33, 64] {
        assert_eq!(PrivateKey::new(&[7; 64][..len]).err(), Some(Error::InvalidLength));
    }
    assert_eq!(format!("{a:?}"), format!("{b:?}"));
}

/// Section 7.1: the seed, the public key, the message and the signature.
const VECTORS: [[&str; 4]; 5] = [
    [
        "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
        "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
        "",
        "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155\
         5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
    ],
    [
        "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
        "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
        "72",
        "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da\
         085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00",
    ],
    [
        "c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7",
        "fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025",
        "af82",
        "6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac\
         18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a",
    ],
    [
        "f5e5767cf153319517630f226876b86c8160cc583bc013744c6bf255f5cc0ee5",
        "278117fc144c72340f67d0f2316e8386ceffbf2b2428c9c51fef7c597f1d426e",
        "08b8b2b733424243760fe426a4b54908632110a66c2f6591eabd3345e3e4eb98fa6e264bf09efe12ee50f8f54e9f77b1\
         e355f6c50544e23fb1433ddf73be84d879de7c0046dc4996d9e773f4bc9efe5738829adb26c81b37c93a1b270b20329d\
         658675fc6ea534e0810a4432826bf58c941efb65d57a338bbd2e26640f89ffbc1a858efcb8550ee3a5e1998bd177e93a\
         7363c344fe6b199ee5d02e82d522c4feba15452f80288a821a579116ec6dad2b3b310da903401aa62100ab5d1a36553e\
         06203b33890cc9b832f79ef80560ccb9a39ce767967ed628c6ad573cb116dbefefd75499da96bd68a8a97b928a8bbc10\
         3b6621fcde2beca1231d206be6cd9ec7aff6f6c94fcd7204ed3455c68c83f4a41da4af2b74ef5c53f1d8ac70bdcb7ed1\
         85ce81bd84359d44254d95629e9855a94a7c1958d1f8ada5d0532ed8a5aa3fb2d17ba70eb6248e594e1a2297acbbb39d\
         502f1a8c6eb6f1ce22b3de1a1f40cc24554119a831a9aad6079cad88425de6bde1a9187ebb6092cf67bf2b13fd65f270\
         88d78b7e883c8759d2c4f5c65adb7553878ad575f9fad878e80a0c9ba63bcbcc2732e69485bbc9c90bfbd62481d9089b\
         eccf80cfe2df16a2cf65bd92dd597b0707e0917af48bbb75fed413d238f5555a7a569d80c3414a8d0859dc65a46128ba\
         b27af87a71314f318c782b23ebfe808b82b0ce26401d2e22f04d83d1255dc51addd3b75a2b1ae0784504df543af8969b\
         e3ea7082ff7fc9888c144da2af58429ec96031dbcad3dad9af0dcbaaaf268cb8fcffead94f3c7ca495e056a9b47acdb7\
         51fb73e666c6c655ade8297297d07ad1ba5e43f1bca32301651339e22904cc8c42f58c30c04aafdb038dda0847dd988d\
         cda6f3bfd15c4b4c4525004aa06eeff8ca61783aacec57fb3d1f92b0fe2fd1a85f6724517b65e614ad6808d6f6ee34df\
         f7310fdc82aebfd904b01e1dc54b2927094b2db68d6f903b68401adebf5a7e08d78ff4ef5d63653a65040cf9bfd4aca7\
         984a74d37145986780fc0b16ac451649de6188a7dbdf191f64b5fc5e2ab47b57f7f7276cd419c17a3ca8e1b939ae49e4\
         88acba6b965610b5480109c8b17b80e1b7b750dfc7598d5d5011fd2dcc5600a32ef5b52a1ecc820e308aa342721aac09\
         43bf6686b64b2579376504ccc493d97e6aed3fb0f9cd71a43dd497f01f17c0e2cb3797aa2a2f256656168e6c496afc5f\
         b93246f6b1116398a346f1a641f3b041e989f7914f90cc2c7fff357876e506b50d334ba77c225bc307ba537152f3f161\
         0e4eafe595f6d9d90d11faa933a15ef1369546868a7f3a45a96768d40fd9d03412c091c6315cf4fde7cb68606937380d\
         b2eaaa707b4c4185c32eddcdd306705e4dc1ffc872eeee475a64dfac86aba41c0618983f8741c5ef68d3a101e8a3b8ca\
         c60c905c15fc910840b94c00a0b9d0",
        "0aab4c900501b3e24d7cdf4663326a3a87df5e4843b2cbdb67cbf6e460fec350\
         aa5371b1508f9f4528ecea23c436d94b5e8fcd4f681e30a6ac00a9704a188a03",
    ],
    [
        "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42",
        "ec172b93ad5e563bf4932c70e1245034c35467ef2efd4d64ebf819683467e2bf",
        "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a\
         2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f",
        "dc2a4459e7369633a52b1bf277839a00201009a3efbf3ecb69bea2186c26b589\
         09351fc9ac90b3ecfdfbc7c66431e0303dca179c138ac17ad9bef1177331a704",
    ],
];
