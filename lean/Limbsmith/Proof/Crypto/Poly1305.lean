import Limbsmith.Proof.Crypto.Code
import Limbsmith.Proof.Crypto.Poly1305.Mac
import Limbsmith.Proof.Crypto.Poly1305.Numbers
/-! The claim of each task implies its contract. -/
namespace Limbsmith.Crypto.Poly1305
open Sheet
variable {ν state : Nat → Int} {cuts : Formula.Cuts} {form : Form} {n : Nat} {x y : Terms} {r a : Int}
  {cells : List Term} {data : List Int}

private theorem key_holds (key : multiplier.Holds (cells.map (·.eval ν)) r) :
    (multiplier.number cells rPoly).Holds ν (values r state data) := Element.number_holds.2 (by rwa [eval_rPoly])

private theorem state_holds (state : accumulator.Holds (cells.map (·.eval ν)) a) :
    (accumulator.number cells (statePoly 0)).Holds ν (values r (fun _ => a) data) := Element.number_holds.2 (by rwa [eval_statePoly])

private theorem lanes_hold (lanes : form.Holds (cells.map (·.eval ν)) state) :
    ∀ k ∈ form.laneNumbers cells statePoly, k.Holds ν (values r state data) :=
  Form.laneNumbers_hold.2 (by simpa only [eval_statePoly] using lanes)

private theorem start_implies : ((Task.start.sheet n).claim cuts).Implies (Task.start.job.contract n) := by
  intro ν x y _ _
  have known : ∀ k ∈ (Task.start.sheet n).inputs x, k.Holds ν (values ((clampTerm (x 2)).eval ν) (fun _ => 0) []) :=
    List.forall_mem_singleton.2 ⟨allHold_nil, .of_eq (by rw [eval_rPoly])⟩
  refine ⟨hypotheses_hold known, fun goals r same => ?_⟩
  obtain ⟨_, outputs⟩ := outputs_hold goals known
  simp only [Task.sheet, List.forall_mem_cons, Element.number_holds, eval_rPoly] at outputs
  exact ⟨outputs.1, eval_clampTerm same (allHold_cons.1 outputs.2.2.1.1).1 ▸ outputs.2.1⟩

private theorem scalar_inputs (pad : Int) (key : multiplier.Holds ((x 2).map (·.eval ν)) r)
    (state : accumulator.Holds ((x 0).map (·.eval ν)) a) :
    ∀ k ∈ (scalarSheet pad n).inputs x, k.Holds ν (values r (fun _ => a) ((x 1).map (·.eval ν))) :=
  List.forall_mem_cons.2 ⟨state_holds state, List.forall_mem_cons.2 ⟨key_holds key, cellNumbers_hold _ _⟩⟩

private theorem scalar_output {pad : Int} {result : Term}
    (goals : AllHold (·.eval ν) (((scalarSheet pad n).claim cuts).goals x y result))
    (key : multiplier.Holds ((x 2).map (·.eval ν)) r) (state : accumulator.Holds ((x 0).map (·.eval ν)) a) :
    accumulator.Holds ((y 0).map (·.eval ν)) (horner r a (digit 8 ((x 1).map (·.eval ν)) · + pad) n) := by
  obtain ⟨_, outputs⟩ := outputs_hold goals (scalar_inputs pad key state)
  simpa only [eval_hornerPoly, eval_digitPoly, eval_statePoly] using Element.number_holds.1 (outputs _ (.head _))

private theorem blocks_implies : ((Task.blocks.sheet n).claim cuts).Implies (Task.blocks.job.contract n) :=
  fun _ _ _ _ ⟨⟨_, key⟩, _, state⟩ => ⟨hypotheses_hold (scalar_inputs _ key state),
    fun goals r a key state => ⟨stateAfter_eq r a .. ▸ scalar_output goals key state, nofun⟩⟩

private theorem last_implies : ((Task.last.sheet n).claim cuts).Implies (Task.last.job.contract n) :=
  fun _ _ _ _ ⟨_, _, key, state⟩ => ⟨hypotheses_hold (scalar_inputs _ key state),
    fun goals _ _ key state => by simpa only [horner, Int.add_zero] using scalar_output goals key state⟩

private theorem finish_implies : ((Task.finish.sheet n).claim cuts).Implies (Task.finish.job.contract n) := by
  intro ν x y _ ⟨_, state⟩
  have known {a : Int} (state : accumulator.Holds ((x 1).map (·.eval ν)) a) :
      ∀ k ∈ (Task.finish.sheet n).inputs x, k.Holds ν (values 0 (fun _ => a) []) := List.forall_mem_singleton.2 (state_holds state)
  refine ⟨hypotheses_hold (known state), fun goals a state => ?_⟩
  obtain ⟨residue, outputs⟩ := outputs_hold goals (known state)
  obtain ⟨bounds, same⟩ := outputs _ (.head _)
  simp only [allHold_cons, Property.Holds, Expr.low, Expr.eval_sub, Expr.eval_mod, Expr.eval_add, eval_digitTerm] at bounds
  simp only [congruent_iff, eval_statePoly] at same
  rw [← same, Int.emod_eq_of_lt bounds.1.1 (by omega)]
  exact Int.eq_of_sub_eq_zero (Int.le_antisymm bounds.2.1.2 bounds.2.1.1)

