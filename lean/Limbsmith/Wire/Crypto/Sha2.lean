import Limbsmith.Spec.Crypto.Tasks.Sha2
/-! The names that Rust has for these tasks. -/
namespace Limbsmith.Crypto.Sha2

def Task.named : String → List Nat → Option Task := fun _ _ => none

end Limbsmith.Crypto.Sha2
