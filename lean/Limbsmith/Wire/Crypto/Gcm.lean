import Limbsmith.Spec.Crypto.Tasks.Gcm
/-! The names that Rust has for these tasks. -/
namespace Limbsmith.Crypto.Gcm

/-- The numbers are the bytes of AES's key, and the powers in GHASH's table. -/
def Task.named (name : String) : List Nat → Option Task
  | [keyBytes, powers] =>
    if name ∈ ["seal", "open"] ∧ keyBytes ∈ [16, 32] then some ⟨name = "seal", ⟨keyBytes, .plain⟩, ⟨powers, false⟩⟩ else none
  | _ => none

end Limbsmith.Crypto.Gcm
