//! Gives values their registers, and writes the instructions of a round.
//!
//! When a register is needed, the value that is read latest gives up its own. Constants and arguments are then read
//! again, and only computed values go to the stack.

use std::collections::HashMap;

use iced_x86::Mnemonic::*;
use iced_x86::Register;
use limbsmith_ir::lanes::{Isa, Place};

use super::assembler::{Assembler, Names, Operand};
use super::frame::Frame;
use super::lower::{Id, Instruction, MOVE, Mask, Memory, PERMUTE, Program, Value, XOR};

const MOVE_UNALIGNED: Names = &[Movdqu, Vmovdqu, Vmovdqu64];
const MOVE_WORD: Names = &[Movq, Vmovq];
/// `k1` takes the results of comparisons, and these keep the other masks.
const KEPT_MASKS: [Register; 6] =
    [Register::K2, Register::K3, Register::K4, Register::K5, Register::K6, Register::K7];

/// For each computed value, the offset after its instruction and its register there.
pub type Births = HashMap<Id, (usize, u8)>;

/// What the function has to know of its round.
pub struct Round {
    pub births: Births,
    /// How many vectors it keeps on the stack.
    pub slots: usize,
    /// Whether it leaves bits that would slow the caller's SSE code.
    pub soils_upper_halves: bool,
}

struct Writer<'a, 'b> {
    isa: Isa,
    frame: &'a mut Frame<'b>,
    program: &'a Program,
    /// The turns at which each value is still to be read, the latest first.
    uses: Vec<Vec<usize>>,
    registers: Vec<Option<Id>>,
    slots: Vec<Option<Id>>,
    /// What each of [`KEPT_MASKS`] holds, the longest kept first.
    masks: Vec<(Register, Option<Mask>)>,
    round: Round,
}

pub fn write_round(isa: Isa, frame: &mut Frame, program: &Program, order: &[Id]) -> Round {
    let mut uses = vec![Vec::new(); program.values.len()];
    for (turn, &id) in order.iter().enumerate().rev() {
        program.register_sources(id).into_iter().for_each(|source| uses[source].push(turn));
    }
    let mut writer = Writer {
        isa,
        frame,
        program,
        uses,
        registers: vec![None; if isa.has_masks() { 32 } else { 16 }],
        slots: Vec::new(),
        masks: KEPT_MASKS.map(|register| (register, None)).into(),
        round: Round { births: Births::new(), slots: 0, soils_upper_halves: false },
    };
    // A phase is taken to start once everything before it has been written.
    let mut earliest_left: Vec<Id> = order.to_vec();
    (1..order.len())
        .rev()
        .for_each(|turn| earliest_left[turn - 1] = earliest_left[turn - 1].min(earliest_left[turn]));
    let mut comments = program.comments.iter().peekable();
    for (&id, earliest) in order.iter().zip(earliest_left) {
        while let Some((_, text)) = comments.next_if(|(start, _)| *start <= earliest) {
            writer.frame.out.comment(text);
        }
        writer.write(id);
    }
    Round { slots: writer.slots.len(), ..writer.round }
}

impl Writer<'_, '_> {
    fn width(&self) -> usize {
        self.frame.kernel.vector_bytes
    }

    fn whole(&self, number: u8) -> Operand {
        Assembler::register(number, self.width())
    }

    fn register_of(&self, id: Id) -> Option<u8> {
        self.registers.iter().position(|held| *held == Some(id)).map(|number| number as u8)
    }

    fn next_use(&self, id: Id) -> usize {
        self.uses[id].last().copied().unwrap_or(usize::MAX)
    }

    /// The register to take next, apart from those of `kept`, and when its value is read again.
    fn victim(&self, kept: &[Id]) -> (u8, usize) {
        let due = |(number, held): (usize, &Option<Id>)| match *held {
            Some(id) if kept.contains(&id) => None,
            held => Some((number as u8, held.map_or(usize::MAX, |id| self.next_use(id)))),
        };
        // Code that stays above register 15 needs no `vzeroupper`, and code below 8 is the shortest.
        let rank = |&(number, due): &(u8, usize)| (due, number >= 16 && self.width() > 16, !number);
        self.registers
            .iter()
            .enumerate()
            .filter_map(due)
            .max_by_key(rank)
            .expect("registers outnumber operands")
    }

