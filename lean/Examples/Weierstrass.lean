import Limbsmith.Proof.Crypto.Programs.Weierstrass
/-! # The theorems on scalar multiplication are not empty

`y² = x³ + 3` has 13 points modulo 7, and Lean's kernel checks that they meet the hypothesis. -/
namespace Limbsmith.Examples.Weierstrass
open Lean.Grind Curve Limbsmith.Weierstrass Crypto.Program.Weierstrass

theorem prime : IsPrime 7 :=
  have small : ∀ d ≤ 7, d ∣ 7 → d = 1 ∨ d = 7 := by decide
  ⟨by decide, fun d divides => small d (Nat.le_of_dvd (by decide) divides) divides⟩

local instance : Field (Fin 7) := fin_isIntegersModulo.field prime

def small : Domain := { name := "a small curve", p := 7, n := 13, a := 0, b := 3, generator := (1, 2) }

def E : Curve (Fin 7) := small.curve (Fin 7)

def G : Point (Fin 7) := .affine 1 2

theorem sums : ∀ i < 13, ∀ j < 13, E.add (E.multiple G i) (E.multiple G j) = E.multiple G ((i + j) % 13) := by
  decide +kernel

theorem cyclic {P : Point (Fin 7)} (on : E.Contains P) : ∃ i < 13, E.multiple G i = P := by
  have all : ∀ x y, E.Contains (.affine x y) → ∃ i < 13, E.multiple G i = .affine x y := by
    simp only [Contains]
    decide +kernel
  cases P
  · exact ⟨0, by decide, rfl⟩
  · exact all _ _ on

theorem laws : E.IsGroupOfOrder 13 where
  assoc hP hQ hR := by
    obtain ⟨⟨i, hi, rfl⟩, ⟨j, hj, rfl⟩, k, hk, rfl⟩ := And.intro (cyclic hP) (And.intro (cyclic hQ) (cyclic hR))
    rw [sums i hi j hj, sums j hj k hk, sums _ (by omega) k hk, sums i hi _ (by omega)]
    congr 1
    omega
  order on finite k := by
    obtain ⟨i, hi, rfl⟩ := cyclic on
    have multiples (k : Nat) : E.multiple (E.multiple G i) k = E.multiple G (k * i % 13) := by
      induction k with
      | zero => rw [Nat.zero_mul]; rfl
      | succ k ih => rw [multiple, ih, sums _ (by omega) i hi, Nat.mod_add_mod, Nat.succ_mul]
    have zero : ∀ j < 13, E.multiple G j = .infinity ↔ j = 0 := by decide +kernel
    have cancel : ∀ i < 13, ∀ k < 13, i ≠ 0 → (k * i % 13 = 0 ↔ k = 0) := by decide +kernel
    rw [multiples, zero _ (by omega), ← Nat.mod_mul_mod, Nat.dvd_iff_mod_eq_zero]
    exact cancel i hi _ (by omega) (mt (zero i hi).2 finite)

example : Nonempty (Model small) := ⟨{ K := Fin 7, ring := fin_isIntegersModulo, laws }⟩

/-! ## Tables -/

def layout (largest : Nat) : Layout := { prime := 7, limbs := [⟨0, largest⟩], maxSum := largest, montgomeryBits := 0 }

-- `G`, `3·G`, `4·G` and `12·G`.
#guard small.rows 2 2 small.generator = some [[(1, 2), (2, 2)], [(4, 5), (1, 5)]]
-- No table has infinity, such as `13·G`, or a slope that does not check, as modulo 8.
#guard small.rows 4 1 small.generator = none && along 8 (1, 2) (3, 3) 1 2 = none
-- An entry's limbs must stand for it.
#guard encodePoints (layout 6) [(4, 5)] = some [[4, 5]] && encodePoints (layout 4) [(4, 5)] = none
-- The generator must be on the curve.
#guard Suits small (layout 6) && !decide (Suits { small with generator := (1, 3) } (layout 6))

end Limbsmith.Examples.Weierstrass
