import Limbsmith.Check.Crypto.Edwards.Curve448
import Limbsmith.Proof.Primality
import Limbsmith.Proof.Routines.Fp2
import Limbsmith.Theory.Curves.EdwardsLadder
import Limbsmith.Theory.Curves.EdwardsMultiples
import Limbsmith.Theory.Curves.Rfc7748
/-! Pairs of integers that stand for the points of a complete Edwards curve, and RFC 7748's ladder on such a curve. -/
namespace Limbsmith.Crypto
open Lean.Grind Edwards Rfc7748
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] {C : Complete K} {p : Nat} {P Q : Int × Int} {A B : C.Point}

theorem prime_of_steps (steps : List Primality.Step) (listed : p ∈ (Primality.checkSteps steps).toOption.getD []) : IsPrime p := by
  generalize shown : Primality.checkSteps steps = result at listed
  cases result
  · cases listed
  · exact Primality.checkSteps_sound shown p listed

theorem no_root (ring : IsIntegersModulo K p) (prime : IsPrime p) {d : Int} (checked : (checkNonResidue p d).isOk) (root : K) :
    root * root ≠ d := fun h => by
  refine (checkNonResidue_not_square (β := d) ?_ prime).2 (ring.isSquare_iff.2 ⟨root, h⟩)
  generalize checkNonResidue p d = result at checked
  cases result <;> first | rfl | cases checked

theorem cast_ofNat (n : Nat) : ((no_index (OfNat.ofNat n) : Int) : K) = OfNat.ofNat n := Ring.intCast_ofNat n

/-- Moves casts from the integers inward. -/
macro "push_casts" location:(Lean.Parser.Tactic.location)? : tactic => `(tactic|
  simp only [Ring.intCast_add, Ring.intCast_sub, Ring.intCast_neg, Ring.intCast_mul, Ring.intCast_pow, cast_ofNat] $[$location]?)

/-- The integers stand for this point. -/
def Is (P : Int × Int) (A : C.Point) : Prop := (P.1 : K) = A.x ∧ (P.2 : K) = A.y

theorem Is.zero : Is (0, 1) (0 : C.Point) := ⟨Ring.intCast_zero, Ring.intCast_one⟩

theorem Is.neg (h : Is P A) : Is (-P.1, P.2) (-A) := ⟨(Ring.intCast_neg _).trans (congrArg _ h.1), h.2⟩

theorem Is.sum (ring : IsIntegersModulo K p) (prime : IsPrime p) (odd : 2 < p) {a d : Int} (ha : (a : K) = C.a) (hd : (d : K) = C.d)
    (hP : Is P A) (hQ : Is Q B) : Is (edwardsSum p a d P Q) (A + B) := by
  simp only [Is, edwardsSum, cast_quotient ring prime odd]
  push_casts
  rw [hP.1, hP.2, hQ.1, hQ.2, ha, hd]
  exact ⟨rfl, rfl⟩

/-! ## The ladder -/

/-- The curve is birationally equivalent to the ladder's, by `u = sign·(1 + y) / (1 - y)`. -/
def Equivalent (C : Complete K) (a24 sign : K) : Prop :=
  sign = 1 ∧ (C.a - C.d) * (1 + a24) = C.a ∨ sign = -1 ∧ (C.a - C.d) * (1 + (-1 - a24)) = C.a

private theorem scale {x z x' z' : K} (c : K) (unit : c * c = 1) (h : A.HasU x z) (hx : x' = c * x) (hz : z' = c * z) : A.HasU x' z' :=
  have ⟨k, nonzero, top, bottom⟩ := h
  ⟨c * k, Limbsmith.Curve.mul_ne_zero (fun h => Field.zero_ne_one (by rw [← unit, h, Semiring.mul_zero])) nonzero,
    by rw [hx, top, Semiring.mul_assoc], by rw [hz, bottom, Semiring.mul_assoc]⟩

variable {a24 sign u : K}

private theorem Equivalent.square (h : Equivalent C a24 sign) : sign * sign = 1 := by
  obtain ⟨rfl, -⟩ | ⟨rfl, -⟩ := h <;> grobner

private theorem registers (equivalent : Equivalent C a24 sign) (unit : u ≠ 0) (base : B.HasU (sign * u) 1) :
    C.group.Registers B (fun A r => A.HasU (sign * r.1) r.2) (double a24) (sum u) where
  squares h := by
    have square := equivalent.square
    clear unit base
    obtain ⟨is, same⟩ | ⟨is, same⟩ := equivalent <;> refine scale sign square (h.double same) ?_ ?_ <;>
      clear h same square <;> subst is <;> simp only [double] <;> grobner
  multiplies {A _ _} first second := by
    have difference : (A + -(A + B)).HasU (sign * u) 1 := by
      rwa [AddCommGroup.neg_add, ← AddCommMonoid.add_assoc, AddCommGroup.add_neg_cancel, AddCommMonoid.zero_add]
    have square := equivalent.square
    refine scale sign square (first.add (fun h => unit (by clear unit; grobner)) second difference) ?_ ?_ <;>
      clear first second difference base unit square <;> obtain ⟨rfl, -⟩ | ⟨rfl, -⟩ := equivalent <;> simp only [sum] <;> grobner
  symmetric := sum_comm _

private theorem zero_hasU : (0 : C.Point).HasU (sign * 1) 0 ∨ sign = 0 := by
  refine (Classical.em (sign = 0)).symm.imp_left fun unit =>
    ⟨sign * 2⁻¹, Limbsmith.Curve.mul_ne_zero unit fun h => C.two (Field.inv_eq_zero_iff.1 h), ?_⟩
  have := Field.mul_inv_cancel C.two
  rw [Complete.Point.y_zero]
  clear unit
  generalize (2 : K)⁻¹ = half at *
  constructor <;> grobner

private theorem ratio {x z : K} (square : sign * sign = 1) : A.HasU (sign * x) z → x / z = sign * ((1 + A.y) / (1 - A.y)) :=
  fun ⟨k, unit, hx, hz⟩ => by
    have := Field.mul_inv_cancel unit
    rw [hz, Field.div_eq_mul_inv, Field.div_eq_mul_inv, Field.inv_mul]
    clear hz unit
    generalize k⁻¹ = l, (1 - A.y)⁻¹ = m at *
    grobner

/-- From the image of `B`, the ladder's result is the image of `[k]B`, or 0 if that has none. -/
theorem Equivalent.ladder {R : Rfc7748.Curve} (equivalent : Equivalent C (R.a24 : K) sign) (ring : IsIntegersModulo K R.p)
    (prime : IsPrime R.p) (odd : 2 < R.p) {u : Int} (unit : (u : K) ≠ 0) (base : B.HasU (sign * u) 1) {k : Nat}
    (small : k < 2 ^ R.bits) {x z : K} (image : ((k : Int) • B).HasU (sign * x) z) : (R.ladder k u : K) = x / z := by
  have square := equivalent.square
  have ⟨r, last, result⟩ := R.ladder_pow ring prime odd (registers equivalent unit base)
    (zero_hasU.resolve_right fun h => Field.zero_ne_one (by rw [← square, h, Semiring.mul_zero])) base small
  rw [← Complete.Point.natCast_zsmul] at last
  rw [result, ratio square last, ratio square image]

end Limbsmith.Crypto
