import Limbsmith.Check.Primality
import Limbsmith.Theory.Fermat
/-! The integers with a square root adjoined, and the orders of their elements modulo a prime. -/
namespace Limbsmith.Quadratic
open Lean.Grind
variable {D : Int} {p n : Nat} {a b : Quadratic D}

def ofInt (k : Int) : Quadratic D := ⟨k, 0⟩

def npow (a : Quadratic D) : Nat → Quadratic D
  | 0 => ofInt 1
  | e + 1 => (npow a e).mul a

instance : Add (Quadratic D) := ⟨fun a b => ⟨a.re + b.re, a.im + b.im⟩⟩
instance : Sub (Quadratic D) := ⟨fun a b => ⟨a.re - b.re, a.im - b.im⟩⟩
instance : Neg (Quadratic D) := ⟨fun a => ⟨-a.re, -a.im⟩⟩
instance : Mul (Quadratic D) := ⟨mul⟩
instance : NatCast (Quadratic D) := ⟨fun k => ofInt k⟩
instance {k : Nat} : OfNat (Quadratic D) k := ⟨ofInt k⟩
instance : HPow (Quadratic D) Nat (Quadratic D) := ⟨npow⟩

@[simp] theorem add_def : a + b = ⟨a.re + b.re, a.im + b.im⟩ := rfl
@[simp] theorem sub_def : a - b = ⟨a.re - b.re, a.im - b.im⟩ := rfl
@[simp] theorem neg_def : -a = ⟨-a.re, -a.im⟩ := rfl
@[simp] theorem mul_def : a * b = ⟨a.re * b.re + D * a.im * b.im, a.re * b.im + a.im * b.re⟩ := rfl
@[simp] theorem natCast_def : (n : Quadratic D) = ⟨n, 0⟩ := rfl
@[simp] theorem zero_def : (0 : Quadratic D) = ⟨0, 0⟩ := rfl
@[simp] theorem one_def : (1 : Quadratic D) = ⟨1, 0⟩ := rfl

instance : CommRing (Quadratic D) where
  nsmul := ⟨fun k a => ofInt k * a⟩
  intCast := ⟨ofInt⟩
  zsmul := ⟨fun k a => ofInt k * a⟩
  add_zero a := by simp
  add_comm a b := by simp [Int.add_comm]
  add_assoc a b c := by simp [Int.add_assoc]
  mul_assoc a b c := by simp only [mul_def, mk.injEq]; constructor <;> grind
  mul_one a := by simp
  one_mul a := by simp
  mul_comm a b := by simp only [mul_def, mk.injEq]; constructor <;> grind
  left_distrib a b c := by simp only [mul_def, add_def, mk.injEq]; constructor <;> grind
  right_distrib a b c := by simp only [mul_def, add_def, mk.injEq]; constructor <;> grind
  zero_mul a := by simp
  mul_zero a := by simp
  pow_zero _ := rfl
  pow_succ _ _ := rfl
  neg_add_cancel a := by simp [Int.add_left_neg]
  sub_eq_add_neg a b := by simp [Int.sub_eq_add_neg]
  neg_zsmul k a := show ofInt (-k) * a = -(ofInt k * a) by simp [ofInt, Int.neg_mul]

theorem congruent_iff : a ≡ b [mod n] ↔ (a.re ≡ b.re [mod n]) ∧ a.im ≡ b.im [mod n] := by
  show (∃ k, a = b + (n : Quadratic D) * k) ↔ (∃ k, a.re = b.re + n * k) ∧ ∃ k, a.im = b.im + n * k
  exact ⟨fun ⟨k, h⟩ => ⟨⟨k.re, by simp [h]⟩, k.im, by simp [h]⟩,
    fun ⟨⟨k, hk⟩, l, hl⟩ => ⟨⟨k, l⟩, by ext <;> simp [hk, hl]⟩⟩

theorem reduce_congruent : a.reduce n ≡ a [mod n] :=
  congruent_iff.2 ⟨(Congruent.int_iff.2 Int.dvd_self_sub_emod).symm, (Congruent.int_iff.2 Int.dvd_self_sub_emod).symm⟩

theorem lowPower_congruent (bits e : Nat) (fits : e < 2 ^ bits) : a.lowPower n bits e ≡ a ^ e [mod n] := by
  induction bits generalizing e with
  | zero => obtain rfl : e = 0 := by omega
            exact .refl _
  | succ bits ih =>
    have half := ih (e / 2) (by omega)
    have square := half.mul half
    rw [← Semiring.pow_add] at square
    refine reduce_congruent.trans ?_
    split
    · exact (square.mul (.refl a)).trans (.of_eq (by rw [← Semiring.pow_succ]; congr 1; omega))
    · exact square.trans (.of_eq (by congr 1; omega))

