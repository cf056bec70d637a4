import Limbsmith.Check.Crypto.Program.Notation
/-! The store after a call, as writes to the store before it, and the tactic that reads such a store. -/
namespace Limbsmith.Crypto.Program
variable {σ : Scope} {s t : Store} {f g : Nat → List Int} {i j m n : Nat} {name other : String}

/-! ## Public values -/

theorem Public.value_ofNat : (no_index (OfNat.ofNat n) : Public).value σ = OfNat.ofNat n := rfl
theorem Public.safe_ofNat : (no_index (OfNat.ofNat n) : Public).Safe σ = True := rfl
theorem Public.add_eq (a b : Public) : a + b = .op .add a b := rfl
theorem Public.sub_eq (a b : Public) : a - b = .op .sub a b := rfl
theorem Public.mul_eq (a b : Public) : a * b = .op .mul a b := rfl
theorem Public.div_eq (a b : Public) : a / b = .op .div a b := rfl
theorem Public.mod_eq (a b : Public) : a % b = .op .mod a b := rfl

/-! ## Runs of entries -/

/-- `g` on `n` entries from `i`, and `f` on the others. -/
def patch (f g : Nat → List Int) (i n : Nat) : Nat → List Int := fun j => if i ≤ j ∧ j < i + n then g j else f j

theorem patch_inside (h : i ≤ j ∧ j < i + n) : patch f g i n j = g j := if_pos h

theorem patch_outside (h : j < i ∨ i + n ≤ j) : patch f g i n j = f j := if_neg (by omega)

theorem cellsAt_zero : cellsAt f i 0 = [] := rfl

theorem cellsAt_one : cellsAt f i 1 = f i := by simp [cellsAt]

theorem cellsAt_succ : cellsAt f i (n + 1) = cellsAt f i n ++ f (i + n) := by simp [cellsAt, List.range_succ]

theorem cellsAt_add : cellsAt f i (m + n) = cellsAt f i m ++ cellsAt f (i + m) n := by
  induction n with
  | zero => simp [cellsAt_zero]
  | succ n ih => rw [← Nat.add_assoc, cellsAt_succ, cellsAt_succ, ih, List.append_assoc, Nat.add_assoc]

theorem cellsAt_congr (h : ∀ k < n, f (i + k) = g (j + k)) : cellsAt f i n = cellsAt g j n := by
  induction n with
  | zero => rfl
  | succ n ih => rw [cellsAt_succ, cellsAt_succ, ih fun k _ => h k (by omega), h n (by omega)]

theorem cellsAt_patch_inside (h : i ≤ j ∧ j + m ≤ i + n) : cellsAt (patch f g i n) j m = cellsAt g j m :=
  cellsAt_congr fun _ _ => patch_inside (by omega)

theorem cellsAt_patch_outside (h : j + m ≤ i ∨ i + n ≤ j) : cellsAt (patch f g i n) j m = cellsAt f j m :=
  cellsAt_congr fun _ _ => patch_outside (by omega)

theorem length_cellsAt {size : Nat} (sizes : ∀ j, (f j).length = size) : (cellsAt f i n).length = n * size := by
  induction n with
  | zero => simp [cellsAt_zero]
  | succ n ih => rw [cellsAt_succ, List.length_append, ih, sizes, Nat.succ_mul]

/-- Some of the entries in a run. -/
theorem cellsAt_slice {size : Nat} (sizes : ∀ j, (f j).length = size) (inside : j + m ≤ n) :
    ((cellsAt f i n).drop (j * size)).take (m * size) = cellsAt f (i + j) m := by
  obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le inside
  rw [Nat.add_assoc, cellsAt_add, List.drop_left' (length_cellsAt sizes), cellsAt_add, List.take_left' (length_cellsAt sizes)]

theorem cellsAt_entry {size : Nat} (sizes : ∀ j, (f j).length = size) (inside : j < n) :
    ((cellsAt f i n).drop (j * size)).take size = f (i + j) := by
  simpa [cellsAt_one] using cellsAt_slice (i := i) (m := 1) sizes inside

