import Limbsmith.Check.Crypto.Programs.Big
import Limbsmith.Wire.Formula
namespace Limbsmith.Crypto.Program.Big
open Wire

instance : Read Goal := ⟨failure⟩

end Limbsmith.Crypto.Program.Big
