import Limbsmith.Spec.Crypto.Ghash
import Limbsmith.Spec.Crypto.Tasks.Cells
/-! # What the kernels of GHASH do

They take the hash key as a table of its powers. Nothing rests on the table's form, except that `prepare` writes the one
that `update` reads. -/
namespace Limbsmith.Crypto.Ghash

/-- `Hᵏ`, divided by the field's indeterminate. That makes up for the bit by which a product of reflected numbers is off. -/
def power (h : Block) (k : Nat) : Block := Nat.repeat (product · h) k 0xc2000000000000000000000000000001

/-- `both` is the xor of the halves, for Karatsuba's method. -/
inductive Part where
  | low | high | both
  deriving DecidableEq

def Part.of (block : Block) : Part → BitVec 64
  | .low => block.extractLsb' 0 64
  | .high => block.extractLsb' 64 64
  | .both => block.extractLsb' 0 64 ^^^ block.extractLsb' 64 64

/-- One word of a table. -/
structure Entry where
  exponent : Nat
  part : Part
  mask : UInt64
  deriving DecidableEq

def Entry.word (h : Block) (entry : Entry) : BitVec 64 := entry.part.of (power h entry.exponent) &&& entry.mask.toBitVec

structure Table where
  powers : Nat
  /-- Whether the words are also given in pieces, which integer multiplications can take without carries. -/
  sparse : Bool

def Table.masks (table : Table) : List UInt64 :=
  if table.sparse then [0x0111111111111111, 0x0222222222222222, 0x0444444444444444, 0x0888888888888888,
    0xf000000000000000] else []

/-- The powers from the highest down to the first, and then Karatsuba's word of each, twice. That again for each mask. -/
def Table.entries (table : Table) : List Entry :=
  (0xffffffffffffffff :: table.masks).flatMap fun mask => [[Part.low, .high], [.both, .both]].flatMap fun parts =>
    (List.range' 1 table.powers).reverse.flatMap fun k => parts.map (⟨k, ·, mask⟩)

def Table.words (table : Table) (h : Block) : List (BitVec 64) := table.entries.map (·.word h)

def Table.buffer (table : Table) : Buffer := { name := "table", width := 8, count := table.entries.length }

def iteration (table : Table) : Iteration where
  Key := Block
  State := Block
  state := blockBuffer "state"
  block := blockBuffer "data"
  key := some table.buffer
  isKey cells h := cells = cellsOf (table.words h)
  isState cells y := .ofBytes (bytesOf cells) = y
  next h y blocks := absorb h y (bytesOf (blocks.headD []))

inductive Task where
  | prepare (table : Table)
  | update (table : Table)

def Task.job : Task → Job
  | .prepare table => .once [(table.buffer, .output), (blockBuffer "h", .input)] (fun _ => True)
      fun x y => (iteration table).isKey (y 0) (Block.ofBytes (bytesOf (x 1)))
  | .update table => .blocks (iteration table)

def Task.summary : Task → String
  | .prepare table => s!"Fills `table` from the first {table.powers} powers of GHASH's key `h`."
  | .update _ => "For each block of `data`, XORs it into `state` and multiplies that by GHASH's key. `table` must come from \
      this path's `prepare`."

end Limbsmith.Crypto.Ghash
