import Limbsmith.Check.Crypto.Poly1305
import Limbsmith.Proof.Crypto.Poly1305.Sheet
import Limbsmith.Proof.Crypto.Poly1305.Steps
/-! The terms and polynomials of the tasks have the values that the contracts speak of. -/
namespace Limbsmith.Crypto.Poly1305
variable {ν v : Nat → Int} {r a : Int} {data : List Int}

/-- The variables of a meaning. -/
def values (r a : Int) (rest : Nat → Int) : Nat → Int
  | 0 => r
  | 1 => a
  | i + 2 => rest i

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

theorem digitNumbers_hold (cells : List Term) (i : Nat) :
    ∀ n ∈ digitNumbers cells i, n.Holds ν (values r a ((cells.map (·.eval ν)).getD · 0)) := by
  have cell (j : Nat) : Number.Holds ν (values r a ((cells.map (·.eval ν)).getD · 0)) ⟨[], cells.getD j 0, .var (j + 2)⟩ :=
    ⟨allHold_nil, .of_eq (by rw [Poly.eval_var, eval_getD]; rfl)⟩
  exact List.forall_mem_cons.2 ⟨cell _, List.forall_mem_singleton.2 (cell _)⟩

theorem eval_digitPoly (width : Nat) (pad : Int) (i : Nat) :
    (digitPoly width pad i).eval (values r a (data.getD · 0)) = digit width data i + pad := by
  simp only [digitPoly, Poly.eval_add, Poly.eval_scale, Poly.eval_var, Poly.eval_const]
  rfl

theorem eval_powerPoly (e : Nat) : (powerPoly e).eval v = v 0 ^ e := by
  induction e <;> simp [powerPoly, Poly.eval_mul, Int.pow_succ, *]

theorem eval_hornerPoly (start : Poly) (n : Nat → Poly) (count : Nat) :
    (hornerPoly start n count).eval v = horner (v 0) (start.eval v) (fun i => (n i).eval v) count := by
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

theorem eval_tablePolys : form.tablePolys.map (·.eval v) = form.table (v 0) := by
  unfold tablePolys table
  split <;> simp [Function.comp_def, eval_powerPoly]

theorem tableNumbers_hold {cells : List Term} {lane : Nat} : (∀ n ∈ form.tableNumbers cells lane, n.Holds ν v) ↔
    ∀ entry ∈ (form.table (v 0)).zipIdx, (form.element entry.2 lane).Holds (cells.map (·.eval ν)) entry.1 := by
  simp only [tableNumbers, ← eval_tablePolys, List.zipIdx_map, List.forall_mem_map, Element.number_holds, Prod.map, id]

theorem eval_lanePoly (lane n : Nat) :
    (form.lanePoly lane n).eval (values r a (data.getD · 0)) = form.laneAfter r a data lane n := by
  induction n with
  | zero => exact Poly.eval_var 1
  | succ n ih => rw [lanePoly, Poly.eval_add, Poly.eval_mul, ih, eval_powerPoly, eval_digitPoly]; rfl

theorem eval_gatheredPoly (lanes : Nat → Int) (i : Nat) : (form.gatheredPoly i).eval (values r a lanes) = form.gathered lanes i := by
  unfold gatheredPoly gathered
  split
  · simp only [digitPoly, Poly.eval_add, Poly.eval_scale, Poly.eval_var, Poly.eval_const, Int.add_zero]
    rfl
  · exact Poly.eval_var _

end Form
end Limbsmith.Crypto.Poly1305
