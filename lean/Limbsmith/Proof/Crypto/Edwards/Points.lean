import Limbsmith.Check.Crypto.Programs.Edwards
import Limbsmith.Proof.Crypto.Edwards.Formulas
import Limbsmith.Proof.Problem
import Limbsmith.Theory.Curves.EdwardsIntegers
/-! Cells that stand for points of a group: what the formulas' functions do to them, and what the tables hold. -/
namespace Limbsmith.Crypto.Program.Edwards
open Lean.Grind
open Limbsmith.Edwards.Complete
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] {C : Limbsmith.Edwards.Complete K} {F : Layout} {cells : List Int} {P : Int × Int} {A B : C.Point}

def value (F : Layout) (cells : List Int) (j : Nat) : Int := F.value (coordinate F cells j)

/-- The cells are `count` valid elements, whose values meet `R`. -/
def Stands (F : Layout) (count : Nat) (cells : List Int) (R : List K → Prop) : Prop :=
  (∀ j < count, F.Valid (coordinate F cells j)) ∧ R (((List.range count).map (value F cells)).map Int.cast)

def IsPoint (F : Layout) (cells : List Int) (A : C.Point) : Prop := Stands F 4 cells A.IsCompleted

theorem holds_iff (field : IsIntegersModulo K F.prime) {x : List Int} {n : Int} : F.Holds x n ↔ F.Valid x ∧ (F.value x : K) = n := by
  rw [field.cast_eq, Layout.Holds, Layout.value, Int.emod_emod]

theorem Has.stands (field : IsIntegersModulo K F.prime) {values : List Int} {R : List K → Prop} (h : Has F cells values)
    (meets : R (values.map Int.cast)) : Stands F values.length cells R := by
  refine ⟨fun j inside => (h j inside).1, cast (congrArg R (List.ext_getElem (by simp) fun j inside _ => ?_)) meets⟩
  rw [List.length_map] at inside
  simpa [value, inside] using ((holds_iff field).1 (h j inside)).2.symm

theorem IsPoint.coordinates (h : IsPoint F cells A) : (value F cells 1 : K) ≠ 0 ∧ (value F cells 2 : K) ≠ 0 ∧
    (value F cells 0 : K) = A.x * value F cells 2 ∧ (value F cells 3 : K) = A.y * value F cells 1 := by
  obtain ⟨f, g, hf, hg, same⟩ := h.2
  simp only [show List.range 4 = [0, 1, 2, 3] from rfl, List.map_cons, List.cons.injEq] at same
  obtain ⟨e, rfl, rfl, h, -⟩ := same
  exact ⟨hf, hg, e, h⟩

/-! ## Formulas -/

/-- On these inputs, the function may be called, and its first output meets `R`. -/
def Gives (c : Contract) (x : Values) (R : List Int → Prop) : Prop := c.pre x ∧ ∀ y r, c.post x y r → R (y 0)

private theorem limbs_eq {x : Values} {slot : Formula.Slot} :
    Formula.Arrangement.limbs ⟨F, false⟩ 1 0 x slot = coordinate F (x slot.param) slot.index := by
  simp [Formula.Arrangement.limbs, Formula.Arrangement.cells, coordinate]

def elementsOf (param count : Nat) : List Formula.Source := (List.range count).map fun j => .element ⟨param, count, j⟩

/-- The sources are valid, and have these values. -/
def Reads (F : Layout) (x : Values) (sources : List Formula.Source) (values : List K) : Prop :=
  (∀ source ∈ sources, source.Valid (.scalar F) x) ∧ (sources.map (·.value (.scalar F) x 0)).map Int.cast = values

variable {x : Values}

theorem Reads.append {a b : List Formula.Source} {u v : List K} (left : Reads F x a u) (right : Reads F x b v) :
    Reads F x (a ++ b) (u ++ v) :=
  ⟨List.forall_mem_append.2 ⟨left.1, right.1⟩, by rw [List.map_append, List.map_append, left.2, right.2]⟩

theorem Stands.reads {count param : Nat} {R : List K → Prop} (h : Stands F count (x param) R) :
    Reads F x (elementsOf param count) (((List.range count).map (value F (x param))).map (Int.cast (R := K))) := by
  refine ⟨List.forall_mem_map.2 fun j mem lane one => ?_, ?_⟩
  · obtain rfl : lane = 0 := Nat.lt_one_iff.1 one
    exact (congrArg F.Valid limbs_eq).mpr (h.1 j (List.mem_range.1 mem))
  · rw [elementsOf, List.map_map (l := List.range count)]
    exact congrArg _ (List.map_congr_left fun j _ => congrArg F.value limbs_eq)

theorem reads_condition {param : Nat} {negate : Bool} (bit : x param = [if negate then 1 else 0]) :
    Reads F x [.condition param] [if negate then (1 : K) else 0] := by
  cases negate <;>
    simp [Reads, Formula.Source.Valid, Formula.Source.value, Formula.Storage.scalar, bit, Ring.intCast_zero, Ring.intCast_one]

theorem gives (field : IsIntegersModulo K F.prime) {family : Formula.Family} {constants : List Int} {inputs : List K} {R : List K → Prop}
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
  refine cast (by rw [List.length_map, four]) (Has.stands (cells := y 0) field (fun j inside => ?_) meets)
  rw [List.length_map] at inside
  have := post 0 Nat.one_pos (⟨0, o.length, j⟩, o[j]) (by
    simp only [Formula.targets, outputs, List.zipIdx_cons, List.zipIdx_nil, List.flatMap_singleton]
    exact List.mem_map.2 ⟨(o[j], j), List.mem_zipIdx_iff_getElem?.2 (List.getElem?_eq_getElem inside), rfl⟩)
  simpa [Formula.Storage.scalar, limbs_eq, inside] using this

