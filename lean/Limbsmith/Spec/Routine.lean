import Limbsmith.Spec.Field
/-! # Routines

Short programs of calls and loops, which the printers turn into source code. A call means the callee's contract
and nothing more: the routine must meet its precondition, and must cope with every outcome that it allows.

No loop count and no place depends on a variable. So the calls of one run, with their arguments' addresses, are
`Routine.calls`, a function of the public count alone. Mirrors `crates/ir/src/routine.rs`. -/
namespace Limbsmith.Routine

inductive Shape where
  | element | words (count : Nat) | bytes (count : Nat)
  /-- What a call returned. It can be passed on as a condition. -/
  | flag
  deriving DecidableEq

inductive Count where
  | fixed (n : Nat)
  /-- The routine's public count. -/
  | given
  deriving DecidableEq

inductive Var where
  /-- A parameter that is only read. -/
  | input (param : Nat)
  /-- A parameter that is written, and perhaps read. -/
  | output (param : Nat)
  | scratch (name : String)
  | table (name : String)
  deriving DecidableEq

inductive Index where
  | fixed (i : Nat)
  /-- `start`, plus the rounds that the innermost loop has finished. -/
  | rising (start : Nat)
  /-- The rounds that the innermost loop has left after this one. -/
  | falling

/-- One entry of a variable. A variable that is no array has the one entry 0. -/
structure Place where
  var : Var
  index : Index := .fixed 0

inductive Stmt (Callee : Type) where
  | call (callee : Callee) (args : List Place) (result : Option Place := none)
  | copy (shape : Shape) (dst src : Place)
  | loop (count : Count) (body : List (Stmt Callee))
  | comment (text : String)

structure Declaration where
  name : String
  shape : Shape
  length : Count := .fixed 1

inductive Parameter where
  | buffer (declaration : Declaration) (access : Access)
  /-- The public count. -/
  | count (name : String)

structure Table where
  name : String
  about : String
  shape : Shape
  entries : List (List Int)

/-- `constant + Σ coefficient · flag`. -/
structure Result where
  constant : Int
  terms : List (Int × String)

end Routine

structure Routine (Callee : Type) where
  params : List Routine.Parameter
  scratch : List Routine.Declaration := []
  tables : List Routine.Table := []
  body : List (Routine.Stmt Callee)
  result : Option Routine.Result := none

namespace Routine
variable {Callee : Type} (F : Layout) (contracts : Callee → Contract) (r : Routine Callee) (n : Nat)

def Count.value : Count → Nat
  | .fixed k => k
  | .given => n

/-- The parameter that takes `length` entries of this shape. -/
def Shape.param (access : Access) (length : Nat := 1) : Shape → Param
  | .element => .buffer F.wordBytes (length * F.limbs.length) access
  | .words count => .buffer F.wordBytes (length * count) access
  | .bytes count => .buffer 1 (length * count) access
  | .flag => .word 32 (secret := true)

def Parameter.param : Parameter → Param
  | .buffer d access => d.shape.param F access (d.length.value n)
  | .count _ => .word 64 (secret := false)

/-! ## The calls of a run -/

abbrev Slot := Var × Nat

def Place.slot (rounds round : Nat) (place : Place) : Slot :=
  (place.var, match place.index with
    | .fixed i => i
    | .rising start => start + round
    | .falling => rounds - 1 - round)

structure Invocation where
  contract : Contract
  args : List Slot
  result : Option Slot

def Shape.copy (shape : Shape) : Contract :=
  { params := [shape.param F .output, shape.param F .input], returns := false, pre := fun _ => True
    post := fun x y _ => y 0 = x 1 }

mutual
def Stmt.calls (rounds round : Nat) : Stmt Callee → List Invocation
  | .call callee args result => [⟨contracts callee, args.map (·.slot rounds round), result.map (·.slot rounds round)⟩]
  | .copy shape dst src => [⟨shape.copy F, [dst.slot rounds round, src.slot rounds round], none⟩]
  | .loop count body => (List.range (count.value n)).flatMap fun i => blockCalls (count.value n) i body
  | .comment _ => []

def blockCalls (rounds round : Nat) : List (Stmt Callee) → List Invocation
  | [] => []
  | stmt :: rest => stmt.calls rounds round ++ blockCalls rounds round rest
end

def calls : List Invocation := blockCalls F contracts n 1 0 r.body

/-! ## Memory safety -/

def declaration : Var → Option Declaration
  | .input i => match r.params[i]? with
    | some (.buffer d .input) => some d
    | _ => none
  | .output i => match r.params[i]? with
    | some (.buffer d access) => if access = .input then none else some d
    | _ => none
  | .scratch name => r.scratch.find? (·.name = name)
  | .table name => (r.tables.find? (·.name = name)).map fun t => ⟨name, t.shape, .fixed t.entries.length⟩

