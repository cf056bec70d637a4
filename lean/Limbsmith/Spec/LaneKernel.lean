import Limbsmith.Spec.Kernel
import Limbsmith.Spec.X86.Semantics.Packed
/-! # Lane kernels

Programs on vectors, which the printers turn into intrinsics. A vector is a row of 64-bit words, each of which is also
two elements of 32 bits. An operation on elements means what it means in an x86-64 instruction. Mirrors
`crates/ir/src/lanes/mod.rs`. -/
namespace Limbsmith.LaneKernel
open X86 X86.Packed

/-- Pieces of `bytes` bytes in a buffer, which follow each other in a vector. -/
structure Place where
  param : Nat
  offsets : List Nat
  bytes : Nat

/-- An operand is the number of an earlier step. A `size` is 32 or 64. -/
inductive Op where
  /-- This in every word. -/
  | const (value : Nat)
  /-- What the pieces hold, and zeros after them. -/
  | load (place : Place)
  | store (place : Place) (value : Nat)
  | binary (op : Lanewise) (size a b : Nat)
  | shift (op : Shift) (size a count : Nat)
  | multiplyAdd (high : Bool) (sum a b : Nat)
  /-- In each word, `value` if `a < b`, and otherwise 0. -/
  | ifLess (signed : Bool) (a b value : Nat)
  /-- In each 16 bytes, picks four elements of 32 bits from the four of `a` and then the four of `b`. -/
  | shuffle (a b : Nat) (picks : List Nat)
  /-- Element `i` goes by bit `first + i` of a parameter that is an integer of 32 bits. -/
  | select (size param first ifSet ifClear : Nat)
  /-- These two words in each 16 bytes. -/
  | constBlock (low high : Nat)
  /-- Rotates each element down. -/
  | rotate (size a count : Nat)
  /-- In each 16 bytes, picks 16 bytes from those of `a`, those of `b`, and then a zero. -/
  | shuffleBytes (a b : Nat) (picks : List Nat)

end LaneKernel

structure LaneKernel where
  /-- For each parameter, what a round adds to the offsets of its places, or to the numbers of its bits. -/
  strides : List Nat
  /-- The words in a vector. -/
  words : Nat
  /-- How many times the steps run. -/
  rounds : Nat
  steps : List LaneKernel.Op
  /-- The inputs that may not be at the address of an output. -/
  apart : List Nat

namespace LaneKernel
open X86 X86.Packed
variable (k : LaneKernel) (round : Nat)

/-- Where word `index` of a step's result is. Each round has places of its own. -/
def word (step index : Nat) : Loc := .word [] ((step * k.rounds + round) * k.words + index)

/-- The address of each word that a place holds. -/
def addresses (place : Place) : Option (List (Expr Loc)) := do
  let stride ← k.strides[place.param]?
  guard (place.bytes % 8 = 0 ∧ place.offsets.length * place.bytes ≤ 8 * k.words)
  return place.offsets.flatMap fun offset => (List.range (place.bytes / 8)).map fun i =>
    Kernel.offsetBy (Loc.reg place.param) (offset + round * stride + 8 * i)

/-- The statements of the operation with number `step`, or `none` if it is ill-formed. -/
def statements (op : Op) (step : Nat) : Option (List Stmt) := do
  let vector (n : Nat) : Option Lanes := if n < step then some fun i => k.word round n i else none
  let gives (value : Lanes) := (List.range k.words).map fun i => Stmt.set (k.word round step i) (value i)
  let isSize (size : Nat) : Option Unit := guard (size = 32 ∨ size = 64)
  match op with
  | .const value => guard (value < 2 ^ 64); return gives fun _ => .const value
  | .load place =>
    return gives (fun _ => 0) ++ (← k.addresses round place).mapIdx fun i => .load (k.word round step i) 8
  | .store place value =>
    let value ← vector value
    return (← k.addresses round place).mapIdx fun i address => .store 8 address (value i)
  | .binary op size a b =>
    isSize size
    let (a, b) := (← vector a, ← vector b)
    return gives (.ofElements size fun i => op.value size (a.element size i) (b.element size i))
  | .shift op size a count =>
    isSize size
    guard (0 < count ∧ count < size)
    let a ← vector a
    return gives (.ofElements size fun i => op.byConstant size (a.element size i) count)
  | .multiplyAdd high sum a b => return gives ((Packed.Op.multiplyAdd high).result 0 0 (← vector sum) (← vector a) (← vector b))
  | .ifLess signed a b value =>
    let (a, b, value) := (← vector a, ← vector b, ← vector value)
    return gives fun i => isLess 64 (asNumber signed 64 (a i)) (asNumber signed 64 (b i)) * value i
  | .shuffle a b picks =>
    guard (picks.length = 4 ∧ picks.all (· < 8))
    let (a, b) := (← vector a, ← vector b)
    return gives fun i =>
      let row : Lanes := fun j => (if j < 2 then a else b) (i / 2 * 2 + j % 2)
      row.gather 0 (runs 32 (((picks.drop (i % 2 * 2)).take 2).map (32 * ·)))
  | .select size param first ifSet ifClear =>
    isSize size
    let (ifSet, ifClear, stride) := (← vector ifSet, ← vector ifClear, ← k.strides[param]?)
    return gives <| .ofElements size fun i =>
      let bit := (((Expr.var (.reg param)).low 32).high (first + round * stride + i)).low 1
      .select bit (ifSet.element size i) (ifClear.element size i)
  | .constBlock low high =>
    guard (low < 2 ^ 64 ∧ high < 2 ^ 64)
    return gives fun i => .const (if i % 2 = 0 then low else high : Nat)
  | .rotate size a count =>
    isSize size
    guard (0 < count ∧ count < size)
    let a ← vector a
    return gives (.ofElements size fun i => .funnel (a.element size i) (a.element size i) size count)
  | .shuffleBytes a b picks =>
    guard (picks.length = 16 ∧ picks.all (· ≤ 32))
    let (a, b) := (← vector a, ← vector b)
    return gives fun i =>
      let row : Lanes := fun j => if j < 4 then (if j < 2 then a else b) (i / 2 * 2 + j % 2) else 0
      row.gather 0 (runs 8 (((picks.drop (i % 2 * 8)).take 8).map (8 * ·)))

def meaning : Option (List Stmt) := do
  guard (k.words ∈ [2, 4, 8])
  let rounds ← (List.range k.rounds).mapM fun round => k.steps.zipIdx.mapM fun (op, step) => k.statements round op step
  return rounds.flatten.flatten

def call (c : Contract) : Call := { Kernel.call c with apart := k.apart }

/-- As `Kernel.Meets`: it is well-formed, it keeps the contract, and the addresses that it touches are public. -/
def Meets (c : Contract) : Prop :=
  ∃ (stmts : List Stmt) (trace : Placement → List Event), k.meaning = some stmts ∧
    ∀ place s, (k.call c).Starts c place s →
      ∃ s', runAll stmts s = some s' ∧ (k.call c).Ends c place s s' ∧ s'.trace = trace place

end Limbsmith.LaneKernel
