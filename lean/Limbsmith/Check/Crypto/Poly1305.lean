import Limbsmith.Check.Crypto.Code
import Limbsmith.Spec.Crypto.Tasks.Poly1305
namespace Limbsmith.Crypto.Poly1305

abbrev Evidence := Hints

def Task.check (_ : Task) (_ : Nat) (_ : Code) (_ : Evidence) : Except String Unit := .error "there is no check for this task"

end Limbsmith.Crypto.Poly1305
