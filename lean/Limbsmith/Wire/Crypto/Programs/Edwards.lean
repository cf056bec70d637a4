import Limbsmith.Check.Crypto.Programs.Edwards
import Limbsmith.Wire.Formula
/-! The numbers that Rust has for the goals on Edwards curves. -/
namespace Limbsmith.Crypto.Program.Edwards
open Wire

instance : Read Goal where
  read := do match (← read : Nat) with
    | 0 => return .base (← read)
    | 1 => return .x25519 (← read)
    | 2 => return .combination (← read)
    | 3 => return .x448 (← read)
    | _ => failure

end Limbsmith.Crypto.Program.Edwards
