//! Mixes streams of steps, so that a processor finds independent work close together.

use std::collections::{HashMap, HashSet, VecDeque};

use super::Builder;
use crate::program::{Op, Step, Touch};

impl Builder {
    /// Writes `first` and `second`, and spreads the steps of each evenly among those of the other.
    ///
    /// Each stream keeps its order. A step of `second` waits for any step of `first` that it depends on, through a
    /// value or through memory.
    pub fn interleave<A, B>(&self, first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
        let ((a, first), (b, second)) = (self.capture(first), self.capture(second));
        self.merge(vec![first, second]);
        (a, b)
    }

    /// The same, with a stream for each item. Streams of equal length take turns, step by step.
    pub fn interleave_each<T, R>(
        &self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(T) -> R,
    ) -> Vec<R> {
        let (results, streams) = items.into_iter().map(|item| self.capture(|| write(item))).unzip();
        self.merge(streams);
        results
    }

    fn merge(&self, streams: Vec<Vec<Step>>) {
        let mut program = self.program.borrow_mut();
        let in_memory = self.in_memory.borrow();
        let mut pending: HashSet<_> =
            streams.iter().flatten().flat_map(Step::results).map(|x| x.id).collect();
        let mut streams: Vec<_> = streams.into_iter().map(|steps| Stream::new(steps, &in_memory)).collect();
        loop {
            let is_ready = |&index: &usize| {
                streams[index].entries.front().is_some_and(|entry| {
                    let earlier = || streams[..index].iter().flat_map(|stream| &stream.entries);
                    let is_blocked =
                        |touch: &Touch| earlier().flat_map(|e| &e.touches).any(|t| t.conflicts(*touch));
                    !entry.reads.iter().any(|id| pending.contains(id))
                        && !entry.touches.iter().any(is_blocked)
                })
            };
            let mut by_progress: Vec<_> = (0..streams.len()).collect();
            by_progress.sort_by(|&a, &b| streams[a].progress().total_cmp(&streams[b].progress()));
            let Some(index) = by_progress.into_iter().find(is_ready) else { return };
            let step = streams[index].pop();
            step.results().iter().for_each(|value| _ = pending.remove(&value.id));
            program.body.push(step);
        }
    }
}

/// A step, with the values and memory from outside it that it needs.
struct Entry {
    step: Step,
    reads: Vec<usize>,
    touches: Vec<Touch>,
}

struct Stream {
    entries: VecDeque<Entry>,
    done: usize,
    total: usize,
}

impl Stream {
    fn new(steps: Vec<Step>, in_memory: &HashMap<usize, Touch>) -> Self {
        let total = steps.iter().map(weight).sum();
        let entry = |step: Step| {
            let (mut reads, mut touches) = (Vec::new(), Vec::new());
            step.walk(&mut |inner| {
                reads.extend(inner.reads().iter().map(|value| value.id));
                touches.extend(inner.touch());
            });
            touches.extend(reads.iter().filter_map(|id| in_memory.get(id)));
            if matches!(step, Step::Repeat { .. }) {
                touches.iter_mut().for_each(|touch| *touch = touch.anywhere());
            }
            Entry { step, reads, touches }
        };
        Self { entries: steps.into_iter().map(entry).collect(), done: 0, total }
    }

    /// How far through the stream the middle of its next instruction is.
    fn progress(&self) -> f64 {
        (self.done as f64 + 0.5) / self.total.max(1) as f64
    }

    fn pop(&mut self) -> Step {
        let step = self.entries.pop_front().expect("a stream that is ready has a step").step;
        self.done += weight(&step);
        step
    }
}

/// 0 for a step that is no instruction.
fn weight(step: &Step) -> usize {
    usize::from(!matches!(
        step,
        Step::Comment(_) | Step::Define { op: Op::Const(_) | Op::Load { stays: true, .. }, .. }
    ))
}
