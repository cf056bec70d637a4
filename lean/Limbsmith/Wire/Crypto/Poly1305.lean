import Limbsmith.Check.Crypto.Poly1305
import Limbsmith.Wire.Formula
/-! The names that Rust has for these tasks, and the way to their certificates. -/
namespace Limbsmith.Crypto.Poly1305
open Wire

def Task.named : String → List Nat → Option Task
  | "start", [] => some .start
  | "blocks", [] => some .blocks
  | "last", [] => some .last
  | "finish", [] => some .finish
  | name, [count, splits, radix, powers] => do
    guard (0 < count ∧ count ≤ 16 ∧ splits ≤ 1 ∧ 16 ≤ radix ∧ radix ≤ 64 ∧ powers ≤ 32)
    let task ← [("prepare", Task.prepare), ("enter", .enter), ("update", .update), ("leave", .leave)].lookup name
    task ⟨count, splits = 1, radix, powers⟩
  | _, _ => none

/-! A mistake in the rest can only make a check fail. -/

def readEvidence : Reader Evidence := read

/-- Takes places in the code, and finds their nodes. -/
def locate (c : Contract) (claim : Claim) : Code → Reader (Except String (List Found))
  | .machine image => return locateInImage { image with apart := everyParam c } c claim (← read)
  | .portable kernel => return locateInKernel kernel c claim (← read)
  | .lanes kernel => do
    let words : List (Nat × Nat × Nat) ← read
    return locateInStatements (sourceCall c) claim kernel.meaning (words.map fun (round, step, index) => kernel.word round step index)

/-- Answers what the search for certificates asks: where the cuts are, or what the problem is. -/
def assist (task : Task) (n : Nat) (code : Code) : Reader (Except String ByteArray) := do
  if (← read : Bool) then return (task.problem n code (← read)).map (.empty << ·)
  else return (← locate (task.job.contract n) ((task.sheet n).claim ⟨[], []⟩) code).map (.empty << ·)

end Limbsmith.Crypto.Poly1305
