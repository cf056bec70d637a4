//! Division steps, scheduled by hand. `Check/Divsteps.lean` has the programs that they compute, word for word.
//!
//! A step computes `g + f` and `g - f` side by side and picks one, in four cycles of latency. Its order was the
//! fastest of those tried on Ice Lake. All of it is baseline x86-64.

use limbsmith_ir::{Helper, Image};

use crate::encode::encode;
use crate::instruction::Instruction::{self, *};
use crate::instruction::{Alu, Direction, Flag, Listing, Memory, Reg, Source};

const Z: Reg = Reg::RAX;
/// All ones if the step swaps.
const SWAP: Reg = Reg(11);
/// The next `g` if it does not.
const SUM: Reg = Reg(1);

/// The machine code of `helper`, if it runs division steps.
pub fn compile(helper: Helper) -> Option<Image> {
    let mut writer = Writer { listing: Listing::default(), h: Reg(8), g: Reg(9), spare: Reg(10) };
    match helper {
        Helper::Divsteps { packs, .. } => writer.batch(packs.map(|steps| steps as u32)),
        Helper::SymbolSteps { words, steps } => writer.symbol_batch(words, steps as u32),
        _ => return None,
    }
    Some(encode(&writer.listing))
}

fn first_word(pointer: Reg) -> Source {
    Source::Memory(Memory::At(pointer, 0))
}

fn slot(index: usize) -> Source {
    Source::Memory(Memory::Slot(index))
}

fn constant(value: u64) -> Source {
    Source::Memory(Memory::Constant(value))
}

fn copy(to: Reg, from: Reg) -> Instruction {
    Mov(to, Source::Reg(from))
}

fn alu(op: Alu, to: Reg, from: Reg) -> Instruction {
    Instruction::Alu(op, to, Source::Reg(from))
}

/// The three registers change roles from step to step, which saves moves.
struct Writer {
    listing: Listing,
    h: Reg,
    g: Reg,
    spare: Reg,
}

impl Writer {
    fn emit(&mut self, instructions: impl IntoIterator<Item = Instruction>) {
        self.listing.instructions.extend(instructions);
    }

    fn comment(&mut self, text: impl Into<String>) {
        self.listing.comments.push((self.listing.instructions.len(), text.into()));
    }

    /// Slots 0 and 1 hold the low words of `f` and `g`, and 2 to 5 the matrix so far.
    fn batch(&mut self, packs: [u32; 3]) {
        let [matrix, z, f, g, ..] = Reg::ARGUMENTS;
        (self.listing.slots, self.listing.saved_registers) = (6, 3);
        self.emit([Mov(Z, first_word(z)), Mov(self.h, first_word(f)), Mov(self.g, first_word(g))]);
        for (index, steps) in packs.into_iter().enumerate() {
            let is_last = index + 1 == packs.len();
            if !is_last {
                self.emit([Store(Memory::Slot(0), self.h), Store(Memory::Slot(1), self.g)]);
            }
            self.pack(steps, steps);
            (0..steps).for_each(|step| self.step(step, None));
            let rows = self.unpack(steps, steps, 0);
            if !is_last {
                self.comment("Apply it to the low words of f and g");
                for (row, sum) in rows.into_iter().zip([self.h, self.g]) {
                    self.dot(sum, row, [0, 1]);
                    self.emit([Shift(Direction::Right, sum, steps)]);
                }
            }
            self.comment("Multiply the matrix so far by it");
            for column in 0..2 {
                if index == 0 {
                    self.emit([0, 1].map(|row| Store(Memory::Slot(2 + 2 * row + column), rows[row][column])));
                    continue;
                }
                let sums = [Reg::SAVED[0], Reg::SAVED[1]];
                (0..2).for_each(|row| self.dot(sums[row], rows[row], [2 + column, 4 + column]));
                for (row, sum) in sums.into_iter().enumerate() {
                    if is_last {
                        let bias = constant(1 << packs.iter().sum::<u32>());
                        self.emit([
                            Instruction::Alu(Alu::Add, sum, bias),
                            Store(Memory::At(matrix, 2 * row + column), sum),
                        ]);
                    } else {
                        self.emit([Store(Memory::Slot(2 + 2 * row + column), sum)]);
                    }
                }
            }
        }
        self.emit([Store(Memory::At(z, 0), Z)]);
    }

