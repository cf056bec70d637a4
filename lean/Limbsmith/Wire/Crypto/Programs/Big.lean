import Limbsmith.Check.Crypto.Programs.Big
import Limbsmith.Wire.Formula
/-! The names that Rust has for these programs. -/
namespace Limbsmith.Crypto.Program.Big
open Wire

/-- `variant` tells whether it subtracts, squares or reveals. -/
def Goal.named (variant : Bool) : String → List Nat → Option Goal
  | "bit", [] => some .bit
  | "row", [] => some .row
  | "multiply", [] => some .multiply
  | "square", [] => some .square
  | "scaled", [] => some (.scaled variant)
  | "subtract", [] => some .subtract
  | "reduce", [] => some .reduce
  | "any_product", [] => some (.anyProduct variant)
  | "product", [] => some (.product .words variant)
  | "setup", [] => some .setup
  | "digits", [] => some .digits
  | "windows", [] => some (.windows .words variant)
  | "power", [] => some (.power variant)
  | "product", [words, vectors, lanes] => some (.product (.vectors ⟨words, vectors, lanes⟩) variant)
  | "windows", [words, vectors, lanes] => some (.windows (.vectors ⟨words, vectors, lanes⟩) variant)
  | "split", [words, vectors, lanes] => some (.split ⟨words, vectors, lanes⟩)
  | "join", [words, vectors, lanes] => some (.join ⟨words, vectors, lanes⟩)
  | "power", [words, vectors, lanes] => some (.vectorPower ⟨words, vectors, lanes⟩ variant)
  | _, _ => none

instance : Read Goal where
  read := do
    let some name := String.fromUTF8? (← read) | failure
    let (variant, sizes) ← (read : Reader (Bool × List Nat))
    guard (sizes.all (· ≤ 256))
    Goal.named variant name sizes

end Limbsmith.Crypto.Program.Big
