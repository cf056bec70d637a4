import Limbsmith.Check.Crypto.Program.Notation
import Limbsmith.Spec.Crypto.Programs.Big
/-! The programs on big numbers. -/
namespace Limbsmith.Crypto.Program.Big
open Crypto.Big (Form)

/-- The lengths, in blocks, whose Montgomery products are single kernels. -/
abbrev Plan := List Nat

abbrev Block := List (Command (Callee Goal))

abbrev entries (name : String) (size : Nat) (length : Public := .lit 1) (access : Access := .both) : Decl :=
  { name, size := .lit size, length, access }

abbrev kernel (task : Crypto.Big.Task) : Callee Goal := .task (.big task)

/-- The length of most arrays. -/
local notation "m" => Public.given 0
local notation "i" => Public.counter "i"
local notation "j" => Public.counter "j"

/-! ## Any length -/

def powersOfTwo : List (List Int) := (List.range 64).map fun e => [2 ^ e]

def bit : Program (Callee Goal) :=
  let out := words "out" (m * 8) .output
  let powers := words "powers" (.lit 64) .input
  let word := Public.given 1 / 64
  { params := [out], numbers := [("blocks", 32), ("position", 16383)]
    tables := [⟨powers, "The powers of 2 that fit in a word.", powersOfTwo⟩]
    body := [.fill (out.at 0 word) 0, .copy (out.at word) (powers.at (.given 1 % 64)), .fill (out.at (word + 1) (m * 8 - (word + 1))) 0] }

def row : Program (Callee Goal) :=
  let t := entries "t" 8 m
  let carry := entries "carry" 8
  let a := entries "a" 8 m .input
  let b := entries "b" 8 (access := .input)
  { params := [t, carry, a, b], numbers := [("blocks", 32)]
    body := [.loop "j" m false [.call (kernel .mulAdd) [.both (t.at j), .both carry, .input (a.at j), .input b]]] }

def multiply : Program (Callee Goal) :=
  let t := entries "t" 8 (.given 1 + m) .output
  let a := entries "a" 8 m .input
  let b := entries "b" 8 (.given 1) .input
  { params := [t, a, b], numbers := [("a_blocks", 32), ("b_blocks", 32)]
    body := [
      .fill (t.at 0 m) 0,
      .loop "i" (.given 1) false [
        .fill (t.at (i + m)) 0,
        .call (.program .row) [.both (t.at i m), .both (t.at (i + m)), .input a.whole, .input (b.at i), .number m]]] }

def square : Program (Callee Goal) :=
  let t := entries "t" 8 (m + m) .output
  let a := entries "a" 8 m .input
  let top := words "top"
  let above := m - (i + 1)
  { params := [t, a], numbers := [("blocks", 32)], scratch := [top]
    body := [
      .comment "Multiply each block by those above it",
      .fill (t.at 0 m) 0,
      .loop "i" m false [
        .fill (t.at (i + m)) 0,
        .call (.program .row) [.both (t.at (i + i + 1) above), .both (t.at (i + m)), .input (a.at (i + 1) above), .input (a.at i), .number above]],
      .comment "Double the sum, and add the square of each block",
      .fill top 0,
      .loop "i" m false [.call (kernel .diagonal) [.both (t.at (i + i) 2), .both top, .input (a.at i)]]] }

def scaled (subtracts : Bool) : Program (Callee Goal) :=
  let t := entries "t" 8 m
  let carry := words "carry"
  let a := entries "a" 8 m .input
  let w := words "w" (access := .input)
  { params := [t, carry, a, w], numbers := [("blocks", 64)]
    body := [.loop "j" m false [.call (kernel (.scaled subtracts)) [.both (t.at j), .both carry, .input (a.at j), .input w]]] }

def subtract : Program (Callee Goal) :=
  let a := entries "a" 8 m
  let b := entries "b" 8 m .input
  let n := entries "n" 8 m .input
  let borrow := words "borrow"
  let carry := words "carry"
  let one := words "one"
  { params := [a, b, n], numbers := [("blocks", 32)], scratch := [borrow, carry, one]
    body := [
      .fill borrow 0, .fill carry 0, .fill one 1,
      .call (.program (.scaled true)) [.both a.whole, .both borrow, .input b.whole, .input one, .number m],
      .call (.program (.scaled false)) [.both a.whole, .both carry, .input n.whole, .input borrow, .number m]] }

