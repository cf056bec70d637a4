import Limbsmith.Spec.Crypto.Program
import Limbsmith.Spec.Crypto.Program.Equality
import Limbsmith.Spec.Crypto.Task
import Limbsmith.Spec.Function
/-! # What programs call

Each interface is what one of the top theorems proves. -/
namespace Limbsmith.Crypto.Program

/-- `Goal` names the programs of one family. -/
inductive Callee (Goal : Type) where
  | operation (F : Layout) (op : Operation)
  | routine (F : Layout) (function : Function)
  | formula (S : Formula.Storage) (f : Formula)
  /-- A kernel of the library, on this many blocks if its task has any. -/
  | task (task : Task) (blocks : Nat := 1)
  | program (goal : Goal)

instance {Goal : Type} [Callable Goal] : Callable (Callee Goal) where
  interface
    | .operation F op => { contract := fun _ => (Usage.ordinary op).contract F, shares := fun _ _ => true }
    | .routine F f => { contract := fun numbers => f.contract F (numbers.headD 0), shares := fun _ _ => true }
    | .formula S f => { contract := fun _ => f.contract S, shares := fun _ _ => S.inputs = S.outputs }
    | .task task blocks => { contract := fun _ => task.job.contract blocks }
    | .program goal => interface goal

/-- A goal in words. -/
structure Wording where
  summary : String
  /-- What the precondition assumes that no caller checks, such as the laws of a group. It goes into the label. -/
  hypothesis : Option String := none

end Limbsmith.Crypto.Program
