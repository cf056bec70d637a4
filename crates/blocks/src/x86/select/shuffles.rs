//! Finds the instruction that moves the bytes of vectors in a given way.
//!
//! Each candidate guesses its selector from a few of the bytes, and is taken if it then gives them all. They are
//! tried from the cheapest.

use iced_x86::Mnemonic::*;
use limbsmith_x86::vector::assembler::Names;

use super::{Operand, Selector};
use crate::program::{BLOCK, Picks, Target};
use crate::x86::code::{Form, Symmetry};

/// What a shuffle must do.
struct Wanted {
    picks: Picks,
    /// Whether both operands are the same.
    is_unary: bool,
}

impl Wanted {
    fn bytes(&self) -> usize {
        self.picks.len()
    }

    /// Which unit of `size` bytes of the operands the unit `i` of the result starts in.
    fn unit(&self, size: usize, i: usize) -> usize {
        self.picks[size * i].unwrap_or(0) / size
    }

    /// Whether unit `i` of the result is always unit `pick(i)` of the operands, or else zero.
    fn is_or_zero(&self, size: usize, pick: impl Fn(usize) -> Option<usize>) -> bool {
        let row = if self.is_unary { self.bytes() } else { 2 * self.bytes() };
        (0..self.bytes()).all(|i| self.picks[i] == pick(i / size).map(|unit| (unit * size + i % size) % row))
    }

    fn is(&self, size: usize, pick: impl Fn(usize) -> usize) -> bool {
        self.is_or_zero(size, |i| Some(pick(i)))
    }

    /// The selector whose `count` fields say which unit of a group of `count` each of the first units is.
    fn fields(&self, size: usize, count: usize) -> usize {
        (0..count).map(|i| (self.unit(size, i) % count) << (count.ilog2() as usize * i)).sum()
    }

    /// Whether each group of four units is rearranged like the first, with unit `i` from operand `operand(i)`.
    fn is_in_fours(&self, size: usize, operand: impl Fn(usize) -> usize) -> bool {
        self.bytes() >= 4 * size
            && self
                .is(size, |i| operand(i % 4) * self.bytes() / size + i / 4 * 4 + self.unit(size, i % 4) % 4)
    }

    fn exchanged(&self) -> Self {
        let picks = self.picks.iter().map(|pick| pick.map(|pick| pick ^ self.bytes())).collect();
        Self { picks, is_unary: self.is_unary }
    }
}

