//! Turns instructions into bytes, in the encodings that GNU as and Clang choose, and lays out the constants.

use std::collections::HashMap;
use std::sync::LazyLock;

use iced_x86::{
    Code, CpuidFeature, Encoder, EncodingKind, IcedError, Instruction, Mnemonic, OpCodeOperandKind, OpKind,
    Register,
};
use limbsmith_ir::Image;
use limbsmith_ir::lanes::Isa;

/// The names that one operation has in SSE, and with a VEX or an EVEX prefix.
pub type Names = &'static [Mnemonic];

/// `int3`, which fills the gap between the code and its constants.
const FILLER: u8 = 0xcc;

/// The forms of `movq` that assemblers choose only for a general register.
const GENERAL_MOVES: [Code; 4] =
    [Code::Movq_xmm_rm64, Code::Movq_rm64_xmm, Code::VEX_Vmovq_xmm_rm64, Code::VEX_Vmovq_rm64_xmm];

/// The opcodes of each mnemonic, without the VEX forms of IFMA, which are another extension.
static CODES: LazyLock<HashMap<Mnemonic, Vec<Code>>> = LazyLock::new(|| {
    let is_used = |code: &Code| !code.cpuid_features().contains(&CpuidFeature::AVX_IFMA);
    let mut codes = HashMap::<_, Vec<_>>::new();
    Code::values().filter(is_used).for_each(|code| codes.entry(code.mnemonic()).or_default().push(code));
    codes
});

/// An operand of an instruction.
#[derive(Clone, Copy, Debug)]
pub enum Operand {
    /// A register of any kind.
    Register(Register),
    /// A base and a displacement. From `rip`, the displacement counts from the start of the constants.
    Memory(Register, i64),
    /// The same with an index, which is not scaled and may be `None`.
    Indexed(Register, Register, i64),
    /// The same for one element of this many bytes, which stands for a vector of copies.
    Broadcast(Register, Register, i64, usize),
    /// A count or a selector.
    Immediate(u8),
    /// The immediate of an instruction on general registers. One of 32 bits is given with its sign extended.
    Integer(i64),
}

/// A displacement to complete once the constants have a place.
struct Reference {
    field: usize,
    next_instruction: usize,
    offset: usize,
}

/// An image that is being written. Its methods panic if an instruction has no encoding.
pub struct Assembler {
    isa: Isa,
    /// What the constants are aligned to.
    alignment: usize,
    encoder: Encoder,
    bytes: Vec<u8>,
    pool: Vec<u8>,
    /// The offset in the pool of each constant.
    constants: HashMap<Vec<u8>, usize>,
    references: Vec<Reference>,
    comments: Vec<(usize, String)>,
}

impl Assembler {
    /// Starts an image whose constants begin at a multiple of `alignment`, or of what they need beyond that.
    pub fn new(isa: Isa, alignment: usize) -> Self {
        let (bytes, pool, constants, references, comments) = Default::default();
        Self { isa, alignment, encoder: Encoder::new(64), bytes, pool, constants, references, comments }
    }

    /// The offset of the next instruction.
    pub fn here(&self) -> usize {
        self.bytes.len()
    }

    /// Labels the phase that starts here.
    pub fn comment(&mut self, text: &str) {
        self.comments.pop_if(|(at, _)| *at == self.bytes.len());
        self.comments.push((self.bytes.len(), text.to_owned()));
    }

    /// The first `bytes` of a vector register.
    pub fn register(number: u8, bytes: usize) -> Operand {
        let first = match bytes {
            64 => Register::ZMM0,
            32 => Register::YMM0,
            _ => Register::XMM0,
        };
        Operand::Register(first + u32::from(number))
    }

    /// Whether an operation can take one element of `bytes` bytes in memory for a vector.
    pub fn broadcasts(names: Names, bytes: usize) -> bool {
        names.iter().flat_map(|name| &CODES[name]).any(|&code| broadcasts(code, bytes))
    }

