//! Local search over dictionaries, by simulated annealing.
//!
//! Each round starts from a textbook dictionary: a sliding window's, with runs of ones that lead up to the
//! exponent's first run. A move adds, drops or replaces a word, or grows the long runs anew. Only integers are
//! used, so every machine takes the same path.

use super::cover::Exponent;
use super::dictionary::{Dictionary, WINDOW, Word};

/// The widths of the windows that the rounds start from.
const START_WIDTHS: [usize; 4] = [1, 2, 3, 4];

/// The moves in a round, for each bit of the exponent.
const MOVES_PER_BIT: usize = 10;

/// Longer exponents get no more moves than one of this length.
const FULL_EFFORT_BITS: usize = 521;

/// A move that lengthens the chain by one step is kept once in so many times. A round has a phase for each.
const ODDS: [usize; 4] = [6, 12, 24, 60];

/// The dictionary with the shortest chain of those tried, and among those with the fewest multiplications.
pub fn best_dictionary(exponent: &Exponent) -> Dictionary {
    let mut walk = Walk { exponent, state: 0 };
    let rounds = START_WIDTHS.map(|width| walk.round(width));
    rounds.into_iter().min_by_key(|(cost, _)| *cost).expect("there is a round").1
}

struct Walk<'a> {
    exponent: &'a Exponent,
    /// Of a linear congruential generator.
    state: u64,
}

impl Walk<'_> {
    fn round(&mut self, width: usize) -> ((usize, usize), Dictionary) {
        let window = (1..1 << width).step_by(2).filter_map(Word::short);
        let run = self.exponent.leading_run();
        let prefixes = (0..=run.ilog2()).flat_map(|shift| [run >> shift, (run >> shift & !1).max(1)]);
        let mut current = self.priced(Dictionary::new(window.chain(prefixes.map(Word::run)).collect()));
        let mut best = current.clone();
        let moves = MOVES_PER_BIT * self.exponent.bits().min(FULL_EFFORT_BITS);
        for step in 0..moves {
            let dictionary = Dictionary::new(self.neighbour(&current.1));
            if dictionary == current.1 {
                continue;
            }
            let next = self.priced(dictionary);
            let odds = ODDS[step * ODDS.len() / moves];
            if (current.0.0..next.0.0).all(|_| self.below(odds) == 0) {
                current = next;
                if current.0 < best.0 {
                    best = current.clone();
                }
            }
        }
        best
    }

    fn priced(&self, dictionary: Dictionary) -> ((usize, usize), Dictionary) {
        (self.exponent.cover(&dictionary).cost, dictionary)
    }

    fn neighbour(&mut self, dictionary: &Dictionary) -> Vec<Word> {
        let mut words = dictionary.words();
        let kind = self.below(8);
        if kind == 0 {
            self.regrow_runs(&mut words);
            return words;
        }
        if kind <= 5 {
            words.remove(self.below(words.len()));
        }
        if kind >= 3 {
            words.extend(self.new_word(dictionary));
        }
        words
    }

    /// A word that occurs in the exponent, or that is cheap to make.
    fn new_word(&mut self, dictionary: &Dictionary) -> Option<Word> {
        if self.below(3) == 0 {
            let longest = 1 + self.below(WINDOW);
            let len = 1 + self.below(longest).max(self.below(7));
            return Some(self.exponent.word_at(self.below(self.exponent.weight()), len));
        }
        let (high, low) = (self.pick(dictionary.entries()), self.pick(dictionary.entries()).word);
        if high.word.is_run() && low.is_run() && (high.word.len + low.len > WINDOW || self.below(4) == 0) {
            return Some(Word::run(high.word.len + low.len));
        }
        let shift = 1 + self.below(high.doublings + 1);
        (high.word.len + shift <= WINDOW).then(|| Word::short((high.word.bits << shift) + low.bits))?
    }

    /// Drops the runs above one of them, and makes a new ladder from it to the length of a run of the exponent.
    fn regrow_runs(&mut self, words: &mut Vec<Word>) {
        let mut lengths: Vec<usize> =
            words.iter().filter(|word| word.is_run()).map(|word| word.len).collect();
        lengths.truncate(1 + self.below(lengths.len()));
        let mut last = lengths[lengths.len() - 1];
        words.retain(|word| !word.is_run() || word.len <= last);
        let other = self.exponent.run_at(self.below(self.exponent.weight()));
        let target = self.pick(&[self.exponent.leading_run(), other]);
        while last < target {
            let fitting = &lengths[..lengths.partition_point(|len| last + len <= target)];
            last += if self.below(4) == 0 { self.pick(fitting) } else { fitting[fitting.len() - 1] };
            lengths.push(last);
            words.push(Word::run(last));
        }
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// A pseudorandom number below `limit`.
    fn below(&mut self, limit: usize) -> usize {
        self.state =
            self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((self.state >> 32) * limit as u64) >> 32) as usize
    }
}
