import Limbsmith.Check.Crypto.Poly1305
import Limbsmith.Wire.Format
/-! The names that Rust has for these tasks. -/
namespace Limbsmith.Crypto.Poly1305
open Wire

def readEvidence : Reader Evidence := read

/-- Answers what the search for certificates asks. A mistake here can only make a check fail. -/
def assist (_ : Task) (_ : Nat) (_ : Code) : Reader (Except String ByteArray) := failure

def Task.named : String → List Nat → Option Task := fun _ _ => none

end Limbsmith.Crypto.Poly1305
