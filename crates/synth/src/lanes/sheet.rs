//! Writes a lane kernel step by step, for work that is no formula.
//!
//! The caller says where numbers are and when to carry. Lanes need not hold numbers of the same kind, so each is cut by
//! itself. Inputs and cuts are counted as in [`limbsmith_ir::cuts`], but cuts get no meanings. Start at [`Sheet::new`].

use dashu_int::UBig;
use limbsmith_ir::cuts::{Cut, LaneCuts, Polynomial, Relation};
use limbsmith_ir::lanes::{self, Isa, LaneKernel, Op, Param, Place, Vector};
use limbsmith_ir::{Layout, Limb};

use super::Arithmetic;
use super::builder::Builder;
use super::limbs::Limbs;
use super::number::{self, product, scaled, sum, variable};
use super::transpose::{regroup, shifts};
use super::word::Word;

/// One number in each of the first few lanes, in limbs whose bounds are known.
#[derive(Clone, Debug)]
pub struct Number {
    limbs: Vec<Word>,
    /// What each of those lanes is modulo the prime, in the inputs and the cuts. An operation has as many lanes as the
    /// least of its operands.
    pub computed: Vec<Polynomial>,
}

impl Number {
    /// For the arithmetic, whose polynomials are not used.
    fn bare(&self) -> number::Number {
        number::Number { limbs: self.limbs.clone(), computed: Vec::new() }
    }
}

/// Limb `j` of a number is in word `first + stride · j` of a parameter. The number of the next lane is a word further on.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the struct describes its fields")]
pub struct Cells {
    pub param: usize,
    pub first: usize,
    pub stride: usize,
}

impl Cells {
    fn offset(self, limb: usize) -> usize {
        8 * (self.first + self.stride * limb)
    }
}

/// A kernel of one round on whole vectors, under construction.
pub struct Sheet<'a> {
    builder: Builder<'a>,
    form: Limbs,
    inputs: usize,
    /// What the lanes of each of the builder's cuts are.
    cuts: Vec<Vec<Polynomial>>,
}

fn lanewise(
    a: &[Polynomial],
    b: &[Polynomial],
    op: fn(&Polynomial, &Polynomial) -> Polynomial,
) -> Vec<Polynomial> {
    a.iter().zip(b).map(|(a, b)| op(a, b)).collect()
}

impl<'a> Sheet<'a> {
    /// Starts a kernel with this many input numbers. The limbs of `layout` are evenly spaced, and products are folded.
    pub fn new(isa: Isa, layout: &'a Layout, inputs: usize) -> Self {
        let lanes = isa.vector_bytes() / 8;
        let mut builder = Builder::new(isa, layout, lanes, lanes);
        builder.start_sheet();
        Self { builder, form: Limbs::folded(layout), inputs, cuts: Vec::new() }
    }

    /// How many input numbers it has.
    pub fn inputs(&self) -> usize {
        self.inputs
    }

    /// Names the phase that starts here.
    pub fn comment(&mut self, text: impl Into<String>) {
        self.builder.comment(text);
    }

    /// What a place holds.
    pub fn load(&mut self, place: Place) -> Vector {
        self.builder.push(Op::Load(place))
    }

    /// As [`Op::Shuffle`].
    pub fn shuffle(&mut self, a: Vector, b: Vector, picks: [u8; 4]) -> Vector {
        self.builder.shuffle(a, b, picks)
    }

    /// A constant below the prime.
    pub fn constant(&mut self, value: &UBig) -> Number {
        let number::Number { limbs, computed } = number::Number::constant(&mut self.builder, value);
        Number { limbs, computed: vec![computed; self.builder.lanes] }
    }

    /// Where one limb of some lanes is. They are one, or an even number.
    fn place(&self, cells: Cells, limb: usize, lanes: usize) -> Place {
        let bytes = 8 * if lanes == self.builder.lanes { lanes } else { lanes.min(2) };
        let offsets = (cells.offset(limb)..).step_by(bytes).take(8 * lanes / bytes).collect();
        Place { param: cells.param, offsets, bytes }
    }

    fn tight(&mut self, computed: Vec<Polynomial>, load: impl Fn(&mut Self, usize) -> Vector) -> Number {
        let limbs = self.builder.layout.limbs.iter().enumerate();
        Number {
            limbs: limbs.map(|(index, limb)| Word { vector: load(self, index), max: limb.max }).collect(),
            computed,
        }
    }

    /// Reads as many numbers of the layout as `computed` describes.
    pub fn read(&mut self, cells: Cells, computed: Vec<Polynomial>) -> Number {
        let lanes = computed.len();
        self.tight(computed, |this, limb| this.load(this.place(cells, limb, lanes)))
    }

    /// Reads one number of the layout into every lane.
    pub fn broadcast(&mut self, cells: Cells, computed: &Polynomial) -> Number {
        let lanes = self.builder.lanes;
        self.tight(vec![computed.clone(); lanes], |this, limb| {
            if this.builder.isa != Isa::Neon {
                return this.load(Place {
                    param: cells.param,
                    offsets: vec![cells.offset(limb); lanes],
                    bytes: 8,
                });
            }
            let word = this.load(this.place(cells, limb, 1));
            this.shuffle(word, word, [0, 1, 0, 1])
        })
    }

    /// Writes the lanes that `x` has.
    pub fn write(&mut self, cells: Cells, x: &Number) {
        for (index, limb) in x.limbs.iter().enumerate() {
            self.builder.push(Op::Store(self.place(cells, index, x.computed.len()), limb.vector));
        }
    }

