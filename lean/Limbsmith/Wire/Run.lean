import Limbsmith.Check.Promise
import Limbsmith.Check.Trie
import Limbsmith.Spec.X86.Function
import Limbsmith.Spec.Wording
import Limbsmith.Wire.Promise
/-! Runs one whole call on concrete values with `X86.step`, to confirm a counterexample. No proof rests on this.
Mirrors `crates/checker/src/run.rs`. -/
namespace Limbsmith.Wire.Run
open X86

structure Code where
  bytes : ByteArray
  /-- The start and end of each stretch whose contents are not known, in order. -/
  gaps : Array (Nat × Nat)
  entry : Nat
  base : Option Nat

structure Trial where
  /-- The cells of each parameter. That of a word is its whole register. -/
  inputs : List (List Nat)
  /-- The inputs that are at the address of the first buffer that is written. -/
  shared : List Nat
  /-- Decides all that the caller leaves arbitrary. -/
  seed : Nat
  /-- The values of the forgotten flags that the code reads, a bit each. -/
  guesses : Nat
  maxSteps : Nat

instance : Read Code := ⟨do return ⟨← read, List.toArray (← read), ← read, ← read⟩⟩

instance : Read Trial := ⟨do return ⟨← read, ← read, ← read, ← read, ← read⟩⟩

/-! ## Where things are -/

def Code.start (code : Code) : Nat := code.base.getD 0x555500000000

/-- Whether an offset is in one of the gaps numbered from `low` to before `high`. -/
def Code.inGap (code : Code) (offset : Nat) : (fuel low high : Nat) → Bool
  | 0, _, _ => false
  | fuel + 1, low, high =>
    let middle := (low + high) / 2
    let (start, stop) := code.gaps.getD middle (0, 0)
    low < high && if offset < start then code.inGap offset fuel low middle
      else offset < stop || code.inGap offset fuel (middle + 1) high

def Code.has (code : Code) (a : Nat) : Bool :=
  code.start ≤ a && a < code.start + code.bytes.size && !code.inGap (a - code.start) 64 0 code.gaps.size

/-- The rest of the program, of which nothing is known, may be anywhere that a displacement can reach. -/
def Code.isNear (code : Code) (a : Int) : Bool := (a - code.start).natAbs ≤ 2 ^ 31 + code.bytes.size

def stackTop : Nat := 0x7ffe00000000
def stackBytes : Nat := 2 ^ 23
def returnAddress : Nat := 0x600000000000

def isWritten : Param → Bool
  | .buffer _ _ access => access ≠ .input
  | _ => false

/-- Buffers lie far apart, below the stack. Those of an odd seed are aligned to only 8 bytes. -/
def Trial.place (trial : Trial) (params : List Param) (i : Nat) : Nat :=
  stackTop - ((if i ∈ trial.shared then params.findIdx isWritten else i) + 2) * 2 ^ 24 + trial.seed % 2 * 8

structure Block where
  start : Nat
  size : Nat
  writable : Bool

def Trial.blocks (trial : Trial) (params : List Param) : List Block :=
  ⟨stackTop - 8 - stackBytes, stackBytes, true⟩ :: ⟨stackTop - 8, 8, false⟩ ::
    params.zipIdx.filterMap fun
      | (param@(.buffer width count _), i) => some ⟨trial.place params i, width * count, isWritten param⟩
      | _ => none

def Block.has (block : Block) (a : Nat) : Bool := block.start ≤ a && a < block.start + block.size

/-! ## The machine, as data

A `State` is made of functions, which grow with each step. So it is built anew for each instruction. -/

/-- SplitMix64's mixing function. -/
def garbage (seed index : Nat) : Nat :=
  let stir (x shift : UInt64) := x ^^^ (x >>> shift)
  let x := (seed.toUInt64 * 0xd1342543de82ef95 + index.toUInt64 + 1) * 0x9e3779b97f4a7c15
  (stir (stir (stir x 30 * 0xbf58476d1ce4e5b9) 27 * 0x94d049bb133111eb) 31).toNat

/-- The places that outlive an instruction. -/
def slot : Loc → Option Nat
  | .pc => some 0
  | .guard => some 1
  | .flag n => some (3 * n + 2)
  | .reg n => some (3 * n + 3)
  | .lane n index => some (3 * (8 * n + index) + 4)
  | _ => none

/-- What `Stmt.forget` leaves. No register or flag can hold it. -/
def forgotten : Int := -1

structure Machine where
  values : Trie Int := .empty
  /-- By their distance from the top of the stack. -/
  bytes : Trie UInt8 := .empty
  /-- How many bits of forgotten values have been read. -/
  guessed : Nat := 0
  steps : Nat := 0

def Machine.set (m : Machine) (loc : Loc) (value : Int) : Machine :=
  (slot loc).elim m fun key => { m with values := Trie.set m.values key value }

def Machine.store (m : Machine) (address count : Nat) (byte : Nat → UInt8) : Machine :=
  { m with bytes := count.fold (fun k _ bytes => Trie.set bytes (stackTop - (address + k)) (byte k)) m.bytes }

