import Limbsmith.Proof.Crypto.Program.Static
import Limbsmith.Proof.Crypto.Program.Store
/-! # Proof rules

Each takes the first command off a block. Its last arguments are about safety, and default to `program_safe`. A call gives
a new store `t`, of which only what was written counts: `program_simp` reads through such writes. -/
namespace Limbsmith.Crypto.Program
variable {Callee : Type} [Callable Callee] {P : Program Callee} {g : List Nat} {c v : Names} {s : Store}
  {Q R : Names → Store → Prop} {rest body : List (Command Callee)}

/-- With the public parameters `g` and the counters `c`, the block leads from the variables `v` and the store `s` to some
that meet `Q`. -/
structure Runs (P : Program Callee) (g : List Nat) (c : Names) (block : List (Command Callee)) (Q : Names → Store → Prop)
    (v : Names) (s : Store) : Prop where
  reaches : P.blockFaults block = [] → P.Holds g s → ∀ next goal, (∀ v t, P.Holds g t → Q v t → P.Reaches g goal (next v) t) →
    P.Reaches g goal (blockSteps ⟨g, c, v⟩ next block) s

omit [Callable Callee] in
/-- Any run of entries of a declared array has its size, and cells of its width. -/
theorem Holds.storable (h : P.Holds g s) (d : Decl) (declared : d ∈ P.arrays) (i n : Nat) :
    Storable d.width (n * d.size.value { given := g }) (cellsAt (s d.name) i n) := .cellsAt (h.fits d declared)

omit [Callable Callee] in
theorem accepts_of_faults {call : Invocation} (h : P.callFaults call = []) : P.Accepts call := by
  unfold callFaults at h
  split at h
  · assumption
  · cases h

namespace Runs

theorem done (h : Q v s) : Runs P g c [] Q v s := ⟨fun _ holds _ _ k => k _ _ holds h⟩

/-- At any point, all arrays have their sizes and all tables their entries. -/
theorem holds (h : P.Holds g s → Runs P g c body Q v s) : Runs P g c body Q v s := ⟨fun ok holds => (h holds).reaches ok holds⟩

theorem mono (h : Runs P g c body R v s) (weaker : ∀ v t, P.Holds g t → R v t → Q v t) : Runs P g c body Q v s :=
  ⟨fun ok holds next goal k => h.reaches ok holds next goal fun v t holds r => k v t holds (weaker v t holds r)⟩

theorem faults_cons {first : Command Callee} (h : P.blockFaults (first :: rest) = []) :
    P.commandFaults first = [] ∧ P.blockFaults rest = [] := List.append_eq_nil_iff.1 h

private theorem faults_append : P.blockFaults (body ++ rest) = P.blockFaults body ++ P.blockFaults rest := by
  induction body with
  | nil => rfl
  | cons _ _ ih => simp only [List.cons_append, blockFaults, ih, List.append_assoc]

private theorem steps_append {next : Names → Steps} :
    blockSteps ⟨g, c, v⟩ next (body ++ rest) = blockSteps ⟨g, c, v⟩ (fun v => blockSteps ⟨g, c, v⟩ next rest) body := by
  induction body generalizing v with
  | nil => rfl
  | cons _ _ ih => simp only [List.cons_append, blockSteps, ih]

theorem append (h : Runs P g c body (Runs P g c rest Q) v s) : Runs P g c (body ++ rest) Q v s := by
  refine ⟨fun ok holds next goal k => ?_⟩
  rw [faults_append, List.append_eq_nil_iff] at ok
  rw [steps_append]
  exact h.reaches ok.1 holds _ goal fun _ _ holds r => r.reaches ok.2 holds next goal k

/-- Uses a lemma on a block. -/
theorem seq (first : Runs P g c body R v s) (next : ∀ v t, R v t → Runs P g c rest Q v t) : Runs P g c (body ++ rest) Q v s :=
  append (first.mono fun v t _ => next v t)

/-- The same for one command. -/
theorem step {command : Command Callee} (first : Runs P g c [command] R v s) (next : ∀ v t, R v t → Runs P g c rest Q v t) :
    Runs P g c (command :: rest) Q v s := seq first next

theorem comment {text : String} (next : Runs P g c rest Q v s) : Runs P g c (.comment text :: rest) Q v s :=
  ⟨fun ok => next.reaches (faults_cons ok).2⟩

