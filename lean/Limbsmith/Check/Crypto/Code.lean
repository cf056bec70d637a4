import Limbsmith.Check.X86
import Limbsmith.Spec.Crypto.Code
/-! Lifts any form of the library's code. -/
namespace Limbsmith.Crypto

/-- Whatever a search found that helps a check. No theorem assumes anything of it. -/
abbrev Hints := List (List Nat)

def sourceProblem (meaning : Option (List Stmt)) (c : Contract) (claim : Claim) : Except String Problem :=
  Except.mapError Obstacle.message do
    let some stmts := meaning | refuse .other "the kernel is ill-formed"
    let (hypotheses, σ) ← (sourceCall c).start claim {} [] []
    let σ ← liftAll (sourceCall c) stmts σ
    if σ.known.depth ≠ 0 then refuse .fault "a kernel has no stack"
    else (sourceCall c).finish claim c.returns hypotheses σ

def Code.problem (code : Code) (c : Contract) (claim : Claim) : Except String Problem :=
  match code with
  | .machine image => X86.Image.problem { image with apart := everyParam c } c claim
  | .portable kernel => sourceProblem (kernel.meaning c) c claim
  | .lanes kernel => sourceProblem kernel.meaning c claim

end Limbsmith.Crypto
