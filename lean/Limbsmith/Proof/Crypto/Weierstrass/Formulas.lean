import Limbsmith.Check.Crypto.Weierstrass.Formulas
import Limbsmith.Proof.Shipped.Weierstrass
/-! What the library's formulas make of points. -/
namespace Limbsmith.Curve
open Lean.Grind Shipped Formula.Family
variable {K : Type} [Field K] {a b : K} {P Q : Point K} {p q : List K}

namespace Point

def Affine (P : Point K) (p : List K) : Prop := ∃ x y, p = [x, y] ∧ P = .affine x y

def JacobianAt (P : Point K) (Z : K) (p : List K) : Prop := ∃ X Y, p = [X, Y, Z] ∧ P.IsJacobian X Y Z

def Jacobian (P : Point K) (p : List K) : Prop := ∃ Z, P.JacobianAt Z p

def Projective (P : Point K) (p : List K) : Prop := ∃ X Y Z, p = [X, Y, Z] ∧ P.IsProjective X Y Z

def signed (P : Point K) (negate : Bool) : Point K := if negate then P.neg else P

theorem IsJacobian.signed {X Y Z : K} (h : P.IsJacobian X Y Z) (negate : Bool) :
    (P.signed negate).IsJacobian X (Y + (if negate then 1 else 0) * (0 - Y - Y)) Z := by
  obtain _ | ⟨x, y⟩ := P
  · cases negate <;> exact h
  obtain ⟨unit, hX, rfl⟩ := h
  cases negate <;> refine ⟨unit, hX, ?_⟩ <;> clear unit hX <;> simp only [Bool.false_eq_true, ↓reduceIte] <;> grobner

theorem isJacobian_one (x y : K) : (affine x y).IsJacobian x y 1 :=
  ⟨Field.zero_ne_one.symm, by simp only [Semiring.one_pow, Semiring.mul_one, and_self]⟩

end Point

theorem Contains.signed {E : Curve K} (h : E.Contains P) (negate : Bool) : E.Contains (P.signed negate) := by
  cases negate
  · exact h
  · exact h.neg

private theorem grouped_yields {s : Source} {points : List String} {constants inputs outputs : List K}
    (h : Yields s.bind constants inputs outputs) (same : (Points.grouped s points).inputValues = s.inputValues) :
    Yields (Points.grouped s points).bind constants inputs outputs := fun cs xs hc hx => by
  have emit (binding) : (Points.grouped s points).emit binding = s.emit binding := by
    simp only [Source.emit, same]; rfl
  rw [← h cs xs hc hx]
  simp only [Formula.results, Formula.run, Source.bind, emit]
  simp only [Points.grouped, List.map_cons, List.map_nil, List.flatten_cons, List.flatten_nil, List.append_nil,
    List.flatMap_def, List.map_flatten, List.map_map, Function.comp_def]

theorem lift_yields (hP : P.Affine p) : ∃ r, Yields Points.lift.bind [] p r ∧ P.Jacobian r := by
  obtain ⟨x, y, rfl, rfl⟩ := hP
  exact ⟨_, by by_lines [Points.lift], 1, x, y, rfl, Point.isJacobian_one x y⟩

theorem rescale_yields {Z : K} (hP : P.Affine p) (hQ : Q.JacobianAt Z q) (finite : Q ≠ .infinity) :
    ∃ r, Yields Points.rescale.bind [] (p ++ q) r ∧ P.JacobianAt Z r := by
  obtain ⟨x, y, rfl, rfl⟩ := hP
  obtain ⟨X, Y, rfl, stands⟩ := hQ
  obtain _ | _ := Q
  · exact absurd rfl finite
  refine ⟨_, ?_, _, _, rfl, stands.1, rfl, rfl⟩
  clear stands finite
  by_lines [Points.rescale]

/-- The result's `Z` tells whether the point is finite. -/
theorem projective_yields (hP : P.Jacobian p) (negate : Bool) :
    ∃ r, Yields Points.projective.bind [] (p ++ [if negate then 1 else 0]) r ∧
      (P ≠ .infinity → (P.signed negate).Projective r) ∧ ∃ X Y Z, r = [X, Y, Z] ∧ (P = .infinity → Z = 0) := by
  obtain ⟨Z, X, Y, rfl, stands⟩ := hP
  replace stands := stands.signed negate
  generalize flag : (if negate then 1 else 0 : K) = c at stands
  refine ⟨[X * Z, Y + c * (0 - Y - Y), Z ^ 3], by clear stands flag; by_lines [Points.projective], fun finite => ?_,
    _, _, _, rfl, fun same => ?_⟩
  rotate_left
  · subst same
    rw [show Z = 0 by cases negate <;> exact stands, Semiring.pow_succ, Semiring.mul_zero]
  obtain ⟨x, y, same⟩ : ∃ x y, P.signed negate = .affine x y := by
    obtain _ | _ := P
    · exact absurd rfl finite
    · cases negate <;> exact ⟨_, _, rfl⟩
  rw [same] at stands ⊢
  exact ⟨_, _, _, rfl, pow_ne_zero stands.1 3, by rw [stands.2.1, Semiring.mul_assoc, ← Semiring.pow_succ], stands.2.2⟩

