import Limbsmith.Spec.Contract
import Limbsmith.Spec.Crypto.Bytes
/-! # The contracts of the library's kernels

Most kernels take a state through some blocks of a message. One `Iteration` says what a block does, and so gives the
contract for any number of blocks. -/
namespace Limbsmith.Crypto

/-- The cells that hold some words. -/
def cellsOf {w : Nat} (words : List (BitVec w)) : List Int := words.map (·.toNat)

def wordsOf (w : Nat) (cells : List Int) : List (BitVec w) := cells.map (.ofInt w)

/-- An array of `count` cells of `width` bytes. -/
structure Buffer where
  name : String
  width : Nat
  count : Nat
  /-- Whether the library declares it as an array of bytes, in which each cell is little-endian. -/
  asBytes : Bool := false

def Buffer.param (buffer : Buffer) (access : Access) : Param := .buffer buffer.width buffer.count access

structure Iteration where
  Key : Type
  State : Type
  state : Buffer
  /-- One block of one message. -/
  block : Buffer
  /-- How many messages are worked through side by side. -/
  streams : Nat := 1
  key : Option Buffer := none
  /-- Whether some cells stand for a key. Without a buffer for it, there are no cells. -/
  isKey : List Int → Key → Prop
  isState : List Int → State → Prop
  /-- The state after one block of each message. -/
  next : Key → State → (blocks : List (List Int)) → State
  /-- What replaces a block of the first message, given the state before it. -/
  output : Option (Key → State → (block : List Int) → List Int) := none

namespace Iteration
variable (it : Iteration)

/-- The state, then `n` blocks of each message, then the key. -/
def buffers (n : Nat) : List (Buffer × Access) :=
  (it.state, .both) ::
    (List.range it.streams).map (fun stream =>
      ({ it.block with count := it.block.count * n }, if stream = 0 ∧ it.output.isSome then .both else .input)) ++
    it.key.toList.map (·, .input)

def blockAt (message : List Int) (i : Nat) : List Int := (message.drop (it.block.count * i)).take it.block.count

/-- The state after the first few blocks of the messages in `x`. -/
def stateAfter (key : it.Key) (state : it.State) (x : Values) : Nat → it.State
  | 0 => state
  | i + 1 => it.next key (stateAfter key state x i) ((List.range it.streams).map fun stream => it.blockAt (x (stream + 1)) i)

def contract (n : Nat) : Contract where
  params := (it.buffers n).map fun (buffer, access) => buffer.param access
  returns := false
  pre x := (∃ key, it.isKey (x (it.streams + 1)) key) ∧ ∃ state, it.isState (x 0) state
  post x y _ := ∀ key state, it.isKey (x (it.streams + 1)) key → it.isState (x 0) state →
    it.isState (y 0) (it.stateAfter key state x n) ∧
      ∀ output ∈ it.output, y 1 = (List.range n).flatMap fun i => output key (it.stateAfter key state x i) (it.blockAt (x 1) i)

end Iteration

inductive Job where
  | blocks (iteration : Iteration)
  /-- Work of one size, such as preparing a key. -/
  | once (buffers : List (Buffer × Access)) (pre : Values → Prop) (post : (inputs outputs : Values) → Prop)

/-- `n` counts the blocks, if the job has any. -/
def Job.buffers (n : Nat) : Job → List (Buffer × Access)
  | .blocks iteration => iteration.buffers n
  | .once buffers .. => buffers

def Job.contract (n : Nat) : Job → Contract
  | .blocks iteration => iteration.contract n
  | .once buffers pre post =>
    { params := buffers.map fun (buffer, access) => buffer.param access, returns := false, pre, post := fun x y _ => post x y }

end Limbsmith.Crypto
