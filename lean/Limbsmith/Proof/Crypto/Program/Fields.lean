import Limbsmith.Proof.Crypto.Program.Rules
import Limbsmith.Spec.Crypto.Program.Callee
/-! Rules for calls of a field's arithmetic, and of formulas on one lane of its elements. -/
namespace Limbsmith.Crypto.Program
variable {Goal : Type} [Callable Goal] {P : Program (Callee Goal)} {g : List Nat} {c v : Names} {s t : Store} {σ : Scope}
  {Q : Names → Store → Prop} {rest : List (Command (Callee Goal))} {F : Layout} {args : List Arg}

/-- The values that a formula takes from an argument that has one element in each entry. -/
def Arg.operands (F : Layout) (σ : Scope) (s : Store) : Arg → List Int
  | .input p => (p.entries σ s).map F.value
  | .flag p => p.cells σ s
  | .number e => [(e.value σ : Nat)]
  | _ => []

def Arg.Usable (F : Layout) (σ : Scope) (s : Store) : Arg → Prop
  | .input p => ∀ x ∈ p.entries σ s, F.Valid x
  | .flag p => IsBit (p.cells σ s)
  | .number e => e.value σ ≤ 1
  | _ => True

/-- The elements that a formula gives to an argument. -/
def Arg.results (σ : Scope) (t : Store) : Arg → List (List Int)
  | .output p => p.entries σ t
  | _ => []

/-- Each element stands for its value. -/
def HoldEach (F : Layout) : List (List Int) → List Int → Prop
  | [], [] => True
  | x :: xs, n :: ns => F.Holds x n ∧ HoldEach F xs ns
  | _, _ => False

theorem HoldEach.values : ∀ {xs : List (List Int)} {ns : List Int}, HoldEach F xs ns →
    (∀ x ∈ xs, F.Valid x) ∧ xs.map F.value = ns.map (· % (F.prime : Int))
  | [], [], _ => ⟨nofun, rfl⟩
  | _ :: _, _ :: _, h => ⟨List.forall_mem_cons.2 ⟨h.1.1, h.2.values.1⟩, List.cons_eq_cons.2 ⟨h.1.2, h.2.values.2⟩⟩

private theorem HoldEach.append {ys : List (List Int)} {ms : List Int} (right : HoldEach F ys ms) :
    ∀ {xs : List (List Int)} {ns : List Int}, xs.length = ns.length →
      (∀ j (_ : j < xs.length) (_ : j < ns.length), F.Holds xs[j] ns[j]) → HoldEach F (xs ++ ys) (ns ++ ms)
  | [], [], _, _ => right
  | _ :: _, _ :: _, same, h => ⟨h 0 (by simp) (by simp),
    append right (by simpa using same) fun j a b => h (j + 1) (by simpa using a) (by simpa using b)⟩

/-- What the static check and the declarations tell of an argument. -/
private def Arg.Elements (F : Layout) (σ : Scope) (s : Store) (arg : Arg) : Prop :=
  ∀ p ∈ arg.inputs ++ arg.written, 0 < F.limbs.length ∧ p.array.size.value { given := σ.given } = F.limbs.length ∧
    ∀ j, (s p.array.name j).length = F.limbs.length

private def Matching (σ : Scope) : List Arg → List Param → Prop
  | [], [] => True
  | arg :: args, param :: params => arg.Matches σ param ∧ Matching σ args params
  | _, _ => False

private theorem matching : ∀ {args : List Arg} {params : List Param}, args.length = params.length →
    (∀ pair ∈ args.zip params, pair.1.Matches σ pair.2) → Matching σ args params
  | [], [], _, _ => trivial
  | _ :: _, _ :: _, same, h => have h := List.forall_mem_cons.1 h; ⟨h.1, matching (by simpa using same) h.2⟩

