import Limbsmith.Theory.Euler
import Limbsmith.Theory.Product
/-! Gauss's lemma and quadratic reciprocity, for every odd modulus.

`gauss a n` is the product of the signs of `a, 2a, …, (n/2)·a`, each taken between `-n/2` and `n/2`. It is Jacobi's
symbol, even where that is 0, and its laws need no factors of `n`. -/
namespace Limbsmith
variable {m n : Nat} {a b : Int}

def gauss (a : Int) (n : Nat) : Int := prodTo (n / 2) fun k => ((a * k).bmod n).sign

theorem gauss_bounds (a : Int) (n : Nat) : -1 ≤ gauss a n ∧ gauss a n ≤ 1 := by
  refine prodTo_closed (P := fun x => -1 ≤ x ∧ x ≤ 1) (by decide) (fun {x y} _ _ => ?_) fun k _ _ => ?_
  · obtain rfl | rfl | rfl : x = -1 ∨ x = 0 ∨ x = 1 := by omega
    all_goals omega
  · have := Int.sign_trichotomy ((a * k).bmod n)
    omega

theorem gauss_congr (h : a ≡ b [mod n]) : gauss a n = gauss b n :=
  prodTo_congr fun k _ _ => by
    rw [← Int.emod_bmod, Congruent.emod_iff.1 (h.mul (.refl k)), Int.emod_bmod]

private theorem sign_eq (x : Int) : x.sign = if 0 < x then 1 else if x < 0 then -1 else 0 := by
  have := @Int.sign_eq_one_iff_pos x
  have := @Int.sign_eq_neg_one_iff_neg x
  have := Int.sign_trichotomy x
  omega

section
variable (odd : n % 2 = 1)
include odd

private theorem bmod_spec {x r : Int} : x.bmod n = r ↔ -n < 2 * r ∧ 2 * r < n ∧ (n : Int) ∣ r - x := by
  rw [Int.bmod_eq_iff (by omega)]
  omega

private theorem bmod_neg (x : Int) : (-x).bmod n = -x.bmod n := by
  have ⟨_, _, k, _⟩ := (bmod_spec odd (x := x)).1 rfl
  exact (bmod_spec odd).2 ⟨by omega, by omega, -k, by rw [Int.mul_neg]; omega⟩

/-- Multiplying by `a` permutes `1, …, n/2` up to sign, unless it sends one of them to 0. -/
private theorem permutes (unit : ∀ k : Int, 0 < k → k ≤ (n / 2 : Nat) → ¬(n : Int) ∣ a * k) (f : Int → Int) :
    prodTo (n / 2) (fun k => f ((a * k).bmod n).natAbs) = prodTo (n / 2) f := by
  refine prodTo_permute _ (fun k positive small => ?_) (fun k l _ _ _ same => ?_) f
  · have := (bmod_spec odd (x := a * k)).1 rfl
    have := mt Int.dvd_of_bmod_eq_zero (unit k positive small)
    omega
  · have ⟨_, _, i, _⟩ := (bmod_spec odd (x := a * k)).1 rfl
    have ⟨_, _, j, _⟩ := (bmod_spec odd (x := a * l)).1 rfl
    obtain same | opposite := Int.natAbs_eq_natAbs_iff.1 (Int.natCast_inj.1 same)
    · exact unit (l - k) (by omega) (by omega) ⟨i - j, by grind only⟩
    by_cases small : k + l ≤ (n / 2 : Nat)
    · exact unit (k + l) (by omega) small ⟨-i - j, by grind only⟩
    · exact unit (n - k - l) (by omega) (by omega) ⟨a + i + j, by grind only⟩

theorem gauss_mul (a b : Int) : gauss (a * b) n = gauss a n * gauss b n := by
  by_cases zero : ∃ k : Int, 0 < k ∧ k ≤ (n / 2 : Nat) ∧ (n : Int) ∣ b * k
  · obtain ⟨k, positive, small, h⟩ := zero
    have vanishes {c : Int} (h : (n : Int) ∣ c * k) : gauss c n = 0 :=
      prodTo_zero positive small (by rw [Int.bmod_eq_zero_of_dvd h]; rfl)
    rw [vanishes h, vanishes (Int.mul_assoc .. ▸ Int.dvd_mul_of_dvd_right h), Int.mul_zero]
  rw [gauss.eq_1 a, ← permutes odd (a := b) fun k _ _ _ => zero ⟨k, ‹_›, ‹_›, ‹_›⟩, gauss.eq_1 b, ← prodTo_mul]
  refine prodTo_congr fun k _ _ => ?_
  rw [Int.mul_assoc, ← Int.mul_bmod_bmod]
  obtain ⟨r, h | h⟩ := Int.eq_nat_or_neg ((b * k).bmod n) <;> rw [h] <;> cases r <;>
    simp [-Int.natCast_add, Int.mul_neg, bmod_neg odd, Int.sign_natCast_of_ne_zero]