def Machine.storeCell (m : Machine) (address width value : Nat) : Machine :=
  m.store address width fun k => (value >>> (8 * k)).toUInt8

def bitsOf : Loc → Nat
  | .flag _ => 1
  | _ => 64

structure Setting where
  code : Code
  trial : Trial
  blocks : List Block

def Setting.state (it : Setting) (m : Machine) : State where
  val loc := (slot loc).elim 0 fun key =>
    (Trie.get m.values key).getD (garbage it.trial.seed key % 2 ^ bitsOf loc : Nat)
  mem a :=
    let a := a.toNat
    if it.code.has a then it.code.bytes[a - it.code.start]?.getD 0
    else (Trie.get m.bytes (stackTop - a)).getD (garbage it.trial.seed a).toUInt8
  readable a := it.code.has a.toNat || it.blocks.any (·.has a.toNat)
  writable a := it.blocks.any fun block => block.writable && block.has a.toNat
  noise _ := forgotten
  trace := []

/-- The machine just after the `call` instruction. -/
def Setting.enter (it : Setting) (params : List Param) : Machine :=
  let place := it.trial.place params
  let m := (({} : Machine).set .pc (it.code.start + it.code.entry : Nat)).set rsp (stackTop - 8 : Nat)
  (params.zip argumentRegisters).zipIdx.foldl (init := m.storeCell (stackTop - 8) 8 returnAddress)
    fun m ((param, register), i) =>
      let cells := it.trial.inputs.getD i []
      let pass (m : Machine) (value : Nat) := m.set (.reg register) value
      match param with
      | .buffer width _ _ =>
        pass (cells.zipIdx.foldl (fun m (cell, j) => m.storeCell (place i + width * j) width cell) m) (place i)
      | .word .. => pass m (cells.headD 0)
      | .same j => pass m (place j)
      | .fixed value => pass m value

/-! ## Running -/

def variablesOf : Expr Loc → List Loc
  | .const _ => []
  | .var x => [x]
  | .add x y | .sub x y | .mul x y | .and x y | .apply _ x y => variablesOf x ++ variablesOf y
  | .div x _ | .mod x _ => variablesOf x

/-- The places that a statement reads, and those that it sets. -/
def footprint : Stmt → List Loc × List Loc
  | .set dst value => (variablesOf value, [dst])
  | .forget dst => ([], [dst])
  | .load dst _ address => (variablesOf address, [dst])
  | .store _ address value => (variablesOf address ++ variablesOf value, [])
  | .require value => (variablesOf value, [])
  | .divide dst dividend divisor => (variablesOf dividend ++ variablesOf divisor, [dst])

/-- The places that some statements read before they set them. -/
def readFirst : List Stmt → List Loc
  | [] => []
  | stmt :: rest => (footprint stmt).1 ++ (readFirst rest).filter (· ∉ (footprint stmt).2)

/-- Gives a value to a place that is about to be read, if it has none. -/
def Setting.guess (it : Setting) (m : Machine) (loc : Loc) : Machine :=
  if (slot loc).bind (Trie.get m.values) ≠ some forgotten then m else
  { m.set loc ((it.trial.guesses >>> m.guessed) % 2 ^ bitsOf loc : Nat) with guessed := m.guessed + bitsOf loc }

inductive Stop where
  | returned
  /-- The instruction at this offset faults. -/
  | crashed (offset : Nat) (why : String)
  /-- The model cannot tell what happens next. -/
  | unknown (why : String)

def Setting.nameAddress (it : Setting) (params : List Param) (a : Int) : String :=
  let near (start : Nat) := (a - start).natAbs < 2 ^ 23
  match (List.range params.length).find? fun i => near (it.trial.place params i) with
  | some i => s!"offset {a - it.trial.place params i} of argument {i + 1}"
  | none =>
    if near stackTop then s!"offset {a - (stackTop - 8 : Nat)} from its return address"
    else s!"address {hex a.toNat}"

/-- Why the statements of the instruction at `offset` cannot all run. -/
def Setting.diagnose (it : Setting) (params : List Param) (offset : Nat) : List Stmt → State → Stop
  | [], _ => .unknown "the instruction cannot run"
  | stmt :: rest, s =>
    let stray (verb : String) (bytes : Nat) (address : Expr Loc) : Stop :=
      let a := address.eval s.val
      if it.code.isNear a then .unknown s!"the code {verb} a part of its file that is not known"
      else .crashed offset s!"it {verb} {bytes} bytes at {it.nameAddress params a}, which it may not"
    match stmt.run s, stmt with
    | some s, _ => it.diagnose params offset rest s
    | none, .load _ bytes address => stray "reads" bytes address
    | none, .store bytes address _ => stray "writes" bytes address
    | none, _ => .crashed offset "the processor raises an exception, as for a misaligned operand or a failed division"

