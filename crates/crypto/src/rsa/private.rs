//! Private keys, and signing by the Chinese remainder theorem.
//!
//! The primes' lengths in bits are public. So are two verdicts: that a key is valid, and that a signature is right.
//!
//! An exponentiation takes over 100 KB of stack and every number 2 KB more. So steps run in frames of their own, and
//! few numbers are alive around one.

use subtle::ConstantTimeEq;

use super::{MAX_LEN, Pss, PublicKey, Usage};
use crate::big::{self, Choice, Modulus, Number, Residue};
use crate::error::require;
use crate::scratch::in_own_frame;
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
        Self::check(components)?;
        Self::assemble(components, Usage::Any)
    }

    /// Checks only the lengths. Nothing may sign with the result unless [`PrivateKey::check`] has passed.
    #[inline(never)]
    pub(crate) fn assemble(components: &Components<'_>, usage: Usage) -> Result<Self, Error> {
        let public = PublicKey { usage, ..PublicKey::new(components.n, components.e)? };
        let (p, q) = (Prime::new(components.p, components.dp)?, Prime::new(components.q, components.dq)?);
        let q_inverse = Padded::new(components.q_inverse, p.value.len)?;
        let d = Padded::new(components.d, public.signature_len())?;
        Ok(Self { public, p, q, q_inverse, d })
    }

    #[inline(never)]
    pub(crate) fn check(components: &Components<'_>) -> Result<(), Error> {
        let fit = in_own_frame(|| {
            Self::assemble(components, Usage::Any).as_ref().map_err(|&error| error)?.numbers_fit()
        })?;
        let &Components { e, d, p, q, dp, dq, .. } = components;
        require(reveal((fit & undoes(p, dp, d, e) & undoes(q, dq, d, e)).0), Error::InvalidKey)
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
        let padding = pss.padding(&self.public, digest)?;
        require(out.len() == self.public.signature_len(), Error::InvalidLength)?;
        let mut buffers = Secret::<[[u8; MAX_LEN]; 2]>::zero();
        let [encoded, bytes] = buffers.each_mut().map(|buffer| &mut buffer[..out.len()]);
        in_own_frame(|| padding.encode(encoded))?;
        self.root(encoded, bytes)?;

        // A signature that is wrong modulo one prime would give away the other.
        require(
            reveal(in_own_frame(|| self.public.raise(bytes).equals(&Number::read(encoded))).0),
            Error::Fault,
        )?;
        out.copy_from_slice(bytes);
        Ok(())
    }

    /// Writes m^d mod n. Modulo each prime, with v = m r^(e-1), that is (v r)^(d-1) v. So the secret exponent meets only
    /// m r^e, which is random, and r needs no inverse. `out` holds r meanwhile.
    #[inline(never)]
    fn root(&self, m: &[u8], out: &mut [u8]) -> Result<(), Error> {
        let r_len = self.p.value.len.max(self.q.value.len);
        random::fill(&mut out[..r_len])?;
        let (p, q, r, e) = (&self.p.modulus, &self.q.modulus, &out[..r_len], self.public.exponent());
        let v_p = blinded(p, m, r, e);
        let v_q = blinded(q, m, r, e);
        in_own_frame(|| {
            let times_r = |prime: &Modulus, v| {
                in_own_frame(|| prime.leave(&prime.mul(v, &prime.enter(&Number::read(&out[..r_len])))))
            };
            let mut x_p = times_r(p, &v_p);
            let mut x_q = times_r(q, &v_q);
            big::raise_pair(
                [&mut x_p, &mut x_q],
                [p, q],
                [&self.p.exponent_less_one(), &self.q.exponent_less_one()],
            );
            in_own_frame(|| {
                self.join(&p.mul(&p.enter(&x_p), &v_p), &q.leave(&q.mul(&q.enter(&x_q), &v_q)), out)
            })
        })
    }

    /// Garner's formula.
    fn join(&self, root_p: &Residue, root_q: &Number, out: &mut [u8]) -> Result<(), Error> {
        let p = &self.p.modulus;
        let h = p.mul(&p.sub(root_p, &p.enter(root_q)), &p.enter(&self.q_inverse.number()));
        let _fits = p.leave(&h).mul(&self.q.modulus.number())?.add(root_q).0.to_be_bytes(out);
        Ok(())
    }

    /// The checks that take no exponentiation.
    fn numbers_fit(&self) -> Result<Choice, Error> {
        let (p, q, n) = (&self.p.modulus, self.q.modulus.number(), self.public.n.number());
        let (d, q_inverse) = (self.d.number(), self.q_inverse.number());
        let mut valid = p.number().mul(&q)?.equals(&n) & d.is_below(&n) & q_inverse.is_below(&p.number());
        valid = valid & p.leave(&p.mul(&p.enter(&q), &p.enter(&q_inverse))).equals(&1.into());
        for Prime { modulus, exponent, .. } in [&self.p, &self.q] {
            valid = valid & exponent.is_odd() & exponent.number().is_below(&modulus.number());
        }
        Ok(valid)
    }

    fn bits(&self) -> usize {
        self.public.bits()
    }
}

