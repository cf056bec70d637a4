//! How key files name algorithms: RFC 8410, RFC 5480, RFC 4055 and PKCS #3.

use der::TagMode::Explicit;
use der::asn1::{AnyRef, ObjectIdentifier, UintRef};
use der::{Decode, Encode, Reader, Tag, TagNumber, Tagged};
use pkcs1::{RsaPssParamsRef, TrailerField};
use spki::{AlgorithmIdentifier, AlgorithmIdentifierRef};

use super::damaged;
use crate::ec::Curve;
use crate::error::require;
use crate::ffdhe::{self, Group};
use crate::keys::Algorithm;
use crate::rsa::Usage;
use crate::{Error, hash};

const X25519: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.101.110");
const X448: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.101.111");
const ED25519: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.101.112");
const EC: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.2.1");
const RSA: ObjectIdentifier = pkcs1::ALGORITHM_OID;
const RSA_PSS: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.10");
const DH: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.3.1");
const MGF1: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.8");
const HASHES: [(hash::Algorithm, ObjectIdentifier); 4] = [
    (hash::Algorithm::Sha256, ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.1")),
    (hash::Algorithm::Sha384, ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.2")),
    (hash::Algorithm::Sha512, ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.3")),
    (hash::Algorithm::Sha224, ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.2.4")),
];

/// Room for the parameters of the largest group.
pub(super) const PARAMETERS_LEN: usize = ffdhe::MAX_LEN + 16;

pub(super) fn of_curve(curve: Curve) -> &'static ObjectIdentifier {
    match curve {
        Curve::P256 => &const { ObjectIdentifier::new_unwrap("1.2.840.10045.3.1.7") },
        Curve::P384 => &const { ObjectIdentifier::new_unwrap("1.3.132.0.34") },
        Curve::P521 => &const { ObjectIdentifier::new_unwrap("1.3.132.0.35") },
        Curve::Secp256k1 => &const { ObjectIdentifier::new_unwrap("1.3.132.0.10") },
    }
}

pub(super) fn curve(name: ObjectIdentifier) -> Result<Curve, Error> {
    Curve::ALL.iter().copied().find(|&curve| *of_curve(curve) == name).ok_or(Error::Unsupported)
}

pub(super) fn of_algorithm(
    algorithm: Algorithm,
    usage: Usage,
    buffer: &mut [u8; PARAMETERS_LEN],
) -> Result<AlgorithmIdentifierRef<'_>, Error> {
    let (oid, parameters) = match algorithm {
        Algorithm::X25519 => (X25519, None),
        Algorithm::X448 => (X448, None),
        Algorithm::Ed25519 => (ED25519, None),
        Algorithm::Ec(curve) => (EC, Some(of_curve(curve).into())),
        Algorithm::Rsa => match usage {
            Usage::Any => (RSA, Some(AnyRef::NULL)),
            Usage::Pss => (RSA_PSS, None),
            Usage::Bound { hash, least_salt } => (RSA_PSS, Some(of_pss(hash, least_salt, buffer)?)),
        },
        Algorithm::Ffdhe(group) => (DH, Some(of_group(group, buffer).map_err(damaged)?)),
    };
    Ok(AlgorithmIdentifierRef { oid, parameters })
}

pub(super) fn algorithm(identifier: AlgorithmIdentifierRef<'_>) -> Result<Algorithm, Error> {
    match (identifier.oid, identifier.parameters) {
        (X25519, None) => Ok(Algorithm::X25519),
        (X448, None) => Ok(Algorithm::X448),
        (ED25519, None) => Ok(Algorithm::Ed25519),
        (EC, Some(name)) if name.tag() == Tag::ObjectIdentifier => {
            curve(name.decode_as().map_err(damaged)?).map(Algorithm::Ec)
        }
        (RSA, Some(parameters)) if parameters.is_null() => Ok(Algorithm::Rsa),
        (RSA, None) | (RSA_PSS, _) => Ok(Algorithm::Rsa),
        (DH, Some(parameters)) => group(parameters).map(Algorithm::Ffdhe),
        (X25519 | X448 | ED25519 | RSA, Some(_)) | (EC | DH, None) => Err(Error::InvalidEncoding),
        // Among these is a curve that is spelled out.
        _ => Err(Error::Unsupported),
    }
}

fn of_pss(hash: hash::Algorithm, salt_len: u8, buffer: &mut [u8]) -> Result<AnyRef<'_>, Error> {
    let oid = HASHES.iter().find(|entry| entry.0 == hash).ok_or(Error::Unsupported)?.1;
    let hash = AlgorithmIdentifierRef { oid, parameters: Some(AnyRef::NULL) };
    let mask_gen = AlgorithmIdentifier { oid: MGF1, parameters: Some(hash) };
    let parameters = RsaPssParamsRef { hash, mask_gen, salt_len, trailer_field: TrailerField::BC };
    parameters.encode_to_slice(buffer).and_then(AnyRef::from_der).map_err(damaged)
}

/// What the identifier allows a key of RSA to do.
pub(super) fn usage(identifier: AlgorithmIdentifierRef<'_>) -> Result<Usage, Error> {
    let parameters = match (identifier.oid, identifier.parameters) {
        (RSA_PSS, Some(parameters)) => parameters,
        (RSA_PSS, None) => return Ok(Usage::Pss),
        _ => return Ok(Usage::Any),
    };
    // `pkcs1` reads these only into memory that it owns.
    let fields = parameters.sequence(|reader| -> der::Result<_> {
        Ok((
            reader.context_specific::<AlgorithmIdentifierRef<'_>>(TagNumber(0), Explicit)?,
            reader.context_specific::<AlgorithmIdentifier<AlgorithmIdentifierRef<'_>>>(
                TagNumber(1),
                Explicit,
            )?,
            reader.context_specific::<u32>(TagNumber(2), Explicit)?,
            reader.context_specific::<TrailerField>(TagNumber(3), Explicit)?,
        ))
    });
    let (hash, mask, salt_len, _) = fields.map_err(damaged)?;

    // A hash that is left out is SHA-1.
    let named = |hash: AlgorithmIdentifierRef<'_>| {
        let entry =
            HASHES.iter().find(|entry| entry.1 == hash.oid && hash.parameters.is_none_or(AnyRef::is_null));
        entry.map(|entry| entry.0)
    };
    let hash = hash.and_then(named).ok_or(Error::Unsupported)?;
    let mask_hash = mask.filter(|mask| mask.oid == MGF1).and_then(|mask| named(mask.parameters?));
    require(mask_hash == Some(hash), Error::Unsupported)?;
    let least_salt = salt_len.map_or(Ok(RsaPssParamsRef::SALT_LEN_DEFAULT), u8::try_from);
    Ok(Usage::Bound { hash, least_salt: least_salt.map_err(|_| Error::Unsupported)? })
}

