import Limbsmith.Check.Shipped.Source
import Limbsmith.Spec.CurveFormulas
/-! The steps of a source compute what its lines say, in any ring and for any binding of its constants. -/
namespace Limbsmith.Shipped
open Lean.Grind
attribute [local instance] Ring.intCast
variable {R : Type} [CommRing R]

def Expr.eval (values : List R) : Expr → R
  | .value index => values[index]?.getD 0
  | .const n => n
  | .add a b => a.eval values + b.eval values
  | .sub a b => a.eval values - b.eval values
  | .mul a b => a.eval values * b.eval values
  | .square a => a.eval values * a.eval values
  | .select cond a b => b.eval values + cond.eval values * (a.eval values - b.eval values)

def evalLines (values : List R) : List (String × Expr) → List R
  | [] => values
  | (_, e) :: rest => evalLines (values ++ [e.eval values]) rest

section
variable {xs : List Int} {steps : Steps} {numbers : List Nat} {values : List R} {number : Nat} {x : R}

private def run (xs : List Int) (steps : Steps) : List Int := Formula.run ⟨[], steps.map (·.2), []⟩ xs

private theorem run_push (step : String × Formula.Step) :
    run xs (steps ++ [step]) = run xs steps ++ [step.2.value ((run xs steps).getD · 0)] := by
  simp [run, Formula.run]

private theorem length_run (steps : Steps) : (run xs steps).length = xs.length + steps.length := by
  induction steps generalizing xs with
  | nil => rfl
  | cons _ _ ih => exact (ih (xs := xs ++ [_])).trans (by simp; omega)

/-- Value `number` exists, and stands for `x`. -/
private def Has (xs : List Int) (steps : Steps) (number : Nat) (x : R) : Prop :=
  ∃ n : Int, (run xs steps)[number]? = some n ∧ n = x

private theorem Has.value : Has xs steps number x → ((run xs steps).getD number 0 : Int) = x
  | ⟨_, found, same⟩ => by simpa [found]

/-- `next` keeps every value of `steps`, and its new one stands for `x`. -/
private structure Adds (xs : List Int) (steps : Steps) (next : Steps × Nat) (x : R) : Prop where
  keeps {number : Nat} {y : R} : Has xs steps number y → Has xs next.1 number y
  has : Has xs next.1 next.2 x

private theorem adds_push {name : String} {step : Formula.Step} (h : step.value ((run xs steps).getD · 0) = x) :
    Adds xs steps (push xs.length steps name step) x where
  keeps := fun ⟨n, found, same⟩ => ⟨n, by simp only [push, run_push]; grind, same⟩
  has := ⟨_, by simp [push, run_push, ← length_run], h⟩

