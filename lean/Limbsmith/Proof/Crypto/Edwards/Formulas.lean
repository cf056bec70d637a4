import Limbsmith.Check.Crypto.Edwards.Formulas
import Limbsmith.Proof.Shipped.Source
import Limbsmith.Theory.Curves.EdwardsGroup
/-! The formulas on completed points follow the group's law. -/
namespace Limbsmith.Edwards.Complete
open Lean.Grind Shipped Formula.Family
open Curve (mul_ne_zero pow_ne_zero)
variable {K : Type} [Field K] {C : Complete K} {P Q : C.Point} {p q : List K}

def Point.IsCompleted (P : C.Point) (p : List K) : Prop := ∃ f g, f ≠ 0 ∧ g ≠ 0 ∧ p = [P.x * g, f, g, P.y * f]

/-- `z` is twice `half`. -/
def Point.addend (P : C.Point) (half : K) : List K :=
  [(P.y + P.x) * half, (P.y - P.x) * half, 2 * C.d * P.x * P.y * half]

def Point.IsAddend (P : C.Point) (q : List K) : Prop := ∃ half, half ≠ 0 ∧ q = P.addend half ++ [2 * half]

def Point.IsStored (P : C.Point) (q : List K) : Prop := ∃ half, 2 * half = 1 ∧ q = P.addend half

def Point.affine (P : C.Point) : List K := [P.x, P.y, C.d * P.x * P.y]

private theorem isCompleted_add {a k : K} (is : C.a = a) (P Q : C.Point) (unit : k ≠ 0) :
    (P + Q).IsCompleted [k * (P.x * Q.y + P.y * Q.x), k * (1 - C.d * P.x * Q.x * P.y * Q.y),
      k * (1 + C.d * P.x * Q.x * P.y * Q.y), k * (P.y * Q.y - a * P.x * Q.x)] := by
  subst is
  obtain ⟨hg, hf, hx, hy⟩ := P.add_spec Q
  refine ⟨_, _, mul_ne_zero unit hf, mul_ne_zero unit hg, ?_⟩
  rw [← hx, ← hy, CommSemiring.mul_left_comm k, CommSemiring.mul_left_comm k]

theorem double_yields (twisted : C.a = -1) (hP : P.IsCompleted p) : ∃ r, Yields Completed.double.bind [] p r ∧ (P + P).IsCompleted r := by
  obtain ⟨f, g, hf, hg, rfl⟩ := hP
  refine ⟨_, ?_, isCompleted_add twisted P P (pow_ne_zero (mul_ne_zero hf hg) 2)⟩
  have on : C.d * P.x * P.x * P.y * P.y = P.y ^ 2 - P.x ^ 2 - 1 := by
    have := P.on; simp only [Contains, twisted] at this; clear hf hg twisted; grobner
  rw [on]
  clear hf hg on twisted
  by_lines [Completed.double]

theorem add_yields (twisted : C.a = -1) (hP : P.IsCompleted p) (hQ : Q.IsAddend q) (negate : Bool) :
    ∃ r, Yields Completed.add.bind [] (p ++ q ++ [if negate then 1 else 0]) r ∧
      (P + if negate then -Q else Q).IsCompleted r := by
  obtain ⟨f, g, hf, hg, rfl⟩ := hP
  obtain ⟨half, unit, rfl⟩ := hQ
  refine ⟨_, ?_, isCompleted_add twisted P _ (mul_ne_zero (mul_ne_zero hf hg) (mul_ne_zero C.two unit))⟩
  clear hf hg unit twisted
  cases negate <;> by_lines [Completed.add, Point.addend, Bool.false_eq_true, ↓reduceIte, Point.x_neg, Point.y_neg]

theorem addStored_yields (twisted : C.a = -1) (hP : P.IsCompleted p) (hQ : Q.IsStored q) (negate : Bool) :
    ∃ r, Yields Completed.addStored.bind [] (p ++ q ++ [if negate then 1 else 0]) r ∧
      (P + if negate then -Q else Q).IsCompleted r := by
  obtain ⟨f, g, hf, hg, rfl⟩ := hP
  obtain ⟨half, one, rfl⟩ := hQ
  refine ⟨_, ?_, isCompleted_add twisted P _ (mul_ne_zero hf hg)⟩
  clear hf hg twisted
  cases negate <;> by_lines [Completed.addStored, Point.addend, Bool.false_eq_true, ↓reduceIte, Point.x_neg, Point.y_neg]

theorem addend_yields (hP : P.IsCompleted p) : ∃ q, Yields Completed.addend.bind [C.d] p q ∧ P.IsAddend q := by
  obtain ⟨f, g, hf, hg, rfl⟩ := hP
  refine ⟨_, ?_, _, mul_ne_zero hf hg, rfl⟩
  clear hf hg
  by_lines [Completed.addend, Point.addend]

theorem untwisted_double_yields (untwisted : C.a = 1) (hP : P.IsCompleted p) :
    ∃ r, Yields Untwisted.double.bind [] p r ∧ (P + P).IsCompleted r := by
  obtain ⟨f, g, hf, hg, rfl⟩ := hP
  refine ⟨_, ?_, isCompleted_add untwisted P P (pow_ne_zero (mul_ne_zero hf hg) 2)⟩
  have on : C.d * P.x * P.x * P.y * P.y = P.y ^ 2 + P.x ^ 2 - 1 := by
    have := P.on; simp only [Contains, untwisted] at this; clear hf hg untwisted; grobner
  rw [on]
  clear hf hg on untwisted
  by_lines [Untwisted.double]

theorem untwisted_addStored_yields (untwisted : C.a = 1) (hP : P.IsCompleted p) (hQ : q = Q.affine) (negate : Bool) :
    ∃ r, Yields Untwisted.addStored.bind [] (p ++ q ++ [if negate then 1 else 0]) r ∧
      (P + if negate then -Q else Q).IsCompleted r := by
  obtain ⟨f, g, hf, hg, rfl⟩ := hP
  subst hQ
  refine ⟨_, ?_, isCompleted_add untwisted P _ (mul_ne_zero hf hg)⟩
  clear hf hg untwisted
  cases negate <;> by_lines [Untwisted.addStored, Point.affine, Bool.false_eq_true, ↓reduceIte, Point.x_neg, Point.y_neg]

end Limbsmith.Edwards.Complete
