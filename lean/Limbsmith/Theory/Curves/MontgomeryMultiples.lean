import Limbsmith.Theory.Curves.Group
import Limbsmith.Theory.Curves.Ladder
import Limbsmith.Theory.Curves.Rfc7748
/-! RFC 7748's ladder finds the `u` of a multiple, on its Montgomery curve or any twist, if addition there is associative. -/
namespace Limbsmith.Crypto.Rfc7748
open Lean.Grind
open Limbsmith.Curve (montgomery Laws Point)
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] [DecidableEq K] {a24 A B u v : K}

private theorem registers (L : Laws (montgomery (4 * a24 + 2) B)) (smooth : (4 * a24 + 2) ^ 2 ≠ 4)
    (on : (montgomery (4 * a24 + 2) B).Contains (.affine u v)) (nonzero : u ≠ 0) :
    L.group.Registers ⟨_, on⟩ (fun P r => P.1.HasX r.1 r.2) (double a24) (sum u) where
  squares {P r} h := by
    rw [show double a24 r = Curve.Ladder.double (4 * a24 + 2) r.1 r.2 by
      clear h P nonzero on smooth L; simp only [double, Curve.Ladder.double]; congr 1 <;> grobner]
    exact Curve.Ladder.double_correct L.two L.unit smooth P.2 h
  multiplies {P r s} first second := by
    rw [show sum u r s = Curve.Ladder.sum u r.1 r.2 s.1 s.2 by
      clear first second P nonzero on smooth L; simp only [sum, Curve.Ladder.sum]; congr 1 <;> grobner]
    exact Curve.Ladder.sum_correct L.two L.unit P.2 (P.2.add L.two L.unit on) first second (L.add_sub_cancel P.2 on) nonzero
  symmetric := sum_comm u

omit [DecidableEq K] in
/-- From `u = 0`, the sums are wrong. But each fraction has a 0 above or below, so its value is 0. -/
private theorem degenerate {α : Type} (M : Monoid α) (a : α) : M.Registers a (fun _ r => r.1 * r.2 = 0) (double a24) (sum 0) where
  squares h := by simp only [double]; grobner
  multiplies _ _ := by simp only [sum, Semiring.zero_mul, Semiring.mul_zero]
  symmetric := sum_comm 0

/-- The point with `u = 0` has the order 2. -/
private theorem multiple_origin (unit : B ≠ 0) (on : (montgomery A B).Contains (.affine 0 v)) (k : Nat) :
    (montgomery A B).multiple (.affine 0 v) k = .infinity ∨ (montgomery A B).multiple (.affine 0 v) k = .affine 0 v := by
  obtain rfl : v = 0 := Field.of_pow_eq_zero v 2 <| (Field.of_mul_eq_zero (a := B) (by
    simp only [Limbsmith.Curve.Contains, montgomery] at on; clear unit; grobner)).resolve_left unit
  induction k with
  | zero => exact .inl rfl
  | succ k ih =>
    obtain h | h := ih <;> rw [Limbsmith.Curve.multiple, h]
    · exact .inr rfl
    · exact .inl (if_pos ⟨rfl, AddCommGroup.neg_zero.symm⟩)

theorem Curve.ladder_multiple {C : Curve} (ring : IsIntegersModulo K C.p) (prime : IsPrime C.p) (odd : 2 < C.p)
    (smooth : (4 * C.a24 + 2) ^ 2 % C.p ≠ 4 % (C.p : Int)) (L : Laws (montgomery (4 * C.a24 + 2 : K) B)) {u : Int}
    (on : (montgomery (4 * C.a24 + 2 : K) B).Contains (.affine u v)) {k : Nat} (small : k < 2 ^ C.bits) :
    let Q := (montgomery (4 * C.a24 + 2 : K) B).multiple (.affine u v) k
    Q = .infinity ∧ (C.ladder k u : K) = 0 ∨ ∃ w, Q = .affine (C.ladder k u) w := by
  have byZero (x : K) : x / 0 = 0 := by rw [Field.div_eq_mul_inv, Field.inv_zero, Semiring.mul_zero]
  by_cases zero : (u : K) = 0
  · have R := degenerate (a24 := (C.a24 : K)) Monoid.naturals 0
    have ⟨r, flat, result⟩ := ladder_pow ring prime odd (u := u) (Has := fun _ r => r.1 * r.2 = 0) (by rw [zero]; exact R)
      (Semiring.mul_zero 1) ((Semiring.mul_one _).trans zero) small
    have value : r.1 / r.2 = 0 := by
      obtain h | h := Field.of_mul_eq_zero flat <;> rw [h]
      · rw [Field.div_eq_mul_inv, Semiring.zero_mul]
      · exact byZero _
    rw [result, value, zero]
    exact (multiple_origin L.unit (zero ▸ on) k).imp (⟨·, rfl⟩) (⟨v, ·⟩)
  replace smooth : (4 * C.a24 + 2 : K) ^ 2 ≠ 4 := fun h => smooth <| ring.cast_eq.1 <| by
    rw [Ring.intCast_pow, Ring.intCast_add, Ring.intCast_mul, Ring.intCast_ofNat 4, Ring.intCast_ofNat 2]; exact h
  have ⟨r, has, result⟩ := ladder_pow ring prime odd (registers L smooth on zero) ⟨Field.zero_ne_one.symm, rfl⟩
    ⟨Field.zero_ne_one.symm, (Semiring.mul_one _).symm⟩ small
  rw [L.val_pow] at has
  rw [result]
  generalize (montgomery (4 * C.a24 + 2 : K) B).multiple _ k = Q at has
  obtain _ | ⟨x, y⟩ := Q
  · exact .inl ⟨rfl, by rw [has.2, byZero]⟩
  · exact .inr ⟨y, by rw [has.2, Field.div_eq_mul_inv, Semiring.mul_assoc, Field.mul_inv_cancel has.1, Semiring.mul_one]⟩

/-- The same on bytes. -/
theorem Curve.function_multiple {C : Curve} (ring : IsIntegersModulo K C.p) (prime : IsPrime C.p) (bits : 0 < C.bits)
    (odd : 2 < C.p) (smooth : (4 * C.a24 + 2) ^ 2 % C.p ≠ 4 % (C.p : Int)) (L : Laws (montgomery (4 * C.a24 + 2 : K) B))
    (k u : Bytes) (on : (montgomery (4 * C.a24 + 2 : K) B).Contains (.affine (C.decodeU u : Int) v)) :
    let Q := (montgomery (4 * C.a24 + 2 : K) B).multiple (.affine (C.decodeU u : Int) v) (C.decodeScalar k)
    ∃ x : Int, 0 ≤ x ∧ x < C.p ∧ C.function k u = toLittleEndian C.byteCount x.toNat ∧
      (Q = .infinity ∧ x = 0 ∨ ∃ y, Q = .affine x y) :=
  ⟨C.ladder (C.decodeScalar k) (C.decodeU u), Int.emod_nonneg _ (by omega), Int.emod_lt_of_pos _ (by omega), rfl,
    (ladder_multiple ring prime odd smooth L on (decodeScalar_lt bits k)).imp_left <| And.imp_right fun zero =>
      (Int.emod_emod ..).symm.trans (ring.cast_eq_zero.1 zero)⟩

end Limbsmith.Crypto.Rfc7748
