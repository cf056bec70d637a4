import Limbsmith.Spec.Crypto.Tasks.Words
/-! The names that Rust has for these tasks. -/
namespace Limbsmith.Crypto.Words

def Task.named : String → List Nat → Option Task
  | "lookup", [entries, size, first, keeps] => some (.lookup entries size first (keeps = 1))
  | "digits", [words, window, count] => some (.digits words window count)
  | "signed_digits", [words, window, count] => some (.signedDigits words window count)
  | "odd_digits", [words, window, count] => some (.oddDigits words window count)
  | "bit_changes", [words, low, high] => some (.bitChanges words low high)
  | "low_bits", [bytes, bits] => some (.lowBits bytes bits)
  | _, _ => none

end Limbsmith.Crypto.Words
