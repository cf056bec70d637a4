import Limbsmith.Spec.Machine
/-! Code as a graph of operations on words of 64 bits. Constants, slices, shifts and ands need no gate of their own:
they are monomials. -/
namespace Limbsmith.Bitwise

/-- The word of gate `f / 64`, rotated right by `f % 64`. -/
abbrev Factor := Nat

def Factor.gate (f : Factor) : Nat := f / 64

def Factor.rotate (count : Nat) (f : Factor) : Factor := f / 64 * 64 + (f + count) % 64

/-- Keeps factors in falling order, each once. -/
def Factor.insert (f : Factor) : List Factor → List Factor
  | [] => [f]
  | all@(first :: rest) => if first < f then f :: all else if first = f then all else first :: insert f rest

/-- The and of a constant and some factors. -/
structure Monomial where
  mask : UInt64
  factors : List Factor
  deriving DecidableEq, Hashable

def ones : UInt64 := 0xffffffffffffffff

def lowMask (bits : Nat) : UInt64 := if bits < 64 then ~~~(ones <<< .ofNat bits) else ones

/-- The bits of `mask` that are left after a shift to the right. -/
def maskRight (mask : UInt64) (count : Nat) : UInt64 := if count < 64 then mask >>> .ofNat count else 0

def maskLeft (mask : UInt64) (count : Nat) : UInt64 := if count < 64 then mask <<< .ofNat count else 0

def rotateMask (mask : UInt64) (count : Nat) : UInt64 := maskRight mask (count % 64) ||| maskLeft mask (64 - count % 64)

namespace Monomial

def const (value : UInt64) : Monomial := ⟨value, []⟩

def ofGate (gate : Nat) (mask : UInt64) : Monomial := ⟨mask, [64 * gate]⟩

def restrict (a : Monomial) (mask : UInt64) : Monomial := ⟨a.mask &&& mask, a.factors⟩

def and (a b : Monomial) : Monomial := ⟨a.mask &&& b.mask, a.factors.foldr Factor.insert b.factors⟩

/-- To the right. -/
def rotate (a : Monomial) (count : Nat) : Monomial :=
  ⟨rotateMask a.mask count, a.factors.foldr (fun f => (f.rotate count).insert) []⟩

def shiftRight (a : Monomial) (count : Nat) : Monomial := (a.rotate count).restrict (maskRight ones count)

def shiftLeft (a : Monomial) (count : Nat) : Monomial := (a.rotate (64 - count)).restrict (maskLeft ones count)

end Monomial

structure Summand where
  coefficient : UInt64
  word : Monomial
  deriving DecidableEq, Hashable

inductive Gate where
  /-- An input, or a number that no gate has. -/
  | free
  /-- Also or, not, concatenation and ternary logic. -/
  | xor (terms : List Monomial)
  /-- Modulo `2 ^ bits`. -/
  | sum (bits : Nat) (terms : List Summand)
  /-- One half of a product of integers. -/
  | product (high : Bool) (a b : Monomial)
  | apply (f : Primitive) (a b : Monomial)

/-- The bits that a primitive may set. -/
def resultMask : Primitive → UInt64
  | .sbox => 0xff
  | _ => ones

def Gate.operands : Gate → List Monomial
  | .free => []
  | .xor terms => terms
  | .sum _ terms => terms.map (·.word)
  | .product _ a b | .apply _ a b => [a, b]

structure Netlist where
  /-- Operands come before their uses. Many gates are dead. -/
  gates : Array Gate
  /-- The cells of each parameter, before the call. -/
  inputs : List (List Monomial)
  outputs : List (List Monomial)

/-- Whether `roots` depend on each gate. -/
def Netlist.live (net : Netlist) (roots : List Monomial) : Array Bool :=
  let mark (live : Array Bool) (words : List Monomial) := words.foldl (init := live) fun live word =>
    if word.mask = 0 then live else word.factors.foldl (fun live f => live.setIfInBounds f.gate true) live
  net.gates.size.foldRev (init := mark (.replicate net.gates.size false) roots) fun n _ live =>
    if live.getD n false then mark live net.gates[n].operands else live

end Limbsmith.Bitwise
