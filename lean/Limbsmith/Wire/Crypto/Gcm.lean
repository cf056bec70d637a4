import Limbsmith.Spec.Crypto.Tasks.Gcm
/-! The names that Rust has for these tasks. -/
namespace Limbsmith.Crypto.Gcm

def Task.named : String → List Nat → Option Task := fun _ _ => none

end Limbsmith.Crypto.Gcm
