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

/-- The numbers of a task, in each lane. `latest` is the last cut. -/
structure Sheet where
  lanes : Nat := 1
  inputs : (x : Terms) → (lane : Nat) → List Number
  outputs : (x y : Terms) → (lane : Nat) → (latest : Term) → List Number

/-- A polynomial in some numbers. -/
def derive (numbers : List Number) (relation : Relation) : Option Number :=
  (relation.computed.substitute prime fun i => (numbers.getD i {}).meaning).map fun meaning =>
    { term := relation.computed.term fun i => (numbers.getD i {}).term, meaning }

def congruent (a b : Term) : Condition Term := ⟨a - b, .multiple prime⟩

/-- The goals of each output, unless one does not have its meaning. -/
def outputGoals (numbers : List Number) : List Number → List Relation → Option (List (List (Condition Term)))
  | [], _ => some []
  | _ :: _, [] => none
  | output :: outputs, relation :: relations => do
    let derived ← derive numbers relation
    if (derived.meaning.sub output.meaning).all (·.2 % prime = 0) then
      some ((output.bounds ++ [congruent output.term derived.term]) :: (← outputGoals numbers outputs relations))
    else none

/-- The goals of each cut, and then of each output, in one lane. -/
def laneGoals (lane : Nat) (outputs : Term → List Number) (relations : List Relation) :
    List Cut → List Number → Option (List (List (Condition Term)))
  | [], numbers => outputGoals numbers (outputs (numbers.getLastD {}).term) relations
  | cut :: cuts, numbers => do
    let derived ← derive numbers cut.relation
    let later ← laneGoals lane outputs relations cuts (numbers ++ [{ term := cut.number lane, meaning := derived.meaning }])
    some ((cut.bounds lane ++ [congruent (cut.number lane) derived.term]) :: later)

namespace Sheet
variable (sheet : Sheet) (cuts : Cuts)

def goals (x y : Terms) (lane : Nat) : Option (List (List (Condition Term))) :=
  laneGoals lane (sheet.outputs x y lane) cuts.outputs cuts.inner (sheet.inputs x lane)

/-- The goals are in the order of `Formula.claim`. If the meanings do not fit, there is a false one. -/
def claim : Claim where
  hypotheses x := (List.range sheet.lanes).flatMap fun lane => (sheet.inputs x lane).flatMap (·.bounds)
  goals x y _ :=
    let lanes := (List.range sheet.lanes).map fun lane => (sheet.goals cuts x y lane).getD [[⟨0, .range 1 1⟩]]
    (List.range lanes.flatten.length).flatMap fun i => lanes.flatMap (·.getD i [])

/-- Whether the meanings fit. It serves only for a clear error. -/
def fits : Bool := (List.range sheet.lanes).all fun lane => (sheet.goals cuts (fun _ => []) (fun _ => []) lane).isSome

end Sheet
end Limbsmith.Crypto.Poly1305