private theorem limbs_eq {x : Values} {p : Place} {param count j : Nat} (cells : x param = p.cells σ s)
    (lengths : ∀ j, (s p.array.name j).length = F.limbs.length) (inside : j < p.count.value σ) :
    Formula.Arrangement.limbs ⟨F, false⟩ 1 0 x ⟨param, count, j⟩ = s p.array.name (p.index.value σ + j) := by
  have entry := cellsAt_entry (i := p.index.value σ) lengths inside
  refine List.ext_getElem (by simp [Formula.Arrangement.limbs, Formula.Arrangement.cells, lengths]) fun k _ below => ?_
  have : k < F.limbs.length := lengths _ ▸ below
  have := congrArg (·[k]?.getD 0) entry
  simpa [Formula.Arrangement.limbs, Formula.Arrangement.cells, cells, Place.cells, List.getElem?_take, ‹k < F.limbs.length›,
    List.getElem?_eq_getElem below] using this

private theorem count_eq {p : Place} {count : Nat} (positive : 0 < F.limbs.length)
    (size : p.array.size.value { given := σ.given } = F.limbs.length) (same : 1 * count * F.limbs.length = p.extent σ) :
    count = p.count.value σ := by
  rw [Place.extent, size, Nat.one_mul] at same
  exact Nat.eq_of_mul_eq_mul_right positive same

private def sources (kinds : List Formula.Kind) (first : Nat) : List Formula.Source :=
  (kinds.zipIdx first).flatMap fun
    | (.elements count, param) => (List.range count).map fun index => .element ⟨param, count, index⟩
    | (.condition, param) => [.condition param]

private def inputParam (F : Layout) : Formula.Kind → Param
  | .elements count => .buffer F.wordBytes (1 * count * F.limbs.length) .input
  | .condition => .word 32 true

private def Agrees (x : Values) (first : Nat) (cells : List (List Int)) : Prop := ∀ i, x (first + i) = cells.getD i []

private theorem Agrees.tail {x : Values} {first : Nat} {a : List Int} {cells : List (List Int)} (h : Agrees x first (a :: cells)) :
    Agrees x (first + 1) cells := fun i => Nat.add_right_comm first i 1 ▸ h (i + 1)

private theorem inputs_sound {x : Values} : ∀ {kinds : List Formula.Kind} {args : List Arg} {first : Nat},
    Matching σ args (kinds.map (inputParam F)) → Agrees x first (args.map (·.before σ s)) →
    (∀ arg ∈ args, arg.Elements F σ s ∧ arg.Usable F σ s) → (∀ source ∈ sources kinds first, source.Valid (.scalar F) x) ∧
      (sources kinds first).map (·.value (.scalar F) x 0) = args.flatMap (·.operands F σ s)
  | [], [], _, _, _, _ => ⟨nofun, rfl⟩
  | kind :: kinds, arg :: args, first, ⟨matched, others⟩, agrees, all => by
    have ⟨⟨elements, usable⟩, all⟩ := List.forall_mem_cons.1 all
    have ⟨valid, values⟩ := inputs_sound others agrees.tail all
    have cells : x first = arg.before σ s := agrees 0
    rw [sources, List.zipIdx_cons, List.flatMap_cons, List.forall_mem_append, List.map_append, List.flatMap_cons, ← values]
    refine (fun h : _ ∧ _ => ⟨⟨h.1, valid⟩, congrArg (· ++ _) h.2⟩) ?_
    cases kind <;> cases arg <;> simp only [Arg.Matches, inputParam, reduceCtorEq, false_and, or_self, Param.buffer.injEq, and_false] at matched
    case elements.input count p =>
      have ⟨positive, size, lengths⟩ := elements p (List.mem_singleton_self p)
      obtain rfl := count_eq positive size matched.2.1
      simp only [List.forall_mem_map, List.map_map, Arg.operands, Place.entries, Arg.Usable] at usable ⊢
      refine ⟨fun j mem lane one => ?_, List.map_congr_left fun j mem => congrArg F.value (limbs_eq cells lengths (List.mem_range.1 mem))⟩
      obtain rfl : lane = 0 := Nat.lt_one_iff.1 one
      exact (congrArg F.Valid (limbs_eq cells lengths (List.mem_range.1 mem))).mpr (usable j mem)
    case condition.flag p =>
      obtain bit | bit := usable <;>
        simp [Formula.Source.Valid, Formula.Source.value, Formula.Storage.scalar, cells, Arg.before, Arg.operands, bit]
    case condition.number e =>
      have : e.value σ ≤ 1 := usable
      simp [Formula.Source.Valid, Formula.Source.value, Formula.Storage.scalar, cells, Arg.before, Arg.operands]
      omega