    /// Where a vector of these words is.
    pub fn constant(&mut self, words: &[u64]) -> Operand {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        Operand::Memory(Register::RIP, self.data(&bytes))
    }

    /// The offset of these bytes among the constants. They are aligned for any vector that fits in them.
    pub fn data(&mut self, bytes: &[u8]) -> i64 {
        let alignment = 1 << bytes.len().clamp(1, 64).ilog2();
        self.alignment = self.alignment.max(alignment);
        let offset = self.constants.entry(bytes.to_vec()).or_insert_with(|| {
            self.pool.resize(self.pool.len().next_multiple_of(alignment), 0);
            self.pool.extend(bytes);
            self.pool.len() - bytes.len()
        });
        *offset as i64
    }

    /// Writes long no-ops up to a multiple of `alignment`.
    pub fn align(&mut self, alignment: usize) {
        const NOPS: [&[u8]; 8] = [
            &[0x90],
            &[0x66, 0x90],
            &[0x0f, 0x1f, 0x00],
            &[0x0f, 0x1f, 0x40, 0],
            &[0x0f, 0x1f, 0x44, 0, 0],
            &[0x66, 0x0f, 0x1f, 0x44, 0, 0],
            &[0x0f, 0x1f, 0x80, 0, 0, 0, 0],
            &[0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
        ];
        while let gap @ 1.. = self.here().next_multiple_of(alignment) - self.here() {
            self.bytes.extend(NOPS[gap.min(NOPS.len()) - 1]);
        }
    }

    /// Writes an instruction whose opcode the caller has chosen.
    pub fn scalar(&mut self, instruction: Result<Instruction, IcedError>) {
        let bytes = instruction.ok().and_then(|instruction| self.encode(&instruction));
        self.bytes.extend(bytes.expect("the back end emits only encodable instructions"));
    }

    /// Writes an instruction whose encoding does not go with the family of vector instructions, as short as it can be.
    pub fn general(&mut self, names: Names, operands: &[Operand]) {
        self.shortest(names, operands, Register::None, |encoding| {
            matches!(encoding, EncodingKind::Legacy | EncodingKind::VEX)
        });
    }

    /// Writes a vector instruction: with VEX rather than EVEX if it can be, and then as short as it can be.
    pub fn vector(&mut self, names: Names, operands: &[Operand]) {
        self.masked(names, operands, Register::None);
    }

    /// The same under an opmask.
    pub fn masked(&mut self, names: Names, operands: &[Operand], mask: Register) {
        let isa = self.isa;
        self.shortest(names, operands, mask, |encoding| match encoding {
            EncodingKind::Legacy => isa == Isa::Sse2,
            EncodingKind::VEX => isa != Isa::Sse2 && mask == Register::None,
            EncodingKind::EVEX => isa.has_masks(),
            _ => false,
        });
    }

    fn shortest(
        &mut self,
        names: Names,
        operands: &[Operand],
        mask: Register,
        is_allowed: impl Fn(EncodingKind) -> bool,
    ) {
        let has_general =
            operands.iter().any(|operand| matches!(operand, Operand::Register(it) if it.is_gpr()));
        let codes = names.iter().flat_map(|name| &CODES[name]).filter(|code| is_allowed(code.encoding()));
        let fitting = codes.filter(|code| {
            code.op_code().op_count() as usize == operands.len()
                && (has_general || !GENERAL_MOVES.contains(code))
        });
        let encoded = fitting.filter_map(|&code| {
            let instruction = instruction(code, operands, mask)?;
            let bytes = self.encode(&instruction)?;
            Some((instruction, bytes, self.encoder.get_constant_offsets().displacement_offset()))
        });
        let best = encoded.min_by_key(|(instruction, bytes, _)| {
            (instruction.encoding() == EncodingKind::EVEX, bytes.len())
        });
        let (instruction, bytes, field) =
            best.unwrap_or_else(|| panic!("{names:?} has no form for {operands:?}"));
        if instruction.is_ip_rel_memory_operand() {
            let (start, offset) = (self.here(), instruction.memory_displacement64() as usize);
            self.references.push(Reference {
                field: start + field,
                next_instruction: start + bytes.len(),
                offset,
            });
        }
        self.bytes.extend(bytes);
    }

    fn encode(&mut self, instruction: &Instruction) -> Option<Vec<u8>> {
        let outcome = self.encoder.encode(instruction, self.bytes.len() as u64);
        let bytes = self.encoder.take_buffer();
        outcome.ok().map(|_| bytes)
    }

    /// The image of a function that may write `stack_bytes` below its return address.
    pub fn finish(mut self, stack_bytes: usize) -> Image {
        let (code_len, pool) = (self.here(), self.here().next_multiple_of(self.alignment));
        for &Reference { field, next_instruction, offset } in &self.references {
            let distance = (pool + offset - next_instruction) as u32;
            self.bytes[field..field + 4].copy_from_slice(&distance.to_le_bytes());
        }
        if !self.pool.is_empty() {
            self.bytes.resize(pool, FILLER);
            self.comment("Constant vectors");
            self.bytes.append(&mut self.pool);
            self.bytes.resize(self.here().next_multiple_of(8), 0);
        }
        Image { bytes: self.bytes, code_len, stack_bytes: stack_bytes as u32, comments: self.comments }
    }
}

fn broadcasts(code: Code, bytes: usize) -> bool {
    code.op_code().can_broadcast() && code.op_code().broadcast_memory_size().size() == bytes
}

/// `None` if an immediate or a broadcast does not suit the opcode. The encoder checks the rest.
fn instruction(code: Code, operands: &[Operand], mask: Register) -> Option<Instruction> {
    let mut instruction = Instruction::default();
    instruction.set_code(code);
    instruction.set_op_mask(mask);
    for (position, &operand) in (0..).zip(operands) {
        let mut set_memory = |base, index, displacement: i64| {
            instruction.set_op_kind(position, OpKind::Memory);
            instruction.set_memory_base(base);
            instruction.set_memory_index(index);
            instruction.set_memory_displacement64(displacement as u64);
            // A size of 1 asks for the shortest displacement that fits.
            instruction.set_memory_displ_size(if base == Register::RIP {
                8
            } else {
                u32::from(displacement != 0)
            });
        };
        match operand {
            Operand::Register(register) => instruction.set_op_register(position, register),
            Operand::Memory(base, displacement) => set_memory(base, Register::None, displacement),
            Operand::Indexed(base, index, displacement) => set_memory(base, index, displacement),
            Operand::Broadcast(base, index, displacement, bytes) => {
                broadcasts(code, bytes).then(|| set_memory(base, index, displacement))?;
                instruction.set_is_broadcast(true);
            }
            Operand::Immediate(value) => {
                instruction.set_op_kind(position, OpKind::Immediate8);
                instruction.set_immediate8(value);
            }
            Operand::Integer(value) => {
                let (kind, bits) = match code.op_code().op_kind(position) {
                    OpCodeOperandKind::imm8sex32 => (OpKind::Immediate8to32, 8),
                    OpCodeOperandKind::imm8sex64 => (OpKind::Immediate8to64, 8),
                    OpCodeOperandKind::imm32 => (OpKind::Immediate32, 32),
                    OpCodeOperandKind::imm32sex64 => (OpKind::Immediate32to64, 32),
                    OpCodeOperandKind::imm64 => (OpKind::Immediate64, 64),
                    _ => return None,
                };
                (value << (64 - bits) >> (64 - bits) == value).then_some(())?;
                instruction.set_op_kind(position, kind);
                instruction.set_immediate_i64(position, value);
            }
        }
    }
    Some(instruction)
}
