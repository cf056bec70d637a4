import Limbsmith.Check.Bitwise
import Limbsmith.Spec.Crypto.Tasks.ChaCha20
/-! ChaCha20 as a circuit. Each definition mirrors the one of its name in the specification. -/
namespace Limbsmith.Crypto.ChaCha20
open Bitwise

namespace Circuit

def line (a b d n : Nat) : Circuit :=
  let sum := Word.var a + .var b
  .words (((Word.vars 0 16).set a sum).set d ((Word.var d ^^^ sum).rotateLeft n))

def quarterRound (a b c d : Nat) : Circuit :=
  .named s!"the quarter round on {a}, {b}, {c} and {d}" <|
    (line a b d 16).seq <| (line c d b 12).seq <| (line a b d 8).seq (line c d b 7)

def doubleRound : Circuit :=
  (quarterRound 0 4 8 12).seq <| (quarterRound 1 5 9 13).seq <| (quarterRound 2 6 10 14).seq <|
    (quarterRound 3 7 11 15).seq <| (quarterRound 0 5 10 15).seq <| (quarterRound 1 6 11 12).seq <|
    (quarterRound 2 7 8 13).seq (quarterRound 3 4 9 14)

/-- Gives each byte in a word of its own. -/
def block : Circuit :=
  (Circuit.both (.steps "double round" 10 fun _ => doubleRound) .same).seq <|
    (Circuit.words (List.zipWith (· + ·) (Word.vars 0 16) (Word.vars 16 16))).seq <|
    .words ((Word.vars 0 16).flatMap (Word.bytes 4))

def next : Circuit := .words ((Word.vars 0 16).set 12 (.var 12 + .const 1))

/-- The state after `i` blocks. -/
def state (i : Nat) : Circuit := (Circuit.words (Word.cells 0 0 16)).seq (.steps "increment" i fun _ => next)

def data (n : Nat) : Circuit := .each "block" n fun i =>
  (state i).seq <| block.seq <| .words (List.zipWith (·.lowByte ^^^ ·) (Word.cells 1 (64 * i) 64) (Word.vars 0 64))

end Circuit

def Task.check (task : Task) (n : Nat) (code : Code) (_ : Hints) : Except String Unit :=
  Bitwise.check code (task.job.contract n) 32 [(0, Circuit.state n), (1, Circuit.data n)]

end Limbsmith.Crypto.ChaCha20
