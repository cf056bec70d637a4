import Limbsmith.Spec.Prime
/-! Euclid's lemma, and prime factors. -/
namespace Limbsmith
variable {p n : Nat}

theorem IsPrime.coprime (prime : IsPrime p) (h : ¬p ∣ n) : p.Coprime n :=
  (prime.2 _ (Nat.gcd_dvd_left p n)).resolve_right fun same => h (same ▸ Nat.gcd_dvd_right p n)

theorem IsPrime.dvd_mul (prime : IsPrime p) {a b : Nat} (h : p ∣ a * b) : p ∣ a ∨ p ∣ b :=
  Classical.or_iff_not_imp_left.2 fun other => (prime.coprime other).dvd_of_dvd_mul_left h

theorem IsPrime.dvd_mul_int (prime : IsPrime p) {a b : Int} (h : (p : Int) ∣ a * b) :
    (p : Int) ∣ a ∨ (p : Int) ∣ b := by
  simp only [Int.ofNat_dvd_left, Int.natAbs_mul] at h ⊢
  exact prime.dvd_mul h

/-- A prime factor of `n` does not divide what is coprime to `n`. -/
theorem IsPrime.not_dvd_of_gcd (prime : IsPrime p) (factor : p ∣ n) {a : Int} (coprime : Int.gcd a n = 1) :
    ¬(p : Int) ∣ a := fun h => by
  have : p ∣ 1 := coprime ▸ Int.dvd_gcd h (Int.natCast_dvd_natCast.2 factor)
  have := Nat.le_of_dvd Nat.one_pos this
  have := prime.1
  omega

theorem prime_or_product (large : 2 ≤ n) : IsPrime n ∨ ∃ a b, 2 ≤ a ∧ a ≤ b ∧ b < n ∧ n = a * b := by
  refine Classical.or_iff_not_imp_right.2 fun none => ⟨large, ?_⟩
  rintro a ⟨b, rfl⟩
  match a, b with
  | 0, _ | _, 0 => simp at large
  | 1, _ | _, 1 => simp
  | a + 2, b + 2 =>
    have : a + 2 < (a + 2) * (b + 2) ∧ b + 2 < (a + 2) * (b + 2) := by simp only [Nat.mul_add, Nat.add_mul]; omega
    obtain order | order := Nat.le_total a b
    · exact (none ⟨a + 2, b + 2, by omega, by omega, this.2, rfl⟩).elim
    · exact (none ⟨b + 2, a + 2, by omega, by omega, this.1, Nat.mul_comm ..⟩).elim

/-- What holds of 1 and of the prime factors of `n`, and passes to products, holds of its divisors. -/
theorem divisor_induction {P : Nat → Prop} (one : P 1) (primes : ∀ p, IsPrime p → p ∣ n → P p)
    (product : ∀ a b, P a → P b → P (a * b)) (d : Nat) (positive : 0 < d) (divides : d ∣ n) : P d := by
  induction d using Nat.strongRecOn with
  | ind d ih =>
    by_cases unit : d = 1
    · exact unit ▸ one
    obtain prime | ⟨a, b, _, _, _, rfl⟩ := prime_or_product (n := d) (by omega)
    · exact primes d prime divides
    · exact product a b (ih a (by omega) (by omega) (Nat.dvd_trans (Nat.dvd_mul_right a b) divides))
        (ih b (by omega) (by omega) (Nat.dvd_trans (Nat.dvd_mul_left b a) divides))

/-- A number is prime if it is below the square of a bound on its prime factors. -/
theorem prime_of_large_factors {bound : Nat} (large : 2 ≤ n) (factors : ∀ p, IsPrime p → p ∣ n → bound ≤ p)
    (small : n < bound * bound) : IsPrime n := by
  refine (prime_or_product large).resolve_right fun ⟨a, b, _, order, _, product⟩ => ?_
  have : a = 1 ∨ bound ≤ a := by
    refine divisor_induction (P := fun d => 0 < d ∧ (d = 1 ∨ bound ≤ d)) (by simp)
      (fun p prime h => ⟨by have := prime.1; omega, .inr (factors p prime h)⟩) ?_ a (by omega) ⟨b, product⟩ |>.2
    rintro x y ⟨hx, rfl | big⟩ hy
    · simpa using hy
    · exact ⟨Nat.mul_pos hx hy.1, .inr (Nat.le_trans big (Nat.le_mul_of_pos_right x hy.1))⟩
  have : bound * bound ≤ a * b := Nat.mul_le_mul (by omega) (by omega)
  omega

end Limbsmith