private theorem Adds.trans {first second : Steps × Nat} {y : R} (h : Adds xs steps first x)
    (h' : Adds xs first.1 second y) : Adds xs steps second y := ⟨fun old => h'.keeps (h.keeps old), h'.has⟩

/-- The numbers are those of the values. -/
private structure Names (xs : List Int) (steps : Steps) (numbers : List Nat) (values : List R) : Prop where
  length : numbers.length = values.length
  has {i number : Nat} {x : R} : numbers[i]? = some number → values[i]? = some x → Has xs steps number x

private theorem Names.keep {next : Steps × Nat} (h : Names xs steps numbers values) (adds : Adds xs steps next x) :
    Names xs next.1 numbers values := ⟨h.length, fun a b => adds.keeps (h.has a b)⟩

private theorem Names.extend {next : Steps × Nat} (h : Names xs steps numbers values) (adds : Adds xs steps next x) :
    Names xs next.1 (numbers ++ [next.2]) (values ++ [x]) := by
  refine ⟨by simp [h.length], fun {i _ _} a b => ?_⟩
  simp only [List.getElem?_append, h.length] at a b
  split at a
  · exact (h.keep adds).has a (by rwa [if_pos ‹_›] at b)
  · have := adds.has
    grind

private theorem Expr.emit_adds (e : Expr) (name : String) (h : Names xs steps numbers values) :
    Adds xs steps (e.emit xs.length numbers steps name) (e.eval values) := by
  induction e generalizing steps name with
  | value i =>
    by_cases inside : i < numbers.length
    · have other := h.length ▸ inside
      simp only [emit, eval, List.getElem?_eq_getElem inside, List.getElem?_eq_getElem other]
      exact ⟨id, h.has (List.getElem?_eq_getElem inside) (List.getElem?_eq_getElem other)⟩
    · have outside := Nat.le_of_not_lt inside
      simp only [emit, eval, List.getElem?_eq_none outside, List.getElem?_eq_none (h.length ▸ outside)]
      exact adds_push Ring.intCast_zero
  | const n => exact adds_push rfl
  | square _ iha =>
    have a := iha "" h
    exact a.trans (adds_push (by simp only [Formula.Step.value, eval, Ring.intCast_mul, a.has.value]))
  | add _ _ iha ihb | sub _ _ iha ihb | mul _ _ iha ihb =>
    have a := iha "" h
    have b := ihb "" (h.keep a)
    refine (a.trans b).trans (adds_push ?_)
    simp only [Formula.Step.value, eval, Ring.intCast_add, Ring.intCast_sub, Ring.intCast_mul, (b.keeps a.has).value,
      b.has.value]
  | select _ _ _ ihc iha ihb =>
    have c := ihc "" h
    have a := iha "" (h.keep c)
    have b := ihb "" (h.keep (c.trans a))
    refine ((c.trans a).trans b).trans (adds_push ?_)
    simp only [Formula.Step.value, eval, Ring.intCast_add, Ring.intCast_sub, Ring.intCast_mul,
      (b.keeps (a.keeps c.has)).value, (b.keeps a.has).value, b.has.value]

private theorem emitLines_names (lines : List (String × Expr)) (h : Names xs steps numbers values) :
    let next := emitLines xs.length numbers steps lines
    Names xs next.1 next.2 (evalLines values lines) := by
  induction lines generalizing steps numbers values with
  | nil => exact h
  | cons line _ ih => exact ih (h.extend (line.2.emit_adds line.1 h))

private theorem has_input {n : Int} (found : xs[number]? = some n) (steps : Steps) : Has xs steps number (n : R) := by
  induction steps generalizing xs with
  | nil => exact ⟨n, found, rfl⟩
  | cons _ _ ih => exact ih (xs := xs ++ [_]) (by grind)

private theorem emitConstants_names (cs : List (Int × Bool)) {next : Nat} {names : List String}
    (h : Names xs steps numbers values) (left : xs.drop next = (cs.filter (!·.2)).map (·.1)) :
    let next := emitConstants xs.length numbers steps next names (cs.map fun c => if c.2 then some c.1 else none)
    Names xs next.1 next.2 (values ++ cs.map (Int.cast ·.1)) := by
  induction cs generalizing steps numbers values next names with
  | nil => simpa [emitConstants] using h
  | cons c cs ih =>
    rw [List.map_cons (f := fun c : Int × Bool => (c.1 : R)), List.append_cons]
    obtain ⟨n, _ | _⟩ := c
    · have found : xs[next]? = some n := List.head?_drop.symm.trans (congrArg List.head? left)
      exact ih (h.extend (next := (steps, next)) ⟨id, has_input found steps⟩) (by simpa using congrArg List.tail left)
    · exact ih (h.extend (adds_push rfl)) left

end

/-- The outputs' values, by the lines. -/
def Source.eval (s : Source) (constants inputs : List R) : List (Option R) :=
  (s.outputs.flatMap (·.2)).map ((evalLines (inputs ++ constants) s.lines)[·]?)

theorem Source.yields {s : Source} {constants inputs outputs : List R} (count : inputs.length = s.inputValues)
    (evaluates : s.eval constants inputs = outputs.map some) :
    Formula.Family.Yields s.bind constants inputs outputs := by
  rintro cs xs rfl rfl
  generalize all : xs ++ (cs.filter (!·.2)).map (·.1) = ys
  generalize bound : (cs.map fun (c, isBound) => if isBound then some c else none) = binding
  rw [List.length_map] at count
  have base : s.inputValues + binding.count none = ys.length := by
    simp [← all, ← bound, count, List.count_eq_countP, List.countP_eq_length_filter, List.filter_map]
    congr; funext ⟨_, isBound⟩; cases isBound <;> rfl
  have start : Names ys [] (List.range s.inputValues) (xs.map (Int.cast (R := R))) := by
    refine ⟨by simp [count], fun {i number _} a b => ?_⟩
    obtain ⟨n, found, rfl⟩ := Option.map_eq_some_iff.1 (List.getElem?_map .. ▸ b)
    exact has_input (by grind) []
  have names := emitLines_names s.lines
    (emitConstants_names cs (next := s.inputValues) (names := s.constants) start (by simp [← all, ← count]))
  rw [bound, ← base] at names
  change Names ys (s.emit binding).1 (s.emit binding).2 _ at names
  have : ((s.bind binding).results ys).flatten =
      (s.outputs.flatMap (·.2)).map fun i => (run ys (s.emit binding).1).getD ((s.emit binding).2.getD i 0) 0 := by
    simp only [Formula.results, bind, List.flatMap_def, List.map_flatten, List.map_map, Function.comp_def]
    rfl
  simp only [this]
  unfold eval at evaluates
  generalize s.outputs.flatMap (·.2) = indices at evaluates
  clear this
  induction indices generalizing outputs with
  | nil => simpa using evaluates.symm
  | cons i _ ih =>
    obtain _ | ⟨x, outputs⟩ := outputs <;> simp only [List.map_cons, List.cons.injEq, List.map_nil, reduceCtorEq] at evaluates
    have inside := names.length ▸ (List.getElem?_eq_some_iff.1 evaluates.1).1
    refine List.cons_eq_cons.2 ⟨(names.has (i := i) ?_ evaluates.1).value, ih evaluates.2⟩
    simp [inside]

section
variable (values : List R) (a b : Expr)

theorem Expr.eval_add : (a + b).eval values = a.eval values + b.eval values := rfl
theorem Expr.eval_sub : (a - b).eval values = a.eval values - b.eval values := rfl
theorem Expr.eval_mul : (a * b).eval values = a.eval values * b.eval values := rfl
theorem Expr.eval_ofNat (n : Nat) : (no_index (OfNat.ofNat n : Expr)).eval values = OfNat.ofNat n :=
  Ring.intCast_ofNat n

end

/-! Each line walks the list of values, so long strides save much of the time. -/

theorem append_eight {α : Type} (a b c d e f g h : α) (rest more : List α) :
    a :: b :: c :: d :: e :: f :: g :: h :: rest ++ more = a :: b :: c :: d :: e :: f :: g :: h :: (rest ++ more) := rfl

theorem getElem?_eight {α : Type} (a b c d e f g h : α) (rest : List α) (i : Nat) :
    (a :: b :: c :: d :: e :: f :: g :: h :: rest)[i + 8]? = rest[i]? := rfl

/-- Evaluates lines. Name the source, and any definitions to unfold. -/
macro "run_lines" "[" definitions:Lean.Parser.Tactic.simpLemma,* "]" : tactic => `(tactic|
  simp only [Source.eval, evalLines, Expr.eval.eq_1, Expr.eval.eq_6, Expr.eval.eq_7, Expr.eval_add, Expr.eval_sub,
    Expr.eval_mul, Expr.eval_ofNat, ↓append_eight, List.cons_append, List.nil_append, ↓getElem?_eight,
    List.getElem?_cons_zero, List.getElem?_cons_succ, List.flatMap_cons, List.flatMap_nil, List.map_cons, List.map_nil,
    Option.getD_some, List.cons.injEq, Option.some.injEq, and_true, true_and, $definitions,*])

/-- Proves `Yields` by comparing polynomials. -/
macro "by_lines" "[" definitions:Lean.Parser.Tactic.simpLemma,* "]" : tactic => `(tactic|
  (refine Source.yields rfl ?_; run_lines [$definitions,*] <;> and_intros <;> grobner))

end Limbsmith.Shipped
