import Limbsmith.Check.Bitwise.Gates
import Limbsmith.Check.Problem
/-! Finds the words in a graph over integers.

The machine spells xor as `a + b - 2 (a and b)`, and or, not, concatenation and ternary logic are such sums too. One rule
covers them all: a sum of multiples of words that comes to 0 or 1 at each position is the xor of its odd terms. A node
gives its number to its gate. -/
namespace Limbsmith.Bitwise

/-- A sum of multiples of words, as an integer. -/
abbrev Combination := List (Int × Monomial)

def exponent? (n : Nat) : Option Nat := if 1 <<< n.log2 = n then some n.log2 else none

namespace Combination

def scale (c : Int) (parts : Combination) : Combination := parts.map fun part => (c * part.1, part.2)

/-- Whether `total` and the constants come to 0 or 1 at each position in `region`. -/
def staysBit (region : UInt64) (total : Int) : Combination → Bool
  | [] => region = 0 || total = 0 || total = 1
  | (c, word) :: rest =>
    region = 0 || staysBit (region &&& word.mask) (total + c) rest && staysBit (region &&& ~~~word.mask) total rest

/-- Whether it comes to 0 or 1 at each position, for both values of each factor, of which there may be `fuel`. -/
def isBitwise (fuel : Nat) (parts : Combination) : Bool :=
  match parts.findSome? (·.2.factors.head?), fuel with
  | none, _ => parts.staysBit ones 0
  | some _, 0 => false
  | some f, fuel + 1 =>
    isBitwise fuel (parts.map fun part => (part.1, ⟨part.2.mask, part.2.factors.filter (· != f)⟩)) &&
      isBitwise fuel (parts.filter fun part => !part.2.factors.contains f)

def odd (parts : Combination) : List Monomial := (parts.filter (·.1 % 2 = 1)).map (·.2)

/-- The quotient by `2 ^ bits`, if at most one term has bits that fall off. -/
def shiftRight (bits : Nat) : Combination → Option Combination
  | [] => some []
  | (c, word) :: rest =>
    let d : Int := (1 <<< bits : Nat)
    if c % d = 0 then (shiftRight bits rest).map ((c / d, word) :: ·)
    else match exponent? c.toNat with
      | some up =>
        if up ≤ bits ∧ rest.all (·.1 % d = 0) then
          some ((1, word.shiftRight (bits - up)) :: rest.map fun part => (part.1 / d, part.2))
        else none
      | none => none

end Combination

/-- What a node is, as an integer. -/
inductive Found where
  | nothing
  | word (word : Monomial)
  /-- It has no bits outside `mask`. -/
  | gate (gate : Gate) (mask : UInt64)

namespace Found

def bitwise (parts : Combination) : Found :=
  if parts.isBitwise 10 then
    let terms := parts.odd
    gate (.xor terms) (terms.foldr (·.mask ||| ·) 0)
  else nothing

/-- A combination modulo `2 ^ bits`. -/
def low (bits : Nat) (parts : Combination) : Found :=
  let shifted : Option Monomial := match parts with
    | [(c, a)] => (exponent? c.toNat).map a.shiftLeft
    | [(c, a), (d, b)] => if c = 1 ∧ d = 1 ∧ a = b then some (a.shiftLeft 1) else none
    | _ => none
  match shifted with
  | some a => word (a.restrict (lowMask bits))
  | none => gate (.sum bits (parts.map fun part => ⟨.ofInt part.1, part.2⟩)) (lowMask bits)

/-- A product that fits a word. -/
def product (a b : Monomial) : Found :=
  let most := a.mask.toNat * b.mask.toNat
  if most.log2 < 64 then gate (.product false a b) (lowMask (most.log2 + 1)) else nothing

end Found

structure Recovery where
  nodes : Array (Option Node)
  /-- The word that each node equals, if it has one. -/
  words : Array (Option Monomial)
  gates : Array Gate

namespace Recovery
variable (r : Recovery)

@[inline] def node (n : Nat) : Option Node := r.nodes.getD n none

@[inline] def word (n : Nat) : Option Monomial := r.words.getD n none

def constant (n : Nat) : Option Int := match r.node n with
  | some (.const c) => some c
  | _ => none

/-- Whether a node that has a word is taken apart all the same. Xor and ternary logic put their small coefficients on the
left, and shifts put theirs on the right. `deep` goes through sums that are words, as parts of ternary logic may be. -/
def opens (deep : Bool) : Node → Bool
  | .add .. => deep
  | .mul a _ => (r.constant a).any fun c => c = 2 || c = 4
  | _ => false

/-- A node in terms of its operands, which `parts` takes apart. -/
@[inline] def expand (parts : Nat → Option Combination) : Node → Option Combination
  | .const c => some [if c < 0 ∧ c.natAbs.log2 < 64 then (-1, .const (.ofNat c.natAbs)) else (c, .const 1)]
  | .add a b => do return (← parts a) ++ (← parts b)
  | .sub a b => do return (← parts a) ++ (← parts b).scale (-1)
  | .mul a b => match r.constant a, r.constant b with
    | some c, _ => (parts b).map (.scale c)
    | _, some c => (parts a).map (.scale c)
    | _, _ => none
  | .div a d => do (← parts a).shiftRight (← exponent? d)
  | _ => none

