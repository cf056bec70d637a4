import Limbsmith.Spec.Crypto.Tasks.Blake2
/-! The names that Rust has for these tasks. -/
namespace Limbsmith.Crypto.Blake2

def Task.named : String → List Nat → Option Task := fun _ _ => none

end Limbsmith.Crypto.Blake2
