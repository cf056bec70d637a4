import Limbsmith.Theory.Congruence
/-! Raising to a prime power is additive modulo that prime, by the binomial theorem. Fermat's theorem follows. -/
namespace Limbsmith
open Lean.Grind
attribute [local instance] Semiring.natCast
variable {R : Type} [CommRing R] {p : Nat}

private def choose : Nat → Nat → Nat
  | _, 0 => 1
  | 0, _ + 1 => 0
  | n + 1, k + 1 => choose n k + choose n (k + 1)

private theorem choose_above : ∀ {n k : Nat}, n < k → choose n k = 0
  | 0, _ + 1, _ => rfl
  | n + 1, k + 1, h => by rw [choose, choose_above (by omega), choose_above (by omega)]

private theorem choose_self : ∀ n : Nat, choose n n = 1
  | 0 => rfl
  | n + 1 => by rw [choose, choose_self n, choose_above (by omega)]

private theorem choose_absorb : ∀ n k : Nat, (k + 1) * choose (n + 1) (k + 1) = (n + 1) * choose n k
  | 0, 0 => rfl
  | 0, _ + 1 => by simp [choose]
  | n + 1, 0 => by have := choose_absorb n 0; rw [choose]; simp_all [choose]; omega
  | n + 1, k + 1 => by
    have := choose_absorb n k
    have := choose_absorb n (k + 1)
    have : choose (n + 1) (k + 1) = choose n k + choose n (k + 1) := rfl
    rw [choose]
    grind

private theorem dvd_choose (prime : IsPrime p) {k : Nat} (h : k + 1 < p) : p ∣ choose p (k + 1) := by
  obtain ⟨n, rfl⟩ : ∃ n, p = n + 1 := ⟨p - 1, by omega⟩
  exact (prime.dvd_mul ⟨_, choose_absorb n k⟩).resolve_left (Nat.not_dvd_of_pos_of_lt (by omega) h)

/-- The first `m` terms of `(a + b)^n`. -/
private def terms (a b : R) (n : Nat) : Nat → R
  | 0 => 0
  | m + 1 => terms a b n m + (choose n m : R) * a ^ m * b ^ (n - m)

private theorem terms_succ (a b : R) (n m : Nat) :
    terms a b (n + 1) (m + 1) = a * terms a b n m + b * terms a b n (m + 1) := by
  induction m with
  | zero => simp only [terms, choose, Nat.sub_zero, Semiring.pow_succ]; grind
  | succ m ih =>
    have shift : (choose n (m + 1) : R) * b ^ (n - m) = (choose n (m + 1) : R) * (b ^ (n - (m + 1)) * b) := by
      by_cases h : m < n
      · rw [← Semiring.pow_succ, show n - (m + 1) + 1 = n - m by omega]
      · rw [choose_above (by omega), Semiring.natCast_zero, Semiring.zero_mul, Semiring.zero_mul]
    rw [terms, ih, terms.eq_2 a b n (m + 1), terms, choose, Semiring.natCast_add, Nat.add_sub_add_right,
      Semiring.pow_succ]
    generalize (choose n (m + 1) : R) = u, (choose n m : R) = v, b ^ (n - m) = x, b ^ (n - (m + 1)) = y,
      a ^ m = z at shift
    grind

private theorem binomial (a b : R) : ∀ n : Nat, (a + b) ^ n = terms a b n (n + 1)
  | 0 => by simp only [terms, choose, Nat.sub_self, Semiring.pow_zero, Semiring.natCast_one]; grind
  | n + 1 => by
    rw [terms_succ, terms.eq_2 a b n (n + 1), ← binomial a b n, choose_above (by omega), Semiring.natCast_zero,
      Semiring.pow_succ]
    grind

theorem IsPrime.add_pow (prime : IsPrime p) (a b : R) : (a + b) ^ p ≡ a ^ p + b ^ p [mod p] := by
  have inner (m : Nat) (h : m < p) : terms a b p (m + 1) ≡ b ^ p [mod p] := by
    induction m with
    | zero => exact .of_eq (by simp only [terms, choose, Nat.sub_zero, Semiring.natCast_one]; grind)
    | succ m ih =>
      obtain ⟨k, hk⟩ := dvd_choose prime h
      refine .trans ⟨(k : R) * a ^ (m + 1) * b ^ (p - (m + 1)), ?_⟩ (ih (by omega))
      rw [terms, hk, Semiring.natCast_mul]
      simp only [Semiring.mul_assoc]
  have := prime.1
  obtain ⟨k, hk⟩ := inner (p - 1) (by omega)
  rw [show p - 1 + 1 = p by omega] at hk
  refine ⟨k, ?_⟩
  rw [binomial, terms, hk, choose_self, Nat.sub_self, Semiring.natCast_one]
  grind

theorem IsPrime.pow_self (prime : IsPrime p) (a : Int) : a ^ p ≡ a [mod p] := by
  have positive := prime.1
  have natural (m : Nat) : (m : Int) ^ p ≡ m [mod p] := by
    induction m with
    | zero => exact .of_eq (Int.zero_pow (by omega))
    | succ m ih => exact (prime.add_pow (m : Int) 1).trans (ih.add (.of_eq (Int.one_pow)))
  have residue : a ≡ (a % p).toNat [mod p] := by
    rw [Int.toNat_of_nonneg (Int.emod_nonneg _ (by omega))]
    exact Congruent.int_iff.2 Int.dvd_self_sub_emod
  exact ((residue.pow p).trans (natural _)).trans residue.symm

/-- Fermat's little theorem. -/
theorem IsPrime.pow_pred (prime : IsPrime p) {a : Int} (unit : ¬(p : Int) ∣ a) : a ^ (p - 1) ≡ 1 [mod p] := by
  have := prime.1
  have factors : a ^ p - a = a * (a ^ (p - 1) - 1) := by
    rw [Int.mul_sub, ← Int.pow_succ', show p - 1 + 1 = p by omega, Int.mul_one]
  exact Congruent.int_iff.2 ((prime.dvd_mul_int (factors ▸ Congruent.int_iff.1 (prime.pow_self a))).resolve_left unit)

/-- Euler's power is 1 or -1. -/
theorem IsPrime.pow_half (prime : IsPrime p) (odd : p % 2 = 1) {a : Int} (unit : ¬(p : Int) ∣ a) :
    a ^ (p / 2) ≡ 1 [mod p] ∨ a ^ (p / 2) ≡ -1 [mod p] := by
  have factors : a ^ (p - 1) - 1 = (a ^ (p / 2) - 1) * (a ^ (p / 2) - -1) := by
    rw [show p - 1 = p / 2 + p / 2 by omega, Int.pow_add]
    grind
  simpa only [Congruent.int_iff] using prime.dvd_mul_int (factors ▸ Congruent.int_iff.1 (prime.pow_pred unit))

end Limbsmith
