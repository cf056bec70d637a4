import Limbsmith.Check.WordProgram
import Limbsmith.Proof.Field
/-! The claim of a word program implies its contract, whichever nodes the search names. -/
namespace Limbsmith
variable {ν : Nat → Int} {bits : Nat}

@[simp] theorem getD_map_eval (x : List Term) (j : Nat) : (x.map (·.eval ν)).getD j 0 = (x.getD j 0).eval ν := by
  simp only [List.getD_eq_getElem?_getD, List.getElem?_map]
  cases x[j]? <;> rfl

theorem Expr.eval_substitute (state : List Term) (e : Term) :
    (e.substitute state).eval ν = e.eval ((state.map (·.eval ν)).getD · 0) := by
  induction e <;> simp only [substitute, eval, getD_map_eval, *]

namespace Stage
variable {state : List Int} {a b : Term} {rest : Stage}

@[simp] theorem run_nil : run bits state [] = [] := rfl

@[simp] theorem run_append {first : Stage} :
    run bits state (first ++ rest) = run bits state first ++ run bits state rest := List.map_append

@[simp] theorem run_var {i : Nat} : run bits state (.var i :: rest) = state.getD i 0 :: run bits state rest := rfl

@[simp] theorem run_ofNat {n : Nat} :
    run bits state (no_index (OfNat.ofNat n) :: rest) = (n : Int) :: run bits state rest := rfl

theorem run_cons (computed : a.isPlain = false) :
    run bits state (a :: rest) = a.eval (state.getD · 0) % 2 ^ bits :: run bits state rest := by
  simp [run, computed]

@[simp] theorem run_add :
    run bits state ((a + b) :: rest) = (a + b).eval (state.getD · 0) % 2 ^ bits :: run bits state rest := run_cons rfl

@[simp] theorem run_sub :
    run bits state ((a - b) :: rest) = (a - b).eval (state.getD · 0) % 2 ^ bits :: run bits state rest := run_cons rfl

@[simp] theorem run_div {d : Nat} :
    run bits state (a.div d :: rest) = a.eval (state.getD · 0) / d % 2 ^ bits :: run bits state rest := run_cons rfl

theorem follow_sound {state : List Term} {stage : Stage} {nodes : List Nat}
    (h : AllHold (·.eval ν) (stage.follow bits state nodes).2) :
    (stage.follow bits state nodes).1.map (·.eval ν) = run bits (state.map (·.eval ν)) stage := by
  induction stage generalizing nodes with
  | nil => rfl
  | cons e rest ih =>
    simp only [follow, run, List.map_cons] at h ih ⊢
    split at h <;> simp only [*, if_true, if_false, Bool.false_eq_true, List.map_cons, ← Expr.eval_substitute]
    simp only [allHold_cons, Property.Holds, Expr.eval_sub] at h
    obtain ⟨range, same, later⟩ := h
    rw [ih later, ← Int.emod_eq_emod_iff_emod_sub_eq_zero.2 (Int.emod_eq_zero_of_dvd same),
      Int.emod_eq_of_lt range.1 (by omega)]
    simp only [Expr.eval_substitute]

end Stage

namespace WordProgram

theorem follow_sound {state : List Term} {stages : List Stage} {nodes : List (List Nat)}
    (h : AllHold (·.eval ν) (follow bits state stages nodes).2) :
    (follow bits state stages nodes).1.map (·.eval ν) = stages.foldl (Stage.run bits) (state.map (·.eval ν)) := by
  induction stages generalizing state nodes with
  | nil => rfl
  | cons stage stages ih =>
    obtain ⟨first, later⟩ := allHold_append.1 h
    exact (ih later).trans (by rw [Stage.follow_sound first, List.foldl_cons])

theorem claim_implies (program : WordProgram) (nodes : List (List Nat)) (params : List Param) :
    (program.claim nodes).Implies (program.contract params) := by
  refine fun ν x y _ _ => ⟨allHold_nil, fun h i hi j hj => ?_⟩
  obtain ⟨stages, outputs⟩ := allHold_append.1 h
  have last := follow_sound stages
  have same := outputs _ <| List.mem_flatMap.2 ⟨(program.outputs[i], i), List.mem_zipIdx_iff_getElem?.2 (by simp),
    List.mem_map.2 ⟨(program.outputs[i][j], j), List.mem_zipIdx_iff_getElem?.2 (by simp), rfl⟩⟩
  simp only [Property.Holds, Expr.eval_sub, List.map_map, Function.comp_def] at same last
  simp only [run, getD_map_eval, ← last]
  omega

end WordProgram
end Limbsmith
