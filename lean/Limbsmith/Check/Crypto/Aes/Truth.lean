import Limbsmith.Check.Crypto.Aes.Octets
/-! Finds bitsliced S-boxes by their truth tables.

Take eight gates in a row, and one position in their words. Each later gate that depends on those eight bits alone has a
truth table of 256 rows. If the eight columns of the S-box are among these, so is the S-box. -/
namespace Limbsmith.Crypto.Aes.Symbolic
open Bitwise

/-- Bit `row` is the value for the byte `row`. -/
abbrev Truth := Nat

/-- The truth table of each bit of a function of a byte. -/
def columns (f : Byte → Byte) : List Truth := (List.range 8).map fun k =>
  (BitVec.ofBoolListLE ((List.range 256).map fun row => (f (.ofNat 8 row)).getLsbD k)).toNat

/-- Gates, with their tables. -/
abbrev Truths := List (Nat × Truth)

namespace Truths
variable (known : Truths) (position : Nat)

def ofAnd : List Factor → Option Truth
  | [] => some (2 ^ 256 - 1)
  | f :: rest => do return (← known.find? (64 * ·.1 = f)).2 &&& (← ofAnd rest)

def ofXor : List Monomial → Option Truth
  | [] => some 0
  | a :: rest => if hasBit a.mask position then do return (← known.ofAnd a.factors) ^^^ (← ofXor rest) else ofXor rest

/-- Goes on up to the first gate that depends on anything else. -/
def extend (position : Nat) (known : Truths) : List (Nat × Gate) → Truths
  | (n, .xor terms) :: rest => match known.ofXor position terms with
    | some truth => extend position ((n, truth) :: known) rest
    | none => known
  | _ => known

end Truths

/-- The first eight gates, and eight that are their S-box at this position. -/
def findSbox (gates : List (Nat × Gate)) (position : Nat) : Option (List Nat × List Nat) := do
  let inputs := (gates.take 8).map (·.1)
  let known := Truths.extend position (inputs.zip (columns id)) (gates.drop 8)
  let outputs ← (columns sbox).mapM fun column => (known.find? (·.2 = column)).map (·.1)
  return (inputs, outputs)

/-- One bit from each of eight gates. -/
def Words.across (words : Words) (gates : List Nat) (position : Nat) : Octet :=
  .ofFn fun k => gates[k]?.elim [] fun n => (words.gate n).bit position

/-- Bytes and their S-boxes, wherever they start among the gates. One position tells whether the others are worth trying. -/
def findSboxes (words : Words) (found : List (Octet × Octet)) : List (Nat × Gate) → List (Octet × Octet)
  | [] => found.reverse
  | gate :: rest =>
    let positions := if (findSbox (gate :: rest) 0).isSome then List.range 64 else []
    let more := positions.filterMap fun position => (findSbox (gate :: rest) position).map fun (inputs, outputs) =>
      (words.across inputs position, words.across outputs position)
    findSboxes words (more.reverse ++ found) rest

end Limbsmith.Crypto.Aes.Symbolic
