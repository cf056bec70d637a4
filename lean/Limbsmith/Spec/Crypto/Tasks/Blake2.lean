import Limbsmith.Spec.Crypto.Blake2
import Limbsmith.Spec.Crypto.Tasks.Streams
/-! # What the kernels of BLAKE2 do

`hash_eq_stateAfter`, in `Proof/Crypto/Blake2/Hash.lean`, builds the whole hash from it. -/
namespace Limbsmith.Crypto.Blake2
variable {w : Nat} (family : Family w)

inductive Task where
  | compressB (streams : Nat)
  | compressS (streams : Nat)

/-- A state is `h`, the two words of the counter, and the two flags. Only the counter's low word advances. -/
def step (state : List (BitVec w)) (block : Bytes) : List (BitVec w) :=
  let tweak := (state.getD 8 0 + .ofNat w (2 * w)) :: state.drop 9
  compressWith family (state.take 8) block tweak ++ tweak

def iteration (streams : Nat) : Iteration := sideBySide 12 streams (step family)

def Task.job : Task → Job
  | .compressB streams => .blocks (iteration familyB streams)
  | .compressS streams => .blocks (iteration familyS streams)

def Task.summary (task : Task) : String :=
  let (name, bytes, streams) := match task with
    | .compressB streams => ("BLAKE2b", 128, streams)
    | .compressS streams => ("BLAKE2s", 64, streams)
  s!"`state` is the eight words of h, then t0, t1, f0 and f1. For each block of `data`, adds {bytes} to t0, with no carry \
    into t1, and then updates h by {name}'s compression function." ++ streamsInWords streams

end Limbsmith.Crypto.Blake2
