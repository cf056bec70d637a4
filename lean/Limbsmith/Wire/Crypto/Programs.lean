import Limbsmith.Check.Crypto.Programs
import Limbsmith.Wire.Crypto.Program
import Limbsmith.Wire.Crypto.Programs.Big
import Limbsmith.Wire.Crypto.Programs.Cofactor
import Limbsmith.Wire.Crypto.Programs.Edwards
import Limbsmith.Wire.Crypto.Programs.Ladder
import Limbsmith.Wire.Crypto.Programs.Weierstrass
/-! The names that Rust has for the families of programs. -/
namespace Limbsmith.Wire
open Crypto.Program

def serveFamily (family : Family) (goals : Read family.Goal) (plans : Read family.Plan) (_ : DecidableEq family.Goal) :
    Reader (Except String ByteArray) := do
  let goal : family.Goal ← framed
  let (plan, proved) ← (read : Reader (family.Plan × List (Crypto.Program.Callee family.Goal)))
  return (family.check goal plan).map (·.linked (family.wording goal) (interface goal) proved)

def servePrograms : Reader (Except String ByteArray) := do
  match String.fromUTF8? (← read) with
  | some "ladder" =>
    serveFamily .ladder (inferInstanceAs (Read Ladder.Goal)) (inferInstanceAs (Read Ladder.Plan)) (inferInstanceAs (DecidableEq Ladder.Goal))
  | some "edwards" =>
    serveFamily .edwards (inferInstanceAs (Read Edwards.Goal)) (inferInstanceAs (Read Edwards.Plan)) (inferInstanceAs (DecidableEq Edwards.Goal))
  | some "weierstrass" =>
    serveFamily .weierstrass (inferInstanceAs (Read Weierstrass.Goal)) (inferInstanceAs (Read Weierstrass.Plan)) (inferInstanceAs (DecidableEq Weierstrass.Goal))
  | some "big" =>
    serveFamily .big (inferInstanceAs (Read Big.Goal)) (inferInstanceAs (Read Big.Plan)) (inferInstanceAs (DecidableEq Big.Goal))
  | some "cofactor" =>
    serveFamily .cofactor (inferInstanceAs (Read Cofactor.Goal)) (inferInstanceAs (Read Cofactor.Plan)) (inferInstanceAs (DecidableEq Cofactor.Goal))
  | _ => failure

end Limbsmith.Wire
