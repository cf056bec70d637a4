//! Writes a function instruction by instruction.

use iced_x86::Mnemonic::{self, Add, Mov, Sub, Xor};
use iced_x86::Register::{self, R12, R13, R14, R15, RAX, RBP, RBX, RSP};
use iced_x86::{Code, Instruction};
use limbsmith_ir::Image;
use limbsmith_ir::lanes::Isa;
use limbsmith_x86::vector::assembler::{Assembler, Names, Operand};

/// The registers that a function must restore.
pub const SAVED: &[Register] = &[RBX, RBP, R12, R13, R14, R15];

pub fn reg(register: Register) -> Operand {
    Operand::Register(register)
}

/// The word at an index from a pointer.
pub fn word(pointer: Register, index: usize) -> Operand {
    Operand::Memory(pointer, 8 * index as i64)
}

pub struct Writer {
    pub out: Assembler,
    saved: &'static [Register],
    frame_words: usize,
}

impl Writer {
    /// Starts a function that saves some registers, and has a frame of less than a page.
    pub fn new(saved: &'static [Register], frame_words: usize) -> Self {
        let mut writer = Self { out: Assembler::new(Isa::Avx512Ifma, 8), saved, frame_words };
        writer.bare(Code::Endbr64);
        saved.iter().for_each(|&register| writer.out.scalar(Instruction::with1(Code::Push_r64, register)));
        writer.move_stack(&[Sub]);
        writer
    }

    fn move_stack(&mut self, direction: &'static [Mnemonic]) {
        if self.frame_words > 0 {
            self.op(direction, [reg(RSP), Operand::Integer(8 * self.frame_words as i64)]);
        }
    }

    pub fn bare(&mut self, code: Code) {
        self.out.scalar(Ok(Instruction::with(code)));
    }

    pub fn op<const N: usize>(&mut self, names: Names, operands: [Operand; N]) {
        self.out.general(names, &operands);
    }

    pub fn load(&mut self, to: Register, from: Operand) {
        self.op(&[Mov], [reg(to), from]);
    }

    pub fn store(&mut self, to: Operand, from: Register) {
        self.op(&[Mov], [to, reg(from)]);
    }

    /// Sets a register, and leaves the flags.
    pub fn set(&mut self, register: Register, value: u32) {
        self.out.scalar(Instruction::with2(Code::Mov_r32_imm32, low_half(register), value));
    }

    /// Clears a register and both carry flags.
    pub fn clear(&mut self, register: Register) {
        self.op(&[Xor], [reg(low_half(register)); 2]);
    }

    /// Repeats `body`, while `counter` rises by `step` from `-rounds * step` to `-step`.
    pub fn repeat(&mut self, counter: Register, rounds: usize, step: usize, body: impl FnOnce(&mut Self)) {
        self.load(counter, Operand::Integer(-((rounds * step) as i64)));
        let start = self.out.here();
        body(self);
        self.op(&[Add], [reg(counter), Operand::Integer(step as i64)]);
        self.out.scalar(Instruction::with_branch(Code::Jne_rel32_64, start as u64));
    }

    pub fn finish(mut self) -> Image {
        self.move_stack(&[Add]);
        for &register in self.saved.iter().rev() {
            self.out.scalar(Instruction::with1(Code::Pop_r64, register));
        }
        self.bare(Code::Retnq);
        self.out.finish(8 * (self.saved.len() + self.frame_words))
    }
}

fn low_half(register: Register) -> Register {
    Register::EAX + (register as u32 - RAX as u32)
}
