import Limbsmith.Proof.Primality
import Limbsmith.Proof.Routines.Fp2
import Limbsmith.Spec.Crypto.Edwards25519
import Limbsmith.Theory.Curves.EdwardsLadder
import Limbsmith.Theory.Curves.EdwardsMultiples
import Limbsmith.Theory.Curves.Rfc7748
/-! RFC 8032's curve is complete, so its integers stand for the points of a group; and RFC 7748's ladder on 9 finds
the multiples of its base point. -/
namespace Limbsmith.Crypto.Edwards25519
open Lean.Grind Edwards Rfc7748
attribute [local instance] Ring.intCast

private def certificate : List Primality.Step :=
  let q := 74058212732561358302231226437062788676166966415465897661863160754340907
  let r := 75445702479781427272750846543864801
  let s := 1919519569386763
  [⟨p, 0, ⟨427094198651976259540344842774561673889945192655078505504941250475370961481, 0⟩, [q]⟩,
    ⟨q, 0, ⟨25686082838651505011370039260590883329232637451457271664974363710626838, 0⟩, [r, 353]⟩,
    ⟨r, 0, ⟨66628784550627212900504873757094751, 0⟩, [s, 75707]⟩,
    ⟨s, 0, ⟨364629146236226, 0⟩, [2, 3, 7, 19, 47, 47, 127]⟩]

private theorem accepted {result : Except String Unit} (h : result.isOk) : result = .ok () := by
  cases result <;> first | rfl | cases h

theorem prime : IsPrime p := by
  have listed : p ∈ (Primality.checkSteps certificate).toOption.getD [] := by decide +kernel
  generalize shown : Primality.checkSteps certificate = result at listed
  cases result
  · cases listed
  · exact Primality.checkSteps_sound shown p listed

/-- The integers modulo `p`. -/
def K : Type := prime.exists_field.choose

noncomputable instance : Field K := prime.exists_field.choose_spec.choose

theorem ring : IsIntegersModulo K p := prime.exists_field.choose_spec.choose_spec

theorem cast_emod (a : Int) : ((a % p : Int) : K) = a := ring.cast_eq.2 (Int.emod_emod ..)

theorem cast_ofNat (n : Nat) : ((no_index (OfNat.ofNat n) : Int) : K) = OfNat.ofNat n := Ring.intCast_ofNat n

