import Limbsmith.Proof.Problem
import Limbsmith.Theory.Quadratic
/-! Pocklington's test, with the cube-root extension of Brillhart, Lehmer and Selfridge, and the test on `n + 1`. -/
namespace Limbsmith.Primality
variable {n p order : Nat} {step : Step}

theorem isSmallPrime_sound (h : isSmallPrime n) : IsPrime n := by
  simp only [isSmallPrime, trialLimit, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, List.mem_range'_1,
    Bool.or_eq_true] at h
  refine (prime_or_product h.1.1).resolve_right fun ⟨a, b, _, order, _, product⟩ => ?_
  have : a < 1024 := Nat.lt_of_not_le fun big => by
    have := Nat.mul_le_mul big (Nat.le_trans big order)
    have : n < 1048576 := of_decide_eq_true h.1.2
    omega
  have : n % a = 0 := by simp [product]
  have := h.2 a (by omega)
  omega

/-- The digits of `(1 + order · a) · (1 + order · b)` in base `order` are 1, `a + b` and `a · b`. -/
private theorem digits {a b : Nat} (base : 2 ≤ order) (product : n = (order * (a + 1) + 1) * (order * (b + 1) + 1))
    (small : n ≤ order * order * order) :
    n / order % order = (a + 1) + (b + 1) ∧ n / order / order = (a + 1) * (b + 1) := by
  have expand : n = order * (order * ((a + 1) * (b + 1)) + (a + 1 + (b + 1))) + 1 := by grind
  have upper : n / order = order * ((a + 1) * (b + 1)) + (a + 1 + (b + 1)) := by
    rw [expand, Nat.mul_add_div (by omega), Nat.div_eq_of_lt (by omega), Nat.add_zero]
  have fits : a + 1 + (b + 1) < order := Nat.lt_of_not_le fun over => by
    have : order ≤ (a + 1) * (b + 1) + 1 := by simp only [Nat.mul_add, Nat.add_mul]; omega
    have : order * order ≤ n / order := by have := Nat.mul_le_mul_left order this; rw [Nat.mul_succ] at this; omega
    have := Nat.mul_le_mul_left order this
    rw [upper, ← Nat.mul_assoc] at this
    omega
  rw [upper, Nat.mul_add_mod, Nat.mul_add_div (by omega), Nat.div_eq_of_lt fits, Nat.mod_eq_of_lt fits]
  exact ⟨rfl, rfl⟩

private theorem sqrt_square (k : Nat) : (k * k).sqrt = k :=
  Nat.le_antisymm (Nat.mul_self_le_mul_self_iff.1 (Nat.sqrt_le _))
    (Nat.le_of_lt_succ (Nat.mul_self_lt_mul_self_iff.1 (Nat.lt_succ_sqrt _)))

theorem excludesFactors_sound (large : 2 ≤ n) (base : 2 ≤ order) (factors : ∀ p, IsPrime p → p ∣ n → order ∣ p - 1)
    (h : excludesFactors n order) : IsPrime n := by
  have form := divisor_induction (n := n) (P := fun d => ∃ k, d = order * k + 1) ⟨0, rfl⟩
    (fun p prime h => (factors p prime h).imp fun k _ => by have := prime.1; omega)
    (fun a b ⟨k, hk⟩ ⟨l, hl⟩ => ⟨order * k * l + k + l, by grind⟩)
  refine (prime_or_product large).resolve_right fun ⟨x, y, _, below, _, product⟩ => ?_
  obtain ⟨_ | a, rfl⟩ := form x (by omega) ⟨y, product⟩
  · omega
  obtain ⟨_ | b, rfl⟩ := form y (by omega) ⟨_, product.trans (Nat.mul_comm ..)⟩
  · omega
  simp only [excludesFactors, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq] at h
  obtain small | ⟨small, h⟩ := h
  · have least (k : Nat) : order + 1 ≤ order * (k + 1) + 1 := by rw [Nat.mul_succ]; omega
    have := Nat.mul_le_mul (least a) (least b)
    omega
  · obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le
      (Nat.le_of_succ_le_succ (Nat.le_of_mul_le_mul_left (Nat.le_of_succ_le_succ below) (by omega)))
    obtain ⟨sum, prod⟩ := digits base product small
    have square : (a + 1 + (a + k + 1)) * (a + 1 + (a + k + 1)) = k * k + 4 * ((a + 1) * (a + k + 1)) := by
      clear h sum prod form product small below factors; grind
    rw [sum, prod, square, Nat.add_sub_cancel, sqrt_square] at h
    omega

