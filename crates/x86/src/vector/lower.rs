//! Chooses the instructions for each step, on values that have no registers yet.

use std::collections::{HashMap, HashSet};

use iced_x86::Mnemonic::*;
use limbsmith_ir::lanes::{Binary, Isa, LaneKernel, Op, Place, Shift, Size, Vector};

use super::assembler::Names;

/// An index into [`Program::values`].
pub type Id = usize;

pub const MOVE: Names = &[Movdqa, Vmovdqa, Vmovdqa64];
pub const XOR: Names = &[Pxor, Vpxor, Vpxorq];
pub const PERMUTE: Names = &[Pshufd, Vpshufd];

/// What picks the elements that an instruction writes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mask {
    Constant(u16),
    /// The bits of a parameter, from `first` on.
    Bits {
        param: usize,
        first: usize,
    },
    /// Whether the first of two further sources is less than the second.
    Less {
        signed: bool,
    },
}

/// What an instruction allows its last source to be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Memory {
    Never,
    Allowed,
    /// A load alone does the work if the source is in memory.
    Preferred,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub names: Names,
    pub sources: Vec<Id>,
    pub immediate: Option<u8>,
    /// Whether the result overwrites the first source.
    pub is_tied: bool,
    /// Whether the last two sources may be exchanged.
    pub commutes: bool,
    pub memory: Memory,
    pub mask: Option<(Mask, Vec<Id>)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Value {
    /// Read when it is needed, as often as that is.
    Constant(Vec<u64>),
    /// Likewise: a whole vector of an argument, or one word of it in every lane.
    Argument(Place),
    Computed(Instruction),
    /// A load in pieces.
    Gathered(Place),
    /// In each 32-bit element, the bits of a parameter from `first` on.
    Bits {
        param: usize,
        first: usize,
    },
    /// No value, but a store.
    Stored(Place, Id),
}

impl Value {
    pub fn sources(&self) -> Vec<Id> {
        match self {
            Self::Computed(it) => {
                it.sources.iter().chain(it.mask.iter().flat_map(|(_, more)| more)).copied().collect()
            }
            Self::Stored(_, source) => vec![*source],
            _ => Vec::new(),
        }
    }

    /// Whether it needs no instruction of its own.
    pub fn is_in_memory(&self) -> bool {
        matches!(self, Self::Constant(_) | Self::Argument(_))
    }

    /// Whether it is one word of an argument, which only a load can put in every lane.
    pub fn is_broadcast(&self) -> bool {
        matches!(self, Self::Argument(place) if place.bytes == 8)
    }
}

pub struct Program {
    /// Each after its sources.
    pub values: Vec<Value>,
    /// The value of each step of the kernel.
    pub vectors: Vec<Id>,
    /// The remark on the phase that starts at a value.
    pub comments: Vec<(Id, String)>,
}

struct Lowering<'a> {
    isa: Isa,
    kernel: &'a LaneKernel,
    program: Program,
    /// Constants and the masks of conditions, which are made once.
    shared: HashMap<Value, Id>,
}

/// The instructions of one round. Each of `probed` passes through a register. An error names the step.
pub fn lower(isa: Isa, kernel: &LaneKernel, probed: &HashSet<Vector>) -> Result<Program, String> {
    if isa == Isa::Neon || kernel.vector_bytes > isa.vector_bytes() {
        return Err(kernel.name.clone());
    }
    let program = Program { values: Vec::new(), vectors: Vec::new(), comments: Vec::new() };
    let mut lowering = Lowering { isa, kernel, program, shared: HashMap::new() };
    let mut last_uses: Vec<usize> = (0..kernel.steps.len()).collect();
    for (index, op) in kernel.steps.iter().enumerate() {
        op.operands().into_iter().for_each(|operand| last_uses[operand.0] = index);
    }
    let mut comments = kernel.comments.iter().peekable();
    for (index, op) in kernel.steps.iter().enumerate() {
        while let Some((_, text)) = comments.next_if(|(at, _)| *at == index) {
            lowering.program.comments.push((lowering.program.values.len(), text.clone()));
        }
        let mut id = lowering.step(op).ok_or_else(|| format!("{op:?} of {}", kernel.name))?;
        if let Value::Argument(place) = &lowering.program.values[id]
            && (probed.contains(&Vector(index))
                || is_overwritten(&kernel.steps[index..last_uses[index]], place))
        {
            id = lowering.compute(Instruction { is_tied: true, ..plain(&[], &[id]) });
        }
        lowering.program.vectors.push(id);
    }
    Ok(lowering.program)
}

