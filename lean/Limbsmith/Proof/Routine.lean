import Limbsmith.Check.Routines.Notation
import Limbsmith.Proof.Routines.Safety
/-! # A calculus for routines

`Correct.meets` reduces `Meets` to `Correct`, for a routine that `checkRoutine` has found well formed. To prove that,
walk through the body with the rules of `Runs`. The store is always the first one under a pile of `Store.write`, which
`routine_simp` reads. `Routines/Parity.lean` is the shortest example. -/
namespace Limbsmith.Routine

/-! ## Stores -/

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

private theorem Store.read_eq (s : Store) : ∀ (slots : List Slot) (params : List Param) (i : Nat),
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

/-! ## Runs -/

variable {F : Layout} {n rounds round : Nat} {goal goal' : Store → Prop} {s : Store} {body rest : List Statement}

theorem Reaches.mono (weaker : ∀ s, goal s → goal' s) : ∀ {calls s}, Reaches calls goal s → Reaches calls goal' s
  | [], _, h => weaker _ h
  | _ :: _, _, h => ⟨h.1, fun s' leads => (h.2 s' leads).mono weaker⟩

theorem reaches_append (first second : List Invocation) :
    Reaches (first ++ second) goal s ↔ Reaches first (Reaches second goal) s := by
  induction first generalizing s <;> simp [Reaches, *]

/-- In round `round` of `rounds` of the innermost loop, the statements lead from `s` to the goal. -/
structure Runs (F : Layout) (n rounds round : Nat) (body : List Statement) (goal : Store → Prop) (s : Store) : Prop where
  reaches : Reaches (blockCalls F (Callee.contract F) n rounds round body) goal s

namespace Runs

theorem done (h : goal s) : Runs F n rounds round [] goal s := ⟨h⟩

theorem mono (h : Runs F n rounds round body goal s) (weaker : ∀ s, goal s → goal' s) :
    Runs F n rounds round body goal' s := ⟨h.1.mono weaker⟩

theorem comment {text : String} (next : Runs F n rounds round rest goal s) :
    Runs F n rounds round (.comment text :: rest) goal s := ⟨next.1⟩

theorem append (h : Runs F n rounds round body (Runs F n rounds round rest goal) s) :
    Runs F n rounds round (body ++ rest) goal s := by
  have split : blockCalls F (Callee.contract F) n rounds round (body ++ rest) =
      blockCalls F (Callee.contract F) n rounds round body ++ blockCalls F (Callee.contract F) n rounds round rest := by
    clear h
    induction body <;> simp [blockCalls, *]
  exact ⟨split ▸ (reaches_append ..).2 (h.1.mono fun _ => reaches)⟩

theorem loop {count : Count} (invariant : Nat → Store → Prop) (start : invariant 0 s)
    (step : ∀ i < count.value n, ∀ s, invariant i s → Runs F n (count.value n) i body (invariant (i + 1)) s)
    (next : ∀ s, invariant (count.value n) s → Runs F n rounds round rest goal s) :
    Runs F n rounds round (.loop count body :: rest) goal s := by
  have first (k) (h : k ≤ count.value n) : Reaches
      ((List.range k).flatMap (blockCalls F (Callee.contract F) n (count.value n) · body)) (invariant k) s := by
    induction k with
    | zero => exact start
    | succ k ih =>
      rw [List.range_succ, List.flatMap_append, List.flatMap_singleton, reaches_append]
      exact (ih (by omega)).mono fun s holds => (step k h s holds).1
  exact ⟨(reaches_append ..).2 ((first _ (Nat.le_refl _)).mono fun s holds => (next s holds).1)⟩

/-- The callee leaves `y i` in argument `i`, and returns `r`. -/
theorem call {callee : Callee} {args : List Place} {result : Option Place}
    (pre : (callee.contract F).pre (s.read (args.map (·.slot rounds round)) (callee.contract F).params))
    (next : ∀ y r junk,
      (callee.contract F).post (s.read (args.map (·.slot rounds round)) (callee.contract F).params) y r →
      AllFit y 0 (args.map (·.slot rounds round)) (callee.contract F).params →
      Runs F n rounds round rest goal
        ((s.update junk y 0 (args.map (·.slot rounds round)) (callee.contract F).params).returned junk r
          (result.map (·.slot rounds round)))) :
    Runs F n rounds round (.call callee args result :: rest) goal s := by
  have read : s.read (args.map (·.slot rounds round)) (callee.contract F).params =
      Invocation.values ⟨callee.contract F, args.map (·.slot rounds round), result.map (·.slot rounds round)⟩ .output s :=
    funext (s.read_eq _ _)
  rw [read] at pre next
  refine ⟨pre, fun s' leads => ?_⟩
  obtain ⟨y, r, post, fits, same⟩ := leads.eq_update
  exact same ▸ (next y r s' post fits).1

theorem copy {shape : Shape} {dst src : Place}
    (next : ∀ junk, Runs F n rounds round rest goal (s.write junk (dst.slot rounds round) (s (src.slot rounds round))))
    (buffer : shape ≠ .flag := by nofun) : Runs F n rounds round (.copy shape dst src :: rest) goal s := by
  refine ⟨trivial, fun s' leads => ?_⟩
  obtain ⟨y, r, post, -, same⟩ := leads.eq_update
  have : s' = s.write s' (dst.slot rounds round) (s (src.slot rounds round)) := by
    cases shape <;> first | contradiction | exact same.trans (congrArg (s.write s' _) post)
  exact this ▸ (next s').1

end Runs

/-! ## Whole routines -/

variable {r : Routine Callee} {c : Contract}

/-- What `Meets` asks beyond `wellFormed`. -/
structure Correct (F : Layout) (n : Nat) (r : Routine Callee) (c : Contract) : Prop where
  signature : r.params.map (·.param F n) = c.params ∧ r.result.isSome = c.returns
  runs : ∀ s, r.Starts F n s → c.pre (r.values n .output s) → Runs F n 1 0 r.body
    (fun s' => c.post (r.values n .output s) (r.values n .input s') (r.result.elim 0 (·.value s'))) s

theorem Correct.meets (h : r.Correct F n c) (formed : r.wellFormed F (Callee.contract F)) :
    r.Meets F (Callee.contract F) n c :=
  have ⟨names, tables, safe⟩ := wellFormed_sound (n := n) formed
  ⟨h.signature, names, tables, safe, fun s starts pre => (h.runs s starts pre).1⟩

/-- The contents of table number `i`, which has one entry. -/
theorem Starts.scalar (starts : r.Starts F n s) (i : Nat) {name about : String} {shape : Shape} {cells : List Int}
    (h : r.tables[i]? = some ⟨name, about, shape, [cells]⟩) : s (.table name, 0) = cells :=
  starts.tables _ (List.mem_of_getElem? h) 0 Nat.one_pos

/-- Input number `i`, which is a string of bytes, has the cells of one. -/
theorem Starts.bytes (starts : r.Starts F n s) (i : Nat) {name : String} {count : Nat}
    (h : r.params[i]? = some (.buffer ⟨name, .bytes count, .fixed 1⟩ .input)) :
    Fits (s (.input i, 0)) (.buffer 1 count .input) := by
  simpa [Shape.param, parameterVar] using starts.params i _ _ h 0 Nat.one_pos

end Limbsmith.Routine