    /// A register for `id`. Its last value is saved if it has to be, but stays in it for now.
    fn claim(&mut self, id: Id, kept: &[Id]) -> u8 {
        let (number, _) = self.victim(kept);
        if let Some(old) = self.registers[usize::from(number)].replace(id)
            && !self.uses[old].is_empty()
            && !self.program.values[old].is_in_memory()
            && !self.slots.contains(&Some(old))
        {
            let slot = self.slots.iter().position(Option::is_none).unwrap_or_else(|| {
                self.slots.push(None);
                self.slots.len() - 1
            });
            self.slots[slot] = Some(old);
            let operands = [self.frame.slot(slot), self.whole(number)];
            self.frame.out.vector(MOVE, &operands);
        }
        self.round.soils_upper_halves |= number < 16 && self.width() > 16;
        number
    }

    /// Where a value that has no register is.
    fn address(&mut self, id: Id) -> Operand {
        match &self.program.values[id] {
            Value::Constant(words) => self.frame.out.constant(words),
            Value::Argument(place) => self.frame.argument(place.param, place.offsets[0]),
            _ => self.frame.slot(self.slots.iter().position(|held| *held == Some(id)).expect("it was saved")),
        }
    }

    fn is_zero(&self, id: Id) -> bool {
        matches!(&self.program.values[id], Value::Constant(words) if words.iter().all(|word| *word == 0))
    }

    /// Puts a value in a register, from the register `from` or else from memory.
    fn copy(&mut self, to: u8, id: Id, from: Option<u8>) {
        if self.is_zero(id) {
            let operands = [Assembler::register(to, 16); 3];
            self.frame.out.vector(XOR, &operands[usize::from(self.isa == Isa::Sse2)..]);
        } else if from.is_none() && self.program.values[id].is_broadcast() {
            let operands = [self.whole(to), self.address(id)];
            if self.isa == Isa::Sse2 {
                self.frame.out.vector(MOVE_WORD, &operands);
                self.frame.out.vector(&[Punpcklqdq], &[operands[0]; 2]);
            } else {
                self.frame.out.vector(&[Vpbroadcastq], &operands);
            }
        } else if from != Some(to) {
            let operands =
                [self.whole(to), from.map(|from| self.whole(from)).unwrap_or_else(|| self.address(id))];
            self.frame.out.vector(if from.is_some() { MOVE } else { MOVE_UNALIGNED }, &operands);
        }
    }

    fn load(&mut self, id: Id, kept: &[Id]) -> u8 {
        self.register_of(id).unwrap_or_else(|| {
            let number = self.claim(id, kept);
            self.copy(number, id, None);
            number
        })
    }

    fn write(&mut self, id: Id) {
        let (value, sources) = (&self.program.values[id], self.program.register_sources(id));
        sources.iter().for_each(|&source| _ = self.uses[source].pop());
        let number = match *value {
            Value::Computed(ref instruction) => Some(self.compute(id, instruction, &sources)),
            Value::Gathered(ref place) => Some(self.gather(id, place)),
            Value::Bits { param, first } => Some(self.broadcast(id, param, first)),
            Value::Stored(ref place, source) => {
                self.scatter(place, source);
                None
            }
            Value::Constant(_) | Value::Argument(_) => None,
        };
        self.round.births.extend(number.map(|number| (id, (self.frame.out.here(), number))));
        for dead in sources.into_iter().chain([id]).filter(|&id| self.uses[id].is_empty()) {
            self.registers
                .iter_mut()
                .chain(&mut self.slots)
                .for_each(|held| _ = held.take_if(|held| *held == dead));
        }
    }

    /// The sources of an instruction, in the order that spares a load or a copy.
    fn arrange(&self, instruction: &Instruction) -> Vec<Id> {
        let mut sources = instruction.sources.clone();
        if let (true, [.., a, b]) = (instruction.commutes, sources.as_mut_slice()) {
            let merit = |id: Id| match self.isa {
                // The first is overwritten.
                Isa::Sse2 => (self.uses[id].is_empty() || self.register_of(id).is_none(), 0),
                // The last may stay in memory.
                _ => (self.register_of(id).is_some(), !self.next_use(id)),
            };
            if merit(*a) < merit(*b) {
                std::mem::swap(a, b);
            }
        }
        sources
    }

    /// Whether the last source is best read where it is. Loading it pays if it is read again before what it evicts.
    fn stays_in_memory(&self, instruction: &Instruction, sources: &[Id]) -> bool {
        let Some((&last, others)) = sources.split_last() else { return false };
        match instruction.memory {
            Memory::Never => false,
            Memory::Preferred if self.program.values[last].is_in_memory() => true,
            _ if self.register_of(last).is_some() || others.contains(&last) => false,
            _ => self.next_use(last) >= self.victim(sources).1,
        }
    }

