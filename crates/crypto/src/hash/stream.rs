//! Cuts a message into blocks for a compression function.

use crate::Error;
use crate::error::require;
use crate::secret::{Flat, Secret};

/// The generated loop of one path. It is unsafe only in that the processor must have the path's features.
pub(crate) type Compress<W, const STATE: usize, const BLOCK: usize> =
    unsafe fn(&mut [W; STATE], &[[u8; BLOCK]]);

/// A compression function, with its way of counting and padding.
///
/// `set` writes one word of the state, which may lie in a lane.
pub(super) trait Core: Clone {
    type Word: Flat + 'static;
    type State: Flat + AsRef<[Self::Word]> + AsMut<[Self::Word]>;
    type Block: Flat + AsRef<[u8]> + AsMut<[u8]>;
    /// Room for the end of a message, once padded.
    type Tail: Flat + AsRef<[u8]> + AsMut<[u8]>;

    const BLOCK: usize = size_of::<Self::Block>();
    /// The most bytes in a message.
    const LIMIT: u64;
    /// Whether a whole block must wait until it is known not to be the last.
    const HOLDS_LAST_BLOCK: bool;

    /// Runs the chosen path on whole blocks.
    fn compress(state: &mut Self::State, blocks: &[u8]);

    /// The chosen path for many messages, unless that is one after another.
    fn lanes() -> Option<&'static super::many::Lanes<Self::Word>>;

    /// Readies the state for blocks that follow `done` bytes and are not the last. Returns how many bytes one call
    /// may then take.
    fn start_run(done: u64, set: impl FnMut(usize, Self::Word)) -> usize;

    /// Readies the state for the last blocks of a message of `total` bytes.
    fn start_tail(total: u64, set: impl FnMut(usize, Self::Word));

    /// Pads the end of that message into `tail`, which is zeros. Returns how many of its bytes to compress.
    fn pad(tail: &mut Self::Tail, last: &[u8], total: u64) -> usize;

    /// The longest digest of a state, and then zeros.
    fn output(word: impl Fn(usize) -> Self::Word) -> [u8; 64];
}

/// The blocks that can be compressed whatever follows, and the rest.
#[inline]
pub(super) fn split<C: Core>(data: &[u8]) -> (&[u8], &[u8]) {
    data.split_at(data.len().saturating_sub(C::HOLDS_LAST_BLOCK.into()) / C::BLOCK * C::BLOCK)
}

/// Compresses whole blocks that follow `done` bytes and are not the last.
#[inline]
fn absorb<C: Core>(state: &mut C::State, mut done: u64, mut blocks: &[u8]) {
    while !blocks.is_empty() {
        let most = C::start_run(done, |place, word| state.as_mut()[place] = word);
        let (run, rest) = blocks.split_at(most.min(blocks.len()));
        C::compress(state, run);
        (done, blocks) = (done + run.len() as u64, rest);
    }
}

/// The output for a message of which `done` bytes are in the state, and `rest` is all the rest.
#[inline]
pub(super) fn conclude<C: Core>(state: &mut C::State, done: u64, rest: &[u8]) -> [u8; 64] {
    let (body, last) = split::<C>(rest);
    // The tail comes first, so that its stores have settled when the kernel loads it.
    let mut tail = Secret::<C::Tail>::zero();
    let total = done + rest.len() as u64;
    let len = C::pad(&mut tail, last, total);
    absorb::<C>(state, done, body);
    C::start_tail(total, |place, word| state.as_mut()[place] = word);
    C::compress(state, &tail.as_ref()[..len]);
    C::output(|place| state.as_ref()[place])
}

/// Fills `out` with the digest of a message under a key, which may be empty.
#[inline]
pub(super) fn keyed<C: Core>(initial: C::State, key: &[u8], message: &[u8], out: &mut [u8]) {
    let mut state = Secret(initial);
    let output = Secret(if key.is_empty() {
        conclude::<C>(&mut state, 0, message)
    } else {
        let mut block = Secret::<C::Block>::zero();
        block.as_mut()[..key.len()].copy_from_slice(key);
        if message.is_empty() {
            conclude::<C>(&mut state, 0, block.as_ref())
        } else {
            absorb::<C>(&mut state, 0, block.as_ref());
            conclude::<C>(&mut state, C::BLOCK as u64, message)
        }
    });
    out.copy_from_slice(&output[..out.len()]);
}

/// A message so far.
#[derive(Clone)]
pub(super) struct Stream<C: Core> {
    pub(super) state: Secret<C::State>,
    /// How many bytes are in the state.
    pub(super) done: u64,
    buffer: Secret<C::Block>,
    filled: usize,
}

impl<C: Core> Stream<C> {
    /// A key that is not empty is padded with zeros to make the first block.
    #[inline]
    pub(super) fn new(initial: C::State, key: &[u8]) -> Self {
        let mut stream = Self { state: Secret(initial), done: 0, buffer: Secret::zero(), filled: 0 };
        if !key.is_empty() {
            stream.buffer.as_mut()[..key.len()].copy_from_slice(key);
            stream.filled = C::BLOCK;
        }
        stream
    }

    /// The bytes that follow those in the state.
    pub(super) fn waiting(&self) -> &[u8] {
        &self.buffer.as_ref()[..self.filled]
    }

    pub(super) fn admits(&self, data: &[u8]) -> Result<(), Error> {
        require(data.len() as u64 <= C::LIMIT - self.done - self.filled as u64, Error::TooLong)
    }

    /// Compresses the buffer if it is full. More of the message must follow.
    pub(super) fn flush(&mut self) {
        if self.filled == C::BLOCK {
            absorb::<C>(&mut self.state, self.done, self.buffer.as_ref());
            (self.done, self.filled) = (self.done + C::BLOCK as u64, 0);
        }
    }

    pub(super) fn feed(&mut self, mut data: &[u8]) {
        if self.filled > 0 {
            let (first, rest) = data.split_at(data.len().min(C::BLOCK - self.filled));
            self.buffer.as_mut()[self.filled..][..first.len()].copy_from_slice(first);
            (self.filled, data) = (self.filled + first.len(), rest);
            if !C::HOLDS_LAST_BLOCK || !data.is_empty() {
                self.flush();
            }
        }
        if !data.is_empty() {
            let (body, last) = split::<C>(data);
            absorb::<C>(&mut self.state, self.done, body);
            self.buffer.as_mut()[..last.len()].copy_from_slice(last);
            (self.done, self.filled) = (self.done + body.len() as u64, last.len());
        }
    }

    /// The output for the message so far and then `last`.
    pub(super) fn finish_with(&self, last: &[u8]) -> [u8; 64] {
        if last.is_empty() || self.filled == 0 {
            let rest = if last.is_empty() { self.waiting() } else { last };
            return conclude::<C>(&mut self.state.clone(), self.done, rest);
        }
        let mut stream = self.clone();
        stream.feed(last);
        stream.finish_with(&[])
    }
}

/// The [`Path`](crate::provider::Path) of a generated module for one message.
macro_rules! single {
    ($algorithm:ident, $path:ident) => {{
        use $crate::generated::$algorithm::$path as module;
        $crate::provider::Path {
            name: module::NAME,
            needs: &[module::NEEDS],
            kernels: module::compress as unsafe fn(&mut _, &_),
        }
    }};
}
pub(super) use single;
