import Limbsmith.Check.Crypto.Aes.Ctr
import Limbsmith.Check.Crypto.Ghash
import Limbsmith.Spec.Crypto.Tasks.Gcm
/-! One netlist serves the checks of counter mode and of GHASH. Neither looks at the other's gates. -/
namespace Limbsmith.Crypto.Gcm

def Task.check (task : Task) (n : Nat) (code : Code) (_ : Hints) : Except String Unit := do
  let net ← code.netlist (task.job.contract n)
  match net.inputs, net.outputs with
  | [before, data, key], [after, out, _] =>
    Aes.checkCtr net task.cipher n (before.take 2) (key.take task.cipher.cells) data (after.take 2) out
    task.table.checkHash net.gates (key.drop task.cipher.cells) (before.drop 2) (after.drop 2)
      (if task.seals then out else data) n
  | _, _ => .error "the parameters are not those of the task"

end Limbsmith.Crypto.Gcm
