import Limbsmith.Spec.Crypto.Program.Syntax
/-! # The meaning of a program

A call means the callee's contract and nothing more: the program must meet its precondition, and cope with every outcome
that it allows.

`Program.steps` has the calls of a run, with the addresses of their arguments. It sees no array: it is a function of the
public parameters and of the values that are declassified. So a program that reveals nothing has one trace for all secrets. -/
namespace Limbsmith.Crypto.Program

/-- All that a caller knows of a callee. -/
structure Interface where
  /-- The contract, for the values of the `number` arguments. -/
  contract : (numbers : List Nat) → Contract
  /-- Whether an argument that is written may start where an input does. Any other overlap with it is ruled out. -/
  shares : (written input : Nat) → Bool := fun _ _ => false
  /-- Whether its trace may depend on what is in its arrays. -/
  reveals : Bool := false

class Callable (Callee : Type) where
  interface : Callee → Interface

export Callable (interface)

/-! ## Public values -/

abbrev Names := String → Nat

def Names.set (names : Names) (name : String) (value : Nat) : Names := fun other => if other = name then value else names other

structure Scope where
  given : List Nat
  counters : Names := fun _ => 0
  vars : Names := fun _ => 0

def Public.Op.apply : Op → Nat → Nat → Nat
  | .add, a, b => a + b
  | .sub, a, b => a - b
  | .mul, a, b => a * b
  | .div, a, b => a / b
  | .mod, a, b => a % b
  | .shl, a, b => a * 2 ^ b
  | .shr, a, b => a / 2 ^ b
  | .min, a, b => Min.min a b

/-- The operation does not overflow a word of 32 bits. A difference stops at 0, as that of natural numbers does. -/
def Public.Op.Safe : Op → Nat → Nat → Prop
  | .add, a, b => a + b < 2 ^ 32
  | .mul, a, b => a * b < 2 ^ 32
  | .div, _, b | .mod, _, b => 0 < b
  | .shl, a, b => b < 32 ∧ a * 2 ^ b < 2 ^ 32
  | .shr, _, b => b < 32
  | .sub, _, _ | .min, _, _ => True

def Public.value (σ : Scope) : Public → Nat
  | .lit n => n
  | .given k => σ.given.getD k 0
  | .counter name => σ.counters name
  | .var name => σ.vars name
  | .op o a b => o.apply (a.value σ) (b.value σ)

def Public.Safe (σ : Scope) : Public → Prop
  | .op o a b => a.Safe σ ∧ b.Safe σ ∧ o.Safe (a.value σ) (b.value σ)
  | _ => True

def Test.holds (σ : Scope) : Test → Bool
  | .lt a b => a.value σ < b.value σ
  | .eq a b => a.value σ = b.value σ

def Test.Safe (σ : Scope) : Test → Prop
  | .lt a b | .eq a b => a.Safe σ ∧ b.Safe σ

/-! ## Memory safety -/

/-- How many cells there are. -/
def Place.extent (σ : Scope) (p : Place) : Nat := p.count.value σ * p.array.size.value { given := σ.given }

def Place.InBounds (σ : Scope) (p : Place) : Prop :=
  p.index.Safe σ ∧ p.count.Safe σ ∧ p.index.value σ + p.count.value σ ≤ p.array.length.value { given := σ.given }

/-- Whether a write to this array may be one to the other. -/
def Decl.Touches (written : Decl) (other : String) : Prop := other = written.name ∨ other ∈ written.shares

def Place.Apart (σ : Scope) (written other : Place) : Prop :=
  written.array.Touches other.array.name →
    written.index.value σ + written.count.value σ ≤ other.index.value σ ∨
      other.index.value σ + other.count.value σ ≤ written.index.value σ

def Arg.places : Arg → List Place
  | .input p | .output p | .both p | .flag p => [p]
  | .number _ => []

def Arg.written : Arg → List Place
  | .output p | .both p => [p]
  | _ => []

def Arg.inputs : Arg → List Place
  | .input p => [p]
  | _ => []

def Arg.numbers : Arg → List Public
  | .number e => [e]
  | _ => []

def Arg.Matches (σ : Scope) : Arg → Param → Prop
  | .input p, param => param = .buffer p.array.width (p.extent σ) .input
  | .output p, param => param = .buffer p.array.width (p.extent σ) .output
  | .both p, param => param = .buffer p.array.width (p.extent σ) .both
  | .flag p, param => param = .word 32 true ∧ p.extent σ = 1
  | .number _, param => param = .word 64 false ∨ param = .word 32 true

structure Invocation where
  scope : Scope
  callee : Interface
  args : List Arg
  result : Option Place := none

namespace Invocation
variable (call : Invocation)

def contract : Contract := call.callee.contract ((call.args.flatMap (·.numbers)).map (·.value call.scope))

