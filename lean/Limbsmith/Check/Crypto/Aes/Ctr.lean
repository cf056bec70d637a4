import Limbsmith.Check.Crypto.Aes.Cipher
/-! Checks that some words of a netlist are counter mode. -/
namespace Limbsmith.Crypto.Aes
open Bitwise Symbolic

def Symbolic.Words.readCells (words : Words) (name : String) (cells : List Monomial) : Except String (List Octets) :=
  match cells.mapM words.read with
  | some cells => .ok cells
  | none => .error s!"a cell of {name} is an and of two words"

/-- Block `i` uses the copy of the round keys that lies beside it. -/
def Symbolic.isCtrBlock (results : Results) (v : Variant) (counter : Octets) (keys data out : List Octets) (i : Nat) : Bool :=
  let block (cells : List Octets) := ((cells.drop (2 * i)).take 2).flatten
  ((advance results counter i).bind (cipher results (roundKeys v keys (i % v.layout.copies)))).any fun stream =>
    block out = Octets.xor (block data) stream

/-- `next` must be `counter` after `n` blocks, and `out` must be `data` in counter mode. -/
def checkCtr (net : Netlist) (v : Variant) (n : Nat) (counter keys data next out : List Monomial) : Except String Unit := do
  let s := survey net (next ++ out)
  let counter ← s.words.readCells "the counter" counter
  let keys ← s.words.readCells "the round keys" keys
  let data ← s.words.readCells "the data" data
  let next ← s.words.readCells "the next counter" next
  let out ← s.words.readCells "the result" out
  if counter.flatten.length ≠ 16 ∨ out.length ≠ 2 * n then .error "the counter or the result has the wrong length"
  else if advance s.results counter.flatten n ≠ some next.flatten then .error s!"the counter is not advanced by {n}"
  else match (List.range n).find? (!isCtrBlock s.results v counter.flatten keys data out ·) with
    | some i => .error s!"block {i} is not XORed with AES of its counter"
    | none => .ok ()

end Limbsmith.Crypto.Aes