/-- Moves casts from the integers inward. -/
macro "push_casts" location:(Lean.Parser.Tactic.location)? : tactic => `(tactic|
  simp only [cast_emod, Ring.intCast_add, Ring.intCast_sub, Ring.intCast_neg, Ring.intCast_mul, Ring.intCast_pow,
    cast_ofNat] $[$location]?)

noncomputable def C : Complete K where
  d := d
  two := ring.ofNat_ne_zero 2 (by decide) (by decide)
  minusOne := by
    have := ring.isSquare_iff (a := -1) |>.1
      ⟨19681161376707505956807079304988542015446066515923890162744021073123829784752, by decide⟩
    rwa [Ring.intCast_neg, Ring.intCast_one] at this
  noRoot root h := (checkNonResidue_not_square (β := d) (accepted (by decide +kernel)) prime).2 (ring.isSquare_iff.2 ⟨root, h⟩)

theorem cast_d : ((d : Int) : K) = C.d := rfl

theorem cast_divide (a b : Int) : ((divide a b : Int) : K) = (a : K) / b := by rw [divide, cast_quotient ring prime (by decide)]

/-! ## Points -/

variable {P Q : Point} {A B : C.Point}

/-- The integers stand for this point. -/
def Is (P : Point) (A : C.Point) : Prop := (P.1 : K) = A.x ∧ (P.2 : K) = A.y

theorem OnCurve.is (h : OnCurve P) : ∃ A, Is P A := by
  have := ring.cast_eq.2 h
  push_casts at this
  exact ⟨⟨P.1, P.2, this⟩, rfl, rfl⟩

theorem Is.zero : Is (0, 1) 0 := ⟨Ring.intCast_zero, Ring.intCast_one⟩

theorem Is.neg (h : Is P A) : Is (-P.1, P.2) (-A) := ⟨(Ring.intCast_neg _).trans (congrArg _ h.1), h.2⟩

theorem Is.add (hP : Is P A) (hQ : Is Q B) : Is (add P Q) (A + B) := by
  simp only [Is, Edwards25519.add, cast_divide]
  push_casts
  rw [hP.1, hP.2, hQ.1, hQ.2]
  exact ⟨rfl, rfl⟩

theorem Is.multiple (h : Is P A) : ∀ n, Is (multiple P n) (C.group.pow A n)
  | 0 => .zero
  | n + 1 => (h.multiple n).add h

theorem Is.times (h : Is P A) (k : Int) : Is (times k P) (k • A) := by
  unfold Edwards25519.times
  split
  · have := h.neg.multiple k.natAbs
    rwa [← Complete.Point.natCast_zsmul, IntModule.zsmul_neg, ← IntModule.neg_zsmul, show -(k.natAbs : Int) = k by omega] at this
  · have := h.multiple k.natAbs
    rwa [← Complete.Point.natCast_zsmul, show (k.natAbs : Int) = k by omega] at this

private theorem base_onCurve : OnCurve base := by unfold OnCurve base; decide

noncomputable def G : C.Point := base_onCurve.is.choose

theorem base_is : Is base G := base_onCurve.is.choose_spec

/-! ## X25519 -/

private theorem G_hasU : G.HasU ((9 : Int) : K) 1 := by
  have y := ring.cast_eq.2 (show 5 * base.2 % p = 4 % p by decide)
  push_casts at y ⊢
  rw [base_is.2] at y
  exact ⟨5, ring.ofNat_ne_zero 5 (by decide) (by decide), by grobner, by grobner⟩

private theorem registers :
    C.group.Registers G (fun A r => A.HasU r.1 r.2) (double (curve25519.a24 : K)) (sum ((9 : Int) : K)) where
  squares h := by
    have same := ring.cast_eq.2 (show (1 + d) * (1 + curve25519.a24) % p = 1 % p by decide)
    push_casts at same
    exact h.double same
  multiplies {A _ _} first second := by
    refine first.add (fun h => absurd (ring.cast_eq_zero.1 h) (by decide)) second ?_
    show (A + -(A + G)).HasU _ _
    rw [AddCommGroup.neg_add, ← AddCommMonoid.add_assoc, AddCommGroup.add_neg_cancel, AddCommMonoid.zero_add]
    exact G_hasU
  symmetric := sum_comm _

private theorem zero_hasU : (0 : C.Point).HasU 1 0 := by
  refine ⟨2⁻¹, fun h => C.two (Field.inv_eq_zero_iff.1 h), ?_⟩
  have := Field.mul_inv_cancel C.two
  rw [Complete.Point.y_zero]
  generalize (2 : K)⁻¹ = half at *
  constructor <;> grobner

theorem ladder_emod (k : Nat) (u : Int) : curve25519.ladder k u % p = curve25519.ladder k u := by
  rw [Rfc7748.Curve.ladder, show curve25519.p = p from rfl, Int.emod_emod]

/-- The ladder's result is the image of `[k]B`, or 0 if that has none. -/
theorem cast_ladder {k : Nat} (small : k < 2 ^ 255) {x z : K} (image : ((k : Int) • G).HasU x z) :
    ((curve25519.ladder k 9 : Int) : K) = x / z := by
  have ⟨r, last, result⟩ := curve25519.ladder_pow (K := K) ring prime (by decide) registers zero_hasU G_hasU small
  rw [← Complete.Point.natCast_zsmul] at last
  have ratio {x z : K} {A : C.Point} : A.HasU x z → x / z = (1 + A.y) / (1 - A.y) := fun ⟨k, unit, hx, hz⟩ => by
    have := Field.mul_inv_cancel unit
    rw [hx, hz, Field.div_eq_mul_inv, Field.div_eq_mul_inv, Field.inv_mul]
    clear hx hz unit result last image small
    generalize k⁻¹ = l, (1 - A.y)⁻¹ = m at *
    grobner
  rw [result, ratio last, ratio image]

end Limbsmith.Crypto.Edwards25519
