import Limbsmith.Check.Crypto.Program.Static
import Limbsmith.Check.Crypto.Programs.Big
import Limbsmith.Check.Crypto.Programs.Cofactor
import Limbsmith.Check.Crypto.Programs.Edwards
import Limbsmith.Check.Crypto.Programs.Ladder
import Limbsmith.Check.Crypto.Programs.Weierstrass
/-! The checker's entrance for the library's programs. -/
namespace Limbsmith.Crypto.Program

/-- Programs that may call each other. -/
inductive Family where
  | ladder | edwards | weierstrass | big | cofactor

namespace Family

/-- What a program is to do. -/
def Goal : Family → Type
  | ladder => Ladder.Goal
  | edwards => Edwards.Goal
  | weierstrass => Weierstrass.Goal
  | big => Big.Goal
  | cofactor => Cofactor.Goal

instance : (family : Family) → Callable family.Goal
  | ladder => inferInstanceAs (Callable Ladder.Goal)
  | edwards => inferInstanceAs (Callable Edwards.Goal)
  | weierstrass => inferInstanceAs (Callable Weierstrass.Goal)
  | big => inferInstanceAs (Callable Big.Goal)
  | cofactor => inferInstanceAs (Callable Cofactor.Goal)

def wording : (family : Family) → family.Goal → Wording
  | ladder => Ladder.Goal.wording
  | edwards => Edwards.Goal.wording
  | weierstrass => Weierstrass.Goal.wording
  | big => Big.Goal.wording
  | cofactor => Cofactor.Goal.wording

/-- What is left to choose. No theorem assumes anything of it. -/
def Plan : Family → Type
  | ladder => Ladder.Plan
  | edwards => Edwards.Plan
  | weierstrass => Weierstrass.Plan
  | big => Big.Plan
  | cofactor => Cofactor.Plan

def build : (family : Family) → family.Goal → family.Plan → Except String (Program (Callee family.Goal))
  | ladder => Ladder.build
  | edwards => Edwards.build
  | weierstrass => Weierstrass.build
  | big => Big.build
  | cofactor => Cofactor.build

def check (family : Family) (goal : family.Goal) (plan : family.Plan) : Except String (Program (Callee family.Goal)) := do
  let program ← family.build goal plan
  program.checkStatic (interface goal)
  return program

end Family
end Limbsmith.Crypto.Program
