import Limbsmith.Check.Field
import Limbsmith.Proof.Claim
/-! The ranges and congruences of each operation imply its contract. -/
namespace Limbsmith
variable {ν : Nat → Int} {F : Layout} {a b n r : Term} {x : List Term}

namespace Expr
@[simp] theorem eval_add : (a + b).eval ν = a.eval ν + b.eval ν := rfl
@[simp] theorem eval_sub : (a - b).eval ν = a.eval ν - b.eval ν := rfl
@[simp] theorem eval_mul : (a * b).eval ν = a.eval ν * b.eval ν := rfl
@[simp] theorem eval_div {d : Nat} : (a.div d).eval ν = a.eval ν / d := rfl
@[simp] theorem eval_mod {d : Nat} : (a.mod d).eval ν = a.eval ν % d := rfl
@[simp] theorem eval_const {c : Int} : (const c : Term).eval ν = c := rfl
@[simp] theorem eval_ofNat {n : Nat} : (no_index (OfNat.ofNat n) : Term).eval ν = n := rfl
end Expr

@[simp] theorem eval_sumTerm (limbs : List Limb) (x : List Term) :
    (sumTerm limbs x).eval ν = weightedSum limbs (x.map (·.eval ν)) := by
  induction limbs generalizing x <;> cases x <;> simp [sumTerm, weightedSum, Expr.shift, *]

@[simp] theorem eval_term (order : ByteOrder) : (order.term x).eval ν = order.decode (x.map (·.eval ν)) := by
  have little (x : List Term) : (littleEndianTerm x).eval ν = littleEndian (x.map (·.eval ν)) := by
    induction x <;> simp [littleEndianTerm, littleEndian, *]
  cases order <;> simp [ByteOrder.term, ByteOrder.decode, little]

private theorem weightedSum_nonneg {limbs : List Limb} {x : List Int} (h : WithinBounds limbs x) :
    0 ≤ weightedSum limbs x := by
  fun_induction weightedSum limbs x with
  | case1 _ _ _ _ ih => exact Int.add_nonneg (Int.mul_nonneg h.1.1 (Int.natCast_nonneg _)) (ih h.2)
  | case2 => exact Int.le_refl 0

/-- A condition is 0 or 1, and its term says which. -/
theorem IsBit.cases (h : IsBit (x.map (·.eval ν))) :
    (x.map (·.eval ν) = [0] ∧ (only x).eval ν = 0) ∨ (x.map (·.eval ν) = [1] ∧ (only x).eval ν = 1) := by
  rcases h with h | h <;> cases x <;> simp_all [only]

theorem eval_only (x : List Term) : (x.map (·.eval ν)).headD 0 = (only x).eval ν := by
  cases x <;> simp [only]

namespace Layout

@[simp] theorem wide_prime : F.wide.prime = F.prime := rfl

theorem allHold_limbRanges (limbs : List Limb) :
    AllHold (·.eval ν) (limbRanges limbs x) ↔ WithinBounds limbs (x.map (·.eval ν)) := by
  induction limbs generalizing x <;> cases x <;> simp [limbRanges, WithinBounds, Property.Holds, *]

@[simp] theorem allHold_valid : AllHold (·.eval ν) (F.valid x) ↔ F.Valid (x.map (·.eval ν)) := by
  simp +contextual [valid, Valid, allHold_limbRanges, Property.Holds, weightedSum_nonneg]

@[simp] theorem allHold_loose : AllHold (·.eval ν) (F.loose x) ↔ F.Loose (x.map (·.eval ν)) :=
  allHold_limbRanges _

theorem value_eq : F.value (x.map (·.eval ν)) = (F.valueTerm x).eval ν % F.prime := by simp [value, valueTerm]

@[simp] theorem congruent_holds :
    (F.congruent a b).property.Holds ((F.congruent a b).subject.eval ν) ↔
      a.eval ν % F.prime = b.eval ν % F.prime := by
  simp [congruent, Property.Holds, Int.emod_eq_emod_iff_emod_sub_eq_zero, Int.dvd_iff_emod_eq_zero]

@[simp] theorem allHold_holds : AllHold (·.eval ν) (F.holds x n) ↔ F.Holds (x.map (·.eval ν)) (n.eval ν) := by
  simp [holds, Holds, value_eq]

