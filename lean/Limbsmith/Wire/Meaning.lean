import Limbsmith.Wire.Model
/-! Gives tests the statements of an instruction, so that they can run millions of instructions. No proof rests on this.
Mirrors `crates/checker/src/model/meaning.rs`. -/
namespace Limbsmith.Wire.Meaning
open X86

/-- Scratch follows the words of a `Snapshot`, which end with the bits of eight opmasks. -/
def position : Loc → Nat
  | .temp n => 278 + 8 * 64 + n
  | loc => (snapshotPosition loc).getD 0

def writePrimitive (out : ByteArray) : Primitive → ByteArray
  | .aes .round high => out << 0 << high.toNat
  | .aes .lastRound high => out << 1 << high.toNat
  | .carryless high => out << 2 << high.toNat
  | .sbox => out << 3
  | .aes .. => out << 4

def writeExpr (out : ByteArray) : Expr Loc → ByteArray
  | .const c => out << 0 << c
  | .var loc => out << 1 << position loc
  | .add x y => writeExpr (writeExpr (out << 2) x) y
  | .sub x y => writeExpr (writeExpr (out << 3) x) y
  | .mul x y => writeExpr (writeExpr (out << 4) x) y
  | .div x d => writeExpr (out << 5) x << (d : Int)
  | .mod x d => writeExpr (out << 6) x << (d : Int)
  | .and x y => writeExpr (writeExpr (out << 7) x) y
  | .apply f x y => writeExpr (writeExpr (writePrimitive (out << 8) f) x) y

local instance : Write Stmt where
  write out
    | .set dst value => writeExpr (out << 0 << position dst) value
    | .forget dst => out << 1 << position dst
    | .load dst bytes address => writeExpr (out << 2 << position dst << bytes) address
    | .store bytes address value => writeExpr (writeExpr (out << 3 << bytes) address) value
    | .require value => writeExpr (out << 4) value
    | .divide .. => out << 5

/-- What `X86.step` runs when `pc` points to these bytes. -/
def serve (bytes : ByteArray) : ByteArray :=
  match decode (bytes[·]?) with
  | some (instr, length) => ByteArray.empty << 0 << instr.cycle length
  | none => ByteArray.empty << 1 << "the instruction is not modelled"

end Limbsmith.Wire.Meaning
