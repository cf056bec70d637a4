import Limbsmith.Spec.Crypto.Sha2
import Limbsmith.Spec.Crypto.Tasks.Streams
/-! # What the kernels of SHA-2 do

`hash_eq_stateAfter`, in `Proof/Crypto/Sha2/Hash.lean`, builds the whole hash from it. -/
namespace Limbsmith.Crypto.Sha2

inductive Task where
  | compress256 (streams : Nat)
  | compress512 (streams : Nat)

def iteration {w : Nat} (family : Family w) (streams : Nat) : Iteration := sideBySide 8 streams (compress family)

def Task.job : Task → Job
  | .compress256 streams => .blocks (iteration family256 streams)
  | .compress512 streams => .blocks (iteration family512 streams)

def Task.summary (task : Task) : String :=
  let (name, streams) := match task with
    | .compress256 streams => ("SHA-256", streams)
    | .compress512 streams => ("SHA-512", streams)
  s!"Takes the hash value in `state` through each block of `data` by {name}'s compression function." ++ streamsInWords streams

end Limbsmith.Crypto.Sha2
