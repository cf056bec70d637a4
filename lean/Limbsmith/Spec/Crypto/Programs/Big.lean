import Limbsmith.Spec.Crypto.Program.Callee
/-! # What the programs on big numbers do

Lengths are public, and count blocks of eight words. `power` and `vectorPower` are modular exponentiation, given what `setup`
makes of an odd modulus. -/
namespace Limbsmith.Crypto.Program.Big
open Crypto.Big (value radix sign Cancels IsProduct Form)

/-- The least number that does not fit in so many blocks. -/
def weight (blocks : Nat) : Int := radix (8 * blocks)

/-- The modulus `n` is odd, and `k` and `rr` are its constants for Montgomery's factor `R`. -/
def Prepared (R n k rr : Int) : Prop := n % 2 = 1 ∧ Cancels 64 k n ∧ n ∣ rr - R * R

/-- One of several exponents, which have `count` digits of five bits each and lie end to end. -/
def exponent (cells : List Int) (count lane : Nat) : Nat := (value cells).toNat / 2 ^ (5 * (count * lane)) % 2 ^ (5 * count)

/-- The words of one of several numbers. -/
def wordsOf (form : Form) (cells : List Int) (lane : Nat) : List Int := (cells.drop (form.words * lane)).take form.words

/-- How Montgomery products keep their operands: one number in `m` blocks, or `m` numbers in limbs of 52 bits. -/
inductive Kind where
  | words | vectors (form : Form)
  deriving DecidableEq

namespace Kind

/-- The cells in each of the `m` parts. -/
def size : Kind → Nat
  | .words => 8
  | .vectors form => form.limbs

def lanes : Kind → Nat
  | .words => 1
  | .vectors form => form.lanes

def limit : Kind → Nat
  | .words => 32
  | .vectors form => form.lanes

def Takes (m : Nat) : Kind → Prop
  | .words => 1 ≤ m ∧ m ≤ 32
  | .vectors form => m = form.lanes ∧ 1 ≤ m ∧ m ≤ 2

def factor (m : Nat) : Kind → Int
  | .words => weight m
  | .vectors form => form.factor

def number (cells : List Int) (lane : Nat) : Kind → Int
  | .words => value cells
  | .vectors form => form.value (form.lane cells lane)

def Valid (m : Nat) (cells : List Int) (lane : Nat) : Kind → Prop
  | .words => 0 ≤ value cells ∧ value cells < weight m
  | .vectors form => form.Valid 48 (form.lane cells lane)

/-- The products may be given this modulus and this `k`. -/
def Ready (n k : List Int) (lane : Nat) : Kind → Prop
  | .words => Cancels 64 (value k) (value n)
  | .vectors form => form.Valid 47 (form.lane n lane) ∧ Cancels 52 (k.getD lane 0) (form.value (form.lane n lane))

/-- Each number in `cells` is congruent to its `z`, modulo that in `n`. -/
def Like (kind : Kind) (m : Nat) (n cells : List Int) (z : Nat → Int) : Prop :=
  ∀ lane < kind.lanes, kind.Valid m cells lane ∧ kind.number n lane ∣ kind.number cells lane - z lane

def Products (kind : Kind) (m : Nat) (n a b out : List Int) : Prop :=
  ∀ lane < kind.lanes, kind.Valid m out lane ∧
    IsProduct (kind.factor m) (kind.number n lane) (kind.number a lane) (kind.number b lane) (kind.number out lane)

end Kind

/-- A goal that `reveals` may branch on its exponent. -/
inductive Goal where
  | bit | row | multiply | square | scaled (subtracts : Bool) | subtract | reduce | anyProduct (squares : Bool)
  | product (kind : Kind) (squares : Bool) | setup | digits | windows (kind : Kind) (reveals : Bool) | power (reveals : Bool)
  | split (form : Form) | join (form : Form) | vectorPower (form : Form) (reveals : Bool)
  deriving DecidableEq

/-- A contract on buffers of words, and then on public numbers up to some limits. -/
structure Signature where
  buffers : List (Nat × Access)
  limits : List Nat
  pre : Values → Prop := fun _ => True
  post : (inputs outputs : Values) → Prop

def Within : (numbers limits : List Nat) → Prop
  | [], [] => True
  | number :: numbers, limit :: limits => number ≤ limit ∧ Within numbers limits
  | _, _ => False

def Signature.contract (s : Signature) (numbers : List Nat) : Contract where
  params := s.buffers.map (fun buffer => .buffer 8 buffer.1 buffer.2) ++ s.limits.map fun _ => .word 64 false
  returns := false
  pre x := Within numbers s.limits ∧ s.pre x
  post x y _ := s.post x y

/-- The most parts of 64 digits, or five words, that exponents have. -/
abbrev maxParts := 52

