//! Reads keys from DER. The tags of a structure's first fields tell its format.

use der::asn1::{AnyRef, OctetStringRef, UintRef};
use der::{Decode, Reader, SliceReader, Tag, Tagged};
use pkcs1::{RsaPrivateKeyRef, RsaPublicKeyRef};
use pkcs8::PrivateKeyInfoRef;
use sec1::EcPrivateKey;
use spki::SubjectPublicKeyInfoRef;

use super::{damaged, identifiers};
use crate::ec::Curve;
use crate::error::require;
use crate::keys::{Algorithm, PrivateKey, PublicKey};
use crate::secret::{self, Secret};
use crate::{Error, ffdhe, rsa};

/// The SEQUENCE that ends a file, if the file is DER. `openssl ecparam -genkey` puts a curve's name before it.
pub(super) fn as_der(file: &[u8]) -> Option<&[u8]> {
    let (first, rest) = AnyRef::from_der_partial(file).ok()?;
    let der = if first.tag() == Tag::ObjectIdentifier { rest } else { file };
    (AnyRef::from_der(der).ok()?.tag() == Tag::Sequence).then_some(der)
}

/// The fields of a SEQUENCE, up to the first that is damaged.
fn fields(der: &[u8]) -> Result<impl Iterator<Item = AnyRef<'_>>, Error> {
    let mut reader = SliceReader::new(AnyRef::from_der(der).map_err(damaged)?.value()).map_err(damaged)?;
    Ok(core::iter::from_fn(move || reader.decode().ok()))
}

fn first_tags(der: &[u8]) -> Result<(Tag, Tag), Error> {
    let mut tags = fields(der)?.map(|field| field.tag());
    tags.next().zip(tags.next()).ok_or(Error::InvalidEncoding)
}

pub(super) fn private(der: &[u8]) -> Result<PrivateKey, Error> {
    match first_tags(der)? {
        (Tag::Integer, Tag::Sequence) => pkcs8(der),
        (Tag::Integer, Tag::OctetString) => sec1(der, None),
        (Tag::Integer, Tag::Integer) => pkcs1(der),
        (Tag::Sequence, Tag::OctetString) => Err(Error::EncryptedKey),
        _ => Err(Error::InvalidEncoding),
    }
}

fn pkcs8(der: &[u8]) -> Result<PrivateKey, Error> {
    let info = PrivateKeyInfoRef::from_der(der).map_err(damaged)?;
    let (algorithm, inner) = (identifiers::algorithm(info.algorithm)?, info.private_key.as_bytes());
    let key = match algorithm {
        Algorithm::Ec(curve) => sec1(inner, Some(curve)),
        Algorithm::Rsa => pkcs1(inner),
        Algorithm::Ffdhe(_) => {
            PrivateKey::new(algorithm, UintRef::from_der(inner).map_err(damaged)?.as_bytes())
        }
        Algorithm::X25519 | Algorithm::X448 | Algorithm::Ed25519 => {
            PrivateKey::new(algorithm, <&OctetStringRef>::from_der(inner).map_err(damaged)?.as_bytes())
        }
    };
    if let (Ok(key), Some(bits)) = (&key, info.public_key) {
        check_pair(key, bits.as_bytes().ok_or(Error::InvalidEncoding)?)?;
    }
    key
}

/// `outer` is the curve that PKCS #8 names around it.
fn sec1(der: &[u8], outer: Option<Curve>) -> Result<PrivateKey, Error> {
    let spells_out_curve =
        |field: AnyRef<'_>| field.tag().is_context_specific() && field.value().starts_with(&[0x30]);
    require(!fields(der)?.any(spells_out_curve), Error::Unsupported)?;
    let file = EcPrivateKey::from_der(der).map_err(damaged)?;
    let inner = file.parameters.and_then(|parameters| parameters.named_curve());
    let curve = inner.map(identifiers::curve).transpose()?.or(outer).ok_or(Error::InvalidEncoding)?;
    require(outer.is_none_or(|outer| outer == curve), Error::InvalidEncoding)?;

    // Some writers drop a scalar's first zeros.
    let mut buffer = Secret::<[u8; 66]>::zero();
    let key =
        PrivateKey::new(Algorithm::Ec(curve), padded(file.private_key, &mut buffer[..curve.scalar_len()])?);
    if let (Ok(key), Some(point)) = (&key, file.public_key) {
        check_pair(key, point)?;
    }
    key
}

fn pkcs1(der: &[u8]) -> Result<PrivateKey, Error> {
    let has_more_primes = fields(der)?.nth(9).is_some_and(|field| field.tag() == Tag::Sequence);
    require(!has_more_primes, Error::Unsupported)?;
    let file = RsaPrivateKeyRef::from_der(der).map_err(damaged)?;
    let components = rsa::Components {
        n: file.modulus.as_bytes(),
        e: file.public_exponent.as_bytes(),
        d: file.private_exponent.as_bytes(),
        p: file.prime1.as_bytes(),
        q: file.prime2.as_bytes(),
        dp: file.exponent1.as_bytes(),
        dq: file.exponent2.as_bytes(),
        q_inverse: file.coefficient.as_bytes(),
    };
    rsa::PrivateKey::new(&components).map(PrivateKey::Rsa)
}

/// A public key that a file holds beside the private one must be its own.
fn check_pair(key: &PrivateKey, bits: &[u8]) -> Result<(), Error> {
    let (derived, stated) = (key.public_key(), subject_key(key.algorithm(), bits)?);
    let is_same = match (derived.as_bytes(), stated.as_bytes()) {
        (Ok(derived), Ok(stated)) => secret::verify(derived, stated).is_ok(),
        _ => derived == stated,
    };
    require(is_same, Error::InvalidKey)
}

pub(super) fn public(der: &[u8]) -> Result<PublicKey, Error> {
    if first_tags(der)? == (Tag::Integer, Tag::Integer) {
        return subject_key(Algorithm::Rsa, der);
    }
    let info = SubjectPublicKeyInfoRef::from_der(der).map_err(damaged)?;
    let bits = info.subject_public_key.as_bytes().ok_or(Error::InvalidEncoding)?;
    subject_key(identifiers::algorithm(info.algorithm)?, bits)
}

/// From what the BIT STRING of SubjectPublicKeyInfo holds.
fn subject_key(algorithm: Algorithm, bits: &[u8]) -> Result<PublicKey, Error> {
    match algorithm {
        Algorithm::Rsa => {
            let file = RsaPublicKeyRef::from_der(bits).map_err(damaged)?;
            rsa::PublicKey::new(file.modulus.as_bytes(), file.public_exponent.as_bytes()).map(PublicKey::Rsa)
        }
        Algorithm::Ffdhe(group) => {
            let y = UintRef::from_der(bits).map_err(damaged)?;
            PublicKey::new(algorithm, padded(y.as_bytes(), &mut [0; ffdhe::MAX_LEN][..group.element_len()])?)
        }
        _ => PublicKey::new(algorithm, bits),
    }
}

fn padded<'a>(number: &[u8], zeros: &'a mut [u8]) -> Result<&'a [u8], Error> {
    let start = zeros.len().checked_sub(number.len()).ok_or(Error::InvalidLength)?;
    zeros[start..].copy_from_slice(number);
    Ok(zeros)
}
