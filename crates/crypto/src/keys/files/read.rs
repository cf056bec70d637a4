//! Reads keys from DER. The tags of a structure's first fields tell its format.
//!
//! A private key takes 20 KB, so each is checked first and then made where the caller wants it.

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
use crate::rsa::Usage;
use crate::scratch::in_own_frame;
use crate::secret::{self, Secret};
use crate::{Error, ec, ed25519, ffdhe, rsa, x448, x25519};

/// Wipes the stack that checking a key with big numbers has used, when it is dropped. The C interface wipes only as much
/// as a curve takes, since it cannot tell what a refused file held.
struct DeepWipe;

impl Drop for DeepWipe {
    fn drop(&mut self) {
        zeroize::zeroize_stack::<{ 126 << 10 }>();
    }
}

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
        (Tag::Integer, Tag::OctetString) => sec1(der, None, None),
        (Tag::Integer, Tag::Integer) => pkcs1(der, Usage::Any, None),
        (Tag::Sequence, Tag::OctetString) => Err(Error::EncryptedKey),
        _ => Err(Error::InvalidEncoding),
    }
}

fn pkcs8(der: &[u8]) -> Result<PrivateKey, Error> {
    let info = PrivateKeyInfoRef::from_der(der).map_err(damaged)?;
    let (algorithm, inner) = (identifiers::algorithm(info.algorithm)?, info.private_key.as_bytes());
    let stated = info.public_key.map(|bits| bits.as_bytes().ok_or(Error::InvalidEncoding)).transpose()?;
    let secret = match algorithm {
        Algorithm::Ec(curve) => return sec1(inner, Some(curve), stated),
        Algorithm::Rsa => return pkcs1(inner, identifiers::usage(info.algorithm)?, stated),
        Algorithm::Ffdhe(_) => UintRef::from_der(inner).map_err(damaged)?.as_bytes(),
        Algorithm::X25519 | Algorithm::X448 | Algorithm::Ed25519 => {
            <&OctetStringRef>::from_der(inner).map_err(damaged)?.as_bytes()
        }
    };
    stated.into_iter().try_for_each(|bits| check_pair(algorithm, secret, bits))?;
    PrivateKey::new(algorithm, secret)
}

/// `outer` and `stated` are the curve and the public key that PKCS #8 has around it.
fn sec1(der: &[u8], outer: Option<Curve>, stated: Option<&[u8]>) -> Result<PrivateKey, Error> {
    let spells_out_curve =
        |field: AnyRef<'_>| field.tag().is_context_specific() && field.value().starts_with(&[0x30]);
    require(!fields(der)?.any(spells_out_curve), Error::Unsupported)?;
    let file = EcPrivateKey::from_der(der).map_err(damaged)?;
    let inner = file.parameters.and_then(|parameters| parameters.named_curve());
    let curve = inner.map(identifiers::curve).transpose()?.or(outer).ok_or(Error::InvalidEncoding)?;
    require(outer.is_none_or(|outer| outer == curve), Error::InvalidEncoding)?;

    // Some writers drop a scalar's first zeros.
    let mut buffer = Secret::<[u8; 66]>::zero();
    let (algorithm, secret) =
        (Algorithm::Ec(curve), padded(file.private_key, &mut buffer[..curve.scalar_len()])?);
    file.public_key.into_iter().chain(stated).try_for_each(|point| check_pair(algorithm, secret, point))?;
    PrivateKey::new(algorithm, secret)
}

#[inline(never)]
fn pkcs1(der: &[u8], usage: Usage, stated: Option<&[u8]>) -> Result<PrivateKey, Error> {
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
    if let Some(bits) = stated {
        let public = RsaPublicKeyRef::from_der(bits).map_err(damaged)?;
        require(
            (public.modulus, public.public_exponent) == (file.modulus, file.public_exponent),
            Error::InvalidKey,
        )?;
    }
    let _wipe = DeepWipe;
    rsa::PrivateKey::check(&components)?;
    in_own_frame(|| rsa::PrivateKey::assemble(&components, usage).map(PrivateKey::Rsa))
}

/// A public key that a file holds beside the private one must be its own.
#[inline(never)]
fn check_pair(algorithm: Algorithm, secret: &[u8], bits: &[u8]) -> Result<(), Error> {
    let same = |derived: &[u8], stated: &[u8]| secret::verify(derived, stated).map_err(|_| Error::InvalidKey);
    macro_rules! check {
        ($module:ident $(, $parameter:ident)?) => {
            same(
                $module::PrivateKey::new($($parameter,)? secret)?.public_key().as_bytes(),
                $module::PublicKey::new($($parameter,)? bits)?.as_bytes(),
            )
        };
    }
    match algorithm {
        Algorithm::X25519 => check!(x25519),
        Algorithm::X448 => check!(x448),
        Algorithm::Ed25519 => check!(ed25519),
        Algorithm::Ec(curve) => check!(ec, curve),
        Algorithm::Ffdhe(group) => {
            let _wipe = DeepWipe;
            in_own_frame(|| {
                same(
                    ffdhe::PrivateKey::new(group, secret)?.public_key().as_bytes(),
                    element(group, bits)?.as_bytes(),
                )
            })
        }
        Algorithm::Rsa => Err(Error::Unsupported),
    }
}

pub(super) fn public(der: &[u8]) -> Result<PublicKey, Error> {
    if first_tags(der)? == (Tag::Integer, Tag::Integer) {
        return pkcs1_public(der, Usage::Any);
    }
    let info = SubjectPublicKeyInfoRef::from_der(der).map_err(damaged)?;
    let bits = info.subject_public_key.as_bytes().ok_or(Error::InvalidEncoding)?;
    match identifiers::algorithm(info.algorithm)? {
        Algorithm::Rsa => pkcs1_public(bits, identifiers::usage(info.algorithm)?),
        Algorithm::Ffdhe(group) => element(group, bits).map(PublicKey::Ffdhe),
        algorithm => PublicKey::new(algorithm, bits),
    }
}

#[inline(never)]
fn pkcs1_public(der: &[u8], usage: Usage) -> Result<PublicKey, Error> {
    let file = RsaPublicKeyRef::from_der(der).map_err(damaged)?;
    let mut key = rsa::PublicKey::new(file.modulus.as_bytes(), file.public_exponent.as_bytes())?;
    key.usage = usage;
    Ok(PublicKey::Rsa(key))
}

#[inline(never)]
fn element(group: ffdhe::Group, der: &[u8]) -> Result<ffdhe::PublicKey, Error> {
    let y = UintRef::from_der(der).map_err(damaged)?;
    ffdhe::PublicKey::new(group, padded(y.as_bytes(), &mut [0; ffdhe::MAX_LEN][..group.element_len()])?)
}

fn padded<'a>(number: &[u8], zeros: &'a mut [u8]) -> Result<&'a [u8], Error> {
    let start = zeros.len().checked_sub(number.len()).ok_or(Error::InvalidLength)?;
    zeros[start..].copy_from_slice(number);
    Ok(zeros)
}
