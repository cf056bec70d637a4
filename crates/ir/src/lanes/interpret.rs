//! Runs a lane kernel on concrete values.

use super::{Binary, LaneKernel, Op, Place, Shift, Size, Vector};

/// The value of a parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// The words behind a pointer.
    Buffer(Vec<u64>),
    /// An integer.
    Bits(u32),
}

fn element(words: &[u64], size: Size, index: usize) -> u64 {
    match size {
        Size::Bits32 => u64::from((words[index / 2] >> (32 * (index % 2))) as u32),
        Size::Bits64 => words[index],
    }
}

impl Binary {
    /// The size of the elements that it works on.
    pub fn size(self) -> Size {
        match self {
            Self::Add(size) | Self::Sub(size) => size,
            Self::Min32 => Size::Bits32,
            Self::MulHalves | Self::And | Self::AndNot | Self::Xor | Self::Or => Size::Bits64,
        }
    }

    /// Its result on two elements, before that is cut to their size.
    pub fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Self::Add(_) => a.wrapping_add(b),
            Self::Sub(_) => a.wrapping_sub(b),
            Self::MulHalves => u64::from(a as u32) * u64::from(b as u32),
            Self::Min32 => a.min(b),
            Self::And => a & b,
            Self::AndNot => !a & b,
            Self::Xor => a ^ b,
            Self::Or => a | b,
        }
    }
}

impl LaneKernel {
    /// Runs it on arguments that lie apart.
    ///
    /// # Panics
    ///
    /// If an argument has the wrong type, or a step reaches outside it.
    pub fn run(&self, arguments: &mut [Argument]) {
        for round in 0..self.rounds {
            let mut vectors = Vec::with_capacity(self.steps.len());
            for op in &self.steps {
                vectors.push(self.step(op, round, &vectors, arguments));
            }
        }
    }

    fn step(&self, op: &Op, round: usize, vectors: &[Vec<u64>], arguments: &mut [Argument]) -> Vec<u64> {
        let at = |vector: Vector, size, index| element(&vectors[vector.0], size, index);
        let word = |vector: Vector, index: usize| vectors[vector.0][index];
        match *op {
            Op::Const(value) => self.vector(Size::Bits64, |_| value),
            Op::Load(ref place) => {
                let (buffer, indices) = self.words(place, round, arguments);
                self.vector(Size::Bits64, |i| indices.get(i).map_or(0, |&index| buffer[index]))
            }
            Op::Store(ref place, value) => {
                let (buffer, indices) = self.words(place, round, arguments);
                indices.into_iter().enumerate().for_each(|(i, index)| buffer[index] = word(value, i));
                Vec::new()
            }
            Op::Binary(op, a, b) => {
                self.vector(op.size(), |i| op.apply(at(a, op.size(), i), at(b, op.size(), i)))
            }
            Op::Shift { shift, size, a, count } => self.vector(size, |i| {
                let (x, unused) = (at(a, size, i), 64 - size.bits());
                match shift {
                    Shift::Left => x << count,
                    Shift::Right => x >> count,
                    Shift::Signed => ((x << unused) as i64 >> (unused + count)) as u64,
                }
            }),
            Op::MulAdd52 { high, sum, a, b } => self.vector(Size::Bits64, |i| {
                let low = |x: u128| x & ((1 << 52) - 1);
                let product = low(word(a, i).into()) * low(word(b, i).into());
                word(sum, i).wrapping_add(if high { product >> 52 } else { low(product) } as u64)
            }),
            Op::IfLess { signed, a, b, value } => self.vector(Size::Bits64, |i| {
                let offset = u64::from(signed) << 63;
                if word(a, i) ^ offset < word(b, i) ^ offset { word(value, i) } else { 0 }
            }),
            Op::Shuffle { a, b, picks } => self.vector(Size::Bits32, |i| {
                let pick = usize::from(picks[i % 4]);
                at(if pick < 4 { a } else { b }, Size::Bits32, i / 4 * 4 + pick % 4)
            }),
            Op::Select { size, param, first, if_set, if_clear } => {
                let Argument::Bits(bits) = arguments[param] else { panic!("argument {param} is no integer") };
                let bits = u64::from(bits) >> (first + round * self.params[param].stride);
                self.vector(size, |i| at(if bits >> i & 1 == 1 { if_set } else { if_clear }, size, i))
            }
            Op::ConstBlock(words) => self.vector(Size::Bits64, |i| words[i % 2]),
            Op::Rotate { size, a, count } => {
                self.vector(size, |i| at(a, size, i) >> count | at(a, size, i) << (size.bits() - count))
            }
            Op::ShuffleBytes { a, b, picks } => self.vector(Size::Bits64, |i| {
                u64::from_le_bytes(std::array::from_fn(|k| {
                    let pick = usize::from(picks[i % 2 * 8 + k]);
                    [a, b]
                        .get(pick / 16)
                        .map_or(0, |&x| word(x, i / 2 * 2 + pick / 8 % 2).to_le_bytes()[pick % 8])
                }))
            }),
        }
    }

    /// The vector of these elements, each cut to its size.
    fn vector(&self, size: Size, element: impl Fn(usize) -> u64) -> Vec<u64> {
        let word = |i| match size {
            Size::Bits32 => u64::from(element(2 * i) as u32) | element(2 * i + 1) << 32,
            Size::Bits64 => element(i),
        };
        (0..self.vector_bytes / 8).map(word).collect()
    }

    /// The buffer of a place, and where in it each word of the vector lies.
    fn words<'a>(
        &self,
        place: &Place,
        round: usize,
        arguments: &'a mut [Argument],
    ) -> (&'a mut [u64], Vec<usize>) {
        let Argument::Buffer(buffer) = &mut arguments[place.param] else {
            panic!("argument {} is no buffer", place.param)
        };
        let starts =
            place.offsets.iter().map(|offset| (offset + round * self.params[place.param].stride) / 8);
        (buffer, starts.flat_map(|start| start..start + place.bytes / 8).collect())
    }
}
