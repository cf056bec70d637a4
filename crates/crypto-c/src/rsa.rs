//! RSA-PSS, on the keys of `keys.rs`.

use std::ffi::c_int;
use std::ptr::null;

use library::hash;
use library::keys::{PrivateKey, PublicKey};
use library::rsa::{self, Components, Pss, Salt};

use crate::buffers::{Output, input};
use crate::hash::algorithm;
use crate::keys::{Private, Public, with_private};
use crate::status::{Failure, Result, require, scrubbed, status};

/// The stack that is wiped after a key is checked.
const LOAD_DEPTH: usize = 164 << 10;

#[repr(C)]
struct Integer {
    bytes: *const u8,
    len: usize,
}

/// `limbsmith_rsa_components`.
type Integers = [Integer; 8];

/// Points to numbers that a key holds. The rest are empty.
unsafe fn lend(out: *mut Integers, numbers: &[&[u8]]) -> Result {
    require(!out.is_null() && out.is_aligned(), Failure::Argument)?;
    out.write(std::array::from_fn(|index| match numbers.get(index) {
        Some(number) => Integer { bytes: number.as_ptr(), len: number.len() },
        None => Integer { bytes: null(), len: 0 },
    }));
    Ok(())
}

fn pss(hash: c_int, salt: c_int) -> Result<Pss> {
    let salt = match salt {
        -1 => Salt::Digest,
        -2 => Salt::Any,
        -3 => Salt::Longest,
        len => Salt::Len(len.try_into().map_err(|_| Failure::Length)?),
    };
    Ok(Pss::new(algorithm(hash)?).with_salt(salt))
}

unsafe fn public<'a>(key: *const Public) -> Result<&'a rsa::PublicKey> {
    let PublicKey::Rsa(key) = Public::get(key)? else { return Err(Failure::Key) };
    Ok(key)
}

/// The signature passes through a buffer, so `out` may overlap the digest.
unsafe fn sign(key: &PrivateKey, out: *mut u8, out_len: usize, digest: &[u8], pss: Pss) -> Result {
    let PrivateKey::Rsa(key) = key else { return Err(Failure::Key) };
    let (out, mut buffer) = (Output::new(out, out_len)?, [0; rsa::MAX_LEN]);
    let signature = buffer.get_mut(..out_len).ok_or(Failure::Length)?;
    key.sign_digest(pss, digest, signature)?;
    out.write(signature)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_rsa_private_key_init(key: *mut Private, components: *const Integers) -> c_int {
    let arguments = || {
        require(!components.is_null() && components.is_aligned(), Failure::Argument)?;
        let [n, e, d, p, q, dp, dq, q_inverse] =
            (*components).each_ref().map(|one| input(one.bytes, one.len));
        Ok(Components { n: n?, e: e?, d: d?, p: p?, q: q?, dp: dp?, dq: dq?, q_inverse: q_inverse? })
    };
    let make = |components| rsa::PrivateKey::new(&components).map(PrivateKey::Rsa);
    scrubbed::<LOAD_DEPTH>(|| Private::init_large(key, arguments, make))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_rsa_public_key_init(
    key: *mut Public,
    n: *const u8,
    n_len: usize,
    e: *const u8,
    e_len: usize,
) -> c_int {
    status(|| {
        Public::init(key, || Ok(PublicKey::Rsa(rsa::PublicKey::new(input(n, n_len)?, input(e, e_len)?)?)))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_rsa_private_key_components(key: *const Private, out: *mut Integers) -> c_int {
    status(|| {
        let PrivateKey::Rsa(key) = Private::get(key)? else { return Err(Failure::Key) };
        let Components { n, e, d, p, q, dp, dq, q_inverse } = key.components();
        lend(out, &[n, e, d, p, q, dp, dq, q_inverse])
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_rsa_public_key_components(key: *const Public, out: *mut Integers) -> c_int {
    status(|| public(key).and_then(|key| lend(out, &[key.n(), key.e()])))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_rsa_signature_len(key: *const Public) -> usize {
    public(key).map_or(0, rsa::PublicKey::signature_len)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_rsa_pss_sign(
    key: *const Private,
    out: *mut u8,
    out_len: usize,
    msg: *const u8,
    len: usize,
    hash: c_int,
    salt: c_int,
) -> c_int {
    with_private(key, |key| {
        sign(key, out, out_len, hash::digest(algorithm(hash)?, input(msg, len)?).as_ref(), pss(hash, salt)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_rsa_pss_sign_digest(
    key: *const Private,
    out: *mut u8,
    out_len: usize,
    digest: *const u8,
    digest_len: usize,
    hash: c_int,
    salt: c_int,
) -> c_int {
    with_private(key, |key| sign(key, out, out_len, input(digest, digest_len)?, pss(hash, salt)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_rsa_pss_verify(
    key: *const Public,
    signature: *const u8,
    signature_len: usize,
    msg: *const u8,
    len: usize,
    hash: c_int,
    salt: c_int,
) -> c_int {
    status(|| {
        Ok(public(key)?.verify(pss(hash, salt)?, input(msg, len)?, input(signature, signature_len)?)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_rsa_pss_verify_digest(
    key: *const Public,
    signature: *const u8,
    signature_len: usize,
    digest: *const u8,
    digest_len: usize,
    hash: c_int,
    salt: c_int,
) -> c_int {
    status(|| {
        let (digest, signature) = (input(digest, digest_len)?, input(signature, signature_len)?);
        Ok(public(key)?.verify_digest(pss(hash, salt)?, digest, signature)?)
    })
}
