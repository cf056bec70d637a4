//! Writes keys as DER, in the forms that OpenSSL writes.

use der::asn1::{BitStringRef, OctetStringRef, UintRef};
use pkcs1::{RsaPrivateKeyRef, RsaPublicKeyRef};
use pkcs8::PrivateKeyInfoRef;
use sec1::{EcParameters, EcPrivateKey};
use spki::SubjectPublicKeyInfoRef;

use super::identifiers::{self, PARAMETERS_LEN};
use super::{Document, Format, damaged};
use crate::keys::{Algorithm, PrivateKey, PublicKey};
use crate::rsa::{Components, Usage};
use crate::{Error, ec, rsa};

pub(super) fn private(key: &PrivateKey, format: Format, out: &mut Document) -> Result<(), Error> {
    let usage = if let PrivateKey::Rsa(key) = key { key.public_key().usage } else { Usage::Any };
    match (format, key) {
        (Format::Pkcs8, _) => pkcs8(key.algorithm(), usage, out, |inner| match key {
            PrivateKey::Ec(key) => sec1(key, None, inner),
            PrivateKey::Rsa(key) => pkcs1(&key.components(), inner),
            PrivateKey::Ffdhe(key) => inner.set(&integer(key.as_bytes())?),
            PrivateKey::X25519(_) | PrivateKey::X448(_) | PrivateKey::Ed25519(_) => {
                inner.set(&OctetStringRef::new(key.as_bytes()?).map_err(damaged)?)
            }
        }),
        (Format::Sec1, PrivateKey::Ec(key)) => {
            sec1(key, Some((*identifiers::of_curve(key.curve())).into()), out)
        }
        (Format::Pkcs1, PrivateKey::Rsa(key)) if usage == Usage::Any => pkcs1(&key.components(), out),
        _ => Err(Error::Unsupported),
    }
}

fn pkcs8(
    algorithm: Algorithm,
    usage: Usage,
    out: &mut Document,
    write: impl FnOnce(&mut Document) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut inner, mut buffer) = (Document::new(), [0; PARAMETERS_LEN]);
    write(&mut inner)?;
    let algorithm = identifiers::of_algorithm(algorithm, usage, &mut buffer)?;
    out.set(&PrivateKeyInfoRef::new(algorithm, OctetStringRef::new(inner.as_ref()).map_err(damaged)?))
}

fn sec1(key: &ec::PrivateKey, parameters: Option<EcParameters>, out: &mut Document) -> Result<(), Error> {
    let public = key.public_key();
    out.set(&EcPrivateKey { private_key: key.as_bytes(), parameters, public_key: Some(public.as_bytes()) })
}

fn pkcs1(components: &Components<'_>, out: &mut Document) -> Result<(), Error> {
    out.set(&RsaPrivateKeyRef {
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

pub(super) fn public(key: &PublicKey, format: Format, out: &mut Document) -> Result<(), Error> {
    let usage = if let PublicKey::Rsa(key) = key { key.usage } else { Usage::Any };
    match (format, key) {
        (Format::Spki, _) => spki(key, usage, out),
        (Format::Pkcs1, PublicKey::Rsa(key)) if usage == Usage::Any => pkcs1_public(key, out),
        _ => Err(Error::Unsupported),
    }
}

fn spki(key: &PublicKey, usage: Usage, out: &mut Document) -> Result<(), Error> {
    let mut bits = Document::new();
    match key {
        PublicKey::Rsa(key) => pkcs1_public(key, &mut bits),
        PublicKey::Ffdhe(key) => bits.set(&integer(key.as_bytes())?),
        _ => bits.push(key.as_bytes()?),
    }?;
    out.set(&SubjectPublicKeyInfoRef {
        algorithm: identifiers::of_algorithm(key.algorithm(), usage, &mut [0; PARAMETERS_LEN])?,
        subject_public_key: BitStringRef::from_bytes(bits.as_ref()).map_err(damaged)?,
    })
}

fn pkcs1_public(key: &rsa::PublicKey, out: &mut Document) -> Result<(), Error> {
    out.set(&RsaPublicKeyRef { modulus: integer(key.n())?, public_exponent: integer(key.e())? })
}

fn integer(bytes: &[u8]) -> Result<UintRef<'_>, Error> {
    UintRef::new(bytes).map_err(damaged)
}

/// The longest is a key of RSA whose second prime is as short as can be, with every number at its most.
#[test]
fn the_longest_file_fits() {
    let [n, e, p, q] = [1024, 8, 961, 65].map(|len| &[0xff; rsa::MAX_LEN][..len]);
    let components = Components { n, e, d: n, p, q, dp: p, dq: q, q_inverse: p };
    let usage = Usage::Bound { hash: crate::hash::Algorithm::Sha512, least_salt: 255 };
    let pem =
        super::as_pem("PRIVATE KEY", |out| pkcs8(Algorithm::Rsa, usage, out, |out| pkcs1(&components, out)));
    assert!((7000..=Document::MAX_LEN).contains(&pem.unwrap().as_ref().len()));
}
