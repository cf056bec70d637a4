//! Places in a buffer, which may move with the counters of loops but never depend on data.

use std::ops::{Add, Mul};

/// How deep loops may be nested within one kernel.
pub const MAX_DEPTH: usize = 3;

/// `offset + Σ strides[d] · counter[d]`, where counter 0 is that of the outermost loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Index {
    /// Its value in the first round of every loop.
    pub offset: usize,
    /// What a round of each loop adds. It is 0 for a loop that is not open.
    pub strides: [isize; MAX_DEPTH],
}

impl Index {
    /// The counter of the loop that has `depth` others around it.
    pub fn counter(depth: usize) -> Self {
        let mut index = Self::default();
        index.strides[depth] = 1;
        index
    }

    /// Its value, if no loop moves it.
    pub fn fixed(self) -> Option<usize> {
        (self.depth() == 0).then_some(self.offset)
    }

    /// How many loops must be open for it to have a value.
    pub fn depth(self) -> usize {
        self.strides.iter().rposition(|&stride| stride != 0).map_or(0, |deepest| deepest + 1)
    }

    /// Its value in one round of the open loops, unless that is negative or it needs another loop.
    pub fn at(self, counters: &[usize]) -> Option<usize> {
        let moved = self.strides.iter().zip(counters).map(|(stride, &counter)| stride * counter as isize);
        self.offset.checked_add_signed(moved.sum()).filter(|_| self.depth() <= counters.len())
    }

    /// The index that starts at `start`, and goes down as far as this one goes up.
    pub fn down_from(self, start: usize) -> Self {
        Self { offset: start - self.offset, strides: self.strides.map(|stride| -stride) }
    }
}

impl From<usize> for Index {
    fn from(offset: usize) -> Self {
        Self { offset, ..Self::default() }
    }
}

impl<T: Into<Self>> Add<T> for Index {
    type Output = Self;

    fn add(self, other: T) -> Self {
        let other = other.into();
        let strides = std::array::from_fn(|depth| self.strides[depth] + other.strides[depth]);
        Self { offset: self.offset + other.offset, strides }
    }
}

impl Mul<usize> for Index {
    type Output = Self;

    fn mul(self, factor: usize) -> Self {
        Self { offset: self.offset * factor, strides: self.strides.map(|stride| stride * factor as isize) }
    }
}
