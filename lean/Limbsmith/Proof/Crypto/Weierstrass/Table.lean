import Limbsmith.Check.Crypto.Weierstrass.Table
import Limbsmith.Theory.Curves.Multiples
import Limbsmith.Theory.Residue
/-! Each entry of a table is the multiple that it should be. -/
namespace Limbsmith.Weierstrass
open Lean.Grind Curve
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] {D : Domain} {P Q R : Int × Int} (ring : IsIntegersModulo K D.p)
include ring

private theorem along_some {rise run : Int} (h : along D.p P Q rise run = some R) : (run : K) ≠ 0 ∧
    let slope : K := rise / run
    let x : K := 1 * slope ^ 2 - 0 - P.1 - Q.1
    point K R = .affine x (slope * (P.1 - x) - P.2) := by
  simp only [along] at h
  generalize rise * cofactor _ _ _ _ _ % D.p = slope at h
  obtain ⟨⟨unit, same⟩, h⟩ := Option.ite_none_right_eq_some.1 h
  cases h
  replace unit : (run : K) ≠ 0 := mt ring.cast_eq_zero.1 unit
  have quotient : (rise : K) / run = slope := by
    rw [← ring.cast_eq.2 same, Ring.intCast_mul, Field.div_eq_mul_inv, Semiring.mul_assoc, Field.mul_inv_cancel unit,
      Semiring.mul_one]
  have reduced (x : Int) : ((x % D.p : Int) : K) = x := ring.cast_eq.2 (Int.emod_emod ..)
  refine ⟨unit, ?_⟩
  simp only [quotient, point, reduced, Ring.intCast_sub, Ring.intCast_mul, Point.affine.injEq]
  clear reduced quotient unit same h ring
  constructor <;> grobner

variable [DecidableEq K]

theorem Domain.sum_some (h : D.sum P Q = some R) : point K R = (D.curve K).add (point K P) (point K Q) := by
  unfold sum at h
  split at h <;> obtain ⟨unit, result⟩ := along_some ring h <;> rw [result] <;> clear result h ring
  · subst Q
    have two : ((2 : Int) : K) = 2 := Ring.intCast_ofNat 2
    have three : ((3 : Int) : K) = 3 := Ring.intCast_ofNat 3
    rw [Ring.intCast_mul, two] at unit
    have steep : ¬(P.2 : K) = -P.2 := fun h => unit (by clear unit two three; grobner)
    simp only [point, Curve.add, curve, weierstrass, steep, and_false, ↓reduceIte, Ring.intCast_add, Ring.intCast_mul,
      two, three, Semiring.mul_zero, Semiring.zero_mul, Semiring.add_zero, Semiring.mul_one, Semiring.pow_two]
  · have apart : ¬(P.1 : K) = Q.1 := fun h => unit (by rw [Ring.intCast_sub, h, AddCommGroup.sub_self])
    simp only [point, Curve.add, curve, weierstrass, apart, false_and, ↓reduceIte, Ring.intCast_sub]

variable {G : Point K} (g : Generates (D.curve K) D.n G)
include g

private theorem Domain.progression_some {step after : Int × Int} {count : Nat} {row : List (Int × Int)} {a d : Int}
    (h : D.progression step count P = some (row, after)) (first : point K P = (D.curve K).times D.n G a)
    (apart : point K step = (D.curve K).times D.n G d) :
    row.length = count ∧ point K after = (D.curve K).times D.n G (a + count * d) ∧
      ∀ j (_ : j < row.length), point K row[j] = (D.curve K).times D.n G (a + j * d) := by
  induction count generalizing P row a with
  | zero => cases h; exact ⟨rfl, by simpa using first, nofun⟩
  | succ count ih =>
    obtain ⟨next, sum, h⟩ := Option.bind_eq_some_iff.1 h
    obtain ⟨⟨rest, _⟩, h, ⟨⟩⟩ := Option.map_eq_some_iff.1 h
    obtain ⟨length, last, entries⟩ := ih h (a := a + d) (by rw [sum_some ring sum, first, apart, g.times_add])
    have shift (j : Nat) : a + (j + 1 : Nat) * d = a + d + j * d := by rw [Int.natCast_add, Int.add_mul]; omega
    refine ⟨congrArg (· + 1) length, shift count ▸ last, fun j inside => ?_⟩
    cases j with
    | zero => simpa using first
    | succ j => exact shift j ▸ entries j (Nat.lt_of_succ_lt_succ inside)

theorem Domain.rows_some {width count shift : Nat} {B : Int × Int} {rows : List (List (Int × Int))}
    (h : D.rows (width + 1) count B = some rows) (base : point K B = (D.curve K).times D.n G (2 ^ shift)) :
    rows.length = count ∧ ∀ i (_ : i < rows.length), rows[i].length = 2 ^ width ∧ ∀ j (_ : j < rows[i].length),
      point K rows[i][j] = (D.curve K).times D.n G ((2 * j + 1) * 2 ^ (shift + (width + 1) * i)) := by
  induction count generalizing B rows shift with
  | zero => cases h; exact ⟨rfl, nofun⟩
  | succ count ih =>
    obtain ⟨twice, doubled, h⟩ := Option.bind_eq_some_iff.1 h
    obtain ⟨⟨row, after⟩, made, h⟩ := Option.bind_eq_some_iff.1 h
    obtain ⟨next, sum, h⟩ := Option.bind_eq_some_iff.1 h
    obtain ⟨rest, later, rfl⟩ := Option.map_eq_some_iff.1 h
    obtain ⟨length, last, entries⟩ := progression_some ring g made base (d := 2 ^ shift + 2 ^ shift)
      (by rw [sum_some ring doubled, base, g.times_add])
    have opposite : point K (B.1, -B.2) = (point K B).neg := by simp only [point, Point.neg, Ring.intCast_neg]
    obtain ⟨counted, others⟩ := ih later (shift := shift + (width + 1)) (by
      rw [sum_some ring sum, last, opposite, base, g.times_neg, g.times_add, Nat.add_sub_cancel, Int.natCast_pow,
        Int.pow_add, Int.pow_succ]
      congr 1
      show _ + (2 : Int) ^ width * _ + _ = _
      generalize (2 : Int) ^ width = x, (2 : Int) ^ shift = y
      grobner)
    refine ⟨congrArg (· + 1) counted, fun i inside => ?_⟩
    cases i with
    | zero =>
      refine ⟨length, fun j inside => (entries j inside).trans (congrArg _ ?_)⟩
      rw [Nat.mul_zero, Nat.add_zero]
      generalize (2 : Int) ^ shift = y, (j : Int) = x
      grobner
    | succ i =>
      rw [show shift + (width + 1) * (i + 1) = shift + (width + 1) + (width + 1) * i by rw [Nat.mul_succ]; omega]
      exact others i (Nat.lt_of_succ_lt_succ inside)

end Limbsmith.Weierstrass
