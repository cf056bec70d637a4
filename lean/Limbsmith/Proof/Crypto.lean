import Limbsmith.Check.Crypto
import Limbsmith.Proof.Crypto.Aes
import Limbsmith.Proof.Crypto.Big
import Limbsmith.Proof.Crypto.Blake2
import Limbsmith.Proof.Crypto.ChaCha20
import Limbsmith.Proof.Crypto.Gcm
import Limbsmith.Proof.Crypto.Ghash
import Limbsmith.Proof.Crypto.Poly1305
import Limbsmith.Proof.Crypto.Sha2
import Limbsmith.Proof.Crypto.Words
namespace Limbsmith.Crypto

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {evidence : task.Evidence}
    (accepted : task.check n code evidence = .ok ()) : code.Meets (task.job.contract n) := by
  cases task <;> simp only [Task.check] at accepted
  · exact Big.Task.check_sound accepted
  · exact ChaCha20.Task.check_sound accepted
  · exact Poly1305.Task.check_sound accepted
  · exact Sha2.Task.check_sound accepted
  · exact Blake2.Task.check_sound accepted
  · exact Aes.Task.check_sound accepted
  · exact Ghash.Task.check_sound accepted
  · exact Gcm.Task.check_sound accepted
  · exact Words.Task.check_sound accepted

end Limbsmith.Crypto
