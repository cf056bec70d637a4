import Limbsmith.Check.Crypto
import Limbsmith.Check.Crypto.Loops
import Limbsmith.Wire.Claims
import Limbsmith.Wire.Crypto.Aes
import Limbsmith.Wire.Crypto.Big
import Limbsmith.Wire.Crypto.Blake2
import Limbsmith.Wire.Crypto.ChaCha20
import Limbsmith.Wire.Crypto.Gcm
import Limbsmith.Wire.Crypto.Ghash
import Limbsmith.Wire.Crypto.Poly1305
import Limbsmith.Wire.Crypto.Sha2
import Limbsmith.Wire.Crypto.Words
import Limbsmith.Wire.LaneKernel
/-! Reads the library's tasks and code. This is trusted to deliver what `crates/checker/src/crypto/mod.rs` sent. -/
namespace Limbsmith.Wire
open Crypto

def readTask : Reader Crypto.Task := do
  let _ : Read String := ⟨do String.fromUTF8? (← read)⟩
  let (family, name, numbers) ← (read : Reader (String × String × List Nat))
  guard (numbers.all (· ≤ 4096))
  let task : Option Crypto.Task := match family with
    | "big" => .big <$> Big.Task.named name numbers
    | "chacha20" => .chacha20 <$> ChaCha20.Task.named name numbers
    | "poly1305" => .poly1305 <$> Poly1305.Task.named name numbers
    | "sha2" => .sha2 <$> Sha2.Task.named name numbers
    | "blake2" => .blake2 <$> Blake2.Task.named name numbers
    | "aes" => .aes <$> Aes.Task.named name numbers
    | "ghash" => .ghash <$> Ghash.Task.named name numbers
    | "gcm" => .gcm <$> Gcm.Task.named name numbers
    | "words" => .words <$> Words.Task.named name numbers
    | _ => none
  task

def readCode : Reader Code := do
  match (← read : Nat) with
  | 0 => return .machine (← read)
  | 1 => return .portable (← read)
  | 2 => return .lanes (← read)
  | _ => failure

def readEvidence : (task : Crypto.Task) → Reader task.Evidence
  | .big _ => Big.readEvidence
  | .poly1305 _ => Poly1305.readEvidence
  | .words _ => (read : Reader Hints)
  | .chacha20 _ | .sha2 _ | .blake2 _ | .aes _ | .ghash _ | .gcm _ => (read : Reader Hints)

instance writeCryptoBuffer : Write (Crypto.Buffer × Access) where
  write := fun out (buffer, access) =>
    out << buffer.name << buffer.width << buffer.count << buffer.asBytes.toNat <<
      (match access with | .input => 0 | .output => 1 | .both => 2 : Nat)

/-- A task's summary, its buffers for `n` blocks, and how many messages it works through. -/
def describeTask (task : Crypto.Task) (n : Nat) : ByteArray :=
  .empty << task.summary << task.job.buffers n << (match task.job with | .blocks it => it.streams | .once .. => 0)

def serveCrypto : Reader (Except String ByteArray) := do
  let command : Nat ← read
  let task ← readTask
  let n ← atMost 4096
  match command, task with
  | 0, task => return .ok (describeTask task n)
  | 1, task => return (task.check n (← readCode) (← readEvidence task)).map fun _ => .empty
  | 2, .big task => Big.assist task n (← readCode)
  | 2, .poly1305 task => Poly1305.assist task n (← readCode)
  | 3, task =>
    let .blocks it := task.job | failure
    return (it.checkLoops (← read)).map fun _ => .empty
  | _, _ => failure

end Limbsmith.Wire