private theorem prepare_implies : (((Task.prepare form).sheet n).claim cuts).Implies ((Task.prepare form).job.contract n) := by
  intro ν x y _ ⟨_, key⟩
  have known {r : Int} (key : multiplier.Holds ((x 1).map (·.eval ν)) r) :
      ∀ k ∈ ((Task.prepare form).sheet n).inputs x, k.Holds ν (values r (fun _ => 0) []) := List.forall_mem_singleton.2 (key_holds key)
  refine ⟨hypotheses_hold (known key), fun goals r key => ?_⟩
  obtain ⟨_, outputs⟩ := outputs_hold goals (known key)
  exact Form.tableNumbers_hold.1 outputs

private theorem enter_implies : (((Task.enter form).sheet n).claim cuts).Implies ((Task.enter form).job.contract n) := by
  intro ν x y _ ⟨_, state⟩
  have known {a : Int} (state : accumulator.Holds ((x 1).map (·.eval ν)) a) :
      ∀ k ∈ ((Task.enter form).sheet n).inputs x, k.Holds ν (values 0 (fun _ => a) ((x 2).map (·.eval ν))) :=
    List.forall_mem_cons.2 ⟨state_holds state, cellNumbers_hold _ _⟩
  refine ⟨hypotheses_hold (known state), fun goals a state => ?_⟩
  obtain ⟨_, outputs⟩ := outputs_hold goals (known state)
  have output := Form.laneNumbers_hold.1 outputs
  simp only [Poly.eval_add, eval_digitPoly, apply_ite (Poly.eval _), eval_statePoly] at output
  exact output

private theorem update_implies : (((Task.update form).sheet n).claim cuts).Implies ((Task.update form).job.contract n) := by
  intro ν x y _ ⟨⟨_, key⟩, _, state⟩
  have known {r : Int} {lanes : Nat → Int} (key : form.IsTable ((x 2).map (·.eval ν)) r)
      (state : form.Holds ((x 0).map (·.eval ν)) lanes) :
      ∀ k ∈ ((Task.update form).sheet n).inputs x, k.Holds ν (values r lanes ((x 1).map (·.eval ν))) :=
    List.forall_mem_append.2 ⟨lanes_hold state, List.forall_mem_append.2 ⟨Form.tableNumbers_hold.2 key, cellNumbers_hold _ _⟩⟩
  refine ⟨hypotheses_hold (known key state), fun goals (r : Int) (lanes : Nat → Int) key state => ⟨fun lane inside => ?_, nofun⟩⟩
  obtain ⟨_, outputs⟩ := outputs_hold goals (known key state)
  have output := Form.laneNumbers_hold.1 outputs lane inside
  simp only [Form.eval_lanePoly] at output
  exact Form.stateAfter_eq inside r lanes .. ▸ output

private theorem leave_implies : (((Task.leave form).sheet n).claim cuts).Implies ((Task.leave form).job.contract n) := by
  intro ν x y _ ⟨_, _, key, state⟩
  have known {r : Int} {lanes : Nat → Int} (key : multiplier.Holds ((x 2).map (·.eval ν)) r)
      (state : form.Holds ((x 1).map (·.eval ν)) lanes) :
      ∀ k ∈ ((Task.leave form).sheet n).inputs x, k.Holds ν (values r lanes []) :=
    List.forall_mem_cons.2 ⟨key_holds key, lanes_hold state⟩
  refine ⟨hypotheses_hold (known key state), fun goals r lanes key state => ?_⟩
  obtain ⟨_, outputs⟩ := outputs_hold goals (known key state)
  have output := Element.number_holds.1 (outputs _ (.head _))
  simp only [eval_hornerPoly, Form.eval_gatheredPoly] at output
  exact output

theorem Task.claim_implies : ∀ task : Task, ((task.sheet n).claim cuts).Implies (task.job.contract n)
  | .start => start_implies
  | .blocks => blocks_implies
  | .last => last_implies
  | .finish => finish_implies
  | .prepare _ => prepare_implies
  | .enter _ => enter_implies
  | .update _ => update_implies
  | .leave _ => leave_implies

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {evidence : Evidence}
    (accepted : task.check n code evidence = .ok ()) : code.Meets (task.job.contract n) := by
  simp only [Task.check, Task.problem, bind_eq_ok, mapError_eq_ok] at accepted
  obtain ⟨_, lifted, replayed⟩ := accepted
  split at lifted
  · exact Code.problem_sound lifted (Problem.replayParts_sound replayed) task.claim_implies
  · contradiction

end Limbsmith.Crypto.Poly1305
