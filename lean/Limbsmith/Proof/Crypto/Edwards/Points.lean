import Limbsmith.Check.Crypto.Programs.Edwards
import Limbsmith.Proof.Crypto.Edwards.Formulas
import Limbsmith.Proof.Problem
import Limbsmith.Theory.Curves.Edwards25519
/-! Cells that stand for points of the group: what the formulas' functions do to them, and what the tables hold. -/
namespace Limbsmith.Crypto.Program.Edwards
open Lean.Grind Edwards25519
open Limbsmith.Edwards.Complete
attribute [local instance] Ring.intCast
variable {F : Layout} {cells : List Int} {P : Edwards25519.Point} {A B : C.Point}

def value (F : Layout) (cells : List Int) (j : Nat) : Int := F.value (coordinate F cells j)

/-- The cells are `count` valid elements, whose values meet `R`. -/
def Stands (F : Layout) (count : Nat) (cells : List Int) (R : List K → Prop) : Prop :=
  (∀ j < count, F.Valid (coordinate F cells j)) ∧ R (((List.range count).map (value F cells)).map Int.cast)

def IsPoint (F : Layout) (cells : List Int) (A : C.Point) : Prop := Stands F 4 cells A.IsCompleted
def IsAddend (F : Layout) (cells : List Int) (A : C.Point) : Prop := Stands F 4 cells A.IsAddend
def IsStored (F : Layout) (cells : List Int) (A : C.Point) : Prop := Stands F 3 cells A.IsStored

theorem holds_iff (modulus : F.prime = p) {x : List Int} {n : Int} : F.Holds x n ↔ F.Valid x ∧ (F.value x : K) = n := by
  rw [ring.cast_eq, ← modulus, Layout.Holds, Layout.value, Int.emod_emod]

theorem Has.stands (modulus : F.prime = p) {values : List Int} {R : List K → Prop} (h : Has F cells values)
    (meets : R (values.map Int.cast)) : Stands F values.length cells R := by
  refine ⟨fun j inside => (h j inside).1, cast (congrArg R (List.ext_getElem (by simp) fun j inside _ => ?_)) meets⟩
  rw [List.length_map] at inside
  simpa [value, inside] using ((holds_iff modulus).1 (h j inside)).2.symm

theorem IsPoint.coordinates (h : IsPoint F cells A) : (value F cells 1 : K) ≠ 0 ∧ (value F cells 2 : K) ≠ 0 ∧
    (value F cells 0 : K) = A.x * value F cells 2 ∧ (value F cells 3 : K) = A.y * value F cells 1 := by
  obtain ⟨f, g, hf, hg, same⟩ := h.2
  simp only [show List.range 4 = [0, 1, 2, 3] from rfl, List.map_cons, List.cons.injEq] at same
  obtain ⟨e, rfl, rfl, h, -⟩ := same
  exact ⟨hf, hg, e, h⟩

theorem Completed.isPoint (modulus : F.prime = p) (h : Completed F cells P) (is : Is P A) : IsPoint F cells A :=
  have ⟨f, g, hf, hg, has⟩ := h
  has.stands modulus ⟨f, g, mt ring.cast_eq_zero.1 hf, mt ring.cast_eq_zero.1 hg, by
    simp only [List.map_cons, List.map_nil, Ring.intCast_mul, is.1, is.2]⟩

theorem IsPoint.completed (modulus : F.prime = p) (h : IsPoint F cells A) (is : Is P A) : Completed F cells P := by
  obtain ⟨hf, hg, x, y⟩ := h.coordinates
  refine ⟨_, _, mt ring.cast_eq_zero.2 hf, mt ring.cast_eq_zero.2 hg, fun j inside => (holds_iff modulus).2 ⟨h.1 j inside, ?_⟩⟩
  match j, inside with
  | 0, _ => exact x.trans (by rw [← is.1, ← Ring.intCast_mul]; rfl)
  | 1, _ | 2, _ => rfl
  | 3, _ => exact y.trans (by rw [← is.2, ← Ring.intCast_mul]; rfl)

