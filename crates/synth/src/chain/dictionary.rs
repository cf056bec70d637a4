//! The odd powers that a chain computes first, and what they cost.
//!
//! Every word but 1 is an earlier word, doubled a few times, plus another. Words that double the same word share
//! those doublings.

use dashu_int::UBig;

/// The length of the longest word that is not all ones.
pub const WINDOW: usize = 16;

/// An odd number: any of up to [`WINDOW`] bits, or a longer run of ones. The order is that of the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word {
    /// Its length in bits.
    pub len: usize,
    /// Its first [`WINDOW`] bits, or all if there are fewer.
    pub bits: u32,
}

impl Word {
    pub const ONE: Self = Self { len: 1, bits: 1 };

    /// An odd `value`, if it is short enough.
    pub fn short(value: u32) -> Option<Self> {
        (value >> WINDOW == 0).then(|| Self { len: value.ilog2() as usize + 1, bits: value })
    }

    /// `2^len - 1`.
    pub fn run(len: usize) -> Self {
        Self { len, bits: (1 << len.min(WINDOW)) - 1 }
    }

    pub fn is_run(self) -> bool {
        self == Self::run(self.len)
    }

    pub fn value(self) -> UBig {
        if self.len > WINDOW { (UBig::ONE << self.len) - 1u8 } else { self.bits.into() }
    }
}

/// A word as `high · 2^shift + low`, where `high` and `low` are positions in the dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sum {
    pub high: usize,
    pub shift: usize,
    pub low: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub word: Word,
    /// How it is made. Only 1 has no sum.
    pub sum: Option<Sum>,
    /// How often it is doubled to make later words.
    pub doublings: usize,
}

/// Words in ascending order, from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dictionary(Vec<Entry>);

impl Dictionary {
    /// 1, and those of `words` that can be made from smaller ones. Each takes the fewest new doublings.
    pub fn new(mut words: Vec<Word>) -> Self {
        words.sort_unstable();
        words.dedup();
        let mut this = Self(Vec::with_capacity(words.len() + 1));
        this.0.push(Entry { word: Word::ONE, sum: None, doublings: 0 });
        for word in words.into_iter().filter(|&word| word != Word::ONE) {
            if let Some(sum) = this.cheapest_sum(word) {
                this.0[sum.high].doublings = this.0[sum.high].doublings.max(sum.shift);
                this.0.push(Entry { word, sum: Some(sum), doublings: 0 });
            }
        }
        this
    }

    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    pub fn words(&self) -> Vec<Word> {
        self.0.iter().map(|entry| entry.word).collect()
    }

    /// The squarings and the multiplications that make all the words.
    pub fn cost(&self) -> (usize, usize) {
        (self.0.iter().map(|entry| entry.doublings).sum(), self.0.len() - 1)
    }

    /// The best way to make a word that is larger than all so far.
    fn cheapest_sum(&self, word: Word) -> Option<Sum> {
        let with_low = |(low, entry): (usize, &Entry)| {
            let (high, shift) = if word.len > WINDOW {
                entry.word.is_run().then(|| (Word::run(word.len - entry.word.len), entry.word.len))?
            } else {
                let rest = word.bits - entry.word.bits;
                (Word::short(rest >> rest.trailing_zeros())?, rest.trailing_zeros() as usize)
            };
            Some(Sum { high: self.0.binary_search_by_key(&high, |entry| entry.word).ok()?, shift, low })
        };
        let new_doublings = |sum: &Sum| sum.shift.saturating_sub(self.0[sum.high].doublings);
        self.0.iter().enumerate().filter_map(with_low).min_by_key(new_doublings)
    }
}