impl Selector<'_> {
    /// See [`Picks`].
    pub fn gather(&mut self, picks: &Picks, x: Operand, y: Option<Operand>) -> Operand {
        let wanted = Wanted { picks: picks.clone(), is_unary: y.is_none() };
        let found = match y {
            None => self.of_one(&wanted, x),
            Some(y) => self.of_two(&wanted, x, y).or_else(|| self.of_two(&wanted.exchanged(), y, x)),
        };
        found.unwrap_or_else(|| self.of_any_lanes(&wanted, x, y))
    }

    fn of_one(&mut self, wanted: &Wanted, x: Operand) -> Option<Operand> {
        let (bytes, is_legacy) = (x.bytes, self.target() == Target::Sse);
        let start = wanted.unit(1, 0);
        let zeros = wanted.picks[..BLOCK].iter().filter(|pick| pick.is_none()).count();
        let form = if wanted.is(1, |i| i) {
            return Some(x);
        } else if wanted.is_in_fours(4, |_| 0) {
            Form::new(&[Pshufd, Vpshufd]).memory(0).selector(wanted.fields(4, 4))
        } else if wanted.is_or_zero(1, |i| (i % BLOCK >= zeros).then(|| i - zeros)) {
            Form::new(&[Pslldq, Vpslldq]).tied(is_legacy).selector(zeros)
        } else if wanted.is_or_zero(1, |i| (i % BLOCK + zeros < BLOCK).then_some(i + zeros)) {
            Form::new(&[Psrldq, Vpsrldq]).tied(is_legacy).selector(zeros)
        } else if wanted.is(1, |i| i / BLOCK * BLOCK + (i + start) % BLOCK) {
            let x = self.in_register(x);
            return Some(self.emit(self.pair(&[Palignr, Vpalignr]).selector(start), bytes, &[x, x]));
        } else if (0..bytes).all(|i| wanted.picks[i].is_none_or(|pick| pick / BLOCK == i / BLOCK)) {
            let picks = wanted.picks.iter().map(|pick| pick.map_or(0x80, |pick| (pick % BLOCK) as u8));
            let picks = self.constant(&picks.collect::<Vec<_>>());
            return Some(self.emit(self.pair(&[Pshufb, Vpshufb]), bytes, &[x, picks]));
        } else if wanted.is(BLOCK, |i| wanted.unit(BLOCK, i)) {
            // On Zen 3 this takes half as long as `vpermq`.
            let x = self.in_register(x);
            return self.across_blocks(wanted, x, x);
        } else if wanted.is_in_fours(8, |_| 0) {
            Form::new(&[Vpermq]).memory(0).selector(wanted.fields(8, 4))
        } else {
            return self.across_blocks(wanted, x, x);
        };
        Some(self.emit(form, bytes, &[x]))
    }

    fn of_two(&mut self, wanted: &Wanted, x: Operand, y: Operand) -> Option<Operand> {
        let (bytes, lanes, start) = (x.bytes, x.bytes / 4, wanted.unit(1, 0));
        if wanted.is(4, |i| i + wanted.unit(4, i) / lanes * lanes) {
            return Some(self.blend(x, y, |i| wanted.unit(4, i) >= lanes));
        }
        let unpacks: [(Names, usize, usize); 4] = [
            (&[Punpcklqdq, Vpunpcklqdq], 8, 0),
            (&[Punpckhqdq, Vpunpckhqdq], 8, 1),
            (&[Punpckldq, Vpunpckldq], 4, 0),
            (&[Punpckhdq, Vpunpckhdq], 4, 2),
        ];
        let unpack = unpacks.into_iter().find(|&(_, size, first)| {
            let count = BLOCK / size;
            wanted.is(size, |i| i % 2 * bytes / size + i / count * count + first + i % count / 2)
        });
        if let Some((names, ..)) = unpack {
            Some(self.emit(self.pair(names), bytes, &[x, y]))
        } else if start < BLOCK && wanted.is(1, |i| i + start + (i % BLOCK + start) / BLOCK * (bytes - BLOCK))
        {
            Some(self.emit(self.pair(&[Palignr, Vpalignr]).selector(start), bytes, &[y, x]))
        } else if wanted.is_in_fours(4, |i| i / 2) {
            Some(self.emit(self.pair(&[Shufps, Vshufps]).selector(wanted.fields(4, 4)), bytes, &[x, y]))
        } else if bytes > BLOCK && wanted.is(bytes / 2, |i| 2 * i) {
            Some(self.insert(x, y.narrow(bytes / 2), 1))
        } else {
            self.across_blocks(wanted, x, y)
        }
    }

    fn across_blocks(&mut self, wanted: &Wanted, x: Operand, y: Operand) -> Option<Operand> {
        let (bytes, blocks, start) = (x.bytes, x.bytes / BLOCK, wanted.unit(4, 0));
        let has_evex = self.target() == Target::Avx512;
        if bytes == BLOCK {
            None
        } else if wanted.is(BLOCK, |i| 2 * i / blocks * blocks + wanted.unit(BLOCK, i) % blocks) {
            let form = match has_evex {
                true => self.pair(&[Vshufi64x2]).selector(wanted.fields(BLOCK, blocks)),
                false => {
                    self.pair(&[Vperm2i128]).selector(wanted.unit(BLOCK, 0) | wanted.unit(BLOCK, 1) << 4)
                }
            };
            Some(self.emit(form, bytes, &[x, y]))
        } else if has_evex && start < bytes / 4 && wanted.is(4, |i| i + start) {
            Some(self.emit(self.pair(&[Valignd]).selector(start), bytes, &[y, x]))
        } else {
            None
        }
    }

    /// Any choice of whole lanes of 32 bits, which is all that the builder can still have asked for.
    fn of_any_lanes(&mut self, wanted: &Wanted, x: Operand, y: Option<Operand>) -> Operand {
        assert!(wanted.is(4, |i| wanted.unit(4, i)), "no instruction picks the bytes {:?}", wanted.picks);
        let (bytes, lanes) = (x.bytes, x.bytes / 4);
        if let Some(y) = y.filter(|_| self.target() != Target::Avx512) {
            let [x, y] = [(0, x), (1, y)].map(|(operand, source)| {
                let own = |i: usize| {
                    wanted.picks[i].filter(|pick| pick / bytes == operand).map(|pick| pick % bytes)
                };
                self.gather(&(0..bytes).map(|i| own(i).or(Some(i))).collect(), source, None)
            });
            return self.blend(x, y, |i| wanted.unit(4, i) >= lanes);
        }
        let indices: Vec<_> = (0..lanes).flat_map(|i| (wanted.unit(4, i) as u32).to_le_bytes()).collect();
        let indices = self.constant(&indices);
        match y {
            None => self.emit(self.pair(&[Vpermd]), bytes, &[indices, x]),
            Some(y) => self.emit(Form::new(&[Vpermi2d]).tied(true).memory(2), bytes, &[indices, x, y]),
        }
    }

    /// Takes lane `i` of 32 bits from `y` if `is_second(i)`, and else from `x`.
    fn blend(&mut self, x: Operand, y: Operand, is_second: impl Fn(usize) -> bool) -> Operand {
        let selector = |bits_a_lane: usize| {
            (0..8)
                .filter(|i| i / bits_a_lane < x.bytes / 4 && is_second(i / bits_a_lane))
                .map(|i| 1 << i)
                .sum()
        };
        let form = match self.target() {
            Target::Sse => self.pair(&[Pblendw]).selector(selector(2)),
            Target::Avx2 => self.pair(&[Vpblendd]).selector(selector(1)),
            _ => {
                let mask: Vec<_> = (0..x.bytes).map(|i| if is_second(i / 4) { 0xff } else { 0 }).collect();
                let mask = self.constant(&mask);
                return self.ternary(0xca, mask, y, x);
            }
        };
        self.emit(form.symmetry(Symmetry::Mask), x.bytes, &[x, y])
    }
}
