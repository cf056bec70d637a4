//! Sums of words and of products, by column. Nothing is written until a column's total is asked for.

use std::cmp::Reverse;
use std::ops::Range;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::Radix;
use crate::lanes::builder::Builder;
use crate::lanes::word::{Word, ones};

/// A word that the multiplier cannot read is multiplied by shifts, if the constant has at most this many bits set.
const MAX_SHIFTS: u32 = 3;
/// Such a multiple stays below this, to leave room for the rest of its column.
const MAX_MULTIPLE: u128 = 1 << 61;
/// How many columns are summed together. Their totals, as many factors and a few more values fill 16 registers.
const TILE_COLUMNS: usize = 5;

#[derive(Clone, Copy)]
enum Term {
    Word(Word),
    /// A word that is taken away. The column's constant covers it.
    Negated(Word),
    /// A whole product, or with IFMA one of its halves.
    Product {
        factors: [Word; 2],
        high: bool,
    },
    /// One half of the product of two sums, which are written no sooner than they are needed.
    ProductOfSums {
        addends: [[Word; 2]; 2],
        high: bool,
    },
}

impl Term {
    fn add_to(self, builder: &mut Builder, total: Word) -> Word {
        match self {
            Self::Word(word) => builder.add(total, word),
            Self::Negated(word) => builder.sub(total, word, total.max),
            Self::Product { factors, high } => builder.mul_add(total, factors, high),
            Self::ProductOfSums { addends, high } => {
                let factors = addends.map(|[a, b]| builder.add(a, b));
                builder.mul_add(total, factors, high)
            }
        }
    }
}

/// A term in a column.
#[derive(Clone, Copy)]
struct Entry {
    term: Term,
    /// The number of bits by which it is shifted.
    shift: u32,
    /// How many entries were made before it.
    turn: usize,
}

pub struct Columns {
    radix: Radix,
    terms: Vec<Vec<Entry>>,
    turns: usize,
    /// The columns whose products were last summed together.
    tile: Range<usize>,
    /// What each column starts from.
    constants: Vec<u128>,
    /// The words to which the first products of each column are added.
    starts: Vec<Option<Word>>,
    /// Whether the last terms of a column wait for the column before it, so that no others should wait for them.
    pub has_late_terms: bool,
}

impl Columns {
    pub fn new(radix: Radix) -> Self {
        let (terms, constants, starts) = Default::default();
        Self { radix, terms, turns: 0, tile: 0..0, constants, starts, has_late_terms: false }
    }

    /// Adds a word to each of the lowest columns, in a way that takes no further registers.
    pub fn start_from(&mut self, builder: &Builder, words: &[Word]) {
        if builder.has_ifma() {
            words.iter().enumerate().for_each(|(column, &word)| self.add(column, word));
        } else {
            self.terms.resize(self.terms.len().max(words.len()), Vec::new());
            self.starts = words.iter().copied().map(Some).collect();
        }
    }

    fn push(&mut self, column: usize, shift: u32, term: Term) {
        if self.terms.len() <= column {
            self.terms.resize(column + 1, Vec::new());
        }
        self.terms[column].push(Entry { term, shift, turn: self.turns });
        self.turns += 1;
    }

    /// The first column from `start` on that has terms.
    pub fn next_from(&self, start: usize) -> Option<usize> {
        (start..self.terms.len()).find(|&column| !self.terms[column].is_empty())
    }

    pub fn add(&mut self, column: usize, word: Word) {
        self.add_shifted(column, word, 0);
    }

    /// Adds `word · 2^shift`.
    pub fn add_shifted(&mut self, column: usize, word: Word, shift: u32) {
        if word.max > 0 {
            self.push(column, shift, Term::Word(word));
        }
    }

    /// Takes `word` away, and adds a constant that covers it. [`Self::cancel_covers`] must follow.
    pub fn subtract(&mut self, column: usize, word: Word) {
        if word.max > 0 {
            self.add_constant(column, word.max);
            self.push(column, 0, Term::Negated(word));
        }
    }

    fn add_constant(&mut self, column: usize, value: u64) {
        self.constants.resize(self.constants.len().max(column + 1), 0);
        self.terms.resize(self.terms.len().max(column + 1), Vec::new());
        self.constants[column] += u128::from(value);
    }

    /// Makes the constants add up to a multiple of the prime.
    pub fn cancel_covers(&mut self, prime: &UBig) {
        let weighted = |(column, &value)| UBig::from(value) << self.radix.position(column) as usize;
        let total: UBig = self.constants.iter().enumerate().map(weighted).sum();
        for (column, digit) in self.digits(&((prime - total % prime) % prime)) {
            self.add_constant(column, digit);
        }
    }

    /// The bits by which the high half of a product is shifted, in the column after `column`.
    pub fn high_shift(&self, column: usize) -> u32 {
        52 - self.radix.width(column)
    }

    /// Adds `x · y · 2^shift`.
    pub fn add_product(
        &mut self,
        builder: &mut Builder,
        column: usize,
        [mut x, y]: [Word; 2],
        mut shift: u32,
    ) {
        if x.max == 0 || y.max == 0 {
            return;
        }
        if builder.as_constant(y.vector) == Some(1) {
            return self.push(column, shift, Term::Word(x));
        }
        // One shift of a factor serves all its products.
        if builder.is_factor(u128::from(x.max) << shift) {
            x = builder.shl(x, std::mem::take(&mut shift));
        }
        self.push(column, shift, Term::Product { factors: [x, y], high: false });
        if builder.has_ifma() && !builder.is_factor(u128::from(x.max) * u128::from(y.max)) {
            let shift = shift + self.high_shift(column);
            self.push(column + 1, shift, Term::Product { factors: [x, y], high: true });
        }
    }

