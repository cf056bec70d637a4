//! Adds up words and word products that lie in columns of weight 2^w.
//!
//! A sweep goes from the lowest column to the highest and takes at most three words from each, so that
//! at most two carries are open at a time. What does not fit waits for the next sweep.
//! Start at [`accumulate`].

use dashu_int::UBig;
use limbsmith_ir::kernel::{Bit, Operand};

use crate::builder::{Builder, Style, ZERO};
use crate::number::{Number, word_len};

/// The most words that one sweep takes from a column.
const WORDS_PER_SWEEP: usize = 3;

/// The most factors of a row that counts as short.
const SHORT_ROW: usize = 4;

#[derive(Clone, Copy)]
enum Term {
    Word(Operand),
    /// Its high word goes to the next column. It is computed only when a sweep reaches it.
    Product(Operand, Operand),
}

/// What is to be added, by column.
#[derive(Default)]
pub struct Terms {
    columns: Vec<Vec<Term>>,
}

impl Terms {
    /// Puts `words` in the columns from `column` up.
    pub fn words(&mut self, column: usize, words: &[Operand]) {
        for (index, &word) in words.iter().enumerate().filter(|(_, word)| **word != ZERO) {
            self.push(column + index, Term::Word(word));
        }
    }

    /// Puts `a · b` at `column`. Products with 0 or 1 cost nothing, and short ones a single step.
    pub fn product(&mut self, builder: &mut Builder, column: usize, a: Operand, b: Operand) {
        match (a, b) {
            (Operand::Const(a), Operand::Const(b)) => {
                self.words(column, &Number::constant(builder.size(), &(UBig::from(a) * b)).words);
            }
            (x, Operand::Const(factor)) | (Operand::Const(factor), x)
                if builder.fitting(u128::from(builder.max(x)) * u128::from(factor)).is_some() =>
            {
                self.words(column, &[builder.mul_low("scaled", x, factor)]);
            }
            _ => self.push(column, Term::Product(a, b)),
        }
    }

    /// Puts `a · 2^bits` at `column`, by two shifts.
    pub fn shifted(&mut self, builder: &mut Builder, column: usize, a: Operand, bits: u32) {
        let low = builder.mul_low("lo", a, 1 << bits);
        let high = if bits == 0 { ZERO } else { builder.funnel("hi", a, ZERO, builder.size().bits() - bits) };
        self.words(column, &[low, high]);
    }

    /// Puts `multiplier · factors` at `column`.
    pub fn row(&mut self, builder: &mut Builder, column: usize, multiplier: Operand, factors: &[Operand]) {
        for (index, &factor) in factors.iter().enumerate() {
            self.product(builder, column + index, multiplier, factor);
        }
    }

    /// Like [`Terms::row`], but in a short row, where the next round waits for the result, a power of two
    /// becomes two shifts. They are quicker than a product, and dearer among many other products.
    pub fn quick_row(&mut self, builder: &mut Builder, multiplier: Operand, factors: &[Operand]) {
        let shifts = builder.style == Style::Machine && factors.len() <= SHORT_ROW;
        for (column, &factor) in factors.iter().enumerate() {
            match factor {
                Operand::Const(power @ 2..) if power.is_power_of_two() && shifts => {
                    self.shifted(builder, column, multiplier, power.trailing_zeros());
                }
                _ => self.product(builder, column, multiplier, factor),
            }
        }
    }

    fn push(&mut self, column: usize, term: Term) {
        if self.columns.len() <= column {
            self.columns.resize(column + 1, Vec::new());
        }
        self.columns[column].push(term);
    }
}