theorem assign {name : String} {e : Public} (next : Runs P g c rest Q (v.set name (e.value ⟨g, c, v⟩)) s)
    (safe : e.Safe ⟨g, c, v⟩ := by program_safe) : Runs P g c (.assign name e :: rest) Q v s :=
  ⟨fun ok holds _ goal k => ⟨safe, next.reaches (faults_cons ok).2 holds _ goal k⟩⟩

theorem declassify {name : String} {src : Place} (value : Nat) (cell : src.cells ⟨g, c, v⟩ s = [(value : Int)]) (small : value < 2 ^ 32)
    (next : Runs P g c rest Q (v.set name value) s) (safe : src.InBounds ⟨g, c, v⟩ := by program_safe) :
    Runs P g c (.declassify name src :: rest) Q v s := by
  refine ⟨fun ok holds _ goal k => ?_⟩
  have ⟨allowed, ok⟩ := faults_cons ok
  rw [commandFaults] at allowed
  split at allowed
  next may => exact ⟨may.1, may.2, safe, value, small, cell, next.reaches ok holds _ goal k⟩
  cases allowed

/-- Each side goes on with what follows. To join them, use `step` first. -/
theorem branch {test : Test} {yes no : List (Command Callee)}
    (ifYes : test.holds ⟨g, c, v⟩ → Runs P g c yes (Runs P g c rest Q) v s)
    (ifNo : ¬test.holds ⟨g, c, v⟩ → Runs P g c no (Runs P g c rest Q) v s)
    (safe : test.Safe ⟨g, c, v⟩ := by program_safe) : Runs P g c (.branch test yes no :: rest) Q v s := by
  refine ⟨fun ok holds next goal k => ⟨safe, ?_⟩⟩
  have ⟨sides, ok⟩ := faults_cons ok
  have sides := List.append_eq_nil_iff.1 sides
  split
  next h => exact (ifYes h).reaches sides.1 holds _ goal fun _ _ holds r => r.reaches ok holds next goal k
  next h => exact (ifNo h).reaches sides.2 holds _ goal fun _ _ holds r => r.reaches ok holds next goal k

/-- A branch, after which `R` holds. -/
theorem join {test : Test} {yes no : List (Command Callee)} (R : Names → Store → Prop)
    (ifYes : test.holds ⟨g, c, v⟩ → Runs P g c yes R v s) (ifNo : ¬test.holds ⟨g, c, v⟩ → Runs P g c no R v s)
    (next : ∀ v t, R v t → Runs P g c rest Q v t) (safe : test.Safe ⟨g, c, v⟩ := by program_safe) :
    Runs P g c (.branch test yes no :: rest) Q v s :=
  branch (fun h => (ifYes h).mono fun v t _ => next v t) (fun h => (ifNo h).mono fun v t _ => next v t) safe

/-- A rising loop. `inv i` holds before round `i`. -/
theorem up {name : String} {count : Public} (n : Nat) (inv : Nat → Names → Store → Prop) (start : inv 0 v s)
    (round : ∀ i < n, ∀ v t, inv i v t → Runs P g (c.set name i) body (inv (i + 1)) v t)
    (next : ∀ v t, inv n v t → Runs P g c rest Q v t)
    (rounds : count.value ⟨g, c, v⟩ = n := by first | rfl | (program_simp <;> omega))
    (safe : count.Safe ⟨g, c, v⟩ := by program_safe) : Runs P g c (.loop name count false body :: rest) Q v s := by
  refine ⟨fun ok holds after goal k => ⟨safe, ?_⟩⟩
  have ⟨inner, ok⟩ := faults_cons ok
  simp only [rounds, Bool.false_eq_true, ↓reduceIte]
  suffices ∀ m ≤ n, ∀ after : Names → Steps, (∀ v t, P.Holds g t → inv m v t → P.Reaches g goal (after v) t) →
      P.Reaches g goal ((List.range m).foldr (fun i rest vars => blockSteps ⟨g, c.set name i, vars⟩ rest body) after v) s from
    this n (Nat.le_refl n) _ fun v t holds h => (next v t h).reaches ok holds after goal k
  intro m
  induction m with
  | zero => exact fun _ _ k => k v s holds start
  | succ m ih =>
    intro le after k
    rw [List.range_succ, List.foldr_append]
    exact ih (by omega) _ fun v t holds h => (round m le v t h).reaches inner holds after goal k

