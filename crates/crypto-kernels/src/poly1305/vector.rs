//! The kernels on lanes, for any number of them.
//!
//! A *step* takes one digit of the message into each lane, by `lane · R + digit`, where R is r to the number of blocks
//! in a step. A kernel of `n` steps multiplies the lanes by R^n and each digit by a lower power from a table, so all
//! its products share one chain of carries.
//!
//! With IFMA, a digit is a block in three limbs. Otherwise it is just a word of the message as it is loaded, so two
//! lanes *split* a block. The table then has 2^32 times each power too, and the multiplier reads the halves of the word
//! where they are. That takes 20 products for a block in place of 25, and no step to cut it into limbs.

use dashu_int::UBig;
use limbsmith_ir::crypto::{Code, Task};
use limbsmith_ir::kernel::Access;
use limbsmith_ir::lanes::{Isa, Param, ParamKind, Place};
use limbsmith_ir::{Layout, WordSize};
use limbsmith_synth::lanes::sheet::{Number, Sheet};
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
    sizes: &'static [usize],
}

impl Form {
    pub fn new(isa: Isa) -> Self {
        let splits = isa != Isa::Avx512Ifma;
        let (radix, sizes): (_, &[usize]) = if splits { (26, &[8, 7, 3, 1]) } else { (44, &[4, 3, 1]) };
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

    /// The table starts with R to R^powers. If blocks are split, there follow what `pad` adds in that many steps, and
    /// then 2^32 times R and the other powers but the last.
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

    /// The first parameter is the one that is written.
    fn candidate(
        &self,
        sheet: Sheet,
        name: &str,
        params: &[&str],
        blocks: usize,
        inputs: usize,
    ) -> Candidate<Hints> {
        let param = |(index, name): (usize, &&str)| {
            let kind = if index == 0 { ParamKind::Out } else { ParamKind::In };
            Param { name: (*name).to_owned(), kind, stride: 0 }
        };
        let (kernel, cuts) =
            sheet.finish(name, params.iter().enumerate().map(param).collect()).expect("no word overflows");
        let cuts =
            cuts.map(|words| (0..self.lanes).map(|lane| words[self.position(lane)]).collect::<Vec<_>>());
        let (code, cuts) = if self.isa == Isa::Neon {
            (Code::Neon(kernel), Cuts::Neon(cuts))
        } else {
            let (image, cuts) = limbsmith_x86::vector::compile(self.isa, &kernel, &cuts)
                .expect("the steps suit the instructions");
            (Code::Machine(image), Cuts::Machine(cuts))
        };
        Candidate { blocks, code, hints: Hints { inputs, lanes: self.lanes, cuts } }
    }

    /// Vector number `index` of a parameter.
    fn vector(&self, param: usize, index: usize) -> Place {
        Place { param, offsets: vec![8 * self.lanes * index], bytes: 8 * self.lanes }
    }

    /// The digits of a step with their pad, in limbs. Their cells are the inputs from `first` on.
    fn digits(&self, sheet: &mut Sheet, param: usize, step: usize, first: usize) -> Number {
        let digits = if self.splits {
            let words = sheet.load(self.vector(param, step));
            sheet.unpack(&[(words, BLOCK[0])], digit(first, 32))
        } else {
            let [a, b] = [0, 1].map(|half| sheet.load(self.vector(param, 2 * step + half)));
            let [low, high] = [[0, 1, 4, 5], [2, 3, 6, 7]].map(|picks| sheet.shuffle(a, b, picks));
            sheet.unpack(&[(low, BLOCK[0]), (high, BLOCK[1])], digit(first, 64))
        };
        let pad = sheet.constant(&self.pad());
        sheet.add(&digits, &pad)
    }

    /// What the pad of split blocks adds in some steps, given the powers of R from R itself that are below that.
    fn pads(&self, sheet: &mut Sheet, powers: &[Number]) -> Number {
        let [zero, one, pad] = [UBig::ZERO, UBig::ONE, self.pad()].map(|value| sheet.constant(&value));
        let sum = powers.iter().fold(one, |sum, power| sheet.add(&sum, power));
        sheet.multiply_add(&zero, &[[&sum, &pad]])
    }

    fn prepare(&self) -> Candidate<Hints> {
        let multiply = |sheet: &mut Sheet, x: &Number, y: &Number| {
            let zero = sheet.constant(&UBig::ZERO);
            let product = sheet.multiply_add(&zero, &[[x, y]]);
            sheet.settle(&product)
        };
        let mut sheet = Sheet::new(self.isa, &self.layout, 1);
        sheet.comment(format!("R = r^{}, in every lane", self.blocks()));
        let key = sheet.load(Place { param: 1, offsets: vec![0; self.lanes / 2], bytes: 16 });
        let [low, high] = [[0, 1, 0, 1], [2, 3, 2, 3]].map(|picks| sheet.shuffle(key, key, picks));
        let r = sheet.unpack(&[(low, MULTIPLIER[0]), (high, MULTIPLIER[1])], input(0));
        let mut base = sheet.cut(&r);
        for _ in 0..self.blocks().ilog2() {
            let square = multiply(&mut sheet, &base, &base);
            base = sheet.cut(&square);
        }

        let mut powers = vec![sheet.write(0, 0, &base)];
        for exponent in 2..=self.powers() {
            sheet.comment(format!("R^{exponent}"));
            let power = multiply(&mut sheet, &powers[exponent / 2 - 1], &powers[exponent.div_ceil(2) - 1]);
            let power = sheet.cut(&power);
            powers.push(sheet.write(0, exponent - 1, &power));
            // This fills the wait for the power before.
            if self.splits {
                sheet.comment(format!("2^32 R^{}", exponent - 1));
                let factor = sheet.constant(&(UBig::ONE << 32));
                let shifted = multiply(&mut sheet, &powers[exponent - 2], &factor);
                sheet.write(0, self.powers() + exponent - 1, &shifted);
            }
        }
        if self.splits {
            sheet.comment(format!("What the pads add in {} steps", self.powers()));
            let pads = self.pads(&mut sheet, &powers[..self.powers() - 1]);
            let pads = sheet.settle(&pads);
            sheet.write(0, self.powers(), &pads);
        }
        self.candidate(sheet, "prepare", &["table", "key"], 1, 1)
    }

    fn enter(&self) -> Candidate<Hints> {
        let mut sheet = Sheet::new(self.isa, &self.layout, 3);
        sheet.comment("The accumulator, in the first lane alone");
        let word = |(index, limb)| (sheet.load(Place { param: 1, offsets: vec![8 * index], bytes: 8 }), limb);
        let words: Vec<_> = limbs(64).into_iter().enumerate().map(word).collect();
        let accumulator = sheet.unpack(&words, input(0));
        sheet.comment("Add a digit to each lane");
        let digits = self.digits(&mut sheet, 2, 0, 1);
        let lanes = sheet.add(&accumulator, &digits);
        let lanes = sheet.settle(&lanes);
        sheet.write(0, 0, &lanes);
        self.candidate(sheet, "enter", &["lanes", "state", "block"], 1, 3)
    }

    fn update(&self, steps: usize) -> Candidate<Hints> {
        let entries = if self.splits { 2 * self.powers() } else { self.powers() };
        let (first, inputs) = (1 + entries, 1 + entries + 2 * steps);
        let mut sheet = Sheet::new(self.isa, &self.layout, inputs);
        let table: Vec<Number> = (0..entries).map(|entry| sheet.read(2, entry, 1 + entry)).collect();
        let lanes = sheet.read(0, 0, 0);
        // The product of the lanes comes last, so that all others can run while the call before this one carries.
        let horner = [&lanes, &table[steps - 1]];
        let total = if self.splits {
            let total = self.split_products(&mut sheet, &table, steps, first);
            sheet.comment(format!("The lanes times R^{steps}"));
            sheet.multiply_add(&total, &[horner])
        } else {
            sheet.comment("Cut the blocks into limbs");
            let digits = |step| {
                let digits = self.digits(&mut sheet, 1, step, first + 2 * step);
                sheet.cut(&digits)
            };
            let digits: Vec<Number> = (0..steps).map(digits).collect();
            sheet.comment(format!("The digits times falling powers of R, and the lanes times R^{steps}"));
            let pairs =
                digits.iter().zip(table[..steps - 1].iter().rev()).map(|(digit, power)| [digit, power]);
            sheet.multiply_add(&digits[steps - 1], &pairs.chain([horner]).collect::<Vec<_>>())
        };
        sheet.comment("Carry");
        let lanes = sheet.settle(&total);
        sheet.write(0, 0, &lanes);
        self.candidate(sheet, "update", &["lanes", "data", "table"], steps, inputs)
    }

    /// The sum of the padded digits of some steps, times falling powers of R.
    fn split_products(&self, sheet: &mut Sheet, table: &[Number], steps: usize, first: usize) -> Number {
        sheet.comment("The pads");
        let mut total = match steps == self.powers() {
            true => table[self.powers()].clone(),
            false => self.pads(sheet, &table[..steps - 1]),
        };
        for (step, exponent) in (0..steps).rev().enumerate() {
            sheet.comment(format!("Vector {step} of the data times R^{exponent}"));
            let factors = match exponent {
                0 => [0, 32].map(|bits| sheet.constant(&(UBig::ONE << bits))),
                _ => [exponent - 1, self.powers() + exponent].map(|entry| table[entry].clone()),
            };
            let words = sheet.load(self.vector(1, step));
            for (half, factor) in factors.iter().enumerate() {
                let half = sheet.half(words, half == 1, first + 2 * step + half);
                total = sheet.multiply_add(&total, &[[&half, factor]]);
            }
        }
        total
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
