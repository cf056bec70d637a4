import Limbsmith.Spec.Crypto.Job
/-! Circuits: the form in which a standard is compared with code. A circuit takes a list of words to a list of words,
all of one size, and may read the cells that a call starts with. -/
namespace Limbsmith.Bitwise

inductive Word where
  | const (value : Nat)
  /-- One of the words that the circuit takes. -/
  | var (index : Nat)
  | cell (param index : Nat)
  | add (a b : Word)
  | xor (a b : Word) | and (a b : Word) | or (a b : Word) | not (a : Word)
  | shiftLeft (a : Word) (count : Nat) | shiftRight (a : Word) (count : Nat)
  | rotateLeft (a : Word) (count : Nat) | rotateRight (a : Word) (count : Nat)

namespace Word

instance : Add Word := ⟨add⟩
instance : XorOp Word := ⟨xor⟩
instance : AndOp Word := ⟨and⟩
instance : OrOp Word := ⟨or⟩
instance : Complement Word := ⟨not⟩
instance : HShiftLeft Word Nat Word := ⟨shiftLeft⟩
instance : HShiftRight Word Nat Word := ⟨shiftRight⟩

def eval {w : Nat} (x : Values) (vars : List (BitVec w)) : Word → BitVec w
  | const value => .ofNat w value
  | var i => vars.getD i 0
  | cell param i => .ofInt w ((x param).getD i 0)
  | add a b => a.eval x vars + b.eval x vars
  | xor a b => a.eval x vars ^^^ b.eval x vars
  | and a b => a.eval x vars &&& b.eval x vars
  | or a b => a.eval x vars ||| b.eval x vars
  | not a => ~~~a.eval x vars
  | shiftLeft a n => a.eval x vars <<< n
  | shiftRight a n => a.eval x vars >>> n
  | rotateLeft a n => (a.eval x vars).rotateLeft n
  | rotateRight a n => (a.eval x vars).rotateRight n

def cells (param start count : Nat) : List Word := (List.range' start count).map (cell param)

def vars (start count : Nat) : List Word := (List.range' start count).map var

def lowByte (a : Word) : Word := a &&& const 255

/-- Joins the low bytes of some words. -/
def littleEndian : List Word → Word
  | [] => const 0
  | byte :: rest => byte.lowByte ||| littleEndian rest <<< 8

def bigEndian (bytes : List Word) : Word := littleEndian bytes.reverse

/-- The low `count` bytes, from the least significant. -/
def bytes (count : Nat) (a : Word) : List Word := (List.range count).map fun i => (a >>> (8 * i)).lowByte

end Word

inductive Circuit where
  | words (results : List Word)
  /-- Gives what it takes. -/
  | same
  | seq (first second : Circuit)
  /-- Both take the same words, and their results are joined. -/
  | both (left right : Circuit)
  /-- The label shows in errors. -/
  | named (label : String) (body : Circuit)

namespace Circuit

def eval {w : Nat} (x : Values) : Circuit → List (BitVec w) → List (BitVec w)
  | words results, vars => results.map (·.eval x vars)
  | same, vars => vars
  | seq first second, vars => second.eval x (first.eval x vars)
  | both left right, vars => left.eval x vars ++ right.eval x vars
  | named _ body, vars => body.eval x vars

/-- `step 0`, then `step 1`, and so on. -/
def steps (label : String) (count : Nat) (step : Nat → Circuit) : Circuit :=
  (List.range count).foldr (fun i => seq (named s!"{label} {i}" (step i))) same

/-- The results of `part 0`, then those of `part 1`, and so on. -/
def each (label : String) (count : Nat) (part : Nat → Circuit) : Circuit :=
  (List.range count).foldr (fun i => both (named s!"{label} {i}" (part i))) (words [])

end Circuit
end Limbsmith.Bitwise
