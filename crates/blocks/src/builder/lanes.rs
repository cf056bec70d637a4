//! The operations that treat every lane alike, and the cryptographic instructions.
//!
//! A result has the type of the first operand. Operands have the same size, and for arithmetic the same lanes.

use super::Builder;
use crate::program::{Binary, Op, Shift, Special, Target, Value};

impl Builder {
    /// `x + y`, which wraps around.
    #[track_caller]
    pub fn add(&self, x: Value, y: Value) -> Value {
        self.arithmetic(Binary::Add, x, y)
    }

    /// `x - y`, which wraps around.
    #[track_caller]
    pub fn sub(&self, x: Value, y: Value) -> Value {
        self.arithmetic(Binary::Sub, x, y)
    }

    /// The low half of the product of two scalars.
    #[track_caller]
    pub fn mul(&self, x: Value, y: Value) -> Value {
        assert!(x.ty.is_scalar(), "only scalars have `mul`");
        self.arithmetic(Binary::Mul, x, y)
    }

    /// The low and the high half of the product of two 64-bit scalars. Only portable code has it.
    #[track_caller]
    pub fn mul_wide(&self, x: Value, y: Value) -> (Value, Value) {
        assert!(
            self.target() == Target::Portable && x.ty.bits() == 64,
            "only portable code on 64 bits has `mul_wide`"
        );
        (self.mul(x, y), self.arithmetic(Binary::MulHigh, x, y))
    }

    /// In each 64-bit lane of two vectors, the whole product of the low 32 bits.
    #[track_caller]
    pub fn mul_halves(&self, x: Value, y: Value) -> Value {
        assert!(!x.ty.is_scalar(), "only vectors have `mul_halves`");
        self.arithmetic(Binary::MulHalves, x.cast(64), y.cast(64))
    }

    /// All ones in each lane where `x` equals `y`, and 0 in the others. Portable code has it, and the vectors of SSE and AVX2.
    #[track_caller]
    pub fn equal(&self, x: Value, y: Value) -> Value {
        let is_vector = matches!(self.target(), Target::Sse | Target::Avx2) && !x.ty.is_scalar();
        assert!(
            is_vector || self.target() == Target::Portable,
            "this target has no `equal` for these values"
        );
        self.arithmetic(Binary::Equal, x, y)
    }

    /// `x & y`.
    #[track_caller]
    pub fn and(&self, x: Value, y: Value) -> Value {
        self.alike(Op::Binary(Binary::And), &[x, y])
    }

    /// `!x & y`.
    #[track_caller]
    pub fn and_not(&self, x: Value, y: Value) -> Value {
        self.alike(Op::Binary(Binary::AndNot), &[x, y])
    }

    /// `x | y`.
    #[track_caller]
    pub fn or(&self, x: Value, y: Value) -> Value {
        self.alike(Op::Binary(Binary::Or), &[x, y])
    }

    /// `x ^ y`.
    #[track_caller]
    pub fn xor(&self, x: Value, y: Value) -> Value {
        self.alike(Op::Binary(Binary::Xor), &[x, y])
    }

    /// `!x`.
    #[track_caller]
    pub fn not(&self, x: Value) -> Value {
        self.alike(Op::Not, &[x])
    }

    /// Whether [`ternary`](Self::ternary) serves values like `x`, as it does AVX-512's vectors.
    pub fn has_ternary(&self, x: Value) -> bool {
        self.target() == Target::Avx512 && !x.ty.is_scalar()
    }

    /// `vpternlog`: each bit of the result is bit `4x + 2y + z` of `table`.
    #[track_caller]
    pub fn ternary(&self, table: u8, x: Value, y: Value, z: Value) -> Value {
        assert!(self.has_ternary(x), "only the vectors of AVX-512 have `ternary`");
        self.alike(Op::Ternary(table), &[x, y, z])
    }

    /// `(x ^ y) ^ z`, in one instruction where there is one.
    #[track_caller]
    pub fn xor3(&self, x: Value, y: Value, z: Value) -> Value {
        if self.has_ternary(x) { self.ternary(0x96, x, y, z) } else { self.xor(self.xor(x, y), z) }
    }

    /// The bits of `y` where `x` has ones, and else of `z`: `((y ^ z) & x) ^ z`, or one instruction.
    #[track_caller]
    pub fn choose(&self, x: Value, y: Value, z: Value) -> Value {
        if self.has_ternary(x) {
            self.ternary(0xca, x, y, z)
        } else {
            self.xor(self.and(self.xor(y, z), x), z)
        }
    }

