import Limbsmith.Proof.Crypto.Edwards.Rules
import Limbsmith.Theory.Curves.Edwards25519
/-! The points, formulas and tables of edwards25519. -/
namespace Limbsmith.Crypto.Program.Edwards
open Lean.Grind Edwards25519
open Limbsmith.Edwards.Complete
attribute [local instance] Ring.intCast
variable {F : Layout} {cells : List Int} {P : Edwards25519.Point} {A B : C.Point} {x : Values}

def IsAddend (F : Layout) (cells : List Int) (A : C.Point) : Prop := Stands F 4 cells A.IsAddend
def IsStored (F : Layout) (cells : List Int) (A : C.Point) : Prop := Stands F 3 cells A.IsStored

theorem field_of (modulus : F.prime = p) : IsIntegersModulo K F.prime := modulus ▸ ring

theorem Completed.isPoint (modulus : F.prime = p) (h : Completed F cells P) (is : Is P A) : IsPoint F cells A :=
  have ⟨f, g, hf, hg, has⟩ := h
  has.stands (field_of modulus) ⟨f, g, mt ring.cast_eq_zero.1 hf, mt ring.cast_eq_zero.1 hg, by
    simp only [List.map_cons, List.map_nil, Ring.intCast_mul, is.1, is.2]⟩

theorem IsPoint.completed (modulus : F.prime = p) (h : IsPoint F cells A) (is : Is P A) : Completed F cells P := by
  obtain ⟨hf, hg, x, y⟩ := h.coordinates
  refine ⟨_, _, mt ring.cast_eq_zero.2 hf, mt ring.cast_eq_zero.2 hg, fun j inside => (holds_iff (field_of modulus)).2 ⟨h.1 j inside, ?_⟩⟩
  match j, inside with
  | 0, _ => exact x.trans (by rw [← is.1, ← Ring.intCast_mul]; rfl)
  | 1, _ | 2, _ => rfl
  | 3, _ => exact y.trans (by rw [← is.2, ← Ring.intCast_mul]; rfl)

/-- Cells stand for one point only. -/
theorem IsPoint.is (modulus : F.prime = p) (h : IsPoint F cells A) (other : Completed F cells P) : Is P A := by
  obtain ⟨hf, hg, x, y⟩ := h.coordinates
  obtain ⟨f, g, -, -, has⟩ := other
  have same (j) (inside : j < 4) : (value F cells j : K) = _ := ((holds_iff (field_of modulus)).1 (has j inside)).2
  rw [same 0 (by decide)] at x
  rw [same 3 (by decide)] at y
  rw [same 2 (by decide)] at x hg
  rw [same 1 (by decide)] at y hf
  simp only [List.getD_cons_zero, List.getD_cons_succ, Ring.intCast_mul, CommSemiring.mul_comm _ (f : K),
    CommSemiring.mul_comm _ (g : K)] at x y hf hg
  exact ⟨Limbsmith.Edwards.mul_left_cancel hg x, Limbsmith.Edwards.mul_left_cancel hf y⟩

/-! ## Formulas -/

variable (modulus : F.prime = p) {negate : Bool}
include modulus

theorem doubling_gives (h : IsPoint F (x 1) A) : Gives (doubling.contract (.scalar F)) x (IsPoint F · (A + A)) :=
  gives (field_of modulus) (constants := []) rfl rfl h.reads (double_yields rfl h.2)

theorem caching_gives (h : IsPoint F (x 1) A) : Gives (caching.contract (.scalar F)) x (IsAddend F · A) :=
  gives (field_of modulus) (constants := [d]) rfl rfl h.reads (addend_yields h.2)

theorem adding_gives (hA : IsPoint F (x 1) A) (hB : IsAddend F (x 2) B) (bit : x 3 = [if negate then 1 else 0]) :
    Gives (adding.contract (.scalar F)) x (IsPoint F · (A + if negate then -B else B)) :=
  gives (field_of modulus) (constants := []) rfl rfl ((hA.reads.append hB.reads).append (reads_condition bit))
    (add_yields rfl hA.2 hB.2 negate)

theorem addingStored_gives (hA : IsPoint F (x 1) A) (hB : IsStored F (x 2) B) (bit : x 3 = [if negate then 1 else 0]) :
    Gives (addingStored.contract (.scalar F)) x (IsPoint F · (A + if negate then -B else B)) :=
  gives (field_of modulus) (constants := []) rfl rfl ((hA.reads.append hB.reads).append (reads_condition bit))
    (addStored_yields rfl hA.2 hB.2 negate)

omit modulus

/-- The parameters of a sum whose second point has this many coordinates. -/
abbrev sumParams (F : Layout) (coordinates : Nat) : List Param :=
  [.buffer F.wordBytes (4 * F.limbs.length) .output, .buffer F.wordBytes (4 * F.limbs.length) .input,
    .buffer F.wordBytes (coordinates * F.limbs.length) .input, .word 32 true]

theorem adding_params : (adding.contract (.scalar F)).params = sumParams F 4 := rfl

theorem addingStored_params : (addingStored.contract (.scalar F)).params = sumParams F 3 := rfl

/-! ## Tables -/

/-- What `multiples` gives. -/
abbrev AreMultiples (F : Layout) := Lists (IsStored F) G

theorem multiples_sound (modulus : F.prime = p) {shift size count : Nat} {entries : List (List Int)}
    (h : multiples F shift size count = .ok entries) : AreMultiples F shift size count entries := by
  have half := ring.cast_eq.2 (show 2 * (((p : Int) + 1) / 2) % p = 1 % p by decide)
  rw [Ring.intCast_mul, cast_ofNat, cast_ofNat] at half
  refine rows_sound Is.add base_is h fun is has => has.stands (field_of modulus) ⟨_, half, ?_⟩
  simp only [stored, Point.addend, List.map_cons, List.map_nil]
  generalize ((p : Int) + 1) / 2 = half
  push_casts
  rw [is.1, is.2, cast_d]

end Limbsmith.Crypto.Program.Edwards