/-- Runs until the code returns. `last` is the offset of the previous instruction. -/
def Setting.run (it : Setting) (params : List Param) : (fuel last : Nat) → Machine → Stop × Machine
  | 0, _, m => (.unknown "the code does not return within the limit on steps", m)
  | fuel + 1, last, m =>
    let s := it.state m
    let pc := s.val .pc
    if pc = returnAddress then (.returned, m)
    else if !s.readable pc && !it.code.isNear pc then (.crashed last s!"it jumps to address {hex pc.toNat}", m)
    else if !it.code.has pc.toNat then (.unknown "the code jumps to bytes that are not known", m)
    else match decode fun k => s.mem (pc + k) with
      | none => (.unknown "an instruction is not modelled", m)
      | some (instr, length) =>
        let (offset, stmts) := (pc.toNat - it.code.start, instr.cycle length)
        let m := (readFirst stmts).foldl it.guess m
        match step (it.state m) with
        | none => (it.diagnose params offset stmts (it.state m), m)
        | some after =>
          let m := (stmts.flatMap (footprint · |>.2)).foldl (fun m loc => m.set loc (after.val loc)) m
          it.run params fuel offset <| after.trace.foldl (init := { m with steps := m.steps + 1 }) fun
            | m, .access true address bytes => m.store address.toNat bytes fun k => after.mem (address + k)
            | m, _ => m

/-! ## Replies -/

def holds (c : Condition Term) : Bool :=
  let value := c.subject.eval fun _ => 0
  match c.property with
  | .range low high => low ≤ value && value ≤ high
  | .multiple modulus => value % modulus = 0

def isCongruence (c : Condition Term) : Bool := c.property matches .multiple _

/-- Runs a call, and judges it by the promise's claim. -/
def report (promise : Promise) (code : Code) (trial : Trial) : ByteArray :=
  let c := promise.contract
  let it : Setting := ⟨code, trial, trial.blocks c.params⟩
  let call : Call := { params := c.params, argument := fun i => .reg (argumentRegisters.getD i 0), result := rax }
  let place : Placement := fun | .arg i => trial.place c.params i | _ => 0
  let table (values : Values) := (List.range c.params.length).map values
  let terms (cells : List (List Int)) (i : Nat) : List Term := (cells.getD i []).map .const
  let entered := it.enter c.params
  let (stop, m) := it.run c.params trial.maxSteps code.entry entered
  let (before, after) := (it.state entered, it.state m)
  let inputs := table (call.inputs place before)
  let valid := c.params.length ≤ argumentRegisters.length && (promise.claim.hypotheses (terms inputs)).all holds
  let out := ByteArray.empty << 0 << inputs << valid.toNat << m.guessed << m.steps
  match stop with
  | .crashed offset why => out << 1 << offset << why
  | .unknown why => out << 2 << why
  | .returned =>
    let outputs := table (call.outputs place after)
    let result := if c.returns then after.val rax % 2 ^ 32 else 0
    let goals := promise.claim.goals (terms inputs) (terms outputs) (.const result)
    let changed := (if after.val rsp = before.val rsp + 8 then [] else [4]) ++
      savedRegisters.filter fun n => after.val (.reg n) ≠ before.val (.reg n)
    out << 0 << outputs << (if c.returns then [result.toNat] else []) << changed <<
      goals.map fun goal => ((isCongruence goal).toNat, (holds goal).toNat)

def writeTerm (out : ByteArray) : Term → ByteArray
  | .var n => out << 0 << n
  | .const c => out << 1 << c
  | .add x y => writeTerm (writeTerm (out << 2) x) y
  | .sub x y => writeTerm (writeTerm (out << 3) x) y
  | .mul x y => writeTerm (writeTerm (out << 4) x) y
  | .and x y => writeTerm (writeTerm (out << 5) x) y
  | .div x d => writeTerm (out << 6) x << (d : Int)
  | .mod x d => writeTerm (out << 7) x << (d : Int)
  | .apply .. => out << 8

local instance : Write (Condition Term) where
  write out c := match c.property with
    | .range low high => writeTerm out c.subject << 0 << low << high
    | .multiple modulus => writeTerm out c.subject << 1 << (modulus : Int)

/-- The input nodes of each parameter, and the claim as it would be for code whose outputs are all zero. It
tells which inputs are allowed, and needs no code. -/
def outline (promise : Promise) : ByteArray :=
  let call : Call := { params := promise.contract.params, argument := .reg, result := rax }
  let nodes := (List.range call.params.length).map fun i => (List.range (call.inputShape i).2).map (call.inputNode i)
  let zeros (i : Nat) : List Term := match call.params[i]? with
    | some (.buffer _ count _) => List.replicate count 0
    | _ => []
  ByteArray.empty << 0 << nodes << call.inputRanges ++ promise.claim.hypotheses call.inputTerms <<
    promise.claim.goals call.inputTerms zeros 0

def serve : Reader ByteArray := do
  let promise : Promise ← read
  return (← read : Option (Code × Trial)).elim (outline promise) fun (code, trial) => report promise code trial

end Limbsmith.Wire.Run
