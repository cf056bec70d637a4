//! The instructions for each operation.

use iced_x86::Mnemonic::*;
use limbsmith_ir::ByteOrder;
use limbsmith_x86::vector::assembler::Names;

use super::{Operand, Selector};
use crate::program::{BLOCK, Binary, Op, Shift, Special, Target, Type, Value};
use crate::x86::code::{Area, Base, Form, Memory, Place, Symmetry};

const MOVE_SCALAR: [Names; 2] = [&[Movd, Vmovd], &[Movq, Vmovq]];

fn by_lane(ty: Type, [narrow, wide]: [Names; 2]) -> Names {
    if ty.bits() == 32 { narrow } else { wide }
}

impl Selector<'_> {
    pub fn define(&mut self, ty: Type, op: &Op, operands: &[Value]) -> Operand {
        let sources: Vec<_> = operands.iter().map(|value| self.values[&value.id]).collect();
        let bytes = ty.bytes();
        match (op, &sources[..]) {
            (Op::Const(content), []) => self.constant(content),
            (&Op::Load { from, bytes: piece, order, .. }, []) => {
                let memory = Memory { repeats: (piece < bytes).then_some(piece), ..self.address(from) };
                self.ordered(order, ty, Operand { place: Place::Memory(memory), bytes })
            }
            (Op::Hold, &[x]) => {
                let held = self.copy(x);
                if matches!(
                    x.place,
                    Place::Immediate(_) | Place::Memory(Memory { base: Base::Constant(_), .. })
                ) {
                    self.function.variables[held.0].home = Some(x.place);
                }
                Operand::new(held, bytes)
            }
            (Op::Stash, &[x]) => {
                let slot = Base::Frame(Area::Slot(self.variable(bytes, None)));
                self.store(Memory::at(slot), x);
                Operand::memory(slot, bytes)
            }
            (&Op::Binary(op), &[x, y]) => self.binary(op, ty, x, y),
            (Op::Not, &[x]) if ty.is_scalar() => {
                self.emit(Form::new(&[Not]).general().tied(true), bytes, &[x])
            }
            (Op::Not, &[x]) => {
                let ones = self.constant(&vec![0xff; bytes]);
                self.binary(Binary::Xor, ty, x, ones)
            }
            (&Op::Ternary(table), &[x, y, z]) => self.ternary(table, x, y, z),
            (&Op::Shift(shift, count), &[x]) if ty.is_scalar() => self.shift_scalar(shift, x, count),
            (&Op::Shift(shift, count), &[x]) => self.shift_vector(shift, ty, x, count),
            (Op::SwapBytes, &[x]) => self.ordered(ByteOrder::Big, ty, x),
            (Op::Gather(picks), _) => self.gather(picks, sources[0], sources.get(1).copied()),
            (Op::ShuffleBytes, _) => self.emit(self.pair(&[Pshufb, Vpshufb]), bytes, &sources),
            (Op::Resize, &[x]) => self.resize(ty, x),
            (&Op::Extract(index), &[x]) if ty.is_scalar() => {
                let names = by_lane(ty, [&[Pextrd, Vpextrd], &[Pextrq, Vpextrq]]);
                self.emit(Form::new(names).selector(index), bytes, &[x.narrow(BLOCK)])
            }
            (&Op::Extract(index), &[x]) => self.emit(
                Form::new(&[Vextracti128, Vextracti32x4, Vextracti64x4]).selector(index),
                bytes,
                &[x],
            ),
            (&Op::Insert(index), &[x, part]) => self.insert(x, part, index),
            (Op::Concat, &[low, high]) => {
                let low = self.in_register(low);
                self.insert(Operand { bytes, ..low }, high, 1)
            }
            (Op::Broadcast, &[x]) => self.broadcast(ty, x),
            (&Op::Special(special), _) => self.special(special, bytes, &sources),
            _ => unreachable!("the builder gives {op:?} its operands"),
        }
    }

    pub fn binary(&mut self, op: Binary, ty: Type, x: Operand, y: Operand) -> Operand {
        let scalar = |names| Form::new(names).general().tied(true).memory(1);
        let form = match (op, ty.is_scalar()) {
            (Binary::AndNot, true) if self.target() == Target::Sse => {
                let inverse = self.emit(Form::new(&[Not]).general().tied(true), x.bytes, &[x]);
                return self.binary(Binary::And, ty, inverse, y);
            }
            (Binary::AndNot, true) => scalar(&[Andn]).tied(false),
            (Binary::Add, true) => scalar(&[Add]),
            (Binary::Sub, true) => scalar(&[Sub]),
            (Binary::Mul, _) => scalar(&[Imul]),
            (Binary::MulHigh, _) => unreachable!("it is only portable"),
            (Binary::And, true) => scalar(&[And]),
            (Binary::Or, true) => scalar(&[Or]),
            (Binary::Xor, true) => scalar(&[Xor]),
            (Binary::Add, false) => self.pair(by_lane(ty, [&[Paddd, Vpaddd], &[Paddq, Vpaddq]])),
            (Binary::Sub, false) => self.pair(by_lane(ty, [&[Psubd, Vpsubd], &[Psubq, Vpsubq]])),
            (Binary::Equal, _) => self.pair(by_lane(ty, [&[Pcmpeqd, Vpcmpeqd], &[Pcmpeqq, Vpcmpeqq]])),
            (Binary::MulHalves, _) => self.pair(&[Pmuludq, Vpmuludq]),
            (Binary::And, false) => self.pair(&[Pand, Vpand, Vpandd, Vpandq]),
            (Binary::AndNot, false) => self.pair(&[Pandn, Vpandn, Vpandnd, Vpandnq]),
            (Binary::Or, false) => self.pair(&[Por, Vpor, Vpord, Vporq]),
            (Binary::Xor, false) => self.pair(&[Pxor, Vpxor, Vpxord, Vpxorq]),
        };
        let symmetry =
            if matches!(op, Binary::Sub | Binary::AndNot) { Symmetry::None } else { Symmetry::Commutes };
        self.emit(form.symmetry(symmetry), ty.bytes(), &[x, y])
    }

    pub fn ternary(&mut self, table: u8, x: Operand, y: Operand, z: Operand) -> Operand {
        let form = Form::new(&[Vpternlogd, Vpternlogq]).tied(true).memory(2).symmetry(Symmetry::Table);
        self.emit(form.selector(table.into()), x.bytes, &[x, y, z])
    }

    fn shift_scalar(&mut self, shift: Shift, x: Operand, count: u32) -> Operand {
        let form = match shift {
            Shift::Left => Form::new(&[Shl]).tied(true),
            Shift::Right => Form::new(&[Shr]).tied(true),
            Shift::Signed => Form::new(&[Sar]).tied(true),
            Shift::RotateRight if self.target() == Target::Sse => Form::new(&[Ror]).tied(true),
            Shift::RotateRight => Form::new(&[Rorx]).memory(0),
        };
        self.emit(form.general().selector(count as usize), x.bytes, &[x])
    }

    fn shift_vector(&mut self, shift: Shift, ty: Type, x: Operand, count: u32) -> Operand {
        let has_evex = self.target() == Target::Avx512;
        let names = match shift {
            Shift::Left => by_lane(ty, [&[Pslld, Vpslld], &[Psllq, Vpsllq]]),
            Shift::Right => by_lane(ty, [&[Psrld, Vpsrld], &[Psrlq, Vpsrlq]]),
            Shift::Signed => {
                assert!(
                    has_evex || ty.bits() == 32,
                    "{}: only AVX-512 has `sar` on {ty:?}",
                    self.program.name
                );
                by_lane(ty, [&[Psrad, Vpsrad], &[Vpsraq]])
            }
            Shift::RotateRight if has_evex => by_lane(ty, [&[Vprord], &[Vprorq]]),
            Shift::RotateRight if count.is_multiple_of(8) => {
                return self.gather(&ty.rotation(count), x, None);
            }
            Shift::RotateRight => {
                let x = self.in_register(x);
                let low = self.shift_vector(Shift::Right, ty, x, count);
                let high = match ty.bits() - count {
                    1 => self.binary(Binary::Add, ty, x, x),
                    rest => self.shift_vector(Shift::Left, ty, x, rest),
                };
                return self.binary(Binary::Or, ty, high, low);
            }
        };
        self.emit(Form::new(names).tied(self.target() == Target::Sse).selector(count as usize), x.bytes, &[x])
    }

    fn resize(&mut self, ty: Type, x: Operand) -> Operand {
        let (bytes, kept) = (ty.bytes(), ty.bytes().min(x.bytes));
        let (form, written, x) = match (ty.is_scalar(), x.bytes < BLOCK) {
            (true, true) => (Form::new(&[Mov]).general().memory(0), 4, self.in_register(x).narrow(4)),
            (true, false) => (Form::new(MOVE_SCALAR[kept / 8]), bytes, x.narrow(BLOCK)),
            (false, true) => (Form::new(MOVE_SCALAR[kept / 8]).memory(0), BLOCK, x),
            (false, false) if bytes < x.bytes => return self.in_register(x.narrow(bytes)),
            (false, false) => (Form::new(&[Vmovdqu, Vmovdqu64]).memory(0), kept, x),
        };
        // Each of these clears the rest of its register.
        let result = self.variable(bytes, None);
        self.push(form, Some(Operand::new(result, written)), &[x]);
        Operand::new(result, bytes)
    }

    pub fn insert(&mut self, x: Operand, part: Operand, index: usize) -> Operand {
        let names: Names = match part.bytes {
            4 => &[Pinsrd, Vpinsrd],
            8 => &[Pinsrq, Vpinsrq],
            BLOCK => &[Vinserti128, Vinserti32x4],
            _ => &[Vinserti64x4],
        };
        self.emit(self.pair(names).selector(index), x.bytes, &[x, part])
    }

    fn broadcast(&mut self, ty: Type, x: Operand) -> Operand {
        let needs_move = x.bytes < BLOCK && self.target() != Target::Avx512;
        let x = if needs_move { self.resize(Type::vector(ty.bits(), BLOCK), x) } else { x.narrow(BLOCK) };
        if self.target() == Target::Sse {
            return self.gather(&(0..BLOCK).map(|i| Some(i % ty.lane_bytes())).collect(), x, None);
        }
        self.emit(Form::new(by_lane(ty, [&[Vpbroadcastd], &[Vpbroadcastq]])).memory(0), ty.bytes(), &[x])
    }

    fn special(&mut self, special: Special, bytes: usize, sources: &[Operand]) -> Operand {
        let legacy = |names| Form::new(names).general().tied(true).memory(1);
        let form = match special {
            Special::AesRound => self.pair(&[Aesenc, Vaesenc]),
            Special::AesLastRound => self.pair(&[Aesenclast, Vaesenclast]),
            Special::AesKeyAssist(constant) => {
                Form::new(&[Aeskeygenassist, Vaeskeygenassist]).memory(0).selector(constant.into())
            }
            Special::CarrylessMul(halves) => {
                self.pair(&[Pclmulqdq, Vpclmulqdq]).symmetry(Symmetry::Halves).selector(halves.into())
            }
            Special::Sha256Rounds => legacy(&[Sha256rnds2]),
            Special::Sha256Message1 => legacy(&[Sha256msg1]),
            Special::Sha256Message2 => legacy(&[Sha256msg2]),
        };
        self.emit(form, bytes, sources)
    }
}
