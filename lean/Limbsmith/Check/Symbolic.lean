import Limbsmith.Check.Problem
import Limbsmith.Spec.Contract
/-! Symbolic values, and expressions on them. Constants and addresses are computed outright, so that control
flow and memory are concrete; arithmetic on secrets adds nodes to a graph. -/
namespace Limbsmith

/-- What is known about an integer. -/
inductive Symbol where
  | const (value : Int)
  | node (n : Nat)
  /-- The address at some offset from a region's start, modulo 2^64. -/
  | address (region : Region) (offset : Nat)
  /-- The same, before it is truncated to 64 bits. -/
  | nearAddress (region : Region) (offset : Nat)
  /-- A word that the caller wants back: a saved register, or for `pc` the return address. -/
  | kept (loc : Loc)
  /-- A multiple of 256. -/
  | zeroLowByte
  /-- Has the low byte of a node, as after `setcc` into a register that held garbage. -/
  | lowByte (n : Nat)
  | unknown
  deriving DecidableEq

namespace Symbol

def toNode (g : Graph) : Symbol → Option (Nat × Graph)
  | const c => some (g.push (.const c))
  | node n => some (n, g)
  | _ => none

def fresh (g : Graph) (n : Node) : Symbol × Graph := (node (g.push n).1, (g.push n).2)

def binary (make : Nat → Nat → Node) (a b : Symbol) (g : Graph) : Symbol × Graph :=
  match a.toNode g with
  | none => (unknown, g)
  | some (i, g) =>
    match b.toNode g with
    | none => (unknown, g)
    | some (j, g) => fresh g (make i j)

def displaced (region : Region) (offset : Nat) (by_ : Int) : Symbol :=
  nearAddress region ((offset + by_) % 2 ^ 64).toNat

def add (a b : Symbol) (g : Graph) : Symbol × Graph :=
  if b = const 0 then (a, g) else if a = const 0 then (b, g) else
  match a, b with
  | const x, const y => (const (x + y), g)
  | address r offset, const y | nearAddress r offset, const y => (displaced r offset y, g)
  | zeroLowByte, node n => (lowByte n, g)
  | a, b => binary .add a b g

def sub (a b : Symbol) (g : Graph) : Symbol × Graph :=
  if b = const 0 then (a, g) else
  match a, b with
  | const x, const y => (const (x - y), g)
  | address r offset, const y | nearAddress r offset, const y => (displaced r offset (-y), g)
  | a, b => binary .sub a b g

def mul (a b : Symbol) (g : Graph) : Symbol × Graph :=
  if b = const 1 then (a, g) else
  match a, b with
  | const x, const y => (const (x * y), g)
  | unknown, const y => (if y = 256 then zeroLowByte else unknown, g)
  | a, b => binary .mul a b g

def div (a : Symbol) (d : Nat) (g : Graph) : Symbol × Graph :=
  if d = 1 then (a, g) else
  match a with
  | const x => (const (x / d), g)
  | node n => fresh g (.div n d)
  | _ => (unknown, g)

def mod (a : Symbol) (d : Nat) (g : Graph) : Symbol × Graph :=
  match a with
  | const x => (const (x % d), g)
  | node n => fresh g (.mod n d)
  | address r offset | nearAddress r offset => (if d = 2 ^ 64 then address r offset else unknown, g)
  | kept loc => (if d = 2 ^ 64 then kept loc else unknown, g)
  | lowByte n => if d = 256 then fresh g (.mod n d) else (unknown, g)
  | _ => (unknown, g)

/-- If `mask` is one run of ones in a word: where the run starts, and its length. -/
def runOfOnes (mask : Int) : Option (Nat × Nat) :=
  let m := mask.toNat
  let start := (m ^^^ (m - 1)).log2
  let length := m.log2 + 1 - start
  if mask = (2 ^ start * (2 ^ length - 1) : Nat) ∧ mask < 2 ^ 64 then some (start, length) else none

/-- A run of bits is cut out by division, which certificates reason about best. -/
def andConst (a : Symbol) (mask : Int) (g : Graph) : Symbol × Graph :=
  match runOfOnes mask with
  | none => binary .and a (const mask) g
  | some (start, length) =>
    let word := a.mod (2 ^ 64) g
    let upper := word.1.div (2 ^ start) word.2
    let run := upper.1.mod (2 ^ length) upper.2
    run.1.mul (const (2 ^ start : Nat)) run.2

def and (a b : Symbol) (g : Graph) : Symbol × Graph :=
  match a, b with
  | const x, const y => (const (wordAnd x y), g)
  | const mask, a | a, const mask => a.andConst mask g
  | a, b => binary .and a b g

end Symbol

def Expr.lift {α : Type} (env : α → Symbol) (e : Expr α) (g : Graph) : Symbol × Graph :=
  match e with
  | .const c => (.const c, g)
  | .var x => (env x, g)
  | .add a b => let (x, g) := a.lift env g; let (y, g) := b.lift env g; x.add y g
  | .sub a b => let (x, g) := a.lift env g; let (y, g) := b.lift env g; x.sub y g
  | .mul a b => let (x, g) := a.lift env g; let (y, g) := b.lift env g; x.mul y g
  | .and a b => let (x, g) := a.lift env g; let (y, g) := b.lift env g; x.and y g
  | .div a d => let (x, g) := a.lift env g; x.div d g
  | .mod a d => let (x, g) := a.lift env g; x.mod d g

end Limbsmith