    /// Slot 0 holds the pointer to `z`, and slot 1 the top word of `f`.
    fn symbol_batch(&mut self, words: usize, steps: u32) {
        let [matrix, record, z, f, g, _] = Reg::ARGUMENTS;
        let records = [Reg::SAVED[0], Reg::SAVED[1]];
        (self.listing.slots, self.listing.saved_registers) = (2, 2);
        self.emit([Mov(self.g, first_word(g)), Mov(self.h, first_word(f)), Mov(Z, first_word(z))]);
        self.emit([Mov(SWAP, Source::Memory(Memory::At(f, words - 1))), Store(Memory::Slot(1), SWAP)]);
        self.emit([Store(Memory::Slot(0), z), Clear(records[0]), Clear(records[1])]);
        self.pack(steps, steps + 2);
        (0..steps).for_each(|step| self.step(step, Some(records)));
        self.emit(
            [records[0], records[1], self.h]
                .into_iter()
                .enumerate()
                .map(|(i, reg)| Store(Memory::At(record, i), reg)),
        );
        let rows = self.unpack(steps, steps + 2, 1 << steps);
        self.emit(
            rows.concat().into_iter().enumerate().map(|(i, entry)| Store(Memory::At(matrix, i), entry)),
        );
        self.emit([Mov(SWAP, slot(1)), Store(Memory::At(record, 3), SWAP)]);
        self.emit([Mov(SWAP, slot(0)), Store(Memory::At(SWAP, 0), Z)]);
    }

    /// Turns the low words of `f` and `g` into the packed words.
    fn pack(&mut self, steps: u32, low: u32) {
        let (h, g) = (self.h, self.g);
        self.comment(format!("Pack {low} bits of f and of g, each with a row of the matrix"));
        self.emit([
            Shift(Direction::Right, h, 1),
            AluImmediate(Alu::And, g, (1 << low) - 1),
            AluImmediate(Alu::And, h, (1 << (low - 1)) - 1),
            Instruction::Alu(Alu::Sub, g, constant(1 << (low + 2 * steps + 2))),
            Instruction::Alu(Alu::Sub, h, constant(1 << (low + steps))),
        ]);
    }

    fn step(&mut self, number: u32, records: Option<[Reg; 2]>) {
        let Self { h, g, spare, .. } = *self;
        self.comment(format!("Step {}", number + 1));
        self.emit([
            Clear(SUM),
            Clear(SWAP),
            SignedShift(g, 1),
            copy(spare, g),
            MoveIf(Flag::Carry, true, SUM, Source::Reg(h)),
            MoveIf(Flag::Carry, true, SWAP, Source::Reg(Z)),
            alu(Alu::Adc, SUM, g),
            alu(Alu::Sub, spare, h),
            SignedShift(SWAP, 63),
            MoveIfSign(false, spare, SUM),
        ]);
        if let Some([both, after]) = records {
            self.emit([
                MoveIfSign(false, g, h),
                alu(Alu::And, h, g),
                alu(Alu::Xor, both, h),
                alu(Alu::Xor, after, g),
            ]);
            (self.h, self.g, self.spare) = (g, spare, h);
        } else {
            self.emit([MoveIfSign(true, h, g)]);
            (self.g, self.spare) = (spare, g);
        }
        self.emit([alu(Alu::Xor, Z, SWAP), AluImmediate(Alu::Sub, Z, 1)]);
    }

    /// The rows of the matrix in the packed words, with `bias` added to each entry.
    fn unpack(&mut self, steps: u32, low: u32, bias: u32) -> [[Reg; 2]; 2] {
        self.comment("Unpack the matrix");
        let rows = [[SUM, Reg::RDX], [SWAP, self.spare]];
        for (packed, [first, second], start) in [(self.h, rows[0], low), (self.g, rows[1], low + 1)] {
            let rounding = (1 << (start - 1)) + (1 << (start + steps)) + (1 << (start + 2 * steps + 1));
            self.emit([
                Instruction::Alu(Alu::Add, packed, constant(rounding)),
                copy(second, packed),
                Shift(Direction::Right, packed, start),
                Shift(Direction::Right, second, start + steps + 1),
                AluImmediate(Alu::And, packed, (2 << steps) - 1),
                MovImmediate(first, bias + (1 << steps)),
                Neg(second),
                alu(Alu::Sub, first, packed),
                AluImmediate(Alu::Add, second, (bias + (1 << steps)) as i32),
            ]);
        }
        rows
    }

    /// `sum` = a row times the words in two slots.
    fn dot(&mut self, sum: Reg, row: [Reg; 2], slots: [usize; 2]) {
        let other = Reg::SAVED[2];
        self.emit([
            Mov(sum, slot(slots[0])),
            Mov(other, slot(slots[1])),
            Imul(sum, Source::Reg(row[0])),
            Imul(other, Source::Reg(row[1])),
            alu(Alu::Add, sum, other),
        ]);
    }
}