/-- Cells stand for one point only. -/
theorem IsPoint.is (modulus : F.prime = p) (h : IsPoint F cells A) (other : Completed F cells P) : Is P A := by
  obtain ⟨hf, hg, x, y⟩ := h.coordinates
  obtain ⟨f, g, -, -, has⟩ := other
  have same (j) (inside : j < 4) : (value F cells j : K) = _ := ((holds_iff modulus).1 (has j inside)).2
  rw [same 0 (by decide)] at x
  rw [same 3 (by decide)] at y
  rw [same 2 (by decide)] at x hg
  rw [same 1 (by decide)] at y hf
  simp only [List.getD_cons_zero, List.getD_cons_succ, Ring.intCast_mul, CommSemiring.mul_comm _ (f : K),
    CommSemiring.mul_comm _ (g : K)] at x y hf hg
  exact ⟨Limbsmith.Edwards.mul_left_cancel hg x, Limbsmith.Edwards.mul_left_cancel hf y⟩

/-! ## Formulas -/

/-- On these inputs, the function may be called, and its first output meets `R`. -/
def Gives (c : Contract) (x : Values) (R : List Int → Prop) : Prop := c.pre x ∧ ∀ y r, c.post x y r → R (y 0)

private theorem limbs_eq {x : Values} {slot : Formula.Slot} :
    Formula.Arrangement.limbs ⟨F, false⟩ 1 0 x slot = coordinate F (x slot.param) slot.index := by
  simp [Formula.Arrangement.limbs, Formula.Arrangement.cells, coordinate]

private def elementsOf (param count : Nat) : List Formula.Source := (List.range count).map fun j => .element ⟨param, count, j⟩

/-- The sources are valid, and have these values. -/
private def Reads (F : Layout) (x : Values) (sources : List Formula.Source) (values : List K) : Prop :=
  (∀ source ∈ sources, source.Valid (.scalar F) x) ∧ (sources.map (·.value (.scalar F) x 0)).map Int.cast = values

variable {x : Values}

private theorem Reads.append {a b : List Formula.Source} {u v : List K} (left : Reads F x a u) (right : Reads F x b v) :
    Reads F x (a ++ b) (u ++ v) :=
  ⟨List.forall_mem_append.2 ⟨left.1, right.1⟩, by rw [List.map_append, List.map_append, left.2, right.2]⟩

private theorem Stands.reads {count param : Nat} {R : List K → Prop} (h : Stands F count (x param) R) :
    Reads F x (elementsOf param count) (((List.range count).map (value F (x param))).map Int.cast) := by
  refine ⟨List.forall_mem_map.2 fun j mem lane one => ?_, ?_⟩
  · obtain rfl : lane = 0 := Nat.lt_one_iff.1 one
    exact (congrArg F.Valid limbs_eq).mpr (h.1 j (List.mem_range.1 mem))
  · rw [elementsOf, List.map_map (l := List.range count)]
    exact congrArg _ (List.map_congr_left fun j _ => congrArg F.value limbs_eq)

private theorem reads_condition {param : Nat} {negate : Bool} (bit : x param = [if negate then 1 else 0]) :
    Reads F x [.condition param] [if negate then 1 else 0] := by
  cases negate <;>
    simp [Reads, Formula.Source.Valid, Formula.Source.value, Formula.Storage.scalar, bit, Ring.intCast_zero, Ring.intCast_one]

