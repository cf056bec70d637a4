import Limbsmith.Check.Helper
import Limbsmith.Spec.Function
import Limbsmith.Spec.Routine
/-! What routines call, and the notation that they are written in. -/
namespace Limbsmith

inductive Callee where
  | operation (op : Operation)
  | helper (helper : Helper)
  | function (function : Function)

/-- A function with a public count cannot be called, since no variable has that shape. -/
def Callee.contract (F : Layout) : Callee → Contract
  | .operation op => (Usage.ordinary op).contract F
  | .helper h => h.contract F
  | .function f => f.contract F 0

abbrev Statement := Routine.Stmt Callee

namespace Routine

def input (i : Nat) : Place := { var := .input i }
def output (i : Nat) : Place := { var := .output i }
def scratchAt (name : String) (index : Index := .fixed 0) : Place := ⟨.scratch name, index⟩
def constant (name : String) (index : Index := .fixed 0) : Place := ⟨.table name, index⟩

def elementParameter (name : String) (access : Access) : Parameter := .buffer ⟨name, .element, .fixed 1⟩ access

/-- `out` and `a`. -/
def unaryParameters : List Parameter := [elementParameter "out" .output, elementParameter "a" .input]

/-- The low `count` words of `n`, in two's complement. -/
def wordsOf (bits : Nat) (n : Int) : (count : Nat) → List Int
  | 0 => []
  | count + 1 => n % (2 ^ bits : Nat) :: wordsOf bits (n / (2 ^ bits : Nat)) count

def wordTable (F : Layout) (name about : String) (count : Nat) (n : Int) : Table :=
  ⟨name, about, .words count, [wordsOf F.wordBits n count]⟩

end Routine
end Limbsmith