theorem correction_yields (hP : P.Affine p) (odd : Bool) :
    ∃ r, Yields Points.correction.bind [] (p ++ [if odd then 1 else 0]) r ∧
      (if odd then .infinity else P.neg).Projective r := by
  obtain ⟨x, y, rfl, rfl⟩ := hP
  cases odd <;> simp only [Bool.false_eq_true, ↓reduceIte]
  · exact ⟨[x, -y, 1], by by_lines [Points.correction], _, _, _, rfl, Field.zero_ne_one.symm,
      (Semiring.mul_one _).symm, (Semiring.mul_one _).symm⟩
  · exact ⟨[0, 1, 0], by by_lines [Points.correction], _, _, _, rfl, Field.zero_ne_one.symm, rfl, rfl⟩

theorem third_yields (X Y Z : K) : Yields Points.third.bind [] [X, Y, Z] [Z] := Source.yields rfl rfl

theorem image_yields {x y β : K} (hP : (Point.affine x y).Jacobian p) (negate : Bool) :
    ∃ r, Yields Points.image.bind [β] (p ++ [if negate then 1 else 0]) r ∧
      ((Point.affine (β * x) y).signed negate).Jacobian r := by
  obtain ⟨Z, X, Y, rfl, unit, hX, hY⟩ := hP
  have stands : (Point.affine (β * x) y).IsJacobian (β * X) Y Z := ⟨unit, by rw [hX, Semiring.mul_assoc], hY⟩
  refine ⟨_, ?_, _, _, _, rfl, stands.signed negate⟩
  clear unit hX hY stands
  generalize (if negate then 1 else 0 : K) = c
  by_lines [Points.image]

variable [DecidableEq K]

/-- What the Jacobian formulas give: infinity, if either point is that or the two are equal. -/
def incomplete (E : Curve K) (P Q : Point K) : Point K :=
  if P = .infinity ∨ Q = .infinity ∨ P = Q then .infinity else E.add P Q

variable (two : (2 : K) ≠ 0) (onP : (weierstrass a b).Contains P)
include two onP

theorem double_yields {s : Source} (kind : a = 0 ∧ s = Points.doubleA0 ∨ a = -3 ∧ s = Points.doubleAm3)
    (hP : P.Jacobian p) : ∃ r, Yields s.bind [] p r ∧ ((weierstrass a b).add P P).Jacobian r := by
  obtain ⟨Z, X, Y, rfl, stands⟩ := hP
  obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ := kind
  · obtain ⟨_, _, _, yields, sum⟩ := jacobianDoubleA0_correct two P X Y Z onP stands
    exact ⟨_, grouped_yields yields rfl, _, _, _, rfl, sum⟩
  · obtain ⟨_, _, _, yields, sum⟩ := jacobianDoubleAm3_correct two P X Y Z onP stands
    exact ⟨_, grouped_yields yields rfl, _, _, _, rfl, sum⟩

variable (onQ : (weierstrass a b).Contains Q)
include onQ

private theorem sum_stands {X1 Y1 Z1 X2 Y2 Z2 : K} (hP : P.IsJacobian X1 Y1 Z1) (hQ : Q.IsJacobian X2 Y2 Z2) :
    let r := Jacobian.sum X1 Y1 Z1 X2 Y2 Z2
    ((weierstrass a b).incomplete P Q).IsJacobian r.1 r.2.1 r.2.2 := by
  have sum := Jacobian.sum_correct two onP onQ hP hQ
  simp only [incomplete, ← _root_.or_assoc] at sum ⊢
  split at sum
  · rw [if_pos (.inl ‹_›)]; exact sum
  split at sum
  · rw [if_pos (.inr ‹_›)]; exact sum.2.2
  · rw [if_neg (not_or.2 ⟨‹_›, ‹_›⟩)]; exact sum

