import Limbsmith.Theory.Reciprocity
/-! Jacobi's symbol for an odd modulus of either sign, and Kronecker's for any that is not negative. -/
namespace Limbsmith
variable {a b c : Int}

/-- `(a | |b|)`, for an odd `b`. -/
def jacobi (a b : Int) : Int := gauss a b.natAbs

theorem jacobi_congr (h : b ∣ a - c) : jacobi a b = jacobi c b :=
  gauss_congr (Congruent.int_iff.2 (Int.natAbs_dvd.2 h))

theorem jacobi_neg_right (a b : Int) : jacobi a (-b) = jacobi a b := by rw [jacobi, Int.natAbs_neg, jacobi]

theorem jacobi_mul (odd : b % 2 = 1) (a c : Int) : jacobi (a * c) b = jacobi a b * jacobi c b :=
  gauss_mul (by omega) a c

theorem jacobi_zero (odd : b % 2 = 1) : jacobi 0 b = if b.natAbs = 1 then 1 else 0 := by
  split
  · rw [jacobi, ‹b.natAbs = 1›]; rfl
  · exact prodTo_zero (k := 1) (by decide) (by omega) (by simp)

theorem IsPrime.jacobi_eq {p : Nat} (prime : IsPrime p) (odd : p % 2 = 1) (a : Int) : jacobi a p = legendre a p :=
  prime.gauss_eq odd a

theorem jacobi_neg (odd : b % 2 = 1) (a : Int) : jacobi (-a) b = negOnePow (b.natAbs / 2 : Nat) * jacobi a b := by
  rw [← Int.neg_one_mul, jacobi_mul odd, jacobi, gauss_neg_one (by omega)]

theorem jacobi_natAbs (odd : b % 2 = 1) (a : Int) :
    jacobi a b = negOnePow (if a < 0 then (b.natAbs / 2 : Nat) else 0) * jacobi a.natAbs b := by
  split
  · rw [← jacobi_neg odd]; congr 1; omega
  · rw [Int.natAbs_of_nonneg (by omega)]; exact (Int.one_mul _).symm

/-- Quadratic reciprocity. -/
theorem jacobi_swap (ha : a % 2 = 1) (hb : b % 2 = 1) :
    jacobi a b =
      negOnePow ((if a % 4 = 3 ∧ b % 4 = 3 then 1 else 0) + if a < 0 ∧ b < 0 then 1 else 0) * jacobi b a := by
  rw [jacobi_natAbs hb, jacobi_natAbs ha b, jacobi, gauss_reciprocity (by omega) (by omega)]
  simp only [← Int.mul_assoc, ← negOnePow_add]
  refine congrArg (· * _) (negOnePow_congr ?_)
  have half {x : Int} (odd : x % 2 = 1) : ((x.natAbs / 2 : Nat) : Int) % 2 = if x % 4 = 3 ↔ x < 0 then 0 else 1 := by
    split <;> omega
  rw [Int.add_emod, Int.mul_emod, Int.add_emod (_ + _)]
  simp only [apply_ite (· % (2 : Int)), half ha, half hb]
  by_cases a % 4 = 3 <;> by_cases b % 4 = 3 <;> by_cases a < 0 <;> by_cases b < 0 <;> simp only [*] <;> rfl

/-- `(2 | b)` is -1 if `b` is 3 or 5 modulo 8. -/
theorem jacobi_two (odd : b % 2 = 1) : jacobi 2 b = negOnePow ((b + 2) / 4) := by
  have positive (n : Nat) : jacobi 2 (2 * n + 1) = negOnePow ((2 * n + 3) / 4) := by
    induction n with
    | zero => rfl
    | succ n ih =>
      rw [jacobi_congr (c := -(2 * n + 1)) ⟨1, by omega⟩, jacobi_neg (by omega), jacobi_swap (by omega) (by omega),
        jacobi_congr (c := 2) ⟨1, by omega⟩, ih, if_neg (by omega), if_neg (by omega), ← negOnePow_add, ← negOnePow_add]
      exact negOnePow_congr (by lia)
  exact Eq.trans (congrArg (gauss 2) (by omega)) ((positive (b.natAbs / 2)).trans (negOnePow_congr (by omega)))

