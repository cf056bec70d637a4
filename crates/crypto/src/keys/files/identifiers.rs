//! How key files name algorithms: RFC 8410, RFC 5480, RFC 8017 and PKCS #3.

use der::asn1::{AnyRef, ObjectIdentifier, UintRef};
use der::{Encode, Reader, Tag, Tagged};
use spki::AlgorithmIdentifierRef;

use super::damaged;
use crate::Error;
use crate::ec::Curve;
use crate::error::require;
use crate::ffdhe::{self, Group};
use crate::keys::Algorithm;

const X25519: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.101.110");
const X448: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.101.111");
const ED25519: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.101.112");
const EC: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.10045.2.1");
const RSA: ObjectIdentifier = pkcs1::ALGORITHM_OID;
const RSA_PSS: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.1.10");
const DH: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.3.1");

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
    buffer: &mut [u8; PARAMETERS_LEN],
) -> Result<AlgorithmIdentifierRef<'_>, Error> {
    let (oid, parameters) = match algorithm {
        Algorithm::X25519 => (X25519, None),
        Algorithm::X448 => (X448, None),
        Algorithm::Ed25519 => (ED25519, None),
        Algorithm::Ec(curve) => (EC, Some(of_curve(curve).into())),
        Algorithm::Rsa => (RSA, Some(AnyRef::NULL)),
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
        (RSA | RSA_PSS, None) => Ok(Algorithm::Rsa),
        (DH, Some(parameters)) => group(parameters).map(Algorithm::Ffdhe),
        (X25519 | X448 | ED25519 | RSA, Some(_)) | (EC | DH, None) => Err(Error::InvalidEncoding),
        // Among these are a curve that is spelled out, and a key of PSS that is bound to one hash.
        _ => Err(Error::Unsupported),
    }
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
