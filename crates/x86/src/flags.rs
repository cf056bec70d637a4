//! Keeps track of the bits in CF and OF.
//!
//! Each flag holds one carry, so two chains can be open at once. A bit that is still needed when its flag
//! is overwritten is first saved in a register, and is later put back in CF.

use crate::instruction::{Flag, Instruction, Source};
use crate::program::Value;
use crate::registers::Registers;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Content {
    #[default]
    Unknown,
    Clear,
    Bit(Value),
}

/// What CF and OF hold.
#[derive(Default)]
pub struct Flags([Content; 2]);

impl Flags {
    /// The flag that holds `bit`.
    pub fn find(&self, bit: Value) -> Option<Flag> {
        Flag::BOTH.into_iter().find(|&flag| self.0[flag as usize] == Content::Bit(bit))
    }

    /// Whether `flag` holds a bit that a later step needs.
    pub fn is_busy(&self, registers: &Registers, flag: Flag) -> bool {
        matches!(self.0[flag as usize], Content::Bit(bit) if registers.outlives_step(bit))
    }

    /// Whether either flag is busy.
    pub fn any_busy(&self, registers: &Registers) -> bool {
        Flag::BOTH.iter().any(|&flag| self.is_busy(registers, flag))
    }

    pub fn is_clear(&self, flag: Flag) -> bool {
        self.0[flag as usize] == Content::Clear
    }

    /// Records the bit that an instruction left in `flag`, if anything wants it.
    pub fn assign(&mut self, flag: Flag, bit: Option<Value>) {
        self.0[flag as usize] = bit.map_or(Content::Unknown, Content::Bit);
    }

    /// Copies `value` to a register if it is only in a flag.
    pub fn save(&self, registers: &mut Registers, value: Value) {
        if let Some(flag) = self.find(value)
            && !registers.has(value)
        {
            let reg = registers.allocate();
            registers.emit(Instruction::MovImmediate(reg, 0));
            registers.emit(Instruction::Set(flag, reg));
            registers.assign(reg, Some(value));
            registers.unlock(reg);
        }
    }

    /// Prepares for an instruction that overwrites `flag`.
    pub fn release(&mut self, registers: &mut Registers, flag: Flag) {
        if let Content::Bit(bit) = self.0[flag as usize]
            && registers.outlives_step(bit)
        {
            self.save(registers, bit);
        }
        self.assign(flag, None);
    }

    /// Prepares for an instruction that overwrites both flags.
    pub fn release_both(&mut self, registers: &mut Registers) {
        Flag::BOTH.into_iter().for_each(|flag| self.release(registers, flag));
    }

    /// Brings `bit` into CF.
    pub fn restore(&mut self, registers: &mut Registers, bit: Value) {
        if self.find(bit) != Some(Flag::Carry) {
            self.save(registers, bit);
            self.release_both(registers);
            let reg = registers.register(bit);
            registers.emit(Instruction::TestBit(reg, 0));
            registers.unlock(reg);
            self.assign(Flag::Carry, Some(bit));
        }
    }

    /// Brings `bit` into either flag, and says which.
    pub fn fetch(&mut self, registers: &mut Registers, bit: Value) -> Flag {
        self.find(bit).unwrap_or_else(|| {
            self.restore(registers, bit);
            Flag::Carry
        })
    }

    /// Clears `flag`, and the other too unless it is busy. The register that this takes is left holding
    /// the constant `zero` where possible, which the ends of chains need.
    pub fn clear(&mut self, registers: &mut Registers, flag: Flag, zero: Value) {
        self.release(registers, flag);
        if self.is_busy(registers, flag.other()) {
            let reg = registers.allocate();
            registers.emit(Instruction::MovImmediate(reg, 0));
            registers.emit(Instruction::AddWith(flag, reg, Source::Reg(reg)));
            registers.unlock(reg);
            self.0[flag as usize] = Content::Clear;
        } else {
            let reg = registers.find(zero).unwrap_or_else(|| registers.allocate());
            registers.emit(Instruction::Clear(reg));
            registers.assign(reg, Some(zero));
            registers.unlock(reg);
            self.0 = [Content::Clear; 2];
        }
    }
}
