import Limbsmith.Spec.LaneKernel
import Limbsmith.Spec.X86.Function
/-! # The three forms of the library's code

A buffer that is written overlaps no other, as Rust's references promise. -/
namespace Limbsmith.Crypto

inductive Code where
  | machine (image : X86.Image)
  | portable (kernel : Kernel)
  /-- Printed as NEON intrinsics. -/
  | lanes (kernel : LaneKernel)

def everyParam (c : Contract) : List Nat := List.range c.params.length

def sourceCall (c : Contract) : Call := { Kernel.call c with apart := everyParam c }

/-- As `Kernel.Meets`: the kernel is well-formed, it keeps the contract, and the addresses that it touches are public. -/
def SourceMeets (meaning : Option (List Stmt)) (c : Contract) : Prop :=
  ∃ (stmts : List Stmt) (trace : Placement → List Event), meaning = some stmts ∧
    ∀ place s, (sourceCall c).Starts c place s →
      ∃ s', runAll stmts s = some s' ∧ (sourceCall c).Ends c place s s' ∧ s'.trace = trace place

def Code.Meets (c : Contract) : Code → Prop
  | .machine image => X86.Meets { image with apart := everyParam c } c
  | .portable kernel => SourceMeets (kernel.meaning c) c
  | .lanes kernel => SourceMeets kernel.meaning c

end Limbsmith.Crypto