    fn compute(&mut self, id: Id, instruction: &Instruction, all_sources: &[Id]) -> u8 {
        let mask = instruction
            .mask
            .as_ref()
            .map_or(Register::None, |(mask, compared)| self.mask(*mask, compared, all_sources));
        let sources = self.arrange(instruction);
        let (tied, read) = sources.split_at(usize::from(instruction.is_tied));
        let in_memory = read.last().copied().filter(|_| self.stays_in_memory(instruction, &sources));
        let in_registers = &read[..read.len() - usize::from(in_memory.is_some())];
        let mut numbers: Vec<u8> = in_registers.iter().map(|&source| self.load(source, &sources)).collect();
        // Clang exchanges two sources where that gives a shorter prefix, and GNU as does not.
        if let (true, false, [0..8, 8..16]) = (instruction.commutes, instruction.is_tied, numbers.as_slice())
        {
            numbers.reverse();
        }

        let result = match *tied {
            [first] => {
                let from = self.register_of(first);
                let number = match from.filter(|_| self.uses[first].is_empty()) {
                    Some(number) => number,
                    None => self.claim(id, read),
                };
                self.registers[usize::from(number)] = Some(id);
                self.copy(number, first, from);
                number
            }
            _ => self.claim(id, &[]),
        };
        let mut operands: Vec<Operand> =
            [result].into_iter().chain(numbers).map(|number| self.whole(number)).collect();
        operands.extend(in_memory.map(|source| self.address(source)));
        operands.extend(instruction.immediate.map(Operand::Immediate));
        if !instruction.names.is_empty() {
            self.frame.out.masked(instruction.names, &operands, mask);
        }
        result
    }

    /// The register that holds a mask.
    fn mask(&mut self, mask: Mask, compared: &[Id], kept: &[Id]) -> Register {
        if let Some(&(register, _)) = self.masks.iter().find(|(_, held)| *held == Some(mask)) {
            return register;
        }
        let source = match mask {
            Mask::Less { signed } => {
                let [a, b] = [0, 1].map(|index| self.load(compared[index], kept));
                let operands =
                    [Operand::Register(Register::K1), self.whole(a), self.whole(b), Operand::Immediate(1)];
                self.frame.out.vector(if signed { &[Vpcmpq] } else { &[Vpcmpuq] }, &operands);
                return Register::K1;
            }
            Mask::Constant(bits) => self.frame.out.constant(&vec![bits.into(); self.width() / 8]),
            Mask::Bits { param, first } => self.frame.bits(param, first),
        };
        let (register, _) = self.masks.remove(0);
        self.masks.push((register, Some(mask)));
        self.frame.out.vector(&[Kmovw], &[Operand::Register(register), source]);
        register
    }

    fn broadcast(&mut self, id: Id, param: usize, first: usize) -> u8 {
        let number = self.claim(id, &[]);
        let (low, whole, bits) =
            (Assembler::register(number, 16), self.whole(number), self.frame.bits(param, first));
        self.frame.out.vector(&[Movd, Vmovd], &[low, bits]);
        match self.isa {
            Isa::Sse2 => self.frame.out.vector(PERMUTE, &[whole, low, Operand::Immediate(0)]),
            _ => self.frame.out.vector(&[Vpbroadcastd], &[whole, low]),
        }
        number
    }

    fn gather(&mut self, id: Id, place: &Place) -> u8 {
        let number = self.claim(id, &[]);
        for (block, &offset) in (0..).zip(&place.offsets) {
            let (whole, piece) = (self.whole(number), self.frame.argument(place.param, offset));
            match block {
                0 => self.frame.out.vector(mover(place), &[Assembler::register(number, place.bytes), piece]),
                _ => self
                    .frame
                    .out
                    .vector(&[Vinserti128, Vinserti32x4], &[whole, whole, piece, Operand::Immediate(block)]),
            }
        }
        number
    }

    fn scatter(&mut self, place: &Place, source: Id) {
        let number = self.load(source, &[]);
        for (block, &offset) in (0..).zip(&place.offsets) {
            let (whole, piece) = (self.whole(number), self.frame.argument(place.param, offset));
            match block {
                0 => self.frame.out.vector(mover(place), &[piece, Assembler::register(number, place.bytes)]),
                _ => self
                    .frame
                    .out
                    .vector(&[Vextracti128, Vextracti32x4], &[piece, whole, Operand::Immediate(block)]),
            }
        }
    }
}

/// The instruction that moves the first piece of a place.
fn mover(place: &Place) -> Names {
    if place.bytes == 8 { MOVE_WORD } else { MOVE_UNALIGNED }
}
