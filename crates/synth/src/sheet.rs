//! Writes a scalar kernel step by step, for work modulo `2^k - c` that is no formula.
//!
//! A number's limbs may have any weights, so a factor with gaps between its limbs is multiplied as it is. Inputs and
//! cuts are counted as in [`limbsmith_ir::cuts`], but cuts get no meanings. Start at [`Sheet::new`].

use std::collections::HashMap;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use limbsmith_ir::cuts::{Cut, KernelCuts, Polynomial, Relation};
use limbsmith_ir::kernel::{Buffer, Logic, Operand, Param, ParamKind};
use limbsmith_ir::{ByteOrder, Kernel, Limb, WordSize};

pub use crate::builder::Style;
use crate::builder::{Builder, ZERO};
use crate::lanes::number::{product, scaled, variable};
use crate::number::{self, add_words, power_of_two, subtract_if_above, word_len, word_max};

const WORD: WordSize = WordSize::Bits64;

/// A sum of words, each times a power of two.
#[derive(Clone, Debug)]
pub struct Number {
    limbs: Vec<(Operand, u32)>,
    max: UBig,
    /// What it is modulo the prime, in the inputs and the cuts.
    computed: Polynomial,
}

impl Number {
    /// A constant.
    pub fn constant(value: &UBig) -> Self {
        Self::in_words(number::Number::constant(WORD, value), vec![(value.clone().into(), Vec::new())])
    }

    /// `self · 2^bits`, which takes no step.
    pub fn shifted(&self, bits: u32) -> Self {
        Self {
            limbs: self.limbs.iter().map(|&(word, shift)| (word, shift + bits)).collect(),
            max: &self.max << bits as usize,
            computed: scaled(&self.computed, power_of_two(bits as usize)),
        }
    }

    fn in_words(x: number::Number, computed: Polynomial) -> Self {
        Self { limbs: x.words.into_iter().zip((0..).step_by(64)).collect(), max: x.max, computed }
    }

    fn words(&self) -> number::Number {
        assert!(
            self.limbs.iter().map(|limb| limb.1).eq((0..).step_by(64).take(self.limbs.len())),
            "sum it first"
        );
        number::Number { words: self.limbs.iter().map(|limb| limb.0).collect(), max: self.max.clone() }
    }
}

/// A kernel on words of 64 bits, under construction.
pub struct Sheet {
    builder: Builder,
    prime: UBig,
    /// The prime is `2^bits - gap`.
    bits: u32,
    gap: u64,
    has_bytes: Vec<bool>,
    /// The small multiples of words that have been computed.
    multiples: HashMap<(Operand, u64), Operand>,
    inputs: usize,
    cuts: KernelCuts,
}

impl Sheet {
    /// Starts a kernel with this many input numbers.
    ///
    /// # Panics
    ///
    /// Here, if `c` does not fit a word. Later, if a word may overflow.
    pub fn new(name: &str, prime: &UBig, mut params: Vec<Param>, inputs: usize, style: Style) -> Self {
        // To machine code, little-endian bytes are words.
        for param in &mut params {
            if let (Style::Machine, ParamKind::Bytes { len, access }) = (style, param.kind) {
                param.kind = ParamKind::Words { len: len / 8, access };
            }
        }
        Self {
            has_bytes: params.iter().map(|param| matches!(param.kind, ParamKind::Bytes { .. })).collect(),
            builder: Builder::new(name, WORD, params, style),
            prime: prime.clone(),
            bits: prime.bit_len() as u32,
            gap: u64::try_from(power_of_two(prime.bit_len()) - prime).expect("c fits a word"),
            multiples: HashMap::new(),
            inputs,
            cuts: KernelCuts::default(),
        }
    }

    /// Names the phase that starts here.
    pub fn comment(&mut self, text: impl Into<String>) {
        self.builder.comment(text);
    }

    /// The number whose limbs are these words of a parameter. `computed` is what that is, in the inputs.
    pub fn read(
        &mut self,
        param: usize,
        limbs: impl IntoIterator<Item = (usize, Limb)>,
        computed: Polynomial,
    ) -> Number {
        let mut x = Number { limbs: Vec::new(), max: UBig::ZERO, computed };
        for (index, Limb { shift, max }) in limbs {
            let word = match self.has_bytes[param] {
                true => self.builder.load_span("word", param, ((8 * index).into(), 8), ByteOrder::Little),
                false => self.builder.load(Buffer::Param(param), index),
            };
            self.builder.limit(word, max);
            x.limbs.push((word, shift));
            x.max += UBig::from(max) << shift as usize;
        }
        x
    }

