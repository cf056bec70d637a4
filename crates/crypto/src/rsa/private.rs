//! Private keys, and signing by the Chinese remainder theorem.
//!
//! The primes' lengths in bits are public. So are two verdicts: that a key is valid, and that a signature is right.

use subtle::{Choice, ConstantTimeEq};

use super::{MAX_LEN, Pss, PublicKey};
use crate::big::{self, Modulus, Number, Residue};
use crate::error::require;
use crate::secret::{self, Secret, reveal};
use crate::{Error, hash, random};

const MIN_PRIME_BITS: usize = 512;

/// The numbers of a key with two primes, as RFC 8017 names them. Each may start with zeros.
#[derive(Clone, Copy)]
pub struct Components<'a> {
    /// The modulus.
    pub n: &'a [u8],
    /// The public exponent.
    pub e: &'a [u8],
    /// The private exponent.
    pub d: &'a [u8],
    /// The first prime.
    pub p: &'a [u8],
    /// The second prime.
    pub q: &'a [u8],
    /// d mod (p - 1).
    pub dp: &'a [u8],
    /// d mod (q - 1).
    pub dq: &'a [u8],
    /// The inverse of q modulo p.
    pub q_inverse: &'a [u8],
}

impl core::fmt::Debug for Components<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Components").finish_non_exhaustive()
    }
}

/// A key that signs. It takes about 20 KB, whatever its size.
#[derive(Clone)]
pub struct PrivateKey {
    public: PublicKey,
    p: Prime,
    q: Prime,
    q_inverse: Padded,
    /// Only for writing the key out again.
    d: Padded,
}

impl PrivateKey {
    /// Checks the numbers against each other, which takes as long as three signatures.
    ///
    /// Fails as [`PublicKey::new`] does, and with [`Error::InvalidKey`] unless n = p q with 512 bits or more in each,
    /// `q_inverse` is right, and `d`, `dp` and `dq` are in range and each undo `e` on a trial number.
    ///
    /// Label: tested, on the proved kernels of big numbers.
    pub fn new(components: &Components<'_>) -> Result<Self, Error> {
        let public = PublicKey::new(components.n, components.e)?;
        let (p, q) = (Prime::new(components.p, components.dp)?, Prime::new(components.q, components.dq)?);
        let q_inverse = Padded::new(components.q_inverse, p.value.len)?;
        let d = Padded::new(components.d, public.signature_len())?;
        let key = Self { public, p, q, q_inverse, d };
        require(reveal(key.is_consistent()?), Error::InvalidKey)?;
        Ok(key)
    }

    /// The secret numbers. `d` is as long as `n`, and the others as their primes.
    ///
    /// Label: tested.
    pub fn components(&self) -> Components<'_> {
        Components {
            n: self.public.n(),
            e: self.public.e(),
            d: self.d.as_bytes(),
            p: self.p.value.as_bytes(),
            q: self.q.value.as_bytes(),
            dp: self.p.exponent.as_bytes(),
            dq: self.q.exponent.as_bytes(),
            q_inverse: self.q_inverse.as_bytes(),
        }
    }

    /// The key that verifies.
    ///
    /// Label: tested.
    pub fn public_key(&self) -> &PublicKey {
        &self.public
    }

    /// Writes a signature to `out`, of [`PublicKey::signature_len`] bytes. Each one is blinded with fresh randomness,
    /// and verified before it is written.
    ///
    /// Fails with [`Error::InvalidLength`] for another length or a salt that does not fit, [`Error::Unsupported`] if
    /// the hash is not SHA-2, [`Error::NoRandomness`] or [`Error::Fault`]. It then writes nothing.
    ///
    /// Label: tested, on the proved kernels of big numbers and its hash.
    pub fn sign(&self, pss: Pss, message: &[u8], out: &mut [u8]) -> Result<(), Error> {
        self.sign_digest(pss, hash::digest(pss.hash, message).as_ref(), out)
    }

    /// As [`PrivateKey::sign`], given the message's digest. Another length gives [`Error::InvalidLength`].
    ///
    /// Label: tested, on the proved kernels of big numbers and its hash.
    pub fn sign_digest(&self, pss: Pss, digest: &[u8], out: &mut [u8]) -> Result<(), Error> {
        let padding = pss.padding(self.public.bits(), digest)?;
        require(out.len() == self.public.signature_len(), Error::InvalidLength)?;
        let mut buffer = Secret::<[u8; MAX_LEN]>::zero();
        let bytes = &mut buffer[..out.len()];
        padding.encode(bytes)?;
        let encoded = Number::from_be_bytes(bytes)?;

        let blind = &mut bytes[..self.p.value.len.max(self.q.value.len)];
        random::fill(blind)?;
        let _fits = self.root(&encoded, &Number::from_be_bytes(blind)?)?.to_be_bytes(bytes);

        // A signature that is wrong modulo one prime would give away the other.
        require(reveal(self.public.raise(bytes)?.equals(&encoded)), Error::Fault)?;
        out.copy_from_slice(bytes);
        Ok(())
    }

    /// m^d mod n. Modulo each prime, with v = m r^(e-1), that is (v r)^(d-1) v. So the secret exponent meets only
    /// m r^e, which is random, and r needs no inverse.
    fn root(&self, m: &Number, r: &Number) -> Result<Number, Error> {
        let (p, q) = (&self.p.modulus, &self.q.modulus);
        let e_less_one = Number::from(self.public.exponent() - 1);
        let (v_p, v_q) = (blinded(p, m, r, &e_less_one), blinded(q, m, r, &e_less_one));
        let powers = big::pow_pair([
            (p, &p.leave(&p.mul(&v_p, &p.enter(r))), &self.p.exponent_less_one()?),
            (q, &q.leave(&q.mul(&v_q, &q.enter(r))), &self.q.exponent_less_one()?),
        ]);
        let root_p = p.mul(&p.enter(&powers[0]), &v_p);
        let root_q = q.leave(&q.mul(&q.enter(&powers[1]), &v_q));

        // Garner's formula.
        let h = p.mul(&p.sub(&root_p, &p.enter(&root_q)), &p.enter(&self.q_inverse.number()?));
        Ok(p.leave(&h).mul(&q.number())?.add(&root_q).0)
    }

    fn is_consistent(&self) -> Result<Choice, Error> {
        let (p, q, n) = (&self.p.modulus, self.q.modulus.number(), self.public.n.number());
        let (d, e, q_inverse) = (self.d.number()?, self.public.exponent().into(), self.q_inverse.number()?);
        let mut valid = p.number().mul(&q)?.equals(&n) & d.is_below(&n) & q_inverse.is_below(&p.number());
        valid &= p.leave(&p.mul(&p.enter(&q), &p.enter(&q_inverse))).equals(&1.into());

        // A composite factor, or an exponent that is wrong modulo p - 1, all but surely fails on one number.
        let trial = Number::from(3);
        for Prime { modulus, exponent, .. } in [&self.p, &self.q] {
            let (is_odd, exponent) = (exponent.is_odd(), exponent.number()?);
            let root = modulus.pow(&trial, &exponent);
            valid &= is_odd & exponent.is_below(&modulus.number());
            valid &= modulus.pow_vartime(&root, &e).equals(&trial) & modulus.pow(&trial, &d).equals(&root);
        }
        Ok(valid)
    }

    fn bits(&self) -> usize {
        self.public.bits()
    }
}

