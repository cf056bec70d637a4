import Limbsmith.Spec.Crypto.Tasks.Aes
import Limbsmith.Spec.Crypto.Tasks.Ghash
/-! # What the kernels of AES-GCM do

They run counter mode and GHASH in one pass. Their state and their key are those of AES followed by those of GHASH. -/
namespace Limbsmith.Crypto.Gcm

structure Task where
  /-- Whether the ciphertext is what the kernel writes, and not what it reads. -/
  seals : Bool
  cipher : Aes.Variant
  table : Ghash.Table

def Task.iteration (task : Task) : Iteration where
  Key := Bytes × Ghash.Block
  State := Bytes × Ghash.Block
  state := { name := "state", width := 8, count := 4, asBytes := true }
  block := blockBuffer "data"
  key := some { name := "key", width := 8, count := task.cipher.cells + task.table.entries.length }
  isKey cells := fun (key, h) =>
    task.cipher.isKey (cells.take task.cipher.cells) key ∧ cells.drop task.cipher.cells = cellsOf (task.table.words h)
  isState cells := fun (counter, y) => bytesOf (cells.take 2) = counter ∧ .ofBytes (bytesOf (cells.drop 2)) = y
  next := fun (key, h) (counter, y) blocks =>
    let block := blocks.headD []
    (Aes.inc32 counter, Ghash.absorb h y (bytesOf (if task.seals then Aes.xorBlock key counter block else block)))
  output := some fun (key, _) (counter, _) => Aes.xorBlock key counter

def Task.job (task : Task) : Job := .blocks task.iteration

def Task.summary (task : Task) : String :=
  s!"{if task.seals then "Encrypts" else "Decrypts"} each block of `data` with AES-{8 * task.cipher.keyBytes} in counter mode, and \
    adds its ciphertext to GHASH. `state` is the counter block and then the hash. `key` is the round keys from this path's \
    `expand` and then the table from its `prepare`."

end Limbsmith.Crypto.Gcm