/-- A falling loop. `inv i` holds after the round in which the counter is `i`. -/
theorem down {name : String} {count : Public} (n : Nat) (inv : Nat → Names → Store → Prop) (start : inv n v s)
    (round : ∀ i < n, ∀ v t, inv (i + 1) v t → Runs P g (c.set name i) body (inv i) v t)
    (next : ∀ v t, inv 0 v t → Runs P g c rest Q v t)
    (rounds : count.value ⟨g, c, v⟩ = n := by first | rfl | (program_simp <;> omega))
    (safe : count.Safe ⟨g, c, v⟩ := by program_safe) : Runs P g c (.loop name count true body :: rest) Q v s := by
  refine ⟨fun ok holds after goal k => ⟨safe, ?_⟩⟩
  have ⟨inner, ok⟩ := faults_cons ok
  simp only [rounds, ↓reduceIte]
  suffices ∀ m ≤ n, ∀ v t, P.Holds g t → inv m v t → P.Reaches g goal ((List.range m).reverse.foldr
      (fun i rest vars => blockSteps ⟨g, c.set name i, vars⟩ rest body) (fun vars => blockSteps ⟨g, c, vars⟩ after rest) v) t from
    this n (Nat.le_refl n) v s holds start
  intro m
  induction m with
  | zero => exact fun _ v t holds h => (next v t h).reaches ok holds after goal k
  | succ m ih =>
    intro le v t holds h
    rw [List.range_succ, List.reverse_append]
    exact (round m le v t h).reaches inner holds _ goal (ih (by omega))

/-! ## Calls -/

omit [Callable Callee] in
private theorem invoke {call : Invocation} {next : Steps} {goal : Store → Prop} (allowed : P.Allows call) (matched : call.Matches)
    (placed : call.Placed) (pre : call.contract.pre (call.before s))
    (k : ∀ t r, P.Holds g t → s.update t call.scope call.written = t → call.contract.post (call.before s) (call.after t) r →
      (∀ p ∈ call.result, p.cells call.scope t = [r % 2 ^ 32]) → P.Reaches g goal next t) : P.Reaches g goal (.call call next) s :=
  ⟨allowed, matched, placed, pre, fun t holds ⟨frame, r, post, result⟩ => k t r holds (Store.update_eq frame) post result⟩

variable {callee : Callee} {args : List Arg}

/-- What the static check has found of a call may be assumed. -/
theorem accepted {result : Option Place}
    (h : P.Accepts ⟨noScope, interface callee, args, result⟩ → Runs P g c (.call callee args result :: rest) Q v s) :
    Runs P g c (.call callee args result :: rest) Q v s := ⟨fun ok => (h (accepts_of_faults (faults_cons ok).1)).reaches ok⟩

theorem callWith {result : Option Place}
    (pre : (Invocation.contract ⟨⟨g, c, v⟩, interface callee, args, result⟩).pre (valuesOf (args.map (·.before ⟨g, c, v⟩ s))))
    (next : ∀ t r, P.Holds g t → (Invocation.contract ⟨⟨g, c, v⟩, interface callee, args, result⟩).post
        (valuesOf (args.map (·.before ⟨g, c, v⟩ s))) (valuesOf (args.map (·.after ⟨g, c, v⟩ t))) r →
      (∀ p ∈ result, p.cells ⟨g, c, v⟩ t = [r % 2 ^ 32]) →
      Runs P g c rest Q v (s.update t ⟨g, c, v⟩ (args.flatMap (·.written) ++ result.toList)))
    (placed : Invocation.isFixed ⟨⟨g, c, v⟩, interface callee, args, result⟩ ∨ Invocation.Placed ⟨⟨g, c, v⟩, interface callee, args, result⟩)
    (matched : Invocation.isSized ⟨⟨g, c, v⟩, interface callee, args, result⟩ ∨ Invocation.Matches ⟨⟨g, c, v⟩, interface callee, args, result⟩) :
    Runs P g c (.call callee args result :: rest) Q v s := by
  refine accepted fun ⟨allowed, sized, fixed⟩ => ⟨fun ok _ after goal k => ?_⟩
  refine invoke allowed (matched.elim (fun h => Invocation.matches_of_isSized h (sized h).1) id)
    (placed.elim (fun h => Invocation.placed_of_isFixed h (fixed h) rfl) id) pre fun t r holds same post result => ?_
  have : Runs P g c rest Q v t := same ▸ next t r holds post result
  exact this.reaches (faults_cons ok).2 holds after goal k

