//! `agree_many` on the path `ifma`.

use fastrand::Rng;
use limbsmith_crypto::Error;
use limbsmith_crypto::provider::Primitive;
use limbsmith_crypto::x25519::{PrivateKey, PublicKey, agree_many};

use crate::path::Path;
use crate::{bytes, hex, includes};

/// A scalar and a point.
type Pair = (Vec<u8>, Vec<u8>);
type Outcome = Result<Vec<u8>, Error>;

/// RFC 7748: the two vectors of section 5.2, its first iteration, and from section 6.1 a public key and both sides' secret.
const VECTORS: [[&str; 3]; 6] = [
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
    [NINE, NINE, "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"],
    [ALICE, NINE, ALICE_PUBLIC],
    [ALICE, "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f", SHARED],
    ["5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb", ALICE_PUBLIC, SHARED],
];
const NINE: &str = "0900000000000000000000000000000000000000000000000000000000000000";
const ALICE: &str = "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a";
const ALICE_PUBLIC: &str = "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a";
const SHARED: &str = "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742";
const THOUSANDTH: &str = "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51";

/// Two points of order 8, then 0, 1, p - 1, p and p + 1.
const LOW_ORDER: [&str; 7] = [
    "e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800",
    "5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157",
    "0000000000000000000000000000000000000000000000000000000000000000",
    "0100000000000000000000000000000000000000000000000000000000000000",
    "ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
    "edffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
    "eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
];

/// Three loads, a step for each bit, and two stores.
const CALLS_FOR_A_GROUP: usize = 3 + 255 + 2;

fn agree(pairs: &[Pair]) -> Vec<Outcome> {
    let keys = pairs.iter().map(|(k, u)| (PrivateKey::new(k).unwrap(), PublicKey::new(u).unwrap()));
    let keys = Vec::from_iter(keys);
    let results = agree_many(keys.iter().map(|(key, peer)| (key, peer)));
    results.map(|result| result.map(|shared| shared.as_ref().to_vec())).collect()
}

/// Sees that every group went into the lanes, but a last one of one or two.
fn agree_in_lanes(path: &Path, pairs: &[Pair]) -> Vec<Outcome> {
    let (results, calls) = path.count(|| agree(pairs));
    assert_eq!(calls, (pairs.len() + 5) / 8 * CALLS_FOR_A_GROUP, "{} pairs", pairs.len());
    results
}

#[test]
fn the_vectors_of_rfc_7748_among_points_of_low_order() {
    let Some(path) = Path::take(Primitive::X25519Many, "ifma") else { return };
    let good = VECTORS.map(|[scalar, point, result]| ((hex(scalar), hex(point)), Ok(hex(result))));
    let bad = LOW_ORDER.map(|point| ((hex(ALICE), hex(point)), Err(Error::InvalidKey)));
    let mut cases = [&good[..], &bad].concat();
    Rng::with_seed(7748).shuffle(&mut cases);
    for _ in 0..if includes("each vector of X25519 in each lane") { cases.len() } else { 1 } {
        let (pairs, expected): (Vec<_>, Vec<_>) = cases.iter().cloned().unzip();
        assert_eq!(agree_in_lanes(&path, &pairs), expected);
        cases.rotate_left(1);
    }
}

/// The iterations of section 5.2 go in the lanes side by side. Each is seen to give the next one's scalar.
#[test]
fn the_iterations_of_rfc_7748() {
    let Some(path) = Path::take(Primitive::X25519Many, "ifma") else { return };
    let mut pairs = vec![(hex(NINE), hex(NINE))];
    for last in 0..1000 {
        pairs.push((agree(&pairs[last..]).remove(0).unwrap(), pairs[last].0.clone()));
    }
    assert_eq!(pairs[1000].0, hex(THOUSANDTH));
    let first = if includes("all but the last 8 of X25519's 1,000 iterations") { 0 } else { 992 };
    let expected = Vec::from_iter(pairs[first + 1..].iter().map(|(scalar, _)| Ok(scalar.clone())));
    assert_eq!(agree_in_lanes(&path, &pairs[first..1000]), expected);
}

#[test]
fn groups_of_any_size_agree_as_each_pair_would() {
    let Some(path) = Path::take(Primitive::X25519Many, "ifma") else { return };
    let mut rng = Rng::with_seed(8);
    let counts = if includes("most sizes of X25519's groups") { Vec::from_iter(0..=17) } else { vec![2, 3] };
    for count in counts {
        let mut extreme =
            || [vec![0xff; 32], vec![0; 32], bytes(&mut rng, 32)][rng.usize(..6).min(2)].clone();
        let pairs = Vec::from_iter((0..count).map(|_| (extreme(), extreme())));
        assert_eq!(agree_in_lanes(&path, &pairs), agree(&pairs), "{count} pairs");
    }
}
