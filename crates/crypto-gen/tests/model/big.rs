//! Exponentiation, RSA and FFDHE on the path `ifma`.

use std::process::Command;

use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;
use fastrand::Rng;
use limbsmith_crypto::big::{Modulus, Number, pow_pair};
use limbsmith_crypto::provider::Primitive;
use limbsmith_crypto::rsa::Pss;
use limbsmith_crypto::{ffdhe, hash, keys};

use crate::path::Path;
use crate::{bytes, includes};

fn integer(number: &Number) -> UBig {
    UBig::from_words(number.words())
}

/// Random words, all ones, or a mixture that makes carries run far.
fn words(rng: &mut Rng, len: usize) -> Vec<u64> {
    let style = rng.u8(..4);
    let word = |_| match style {
        0 => u64::MAX,
        1 => [0, 1, u64::MAX, u64::MAX - 1, 1 << 63][rng.usize(..5)],
        _ => rng.u64(..),
    };
    (0..len).map(word).collect()
}

/// An exponentiation, and its result by another library.
struct Power {
    modulus: Modulus,
    base: Number,
    exponent: Number,
    expected: UBig,
}

impl Power {
    /// The modulus needs all its words, and its top one is often short.
    fn new(rng: &mut Rng, len: usize, exponent_len: usize) -> Self {
        let [mut n, base, exponent] = [len, len, exponent_len].map(|len| words(rng, len));
        n[len - 1] = (n[len - 1] | 1 << 63) >> [0, 0, 1, 62][rng.usize(..4)];
        n[0] |= 1;
        let [n, base, exponent] = [n, base, exponent].map(|words| Number::from_words(&words).unwrap());
        let expected =
            ConstDivisor::new(integer(&n)).reduce(integer(&base)).pow(&integer(&exponent)).residue();
        Self { modulus: Modulus::new(&n).unwrap(), base, exponent, expected }
    }
}

#[test]
fn powers_agree_with_another_library() {
    let Some(path) = Path::take(Primitive::Big, "ifma") else { return };
    let mut rng = Rng::with_seed(52);
    let mut lens = vec![(16, 1), (17, 0), (24, 1), (25, 1), (32, 0), (33, 1)];
    if includes("most lengths of moduli, and long exponents") {
        lens.extend((1..=130).map(|len| (len, 1)).chain((17..=32).map(|len| (len, len))).chain([(17, 256)]));
    }
    for (len, exponent_len) in lens {
        let Power { modulus, base, exponent, expected } = Power::new(&mut rng, len, exponent_len);
        for pow in [Modulus::pow, Modulus::pow_vartime] {
            let (power, calls) = path.count(|| pow(&modulus, &base, &exponent));
            assert_eq!(integer(&power), expected, "{len} words");
            assert_eq!(calls > 0, (17..=32).contains(&len), "{len} words");
        }
    }
}

#[test]
fn pairs_of_powers_agree_with_another_library() {
    let Some(path) = Path::take(Primitive::Big, "ifma") else { return };
    let mut rng = Rng::with_seed(2);
    let mut lens = vec![[(9, 0), (16, 1)], [(8, 1), (16, 1)]];
    if includes("most lengths of pairs of moduli") {
        lens.extend((9..=16).flat_map(|first| (9..=16).map(move |second| [(first, 1), (second, 1)])));
        lens.extend((9..=16).map(|len| [(len, len); 2]));
        // The longest exponents that fit side by side, and the shortest that do not.
        lens.extend([[(16, 128), (16, 3)], [(16, 3), (16, 129)]]);
    }
    for lens in lens {
        let jobs = lens.map(|(len, exponent_len)| Power::new(&mut rng, len, exponent_len));
        let (powers, calls) =
            path.count(|| pow_pair(jobs.each_ref().map(|job| (&job.modulus, &job.base, &job.exponent))));
        assert_eq!(powers.each_ref().map(integer), jobs.map(|job| job.expected), "{lens:?}");
        assert_eq!(
            calls > 0,
            lens.iter().all(|&(len, exponent_len)| len > 8 && exponent_len <= 128),
            "{lens:?}"
        );
    }
}

#[test]
fn rsa_signs_and_verifies_with_the_portable_path() {
    let Some(path) = Path::take(Primitive::Big, "ifma") else { return };
    let longer = if includes("RSA of over 2,048 bits") { &["3072", "4096"][..] } else { &[] };
    for bits in ["2048"].iter().chain(longer) {
        let file =
            Command::new("openssl").args(["genrsa", bits]).output().expect("`openssl` is needed").stdout;
        let Ok(keys::PrivateKey::Rsa(key)) = keys::PrivateKey::decode(&file) else { panic!("no key") };
        let (pss, public) = (Pss::new(hash::Algorithm::Sha256), key.public_key());
        let mut signature = vec![0; public.signature_len()];
        let (outcome, calls) = path.count(|| key.sign(pss, b"message", &mut signature));
        // The private exponents ran in the model, and not just the check of the signature.
        assert!(outcome.is_ok() && calls > public.bits() / 2, "{outcome:?} after {calls} calls");
        assert_eq!(public.verify(pss, b"message", &signature), Ok(()));
        if public.bits() == 2048 {
            assert_eq!(path.run(|| public.verify(pss, b"message", &signature)), Ok(()));
            assert!(path.run(|| public.verify(pss, b"another", &signature)).is_err());
        }
    }
}

#[test]
fn ffdhe_agrees_with_the_portable_path() {
    let Some(path) = Path::take(Primitive::Big, "ifma") else { return };
    let mut rng = Rng::with_seed(7919);
    let [alice, bob] =
        [(); 2].map(|()| ffdhe::PrivateKey::new(ffdhe::Group::Ffdhe2048, &bytes(&mut rng, 32)).unwrap());
    let (alice_public, bob_public) = (path.run(|| alice.public_key()), bob.public_key());
    let shared = path.run(|| alice.agree(&bob_public)).unwrap();
    assert_eq!(shared.as_ref(), bob.agree(&alice_public).unwrap().as_ref());
}
