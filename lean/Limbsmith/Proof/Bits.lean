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

theorem wordAnd_bounds {width : Nat} {x y : Int} (fits : width ≤ 64) (hx : 0 ≤ x ∧ x ≤ (2 ^ width : Nat) - 1)
    (hy : 0 ≤ y ∧ y ≤ (2 ^ width : Nat) - 1) :
    0 ≤ wordAnd x y ∧ wordAnd x y ≤ x ∧ wordAnd x y ≤ y ∧ x + y - wordAnd x y ≤ (2 ^ width : Nat) - 1 := by
  have := Nat.pow_le_pow_right Nat.two_pos fits
  have := @Nat.and_le_left (x % 2 ^ 64).toNat (y % 2 ^ 64).toNat
  have := @Nat.and_le_right (x % 2 ^ 64).toNat (y % 2 ^ 64).toNat
  have := @add_le_and_add width (x % 2 ^ 64).toNat (y % 2 ^ 64).toNat
  unfold wordAnd
  generalize 2 ^ width = top at *
  omega

theorem wordAnd_mask {width : Nat} {bit y : Int} (fits : width ≤ 64) (hb : 0 ≤ bit ∧ bit ≤ 1)
    (hy : 0 ≤ y ∧ y ≤ (2 ^ width : Nat) - 1) : wordAnd (((2 ^ width : Nat) - 1) * bit) y = bit * y := by
  have := fun hx => @wordAnd_bounds width (((2 ^ width : Nat) - 1) * bit) y fits hx hy
  generalize 2 ^ width = top at *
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
