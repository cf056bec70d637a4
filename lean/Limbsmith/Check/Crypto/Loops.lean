import Limbsmith.Spec.Crypto.Job
namespace Limbsmith.Crypto

def Iteration.checkLoops (it : Iteration) (sizes : List Nat) : Except String Unit :=
  if it.streams = 0 then .error "the task has no message"
  else if sizes.getLast? ≠ some 1 ∨ 0 ∈ sizes then .error "the last kernel must take one block, and each at least one"
  else .ok ()

end Limbsmith.Crypto