/-- `m`, `i` and `j` are the first three public numbers. -/
def Goal.signature (m i j : Nat) : Goal → Signature
  | .bit => {
    buffers := [(m * 8, .output)], limits := [32, 16383]
    pre _ := i < 512 * m
    post _ y := value (y 0) = 2 ^ i }
  | .row => {
    buffers := [(m * 8, .both), (8, .both), (m * 8, .input), (8, .input)], limits := [32]
    post x y := value (y 0) + weight m * value (y 1) = value (x 0) + value (x 1) + value (x 2) * value (x 3) }
  | .multiply => {
    buffers := [((i + m) * 8, .output), (m * 8, .input), (i * 8, .input)], limits := [32, 32]
    post x y := value (y 0) = value (x 1) * value (x 2) }
  | .square => {
    buffers := [((m + m) * 8, .output), (m * 8, .input)], limits := [32]
    post x y := value (y 0) = value (x 1) * value (x 1) }
  | .scaled subtracts => {
    buffers := [(m * 8, .both), (1, .both), (m * 8, .input), (1, .input)], limits := [64]
    post x y := value (y 0) + sign subtracts * weight m * value (y 1) =
      value (x 0) + sign subtracts * (value (x 1) + value (x 2) * value (x 3)) }
  | .subtract => {
    buffers := [(m * 8, .both), (m * 8, .input), (m * 8, .input)], limits := [32]
    pre x := value (x 1) ≤ value (x 0) + value (x 2)
    post x y := value (y 0) = value (x 0) - value (x 1) + if value (x 0) < value (x 1) then value (x 2) else 0 }
  | .reduce => {
    buffers := [(m * 8, .output), ((m + m) * 8, .both), (m * 8, .input), (1, .input)], limits := [32]
    pre x := 1 ≤ m ∧ Cancels 64 (value (x 3)) (value (x 2))
    post x y := ∃ q < weight m, value (y 0) * weight m = value (x 1) + q * value (x 2) }
  | .anyProduct squares => {
    buffers := [(m * 8, .both), (m * 8, .input), (1, .input)] ++ if squares then [] else [(m * 8, .input)], limits := [32]
    pre x := 1 ≤ m ∧ Cancels 64 (value (x 2)) (value (x 1))
    post x y := IsProduct (weight m) (value (x 1)) (value (x 0)) (value (x (Crypto.Big.second squares))) (value (y 0)) }
  | .product kind squares => {
    buffers := [(m * kind.size, .both), (m * kind.size, .input), (kind.lanes, .input)] ++
      if squares then [] else [(m * kind.size, .input)]
    limits := [kind.limit]
    pre x := kind.Takes m ∧
      ∀ lane < kind.lanes, kind.Valid m (x 0) lane ∧ kind.Valid m (x (Crypto.Big.second squares)) lane ∧ kind.Ready (x 1) (x 2) lane
    post x y := kind.Products m (x 1) (x 0) (x (Crypto.Big.second squares)) (y 0) }
  | .setup => {
    buffers := [(m * 8, .output), (1, .output), (m * 8, .input)], limits := [32, 16383]
    pre x := i < 512 * m ∧ 2 ^ i ≤ value (x 2) ∧ value (x 2) % 2 = 1
    post x y := Prepared (weight m) (value (x 2)) (value (y 1)) (value (y 0)) }
  | .digits => {
    buffers := [(m * 64, .output), (m * 5, .input)], limits := [maxParts]
    post x y := ∀ place < m * 64, (y 0).getD place 0 = ((value (x 1)).toNat / 2 ^ (5 * place) % 2 ^ 5 : Nat) }
  | .windows kind reveals => {
    buffers := (m * kind.size, .both) :: List.replicate 3 (m * kind.size, .input) ++ [(kind.lanes, .input), (i * 5, .input)]
    limits := [kind.limit, maxParts, 64 * maxParts]
    pre x := kind.Takes m ∧ (reveals → kind.lanes = 1) ∧ j * kind.lanes ≤ i * 64 ∧
      kind.Like m (x 3) (x 1) (fun _ => kind.factor m * kind.factor m) ∧
      ∀ lane < kind.lanes, kind.Valid m (x 0) lane ∧ kind.Valid m (x 2) lane ∧ kind.number (x 2) lane = 1 ∧
        kind.Ready (x 3) (x 4) lane ∧ 0 ≤ kind.number (x 3) lane ∧ kind.number (x 3) lane % 2 = 1
    post x y := kind.Like m (x 3) (y 0) (fun lane => kind.number (x 0) lane ^ exponent (x 5) j lane) ∧
      ∀ lane < kind.lanes, kind.number (y 0) lane ≤ kind.number (x 3) lane }
  | .power _ => {
    buffers := [(m * 8, .both), (m * 8, .input), (m * 8, .input), (1, .input), (i * 5, .input)]
    limits := [32, maxParts, 64 * maxParts]
    pre x := 1 ≤ m ∧ j ≤ i * 64 ∧ (value (x 4)).toNat < 2 ^ (5 * j) ∧ Prepared (weight m) (value (x 2)) (value (x 3)) (value (x 1))
    post x y := value (y 0) = value (x 0) ^ (value (x 4)).toNat % value (x 2) }
  | .split form => {
    buffers := [(form.lanes * form.limbs, .output), (form.lanes * form.words, .input)], limits := []
    post x y := ∀ lane < form.lanes,
      form.Valid 47 (form.lane (y 0) lane) ∧ form.value (form.lane (y 0) lane) = value (wordsOf form (x 1) lane) }
  | .join form => {
    buffers := [(form.lanes * form.words, .output), (form.lanes * form.limbs, .input), (form.lanes * form.words, .input)], limits := []
    pre x := ∀ lane < form.lanes, form.Valid 48 (form.lane (x 1) lane) ∧ 0 < value (wordsOf form (x 2) lane) ∧
      form.value (form.lane (x 1) lane) ≤ value (wordsOf form (x 2) lane)
    post x y := ∀ lane < form.lanes,
      value (wordsOf form (y 0) lane) = form.value (form.lane (x 1) lane) % value (wordsOf form (x 2) lane) }
  | .vectorPower form reveals => {
    buffers := (form.lanes * form.words, .both) :: List.replicate 2 (form.lanes * form.words, .input) ++
      [(form.lanes, .input), (m * 5, .input)]
    limits := [maxParts, 64 * maxParts]
    pre x := (reveals → form.lanes = 1) ∧ i * form.lanes ≤ m * 64 ∧ ∀ lane < form.lanes,
      Prepared (radix form.words) (value (wordsOf form (x 2) lane)) ((x 3).getD lane 0) (value (wordsOf form (x 1) lane))
    post x y := ∀ lane < form.lanes,
      value (wordsOf form (y 0) lane) = value (wordsOf form (x 0) lane) ^ exponent (x 4) i lane % value (wordsOf form (x 2) lane) }

