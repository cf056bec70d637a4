//! Writes a lane kernel step by step, for work that is no formula.
//!
//! The caller says where the inputs are and when to carry. Inputs and cuts are counted as in [`limbsmith_ir::cuts`],
//! but cuts get no meanings.

use dashu_int::UBig;
use limbsmith_ir::cuts::{LaneCuts, Polynomial};
use limbsmith_ir::lanes::{self, Isa, LaneKernel, Op, Param, Place, Vector};
use limbsmith_ir::{Layout, Limb};

use super::Arithmetic;
use super::builder::Builder;
use super::limbs::Limbs;
use super::number::{self, variable};
use super::transpose::{regroup, shifts};
use super::word::Word;

/// One number in each lane, in limbs whose bounds are known.
#[derive(Clone, Debug)]
pub struct Number(number::Number);

/// A kernel of one round on whole vectors, under construction.
pub struct Sheet<'a> {
    builder: Builder<'a>,
    form: Limbs,
    /// What was written, after its index.
    outputs: Vec<(usize, number::Number)>,
}

impl<'a> Sheet<'a> {
    /// Starts a kernel with this many input numbers. The limbs of `layout` are evenly spaced, and products are folded.
    pub fn new(isa: Isa, layout: &'a Layout, inputs: usize) -> Self {
        let lanes = isa.vector_bytes() / 8;
        let mut builder = Builder::new(isa, layout, lanes, lanes);
        builder.start_sheet(inputs);
        Self { builder, form: Limbs::folded(layout), outputs: Vec::new() }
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
        Number(number::Number::constant(&mut self.builder, value))
    }

    /// An element of a parameter, which is the input with this number.
    pub fn read(&mut self, param: usize, element: usize, input: usize) -> Number {
        Number(self.builder.read(param, element, input))
    }

    /// The sum of some words that have no bit in common. `computed` is what that is, in the inputs.
    pub fn unpack(&mut self, words: &[(Vector, Limb)], computed: Polynomial) -> Number {
        let (words, from): (Vec<_>, Vec<_>) =
            words.iter().map(|&(vector, limb)| (Word { vector, max: limb.max }, limb.shift)).unzip();
        let to = shifts(self.builder.layout);
        Number(number::Number { limbs: regroup(&mut self.builder, &words, &from, &to), computed })
    }

    /// The low or `high` 32 bits of each word, which are the input with this number, in a single limb.
    pub fn half(&mut self, words: Vector, high: bool, input: usize) -> Number {
        let vector = if high { self.builder.upper_halves(words) } else { words };
        let mut limbs = vec![self.builder.constant(0); self.builder.layout.limbs.len()];
        limbs[0] = self.builder.low(Word { vector, max: u64::MAX }, 32);
        Number(number::Number { limbs, computed: variable(input) })
    }

    /// `x + y`, with no carries.
    pub fn add(&mut self, x: &Number, y: &Number) -> Number {
        Number(self.form.add(&mut self.builder, &x.0, &y.0))
    }

    /// `total` plus the products of some pairs, with no carries. Each factor is an input, a cut, a constant or a sum of
    /// them. The second of a pair should be the one that is ready first.
    pub fn multiply_add(&mut self, total: &Number, pairs: &[[&Number; 2]]) -> Number {
        let pairs: Vec<_> = pairs.iter().map(|pair| pair.map(|x| &x.0)).collect();
        Number(self.form.multiply_add(&mut self.builder, &total.0, &pairs))
    }

    /// A number with the same residue that fits the layout.
    pub fn settle(&mut self, x: &Number) -> Number {
        Number(self.form.settle(&mut self.builder, &x.0))
    }

    /// Cuts the proof at `x`.
    pub fn cut(&mut self, x: &Number) -> Number {
        Number(self.builder.cut(&x.0))
    }

    /// Writes an element of the one output. The result is `x` as it is read from there, which holds no registers.
    pub fn write(&mut self, param: usize, element: usize, x: &Number) -> Number {
        self.builder.store(param, element, &x.0);
        self.outputs.push((element, x.0.clone()));
        let loaded = self.builder.read(param, element, 0).limbs;
        let limbs = loaded.iter().zip(&x.0.limbs).map(|(loaded, stored)| Word { max: stored.max, ..*loaded });
        Number(x.0.with_limbs(limbs.collect()))
    }

    /// The kernel and its cuts, unless a word may overflow.
    pub fn finish(mut self, name: &str, params: Vec<Param>) -> Option<(LaneKernel, LaneCuts<lanes::Word>)> {
        self.outputs.sort_by_key(|(element, _)| *element);
        self.outputs.iter().for_each(|(_, x)| self.builder.record_output(x, Vec::new()));
        self.builder.finish(name.to_owned(), params)
    }
}
