import Limbsmith.Check.Routines.Root
import Limbsmith.Proof.Routine
/-! The routine `isOdd`. -/
namespace Limbsmith.Routine

theorem isOdd_correct (F : Layout) (n : Nat) : (isOdd F).Correct F n (Function.isOdd.contract F n) := by
  refine ⟨⟨by routine_simp [isOdd, Nat.one_mul], rfl⟩, fun s _ valid => ?_⟩
  routine_simp [isOdd] at valid ⊢
  refine .call (by routine_simp [valid]) fun y _ _ encoded _ => ?_
  routine_simp at encoded ⊢
  refine .call trivial fun _ r _ parity _ => .done ?_
  routine_simp [Helper.contract] at parity ⊢
  omega

end Limbsmith.Routine
