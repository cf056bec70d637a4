import Limbsmith.Spec.Crypto.AesRound
/-! # The primitives of the machine

Functions of two words that are not arithmetic on integers. -/
namespace Limbsmith
open Crypto

/-- What an instruction of AES-NI does to a block, before it adds any key. -/
inductive AesStep where
  | round | lastRound | invRound | invLastRound | invMixColumns
  deriving DecidableEq, Hashable

def AesStep.run (block : Bytes) : AesStep → Bytes
  | .round => Aes.mixColumns (Aes.shiftRows (Aes.subBytes block))
  | .lastRound => Aes.shiftRows (Aes.subBytes block)
  | .invRound => Aes.invMixColumns (Aes.invSubBytes (Aes.invShiftRows block))
  | .invLastRound => Aes.invSubBytes (Aes.invShiftRows block)
  | .invMixColumns => Aes.invMixColumns block

/-- The product of `a` and the low bits of `b`, as polynomials over GF(2). -/
def carrylessProduct (a b : BitVec 64) : (bits : Nat) → BitVec 128
  | 0 => 0
  | n + 1 => carrylessProduct a b n ^^^ if b.getLsbD n then a.setWidth 128 <<< n else 0

/-- `high` picks a half of a result of 128 bits. -/
inductive Primitive where
  /-- On the block whose halves are the two words. -/
  | aes (step : AesStep) (high : Bool)
  /-- AES's S-box, on the low byte of the first word. -/
  | sbox
  | carryless (high : Bool)
  deriving DecidableEq, Hashable

def Primitive.word : Primitive → BitVec 64 → BitVec 64 → BitVec 64
  | .aes step high, a, b => (littleEndianWords 64 2 (step.run (littleEndianBytes [a, b]))).getD high.toNat 0
  | .sbox, a, _ => (Aes.sbox (a.setWidth 8)).setWidth 64
  | .carryless high, a, b => (carrylessProduct a b 64).extractLsb' (if high then 64 else 0) 64

/-- On two integers, each taken modulo 2^64. -/
def Primitive.eval (f : Primitive) (a b : Int) : Int := (f.word (.ofInt 64 a) (.ofInt 64 b)).toNat

end Limbsmith
