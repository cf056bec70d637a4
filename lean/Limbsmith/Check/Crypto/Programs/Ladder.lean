import Limbsmith.Check.Crypto.Program.Notation
import Limbsmith.Spec.Crypto.Programs.Ladder
namespace Limbsmith.Crypto.Program.Ladder

abbrev Plan := Bool

def build : Goal → Plan → Except String (Program (Callee Goal)) := nofun

end Limbsmith.Crypto.Program.Ladder
