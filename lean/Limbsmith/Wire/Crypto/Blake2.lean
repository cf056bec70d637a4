import Limbsmith.Spec.Crypto.Tasks.Blake2
/-! The names that Rust has for these tasks. -/
namespace Limbsmith.Crypto.Blake2

/-- The numbers are the bits of a word, and the streams. -/
def Task.named : String → List Nat → Option Task
  | "compress", [32, streams + 1] => some (.compressS (streams + 1))
  | "compress", [64, streams + 1] => some (.compressB (streams + 1))
  | _, _ => none

end Limbsmith.Crypto.Blake2
