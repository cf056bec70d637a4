import Limbsmith.Theory.Gf128.Bits
/-! Integer products as carry-less ones. If two numbers use only every fourth bit, each hexadecimal digit of their product
counts the terms of one coefficient, as long as there are at most 15. -/
namespace Limbsmith.Crypto.Ghash.Gf128
open Lean.Grind

/-- `n` has at most `count` hexadecimal digits, each at most `bound`, and `p` is the polynomial in `x^4` that they make. -/
def Digits (bound : Nat) : (count n : Nat) → (p : Gf128) → Prop
  | 0, n, p => n = 0 ∧ p = 0
  | count + 1, n, p => ∃ d m q, d ≤ bound ∧ Digits bound count m q ∧ n = d + 16 * m ∧ p = ofParity d + x ^ 4 * q

/-- The number 0x11…1. -/
def hexOnes : (count : Nat) → Nat
  | 0 => 0
  | count + 1 => 1 + 16 * hexOnes count

theorem ofParity_add (a b : Nat) : ofParity (a + b) = ofParity a + ofParity b := Semiring.ofNat_add (α := Gf128) a b

theorem ofParity_zero : ofParity 0 = 0 := rfl
theorem ofParity_one : ofParity 1 = 1 := rfl

theorem poly_parity (d : Nat) : poly (d % 2) = ofParity d := by
  rcases Nat.mod_two_eq_zero_or_one d with h | h <;> simp only [ofParity, h, poly_zero, poly_one] <;> rfl

theorem poly_digit {d : Nat} (m : Nat) (small : d < 16) : poly (d + 16 * m) = poly d + x ^ 4 * poly m :=
  poly_join (k := 4) m small

theorem and_hexOnes (n count : Nat) : n &&& hexOnes (count + 1) = n % 2 + 16 * (n / 16 &&& hexOnes count) := by
  have low := @Nat.and_mod_two_pow n (hexOnes (count + 1)) 4
  have high := @Nat.and_div_two_pow n (hexOnes (count + 1)) 4
  rw [show hexOnes (count + 1) % 2 ^ 4 = 1 by rw [hexOnes]; omega, Nat.and_one_is_mod] at low
  rw [show hexOnes (count + 1) / 2 ^ 4 = hexOnes count by rw [hexOnes]; omega, show 2 ^ 4 = 16 from rfl] at high
  omega

namespace Digits
variable {j k count a b : Nat} {p q : Gf128}

theorem zero : ∀ count, Digits k count 0 0
  | 0 => ⟨rfl, rfl⟩
  | count + 1 => ⟨0, 0, 0, Nat.zero_le _, zero count, rfl, by rw [ofParity_zero, Semiring.mul_zero, Semiring.add_zero]⟩

theorem mono {more : Nat} (h : Digits j count a p) (larger : j ≤ k) (longer : count ≤ more) : Digits k more a p := by
  induction count generalizing more a p with
  | zero => obtain ⟨rfl, rfl⟩ := h; exact zero _
  | succ count ih =>
    obtain ⟨more, rfl⟩ : ∃ m, more = m + 1 := ⟨more - 1, by omega⟩
    obtain ⟨d, m, q, _, rest, same⟩ := h
    exact ⟨d, m, q, by omega, ih rest (by omega), same⟩

theorem add (ha : Digits j count a p) (hb : Digits k count b q) : Digits (j + k) count (a + b) (p + q) := by
  induction count generalizing a b p q with
  | zero => obtain ⟨⟨rfl, rfl⟩, rfl, rfl⟩ := And.intro ha hb; exact ⟨rfl, Semiring.add_zero 0⟩
  | succ count ih =>
    obtain ⟨d, m, p, _, ha, rfl, rfl⟩ := ha
    obtain ⟨e, n, q, _, hb, rfl, rfl⟩ := hb
    refine ⟨d + e, _, _, by omega, ih ha hb, by omega, ?_⟩
    rw [ofParity_add, Semiring.left_distrib]
    ac_rfl

theorem mul (ha : Digits 1 count a p) (hb : Digits 1 k b q) : Digits k (count + k) (a * b) (p * q) := by
  induction k generalizing b q with
  | zero => obtain ⟨rfl, rfl⟩ := hb; rw [Semiring.mul_zero p]; exact zero _
  | succ k ih =>
    obtain ⟨d, m, q, bit, hb, rfl, rfl⟩ := hb
    have upper : Digits k (count + k + 1) (16 * (a * m)) (x ^ 4 * (p * q)) :=
      ⟨0, _, _, Nat.zero_le _, ih hb, by omega, by rw [ofParity_zero, AddCommMonoid.zero_add]⟩
    have lowest : Digits 1 (count + k + 1) (a * d) (p * ofParity d) := by
      obtain rfl | rfl : d = 0 ∨ d = 1 := by omega
      · rw [ofParity_zero, Semiring.mul_zero p]; exact zero _
      · rw [ofParity_one, Semiring.mul_one p, Nat.mul_one]; exact ha.mono (Nat.le_refl _) (by omega)
    rw [Nat.mul_add, Nat.add_comm (a * d), Nat.mul_left_comm, Semiring.left_distrib p, Semiring.add_comm (p * _),
      CommSemiring.mul_left_comm p]
    exact upper.add lowest

theorem poly_and (h : Digits 15 count a p) : poly (a &&& hexOnes count) = p := by
  induction count generalizing a p with
  | zero => simp [h.1, h.2]
  | succ count ih =>
    obtain ⟨d, m, q, _, rest, rfl, rfl⟩ := h
    rw [and_hexOnes, poly_digit _ (by omega), show (d + 16 * m) / 16 = m by omega, ih rest, show (d + 16 * m) % 2 =
      d % 2 by omega,
      poly_parity]

theorem of_sparse (h : a &&& hexOnes count = a) : Digits 1 count a (poly a) := by
  induction count generalizing a with
  | zero => simp [Digits, ← show 0 = a by simpa [hexOnes] using h]
  | succ count ih =>
    rw [and_hexOnes] at h
    have split : a = a % 2 + 16 * (a / 16) := by omega
    refine ⟨a % 2, a / 16, _, by omega, ih (by omega), split, (congrArg poly split).trans ?_⟩
    rw [poly_digit _ (by omega), ← poly_parity, Nat.mod_mod]

end Digits

theorem poly_mul_sparse {a b count : Nat} (ha : a &&& hexOnes 16 = a) (hb : b &&& hexOnes 15 = b) (long : 31 ≤ count) :
    poly (a * b &&& hexOnes count) = poly a * poly b :=
  (((Digits.of_sparse ha).mul (.of_sparse hb)).mono (Nat.le_refl _) long).poly_and

/-- A product by one digit does not carry at all. -/
theorem poly_mul_digit {count a b : Nat} (ha : a &&& hexOnes count = a) (hb : b < 16) : poly (a * b) = poly a * poly b := by
  induction count generalizing a with
  | zero => simp [← show 0 = a by simpa [hexOnes] using ha, Semiring.zero_mul]
  | succ count ih =>
    rw [and_hexOnes] at ha
    have upper := @ih (a / 16) (by omega)
    obtain split | split : a = 0 + 16 * (a / 16) ∨ a = 1 + 16 * (a / 16) := by omega
    all_goals
      rw [split, Nat.add_mul, Nat.mul_assoc, poly_digit _ (by omega), poly_digit _ (by omega), upper, Semiring.right_distrib,
        Semiring.mul_assoc]
      simp [Semiring.zero_mul, Semiring.one_mul]

end Limbsmith.Crypto.Ghash.Gf128
