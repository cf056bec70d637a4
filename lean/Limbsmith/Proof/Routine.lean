import Limbsmith.Proof.Routines.Safety
import Limbsmith.Proof.Routines.Store
/-! # A calculus for routines

`Correct.meets` reduces `Meets` to `Correct`, for a routine that `checkRoutine` has found well formed. To prove that,
walk through the body with the rules of `Runs`. The store is always the first one under a pile of `Store.write`, which
`routine_simp` reads. `Routines/Parity.lean` is the shortest example. -/
namespace Limbsmith.Routine

/-! ## Runs -/

variable {F : Layout} {n rounds round : Nat} {goal goal' : Store → Prop} {s : Store} {body rest : List Statement}

theorem Reaches.mono (weaker : ∀ s, goal s → goal' s) : ∀ {calls s}, Reaches calls goal s → Reaches calls goal' s
  | [], _, h => weaker _ h
  | _ :: _, _, h => ⟨h.1, fun s' leads => (h.2 s' leads).mono weaker⟩

theorem reaches_append (first second : List Invocation) :
    Reaches (first ++ second) goal s ↔ Reaches first (Reaches second goal) s := by
  induction first generalizing s <;> simp [Reaches, *]

/-- In round `round` of `rounds` of the innermost loop, the statements lead from `s` to the goal. -/
structure Runs (F : Layout) (n rounds round : Nat) (body : List Statement) (goal : Store → Prop) (s : Store) :
    Prop where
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
  have read : s.read (args.map (·.slot rounds round)) (callee.contract F).params = Invocation.values
      ⟨callee.contract F, args.map (·.slot rounds round), result.map (·.slot rounds round)⟩ .output s :=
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
