//! NIST SP 800-38D, section 7, for nonces of 96 bits. The caller has checked the lengths.

use super::absorb_padded;
use crate::provider::{Choice, Path, choice};
use crate::secret::{Aligned, Secret};
use crate::{Error, Nonce, Tag, chunk};

type Block = [u8; 16];
/// The round keys, which end at a cache line, and then GHASH's table.
type Schedule = [u64; 216];
/// The next counter block, and then the hash so far.
type State = [u8; 32];
type Pass = unsafe fn(&mut State, &mut [Block], &Schedule);

/// The generated functions of one path, for one size of key.
pub(crate) struct Kernels {
    expand: unsafe fn(&mut Schedule, &[u8]),
    prepare: unsafe fn(&mut Schedule, &Block),
    ctr: unsafe fn(&mut Block, &mut [Block], &Schedule),
    ghash: unsafe fn(&mut Block, &[Block], &Schedule),
    /// Sealing and opening in one pass over the data.
    stitched: Option<(Pass, Pass)>,
}

/// The length of the array that a function fills.
const fn words<T, const N: usize>(_: unsafe fn(&mut [u64; N], &T)) -> usize {
    N
}

/// The length of the key that a pass reads.
#[allow(dead_code, reason = "only x86-64 has such passes")]
const fn key_words<const N: usize>(_: unsafe fn(&mut State, &mut [Block], &[u64; N])) -> usize {
    N
}

fn part<const N: usize>(schedule: &Schedule, start: usize) -> &[u64; N] {
    schedule[start..].first_chunk().expect("the schedule has room for each path")
}

fn part_mut<const N: usize>(schedule: &mut Schedule, start: usize) -> &mut [u64; N] {
    schedule[start..].first_chunk_mut().expect("the schedule has room for each path")
}

macro_rules! stitched {
    ($gcm:ident, portable) => {
        None
    };
    ($gcm:ident, $path:ident) => {{
        use crate::generated::$gcm::$path::{open, seal};
        assert!(key_words(seal) == words(expand) + words(prepare) && key_words(open) == key_words(seal));
        Some((
            // SAFETY: the caller vouches for the features.
            |state, data, schedule| unsafe { seal(state, data, part(schedule, KEYS)) },
            // SAFETY: the caller vouches for the features.
            |state, data, schedule| unsafe { open(state, data, part(schedule, KEYS)) },
        ))
    }};
}

macro_rules! kernels {
    ($aes:ident, $gcm:ident, $path:ident) => {{
        use crate::generated::ghash::$path::{prepare, update};
        use crate::generated::$aes::$path::{ctr, expand};
        const TABLE: usize = words(expand).next_multiple_of(8);
        const KEYS: usize = TABLE - words(expand);
        assert!(8 * (TABLE + words(prepare)) <= size_of::<Schedule>());
        #[allow(unused_unsafe, reason = "the portable functions are safe")]
        Kernels {
            expand: |schedule, key| {
                let key = key.try_into().expect("its length chose these kernels");
                // SAFETY: the caller vouches for the features.
                unsafe { expand(part_mut(schedule, KEYS), key) }
            },
            // SAFETY: the caller vouches for the features.
            prepare: |schedule, h| unsafe { prepare(part_mut(schedule, TABLE), h) },
            // SAFETY: the caller vouches for the features.
            ctr: |counter, data, schedule| unsafe { ctr(counter, data, part(schedule, KEYS)) },
            // SAFETY: the caller vouches for the features.
            ghash: |hash, data, schedule| unsafe { update(hash, data, part(schedule, TABLE)) },
            stitched: stitched!($gcm, $path),
        }
    }};
}

macro_rules! path {
    (gcm, portable) => {
        path!(portable: aes128, aes256, ghash)
    };
    (gcm, $path:ident) => {
        path!($path: aes128, aes256, ghash, gcm128, gcm256)
    };
    ($path:ident: $($algorithm:ident),*) => {
        Path {
            name: crate::generated::ghash::$path::NAME,
            needs: &[$(crate::generated::$algorithm::$path::NEEDS),*],
            kernels: [kernels!(aes128, gcm128, $path), kernels!(aes256, gcm256, $path)],
        }
    };
}

/// For keys of 16 bytes, and of 32.
pub(crate) static AES_GCM: Choice<[Kernels; 2]> =
    choice!(path!(gcm), x86_64: [avx512, vaes, aesni], neon: [], otherwise: portable);

/// A schedule, with the path that it is laid out for.
#[derive(Clone)]
pub(super) struct Key {
    schedule: Aligned<Secret<Schedule>>,
    kernels: &'static Kernels,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Seal,
    Open,
}

#[inline(always)]
fn counter_block(nonce: &Nonce, counter: u32) -> Block {
    let mut block = [0; 16];
    chunk::write(&mut block, chunk::read_short(&nonce.0) | (u128::from(counter.swap_bytes()) << 96));
    block
}

fn halves(state: &mut State) -> (&mut Block, &mut Block) {
    let [counter, hash] = state.as_chunks_mut().0 else { unreachable!("the state has two halves") };
    (counter, hash)
}

impl Key {
    /// `key` has 16 or 32 bytes.
    #[inline]
    pub(super) fn new(key: &[u8]) -> Self {
        let kernels = &AES_GCM.kernels()[usize::from(key.len() == 32)];
        let mut this = Self { schedule: Aligned(Secret::zero()), kernels };
        let mut h = Secret([[0; 16]]);
        // SAFETY: the provider gives only a path that the processor can run.
        unsafe { (kernels.expand)(&mut this.schedule.0, key) };
        this.ctr(&mut [0; 16], &mut *h);
        // SAFETY: as above.
        unsafe { (kernels.prepare)(&mut this.schedule.0, &h[0]) };
        this
    }

