//! The one-time authenticator Poly1305 (RFC 8439).

use crate::provider::{Choice, Path, choice};
use crate::secret::{self, Secret};
use crate::{Error, Tag, chunk};

const BLOCK: usize = 16;

type Sum = [u64; 3];
type Multiplier = [u64; 2];
type Blocks = unsafe fn(&mut Sum, &[[u8; BLOCK]], &Multiplier);

/// The generated functions of one path.
pub(crate) struct Kernels {
    start: unsafe fn(&mut Sum, &mut Multiplier, &[u8; 16]),
    blocks: Blocks,
    /// Takes a short block, padded with a one and then zeros.
    last: unsafe fn(&mut Sum, &[u8; BLOCK], &Multiplier),
    finish: unsafe fn(&mut [u8; 16], &Sum, &[u8; 16]),
    /// Does what `blocks` does, in vectors, and the fewest blocks that repay its table of powers.
    wide: Option<(Blocks, usize)>,
}

/// A scalar path is a name. A vector path is `(name, its scalar path, the fewest bytes that it takes)`.
macro_rules! path {
    (poly1305, $scalar:ident) => {
        path!($scalar, $scalar, None)
    };
    (poly1305, ($vector:ident, $scalar:ident, $from:literal)) => {{
        use crate::generated::poly1305::{$scalar as scalar, $vector as vector};
        use crate::secret::Aligned;
        let wide: Blocks = |sum, blocks, multiplier| {
            let (mut table, mut lanes) = (Aligned(Secret::zero()), Aligned(Secret::zero()));
            let (groups, rest) = blocks.as_flattened().as_chunks();
            let (first, groups) = groups.split_first().expect("the threshold is at least one group");
            // SAFETY: the caller vouches for the features.
            unsafe {
                vector::prepare(&mut table.0.0, multiplier);
                vector::enter(&mut lanes.0.0, sum, first);
                vector::update(&mut lanes.0.0, groups, &table.0.0);
                vector::leave(sum, &lanes.0.0, multiplier);
                scalar::blocks(sum, rest.as_chunks().0, multiplier);
            }
        };
        path!($vector, $scalar, Some((wide, $from / BLOCK)))
    }};
    ($named:ident, $scalar:ident, $wide:expr) => {{
        use crate::generated::poly1305::$named as named;
        use crate::generated::poly1305::$scalar::{NEEDS, blocks, finish, last, start};
        let kernels = Kernels { start, blocks, last, finish, wide: $wide };
        Path { name: named::NAME, needs: &[NEEDS, named::NEEDS], kernels }
    }};
}

/// The thresholds of `avx2` and `sse` were measured on Zen 3. The others are estimates.
pub(crate) static POLY1305: Choice<Kernels> = choice!(
    path!(poly1305),
    x86_64: [(ifma, x86_64, 768), (avx512, x86_64, 768), (avx2, x86_64, 768), (sse, x86_64, 4096), x86_64],
    neon: [(neon, portable, 2048)],
    otherwise: portable
);

/// A key for one message. Two tags under one key let anyone forge more, so each use consumes it.
pub struct Key(Secret<[u8; 32]>);

impl Key {
    /// A key of 256 bits: r, which is clamped here, and then s.
    ///
    /// Label: tested.
    #[inline]
    pub fn new(key: &[u8; 32]) -> Self {
        Self(Secret(*key))
    }

    /// The tag of a message.
    ///
    /// Label: tested, on the proved kernels of Poly1305.
    #[inline]
    pub fn sign(self, message: &[u8]) -> Tag {
        self.tag(message)
    }

    /// Checks the tag of a message in constant time. Fails with [`Error::Unauthentic`].
    ///
    /// Label: tested, on the proved kernels of Poly1305.
    #[inline]
    pub fn verify(self, message: &[u8], tag: &Tag) -> Result<(), Error> {
        self.tag(message).verify(tag)
    }

