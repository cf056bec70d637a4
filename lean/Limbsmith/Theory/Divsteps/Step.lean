/-! The half-delta division step, and how a run falls into rounds from `δ = 1/2` back to `δ = 1/2`.

The algorithm is from Bernstein and Yang, "Fast constant-time gcd computation and modular inversion" (2019). -/
namespace Limbsmith.Divsteps

/-- A divstep state. The field `d` holds `2δ`, so the start `δ = 1/2` is `d = 1`. -/
structure State where
  d : Int
  f : Int
  g : Int

def step (s : State) : State :=
  if 0 < s.d ∧ s.g % 2 = 1 then ⟨2 - s.d, s.g, (s.g - s.f) / 2⟩
  else ⟨2 + s.d, s.f, (s.g + s.g % 2 * s.f) / 2⟩

def steps : Nat → State → State
  | 0, s => s
  | n + 1, s => steps n (step s)

theorem steps_add (m n : Nat) (s : State) : steps (m + n) s = steps n (steps m s) := by
  induction m generalizing s with
  | zero => simp [steps]
  | succ m ih => rw [Nat.add_right_comm]; exact ih _

theorem steps_succ (n : Nat) (s : State) : steps (n + 1) s = step (steps n s) := steps_add n 1 s

theorem two_pow_pos (k : Nat) : (0 : Int) < 2 ^ k := Int.pow_pos (by decide)

theorem steps_halve (k : Nat) (d f h : Int) : steps k ⟨d, f, 2 ^ k * h⟩ = ⟨d + 2 * k, f, h⟩ := by
  induction k generalizing d with
  | zero => simp [steps]
  | succ k ih =>
    have e : 2 ^ (k + 1) * h = 2 * (2 ^ k * h) := by grind
    have : step ⟨d, f, 2 * (2 ^ k * h)⟩ = ⟨2 + d, f, 2 ^ k * h⟩ := by simp [step]
    rw [steps, e, this, ih]
    congr 1; omega

theorem steps_zero (n : Nat) (d f : Int) : (steps n ⟨d, f, 0⟩).g = 0 := by
  simpa using congrArg State.g (steps_halve n d f 0)

/-- While `δ` is negative there is no swap, and `g` gains a bounded multiple of `f`. -/
theorem steps_climb (k : Nat) {f : Int} (hf : f % 2 = 1) (g : Int) :
    ∃ q g' : Int, 0 ≤ q ∧ q < 2 ^ k ∧ 2 ^ k * g' = g + q * f ∧
      steps k ⟨1 - 2 * k, f, g⟩ = ⟨1, f, g'⟩ := by
  induction k generalizing g with
  | zero => exact ⟨0, g, by simp [steps]⟩
  | succ k ih =>
    obtain ⟨q, g', h0, h1, h2, h3⟩ := ih ((g + g % 2 * f) / 2)
    have exact : 2 * ((g + g % 2 * f) / 2) = g + g % 2 * f := by
      rcases Int.emod_two_eq g with h | h <;> rw [h] <;> omega
    refine ⟨2 * q + g % 2, g', by omega, by omega, by grind, ?_⟩
    rw [← h3, steps, step, if_neg (by dsimp only; omega)]
    congr 2; dsimp only; omega

/-- A round is `k` halvings, one swap, and `k` steps that bring `δ` back to `1/2`. -/
theorem steps_round (k : Nat) {f h : Int} (hf : f % 2 = 1) (hh : h % 2 = 1) :
    ∃ t g' : Int, 1 ≤ t ∧ t ≤ 2 * 2 ^ k - 1 ∧ 2 * 2 ^ k * g' = t * h - f ∧
      steps (2 * k + 1) ⟨1, f, 2 ^ k * h⟩ = ⟨1, h, g'⟩ := by
  obtain ⟨q, g', h0, h1, h2, h3⟩ := steps_climb k hh ((h - f) / 2)
  have exact : 2 * ((h - f) / 2) = h - f := by omega
  refine ⟨2 * q + 1, g', by omega, by omega, by grind, ?_⟩
  rw [show 2 * k + 1 = k + (k + 1) by omega, steps_add, steps_halve, ← h3, steps, step,
    if_pos ⟨by dsimp only; omega, hh⟩]
  congr 2; dsimp only; omega

theorem exists_odd_part (g : Int) (hg : g ≠ 0) : ∃ (k : Nat) (h : Int), h % 2 = 1 ∧ g = 2 ^ k * h := by
  induction hn : g.natAbs using Nat.strongRecOn generalizing g with
  | ind n ih =>
    rcases Int.emod_two_eq g with even | odd
    · obtain ⟨k, h, hh, e⟩ := ih (g / 2).natAbs (by omega) (g / 2) (by omega) rfl
      exact ⟨k + 1, h, hh, by grind⟩
    · exact ⟨0, g, odd, by simp⟩

end Limbsmith.Divsteps