def places : List Place := call.args.flatMap (·.places) ++ call.result.toList

def written : List Place := call.args.flatMap (·.written) ++ call.result.toList

/-- Every argument has the very size of its parameter. -/
def Matches : Prop :=
  call.args.length = call.contract.params.length ∧ (∀ pair ∈ call.args.zip call.contract.params, pair.1.Matches call.scope pair.2) ∧
    ∀ p ∈ call.result, call.contract.returns ∧ p.extent call.scope = 1 ∧ 4 ≤ p.array.width

/-- Every argument is within its array, and overlaps another only as the callee allows. -/
def Placed : Prop :=
  (∀ p ∈ call.places, p.InBounds call.scope) ∧ (∀ e ∈ call.args.flatMap (·.numbers), e.Safe call.scope) ∧
    call.written.Pairwise (Place.Apart call.scope) ∧
    ∀ w ∈ call.args.zipIdx, ∀ p ∈ w.1.written, ∀ r ∈ call.args.zipIdx, ∀ q ∈ r.1.inputs,
      p.Apart call.scope q ∨ call.callee.shares w.2 r.2 ∧ p.index.value call.scope = q.index.value call.scope

end Invocation

/-! ## The steps of a run -/

inductive Steps where
  | done
  | require (condition : Prop) (next : Steps)
  | call (call : Invocation) (next : Steps)
  | reveal (scope : Scope) (src : Place) (next : Nat → Steps)

def copying (width cells : Nat) : Interface where
  contract _ :=
    { params := [.buffer width cells .output, .buffer width cells .input], returns := false, pre := fun _ => True
      post := fun x y _ => y 0 = x 1 }
  shares _ _ := true

def filling (width cells value : Nat) : Interface where
  contract _ :=
    { params := [.buffer width cells .output], returns := false, pre := fun _ => value < 256 ^ width
      post := fun _ y _ => y 0 = List.replicate cells (value : Int) }

variable {Callee : Type} [Callable Callee]

mutual
/-- `next` has the steps that follow, for the variables as the command leaves them. -/
def Command.steps (σ : Scope) (next : Names → Steps) : Command Callee → Steps
  | .call callee args result => .call ⟨σ, interface callee, args, result⟩ (next σ.vars)
  | .copy dst src => .call ⟨σ, copying dst.array.width (dst.extent σ), [.output dst, .input src], none⟩ (next σ.vars)
  | .fill dst e => .require (e.Safe σ) (.call ⟨σ, filling dst.array.width (dst.extent σ) (e.value σ), [.output dst], none⟩ (next σ.vars))
  | .assign name e => .require (e.Safe σ) (next (σ.vars.set name (e.value σ)))
  | .declassify name src => .reveal σ src fun value => next (σ.vars.set name value)
  | .branch test yes no => .require (test.Safe σ) (if test.holds σ then blockSteps σ next yes else blockSteps σ next no)
  | .loop name count falling body =>
    let rounds := if falling then (List.range (count.value σ)).reverse else List.range (count.value σ)
    .require (count.Safe σ) (rounds.foldr (fun i rest vars => blockSteps ⟨σ.given, σ.counters.set name i, vars⟩ rest body) next σ.vars)
  | .comment _ => next σ.vars

def blockSteps (σ : Scope) (next : Names → Steps) : List (Command Callee) → Steps
  | [] => next σ.vars
  | command :: rest => command.steps σ fun vars => blockSteps { σ with vars } next rest
end

variable (P : Program Callee)

def steps (given : List Nat) : Steps := blockSteps { given } (fun _ => .done) P.body

/-! ## Secret values -/

/-- The cells of each entry of each array. -/
abbrev Store := String → Nat → List Int

/-- The cells of `count` entries, from the one at `index`. -/
def cellsAt (entries : Nat → List Int) (index count : Nat) : List Int := (List.range count).flatMap fun j => entries (index + j)

def Place.cells (σ : Scope) (s : Store) (p : Place) : List Int := cellsAt (s p.array.name) (p.index.value σ) (p.count.value σ)

def Arg.before (σ : Scope) (s : Store) : Arg → List Int
  | .input p | .both p => p.cells σ s
  | .output _ => []
  | .flag p => (p.cells σ s).map (· % 2 ^ 32)
  | .number e => [(e.value σ : Nat)]

def Arg.after (σ : Scope) (s : Store) : Arg → List Int
  | .output p | .both p => p.cells σ s
  | _ => []

def valuesOf (cells : List (List Int)) : Values := fun i => cells.getD i []

/-- What memory can hold. -/
def Storable (width count : Nat) (cells : List Int) : Prop := cells.length = count ∧ ∀ x ∈ cells, 0 ≤ x ∧ x < (256 ^ width : Nat)

def arrays : List Decl := P.params ++ P.scratch ++ P.tables.map (·.array)

