import Limbsmith.Check.Crypto.Code
import Limbsmith.Spec.Crypto.Tasks.Words
/-! Checks look-ups and digits case by case. An output depends on a few secret bits: the index, or a window of the scalar.
For each value of those, the output's graph is evaluated, with all other inputs left open. -/
namespace Limbsmith.Crypto.Words

inductive Value where
  | const (c : Int)
  /-- `node / divisor % modulus`. A modulus of 0 takes nothing off. -/
  | part (node divisor modulus : Nat)
  deriving DecidableEq

/-- What a case tells of a part. -/
abbrev Case := (node divisor modulus : Nat) → Option Int

namespace Value

def whole (node : Nat) : Value := part node 1 0

/-! Each operation gives `none` if it can say nothing. -/

def mod : Value → Nat → Option Value
  | const c, k => const (c % k)
  | part x d m, k => if k ∣ m then part x d k else if m ∣ k ∧ 0 < m ∧ 0 < k then part x d m else none

def div : Value → Nat → Option Value
  | const c, k => const (c / k)
  | part x d m, k => if m = 0 then part x (d * k) 0 else none

def add : Value → Value → Option Value
  | const a, const b => const (a + b)
  | const a, b | b, const a => if a = 0 then b else none
  | _, _ => none

def sub : Value → Value → Option Value
  | const a, const b => const (a - b)
  | a, const b => if b = 0 then a else none
  | _, _ => none

def mul : Value → Value → Option Value
  | const a, const b => const (a * b)
  | _, _ => none

def and : Value → Value → Option Value
  | const a, const b => const (wordAnd a b)
  | const a, b | b, const a => if a = 0 then const 0 else if a = 2 ^ 64 - 1 then b.mod (2 ^ 64) else none
  | _, _ => none

def settle (case : Case) : Value → Value
  | part x d m => (case x d m).elim (part x d m) const
  | a => a

end Value

def step (operand : Nat → Value) : Node → Option Value
  | .const c => some (.const c)
  | .add a b => (operand a).add (operand b)
  | .sub a b => (operand a).sub (operand b)
  | .mul a b => (operand a).mul (operand b)
  | .div a d => (operand a).div d
  | .mod a d => (operand a).mod d
  | .and a b => (operand a).and (operand b)
  | .apply .. => none

/-- Nothing is remembered, so a kernel should read no long chain of results twice. -/
def evaluate (nodes : Array (Option Node)) (case : Case) : (depth node : Nat) → Value
  | 0, n => .whole n
  | depth + 1, n => (((nodes.getD n none).bind (step (evaluate nodes case depth))).getD (.whole n)).settle case

def maxDepth : Nat := 1024

def table (graph : Graph) : Array (Option Node) :=
  graph.nodes.foldr (fun entry nodes => nodes.setIfInBounds entry.1 entry.2) (.replicate graph.size none)

/-! The goals only name nodes: with the tags 0 to 2 those of the inputs, and with 3 and 4 those of the outputs. -/

def tagged (tag : Nat) (terms : List Term) : List (Condition Term) := terms.map (⟨·, .multiple tag⟩)

def claim : Claim where
  hypotheses _ := []
  goals x y _ := tagged 0 (x 0) ++ tagged 1 (x 1) ++ tagged 2 (x 2) ++ tagged 3 (y 0) ++ tagged 4 (y 1)

def named (problem : Problem) (tag : Nat) : List Nat := (problem.goals.filter (·.property = .multiple tag)).map (·.subject)

/-! ## Look-ups -/

def Value.isCell (node : Nat) (a : Value) : Bool := a = .whole node ∨ a = .part node 1 (2 ^ 64)

def looksUp (problem : Problem) (entries size first : Nat) (keeps : Bool) : Bool :=
  let nodes := table problem.graph
  let (old, cells, outputs) := (named problem 0, named problem 1, named problem 3)
  let indexNode := (named problem 2).headD 0
  (List.range (first + entries)).all fun index =>
    let values := outputs.map (evaluate nodes (fun x d m => if x = indexNode then some ((index : Int) / d % m) else none) maxDepth)
    let are (cells : List Nat) := values.length = cells.length && (values.zip cells).all fun pair => pair.1.isCell pair.2
    if first ≤ index then are ((cells.drop ((index - first) * size)).take size)
    else if keeps then are old else values = .replicate size (.const 0)

/-! ## Digits -/

def bits (k start count : Nat) : Nat := k / 2 ^ start % 2 ^ count

/-- The case that the scalar in the nodes `words` has the `count` bits of `k` from `start`. -/
def inWindow (words : List Nat) (k start count : Nat) : Case := fun x d m =>
  if m = 0 ∨ x ∉ words then none else
  let position := 64 * words.idxOf x + d.log2
  if d = 2 ^ d.log2 ∧ m = 2 ^ m.log2 ∧ d.log2 + m.log2 ≤ 64 ∧ start ≤ position ∧ position + m.log2 ≤ start + count
  then some (bits k position m.log2) else none

/-- Whether `fits` holds of cell `i` of both outputs, whatever the bits of digit `i` and the two beside it are. -/
def recodes (problem : Problem) (scalar window count : Nat) (fits : (k : Int) → (i : Nat) → (first second : Int) → Bool) : Bool :=
  let nodes := table problem.graph
  let (words, firsts, seconds) := (named problem scalar, named problem 3, named problem 4)
  window ≤ 10 && (List.range count).all fun i =>
    let start := window * i - 1
    (List.range (2 ^ min (window + 2) (64 * words.length - start))).all fun u =>
      let k := u * 2 ^ start
      let cell (outputs : List Nat) : Value := outputs[i]?.elim (.const 0) (evaluate nodes (inWindow words k start (window + 2)) maxDepth)
      match cell firsts, cell seconds with
      | .const a, .const b => fits k i a b
      | _, _ => false

/-- Whether each byte of the output is that of the input without its bits from `bits` up, whatever that byte is. -/
def truncates (problem : Problem) (bits : Nat) : Bool :=
  let nodes := table problem.graph
  let (inputs, outputs) := (named problem 1, named problem 3)
  outputs.length = inputs.length && (List.range inputs.length).all fun i => (List.range 256).all fun byte =>
    let input := inputs.getD i 0
    evaluate nodes (fun x d m => if x = input then some ((byte : Int) / d % m) else none) maxDepth (outputs.getD i 0) =
      .const (byte % 2 ^ (bits - 8 * i))

def Task.accepts (problem : Problem) : Task → Bool
  | .lookup entries size first keeps => looksUp problem entries size first keeps
  | .digits _ window count => recodes problem 1 window count fun k i a _ => a = digit window k i
  | .signedDigits _ window count =>
    recodes problem 2 window count fun k i a b => b = borrow window k (i + 1) ∧ a = (1 - 2 * b) * signedDigit window k i
  | .oddDigits _ window count => recodes problem 2 window count fun k i a b =>
    b = (if oddDigit window count k i < 0 then 1 else 0) ∧ 2 * a + 1 = (oddDigit window count k i).natAbs
  | .bitChanges _ low high => recodes problem 1 1 (high + 2) fun k i a _ => a = change low high k i
  | .lowBits _ bits => truncates problem bits

def Task.check (task : Task) (code : Code) (_ : Hints) : Except String Unit := do
  if task.accepts (← code.problem (task.job.contract 1) claim) then .ok () else .error "in some case, an output is not what the task asks"

end Limbsmith.Crypto.Words
