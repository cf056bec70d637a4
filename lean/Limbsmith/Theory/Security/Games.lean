import Limbsmith.Theory.Security.Probability
/-! # Games

The definitions that the security theorems are stated in. Nothing bounds an adversary's time: a theorem names the
adversary that it builds from another, and a reader sees that it does little more work. -/
namespace Limbsmith.Security
open Random

/-- It flips coins and asks an oracle, each time in view of all that it has seen, and ends with one bit. -/
inductive Adversary (Query Answer : Type) where
  | guess (bit : Bool)
  | flip (next : Bool → Adversary Query Answer)
  | ask (query : Query) (next : Answer → Adversary Query Answer)

namespace Adversary
variable {Query Answer State : Type}

def AsksAtMost : Adversary Query Answer → Nat → Prop
  | guess _, _ => True
  | flip next, q => ∀ coin, (next coin).AsksAtMost q
  | ask _ next, q => 0 < q ∧ ∀ answer, (next answer).AsksAtMost (q - 1)

/-- Its bit, against an oracle that keeps a state. -/
def run (oracle : State → Query → Random (Answer × State)) : Adversary Query Answer → State → Random Bool
  | guess bit, _ => pure bit
  | flip next, state => .flip fun coin => (next coin).run oracle state
  | ask query next, state => oracle state query >>= fun (answer, state) => (next answer).run oracle state

/-- Its bit, against an oracle that keeps none. -/
def against (adversary : Adversary Query Answer) (oracle : Query → Random Answer) : Random Bool :=
  adversary.run (fun _ query => oracle query >>= fun answer => pure (answer, ())) ()

end Adversary

structure Scheme (Key Message Ciphertext : Type) where
  key : Random Key
  encrypt : Key → Message → Random Ciphertext

namespace Scheme
variable {Key Message Ciphertext : Type} (scheme : Scheme Key Message Ciphertext)

/-- Under a fresh key, every ciphertext is as likely for one message as for any other. -/
def PerfectlySecret [DecidableEq Ciphertext] : Prop := ∀ first second ciphertext,
  (scheme.key >>= (scheme.encrypt · first)).chance ciphertext = (scheme.key >>= (scheme.encrypt · second)).chance ciphertext

/-- The chosen-plaintext game. The adversary sends pairs of messages, and gets the ciphertext of the one on a secret side.
It wins if it guesses the side. -/
def game (adversary : Adversary (Message × Message) Ciphertext) : Random Bool := do
  let side ← coin
  let key ← scheme.key
  let guess ← adversary.against fun (left, right) => scheme.encrypt key (if side then right else left)
  return guess == side

/-- From 0 for a blind guess, to 1/2 for one that always wins. -/
def advantage (adversary : Adversary (Message × Message) Ciphertext) : Rat := ((scheme.game adversary).chance true - 1 / 2).abs

end Scheme

variable {k n : Nat}

/-- A random function, of which each value is drawn when it is first asked for. -/
def randomFunction (table : List (BitVec n × BitVec n)) (x : BitVec n) : Random (BitVec n × List (BitVec n × BitVec n)) :=
  match table.lookup x with
  | some y => pure (y, table)
  | none => bits n >>= fun y => pure (y, (x, y) :: table)

/-- How well an adversary tells `F` under a random key from a random function. -/
def prfAdvantage (F : BitVec k → BitVec n → BitVec n) (adversary : Adversary (BitVec n) (BitVec n)) : Rat :=
  ((bits k >>= fun key => adversary.against fun x => pure (F key x)).chance true -
    (adversary.run randomFunction []).chance true).abs

def oneTimePad (n : Nat) : Scheme (BitVec n) (BitVec n) (BitVec n) where
  key := bits n
  encrypt key message := pure (key ^^^ message)

/-- Sends a fresh random `r`, and `mask key r message`. -/
def freshNonce (mask : BitVec k → (r message : BitVec n) → BitVec n) : Scheme (BitVec k) (BitVec n) (BitVec n × BitVec n) where
  key := bits k
  encrypt key message := bits n >>= fun r => pure (r, mask key r message)

/-- The same, but `r` is drawn once, with the key. -/
def reusedNonce (mask : BitVec k → (r message : BitVec n) → BitVec n) :
    Scheme (BitVec k × BitVec n) (BitVec n) (BitVec n × BitVec n) where
  key := bits k >>= fun key => bits n >>= fun r => pure (key, r)
  encrypt := fun (key, r) message => pure (r, mask key r message)

/-! ## The adversaries that the theorems name -/

/-- Draws `m` bits. -/
def Adversary.draw {Query Answer : Type} : (m : Nat) → (BitVec m → Adversary Query Answer) → Adversary Query Answer
  | 0, next => next 0
  | m + 1, next => .flip fun top => draw m fun rest => next (.cons top rest)

/-- Plays the chosen-plaintext game with its own oracle in the place of the cipher, and says whether the game was won. -/
def simulate (side : Bool) : Adversary (BitVec n × BitVec n) (BitVec n × BitVec n) → Adversary (BitVec n) (BitVec n)
  | .guess bit => .guess (bit == side)
  | .flip next => .flip fun coin => simulate side (next coin)
  | .ask (left, right) next =>
    .draw n fun r => .ask r fun pad => simulate side (next (r, pad ^^^ if side then right else left))

/-- Turns an attack on the scheme into one on the cipher, with as many queries. -/
def reduction (adversary : Adversary (BitVec n × BitVec n) (BitVec n × BitVec n)) : Adversary (BitVec n) (BitVec n) :=
  .flip fun side => simulate side adversary

/-- Asks for 0 or 0, then for 0 or 1, and sees whether the answers differ. -/
def comparer (n : Nat) : Adversary (BitVec n × BitVec n) (BitVec n × BitVec n) :=
  .ask (0, 0) fun first => .ask (0, 1) fun second => .guess (first != second)

end Limbsmith.Security
