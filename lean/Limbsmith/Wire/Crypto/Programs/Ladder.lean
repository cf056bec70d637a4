import Limbsmith.Check.Crypto.Programs.Ladder
import Limbsmith.Wire.Formula
namespace Limbsmith.Crypto.Program.Ladder
open Wire

instance : Read Goal := ⟨failure⟩

end Limbsmith.Crypto.Program.Ladder
