import Limbsmith.Theory.Divsteps.Step
/-! What divsteps preserve: the gcd, and a linear relation with the inputs whose matrix depends
only on `δ` and the low bits. -/
namespace Limbsmith.Divsteps

structure Matrix where
  u : Int
  v : Int
  q : Int
  r : Int

def Matrix.mul (A B : Matrix) : Matrix :=
  ⟨A.u * B.u + A.v * B.q, A.u * B.v + A.v * B.r, A.q * B.u + A.r * B.q, A.q * B.v + A.r * B.r⟩

/-- Twice the linear map that `step` applies to `(f, g)`. -/
def stepMatrix (s : State) : Matrix :=
  if 0 < s.d ∧ s.g % 2 = 1 then ⟨0, 2, -1, 1⟩ else ⟨2, 0, s.g % 2, 1⟩

/-- The transition matrix of the first `n` steps from `s`. -/
def matrix : Nat → State → Matrix
  | 0, _ => ⟨1, 0, 0, 1⟩
  | n + 1, s => (matrix n (step s)).mul (stepMatrix s)

/-- The three kinds of step. -/
theorem step_cases (s : State) :
    (0 < s.d ∧ s.g % 2 = 1 ∧ step s = ⟨2 - s.d, s.g, (s.g - s.f) / 2⟩ ∧ stepMatrix s = ⟨0, 2, -1, 1⟩) ∨
    (s.d ≤ 0 ∧ s.g % 2 = 1 ∧ step s = ⟨2 + s.d, s.f, (s.g + s.f) / 2⟩ ∧ stepMatrix s = ⟨2, 0, 1, 1⟩) ∨
    (s.g % 2 = 0 ∧ step s = ⟨2 + s.d, s.f, s.g / 2⟩ ∧ stepMatrix s = ⟨2, 0, 0, 1⟩) := by
  rcases Int.emod_two_eq s.g with h | h
  · simp [step, stepMatrix, h]
  · by_cases hd : 0 < s.d <;> simp [step, stepMatrix, h, hd] <;> omega

theorem step_odd {s : State} (hf : s.f % 2 = 1) : (step s).f % 2 = 1 := by
  rcases step_cases s with ⟨_, h, e, _⟩ | ⟨_, _, e, _⟩ | ⟨_, e, _⟩ <;> rw [e] <;> assumption

theorem steps_odd (n : Nat) {s : State} (hf : s.f % 2 = 1) : (steps n s).f % 2 = 1 := by
  induction n generalizing s with
  | zero => exact hf
  | succ n ih => exact ih (step_odd hf)

/-- Neither `f` nor `g` outgrows the larger of the two. -/
theorem steps_bounded (n : Nat) {s : State} {bound : Nat} (h : s.f.natAbs ≤ bound ∧ s.g.natAbs ≤ bound) :
    (steps n s).f.natAbs ≤ bound ∧ (steps n s).g.natAbs ≤ bound := by
  induction n generalizing s with
  | zero => exact h
  | succ n ih =>
    refine ih ?_
    rcases step_cases s with ⟨_, _, e, _⟩ | ⟨_, _, e, _⟩ | ⟨_, e, _⟩ <;> rw [e] <;> dsimp only <;> omega

theorem steps_d (n : Nat) (s : State) : (steps n s).d % 2 = s.d % 2 ∧ (steps n s).d.natAbs ≤ s.d.natAbs + 2 * n := by
  induction n generalizing s with
  | zero => simp [steps]
  | succ n ih =>
    have := ih (step s)
    have : (step s).d = 2 - s.d ∨ (step s).d = 2 + s.d := by unfold step; split <;> simp
    rw [steps]
    omega

/-! ## The gcd -/

theorem gcd_two_mul {f : Int} (hf : f % 2 = 1) (g : Int) : Int.gcd f (2 * g) = Int.gcd f g := by
  have : Int.gcd f 2 = 1 := by
    rw [show f = 1 + 2 * (f / 2) by omega, Int.gcd_add_mul_left_left]; rfl
  exact Int.gcd_mul_right_right_of_gcd_eq_one this

