//! The kernels on lanes, for any number of them.
//!
//! A *step* takes one digit of the message into each lane, by `lane · R + digit`, where R is r to the number of blocks
//! in a step. A kernel of `n` steps multiplies the lanes by R^n and each digit by a lower power from a table, so all
//! its products share one chain of carries.
//!
//! With IFMA, a digit is a block in three limbs. Otherwise it is just a word of the message as it is loaded, so two
//! lanes *split* a block. The multiplier reads the halves of the word where they are, and the products of the upper
//! halves have a sum of their own. That takes 20 products for a block in place of 25, and no step to cut it into limbs.

use dashu_int::UBig;
use limbsmith_ir::crypto::{Code, Task};
use limbsmith_ir::cuts::Polynomial;
use limbsmith_ir::kernel::Access;
use limbsmith_ir::lanes::{Isa, Param, ParamKind, Place};
use limbsmith_ir::{Layout, WordSize};
use limbsmith_synth::lanes::sheet::{Cells, Number, Sheet};
use limbsmith_synth::sheet::{self as words, Style};

use super::{BLOCK, Cuts, Hints, MULTIPLIER, digit, input, limbs, prime, scalar};
use crate::{Candidate, Function};

/// Mirrors `Form` in `lean/Limbsmith/Spec/Crypto/Tasks/Poly1305.lean`.
pub struct Form {
    isa: Isa,
    layout: Layout,
    lanes: usize,
    splits: bool,
    /// How many steps the kernels of `update` take. `enter` takes one, so a round length leaves one less than the first.
    /// The table has R to that first size, which is a power of two.
    sizes: &'static [usize],
}

impl Form {
    pub fn new(isa: Isa) -> Self {
        let splits = isa != Isa::Avx512Ifma;
        let (radix, sizes): (_, &[usize]) = match isa {
            Isa::Avx512Ifma => (44, &[4, 3, 1]),
            Isa::Avx512 | Isa::Avx2 => (26, &[16, 5, 2, 1]),
            Isa::Sse2 | Isa::Neon => (26, &[16, 3, 1]),
        };
        let layout = Layout {
            prime: prime(),
            word: WordSize::Bits64,
            limbs: limbs(radix),
            max_sum: (UBig::from(5u8) << 128) - 1u8,
            montgomery_bits: 0,
            loose_max: None,
        };
        Self { isa, layout, lanes: isa.vector_bytes() / 8, splits, sizes }
    }

    pub fn functions(&self) -> Vec<Function<Hints>> {
        let numbers =
            vec![self.blocks(), self.splits.into(), self.layout.limbs[1].shift as usize, self.powers()];
        let function = |name, kernels| Function {
            name,
            task: Task { family: "poly1305", name, numbers: numbers.clone() },
            kernels,
        };
        vec![
            function("prepare", vec![self.prepare()]),
            function("enter", vec![self.enter()]),
            function("update", self.sizes.iter().map(|&steps| self.update(steps)).collect()),
            function("leave", vec![self.leave()]),
        ]
    }

    /// How many blocks a step takes.
    fn blocks(&self) -> usize {
        if self.splits { self.lanes / 2 } else { self.lanes }
    }

    fn powers(&self) -> usize {
        self.sizes[0]
    }

    /// What a lane adds to each digit.
    fn pad(&self) -> UBig {
        if self.splits { UBig::from(u64::MAX) * 5u8 } else { UBig::ONE << 128 }
    }

    /// The word of a vector that a lane has.
    fn position(&self, lane: usize) -> usize {
        if self.splits { lane } else { 2 * lane % self.lanes + 2 * lane / self.lanes }
    }

    /// What each word of a vector is, given that for each lane.
    fn in_words(&self, computed: impl Fn(usize) -> Polynomial) -> Vec<Polynomial> {
        let mut words = vec![Vec::new(); self.lanes];
        (0..self.lanes).for_each(|lane| words[self.position(lane)] = computed(lane));
        words
    }

    /// Where the table has R^exponent, and after it the next powers.
    fn power(&self, param: usize, exponent: usize) -> Cells {
        Cells { param, first: exponent - 1, stride: self.powers() }
    }

    /// Where the table has all that `pad` adds in the steps of the largest kernel.
    fn pads(&self, param: usize) -> Cells {
        Cells { param, first: self.layout.limbs.len() * self.powers(), stride: 1 }
    }

    fn state(&self) -> Cells {
        Cells { param: 0, first: 0, stride: self.lanes }
    }

    /// Writes the lanes, and gives what they are.
    fn write_state(&self, sheet: &mut Sheet, total: &Number) -> Vec<Polynomial> {
        sheet.comment("Carry");
        let lanes = sheet.settle(total);
        sheet.write(self.state(), &lanes);
        (0..self.lanes).map(|lane| lanes.computed[self.position(lane)].clone()).collect()
    }