def parts (deep : Bool) : (depth : Nat) → (n : Nat) → Option Combination
  | 0, n => (r.word n).map fun word => [(1, word)]
  | depth + 1, n =>
    match r.word n, r.node n with
    | some word, some node => if r.opens deep node then r.expand (parts deep depth) node else some [(1, word)]
    | none, some node => r.expand (parts deep depth) node
    | word, none => word.map fun word => [(1, word)]

/-- How far sums that are not words may be nested. -/
def maxDepth : Nat := 10

/-- The factors of a node that is a product of two words, neither of them constant. -/
def factors (n : Nat) : Option (Monomial × Monomial) := match r.node n with
  | some (.mul a b) => if (r.constant a).isSome ∨ (r.constant b).isSome then none else do return (← r.word a, ← r.word b)
  | _ => none

def recogniseSum (node : Node) : Found :=
  match (r.expand (r.parts false maxDepth) node).elim .nothing Found.bitwise with
  | .nothing => ((r.expand (r.parts true 4) node).filter (·.any (·.1 < 0))).elim .nothing Found.bitwise
  | found => found

def recogniseProduct (a b : Nat) : Found :=
  match r.word a, r.word b with
  | some x, some y =>
    match (r.constant b).bind (exponent? ·.toNat) with
    | some count => if maskRight (maskLeft x.mask count) count = x.mask then .word (x.shiftLeft count) else .nothing
    | none => .product x y
  | _, _ => .nothing

def recogniseHigh (a bits : Nat) : Found :=
  match r.word a, r.factors a with
  | some x, _ => .word (x.shiftRight bits)
  | _, some (x, y) => if bits = 64 then .gate (.product true x y) ones else .nothing
  | _, _ => match (r.parts false maxDepth a).bind (·.shiftRight bits) with
    | some [(c, x)] => if c = 1 then .word x else .nothing
    | _ => .nothing

def recogniseLow (a bits : Nat) : Found :=
  match r.word a, r.factors a with
  | some x, _ => .word (x.restrict (lowMask bits))
  | _, some (x, y) => if bits = 64 then .gate (.product false x y) ones else .nothing
  | _, _ => if bits ≤ 64 then (r.parts false maxDepth a).elim .nothing (.low bits) else .nothing

def recognise : Node → Found
  | .const c => if 0 ≤ c ∧ c.toNat.log2 < 64 then .word (.const (.ofNat c.toNat)) else .nothing
  | .add a b => r.recogniseSum (.add a b)
  | .sub a b => r.recogniseSum (.sub a b)
  | .mul a b => r.recogniseProduct a b
  | .div a d => (exponent? d).elim .nothing (r.recogniseHigh a)
  | .mod a d => (exponent? d).elim .nothing (r.recogniseLow a)
  | .and a b => match r.word a, r.word b with
    | some x, some y => .word (x.and y)
    | _, _ => .nothing
  | .apply f a b => match r.word a, r.word b with
    | some x, some y => .gate (.apply f x y) (resultMask f)
    | _, _ => .nothing

def note (r : Recovery) (n : Nat) : Found → Recovery
  | .nothing => r
  | .word word => { r with words := r.words.setIfInBounds n word }
  | .gate gate mask =>
    { r with words := r.words.setIfInBounds n (Monomial.ofGate n mask), gates := r.gates.setIfInBounds n gate }

def visit (r : Recovery) (n : Nat) (node : Node) : Recovery :=
  let found := r.recognise node
  note { r with nodes := r.nodes.setIfInBounds n node } n found

/-- A node of known range is an input. -/
def assume (r : Recovery) (hypothesis : Condition Nat) : Recovery :=
  match hypothesis.property with
  | .range low high =>
    let bits := high.toNat.log2 + 1
    if low = 0 ∧ bits ≤ 64 then r.note hypothesis.subject (.gate .free (lowMask bits)) else r
  | _ => r

end Recovery

/-- Whether the goals depend on each node. Most of scalar code's nodes are flags, on which nothing does. -/
def needed (problem : Problem) : Array Bool :=
  let mark (live : Array Bool) (n : Nat) := live.setIfInBounds n true
  let goals := problem.goals.foldl (mark · ·.subject) (.replicate problem.graph.size false)
  problem.graph.nodes.foldl (init := goals) fun live (n, node) =>
    if !live.getD n false then live else match node with
      | .const _ => live
      | .div a _ | .mod a _ => mark live a
      | .add a b | .sub a b | .mul a b | .and a b | .apply _ a b => mark (mark live a) b

def recover (problem : Problem) : Recovery :=
  let size := problem.graph.size
  let live := needed problem
  let start := problem.hypotheses.foldl Recovery.assume ⟨.replicate size none, .replicate size none, .replicate size .free⟩
  (problem.graph.nodes.filter (live.getD ·.1 false)).reverse.foldl (fun r entry => r.visit entry.1 entry.2) start

end Limbsmith.Bitwise