/// `base + terms`, which the caller knows to be at most `max`. Its words are called `name`.
pub fn accumulate(builder: &mut Builder, name: &str, base: &[Operand], terms: Terms, max: UBig) -> Number {
    let len = word_len(builder.size(), &max);
    let (mut words, mut columns) = (base.to_vec(), terms.columns);
    words.resize(len, ZERO);
    columns.resize(len, Vec::new());
    while columns.iter().any(|column| !column.is_empty()) {
        let mut sweep = Sweep { builder, carries: Vec::new(), high: ZERO };
        for (index, (word, waiting)) in words.iter_mut().zip(&mut columns).enumerate() {
            *word = sweep.column(&format!("{name}{index}"), *word, waiting, len - 1 - index);
        }
    }
    Number::new(builder, words, max)
}

/// `a + b`.
pub fn add(builder: &mut Builder, name: &str, a: &Number, b: &Number) -> Number {
    let mut terms = Terms::default();
    terms.words(0, &b.words);
    accumulate(builder, name, &a.words, terms, &a.max + &b.max)
}

/// What one column hands to the next.
struct Sweep<'a> {
    builder: &'a mut Builder,
    carries: Vec<Bit>,
    high: Operand,
}

impl Sweep<'_> {
    /// Adds to `word` what comes from below and what fits of `waiting`. `above` columns follow.
    fn column(&mut self, name: &str, word: Operand, waiting: &mut Vec<Term>, above: usize) -> Operand {
        let high = std::mem::replace(&mut self.high, ZERO);
        let mut ready: Vec<Operand> = [word, high].into_iter().filter(|&word| word != ZERO).collect();
        let mut product = None;
        waiting.retain(|&term| {
            let has_room = ready.len() + usize::from(product.is_some()) < WORDS_PER_SWEEP;
            match term {
                Term::Word(word) if has_room => ready.push(word),
                Term::Product(a, b) if has_room && product.is_none() => product = Some((a, b)),
                _ => return true,
            }
            false
        });
        if self.builder.style == Style::Portable
            && let Some((a, b)) = product.take()
        {
            while ready.len() < 2
                && let Some(carry) = self.carries.pop()
            {
                ready.push(Operand::Bit(carry));
            }
            let low;
            (low, self.high) = self.builder.mul([name, "hi"], a, b, &ready);
            ready = vec![low];
        }
        self.absorb_spare_carries(name, &mut ready, usize::from(product.is_some()), above);

        // Each chain stays with one kind of word: the last carry goes to the last addition.
        let additions = (ready.len() + usize::from(product.is_some())).saturating_sub(1);
        let fresh_chains = additions.saturating_sub(self.carries.len());
        let carries = std::iter::repeat_n(None, fresh_chains).chain(self.carries.drain(..).map(Some));
        let carries: Vec<Option<Bit>> = carries.collect();
        let mut ready = ready.into_iter();
        let mut total = self.next_word(&mut ready, &mut product);
        for carry_in in carries {
            let addend = self.next_word(&mut ready, &mut product);
            let carry;
            (total, carry) = self.builder.add(name, total, addend, carry_in);
            self.carries.extend(carry);
        }
        total
    }

    /// Ends the chains that have nothing to add, in a word that cannot overflow, so that only one carry
    /// runs on through the columns above.
    fn absorb_spare_carries(&mut self, name: &str, ready: &mut Vec<Operand>, products: usize, above: usize) {
        while self.carries.len() >= (ready.len() + products).max(2) {
            match ready.iter().rposition(|&word| self.builder.max(word) < self.builder.full()) {
                Some(roomy) => {
                    let carry = self.carries.remove(0);
                    ready[roomy] = self.builder.add(name, ready[roomy], ZERO, Some(carry)).0;
                }
                None if above > 1 => ready.push(Operand::Bit(self.carries.remove(0))),
                None => break,
            }
        }
    }

    /// The column's next word. The product comes last, so that its halves are short-lived.
    fn next_word(
        &mut self,
        ready: &mut impl Iterator<Item = Operand>,
        product: &mut Option<(Operand, Operand)>,
    ) -> Operand {
        ready.next().unwrap_or_else(|| {
            let Some((a, b)) = product.take() else { return ZERO };
            let low;
            (low, self.high) = self.builder.mul(["lo", "hi"], a, b, &[]);
            low
        })
    }
}
