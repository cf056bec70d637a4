//! Hashes many messages in the lanes of vectors.
//!
//! Each call of the kernel takes as many blocks as every lane has in one piece. A lane whose message ends takes the
//! next at once. When too few are left to pay for a vector, they are finished one by one.

use core::ops::Range;

use super::stream::{Core, Stream, conclude, split};
use crate::Error;
use crate::secret::{Aligned, Flat, Secret};

const MAX_LANES: usize = 16;
const MAX_STATE_WORDS: usize = 12;

/// A message, and where its digest goes.
pub(super) type Job<'a> = (&'a [u8], &'a mut [u8]);

/// Some whole blocks for each lane.
type Runs<'a> = [&'a [u8]; MAX_LANES];

/// The generated loop of one path.
pub(crate) struct Lanes<W> {
    pub(super) count: usize,
    /// Takes this many bytes of each run. Word `i` of a lane's state is at `i * count + lane`. It is unsafe only in
    /// that the processor must have the path's features.
    pub(super) compress: unsafe fn(&mut [W], &Runs<'_>, usize),
}

/// The [`Path`](crate::provider::Path) of a generated module for many messages.
macro_rules! lanes {
    ($algorithm:ident, serial) => {
        $crate::provider::Path { name: "serial", needs: &[], kernels: None }
    };
    ($algorithm:ident, $path:ident) => {{
        use $crate::generated::$algorithm::$path as module;
        const fn count<S, B, const N: usize>(_: unsafe fn(&mut S, [&[B]; N])) -> usize {
            N
        }
        let lanes = $crate::hash::many::Lanes {
            count: count(module::compress),
            compress: |state, runs, len| {
                let state = state.first_chunk_mut().expect("there is room for the widest path");
                let data = core::array::from_fn(|lane| runs[lane][..len].as_chunks().0);
                // SAFETY: the caller vouches for the features, and the lengths are equal.
                unsafe { module::compress(state, data) }
            },
        };
        $crate::provider::Path { name: module::NAME, needs: &[module::NEEDS], kernels: Some(lanes) }
    }};
}
pub(super) use lanes;

/// A message under way. It goes on with `staged`, and then with `rest`.
struct Lane<'a> {
    /// How many bytes are in the state. It is not kept once the message is padded.
    done: u64,
    /// Blocks in the lane's scratch, for which the state is ready.
    staged: Range<usize>,
    /// `None` once the end of the message is staged.
    rest: Option<&'a [u8]>,
    out: &'a mut [u8],
}

impl<'a> Lane<'a> {
    /// Loads the state of `prefix`, and joins the bytes that wait there to the start of the message.
    fn start<C: Core>(
        prefix: &Stream<C>,
        (message, out): Job<'a>,
        scratch: &mut C::Tail,
        mut set: impl FnMut(usize, C::Word),
    ) -> Self {
        for (place, &word) in prefix.state.as_ref().iter().enumerate() {
            set(place, word);
        }
        let mut lane = Self { done: prefix.done, staged: 0..0, rest: Some(message), out };
        let waiting = prefix.waiting();
        if !waiting.is_empty() {
            let (first, rest) = message.split_at(message.len().min(C::BLOCK - waiting.len()));
            let filled = waiting.len() + first.len();
            let mut joined = Secret::<C::Block>::zero();
            let joined = &mut joined.as_mut()[..filled];
            joined[..waiting.len()].copy_from_slice(waiting);
            joined[waiting.len()..].copy_from_slice(first);
            if filled < C::BLOCK || (C::HOLDS_LAST_BLOCK && rest.is_empty()) {
                lane.stage_tail::<C>(scratch, joined, set);
            } else {
                scratch.as_mut()[..filled].copy_from_slice(joined);
                C::start_run(lane.done, set);
                (lane.staged, lane.rest) = (0..filled, Some(rest));
            }
        }
        lane
    }

    #[inline]
    fn stage_tail<C: Core>(&mut self, scratch: &mut C::Tail, last: &[u8], set: impl FnMut(usize, C::Word)) {
        let total = self.done + last.len() as u64;
        *scratch = C::Tail::ZERO;
        C::start_tail(total, set);
        (self.staged, self.rest) = (0..C::pad(scratch, last, total), None);
    }