fn prime(group: Group, buffer: &mut [u8; ffdhe::MAX_LEN]) -> &[u8] {
    let prime = &mut buffer[..group.element_len()];
    let _fits = group.prime().to_be_bytes(prime);
    prime
}

fn of_group(group: Group, buffer: &mut [u8; PARAMETERS_LEN]) -> der::Result<AnyRef<'_>> {
    let mut len = UintRef::new(prime(group, &mut [0; ffdhe::MAX_LEN]))?.encode_to_slice(buffer)?.len();
    len += ffdhe::GENERATOR.encode_to_slice(&mut buffer[len..])?.len();
    AnyRef::new(Tag::Sequence, &buffer[..len])
}

/// The parameters are the prime, the generator, and perhaps a length for private keys.
fn group(parameters: AnyRef<'_>) -> Result<Group, Error> {
    let numbers = parameters.sequence(|reader| -> der::Result<(UintRef<'_>, UintRef<'_>, Option<u32>)> {
        Ok((reader.decode()?, reader.decode()?, reader.decode()?))
    });
    let (p, generator, _) = numbers.map_err(damaged)?;
    require(generator.as_bytes() == [ffdhe::GENERATOR], Error::Unsupported)?;
    let is_it = |&group: &Group| prime(group, &mut [0; ffdhe::MAX_LEN]) == p.as_bytes();
    Group::ALL.iter().copied().find(is_it).ok_or(Error::Unsupported)
}
