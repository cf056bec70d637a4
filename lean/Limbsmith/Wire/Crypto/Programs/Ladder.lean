import Limbsmith.Check.Crypto.Programs.Ladder
import Limbsmith.Wire.Formula
/-! Reads the goals of `crates/crypto-gen/src/x25519.rs`. -/
namespace Limbsmith.Crypto.Program.Ladder
open Wire

instance : Read Plan := ⟨pure ()⟩

instance : Read Name := ⟨do return if (← read : Bool) then .x448 else .x25519⟩

instance : Read Goal where
  read := do match (← read : Nat) with
    | 0 => return .rounds (← read) ⟨← read, ← read, ← read⟩
    | 1 => return .function (← read) (← read)
    | _ => failure

end Limbsmith.Crypto.Program.Ladder
