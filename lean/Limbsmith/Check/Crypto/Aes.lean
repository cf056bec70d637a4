import Limbsmith.Check.Bitwise.Netlist
import Limbsmith.Check.Crypto.Aes.Ctr
/-! Checks the kernels of AES, whether they use its instructions or are bitsliced. The specification runs on symbolic bytes,
takes each step that is not linear from a survey of the code's gates, and must end with the code's outputs. -/
namespace Limbsmith.Crypto.Aes
open Bitwise Symbolic

def checkExpand (net : Netlist) (v : Variant) (key keys : List Monomial) : Except String Unit := do
  let s := survey net keys
  let key ← s.words.readCells "the key" key
  let keys ← s.words.readCells "the round keys" keys
  if key.flatten.length ≠ v.keyBytes then .error "the key has the wrong length"
  else match Symbolic.expandKey s.results key.flatten with
    | none => .error "the code does not compute every SubWord of the key expansion"
    | some wanted =>
      if ∀ copy < v.layout.copies, roundKeys v keys copy = wanted then .ok () else .error "the round keys are not the key's"

def Task.check (task : Task) (n : Nat) (code : Code) (_ : Hints) : Except String Unit := do
  let net ← code.netlist (task.job.contract n)
  match task, net.inputs, net.outputs with
  | .expand v, [_, key], [keys, _] => checkExpand net v key keys
  | .ctr v, [counter, data, keys], [next, out, _] => checkCtr net v n counter keys data next out
  | _, _, _ => .error "the netlist has the wrong number of arguments"

end Limbsmith.Crypto.Aes