    /// The first parameter is the one that is written.
    fn candidate(
        &self,
        sheet: Sheet,
        params: &[&str],
        blocks: usize,
        outputs: Vec<Polynomial>,
    ) -> Candidate<Hints> {
        let param = |(index, name): (usize, &&str)| {
            let kind = if index == 0 { ParamKind::Out } else { ParamKind::In };
            Param { name: (*name).to_owned(), kind, stride: 0 }
        };
        let (inputs, params) = (sheet.inputs(), params.iter().enumerate().map(param).collect());
        let (kernel, cuts) = sheet.finish("poly1305", params, outputs).expect("no word overflows");
        let (code, cuts) = if self.isa == Isa::Neon {
            (Code::Neon(kernel), Cuts::Neon(cuts))
        } else {
            let (image, cuts) = limbsmith_x86::vector::compile(self.isa, &kernel, &cuts)
                .expect("the steps suit the instructions");
            (Code::Machine(image), Cuts::Machine(cuts))
        };
        Candidate { blocks, code, hints: Hints { inputs, cuts } }
    }

    /// Vector number `index` of a parameter.
    fn vector(&self, param: usize, index: usize) -> Place {
        Place { param, offsets: vec![8 * self.lanes * index], bytes: 8 * self.lanes }
    }

    /// The digits of a step with their pad, in limbs. The cells of the message are the inputs from `first` on.
    fn digits(&self, sheet: &mut Sheet, param: usize, step: usize, first: usize) -> Number {
        let bits = if self.splits { 32 } else { 64 };
        let computed = self.in_words(|lane| digit(first + 2 * (self.lanes * step + lane), bits));
        let digits = if self.splits {
            let words = sheet.load(self.vector(param, step));
            sheet.unpack(&[(words, BLOCK[0])], computed)
        } else {
            let [a, b] = [0, 1].map(|half| sheet.load(self.vector(param, 2 * step + half)));
            let [low, high] = [[0, 1, 4, 5], [2, 3, 6, 7]].map(|picks| sheet.shuffle(a, b, picks));
            sheet.unpack(&[(low, BLOCK[0]), (high, BLOCK[1])], computed)
        };
        let pad = sheet.constant(&self.pad());
        sheet.add(&digits, &pad)
    }

    /// Each stage doubles the powers that the table has, with a different one in each lane.
    fn prepare(&self) -> Candidate<Hints> {
        let multiply_add = |sheet: &mut Sheet, total: &Number, x: &Number, y: &Number| {
            let sum = sheet.multiply_add(total, &[[x, y]]);
            let sum = sheet.settle(&sum);
            sheet.cut(&sum)
        };
        let mut sheet = Sheet::new(self.isa, &self.layout, 1);
        let (zero, mut pads) = (sheet.constant(&UBig::ZERO), sheet.constant(&self.pad()));
        pads.computed.truncate(1);

        sheet.comment(format!("R = r^{}", self.blocks()));
        let [low, high] =
            [0, 8].map(|offset| sheet.load(Place { param: 1, offsets: vec![offset], bytes: 8 }));
        let r = sheet.unpack(&[(low, MULTIPLIER[0]), (high, MULTIPLIER[1])], vec![input(0)]);
        let mut base = sheet.cut(&r);
        for _ in 0..self.blocks().ilog2() {
            base = multiply_add(&mut sheet, &zero, &base, &base);
        }
        sheet.write(self.power(0, 1), &base);

        let mut table = base.computed.clone();
        while let known = table.len()
            && known < self.powers()
        {
            let highest = match known {
                1 => base.clone(),
                _ => sheet.broadcast(self.power(0, known), &table[known - 1]),
            };
            for first in (0..known).step_by(self.lanes) {
                let end = known.min(first + self.lanes);
                sheet.comment(format!("The powers up to R^{}", known + end));
                let lower = match known {
                    1 => base.clone(),
                    _ => sheet.read(self.power(0, 1 + first), table[first..end].to_vec()),
                };
                let powers = multiply_add(&mut sheet, &zero, &lower, &highest);
                sheet.write(self.power(0, 1 + known + first), &powers);
                table.extend(powers.computed);
            }
            if self.splits {
                sheet.comment(format!("What the pads add in {} steps", 2 * known));
                pads = multiply_add(&mut sheet, &pads, &pads, &highest);
            }
        }
        if self.splits {
            sheet.write(self.pads(0), &pads);
            table.extend(pads.computed);
        }
        self.candidate(sheet, &["table", "key"], 1, table)
    }

    fn enter(&self) -> Candidate<Hints> {
        let mut sheet = Sheet::new(self.isa, &self.layout, 1 + 2 * self.lanes);
        sheet.comment("The accumulator, in the first lane alone");
        let word = |(index, limb)| (sheet.load(Place { param: 1, offsets: vec![8 * index], bytes: 8 }), limb);
        let words: Vec<_> = limbs(64).into_iter().enumerate().map(word).collect();
        let accumulator =
            sheet.unpack(&words, self.in_words(|lane| if lane == 0 { input(0) } else { Vec::new() }));
        sheet.comment("Add a digit to each lane");
        let digits = self.digits(&mut sheet, 2, 0, 1);
        let total = sheet.add(&accumulator, &digits);
        let outputs = self.write_state(&mut sheet, &total);
        self.candidate(sheet, &["lanes", "state", "block"], 1, outputs)
    }

