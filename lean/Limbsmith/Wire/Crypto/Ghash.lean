import Limbsmith.Spec.Crypto.Tasks.Ghash
/-! The names that Rust has for these tasks. -/
namespace Limbsmith.Crypto.Ghash

def Task.named : String → List Nat → Option Task := fun _ _ => none

end Limbsmith.Crypto.Ghash
