import Limbsmith.Spec.Crypto.Tasks.Ghash
/-! The names that Rust has for these tasks. -/
namespace Limbsmith.Crypto.Ghash

/-- The number of powers, and 1 for a sparse table. -/
def Table.named : List Nat → Option Table
  | [powers, 0] => some ⟨powers, false⟩
  | [powers, 1] => some ⟨powers, true⟩
  | _ => none

def Task.named : String → List Nat → Option Task
  | "prepare", numbers => .prepare <$> Table.named numbers
  | "update", numbers => .update <$> Table.named numbers
  | _, _ => none

end Limbsmith.Crypto.Ghash