    /// The inputs of `update` are the lanes and the table, and from this one on the cells of the message.
    fn first_cell(&self) -> usize {
        self.lanes + self.powers() + usize::from(self.splits)
    }

    /// R^exponent in every lane of `update`.
    fn factor(&self, sheet: &mut Sheet, exponent: usize) -> Number {
        match exponent {
            0 => sheet.constant(&UBig::ONE),
            _ => sheet.broadcast(self.power(2, exponent), &input(self.lanes + exponent - 1)),
        }
    }

    fn update(&self, steps: usize) -> Candidate<Hints> {
        let mut sheet = Sheet::new(self.isa, &self.layout, self.first_cell() + 2 * self.lanes * steps);
        let (total, mut pairs) = match self.splits {
            true => (self.split_products(&mut sheet, steps), Vec::new()),
            false => self.whole_products(&mut sheet, steps),
        };
        // The product of the lanes comes last, so that all others can run while the call before this one carries.
        sheet.comment(format!(
            "Add {}the lanes times R^{steps}",
            if pairs.is_empty() { "" } else { "their products, and " }
        ));
        pairs.push([sheet.read(self.state(), self.in_words(input)), self.factor(&mut sheet, steps)]);
        let total = sheet.multiply_add(&total, &pairs.iter().map(<[_; 2]>::each_ref).collect::<Vec<_>>());
        let outputs = self.write_state(&mut sheet, &total);
        self.candidate(sheet, &["lanes", "data", "table"], steps, outputs)
    }

    /// The padded digits of the last step, and those of the others beside falling powers of R.
    fn whole_products(&self, sheet: &mut Sheet, steps: usize) -> (Number, Vec<[Number; 2]>) {
        sheet.comment("Cut the blocks into limbs");
        let pair = |step| {
            let digits = self.digits(sheet, 1, step, self.first_cell());
            [sheet.cut(&digits), self.factor(sheet, steps - 1 - step)]
        };
        let pairs = (0..steps - 1).map(pair).collect();
        (self.digits(sheet, 1, steps - 1, self.first_cell()), pairs)
    }

    /// The sum of the padded digits of some steps, times falling powers of R.
    fn split_products(&self, sheet: &mut Sheet, steps: usize) -> Number {
        let zero = sheet.constant(&UBig::ZERO);
        sheet.comment("What the pads add");
        let pads = if steps == self.powers() {
            sheet.broadcast(self.pads(2), &input(self.lanes + self.powers()))
        } else {
            let sum = (0..steps).fold(zero.clone(), |sum, exponent| {
                let power = self.factor(sheet, exponent);
                sheet.add(&sum, &power)
            });
            let pad = sheet.constant(&self.pad());
            sheet.multiply_add(&zero, &[[&sum, &pad]])
        };
        let mut totals = [pads, zero];
        for (step, exponent) in (0..steps).rev().enumerate() {
            sheet.comment(format!("Both halves of vector {step} of the data, times R^{exponent}"));
            let (words, factor) = (sheet.load(self.vector(1, step)), self.factor(sheet, exponent));
            let first = self.first_cell() + 2 * self.lanes * step;
            let halves = [0, 1].map(|half| self.in_words(|lane| input(first + 2 * lane + half)));
            totals = sheet.multiply_add_halves(&totals, words, halves, &factor);
        }
        sheet.comment("Add 2^32 times the sum of the upper halves to that of the lower");
        sheet.join_halves(&totals)
    }

    /// This is scalar code, which takes the lanes as it would blocks.
    fn leave(&self) -> Candidate<Hints> {
        let style = if self.isa == Isa::Neon { Style::Portable } else { Style::Machine };
        let params = vec![
            scalar::words("state", 3, Access::Out),
            scalar::words("lanes", self.lanes * self.layout.limbs.len(), Access::In),
            scalar::words("key", 2, Access::In),
        ];
        let mut sheet = words::Sheet::new("leave", &prime(), params, 1 + self.lanes, style);
        let r = sheet.read(2, (0..).zip(MULTIPLIER), input(0));
        let lane = |sheet: &mut words::Sheet, lane: usize| {
            let cells = (self.position(lane)..).step_by(self.lanes);
            sheet.read(1, cells.zip(self.layout.limbs.iter().copied()), input(1 + lane))
        };
        let mut accumulator = [(); 2].map(|()| words::Number::constant(&UBig::ZERO));
        for block in 0..self.blocks() {
            sheet.comment(format!("Add what the lanes have of block {block}, and multiply by r"));
            let gathered = if self.splits {
                let [low, high] = [0, 1].map(|half| lane(&mut sheet, 2 * block + half));
                let sum = sheet.sum(&[&low, &high.shifted(64)]);
                sheet.fold(&sum).to_vec()
            } else {
                vec![lane(&mut sheet, block)]
            };
            accumulator = scalar::step(&mut sheet, &accumulator, &gathered.iter().collect::<Vec<_>>(), &r);
        }
        scalar::candidate(style, 1, 1 + self.lanes, scalar::write_state(sheet, &accumulator))
    }
}
