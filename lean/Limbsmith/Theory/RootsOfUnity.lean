import Limbsmith.Theory.Euler
/-! The roots of unity modulo a prime whose orders are powers of two. -/
namespace Limbsmith

/-- `g` has order `2^s` modulo the prime `p`. -/
structure Tower (p : Nat) where
  (g : Int) (s : Nat)
  prime : IsPrime p
  half : g ^ 2 ^ (s - 1) ≡ -1 [mod p]

namespace Tower
variable {p : Nat} (T : Tower p) {k : Nat} {t : Int}

/-- The root of order `2^k`. -/
def root (k : Nat) : Int := T.g ^ 2 ^ (T.s - k)

theorem root_pow {i : Nat} (h : k + i ≤ T.s) : T.root (k + i) ^ 2 ^ i = T.root k := by
  rw [root, root, ← Int.pow_mul, ← Nat.pow_add, show T.s - (k + i) + i = T.s - k by omega]

theorem root_square (h : k < T.s) (j : Nat) : T.root (k + 1) ^ j * T.root (k + 1) ^ j = T.root k ^ j := by
  rw [← T.root_pow (k := k) (i := 1) h, ← Int.mul_pow]
  simp [Int.pow_succ]

theorem root_half (h : k < T.s) : T.root (k + 1) ^ 2 ^ k ≡ -1 [mod p] := by
  rw [Nat.add_comm, T.root_pow (by omega)]
  exact T.half

theorem root_order (positive : 0 < k) (h : k ≤ T.s) : T.root k ^ 2 ^ k ≡ 1 [mod p] := by
  obtain ⟨k, rfl⟩ := Nat.exists_eq_add_one.2 positive
  rw [Nat.pow_succ, Nat.mul_two, Int.pow_add]
  exact (T.root_half h).mul (T.root_half h)

/-- Every root of unity is the inverse of a power. -/
theorem logarithm (h : k ≤ T.s) (order : t ^ 2 ^ k ≡ 1 [mod p]) : ∃ j < 2 ^ k, t * T.root k ^ j ≡ 1 [mod p] := by
  induction k generalizing t with
  | zero => exact ⟨0, by decide, by simpa [Int.pow_one] using order⟩
  | succ k ih =>
    obtain ⟨j, small, found⟩ := ih (t := t * t) (by omega)
      (by rwa [Nat.pow_succ, Nat.mul_two, Int.pow_add, ← Int.mul_pow] at order)
    rw [← T.root_square h, Congruent.int_iff] at found
    have factors (u : Int) : t * t * (u * u) - 1 = (t * u - 1) * (t * u - -1) := by grind only
    obtain plus | minus := T.prime.dvd_mul_int (factors _ ▸ found)
    · exact ⟨j, by omega, Congruent.int_iff.2 plus⟩
    · refine ⟨j + 2 ^ k, by omega, ?_⟩
      rw [Int.pow_add, ← Int.mul_assoc]
      exact (Congruent.int_iff.2 minus).mul (T.root_half h)

theorem eq_inverse {j : Nat} (h : k ≤ T.s) (small : j + 1 < 2 ^ k) :
    t ≡ T.root k ^ (2 ^ k - (j + 1)) [mod p] ↔ t * T.root k ^ (j + 1) ≡ 1 [mod p] := by
  have cancel := T.root_order (Nat.pos_of_ne_zero (by rintro rfl; omega)) h
  rw [show 2 ^ k = 2 ^ k - (j + 1) + (j + 1) by omega, Int.pow_add] at cancel
  generalize T.root k ^ (2 ^ k - (j + 1)) = u, T.root k ^ (j + 1) = v at cancel
  refine ⟨fun same => (same.mul (.refl v)).trans cancel, fun one => ?_⟩
  have := ((Congruent.refl t).mul cancel).symm.trans (.trans (.of_eq (by grind only)) (one.mul (.refl u)))
  simpa using this

end Tower
end Limbsmith