    /// The sum of some words that have no bit in common.
    pub fn unpack(&mut self, words: &[(Vector, Limb)], computed: Vec<Polynomial>) -> Number {
        let (words, from): (Vec<_>, Vec<_>) =
            words.iter().map(|&(vector, limb)| (Word { vector, max: limb.max }, limb.shift)).unzip();
        let to = shifts(self.builder.layout);
        Number { limbs: regroup(&mut self.builder, &words, &from, &to), computed }
    }

    /// `x + y`, with no carries.
    pub fn add(&mut self, x: &Number, y: &Number) -> Number {
        let limbs = self.form.add(&mut self.builder, &x.bare(), &y.bare()).limbs;
        Number { limbs, computed: lanewise(&x.computed, &y.computed, sum) }
    }

    /// `total` plus the products of some pairs, with no carries. Each factor is an input, a cut, a constant or a sum of
    /// them. The second of a pair should be the one that is ready first.
    pub fn multiply_add(&mut self, total: &Number, pairs: &[[&Number; 2]]) -> Number {
        let bare: Vec<_> = pairs.iter().map(|pair| pair.map(Number::bare)).collect();
        let bare: Vec<_> = bare.iter().map(<[_; 2]>::each_ref).collect();
        let products = pairs.iter().map(|[x, y]| lanewise(&x.computed, &y.computed, product));
        Number {
            limbs: self.form.multiply_add(&mut self.builder, &total.limbs, &bare),
            computed: products.fold(total.computed.clone(), |total, product| lanewise(&total, &product, sum)),
        }
    }

    /// The low and the high 32 bits of a word. Factors of a product take no step for the first.
    fn halves(&mut self, word: Word) -> [Word; 2] {
        let upper = Word { vector: self.builder.upper_halves(word.vector), max: u64::MAX };
        let upper = if word.max >> 32 == 0 { self.builder.constant(0) } else { self.builder.low(upper, 32) };
        [self.builder.low(word, 32), Word { max: word.max >> 32, ..upper }]
    }

    /// Adds the products of `y` and the low and the high halves of `words` to two totals, with no carries. It is not for IFMA.
    pub fn multiply_add_halves(
        &mut self,
        totals: &[Number; 2],
        words: Vector,
        computed: [Vec<Polynomial>; 2],
        y: &Number,
    ) -> [Number; 2] {
        let (mut totals, halves) = (totals.clone(), self.halves(Word { vector: words, max: u64::MAX }));
        // Limb by limb, so that `y` takes one register at a time.
        for (index, &limb) in y.limbs.iter().enumerate() {
            for (total, half) in totals.iter_mut().zip(halves) {
                total.limbs[index] = self.builder.mul_add(total.limbs[index], [half, limb], false);
            }
        }
        for (total, half) in totals.iter_mut().zip(computed) {
            total.computed = lanewise(&total.computed, &lanewise(&half, &y.computed, product), sum);
        }
        totals
    }

    /// `low + 2^32 · high`, with no carries, for limbs of any size.
    pub fn join_halves(&mut self, [low, high]: &[Number; 2]) -> Number {
        let mut limbs = low.limbs.clone();
        for (index, &limb) in high.limbs.iter().enumerate() {
            for (half, bits) in self.halves(limb).into_iter().zip([32, 64]) {
                let (mut x, factor) =
                    (self.constant(&UBig::ZERO).bare(), self.constant(&(UBig::ONE << bits)).bare());
                x.limbs[index] = half;
                limbs = self.form.multiply_add(&mut self.builder, &limbs, &[[&x, &factor]]);
            }
        }
        let join = |low: &Polynomial, high: &Polynomial| sum(low, &scaled(high, 1u64 << 32));
        Number { limbs, computed: lanewise(&low.computed, &high.computed, join) }
    }

    /// A number with the same residue that fits the layout.
    pub fn settle(&mut self, x: &Number) -> Number {
        Number { limbs: self.form.settle(&mut self.builder, &x.bare()).limbs, computed: x.computed.clone() }
    }

    /// Cuts the proof at each lane of `x`.
    pub fn cut(&mut self, x: &Number) -> Number {
        let first = self.inputs + self.cuts.iter().map(Vec::len).sum::<usize>();
        self.cuts.push(x.computed.clone());
        let computed = (first..).take(x.computed.len()).map(variable).collect();
        Number { limbs: self.builder.cut(&x.bare()).limbs, computed }
    }

    /// The kernel and its cuts, each in one lane, unless a word may overflow. `outputs` are the numbers that its claim has.
    pub fn finish(
        self,
        name: &str,
        params: Vec<Param>,
        outputs: Vec<Polynomial>,
    ) -> Option<(LaneKernel, LaneCuts<lanes::Word>)> {
        let (kernel, whole) = self.builder.finish(name.to_owned(), params)?;
        let relation = |computed| Relation { computed, unfold: Vec::new() };
        let inner = whole.inner.iter().zip(self.cuts).flat_map(|(cut, lanes)| {
            lanes.into_iter().enumerate().map(|(lane, computed)| Cut {
                limbs: cut.limbs.iter().map(|(words, limb)| (vec![words[lane]], *limb)).collect(),
                max_sum: cut.max_sum.clone(),
                meaning: Vec::new(),
                relation: relation(computed),
            })
        });
        Some((
            kernel,
            LaneCuts { inner: inner.collect(), outputs: outputs.into_iter().map(relation).collect() },
        ))
    }
}