/// Whether one of `steps` may store to a place. Any two buffers may be the same.
fn is_overwritten(steps: &[Op], place: &Place) -> bool {
    let read = place.offsets[0]..place.offsets[0] + place.bytes;
    let meets = |other: &Place| {
        other.offsets.iter().any(|&start| start < read.end && read.start < start + other.bytes)
    };
    steps.iter().any(|op| matches!(op, Op::Store(other, _) if meets(other)))
}

/// An instruction with a register of its own for the result. One without names does nothing.
fn plain(names: Names, sources: &[Id]) -> Instruction {
    let sources = sources.to_vec();
    Instruction {
        names,
        sources,
        immediate: None,
        is_tied: false,
        commutes: false,
        memory: Memory::Never,
        mask: None,
    }
}

fn binary_names(op: Binary) -> Names {
    match op {
        Binary::Add(Size::Bits32) => &[Paddd, Vpaddd],
        Binary::Add(Size::Bits64) => &[Paddq, Vpaddq],
        Binary::Sub(Size::Bits32) => &[Psubd, Vpsubd],
        Binary::Sub(Size::Bits64) => &[Psubq, Vpsubq],
        Binary::MulHalves => &[Pmuludq, Vpmuludq],
        Binary::Min32 => &[Vpminud],
        Binary::And => &[Pand, Vpand, Vpandq],
        Binary::AndNot => &[Pandn, Vpandn, Vpandnq],
        Binary::Xor => XOR,
        Binary::Or => &[Por, Vpor, Vporq],
    }
}

/// The immediate that picks these elements of a block.
fn selector(picks: [u8; 4]) -> Option<u8> {
    Some(picks.iter().rev().fold(0, |bits, pick| (bits << 2) | (pick % 4)))
}