/-- The shape of a slot that is declared and within its array. -/
def shapeAt (slot : Slot) : Option Shape :=
  (r.declaration slot.1).bind fun d => if slot.2 < d.length.value n then some d.shape else none

def Var.isWritable : Var → Bool
  | .output _ | .scratch _ => true
  | _ => false

def access : Param → Access
  | .buffer _ _ access => access
  | _ => .input

def Invocation.written (call : Invocation) : List Slot :=
  ((call.args.zip call.contract.params).filter (access ·.2 ≠ .input)).map (·.1) ++ call.result.toList

/-- Every argument has the very size of its parameter. No slot is written twice, and no input or table is. -/
structure Safe (call : Invocation) : Prop where
  args : call.args.length = call.contract.params.length ∧ ∀ pair ∈ call.args.zip call.contract.params,
    (r.shapeAt n pair.1).map (·.param F (access pair.2)) = some pair.2
  result : ∀ slot ∈ call.result, call.contract.returns ∧ r.shapeAt n slot = some .flag
  written : call.written.Nodup ∧ ∀ slot ∈ call.written, slot.1.isWritable

/-! ## Values -/

/-- The cells of every slot. Scratch space starts with any. -/
abbrev Store := Slot → List Int

/-- What memory can hold. -/
def Fits (cells : List Int) : Param → Prop
  | .buffer width count _ => cells.length = count ∧ ∀ x ∈ cells, 0 ≤ x ∧ x < (256 ^ width : Nat)
  | _ => True

namespace Invocation
variable (call : Invocation)

/-- The cells of the arguments, but for those with the access `hidden`. -/
def values (hidden : Access) (s : Store) : Values := fun i =>
  match call.args[i]?, call.contract.params[i]? with
  | some slot, some param => if access param = hidden then [] else s slot
  | _, _ => []

/-- The caller may have passed an input as an output too, so a write to an output spoils all inputs. -/
def MayChange (slot : Slot) : Prop :=
  slot ∈ call.written ∨ (slot.1 matches .input _) ∧ ∃ other ∈ call.written, other.1 matches .output _

/-- The call may lead from `s` to `s'`. -/
structure Leads (s s' : Store) : Prop where
  post : ∃ result, call.contract.post (call.values .output s) (call.values .input s') result ∧
    ∀ slot ∈ call.result, s' slot = [result]
  fits : ∀ pair ∈ call.args.zip call.contract.params, access pair.2 ≠ .input → Fits (s' pair.1) pair.2
  frame : ∀ slot, ¬call.MayChange slot → s' slot = s slot

end Invocation

/-- From this store, every call has its precondition, and every outcome meets the goal. -/
def Reaches : List Invocation → (goal : Store → Prop) → Store → Prop
  | [], goal, s => goal s
  | call :: rest, goal, s => call.contract.pre (call.values .output s) ∧ ∀ s', call.Leads s s' → Reaches rest goal s'

def parameterVar (i : Nat) (access : Access) : Var := if access = .input then .input i else .output i

/-- The cells of the routine's own parameters, but for those with the access `hidden`. -/
def values (hidden : Access) (s : Store) : Values := fun i =>
  match r.params[i]? with
  | some (.buffer d access) =>
    if access = hidden then [] else (List.range (d.length.value n)).flatMap fun j => s (parameterVar i access, j)
  | some (.count _) => if hidden = .input then [] else [n]
  | none => []

/-- A store in which a run can start. -/
structure Starts (s : Store) : Prop where
  params : ∀ i d access, r.params[i]? = some (.buffer d access) →
    ∀ j < d.length.value n, Fits (s (parameterVar i access, j)) (d.shape.param F access)
  tables : ∀ table ∈ r.tables, ∀ j (_ : j < table.entries.length), s (.table table.name, j) = table.entries[j]

def Result.value (s : Store) (result : Result) : Int :=
  result.constant + (result.terms.map fun (c, flag) => c * (s (.scratch flag, 0)).headD 0).sum

/-- With the public count `n`, the routine has the contract's signature, its names are distinct, its tables fit their
shapes, all its calls are safe, and from every store that the contract allows it reaches one that the contract
promises. An output may be one of the inputs. Two outputs do not overlap. -/
structure Meets (c : Contract) : Prop where
  signature : r.params.map (·.param F n) = c.params ∧ r.result.isSome = c.returns
  names : (r.scratch.map (·.name)).Nodup ∧ (r.tables.map (·.name)).Nodup
  tables : ∀ table ∈ r.tables, ∀ entry ∈ table.entries, Fits entry (table.shape.param F .input)
  safe : ∀ call ∈ r.calls F contracts n, r.Safe F n call
  correct : ∀ s, r.Starts F n s → c.pre (r.values n .output s) →
    Reaches (r.calls F contracts n)
      (fun s' => c.post (r.values n .output s) (r.values n .input s') (r.result.elim 0 (·.value s'))) s

end Limbsmith.Routine
