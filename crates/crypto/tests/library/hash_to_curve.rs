//! Hashing to curves: the vectors of RFC 9380, the encodings, and bad input.

use limbsmith_crypto::Error;
use limbsmith_crypto::hash::Algorithm::{Sha256, Sha512};
use limbsmith_crypto::hash_to_curve::{Suite, expand_message_xmd, hash};
use limbsmith_crypto::provider::Primitive;

use crate::support::on_each_path;

fn text(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn primitive_of(suite: Suite) -> Primitive {
    match suite.name().split('_').next().unwrap() {
        "edwards25519" => Primitive::Curve25519,
        "BLS12381G1" => Primitive::Bls12_381,
        curve => curve.parse().unwrap(),
    }
}

/// The short form of a point, from its coordinates.
fn compress(suite: Suite, x: &[u8], y: &[u8]) -> Vec<u8> {
    const HALF_OF_BLS12_381: &str =
        "0d0088f51cbff34d258dd3db21a5d66bb23ba5c279c2895fb39869507b587b120f55ffff58a9ffffdcff7fffffffd555";
    let parity = |coordinate: &[u8]| coordinate.last().unwrap() & 1;
    match primitive_of(suite) {
        Primitive::Curve25519 => y[1..].iter().rev().copied().chain([y[0] | parity(x) << 7]).collect(),
        Primitive::Bls12_381 => {
            [&[x[0] | if *text(y) > *HALF_OF_BLS12_381 { 0xa0 } else { 0x80 }], &x[1..]].concat()
        }
        _ => [&[2 + parity(y)], x].concat(),
    }
}

#[test]
fn the_points_of_the_rfc() {
    let long = [format!("q128_{}", "q".repeat(128)), format!("a512_{}", "a".repeat(512))];
    let messages = ["", "abc", "abcdef0123456789", &long[0], &long[1]];
    let sections =
        Vec::from_iter(include_str!("rfc9380.txt").lines().skip(1).filter(|line| !line.is_empty()));
    assert_eq!(sections.len(), 12 * 11);
    for section in sections.chunks(11) {
        let (suite, domain) = (section[0].parse().unwrap(), format!("QUUX-V01-CS02-with-{}", section[0]));
        on_each_path(&[primitive_of(suite)], |path| {
            for (message, expected) in messages.iter().zip(section[1..].chunks(2)) {
                let point = hash(suite, message.as_bytes(), domain.as_bytes()).unwrap();
                assert_eq!([text(point.x()), text(point.y())], expected, "{suite}, {path}");
                assert_eq!(point.compressed(), compress(suite, point.x(), point.y()), "{suite}, {path}");
            }
        });
    }
}

/// RFC 9380, appendix K.
#[test]
#[rustfmt::skip]
fn the_expansions_of_the_rfc() {
    let long = format!("SHA256-128-long-DST-{}", "1".repeat(208));
    let cases = [
        (Sha256, "SHA256-128", "", "68a985b87eb6b46952128911f2a4412bbc302a9d759667f87f7a21d803f07235"),
        (Sha256, "SHA256-128", "abc",
            "abba86a6129e366fc877aab32fc4ffc70120d8996c88aee2fe4b32d6c7b6437a647e6c3163d40b76a73cf6a5674ef1d8\
             90f95b664ee0afa5359a5c4e07985635bbecbac65d747d3d2da7ec2b8221b17b0ca9dc8a1ac1c07ea6a1e60583e2cb00\
             058e77b7b72a298425cd1b941ad4ec65e8afc50303a22c0f99b0509b4c895f40"),
        (Sha256, &long, "", "e8dc0c8b686b7ef2074086fbdd2f30e3f8bfbd3bdf177f73f04b97ce618a3ed3"),
        (Sha256, &long, "abc", "52dbf4f36cf560fca57dedec2ad924ee9c266341d8f3d6afe5171733b16bbb12"),
        (Sha512, "SHA512-256", "", "6b9a7312411d92f921c6f68ca0b6380730a1a4d982c507211a90964c394179ba"),
        (Sha512, "SHA512-256", "abc",
            "7f1dddd13c08b543f2e2037b14cefb255b44c83cc397c1786d975653e36a6b11bdd7732d8b38adb4a0edc26a0cef4bb4\
             5217135456e58fbca1703cd6032cb1347ee720b87972d63fbf232587043ed2901bce7f22610c0419751c065922b48843\
             1851041310ad659e4b23520e1772ab29dcdeb2002222a363f0c2b1c972b3efe1"),
    ];
    on_each_path(&[Primitive::Sha256, Primitive::Sha512], |path| {
        for (algorithm, name, message, expected) in cases {
            let (domain, mut out) = (format!("QUUX-V01-CS02-with-expander-{name}"), vec![0; expected.len() / 2]);
            expand_message_xmd(algorithm, message.as_bytes(), domain.as_bytes(), &mut out).unwrap();
            assert_eq!(text(&out), expected, "{path}");
        }
    });
}

#[test]
fn the_limits_of_an_expansion() {
    for &algorithm in limbsmith_crypto::hash::Algorithm::ALL {
        let most = 255 * algorithm.output_len();
        let mut out = vec![0; most + 1];
        assert_eq!(expand_message_xmd(algorithm, b"", b"domain", &mut out), Err(Error::TooLong));
        assert_eq!(expand_message_xmd(algorithm, b"", b"", &mut out[..1]), Err(Error::InvalidLength));
        assert!(out.iter().all(|&byte| byte == 0));
        assert_eq!(expand_message_xmd(algorithm, b"", b"domain", &mut []), Ok(()));
        assert_eq!(expand_message_xmd(algorithm, b"", b"domain", &mut out[..most]), Ok(()));
        assert_ne!(out[most - 16..most], [0; 16]);
    }
}

#[test]
fn names_lengths_and_an_empty_domain() {
    for &suite in Suite::ALL {
        assert_eq!(suite.to_string().to_lowercase().parse(), Ok(suite));
        assert_eq!(hash(suite, b"message", b"").err(), Some(Error::InvalidLength));
        let point = hash(suite, b"message", b"domain").unwrap();
        assert_eq!([point.x().len(), point.y().len()], [suite.coordinate_len(); 2]);
        assert_eq!(format!("{point:?}"), "Point { .. }");
    }
    assert_eq!("P256".parse::<Suite>(), Err(Error::UnknownName));
}
