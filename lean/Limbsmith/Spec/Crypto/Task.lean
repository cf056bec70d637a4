import Limbsmith.Spec.Crypto.Tasks.Aes
import Limbsmith.Spec.Crypto.Tasks.Big
import Limbsmith.Spec.Crypto.Tasks.Blake2
import Limbsmith.Spec.Crypto.Tasks.ChaCha20
import Limbsmith.Spec.Crypto.Tasks.Gcm
import Limbsmith.Spec.Crypto.Tasks.Ghash
import Limbsmith.Spec.Crypto.Tasks.Poly1305
import Limbsmith.Spec.Crypto.Tasks.Sha2
import Limbsmith.Spec.Crypto.Tasks.Words
/-! # All that the library's kernels do -/
namespace Limbsmith.Crypto

inductive Task where
  | big (task : Big.Task)
  | chacha20 (task : ChaCha20.Task)
  | poly1305 (task : Poly1305.Task)
  | sha2 (task : Sha2.Task)
  | blake2 (task : Blake2.Task)
  | aes (task : Aes.Task)
  | ghash (task : Ghash.Task)
  | gcm (task : Gcm.Task)
  | words (task : Words.Task)

def Task.job : Task → Job
  | .words task => task.job
  | .big task => task.job
  | .chacha20 task | .poly1305 task | .sha2 task | .blake2 task | .aes task | .ghash task | .gcm task => task.job

/-- The job in words. -/
def Task.summary : Task → String
  | .words task => task.summary
  | .big task => task.summary
  | .chacha20 task | .poly1305 task | .sha2 task | .blake2 task | .aes task | .ghash task | .gcm task => task.summary

end Limbsmith.Crypto