    /// The next blocks that lie in one piece, of which there is at least one. Readies the state for them.
    fn next_run<'s, C: Core>(&mut self, scratch: &'s mut C::Tail, set: impl FnMut(usize, C::Word)) -> &'s [u8]
    where
        'a: 's,
    {
        if let (true, Some(rest)) = (self.staged.is_empty(), self.rest) {
            let (body, last) = split::<C>(rest);
            if !body.is_empty() {
                return &body[..body.len().min(C::start_run(self.done, set))];
            }
            self.stage_tail::<C>(scratch, last, set);
        }
        &scratch.as_mut()[self.staged.clone()]
    }

    /// Passes the first `len` bytes of the run. Returns whether the message has ended.
    fn advance(&mut self, len: usize) -> bool {
        if self.staged.is_empty() {
            self.rest = self.rest.map(|rest| &rest[len..]);
        } else {
            self.staged.start += len;
        }
        self.done = self.done.wrapping_add(len as u64);
        self.staged.is_empty() && self.rest.is_none()
    }

    /// Finishes on the path for one message.
    fn finish_alone<C: Core>(&mut self, scratch: &C::Tail, word: impl Fn(usize) -> C::Word) {
        let mut state = Secret::<C::State>::zero();
        for (place, slot) in state.as_mut().iter_mut().enumerate() {
            *slot = word(place);
        }
        C::compress(&mut state, &scratch.as_ref()[self.staged.clone()]);
        let output = match self.rest {
            Some(rest) => conclude::<C>(&mut state, self.done + self.staged.len() as u64, rest),
            None => C::output(|place| state.as_ref()[place]),
        };
        deliver(output, self.out);
    }
}

#[inline]
fn deliver(output: [u8; 64], out: &mut [u8]) {
    out.copy_from_slice(&Secret(output)[..out.len()]);
}

/// Hashes each message as if it followed `prefix`.
pub(super) fn run<C: Core>(prefix: &Stream<C>, jobs: &mut dyn Iterator<Item = Job<'_>>) -> Result<(), Error> {
    // SAFETY: the provider gives only a path that the processor can run.
    unsafe { run_on(prefix, C::lanes(), jobs) }
}

/// # Safety
///
/// The processor must be able to run `path`.
pub(super) unsafe fn run_on<C: Core>(
    prefix: &Stream<C>,
    path: Option<&Lanes<C::Word>>,
    jobs: &mut dyn Iterator<Item = Job<'_>>,
) -> Result<(), Error> {
    // A block that is held back, such as a key, is compressed once for all the messages that follow it.
    let mut flushed = prefix.clone();
    flushed.flush();
    let before =
        |message: &[u8]| prefix.admits(message).map(|()| if message.is_empty() { prefix } else { &flushed });

    let Some(&Lanes { count, compress }) = path else {
        for (message, out) in jobs {
            deliver(before(message)?.finish_with(message), out);
        }
        return Ok(());
    };
    let mut jobs = jobs.fuse();
    let mut state = Aligned(Secret::<[C::Word; MAX_STATE_WORDS * MAX_LANES]>::zero());
    let mut scratch = Aligned(Secret::<[C::Tail; MAX_LANES]>::zero());
    let mut lanes = [const { None::<Lane<'_>> }; MAX_LANES];
    let (state, scratch, lanes) = (&mut state.0[..], &mut scratch.0[..count], &mut lanes[..count]);
    loop {
        let mut runs: Runs<'_> = [&[]; MAX_LANES];
        let (mut busy, mut shortest) = (0, None::<&[u8]>);
        for (i, (slot, scratch)) in lanes.iter_mut().zip(scratch.iter_mut()).enumerate() {
            let mut set = |place: usize, word| state[place * count + i] = word;
            if slot.is_none()
                && let Some(job) = jobs.next()
            {
                *slot = Some(Lane::start(before(job.0)?, job, scratch, &mut set));
            }
            if let Some(lane) = slot {
                runs[i] = lane.next_run::<C>(scratch, set);
                shortest = shortest.filter(|run| run.len() <= runs[i].len()).or(Some(runs[i]));
                busy += 1;
            }
        }
        // A call costs about as much as a third of its lanes would one by one.
        let Some(shortest) = shortest.filter(|_| busy > 1 && 3 * busy > count) else { break };
        // An idle lane hashes a copy of a busy one's blocks, and its state is never read.
        runs[..count].iter_mut().filter(|run| run.is_empty()).for_each(|run| *run = shortest);
        let len = shortest.len();
        // SAFETY: as the caller promised.
        unsafe { compress(state, &runs, len) };
        for (i, slot) in lanes.iter_mut().enumerate() {
            if let Some(lane) = slot
                && lane.advance(len)
            {
                deliver(C::output(|place| state[place * count + i]), lane.out);
                *slot = None;
            }
        }
    }
    for (i, (slot, scratch)) in lanes.iter_mut().zip(scratch).enumerate() {
        if let Some(lane) = slot {
            lane.finish_alone::<C>(scratch, |place| state[place * count + i]);
        }
    }
    Ok(())
}
