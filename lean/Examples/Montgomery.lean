import Limbsmith.Theory.Curves.MontgomeryMultiples
/-! # The theorem on RFC 7748's ladder is not empty

`y² = x³ + 6x² + x` has 8 points modulo 5, and Lean's kernel checks that their addition is associative. -/
namespace Limbsmith.Examples.Montgomery
open Lean.Grind Curve
attribute [local instance] Ring.intCast

theorem prime : IsPrime 5 :=
  have small : ∀ d ≤ 5, d ∣ 5 → d = 1 ∨ d = 5 := by decide
  ⟨by decide, fun d divides => small d (Nat.le_of_dvd (by decide) divides) divides⟩

local instance : Field (Fin 5) := fin_isIntegersModulo.field prime

abbrev small : Crypto.Rfc7748.Curve := { p := 5, bits := 3, a24 := 1, cofactorBits := 0 }

abbrev E : Curve (Fin 5) := montgomery (4 * small.a24 + 2 : Fin 5) 1

def G : Point (Fin 5) := .affine 2 2

theorem sums : ∀ i < 8, ∀ j < 8, E.add (E.multiple G i) (E.multiple G j) = E.multiple G ((i + j) % 8) := by decide +kernel

theorem cyclic {P : Point (Fin 5)} (on : E.Contains P) : ∃ i < 8, E.multiple G i = P := by
  have all : ∀ x y, E.Contains (.affine x y) → ∃ i < 8, E.multiple G i = .affine x y := by
    simp only [Contains]
    decide +kernel
  cases P
  · exact ⟨0, by decide, rfl⟩
  · exact all _ _ on

theorem laws : Laws E where
  two := by decide +kernel
  unit := by decide +kernel
  assoc hP hQ hR := by
    obtain ⟨⟨i, hi, rfl⟩, ⟨j, hj, rfl⟩, k, hk, rfl⟩ := And.intro (cyclic hP) (And.intro (cyclic hQ) (cyclic hR))
    rw [sums i hi j hj, sums j hj k hk, sums _ (by omega) k hk, sums i hi _ (by omega)]
    congr 1
    omega

/-- `3·G` is `(3, ±2)`, so by the theorem the ladder gives 3. -/
example : (small.ladder 3 2 : Fin 5) = 3 := by
  have triple : E.multiple (.affine (2 : Int) 2) 3 = .affine 3 2 ∨ E.multiple (.affine (2 : Int) 2) 3 = .affine 3 3 := by
    decide +kernel
  obtain ⟨h, -⟩ | ⟨_, h⟩ := small.ladder_multiple (u := 2) (v := 2) (k := 3) fin_isIntegersModulo prime (by decide) (by decide)
    laws (by simp only [Contains]; decide +kernel) (by decide)
  · exact triple.elim (nomatch h.symm.trans ·) (nomatch h.symm.trans ·)
  · obtain same | same := triple <;> exact (Point.affine.inj (h.symm.trans same)).1

/-- In any field, every `u` is on a twist. -/
example {K : Type} [Field K] (A u : K) : ∃ B v, B ≠ 0 ∧ (montgomery A B).Contains (.affine u v) := by
  by_cases zero : u ^ 3 + A * u ^ 2 + u = 0
  · exact ⟨1, 0, Field.zero_ne_one.symm, by simp only [Contains, montgomery]; grobner⟩
  · exact ⟨_, 1, zero, by simp only [Contains, montgomery]; clear zero; grobner⟩

end Limbsmith.Examples.Montgomery