theorem gauss_neg_one : gauss (-1) n = negOnePow (n / 2 : Nat) := by
  rw [← Int.one_mul (n / 2 : Nat), ← negOnePow_pow, ← prodTo_const]
  refine prodTo_congr fun k _ _ => ?_
  rw [(bmod_spec odd (r := -k)).2 ⟨by omega, by omega, 0, by omega⟩]
  exact Int.sign_eq_neg_one_of_neg (by omega)

/-- Gauss's lemma. -/
theorem IsPrime.gauss_eq (prime : IsPrime n) (a : Int) : gauss a n = legendre a n := by
  refine (prime.legendre_eq odd (gauss_bounds a n) ?_).symm
  have := prime.1
  by_cases zero : (n : Int) ∣ a
  · have : a ≡ 0 [mod n] := Congruent.int_iff.2 (by simpa)
    rw [gauss_congr this, gauss, prodTo_zero (k := 1) (by decide) (by omega) (by simp)]
    exact (this.pow _).trans (.of_eq (Int.zero_pow (by omega)))
  have unit (k : Int) (_ : 0 < k) (_ : k ≤ (n / 2 : Nat)) : ¬(n : Int) ∣ k := not_dvd_of_small ‹_› (by omega)
  have product {x y : Int} (hx : ¬(n : Int) ∣ x) (hy : ¬(n : Int) ∣ y) : ¬(n : Int) ∣ x * y :=
    fun h => (prime.dvd_mul_int h).elim hx hy
  have both : prodTo (n / 2) (fun k => a * k) ≡
      prodTo (n / 2) (fun k => ((a * k).bmod n).sign * ((a * k).bmod n).natAbs) [mod n] :=
    prodTo_rel (.refl 1) .mul fun k _ _ => by rw [Int.sign_mul_natAbs, Congruent.emod_iff, Int.bmod_emod]
  rw [prodTo_mul, prodTo_mul, prodTo_const, permutes odd (fun k _ _ => product zero (unit k ‹_› ‹_›)) (fun k => k),
    Congruent.int_iff, ← Int.sub_mul] at both
  exact Congruent.int_iff.2 <| (prime.dvd_mul_int both).resolve_right <|
    prodTo_closed (P := (¬(n : Int) ∣ ·)) (not_dvd_of_small (by decide) (by omega)) product unit

/-- The sign of `y` modulo `n` changes at every multiple of `n/2`. -/
private theorem sign_changes {y : Int} (positive : 0 < y) (j : Nat) :
    prodTo j (fun l => (n * l - y).sign * (2 * (n * l) - n - 2 * y).sign) =
      if 2 * y < 2 * (n * j) + n then (y.bmod n).sign else 1 := by
  induction j with
  | zero =>
    have := (bmod_spec odd (x := y) (r := y)).2
    simp only [Int.sub_self, Int.dvd_zero] at this
    grind only [prodTo, Int.sign_eq_one_of_pos]
  | succ j ih =>
    have := (bmod_spec odd (x := y) (r := y - (n * j + n))).2
    simp only [show (n : Int) ∣ y - (n * j + n) - y from ⟨-j - 1, by grind only⟩] at this
    simp only [prodTo, ih, Int.natCast_succ, Int.mul_add, Int.mul_one]
    generalize (n * j : Int) = base at *
    simp only [sign_eq]
    grind only

/-- Kronecker's formula. Its first factor changes sign if `m` and `n` change places, and its second does not. -/
private theorem gauss_grid (odd' : m % 2 = 1) :
    gauss m n = prodTo (n / 2) fun k => prodTo (m / 2) fun l =>
      (n * l - m * k).sign * (m * n - 2 * (n * l + m * k)).sign := by
  refine prodTo_congr fun k positive _ => ?_
  have half : (m : Int) = 2 * (m / 2 : Nat) + 1 := by omega
  have : m * (2 * k) < m * n := Int.mul_lt_mul_of_pos_left (by omega) (by omega)
  have changes := sign_changes odd (Int.mul_pos (a := m) (by omega) positive) (m / 2)
  generalize m / 2 = h at *
  have : (m * n : Int) = 2 * (n * h) + n := by grobner
  rw [if_pos (by rw [Int.mul_left_comm]; omega)] at changes
  rw [← changes, prodTo_mul, prodTo_mul]
  refine congrArg _ ((prodTo_permute (h + 1 - ·) (by omega) (by omega) _).symm.trans (prodTo_congr fun l _ _ => ?_))
  exact congrArg _ (by grind only)

theorem gauss_reciprocity (odd' : m % 2 = 1) : gauss m n = negOnePow ((n / 2 : Nat) * (m / 2 : Nat)) * gauss n m := by
  rw [gauss_grid odd odd', gauss_grid odd' odd, prodTo_comm, ← Int.one_mul (n / 2 : Nat)]
  simp only [← negOnePow_pow, ← prodTo_const, ← prodTo_mul]
  refine prodTo_congr fun l _ _ => prodTo_congr fun k _ _ => ?_
  rw [← Int.neg_sub (m * k), Int.sign_neg, Int.mul_comm m n, Int.add_comm]
  simp [negOnePow, Int.neg_mul]

end
end Limbsmith
