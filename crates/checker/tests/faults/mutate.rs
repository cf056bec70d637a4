//! Makes one small change to a function's machine code.

use std::collections::HashMap;

use fastrand::Rng;
use iced_x86::{
    Code, Decoder, DecoderOptions, Encoder, Instruction, MemoryOperand, Mnemonic, OpKind, Register,
};
use limbsmith_ir::Image;

/// The offset in a mutant of the instruction at each offset of the original.
pub type Moves = HashMap<usize, usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    DroppedCarry,
    ChangedRegister,
    ChangedConstant,
    StrayStore,
    SecretBranch,
    Reordered,
}

impl Fault {
    pub const ALL: [Self; 6] = [
        Self::DroppedCarry,
        Self::ChangedRegister,
        Self::ChangedConstant,
        Self::StrayStore,
        Self::SecretBranch,
        Self::Reordered,
    ];
}

fn any_register(size: usize, rng: &mut Rng) -> Register {
    let first = match size {
        4 => Register::EAX,
        16 => Register::XMM0,
        32 => Register::YMM0,
        _ => Register::RAX,
    };
    first + rng.u32(..16)
}

/// The same operation without its carry in. A sum of vectors has none, and loses those between its bits.
fn without_carry(instruction: &Instruction) -> Option<Code> {
    let plain = match instruction.mnemonic() {
        Mnemonic::Adcx | Mnemonic::Adox => return Some(Code::Add_r64_rm64),
        Mnemonic::Adc => Mnemonic::Add,
        Mnemonic::Sbb => Mnemonic::Sub,
        Mnemonic::Vpaddq | Mnemonic::Vpaddd => Mnemonic::Vpxor,
        Mnemonic::Paddq | Mnemonic::Paddd => Mnemonic::Pxor,
        _ => return None,
    };
    let shape = |code: Code| (code.op_code().op_kinds().to_vec(), code.op_code().operand_size());
    Code::values().find(|code| code.mnemonic() == plain && shape(*code) == shape(instruction.code()))
}

fn change_constant(instruction: &mut Instruction, data: &mut [u8], rng: &mut Rng) -> Option<()> {
    let last = instruction.op_count().checked_sub(1)?;
    if instruction.is_ip_rel_memory_operand() {
        data[instruction.ip_rel_memory_address() as usize + rng.usize(..8)] ^= 1 << rng.u8(..8);
    } else if let Ok(value) = instruction.try_immediate(last) {
        instruction.try_set_immediate_u64(last, value ^ 1 << rng.u8(..6)).ok()?;
    } else if instruction.memory_base() != Register::None {
        let moved = instruction.memory_displacement64().wrapping_add_signed(rng.choice([-8, 8, 1])?);
        instruction.set_memory_displacement64(moved);
        instruction.set_memory_displ_size(1);
    } else {
        return None;
    }
    Some(())
}

/// Changes the instruction at `at` or inserts others before it. `None` if the fault does not fit there.
fn apply(fault: Fault, code: &mut Vec<Instruction>, at: usize, data: &mut [u8], rng: &mut Rng) -> Option<()> {
    match fault {
        Fault::DroppedCarry => {
            let plain = without_carry(&code[at])?;
            code[at].set_code(plain);
        }
        Fault::ChangedRegister => {
            let operand = rng.choice(0..code[at].op_count())?;
            (code[at].op_kind(operand) == OpKind::Register).then_some(())?;
            let register = any_register(code[at].op_register(operand).size(), rng);
            code[at].set_op_register(operand, register);
        }
        Fault::ChangedConstant => change_constant(&mut code[at], data, rng)?,
        Fault::StrayStore => {
            let base = rng.choice([Register::RDI, Register::RSI, Register::RSP])?;
            let place = MemoryOperand::with_base_displ(base, 8 * rng.i64(-3..10));
            code.insert(at, Instruction::with2(Code::Mov_rm64_r64, place, any_register(8, rng)).ok()?);
        }
        Fault::SecretBranch => {
            // It skips only a `nop`, so the result stays right.
            let jump =
                rng.choice([Code::Jb_rel8_64, Code::Je_rel8_64, Code::Js_rel8_64, Code::Jo_rel8_64])?;
            // Vector code leaves no secret in the flags, so there it looks at its first argument.
            let is_vector = code[at].op0_register().is_vector_register();
            let look =
                Instruction::with2(Code::Cmp_rm8_imm8, MemoryOperand::with_base(Register::RDI), 64).ok()?;
            let branch = [Instruction::with_branch(jump, 0).ok()?, Instruction::with(Code::Nopd)];
            code.splice(at..at, is_vector.then_some(look).into_iter().chain(branch));
        }
        Fault::Reordered => code.swap(at, at.checked_sub(1)?),
    }
    Some(())
}

/// Encodes code whose own branches all go backwards. Its constants keep their order, and move up to make room.
fn assemble(code: &[Instruction], original: &Image, data: &[u8]) -> Option<(Image, Moves)> {
    const ROOM: usize = 64;
    let mut encoder = Encoder::new(64);
    let (mut len, mut moves) = (0, Moves::new());
    for mut instruction in code.iter().copied() {
        moves.entry(instruction.ip() as usize).or_insert(len);
        if instruction.is_ip_rel_memory_operand() {
            instruction.set_memory_displacement64(instruction.memory_displacement64() + ROOM as u64);
        } else if instruction.is_jcc_short_or_near() {
            // One that a fault put in was never decoded, so it has no length.
            let is_new = instruction.len() == 0;
            let target =
                if is_new { len + 3 } else { *moves.get(&(instruction.near_branch64() as usize))? };
            instruction.set_near_branch64(target as u64);
        }
        len += encoder.encode(&instruction, len as u64).ok()?;
    }
    let mut bytes = encoder.take_buffer();
    bytes.resize(original.code_len + ROOM, 0xcc);
    bytes.extend(&data[original.code_len..]);
    Some((Image { bytes, code_len: len, stack_bytes: original.stack_bytes, comments: vec![] }, moves))
}

/// A mutant that differs from the image, or `None` if this try found no place for the fault.
pub fn mutate(image: &Image, fault: Fault, rng: &mut Rng) -> Option<(Image, Moves)> {
    let original: Vec<_> =
        Decoder::new(64, &image.bytes[..image.code_len], DecoderOptions::NONE).into_iter().collect();
    let (mut code, mut data) = (original.clone(), image.bytes.clone());
    apply(fault, &mut code, rng.usize(..original.len()), &mut data, rng)?;
    let (unchanged, _) = assemble(&original, image, &image.bytes)?;
    assemble(&code, image, &data).filter(|(mutant, _)| *mutant != unchanged)
}

/// What became of some mutants.
#[derive(Debug, Default)]
pub struct Tally {
    pub misbehaving: usize,
    pub harmless_and_proved: usize,
    /// Rejected though no trial showed a fault: it is rare, or the search or the checker is cautious.
    pub quiet_but_rejected: usize,
}

impl Tally {
    /// Counts a mutant, unless it misbehaves and was accepted.
    pub fn admits(&mut self, behaves: bool, is_accepted: bool) -> bool {
        *match (behaves, is_accepted) {
            (false, true) => return false,
            (false, false) => &mut self.misbehaving,
            (true, true) => &mut self.harmless_and_proved,
            (true, false) => &mut self.quiet_but_rejected,
        } += 1;
        true
    }
}
