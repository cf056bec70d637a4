import Limbsmith.Check.Crypto.Big
import Limbsmith.Wire.Proofs
/-! The names that Rust has for these tasks, and the way to their certificates. -/
namespace Limbsmith.Crypto.Big
open Wire

def Task.named : String → List Nat → Option Task
  | "mul_add", [] => some .mulAdd
  | "reduce", [] => some .reduce
  | "diagonal", [] => some .diagonal
  | "add_scaled", [] => some (.scaled false)
  | "sub_scaled", [] => some (.scaled true)
  | "newton", [] => some .newton
  | "mul", [words] => some (.product words false)
  | "square", [words] => some (.product words true)
  | "mul", [words, vectors, lanes] => some (.vectorProduct ⟨words, vectors, lanes⟩ false)
  | "square", [words, vectors, lanes] => some (.vectorProduct ⟨words, vectors, lanes⟩ true)
  | "split", [words, vectors, lanes] => some (.split ⟨words, vectors, lanes⟩)
  | "join", [words, vectors, lanes] => some (.join ⟨words, vectors, lanes⟩)
  | _, _ => none

/-! A mistake in the rest can only make a check fail. -/

def readEvidence : Reader Evidence := read

/-- Tells the search for a certificate what the problem is. -/
def assist (task : Task) (n : Nat) (code : Code) : Reader (Except String ByteArray) :=
  return (task.problem n code (← read)).map (.empty << ·)

end Limbsmith.Crypto.Big
