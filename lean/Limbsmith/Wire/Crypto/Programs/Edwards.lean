import Limbsmith.Check.Crypto.Programs.Edwards
import Limbsmith.Wire.Formula
namespace Limbsmith.Crypto.Program.Edwards
open Wire

instance : Read Goal := ⟨failure⟩

end Limbsmith.Crypto.Program.Edwards