    /// `x & mask` in some limbs, which have room for all bits of the mask. That is the input with this number.
    pub fn mask(&mut self, x: &Number, mask: &UBig, limbs: &[Limb], input: usize) -> Number {
        let limb = |limb: &Limb| {
            let index = limb.shift as usize / 64;
            let bits = Operand::Const((mask >> (64 * index)) & u64::MAX);
            let kept = self.builder.logic("masked", Logic::And, x.words().word(index), bits);
            (self.builder.funnel("limb", kept, ZERO, limb.shift % 64), limb.shift)
        };
        Number { limbs: limbs.iter().map(limb).collect(), max: mask.clone(), computed: variable(input) }
    }

    /// The sum of some numbers, in words. The one that is ready last should come last.
    pub fn sum(&mut self, terms: &[&Number]) -> Number {
        let (mut rows, mut max) = (Vec::<Vec<Operand>>::new(), UBig::ZERO);
        for &(word, shift) in terms.iter().flat_map(|x| &x.limbs) {
            let (factor, shift) = self.wrap(shift);
            let word = self.multiple(word, factor);
            max += UBig::from(self.builder.max(word)) << shift as usize;
            let (column, bits) = (shift as usize / 64, shift % 64);
            let low = self.builder.mul_low("low", word, 1 << bits);
            self.place(&mut rows, column, low);
            if bits > 0 {
                let high = self.builder.funnel("high", word, ZERO, 64 - bits);
                self.place(&mut rows, column + 1, high);
            }
        }
        let len = word_len(WORD, &max);
        let words = rows
            .iter()
            .fold(Vec::new(), |total, row| add_words(&mut self.builder, "sum", &total, row, len).0);
        let computed = terms.iter().flat_map(|x| x.computed.clone()).collect();
        Number::in_words(number::Number::new(&mut self.builder, words, max), computed)
    }

    /// A small factor and a lower position that are worth as much as a position.
    fn wrap(&self, shift: u32) -> (u64, u32) {
        shift.checked_sub(self.bits).map_or((1, shift), |rest| (self.gap, rest))
    }

    /// Puts a word in the first row that has nothing in its column, or else room without a carry, or else in a new one.
    fn place(&mut self, rows: &mut Vec<Vec<Operand>>, column: usize, word: Operand) {
        rows.iter_mut().for_each(|row| row.resize(row.len().max(column + 1), ZERO));
        let has_room =
            |row: &Vec<Operand>| self.builder.max(row[column]).checked_add(self.builder.max(word)).is_some();
        match rows.iter().position(|row| row[column] == ZERO).or_else(|| rows.iter().position(has_room)) {
            Some(row) => rows[row][column] = self.add_short(rows[row][column], word),
            None => rows.push([vec![ZERO; column], vec![word]].concat()),
        }
    }

    fn add_short(&mut self, a: Operand, b: Operand) -> Operand {
        let (sum, carry) = self.builder.add("part", a, b, None);
        assert!(carry.is_none(), "a sum overflows its word");
        sum
    }

    fn multiple(&mut self, word: Operand, factor: u64) -> Operand {
        assert!(self.builder.max(word).checked_mul(factor).is_some(), "a multiple overflows its word");
        *self
            .multiples
            .entry((word, factor))
            .or_insert_with(|| self.builder.mul_low("multiple", word, factor))
    }

    /// A number in words that is congruent to `x · y`. The limbs of `y` take the factors that bring each product to the
    /// start of a word below `2^k`, and must leave room for them and for the sum of a column.
    pub fn multiply(&mut self, x: &Number, y: &Number) -> Number {
        let len = (self.bits as usize).div_ceil(64);
        // The products that fill two words, and those that fit in one, by column.
        let (mut long, mut short, mut max) = (vec![Vec::new(); len], vec![Vec::new(); len + 1], UBig::ZERO);
        for (&(a, first), &(b, second)) in x.limbs.iter().flat_map(|a| y.limbs.iter().map(move |b| (a, b))) {
            let (factor, shift) = self.wrap(first + second);
            let (column, b) = (shift as usize / 64, self.multiple(b, factor << (shift % 64)));
            let whole = u128::from(self.builder.max(a)) * u128::from(self.builder.max(b));
            max += UBig::from(whole) << (64 * column);
            let columns = if self.builder.fitting(whole).is_some() { &mut short } else { &mut long };
            columns[column].push([a, b]);
        }
        let (mut words, mut pending) = (Vec::new(), self.short_products(&short[0]));
        for (products, above) in long.iter().zip(&short[1..]) {
            let word;
            [word, pending] = self.column(products, pending, above);
            words.push(word);
        }
        words.push(pending);
        let words = number::Number::new(&mut self.builder, words, max);
        Number::in_words(words, product(&x.computed, &y.computed))
    }

