//! Hashes and HMAC.

use graviola::hashing::{self, Hash, hmac::Hmac};
use limbsmith_crypto::hash::{self, Algorithm};
use limbsmith_crypto::hmac;
use limbsmith_crypto::provider::Primitive;

use crate::foreign::{openssl_hash, openssl_hmac, sodium_blake2b};
use crate::row::{KEY, Row, put};

/// How many messages the rows of [`many`] hash at once.
pub const MESSAGES: usize = 16;

/// Adds a peer with ring's interface.
macro_rules! digest {
    ($library:ident, $algorithm:ident) => {
        |data: &mut [u8], out: &mut [u8]| {
            put(out, $library::digest::digest(&$library::digest::$algorithm, data))
        }
    };
}

macro_rules! sign {
    ($library:ident, $algorithm:ident) => {{
        let key = $library::hmac::Key::new($library::hmac::$algorithm, &KEY);
        move |data, out| put(out, $library::hmac::sign(&key, data))
    }};
}

macro_rules! libcrux_blake2 {
    ($builder:ident, $len:literal) => {
        |data, out| {
            let mut state = libcrux_blake2::$builder::new_unkeyed().build_const_digest_len::<$len>();
            state.update(data).unwrap();
            state.finalize(out.first_chunk_mut().unwrap())
        }
    };
}

fn graviola<H: Hash>(data: &mut [u8], out: &mut [u8]) {
    put(out, H::hash(data));
}

fn graviola_hmac<H: Hash + Clone>() -> impl FnMut(&mut [u8], &mut [u8]) {
    let keyed = Hmac::<H>::new(KEY);
    move |data, out| {
        let mut mac = keyed.clone();
        mac.update(data);
        put(out, mac.finish());
    }
}

fn our_hmac(algorithm: Algorithm) -> impl FnMut(&mut [u8], &mut [u8]) {
    let key = hmac::Key::new(algorithm, &KEY);
    move |data, out| put(out, key.sign(data))
}

pub fn rows() -> Vec<Row> {
    vec![
        Row::new("sha-224", Primitive::Sha256, |data, out| put(out, hash::sha224(data)))
            .with("aws-lc", digest!(aws_lc_rs, SHA224))
            .with("openssl", openssl_hash(c"SHA224"))
            .with("libcrux", |data, out| put(out, libcrux_sha2::sha224(data))),
        Row::new("sha-256", Primitive::Sha256, |data, out| put(out, hash::sha256(data)))
            .with("aws-lc", digest!(aws_lc_rs, SHA256))
            .with("ring", digest!(ring, SHA256))
            .with("openssl", openssl_hash(c"SHA256"))
            .with("graviola", graviola::<hashing::Sha256>)
            .with("libcrux", |data, out| put(out, libcrux_sha2::sha256(data))),
        Row::new("sha-384", Primitive::Sha512, |data, out| put(out, hash::sha384(data)))
            .with("aws-lc", digest!(aws_lc_rs, SHA384))
            .with("ring", digest!(ring, SHA384))
            .with("openssl", openssl_hash(c"SHA384"))
            .with("graviola", graviola::<hashing::Sha384>)
            .with("libcrux", |data, out| put(out, libcrux_sha2::sha384(data))),
        Row::new("sha-512", Primitive::Sha512, |data, out| put(out, hash::sha512(data)))
            .with("aws-lc", digest!(aws_lc_rs, SHA512))
            .with("ring", digest!(ring, SHA512))
            .with("openssl", openssl_hash(c"SHA512"))
            .with("graviola", graviola::<hashing::Sha512>)
            .with("libcrux", |data, out| put(out, libcrux_sha2::sha512(data))),
        Row::new("blake2b", Primitive::Blake2b, |data, out| {
            hash::blake2b(&mut out[..64], data, &[]).unwrap()
        })
        .with("blake2b_simd", |data, out| put(out, blake2b_simd::blake2b(data)))
        .with("openssl", openssl_hash(c"BLAKE2B-512"))
        .with("libsodium", sodium_blake2b)
        .with("libcrux", libcrux_blake2!(Blake2bBuilder, 64)),
        Row::new("blake2s", Primitive::Blake2s, |data, out| {
            hash::blake2s(&mut out[..32], data, &[]).unwrap()
        })
        .with("blake2s_simd", |data, out| put(out, blake2s_simd::blake2s(data)))
        .with("openssl", openssl_hash(c"BLAKE2S-256"))
        .with("libcrux", libcrux_blake2!(Blake2sBuilder, 32)),
        Row::new("hmac-sha-256", Primitive::Sha256, our_hmac(Algorithm::Sha256))
            .with("aws-lc", sign!(aws_lc_rs, HMAC_SHA256))
            .with("ring", sign!(ring, HMAC_SHA256))
            .with("openssl", openssl_hmac(c"SHA256"))
            .with("graviola", graviola_hmac::<hashing::Sha256>())
            .with("libcrux", |data, out| {
                libcrux_hmac::hmac_sha2_256(out.first_chunk_mut().unwrap(), &KEY, data)
            }),
    ]
}

/// Cuts the data into messages, and hashes one after another.
fn in_turn(len: usize, mut hash: impl FnMut(&mut [u8], &mut [u8])) -> impl FnMut(&mut [u8], &mut [u8]) {
    move |data, out| {
        let messages = data.chunks_mut(data.len() / MESSAGES);
        messages.zip(out.chunks_mut(len)).for_each(|(message, out)| hash(message, out));
    }
}

fn at_once(algorithm: Algorithm, len: usize) -> impl FnMut(&mut [u8], &mut [u8]) {
    move |data, out| {
        hash::digest_many(algorithm, data.chunks(data.len() / MESSAGES), &mut out[..MESSAGES * len]).unwrap()
    }
}

macro_rules! blake2_many {
    ($library:ident, $len:literal) => {
        |data, out| {
            let (params, size) = ($library::Params::new(), data.len() / MESSAGES);
            let job = |index| $library::many::HashManyJob::new(&params, &data[index * size..][..size]);
            let mut jobs: [_; MESSAGES] = std::array::from_fn(job);
            $library::many::hash_many(&mut jobs);
            jobs.iter().zip(out.chunks_mut($len)).for_each(|(job, out)| put(out, job.to_hash()));
        }
    };
}

/// Of the peers, only the BLAKE2 crates take several messages at once.
pub fn many() -> Vec<Row> {
    vec![
        Row::new("sha-256-many", Primitive::Sha256Many, at_once(Algorithm::Sha256, 32))
            .with("aws-lc", in_turn(32, digest!(aws_lc_rs, SHA256)))
            .with("openssl", in_turn(32, openssl_hash(c"SHA256")))
            .with("graviola", in_turn(32, graviola::<hashing::Sha256>)),
        Row::new("sha-512-many", Primitive::Sha512Many, at_once(Algorithm::Sha512, 64))
            .with("aws-lc", in_turn(64, digest!(aws_lc_rs, SHA512)))
            .with("openssl", in_turn(64, openssl_hash(c"SHA512")))
            .with("graviola", in_turn(64, graviola::<hashing::Sha512>)),
        Row::new("blake2b-many", Primitive::Blake2bMany, at_once(Algorithm::Blake2b, 64))
            .with("blake2b_simd", blake2_many!(blake2b_simd, 64)),
        Row::new("blake2s-many", Primitive::Blake2sMany, at_once(Algorithm::Blake2s, 32))
            .with("blake2s_simd", blake2_many!(blake2s_simd, 32)),
    ]
}
