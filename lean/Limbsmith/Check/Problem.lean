import Limbsmith.Spec.Machine
/-! What is left to prove once code has been run symbolically: a graph over unbounded integers, with
hypotheses and goals on its nodes. Mirrors `crates/ir/src/problem.rs`. -/
namespace Limbsmith

/-- Operands are numbers of earlier nodes. -/
inductive Node where
  | const (value : Int)
  | add (a b : Nat) | sub (a b : Nat) | mul (a b : Nat)
  | div (a divisor : Nat) | mod (a divisor : Nat)
  | and (a b : Nat)
  /-- To a certificate, this is an unknown. -/
  | apply (f : Primitive) (a b : Nat)

def Node.usesOnlyBelow (limit : Nat) : Node → Bool
  | .const _ => true
  | .add a b | .sub a b | .mul a b | .and a b | .apply _ a b => a < limit && b < limit
  | .div a _ | .mod a _ => a < limit

structure Graph where
  /-- The number of the next node. The first numbers are inputs, and have no entry in `nodes`. -/
  size : Nat
  /-- Numbered nodes, the latest first. -/
  nodes : List (Nat × Node)

def Graph.push (g : Graph) (node : Node) : Nat × Graph := (g.size, ⟨g.size + 1, (g.size, node) :: g.nodes⟩)

/-- The nodes have descending numbers from `inputs` up to `limit`, and use only earlier ones. -/
def wellScoped (inputs : Nat) : List (Nat × Node) → (limit : Nat) → Bool
  | [], _ => true
  | (i, node) :: rest, limit => inputs ≤ i && i < limit && node.usesOnlyBelow i && wellScoped inputs rest i

inductive Property where
  | range (low high : Int)
  | multiple (modulus : Nat)

/-- A property of a node, or of an expression in nodes. -/
structure Condition (α : Type) where
  subject : α
  property : Property

structure Problem where
  graph : Graph
  hypotheses : List (Condition Nat)
  goals : List (Condition Nat)

end Limbsmith
