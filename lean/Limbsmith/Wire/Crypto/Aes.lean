import Limbsmith.Spec.Crypto.Tasks.Aes
/-! The names that Rust has for these tasks. -/
namespace Limbsmith.Crypto.Aes

def Task.named : String → List Nat → Option Task := fun _ _ => none

end Limbsmith.Crypto.Aes