/-- An entry of one cell. -/
theorem entry_eq_getD (sizes : ∀ j, (f j).length = 1) (inside : j < n) : f (i + j) = [(cellsAt f i n).getD j 0] := by
  have h : j < (cellsAt f i n).length := by rw [length_cellsAt sizes]; omega
  rw [← cellsAt_entry sizes inside, Nat.mul_one, List.drop_eq_getElem_cons h, List.take_succ_cons, List.take_zero]
  simp [h]

theorem Storable.cellsAt {width size : Nat} (h : ∀ j, Storable width size (f j)) : Storable width (n * size) (cellsAt f i n) :=
  ⟨length_cellsAt fun j => (h j).1, fun x mem => have ⟨_, _, mem⟩ := List.mem_flatMap.1 mem; (h _).2 x mem⟩

/-! ## Stores -/

/-- `t` on some entries of one array, and `s` everywhere else. -/
def Store.set (s t : Store) (name : String) (i n : Nat) : Store := fun other =>
  if other = name then patch (s other) (t other) i n else s other

theorem Store.set_same : s.set t name i n name = patch (s name) (t name) i n := if_pos rfl

theorem Store.set_other (h : ¬other = name) : s.set t name i n other = s other := if_neg h

def Store.setAll (s t : Store) (i n : Nat) : List String → Store
  | [] => s
  | name :: rest => (s.set t name i n).setAll t i n rest

/-- `t` wherever a write to these places can reach, and `s` everywhere else. -/
def Store.update (s t : Store) (σ : Scope) : List Place → Store
  | [] => s
  | p :: rest => (s.setAll t (p.index.value σ) (p.count.value σ) (p.array.name :: p.array.shares)).update t σ rest

private theorem Store.setAll_eq {names : List String} :
    s.setAll t i n names name j = if name ∈ names ∧ i ≤ j ∧ j < i + n then t name j else s name j := by
  induction names generalizing s with
  | nil => simp [setAll]
  | cons first rest ih =>
    rw [setAll, ih]
    by_cases same : name = first <;> by_cases i ≤ j ∧ j < i + n <;> simp [set, patch, *]

theorem Store.update_eq {places : List Place} (frame : ∀ name j, ¬(∃ p ∈ places, p.array.Touches name ∧ p.index.value σ ≤ j ∧
    j < p.index.value σ + p.count.value σ) → t name j = s name j) : s.update t σ places = t := by
  induction places generalizing s with
  | nil => funext name j; exact (frame name j (by simp)).symm
  | cons p rest ih =>
    refine ih fun name j other => ?_
    rw [setAll_eq]
    split; · rfl
    next outside =>
      refine frame name j fun ⟨q, mem, touches, inside⟩ => ?_
      obtain rfl | mem := List.mem_cons.1 mem
      · exact outside ⟨List.mem_cons.2 touches, inside⟩
      · exact other ⟨q, mem, touches, inside⟩

theorem valuesOf_zero {x : List Int} {rest : List (List Int)} : valuesOf (x :: rest) 0 = x := rfl
theorem valuesOf_succ {x : List Int} {rest : List (List Int)} : valuesOf (x :: rest) (i + 1) = valuesOf rest i := rfl

/-- The entries of a place. -/
def Place.entries (σ : Scope) (s : Store) (p : Place) : List (List Int) :=
  (List.range (p.count.value σ)).map fun j => s p.array.name (p.index.value σ + j)

/-! ## Tactics

They have lemmas for each constructor in place of definitions by cases, and take lists apart before they look under a binder.
Otherwise `simp` would unfold such definitions on variables, and try in vain to rule their cases out. -/

theorem Arg.written_eq : (∀ p, (input p).written = []) ∧ (∀ p, (output p).written = [p]) ∧ (∀ p, (both p).written = [p]) ∧
    (∀ p, (flag p).written = []) ∧ ∀ e, (number e).written = [] := by and_intros <;> intro <;> rfl

theorem Arg.numbers_eq : (∀ p, (input p).numbers = []) ∧ (∀ p, (output p).numbers = []) ∧ (∀ p, (both p).numbers = []) ∧
    (∀ p, (flag p).numbers = []) ∧ ∀ e, (number e).numbers = [e] := by and_intros <;> intro <;> rfl