secret::opaque_debug!(PrivateKey, bits);

/// m r^(e-1).
fn blinded(prime: &Modulus, m: &Number, r: &Number, e_less_one: &Number) -> Residue {
    prime.mul(&prime.enter(m), &prime.enter(&prime.pow_vartime(r, e_less_one)))
}

/// A factor of the modulus, and its private exponent.
#[derive(Clone)]
struct Prime {
    modulus: Modulus,
    value: Padded,
    exponent: Padded,
}

impl Prime {
    fn new(value: &[u8], exponent: &[u8]) -> Result<Self, Error> {
        let modulus = Number::from_be_bytes(value).and_then(|number| Modulus::new(&number));
        let modulus = modulus.map_err(|_| Error::InvalidKey)?;
        require((MIN_PRIME_BITS..=8 * MAX_LEN).contains(&modulus.bits()), Error::InvalidKey)?;
        let len = modulus.bits().div_ceil(8);
        Ok(Self { modulus, value: Padded::new(value, len)?, exponent: Padded::new(exponent, len)? })
    }

    /// The exponent is odd, so nothing is borrowed.
    fn exponent_less_one(&self) -> Result<Number, Error> {
        Ok(self.exponent.number()?.sub(&1.into()).0)
    }
}

/// A secret number in a public number of bytes, so that its own length does not show in the time of signing.
#[derive(Clone)]
struct Padded {
    bytes: Secret<[u8; MAX_LEN]>,
    len: usize,
}

impl Padded {
    fn new(number: &[u8], len: usize) -> Result<Self, Error> {
        let (excess, number) = number.split_at(number.len().saturating_sub(len));
        require(reveal(excess.iter().fold(0, |all, byte| all | byte).ct_eq(&0)), Error::InvalidKey)?;
        let mut padded = Self { bytes: Secret::zero(), len };
        padded.bytes[len - number.len()..len].copy_from_slice(number);
        Ok(padded)
    }

    fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    fn is_odd(&self) -> Choice {
        (self.bytes[self.len - 1] & 1).ct_eq(&1)
    }

    fn number(&self) -> Result<Number, Error> {
        Number::from_be_bytes(self.as_bytes())
    }
}

#[cfg(all(test, feature = "key-files"))]
#[test]
fn a_faulty_signature_is_withheld() {
    let file = std::process::Command::new("openssl").args(["genrsa", "2048"]).output().unwrap().stdout;
    let Ok(crate::keys::PrivateKey::Rsa(key)) = crate::keys::PrivateKey::decode(&file) else {
        panic!("no key")
    };
    let parts: [fn(&mut PrivateKey) -> &mut Padded; 3] =
        [|key| &mut key.p.exponent, |key| &mut key.q.exponent, |key| &mut key.q_inverse];
    for part in parts {
        let (pss, mut faulty, mut out) = (Pss::new(hash::Algorithm::Sha256), key.clone(), [0; 256]);
        part(&mut faulty).bytes[50] ^= 4;
        assert_eq!(faulty.sign(pss, b"", &mut out), Err(Error::Fault));
        assert_eq!(out, [0; 256]);
        assert_eq!(key.sign(pss, b"", &mut out), Ok(()));
    }
}
