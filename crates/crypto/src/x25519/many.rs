//! X25519 on eight pairs of keys at once. The rounds are a proved program, and what surrounds them is written here.

use super::{LEN, PrivateKey, PublicKey, SharedSecret, multiply};
use crate::Error;
use crate::provider::{Choice, Path, choice};
use crate::secret::Secret;

/// How many pairs share an inversion.
const GROUP: usize = 8;
/// Fewer pairs than this are faster one after another.
const FEWEST: usize = 3;

type Results = [[u8; LEN]; GROUP];
/// At most `GROUP` pairs.
type Group<'a> = [(&'a PrivateKey, &'a PublicKey)];
type Ladder = unsafe fn(&mut Results, &Group<'_>);

pub(crate) struct Kernels {
    lanes: Option<Ladder>,
}

macro_rules! path {
    (x25519_many, serial) => {
        Path { name: "serial", needs: &[], kernels: Kernels { lanes: None } }
    };
    (x25519_many, $path:ident) => {{
        use crate::generated::curve25519_many::$path::{NAME, NEEDS, load, store};
        use crate::generated::x25519_many::$path::rounds;
        let ladder: Ladder = |out, group| {
            // SAFETY: the caller vouches for the features.
            unsafe { lanes::ladder(out, group, load, rounds, store) }
        };
        Path { name: NAME, needs: &[NEEDS], kernels: Kernels { lanes: Some(ladder) } }
    }};
}

pub(crate) static X25519_MANY: Choice<Kernels> =
    choice!(path!(x25519_many), x86_64: [ifma, avx2], neon: [], otherwise: serial);

/// What [`PrivateKey::agree`] gives for each pair, in order. A failure does not bear on the other pairs.
///
/// Pairs are taken eight at a time, and share the lanes of vectors and one inversion.
///
/// Label: tested, on the proved kernels of its curve.
pub fn agree_many<'a>(
    pairs: impl IntoIterator<Item = (&'a PrivateKey, &'a PublicKey)>,
) -> impl Iterator<Item = Result<SharedSecret, Error>> {
    let (mut pairs, mut results, mut ready) = (pairs.into_iter().fuse(), Secret::zero(), 0..0);
    core::iter::from_fn(move || {
        if ready.start == ready.end {
            let (mut group, mut count) = ([pairs.next()?; GROUP], 1);
            for pair in pairs.by_ref().take(GROUP - 1) {
                group[count] = pair;
                count += 1;
            }
            compute(&mut results, &group[..count]);
            ready = 0..count;
        }
        ready.next().map(|lane| SharedSecret::unless_zero(&results[lane]))
    })
}

fn compute(results: &mut Results, group: &Group<'_>) {
    match X25519_MANY.kernels().lanes {
        // SAFETY: the provider gives only what the processor can run.
        Some(ladder) if group.len() >= FEWEST => unsafe { ladder(results, group) },
        _ => {
            for (out, (key, peer)) in results.iter_mut().zip(group) {
                multiply(out, key.as_bytes(), peer.as_bytes());
            }
        }
    }
}

crate::cpu::x86_64! { mod lanes; }
