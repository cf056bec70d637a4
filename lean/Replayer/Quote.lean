import Lean.Elab.Deriving.ToExpr
import Limbsmith.Check
import Limbsmith.Check.Formula
import Limbsmith.Check.Primality
/-! Turns the checker's values into terms. Numbers become bare literals, which the kernel has no need to unfold. -/
namespace Replayer
open Lean (ToExpr toExpr mkApp mkApp3 mkApp4 mkConst mkRawNatLit)
open Limbsmith

instance (priority := high) : ToExpr Nat := ⟨mkRawNatLit, mkConst ``Nat⟩

instance (priority := high) : ToExpr Int where
  toTypeExpr := mkConst ``Int
  toExpr
    | .ofNat n => mkApp (mkConst ``Int.ofNat) (toExpr n)
    | .negSucc n => mkApp (mkConst ``Int.negSucc) (toExpr n)

/-- Lean takes the types of one `deriving` command to be mutual. -/
local macro "derive_each" types:ident+ : command =>
  return ⟨Lean.mkNullNode (← types.mapM fun type => `(deriving instance ToExpr for $type:ident))⟩

derive_each AesStep Primitive Loc Limbsmith.Expr Stmt Region ByteOrder Operation Usage
derive_each Trie Node Graph Property Limbsmith.Condition Problem
derive_each Linear Placed Blame Doubt Symbol Known Cell Lifted X86.Walk
derive_each Reason BitField Rule Step Certificate Fact Knowledge
derive_each Limb Formula.Relation Formula.Cut Formula.Cuts

instance quotePrimalityStep : ToExpr Primality.Step where
  toTypeExpr := mkConst ``Primality.Step
  toExpr step :=
    let discriminant := toExpr step.discriminant
    let witness := mkApp3 (mkConst ``Quadratic.mk) discriminant (toExpr step.witness.re) (toExpr step.witness.im)
    mkApp4 (mkConst ``Primality.Step.mk) (toExpr step.number) discriminant witness (toExpr step.factors)

end Replayer
