import Limbsmith.Spec.Crypto.Rfc7748
import Limbsmith.Theory.Exponentiation
import Limbsmith.Theory.Residue
/-! RFC 7748's ladder is the generic one, on fractions. So it finds powers in any monoid whose elements they stand for. -/
namespace Limbsmith.Crypto.Rfc7748
open Lean.Grind
attribute [local instance] Ring.intCast
variable {K : Type} [Field K] {p : Nat}

def double (a24 : K) (r : K × K) : K × K :=
  let (aa, bb) := ((r.1 + r.2) ^ 2, (r.1 - r.2) ^ 2)
  (aa * bb, (aa - bb) * (aa + a24 * (aa - bb)))

def sum (u : K) (r s : K × K) : K × K :=
  let (da, cb) := ((s.1 - s.2) * (r.1 + r.2), (s.1 + s.2) * (r.1 - r.2))
  ((da + cb) ^ 2, u * (da - cb) ^ 2)

theorem sum_comm (u : K) (r s : K × K) : sum u s r = sum u r s := by
  simp only [sum]
  congr 1 <;> grobner

theorem cast_emod (ring : IsIntegersModulo K p) (a : Int) : ((a % p : Int) : K) = a := ring.cast_eq.2 (Int.emod_emod ..)

private theorem cast_powMod (ring : IsIntegersModulo K p) (a : Int) (e : Nat) : ((powMod a e p : Int) : K) = (a : K) ^ e := by
  fun_induction powMod a e p
  case case1 => rw [cast_emod ring, Ring.intCast_one, Semiring.pow_zero]
  case case2 a e _ ih =>
    rw [cast_emod ring, Ring.intCast_mul, ih, cast_emod ring, Ring.intCast_mul, Ring.intCast_pow, CommSemiring.mul_pow,
      ← Semiring.pow_add, ← Semiring.pow_add, show e / 2 + e / 2 + e % 2 = e by omega]

/-- The RFC divides by Fermat's theorem. A quotient by 0 is 0. -/
theorem cast_quotient (ring : IsIntegersModulo K p) (prime : IsPrime p) (odd : 2 < p) (a b : Int) :
    ((a * powMod b (p - 2) p % p : Int) : K) = (a : K) / b := by
  rw [cast_emod ring, Ring.intCast_mul, cast_powMod ring, Field.div_eq_mul_inv]
  congr 1
  by_cases zero : (b : K) = 0
  · rw [zero, Field.inv_zero, show p - 2 = p - 3 + 1 by omega, Semiring.pow_succ, Semiring.mul_zero]
  have fermat := ring.cast_eq.2 (Congruent.emod_iff.1
    (prime.pow_pred fun h => zero (ring.cast_eq_zero.2 (Int.emod_eq_zero_of_dvd h))))
  rw [Ring.intCast_pow, Ring.intCast_one, show p - 1 = p - 2 + 1 by omega, Semiring.pow_succ] at fermat
  exact Field.eq_inv_of_mul_eq_one fermat

/-- The two fractions, once the pending swap is made. -/
private def registers (K : Type) [Field K] (s : State) : (K × K) × K × K := Monoid.swapIf s.swap ((s.x2, s.z2), (s.x3, s.z3))

namespace Curve
variable {C : Curve}

theorem decodeScalar_lt (positive : 0 < C.bits) (k : Bytes) : C.decodeScalar k < 2 ^ C.bits := by
  have := Nat.div_mul_le_self (fromLittleEndian k % 2 ^ (C.bits - 1)) (2 ^ C.cofactorBits)
  have := Nat.mod_lt (fromLittleEndian k) (Nat.two_pow_pos (C.bits - 1))
  have := Nat.two_pow_pred_add_two_pow_pred positive
  rw [decodeScalar]
  omega

theorem decodeScalar_even (long : 1 < C.bits) (cleared : 0 < C.cofactorBits) (k : Bytes) : 2 ∣ C.decodeScalar k :=
  Nat.dvd_add (Nat.pow_dvd_pow 2 (m := 1) (by omega)) (Nat.dvd_trans (Nat.pow_dvd_pow 2 (m := 1) cleared) (Nat.dvd_mul_left ..))

theorem ladder_emod (k : Nat) (u : Int) : C.ladder k u % C.p = C.ladder k u := Int.emod_emod ..

private theorem registers_after (ring : IsIntegersModulo K C.p) (k : Nat) (u : Int) : ∀ count, registers K (C.after k u count) =
    Monoid.ladder (double (C.a24 : K)) (sum (u : K)) ((1, 0), ((u : K), 1)) C.bits k count
  | 0 => by simp only [after, registers, Ring.intCast_one, Ring.intCast_zero]; rfl
  | count + 1 => by
    rw [after, Monoid.ladder, ← registers_after ring k u count]
    obtain ⟨x2, z2, x3, z3, swap⟩ := C.after k u count
    cases swap <;> cases k.testBit (C.bits - 1 - count) <;>
      simp only [registers, round, cswap, Monoid.swapIf, double, sum, Bool.xor_self, Bool.true_xor, Bool.false_xor,
        Bool.not_false, Bool.false_eq_true, ↓reduceIte, cast_emod ring, Ring.intCast_add, Ring.intCast_sub, Ring.intCast_mul,
        Ring.intCast_pow]

/-- If `u` stands for `a`, the ladder's result is a fraction that stands for `a^k`. -/
theorem ladder_pow (ring : IsIntegersModulo K C.p) (prime : IsPrime C.p) (odd : 2 < C.p) {α : Type} {M : Monoid α} {a : α}
    {Has : α → K × K → Prop} {k : Nat} {u : Int} (R : M.Registers a Has (double (C.a24 : K)) (sum (u : K)))
    (one : Has M.one (1, 0)) (base : Has a (u, 1)) (small : k < 2 ^ C.bits) :
    ∃ r, Has (M.pow a k) r ∧ (C.ladder k u : K) = r.1 / r.2 := by
  have last := (R.ladder (start := ((1, 0), ((u : K), 1))) one base small C.bits (Nat.le_refl _)).1
  rw [Nat.sub_self, Nat.pow_zero, Nat.div_one, ← registers_after ring] at last
  refine ⟨_, last, (cast_quotient ring prime odd ..).trans ?_⟩
  obtain ⟨_, _, _, _, _ | _⟩ := C.after k u C.bits <;> rfl

end Curve
end Limbsmith.Crypto.Rfc7748
