import Limbsmith.Check.Bitwise.Netlist
import Limbsmith.Check.Gf128.Rewrite
/-! GHASH's tasks, as sums in GF(2^128) that must be 0. -/
namespace Limbsmith.Crypto.Ghash
open Bitwise

/-- `x ^ shift` times the key's power `k`, on the bits of `mask`. -/
def Term.of (mask : UInt64) (k : Nat) (shift : Int) : Term := ⟨mask, ⟨1, shift⟩, { exponent := k }⟩

/-- The low `count` bytes of a little-endian number, times `x ^ shift` and the key's power `k`. -/
def numberSum (k : Nat) : (count : Nat) → (shift : Int) → (bytes : List Monomial) → Sum
  | count + 1, shift, byte :: rest => (byte, .of 255 k shift) :: numberSum k count (shift + 8) rest
  | _, _, _ => []

/-- The block in some cells of 8 bytes, times `x ^ shift` and the key's power `k`. -/
def blockSum (k : Nat) (shift : Int) (cells : List Monomial) : Sum :=
  numberSum k 16 (shift + -127) (cells.flatMap fun cell => (List.range 8).map fun i => cell.shiftRight (8 * i)).reverse

/-- Horner's rule, written out. -/
def messageSum : (blocks : List (List Monomial)) → Sum
  | [] => []
  | block :: rest => blockSum (rest.length + 1) 0 block ++ messageSum rest

def Table.keyed (table : Table) (cells : List Monomial) : Keyed := ⟨cells.zip table.entries, table.masks.tail⟩

/-- Checks that the first `n` blocks of `data` take the hash from `before` to `after`, if `cells` hold the table. -/
def Table.checkHash (table : Table) (gates : Array Gate) (cells before after data : List Monomial) (n : Nat) :
    Except String Unit :=
  ((table.keyed cells).vanishes gates (blockSum 0 0 after ++ blockSum n 0 before ++ messageSum (pieces 2 n data))).mapError
    ("the hash is not GHASH: " ++ ·)

/-- The halves that make up a part. -/
def Part.pick (low high : Monomial) : Part → List Monomial
  | .low => [low]
  | .high => [high]
  | .both => [low, high]

/-- Checks the entries of power `k`, given those of lower powers. -/
def Keyed.checkPower (keyed : Keyed) (gates : Array Gate) (h : List Monomial) (k : Nat) : Except String Unit := do
  let half (part : Part) := keyed.known.find? (·.2 = ⟨k + 1, part, ones⟩)
  let some (low, _) := half .low | .error "the table lacks it"
  let some (high, _) := half .high | .error "the table lacks it"
  { keyed with known := keyed.known.filter (·.2.exponent ≤ k) }.vanishes gates
    ((low, .of ones 0 (-127)) :: (high, .of ones 0 (-63)) :: blockSum k 1 h)
  (keyed.known.filter (·.2.exponent = k + 1)).forM fun (word, entry) =>
    vanishes {} gates ((word, .of ones 0 0) :: (entry.part.pick low high).map (·, .of entry.mask 0 0))

def Table.checkPrepared (table : Table) (gates : Array Gate) (h cells : List Monomial) : Except String Unit :=
  if cells.length ≠ table.entries.length then .error "the table has another size" else
  (List.range table.powers).forM fun k =>
    ((table.keyed cells).checkPower gates h k).mapError (s!"power {k + 1} of the key is wrong: " ++ ·)

def Task.check (task : Task) (n : Nat) (code : Code) (_ : Hints) : Except String Unit := do
  let net ← code.netlist (task.job.contract n)
  match task with
  | .prepare table =>
    let ([_, h], [cells, _]) := (net.inputs, net.outputs) | .error "the parameters are not those of the task"
    table.checkPrepared net.gates h cells
  | .update table =>
    let ([before, data, cells], [after, _, _]) := (net.inputs, net.outputs) | .error "the parameters are not those of the task"
    table.checkHash net.gates cells before after data n

end Limbsmith.Crypto.Ghash
