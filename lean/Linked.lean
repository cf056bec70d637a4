import Limbsmith.Check
import Limbsmith.Spec.FiatWording
import Limbsmith.Spec.FunctionWording
import Limbsmith.Spec.PromiseWording
import Limbsmith.Wire.Crypto
import Limbsmith.Wire.Crypto.Programs
import Limbsmith.Wire.Formula
import Limbsmith.Wire.Meaning
import Limbsmith.Wire.Primality
import Limbsmith.Wire.Promise
import Limbsmith.Wire.Proofs
import Limbsmith.Wire.Routines
import Limbsmith.Wire.Run
import Limbsmith.Wire.Shipped
import Limbsmith.Wire.Survey
/-! The one function that Rust calls. A request is a command's number and its arguments. A reply is 0 and
the answer, or 1 and the reason for a refusal. -/
namespace Limbsmith.Wire

def reply {α : Type} [Write α] : Except String α → ByteArray
  | .ok answer => .empty << 0 << answer
  | .error why => .empty << 1 << why

instance : Write Unit := ⟨fun out _ => out⟩

def problems (F : Layout) (op : Operation) (lift : Lifter) : ByteArray := reply (op.usages.mapM (·.problem F lift))

def wording (d : Description) : ByteArray := reply (.ok [d.summary, d.requires, d.ensures, d.aliasing, d.publicData])

def lifter : Reader Lifter := do
  if (← read : Bool) then return (← read : X86.Image).problem else return (← read : Kernel).problem

def serveFormula : Reader ByteArray := do
  match (← read : Nat) with
  | 0 => return wording (Formula.describe (← atMost maxLanes) (← read) (← read) (← read))
  | 1 => return reply (← locate)
  | 2 => return reply (Formula.problem (← formulaLifter) (← read) (← read) (← read))
  | 3 => return reply (checkFormula (← formulaLifter) (← read) (← read) (← read) (← read))
  | _ => failure

def serve : Reader ByteArray := do
  match (← read : Nat) with
  | 0 => return reply (checkKernel (← read) (← read) (← read) (← read))
  | 1 => return reply (checkMachineCode (← read) (← read) (← read) (← read))
  | 2 => return problems (← read) (← read) (← read : Kernel).problem
  | 3 => return problems (← read) (← read) (← read : X86.Image).problem
  | 4 => return wording (Operation.describe (← read) (← read))
  | 5 => return reply (.ok (Layout.describe (← read)))
  | 6 =>
    let bytes : ByteArray ← read
    return match X86.decode (bytes[·]?) with
      | some (instr, length) => .empty << 0 << length << " ".intercalate instr.words
      | none => reply (α := Unit) (.error "the instruction is not modelled")
  | 7 => return reply (((← read : Snapshot).step).elim (.error "the instruction faults or is not modelled") .ok)
  | 8 => return reply (.ok (Layout.describeLoose (← read)))
  | 9 => return reply (checkFiatKernel (← read) (← read) (← read) (← read))
  | 10 => return reply (Fiat.Operation.problem (← read) (← read) (← read))
  | 11 => return wording (Fiat.Operation.describe (← read) (← read))
  | 12 => return reply (checkPrime (← natural) (← read))
  | 13 => return reply (.ok (program (← read) (← read)))
  | 14 => return reply (Helper.problem (← read) (← lifter) (← read) (← read))
  | 15 => return reply (checkHelperKernel (← read) (← read) (← read) (← read) (← read))
  | 16 => return reply (checkHelperMachineCode (← read) (← read) (← read) (← read) (← read))
  | 17 =>
    let (F, f) ← (read : Reader (Layout × Function))
    return reply ((checkRoutine F f (← read)).map (f.needsPrime.toNat, ·))
  | 18 => return wording (Function.describe (← read) (← read))
  | 19 => return reply (.ok (Layout.describeWide (← read)))
  | 20 => return reply (checkPromise (← read) (← read) (← read))
  | 21 => return reply (.ok (Promise.describe (← read) (← read)))
  | 22 => return reply (.ok (survey (← read) (← read)))
  | 23 => return reply (.ok (constantTime (← read) (← read)))
  | 24 => Run.serve
  | 25 => serveFormula
  | 26 => return match ← serveCrypto with
    | .ok answer => (.empty << 0) ++ answer
    | .error why => reply (α := Unit) (.error why)
  | 27 => return match ← servePrograms with
    | .ok answer => (.empty << 0) ++ answer
    | .error why => reply (α := Unit) (.error why)
  | 28 => return Meaning.serve (← read)
  | 40 => return reply (.ok (Shipped.list (← read)))
  | 41 => return reply (Shipped.formula (← read) (← read) (← read))
  | 42 => return reply (checkNonResidue (← natural) (← read))
  | _ => failure

@[export limbsmith_serve]
def respond (request : ByteArray) : ByteArray :=
  match serve ⟨request, 0⟩ with
  | some (answer, rest) => if rest.position = request.size then answer else malformed
  | none => malformed
where malformed := reply (α := Unit) (.error "the request is malformed, or over a limit on size")

end Limbsmith.Wire