/-- A call whose result, if there is one, is dropped. -/
theorem call
    (pre : ((interface callee).contract ((args.flatMap (·.numbers)).map (·.value ⟨g, c, v⟩))).pre (valuesOf (args.map (·.before ⟨g, c, v⟩ s))))
    (next : ∀ t r, P.Holds g t → ((interface callee).contract ((args.flatMap (·.numbers)).map (·.value ⟨g, c, v⟩))).post
        (valuesOf (args.map (·.before ⟨g, c, v⟩ s))) (valuesOf (args.map (·.after ⟨g, c, v⟩ t))) r →
      Runs P g c rest Q v (s.update t ⟨g, c, v⟩ (args.flatMap (·.written))))
    (placed : Invocation.isFixed ⟨⟨g, c, v⟩, interface callee, args, none⟩ ∨ Invocation.Placed ⟨⟨g, c, v⟩, interface callee, args, none⟩ := by
      program_safe [Callable.interface])
    (matched : Invocation.isSized ⟨⟨g, c, v⟩, interface callee, args, none⟩ ∨ Invocation.Matches ⟨⟨g, c, v⟩, interface callee, args, none⟩ := by
      program_safe [Callable.interface]) : Runs P g c (.call callee args :: rest) Q v s :=
  callWith pre (fun t r holds post _ => by simpa only [Option.toList_none, List.append_nil] using next t r holds post) placed matched

/-- A call whose result goes to a cell. -/
theorem ask {cell : Place}
    (pre : ((interface callee).contract ((args.flatMap (·.numbers)).map (·.value ⟨g, c, v⟩))).pre (valuesOf (args.map (·.before ⟨g, c, v⟩ s))))
    (next : ∀ t r, P.Holds g t → ((interface callee).contract ((args.flatMap (·.numbers)).map (·.value ⟨g, c, v⟩))).post
        (valuesOf (args.map (·.before ⟨g, c, v⟩ s))) (valuesOf (args.map (·.after ⟨g, c, v⟩ t))) r →
      cell.cells ⟨g, c, v⟩ t = [r % 2 ^ 32] → Runs P g c rest Q v (s.update t ⟨g, c, v⟩ (args.flatMap (·.written) ++ [cell])))
    (placed : Invocation.isFixed ⟨⟨g, c, v⟩, interface callee, args, cell⟩ ∨ Invocation.Placed ⟨⟨g, c, v⟩, interface callee, args, cell⟩ := by
      program_safe [Callable.interface])
    (matched : Invocation.isSized ⟨⟨g, c, v⟩, interface callee, args, cell⟩ ∨ Invocation.Matches ⟨⟨g, c, v⟩, interface callee, args, cell⟩ := by
      program_safe [Callable.interface]) : Runs P g c (.call callee args (some cell) :: rest) Q v s :=
  callWith pre (fun t r holds post result => next t r holds post (result _ rfl)) placed matched

theorem copy {dst src : Place}
    (next : ∀ t, P.Holds g t → dst.cells ⟨g, c, v⟩ t = src.cells ⟨g, c, v⟩ s → Runs P g c rest Q v (s.update t ⟨g, c, v⟩ [dst]))
    (placed : Invocation.isFixed ⟨⟨g, c, v⟩, copying 0 0, [.output dst, .input src], none⟩ ∨
      Invocation.Placed ⟨⟨g, c, v⟩, copying 0 0, [.output dst, .input src], none⟩ := by program_safe)
    (matched : (dst.isSized && src.isSized) ∨ dst.array.width = src.array.width ∧ dst.extent ⟨g, c, v⟩ = src.extent ⟨g, c, v⟩ := by program_safe) :
    Runs P g c (.copy dst src :: rest) Q v s := by
  refine ⟨fun ok _ after goal k => ?_⟩
  have ⟨allowed, sized, fixed⟩ := accepts_of_faults (faults_cons ok).1
  refine invoke allowed ?_ (placed.elim (fun h => Invocation.placed_of_isFixed h (fixed h) rfl) id) trivial fun t r holds same post _ => ?_
  · obtain h | h := matched
    · have all : (true && (dst.isSized && (src.isSized && true))) = true := by simpa using h
      exact Place.extent_of_isSized (Bool.and_eq_true_iff.1 h).1 ▸ Invocation.matches_of_isSized all (sized all).1
    · simp [Invocation.Matches, Invocation.contract, copying, Arg.Matches, h]
  · have : Runs P g c rest Q v t := same ▸ next t holds post
    exact this.reaches (faults_cons ok).2 holds after goal k

