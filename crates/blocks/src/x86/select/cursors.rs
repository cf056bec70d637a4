//! Decides how addresses that move with the counters of loops are kept in registers.

use std::collections::BTreeSet;

use limbsmith_ir::kernel::MAX_DEPTH;

use crate::program::{Address, Buffer, Program, Step, Storage};

/// With more moving buffers than this, they share an index. Up to it, each has a pointer that advances, as Intel's
/// processors split a vector instruction that has an index.
const MOST_POINTERS: usize = 4;

/// A variable that each round of a loop advances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cursor {
    /// What it points into, unless it is an index.
    pub buffer: Option<Buffer>,
    pub strides: [isize; MAX_DEPTH],
}

impl Cursor {
    /// What it is outside the loop at `depth`.
    pub fn outside(mut self, depth: usize) -> Self {
        self.strides[depth..].fill(0);
        self
    }

    pub fn is_fixed(self) -> bool {
        self.strides == [0; MAX_DEPTH]
    }
}

pub struct Cursors {
    /// The buffers whose pointers advance.
    advancing: BTreeSet<Buffer>,
}

impl Cursors {
    pub fn new(program: &Program) -> Self {
        let addresses = program.steps().into_iter().filter_map(Step::touch).map(|touch| touch.address);
        let mut advancing: BTreeSet<_> =
            addresses.filter(|it| it.offset.depth() > 0).map(|it| it.buffer).collect();
        advancing.retain(|buffer| !matches!(program.buffers[buffer.0].storage, Storage::Local));
        if advancing.len() > MOST_POINTERS {
            advancing.clear();
        }
        Self { advancing }
    }

    pub fn of(&self, address: Address) -> Cursor {
        let buffer = self.advancing.get(&address.buffer).copied();
        Cursor { buffer, strides: address.offset.strides }
    }

    /// Those that the loop at `depth` advances. The first counts up from 0.
    pub fn of_loop(&self, body: &[Step], depth: usize) -> Vec<Cursor> {
        let mut cursors = BTreeSet::new();
        for step in body {
            step.walk(&mut |step| {
                cursors.extend(step.touch().map(|it| self.of(it.address).outside(depth + 1)))
            });
        }
        cursors.retain(|cursor| cursor.strides[depth] != 0);
        let counts =
            |it: &&Cursor| it.buffer.is_none() && it.outside(depth).is_fixed() && it.strides[depth] > 0;
        let plain = Cursor { buffer: None, strides: std::array::from_fn(|d| isize::from(d == depth)) };
        let counter = cursors.iter().find(counts).copied().unwrap_or(plain);
        cursors.remove(&counter);
        [counter].into_iter().chain(cursors).collect()
    }
}