    fn short_products(&mut self, products: &[[Operand; 2]]) -> Operand {
        products.iter().fold(ZERO, |sum, &[a, b]| {
            let (product, _) = self.builder.mul(["product", "unused"], a, b, &[]);
            self.add_short(sum, product)
        })
    }

    /// The two words of the sum of a column's long products, a word from below, and the short products of the next column.
    fn column(
        &mut self,
        products: &[[Operand; 2]],
        pending: Operand,
        above: &[[Operand; 2]],
    ) -> [Operand; 2] {
        if self.builder.style == Style::Portable {
            let above = self.short_products(above);
            return products.iter().fold([pending, above], |[low, high], &[a, b]| {
                let (low, upper) = self.builder.mul(["low", "high"], a, b, &[low]);
                [low, self.add_short(high, upper)]
            });
        }
        let add = |builder: &mut Builder, a: [Operand; 2], b: [Operand; 2]| {
            let (words, carry) = add_words(builder, "column", &a, &b, 2);
            assert!(carry.is_none(), "a column overflows its two words");
            [words[0], words[1]]
        };
        let total = products.iter().fold([ZERO; 2], |total, &[a, b]| {
            let product = self.builder.mul(["low", "high"], a, b, &[]);
            add(&mut self.builder, total, product.into())
        });
        // One port multiplies, and short products are the quicker, so they go last.
        let above = self.short_products(above);
        add(&mut self.builder, total, [pending, above])
    }

    /// The low `k` bits of `x`, and `c` times the rest of its top word. They mean nothing unless both go into one sum.
    pub fn fold(&mut self, x: &Number) -> [Number; 2] {
        let (words, bits) = (x.words(), self.bits % 64);
        assert!(words.words.len() == self.bits as usize / 64 + 1, "only one word may reach past the prime");
        let top = words.word(self.bits as usize / 64);
        let high = self.builder.funnel("excess", top, ZERO, bits);
        let folded = if self.gap == (1 << bits) + 1 {
            // The two steps need not wait for each other.
            let rounded = self.builder.logic("rounded", Logic::And, top, Operand::Const(u64::MAX << bits));
            self.add_short(rounded, high)
        } else {
            self.multiple(high, self.gap)
        };
        let low = Number::in_words(words.low(&mut self.builder, self.bits as usize), x.computed.clone());
        [low, Number { limbs: vec![(folded, 0)], max: self.builder.max(folded).into(), computed: Vec::new() }]
    }

    /// The least residue of a number in words that is below twice the prime.
    pub fn least_residue(&mut self, x: &Number) -> Number {
        Number::in_words(subtract_if_above(&mut self.builder, &x.words(), &self.prime), x.computed.clone())
    }

    /// Cuts the proof at a number in words.
    pub fn cut(&mut self, x: &Number) -> Number {
        let limb = |(index, &(word, shift)): (usize, &(Operand, u32))| {
            let (word, max) = (self.builder.widened("top", word), word_max(WORD, &x.max, index));
            self.builder.set_max(word, max);
            (word, Limb { shift, max })
        };
        let limbs: Vec<_> = x.limbs.iter().enumerate().map(limb).collect();
        let cut = Number {
            limbs: limbs.iter().map(|&(word, limb)| (word, limb.shift)).collect(),
            max: x.max.clone(),
            computed: variable(self.inputs + self.cuts.inner.len()),
        };
        self.cuts.inner.push(Cut {
            limbs,
            max_sum: x.max.clone(),
            meaning: Vec::new(),
            relation: relation(x),
        });
        cut
    }

    /// Writes the first `len` limbs of `x`, with zeros for those that it lacks.
    pub fn store(&mut self, param: usize, x: &Number, len: usize) {
        for index in 0..len {
            let word = x.limbs.get(index).map_or(ZERO, |limb| limb.0);
            match self.has_bytes[param] {
                true => self.builder.store_span(param, ((8 * index).into(), 8), ByteOrder::Little, word),
                false => self.builder.store(Buffer::Param(param), index, word),
            }
        }
    }

    /// The kernel and its cuts, given the numbers that its claim has as outputs.
    pub fn finish(mut self, outputs: &[&Number]) -> (Kernel, KernelCuts) {
        self.cuts.outputs = outputs.iter().copied().map(relation).collect();
        let limbs = self.cuts.inner.iter_mut().flat_map(|cut| &mut cut.limbs);
        let words =
            limbs.filter_map(|(limb, _)| if let Operand::Word(word) = limb { Some(word) } else { None });
        (self.builder.written_with(&mut words.collect::<Vec<_>>()).kernel, self.cuts)
    }
}

fn relation(x: &Number) -> Relation {
    Relation { computed: x.computed.clone(), unfold: Vec::new() }
}