    pub(super) fn seal(&self, nonce: &Nonce, ad: &[u8], data: &mut [u8]) -> Tag {
        self.run(Direction::Seal, nonce, ad, data)
    }

    /// One pass decrypts and hashes, so a forged message is encrypted again.
    pub(super) fn open(&self, nonce: &Nonce, ad: &[u8], data: &mut [u8], tag: &Tag) -> Result<(), Error> {
        let verdict = self.run(Direction::Open, nonce, ad, data).verify(tag);
        verdict.inspect_err(|_| self.ctr_last(&mut counter_block(nonce, 2), data))
    }

    #[inline(always)]
    fn run(&self, direction: Direction, nonce: &Nonce, ad: &[u8], data: &mut [u8]) -> Tag {
        let lengths = (((8 * ad.len() as u128) << 64) | (8 * data.len() as u128)).swap_bytes();
        let mut state = Secret([0; 32]);
        let (counter, hash) = halves(&mut state);
        *counter = counter_block(nonce, 2);
        // The tag's mask waits on nothing, so the processor works on it beside what follows.
        let mut mask = Secret([[0; 16]]);
        self.ctr(&mut counter_block(nonce, 1), &mut *mask);

        absorb_padded(ad, None, |blocks| self.ghash(hash, blocks));
        let rest = self.stitched(direction, &mut state, data);
        let (counter, hash) = halves(&mut state);
        if direction == Direction::Seal && !rest.is_empty() {
            self.ctr_last(counter, rest);
        }
        absorb_padded(rest, Some(lengths), |blocks| self.ghash(hash, blocks));
        if direction == Direction::Open && !rest.is_empty() {
            self.ctr_last(counter, rest);
        }
        Tag(core::array::from_fn(|place| hash[place] ^ mask[0][place]))
    }

    /// Takes the whole blocks, if the path can do so in one pass. Returns the rest.
    #[inline(always)]
    fn stitched<'a>(&self, direction: Direction, state: &mut State, data: &'a mut [u8]) -> &'a mut [u8] {
        let Some((seal, open)) = self.kernels.stitched else { return data };
        let pass = if direction == Direction::Seal { seal } else { open };
        let (blocks, rest) = data.as_chunks_mut();
        // SAFETY: the kernels came from the provider.
        unsafe { pass(state, blocks, &self.schedule.0) };
        rest
    }

    #[inline]
    fn ctr(&self, counter: &mut Block, blocks: &mut [Block]) {
        // SAFETY: the kernels came from the provider.
        unsafe { (self.kernels.ctr)(counter, blocks, &self.schedule.0) }
    }

    /// Takes the end of a message. The portable path is as slow on one block as on four, so what is left over is
    /// padded for one call.
    fn ctr_last(&self, counter: &mut Block, data: &mut [u8]) {
        let (body, last) = data.split_at_mut(data.len() / 64 * 64);
        if !body.is_empty() {
            self.ctr(counter, body.as_chunks_mut().0);
        }
        if !last.is_empty() {
            let mut blocks = Secret([[0; 16]; 4]);
            chunk::copy_padded(blocks.as_flattened_mut(), last, 0);
            self.ctr(counter, &mut blocks[..if last.len() > 16 { 4 } else { 1 }]);
            last.copy_from_slice(&blocks.as_flattened()[..last.len()]);
        }
    }

    #[inline]
    fn ghash(&self, hash: &mut Block, blocks: &[Block]) {
        // SAFETY: the kernels came from the provider.
        unsafe { (self.kernels.ghash)(hash, blocks, &self.schedule.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::{Direction, Key, counter_block, halves};
    use crate::Nonce;
    use crate::provider::Primitive;

    /// Only a message of nearly 64 GiB takes the counter there, so it is set by hand.
    #[test]
    fn the_counter_wraps_without_touching_the_nonce() {
        let nonce = Nonce([0xff; 12]);
        for path in Primitive::AesGcm.paths().filter(|path| Primitive::AesGcm.force(path).is_ok()) {
            for (key, first) in [16, 32].into_iter().flat_map(|len| (!70..=!0).map(move |first| (len, first)))
            {
                let key = Key::new(&[3; 32][..key]);
                let mut expected = [[0; 16]; 127];
                for (block, number) in expected.chunks_mut(1).zip(0..) {
                    key.ctr(&mut counter_block(&nonce, u32::wrapping_add(first, number)), block);
                }
                let mut alone = [[0; 16]; 127];
                key.ctr(&mut counter_block(&nonce, first), &mut alone);
                assert_eq!(alone, expected, "{path} from {first:#x}");
                for direction in [Direction::Seal, Direction::Open] {
                    let (mut state, mut blocks) = ([0; 32], [[0; 16]; 127]);
                    *halves(&mut state).0 = counter_block(&nonce, first);
                    let rest = key.stitched(direction, &mut state, blocks.as_flattened_mut());
                    key.ctr(halves(&mut state).0, rest.as_chunks_mut().0);
                    assert_eq!(blocks, expected, "{path} from {first:#x}");
                    assert_eq!(*halves(&mut state).0, counter_block(&nonce, first.wrapping_add(127)));
                }
            }
        }
    }
}
