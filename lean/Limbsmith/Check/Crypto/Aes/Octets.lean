import Limbsmith.Check.Bitwise.Gates
import Limbsmith.Check.Crypto.Aes.Table
import Limbsmith.Spec.Crypto.Tasks.Aes
/-! Symbolic bytes. Each bit is an exclusive or of bits of gates, so whatever is linear over GF(2) has one form: shuffles,
slicing, `MixColumns` and the adding of keys, in any order. -/
namespace Limbsmith.Crypto.Aes.Symbolic
open Bitwise

/-- An exclusive or, in falling order. 0 stands for a one, and `64 * gate + i + 1` for bit `i` of a gate. -/
abbrev Parity := List Nat

def Parity.const (bit : Bool) : Parity := if bit then [0] else []

def Parity.xor : Parity → Parity → Parity
  | [], b => b
  | a, [] => a
  | x :: a, y :: b => if x = y then xor a b else if y < x then x :: xor a (y :: b) else y :: xor (x :: a) b

/-- Eight bits, the least significant first. -/
abbrev Octet := Array Parity

namespace Octet

@[inline] def ofFn (bit : Nat → Parity) : Octet := #[bit 0, bit 1, bit 2, bit 3, bit 4, bit 5, bit 6, bit 7]

def bit (b : Octet) (k : Nat) : Parity := b.getD k []

def const (b : Byte) : Octet := ofFn fun k => .const (b.getLsbD k)

def xor (a b : Octet) : Octet := ofFn fun k => (a.bit k).xor (b.bit k)

end Octet

abbrev Octets := List Octet

namespace Octets

/-- A word of 64 bits. -/
@[specialize] def ofFn (bit : Nat → Parity) : Octets := (List.range 8).map fun j => .ofFn fun k => bit (8 * j + k)

def bit (bytes : Octets) (i : Nat) : Parity := Octet.bit (bytes.getD (i / 8) #[]) (i % 8)

/-- The word of a gate, of which nothing is known. -/
def ofGate (gate : Nat) : Octets := ofFn fun i => [64 * gate + i + 1]

def xor (a b : Octets) : Octets := List.zipWith Octet.xor a b

end Octets

def hasBit (mask : UInt64) (i : Nat) : Bool := maskRight mask i &&& 1 = 1

/-- The gates that are known in terms of others. -/
abbrev Words := Table Nat Octets

namespace Words
variable (words : Words)

def gate (n : Nat) : Octets := match words.get n with
  | some word => word
  | none => .ofGate n

/-- Fails on an and of two words. -/
def read (a : Monomial) : Option Octets :=
  match if a.mask = 0 then [] else a.factors with
  | [] => some (.ofFn fun i => .const (hasBit a.mask i))
  | [f] => let word := words.gate f.gate; some (.ofFn fun i => if hasBit a.mask i then word.bit ((f + i) % 64) else [])
  | _ => none

def readXor : List Monomial → Option Octets
  | [] => words.read (.const 0)
  | [a] => words.read a
  | a :: rest => do return (← words.read a).xor (← readXor rest)

end Words

/-! ## The linear steps of a round -/

def half {α : Type} (high : Bool) (block : List α) : List α := (block.drop (8 * high.toNat)).take 8

def xTimes (b : Octet) : Octet :=
  Octet.xor (.ofFn fun k => if k = 0 then [] else b.bit (k - 1)) (.ofFn fun k => if (0x1b : Byte).getLsbD k then b.bit 7 else [])

def entry (s : Octets) (r c : Nat) : Octet := s.getD (r % 4 + 4 * (c % 4)) #[]

def byRowAndColumn (entry : (r c : Nat) → Octet) : Octets := (List.range 16).map fun i => entry (i % 4) (i / 4)

def shiftRows (s : Octets) : Octets := byRowAndColumn fun r c => entry s r (c + r)

def mixColumns (s : Octets) : Octets := byRowAndColumn fun r c =>
  (((xTimes (entry s r c)).xor ((xTimes (entry s (r + 1) c)).xor (entry s (r + 1) c))).xor (entry s (r + 2) c)).xor
    (entry s (r + 3) c)

end Limbsmith.Crypto.Aes.Symbolic