theorem Step.hasOrder_sound (h : step.hasOrder) (all : ∀ q ∈ step.factors, IsPrime q) (prime : IsPrime p)
    (factor : p ∣ step.number) :
    step.witness ^ step.factors.prod ≡ 1 [mod p] ∧ ∀ m : Nat, step.witness ^ m ≡ 1 [mod p] → step.factors.prod ∣ m := by
  simp only [hasOrder, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, List.mem_eraseDups] at h
  have computed (e : Nat) := (Quadratic.power_congruent (a := step.witness) e).of_dvd factor
  have whole : step.witness ^ step.factors.prod ≡ 1 [mod p] := (computed _).symm.trans (.of_eq h.1)
  refine ⟨whole, fun m => order_dvd all whole fun q mem one => prime.not_dvd_of_gcd factor (h.2 q mem) ?_⟩
  exact Congruent.int_iff.1 (Quadratic.congruent_iff.1 ((computed _).trans one)).1

theorem Step.check_sound {known : List Nat} (h : step.check known = .ok ()) (primes : ∀ q ∈ known, IsPrime q) :
    IsPrime step.number := by
  simp only [check] at h
  split at h; contradiction; rename_i shape
  split at h; contradiction; rename_i listed
  split at h; contradiction; rename_i ordered
  have all (q : Nat) (mem : q ∈ step.factors) : IsPrime q := by
    have : q ∈ known ∨ isSmallPrime q := by
      simp only [Bool.not_eq_true', Bool.not_eq_false, List.all_eq_true, List.mem_eraseDups] at listed
      simpa using listed q mem
    exact this.elim (primes q) isSmallPrime_sound
  have orders {p} := Step.hasOrder_sound (p := p) (by simpa using ordered) all
  have odd {p} (factor : p ∣ step.number) : p % 2 = 1 := by
    have := mt (Nat.dvd_trans (a := 2) · factor) (by omega)
    omega
  split at h
  next real =>
    split at h
    next enough =>
      refine excludesFactors_sound (by omega) enough.1 (fun p prime factor => ?_) enough.2
      obtain ⟨whole, least⟩ := orders prime factor
      rw [← Nat.sub_add_cancel (show 1 ≤ step.factors.prod by omega)] at whole
      exact least _ (Quadratic.real_order prime (odd factor) real whole)
    contradiction
  split at h; contradiction; rename_i unit
  split at h
  next enough =>
    simp only [not_or, Decidable.not_not] at unit
    refine prime_of_large_factors (by omega) (fun p prime factor => ?_) enough
    have norm := (Congruent.int_iff.2 (Int.dvd_of_emod_eq_zero unit.2)).of_dvd factor
    have := prime.1
    obtain h | h := Quadratic.norm_one_order prime (odd factor) (prime.not_dvd_of_gcd factor unit.1) norm <;>
      have := Nat.le_of_dvd (by omega) ((orders prime factor).2 _ h) <;> omega
  contradiction

theorem checkSteps_sound {steps : List Step} {known : List Nat} (h : checkSteps steps = .ok known) :
    ∀ q ∈ known, IsPrime q := by
  induction steps generalizing known with
  | nil => cases h; simp
  | cons step rest ih =>
    simp only [checkSteps, bind_eq_ok, mapError_eq_ok] at h
    obtain ⟨_, earlier, _, checked, ⟨⟩⟩ := h
    exact List.forall_mem_cons.2 ⟨Step.check_sound checked (ih earlier), ih earlier⟩

end Limbsmith.Primality
