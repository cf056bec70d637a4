import Limbsmith.Check.Routine
import Limbsmith.Wire.Claims
/-! Reads helpers, functions and plans, and writes routines. This is trusted to deliver the routine that was built. -/
namespace Limbsmith.Wire
open Routine

def small : Reader Nat := atMost 1024

instance : Read Helper where
  read := do match (← read : Nat) with
    | 0 => return .load (← small)
    | 1 => return .lowBit
    | 2 => return .nextDigit
    | 3 => return .countDown
    | 4 => return .divsteps (← small) (← atMost 64) (← atMost 64) (← atMost 64)
    | 5 => return .update (← small) (← atMost 64)
    | 6 => return .updateResidues (← atMost 64)
    | 7 => return .signedResidue (← small)
    | 8 => return .symbolSteps (← small) (← atMost 64)
    | 9 => return .tally (← small)
    | 10 => return .isMinus (← small)
    | 11 => return .stripTwo (← small)
    | 12 => return .settle (← small)
    | _ => failure

instance : Write Helper where
  write out
    | .load words => out << 0 << words
    | .lowBit => out << 1
    | .nextDigit => out << 2
    | .countDown => out << 3
    | .divsteps words a b c => out << 4 << words << a << b << c
    | .update words steps => out << 5 << words << steps
    | .updateResidues steps => out << 6 << steps
    | .signedResidue words => out << 7 << words
    | .symbolSteps words steps => out << 8 << words << steps
    | .tally words => out << 9 << words
    | .isMinus words => out << 10 << words
    | .stripTwo words => out << 11 << words
    | .settle words => out << 12 << words

/-- The functions without an argument, by their numbers. -/
def plainFunctions : List Function :=
  [.isOdd, .squareTimes, .pow, .invert, .batchInvert, .isSquare, .legendre, .kronecker, .sqrt, .sqrtRatio, .inverseRoot]

def fp2Functions : List Fp2.Function := [.isZero, .equal, .isSquare, .invert, .sqrt]

instance : Read Function where
  read := do
    let n ← atMost (plainFunctions.length + 1)
    if n ≤ plainFunctions.length then plainFunctions[n]?.elim (.fixedPower <$> natural) pure
    else return .fp2 (← fp2Functions[(← read : Nat)]?) (← read)

instance : Write Function where
  write out
    | .fixedPower e => out << plainFunctions.length << (e : Int)
    | .fp2 f β => out << plainFunctions.length + 1 << fp2Functions.idxOf f << β
    | f => out << plainFunctions.idxOf f

instance : Read Link where
  read := do match (← read : Nat) with
    | 0 => return .one (← small)
    | 1 => return .mul (← small) (← small) (← small)
    | 2 => return .square (← small) (← small) (← atMost maxFieldBits)
    | _ => failure

instance : Read Plan where
  read := do match (← read : Nat) with
    | 0 => return .plain
    | 1 => return .power
    | 2 => return .inversion ⟨← atMost maxRounds, ← atMost 64, ← atMost 64, ← atMost 64, ← natural⟩
    | 3 => return .symbol ⟨← atMost maxRounds, ← atMost 64⟩
    | 4 => return .chain (← read)
    | 5 => return .root ⟨← natural, ← atMost 8⟩
    | _ => failure

def writeTerm (out : ByteArray) : Term → ByteArray
  | .const c => out << 0 << c
  | .var i => out << 1 << i
  | .add a b => writeTerm (writeTerm (out << 2) a) b
  | .sub a b => writeTerm (writeTerm (out << 3) a) b
  | .mul a b => writeTerm (writeTerm (out << 4) a) b
  | .div a d => writeTerm (out << 5) a << (d : Int)
  | .mod a d => writeTerm (out << 6) a << (d : Int)
  | .and a b => writeTerm (writeTerm (out << 7) a) b
  | .apply .. => out << 8

instance : Write Term := ⟨writeTerm⟩

instance {α : Type} [Write α] : Write (Option α) := ⟨fun out x => out << x.toList⟩

/-- A helper's program, with the nodes of its inputs. -/
def program (F : Layout) (helper : Helper) : Option (Nat × List Nat × List Stage) :=
  let call := Kernel.call (helper.contract F)
  (helper.program F).map fun p => (p.bits, p.inputs.map fun (i, j) => call.inputNode i j, p.stages)

instance : Write ByteOrder := ⟨fun out order => out << if order matches .big then 1 else 0⟩

/-- The inverse of `Read Operation`. -/
instance : Write Operation where
  write out
    | .zero => out << 0
    | .one => out << 1
    | .fromBytes order => out << 2 << order
    | .fromBytesWide order => out << 3 << order
    | .toBytes order => out << 4 << order
    | .add => out << 5
    | .sub => out << 6
    | .mul => out << 7
    | .neg => out << 8
    | .square => out << 9
    | .half => out << 10
    | .equal => out << 11
    | .isZero => out << 12
    | .select => out << 13
    | .swap => out << 14
    | .relax => out << 15
    | .addLoose => out << 16
    | .subLoose => out << 17
    | .negLoose => out << 18
    | .carry => out << 19
    | .mulLoose => out << 20
    | .squareLoose => out << 21
    | .mulSmall => out << 22
    | .mulWide => out << 23
    | .reduceWide => out << 24

instance : Write Callee where
  write out
    | .operation op => out << 0 << op
    | .helper helper => out << 1 << helper
    | .function f => out << 2 << f

instance : Write Shape where
  write out
    | .element => out << 0
    | .words count => out << 1 << count
    | .bytes count => out << 2 << count
    | .flag => out << 3

instance : Write Count where
  write out
    | .fixed n => out << 0 << n
    | .given => out << 1

instance : Write Place where
  write out place :=
    let out := match place.var with
      | .input i | .output i => out << 0 << i
      | .scratch name => out << 1 << name
      | .table name => out << 2 << name
    match place.index with
    | .fixed i => out << 0 << i
    | .rising start => out << 1 << start
    | .falling => out << 2

mutual
def writeStatement (out : ByteArray) : Statement → ByteArray
  | .call callee args result => out << 0 << callee << args << result
  | .copy shape dst src => out << 1 << shape << dst << src
  | .loop count body => writeStatements (out << 2 << count << body.length) body
  | .comment text => out << 3 << text

def writeStatements (out : ByteArray) : List Statement → ByteArray
  | [] => out
  | statement :: rest => writeStatements (writeStatement out statement) rest
end

instance : Write Statement := ⟨writeStatement⟩

instance : Write Declaration := ⟨fun out d => out << d.name << d.shape << d.length⟩

instance : Write Parameter where
  write out
    | .buffer d .input => out << 0 << d
    | .buffer d .output => out << 1 << d
    | .buffer d .both => out << 2 << d
    | .count name => out << 3 << name

instance : Write Table := ⟨fun out t => out << t.name << t.about << t.shape << t.entries⟩

instance : Write Result := ⟨fun out r => out << r.constant << r.terms⟩

instance : Write (Routine Callee) := ⟨fun out r => out << r.params << r.scratch << r.tables << r.body << r.result⟩

end Limbsmith.Wire