private theorem results_nil : ∀ {kinds : List Formula.Kind} {args : List Arg}, Matching σ args (kinds.map (inputParam F)) →
    args.flatMap (·.results σ t) = []
  | [], [], _ => rfl
  | kind :: _, arg :: _, ⟨matched, others⟩ => by
    rw [List.flatMap_cons, results_nil others]
    cases arg <;> try rfl
    cases kind <;> simp [Arg.Matches, inputParam] at matched

private theorem outputs_sound {x : Values} {kinds : List Formula.Kind} : ∀ {outputs : List (List Nat)} {args : List Arg} {first : Nat},
    Matching σ args (outputs.map (fun o => .buffer F.wordBytes (1 * o.length * F.limbs.length) .output) ++ kinds.map (inputParam F)) →
    Agrees x first (args.map (·.before σ s)) → (∀ arg ∈ args, arg.Elements F σ s ∧ arg.Usable F σ s) →
    ((∀ source ∈ sources kinds (first + outputs.length), source.Valid (.scalar F) x) ∧
      (sources kinds (first + outputs.length)).map (·.value (.scalar F) x 0) = args.flatMap (·.operands F σ s)) ∧
    ∀ (t : Store) (y : Values) (value : Nat → Int), Agrees y first (args.map (·.after σ t)) → (∀ arg ∈ args, arg.Elements F σ t) →
      (∀ o ∈ outputs.zipIdx first, ∀ n ∈ o.1.zipIdx, F.Holds (Formula.Arrangement.limbs ⟨F, false⟩ 1 0 y ⟨o.2, o.1.length, n.2⟩) (value n.1)) →
      HoldEach F (args.flatMap (·.results σ t)) (outputs.map (·.map value)).flatten
  | [], _, _, matched, agrees, all => ⟨inputs_sound matched agrees all, fun _ _ _ _ _ _ => by rw [results_nil matched]; trivial⟩
  | o :: outputs, arg :: args, first, ⟨matched, others⟩, agrees, all => by
    have ⟨inputs, results⟩ := outputs_sound others agrees.tail (List.forall_mem_cons.1 all).2
    cases arg <;> simp only [Arg.Matches, reduceCtorEq, false_and, or_self, Param.buffer.injEq, and_false] at matched
    rename Place => p
    refine ⟨by rwa [Nat.add_right_comm] at inputs, fun t y value agrees all holds => ?_⟩
    have ⟨elements, all⟩ := List.forall_mem_cons.1 all
    have ⟨positive, size, lengths⟩ := elements p (List.mem_singleton_self p)
    have count := count_eq positive size matched.2.1
    rw [List.zipIdx_cons, List.forall_mem_cons] at holds
    refine (results t y value agrees.tail all holds.2).append (by simp [Arg.results, Place.entries, count]) fun j _ inside => ?_
    rw [List.length_map] at inside
    have := holds.1 (o[j], j) (List.mem_zipIdx_iff_getElem?.2 (List.getElem?_eq_getElem inside))
    rw [limbs_eq (param := first) (agrees 0) lengths (count ▸ inside)] at this
    simpa [Arg.results, Place.entries] using this

namespace Runs

