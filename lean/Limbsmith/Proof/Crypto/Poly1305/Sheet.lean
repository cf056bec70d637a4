import Limbsmith.Check.Crypto.Poly1305.Sheet
import Limbsmith.Proof.Formula
/-! If the inputs of a sheet have their meanings, and its goals hold, then so have its outputs. -/
namespace Limbsmith.Crypto.Poly1305
open Formula (Cut Cuts Relation)
variable {ν v : Nat → Int} {numbers : List Number}

theorem congruent_iff {a b : Int} : a ≡ b [mod prime] ↔ a % prime = b % prime := by
  rw [Congruent.int_iff, Int.emod_eq_emod_iff_emod_sub_eq_zero, Int.dvd_iff_emod_eq_zero]

/-- `v` gives the variables of the meaning their values. -/
def Number.Holds (ν v : Nat → Int) (n : Number) : Prop :=
  AllHold (·.eval ν) n.bounds ∧ n.term.eval ν ≡ n.meaning.eval v [mod prime]

private theorem derive_sound {relation : Relation} {derived : Number} (found : derive numbers relation = some derived)
    (known : ∀ n ∈ numbers, n.Holds ν v) : derived.term.eval ν ≡ derived.meaning.eval v [mod prime] := by
  obtain ⟨meaning, substituted, rfl⟩ := Option.map_eq_some_iff.1 found
  rw [Poly.eval_term]
  refine (Poly.eval_substitute substituted fun _ _ i _ => ?_).symm
  rw [List.getD_eq_getElem?_getD]
  cases at_i : numbers[i]? with
  | none => exact .refl _
  | some n => exact (known n (List.mem_of_getElem? at_i)).2.symm

private theorem run_holds {bounds rest : List (Condition Term)} {a b : Term}
    (holds : AllHold (·.eval ν) (bounds ++ congruent a b :: rest)) :
    AllHold (·.eval ν) bounds ∧ a.eval ν ≡ b.eval ν [mod prime] ∧ AllHold (·.eval ν) rest := by
  simp only [allHold_append, allHold_cons] at holds
  exact ⟨holds.1, Congruent.int_iff.2 holds.2.1, holds.2.2⟩

private theorem outputGoals_sound {outputs : List Number} {relations : List Relation} {goals : List (Condition Term)}
    (found : outputGoals numbers outputs relations = some goals) (holds : AllHold (·.eval ν) goals)
    (known : ∀ n ∈ numbers, n.Holds ν v) : ∀ n ∈ outputs, n.Holds ν v := by
  induction outputs generalizing relations goals with
  | nil => nofun
  | cons output outputs ih =>
    cases relations; · cases found
    simp only [outputGoals, bind, Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq] at found
    obtain ⟨derived, found, same, _, later, rfl⟩ := found
    obtain ⟨bounds, computed, rest⟩ := run_holds holds
    have same := Congruent.int_iff.2 (Poly.eval_sub (ρ := v) .. ▸ Poly.dvd_eval same)
    exact List.forall_mem_cons.2 ⟨⟨bounds, (computed.trans (derive_sound found known)).trans same⟩, ih later rest⟩

private theorem allGoals_sound {outputs : Term → List Number} {relations : List Relation} {cuts : List Cut}
    {goals : List (Condition Term)} (found : allGoals outputs relations cuts numbers = some goals)
    (holds : AllHold (·.eval ν) goals) (known : ∀ n ∈ numbers, n.Holds ν v) :
    ∃ latest, ∀ n ∈ outputs latest, n.Holds ν v := by
  induction cuts generalizing numbers goals with
  | nil => exact ⟨_, outputGoals_sound found holds known⟩
  | cons cut cuts ih =>
    simp only [allGoals, bind, Option.bind_eq_some_iff, Option.some.injEq] at found
    obtain ⟨derived, found, _, later, rfl⟩ := found
    obtain ⟨_, computed, rest⟩ := run_holds holds
    exact ih later rest <| List.forall_mem_append.2
      ⟨known, List.forall_mem_singleton.2 ⟨allHold_nil, computed.trans (derive_sound found known)⟩⟩

namespace Sheet
variable {sheet : Sheet} {cuts : Cuts} {x y : Terms}

theorem hypotheses_hold (known : ∀ n ∈ sheet.inputs x, n.Holds ν v) : AllHold (·.eval ν) ((sheet.claim cuts).hypotheses x) :=
  List.forall_mem_flatMap.2 fun n input => (known n input).1

theorem outputs_hold {result : Term} (holds : AllHold (·.eval ν) ((sheet.claim cuts).goals x y result))
    (known : ∀ n ∈ sheet.inputs x, n.Holds ν v) : ∃ latest, ∀ n ∈ sheet.outputs x y latest, n.Holds ν v := by
  simp only [claim] at holds
  cases found : sheet.goals cuts x y <;> rw [found] at holds
  · simp [Property.Holds] at holds
  · exact allGoals_sound found holds known

end Sheet
end Limbsmith.Crypto.Poly1305