theorem fill {dst : Place} {e : Public}
    (next : ∀ t, P.Holds g t → dst.cells ⟨g, c, v⟩ t = List.replicate (dst.extent ⟨g, c, v⟩) (e.value ⟨g, c, v⟩ : Int) →
      Runs P g c rest Q v (s.update t ⟨g, c, v⟩ [dst]))
    (safe : dst.InBounds ⟨g, c, v⟩ ∧ e.Safe ⟨g, c, v⟩ ∧ e.value ⟨g, c, v⟩ < 256 ^ dst.array.width := by program_safe) :
    Runs P g c (.fill dst e :: rest) Q v s := by
  refine ⟨fun ok _ after goal k => ⟨safe.2.1, ?_⟩⟩
  refine invoke (accepts_of_faults (faults_cons ok).1).1 ?_ ?_ safe.2.2 fun t r holds same post _ => ?_
  · simp [Invocation.Matches, Invocation.contract, filling, Arg.Matches]
  · simp [Invocation.Placed, Invocation.places, Invocation.written, Arg.places, Arg.written, Arg.numbers, Arg.inputs, safe.1]
  · have : Runs P g c rest Q v t := same ▸ next t holds post
    exact this.reaches (faults_cons ok).2 holds after goal k

end Runs

/-! ## Whole programs -/

/-- What is left to prove of a program, beside the static check. -/
def Correct (P : Program Callee) (I : Interface) : Prop :=
  ∀ given : List Nat, given.length = P.numbers.length → (P.entry I given).Matches ∧ (P.entry I given).contract.returns = false ∧
    ∀ s, P.Holds given s → (P.entry I given).contract.pre ((P.entry I given).before s) → (∀ k, given.getD k 0 ≤ P.limits.getD k 0) ∧
      Runs P given (fun _ => 0) P.body
        (fun _ t => (P.entry I given).contract.post ((P.entry I given).before s) ((P.entry I given).after t) 0) (fun _ => 0) s

/-- For a program without public parameters. -/
theorem Correct.plain {I : Interface} (none : P.numbers = [])
    (signature : (I.contract []).params = P.params.map fun d => .buffer d.width (d.whole.extent noScope) d.access)
    (returns : (I.contract []).returns = false)
    (runs : ∀ s, P.Holds [] s → (I.contract []).pre (valuesOf (P.params.map (·.arg.before noScope s))) →
      Runs P [] (fun _ => 0) P.body (fun _ t => (I.contract []).post (valuesOf (P.params.map (·.arg.before noScope s)))
        (valuesOf (P.params.map (·.arg.after noScope t))) 0) (fun _ => 0) s) : P.Correct I := by
  intro given length
  obtain rfl : given = [] := List.eq_nil_of_length_eq_zero (by rw [length, none]; rfl)
  have args : (P.entry I []).args = P.params.map (·.arg) := by simp [entry, none]
  have contract : (P.entry I []).contract = I.contract [] := by
    rw [Invocation.contract, args, List.flatMap_eq_nil_iff.2]; · rfl
    simp only [List.forall_mem_map, Decl.arg]
    intro d _; split <;> rfl
  simp only [Invocation.Matches, Invocation.before, Invocation.after, contract, args, signature, List.map_map, List.zip_map',
    List.forall_mem_map, List.length_map]
  refine ⟨⟨trivial, fun d _ => ?_, nofun⟩, returns, fun s holds pre => ⟨fun _ => Nat.zero_le _, runs s holds pre⟩⟩
  unfold Decl.arg
  split <;> next h => exact congrArg _ h

theorem Correct.meets {I : Interface} (correct : P.Correct I) (checked : P.checkStatic I = .ok ()) : P.Meets I := by
  unfold checkStatic at checked
  split at checked; · contradiction
  next wellFormed =>
  split at checked; · contradiction
  next bounded =>
  split at checked <;> try contradiction
  next ok =>
  refine ⟨Classical.not_not.1 wellFormed, fun given length => ?_⟩
  have ⟨matched, returns, runs⟩ := correct given length
  refine ⟨matched, returns, fun s holds pre => ?_⟩
  have ⟨within, runs⟩ := runs s holds pre
  refine ⟨within, fun d mem => ?_, runs.reaches ok holds _ _ fun _ _ _ post => post⟩
  have ⟨sizeRises, lengthRises, sizeSafe, lengthSafe⟩ := Classical.not_not.1 bounded d mem
  have size := Public.rises_sound within sizeRises sizeSafe
  have length := Public.rises_sound within lengthRises lengthSafe
  exact ⟨size.1, length.1, Nat.mul_le_mul length.2 size.2⟩

end Limbsmith.Crypto.Program
