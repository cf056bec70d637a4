import Limbsmith.Spec.Crypto.Program.Callee
import Limbsmith.Spec.Crypto.Weierstrass
/-! # Multiplication by a constant, on a curve `y² = x³ + b`

It clears the cofactor of BLS12-381. The curve's order need not be prime, and `b` may be any element. -/
namespace Limbsmith.Crypto.Program.Cofactor
open Lean.Grind Curve
attribute [local instance] Ring.intCast

/-- The coordinates are those of `n·P`, or else `P` has an order of at most `n` and they are those of infinity. -/
def IsProduct {K : Type} [Field K] [DecidableEq K] (E : Curve K) (P : Point K) (n : Nat) (X Y Z : K) : Prop :=
  (E.multiple P n).IsJacobian X Y Z ∨ Z = 0 ∧ ∃ k, 0 < k ∧ k ≤ n ∧ E.multiple P k = .infinity

def IsAssociative {K : Type} [Field K] [DecidableEq K] (E : Curve K) : Prop :=
  ∀ {P Q R : Point K}, E.Contains P → E.Contains Q → E.Contains R → E.add (E.add P Q) R = E.add P (E.add Q R)

/-- `x`, `y` and `z` are valid, and are the product of `n` and any point that `x1`, `y1` and `z1` stand for. -/
def Scales (F : Layout) (n : Nat) (x y z x1 y1 z1 : List Int) : Prop :=
  F.Valid x ∧ F.Valid y ∧ F.Valid z ∧
    ∀ (K : Type) [Field K] [DecidableEq K] (b : K) (P : Point K), IsIntegersModulo K F.prime → IsAssociative (weierstrass 0 b) →
      (weierstrass 0 b).Contains P → P.IsJacobian (F.value x1) (F.value y1) (F.value z1) →
        IsProduct (weierstrass 0 b) P n (F.value x) (F.value y) (F.value z)

structure Goal where
  F : Layout
  multiplier : Nat
  deriving DecidableEq

def Goal.contract (goal : Goal) : Contract :=
  let element := Param.buffer goal.F.wordBytes goal.F.limbs.length
  { params := [element .output, element .output, element .output, element .input, element .input, element .input]
    returns := false
    pre := fun x => goal.F.Valid (x 3) ∧ goal.F.Valid (x 4) ∧ goal.F.Valid (x 5)
    post := fun x y _ => Scales goal.F goal.multiplier (y 0) (y 1) (y 2) (x 3) (x 4) (x 5) }

instance : Callable Goal where
  interface goal := { contract := fun _ => goal.contract }

def Goal.wording (goal : Goal) : Wording where
  summary := s!"Writes {goal.multiplier} times a point of a curve y^2 = x^3 + b, in Jacobian coordinates. " ++
    "If the point's order is at most that number, it may write infinity instead."
  hypothesis := "addition on the curve is associative"

end Limbsmith.Crypto.Program.Cofactor
