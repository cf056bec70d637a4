import Limbsmith.Spec.Crypto.Job
/-! # Hashing some messages side by side

Their states share a buffer, as they share vectors: word `i` of stream `s` is at `i * streams + s`. -/
namespace Limbsmith.Crypto
variable {w : Nat}

/-- The `count` words of stream `s`. -/
def streamOf (count streams s : Nat) (words : List (BitVec w)) : List (BitVec w) :=
  (List.range count).map fun i => words.getD (i * streams + s) 0

def interleave (count : Nat) (states : List (List (BitVec w))) : List (BitVec w) :=
  (List.range count).flatMap fun i => states.map (·.getD i 0)

/-- Each stream has a state of `count` words, which `step` takes through blocks of sixteen words. -/
def sideBySide (count streams : Nat) (step : List (BitVec w) → Bytes → List (BitVec w)) : Iteration where
  Key := Unit
  State := List (BitVec w)
  state := { name := "state", width := w / 8, count := count * streams }
  block := { name := "data", width := 1, count := 2 * w }
  streams
  isKey _ _ := True
  isState cells words := cells = cellsOf words
  next _ words blocks := interleave count <|
    (List.range streams).map fun s => step (streamOf count streams s words) (wordsOf 8 (blocks.getD s []))

def streamsInWords (streams : Nat) : String :=
  if streams = 1 then "" else s!" It does so for {streams} streams, and word `i` of stream `s` is `state[i * {streams} + s]`."

end Limbsmith.Crypto
