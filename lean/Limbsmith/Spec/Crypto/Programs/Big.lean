import Limbsmith.Spec.Crypto.Program.Callee
namespace Limbsmith.Crypto.Program.Big

inductive Goal where
  deriving DecidableEq

instance : Callable Goal := ⟨nofun⟩

def Goal.wording : Goal → Wording := nofun

end Limbsmith.Crypto.Program.Big