/-- Any contents, but for those of the tables. -/
structure Holds (given : List Nat) (s : Store) : Prop where
  fits : ∀ d ∈ P.arrays, ∀ j, Storable d.width (d.size.value { given }) (s d.name j)
  tables : ∀ table ∈ P.tables, ∀ j (_ : j < table.entries.length), s table.array.name j = table.entries[j]

namespace Invocation
variable (call : Invocation)

def before (s : Store) : Values := valuesOf (call.args.map (·.before call.scope s))

def after (s : Store) : Values := valuesOf (call.args.map (·.after call.scope s))

def MayChange (name : String) (j : Nat) : Prop :=
  ∃ p ∈ call.written, p.array.Touches name ∧ p.index.value call.scope ≤ j ∧ j < p.index.value call.scope + p.count.value call.scope

/-- The call may lead from `s` to `s'`. -/
def Leads (s s' : Store) : Prop :=
  (∀ name j, ¬call.MayChange name j → s' name j = s name j) ∧
    ∃ result, call.contract.post (call.before s) (call.after s') result ∧ ∀ p ∈ call.result, p.cells call.scope s' = [result % 2 ^ 32]

end Invocation

def Allows (call : Invocation) : Prop :=
  (∀ p ∈ call.places, p.array ∈ P.arrays) ∧ (∀ p ∈ call.written, p.array.access ≠ .input) ∧ (call.callee.reveals → P.reveals)

/-- From this store every step is safe, every call has its precondition, and every outcome meets the goal. -/
def Reaches (given : List Nat) (goal : Store → Prop) : Steps → Store → Prop
  | .done, s => goal s
  | .require condition next, s => condition ∧ Reaches given goal next s
  | .call call next, s => P.Allows call ∧ call.Matches ∧ call.Placed ∧ call.contract.pre (call.before s) ∧
    ∀ s', P.Holds given s' → call.Leads s s' → Reaches given goal next s'
  | .reveal σ src next, s => P.reveals ∧ src.array ∈ P.arrays ∧ src.InBounds σ ∧
    ∃ value : Nat, value < 2 ^ 32 ∧ src.cells σ s = [(value : Int)] ∧ Reaches given goal (next value) s

/-! ## What a program promises -/

abbrev Decl.whole (d : Decl) : Place := ⟨d, .lit 0, d.length⟩

def Decl.arg (d : Decl) : Arg :=
  match d.access with
  | .input => .input d.whole
  | .output => .output d.whole
  | .both => .both d.whole

/-- The call of the program itself. -/
def entry (I : Interface) (given : List Nat) : Invocation :=
  { scope := { given }, callee := I, args := P.params.map (·.arg) ++ (List.range P.numbers.length).map fun k => .number (.given k) }

def limits : List Nat := P.numbers.map (·.2)

/-- The cells that the printer sets aside for an array: as many as it has if every parameter is at its limit. -/
def room (d : Decl) : Nat := d.whole.extent { given := P.limits }

/-- Names are distinct, tables are constant and fit their arrays, and the program expects each overlap that `I` allows. -/
def WellFormed (I : Interface) : Prop :=
  (P.arrays.map (·.name)).Nodup ∧ (P.reveals → I.reveals) ∧ (∀ limit ∈ P.limits, limit < 2 ^ 32) ∧ (∀ d ∈ P.arrays, P.room d < 2 ^ 32) ∧
    (∀ table ∈ P.tables, table.array.access = .input ∧ table.array.length = .lit table.entries.length ∧
      table.array.size = .lit (table.array.size.value { given := [] }) ∧
      ∀ cells ∈ table.entries, Storable table.array.width (table.array.size.value { given := [] }) cells) ∧
    ∀ w ∈ P.params.zipIdx, ∀ r ∈ P.params.zipIdx, w.1.access ≠ .input → r.1.access = .input → I.shares w.2 r.2 →
      r.1.name ∈ w.1.shares ∧ r.1.size = w.1.size ∧ r.1.width = w.1.width

/-- For all public parameters and all arrays that the contract allows, every array has room, and the program reaches
what the contract promises. -/
structure Meets (I : Interface) : Prop where
  wellFormed : P.WellFormed I
  correct : ∀ given : List Nat, given.length = P.numbers.length →
    let call := P.entry I given
    call.Matches ∧ call.contract.returns = false ∧ ∀ s, P.Holds given s → call.contract.pre (call.before s) →
      (∀ k, given.getD k 0 ≤ P.limits.getD k 0) ∧
      (∀ d ∈ P.arrays, d.size.Safe { given } ∧ d.length.Safe { given } ∧ d.whole.extent { given } ≤ P.room d) ∧
      P.Reaches given (fun s' => call.contract.post (call.before s) (call.after s') 0) (P.steps given) s

end Limbsmith.Crypto.Program
