import Limbsmith.Check.Helper
import Limbsmith.Proof.Fiat
import Limbsmith.Proof.WordProgram
/-! The ranges and congruences of each helper imply its contract. -/
namespace Limbsmith
open Fiat
variable {ν : Nat → Int} {F : Layout} {nodes : List (List Nat)} {words steps : Nat}

private theorem eval_rowTimesTerm {matrix : List Term} {row : Nat} {x y : Term} :
    (rowTimesTerm steps matrix row x y).eval ν =
      rowTimes steps (matrix.map (·.eval ν)) row (x.eval ν) (y.eval ν) := by
  simp only [rowTimesTerm, rowTimes, getD_map_eval, Expr.shift, Expr.eval_add, Expr.eval_sub, Expr.eval_mul,
    Expr.eval_const]
  grobner

private theorem allHold_entries {matrix : List Term} {limit : Nat}
    (h : ∀ entry : Int, entry ∈ matrix.map (·.eval ν) → 0 ≤ entry ∧ entry ≤ limit) :
    AllHold (·.eval ν) (matrix.map fun entry => ⟨entry, .range 0 ((limit + 1 : Nat) - 1)⟩) := by
  simpa [AllHold, Property.Holds] using h

private theorem forall_row {P : Nat → Prop} : (∀ row < 2, P row) ↔ P 0 ∧ P 1 := by
  simp [Nat.forall_lt_succ_right]

private theorem allHold_rows {goals : Nat → List (Condition Term)} (h : AllHold (·.eval ν) ([0, 1].flatMap goals)) :
    ∀ row < 2, AllHold (·.eval ν) (goals row) := by
  simpa [forall_row] using h

namespace Helper

private theorem update_implies : ((update words steps).claim F nodes).Implies ((update words steps).contract F) := by
  refine fun ν x y _ pre => ⟨allHold_entries pre, fun h row lt => ?_⟩
  simp only [claim] at h
  have goals := allHold_rows h row lt
  simp only [allHold_cons, Property.Holds, Expr.low, Expr.shift, Expr.eval_add, Expr.eval_sub, Expr.eval_mul,
    Expr.eval_mod, Expr.eval_const, eval_rowTimesTerm, eval_signedTerm, eval_unsignedTerm] at goals
  obtain ⟨range, same, -⟩ := goals
  have positive := Int.natCast_pos.2 (Nat.two_pow_pos steps)
  exact ⟨_, Int.emod_nonneg _ (Int.ne_of_gt positive), Int.emod_lt_of_pos _ positive,
    Int.mul_comm (signed ..) _ ▸ same, range.1, Int.lt_of_le_sub_one range.2⟩

private theorem updateResidues_implies :
    ((updateResidues steps).claim F nodes).Implies ((updateResidues steps).contract F) := by
  refine fun ν x y _ pre => ⟨?_, fun h row lt => ?_⟩
  · have := forall_row.1 pre.2
    refine allHold_cons.2 ⟨?_, allHold_cons.2 ⟨?_, allHold_entries pre.1⟩⟩ <;>
      simp only [Property.Holds, eval_unsignedTerm] at this ⊢ <;> omega
  simp only [claim] at h
  have goals := allHold_rows h row lt
  simp only [allHold_cons, Property.Holds, Layout.congruent, Expr.shift, Expr.eval_sub, Expr.eval_mul,
    Expr.eval_const, eval_rowTimesTerm, eval_unsignedTerm] at goals
  exact ⟨by dsimp only; omega, Int.mul_comm (unsigned ..) _ ▸ goals.2.1⟩

theorem claim_implies (F : Layout) (nodes : List (List Nat)) (helper : Helper) :
    (helper.claim F nodes).Implies (helper.contract F) := by
  cases helper
  case divsteps | symbolSteps | tally => exact WordProgram.claim_implies _ _ _
  case update => exact update_implies
  case updateResidues => exact updateResidues_implies
  all_goals
    intro ν x y r pre
    simp only [claim, contract, allHold_cons, allHold_nil, equal_holds, true_and, and_true] at pre ⊢
    simp only [bitRange, Layout.congruent, Property.Holds, Expr.select, Expr.low, Expr.high, Expr.shift, Expr.eval_add,
      Expr.eval_sub, Expr.eval_mul, Expr.eval_div, Expr.eval_mod, Expr.eval_const, Expr.eval_ofNat, eval_unsignedTerm,
      eval_littleEndianTerm, getD_map_eval, Int.cast_ofNat_Int, Nat.reducePow]
  case load => exact id
  case lowBit | nextDigit | countDown => omega
  case signedResidue => exact ⟨by omega, fun ⟨k, h⟩ => ⟨k, by grobner⟩⟩
  case isMinus =>
    generalize unsigned F.wordBits ((x 1).map _) = t, r.eval ν = r
    intro h
    obtain rfl | rfl : r = 0 ∨ r = 1 := by omega
    all_goals obtain parity | parity := Int.emod_two_eq t <;> simp only [parity] at h ⊢ <;> omega
  case stripTwo =>
    generalize unsigned F.wordBits ((x 0).map _) = f, unsigned F.wordBits ((x 1).map _) = g
    obtain hf | hf := Int.emod_two_eq f <;> obtain hg | hg := Int.emod_two_eq g <;>
      simp only [hf, hg, Int.zero_ne_one, if_true, if_false] <;> omega
  case settle =>
    generalize unsigned F.wordBits ((x 0).map _) = f
    obtain hf | hf := Int.emod_two_eq f <;> simp only [hf, Int.zero_ne_one, if_true, if_false] <;> omega

end Helper
end Limbsmith
