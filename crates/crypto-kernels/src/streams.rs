//! What the kernels of SHA-2 and BLAKE2 share: their parameters, and the way that they become paths.
//!
//! `lean/Limbsmith/Spec/Crypto/Tasks/Streams.lean` has the layout.

use limbsmith_blocks::{Access, Address, Buffer, Builder, ByteOrder, Index, Target, Type, Value};
use limbsmith_ir::crypto::Task;

use crate::{Candidate, Function, Path};

/// The words in a block of a message.
pub const BLOCK_WORDS: usize = 16;

/// A compression function, on some messages side by side.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The standard, as [`Task::family`] names it.
    pub family: &'static str,
    /// The bits of a word.
    pub bits: u32,
    /// The words in the state of one stream.
    pub state_words: usize,
    /// The number of messages.
    pub streams: usize,
}

/// The parameters of one kernel.
pub struct Parameters {
    /// Word `i` of stream `s` is at `i * streams + s`.
    pub state: Buffer,
    /// One for each stream.
    pub messages: Vec<Buffer>,
    /// The blocks in each message.
    pub blocks: usize,
    block_bytes: usize,
}

impl Parameters {
    /// Where a block of a message starts.
    pub fn block(&self, stream: usize, number: impl Into<Index>) -> Address {
        self.messages[stream].at(number.into() * self.block_bytes)
    }

    /// Copies the first block of each message to the start of `to`, with a stream in each lane of `ty`.
    pub fn transpose(&self, b: &Builder, order: ByteOrder, ty: Type, to: Buffer) {
        // So few words at a time fit in registers. Vectors of 64 bytes are transposed as whole squares.
        let group = if ty.bytes() == 64 || ty.is_scalar() { ty.lanes() } else { 16 / ty.lane_bytes() };
        for first in (0..BLOCK_WORDS).step_by(group) {
            let rows = Vec::from_iter(self.messages.iter().map(|data| data.at(first * ty.lane_bytes())));
            for (i, word) in b.load_transposed(order, ty, &rows, group).into_iter().enumerate() {
                b.store(to.at((first + i) * ty.bytes()), word);
            }
        }
    }

    /// Word `i` of the state, with a stream in each lane of `ty`.
    pub fn word(&self, b: &Builder, ty: Type, i: usize) -> Value {
        b.load(ty, self.state.at(i * ty.bytes()))
    }

    /// Writes what [`word`](Self::word) reads.
    pub fn set_word(&self, b: &Builder, i: usize, value: Value) {
        b.store(self.state.at(i * value.ty().bytes()), value);
    }
}

impl Shape {
    /// A path whose one function has a kernel for each of `sizes`, in blocks.
    pub fn path(
        self,
        algorithm: &'static str,
        name: &'static str,
        target: Target,
        sizes: &'static [usize],
        write: impl Fn(&Builder, &Parameters) + Send + Sync + 'static,
    ) -> Path {
        let Self { family, bits, state_words, streams } = self;
        let kernel = move |&blocks: &usize| {
            let b = Builder::new("compress", target);
            let block_bytes = BLOCK_WORDS * bits as usize / 8;
            let state = b.words("state", bits, state_words * streams, Access::InOut);
            let message = |stream| {
                let name = if streams == 1 { "data".into() } else { format!("data{stream}") };
                b.bytes(&name, blocks * block_bytes, Access::In)
            };
            let messages = (0..streams).map(message).collect();
            write(&b, &Parameters { state, messages, blocks, block_bytes });
            Candidate { blocks, code: b.compile(), hints: Vec::new() }
        };
        let build = move || {
            let task = Task { family, name: "compress", numbers: vec![bits as usize, streams] };
            vec![Function { name: "compress", task, kernels: sizes.iter().map(&kernel).collect() }]
        };
        Path { algorithm, name, build: Box::new(build) }
    }
}
