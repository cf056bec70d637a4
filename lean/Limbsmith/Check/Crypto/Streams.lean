import Limbsmith.Check.Bitwise
import Limbsmith.Spec.Crypto.Tasks.Streams
/-! Checks code that hashes some streams side by side, given a circuit for one block. That circuit takes the state of
one stream and then the sixteen words of the block, and gives the next state. -/
namespace Limbsmith.Crypto.Streams
open Bitwise

/-- The words of a block of the message in a parameter. -/
def blockWords (w : Nat) (order : ByteOrder) (param block : Nat) : List Word :=
  (List.range 16).map fun j =>
    let bytes := Word.cells param (2 * w * block + w / 8 * j) (w / 8)
    match order with
    | .little => .littleEndian bytes
    | .big => .bigEndian bytes

/-- One block of every stream. -/
def next (w count streams : Nat) (order : ByteOrder) (body : Circuit) (block : Nat) : Circuit :=
  let stream (s : Nat) : Circuit :=
    .seq (.words ((List.range count).map (fun i => .var (i * streams + s)) ++ blockWords w order (s + 1) block)) body
  .seq (.each "stream" streams stream) <|
    .words <| (List.range count).flatMap fun i => (List.range streams).map fun s => .var (s * count + i)

def circuit (w count streams : Nat) (order : ByteOrder) (body : Circuit) (n : Nat) : Circuit :=
  .seq (.words (Word.cells 0 0 (count * streams))) (.steps "block" n (next w count streams order body))

def check {w : Nat} (count streams : Nat) (step : List (BitVec w) → Bytes → List (BitVec w)) (order : ByteOrder)
    (body : Circuit) (n : Nat) (code : Code) : Except String Unit :=
  Bitwise.check code ((sideBySide count streams step).contract n) w [(0, circuit w count streams order body n)]

end Limbsmith.Crypto.Streams
