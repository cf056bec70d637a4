import Limbsmith.Check.Crypto.Streams
import Limbsmith.Spec.Crypto.Tasks.Blake2
/-! BLAKE2 as a circuit, definition by definition. The parts of a round take the work vector and then the message. -/
namespace Limbsmith.Crypto.Blake2
open Bitwise
variable {w : Nat} (family : Family w)

namespace Circuits

def assign (place : Nat) (value : Word) : Circuit := .words ((Word.vars 0 32).set place value)

/-- `x` is the number of a word of the message. -/
def halfMix (a b c d r s x : Nat) : Circuit :=
  .seq (assign a (.var a + .var b + .var (16 + x))) <| .seq (assign d ((Word.var d ^^^ .var a).rotateRight r)) <|
    .seq (assign c (.var c + .var d)) (assign b ((Word.var b ^^^ .var c).rotateRight s))

def mix (a b c d x y : Nat) : Circuit := .seq (halfMix a b c d family.r1 family.r2 x) (halfMix a b c d family.r3 family.r4 y)

def round (i : Nat) : Circuit :=
  let x (j : Nat) := (sigma.getD (i % 10) []).getD j 0
  .seq (mix family 0 4 8 12 (x 0) (x 1)) <| .seq (mix family 1 5 9 13 (x 2) (x 3)) <|
    .seq (mix family 2 6 10 14 (x 4) (x 5)) <| .seq (mix family 3 7 11 15 (x 6) (x 7)) <|
    .seq (mix family 0 5 10 15 (x 8) (x 9)) <| .seq (mix family 1 6 11 12 (x 10) (x 11)) <|
    .seq (mix family 2 7 8 13 (x 12) (x 13)) (mix family 3 4 9 14 (x 14) (x 15))

def step : Circuit :=
  let tweak : List Word := [.var 8 + .const (2 * w), .var 9, .var 10, .var 11]
  let iv := family.iv.map (Word.const ·.toNat)
  let start := Word.vars 0 8 ++ iv.take 4 ++ List.zipWith (· ^^^ ·) (iv.drop 4) tweak ++ Word.vars 12 16
  .seq (.both (.words (Word.vars 0 8 ++ tweak)) (.seq (.words start) (.steps "round" family.rounds (round family)))) <|
    .words ((List.range 8).map (fun i => .var i ^^^ .var (12 + i) ^^^ .var (12 + (i + 8))) ++ Word.vars 8 4)

end Circuits

def check (streams n : Nat) (code : Code) : Except String Unit :=
  Streams.check 12 streams (step family) .little (Circuits.step family) n code

def Task.check (task : Task) (n : Nat) (code : Code) (_ : Hints) : Except String Unit :=
  match task with
  | .compressB streams => Blake2.check familyB streams n code
  | .compressS streams => Blake2.check familyS streams n code

end Limbsmith.Crypto.Blake2
