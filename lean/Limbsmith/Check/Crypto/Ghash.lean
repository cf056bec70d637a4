import Limbsmith.Check.Crypto.Code
import Limbsmith.Spec.Crypto.Tasks.Ghash
namespace Limbsmith.Crypto.Ghash

def Task.check (_ : Task) (_ : Nat) (_ : Code) (_ : Hints) : Except String Unit := .error "there is no check for this task"

end Limbsmith.Crypto.Ghash