theorem add_yields (hP : P.Jacobian p) (hQ : Q.Jacobian q) (negate : Bool) :
    ∃ r, Yields Points.add.bind [] (p ++ q ++ [if negate then 1 else 0]) r ∧
      ((weierstrass a b).incomplete P (Q.signed negate)).Jacobian r := by
  obtain ⟨⟨Z1, X1, Y1, rfl, first⟩, Z2, X2, Y2, rfl, second⟩ := And.intro hP hQ
  refine ⟨_, ?_, _, _, _, rfl, sum_stands two onP (onQ.signed negate) first (second.signed negate)⟩
  clear first second hP hQ onP onQ two
  generalize (if negate then 1 else 0 : K) = c
  refine Source.yields rfl ?_
  run_lines [Points.add, Jacobian.sum, Jacobian.finish]
  generalize Y2 + c * (0 - Y2 - Y2) = Y
  and_intros <;> grobner

theorem addAffine_yields (hP : P.Jacobian p) (hQ : Q.Affine q) (negate : Bool) :
    ∃ r, Yields Points.addAffine.bind [] (p ++ q ++ [if negate then 1 else 0]) r ∧
      ((weierstrass a b).incomplete P (Q.signed negate)).Jacobian r := by
  obtain ⟨⟨Z1, X1, Y1, rfl, first⟩, x, y, rfl, rfl⟩ := And.intro hP hQ
  refine ⟨_, ?_, _, _, _, rfl, sum_stands two onP (onQ.signed negate) first ((Point.isJacobian_one x y).signed negate)⟩
  clear first hP hQ onP onQ two
  generalize (if negate then 1 else 0 : K) = c
  refine Source.yields rfl ?_
  run_lines [Points.addAffine, Jacobian.sum, Jacobian.finish]
  generalize y + c * (0 - y - y) = Y
  and_intros <;> grobner

theorem addSameZ_yields {Z : K} (hP : P.JacobianAt Z p) (hQ : Q.JacobianAt Z q)
    (finite : (weierstrass a b).incomplete P Q ≠ .infinity) :
    ∃ r s Z, Yields Points.addSameZ.bind [] (p ++ q) (r ++ s) ∧
      ((weierstrass a b).incomplete P Q).JacobianAt Z r ∧ P.JacobianAt Z s := by
  obtain ⟨⟨X1, Y1, rfl, first⟩, X2, Y2, rfl, second⟩ := And.intro hP hQ
  clear hP hQ
  obtain _ | ⟨x1, y1⟩ := P
  · exact absurd (if_pos (.inl rfl)) finite
  obtain _ | ⟨x2, y2⟩ := Q
  · exact absurd (if_pos (.inr (.inl rfl))) finite
  have sum := sum_stands two onP onQ first (Point.isJacobian_one x2 y2)
  generalize (weierstrass a b).incomplete (.affine x1 y1) (.affine x2 y2) = R at sum finite ⊢
  obtain _ | _ := R
  · exact absurd rfl finite
  refine ⟨_, _, _, ?_, ⟨_, _, rfl, sum⟩, _, _, rfl, sum.1, rfl, rfl⟩
  obtain ⟨⟨-, rfl, rfl⟩, -, rfl, rfl⟩ := And.intro first second
  clear sum finite first second onP onQ two
  by_lines [Points.addSameZ, Jacobian.sum, Jacobian.finish]

theorem addComplete_yields {s : Source} (kind : a = 0 ∧ s = Points.addCompleteA0 ∨ a = -3 ∧ s = Points.addCompleteAm3)
    (elliptic : IsElliptic a b) (odd : ∀ R, (weierstrass a b).Contains R → ¬(weierstrass a b).HasOrderTwo R)
    (hP : P.Projective p) (hQ : Q.Projective q) :
    ∃ r, Yields s.bind [b] (p ++ q) r ∧ ((weierstrass a b).add P Q).Projective r := by
  obtain ⟨⟨X1, Y1, Z1, rfl, first⟩, X2, Y2, Z2, rfl, second⟩ := And.intro hP hQ
  have apart := odd _ (onP.add two Field.zero_ne_one.symm onQ.neg)
  obtain ⟨rfl, rfl⟩ | ⟨rfl, rfl⟩ := kind
  · obtain ⟨_, _, _, yields, -, sum⟩ := (completeA0_correct elliptic).1 P Q _ _ _ _ _ _ _ onP onQ first second rfl
    exact ⟨_, grouped_yields yields rfl, _, _, _, rfl, sum apart⟩
  · obtain ⟨_, _, _, yields, -, sum⟩ := (completeAm3_correct elliptic).1 P Q _ _ _ _ _ _ _ onP onQ first second rfl
    exact ⟨_, grouped_yields yields rfl, _, _, _, rfl, sum apart⟩

end Limbsmith.Curve