theorem jacobi_mul_right {m n : Nat} (hm : m % 2 = 1) (hn : n % 2 = 1) (a : Int) :
    jacobi a (m * n : Nat) = jacobi a m * jacobi a n := by
  have odd : m * n % 2 = 1 := by rw [Nat.mul_mod, hm, hn]
  -- Reciprocity has no sign for a positive number that is 1 modulo 4.
  obtain ⟨c, positive, one, same⟩ : ∃ c, 0 ≤ c ∧ c % 4 = 1 ∧ ((m * n : Nat) : Int) ∣ a - c := by
    generalize m * n = d at odd
    have := Int.emod_nonneg a (b := d) (by omega)
    have h : (d : Int) ∣ a - a % d := Int.dvd_self_sub_emod
    generalize a % d = r at *
    have shifted (k : Int) : (d : Int) ∣ a - (r + d * k) := Int.sub_sub .. ▸ Int.dvd_sub h (Int.dvd_mul_right ..)
    obtain h | h | h | h : (r + d * 0) % 4 = 1 ∨ (r + d * 1) % 4 = 1 ∨ (r + d * 2) % 4 = 1 ∨ (r + d * 3) % 4 = 1 := by
      omega
    all_goals exact ⟨_, by omega, h, shifted _⟩
  have swapped {d : Nat} (odd : d % 2 = 1) (factor : d ∣ m * n) : jacobi a d = jacobi d c := by
    rw [jacobi_congr (Int.dvd_trans (Int.natCast_dvd_natCast.2 factor) same), jacobi_swap (by omega) (by omega),
      if_neg (by omega), if_neg (by omega)]
    exact Int.one_mul _
  rw [swapped odd (Nat.dvd_refl _), swapped hm (Nat.dvd_mul_right ..), swapped hn (Nat.dvd_mul_left ..)]
  exact jacobi_mul (by omega) m n

/-! ## Kronecker's symbol -/

def kroneckerSymbol (a : Int) (b : Nat) : Int :=
  if b = 0 then if a = 1 then 1 else 0
  else if b % 2 = 1 then jacobi a b
  else (if a % 2 = 0 then 0 else negOnePow ((a + 2) / 4)) * kroneckerSymbol a (b / 2)

theorem kroneckerSymbol_odd {b : Nat} (odd : b % 2 = 1) : kroneckerSymbol a b = jacobi a b := by
  rw [kroneckerSymbol, if_neg (by omega), if_pos odd]

theorem kroneckerSymbol_double (a : Int) (b : Nat) :
    kroneckerSymbol a (2 * b) = (if a % 2 = 0 then 0 else negOnePow ((a + 2) / 4)) * kroneckerSymbol a b := by
  by_cases zero : b = 0
  · by_cases one : a = 1 <;> simp [zero, one, kroneckerSymbol, negOnePow]
  · rw [kroneckerSymbol, if_neg (by omega), if_neg (by omega), Nat.mul_div_cancel_left _ Nat.two_pos]

private theorem kroneckerSymbol_prime_mul {p b : Nat} (prime : IsPrime p) (positive : 0 < b) :
    kroneckerSymbol a (p * b) = kroneckerAtPrime a p * kroneckerSymbol a b := by
  by_cases two : p = 2
  · rw [two, kroneckerSymbol_double]
    grind only [kroneckerAtPrime, negOnePow]
  have odd : p % 2 = 1 := by have := prime.2 2; omega
  induction b using Nat.strongRecOn with
  | ind b ih =>
    by_cases h : b % 2 = 1
    · rw [kroneckerSymbol_odd (by rw [Nat.mul_mod, odd, h]), kroneckerSymbol_odd h, jacobi_mul_right odd h,
        prime.jacobi_eq odd, kroneckerAtPrime, if_pos two]
    obtain ⟨b, rfl⟩ : 2 ∣ b := by omega
    rw [Nat.mul_left_comm, kroneckerSymbol_double, kroneckerSymbol_double, ih b (by omega) (by omega),
      Int.mul_left_comm]

theorem isKronecker_symbol (a : Int) (b : Nat) : IsKronecker a b (kroneckerSymbol a b) := by
  by_cases zero : b = 0
  · simp [IsKronecker, kroneckerSymbol, zero]
  rw [IsKronecker, if_neg (by omega)]
  intro primes all product
  obtain rfl := Int.natCast_inj.1 product
  clear product
  induction primes with
  | nil => exact kroneckerSymbol_odd rfl
  | cons p rest ih =>
    have others : rest.prod ≠ 0 := Nat.ne_zero_of_mul_ne_zero_right zero
    rw [List.prod_cons, kroneckerSymbol_prime_mul (all p (.head _)) (Nat.pos_of_ne_zero others),
      ih (fun q mem => all q (.tail _ mem)) others]
    rfl

end Limbsmith
