//! The values that the standards print.

use limbsmith_crypto::hash::Algorithm::{self, *};
use limbsmith_crypto::hash::{self, Hasher};
use limbsmith_crypto::provider::Primitive;
use limbsmith_crypto::{Nonce, aead, chacha20, hkdf, hmac, poly1305};

use crate::hashes::by_name;
use crate::support::{of_aead, of_hash, on_each_path};

const SUNSCREEN: &[u8] =
    b"Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, \
    sunscreen would be it.";

pub fn hex(text: &str) -> Vec<u8> {
    let digits =
        Vec::from_iter(text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_digit(16).unwrap() as u8));
    Vec::from_iter(digits.chunks(2).map(|pair| pair[0] << 4 | pair[1]))
}

fn fixed<const N: usize>(text: &str) -> [u8; N] {
    hex(text).try_into().unwrap()
}

/// NIST's examples for FIPS 180, and RFC 7693, appendices A and B.
#[test]
#[rustfmt::skip]
fn hashes() {
    let short = b"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq";
    let long = b"abcdefghbcdefghicdefghijdefghijkefghijklfghijklmghijklmn\
                 hijklmnoijklmnopjklmnopqklmnopqrlmnopqrsmnopqrstnopqrstu";
    let million = vec![b'a'; 1_000_000];
    let cases: [(Algorithm, &[u8], &str); 12] = [
        (Sha224, b"abc", "23097d223405d8228642a477bda255b32aadbce4bda0b3f7e36c9da7"),
        (Sha224, short, "75388b16512776cc5dba5da1fd890150b0c6455cb4f58b1952522525"),
        (Sha256, b"abc", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"),
        (Sha256, short, "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1"),
        (Sha256, &million, "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"),
        (Sha384, b"abc", "cb00753f45a35e8bb5a03d699ac65007272c32ab0eded163
                          1a8b605a43ff5bed8086072ba1e7cc2358baeca134c825a7"),
        (Sha384, long, "09330c33f71147e83d192fc782cd1b4753111b173b3b05d2
                        2fa08086e3b0f712fcc7c71a557e2db966c3e9fa91746039"),
        (Sha512, b"abc", "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a
                          2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"),
        (Sha512, long, "8e959b75dae313da8cf4f72814fc143f8f7779c6eb9f7fa17299aeadb6889018
                        501d289e4900f7e4331b99dec4b5433ac7d329eeb6dd26545e96e55b874be909"),
        (Sha512, &million, "e718483d0ce769644e2e42c7bc15b4638e1f98b13b2044285632a803afa973eb
                            de0ff244877ea60a4cb0432ce577c31beb009c5c2c49aa2e4eadb217ad8cc09b"),
        (Blake2b, b"abc", "ba80a53f981c4d0d6a2797b69f12f6e94c212f14685ac4b74b12bb6fdbffa2d1
                           7d87c5392aab792dc252d5de4533cc9518d38aa8dbf1925ab92386edd4009923"),
        (Blake2s, b"abc", "508c5e8c327c14e2e1a72ba34eeb452f37458b209ed63a294d999b4c86675982"),
    ];
    for (algorithm, message, expected) in cases {
        let ([one, many], expected) = (of_hash(algorithm), hex(expected));
        on_each_path(&[one], |path| {
            assert_eq!(hex(&format!("{:x}", hash::digest(algorithm, message))), expected, "{algorithm}, {path}");
        });
        let count = if message == million { 6 } else { 17 };
        on_each_path(&[many], |path| {
            let mut out = vec![0; count * expected.len()];
            hash::digest_many(algorithm, vec![message; count], &mut out).unwrap();
            assert_eq!(out, expected.repeat(count), "{algorithm}, {path}");
        });
    }
}

/// RFC 7693, appendix E: a hash of hashes, with and without keys, at several lengths of output.
#[test]
fn blake2_self_test() {
    let sequence = |len: usize| {
        let first = (0xdead4bad_u32.wrapping_mul(len as u32), 1_u32);
        let pairs = std::iter::successors(Some(first), |&(a, b)| Some((b, a.wrapping_add(b))));
        Vec::from_iter(pairs.skip(1).take(len).map(|(_, b)| (b >> 24) as u8))
    };
    for (algorithm, outputs, block, expected) in [
        (Blake2b, [20, 32, 48, 64], 128, "c23a7800d98123bd10f506c61e29da5603d763b8bbad2e737f5e765a7bccd475"),
        (Blake2s, [16, 20, 28, 32], 64, "6a411f08ce25adcdfb02aba641451cec53c598b24f4fc787fbdc88797f4c1dfe"),
    ] {
        on_each_path(&of_hash(algorithm)[..1], |path| {
            let mut all = Hasher::keyed(algorithm, &[], 32).unwrap();
            for output in outputs {
                for message in [0, 3, block, block + 1, 255, 1024].map(sequence) {
                    for key in [vec![], sequence(output)] {
                        all.update(&by_name(algorithm, &key, output, &message).unwrap()).unwrap();
                    }
                }
            }
            assert_eq!(all.finish().as_ref(), hex(expected), "{path}");
        });
    }
}

/// RFC 4231, cases 1, 2 and 6.
#[test]
#[rustfmt::skip]
fn hmac() {
    let large = "Test Using Larger Than Block-Size Key - Hash Key First";
    let cases: [(Algorithm, &[u8], &str, &str); 7] = [
        (Sha224, &[0x0b; 20], "Hi There", "896fb1128abbdf196832107cd49df33f47b4b1169912ba4f53684b22"),
        (Sha256, &[0x0b; 20], "Hi There", "b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7"),
        (Sha384, &[0x0b; 20], "Hi There", "afd03944d84895626b0825f4ab46907f15f9dadbe4101ec6
                                           82aa034c7cebc59cfaea9ea9076ede7f4af152e8b2fa9cb6"),
        (Sha512, &[0x0b; 20], "Hi There", "87aa7cdea5ef619d4ff0b4241a1d6cb02379f4e2ce4ec2787ad0b30545e17cde
                                           daa833b7d6b8a702038b274eaea3f4e4be9d914eeb61f1702e696c203a126854"),
        (Sha256, b"Jefe", "what do ya want for nothing?",
            "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"),
        (Sha256, &[0xaa; 131], large, "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54"),
        (Sha512, &[0xaa; 131], large, "80b24263c7c1a3ebb71493c1dd7be8b49b46d1f41b4aeec1121b013783f8f352
                                       6b56d037e05f2598bd0fd2215d6a1e5295e64f73f63f0aec8b915a985d786598"),
    ];
    for (algorithm, key, message, expected) in cases {
        on_each_path(&of_hash(algorithm)[..1], |path| {
            assert_eq!(hmac::Key::new(algorithm, key).sign(message.as_bytes()).as_ref(), hex(expected), "{path}");
        });
    }
}

/// RFC 5869, cases 1 and 3.
#[test]
fn hkdf() {
    for [salt, info, extracted, expected] in [
        [
            "000102030405060708090a0b0c",
            "f0f1f2f3f4f5f6f7f8f9",
            "077709362c2e32df0ddc3f0dc47bba6390b6c73bb50f9c3122ec844ad7c2b3e5",
            "3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf34007208d5b887185865",
        ],
        [
            "",
            "",
            "19ef24a32c717b167f33a91d6f648bdf96596776afdb6377ac434c1c293ccb04",
            "8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d9d201395faa4b61a96c8",
        ],
    ] {
        on_each_path(&[Primitive::Sha256], |path| {
            let given = hkdf::Key::new(Sha256, &hex(extracted)).unwrap();
            for key in [hkdf::Key::extract(Sha256, &hex(salt), &[0x0b; 22]), given] {
                let mut out = [0; 42];
                key.expand(&hex(info), &mut out).unwrap();
                assert_eq!(out, fixed(expected), "{path}");
            }
        });
    }
}

/// RFC 8439, section 2.4.2.
#[test]
fn chacha20() {
    let expected = hex("6e2e359a2568f98041ba0728dd0d6981e97e7aec1d4360c20a27afccfd9fae0bf91b65c5524733ab
        8f593dabcd62b3571639d624e65152ab8f530c359f0861d807ca0dbf500d6a6156a38e088a22b65e
        52bc514d16ccf806818ce91ab77937365af90bbf74a35be6b40b8eedf2785e42874d");
    on_each_path(&[Primitive::ChaCha20], |path| {
        let (key, mut data) = (chacha20::Key::new(&std::array::from_fn(|i| i as u8)), SUNSCREEN.to_vec());
        key.xor(Nonce::new(fixed("000000000000004a00000000")), 1, &mut data).unwrap();
        assert_eq!(data, expected, "{path}");
    });
}

/// RFC 8439, section 2.5.2, and cases 5 to 9 of appendix A.3, which reach the final reduction.
#[test]
fn poly1305() {
    let block = |first: &str, rest: &str| hex(&(first.to_owned() + &rest.repeat(15)));
    let (zeros, ones) = (block("00", "00"), block("ff", "ff"));
    let [one, two, three, five] = ["01", "02", "03", "05"].map(|first| block(first, "00"));
    let cases = [
        (
            hex("85d6be7857556d337f4452fe42d506a8"),
            hex("0103808afb0db2fd4abff6af4149f51b"),
            b"Cryptographic Forum Research Group".to_vec(),
            hex("a8061dc1305136c6c22b8baf0c0127a9"),
        ),
        (two.clone(), zeros.clone(), ones.clone(), three.clone()),
        (two.clone(), ones.clone(), two.clone(), three),
        (one.clone(), zeros.clone(), [ones.clone(), block("f0", "ff"), block("11", "00")].concat(), five),
        (one, zeros.clone(), [ones, block("fb", "fe"), block("01", "01")].concat(), zeros.clone()),
        (two, zeros, block("fd", "ff"), block("fa", "ff")),
    ];
    on_each_path(&[Primitive::Poly1305], |path| {
        for (r, s, message, expected) in &cases {
            let key = poly1305::Key::new(&[&r[..], s].concat().try_into().unwrap());
            assert_eq!(&key.sign(message).to_bytes()[..], expected, "{path}");
        }
    });
}

/// RFC 8439, section 2.8.2, and cases 1, 2, 4, 13, 14 and 16 of McGrew and Viega's specification of GCM.
#[test]
#[rustfmt::skip]
fn authenticated_ciphers() {
    use aead::Algorithm::*;
    let (key, nonce) = (hex("feffe9928665731c6d6a8f9467308308"), "cafebabefacedbaddecaf888");
    let (zero, ad) = ("000000000000000000000000", "feedfacedeadbeeffeedfacedeadbeefabaddad2");
    let message = hex("d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a318a72
                       1c3c0c95956809532fcf0e2449a6b525b16aedf5aa0de657ba637b39");
    let cases = [
        (ChaCha20Poly1305, Vec::from_iter(0x80..0xa0), "070000004041424344454647", "50515253c0c1c2c3c4c5c6c7", SUNSCREEN,
            "d31a8d34648e60db7b86afbc53ef7ec2a4aded51296e08fea9e2b5a736ee62d63dbea45e8ca9671282fafb69da92728b
             1a71de0a9e060b2905d6a5b67ecd3b3692ddbd7f2d778b8c9803aee328091b58fab324e4fad675945585808b4831d7bc
             3ff4def08e4b7a9de576d26586cec64b6116 1ae10b594f09e26a7e902ecbd0600691"),
        (Aes128Gcm, vec![0; 16], zero, "", &[], "58e2fccefa7e3061367f1d57a4e7455a"),
        (Aes128Gcm, vec![0; 16], zero, "", &[0; 16], "0388dace60b6a392f328c2b971b2fe78 ab6e47d42cec13bdf53a67b21257bddf"),
        (Aes128Gcm, key.clone(), nonce, ad, &message,
            "42831ec2217774244b7221b784d0d49ce3aa212f2c02a4e035c17e2329aca12e
             21d514b25466931c7d8f6a5aac84aa051ba30b396a0aac973d58e091 5bc94fbc3221a5db94fae95ae7121a47"),
        (Aes256Gcm, vec![0; 32], zero, "", &[], "530f8afbc74536b9a963b4f1c4cb738b"),
        (Aes256Gcm, vec![0; 32], zero, "", &[0; 16], "cea7403d4d606b6e074ec5d3baf39d18 d0d1c8a799996bf0265b98b5d48ab919"),
        (Aes256Gcm, key.repeat(2), nonce, ad, &message,
            "522dc1f099567d07f47f37a32a84427d643a8cdcbfe5c0c97598a2bd2555d1aa
             8cb08e48590dbb3da7b08b1056828838c5f61e6393ba7a0abcc9f662 76fc6ece0f4e1768cddf8853bb2d551b"),
    ];
    for (algorithm, key, nonce, ad, message, sealed) in cases {
        on_each_path(of_aead(algorithm), |path| {
            let (key, sealed) = (aead::Key::new(algorithm, &key).unwrap(), hex(sealed));
            let (mut out, mut opened) = (vec![0; sealed.len()], vec![1; message.len()]);
            key.seal(Nonce::new(fixed(nonce)), &hex(ad), message, &mut out).unwrap();
            assert_eq!(out, sealed, "{algorithm}, {path}");
            key.open(Nonce::new(fixed(nonce)), &hex(ad), &sealed, &mut opened).unwrap();
            assert_eq!(opened, message, "{algorithm}, {path}");
        });
    }
}