/-- The arguments have literal counts, and one element in each entry. The operands are those of the inputs and conditions in
order, and the results those of the outputs. `formula_simp` lists them. -/
theorem formula {f : Formula} (usable : ∀ arg ∈ args, arg.Usable F ⟨g, c, v⟩ s)
    (next : ∀ t, P.Holds g t →
      HoldEach F (args.flatMap (·.results ⟨g, c, v⟩ t)) (f.results (args.flatMap (·.operands F ⟨g, c, v⟩ s))).flatten →
      Runs P g c rest Q v (s.update t ⟨g, c, v⟩ (args.flatMap (·.written))))
    (placed : Invocation.isFixed ⟨⟨g, c, v⟩, copying 0 0, args, none⟩ ∨ Invocation.Placed ⟨⟨g, c, v⟩, copying 0 0, args, none⟩ := by program_safe)
    (sizes : (args.flatMap fun arg => arg.inputs ++ arg.written).map (·.array.size) =
      (args.flatMap fun arg => arg.inputs ++ arg.written).map fun _ => .lit F.limbs.length := by rfl)
    (matched : Invocation.isSized ⟨⟨g, c, v⟩, copying 0 0, args, none⟩ ∨
      Invocation.Matches ⟨⟨g, c, v⟩, interface (.formula (.scalar F) f : Callee Goal), args, none⟩ ∧ 0 < F.limbs.length := by exact .inl rfl) :
    Runs P g c (.call (.formula (.scalar F) f) args :: rest) Q v s := by
  refine accepted fun ⟨allowed, sized, _⟩ => holds fun before => ?_
  have same := matched.elim (fun h => Invocation.matches_of_isSized (I := interface (.formula (.scalar F) f : Callee Goal)) h (sized h).1) (·.1)
  have elements {t} (holds : P.Holds g t) (arg) (mem : arg ∈ args) : arg.Elements F ⟨g, c, v⟩ t := fun p inside => by
    have size := List.map_inj_left.1 sizes p (List.mem_flatMap.2 ⟨arg, mem, inside⟩)
    have placed : p ∈ Invocation.places ⟨noScope, interface (.formula (.scalar F) f : Callee Goal), args, none⟩ :=
      Invocation.mem_places mem (by cases arg <;> first | exact inside | cases inside)
    refine ⟨matched.elim (fun h => ?_) (·.2), by rw [size]; rfl, fun j => (holds.fits _ (allowed.1 p placed) j).1.trans (by rw [size]; rfl)⟩
    exact Nat.pos_of_mul_pos_left (a := p.count.value noScope) (by simpa only [Place.extent, size, Public.value] using (sized h).2 p placed)
  have params : (f.contract (.scalar F)).params =
      f.outputs.map (fun o => .buffer F.wordBytes (1 * o.length * F.limbs.length) .output) ++ f.inputs.map (inputParam F) :=
    congrArg _ (List.map_congr_left fun kind _ => by cases kind <;> rfl)
  have ⟨⟨valid, values⟩, results⟩ := outputs_sound (x := valuesOf (args.map (·.before ⟨g, c, v⟩ s))) (first := 0)
    (params ▸ matching same.1 same.2.1) (fun i => by rw [Nat.zero_add]; rfl) fun arg mem => ⟨elements before arg mem, usable arg mem⟩
  have listed : sources f.inputs (0 + f.outputs.length) = f.sources := by
    rw [Nat.zero_add]
    exact congrArg (List.flatMap · _) (funext fun ⟨kind, _⟩ => by cases kind <;> rfl)
  rw [listed] at valid values
  refine call valid (fun t _ holds post => next t holds ?_) (placed.imp id fun h => ⟨h.1, h.2.1, h.2.2.1, fun w a p b r c q d =>
    (h.2.2.2 w a p b r c q d).imp id fun h => ⟨decide_eq_true rfl, h.2⟩⟩) (.inr same)
  refine results t (valuesOf (args.map (·.after ⟨g, c, v⟩ t))) _ (fun i => by rw [Nat.zero_add]; rfl) (elements holds) fun o mem n inner => ?_
  rw [← values]
  exact post 0 Nat.one_pos (⟨o.2, o.1.length, n.2⟩, n.1) (List.mem_flatMap.2 ⟨o, mem, List.mem_map.2 ⟨n, inner, rfl⟩⟩)