theorem Arg.inputs_eq : (∀ p, (input p).inputs = [p]) ∧ (∀ p, (output p).inputs = []) ∧ (∀ p, (both p).inputs = []) ∧
    (∀ p, (flag p).inputs = []) ∧ ∀ e, (number e).inputs = [] := by and_intros <;> intro <;> rfl

theorem Arg.places_eq : (∀ p, (input p).places = [p]) ∧ (∀ p, (output p).places = [p]) ∧ (∀ p, (both p).places = [p]) ∧
    (∀ p, (flag p).places = [p]) ∧ ∀ e, (number e).places = [] := by and_intros <;> intro <;> rfl

theorem Arg.before_eq : (∀ p, (input p).before σ s = p.cells σ s) ∧ (∀ p, (output p).before σ s = []) ∧
    (∀ p, (both p).before σ s = p.cells σ s) ∧ (∀ p, (flag p).before σ s = (p.cells σ s).map (· % 2 ^ 32)) ∧
    ∀ e, (number e).before σ s = [((e.value σ : Nat) : Int)] := by and_intros <;> intro <;> rfl

theorem Arg.after_eq : (∀ p, (input p).after σ s = []) ∧ (∀ p, (output p).after σ s = p.cells σ s) ∧
    (∀ p, (both p).after σ s = p.cells σ s) ∧ (∀ p, (flag p).after σ s = []) ∧ ∀ e, (number e).after σ s = [] := by
  and_intros <;> intro <;> rfl

theorem Public.safe_eq : (∀ n, (lit n).Safe σ) ∧ (∀ k, (given k).Safe σ) ∧ (∀ x, (counter x).Safe σ) ∧ (∀ x, (var x).Safe σ) ∧
    ∀ o a b, (op o a b).Safe σ ↔ a.Safe σ ∧ b.Safe σ ∧ o.Safe (a.value σ) (b.value σ) :=
  ⟨fun _ => trivial, fun _ => trivial, fun _ => trivial, fun _ => trivial, fun _ _ _ => .rfl⟩

/-- All of the list have the property. -/
def Each {α : Type} (property : α → Prop) : List α → Prop
  | [] => True
  | x :: rest => property x ∧ Each property rest

private theorem each_iff {α : Type} {property : α → Prop} {list : List α} : Each property list ↔ ∀ x ∈ list, property x := by
  induction list <;> simp [Each, *]

/-- No write meets a later one, or an input. -/
def Separate (σ : Scope) (inputs : List Place) : (written : List Place) → Prop
  | [] => True
  | p :: rest => Each (p.Apart σ) rest ∧ Each (p.Apart σ) inputs ∧ Separate σ inputs rest

/-- The usual call, which shares nothing. -/
theorem Invocation.placed_of {I : Interface} {args : List Arg}
    (h : Each (Place.InBounds σ) (args.flatMap Arg.places) ∧ Each (Public.Safe σ) (args.flatMap Arg.numbers) ∧
      Separate σ (args.flatMap Arg.inputs) (args.flatMap Arg.written)) : Placed ⟨σ, I, args, none⟩ := by
  have separate {inputs written : List Place} (h : Separate σ inputs written) :
      written.Pairwise (Place.Apart σ) ∧ ∀ p ∈ written, ∀ q ∈ inputs, p.Apart σ q := by
    induction written with
    | nil => exact ⟨.nil, nofun⟩
    | cons _ _ ih => exact ⟨.cons (each_iff.1 h.1) (ih h.2.2).1, List.forall_mem_cons.2 ⟨each_iff.1 h.2.1, (ih h.2.2).2⟩⟩
  simp only [Placed, places, written, Option.toList_none, List.append_nil]
  exact ⟨each_iff.1 h.1, each_iff.1 h.2.1, (separate h.2.2).1, fun _ hw p hp _ hr q hq => .inl <| (separate h.2.2).2
    p (List.mem_flatMap.2 ⟨_, List.fst_mem_of_mem_zipIdx hw, hp⟩) q (List.mem_flatMap.2 ⟨_, List.fst_mem_of_mem_zipIdx hr, hq⟩)⟩

