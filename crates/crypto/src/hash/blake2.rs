//! BLAKE2's paths, parameters and counter: RFC 7693, sections 2.5 and 3.3.
//!
//! The state is h, then the counter's two words, then the two flags. A kernel adds the size of each block to the
//! low word before it compresses the block, and never carries.

use super::many::{Lanes, lanes};
use super::sha2::{INITIAL_256, INITIAL_512};
use super::stream::{Compress, Core, single};
use crate::cpu::Design;
use crate::error::require;
use crate::provider::{Choice, choice};
use crate::{Error, chunk};

/// One message is bound by latency. `sse` was measured fastest on Zen 3, and on Zen 5 each vector
/// operation takes two cycles.
const FAVOURITES: &[(Design, &str)] = &[(Design::Zen1To3, "sse"), (Design::Zen5, "x86_64")];

pub(crate) static BLAKE2B: Choice<Compress<u64, 12, 128>> =
    choice!(single!(blake2b), x86_64: [avx512, avx2, sse, x86_64], neon: [], otherwise: portable)
        .favouring(FAVOURITES);
pub(crate) static BLAKE2S: Choice<Compress<u32, 12, 64>> =
    choice!(single!(blake2s), x86_64: [avx512, avx2, sse, x86_64], neon: [], otherwise: portable)
        .favouring(FAVOURITES);
pub(crate) static BLAKE2B_MANY: Choice<Option<Lanes<u64>>> =
    choice!(lanes!(blake2b_many), x86_64: [avx512, avx2], neon: [], otherwise: serial);
pub(crate) static BLAKE2S_MANY: Choice<Option<Lanes<u32>>> =
    choice!(lanes!(blake2s_many), x86_64: [avx512, avx2, sse], neon: [neon], otherwise: serial);

const COUNTER_LOW: usize = 8;
const COUNTER_HIGH: usize = 9;
const LAST_BLOCK: usize = 10;

macro_rules! blake2 {
    ($core:ident, $word:ty, $iv:ident, $single:ident, $many:ident) => {
        #[derive(Clone)]
        pub(super) struct $core;

        impl $core {
            /// The most bytes in a key or a digest.
            const MOST: usize = 8 * size_of::<$word>();
            /// The state for no key and the longest digest.
            pub(super) const PLAIN: [$word; 12] = Self::with_parameters(0, Self::MOST);

            #[inline]
            pub(super) fn initial(key_len: usize, output_len: usize) -> Result<[$word; 12], Error> {
                require(
                    key_len <= Self::MOST && (1..=Self::MOST).contains(&output_len),
                    Error::InvalidLength,
                )?;
                Ok(Self::with_parameters(key_len, output_len))
            }

            const fn with_parameters(key_len: usize, output_len: usize) -> [$word; 12] {
                let [h0, h1, h2, h3, h4, h5, h6, h7] = $iv;
                let parameters = 0x0101_0000 | (key_len as $word) << 8 | output_len as $word;
                [h0 ^ parameters, h1, h2, h3, h4, h5, h6, h7, 0, 0, 0, 0]
            }

            /// Makes the counter reach `count` at the next block.
            #[inline]
            fn aim_counter(count: u64, mut set: impl FnMut(usize, $word)) {
                set(COUNTER_LOW, (count as $word).wrapping_sub(Self::BLOCK as $word));
                set(COUNTER_HIGH, (u128::from(count) >> <$word>::BITS) as $word);
            }
        }

        impl Core for $core {
            type Word = $word;
            type State = [$word; 12];
            type Block = [u8; 16 * size_of::<$word>()];
            type Tail = Self::Block;

            const LIMIT: u64 = u64::MAX;
            const HOLDS_LAST_BLOCK: bool = true;

            #[inline]
            fn compress(state: &mut Self::State, blocks: &[u8]) {
                // SAFETY: the provider gives only a path that the processor can run.
                unsafe { $single.kernels()(state, blocks.as_chunks().0) }
            }

            fn lanes() -> Option<&'static Lanes<$word>> {
                $many.kernels().as_ref()
            }

            #[inline]
            fn start_run(done: u64, set: impl FnMut(usize, $word)) -> usize {
                let first = done + Self::BLOCK as u64;
                Self::aim_counter(first, set);
                // The run ends before the low word would wrap.
                let room = usize::try_from(!(first as $word)).unwrap_or(usize::MAX).min(usize::MAX / 2);
                (room / Self::BLOCK + 1) * Self::BLOCK
            }

            #[inline]
            fn start_tail(total: u64, mut set: impl FnMut(usize, $word)) {
                set(LAST_BLOCK, !0);
                Self::aim_counter(total, set);
            }

            #[inline(always)]
            fn pad(tail: &mut Self::Tail, last: &[u8], _: u64) -> usize {
                chunk::copy_padded(tail, last, 0);
                Self::BLOCK
            }

            #[inline]
            fn output(word: impl Fn(usize) -> $word) -> [u8; 64] {
                let mut bytes = [0; 64];
                for (place, chunk) in bytes.as_chunks_mut().0[..8].iter_mut().enumerate() {
                    *chunk = word(place).to_le_bytes();
                }
                bytes
            }
        }
    };
}

blake2!(Blake2b, u64, INITIAL_512, BLAKE2B, BLAKE2B_MANY);
blake2!(Blake2s, u32, INITIAL_256, BLAKE2S, BLAKE2S_MANY);
