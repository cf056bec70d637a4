import Limbsmith.Spec.Crypto.Program.Callee
import Limbsmith.Spec.Crypto.Weierstrass
/-! # The contracts of multiplications on Weierstrass curves -/
namespace Limbsmith.Crypto.Program.Weierstrass
open Lean.Grind Limbsmith.Weierstrass Curve
attribute [local instance] Ring.intCast

/-- The integers modulo the curve's prime, and the hypothesis that the curve is a group over them. -/
structure Model (D : Domain) where
  K : Type
  [field : Field K]
  [decidable : DecidableEq K]
  ring : IsIntegersModulo K D.p
  laws : (D.curve K).IsGroupOfOrder D.n

attribute [instance] Model.field Model.decidable

/-- There is a model, and the claim holds in it. All models are isomorphic, so one is picked for all claims. -/
def Within (D : Domain) (claim : Model D → Prop) : Prop := ∃ h : Nonempty (Model D), claim (Classical.choice h)

/-- The limbs of one of several elements. -/
def coordinate (F : Layout) (cells : List Int) (i : Nat) : List Int :=
  (List.range F.limbs.length).map fun j => cells.getD (i * F.limbs.length + j) 0

variable {K : Type} [Field K] (F : Layout)

def IsElement (limbs : List Int) (x : K) : Prop := F.Valid limbs ∧ F.value limbs = x

def Stands (cells : List Int) (xs : List K) : Prop := ∀ i (_ : i < xs.length), IsElement F (coordinate F cells i) xs[i]

def affineOf (K : Type) [Field K] (cells : List Int) : Point K :=
  .affine (F.value (coordinate F cells 0)) (F.value (coordinate F cells 1))

/-- The cells are two valid elements, the coordinates of a point on the curve. -/
def IsPoint (E : Curve K) (cells : List Int) : Prop :=
  F.Valid (coordinate F cells 0) ∧ F.Valid (coordinate F cells 1) ∧ E.Contains (affineOf F K cells)

def IsProjective (cells : List Int) (P : Point K) : Prop := ∃ X Y Z, Stands F cells [X, Y, Z] ∧ P.IsProjective X Y Z

def HasEndomorphism [DecidableEq K] (E : Curve K) : Prop :=
  ∀ x y, E.Contains (.affine x y) → E.multiple (.affine x y) lambda = .affine (beta * x) y

/-- The bits in each half of a scalar that the endomorphism splits. -/
def halfBits : Nat := 130

/-- `k ≡ ±(k1 ± lambda·k2)`, for odd halves. A sign is 1 for minus. -/
def IsSplit (n : Nat) (k : Int) (first second signs : List Int) : Prop :=
  let (k1, k2) := (Words.number first, Words.number second)
  k1 % 2 = 1 ∧ k2 % 2 = 1 ∧ k1 < 2 ^ halfBits ∧ k2 < 2 ^ halfBits ∧
    ∃ outer inner : Bool, signs = [if outer then 1 else 0, if inner then 1 else 0] ∧
      (if outer then -1 else 1) * (k1 + (if inner then -1 else 1) * lambda * k2) % n = k % n

inductive Kind where
  | multiply (vartime : Bool) | multiplyGenerator (vartime : Bool) | combine | combineSplit
  deriving DecidableEq

structure Goal where
  D : Domain
  F : Layout
  kind : Kind
  deriving DecidableEq

def scalarWords (D : Domain) : Nat := D.n.log2 / 64 + 1

def Goal.contract : Goal → Contract := fun ⟨D, F, kind⟩ =>
  let out := Param.buffer F.wordBytes (3 * F.limbs.length) .output
  let affine := Param.buffer F.wordBytes (2 * F.limbs.length) .input
  let scalar := Param.buffer 8 (scalarWords D) .input
  let isScalar (k : List Int) : Prop := Words.number k < D.n
  let ofPoint (M : Model D) (k P : List Int) := (D.curve M.K).multiple (affineOf F M.K P) (Words.number k).toNat
  let ofGenerator (M : Model D) (k : List Int) := (D.curve M.K).multiple (point M.K D.generator) (Words.number k).toNat
  let isSum (x y : Values) (_ : Int) : Prop :=
    Within D fun M => IsProjective F (y 0) ((D.curve M.K).add (ofGenerator M (x 1)) (ofPoint M (x 2) (x 3)))
  match kind with
  | .multiply _ =>
    { params := [out, scalar, affine], returns := false
      pre := fun x => isScalar (x 1) ∧ Within D fun M => IsPoint F (D.curve M.K) (x 2)
      post := fun x y _ => Within D fun M => IsProjective F (y 0) (ofPoint M (x 1) (x 2)) }
  | .multiplyGenerator _ =>
    { params := [out, scalar], returns := false
      pre := fun x => isScalar (x 1) ∧ Nonempty (Model D)
      post := fun x y _ => Within D fun M => IsProjective F (y 0) (ofGenerator M (x 1)) }
  | .combine =>
    { params := [out, scalar, scalar, affine], returns := false, post := isSum
      pre := fun x => isScalar (x 1) ∧ isScalar (x 2) ∧ Within D fun M => IsPoint F (D.curve M.K) (x 3) }
  | .combineSplit =>
    { params := [out, scalar, scalar, affine, .buffer 8 3 .input, .buffer 8 3 .input, .buffer 8 2 .input]
      returns := false, post := isSum
      pre := fun x => isScalar (x 1) ∧ isScalar (x 2) ∧ IsSplit D.n (Words.number (x 2)) (x 4) (x 5) (x 6) ∧
        Within D fun M => IsPoint F (D.curve M.K) (x 3) ∧ HasEndomorphism (D.curve M.K) }

def Kind.reveals : Kind → Bool
  | .multiply vartime | .multiplyGenerator vartime => vartime
  | .combine | .combineSplit => true

instance : Callable Goal where
  interface goal := { contract := fun _ => goal.contract, reveals := goal.kind.reveals }

def Goal.wording (goal : Goal) : Wording :=
  let laws := s!"addition on {goal.D.name} is associative and its finite points have the order n"
  let sum := "`u1` times the generator, plus `u2` times `point`"
  let summary (result : String) : String :=
    s!"Writes {result}, in projective coordinates. Scalars are below the order n of {goal.D.name}, and an affine point is on that curve."
  match goal.kind with
  | .multiply _ => ⟨summary "`scalar` times `point`", laws⟩
  | .multiplyGenerator _ => ⟨summary "`scalar` times the generator", laws⟩
  | .combine => ⟨summary sum, laws⟩
  | .combineSplit =>
    ⟨summary sum ++ s!" Modulo n, `u2` is the sum of `first` and lambda times `second`, which are odd and below 2^{halfBits}. " ++
      "`negations` says whether that sum, and its second term, are negated.",
      laws ++ ", and lambda*(x, y) is (beta*x, y)"⟩

end Limbsmith.Crypto.Program.Weierstrass
