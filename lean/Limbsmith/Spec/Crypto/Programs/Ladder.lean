import Limbsmith.Spec.Crypto.Program.Callee
import Limbsmith.Spec.Crypto.Program.Equality
import Limbsmith.Spec.Crypto.Rfc7748
/-! # The programs of X25519 and X448 -/
namespace Limbsmith.Crypto.Program.Ladder
open Rfc7748

inductive Name where
  | x25519 | x448
  deriving DecidableEq

def Name.curve : Name → Rfc7748.Curve
  | .x25519 => curve25519
  | .x448 => curve448

/-- How one element of each of some ladders is stored. -/
structure Lanes where
  count : Nat
  layout : Layout
  interleaved : Bool
  deriving DecidableEq

namespace Lanes
variable (L : Lanes)

def cells : Nat := L.count * L.layout.limbs.length

def limbs (x : List Int) (lane : Nat) : List Int :=
  Formula.Arrangement.limbs ⟨L.layout, L.interleaved⟩ L.count lane (fun _ => x) ⟨0, 1, 0⟩

def Valid (x : List Int) : Prop := ∀ lane < L.count, L.layout.Valid (L.limbs x lane)

def value (x : List Int) (lane : Nat) : Int := L.layout.value (L.limbs x lane)

def state (x2 z2 x3 z3 : List Int) (lane : Nat) (swap : Bool) : Rfc7748.State :=
  ⟨L.value x2 lane, L.value z2 lane, L.value x3 lane, L.value z3 lane, swap⟩

end Lanes

/-- In this lane's bit, each word of `changes` says whether that bit of `k` differs from the one below. -/
def HasScalar (bits : Nat) (changes : List Int) (lane k : Nat) : Prop :=
  k < 2 ^ bits ∧ ∀ t < bits, changes.getD (t + 1) 0 / (2 ^ lane : Nat) % 2 = (k.testBit (t + 1) ^^ k.testBit t).toNat

/-- Takes `x2`, `z2`, `x3` and `z3` from the RFC's first state to its last, in each lane. `x1` and `changes` follow them. -/
def roundsContract (C : Rfc7748.Curve) (L : Lanes) : Contract where
  params :=
    let element := Param.buffer L.layout.wordBytes L.cells
    [element .both, element .both, element .both, element .both, element .input, .buffer 8 (C.bits + 1) .input]
  returns := false
  pre x := (L.Valid (x 0) ∧ L.Valid (x 1) ∧ L.Valid (x 2) ∧ L.Valid (x 3)) ∧ L.Valid (x 4) ∧
    ∀ t < C.bits, 0 ≤ (x 5).getD (t + 1) 0 ∧ (x 5).getD (t + 1) 0 < (2 ^ L.count : Nat)
  post x y _ := (L.Valid (y 0) ∧ L.Valid (y 1) ∧ L.Valid (y 2) ∧ L.Valid (y 3)) ∧
    ∀ lane < L.count, ∀ k, HasScalar C.bits (x 5) lane k →
      L.state (x 0) (x 1) (x 2) (x 3) lane false = C.after k (L.value (x 4) lane) 0 →
      L.state (y 0) (y 1) (y 2) (y 3) lane (k.testBit 0) = C.after k (L.value (x 4) lane) C.bits

/-- The RFC's function, with the scalar's bytes in little-endian words. The library's fields come with proofs that their moduli are prime. -/
def functionContract (C : Rfc7748.Curve) : Contract where
  params := [.buffer 1 C.byteCount .output, .buffer 8 (C.byteCount / 8) .input, .buffer 1 C.byteCount .input]
  returns := false
  pre _ := IsPrime C.p
  post x y _ := ∀ k u : Bytes, Words.number (x 1) = fromLittleEndian k → x 2 = cellsOf u → y 0 = cellsOf (C.function k u)

inductive Goal where
  | rounds (name : Name) (lanes : Lanes)
  /-- It computes in this layout. -/
  | function (name : Name) (layout : Layout)
  deriving DecidableEq

instance : Callable Goal where
  interface
    | .rounds name L => { contract := fun _ => roundsContract name.curve L }
    | .function name _ => { contract := fun _ => functionContract name.curve }

def Name.text : Name → String
  | .x25519 => "X25519"
  | .x448 => "X448"

def Goal.wording : Goal → Wording
  | .rounds name L => .mk (hypothesis := none) <|
    s!"Takes (`x2`, `z2`, `x3`, `z3`) from (1, 0, `x1`, 1) through the rounds of {name.text} in RFC 7748" ++
      s!"{if L.count = 1 then "" else s!", in each of {L.count} lanes"}. Each word of `changes` has a bit for each lane: " ++
      "whether that bit of its scalar differs from the one below."
  | .function name _ => .mk (hypothesis := none) s!"Writes {name.text}(`scalar`, `u`) of RFC 7748. It rests on the proof that the modulus is prime."

end Limbsmith.Crypto.Program.Ladder
