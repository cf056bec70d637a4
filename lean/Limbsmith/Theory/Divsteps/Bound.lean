import Limbsmith.Theory.Divsteps.Polygon
/-! How many division steps bring `g` to 0.

The proof follows Bernstein's convex-hull argument, as formalised by Bernstein and Harrison in HOL Light (`Divstep/`),
which is the source of the constant; see also Wuille's `safegcd-bounds`. Here the run is cut into rounds from
`δ = 1/2` back to `δ = 1/2`, so one polygon is enough. Its edges define a norm that a round of `2k + 1` steps shrinks
by `(P/Q)^(2k+1)`. A lattice point whose round would outlast the remaining steps has too large a norm. -/
namespace Limbsmith.Divsteps
open Polygon

private theorem done_of_norm (n : Nat) {f g : Int} (hf : f % 2 = 1) (small : norm f g * P ^ n < unit * Q ^ n) :
    (steps n ⟨1, f, g⟩).g = 0 := by
  induction n using Nat.strongRecOn generalizing f g with
  | ind n ih =>
    by_cases hg : g = 0
    · exact hg ▸ steps_zero n 1 f
    obtain ⟨k, h, hh, rfl⟩ := exists_odd_part g hg
    rcases Nat.lt_or_ge (2 * k) n with hn | hn
    · -- The round fits in `n` steps, and the norm pays for it.
      obtain ⟨m, rfl⟩ := Nat.exists_eq_add_of_le (show 2 * k + 1 ≤ n from hn)
      obtain ⟨t, g', h0, h1, h2, h3⟩ := steps_round k hf hh
      rw [steps_add, h3]
      refine ih m (by omega) hh (Int.lt_of_mul_lt_mul_right ?_ (Int.le_of_lt (Q_pow_pos (2 * k + 1))))
      calc norm h g' * P ^ m * Q ^ (2 * k + 1) = norm h g' * Q ^ (2 * k + 1) * P ^ m := Int.mul_right_comm ..
        _ ≤ norm f (2 ^ k * h) * P ^ (2 * k + 1) * P ^ m :=
          Int.mul_le_mul_of_nonneg_right (norm_round h0 h1 h2) (Int.le_of_lt (P_pow_pos m))
        _ < unit * Q ^ (2 * k + 1) * Q ^ m := by simpa only [Int.pow_add _ _ m, Int.mul_assoc] using small
        _ = _ := Int.mul_right_comm ..
    · -- The round does not fit; but no such lattice point has so small a norm.
      obtain ⟨m, hm⟩ := Nat.exists_eq_add_of_le hn
      have pow : P ^ m ≤ Q ^ m := pow_le_pow (by decide) (by decide) m
      have less := Int.mul_lt_mul small pow (P_pow_pos m)
        (Int.mul_nonneg (by decide) (Int.le_of_lt (Q_pow_pos n)))
      rw [Int.mul_assoc, Int.mul_assoc, ← Int.pow_add, ← Int.pow_add, ← hm] at less
      exact absurd (norm_lattice k hf hh) (Int.not_le.2 less)

private theorem rate {p q u v b n : Nat} (hp : 0 < p) (hpq : p < q) (base : 2 ^ v * p ^ u ≤ q ^ u)
    (hn : u * b + 1 ≤ v * n) : 2 ^ b * p ^ n < q ^ n := by
  obtain ⟨r, hr⟩ : ∃ r, n * v = u * b + (r + 1) := ⟨v * n - (u * b + 1), by rw [Nat.mul_comm n]; omega⟩
  have : (2 ^ b * p ^ n) ^ v < (q ^ n) ^ v :=
    calc (2 ^ b * p ^ n) ^ v = (2 ^ v * p ^ u) ^ b * p ^ (r + 1) := by
          simp only [Nat.mul_pow, ← Nat.pow_mul, hr, Nat.pow_add p (u * b), Nat.mul_comm b v, Nat.mul_assoc]
      _ < (q ^ u) ^ b * q ^ (r + 1) :=
          Nat.mul_lt_mul_of_le_of_lt (Nat.pow_le_pow_left base b) (Nat.pow_lt_pow_left hpq (by omega))
            (Nat.pow_pos (Nat.pow_pos (by omega)))
      _ = (q ^ n) ^ v := by rw [← Nat.pow_mul, ← Nat.pow_mul, hr, ← Nat.pow_add]
  exact Nat.lt_of_not_le fun h => Nat.not_le_of_lt this (Nat.pow_le_pow_left h v)

private theorem done_of_bits {b n : Nat} {f g : Int} (hf : f % 2 = 1) (small : norm f g ≤ unit * 2 ^ b)
    (hn : 9437 * b + 1 ≤ 4096 * n) : (steps n ⟨1, f, g⟩).g = 0 := by
  have nat := rate (p := P.toNat) (q := Q.toNat) (by decide) (by decide) (by decide +kernel) hn
  have int : 2 ^ b * P ^ n < Q ^ n := Int.ofNat_lt.2 nat |> (by simpa [P, Q] using ·)
  refine done_of_norm n hf ?_
  calc norm f g * P ^ n ≤ unit * 2 ^ b * P ^ n := Int.mul_le_mul_of_nonneg_right small (Int.le_of_lt (P_pow_pos n))
    _ < unit * Q ^ n := Int.mul_assoc .. ▸ Int.mul_lt_mul_of_pos_left int (by decide)

/-- The bound for every size `b`. It is 590 steps at 256 bits. -/
theorem divsteps_bound {b n : Nat} {f g : Int} (hf : f % 2 = 1) (h0 : 0 ≤ g) (h1 : g ≤ f)
    (h2 : f ≤ 2 ^ b) (hn : 9437 * b + 1 ≤ 4096 * n) : (steps n ⟨1, f, g⟩).g = 0 :=
  done_of_bits hf (Int.le_trans (norm_start h0 h1) (Int.mul_le_mul_of_nonneg_left h2 (by decide))) hn

/-- If `g` may exceed `f`, the bound is that for one more bit. -/
theorem divsteps_bound_unordered {b n : Nat} {f g : Int} (odd : f % 2 = 1) (hf : 0 ≤ f ∧ f ≤ 2 ^ b)
    (hg : 0 ≤ g ∧ g ≤ 2 ^ b) (hn : 9437 * (b + 1) + 1 ≤ 4096 * n) : (steps n ⟨1, f, g⟩).g = 0 :=
  done_of_bits odd (Int.pow_succ' .. ▸ norm_square hf hg) hn

end Limbsmith.Divsteps
