import Limbsmith.Check.Routines.Root
import Limbsmith.Proof.Routines.Elements
/-! The routines `legendre`, `sqrt` and `sqrtRatio`. -/
namespace Limbsmith.Routine
variable {F : Layout} {n : Nat}

theorem legendreSymbol_correct : legendreSymbol.Correct F n (Function.legendre.contract F n) := by
  refine ⟨⟨by routine_simp [legendreSymbol, Nat.one_mul], rfl⟩, fun s _ valid => ?_⟩
  routine_simp [legendreSymbol] at valid ⊢
  have := valid.holds
  refine .isSquare fun square => ?_
  refine .isZero fun zero => .done ?_
  routine_simp [legendre]
  grind only [square.tells, zero.tells, isSquare_of_dvd, Int.dvd_iff_emod_eq_zero]

/-- An inverse root, times the number, is a root. That holds for 0 too. -/
private theorem root_of_inverse {p : Nat} {a b x : Int} (inverse : a % p ≠ 0 → x * x * a ≡ 1 [mod p])
    (zero : a % p = 0 → b % p = 0) : x * x * a * b ≡ b [mod p] := by
  by_cases h : a % p = 0
  · simp [Congruent.emod_iff, Int.mul_emod _ b, zero h]
  · simpa using (inverse h).mul (.refl b)

theorem sqrt_correct (odd : F.prime % 2 = 1) : sqrt.Correct F n (Function.sqrt.contract F n) := by
  refine ⟨⟨by routine_simp [sqrt, Nat.one_mul], rfl⟩, fun s _ valid => ?_⟩
  routine_simp [sqrt] at valid ⊢
  have input := valid.holds
  have reduced := F.value_emod (s (.input 1, 0))
  generalize F.value (s (.input 1, 0)) = a at input reduced ⊢
  refine .inverseRoot fun x inverse _ => ?_
  refine .mul fun _ => .comment ?_
  refine .isOdd fun parity => ?_
  refine .neg fun _ => ?_
  refine .select parity fun _ => .comment ?_
  refine .square fun _ => ?_
  refine .equal fun found => ?_
  refine .zero fun _ => ?_
  refine .select found fun out => .done ?_
  routine_simp [out.holds.1, out.holds.2]
  obtain ⟨yes, root⟩ | ⟨no, other⟩ := found.tells
  · refine .inl ⟨by omega, ?_⟩
    rw [if_pos yes, ← Int.mul_emod, Congruent.emod_iff.1 root]
    have := Int.neg_emod (a := x * a) (b := F.prime)
    grind only [parity.tells, Int.dvd_iff_emod_eq_zero]
  · refine .inr ⟨by omega, fun square => other ?_, by simp [no]⟩
    exact .trans (.of_eq (by split <;> grind only)) (root_of_inverse (inverse · square) id)

theorem sqrtRatio_correct (prime : IsPrime F.prime) (odd : F.prime % 2 = 1) :
    sqrtRatio.Correct F n (Function.sqrtRatio.contract F n) := by
  refine ⟨⟨by routine_simp [sqrtRatio, Nat.one_mul], rfl⟩, fun s _ valid => ?_⟩
  routine_simp [sqrtRatio] at valid ⊢
  obtain ⟨hu, hv, hz⟩ := And.intro valid.1.holds (And.intro valid.2.1.holds valid.2.2.holds)
  have reduced := F.value_emod (s (.input 2, 0))
  generalize F.value (s (.input 1, 0)) = u, F.value (s (.input 2, 0)) = v, F.value (s (.input 3, 0)) = z at *
  refine .comment (.mul fun _ => ?_)
  refine .isSquare fun found => ?_
  refine .mul fun _ => ?_
  refine .select found fun _ => .comment ?_
  refine .mul fun _ => ?_
  refine .inverseRoot fun x inverse _ => ?_
  refine .mul fun _ => .comment ?_
  refine .isZero fun zero => ?_
  refine .select zero fun out => .done ?_
  routine_simp [out.holds.1, out.holds.2, Int.zero_add, Int.add_zero, Int.one_mul]
  refine ⟨found.tells, by grind only [zero.tells], fun unit other => ?_⟩
  have square : IsSquare ((if found.value = 1 then u else z * u) * v) F.prime := by
    obtain ⟨yes, h⟩ | ⟨no, h⟩ := found.tells
    · rwa [if_pos yes]
    · simp_all only [isSquare_iff_legendre, Decidable.not_not]
      simp [Int.mul_assoc, prime.legendre_mul odd z, other, h]
  rw [if_neg (show zero.value ≠ 1 by grind only [zero.tells]), ← Congruent.emod_iff]
  clear out
  generalize (if found.value = 1 then u else z * u) = top at inverse square ⊢
  refine (((Congruent.emod ..).mul (.emod ..)).mul (.refl v)).trans (.trans (.of_eq (by grind only))
    (root_of_inverse (b := top) (inverse · square) fun h => ?_))
  have := prime.dvd_mul_int (Int.dvd_of_emod_eq_zero h)
  grind only [Int.dvd_iff_emod_eq_zero]

end Limbsmith.Routine