theorem step_gcd {s : State} (hf : s.f % 2 = 1) : Int.gcd (step s).f (step s).g = Int.gcd s.f s.g := by
  rw [← gcd_two_mul (step_odd hf)]
  rcases step_cases s with ⟨_, _, e, _⟩ | ⟨_, _, e, _⟩ | ⟨_, e, _⟩ <;> rw [e] <;> dsimp only <;>
    rw [Int.mul_ediv_cancel' (by omega)]
  · simp [Int.gcd_comm]
  · simp

theorem steps_gcd (n : Nat) {s : State} (hf : s.f % 2 = 1) :
    Int.gcd (steps n s).f (steps n s).g = Int.gcd s.f s.g := by
  induction n generalizing s with
  | zero => rfl
  | succ n ih => exact (ih (step_odd hf)).trans (step_gcd hf)

/-! ## The transition matrix -/

theorem step_matrix {s : State} (hf : s.f % 2 = 1) :
    2 * (step s).f = (stepMatrix s).u * s.f + (stepMatrix s).v * s.g ∧
    2 * (step s).g = (stepMatrix s).q * s.f + (stepMatrix s).r * s.g := by
  rcases step_cases s with ⟨_, _, e, m⟩ | ⟨_, _, e, m⟩ | ⟨_, e, m⟩ <;> rw [e, m] <;> dsimp only <;> omega

theorem steps_matrix (n : Nat) {s : State} (hf : s.f % 2 = 1) :
    2 ^ n * (steps n s).f = (matrix n s).u * s.f + (matrix n s).v * s.g ∧
    2 ^ n * (steps n s).g = (matrix n s).q * s.f + (matrix n s).r * s.g := by
  induction n generalizing s with
  | zero => simp [steps, matrix]
  | succ n ih =>
    have rest := ih (step_odd hf)
    have first := step_matrix hf
    simp only [steps, matrix, Matrix.mul, Int.pow_succ]
    clear ih hf
    constructor <;> grind

theorem matrix_add (m n : Nat) (s : State) : matrix (m + n) s = (matrix n (steps m s)).mul (matrix m s) := by
  induction m generalizing s with
  | zero => simp [matrix, steps, Matrix.mul]
  | succ m ih =>
    rw [Nat.add_right_comm]
    simp only [matrix, steps, ih, Matrix.mul]
    congr 1 <;> grind

theorem matrix_succ (n : Nat) (s : State) : matrix (n + 1) s = (stepMatrix (steps n s)).mul (matrix n s) := by
  rw [matrix_add n 1]
  simp [matrix, Matrix.mul]

/-- No entry is `-2^n`, so each fits in `n + 1` bits. -/
theorem matrix_entries (n : Nat) (s : State) :
    let M := matrix n s
    (-2 ^ n < M.u ∧ M.u ≤ 2 ^ n) ∧ (-2 ^ n < M.v ∧ M.v ≤ 2 ^ n) ∧
      (-2 ^ n < M.q ∧ M.q ≤ 2 ^ n) ∧ (-2 ^ n < M.r ∧ M.r ≤ 2 ^ n) := by
  induction n with
  | zero => simp [matrix]
  | succ n ih =>
    rcases step_cases (steps n s) with ⟨_, _, _, m⟩ | ⟨_, _, _, m⟩ | ⟨_, _, m⟩ <;>
      simp only [matrix_succ, Matrix.mul, m] at ih ⊢ <;> omega

/-! ## Batching -/

/-- The first `k` steps see only `δ` and the low `k` bits of `f` and `g`. -/
theorem matrix_congr (k : Nat) {s t : State} (hd : s.d = t.d) (hf : 2 ^ k ∣ s.f - t.f) (hg : 2 ^ k ∣ s.g - t.g) :
    matrix k s = matrix k t ∧ (steps k s).d = (steps k t).d := by
  induction k generalizing s t with
  | zero => exact ⟨rfl, hd⟩
  | succ k ih =>
    obtain ⟨a, ha⟩ := hf
    obtain ⟨b, hb⟩ := hg
    rw [Int.pow_succ', Int.mul_assoc] at ha hb
    have next : stepMatrix s = stepMatrix t ∧ (step s).d = (step t).d ∧
        2 ^ k ∣ (step s).f - (step t).f ∧ 2 ^ k ∣ (step s).g - (step t).g := by
      rcases step_cases s with ⟨_, _, e, m⟩ | ⟨_, _, e, m⟩ | ⟨_, e, m⟩ <;>
        rcases step_cases t with ⟨_, _, e', m'⟩ | ⟨_, _, e', m'⟩ | ⟨_, e', m'⟩ <;>
        (try omega) <;> rw [e, m, e', m', hd] <;> refine ⟨rfl, rfl, ?_⟩ <;> dsimp only
      · exact ⟨⟨b + b, by rw [Int.mul_add]; omega⟩, b - a, by rw [Int.mul_sub]; omega⟩
      · exact ⟨⟨a + a, by rw [Int.mul_add]; omega⟩, b + a, by rw [Int.mul_add]; omega⟩
      · exact ⟨⟨a + a, by rw [Int.mul_add]; omega⟩, b, by omega⟩
    have rest := ih next.2.1 next.2.2.1 next.2.2.2
    exact ⟨by rw [matrix, matrix, rest.1, next.1], rest.2⟩

end Limbsmith.Divsteps
