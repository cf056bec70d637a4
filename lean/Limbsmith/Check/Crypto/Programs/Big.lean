import Limbsmith.Check.Crypto.Program.Notation
import Limbsmith.Spec.Crypto.Programs.Big
namespace Limbsmith.Crypto.Program.Big

abbrev Plan := Bool

def build : Goal → Plan → Except String (Program (Callee Goal)) := nofun

end Limbsmith.Crypto.Program.Big
