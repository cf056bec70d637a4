import Limbsmith.Check.Claim
import Limbsmith.Spec.Kernel
/-! Lifts a portable kernel. -/
namespace Limbsmith

def Kernel.problem (k : Kernel) (c : Contract) (claim : Claim) : Except String Problem := do
  let some stmts := k.meaning c | .error "the kernel is ill-formed"
  let (hypotheses, σ) ← (Kernel.call c).start claim [] []
  (Kernel.call c).finish claim c.returns hypotheses (← liftAll (Kernel.call c) stmts σ)

end Limbsmith
