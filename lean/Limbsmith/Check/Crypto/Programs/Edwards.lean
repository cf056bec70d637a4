import Limbsmith.Check.Crypto.Program.Notation
import Limbsmith.Spec.Crypto.Programs.Edwards
namespace Limbsmith.Crypto.Program.Edwards

abbrev Plan := Bool

def build : Goal → Plan → Except String (Program (Callee Goal)) := nofun

end Limbsmith.Crypto.Program.Edwards
