import Limbsmith.Theory.Curves.Group
/-! The multiples of a point by integers, on a curve that is a group of a known odd order. -/
namespace Limbsmith.Curve
open Lean.Grind
variable {K : Type} [Field K] [DecidableEq K] {E : Curve K} {n : Nat} {P Q : Point K} {a b : Int}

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

theorem lawful : Laws E := ⟨g.two, g.unit, g.laws.assoc⟩

theorem contains_multiple : ∀ k, E.Contains (E.multiple P k) := g.lawful.contains_multiple g.on

theorem contains (a : Int) : E.Contains (E.times n P a) := g.contains_multiple _

private theorem cast_residue (a : Int) : ((a % n).toNat : Int) = a % n :=
  Int.toNat_of_nonneg (Int.emod_nonneg _ (by have := g.large; omega))

/-- The multiples are powers in the group of points. -/
private theorem val_zpow (a : Int) : (g.lawful.group.zpow ⟨P, g.on⟩ a).1 = E.times n P a := by
  let G := g.lawful.group
  have order : G.zpow ⟨P, g.on⟩ n = G.one :=
    Subtype.ext (by rw [G.zpow_natCast, Laws.val_pow]; exact (g.laws.order g.on g.finite n).2 (Nat.dvd_refl n))
  conv => lhs; rw [← Int.emod_add_mul_ediv a n, ← g.cast_residue]
  rw [G.zpow_add, G.zpow_mul_eq_one order, G.mul_one, G.zpow_natCast, Laws.val_pow, times]

theorem times_natCast (k : Nat) : E.times n P k = E.multiple P k := by rw [← g.val_zpow, Group.zpow_natCast, Laws.val_pow]

theorem times_one : E.times n P 1 = P := (g.times_natCast 1).trans multiple_one

/-- The generic round, for signed digits. -/
theorem round (e d : Int) (r : Nat) : E.add (E.multiple (E.times n P e) r) (E.times n P d) = E.times n P (r * e + d) := by
  simpa only [Laws.val_mul, Laws.val_pow, g.val_zpow] using congrArg (·.1) (g.lawful.group.zpow_round ⟨P, g.on⟩ e d r)

theorem times_add (a b : Int) : E.add (E.times n P a) (E.times n P b) = E.times n P (a + b) := by
  simpa only [multiple_one, Int.natCast_one, Int.one_mul] using g.round a b 1

theorem multiple_times (a : Int) (k : Nat) : E.multiple (E.times n P a) k = E.times n P (k * a) := by
  simpa only [times_zero, add_infinity, Int.add_zero] using g.round a 0 k

theorem times_eq_infinity : E.times n P a = .infinity ↔ (n : Int) ∣ a := by
  rw [times, g.laws.order g.on g.finite, ← Int.natCast_dvd_natCast, g.cast_residue, Int.dvd_iff_emod_eq_zero,
    Int.emod_emod, ← Int.dvd_iff_emod_eq_zero]

theorem times_neg (a : Int) : (E.times n P a).neg = E.times n P (-a) := by rw [← g.val_zpow, ← g.val_zpow, Group.zpow_neg]; rfl

theorem dvd_of_times_eq (same : E.times n P a = E.times n P b) : (n : Int) ∣ a - b :=
  g.times_eq_infinity.1 (by rw [Int.sub_eq_add_neg, ← g.times_add, same, g.times_add, Int.add_right_neg, times_zero])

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