theorem power_congruent (e : Nat) : a.power n e ≡ a ^ e [mod n] := lowPower_congruent _ e Nat.lt_log2_self

private theorem real_pow (x : Int) : ∀ e : Nat, (⟨x, 0⟩ : Quadratic D) ^ e = ⟨x ^ e, 0⟩
  | 0 => by simp [Semiring.pow_zero]
  | e + 1 => by rw [Semiring.pow_succ, real_pow x e]; simp [Int.pow_succ]

private theorem imaginary_pow (y : Int) : ∀ k : Nat, (⟨0, y⟩ : Quadratic D) ^ (2 * k + 1) = ⟨0, y ^ (2 * k + 1) * D ^ k⟩
  | 0 => by simp [Semiring.pow_one]
  | k + 1 => by
    rw [show 2 * (k + 1) + 1 = 2 * k + 1 + 1 + 1 by omega, Semiring.pow_succ, Semiring.pow_succ, imaginary_pow y k]
    simp only [mul_def, mk.injEq, Int.pow_succ]
    constructor <;> grind

/-- The Frobenius map multiplies the imaginary part by Euler's power of `D`. -/
theorem frobenius (prime : IsPrime p) (odd : p % 2 = 1) (a : Quadratic D) :
    a ^ p ≡ ⟨a.re, a.im * D ^ (p / 2)⟩ [mod p] := by
  have split := prime.add_pow (⟨a.re, 0⟩ : Quadratic D) ⟨0, a.im⟩
  have imaginary := imaginary_pow (D := D) a.im (p / 2)
  rw [show 2 * (p / 2) + 1 = p by omega] at imaginary
  simp only [real_pow, imaginary, add_def, Int.add_zero, Int.zero_add] at split
  exact split.trans (congruent_iff.2 ⟨prime.pow_self _, (prime.pow_self _).mul (.refl _)⟩)

/-- A unit that the Frobenius map fixes. -/
private theorem pow_pred_of_fixed (positive : 0 < p) (unit : a * b ≡ 1 [mod p]) (fixed : a ^ p ≡ a [mod p]) :
    a ^ (p - 1) ≡ 1 [mod p] :=
  calc a ^ (p - 1)
    _ ≡ a ^ (p - 1) * (a * b) [mod p] := by
      simpa only [Semiring.mul_one] using (Congruent.refl (a ^ (p - 1))).mul unit.symm
    _ ≡ a ^ p * b [mod p] := .of_eq (by rw [← Semiring.mul_assoc, ← Semiring.pow_succ, Nat.sub_add_cancel positive])
    _ ≡ 1 [mod p] := (fixed.mul (.refl b)).trans unit

theorem real_order (prime : IsPrime p) (odd : p % 2 = 1) (real : a.im = 0) {e : Nat}
    (unit : a ^ (e + 1) ≡ 1 [mod p]) : a ^ (p - 1) ≡ 1 [mod p] := by
  rw [Semiring.pow_succ, CommSemiring.mul_comm] at unit
  exact pow_pred_of_fixed (by omega) unit ((frobenius prime odd a).trans (.of_eq (by ext <;> simp [real])))

theorem norm_one_order (prime : IsPrime p) (odd : p % 2 = 1) (unit : ¬(p : Int) ∣ D) (norm : a.norm ≡ 1 [mod p]) :
    a ^ (p - 1) ≡ 1 [mod p] ∨ a ^ (p + 1) ≡ 1 [mod p] := by
  have inverse : a * ⟨a.re, -a.im⟩ ≡ 1 [mod p] :=
    congruent_iff.2 ⟨.trans (.of_eq (by simp only [mul_def, Quadratic.norm]; grind)) norm,
      .of_eq (by simp only [mul_def, one_def]; grind)⟩
  have image {sign : Int} (h : D ^ (p / 2) ≡ sign [mod p]) : a ^ p ≡ ⟨a.re, a.im * sign⟩ [mod p] :=
    (frobenius prime odd a).trans (congruent_iff.2 ⟨.refl _, (Congruent.refl _).mul h⟩)
  obtain h | h := prime.pow_half odd unit
  · exact .inl (pow_pred_of_fixed (by omega) inverse (by simpa using image h))
  · rw [Semiring.pow_succ, CommSemiring.mul_comm]
    exact .inr (((Congruent.refl a).mul (by simpa using image h)).trans inverse)

end Limbsmith.Quadratic
