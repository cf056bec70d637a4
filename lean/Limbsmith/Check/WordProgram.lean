import Limbsmith.Check.Claim
/-! Claims that code computes a long program on words, one short stage at a time.

The search says which node of the code's graph holds each word of the program. The claim then has two goals for
each word, which mention only the nodes of the stage before. So a stage's cases do not multiply with the others'. -/
namespace Limbsmith

/-- Each expression gives a word of the next state, from the words of this one. -/
abbrev Stage := List Term

structure WordProgram where
  bits : Nat
  /-- The first state: the parameter and the cell of each word. -/
  inputs : List (Nat × Nat)
  stages : List Stage
  /-- For each parameter, the words of the last state that it receives. -/
  outputs : List (List Nat)

def Expr.substitute (state : List Term) : Term → Term
  | .const c => .const c
  | .var i => state.getD i 0
  | .add a b => .add (a.substitute state) (b.substitute state)
  | .sub a b => .sub (a.substitute state) (b.substitute state)
  | .mul a b => .mul (a.substitute state) (b.substitute state)
  | .div a d => .div (a.substitute state) d
  | .mod a d => .mod (a.substitute state) d
  | .and a b => .and (a.substitute state) (b.substitute state)
  | .apply f a b => .apply f (a.substitute state) (b.substitute state)

/-- A variable or a constant is passed on as it is, and needs no node. -/
def Expr.isPlain : Term → Bool
  | .var _ | .const _ => true
  | _ => false

def Stage.run (bits : Nat) (state : List Int) (stage : Stage) : List Int :=
  stage.map fun e => if e.isPlain then e.eval (state.getD · 0) else e.eval (state.getD · 0) % (2 ^ bits : Nat)

/-- The next state, given a node for each word of the stage, and the goals that say they are right. -/
def Stage.follow (bits : Nat) (state : List Term) : Stage → (nodes : List Nat) → List Term × List (Condition Term)
  | [], _ => ([], [])
  | e :: rest, nodes =>
    let (next, goals) := Stage.follow bits state rest nodes.tail
    let (wanted, node) := (e.substitute state, Expr.var (nodes.headD 0))
    if e.isPlain then (wanted :: next, goals)
    else (node :: next, ⟨node, .range 0 ((2 ^ bits : Nat) - 1)⟩ :: ⟨node - wanted, .multiple (2 ^ bits)⟩ :: goals)

namespace WordProgram
variable (program : WordProgram)

def run (x : Values) : List Int :=
  program.stages.foldl (Stage.run program.bits) (program.inputs.map fun (i, j) => (x i).getD j 0)

def contract (params : List Param) : Contract where
  params := params
  returns := false
  pre _ := True
  post x y _ := ∀ i (_ : i < program.outputs.length) j (_ : j < program.outputs[i].length),
    (y i).getD j 0 = (program.run x).getD program.outputs[i][j] 0

def follow (bits : Nat) (state : List Term) : List Stage → List (List Nat) → List Term × List (Condition Term)
  | [], _ => (state, [])
  | stage :: stages, nodes =>
    let (next, goals) := stage.follow bits state (nodes.headD [])
    let (last, later) := follow bits next stages nodes.tail
    (last, goals ++ later)

/-- `nodes` has a list for each stage. -/
def claim (nodes : List (List Nat)) : Claim where
  hypotheses _ := []
  goals x y _ :=
    let (last, goals) := follow program.bits (program.inputs.map fun (i, j) => (x i).getD j 0) program.stages nodes
    goals ++ program.outputs.zipIdx.flatMap fun (words, i) =>
      words.zipIdx.map fun (word, j) => ⟨(y i).getD j 0 - last.getD word 0, .range 0 0⟩

end WordProgram
end Limbsmith
