import Limbsmith.Spec.Crypto.Tasks.Aes
/-! The names that Rust has for these tasks. -/
namespace Limbsmith.Crypto.Aes

/-- The bytes of a key, and the copies of each round key. -/
def Variant.named : List Nat → Option Variant
  | [keyBytes, copies] => do
    guard (keyBytes ∈ [16, 24, 32])
    return ⟨keyBytes, ← [Layout.plain, .sliced].find? (·.copies = copies)⟩
  | _ => none

def Task.named : String → List Nat → Option Task
  | "expand", numbers => .expand <$> Variant.named numbers
  | "ctr", numbers => .ctr <$> Variant.named numbers
  | _, _ => none

end Limbsmith.Crypto.Aes
