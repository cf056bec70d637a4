//! Hands finished code to the assembler.

use iced_x86::Code;
use iced_x86::Mnemonic::*;
use limbsmith_ir::Image;
use limbsmith_ir::lanes::Isa;
use limbsmith_x86::vector::assembler::{self, Assembler, Names};

use super::code::{Base, Form, Function, Instruction, Line, Memory, Place, Register, Symmetry};
use super::frame::Frame;
use crate::program::{BLOCK, Target};

type Operand = super::code::Operand<Register>;

const LOOP_ALIGNMENT: usize = 32;

struct Writer<'a> {
    function: &'a Function,
    frame: &'a Frame,
    out: Assembler,
}

pub fn write(function: &Function, frame: &Frame, lines: &[Line]) -> Image {
    let isa = match function.target {
        Target::Sse => Isa::Sse2,
        Target::Avx2 => Isa::Avx2,
        _ => Isa::Avx512,
    };
    let mut writer = Writer { function, frame, out: Assembler::new(isa, 8) };
    frame.enter(&mut writer.out);
    let mut tops = Vec::new();
    for line in lines {
        match line {
            Line::Instruction(instruction, _) => writer.instruction(instruction.clone()),
            Line::Comment(text) => writer.out.comment(text),
            Line::Top => {
                writer.out.align(LOOP_ALIGNMENT);
                tops.push(writer.out.here());
            }
            &Line::Bottom(counter, limit) => {
                writer.jump_back(tops.pop().expect("a loop has a top"), counter, limit)
            }
        }
    }
    frame.leave(&mut writer.out);
    writer.out.finish(frame.depth())
}

fn register(register: Register, bytes: usize) -> assembler::Operand {
    match register.0.checked_sub(Register::XMM0.0) {
        Some(number) => Assembler::register(number as u8, bytes),
        None if bytes == 4 => assembler::Operand::Register(Register::GENERAL[register.0].full_register32()),
        None => assembler::Operand::Register(Register::GENERAL[register.0]),
    }
}

impl Writer<'_> {
    fn jump_back(&mut self, top: usize, counter: Register, limit: i64) {
        self.out.general(&[Cmp], &[register(counter, 8), assembler::Operand::Integer(limit)]);
        let code = if self.out.here() + 2 - top <= 128 { Code::Jb_rel8_64 } else { Code::Jb_rel32_64 };
        self.out.scalar(iced_x86::Instruction::with_branch(code, top as u64));
    }

    fn instruction(&mut self, mut instruction: Instruction<Register>) {
        let Form { names, is_general, is_tied, symmetry, .. } = instruction.form;
        if names.is_empty() {
            let operands = Vec::from_iter(instruction.operands());
            return self.copy(operands[0], operands[1]);
        }
        // Two bytes of VEX reach only the first eight registers with the last source.
        let last_of = |position: usize| instruction.sources[position].register().map(|it| it.0);
        if symmetry == Symmetry::Commutes
            && !is_tied
            && self.function.target != Target::Sse
            && last_of(1) > last_of(0)
            && last_of(1) >= Some(Register::XMM0.0 + 8)
        {
            instruction.reorder([1, 0, 2]);
        }
        if instruction.form.is(Sha256rnds2) {
            instruction.sources.pop();
        }
        if is_tied || (self.function.target == Target::Sse && instruction.form.is(Pxor)) {
            instruction.sources.remove(0);
        }
        let broadcasts = |piece| Assembler::broadcasts(names, piece);
        let mut operands = Vec::new();
        for operand in instruction.operands() {
            let operand = if operand.bytes == 64 { self.shorten(operand, broadcasts) } else { operand };
            operands.push(self.operand(operand, true));
        }
        operands.extend(instruction.form.selector.map(assembler::Operand::Immediate));
        if is_general { self.out.general(names, &operands) } else { self.out.vector(names, &operands) }
    }

    fn copy(&mut self, to: Operand, from: Operand) {
        let is_legacy = self.function.target == Target::Sse;
        let from = if to.bytes > BLOCK { self.shorten(from, |_| true) } else { from };
        let operands = [self.operand(to, false), self.operand(from, false)];
        if to.bytes < BLOCK {
            return match (to.register(), from.place) {
                (_, Place::AddressOf(_)) => self.out.general(&[Lea], &operands),
                (Some(to), Place::Immediate(0..)) => {
                    self.out.general(&[Mov], &[register(to, 4), operands[1]])
                }
                _ => self.out.general(&[Mov], &operands),
            };
        }
        let names: Names = match (to.register(), from.place) {
            (Some(to), Place::Immediate(_)) => {
                let all = [register(to, BLOCK); 3];
                return self.out.vector(&[Pxor, Vpxor, Vpxorq], &all[usize::from(is_legacy)..]);
            }
            (_, Place::Memory(Memory { repeats: Some(piece), .. })) if is_legacy => {
                let (names, selector): (Names, _) = if piece == 4 { (&[Movd], 0) } else { (&[Movq], 0x44) };
                self.out.vector(names, &operands);
                return self
                    .out
                    .vector(&[Pshufd], &[operands[0], operands[0], assembler::Operand::Immediate(selector)]);
            }
            (_, Place::Memory(Memory { repeats: Some(4), .. })) => &[Vpbroadcastd],
            (_, Place::Memory(Memory { repeats: Some(8), .. })) => &[Vpbroadcastq],
            (_, Place::Memory(Memory { repeats: Some(_), .. })) => &[Vbroadcasti128, Vbroadcasti32x4],
            (Some(_), Place::Register(_)) => &[Movdqa, Vmovdqa, Vmovdqa64],
            _ => &[Movdqu, Vmovdqu, Vmovdqu64],
        };
        self.out.vector(names, &operands);
    }

    /// If `operand` is a constant that repeats a piece whose size `suits`, it keeps only that piece.
    fn shorten(&self, mut operand: Operand, suits: impl Fn(usize) -> bool) -> Operand {
        if let Place::Memory(Memory { base: Base::Constant(index), repeats, .. }) = &mut operand.place {
            let bytes = &self.function.data[*index][..operand.bytes];
            let is_period = |piece: usize| bytes[piece..] == bytes[..bytes.len() - piece];
            *repeats = [4, 8, BLOCK].into_iter().find(|&piece| is_period(piece) && suits(piece));
        }
        operand
    }

    /// Memory that repeats becomes a broadcast if that is to be `embedded`.
    fn operand(&mut self, operand: Operand, embedded: bool) -> assembler::Operand {
        let memory = match operand.place {
            Place::Register(it) => return register(it, operand.bytes),
            Place::Immediate(value) => return assembler::Operand::Integer(value),
            Place::Memory(memory) | Place::AddressOf(memory) => memory,
        };
        let (base, start) = match memory.base {
            Base::Pointer(pointer) => (Register::GENERAL[pointer.0], 0),
            Base::Frame(area) => self.frame.area(area),
            Base::Arguments => self.frame.arguments(),
            Base::Table(index) => (iced_x86::Register::RIP, self.out.data(&self.function.data[index])),
            Base::Constant(index) => {
                let bytes = &self.function.data[index][..memory.repeats.unwrap_or(operand.bytes)];
                (iced_x86::Register::RIP, self.out.data(bytes))
            }
        };
        let index = memory.index.map_or(iced_x86::Register::None, |index| Register::GENERAL[index.0]);
        match memory.repeats.filter(|_| embedded) {
            Some(piece) => assembler::Operand::Broadcast(base, index, start + memory.displacement, piece),
            None => assembler::Operand::Indexed(base, index, start + memory.displacement),
        }
    }
}
