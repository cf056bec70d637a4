//! Writes an exponent as a sum of shifted words that do not overlap, with as few words as can be.
//!
//! This is dynamic programming over the exponent's ones: the best cover of all bits up to a one is a word that
//! ends there, and the best cover of what lies below that word.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::dictionary::{Dictionary, WINDOW, Word};

/// A bit of the exponent that is set.
struct One {
    /// The number of bits up to and including it.
    end: usize,
    /// It and the bits below it, [`WINDOW`] in all, filled up with zeros.
    window: u32,
    /// How many ones there are in a row, from it downward.
    run: usize,
}

impl One {
    fn starts(&self, word: Word) -> bool {
        if word.len > WINDOW { word.len <= self.run } else { self.window >> (WINDOW - word.len) == word.bits }
    }
}

/// A positive exponent, prepared for matching. Its ones are numbered from the least significant.
pub struct Exponent(Vec<One>);

/// A word of the dictionary, by its position there, times `2^shift`.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub entry: usize,
    pub shift: usize,
}

/// The best cover of some of the lowest ones.
#[derive(Clone, Copy, Default)]
struct Part {
    words: usize,
    /// The position in the dictionary of its highest word.
    entry: usize,
}

/// The best cover with one dictionary.
pub struct Cover<'a> {
    exponent: &'a Exponent,
    dictionary: &'a Dictionary,
    /// For each number of ones, from none to all.
    parts: Vec<Part>,
    /// The length of the chain, and how many of its steps are multiplications.
    pub cost: (usize, usize),
}

/// How many ones a word has.
fn weight(word: Word) -> usize {
    if word.len > WINDOW { word.len } else { word.bits.count_ones() as usize }
}

impl Exponent {
    pub fn new(value: &UBig) -> Self {
        let (mut ones, mut window, mut run) = (Vec::new(), 0, 0);
        for index in 0..value.bit_len() {
            window = window >> 1 | u32::from(value.bit(index)) << (WINDOW - 1);
            run = if value.bit(index) { run + 1 } else { 0 };
            ones.extend((run > 0).then_some(One { end: index + 1, window, run }));
        }
        Self(ones)
    }

    /// Its length in bits.
    pub fn bits(&self) -> usize {
        self.top().end
    }

    /// How many ones it has.
    pub fn weight(&self) -> usize {
        self.0.len()
    }

    /// The length of its leading run of ones.
    pub fn leading_run(&self) -> usize {
        self.top().run
    }

    /// The length of the run from one number `index` downward.
    pub fn run_at(&self, index: usize) -> usize {
        self.0[index].run
    }

    /// The longest word of at most `len` bits, from one number `index` downward. `len` is at most [`WINDOW`].
    pub fn word_at(&self, index: usize, len: usize) -> Word {
        let bits = self.0[index].window >> (WINDOW - len);
        Word::short(bits >> bits.trailing_zeros()).expect("a window is short")
    }

    fn top(&self) -> &One {
        self.0.last().expect("the exponent is positive")
    }

    pub fn cover<'a>(&'a self, dictionary: &'a Dictionary) -> Cover<'a> {
        let words: Vec<(Word, usize)> =
            dictionary.entries().iter().map(|e| (e.word, weight(e.word))).collect();
        let mut parts = vec![Part::default(); self.weight() + 1];
        for (index, one) in self.0.iter().enumerate() {
            let mut best = Part { words: usize::MAX, entry: 0 };
            for (entry, &(word, weight)) in words.iter().enumerate() {
                if one.starts(word) && parts[index + 1 - weight].words < best.words {
                    best = Part { words: parts[index + 1 - weight].words + 1, entry };
                }
            }
            parts[index + 1] = best;
        }

        // The first word is not multiplied in, and its length is saved in squarings. So it is chosen apart.
        let (squarings, multiplications) = dictionary.cost();
        let cost_from = |(entry, &(word, weight)): (usize, &(Word, usize))| {
            let rest = self.weight() - weight;
            let second =
                rest.checked_sub(1).map_or(0, |index| self.0[index].end - words[parts[rest].entry].0.len);
            let shift = self.bits() - word.len;
            let shared = dictionary.entries()[entry].doublings.min(shift - second);
            let multiplications = multiplications + parts[rest].words;
            ((squarings + shift - shared + multiplications, multiplications), entry)
        };
        let firsts = words.iter().enumerate().filter(|(_, (word, _))| self.top().starts(*word));
        let (cost, first) = firsts.map(cost_from).min().expect("1 is in every dictionary");
        parts[self.weight()].entry = first;
        Cover { exponent: self, dictionary, parts, cost }
    }
}

impl Cover<'_> {
    /// The terms, from the highest down.
    pub fn terms(&self) -> Vec<Term> {
        let (mut terms, mut left) = (Vec::new(), self.exponent.weight());
        while left > 0 {
            let entry = self.parts[left].entry;
            let word = self.dictionary.entries()[entry].word;
            terms.push(Term { entry, shift: self.exponent.0[left - 1].end - word.len });
            left -= weight(word);
        }
        terms
    }
}
