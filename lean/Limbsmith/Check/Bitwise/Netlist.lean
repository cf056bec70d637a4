import Limbsmith.Check.Bitwise.Recover
import Limbsmith.Check.Crypto.Code
/-! From code to gates. -/
namespace Limbsmith.Bitwise

/-- A claim that only names cells: the goals tagged `2 p` are parameter `p` before the call, and `2 p + 1` after it. -/
def naming (params : Nat) : Claim where
  hypotheses _ := []
  goals x y _ := (List.range (2 * params)).flatMap fun tag =>
    (if tag % 2 = 0 then x (tag / 2) else y (tag / 2)).map (⟨·, .multiple tag⟩)

def tagged (tag : Nat) : Property → Bool
  | .multiple m => m = tag
  | _ => false

def Recovery.cells (r : Recovery) (problem : Problem) (tag : Nat) : Except String (List Monomial) :=
  let nodes := (problem.goals.filter (tagged tag ·.property)).map (·.subject)
  match nodes.findIdx? fun n => (r.word n).isNone with
  | some cell => .error s!"cell {cell} of argument {tag / 2 + 1} depends on something that is not an operation on words, \
      such as a carry, a comparison, or a choice or a shuffle by a secret"
  | none => .ok (nodes.filterMap r.word)

end Bitwise

open Bitwise in
def Crypto.Code.netlist (code : Code) (c : Contract) : Except String Netlist := do
  let problem ← code.problem c (naming c.params.length)
  let r := recover problem
  let inputs ← (List.range c.params.length).mapM fun p => r.cells problem (2 * p)
  let outputs ← (List.range c.params.length).mapM fun p => r.cells problem (2 * p + 1)
  return ⟨r.gates, inputs, outputs⟩

end Limbsmith
