import Limbsmith.Check.Crypto.Programs.Weierstrass
import Limbsmith.Wire.Formula
namespace Limbsmith.Crypto.Program.Weierstrass
open Wire

instance : Read Goal := ⟨failure⟩

end Limbsmith.Crypto.Program.Weierstrass