/-! ## Tables -/

private theorem encodeRows_has {rows entries : List (List Int)} (h : encodeRows F rows = .ok entries) {j : Nat} {values : List Int}
    (found : rows[j]? = some values) : ∃ entry, entries[j]? = some entry ∧ Has F entry values := by
  unfold encodeRows at h
  split at h <;> cases h
  next all => exact ⟨_, by rw [List.getElem?_map, found]; rfl, all values (List.mem_of_getElem? found)⟩

variable {sum : Int × Int → Int × Int → Int × Int}

private theorem length_progression (step : Int × Int) : ∀ n P, (progression sum step n P).length = n
  | 0, _ => rfl
  | n + 1, _ => congrArg (· + 1) (length_progression step n _)

variable (adds : ∀ {P Q} {A B : C.Point}, Is P A → Is Q B → Is (sum P Q) (A + B))
include adds

private theorem progression_is {step : Int × Int} (twice : Is step (A + A)) : ∀ (j n : Nat) {P} {k : Int}, j < n → Is P (k • A) →
    ∃ Q, (progression sum step n P)[j]? = some Q ∧ Is Q ((2 * j + k) • A)
  | 0, _ + 1, P, _, _, is => ⟨P, rfl, by simpa using is⟩
  | j + 1, n + 1, _, k, inside, is => by
    have next := adds is twice
    rw [show k • A + (A + A) = (k + (1 + 1)) • A by simp only [IntModule.add_zsmul, IntModule.one_zsmul]] at next
    rw [show 2 * ((j + 1 : Nat) : Int) + k = 2 * j + (k + (1 + 1)) by omega]
    exact progression_is twice j n (by omega) next

private theorem doubled_is : ∀ (n : Nat) {P} {A : C.Point}, Is P A → Is (doubled sum n P) ((2 ^ n : Int) • A)
  | 0, _, _, is => by rwa [Int.pow_zero, IntModule.one_zsmul]
  | n + 1, _, _, is => by
    rw [Int.pow_succ, IntModule.mul_zsmul, show (2 : Int) • _ = ((1 : Int) + 1) • _ from rfl, IntModule.add_zsmul, IntModule.one_zsmul]
    exact doubled_is n (adds is is)

private theorem rows_is {shift size j : Nat} (inside : j < size) : ∀ (i count : Nat) {P} {A : C.Point}, i < count → Is P A →
    ∃ Q, (rows sum shift size count P)[i * size + j]? = some Q ∧ Is Q ((2 * j + 1 : Int) • (2 ^ (shift * i) : Int) • A)
  | 0, _ + 1, _, A, _, is => by
    rw [rows, Nat.zero_mul, Nat.zero_add, List.getElem?_append_left (by rwa [length_progression]), Nat.mul_zero, Int.pow_zero,
      IntModule.one_zsmul]
    exact progression_is adds (adds is is) j size inside (by rwa [IntModule.one_zsmul])
  | i + 1, count + 1, _, _, below, is => by
    rw [rows, Nat.succ_mul, List.getElem?_append_right (by rw [length_progression]; omega), length_progression,
      show i * size + size + j - size = i * size + j by omega, Nat.mul_succ, Int.pow_add, IntModule.mul_zsmul]
    exact rows_is inside i count (by omega) (doubled_is adds shift is)

/-- Row `i` of the entries has the first `size` odd multiples of `2^(shift·i)·B`. -/
def Lists (Entry : List Int → C.Point → Prop) (B : C.Point) (shift size count : Nat) (entries : List (List Int)) : Prop :=
  ∀ i < count, ∀ j < size, ∃ entry, entries[i * size + j]? = some entry ∧ Entry entry ((2 * j + 1 : Int) • (2 ^ (shift * i) : Int) • B)

theorem rows_sound {Entry : List Int → C.Point → Prop} {store : Int × Int → List Int} {shift size count : Nat} {entries : List (List Int)}
    (base : Is P B) (h : encodeRows F ((rows sum shift size count P).map store) = .ok entries)
    (stores : ∀ {Q A cells}, Is Q A → Has F cells (store Q) → Entry cells A) : Lists Entry B shift size count entries :=
  fun i below j inside => by
    obtain ⟨Q, found, is⟩ := rows_is adds (shift := shift) inside i count below base
    obtain ⟨entry, listed, has⟩ := encodeRows_has h (j := i * size + j) (values := store Q) (by rw [List.getElem?_map, found]; rfl)
    exact ⟨entry, listed, stores is has⟩

omit adds in
theorem completedPoints_sound (field : IsIntegersModulo K F.prime) {points : List (Int × Int)} {entries : List (List Int)}
    (h : completedPoints F points = .ok entries) (j : Nat) (found : points[j]? = some P) (is : Is P A) :
    ∃ entry, entries[j]? = some entry ∧ IsPoint F entry A :=
  have ⟨entry, listed, has⟩ := encodeRows_has h (j := j) (values := [P.1 * 1, 1, 1, P.2 * 1]) (by rw [List.getElem?_map, found]; rfl)
  ⟨entry, listed, has.stands field ⟨1, 1, Field.zero_ne_one.symm, Field.zero_ne_one.symm, by
    simp only [List.map_cons, List.map_nil, Ring.intCast_mul, Ring.intCast_one, is.1, is.2]⟩⟩

end Limbsmith.Crypto.Program.Edwards