    /// The bits that at least two have: `((x ^ y) & (y ^ z)) ^ y`, or one instruction.
    #[track_caller]
    pub fn majority(&self, x: Value, y: Value, z: Value) -> Value {
        if self.has_ternary(x) {
            self.ternary(0xe8, x, y, z)
        } else {
            self.xor(self.and(self.xor(x, y), self.xor(y, z)), y)
        }
    }

    /// `x << count`.
    #[track_caller]
    pub fn shl(&self, x: Value, count: u32) -> Value {
        self.shift(Shift::Left, x, count)
    }

    /// `x >> count`, with zeros coming in.
    #[track_caller]
    pub fn shr(&self, x: Value, count: u32) -> Value {
        self.shift(Shift::Right, x, count)
    }

    /// `x >> count`, with copies of the top bit coming in. SSE and AVX2 lack it for vectors of 64-bit lanes.
    #[track_caller]
    pub fn sar(&self, x: Value, count: u32) -> Value {
        self.shift(Shift::Signed, x, count)
    }

    /// Each lane rotated down. For SSE and AVX2 that is one shuffle if `count` is a multiple of 8, and otherwise two
    /// shifts and an `or`, where a shift up by 1 is an addition.
    #[track_caller]
    pub fn rotr(&self, x: Value, count: u32) -> Value {
        self.shift(Shift::RotateRight, x, count)
    }

    /// Each lane rotated up.
    #[track_caller]
    pub fn rotl(&self, x: Value, count: u32) -> Value {
        self.rotr(x, (x.ty.bits() - count) % x.ty.bits())
    }

    /// Each lane with its bytes reversed.
    #[track_caller]
    pub fn swap_bytes(&self, x: Value) -> Value {
        self.alike(Op::SwapBytes, &[x])
    }

    /// `aesenc` on each block.
    #[track_caller]
    pub fn aesenc(&self, state: Value, key: Value) -> Value {
        self.special(Special::AesRound, &[state, key])
    }

    /// `aesenclast` on each block.
    #[track_caller]
    pub fn aesenclast(&self, state: Value, key: Value) -> Value {
        self.special(Special::AesLastRound, &[state, key])
    }

    /// `aeskeygenassist` on 16 bytes.
    #[track_caller]
    pub fn aeskeygenassist(&self, x: Value, round_constant: u8) -> Value {
        self.special(Special::AesKeyAssist(round_constant), &[x])
    }

    /// `pclmulqdq` on each block. Bit 0 of `halves` chooses the half of `x`, and bit 4 that of `y`.
    #[track_caller]
    pub fn clmul(&self, x: Value, y: Value, halves: u8) -> Value {
        assert_eq!(halves & !0x11, 0, "only bits 0 and 4 choose halves");
        self.special(Special::CarrylessMul(halves), &[x, y])
    }

    /// `sha256rnds2 cdgh, abef`, with `schedule` in `xmm0`. The result is the new `abef`.
    #[track_caller]
    pub fn sha256rnds2(&self, cdgh: Value, abef: Value, schedule: Value) -> Value {
        self.special(Special::Sha256Rounds, &[cdgh, abef, schedule])
    }

    /// `sha256msg1 x, y`.
    #[track_caller]
    pub fn sha256msg1(&self, x: Value, y: Value) -> Value {
        self.special(Special::Sha256Message1, &[x, y])
    }

    /// `sha256msg2 x, y`.
    #[track_caller]
    pub fn sha256msg2(&self, x: Value, y: Value) -> Value {
        self.special(Special::Sha256Message2, &[x, y])
    }

    #[track_caller]
    pub(super) fn alike(&self, op: Op, operands: &[Value]) -> Value {
        let ty = operands[0].ty;
        assert!(operands.iter().all(|x| x.ty.bytes() == ty.bytes()), "the sizes differ: {operands:?}");
        self.define(ty, op, operands)
    }

    #[track_caller]
    fn arithmetic(&self, op: Binary, x: Value, y: Value) -> Value {
        assert_eq!(x.ty, y.ty, "the types differ");
        self.define(x.ty, Op::Binary(op), &[x, y])
    }

    #[track_caller]
    fn shift(&self, shift: Shift, x: Value, count: u32) -> Value {
        assert!(count < x.ty.bits(), "a lane has only {} bits", x.ty.bits());
        if count == 0 { x } else { self.alike(Op::Shift(shift, count), &[x]) }
    }

    #[track_caller]
    fn special(&self, special: Special, operands: &[Value]) -> Value {
        assert!(!operands[0].ty.is_scalar(), "{special:?} works on vectors");
        self.alike(Op::Special(special), operands)
    }
}
