import Limbsmith.Check.Gf128.Term
/-! Shows that a sum of words, with coefficients in GF(2^128), is 0.

The latest gate in the sum is replaced by its operands until nothing is left. In correct code, the halves of products and
the pieces of shifted words cancel as soon as they meet, so the sum stays short and each gate is visited once. A word
that cancels is never looked into, whatever made it. One operand of each product must be a constant or a word of the key's
table. -/
namespace Limbsmith.Crypto.Ghash
open Bitwise

/-- Each term applies to its word. -/
abbrev Sum := List (Monomial × Term)

/-- What is known of the hash key. -/
structure Keyed where
  /-- Words that hold entries of its table. -/
  known : List (Monomial × Entry) := []
  /-- The masks of all but one of the pieces of a word. -/
  others : List UInt64 := []

/-- The bits that a word may have, and its value, if that is known in terms of the key. -/
def Keyed.multiplier (keyed : Keyed) (word : Monomial) : Option (UInt64 × Multiplier) :=
  if word.factors = [] then some (word.mask, .ofConstant word.mask) else
  (keyed.known.find? (·.1 = word)).map fun (_, entry) => (entry.mask, .ofEntry keyed.others entry)

/-- The number 0x11…1. -/
def everyFourth : (digits : Nat) → Nat
  | 0 => 0
  | digits + 1 => 1 + 16 * everyFourth digits

def within (mask : UInt64) (pattern shift : Nat) : Bool := mask.toNat &&& pattern <<< shift = mask.toNat

/-- Whether the integer product of words with the bits `a` and `b`, with `kept` applied to each half, is carry-less. -/
def carriesNothing (a b kept : UInt64) : Bool :=
  (List.range 4).any fun i => within a (everyFourth 16) i &&
    (kept = ones && within b 15 60 ||
      (List.range 4).any fun j => within b (everyFourth 15) j &&
        [31, 32].any fun digits => (kept.toNat + 2 ^ 64 * kept.toNat) >>> (i + j) = everyFourth digits)

/-- The gate shortly before `n` that has the low half of the same product. -/
def lowHalf (gates : Array Gate) (n : Nat) (integer : Bool) (a b : Monomial) : Option Nat :=
  (List.range 16).findSome? fun back =>
    match gates[n - 1 - back]? with
    | some (.product false c d) => if integer ∧ c = a ∧ d = b then some (n - 1 - back) else none
    | some (.apply (.carryless false) c d) => if ¬integer ∧ c = a ∧ d = b then some (n - 1 - back) else none
    | _ => none

/-- The high half of a product is the product less the low half, over `x^64`. -/
def Keyed.highHalf (keyed : Keyed) (gates : Array Gate) (n : Nat) (integer : Bool) (a b : Monomial) (t : Term) :
    Option Sum := do
  let low ← lowHalf gates n integer a b
  let (data, bits, multiplier) ← (keyed.multiplier b).map (a, ·) <|> (keyed.multiplier a).map (b, ·)
  guard (if integer then carriesNothing data.mask bits t.mask else t.mask = ones)
  let t := t.shift (-64)
  return (.ofGate low ones, t) :: multiplier.map fun factor => (data, { t with mask := ones }.times factor)

/-- A term of gate `n`, in terms of earlier gates. -/
def Keyed.expand (keyed : Keyed) (gates : Array Gate) (n : Nat) (t : Term) : Option Sum :=
  match gates[n]? with
  | some (.xor words) => some (words.map (·, t))
  | some (.product true a b) => keyed.highHalf gates n true a b t
  | some (.apply (.carryless true) a b) => keyed.highHalf gates n false a b t
  | _ => none

/-- The terms of each gate. -/
abbrev Pending := Array (List Term)

/-- Files a term under its word's gate, which must be below `limit`. A rotation is two shifts. -/
def Pending.add (limit : Nat) (pending : Pending) (summand : Monomial × Term) : Option Pending :=
  let (word, t) := summand
  let mask := word.mask &&& t.mask
  if mask = 0 then some pending else
  match word.factors with
  | [f] =>
    let turn := f % 64
    let down := { t with mask := maskLeft mask turn }.shift (-turn)
    let up := { t with mask := maskRight mask (64 - turn) }.shift (64 - turn : Nat)
    if f.gate < limit ∧ f.gate < pending.size then some (pending.modify f.gate fun terms => down.keep (up.keep terms)) else none
  | _ => none

def Keyed.rewrite (keyed : Keyed) (gates : Array Gate) : (limit : Nat) → Pending → Except String Unit
  | 0, _ => .ok ()
  | n + 1, pending =>
    match (Term.simplify (pending.getD n [])).foldlM (init := pending) fun pending t =>
      (keyed.expand gates n t).bind (·.foldlM (Pending.add n) pending) with
    | some pending => keyed.rewrite gates n pending
    | none => .error s!"what gate {n} adds does not cancel"

/-- Accepts only a sum that is 0. -/
def Keyed.vanishes (keyed : Keyed) (gates : Array Gate) (sum : Sum) : Except String Unit :=
  match sum.foldlM (Pending.add gates.size) (.replicate gates.size []) with
  | some pending => keyed.rewrite gates gates.size pending
  | none => .error "a word is not linear in the gates"

end Limbsmith.Crypto.Ghash
