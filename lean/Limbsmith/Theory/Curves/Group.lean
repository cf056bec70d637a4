import Limbsmith.Spec.Crypto.Weierstrass
import Limbsmith.Theory.Curves.Chord
import Limbsmith.Theory.Exponentiation
/-! If addition is associative on a Weierstrass or Montgomery curve, its points are a commutative group, and their multiples
are powers in it. -/
namespace Limbsmith.Curve
open Lean.Grind
variable {K : Type} [Field K] [DecidableEq K] {E : Curve K} {P Q : Point K}

theorem add_infinity : E.add P .infinity = P := by cases P <;> rfl

theorem infinity_add : E.add .infinity P = P := by cases P <;> rfl

theorem add_neg : E.add P P.neg = .infinity := by
  cases P
  · rfl
  · exact if_pos ⟨rfl, (AddCommGroup.neg_neg _).symm⟩

theorem multiple_one : E.multiple P 1 = P := infinity_add

theorem multiple_infinity : ∀ k, E.multiple .infinity k = .infinity
  | 0 => rfl
  | k + 1 => add_infinity.trans (multiple_infinity k)

private theorem add_comm (unit : E.B ≠ 0) (hP : E.Contains P) (hQ : E.Contains Q) : E.add P Q = E.add Q P := by
  obtain _ | ⟨x1, y1⟩ := P; · rw [add_infinity, infinity_add]
  obtain _ | ⟨x2, y2⟩ := Q; · rfl
  by_cases same : x1 = x2
  · subst same
    obtain rfl | rfl := hP.same_x unit hQ
    · rfl
    · exact (if_pos ⟨rfl, rfl⟩).trans (add_neg (P := .affine x1 y2)).symm
  have apart : x2 - x1 ≠ 0 := fun h => same (AddCommGroup.sub_eq_zero_iff.1 h).symm
  have line := Field.div_mul_cancel (x := y2 - y1) apart
  have slope : (y1 - y2) / (x1 - x2) = (y2 - y1) / (x2 - x1) := by
    rw [← AddCommGroup.neg_sub y2, ← AddCommGroup.neg_sub x2, Field.div_eq_mul_inv, Field.div_eq_mul_inv, Field.inv_neg,
      Ring.neg_mul, Ring.mul_neg, AddCommGroup.neg_neg]
  simp only [add, same, Ne.symm same, false_and, ↓reduceIte, slope, Point.affine.injEq]
  clear unit hP hQ same apart slope
  generalize (y2 - y1) / (x2 - x1) = slope at line
  constructor <;> grobner

/-- Associativity is the one law that is assumed. -/
structure Laws (E : Curve K) : Prop where
  two : (2 : K) ≠ 0
  unit : E.B ≠ 0
  assoc {P Q R : Point K} : E.Contains P → E.Contains Q → E.Contains R → E.add (E.add P Q) R = E.add P (E.add Q R)

namespace Laws
variable (L : Laws E)

def group : Group {P // E.Contains P} where
  one := ⟨.infinity, trivial⟩
  mul P Q := ⟨E.add P Q, P.2.add L.two L.unit Q.2⟩
  inv P := ⟨P.1.neg, P.2.neg⟩
  assoc P Q R := Subtype.ext (L.assoc P.2 Q.2 R.2)
  comm P Q := Subtype.ext (add_comm L.unit P.2 Q.2)
  one_mul _ := Subtype.ext (infinity_add (E := E))
  inv_mul P := Subtype.ext ((add_comm L.unit P.2.neg P.2).trans add_neg)

theorem val_mul (P Q : {P // E.Contains P}) : (L.group.mul P Q).1 = E.add P Q := rfl

theorem val_pow (P : {P // E.Contains P}) : ∀ k, (L.group.pow P k).1 = E.multiple P k
  | 0 => rfl
  | k + 1 => congrArg (E.add · P) (val_pow P k)

include L
variable (on : E.Contains P)
include on

theorem contains_multiple (k : Nat) : E.Contains (E.multiple P k) := L.val_pow ⟨P, on⟩ k ▸ (L.group.pow ⟨P, on⟩ k).2

/-- One more doubling. -/
theorem multiple_two_pow (n : Nat) : E.multiple P (2 ^ (n + 1)) = E.add (E.multiple P (2 ^ n)) (E.multiple P (2 ^ n)) := by
  simpa only [val_mul, val_pow] using congrArg (·.1) (L.group.pow_two_pow ⟨P, on⟩ n)

/-- The generic round, on points. -/
theorem round (e d r : Nat) : E.add (E.multiple (E.multiple P e) r) (E.multiple P d) = E.multiple P (r * e + d) := by
  simpa only [val_mul, val_pow] using congrArg (·.1) (L.group.pow_round ⟨P, on⟩ e d r)

theorem multiple_multiple (e r : Nat) : E.multiple (E.multiple P e) r = E.multiple P (r * e) :=
  add_infinity.symm.trans (L.round on e 0 r)

theorem add_sub_cancel (other : E.Contains Q) : E.sub (E.add P Q) P = Q := by
  rw [sub, add_comm L.unit on other, L.assoc other on on.neg, add_neg, add_infinity]

end Laws
end Limbsmith.Curve