secret::opaque_debug!(PrivateKey, bits);

/// Whether `exponent` and `d` each undo `e` on a trial number, for the parts of a key that could be assembled. A
/// composite factor, or an exponent that is wrong modulo p - 1, all but surely fails on one number.
#[inline(never)]
fn undoes(prime: &[u8], exponent: &[u8], d: &[u8], e: &[u8]) -> Choice {
    // Any bytes before these are zeros.
    let number = |bytes: &[u8]| Number::read(&bytes[bytes.len().saturating_sub(MAX_LEN)..]);
    let prime = in_own_frame(|| Modulus::new(&number(prime)).expect("it is odd"));
    let trial = Number::read(&[3]);
    let root = in_own_frame(|| prime.pow(&trial, &number(exponent)));
    in_own_frame(|| prime.pow_vartime(&root, &number(e)).equals(&trial))
        & in_own_frame(|| prime.pow(&trial, &number(d)).equals(&root))
}

/// m r^(e-1).
#[inline(never)]
fn blinded(prime: &Modulus, m: &[u8], r: &[u8], e: u64) -> Residue {
    let power = prime.pow_vartime(&Number::read(r), &Number::read(&(e - 1).to_be_bytes()));
    in_own_frame(|| prime.mul(&prime.enter(&Number::read(m)), &prime.enter(&power)))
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
    #[inline(never)]
    fn exponent_less_one(&self) -> Number {
        self.exponent.number().sub(&1.into()).0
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
        Choice((self.bytes[self.len - 1] & 1).ct_eq(&1))
    }

    fn number(&self) -> Number {
        Number::read(self.as_bytes())
    }
}

#[cfg(all(test, feature = "key-files"))]
mod tests {
    use super::*;

    type Part = fn(&mut PrivateKey) -> &mut Padded;
    const EXPONENTS: [Part; 2] = [|key| &mut key.p.exponent, |key| &mut key.q.exponent];

    fn new_key() -> PrivateKey {
        let file = std::process::Command::new("openssl").args(["genrsa", "2048"]).output().unwrap().stdout;
        let Ok(crate::keys::PrivateKey::Rsa(key)) = crate::keys::PrivateKey::decode(&file) else {
            panic!("no key")
        };
        key
    }

    fn damaged(key: &PrivateKey, part: Part) -> PrivateKey {
        let mut faulty = key.clone();
        part(&mut faulty).bytes[50] ^= 4;
        faulty
    }

    #[test]
    fn a_faulty_signature_is_withheld() {
        let (key, pss) = (new_key(), Pss::new(hash::Algorithm::Sha256));
        for part in [EXPONENTS[0], EXPONENTS[1], |key| &mut key.q_inverse] {
            let mut out = [0; 256];
            assert_eq!(damaged(&key, part).sign(pss, b"", &mut out), Err(Error::Fault));
            assert_eq!(out, [0; 256]);
            assert_eq!(key.sign(pss, b"", &mut out), Ok(()));
        }
    }

    /// Only the right exponent cancels r. So a wrong one shows whether a fresh r reaches it.
    #[test]
    fn each_secret_exponent_meets_a_freshly_blinded_base() {
        let root = |key: &PrivateKey| {
            let mut out = [0; 256];
            key.root(&[7; 256], &mut out).unwrap();
            out
        };
        let key = new_key();
        assert_eq!(root(&key), root(&key));
        for faulty in EXPONENTS.map(|part| damaged(&key, part)) {
            assert_ne!(root(&faulty), root(&faulty));
        }
    }
}