def Goal.reveals : Goal → Bool
  | .windows _ reveals | .power reveals | .vectorPower _ reveals => reveals
  | _ => false

instance : Callable Goal where
  interface goal := {
    contract numbers := (goal.signature (numbers.getD 0 0) (numbers.getD 1 0) (numbers.getD 2 0)).contract numbers
    reveals := goal.reveals }

def Goal.wording (goal : Goal) : Wording :=
  let other (squares : Bool) := if squares then "itself" else "`b`"
  let constants := "`n` must be odd, and `rr` and `k` must come from the set-up."
  { summary := match goal with
    | .bit => "Writes 2 to the power of `position`, which must fit."
    | .row => "Adds `carry` and `a · b` to `t`. The top block of the sum goes to `carry`."
    | .multiply => "Writes `a · b`."
    | .square => "Writes the square of `a`."
    | .scaled false => "Adds `carry` and `a · w` to `t`. The top word of the sum goes to `carry`."
    | .scaled true => "Subtracts `carry` and `a · w` from `t`. What that borrows goes to `carry`."
    | .subtract => "Subtracts `b` from `a`, and adds `n` if that is negative. `b` must be at most `a + n`."
    | .reduce => "Divides `t` by Montgomery's factor modulo `n`, and spoils it. The result may exceed `n`. `k` must be -1 / n modulo 2^64."
    | .anyProduct squares | .product _ squares => s!"Multiplies `a` by {other squares} and divides by Montgomery's factor, modulo `n`. " ++
      "The result may exceed `n`. `k` must be -1 / n modulo 2^64."
    | .setup => "Sets `k` to -1 / n modulo 2^64, and `rr` to the square of Montgomery's factor modulo `n`. " ++
      "`n` must be odd, and at least 2 to the power of `top`."
    | .digits => "Writes the digits of `exponent` in base 32."
    | .windows .. => "Raises each number in `a` to its exponent of `count` digits in base 32. The result is at most `n`. " ++
      "`unit` must hold 1, and `rr` the square of Montgomery's factor."
    | .power _ => s!"Sets `a` to the least residue of its power modulo `n`. `exponent` must fit in `count` digits of five bits. {constants}"
    | .split _ => "Cuts each number in `a` into limbs of 52 bits."
    | .join _ => "Writes the least residue modulo `n` of each number in `limbs`, which must be at most `n`."
    | .vectorPower .. => "Sets each number in `a` to the least residue of its power modulo that in `n`. " ++
      s!"The exponents have `count` digits of five bits each, and lie end to end. {constants}" }

end Limbsmith.Crypto.Program.Big
