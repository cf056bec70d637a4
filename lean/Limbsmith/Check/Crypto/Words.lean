import Limbsmith.Check.Crypto.Code
import Limbsmith.Check.Parts
import Limbsmith.Spec.Crypto.Tasks.Words
namespace Limbsmith.Crypto.Words

abbrev Evidence := List Part

def Task.check (_ : Task) (_ : Code) (_ : Evidence) : Except String Unit := .error "no kernel of this task is accepted"

end Limbsmith.Crypto.Words
