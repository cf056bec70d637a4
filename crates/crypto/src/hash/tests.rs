//! What the public interface cannot reach: counters that are set by hand, and lanes that this processor lacks.

use std::cell::Cell;

use super::blake2::{Blake2b, Blake2s};
use super::many::{Lanes, run_on};
use super::stream::{Core, Stream};
use super::{Algorithm, AnyStream, Hasher};
use crate::Error;
use crate::provider::Primitive;

fn hasher_after(algorithm: Algorithm, done: u64) -> Hasher {
    let mut hasher = Hasher::new(algorithm);
    with_stream!(&mut hasher.stream, stream => stream.done = done);
    hasher
}

fn bytes(len: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(len as u64);
    Vec::from_iter((0..len).map(|_| rng.u8(..)))
}

#[test]
fn a_message_stops_at_the_limit() {
    for &algorithm in Algorithm::ALL {
        let is_short = matches!(algorithm, Algorithm::Sha224 | Algorithm::Sha256);
        let limit = if is_short { (1 << 61) - 1 } else { u64::MAX };
        let mut hasher = hasher_after(algorithm, limit - 255);
        let mut out = vec![0; 2 * algorithm.output_len()];
        assert_eq!(hasher.finish_many([&[7; 255][..], &[7; 256]], &mut out), Err(Error::TooLong));
        assert_eq!(hasher.finish_many([&[7; 255]; 2], &mut out), Ok(()));
        assert_eq!(hasher.update(&[7; 256]), Err(Error::TooLong));
        assert_eq!(hasher.update(&[7; 200]), Ok(()));
        assert_eq!(hasher.update(&[7; 56]), Err(Error::TooLong));
        assert_eq!(hasher.update(&[7; 55]), Ok(()));
        assert_eq!(hasher.update(&[7]), Err(Error::TooLong));
        assert_eq!(hasher.update(&[]), Ok(()));
        assert_eq!(hasher.finish().as_ref().repeat(2), out, "a refused piece is not added to {algorithm}");
    }
}

#[test]
fn blake2s_carries_its_counter_at_4_gib() {
    let done = (1 << 32) - 5 * 64;
    let messages = Vec::from_iter((1..700).step_by(21).chain([319, 320, 321, 384, 385]).map(bytes));
    // RFC 7693, section 3.3, with the whole counter set for each block.
    let expected = Vec::from_iter(messages.iter().flat_map(|message| {
        let (mut state, mut count) = (Blake2s::PLAIN, done);
        for piece in message.chunks(64) {
            let mut block = [0; 64];
            block[..piece.len()].copy_from_slice(piece);
            count += piece.len() as u64;
            let flag = if count == done + message.len() as u64 { !0 } else { 0 };
            state[8..].copy_from_slice(&[(count as u32).wrapping_sub(64), (count >> 32) as u32, flag, 0]);
            Blake2s::compress(&mut state, &block);
        }
        state.into_iter().take(8).flat_map(u32::to_le_bytes)
    }));
    for primitive in [Primitive::Blake2s, Primitive::Blake2sMany] {
        for path in primitive.paths().filter(|path| primitive.force(path).is_ok()) {
            let mut out = vec![0; expected.len()];
            hasher_after(Algorithm::Blake2s, done).finish_many(&messages, &mut out).unwrap();
            assert_eq!(out, expected, "{primitive} on {path}");
            for (message, expected) in messages.iter().zip(expected.chunks(32)) {
                let mut hasher = hasher_after(Algorithm::Blake2s, done);
                hasher.update(message).unwrap();
                assert_eq!(hasher.finish().as_ref(), expected, "{primitive} on {path}");
            }
        }
    }
}

thread_local! {
    static BLOCKS_IN_EACH_LANE: Cell<usize> = const { Cell::new(0) };
}

/// Any number of lanes, made of the path for one message.
fn imitation<const N: usize>() -> Lanes<u64> {
    Lanes {
        count: N,
        compress: |words, runs, len| {
            BLOCKS_IN_EACH_LANE.set(BLOCKS_IN_EACH_LANE.get() + len / 128);
            for lane in 0..N {
                let mut state = std::array::from_fn(|place| words[place * N + lane]);
                Blake2b::compress(&mut state, &runs[lane][..len]);
                state.iter().enumerate().for_each(|(place, &word)| words[place * N + lane] = word);
            }
        },
    }
}

#[test]
fn lanes_stay_full_at_every_width() {
    let mut rng = fastrand::Rng::with_seed(1);
    let messages = Vec::from_iter((0..300).map(|_| bytes(rng.usize(1..=20 * 128))));
    let blocks: usize = messages.iter().map(|message| message.len().div_ceil(128)).sum();
    let expected = Vec::from_iter(messages.iter().map(|message| super::digest(Algorithm::Blake2b, message)));
    for lanes in [imitation::<2>(), imitation::<4>(), imitation::<8>(), imitation::<16>()] {
        let mut out = vec![0; 64 * messages.len()];
        let mut jobs = messages.iter().map(Vec::as_slice).zip(out.chunks_mut(64));
        // SAFETY: the imitation runs what the provider chose.
        unsafe { run_on(&Stream::<Blake2b>::new(Blake2b::PLAIN, &[]), Some(&lanes), &mut jobs) }.unwrap();
        assert!(out.chunks(64).eq(expected.iter().map(AsRef::as_ref)), "{} lanes", lanes.count);
        // Lanes are idle only during the last messages, which have at most 20 blocks.
        let (taken, ideal) = (BLOCKS_IN_EACH_LANE.take(), blocks / lanes.count);
        assert!(taken.abs_diff(ideal) <= 20, "{} lanes took {taken} blocks, not {ideal}", lanes.count);
    }
}
