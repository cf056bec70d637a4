//! The stream cipher ChaCha20 (RFC 8439). It does not authenticate: most callers want [`aead`](crate::aead).

use crate::error::require;
use crate::provider::{Choice, Path, choice};
use crate::secret::{self, SCRATCH, Secret, with_scratch};
use crate::{Error, Nonce};

pub(crate) const BLOCK: usize = 64;
/// The place of the block counter in the state.
const COUNTER: usize = 12;

/// The generated loop of one path.
pub(crate) struct Kernels {
    xor: unsafe fn(&mut [u32; 16], &mut [[u8; BLOCK]]),
    /// The counts of blocks that the end of a message may be padded to, falling. Each has a kernel.
    sizes: &'static [usize],
}

const fn within_scratch(sizes: &'static [usize]) -> &'static [usize] {
    match sizes {
        [first, rest @ ..] if *first * BLOCK > SCRATCH => within_scratch(rest),
        _ => sizes,
    }
}

macro_rules! path {
    ($algorithm:ident, $path:ident) => {{
        use crate::generated::$algorithm::$path as module;
        let kernels = Kernels { xor: module::xor, sizes: within_scratch(module::XOR_SIZES) };
        Path { name: module::NAME, needs: &[module::NEEDS], kernels }
    }};
}

pub(crate) static CHACHA20: Choice<Kernels> =
    choice!(path!(chacha20), x86_64: [avx512, avx2, sse], neon: [neon], otherwise: portable);

/// A key, for any number of messages with different nonces.
#[derive(Clone)]
pub struct Key(Secret<[u8; 32]>);

impl Key {
    /// A key of 256 bits.
    ///
    /// Label: tested.
    #[inline]
    pub fn new(key: &[u8; 32]) -> Self {
        Self(Secret(*key))
    }

    /// Encrypts or decrypts in place. `counter` numbers the first block of 64 bytes.
    ///
    /// If the counter would wrap, it fails with [`Error::TooLong`] and changes nothing.
    ///
    /// Label: tested, on the proved kernels of ChaCha20.
    pub fn xor(&self, nonce: Nonce, counter: u32, data: &mut [u8]) -> Result<(), Error> {
        require(data.len() as u64 <= bytes_from(counter), Error::TooLong)?;
        Cipher::new(self, &nonce, counter).xor_last(data);
        Ok(())
    }

    /// Starts a message that comes in pieces.
    ///
    /// Label: tested.
    #[inline]
    pub fn start(&self, nonce: Nonce, counter: u32) -> Stream {
        Stream {
            cipher: Cipher::new(self, &nonce, counter),
            block: Secret::zero(),
            left: bytes_from(counter),
        }
    }
}

/// How much key stream there is from this block on.
pub(crate) const fn bytes_from(counter: u32) -> u64 {
    ((1 << 32) - counter as u64) * BLOCK as u64
}

/// The key stream of one message. It cannot be cloned, as no part may be used twice.
pub struct Stream {
    cipher: Cipher,
    /// The last `left % BLOCK` bytes are unused key stream.
    block: Secret<[u8; BLOCK]>,
    /// How many bytes there are before the counter wraps.
    left: u64,
}

impl Stream {
    /// How many more bytes it can take before the counter would wrap.
    ///
    /// Label: tested.
    pub fn remaining(&self) -> u64 {
        self.left
    }

    /// Encrypts or decrypts the next piece in place.
    ///
    /// If the counter would wrap, it fails with [`Error::TooLong`] and changes nothing.
    ///
    /// Label: tested, on the proved kernels of ChaCha20.
    pub fn xor(&mut self, data: &mut [u8]) -> Result<(), Error> {
        let unused = (self.left % BLOCK as u64) as usize;
        self.left = self.left.checked_sub(data.len() as u64).ok_or(Error::TooLong)?;
        let (first, rest) = data.split_at_mut(unused.min(data.len()));
        xor_bytes(first, &self.block[BLOCK - unused..]);
        let (body, last) = rest.split_at_mut(rest.len() / BLOCK * BLOCK);
        self.cipher.xor_blocks(body);
        if !last.is_empty() {
            *self.block = [0; BLOCK];
            self.cipher.xor_blocks(&mut *self.block);
            xor_bytes(last, &*self.block);
        }
        Ok(())
    }
}

fn xor_bytes(data: &mut [u8], stream: &[u8]) {
    data.iter_mut().zip(stream).for_each(|(byte, mask)| *byte ^= mask);
}

/// The state of the next block, and the path that works on it. It checks no limit.
pub(crate) struct Cipher {
    state: Secret<[u32; 16]>,
    kernels: &'static Kernels,
}

impl Cipher {
    #[inline]
    pub(crate) fn new(key: &Key, nonce: &Nonce, counter: u32) -> Self {
        let (constant, key, nonce) =
            (b"expand 32-byte k".as_chunks().0, key.0.as_chunks().0, nonce.0.as_chunks().0);
        let state = core::array::from_fn(|place| match place {
            0..4 => u32::from_le_bytes(constant[place]),
            4..COUNTER => u32::from_le_bytes(key[place - 4]),
            COUNTER => counter,
            _ => u32::from_le_bytes(nonce[place - COUNTER - 1]),
        });
        Self { state: Secret(state), kernels: CHACHA20.kernels() }
    }

    #[inline]
    pub(crate) fn seek(&mut self, counter: u32) {
        self.state[COUNTER] = counter;
    }

    /// The most bytes that the end of a message is padded to.
    #[inline]
    fn stride(&self) -> usize {
        self.kernels.sizes[0] * BLOCK
    }

    /// How many bytes are left over after whole strides.
    #[inline]
    pub(crate) fn left_over(&self, len: usize) -> usize {
        let stride = self.stride();
        if stride.is_power_of_two() { len & (stride - 1) } else { len % stride }
    }

    /// The size of the smallest kernel that takes `len` bytes, which are at most a stride.
    #[inline]
    pub(crate) fn round_up(&self, len: usize) -> usize {
        self.kernels.sizes.iter().rev().map(|size| size * BLOCK).find(|&size| size >= len).unwrap_or(len)
    }

    #[inline]
    pub(crate) fn xor_blocks(&mut self, blocks: &mut [u8]) {
        // SAFETY: the provider gives only a path that the processor can run.
        unsafe { (self.kernels.xor)(&mut self.state, blocks.as_chunks_mut().0) }
    }

    /// Takes the end of a message. A narrow kernel is nearly as slow as a wide one, so what is left over is padded
    /// for one call, and the counter then means nothing.
    #[inline]
    pub(crate) fn xor_last(&mut self, data: &mut [u8]) {
        let left_over = self.left_over(data.len());
        let padded = self.round_up(left_over);
        if left_over == 0 || left_over == padded {
            return self.xor_blocks(data);
        }
        let (body, last) = data.split_at_mut(data.len() - left_over);
        with_scratch(padded, |scratch| {
            scratch[..left_over].copy_from_slice(last);
            self.xor_blocks(body);
            self.xor_blocks(scratch);
            last.copy_from_slice(&scratch[..left_over]);
        });
    }
}

secret::opaque_debug!(Key);
secret::opaque_debug!(Stream);
