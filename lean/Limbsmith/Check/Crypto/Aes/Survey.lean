import Limbsmith.Check.Crypto.Aes.Truth
/-! One pass over the gates gives each linear gate its symbolic bytes, and lists the steps of AES that the others take. -/
namespace Limbsmith.Crypto.Aes.Symbolic
open Bitwise

/-- What is not linear. -/
inductive Step where
  | subBytes
  /-- One half of a round, without its key. -/
  | round (high : Bool)
  /-- To four bytes, the least significant first. -/
  | add (offset : BitVec 32)
  deriving DecidableEq, Hashable

/-- What each step makes of some bytes. -/
abbrev Results := Table (Step × Octets) Octets

/-- Adds a result, unless the step has one. So a step that is taken twice gives the same symbols. -/
def Results.intern (results : Results) (step : Step × Octets) (fresh : Octets) : Octets × Results :=
  match results.get step with
  | some known => (known, results)
  | none => (fresh, results.insert step fresh)

/-- The same for some bytes and their S-boxes. -/
def Results.internSboxes (results : Results) : List (Octet × Octet) → Octets × Results
  | [] => ([], results)
  | (input, fresh) :: rest =>
    let (first, results) := results.intern (.subBytes, [input]) [fresh]
    let (later, results) := internSboxes results rest
    (first ++ later, results)

structure Survey where
  words : Words := {}
  results : Results := {}
  /-- For a sum, the bytes that its chain of additions starts from, and all that it adds. -/
  origins : Table Octets (Octets × BitVec 32) := {}

/-- The word and the constant of a sum of just these. -/
def wordAndConstant : List Summand → Option (Monomial × BitVec 32)
  | [⟨1, a⟩, ⟨c, ⟨k, []⟩⟩] | [⟨c, ⟨k, []⟩⟩, ⟨1, a⟩] => some (a, c.toBitVec.setWidth 32 * k.toBitVec.setWidth 32)
  | _ => none

namespace Survey

def round (s : Survey) (n : Nat) (high : Bool) (block : Octets) : Survey :=
  { s with results := s.results.insert (.round high, block) (.ofGate n) }

/-- It is taken apart, since key expansion uses it for `SubWord`. -/
def lastRound (s : Survey) (n : Nat) (high : Bool) (block : Octets) : Survey :=
  let (word, results) := s.results.internSboxes ((half high (shiftRows block)).zip (Octets.ofGate n))
  { s with words := s.words.insert n word, results }

def add (s : Survey) (n : Nat) (operand : Octets) (constant : BitVec 32) : Survey :=
  let (origin, offset) := (s.origins.get operand).getD (operand, 0)
  let (sum, results) := s.results.intern (.add (offset + constant), origin) ((Octets.ofGate n).take 4)
  ⟨s.words.insert n (sum ++ (Octets.ofGate n).drop 4), results, s.origins.insert sum (origin, offset + constant)⟩

def visit (s : Survey) (n : Nat) : Gate → Survey
  | .xor terms => match s.words.readXor terms with
    | some word => { s with words := s.words.insert n word }
    | none => s
  | .apply (.aes step high) a b => match step, s.words.read a, s.words.read b with
    | .round, some a, some b => s.round n high (a ++ b)
    | .lastRound, some a, some b => s.lastRound n high (a ++ b)
    | _, _, _ => s
  | .sum bits terms => match wordAndConstant terms with
    | some (a, constant) => match s.words.read a with
      | some word => if 32 ≤ bits then s.add n (word.take 4) constant else s
      | none => s
    | none => s
  | _ => s

end Survey

/-- Looks only at the gates that `roots` need. -/
def survey (net : Netlist) (roots : List Monomial) : Survey :=
  let live := net.live roots
  let gates := (List.range net.gates.size).filterMap fun n => if live.getD n false then net.gates[n]?.map (n, ·) else none
  let s : Survey := gates.foldl (fun s (n, gate) => s.visit n gate) {}
  { s with results := (findSboxes s.words [] gates).foldl (fun results pair => (results.internSboxes [pair]).2) s.results }

end Limbsmith.Crypto.Aes.Symbolic