@[simp] theorem allHold_holdsLoosely :
    AllHold (·.eval ν) (F.holdsLoosely x n) ↔ F.HoldsLoosely (x.map (·.eval ν)) (n.eval ν) := by
  simp [holdsLoosely, HoldsLoosely, value_eq]

theorem tellsZero_sound (h : AllHold (·.eval ν) (F.tellsZero n r)) :
    r.eval ν = if n.eval ν % F.prime = 0 then 1 else 0 := by
  simp only [tellsZero, allHold_cons, bitRange, Property.Holds, Expr.eval] at h
  obtain hr | hr : r.eval ν = 0 ∨ r.eval ν = 1 := by omega
  all_goals rw [hr] at h; omega

theorem tellsBelow_sound (h : AllHold (·.eval ν) (F.tellsBelow n r)) :
    r.eval ν = if n.eval ν < F.prime then 1 else 0 := by
  simp only [tellsBelow, allHold_cons, bitRange, Property.Holds, Expr.eval_add, Expr.eval_sub, Expr.eval_mul,
    Expr.eval_const] at h
  obtain hr | hr : r.eval ν = 0 ∨ r.eval ν = 1 := by omega
  all_goals rw [hr] at h; omega

/-- Montgomery's factor does not change which sums are zero. -/
theorem unscale_cancel (h : F.usable) (n : Int) : n * F.unscale % F.prime = 0 ↔ n % F.prime = 0 := by
  simp only [usable, Bool.and_eq_true, decide_eq_true_eq] at h
  have inverse : F.unscale * (2 ^ F.montgomeryBits : Nat) % (F.prime : Int) = 1 := by exact_mod_cast h.2
  refine ⟨fun zero => ?_, fun zero => by rw [Int.mul_emod, zero]; simp⟩
  have : n * F.unscale * (2 ^ F.montgomeryBits : Nat) % F.prime = 0 := by rw [Int.mul_emod, zero]; simp
  rwa [Int.mul_assoc, Int.mul_emod, inverse, Int.mul_one, Int.emod_emod] at this

end Layout

private theorem neg_emod_emod (a p : Int) : -(a % p) % p = -a % p := by
  simpa using Int.sub_emod_emod 0 a p

theorem mul_emod_emod (a b p : Int) : a * (b % p) % p = a * b % p := by
  rw [Int.mul_emod, Int.emod_emod, ← Int.mul_emod]

theorem emod_mul_emod (a b p : Int) : a % p * b % p = a * b % p := by
  rw [Int.mul_comm, mul_emod_emod, Int.mul_comm]

open Layout in
theorem Usage.claim_implies (usable : F.usable) (usage : Usage) : (usage.claim F).Implies (usage.contract F) := by
  intro ν x y r pre
  rcases usage with op | _
  case' ordinary => cases op
  all_goals dsimp only [claim, contract] at pre ⊢
  case ordinary.fromBytes =>
    simpa using fun holds below => ⟨holds, by simpa using tellsBelow_sound below⟩
  case ordinary.toBytes =>
    simp only [allHold_valid, pre, allHold_cons, congruent_holds, value_eq, true_and]
    simp only [Property.Holds, eval_term]
    exact fun ⟨_, same, _⟩ => (Int.emod_eq_of_lt (by omega) (by omega)).symm.trans same
  case ordinary.equal =>
    refine ⟨by simpa using pre, fun h => ?_⟩
    simp [tellsZero_sound h, value, Int.emod_eq_emod_iff_emod_sub_eq_zero (m := _ * _), ← Int.sub_mul,
      unscale_cancel usable]
  case ordinary.isZero =>
    exact ⟨by simpa using pre, fun h => by simp [tellsZero_sound h, value, unscale_cancel usable]⟩
  case ordinary.select | ordinary.swap | swapWithItself =>
    obtain ⟨cond, bit⟩ | ⟨cond, bit⟩ := pre.1.cases <;>
      simp +contextual [pre.2, cond, bit, bitRange, Property.Holds, Holds, value_eq, Expr.select,
        Int.add_comm _ (_ - _)]
  case ordinary.mulSmall =>
    rw [eval_only]
    simp +contextual [pre, Holds, value_eq, mul_emod_emod]
  all_goals simp +contextual [pre, Holds, HoldsLoosely, value_eq, neg_emod_emod, mul_emod_emod, emod_mul_emod]

end Limbsmith
