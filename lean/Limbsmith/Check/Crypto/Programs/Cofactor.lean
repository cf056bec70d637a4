import Limbsmith.Check.Crypto.Program.Notation
import Limbsmith.Check.Shipped.Jacobian
import Limbsmith.Spec.Crypto.Programs.Cofactor
/-! Doubling and adding, along the bits of an odd constant. -/
namespace Limbsmith.Crypto.Program.Cofactor
open Shipped

/-- The distances between the multiplier's set bits, from the top. -/
abbrev Plan := List Nat

/-- The multiplier that the gaps lead to from `n`. -/
def reached (n : Nat) : Plan → Nat
  | [] => n
  | gap :: gaps => reached (2 ^ gap * n + 1) gaps

abbrev result (F : Layout) (name : String) : Decl := elements F name 1 .output

abbrev operand (F : Layout) (name : String) : Decl := elements F name 1 .input

def double (F : Layout) : Command (Callee Goal) :=
  .call (.formula (.scalar F) (jacobianDoubleA0.bind [])) [.output (result F "x"), .output (result F "y"), .output (result F "z"),
    .input (result F "x"), .input (result F "y"), .input (result F "z")]

def add (F : Layout) : Command (Callee Goal) :=
  .call (.formula (.scalar F) (jacobianAdd.bind [])) [.output (result F "x"), .output (result F "y"), .output (result F "z"),
    .input (result F "x"), .input (result F "y"), .input (result F "z"),
    .input (operand F "x1"), .input (operand F "y1"), .input (operand F "z1")]

def rounds (F : Layout) : Plan → List (Command (Callee Goal))
  | [] => []
  | gap :: gaps => .loop "i" (.lit gap) false [double F] :: add F :: rounds F gaps

def program (F : Layout) (gaps : Plan) : Program (Callee Goal) where
  params := [result F "x", result F "y", result F "z", operand F "x1", operand F "y1", operand F "z1"]
  body := .copy (result F "x") (operand F "x1") :: .copy (result F "y") (operand F "y1") :: .copy (result F "z") (operand F "z1") ::
    rounds F gaps

def build (goal : Goal) (gaps : Plan) : Except String (Program (Callee Goal)) :=
  if 2 < goal.F.prime ∧ (∀ gap ∈ gaps, 0 < gap) ∧ reached 1 gaps = goal.multiplier then .ok (program goal.F gaps)
  else .error "the prime is too small, or these are not the gaps between the multiplier's bits"

end Limbsmith.Crypto.Program.Cofactor
