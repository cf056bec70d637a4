import Limbsmith.Spec.Contract
import Limbsmith.Spec.X86.Semantics
/-! # Functions under the System V calling convention -/
namespace Limbsmith.X86

/-- Code and read-only data, which may be loaded at any address. -/
structure Image where
  bytes : Array UInt8
  entry : Nat
  /-- How many bytes below the return address the function may write. -/
  stackBytes : Nat

/-- `rdi`, `rsi`, `rdx`, `rcx`, `r8` and `r9`. -/
def argumentRegisters : List Nat := [7, 6, 2, 1, 8, 9]

/-- `rbx`, `rbp` and `r12` to `r15`. -/
def savedRegisters : List Nat := [3, 5, 12, 13, 14, 15]

def Image.call (image : Image) (c : Contract) : Call where
  params := c.params
  argument i := .reg (argumentRegisters.getD i 0)
  result := rax
  image := image.bytes
  stackBytes := image.stackBytes
  callerBytes := 8

/-- The state just after a `call` instruction. The flags are arbitrary. -/
structure Entered (image : Image) (c : Contract) (place : Placement) (s : State) : Prop where
  starts : (image.call c).Starts c place s
  pc : s.val .pc = place .image + image.entry
  stack : s.val rsp = place .stack + image.stackBytes
  registers : ∀ n < 16, 0 ≤ s.val (.reg n) ∧ s.val (.reg n) < 2 ^ 64

/-- The state `s'` just after the return from a call that was entered in `s`. -/
structure Returned (image : Image) (c : Contract) (place : Placement) (s s' : State) : Prop where
  ends : (image.call c).Ends c place s s'
  pc : s'.val .pc = s.mem.read (s.val rsp) 8
  stack : s'.val rsp = s.val rsp + 8
  saved : ∀ n ∈ savedRegisters, s'.val (.reg n) = s.val (.reg n)

/-- From every state that the contract allows, the code returns without a fault in a state that the
contract promises. The instructions that it fetches and the addresses that it touches depend only on what
is public. Power, speculation and interrupts are not modelled. -/
def Meets (image : Image) (c : Contract) : Prop :=
  c.params.length ≤ argumentRegisters.length ∧
  ∃ trace : Placement → List Event, ∀ place s, Entered image c place s →
    ∃ steps s', run steps s = some s' ∧ Returned image c place s s' ∧ s'.trace = trace place

end Limbsmith.X86
