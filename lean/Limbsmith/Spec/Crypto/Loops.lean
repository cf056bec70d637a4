import Limbsmith.Spec.Crypto.Job
/-! # The loops over blocks

A routine for any number of blocks is a list of sizes. For each in turn, it calls the kernel of that size while that many
blocks are left. As in `Routine`, a call means the callee's contract and nothing more. The calls of a run, with their
addresses, depend on the public number of blocks alone. `crates/emit/src/crypto/loops.rs` prints it. -/
namespace Limbsmith.Crypto

/-- The blocks that one call takes. -/
structure Span where
  start : Nat
  size : Nat

/-- The calls that are left when the first `done` of `n` blocks are. -/
def Loops.calls (n : Nat) : (sizes : List Nat) → (done : Nat) → List Span
  | [], _ => []
  | size :: smaller, done =>
    let rounds := (n - done) / size
    (List.range rounds).map (fun i => ⟨done + size * i, size⟩) ++ calls n smaller (done + size * rounds)

namespace Iteration
variable (it : Iteration)

def isMessage (param : Nat) : Prop := 1 ≤ param ∧ param ≤ it.streams

instance (param : Nat) : Decidable (it.isMessage param) := inferInstanceAs (Decidable (_ ∧ _))

/-- What a call is passed: the state, the key, and its span of each message. -/
def arguments (span : Span) (memory : Values) : Values := fun param =>
  if it.isMessage param then ((memory param).drop (it.block.count * span.start)).take (it.block.count * span.size)
  else memory param

/-- The memory after a call whose outputs are `y`. -/
def afterCall (span : Span) (y memory : Values) : Values := fun param =>
  if param = 0 then y 0
  else if param = 1 ∧ it.output.isSome then
    (memory 1).take (it.block.count * span.start) ++ y 1 ++ (memory 1).drop (it.block.count * (span.start + span.size))
  else memory param

/-- From this memory, every call has its precondition, and every outcome that the calls' contracts allow meets the goal. -/
def Reaches (goal : Values → Prop) : List Span → Values → Prop
  | [], memory => goal memory
  | span :: rest, memory => (it.contract span.size).pre (it.arguments span memory) ∧
    ∀ y, (it.contract span.size).post (it.arguments span memory) y 0 →
      (it.output.isSome → (y 1).length = it.block.count * span.size) → Reaches goal rest (it.afterCall span y memory)

/-- On `n` blocks, every call stays within the messages, and together they keep the contract. -/
structure LoopsMeet (sizes : List Nat) (n : Nat) : Prop where
  safe : ∀ span ∈ Loops.calls n sizes 0, span.size ∈ sizes ∧ span.start + span.size ≤ n
  correct : ∀ x : Values, (∀ param, it.isMessage param → (x param).length = it.block.count * n) → (it.contract n).pre x →
    it.Reaches (fun y => (it.contract n).post x y 0) (Loops.calls n sizes 0) x

end Iteration
end Limbsmith.Crypto