impl Lowering<'_> {
    fn push(&mut self, value: Value) -> Id {
        self.program.values.push(value);
        self.program.values.len() - 1
    }

    fn compute(&mut self, mut instruction: Instruction) -> Id {
        if instruction.sources.iter().any(|&source| self.program.values[source].is_broadcast()) {
            instruction.memory = Memory::Never;
        }
        self.push(Value::Computed(instruction))
    }

    fn share(&mut self, value: Value, make: impl FnOnce(&mut Self, Value) -> Id) -> Id {
        let id = self.shared.get(&value).copied().unwrap_or_else(|| make(self, value.clone()));
        self.shared.insert(value, id);
        id
    }

    fn constant(&mut self, word: impl Fn(usize) -> u64) -> Id {
        self.share(Value::Constant((0..self.kernel.vector_bytes / 8).map(word).collect()), Self::push)
    }

    /// An instruction of two sources. SSE2 overwrites the first, and would need the second aligned in memory.
    fn pair(&self, names: Names, a: Id, b: Id) -> Instruction {
        let is_tied = self.isa == Isa::Sse2;
        Instruction {
            is_tied,
            memory: if is_tied { Memory::Never } else { Memory::Allowed },
            ..plain(names, &[a, b])
        }
    }

    fn binary(&mut self, op: Binary, a: Id, b: Id) -> Id {
        let commutes = !matches!(op, Binary::Sub(_) | Binary::AndNot);
        self.compute(Instruction { commutes, ..self.pair(binary_names(op), a, b) })
    }

    fn step(&mut self, op: &Op) -> Option<Id> {
        let ids: Vec<Id> = op.operands().iter().map(|vector| self.program.vectors[vector.0]).collect();
        Some(match *op {
            Op::Const(word) => self.constant(|_| word),
            Op::Load(ref place) if place.bytes == self.kernel.vector_bytes => {
                self.push(Value::Argument(place.clone()))
            }
            Op::Load(ref place) if place.bytes == 8 && place.offsets.len() > 1 => {
                let is_one_word = place.offsets == vec![place.offsets[0]; self.kernel.vector_bytes / 8];
                is_one_word.then(|| self.push(Value::Argument(place.clone())))?
            }
            Op::Load(ref place) => self.push(Value::Gathered(place.clone())),
            Op::Store(ref place, _) => self.push(Value::Stored(place.clone(), ids[0])),
            Op::Binary(Binary::Min32, ..) if self.isa == Isa::Sse2 => return None,
            Op::Binary(op, _, b) => match self.kernel.steps[b.0] {
                // The value of the `IfLess` itself is then dropped, unless something else reads it.
                Op::IfLess { signed, a, b, value }
                    if self.isa.has_masks()
                        && matches!(op, Binary::Add(Size::Bits64) | Binary::Sub(Size::Bits64)) =>
                {
                    self.if_less(
                        op,
                        ids[0],
                        signed,
                        [a, b, value].map(|vector| self.program.vectors[vector.0]),
                    )
                }
                _ => self.binary(op, ids[0], ids[1]),
            },
            Op::Shift { shift, size, count, .. } => self.shift(shift, size, ids[0], count)?,
            Op::MulAdd52 { high, .. } if self.isa == Isa::Avx512Ifma => {
                let names: Names = if high { &[Vpmadd52huq] } else { &[Vpmadd52luq] };
                self.compute(Instruction {
                    is_tied: true,
                    commutes: true,
                    memory: Memory::Allowed,
                    ..plain(names, &ids)
                })
            }
            Op::IfLess { signed, .. } if self.isa.has_masks() => {
                let zero = self.constant(|_| 0);
                self.if_less(Binary::Add(Size::Bits64), zero, signed, [ids[0], ids[1], ids[2]])
            }
            Op::IfLess { signed: true, .. } if self.isa == Isa::Avx2 => {
                let mask = self.compute(self.pair(&[Vpcmpgtq], ids[1], ids[0]));
                self.binary(Binary::And, mask, ids[2])
            }
            Op::ConstBlock(words) => self.constant(|i| words[i % 2]),
            Op::MulAdd52 { .. } | Op::IfLess { .. } | Op::Rotate { .. } | Op::ShuffleBytes { .. } => {
                return None;
            }
            Op::Shuffle { picks, .. } => self.shuffle(ids[0], ids[1], picks)?,
            Op::Select { size, param, first, .. } => self.select(size, param, first, ids[0], ids[1]),
        })
    }

    /// Adds `value` to `x`, or subtracts it, where `a < b`.
    fn if_less(&mut self, op: Binary, x: Id, signed: bool, [a, b, value]: [Id; 3]) -> Id {
        let mask = Some((Mask::Less { signed }, vec![a, b]));
        self.compute(Instruction { is_tied: true, mask, ..plain(binary_names(op), &[x, x, value]) })
    }

    fn shift(&mut self, shift: Shift, size: Size, a: Id, count: u32) -> Option<Id> {
        let names: Names = match (shift, size) {
            (Shift::Left, Size::Bits32) => &[Pslld, Vpslld],
            (Shift::Left, Size::Bits64) => &[Psllq, Vpsllq],
            (Shift::Right, Size::Bits32) => &[Psrld, Vpsrld],
            (Shift::Right, Size::Bits64) => &[Psrlq, Vpsrlq],
            (Shift::Signed, Size::Bits32) => &[Psrad, Vpsrad],
            (Shift::Signed, Size::Bits64) => self.isa.has_masks().then_some(&[Vpsraq])?,
        };
        let (immediate, is_tied) = (Some(count as u8), self.isa == Isa::Sse2);
        Some(self.compute(Instruction { immediate, is_tied, ..plain(names, &[a]) }))
    }

    /// Rearranges the elements of one vector within each block.
    fn permute(&mut self, a: Id, picks: [u8; 4]) -> Id {
        let duplicate = |names| Instruction { memory: Memory::Preferred, ..plain(names, &[a]) };
        match picks.map(|pick| pick % 4) {
            [0, 1, 2, 3] => a,
            [0, 0, 2, 2] if self.isa != Isa::Sse2 => self.compute(duplicate(&[Vmovsldup])),
            [1, 1, 3, 3] if self.isa != Isa::Sse2 => self.compute(duplicate(&[Vmovshdup])),
            _ => self.compute(Instruction { immediate: selector(picks), ..plain(PERMUTE, &[a]) }),
        }
    }

    fn shuffle(&mut self, a: Id, b: Id, picks: [u8; 4]) -> Option<Id> {
        let from_b = picks.iter().rev().fold(0, |bits, pick| (bits << 1) | (pick / 4));
        // What each side has to become. The elements that it does not give stay where they are.
        let side =
            |side: u8| std::array::from_fn(|i| if picks[i] / 4 == side { picks[i] % 4 } else { i as u8 });
        Some(match picks {
            _ if a == b || from_b == 0 => self.permute(a, picks),
            _ if from_b == 0b1111 => self.permute(b, picks),
            [0, 1, 4, 5] => self.compute(self.pair(&[Punpcklqdq, Vpunpcklqdq], a, b)),
            [2, 3, 6, 7] => self.compute(self.pair(&[Punpckhqdq, Vpunpckhqdq], a, b)),
            _ if from_b == 0b1100 => self
                .compute(Instruction { immediate: selector(picks), ..self.pair(&[Shufps, Vshufps], a, b) }),
            _ if self.isa.has_masks() => {
                let (kept, moved, bits) = if side(1) == [0, 1, 2, 3] {
                    (b, a, !from_b & 15)
                } else {
                    (self.permute(a, side(0)), b, from_b)
                };
                let mask = Some((Mask::Constant(u16::from(bits) * 0x1111), Vec::new()));
                self.compute(Instruction {
                    immediate: selector(picks),
                    is_tied: true,
                    mask,
                    ..plain(PERMUTE, &[kept, moved])
                })
            }
            _ if self.isa == Isa::Avx2 => {
                let (a, b) = (self.permute(a, side(0)), self.permute(b, side(1)));
                self.compute(Instruction { immediate: Some(from_b * 0x11), ..self.pair(&[Vpblendd], a, b) })
            }
            [w, x, y, z] if from_b == 0b1010 => {
                let sorted = self
                    .compute(Instruction { immediate: selector([w, y, x, z]), ..self.pair(&[Shufps], a, b) });
                self.permute(sorted, [0, 2, 1, 3])
            }
            _ => return None,
        })
    }

    fn select(&mut self, size: Size, param: usize, first: usize, if_set: Id, if_clear: Id) -> Id {
        if self.isa.has_masks() {
            let names: Names = if size == Size::Bits32 { &[Vpblendmd] } else { &[Vpblendmq] };
            let mask = Some((Mask::Bits { param, first }, Vec::new()));
            return self.compute(Instruction { mask, ..plain(names, &[if_clear, if_set]) });
        }
        let bits = self.share(Value::Bits { param, first }, Self::push);
        let key = Instruction { immediate: Some(size.bits() as u8), ..plain(&[], &[bits]) };
        let mask = self
            .share(Value::Computed(key), |this, _| this.spread(size, bits).expect("SSE2 has all it takes"));
        let (set, clear) =
            (self.binary(Binary::And, mask, if_set), self.binary(Binary::AndNot, mask, if_clear));
        self.binary(Binary::Add(Size::Bits64), set, clear)
    }

    /// A vector whose element `i` is all copies of bit `i`. SSE2 shifts all words alike, so a product lines the bits up.
    fn spread(&mut self, size: Size, bits: Id) -> Option<Id> {
        let (zero, one) = (self.constant(|_| 0), self.constant(|_| 1));
        let mut isolate = |bit: &dyn Fn(usize) -> usize| {
            let powers = self.constant(|word| 1 << (31 - bit(word)));
            let raised = self.binary(Binary::MulHalves, bits, powers);
            let lowered = self.shift(Shift::Right, Size::Bits64, raised, 31)?;
            Some(self.binary(Binary::And, lowered, one))
        };
        let isolated = match size {
            Size::Bits32 => {
                let (even, odd) = (isolate(&|word| 2 * word)?, isolate(&|word| 2 * word + 1)?);
                self.shuffle(even, odd, [0, 4, 2, 6])?
            }
            Size::Bits64 => isolate(&|word| word)?,
        };
        Some(self.binary(Binary::Sub(size), zero, isolated))
    }
}

impl Program {
    /// The sources of a value that may be read from a register.
    pub fn register_sources(&self, id: Id) -> Vec<Id> {
        let mut sources = self.values[id].sources();
        if matches!(&self.values[id], Value::Computed(it) if it.memory == Memory::Preferred) {
            sources.retain(|&source| !self.values[source].is_in_memory());
        }
        sources
    }

    /// Whether each value leads to a store or is one of `probed`.
    pub fn needed(&self, probed: &HashSet<Vector>) -> Vec<bool> {
        let mut is_needed: Vec<bool> =
            self.values.iter().map(|value| matches!(value, Value::Stored(..))).collect();
        probed.iter().for_each(|vector| is_needed[self.vectors[vector.0]] = true);
        for (id, value) in self.values.iter().enumerate().rev() {
            if is_needed[id] {
                value.sources().into_iter().for_each(|source| is_needed[source] = true);
            }
        }
        is_needed
    }
}
