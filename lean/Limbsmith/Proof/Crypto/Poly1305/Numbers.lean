import Limbsmith.Check.Crypto.Poly1305
import Limbsmith.Proof.Crypto.Poly1305.Sheet
import Limbsmith.Proof.Crypto.Poly1305.Steps
/-! The terms and polynomials of the tasks have the values that the contracts speak of. -/
namespace Limbsmith.Crypto.Poly1305
variable {ν v state : Nat → Int} {r : Int} {data : List Int}

/-- The variables of a meaning. -/
def values (r : Int) (state : Nat → Int) (data : List Int) (i : Nat) : Int :=
  if i = 0 then r else if i % 2 = 1 then state (i / 2) else data.getD (i / 2 - 1) 0

@[simp] theorem eval_rPoly : rPoly.eval (values r state data) = r := Poly.eval_var 0

@[simp] theorem eval_statePoly (lane : Nat) : (statePoly lane).eval (values r state data) = state lane := by
  rw [statePoly, Poly.eval_var, values, if_neg (by omega), if_pos (by omega), show (2 * lane + 1) / 2 = lane by omega]

theorem eval_cellPoly (i : Nat) : (cellPoly i).eval (values r state data) = data.getD i 0 := by
  rw [cellPoly, Poly.eval_var, values, if_neg (by omega), if_neg (by omega), show (2 * i + 2) / 2 - 1 = i by omega]

theorem eval_getD (cells : List Term) (i : Nat) : (cells.getD i 0).eval ν = (cells.map (·.eval ν)).getD i 0 := by
  cases found : cells[i]? <;> simp [found]

theorem Element.number_holds {e : Element} {cells : List Term} {meaning : Poly} :
    (e.number cells meaning).Holds ν v ↔ e.Holds (cells.map (·.eval ν)) (meaning.eval v) := by
  have : (e.pick cells).map (·.eval ν) = e.pick (cells.map (·.eval ν)) := by
    simp only [pick, List.map_map, Function.comp_def, eval_getD]
  simp only [number, Number.Holds, Holds, Layout.allHold_limbRanges, eval_sumTerm, this, congruent_iff]

theorem eval_digitTerm (cells : List Term) : (digitTerm cells).eval ν = digit 8 (cells.map (·.eval ν)) 0 := by
  simp only [digitTerm, digit, Expr.eval_add, Expr.eval_mul, Expr.eval_const, eval_getD]
  rfl

theorem cellNumbers_hold (cells : List Term) (count : Nat) :
    ∀ n ∈ cellNumbers cells count, n.Holds ν (values r state (cells.map (·.eval ν))) :=
  List.forall_mem_map.2 fun i _ => ⟨allHold_nil, .of_eq (by rw [eval_cellPoly, eval_getD])⟩

theorem eval_digitPoly (width : Nat) (pad : Int) (i : Nat) :
    (digitPoly width pad i).eval (values r state data) = digit width data i + pad := by
  simp only [digitPoly, digit, Poly.eval_add, Poly.eval_scale, eval_cellPoly, Poly.eval_const]

theorem eval_powerPoly (e : Nat) : (powerPoly e).eval (values r state data) = r ^ e := by
  induction e <;> simp [powerPoly, Poly.eval_mul, Int.pow_succ, *]

theorem eval_hornerPoly (start : Poly) (n : Nat → Poly) (count : Nat) : (hornerPoly start n count).eval (values r state data) =
    horner r (start.eval (values r state data)) (fun i => (n i).eval (values r state data)) count := by
  induction count <;> simp [hornerPoly, horner, Poly.eval_mul, *]

theorem eval_clampTerm {cells : List Term} {r : Nat} (same : digit 8 (cells.map (·.eval ν)) 0 = r)
    (word : 0 ≤ (cells.getD 0 0).eval ν ∧ (cells.getD 0 0).eval ν ≤ 2 ^ 64 - 1) : (clampTerm cells).eval ν = clamp r := by
  rw [← eval_digitTerm] at same
  change wordAnd ((cells.getD 0 0).eval ν) 0x0ffffffc0fffffff + 2 ^ 64 * wordAnd ((cells.getD 1 0).eval ν) 0x0ffffffc0ffffffc = _
  change (cells.getD 0 0).eval ν + 2 ^ 64 * (cells.getD 1 0).eval ν = r at same
  generalize (cells.getD 0 0).eval ν = low, (cells.getD 1 0).eval ν = high at *
  have lower : wordAnd low 0x0ffffffc0fffffff = (clamp r % 2 ^ 64 : Nat) := by
    rw [clamp, Nat.and_mod_two_pow, wordAnd, show Int.toNat (low % 2 ^ 64) = r % 2 ^ 64 by omega]
    rfl
  have upper : wordAnd high 0x0ffffffc0ffffffc = (clamp r / 2 ^ 64 % 2 ^ 64 : Nat) := by
    rw [clamp, Nat.and_div_two_pow, Nat.and_mod_two_pow, wordAnd, show Int.toNat (high % 2 ^ 64) = r / 2 ^ 64 % 2 ^ 64 by omega]
    rfl
  have : clamp r ≤ _ := Nat.and_le_right
  omega

namespace Form
variable {form : Form}

theorem laneNumbers_hold {cells : List Term} {meaning : Nat → Poly} :
    (∀ n ∈ form.laneNumbers cells meaning, n.Holds ν v) ↔ form.Holds (cells.map (·.eval ν)) fun lane => (meaning lane).eval v := by
  simp only [laneNumbers, Holds, List.forall_mem_map, List.mem_range, Element.number_holds]

theorem tableNumbers_hold {cells : List Term} :
    (∀ n ∈ form.tableNumbers cells, n.Holds ν (values r state data)) ↔ form.IsTable (cells.map (·.eval ν)) r := by
  simp only [tableNumbers, IsTable, List.forall_mem_append, List.forall_mem_map, List.mem_range, Element.number_holds, eval_powerPoly]
  cases form.splits <;> simp [Element.number_holds, Function.comp_def, eval_powerPoly]

theorem eval_lanePoly (lane n : Nat) : (form.lanePoly lane n).eval (values r state data) = form.laneAfter r (state lane) data lane n := by
  induction n with
  | zero => exact eval_statePoly lane
  | succ n ih => rw [lanePoly, Poly.eval_add, Poly.eval_mul, ih, eval_powerPoly, eval_digitPoly, laneAfter]

theorem eval_gatheredPoly (i : Nat) : (form.gatheredPoly i).eval (values r state data) = form.gathered state i := by
  unfold gatheredPoly gathered
  split <;> simp only [Poly.eval_add, Poly.eval_scale, eval_statePoly]

end Form
end Limbsmith.Crypto.Poly1305