    /// Starts a message that comes in pieces.
    ///
    /// Label: tested, on the proved kernels of Poly1305.
    #[inline]
    pub fn start(self) -> Mac {
        let mut mac = Mac { state: State::new(), buffer: Secret::zero(), filled: 0 };
        mac.state.start(&self.0);
        mac
    }

    fn tag(&self, message: &[u8]) -> Tag {
        let mut state = State::new();
        state.start(&self.0);
        let (blocks, rest) = message.as_chunks();
        state.blocks(blocks);
        state.finish(rest)
    }
}

/// A message so far.
pub struct Mac {
    state: State,
    buffer: Secret<[u8; BLOCK]>,
    filled: usize,
}

impl Mac {
    /// Adds a piece of the message. There is no limit.
    ///
    /// Label: tested, on the proved kernels of Poly1305.
    pub fn update(&mut self, mut data: &[u8]) {
        if self.filled > 0 {
            let (first, rest) = data.split_at(data.len().min(BLOCK - self.filled));
            self.buffer[self.filled..][..first.len()].copy_from_slice(first);
            (self.filled, data) = (self.filled + first.len(), rest);
            if self.filled < BLOCK {
                return;
            }
            self.state.blocks(core::slice::from_ref(&self.buffer));
        }
        let (blocks, rest) = data.as_chunks();
        self.state.blocks(blocks);
        self.buffer[..rest.len()].copy_from_slice(rest);
        self.filled = rest.len();
    }

    /// The tag of all the pieces. `==` compares it with a received one in constant time.
    ///
    /// Label: tested, on the proved kernels of Poly1305.
    #[inline]
    pub fn finish(mut self) -> Tag {
        self.state.finish(&self.buffer[..self.filled])
    }
}

/// The sum of some whole blocks, with the key.
pub(crate) struct State {
    sum: Secret<Sum>,
    multiplier: Secret<Multiplier>,
    mask: Secret<[u8; 16]>,
    kernels: &'static Kernels,
}

impl State {
    /// It has no key until `start`, so that returning it copies no secret.
    #[inline]
    pub(crate) fn new() -> Self {
        Self {
            sum: Secret::zero(),
            multiplier: Secret::zero(),
            mask: Secret::zero(),
            kernels: POLY1305.kernels(),
        }
    }

    #[inline]
    pub(crate) fn start(&mut self, key: &[u8; 32]) {
        let [r, s] = key.as_chunks().0 else { unreachable!("a key has two halves") };
        *self.mask = *s;
        // SAFETY: the provider gives only a path that the processor can run.
        unsafe { (self.kernels.start)(&mut self.sum, &mut self.multiplier, r) };
    }

    #[inline]
    pub(crate) fn blocks(&mut self, blocks: &[[u8; BLOCK]]) {
        let absorb = match self.kernels.wide {
            _ if blocks.is_empty() => return,
            Some((wide, fewest)) if blocks.len() >= fewest => wide,
            _ => self.kernels.blocks,
        };
        // SAFETY: the kernels came from the provider.
        unsafe { absorb(&mut self.sum, blocks, &self.multiplier) }
    }

    /// The tag of a message that ends in `rest`, which is shorter than a block.
    #[inline]
    pub(crate) fn finish(&mut self, rest: &[u8]) -> Tag {
        if !rest.is_empty() {
            let mut block = Secret([0; BLOCK]);
            chunk::copy_padded(&mut *block, rest, 1);
            // SAFETY: the kernels came from the provider.
            unsafe { (self.kernels.last)(&mut self.sum, &block, &self.multiplier) };
        }
        let mut tag = [0; 16];
        // SAFETY: the kernels came from the provider.
        unsafe { (self.kernels.finish)(&mut tag, &self.sum, &self.mask) };
        Tag(tag)
    }
}

secret::opaque_debug!(Key);
secret::opaque_debug!(Mac);
