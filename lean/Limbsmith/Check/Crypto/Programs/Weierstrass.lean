import Limbsmith.Check.Crypto.Program.Notation
import Limbsmith.Spec.Crypto.Programs.Weierstrass
namespace Limbsmith.Crypto.Program.Weierstrass

abbrev Plan := Bool

def build : Goal → Plan → Except String (Program (Callee Goal)) := nofun

end Limbsmith.Crypto.Program.Weierstrass
