import Limbsmith.Check.Routines.Notation
/-! The store after a call, as writes to the store before it, and the tactic that reads such a store. -/
namespace Limbsmith.Routine

def spoils : (written other : Var) → Bool
  | .output _, .input _ => true
  | _, _ => false

/-- A write to an output leaves `junk` in the inputs. -/
def Store.write (s junk : Store) (dst : Slot) (cells : List Int) : Store := fun slot =>
  if slot = dst then cells else if spoils dst.1 slot.1 then junk slot else s slot

theorem Store.write_write (s junk junk' : Store) (dst : Slot) (cells cells' : List Int) :
    (s.write junk dst cells).write junk' dst cells' = s.write junk' dst cells' := by
  funext slot
  grind [write]

/-- What a callee sees. -/
def Store.read (s : Store) : List Slot → List Param → Values
  | slot :: _, param :: _, 0 => if access param = .output then [] else s slot
  | _ :: slots, _ :: params, i + 1 => s.read slots params i
  | _, _, _ => []

/-- Writes `y i`, `y (i + 1)` and so on to those arguments that are not inputs. -/
def Store.update (s junk : Store) (y : Values) (i : Nat) : List Slot → List Param → Store
  | slot :: slots, param :: params =>
    (if access param = .input then s else s.write junk slot (y i)).update junk y (i + 1) slots params
  | _, _ => s

def Store.returned (s junk : Store) (r : Int) : Option Slot → Store
  | some slot => s.write junk slot [r]
  | none => s

def AllFit (y : Values) (i : Nat) : List Slot → List Param → Prop
  | _ :: slots, param :: params => (access param ≠ .input → Fits (y i) param) ∧ AllFit y (i + 1) slots params
  | _, _ => True

/-- Evaluates places, parameters, contracts of fields and reads of the store, and leaves arithmetic alone. Name the
routine, `Helper.contract` or any hypotheses in brackets. -/
syntax "routine_simp" (" [" Lean.Parser.Tactic.simpLemma,* "]")? (Lean.Parser.Tactic.location)? : tactic

macro_rules
  | `(tactic| routine_simp $[[$extra,*]]? $[$location]?) => `(tactic|
    -- `simp` is slow on the `let`s that contracts start with.
    dsimp -failIfUnchanged only [Callee.contract, Usage.contract, Function.contract, Helper.contract] $[$location]? <;>
    simp -failIfUnchanged only [Store.write, Store.read, Store.update, Store.returned, AllFit, spoils, access,
      Place.slot, input, output, scratchAt, constant, Count.value, Callee.contract, Usage.contract, Function.contract,
      ByteOrder.decode, Routine.values, Result.value, parameterVar, unaryParameters, elementParameter,
      Parameter.param, Shape.param, List.map_cons, List.map_nil, List.cons_append, List.nil_append, List.append_nil,
      List.getElem?_cons_zero, List.getElem?_cons_succ, List.range_one, List.flatMap_cons, List.flatMap_nil,
      List.headD_cons, List.sum_cons, List.sum_nil, Option.map_some, Option.map_none, Option.elim_some,
      Option.elim_none, Prod.mk.injEq, Var.scratch.injEq, Var.table.injEq, Var.input.injEq, Var.output.injEq,
      reduceCtorEq, String.reduceEq, Nat.reduceEqDiff, Nat.reduceAdd, Nat.zero_add, Bool.false_eq_true, ↓reduceIte,
      ne_eq, not_true_eq_false, not_false_eq_true, and_true, true_and, and_false, false_and, and_self, true_implies,
      false_implies, $(extra.getD ⟨#[]⟩),*] $[$location]?)

theorem Store.read_eq (s : Store) : ∀ (slots : List Slot) (params : List Param) (i : Nat),
    s.read slots params i = match slots[i]?, params[i]? with
      | some slot, some param => if access param = .output then [] else s slot
      | _, _ => []
  | [], _, _ | _ :: _, [], _ | _ :: _, _ :: _, 0 => by simp [read]
  | _ :: slots, _ :: params, i + 1 => by simpa [read] using s.read_eq slots params i

/-- `s'` differs from `s` only where a write to one of these slots can reach. -/
private def Differs (s s' : Store) (written : List Slot) : Prop :=
  ∀ slot, (∀ dst ∈ written, slot ≠ dst ∧ !spoils dst.1 slot.1) → s' slot = s slot

private theorem Differs.write {s s' : Store} {dst : Slot} {rest : List Slot} (h : Differs s s' (dst :: rest)) :
    Differs (s.write s' dst (s' dst)) s' rest := fun slot other => by
  have := h slot
  grind [Store.write]

private theorem Differs.update {s' : Store} {y : Values} {rest : List Slot} :
    ∀ {s : Store} {i : Nat} {slots : List Slot} {params : List Param},
      (∀ j slot param, slots[j]? = some slot → params[j]? = some param → access param ≠ .input →
        y (i + j) = s' slot ∧ Fits (s' slot) param) →
      Differs s s' (((slots.zip params).filter (access ·.2 ≠ .input)).map (·.1) ++ rest) →
      AllFit y i slots params ∧ Differs (s.update s' y i slots params) s' rest
  | _, _, [], _, _, h | _, _, _ :: _, [], _, h => by simpa [AllFit, Store.update] using h
  | s, i, slot :: slots, param :: params, cells, h => by
    have next {s} := update (s := s) (s' := s') (y := y) (rest := rest) (i := i + 1) (slots := slots) (params := params)
      fun j => Nat.add_right_comm i j 1 ▸ cells (j + 1)
    by_cases read : access param = .input
    · simpa [AllFit, Store.update, read] using next (by simpa [read] using h)
    · obtain ⟨same, fits⟩ : y i = _ ∧ _ := cells 0 slot param rfl rfl read
      simpa [AllFit, Store.update, read, same, fits] using next (.write (by simpa [read] using h))

theorem Invocation.Leads.eq_update {call : Invocation} {s s' : Store} (h : call.Leads s s') :
    ∃ y r, call.contract.post (call.values .output s) y r ∧ AllFit y 0 call.args call.contract.params ∧
      s' = (s.update s' y 0 call.args call.contract.params).returned s' r call.result := by
  obtain ⟨r, post, flag⟩ := h.post
  have differs : Differs s s' call.written := fun slot other => h.frame slot <| by
    rintro (mem | ⟨_, dst, mem, _⟩)
    · exact (other _ mem).1 rfl
    · have := (other _ mem).2
      grind [spoils]
  have ⟨fits, differs⟩ := differs.update (y := call.values .input s') (i := 0) fun j slot param hs hp written =>
    ⟨by simp [values, hs, hp, written],
      h.fits (slot, param) (List.mem_of_getElem? (List.getElem?_zip_eq_some.2 ⟨hs, hp⟩)) written⟩
  refine ⟨_, r, post, fits, funext fun slot => ?_⟩
  generalize call.result = result at flag differs
  cases result with
  | none => exact differs slot nofun
  | some dst => exact (flag dst rfl ▸ differs.write) slot nofun

end Limbsmith.Routine