def reduce : Program (Callee Goal) :=
  let out := entries "out" 8 m .output
  let t := entries "t" 8 (m + m)
  let n := entries "n" 8 m .input
  let k := words "k" (access := .input)
  let q := entries "q" 8
  let carry := entries "carry" 8
  let top := words "top"
  let word := words "word"
  { params := [out, t, n, k], numbers := [("blocks", 32)], scratch := [q, carry, top, word]
    body := [
      .fill top 0, .fill word 1,
      .loop "i" m false [
        .comment "Add the multiple of the modulus that clears a block",
        .call (kernel .reduce) [.output q, .output carry, .input (t.at i), .input n, .input k],
        .call (.program .row) [.both (t.at (i + 1) (m - 1)), .both carry, .input (n.at 1 (m - 1)), .input q, .number (m - 1)],
        .call (kernel (.scaled false)) [.both (t.at (i + m)), .both top, .input carry, .input word]],
      .comment "Subtract the modulus if that carried",
      .copy out.whole (t.at m m), .fill word 0,
      .call (.program (.scaled true)) [.both out.whole, .both word, .input n.whole, .input top, .number m]] }

/-- The parameters of a Montgomery product. -/
def factors (size lanes : Nat) (squares : Bool) : List Decl :=
  [entries "a" size m, entries "n" size m .input, words "k" (.lit lanes) .input] ++ if squares then [] else [entries "b" size m .input]

def anyProduct (squares : Bool) : Program (Callee Goal) :=
  let a := entries "a" 8 m
  let t := entries "t" 8 (m + m)
  { params := factors 8 1 squares, numbers := [("blocks", 32)], scratch := [t]
    body := [
      if squares then .call (.program .square) [.output t.whole, .input a.whole, .number m]
      else .call (.program .multiply) [.output t.whole, .input a.whole, .input (entries "b" 8 m .input).whole, .number m, .number m],
      .call (.program .reduce) [.output a.whole, .both t.whole, .input (entries "n" 8 m .input).whole, .input (words "k" (access := .input)), .number m]] }

def byLength (squares : Bool) : Plan → Block
  | [] => [.call (.program (.anyProduct squares)) ((factors 8 1 squares).map (·.arg) ++ [.number m])]
  | blocks :: rest =>
    [.branch (.eq m (.lit blocks)) [.call (kernel (.product (blocks * 8) squares)) ((factors 8 1 squares).map (·.arg))] (byLength squares rest)]

def product (kind : Kind) (squares : Bool) (plan : Plan) : Program (Callee Goal) where
  params := factors kind.size kind.lanes squares
  numbers := [("parts", kind.limit)]
  body := match kind with
    | .words => byLength squares plan
    | .vectors form => [.call (kernel (.vectorProduct form squares)) ((factors form.limbs form.lanes squares).map (·.arg))]

def setup : Program (Callee Goal) :=
  let rr := words "rr" (m * 8) .output
  let k := words "k" (access := .output)
  let n := words "n" (m * 8) .input
  let gap := words "gap" (m * 8)
  { params := [rr, k, n], numbers := [("blocks", 32), ("top", 16383)], scratch := [gap]
    body := [
      .comment "Each round doubles the number of right bits in k",
      .fill k 1,
      .loop "i" 6 false [.call (kernel .newton) [.both k, .input n]],
      .comment "Double a power of 2 until it is 4^blocks in Montgomery's form",
      .call (.program .bit) [.output rr.whole, .number m, .number (.given 1)],
      .loop "i" (514 * m - .given 1) false [
        .copy gap.whole n.whole,
        .call (.program .subtract) [.both gap.whole, .input rr.whole, .input n.whole, .number m],
        .call (.program .subtract) [.both rr.whole, .input gap.whole, .input n.whole, .number m]],
      .comment "Its 256th power is Montgomery's factor",
      .loop "i" 8 false [.call (.program (.product .words true)) [.both rr.whole, .input n.whole, .input k, .number m]]] }

/-! ## Exponentiation -/

def digits : Program (Callee Goal) :=
  let out := entries "digits" 64 m .output
  let exponent := entries "exponent" 5 m .input
  { params := [out, exponent], numbers := [("parts", maxParts)]
    body := [.loop "i" m false [.call (.task (.words (.digits 5 5 64))) [.output (out.at i), .input (exponent.at i)]]] }

namespace Windows
variable (kind : Kind)

abbrev a := entries "a" kind.size m
abbrev b := entries "b" kind.size m
abbrev rr := entries "rr" kind.size m .input
abbrev unit := entries "unit" kind.size m .input
abbrev n := entries "n" kind.size m .input
abbrev k := words "k" (.lit kind.lanes) .input
abbrev power := entries "exponent" 5 (.given 1) .input
abbrev digits := words "digits" (.given 1 * 64)
/-- Entry `32 j + d` is part `j` of power `d`. -/
abbrev table := entries "table" kind.size (32 * m)
abbrev count := Public.given 2