private theorem gives (modulus : F.prime = p) {family : Formula.Family} {constants : List Int} {inputs : List K} {R : List K → Prop}
    {f : Formula} (bound : f = family (constants.map some)) (one : f.outputs.map (·.length) = [4])
    (reads : Reads F x f.sources inputs) (yields : ∃ r, family.Yields (constants.map Int.cast) inputs r ∧ R r) :
    Gives (f.contract (.scalar F)) x (Stands F 4 · R) := by
  obtain ⟨r, yields, meets⟩ := yields
  obtain ⟨o, outputs, four⟩ := List.map_eq_singleton_iff.1 one
  have results := yields (constants.map (·, true)) _ (by simp) reads.2
  have none : (constants.map (·, true)).filter (!·.2) = [] := by simp
  simp only [List.map_map (l := constants), Function.comp_def, ↓reduceIte, none, List.map_nil, List.append_nil, ← bound,
    Formula.results, outputs, List.map_cons, List.flatten_singleton] at results
  refine ⟨reads.1, fun y _ post => ?_⟩
  subst results
  refine cast (by rw [List.length_map, four]) (Has.stands (cells := y 0) modulus (fun j inside => ?_) meets)
  rw [List.length_map] at inside
  have := post 0 Nat.one_pos (⟨0, o.length, j⟩, o[j]) (by
    simp only [Formula.targets, outputs, List.zipIdx_cons, List.zipIdx_nil, List.flatMap_singleton]
    exact List.mem_map.2 ⟨(o[j], j), List.mem_zipIdx_iff_getElem?.2 (List.getElem?_eq_getElem inside), rfl⟩)
  simpa [Formula.Storage.scalar, limbs_eq, inside] using this

variable (modulus : F.prime = p) {negate : Bool}
include modulus

theorem doubling_gives (h : IsPoint F (x 1) A) : Gives (doubling.contract (.scalar F)) x (IsPoint F · (A + A)) :=
  gives modulus (constants := []) rfl rfl h.reads (double_yields h.2)

theorem caching_gives (h : IsPoint F (x 1) A) : Gives (caching.contract (.scalar F)) x (IsAddend F · A) :=
  gives modulus (constants := [d]) rfl rfl h.reads (addend_yields h.2)

theorem adding_gives (hA : IsPoint F (x 1) A) (hB : IsAddend F (x 2) B) (bit : x 3 = [if negate then 1 else 0]) :
    Gives (adding.contract (.scalar F)) x (IsPoint F · (A + if negate then -B else B)) :=
  gives modulus (constants := []) rfl rfl ((hA.reads.append hB.reads).append (reads_condition bit)) (add_yields hA.2 hB.2 negate)

theorem addingStored_gives (hA : IsPoint F (x 1) A) (hB : IsStored F (x 2) B) (bit : x 3 = [if negate then 1 else 0]) :
    Gives (addingStored.contract (.scalar F)) x (IsPoint F · (A + if negate then -B else B)) :=
  gives modulus (constants := []) rfl rfl ((hA.reads.append hB.reads).append (reads_condition bit)) (addStored_yields hA.2 hB.2 negate)

omit modulus

/-- The parameters of a sum whose second point has this many coordinates. -/
abbrev sumParams (F : Layout) (coordinates : Nat) : List Param :=
  [.buffer F.wordBytes (4 * F.limbs.length) .output, .buffer F.wordBytes (4 * F.limbs.length) .input,
    .buffer F.wordBytes (coordinates * F.limbs.length) .input, .word 32 true]

theorem adding_params : (adding.contract (.scalar F)).params = sumParams F 4 := rfl

theorem addingStored_params : (addingStored.contract (.scalar F)).params = sumParams F 3 := rfl

/-! ## Tables -/

private theorem encodeRows_has {rows entries : List (List Int)} (h : encodeRows F rows = .ok entries) {j : Nat} {values : List Int}
    (found : rows[j]? = some values) : ∃ entry, entries[j]? = some entry ∧ Has F entry values := by
  unfold encodeRows at h
  split at h <;> cases h
  next all => exact ⟨_, by rw [List.getElem?_map, found]; rfl, all values (List.mem_of_getElem? found)⟩

private theorem length_progression (step : Edwards25519.Point) : ∀ n P, (progression step n P).length = n
  | 0, _ => rfl
  | n + 1, _ => congrArg (· + 1) (length_progression step n _)

