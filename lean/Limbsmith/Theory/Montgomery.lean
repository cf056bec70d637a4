/-! Montgomery's multiplication, when factors may exceed the modulus but fit its words. -/
namespace Limbsmith.Montgomery
variable {R n a b q out : Int}

/-- The quotient by `R` exceeds the words by less than the modulus. -/
theorem quotient_range {sum t : Int} (exact : sum * R = t + q * n) (hn : 0 ≤ n) (ht : 0 ≤ t ∧ t < R * R) (hq : 0 ≤ q ∧ q < R) :
    0 ≤ sum ∧ sum < R + n := by
  have positive : 0 < R := by omega
  have qn := Int.mul_nonneg hq.1 hn
  have qn' : q * n ≤ R * n := Int.mul_le_mul_of_nonneg_right (by omega) hn
  refine ⟨Int.le_of_mul_le_mul_right (a := R) (by omega) positive, Int.lt_of_mul_lt_mul_right (a := R) ?_ (by omega)⟩
  rw [Int.add_mul, Int.mul_comm n]
  omega

/-- So subtracting the modulus as often as the carry says borrows just that carry. -/
theorem after_subtraction {carry borrow : Int} (exact : (out + R * (carry - borrow) + carry * n) * R = a * b + q * n)
    (hn : 0 ≤ n) (ha : 0 ≤ a ∧ a < R) (hb : 0 ≤ b ∧ b < R) (hq : 0 ≤ q ∧ q < R) (ho : 0 ≤ out ∧ out < R)
    (hc : 0 ≤ carry ∧ carry < 2) (hborrow : 0 ≤ borrow ∧ borrow < 2) : ∃ q < R, out * R = a * b + q * n := by
  have range := quotient_range exact hn ⟨Int.mul_nonneg ha.1 hb.1, Int.mul_lt_mul' (Int.le_of_lt ha.2) hb.2 hb.1 (by omega)⟩ hq
  obtain rfl | rfl : carry = 0 ∨ carry = 1 := by omega
  all_goals obtain rfl | rfl : borrow = 0 ∨ borrow = 1 := by omega
  · exact ⟨q, hq.2, by simpa using exact⟩
  · omega
  · omega
  · exact ⟨q - R, by omega, by grind⟩

/-- A product with 1 is at most the modulus. -/
theorem at_most (exact : out * R = a * 1 + q * n) (hn : 0 ≤ n) (ha : 0 ≤ a ∧ a < R) (hq : q < R) : out ≤ n := by
  have : q * n ≤ R * n := Int.mul_le_mul_of_nonneg_right (by omega) hn
  have : out < n + 1 := Int.lt_of_mul_lt_mul_right (a := R) (by rw [Int.add_mul, Int.mul_comm n]; omega) (by omega)
  omega

theorem cancel_twos {z : Int} (odd : n % 2 = 1) : ∀ bits : Nat, n ∣ z * 2 ^ bits → n ∣ z
  | 0, h => by simpa using h
  | bits + 1, ⟨t, h⟩ => by
    obtain ⟨half, twice⟩ : ∃ half, n = 2 * half + 1 := ⟨n / 2, by omega⟩
    refine cancel_twos odd bits ⟨z * 2 ^ bits - half * t, ?_⟩
    rw [Int.pow_succ] at h
    generalize (2 : Int) ^ bits = w at h ⊢
    clear odd
    grobner

/-- What a product is congruent to, given what its factors are. -/
theorem congruent {bits : Nat} {x y z : Int} (odd : n % 2 = 1) (exact : out * 2 ^ bits = a * b + q * n) (ha : n ∣ a - x) (hb : n ∣ b - y)
    (product : x * y = z * 2 ^ bits) : n ∣ out - z := by
  obtain ⟨⟨u, ha⟩, w, hb⟩ := And.intro ha hb
  refine cancel_twos odd bits ⟨q + u * b + x * w, ?_⟩
  generalize (2 : Int) ^ bits = R at *
  clear odd
  grobner

/-- A step of Newton's method doubles the bits in which `k` is `-1 / n`. It reads only the lowest word of `n`. -/
theorem newton {i : Nat} {k next low : Int} (inside : i < 6) (right : 2 ^ 2 ^ i ∣ k * n + 1) (word : 2 ^ 64 ∣ n - low)
    (step : 2 ^ 64 ∣ next - k * (k * low + 2)) : 2 ^ 2 ^ (i + 1) ∣ next * n + 1 := by
  obtain ⟨rest, bits⟩ := Nat.exists_eq_add_of_le (show 2 ^ (i + 1) ≤ 64 from Nat.pow_le_pow_right (n := 2) (j := 6) (by decide) inside)
  rw [bits, Int.pow_add] at word step
  rw [Nat.pow_succ, Nat.mul_two, Int.pow_add] at word step ⊢
  generalize (2 : Int) ^ 2 ^ i = w at *
  generalize (2 : Int) ^ rest = r at *
  obtain ⟨⟨x, right⟩, ⟨y, word⟩, z, step⟩ := And.intro right (And.intro word step)
  obtain rfl : low = n - w * w * r * y := by omega
  obtain rfl : next = k * (k * (n - w * w * r * y) + 2) + w * w * r * z := by omega
  clear word step bits
  exact ⟨x * x + r * n * (z - k * k * y), by grobner⟩

end Limbsmith.Montgomery
