import Limbsmith.Check.Crypto.Aes.Survey
/-! The specification, run on symbolic bytes. Each function follows the one of its name in `Spec/Crypto`, and fails at a
step that is not linear and that the code does not take. -/
namespace Limbsmith.Crypto.Aes.Symbolic
variable (results : Results)

def subBytes : Octets → Option Octets
  | [] => some []
  | b :: rest => do return (← results.get (Step.subBytes, [b])) ++ (← subBytes rest)

/-- Without its key. -/
def round (state : Octets) : Option Octets :=
  match results.get (Step.round false, state), results.get (Step.round true, state) with
  | some low, some high => some (low ++ high)
  | _, _ => (subBytes results state).map fun state => mixColumns (shiftRows state)

def applyRounds (state : Octets) : (roundKeys : List Octets) → Option Octets
  | [] => some state
  | [last] => do return (shiftRows (← subBytes results state)).xor last
  | key :: later => do applyRounds ((← round results state).xor key) later

def cipher (roundKeys : List Octets) (block : Octets) : Option Octets :=
  applyRounds results (block.xor (roundKeys.headD [])) roundKeys.tail

def nextWord (nk : Nat) (w : List Octets) : Option Octets :=
  let i := w.length
  let temp := w.getD (i - 1) []
  Option.map (Octets.xor (w.getD (i - nk) [])) <|
    if i % nk = 0 then (subBytes results (rotWord temp)).map (·.xor ((rcon (i / nk)).map .const))
    else if 6 < nk ∧ i % nk = 4 then subBytes results temp
    else some temp

def moreWords (nk : Nat) (w : List Octets) : (count : Nat) → Option (List Octets)
  | 0 => some w
  | count + 1 => do let w ← moreWords nk w count; return w ++ [← nextWord results nk w]

def expandKey (key : Octets) : Option (List Octets) :=
  let (nk, count) := (key.length / 4, rounds key.length + 1)
  (moreWords results nk (pieces 4 nk key) (4 * count - nk)).map fun w => pieces 16 count w.flatten

/-- `inc32`, some number of times. -/
def advance (counter : Octets) (times : Nat) : Option Octets :=
  if times = 0 then some counter
  else (results.get (Step.add (.ofNat 32 times), (counter.drop 12).reverse)).map fun sum => counter.take 12 ++ sum.reverse

def roundKey (cells : List Octets) (copy round : Nat) : Layout → Octets
  | .plain => ((cells.drop (2 * round)).take 2).flatten
  | .sliced => (List.range 16).map fun i => .ofFn fun k => (cells.getD (8 * round + k) []).bit (slicedPlace round copy i)

def roundKeys (v : Variant) (cells : List Octets) (copy : Nat) : List Octets :=
  (List.range (rounds v.keyBytes + 1)).map (roundKey cells copy · v.layout)

end Limbsmith.Crypto.Aes.Symbolic
