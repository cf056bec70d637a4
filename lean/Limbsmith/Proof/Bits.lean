import Limbsmith.Spec.Machine
/-! Facts about the bitwise and. -/
namespace Limbsmith

theorem wordAnd_comm (a b : Int) : wordAnd a b = wordAnd b a := by simp [wordAnd, Nat.and_comm]

private theorem add_le_and_add {bits x y : Nat} (hx : x < 2 ^ bits) (hy : y < 2 ^ bits) :
    x + y < (x &&& y) + 2 ^ bits := by
  induction bits generalizing x y with
  | zero => omega
  | succ bits ih =>
    have upper := @ih (x / 2) (y / 2) (by omega) (by omega)
    have lowest := @Nat.and_mod_two_eq_one x y
    rw [← Nat.and_div_two] at upper
    omega

theorem wordAnd_bounds {x y : Int} (hx : 0 ≤ x ∧ x ≤ 2 ^ 64 - 1) (hy : 0 ≤ y ∧ y ≤ 2 ^ 64 - 1) :
    0 ≤ wordAnd x y ∧ wordAnd x y ≤ x ∧ wordAnd x y ≤ y ∧ x + y - wordAnd x y ≤ 2 ^ 64 - 1 := by
  have := @Nat.and_le_left (x % 2 ^ 64).toNat (y % 2 ^ 64).toNat
  have := @Nat.and_le_right (x % 2 ^ 64).toNat (y % 2 ^ 64).toNat
  have := @add_le_and_add 64 (x % 2 ^ 64).toNat (y % 2 ^ 64).toNat (by omega) (by omega)
  unfold wordAnd
  omega

theorem wordAnd_mask {bit y : Int} (hb : 0 ≤ bit ∧ bit ≤ 1) (hy : 0 ≤ y ∧ y ≤ 2 ^ 64 - 1) :
    wordAnd ((2 ^ 64 - 1) * bit) y = bit * y := by
  have := @wordAnd_bounds ((2 ^ 64 - 1) * bit) y (by omega) hy
  obtain rfl | rfl : bit = 0 ∨ bit = 1 := by omega
  all_goals omega

private theorem and_run (x start length : Nat) :
    x &&& 2 ^ start * (2 ^ length - 1) = x / 2 ^ start % 2 ^ length * 2 ^ start := by
  rw [← Nat.div_add_mod (x &&& _) (2 ^ start), Nat.and_div_two_pow, Nat.and_mod_two_pow]
  simp [Nat.mul_div_cancel_left _ (Nat.two_pow_pos start), Nat.mul_comm (2 ^ start) (_ % _)]

theorem wordAnd_run {x mask : Int} {start length : Nat} (h : mask = (2 ^ start * (2 ^ length - 1) : Nat))
    (fits : mask < 2 ^ 64) :
    wordAnd x mask = x % (2 ^ 64 : Nat) / (2 ^ start : Nat) % (2 ^ length : Nat) * (2 ^ start : Nat) := by
  have : (mask % 2 ^ 64).toNat = 2 ^ start * (2 ^ length - 1) := by omega
  have word : x % (2 ^ 64 : Nat) = (x % 2 ^ 64).toNat := by omega
  rw [wordAnd, this, and_run, word]
  rfl

end Limbsmith
