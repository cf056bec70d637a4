import Limbsmith.Check.Crypto.Big
import Limbsmith.Proof.Crypto.Code
import Limbsmith.Proof.Field
import Limbsmith.Proof.Replay
import Limbsmith.Theory.Montgomery
/-! The claim of each task implies its contract. -/
namespace Limbsmith.Crypto.Big
variable {ν : Nat → Int} {form : Form} {cells : List Term} {a b : Term}

private theorem eval_numberTerm (bits : Nat) : (numberTerm bits cells).eval ν = number bits (cells.map (·.eval ν)) := by
  induction cells <;> simp [numberTerm, number, *]

private theorem equal_holds : (equal a b).property.Holds ((equal a b).subject.eval ν) ↔ a.eval ν = b.eval ν := by
  simp only [equal, Property.Holds, Expr.eval_sub]; omega

private theorem below_holds {limit : Int} :
    (below a limit).property.Holds ((below a limit).subject.eval ν) ↔ 0 ≤ a.eval ν ∧ a.eval ν < limit := by
  simp only [below, Property.Holds]; omega

private theorem eval_low (bits : Nat) : (a.low bits).eval ν = a.eval ν % 2 ^ bits := by simp [Expr.low]

private theorem cancels_holds {bits : Nat} :
    (cancels bits a b).property.Holds ((cancels bits a b).subject.eval ν) ↔ Cancels bits (a.eval ν) (b.eval ν) := by
  simp only [cancels, Cancels, Property.Holds, eval_low, Expr.eval_add, Expr.eval_mul]
  exact ⟨fun h => Int.le_antisymm h.2 h.1, fun h => ⟨Int.le_of_eq h.symm, Int.le_of_eq h⟩⟩

private theorem eval_getD (i : Nat) : (cells.getD i 0).eval ν = (cells.map (·.eval ν)).getD i 0 := by
  simp only [List.getD_eq_getElem?_getD, List.getElem?_map]
  cases cells[i]? <;> rfl

private theorem map_digits : (form.digits cells).map (·.eval ν) = form.digits (cells.map (·.eval ν)) := by
  simp only [Form.digits, List.map_map, Function.comp_def, eval_getD]

private theorem map_lane (i : Nat) : (form.lane cells i).map (·.eval ν) = form.lane (cells.map (·.eval ν)) i := by
  simp only [Form.lane, List.map_take, List.map_drop]

private theorem eval_formTerm : (form.term cells).eval ν = form.value (cells.map (·.eval ν)) := by
  rw [Form.term, eval_numberTerm, map_digits, Form.value]

private theorem valid_holds {top : Nat} : AllHold (·.eval ν) (form.valid top cells) ↔ form.Valid top (cells.map (·.eval ν)) := by
  have limbs : AllHold (·.eval ν) ((form.digits cells).map (below · (2 ^ 52))) ↔
      ∀ limb ∈ form.digits (cells.map (·.eval ν)), 0 ≤ limb ∧ limb < 2 ^ 52 := by
    simp only [AllHold, ← map_digits, List.forall_mem_map, below_holds]
  simp only [Form.valid, Form.Valid, allHold_cons, below_holds, limbs, eval_formTerm, eval_getD, map_digits]
  refine ⟨fun ⟨top, whole, each⟩ => ⟨each, top.2, whole⟩, fun ⟨each, top, whole⟩ => ⟨⟨?_, top⟩, whole, each⟩⟩
  rw [List.getD_eq_getElem?_getD]
  cases found : (form.digits (cells.map (·.eval ν)))[form.limbs - 1]? with
  | none => exact Int.le_refl 0
  | some limb => exact (each limb (List.mem_of_getElem? found)).1

private theorem lanes_hold {f : Nat → List (Condition Term)} {lanes : Nat} :
    AllHold (·.eval ν) ((List.range lanes).flatMap f) ↔ ∀ i < lanes, AllHold (·.eval ν) (f i) := by
  simp only [AllHold, List.forall_mem_flatMap, List.mem_range]

theorem Task.claim_implies (w : Nat → Term) (n : Nat) (task : Task) : (task.claim w).Implies (task.job.contract n) := by
  intro ν x y _ pre
  cases task
  all_goals
    simp only [Task.job, Job.contract] at pre ⊢
    simp only [Task.claim, lanes_hold, allHold_append, allHold_cons, allHold_nil, and_true, true_and, and_assoc, valid_holds,
      equal_holds, below_holds, cancels_holds, Expr.eval_add, Expr.eval_sub, Expr.eval_mul, Expr.eval_const, eval_low,
      eval_numberTerm, eval_formTerm, eval_getD, map_digits, map_lane]
  case mulAdd | diagonal | scaled | split => exact id
  case reduce | join => exact ⟨pre, id⟩
  case newton => exact id
  case product =>
    exact ⟨pre, fun ⟨exact, n, _, a, a', b, b', out, out', q, q', carry, carry', borrow⟩ =>
      Montgomery.after_subtraction exact n ⟨a, a'⟩ ⟨b, b'⟩ ⟨q, q'⟩ ⟨out, out'⟩ ⟨carry, carry'⟩ borrow⟩
  case vectorProduct =>
    exact ⟨pre, fun goals i inside => have ⟨valid, _, q, exact⟩ := goals i inside; ⟨valid, _, q, exact⟩⟩

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {evidence : Evidence}
    (accepted : task.check n code evidence = .ok ()) : code.Meets (task.job.contract n) := by
  simp only [Task.check, Task.problem, bind_eq_ok, mapError_eq_ok] at accepted
  obtain ⟨_, lifted, replayed⟩ := accepted
  exact Code.problem_sound lifted (Problem.replay_sound replayed) (task.claim_implies _ n)

end Limbsmith.Crypto.Big
