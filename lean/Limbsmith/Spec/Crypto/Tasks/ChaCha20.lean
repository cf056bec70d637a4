import Limbsmith.Spec.Crypto.ChaCha20
import Limbsmith.Spec.Crypto.Job
/-! # What the kernels of ChaCha20 do -/
namespace Limbsmith.Crypto.ChaCha20

inductive Task where
  | xor

def iteration : Iteration where
  Key := Unit
  State := State
  state := { name := "state", width := 4, count := 16 }
  block := { name := "data", width := 1, count := 64 }
  isKey _ _ := True
  isState cells s := cells = cellsOf s
  next _ s _ := next s
  output := some fun _ s data => cellsOf (xorBytes (wordsOf 8 data) (block s))

def Task.job : Task → Job
  | .xor => .blocks iteration

def Task.summary : Task → String
  | .xor => "XORs each block of `data` with ChaCha20's block of `state`, and then adds 1 to word 12, modulo 2^32."

end Limbsmith.Crypto.ChaCha20
