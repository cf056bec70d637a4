import Limbsmith.Spec.Crypto.Tasks.Sha2
/-! The names that Rust has for these tasks. -/
namespace Limbsmith.Crypto.Sha2

/-- The numbers are the bits of a word, and the streams. -/
def Task.named : String → List Nat → Option Task
  | "compress", [32, streams + 1] => some (.compress256 (streams + 1))
  | "compress", [64, streams + 1] => some (.compress512 (streams + 1))
  | _, _ => none

end Limbsmith.Crypto.Sha2
