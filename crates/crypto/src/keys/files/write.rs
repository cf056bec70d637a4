//! Writes keys as DER, in the forms that OpenSSL writes.

use der::asn1::{BitStringRef, OctetStringRef, UintRef};
use pkcs1::{RsaPrivateKeyRef, RsaPublicKeyRef};
use pkcs8::PrivateKeyInfoRef;
use sec1::{EcParameters, EcPrivateKey};
use spki::SubjectPublicKeyInfoRef;

use super::identifiers::{self, PARAMETERS_LEN};
use super::{Document, Format, damaged};
use crate::keys::{PrivateKey, PublicKey};
use crate::{Error, ec, rsa};

pub(super) fn private(key: &PrivateKey, format: Format) -> Result<Document, Error> {
    match (format, key) {
        (Format::Pkcs8, _) => pkcs8(key),
        (Format::Sec1, PrivateKey::Ec(key)) => sec1(key, Some((*identifiers::of_curve(key.curve())).into())),
        (Format::Pkcs1, PrivateKey::Rsa(key)) => pkcs1(key),
        _ => Err(Error::Unsupported),
    }
}

fn pkcs8(key: &PrivateKey) -> Result<Document, Error> {
    let inner = match key {
        PrivateKey::Ec(key) => sec1(key, None),
        PrivateKey::Rsa(key) => pkcs1(key),
        PrivateKey::Ffdhe(key) => Document::of(&integer(key.as_bytes())?),
        PrivateKey::X25519(_) | PrivateKey::X448(_) | PrivateKey::Ed25519(_) => {
            Document::of(&OctetStringRef::new(key.as_bytes()?).map_err(damaged)?)
        }
    }?;
    let mut buffer = [0; PARAMETERS_LEN];
    let algorithm = identifiers::of_algorithm(key.algorithm(), &mut buffer)?;
    Document::of(&PrivateKeyInfoRef::new(algorithm, OctetStringRef::new(inner.as_ref()).map_err(damaged)?))
}

fn sec1(key: &ec::PrivateKey, parameters: Option<EcParameters>) -> Result<Document, Error> {
    let public = key.public_key();
    Document::of(&EcPrivateKey {
        private_key: key.as_bytes(),
        parameters,
        public_key: Some(public.as_bytes()),
    })
}

fn pkcs1(key: &rsa::PrivateKey) -> Result<Document, Error> {
    let components = key.components();
    Document::of(&RsaPrivateKeyRef {
        modulus: integer(components.n)?,
        public_exponent: integer(components.e)?,
        private_exponent: integer(components.d)?,
        prime1: integer(components.p)?,
        prime2: integer(components.q)?,
        exponent1: integer(components.dp)?,
        exponent2: integer(components.dq)?,
        coefficient: integer(components.q_inverse)?,
        other_prime_infos: None,
    })
}

pub(super) fn public(key: &PublicKey, format: Format) -> Result<Document, Error> {
    match (format, key) {
        (Format::Pkcs1, PublicKey::Rsa(key)) => {
            Document::of(&RsaPublicKeyRef { modulus: integer(key.n())?, public_exponent: integer(key.e())? })
        }
        (Format::Spki, PublicKey::Rsa(_)) => spki(key, public(key, Format::Pkcs1)?.as_ref()),
        (Format::Spki, PublicKey::Ffdhe(_)) => spki(key, Document::of(&integer(key.as_bytes()?)?)?.as_ref()),
        (Format::Spki, _) => spki(key, key.as_bytes()?),
        _ => Err(Error::Unsupported),
    }
}

fn spki(key: &PublicKey, bits: &[u8]) -> Result<Document, Error> {
    Document::of(&SubjectPublicKeyInfoRef {
        algorithm: identifiers::of_algorithm(key.algorithm(), &mut [0; PARAMETERS_LEN])?,
        subject_public_key: BitStringRef::from_bytes(bits).map_err(damaged)?,
    })
}

fn integer(bytes: &[u8]) -> Result<UintRef<'_>, Error> {
    UintRef::new(bytes).map_err(damaged)
}
