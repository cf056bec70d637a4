import Limbsmith.Spec.Crypto.Aes
import Limbsmith.Spec.Crypto.Tasks.Cells
/-! # What the kernels of AES do

Nothing rests on the layout of the round keys, except that `expand` writes the one that `ctr` reads. -/
namespace Limbsmith.Crypto.Aes

inductive Layout where
  /-- The standard's bytes, in its order. -/
  | plain
  /-- A round key is eight words, one for each bit of a byte, and they hold four copies of it. -/
  | sliced

def Layout.copies : Layout → Nat
  | .plain => 1
  | .sliced => 4

/-- Where the sliced words of a round key have its byte `i`. In odd rounds the rows are not yet shifted. -/
def slicedPlace (round copy i : Nat) : Nat := 16 * (i % 4) + 4 * ((i / 4 + round % 2 * (i % 4)) % 4) + copy

/-- The byte with these bits. -/
def byteOf (bit : Nat → Bool) : Byte := .ofBoolListLE [bit 0, bit 1, bit 2, bit 3, bit 4, bit 5, bit 6, bit 7]

def Layout.roundKey (cells : List Int) (copy round : Nat) : Layout → Bytes
  | .plain => bytesOf ((cells.drop (2 * round)).take 2)
  | .sliced => (List.range 16).map fun i => byteOf fun k =>
    ((wordsOf 64 cells).getD (8 * round + k) 0).getLsbD (slicedPlace round copy i)

structure Variant where
  keyBytes : Nat
  layout : Layout

namespace Variant
variable (v : Variant)

/-- How many cells the round keys take. -/
def cells : Nat := 2 * v.layout.copies * (rounds v.keyBytes + 1)

def roundKeys (cells : List Int) (copy : Nat) : List Bytes :=
  (List.range (rounds v.keyBytes + 1)).map (v.layout.roundKey cells copy)

def isKey (cells : List Int) (key : Bytes) : Prop :=
  key.length = v.keyBytes ∧ ∀ copy < v.layout.copies, v.roundKeys cells copy = expandKey key

def buffer : Buffer := { name := "round_keys", width := 8, count := v.cells }

end Variant

/-- One block of counter mode. -/
def xorBlock (key counter : Bytes) (block : List Int) : List Int :=
  cellsOf (littleEndianWords 64 2 (xorBytes (bytesOf block) (encrypt key counter)))

def iteration (v : Variant) : Iteration where
  Key := Bytes
  State := Bytes
  state := blockBuffer "counter"
  block := blockBuffer "data"
  key := some v.buffer
  isKey := v.isKey
  isState cells counter := bytesOf cells = counter
  next _ counter _ := inc32 counter
  output := some xorBlock

inductive Task where
  | expand (v : Variant)
  | ctr (v : Variant)

def Task.job : Task → Job
  | .expand v =>
    .once [(v.buffer, .output), ({ name := "key", width := 8, count := v.keyBytes / 8, asBytes := true }, .input)]
      (fun _ => True) fun x y => v.isKey (y 0) (bytesOf (x 1))
  | .ctr v => .blocks (iteration v)

def Task.summary : Task → String
  | .expand v => s!"Fills `round_keys` from `key`, for AES-{8 * v.keyBytes}."
  | .ctr v => s!"XORs each block of `data` with AES-{8 * v.keyBytes} of `counter`, and then adds 1 to the last four bytes of \
      `counter`, big-endian and modulo 2^32. `round_keys` must come from this path's `expand`."

end Limbsmith.Crypto.Aes
