//! SHA-2's paths, initial values and padding: FIPS 180-4, sections 5.1 and 5.3.

use super::many::{Lanes, lanes};
use super::stream::{Compress, Core, single};
use crate::chunk;
use crate::cpu::Design;
use crate::provider::{Choice, choice};

pub(crate) static SHA256: Choice<Compress<u32, 8, 64>> =
    choice!(single!(sha256), x86_64: [sha_ni, avx512, avx2], neon: [], otherwise: portable);
pub(crate) static SHA512: Choice<Compress<u64, 8, 128>> =
    choice!(single!(sha512), x86_64: [avx512, avx2], neon: [], otherwise: portable);
pub(crate) static SHA256_MANY: Choice<Option<Lanes<u32>>> =
    choice!(lanes!(sha256_many), x86_64: [avx512, sha_ni, avx2, sse], neon: [neon], otherwise: serial)
        .favouring(&[(Design::Zen4, "sha_ni"), (Design::Zen5, "sha_ni")]);
pub(crate) static SHA512_MANY: Choice<Option<Lanes<u64>>> =
    choice!(lanes!(sha512_many), x86_64: [avx512, avx2], neon: [], otherwise: serial);

pub(super) const INITIAL_224: [u32; 8] =
    [0xc1059ed8, 0x367cd507, 0x3070dd17, 0xf70e5939, 0xffc00b31, 0x68581511, 0x64f98fa7, 0xbefa4fa4];
pub(super) const INITIAL_256: [u32; 8] =
    [0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19];
pub(super) const INITIAL_384: [u64; 8] = [
    0xcbbb9d5dc1059ed8,
    0x629a292a367cd507,
    0x9159015a3070dd17,
    0x152fecd8f70e5939,
    0x67332667ffc00b31,
    0x8eb44a8768581511,
    0xdb0c2e0d64f98fa7,
    0x47b5481dbefa4fa4,
];
pub(super) const INITIAL_512: [u64; 8] = [
    0x6a09e667f3bcc908,
    0xbb67ae8584caa73b,
    0x3c6ef372fe94f82b,
    0xa54ff53a5f1d36f1,
    0x510e527fade682d1,
    0x9b05688c2b3e6c1f,
    0x1f83d9abfb41bd6b,
    0x5be0cd19137e2179,
];

macro_rules! sha2 {
    ($core:ident, $word:ty, $single:ident, $many:ident, limit: $limit:expr) => {
        #[derive(Clone)]
        pub(super) struct $core;

        impl Core for $core {
            type Word = $word;
            type State = [$word; 8];
            type Block = [u8; 16 * size_of::<$word>()];
            type Tail = [u8; 32 * size_of::<$word>()];

            const LIMIT: u64 = $limit;
            const HOLDS_LAST_BLOCK: bool = false;

            #[inline]
            fn compress(state: &mut Self::State, blocks: &[u8]) {
                // SAFETY: the provider gives only a path that the processor can run.
                unsafe { $single.kernels()(state, blocks.as_chunks().0) }
            }

            fn lanes() -> Option<&'static Lanes<$word>> {
                $many.kernels().as_ref()
            }

            #[inline]
            fn start_run(_: u64, _: impl FnMut(usize, $word)) -> usize {
                usize::MAX
            }

            #[inline]
            fn start_tail(_: u64, _: impl FnMut(usize, $word)) {}

            #[inline(always)]
            fn pad(tail: &mut Self::Tail, last: &[u8], total: u64) -> usize {
                // The length takes two words.
                let len =
                    if last.len() < Self::BLOCK - Self::BLOCK / 8 { Self::BLOCK } else { 2 * Self::BLOCK };
                chunk::copy_padded(tail, last, 0x80);
                let end = &mut tail.as_chunks_mut().0[len / 16 - 1];
                chunk::write(end, u128::from_le_bytes(*end) | (8 * u128::from(total)).swap_bytes());
                len
            }

            #[inline]
            fn output(word: impl Fn(usize) -> $word) -> [u8; 64] {
                let mut bytes = [0; 64];
                for (place, chunk) in bytes.as_chunks_mut().0[..8].iter_mut().enumerate() {
                    *chunk = word(place).to_be_bytes();
                }
                bytes
            }
        }
    };
}

sha2!(Sha256, u32, SHA256, SHA256_MANY, limit: u64::MAX / 8);
sha2!(Sha512, u64, SHA512, SHA512_MANY, limit: u64::MAX);