private theorem progression_is {step : Edwards25519.Point} (twice : Is step (A + A)) : ∀ (j n : Nat) {P} {k : Int}, j < n → Is P (k • A) →
    ∃ Q, (progression step n P)[j]? = some Q ∧ Is Q ((2 * j + k) • A)
  | 0, _ + 1, P, _, _, is => ⟨P, rfl, by simpa using is⟩
  | j + 1, n + 1, _, k, inside, is => by
    have next := is.add twice
    rw [show k • A + (A + A) = (k + (1 + 1)) • A by simp only [IntModule.add_zsmul, IntModule.one_zsmul]] at next
    rw [show 2 * ((j + 1 : Nat) : Int) + k = 2 * j + (k + (1 + 1)) by omega]
    exact progression_is twice j n (by omega) next

private theorem doubled_is : ∀ (n : Nat) {P} {A : C.Point}, Is P A → Is (doubled n P) ((2 ^ n : Int) • A)
  | 0, _, _, is => by rwa [Int.pow_zero, IntModule.one_zsmul]
  | n + 1, _, _, is => by
    rw [Int.pow_succ, IntModule.mul_zsmul, show (2 : Int) • _ = ((1 : Int) + 1) • _ from rfl, IntModule.add_zsmul, IntModule.one_zsmul]
    exact doubled_is n (is.add is)

private theorem rows_is {shift size j : Nat} (inside : j < size) : ∀ (i count : Nat) {P} {A : C.Point}, i < count → Is P A →
    ∃ Q, (rows shift size count P)[i * size + j]? = some Q ∧ Is Q ((2 * j + 1 : Int) • (2 ^ (shift * i) : Int) • A)
  | 0, _ + 1, _, A, _, is => by
    rw [rows, Nat.zero_mul, Nat.zero_add, List.getElem?_append_left (by rwa [length_progression]), Nat.mul_zero, Int.pow_zero,
      IntModule.one_zsmul]
    exact progression_is (is.add is) j size inside (by rwa [IntModule.one_zsmul])
  | i + 1, count + 1, _, _, below, is => by
    rw [rows, Nat.succ_mul, List.getElem?_append_right (by rw [length_progression]; omega), length_progression,
      show i * size + size + j - size = i * size + j by omega, Nat.mul_succ, Int.pow_add, IntModule.mul_zsmul]
    exact rows_is inside i count (by omega) (doubled_is shift is)

/-- What `multiples` gives. -/
def AreMultiples (F : Layout) (shift size count : Nat) (entries : List (List Int)) : Prop :=
  ∀ i < count, ∀ j < size, ∃ entry, entries[i * size + j]? = some entry ∧
    IsStored F entry ((2 * j + 1 : Int) • (2 ^ (shift * i) : Int) • G)

include modulus

theorem multiples_sound {shift size count : Nat} {entries : List (List Int)} (h : multiples F shift size count = .ok entries) :
    AreMultiples F shift size count entries := fun i below j inside => by
  obtain ⟨Q, found, is⟩ := rows_is (shift := shift) inside i count below base_is
  obtain ⟨entry, listed, has⟩ := encodeRows_has h (j := i * size + j) (values := stored Q) (by rw [List.getElem?_map, found]; rfl)
  have half := ring.cast_eq.2 (show 2 * (((p : Int) + 1) / 2) % p = 1 % p by decide)
  rw [Ring.intCast_mul, cast_ofNat, cast_ofNat] at half
  refine ⟨entry, listed, has.stands modulus ⟨_, half, ?_⟩⟩
  simp only [stored, Point.addend, List.map_cons, List.map_nil]
  generalize ((p : Int) + 1) / 2 = half
  push_casts
  rw [is.1, is.2, cast_d]

theorem completedPoints_sound {points : List Edwards25519.Point} {entries : List (List Int)} (h : completedPoints F points = .ok entries)
    (j : Nat) (found : points[j]? = some P) (is : Is P A) : ∃ entry, entries[j]? = some entry ∧ IsPoint F entry A :=
  have ⟨entry, listed, has⟩ := encodeRows_has h (j := j) (by rw [List.getElem?_map, found]; rfl)
  ⟨entry, listed, Completed.isPoint modulus ⟨1, 1, by decide, by decide, has⟩ is⟩

end Limbsmith.Crypto.Program.Edwards
