import Limbsmith.Check.Routines.Power
import Limbsmith.Proof.Routines.Elements
/-! Repeated squaring, and the routines that rest on the theorems of Fermat and Euler. -/
namespace Limbsmith.Routine
variable {F : Layout} {n : Nat}

theorem squareTimes_correct : squareTimes.Correct F n (Function.squareTimes.contract F n) := by
  refine ⟨⟨by routine_simp [squareTimes, Nat.one_mul], rfl⟩, fun s _ valid => ?_⟩
  routine_simp [squareTimes] at valid ⊢
  refine .copy fun _ => .squareLoop (fun _ _ h => .done ?_) valid.holds
  routine_simp
  exact h

theorem invertByPower_correct (prime : IsPrime F.prime) (odd : F.prime % 2 = 1) :
    (invertByPower F).Correct F n (Function.invert.contract F n) := by
  refine ⟨⟨by routine_simp [invertByPower, Nat.one_mul], rfl⟩, fun s _ valid => ?_⟩
  routine_simp [invertByPower] at valid ⊢
  have := valid.holds
  have := prime.1
  refine .comment (.fixedPower fun out => .done ?_)
  routine_simp [Layout.Inverts, out.holds.1]
  split
  next zero => exact out.holds.2.trans (by rw [zero, Int.zero_pow (by omega), Int.zero_emod])
  next unit =>
    refine ((out.holds.value.mul (.refl _)).trans ?_).emod_one prime.1
    rw [← Int.pow_succ, show (F.prime - 2).succ = F.prime - 1 by omega]
    exact prime.pow_pred fun h => unit (F.value_emod _ ▸ Int.emod_eq_zero_of_dvd h)

theorem isSquareByPower_correct (prime : IsPrime F.prime) (odd : F.prime % 2 = 1) (encodes : F.encodes [F.prime - 1]) :
    (isSquareByPower F).Correct F n (Function.isSquare.contract F n) := by
  refine ⟨⟨by routine_simp [isSquareByPower, Nat.one_mul], rfl⟩, fun s starts valid => ?_⟩
  have : F.Holds (s (.table "minus_one", 0)) (-1) :=
    starts.scalar 0 rfl ▸ (F.encodes_holds encodes (.head _)).congr (Congruent.int_iff.2 ⟨1, by omega⟩)
  routine_simp [isSquareByPower] at valid ⊢
  have := valid.holds
  refine .comment (.fixedPower fun _ => ?_)
  refine .equal fun minus => .done ?_
  routine_simp [prime.isSquare_iff_pow_half odd]
  grind only [minus.tells]

end Limbsmith.Routine
