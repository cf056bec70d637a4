import Limbsmith.Check.Crypto.Programs.Edwards
import Limbsmith.Wire.Formula
/-! The numbers that Rust has for the goals on edwards25519. -/
namespace Limbsmith.Crypto.Program.Edwards
open Wire

instance : Read Goal where
  read := do match (← read : Nat) with
    | 0 => return .base (← read)
    | 1 => return .x25519 (← read)
    | 2 => return .combination (← read)
    | _ => failure

end Limbsmith.Crypto.Program.Edwards