/-- Proves a side condition of `program_simp`. Arithmetic cannot tell names apart, so it is not tried on them. -/
macro "program_side" : tactic => `(tactic| first
  | ((with_reducible refine (?_ : ¬@Eq String _ _))
     first | with_reducible assumption | simp only [String.reduceEq, not_false_eq_true] | skip)
  | with_reducible assumption
  | omega)

/-- Evaluates public values, arguments and reads of the store, with `omega` to tell entries apart. It leaves contracts and
arithmetic alone: name in brackets the contract, any array that is a `def`, and any hypotheses. -/
syntax "program_simp" (" [" Lean.Parser.Tactic.simpLemma,* "]")? (Lean.Parser.Tactic.location)? : tactic

macro_rules
  | `(tactic| program_simp $[[$extra,*]]? $[$location]?) => `(tactic|
    simp -failIfUnchanged (disch := program_side) only [
      Store.update, Store.setAll, Store.set_same, Store.set_other, patch_inside, patch_outside, cellsAt_patch_inside,
      cellsAt_patch_outside, cellsAt_one, Place.cells, Place.entries, Place.extent, Arg.before_eq, Arg.after_eq, Arg.written_eq,
      Arg.numbers_eq, ↓List.flatMap_cons, Invocation.before, Invocation.after, Invocation.contract, Invocation.written,
      valuesOf_zero, valuesOf_succ, entry, Decl.arg, Public.value, Public.value_ofNat, Public.add_eq, Public.sub_eq,
      Public.mul_eq, Public.div_eq, Public.mod_eq, Public.Op.apply, Names.set, Test.holds, ↓List.map_cons, List.map_cons,
      List.map_nil, List.flatMap_cons, List.flatMap_nil, List.cons_append, List.nil_append, List.append_nil,
      List.getD_cons_zero, List.getD_cons_succ, List.headD_cons, List.length_cons, List.length_nil, List.range_succ,
      List.range_zero, List.forall_mem_cons, List.not_mem_nil, Option.toList_some, Option.toList_none, String.reduceEq,
      Nat.reduceAdd, Nat.zero_add, Nat.add_zero, Nat.one_mul, Nat.mul_one, ↓reduceIte, decide_eq_true_eq, and_true, true_and,
      true_implies, false_implies, implies_true,
      $(extra.getD ⟨#[]⟩),*] $[$location]?)

/-- Shows that public arithmetic does not overflow, and that places are in bounds, apart and of the right sizes. -/
syntax "program_safe" (" [" Lean.Parser.Tactic.simpLemma,* "]")? : tactic

macro_rules
  | `(tactic| program_safe $[[$extra,*]]?) => `(tactic| first
    | exact trivial
    | exact Or.inl rfl
    | ((with_reducible first | refine Or.inr (Invocation.placed_of ?_) | refine Invocation.placed_of ?_)
       simp only [↓List.flatMap_cons, ↓List.flatMap_nil, Arg.places_eq, Arg.numbers_eq, Arg.inputs_eq, Arg.written_eq,
         List.cons_append, List.nil_append, Each, Separate, Place.InBounds, Place.Apart, Decl.Touches, Public.safe_eq,
         Public.safe_ofNat, Public.Op.Safe, Public.value, Public.value_ofNat, Public.add_eq, Public.sub_eq, Public.mul_eq,
         Public.div_eq, Public.mod_eq, Public.Op.apply, Names.set, List.getD_cons_zero, List.getD_cons_succ, String.reduceEq,
         List.not_mem_nil, ↓reduceIte, Nat.zero_add, Nat.le_refl, or_false, false_implies, true_implies, and_true, true_and,
         $(extra.getD ⟨#[]⟩),*] <;> omega)
    | ((try refine Or.inr ?_)
       simp [Invocation.Placed, Invocation.Matches, Invocation.places, Invocation.written, Invocation.contract, Arg.places_eq,
         Arg.written_eq, Arg.inputs_eq, Arg.numbers_eq, Arg.Matches, Place.InBounds, Place.Apart, Place.extent, Decl.Touches,
         Test.Safe, Public.safe_eq, Public.safe_ofNat, Public.Op.Safe, Public.value, Public.value_ofNat, Public.add_eq,
         Public.sub_eq, Public.mul_eq, Public.div_eq, Public.mod_eq, Public.Op.apply, Names.set, copying, filling, entry,
         Decl.arg, List.range_succ, -forall_const, $(extra.getD ⟨#[]⟩),*] <;> omega))

end Limbsmith.Crypto.Program
