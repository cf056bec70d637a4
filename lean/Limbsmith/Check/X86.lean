import Limbsmith.Check.Claim
import Limbsmith.Spec.Wording
import Limbsmith.Spec.X86.Function
/-! Lifts x86-64 machine code. It follows the one path that the code can take, so counted loops and calls
within the image unroll. -/
namespace Limbsmith.X86

def maxInstructions : Nat := 200000

/-- A signal handler may overwrite the stack beyond this many bytes below `rsp`. -/
def redZone : Nat := 128

/-- Forgets what a signal could destroy. The theorem does not model signals, and does not need this. -/
def forgetBelowRedZone (σ : Lifted) : Except String Lifted :=
  match σ.bank.read rsp with
  | .address .stack top =>
    if 2 ^ 63 ≤ top then .error "rsp leaves the stack frame"
    else if top ≤ redZone then .ok σ
    else .ok { σ with
      cells := σ.cells.filter fun (span, _) => span.region ≠ .stack || top ≤ span.offset + redZone }
  | _ => .error "rsp leaves the stack frame"

def liftInstruction (call : Call) (offset : Nat) (σ : Lifted) : Except String Lifted := do
  let some (instr, length) := decode fun k => call.image[offset + k]? | .error "the instruction is not modelled"
  forgetBelowRedZone (← liftAll call (instr.cycle length) σ)

/-- Runs until `pc` holds the return address. `last` is the offset of the previous instruction. -/
def liftUntilReturn (call : Call) : (fuel last : Nat) → Lifted → Except String Lifted
  | 0, _, _ => .error s!"the code does not return within {maxInstructions} instructions"
  | fuel + 1, last, σ =>
    match σ.bank.read .pc with
    | .kept .pc => .ok σ
    | .address .image offset =>
      match liftInstruction call offset σ with
      | .ok σ => liftUntilReturn call fuel offset σ
      | .error why => .error s!"at byte {hex offset}: {why}"
    | _ => .error s!"at byte {hex last}: where the code goes next depends on a secret or an undefined value"

def Image.returnSlot (image : Image) : Span := ⟨.stack, image.stackBytes, 8⟩

def Image.entryLocs (image : Image) : List (Loc × Symbol) :=
  (.pc, .address .image image.entry) :: (rsp, .address .stack image.stackBytes) ::
    savedRegisters.map fun n => (.reg n, .kept (.reg n))

def Image.problem (image : Image) (c : Contract) (claim : Claim) : Except String Problem := do
  if argumentRegisters.length < c.params.length then .error "there are too many arguments" else
  if image.bytes.size ≤ image.entry then .error "the entry point is outside the image" else
  let call := image.call c
  let (hypotheses, σ) ← call.start claim image.entryLocs [(image.returnSlot, .kept .pc)]
  let σ ← liftUntilReturn call maxInstructions image.entry σ
  if σ.bank.read rsp ≠ .address .stack (image.stackBytes + 8) then .error "rsp is not restored" else
  if ∃ n ∈ savedRegisters, σ.bank.read (.reg n) ≠ .kept (.reg n) then
    .error "a callee-saved register is not restored"
  else call.finish claim c.returns hypotheses σ

end Limbsmith.X86