variable {out a b : Place} {x y : Int}

theorem mul (left : F.Holds (a.cells ⟨g, c, v⟩ s) x) (right : F.Holds (b.cells ⟨g, c, v⟩ s) y)
    (next : ∀ t, F.Holds (out.cells ⟨g, c, v⟩ t) (x * y) → Runs P g c rest Q v (s.update t ⟨g, c, v⟩ [out]))
    (placed : Invocation.isFixed ⟨⟨g, c, v⟩, copying 0 0, [.output out, .input a, .input b], none⟩ ∨
      Invocation.Placed ⟨⟨g, c, v⟩, copying 0 0, [.output out, .input a, .input b], none⟩ := by program_safe)
    (sized : [out, a, b].all (·.isSized) := by rfl) :
    Runs P g c (.call (.operation F .mul) [.output out, .input a, .input b] :: rest) Q v s :=
  call ⟨left.1, right.1⟩ (fun t _ _ post => next t ⟨post.1, post.2.trans <| by
    show F.value (a.cells _ s) * F.value (b.cells _ s) % _ = _; rw [left.2, right.2, ← Int.mul_emod]⟩) placed (.inl sized)

theorem square (operand : F.Holds (a.cells ⟨g, c, v⟩ s) x)
    (next : ∀ t, F.Holds (out.cells ⟨g, c, v⟩ t) (x * x) → Runs P g c rest Q v (s.update t ⟨g, c, v⟩ [out]))
    (placed : Invocation.isFixed ⟨⟨g, c, v⟩, copying 0 0, [.output out, .input a], none⟩ ∨
      Invocation.Placed ⟨⟨g, c, v⟩, copying 0 0, [.output out, .input a], none⟩ := by program_safe)
    (sized : [out, a].all (·.isSized) := by rfl) : Runs P g c (.call (.operation F .square) [.output out, .input a] :: rest) Q v s :=
  call operand.1 (fun t _ _ post => next t ⟨post.1, post.2.trans <| by
    show F.value (a.cells _ s) * F.value (a.cells _ s) % _ = _; rw [operand.2, ← Int.mul_emod]⟩) placed (.inl sized)

theorem zero (next : ∀ t, F.Holds (out.cells ⟨g, c, v⟩ t) 0 → Runs P g c rest Q v (s.update t ⟨g, c, v⟩ [out]))
    (placed : Invocation.isFixed ⟨⟨g, c, v⟩, copying 0 0, [.output out], none⟩ ∨
      Invocation.Placed ⟨⟨g, c, v⟩, copying 0 0, [.output out], none⟩ := by program_safe)
    (sized : [out].all (·.isSized) := by rfl) : Runs P g c (.call (.operation F .zero) [.output out] :: rest) Q v s :=
  call trivial (fun t _ _ post => next t post) placed (.inl sized)

theorem one (next : ∀ t, F.Holds (out.cells ⟨g, c, v⟩ t) 1 → Runs P g c rest Q v (s.update t ⟨g, c, v⟩ [out]))
    (placed : Invocation.isFixed ⟨⟨g, c, v⟩, copying 0 0, [.output out], none⟩ ∨
      Invocation.Placed ⟨⟨g, c, v⟩, copying 0 0, [.output out], none⟩ := by program_safe)
    (sized : [out].all (·.isSized) := by rfl) : Runs P g c (.call (.operation F .one) [.output out] :: rest) Q v s :=
  call trivial (fun t _ _ post => next t post) placed (.inl sized)

end Runs

/-- `program_simp`, which also lists a formula's operands and results. -/
syntax "formula_simp" (" [" Lean.Parser.Tactic.simpLemma,* "]")? (Lean.Parser.Tactic.location)? : tactic

macro_rules
  | `(tactic| formula_simp $[[$extra,*]]? $[$location]?) =>
    `(tactic| program_simp [Arg.operands, Arg.Usable, Arg.results, $(extra.getD ⟨#[]⟩),*] $[$location]?)

end Limbsmith.Crypto.Program
