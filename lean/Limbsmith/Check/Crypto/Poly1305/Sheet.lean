import Limbsmith.Check.Formula
import Limbsmith.Spec.Crypto.Poly1305
/-! Claims about numbers modulo Poly1305's prime, proved in parts as those of a formula are.

Each number has a meaning, which is a polynomial. Certificates show that each cut and each output is a small polynomial
in earlier numbers. Putting in their meanings gives its own, which for an output must be the one that is wanted. -/
namespace Limbsmith.Crypto.Poly1305
open Formula (Cut Cuts Relation)

/-- The cells of each parameter. -/
abbrev Terms := Nat → List Term

/-- A term that is congruent to its meaning, and what else is true with it. -/
structure Number where
  bounds : List (Condition Term) := []
  term : Term := 0
  meaning : Poly := []

/-- The numbers of a task. `latest` is the last cut. -/
structure Sheet where
  inputs : (x : Terms) → List Number
  outputs : (x y : Terms) → (latest : Term) → List Number

/-- A polynomial in some numbers. -/
def derive (numbers : List Number) (relation : Relation) : Option Number :=
  (relation.computed.substitute prime fun i => (numbers.getD i {}).meaning).map fun meaning =>
    { term := relation.computed.term fun i => (numbers.getD i {}).term, meaning }

def congruent (a b : Term) : Condition Term := ⟨a - b, .multiple prime⟩

/-- The goals of the outputs, unless one does not have its meaning. -/
def outputGoals (numbers : List Number) : List Number → List Relation → Option (List (Condition Term))
  | [], _ => some []
  | _ :: _, [] => none
  | output :: outputs, relation :: relations => do
    let derived ← derive numbers relation
    if (derived.meaning.sub output.meaning).all (·.2 % prime = 0) then
      some (output.bounds ++ congruent output.term derived.term :: (← outputGoals numbers outputs relations))
    else none

/-- For each cut and then each output: its bounds, and then one congruence. Each lane of a vector is a cut of its own. -/
def allGoals (outputs : Term → List Number) (relations : List Relation) : List Cut → List Number → Option (List (Condition Term))
  | [], numbers => outputGoals numbers (outputs (numbers.getLastD {}).term) relations
  | cut :: cuts, numbers => do
    let derived ← derive numbers cut.relation
    let later ← allGoals outputs relations cuts (numbers ++ [{ term := cut.number 0, meaning := derived.meaning }])
    some (cut.bounds 0 ++ congruent (cut.number 0) derived.term :: later)

namespace Sheet
variable (sheet : Sheet) (cuts : Cuts)

def goals (x y : Terms) : Option (List (Condition Term)) := allGoals (sheet.outputs x y) cuts.outputs cuts.inner (sheet.inputs x)

/-- If the meanings do not fit, the one goal is false. -/
def claim : Claim where
  hypotheses x := (sheet.inputs x).flatMap (·.bounds)
  goals x y _ := (sheet.goals cuts x y).getD [⟨0, .range 1 1⟩]

/-- Whether the meanings fit. It serves only for a clear error. -/
def fits : Bool := (sheet.goals cuts (fun _ => []) fun _ => []).isSome

end Sheet
end Limbsmith.Crypto.Poly1305
