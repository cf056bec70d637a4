import Limbsmith.Check.Fiat
import Limbsmith.Proof.Field
/-! The ranges and congruences of each of fiat-crypto's functions imply its contract. -/
namespace Limbsmith.Fiat
variable {ν : Nat → Int} {F : Layout} {a b : Term} {x : List Term}

@[simp] theorem eval_unsignedTerm (bits : Nat) :
    (unsignedTerm bits x).eval ν = unsigned bits (x.map (·.eval ν)) := by
  induction x <;> simp [unsignedTerm, unsigned, *]

@[simp] theorem eval_signedTerm (bits : Nat) : (signedTerm bits x).eval ν = signed bits (x.map (·.eval ν)) := by
  fun_induction signedTerm bits x with
  | case1 => simp [signed]
  | case2 => simp [signed, Expr.shift, Expr.high]
  | case3 _ rest longer ih => cases rest <;> simp_all [signed]

@[simp] theorem eval_littleEndianTerm : (littleEndianTerm x).eval ν = littleEndian (x.map (·.eval ν)) :=
  eval_term .little

@[simp] theorem equal_holds : (equal a b).property.Holds ((equal a b).subject.eval ν) ↔ a.eval ν = b.eval ν := by
  simp only [equal, Property.Holds, Expr.eval_sub]
  omega

theorem zeroTogether_sound {limit : Nat} (h : AllHold (·.eval ν) (zeroTogether limit a b)) :
    a.eval ν = 0 ↔ b.eval ν = 0 := by
  simp only [zeroTogether, allHold_cons, Property.Holds, Expr.eval_sub, Expr.eval_mul, Expr.eval_const] at h
  constructor <;> intro zero <;> simp only [zero, Int.mul_zero] at h <;> omega

/-- The bit that `divstepGoals` selects by says whether `d` is positive. -/
private theorem positive_cases {d m : Int} (pos : 0 < m) (bit : 0 ≤ (d - 1) / m + 1 ∧ (d - 1) / m + 1 ≤ 1) :
    (d - 1) / m + 1 = if 0 < d then 1 else 0 := by
  have := Int.ediv_nonneg_iff_of_pos (a := d - 1) pos
  split <;> omega

theorem divstepGoals_sound {x y : Nat → List Term} (h : AllHold (·.eval ν) (divstepGoals F x y)) :
    (Operation.divstep.contract F).post (fun i => (x i).map (·.eval ν)) (fun i => (y i).map (·.eval ν)) 0 := by
  simp only [divstepGoals, allHold_append, allHold_cons, equal_holds, Layout.allHold_holds] at h
  simp only [bitRange, Property.Holds, Expr.select, Expr.high, Expr.eval_add, Expr.eval_sub, Expr.eval_mul,
    Expr.eval_div, Expr.eval_mod, Expr.eval_ofNat, eval_signedTerm, eval_unsignedTerm] at h
  obtain ⟨⟨⟨bit, d, f, g, -⟩, v⟩, r⟩ := h
  have cancel (a b : Int) : a + (b - a) = b := by omega
  simp only [Int.cast_ofNat_Int] at bit d f g v r
  rw [positive_cases (Int.natCast_pos.2 (Nat.two_pow_pos _)) bit] at d f g v r
  simp only [Operation.contract, Step.next, Layout.value_eq]
  obtain parity | parity := Int.emod_two_eq (signed (8 * F.wordBytes) ((x 7).map (·.eval ν))) <;>
    by_cases positive : 0 < signed (8 * F.wordBytes) ((x 5).map (·.eval ν)) <;>
    simp only [parity, positive, if_true, if_false, Int.one_ne_zero, Int.zero_mul, Int.one_mul, Int.add_zero,
      cancel] at d f g v r ⊢ <;>
    exact ⟨d, f, by omega, by simpa [Layout.Holds, mul_emod_emod] using v, by simpa [Layout.Holds] using r⟩

theorem Operation.claim_implies (usable : F.usable) (op : Operation) : (op.claim F).Implies (op.contract F) := by
  cases op
  case mulLoose | squareLoose | carry | addLoose | subLoose | negLoose | relax | mul | square | add | sub | neg
      | one | toBytes =>
    dsimp only [claim, contract]
    exact Usage.claim_implies usable _
  all_goals intro ν x y r pre
  case divstep => exact ⟨by simpa [claim, contract] using pre, divstepGoals_sound⟩
  all_goals dsimp only [claim, contract] at pre ⊢
  case nonzero => exact ⟨by simp, fun h => by simpa using zeroTogether_sound h⟩
  case select =>
    obtain ⟨cond, bit⟩ | ⟨cond, bit⟩ := pre.cases <;>
      simp only [allHold_cons, equal_holds] <;>
      simp +contextual [cond, bit, bitRange, Property.Holds, Expr.select, Int.add_comm _ (_ - _)]
  case fromMontgomery =>
    simp only [allHold_cons, Layout.congruent_holds, Layout.value_eq, allHold_nil, true_and]
    simp only [Property.Holds, eval_sumTerm]
    exact fun ⟨_, same, _⟩ => (Int.emod_eq_of_lt (by omega) (by omega)).symm.trans same
  case fromBytes | plainToBytes =>
    refine ⟨?_, by simp⟩
    simp only [allHold_cons, allHold_nil, and_true, Property.Holds, eval_littleEndianTerm, eval_sumTerm]
    omega
  all_goals simp +contextual [pre, Layout.Holds, Layout.value_eq, Layout.allHold_limbRanges, mul_emod_emod,
    emod_mul_emod]

end Limbsmith.Fiat
