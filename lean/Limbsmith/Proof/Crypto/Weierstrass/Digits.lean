import Limbsmith.Spec.Crypto.Tasks.Words
/-! Odd digits, and the odd numbers that the leading ones add up to. -/
namespace Limbsmith.Crypto.Program.Weierstrass
open Words
variable {bits count i : Nat} {k : Int}

/-- The digits from number `i` up. -/
def leading (bits : Nat) (k : Int) (i : Nat) : Int := 2 * (k / 2 / 2 ^ ((bits + 1) * i)) + 1

private theorem power_pos (n : Nat) : (0 : Int) < 2 ^ n := Int.pow_pos (by decide)

theorem number_nonneg : ∀ {words : List Int}, (∀ x ∈ words, 0 ≤ x) → 0 ≤ number words
  | [], _ => Int.le_refl 0
  | _ :: _, h => by
    have ⟨_, rest⟩ := List.forall_mem_cons.1 h
    have := number_nonneg rest
    rw [number]; omega

theorem oddDigit_bounds (bits count : Nat) (k : Int) (i : Nat) :
    oddDigit (bits + 1) count k i % 2 = 1 ∧ (oddDigit (bits + 1) count k i).natAbs < 2 * 2 ^ bits := by
  have cast : ((2 ^ bits : Nat) : Int) = 2 ^ bits := Int.natCast_pow ..
  have := Int.emod_nonneg (digit (bits + 1) (k / 2) i) (Int.ne_of_gt (power_pos bits))
  have := Int.emod_lt_of_pos (digit (bits + 1) (k / 2) i) (power_pos bits)
  have : 0 ≤ digit (bits + 1) (k / 2) i := Int.emod_nonneg _ (Int.ne_of_gt (power_pos _))
  have : digit (bits + 1) (k / 2) i < 2 ^ bits * 2 := Int.pow_succ 2 bits ▸ Int.emod_lt_of_pos _ (power_pos _)
  rw [oddDigit, Nat.add_sub_cancel, Int.pow_succ]
  split <;> omega

theorem leading_zero : leading bits k 0 = k - k % 2 + 1 := by
  rw [leading, Nat.mul_zero, Int.pow_zero, Int.ediv_one]; omega

theorem leading_pos (nonneg : 0 ≤ k) (i : Nat) : 0 < leading bits k i := by
  have := Int.ediv_nonneg (show 0 ≤ k / 2 by omega) (Int.le_of_lt (power_pos ((bits + 1) * i)))
  rw [leading]; omega

private theorem quotient_succ (x : Int) : x / 2 ^ ((bits + 1) * (i + 1)) = x / 2 ^ ((bits + 1) * i) / 2 ^ (bits + 1) := by
  rw [Nat.mul_succ, Int.pow_add, Int.ediv_ediv_of_nonneg (Int.le_of_lt (power_pos _))]

theorem leading_le (nonneg : 0 ≤ k) (i : Nat) : leading bits k (i + 1) ≤ k / 2 + 1 := by
  have := Int.ediv_le_self (2 ^ ((bits + 1) * i + bits)) (show 0 ≤ k / 2 / 2 by omega)
  rw [leading, Nat.mul_succ, ← Nat.add_assoc, Int.pow_succ', ← Int.ediv_ediv_of_nonneg (by decide)]
  omega

theorem leading_step (inside : i + 1 < count) :
    2 ^ (bits + 1) * leading bits k (i + 1) + oddDigit (bits + 1) count k i = leading bits k i := by
  rw [oddDigit, if_neg (by omega), leading, leading, quotient_succ, digit, Int.mul_add, Int.mul_left_comm]
  have := Int.mul_ediv_add_emod (k / 2 / 2 ^ ((bits + 1) * i)) (2 ^ (bits + 1))
  omega

theorem leading_top (nonneg : 0 ≤ k) (below : k < 2 ^ ((bits + 1) * count)) (top : i + 1 = count) :
    oddDigit (bits + 1) count k i = leading bits k i := by
  subst top
  rw [Nat.mul_succ, ← Nat.add_assoc, Int.pow_succ, Int.pow_add, Int.mul_comm (2 ^ ((bits + 1) * i))] at below
  have small : k / 2 / 2 ^ ((bits + 1) * i) < 2 ^ bits := Int.ediv_lt_of_lt_mul (power_pos _) (by omega)
  have := Int.ediv_nonneg (show 0 ≤ k / 2 by omega) (Int.le_of_lt (power_pos ((bits + 1) * i)))
  rw [oddDigit, if_pos rfl, digit, Nat.add_sub_cancel, Int.emod_emod_of_dvd _ ⟨2, Int.pow_succ 2 bits⟩,
    Int.emod_eq_of_lt this small, leading]

end Limbsmith.Crypto.Program.Weierstrass
