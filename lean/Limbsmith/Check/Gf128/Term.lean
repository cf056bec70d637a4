import Limbsmith.Check.Bitwise.Gates
import Limbsmith.Spec.Crypto.Tasks.Ghash
/-! Sums in GF(2^128) that are linear in the bits of one word.

A word is read as a polynomial in `x`, with its least significant bit as the constant term. As GHASH reflects its bits,
`x` is the inverse of the standard's indeterminate, and `x^128 = x^127 + x^126 + x^121 + 1`. -/
namespace Limbsmith.Crypto.Ghash
open Bitwise

/-- The polynomial `bits`, times `x ^ exponent`. -/
structure Scalar where
  bits : Nat
  exponent : Int

namespace Scalar

/-- Montgomery's reduction, 64 bits at a time, down to 128 bits. Then only 0 stands for 0. -/
def reduce : (fuel : Nat) → Scalar → Scalar
  | 0, s => s
  | fuel + 1, s =>
    if s.bits.log2 < 128 then s else
    let low := s.bits % 2 ^ 64
    reduce fuel ⟨s.bits / 2 ^ 64 ^^^ low <<< 57 ^^^ low <<< 62 ^^^ low <<< 63 ^^^ low <<< 64, s.exponent + 64⟩

def add (a b : Scalar) : Scalar :=
  let exponent := min a.exponent b.exponent
  let bits := a.bits <<< (a.exponent - exponent).toNat ^^^ b.bits <<< (b.exponent - exponent).toNat
  reduce bits.log2 ⟨bits, exponent⟩

end Scalar

/-- A power of the hash key, times some words of its table. -/
structure Weight where
  exponent : Nat := 0
  words : List Entry := []
  deriving DecidableEq

/-- The bits of a word that `mask` picks, times a scalar and a weight. -/
structure Term where
  mask : UInt64
  scalar : Scalar
  weight : Weight

namespace Term

/-- Multiplies by `x ^ count`. -/
def shift (t : Term) (count : Int) : Term := { t with scalar := ⟨t.scalar.bits, t.scalar.exponent + count⟩ }

def times (t : Term) (factor : Weight × Int) : Term :=
  { t.shift factor.2 with weight := ⟨factor.1.exponent + t.weight.exponent, factor.1.words ++ t.weight.words⟩ }

def keep (t : Term) (others : List Term) : List Term := if t.mask = 0 ∨ t.scalar.bits = 0 then others else t :: others

/-- Adds a term, so that no two of one weight have a bit in common. -/
def insert (t : Term) : List Term → List Term
  | [] => t.keep []
  | u :: rest =>
    let common := t.mask &&& u.mask
    if common = 0 ∨ t.weight ≠ u.weight then u :: insert t rest else
    keep ⟨common, t.scalar.add u.scalar, u.weight⟩ <| keep { u with mask := u.mask ^^^ common } <|
      insert { t with mask := t.mask ^^^ common } rest

/-- Adds a term to the first that differs from it only in its mask. -/
def join (t : Term) : List Term → List Term
  | [] => [t]
  | u :: rest =>
    if t.weight = u.weight ∧ (t.scalar.add u.scalar).bits = 0 then { u with mask := t.mask ^^^ u.mask } :: rest
    else u :: join t rest

def simplify (terms : List Term) : List Term := (terms.foldr insert []).foldr join []

end Term

/-- A sum of weights, each with the exponent of a power of `x`. -/
abbrev Multiplier := List (Weight × Int)

def Multiplier.ofConstant (value : UInt64) : Multiplier :=
  (List.range 64).flatMap fun i => if value.toNat.testBit i then [({}, i)] else []

/-- The low half is the power less the high half, so that high halves cancel in a correct product. -/
def Multiplier.ofPart (k : Nat) (part : Part) : Multiplier :=
  let high : Weight := { words := [⟨k, .high, ones⟩] }
  match part with
  | .high => [(high, 0)]
  | .low => [({ exponent := k }, 128), (high, 64)]
  | .both => [({ exponent := k }, 128), (high, 64), (high, 0)]

/-- In the same way, the one piece of a word that `others` leave is the word less those pieces. -/
def Multiplier.ofEntry (others : List UInt64) (entry : Entry) : Multiplier :=
  if entry.mask = others.foldr (· ^^^ ·) ones then
    ofPart entry.exponent entry.part ++ others.map fun mask => ({ words := [{ entry with mask }] }, 0)
  else [({ words := [entry] }, 0)]

end Limbsmith.Crypto.Ghash