    /// Adds the product of two sums, with IFMA.
    pub fn add_product_of_sums(&mut self, column: usize, addends: [[Word; 2]; 2]) {
        self.push(column, 0, Term::ProductOfSums { addends, high: false });
        self.push(column + 1, self.high_shift(column), Term::ProductOfSums { addends, high: true });
    }

    /// The digits of `weight` that are not zero, each after its column.
    pub fn digits(&self, weight: &UBig) -> Vec<(usize, u64)> {
        let columns = (0..).take_while(|&column| (self.radix.position(column) as usize) < weight.bit_len());
        let digit =
            |column| (weight >> self.radix.position(column) as usize) & ones(self.radix.width(column));
        columns.map(|column| (column, digit(column))).filter(|(_, digit)| *digit != 0).collect()
    }

    /// Whether [`Self::add_multiple`] takes `word` in one piece.
    pub fn takes_whole(&self, builder: &Builder, word: Word, weight: &UBig) -> bool {
        let is_cheap = |&(_, digit): &(usize, u64)| {
            digit.count_ones() <= MAX_SHIFTS && u128::from(word.max) * u128::from(digit) < MAX_MULTIPLE
        };
        builder.is_factor(word.max) || self.digits(weight).iter().all(is_cheap)
    }

    /// Adds `word · weight`, where the weight counts from column 0.
    pub fn add_multiple(&mut self, builder: &mut Builder, word: Word, weight: &UBig) {
        if !self.takes_whole(builder, word, weight) {
            let width = self.radix.width(0);
            let (low, high) = (builder.low(word, width), builder.high(word, width));
            self.add_multiple(builder, low, weight);
            return self.add_multiple(builder, high, &(weight << width as usize));
        }
        for (column, digit) in self.digits(weight) {
            if builder.is_factor(word.max) {
                let digit = builder.constant(digit);
                self.add_product(builder, column, [word, digit], 0);
            } else {
                (0..64)
                    .filter(|bit| digit >> bit & 1 == 1)
                    .for_each(|bit| self.push(column, bit, Term::Word(word)));
            }
        }
    }

    /// Sums what some columns have so far, in the order in which it came.
    ///
    /// Products come row by row. So a row's factor is loaded once for all these columns, and the other factors serve
    /// the next rows too. Column by column, 16 registers would leave more than one load for each product.
    fn sum_tile(&mut self, builder: &mut Builder, tile: Range<usize>) {
        let mut entries = Vec::new();
        for (column, terms) in self.terms.iter_mut().enumerate().take(tile.end).skip(tile.start) {
            let is_due = |entry: &mut Entry| entry.shift == 0 && matches!(entry.term, Term::Product { .. });
            entries.extend(terms.extract_if(.., is_due).map(|entry| (column, entry)));
        }
        entries.sort_by_key(|(_, entry)| entry.turn);
        let zero = builder.constant(0);
        let start = |column| self.starts.get_mut(column).and_then(Option::take).unwrap_or(zero);
        let mut totals: Vec<Word> = tile.clone().map(start).collect();
        for (column, entry) in entries {
            totals[column - tile.start] = entry.term.add_to(builder, totals[column - tile.start]);
        }
        for (column, total) in tile.clone().zip(totals).filter(|(_, total)| total.max > 0) {
            self.terms[column].insert(0, Entry { term: Term::Word(total), shift: 0, turn: 0 });
        }
        self.tile = tile;
    }

    /// Adds up a column by Horner's rule, and empties it.
    pub fn take(&mut self, builder: &mut Builder, column: usize) -> Word {
        if !builder.has_ifma() && !self.tile.contains(&column) {
            self.sum_tile(builder, column..column + TILE_COLUMNS);
        }
        let mut terms = self.terms.get_mut(column).map(std::mem::take).unwrap_or_default();
        let constant = self.constants.get_mut(column).map_or(0, std::mem::take);
        terms.sort_by_key(|entry| Reverse(entry.shift));
        let (shifted, plain) = terms.split_at(terms.partition_point(|entry| entry.shift > 0));
        let (mut upper, mut owed) = (builder.constant(0), shifted.first().map_or(0, |entry| entry.shift));
        for &Entry { term, shift, .. } in shifted {
            upper = builder.shl(upper, std::mem::replace(&mut owed, shift) - shift);
            upper = term.add_to(builder, upper);
        }
        let upper = builder.shl(upper, owed);
        let start = builder.constant(u64::try_from(constant).unwrap_or(u64::MAX));
        let add_plain = |builder: &mut Builder, start| {
            plain.iter().fold(start, |total, entry| entry.term.add_to(builder, total))
        };
        if self.has_late_terms || constant > 0 {
            let lower = add_plain(builder, start);
            builder.add(lower, upper)
        } else {
            add_plain(builder, upper)
        }
    }

    /// The totals of `count` columns from `start` on, which must be the last.
    pub fn finish(mut self, builder: &mut Builder, start: usize, count: usize) -> Vec<Word> {
        if self.next_from(start + count).is_some() {
            builder.give_up();
        }
        (start..start + count).map(|column| self.take(builder, column)).collect()
    }
}