def times (factor : Decl) : Command (Callee Goal) :=
  .call (.program (.product kind false)) [.both (a kind).whole, .input (n kind).whole, .input (k kind).whole, .input factor.whole, .number m]

def squarings : Command (Callee Goal) :=
  .loop "j" 5 false [.call (.program (.product kind true)) [.both (a kind).whole, .input (n kind).whole, .input (k kind).whole, .number m]]

def put : Command (Callee Goal) := .loop "j" m false [.copy ((table kind).at (32 * j + .var "d")) ((a kind).at j)]

def fetch : Command (Callee Goal) := .loop "j" m false [.copy ((b kind).at j) ((table kind).at (32 * j + .var "d"))]

def lookup : Command (Callee Goal) := .loop "j" m false [.call (.task (.words (.lookup 32 kind.size 0 false)))
  [.output ((b kind).at j), .input ((table kind).at (32 * j) 32), .input (digits.at (count * (j % .lit kind.lanes) + i))]]

/-- Fills the table from power `first`, which is in `a`, to power `last`. -/
def tabulate (first : Nat) : Block := [
  .assign "d" (.lit first), put kind,
  .loop "i" (.var "last" - .lit first) false [times kind (b kind), .assign "d" (.lit first + i + 1), put kind]]

def constantTime : Block :=
  [.comment "Fill the table", .copy (a kind).whole (unit kind).whole, times kind (rr kind), .assign "last" 31] ++ (tabulate kind 0 ++ [
    .assign "d" 0, fetch kind, .copy (a kind).whole (b kind).whole,
    .comment "Five squarings and a multiplication for each digit",
    .loop "i" count true [squarings kind, lookup kind, times kind (b kind)],
    .comment "Leave Montgomery's form",
    times kind (unit kind)])

def variableTime : Block := [
  .comment "Fill the table, up to the largest digit",
  .loop "i" count false [.declassify "d" (digits.at i), .assign "last" (.var "last" + (.var "d" - .var "last"))]] ++ (tabulate kind 1 ++ [
    .comment "A digit that is 0 needs no multiplication, and a leading one no squarings",
    .assign "started" 0,
    .loop "i" count true [
      .declassify "d" (digits.at i),
      .branch (.eq (.var "started") 0)
        [.branch (.eq (.var "d") 0) [] [fetch kind, .copy (a kind).whole (b kind).whole, .assign "started" 1]]
        [squarings kind, .branch (.eq (.var "d") 0) [] [fetch kind, times kind (b kind)]]],
    .comment "Leave Montgomery's form",
    .branch (.eq (.var "started") 0) [.copy (a kind).whole (unit kind).whole] [times kind (unit kind)]])

def program (reveals : Bool) : Program (Callee Goal) where
  params := [a kind, rr kind, unit kind, n kind, k kind, power]
  numbers := [("parts", kind.limit), ("exponent_parts", maxParts), ("count", 64 * maxParts)]
  scratch := [b kind, table kind, digits]
  reveals := reveals
  body :=
    .call (.program .digits) [.output digits.whole, .input power.whole, .number (.given 1)] ::
    .comment "Enter Montgomery's form" :: times kind (rr kind) :: .copy (b kind).whole (a kind).whole ::
    if reveals then variableTime kind else constantTime kind

end Windows

def power (reveals : Bool) : Program (Callee Goal) :=
  let a := entries "a" 8 m
  let rr := entries "rr" 8 m .input
  let n := entries "n" 8 m .input
  let k := words "k" (access := .input)
  let exponent := entries "exponent" 5 (.given 1) .input
  let unit := entries "unit" 8 m
  { params := [a, rr, n, k, exponent], numbers := [("blocks", 32), ("exponent_parts", maxParts), ("count", 64 * maxParts)]
    scratch := [unit], reveals
    body := [
      .call (.program .bit) [.output unit.whole, .number m, .number 0],
      .call (.program (.windows .words reveals)) [.both a.whole, .input rr.whole, .input unit.whole, .input n.whole, .input k,
        .input exponent.whole, .number m, .number (.given 1), .number (.given 2)],
      .call (.program .subtract) [.both a.whole, .input n.whole, .input n.whole, .number m]] }

/-! ## Limbs of 52 bits -/

def split (form : Form) : Program (Callee Goal) :=
  let limbs := entries "limbs" form.limbs (.lit form.lanes) .output
  let a := entries "a" form.words (.lit form.lanes) .input
  { params := [limbs, a], body := [.loop "i" (.lit form.lanes) false [.call (kernel (.split form)) [.output (limbs.at i), .input (a.at i)]]] }

