//! Hashes.

use std::ffi::{c_char, c_int};

use library::hash::{self, Algorithm, Hasher};

use crate::buffers::{Output, input};
use crate::names::Numbers;
use crate::status::{Failure, Result, or_abort, require, scrubbed, status};

type Context = crate::context::Context<Hasher, 64, 1>;

const NUMBERS: Numbers<Algorithm, { Algorithm::ALL.len() }> = Numbers([
    (1, Algorithm::Sha224),
    (2, Algorithm::Sha256),
    (3, Algorithm::Sha384),
    (4, Algorithm::Sha512),
    (5, Algorithm::Blake2b),
    (6, Algorithm::Blake2s),
]);

pub fn algorithm(number: c_int) -> Result<Algorithm> {
    NUMBERS.algorithm(number)
}

#[inline(always)]
unsafe fn sha2<const N: usize>(function: fn(&[u8]) -> [u8; N], out: *mut u8, msg: *const u8, len: usize) {
    or_abort(|| Output::new(out, N)?.write(&function(input(msg, len)?)));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_sha224(out: *mut u8, msg: *const u8, len: usize) {
    sha2(hash::sha224, out, msg, len);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_sha256(out: *mut u8, msg: *const u8, len: usize) {
    sha2(hash::sha256, out, msg, len);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_sha384(out: *mut u8, msg: *const u8, len: usize) {
    sha2(hash::sha384, out, msg, len);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_sha512(out: *mut u8, msg: *const u8, len: usize) {
    sha2(hash::sha512, out, msg, len);
}

/// The digest passes through the stack, as `out` may be an input.
#[inline(always)]
unsafe fn blake2(out: *mut u8, out_len: usize, function: impl FnOnce(&mut [u8]) -> Result) -> c_int {
    status(|| {
        let mut room = [0; 64];
        let digest = room.get_mut(..out_len).ok_or(Failure::Length)?;
        let out = Output::new(out, out_len)?;
        function(digest)?;
        let written = out.write(digest);
        zeroize::zeroize_bytes(&mut room);
        written
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_blake2b(
    out: *mut u8,
    out_len: usize,
    msg: *const u8,
    len: usize,
    key: *const u8,
    key_len: usize,
) -> c_int {
    blake2(out, out_len, |digest| Ok(hash::blake2b(digest, input(msg, len)?, input(key, key_len)?)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_blake2s(
    out: *mut u8,
    out_len: usize,
    msg: *const u8,
    len: usize,
    key: *const u8,
    key_len: usize,
) -> c_int {
    blake2(out, out_len, |digest| Ok(hash::blake2s(digest, input(msg, len)?, input(key, key_len)?)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hash_by_name(hash: *mut c_int, name: *const c_char) -> c_int {
    status(|| NUMBERS.by_name(hash, name))
}

#[unsafe(no_mangle)]
extern "C" fn limbsmith_hash_len(hash: c_int) -> usize {
    algorithm(hash).map_or(0, Algorithm::output_len)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hash(
    out: *mut u8,
    out_len: usize,
    msg: *const u8,
    len: usize,
    hash: c_int,
) -> c_int {
    status(|| Output::new(out, out_len)?.write(hash::digest(algorithm(hash)?, input(msg, len)?).as_ref()))
}

unsafe fn many(hasher: &Hasher, out: Output, msgs: &[*const u8], lens: &[usize]) -> Result {
    out.apart_from(msgs)?;
    out.apart_from(lens)?;
    let messages = msgs.iter().zip(lens).map(|(&msg, &len)| input(msg, len));
    messages.clone().try_for_each(|message| out.apart_from(message?))?;
    Ok(hasher.finish_many(messages.map(|message| message.expect("each was checked")), out.into_slice())?)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hash_many(
    out: *mut u8,
    out_len: usize,
    msgs: *const *const u8,
    lens: *const usize,
    count: usize,
    hash: c_int,
) -> c_int {
    status(|| {
        many(
            &Hasher::new(algorithm(hash)?),
            Output::new(out, out_len)?,
            input(msgs, count)?,
            input(lens, count)?,
        )
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hash_init(ctx: *mut Context, hash: c_int) -> c_int {
    status(|| Context::init(ctx, || Ok(Hasher::new(algorithm(hash)?))))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hash_init_keyed(
    ctx: *mut Context,
    out_len: usize,
    key: *const u8,
    key_len: usize,
    hash: c_int,
) -> c_int {
    scrubbed::<4096>(|| {
        Context::init(ctx, || Ok(Hasher::keyed(algorithm(hash)?, input(key, key_len)?, out_len)?))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hash_update(ctx: *mut Context, msg: *const u8, len: usize) -> c_int {
    status(|| Ok(Context::get_mut(ctx)?.update(input(msg, len)?)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hash_finish(ctx: *mut Context, out: *mut u8, out_len: usize) -> c_int {
    scrubbed::<4096>(|| {
        require(Context::get(ctx)?.output_len() == out_len, Failure::Length)?;
        Output::new(out, out_len)?.write(Context::take(ctx)?.finish().as_ref())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_hash_finish_many(
    ctx: *const Context,
    out: *mut u8,
    out_len: usize,
    msgs: *const *const u8,
    lens: *const usize,
    count: usize,
) -> c_int {
    scrubbed::<16384>(|| {
        many(Context::get(ctx)?, Output::new(out, out_len)?, input(msgs, count)?, input(lens, count)?)
    })
}
