import Limbsmith.Spec.Crypto.Tasks.ChaCha20
/-! The names that Rust has for these tasks. -/
namespace Limbsmith.Crypto.ChaCha20

def Task.named : String → List Nat → Option Task
  | "xor", [] => some .xor
  | _, _ => none

end Limbsmith.Crypto.ChaCha20
