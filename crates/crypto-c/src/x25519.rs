//! X25519 and X448.

use std::ffi::c_int;

use library::{x448, x25519};

use crate::buffers::{Output, array, input};
use crate::status::{Failure, abort_on_failure, scrubbed};

/// The bytes of the stack that a ladder and its callers use.
const DEPTH: usize = 12 << 10;

macro_rules! curve {
    ($curve:ident, $agree:ident, $public_key:ident, $generate:ident) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $agree(out: *mut u8, scalar: *const u8, point: *const u8) -> c_int {
            scrubbed::<DEPTH>(|| {
                let out = Output::new(out, $curve::LEN)?;
                let key = $curve::PrivateKey::new(array::<{ $curve::LEN }>(scalar)?)?;
                let peer = $curve::PublicKey::new(array::<{ $curve::LEN }>(point)?)?;
                out.write(key.agree(&peer)?.as_bytes())
            })
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $public_key(out: *mut u8, scalar: *const u8) {
            abort_on_failure(scrubbed::<DEPTH>(|| {
                let key = $curve::PrivateKey::new(array::<{ $curve::LEN }>(scalar)?)?;
                Output::new(out, $curve::LEN)?.write(key.public_key().as_bytes())
            }));
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $generate(scalar: *mut u8) -> c_int {
            scrubbed::<DEPTH>(|| {
                Output::new(scalar, $curve::LEN)?.write($curve::PrivateKey::generate()?.as_bytes())
            })
        }
    };
}
curve!(x25519, limbsmith_x25519, limbsmith_x25519_public_key, limbsmith_x25519_generate);
curve!(x448, limbsmith_x448, limbsmith_x448_public_key, limbsmith_x448_generate);

#[unsafe(no_mangle)]
unsafe extern "C" fn limbsmith_x25519_many(
    out: *mut u8,
    scalars: *const u8,
    points: *const u8,
    count: usize,
) -> c_int {
    use x25519::{LEN, PrivateKey, PublicKey, agree_many};
    /// As many as the widest path has lanes.
    const GROUP: usize = 8;
    scrubbed::<{ 2 * DEPTH }>(|| {
        let len = count.checked_mul(LEN).ok_or(Failure::TooLong)?;
        let (out, scalars, points) = (Output::new(out, len)?, input(scalars, len)?, input(points, len)?);
        out.apart_from(scalars)?;
        out.apart_from(points)?;
        let inputs = scalars.chunks(GROUP * LEN).zip(points.chunks(GROUP * LEN));
        let mut verdict = Ok(());
        for (out, (scalars, points)) in out.into_slice().chunks_mut(GROUP * LEN).zip(inputs) {
            let mut pairs = [const { None }; GROUP];
            for (pair, (scalar, point)) in pairs.iter_mut().zip(scalars.chunks(LEN).zip(points.chunks(LEN))) {
                *pair = Some((PrivateKey::new(scalar)?, PublicKey::new(point)?));
            }
            let results = agree_many(pairs.iter().flatten().map(|(key, peer)| (key, peer)));
            for (out, result) in out.chunks_mut(LEN).zip(results) {
                out.copy_from_slice(result.as_ref().map_or(&[0; LEN], |shared| shared.as_bytes()));
                verdict = verdict.and(result.map(drop));
            }
        }
        Ok(verdict?)
    })
}