def join (form : Form) : Program (Callee Goal) :=
  let a := entries "a" form.words (.lit form.lanes) .output
  let limbs := entries "limbs" form.limbs (.lit form.lanes) .input
  let n := entries "n" form.words (.lit form.lanes) .input
  let rest := entries "rest" (form.limbs - form.words)
  { params := [a, limbs, n], scratch := [rest]
    body := [.loop "i" (.lit form.lanes) false [
      .call (kernel (.join form)) [.output (a.at i), .output rest, .input (limbs.at i)],
      .call (.program .subtract) [.both (a.at i), .input (n.at i), .input (n.at i), .number (.lit (form.words / 8))]]] }

/-- The cells of a power of 2. -/
def constant (form : Form) (position : Nat) : List Int :=
  (List.range form.limbs).map fun cell =>
    let share := 8 / form.lanes
    if cell % share * form.vectors + cell / share = position / 52 then 2 ^ (position % 52) else 0

/-- What turns the fourth power of Montgomery's factor for words into that for limbs. -/
def shift (form : Form) : List Int := constant form (4 * (52 * form.limbs - 64 * form.words))

/-- The sizes fit together, and the tables are right. -/
def Usable (form : Form) : Prop :=
  let RR := Crypto.Big.radix form.words * Crypto.Big.radix form.words
  (1 ≤ form.lanes ∧ form.lanes ≤ 2 ∧ form.words / 8 ≤ 32) ∧
    (form.Valid 48 (constant form 0) ∧ form.value (constant form 0) = 1) ∧ form.Valid 48 (shift form) ∧
    RR * RR = RR * RR / form.factor * form.factor ∧ RR * RR / form.factor * form.value (shift form) = form.factor * form.factor * form.factor

instance (form : Form) : Decidable (Usable form) := by unfold Usable Form.Valid; infer_instance

def vectorPower (form : Form) (reveals : Bool) : Program (Callee Goal) :=
  let lanes := Public.lit form.lanes
  let a := entries "a" form.words lanes
  let rr := entries "rr" form.words lanes .input
  let n := entries "n" form.words lanes .input
  let k := words "k" lanes .input
  let exponent := entries "exponent" 5 m .input
  let a' := entries "a_limbs" form.limbs lanes
  let rr' := entries "rr_limbs" form.limbs lanes
  let n' := entries "n_limbs" form.limbs lanes
  let unit := entries "unit" form.limbs lanes .input
  let factor := entries "shift" form.limbs lanes .input
  { params := [a, rr, n, k, exponent], numbers := [("exponent_parts", maxParts), ("count", 64 * maxParts)]
    scratch := [a', rr', n'], reveals
    tables := [⟨unit, "1, in limbs.", List.replicate form.lanes (constant form 0)⟩,
      ⟨factor, "The fourth power of the ratio of Montgomery's factors for limbs and for words.", List.replicate form.lanes (shift form)⟩]
    body := [
      .call (.program (.split form)) [.output a'.whole, .input a.whole],
      .call (.program (.split form)) [.output rr'.whole, .input rr.whole],
      .call (.program (.split form)) [.output n'.whole, .input n.whole],
      .comment "Change rr to the square of Montgomery's factor for limbs",
      .call (.program (.product (.vectors form) true)) [.both rr'.whole, .input n'.whole, .input k.whole, .number lanes],
      .call (.program (.product (.vectors form) false)) [.both rr'.whole, .input n'.whole, .input k.whole, .input factor.whole, .number lanes],
      .call (.program (.windows (.vectors form) reveals)) [.both a'.whole, .input rr'.whole, .input unit.whole, .input n'.whole,
        .input k.whole, .input exponent.whole, .number lanes, .number m, .number (.given 1)],
      .call (.program (.join form)) [.output a.whole, .input a'.whole, .input n.whole]] }

def Goal.program (plan : Plan) : Goal → Program (Callee Goal)
  | .bit => Big.bit
  | .row => Big.row
  | .multiply => Big.multiply
  | .square => Big.square
  | .scaled subtracts => Big.scaled subtracts
  | .subtract => Big.subtract
  | .reduce => Big.reduce
  | .anyProduct squares => Big.anyProduct squares
  | .product kind squares => Big.product kind squares plan
  | .setup => Big.setup
  | .digits => Big.digits
  | .windows kind reveals => Windows.program kind reveals
  | .power reveals => Big.power reveals
  | .split form => Big.split form
  | .join form => Big.join form
  | .vectorPower form reveals => Big.vectorPower form reveals

def Goal.form : Goal → Option Form
  | .split form | .join form | .vectorPower form _ => some form
  | _ => none

def build (goal : Goal) (plan : Plan) : Except String (Program (Callee Goal)) :=
  if ∀ form ∈ goal.form, Usable form then .ok (goal.program plan) else .error "the sizes of the vector code do not fit together"

end Limbsmith.Crypto.Program.Big
