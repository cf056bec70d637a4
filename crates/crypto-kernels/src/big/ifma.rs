//! Montgomery's product in limbs of 52 bits.
//!
//! Neighbouring limbs lie in different vectors. So the division by 2^52 after each limb of `b` only renames the vectors,
//! but for one, whose shuffle nothing waits for. With two numbers, each has one half of every vector.

use iced_x86::Mnemonic::{
    Add, Kmovw, Vextracti64x4, Vinserti64x4, Vmovdqa64, Vmovdqu64, Vpaddq, Vpandq, Vpbroadcastq, Vpermq,
    Vpmadd52huq, Vpmadd52luq, Vpsrlq, Vpxord,
};
use iced_x86::Register::{self, EAX, K1, K2, K3, K4, RAX, RCX, RDI, RDX, RSI, ZMM0};
use iced_x86::{Code, Instruction};
use limbsmith_ir::Image;
use limbsmith_x86::vector::assembler::{Assembler, Names, Operand};

use super::writer::{Writer, reg, word};
use super::{Form, LIMB_BITS};

/// Opmasks: each number's lowest element, all but its highest, all but its lowest, and all of the second number.
const LOWEST: Register = K1;
const BELOW_TOP: Register = K2;
const ABOVE_LOWEST: Register = K3;
const SECOND: Register = K4;

/// The vectors that follow those of the sum, of `a` and of the modulus.
const B: usize = 27;
const NEXT_B: usize = 28;
const Q: usize = 29;
const K: usize = 30;
const SPARE: usize = 31;

const LOW: Names = &[Vpmadd52luq];
const HIGH: Names = &[Vpmadd52huq];

fn zmm(number: usize) -> Operand {
    Assembler::register(number as u8, 64)
}

fn ymm(number: usize) -> Operand {
    Assembler::register(number as u8, 32)
}

fn xmm(number: usize) -> Operand {
    Assembler::register(number as u8, 16)
}

struct Product<'a> {
    form: Form,
    out: &'a mut Assembler,
}

