import Limbsmith.Spec.Crypto.Weierstrass
import Limbsmith.Theory.Curves.Chord
import Limbsmith.Theory.Exponentiation
/-! The multiples of a point by integers, on a curve that is a group of a known odd order. -/
namespace Limbsmith.Curve
open Lean.Grind
variable {K : Type} [Field K] [DecidableEq K] {E : Curve K} {n : Nat} {P Q : Point K} {a b : Int}

theorem add_infinity : E.add P .infinity = P := by cases P <;> rfl

theorem infinity_add : E.add .infinity P = P := by cases P <;> rfl

theorem eq_neg_of_add_eq_infinity (h : E.add P Q = .infinity) : P = Q.neg := by
  match P, Q with
  | .infinity, Q => rw [infinity_add] at h; rw [h]; rfl
  | .affine .., .infinity => cases h
  | .affine x1 y1, .affine x2 y2 =>
    by_cases opposite : x1 = x2 ∧ y1 = -y2
    · rw [opposite.1, opposite.2]; rfl
    · simp only [add, if_neg opposite, reduceCtorEq] at h

/-- What the multiples of `P` rest on. -/
structure Generates (E : Curve K) (n : Nat) (P : Point K) : Prop where
  two : (2 : K) ≠ 0
  unit : E.B ≠ 0
  odd : n % 2 = 1
  large : 2 < n
  laws : E.IsGroupOfOrder n
  on : E.Contains P
  finite : P ≠ .infinity

/-- `a·P`, if `P` has the order `n`. -/
def times (E : Curve K) (n : Nat) (P : Point K) (a : Int) : Point K := E.multiple P (a % n).toNat

theorem times_congr (same : a % n = b % n) : E.times n P a = E.times n P b := by rw [times, same, times]

theorem times_zero : E.times n P 0 = .infinity := by rw [times, Int.zero_emod]; rfl

namespace Generates
variable (g : Generates E n P)
include g

theorem contains_multiple : ∀ k, E.Contains (E.multiple P k)
  | 0 => trivial
  | k + 1 => (contains_multiple k).add g.two g.unit g.on

theorem contains (a : Int) : E.Contains (E.times n P a) := g.contains_multiple _

theorem multiple_add (j : Nat) : ∀ k, E.multiple P (j + k) = E.add (E.multiple P j) (E.multiple P k)
  | 0 => add_infinity.symm
  | k + 1 => by
    rw [← Nat.add_assoc, multiple, multiple, multiple_add j k]
    exact g.laws.assoc (g.contains_multiple j) (g.contains_multiple k) g.on

theorem times_natCast (k : Nat) : E.times n P k = E.multiple P k := by
  rw [times, ← Int.natCast_emod, Int.toNat_natCast]
  conv => rhs; rw [← Nat.mod_add_div k n]
  rw [g.multiple_add, (g.laws.order g.on g.finite _).2 (Nat.dvd_mul_right ..), add_infinity]

theorem times_one : E.times n P 1 = P := (g.times_natCast 1).trans infinity_add

private theorem cast_residue (a : Int) : ((a % n).toNat : Int) = a % n :=
  Int.toNat_of_nonneg (Int.emod_nonneg _ (by have := g.large; omega))

theorem times_add (a b : Int) : E.add (E.times n P a) (E.times n P b) = E.times n P (a + b) := by
  rw [times, times, ← g.multiple_add, ← g.times_natCast]
  exact times_congr (by rw [Int.natCast_add, g.cast_residue, g.cast_residue, ← Int.add_emod])

theorem times_eq_infinity : E.times n P a = .infinity ↔ (n : Int) ∣ a := by
  rw [times, g.laws.order g.on g.finite, ← Int.natCast_dvd_natCast, g.cast_residue, Int.dvd_iff_emod_eq_zero,
    Int.emod_emod, ← Int.dvd_iff_emod_eq_zero]

theorem times_neg (a : Int) : (E.times n P a).neg = E.times n P (-a) :=
  (eq_neg_of_add_eq_infinity (by rw [g.times_add, Int.add_left_neg, times_zero])).symm

theorem dvd_of_times_eq (same : E.times n P a = E.times n P b) : (n : Int) ∣ a - b :=
  g.times_eq_infinity.1 (by rw [Int.sub_eq_add_neg, ← g.times_add, same, g.times_add, Int.add_right_neg, times_zero])

theorem multiple_times (a : Int) : ∀ k : Nat, E.multiple (E.times n P a) k = E.times n P (k * a)
  | 0 => by rw [Int.natCast_zero, Int.zero_mul, times_zero]; rfl
  | k + 1 => by rw [multiple, multiple_times a k, g.times_add, Int.natCast_succ, Int.add_mul, Int.one_mul]

/-- The multiples of `P`, for the generic theorem of exponentiation. -/
def monoid : Monoid {Q // ∃ a, Q = E.times n P a} where
  one := ⟨.infinity, 0, times_zero.symm⟩
  mul := fun Q R => ⟨E.add Q R, have ⟨⟨a, left⟩, b, right⟩ := And.intro Q.2 R.2; ⟨a + b, by rw [left, right, g.times_add]⟩⟩
  assoc := by
    rintro ⟨_, a, rfl⟩ ⟨_, b, rfl⟩ ⟨_, c, rfl⟩
    exact Subtype.ext (g.laws.assoc (g.contains a) (g.contains b) (g.contains c))
  comm := by
    rintro ⟨_, a, rfl⟩ ⟨_, b, rfl⟩
    exact Subtype.ext ((g.times_add a b).trans (Int.add_comm b a ▸ (g.times_add b a).symm))
  one_mul _ := Subtype.ext (infinity_add (E := E))

theorem hom : Monoid.Hom .integers g.monoid fun a => ⟨E.times n P a, a, rfl⟩ :=
  ⟨Subtype.ext (times_zero (E := E) (n := n) (P := P)), fun a b => Subtype.ext (g.times_add a b).symm⟩

/-- A small number stays nonzero modulo `n`, however often it is doubled. -/
theorem not_dvd (nonzero : a ≠ 0) (small : a.natAbs < n) (shift : Nat) : ¬(n : Int) ∣ a * 2 ^ shift := by
  induction shift with
  | zero =>
    rw [Int.pow_zero, Int.mul_one]
    exact fun h => by have := Nat.le_of_dvd (by omega) (Int.ofNat_dvd_left.1 h); omega
  | succ shift ih =>
    rw [Int.pow_succ, ← Int.mul_assoc]
    generalize a * 2 ^ shift = x at ih
    intro h
    have half : (n : Int) = 2 * (n / 2 : Nat) + 1 := by have := g.odd; omega
    have : x = n * x - x * 2 * (n / 2 : Nat) := by generalize ((n / 2 : Nat) : Int) = m at half; rw [half]; grobner
    exact ih (this ▸ Int.dvd_sub (Int.dvd_mul_right ..) (Int.dvd_trans h (Int.dvd_mul_right ..)))

/-- So the complete formulas have no exception. -/
theorem not_hasOrderTwo (hQ : E.Contains Q) : ¬E.HasOrderTwo Q := fun ⟨finite, twice⟩ => by
  have := (g.laws.order hQ finite 2).1 (by rw [multiple, multiple, multiple, infinity_add, twice])
  exact absurd (Nat.le_of_dvd (by decide) this) (Nat.not_le.2 g.large)

end Generates
end Limbsmith.Curve
