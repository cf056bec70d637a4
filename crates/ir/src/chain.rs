//! Addition chains, as programs that raise an element to a fixed power.
//!
//! A chain works on numbered slots. Slot 0 is the input, and is never written. Slot 1 is the output. It may be the
//! same object as the input, so slot 0 is not read once slot 1 has been written. The others are temporaries.

/// One statement of a chain. A destination may be one of its sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// `dst = 1`.
    One {
        /// The slot written.
        dst: usize,
    },
    /// `dst = a · b`.
    Mul {
        /// The slot written.
        dst: usize,
        /// One factor's slot.
        a: usize,
        /// The other factor's slot.
        b: usize,
    },
    /// `dst = a^(2^times)`.
    Square {
        /// The slot written.
        dst: usize,
        /// The slot read.
        a: usize,
        /// How often it is squared: at least once.
        times: usize,
    },
}

/// How many squarings and how many multiplications a chain takes. Their sum is its length.
pub fn cost(chain: &[Link]) -> (usize, usize) {
    chain.iter().fold((0, 0), |(squarings, multiplications), link| match link {
        Link::One { .. } => (squarings, multiplications),
        Link::Mul { .. } => (squarings, multiplications + 1),
        Link::Square { times, .. } => (squarings + times, multiplications),
    })
}
