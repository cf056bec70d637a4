//! The primes that are known by name, and the spellings of those names.
//!
//! Names are compared on their letters and digits alone, so `P-256`, `p256` and `P_256` are one.

use std::sync::LazyLock;

use dashu_int::UBig;

use super::{Prime, expression};
use crate::Error;

/// Other names of a curve, and the table's name for its base field.
const ALIASES: &[(&str, &str)] = &[
    ("secp192r1", "p192"),
    ("prime192v1", "p192"),
    ("secp224r1", "p224"),
    ("secp256r1", "p256"),
    ("prime256v1", "p256"),
    ("secp384r1", "p384"),
    ("secp521r1", "p521"),
    ("k256", "secp256k1"),
    ("p256k1", "secp256k1"),
    ("sm2p256v1", "sm2"),
    ("curveSM2", "sm2"),
    ("brainpoolP256r1", "brainpoolp256"),
    ("brainpoolP256t1", "brainpoolp256"),
    ("brainpoolP384r1", "brainpoolp384"),
    ("brainpoolP384t1", "brainpoolp384"),
    ("brainpoolP512r1", "brainpoolp512"),
    ("brainpoolP512t1", "brainpoolp512"),
    ("ed25519", "curve25519"),
    ("x25519", "curve25519"),
    ("p25519", "curve25519"),
    ("edwards25519", "curve25519"),
    ("ristretto255", "curve25519"),
    ("ed448", "curve448"),
    ("x448", "curve448"),
    ("p448", "curve448"),
    ("edwards448", "curve448"),
    ("decaf448", "curve448"),
    ("ed448-goldilocks", "curve448"),
    ("alt_bn128", "bn254"),
    ("bn128", "bn254"),
    ("bls381", "bls12_381"),
    ("bls377", "bls12_377"),
    ("pallas_scalar", "vesta"),
    ("vesta_scalar", "pallas"),
    ("stark", "stark252"),
    ("p434", "sike_p434"),
    ("p751", "sike_p751"),
    ("m31", "mersenne31"),
    ("kyber", "mlkem"),
    ("dilithium", "mldsa"),
];

/// Endings that pick one of a curve's two fields, and the table's ending for it. `Fq` is absent, because
/// libraries disagree on which field it is.
const FIELD_SUFFIXES: &[(&str, &str)] =
    &[("scalar", "scalar"), ("order", "scalar"), ("fr", "scalar"), ("base", ""), ("fp", ""), ("", "")];

/// An entry in the table of names.
#[derive(Debug)]
pub struct NamedPrime {
    /// Its name, which is also a C identifier.
    pub name: &'static str,
    /// Where the prime is used.
    pub usage: &'static str,
    pub(super) value: UBig,
}

impl NamedPrime {
    /// The prime itself.
    pub fn prime(&self) -> Prime {
        Prime::new(self.value.clone()).expect("the table holds only primes")
    }
}

/// Every prime that is known by name.
pub fn named_primes() -> &'static [NamedPrime] {
    static TABLE: LazyLock<Vec<NamedPrime>> = LazyLock::new(|| {
        let entry = |row: &'static str| {
            let [name, expression, usage] = row.split('\t').collect::<Vec<_>>().try_into().ok()?;
            Some(NamedPrime { name, usage, value: expression::evaluate(expression).ok()?.try_into().ok()? })
        };
        include_str!("named.tsv").lines().skip(1).map(|row| entry(row).expect("a well-formed row")).collect()
    });
    &TABLE
}

fn key(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

/// Whether `text` is a word and not an attempt at an expression.
pub fn looks_like_a_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || " -_.:/".contains(c))
}

/// The entry that `text` names, in any spelling.
pub fn find(text: &str) -> Option<&'static NamedPrime> {
    if !text.is_ascii() || !looks_like_a_name(text) {
        return None;
    }
    let whole = key(text);
    let whole = whole.strip_prefix("nist").unwrap_or(&whole);
    let whole = whole.strip_suffix("field").unwrap_or(whole);
    let resolve = |name: &str| {
        ALIASES
            .iter()
            .find(|(alias, _)| key(alias) == name)
            .map_or(name.to_owned(), |(_, target)| key(target))
    };
    FIELD_SUFFIXES.iter().find_map(|(suffix, ending)| {
        let wanted = resolve(&(resolve(whole.strip_suffix(suffix)?) + ending));
        named_primes().iter().find(|entry| key(entry.name) == wanted)
    })
}

/// The error for a name that [`find`] does not know, with the nearest that it does.
pub fn unknown(text: &str) -> Error {
    let wanted = key(text);
    let distance = |name: &str| match key(name) {
        name if wanted.len() >= 3 && name.starts_with(&wanted) => 1,
        name => strsim::damerau_levenshtein(&wanted, &name),
    };
    let mut spellings: Vec<String> = named_primes().iter().map(|entry| entry.name.to_owned()).collect();
    spellings.extend(ALIASES.iter().flat_map(|(alias, _)| [(*alias).to_owned(), format!("{alias}_scalar")]));
    spellings.retain(|name| find(name).is_some());
    let least = spellings.iter().map(|name| distance(name)).min().unwrap_or(0);
    spellings.retain(|name| distance(name) == least);
    spellings.sort_by_key(String::len);

    let mut error = Error::input(format!("unknown name `{text}`"));
    if least <= wanted.len().div_ceil(2) {
        let nearest: Vec<String> = spellings.iter().take(3).map(|name| format!("`{name}`")).collect();
        error = error.help(format!("did you mean {}?", nearest.join(" or ")));
    }
    if text.chars().all(|digit| digit.is_ascii_hexdigit()) {
        error = error.help(format!("if it is hexadecimal, write `0x{text}`"));
    }
    error.help("`limbsmith primes` lists the names")
}

/// The first name whose digits are `text`, as `curve25519` for `25519`.
pub fn ending_in(text: &str) -> Option<&'static str> {
    let mut names = named_primes().iter().map(|entry| entry.name);
    names.find(|name| text.len() >= 3 && name.trim_start_matches(char::is_alphabetic) == text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_and_alias_finds_its_own_entry() {
        let own_names = named_primes().iter().map(|entry| (entry.name, entry.name));
        for (spelling, name) in own_names.chain(ALIASES.iter().copied()) {
            assert_eq!(find(spelling).map(|entry| entry.name), Some(name));
        }
    }
}
