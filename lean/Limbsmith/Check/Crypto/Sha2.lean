import Limbsmith.Check.Crypto.Streams
import Limbsmith.Spec.Crypto.Tasks.Sha2
/-! SHA-2 as a circuit, definition by definition. -/
namespace Limbsmith.Crypto.Sha2
open Bitwise
variable {w : Nat} (family : Family w)

namespace Circuits

def bigSigma : Nat × Nat × Nat → Word → Word
  | (i, j, k), x => x.rotateRight i ^^^ x.rotateRight j ^^^ x.rotateRight k

def smallSigma : Nat × Nat × Nat → Word → Word
  | (i, j, k), x => x.rotateRight i ^^^ x.rotateRight j ^^^ x >>> k

/-- Takes the hash value and `t` words of the schedule, and adds one. -/
def extend (t : Nat) : Circuit :=
  let back (n : Nat) := Word.var (8 + (t - n))
  .both .same (.words [smallSigma family.smallSigma1 (back 2) + back 7 + smallSigma family.smallSigma0 (back 15) + back 16])

/-- Takes the working variables, a word of the schedule and `later` more, and uses that word up. -/
def round (K : BitVec w) (later : Nat) : Circuit :=
  let (a, b, c, d, e, f, g, h, W) : Word × Word × Word × Word × Word × Word × Word × Word × Word :=
    (.var 0, .var 1, .var 2, .var 3, .var 4, .var 5, .var 6, .var 7, .var 8)
  let T₁ := h + bigSigma family.bigSigma1 e + ((e &&& f) ^^^ (~~~e &&& g)) + .const K.toNat + W
  let T₂ := bigSigma family.bigSigma0 a + ((a &&& b) ^^^ (a &&& c) ^^^ (b &&& c))
  .words ([T₁ + T₂, a, b, c, d + T₁, e, f, g] ++ Word.vars 9 later)

/-- A round for each of these constants, of which the first is number `t`. -/
def rounds (t : Nat) : List (BitVec w) → Circuit
  | [] => .same
  | K :: later => .seq (.named s!"round {t}" (round family K later.length)) (rounds (t + 1) later)

def compress : Circuit :=
  let schedule := Circuit.steps "schedule step" (family.constants.length - 16) fun i => extend family (16 + i)
  .seq (.both (.seq schedule (rounds family 0 family.constants)) (.words (Word.vars 0 8))) <|
    .words ((List.range 8).map fun i => .var i + .var (8 + i))

end Circuits

def check (streams n : Nat) (code : Code) : Except String Unit :=
  Streams.check 8 streams (compress family) .big (Circuits.compress family) n code

def Task.check (task : Task) (n : Nat) (code : Code) (_ : Hints) : Except String Unit :=
  match task with
  | .compress256 streams => Sha2.check family256 streams n code
  | .compress512 streams => Sha2.check family512 streams n code

end Limbsmith.Crypto.Sha2
