import Limbsmith.Check.Crypto.Aes
import Limbsmith.Check.Crypto.Big
import Limbsmith.Check.Crypto.Blake2
import Limbsmith.Check.Crypto.ChaCha20
import Limbsmith.Check.Crypto.Gcm
import Limbsmith.Check.Crypto.Ghash
import Limbsmith.Check.Crypto.Poly1305
import Limbsmith.Check.Crypto.Sha2
import Limbsmith.Check.Crypto.Words
import Limbsmith.Spec.Crypto.Task
/-! The checker's entrance for the library's kernels. -/
namespace Limbsmith.Crypto

/-- What a check takes beside the code. -/
def Task.Evidence : Task → Type
  | .big _ => Big.Evidence
  | .poly1305 _ => Poly1305.Evidence
  | _ => Hints

/-- Checks `code` for a task on `n` blocks. -/
def Task.check (n : Nat) (code : Code) : (task : Task) → task.Evidence → Except String Unit
  | .words task => task.check code
  | .big task => task.check n code
  | .chacha20 task | .poly1305 task | .sha2 task | .blake2 task | .aes task | .ghash task | .gcm task => task.check n code

end Limbsmith.Crypto
