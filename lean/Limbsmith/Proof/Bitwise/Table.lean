/-! Arrays that serve as maps from numbers. -/
namespace Limbsmith.Bitwise
variable {α : Type} {n m : Nat} {a b : α}

theorem getD_replicate : (Array.replicate n none).getD m none ≠ some b := by
  simp only [Array.getD_eq_getD_getElem?, Array.getElem?_replicate]
  split <;> nofun

theorem getD_setIfInBounds {table : Array (Option α)} (found : (table.setIfInBounds n a).getD m none = some b) :
    (m = n ∧ b = a) ∨ table.getD m none = some b := by
  simp only [Array.getD_eq_getD_getElem?] at *
  grind

end Limbsmith.Bitwise