impl Product<'_> {
    fn a(&self, index: usize) -> usize {
        self.form.vectors + index
    }

    fn n(&self, index: usize) -> usize {
        2 * self.form.vectors + index
    }

    /// Where each number has its share of a vector.
    fn shares(&self, pointer: Register, index: usize) -> [Operand; 2] {
        [0, self.form.limbs()].map(|start| word(pointer, start + self.form.share() * index))
    }

    fn load(&mut self, vector: usize, [first, second]: [Operand; 2]) {
        if self.form.lanes == 1 {
            return self.out.vector(&[Vmovdqu64], &[zmm(vector), first]);
        }
        self.out.vector(&[Vmovdqu64], &[ymm(vector), first]);
        self.out.vector(&[Vinserti64x4], &[zmm(vector), zmm(vector), second, Operand::Immediate(1)]);
    }

    fn store(&mut self, [first, second]: [Operand; 2], vector: usize) {
        if self.form.lanes == 1 {
            return self.out.vector(&[Vmovdqu64], &[first, zmm(vector)]);
        }
        self.out.vector(&[Vmovdqu64], &[first, ymm(vector)]);
        self.out.vector(&[Vextracti64x4], &[second, zmm(vector), Operand::Immediate(1)]);
    }

    /// Fills each number's share of a vector with one word. Those of two numbers are `stride` apart.
    fn spread(&mut self, vector: usize, pointer: Register, index: usize, stride: usize) {
        self.out.vector(&[Vpbroadcastq], &[zmm(vector), word(pointer, index)]);
        if self.form.lanes == 2 {
            self.out.vector(&[Vpbroadcastq], &[zmm(SPARE), word(pointer, index + stride)]);
            self.out.masked(&[Vmovdqa64], &[zmm(vector), zmm(SPARE)], SECOND);
        }
    }

    fn clear(&mut self, vector: usize) {
        self.out.vector(&[Vpxord], &[xmm(vector); 3]);
    }

    fn add_product(&mut self, half: Names, sum: usize, first: usize, second: usize) {
        self.out.vector(half, &[sum, first, second].map(zmm));
    }

    /// Rotates a vector down by some elements, and clears those outside the mask.
    fn rotate(&mut self, vector: usize, elements: u32, mask: Register) {
        let (code, vector) = (Code::EVEX_Valignq_zmm_k1z_zmm_zmmm512b64_imm8, ZMM0 + vector as u32);
        self.out.scalar(Instruction::with4(code, vector, vector, vector, elements).map(|mut instruction| {
            instruction.set_op_mask(mask);
            instruction.set_zeroing_masking(true);
            instruction
        }));
    }

    /// Puts what a vector's elements have above 52 bits in [`SPARE`].
    fn carry_of(&mut self, vector: usize) {
        self.out.vector(&[Vpsrlq], &[zmm(SPARE), zmm(vector), Operand::Immediate(LIMB_BITS as u8)]);
    }

    /// Adds `a` times one limb of `b`, and the multiple of the modulus that clears the lowest limb, and drops that limb.
    /// The low half of the lowest product was added a step ahead, so that the quotient need not wait for it.
    fn step(&mut self, step: usize, has_next: bool) {
        let vectors = self.form.vectors;
        let sum = |index: usize| (step + index) % vectors;
        match self.form.lanes {
            1 => self.out.vector(&[Vpbroadcastq], &[zmm(SPARE), xmm(sum(0))]),
            _ => self.out.vector(&[Vpermq], &[zmm(SPARE), zmm(sum(0)), Operand::Immediate(0)]),
        }
        self.clear(Q);
        self.add_product(LOW, Q, SPARE, K);
        if has_next {
            self.spread(NEXT_B, RCX, self.form.cell(step + 1), self.form.limbs());
            self.add_product(LOW, sum(1), self.a(0), NEXT_B);
        }
        for index in 1..vectors {
            self.add_product(LOW, sum(index), self.a(index), B);
            self.add_product(HIGH, sum(index), self.a(index - 1), B);
        }
        self.add_product(LOW, sum(0), self.n(0), Q);
        for index in 1..vectors {
            self.add_product(LOW, sum(index), self.n(index), Q);
            self.add_product(HIGH, sum(index), self.n(index - 1), Q);
            if index == 1 {
                self.carry_of(sum(0));
                self.out.masked(&[Vpaddq], &[sum(1), sum(1), SPARE].map(zmm), LOWEST);
            }
        }
        self.rotate(sum(0), 1, BELOW_TOP);
        self.add_product(HIGH, sum(0), self.a(vectors - 1), B);
        self.add_product(HIGH, sum(0), self.n(vectors - 1), Q);
        if has_next {
            self.out.vector(&[Vmovdqa64], &[zmm(B), zmm(NEXT_B)]);
        }
    }

    /// As many steps as there are vectors, after which each has its own name again.
    fn round(&mut self, is_last: bool) {
        for step in 0..self.form.vectors {
            self.out.comment("The next limb of b");
            self.step(step, !is_last || step + 1 < self.form.vectors);
        }
    }

    /// Each pass through the vectors settles one more element of each. The top limb keeps all its bits.
    fn carry(&mut self, mask: usize) {
        let (vectors, limbs) = (self.form.vectors, self.form.limbs());
        for limb in 0..limbs {
            let vector = limb % vectors;
            let is_top = vector + 1 == vectors;
            if limb > 0 {
                self.out.vector(&[Vpaddq], &[vector, vector, SPARE].map(zmm));
            }
            if limb + 1 < limbs {
                self.carry_of(vector);
                if is_top {
                    self.rotate(SPARE, 7, ABOVE_LOWEST);
                }
                let elements = if is_top { BELOW_TOP } else { Register::None };
                self.out.masked(&[Vpandq], &[vector, vector, mask].map(zmm), elements);
            }
        }
    }
}

pub fn product(form: Form, squares: bool) -> Image {
    let mut writer = Writer::new(&[], 0);
    if squares {
        writer.load(RCX, reg(RDI));
    }
    let lowest = if form.lanes == 1 { 0x01 } else { 0x11 };
    let masks = [(LOWEST, lowest), (BELOW_TOP, !(lowest << (form.share() - 1))), (ABOVE_LOWEST, !lowest)];
    for (mask, bits) in masks.into_iter().chain((form.lanes == 2).then_some((SECOND, 0xf0))) {
        writer.set(RAX, bits & 0xff);
        writer.op(&[Kmovw], [reg(mask), reg(EAX)]);
    }

    let mut product = Product { form, out: &mut writer.out };
    product.out.comment("Load a, the modulus, k and the lowest limb of b");
    for index in 0..form.vectors {
        product.clear(index);
        product.load(product.a(index), product.shares(RDI, index));
        product.load(product.n(index), product.shares(RSI, index));
    }
    product.spread(K, RDX, 0, 1);
    product.spread(B, RCX, 0, form.limbs());
    product.add_product(LOW, 0, product.a(0), B);
    writer.repeat(RAX, form.share() - 1, 1, |writer| {
        Product { form, out: &mut writer.out }.round(false);
        writer.op(&[Add], [reg(RCX), Operand::Integer(8)]);
    });

    let mut product = Product { form, out: &mut writer.out };
    product.round(true);
    product.out.comment("Carry, and store the result");
    let mask = product.out.constant(&[(1 << LIMB_BITS) - 1]);
    product.out.vector(&[Vpbroadcastq], &[zmm(NEXT_B), mask]);
    product.carry(NEXT_B);
    (0..form.vectors).for_each(|index| product.store(product.shares(RDI, index), index));
    writer.bare(Code::VEX_Vzeroupper);
    writer.finish()
}
