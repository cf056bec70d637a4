import Limbsmith.Theory.Divsteps.Matrix
import Limbsmith.Theory.Jacobi
/-! How division steps change Jacobi's symbol `(g | f)`.

A step's sign depends on the low three bits of `f`, and on whether `f` turns negative. A batch sees neither `f` nor
its sign, but a shadow that takes the same steps. Steps keep orientation, so the shadow turns negative as often as `f`
does, up to a term for the two ends. That observation is Hamburg's, in ePrint 2021/1271. -/
namespace Limbsmith.Divsteps
variable {k : Nat} {s shadow : State}

def State.symbol (s : State) : Int := jacobi s.g s.f

/-- Its parity says whether a step from `f` to `f'` changes the sign of the symbol. -/
def flips (f f' : Int) : Int :=
  f' / 4 + (if f % 4 = 3 ∧ f' % 4 = 3 then 1 else 0) + if 0 ≤ f ∧ f' < 0 then 1 else 0

private theorem flips_self (f : Int) : flips f f = f / 4 + if f % 4 = 3 then 1 else 0 := by
  simp [flips, ← Int.not_le]

private theorem flips_swap {f g : Int} (hf : f % 2 = 1) (hg : g % 2 = 1) :
    ((if g % 4 = 3 ∧ -f % 4 = 3 then 1 else 0) + (if g < 0 ∧ -f < 0 then 1 else 0) + (g + 2) / 4) % 2 = flips f g % 2 := by
  have opposite : -f % 4 = 3 ↔ ¬f % 4 = 3 := by clear hg; omega
  have signs : g < 0 ∧ -f < 0 ↔ 0 ≤ f ∧ g < 0 := by clear opposite hg; omega
  have quarter : (g + 2) / 4 = g / 4 + if g % 4 = 3 then 1 else 0 := by clear opposite signs hf; omega
  simp only [flips, opposite, signs, quarter]
  clear opposite signs quarter hf hg
  generalize (if 0 ≤ f ∧ g < 0 then 1 else 0 : Int) = c, g / 4 = q
  by_cases a : f % 4 = 3 <;> by_cases b : g % 4 = 3 <;> simp [a, b] <;> clear a b <;> omega

theorem step_symbol (odd : s.f % 2 = 1) : s.symbol = negOnePow (flips s.f (step s).f) * (step s).symbol := by
  have halve {f g g' : Int} (odd : f % 2 = 1) (h : f ∣ g - 2 * g') :
      jacobi g f = negOnePow ((f + 2) / 4) * jacobi g' f := by rw [jacobi_congr h, jacobi_mul odd, jacobi_two odd]
  have stays : negOnePow (flips s.f s.f) = negOnePow ((s.f + 2) / 4) := negOnePow_congr (by rw [flips_self]; omega)
  rcases step_cases s with ⟨_, hg, e, _⟩ | ⟨_, _, e, _⟩ | ⟨_, e, _⟩ <;> simp only [e, State.symbol, stays]
  · rw [← jacobi_neg_right, jacobi_swap hg (by omega), halve (g' := (s.g - s.f) / 2) hg ⟨-1, by omega⟩,
      ← Int.mul_assoc, ← negOnePow_add]
    exact congrArg (· * _) (negOnePow_congr (flips_swap odd hg))
  · exact halve odd ⟨-1, by omega⟩
  · exact halve odd ⟨0, by omega⟩

/-- The sum of `flips` over the first steps. -/
def totalFlips (s : State) : Nat → Int
  | 0 => 0
  | n + 1 => totalFlips s n + flips (steps n s).f (steps (n + 1) s).f

/-- What the shadow's count misses, from `f` at the start and the end, and the shadow's `F` at the end. -/
def ends (first last F : Int) : Int :=
  if first < 0 then if 0 ≤ F ∧ last < 0 then 1 else 0 else if F < 0 ∧ 0 ≤ last then 0 else 1

/-- For `k` steps, `shadow` follows `s` with two bits to spare, and the sign of its `f` is opposite to that of the
matrix's entry `v`. -/
structure Shadows (k : Nat) (s shadow : State) : Prop where
  d : shadow.d = s.d
  f : 2 ^ (k + 2) ∣ shadow.f - s.f
  g : 2 ^ (k + 2) ∣ shadow.g - s.g
  negative : shadow.f < 0
  steep : shadow.g < 2 ^ k * shadow.f

/-- The first `f`, from the inverse of the matrix. -/
private theorem first_eq (odd : s.f % 2 = 1) (n : Nat) :
    (matrix n s).r * (steps n s).f - (matrix n s).v * (steps n s).g = s.f := by
  induction n with
  | zero => simp [matrix, steps]
  | succ n ih =>
    have := step_matrix (steps_odd n odd)
    rw [matrix_succ, steps_succ, ← ih]
    rcases step_cases (steps n s) with ⟨-, -, -, m⟩ | ⟨-, -, -, m⟩ | ⟨-, -, m⟩ <;>
      simp only [m, Matrix.mul] at this ⊢ <;> grobner

namespace Shadows
variable (h : Shadows k s shadow) (odd : s.f % 2 = 1)
include h

private theorem same {n : Nat} (le : n ≤ k) : matrix n shadow = matrix n s ∧ (steps n shadow).d = (steps n s).d :=
  have : (2 : Int) ^ n ∣ 2 ^ (k + 2) := by exact_mod_cast Nat.pow_dvd_pow 2 (by omega)
  matrix_congr n h.d (Int.dvd_trans this h.f) (Int.dvd_trans this h.g)

include odd

private theorem odd' : shadow.f % 2 = 1 := by
  have := Int.dvd_trans (Int.dvd_mul_left (2 ^ (k + 1)) 2) (Int.pow_succ .. ▸ h.f)
  omega

private theorem low_bits {n : Nat} (lt : n < k) :
    8 ∣ (steps n shadow).f - (steps n s).f ∧ 8 ∣ (steps n shadow).g - (steps n s).g := by
  have seen := steps_matrix n (h.odd' odd)
  have real := steps_matrix n odd
  rw [(h.same (Nat.le_of_lt lt)).1] at seen
  have power : (2 : Int) ^ n * 8 ∣ 2 ^ (k + 2) := ⟨2 ^ (k - n - 1), by
    rw [show k + 2 = n + 3 + (k - n - 1) by omega, Int.pow_add, Int.pow_add]; rfl⟩
  have row {x y u v : Int} (hx : 2 ^ n * x = u * shadow.f + v * shadow.g) (hy : 2 ^ n * y = u * s.f + v * s.g) :
      8 ∣ x - y := by
    refine Int.dvd_of_mul_dvd_mul_left (Int.ne_of_gt (two_pow_pos n)) (Int.dvd_trans power ?_)
    rw [show 2 ^ n * (x - y) = u * (shadow.f - s.f) + v * (shadow.g - s.g) by grobner]
    exact Int.dvd_add (Int.dvd_mul_of_dvd_right h.f) (Int.dvd_mul_of_dvd_right h.g)
  exact ⟨row seen.1 real.1, row seen.2 real.2⟩

private theorem sign {n : Nat} (le : n ≤ k) :
    (0 < (matrix n s).v → (steps n shadow).f < 0) ∧ ((matrix n s).v < 0 → 0 < (steps n shadow).f) := by
  have seen := (steps_matrix n (h.odd' odd)).1
  have ⟨_, _⟩ := (matrix_entries n s).1
  have : (2 : Int) ^ n ≤ 2 ^ k := by exact_mod_cast Nat.pow_le_pow_right Nat.two_pos le
  rw [(h.same le).1] at seen
  generalize (matrix n s).u = u, (matrix n s).v = v at *
  have steep := h.steep
  have upper := Int.mul_le_mul_of_nonpos_right (show u ≤ 2 ^ k by omega) (Int.le_of_lt h.negative)
  have lower := Int.mul_le_mul_of_nonpos_right (show -2 ^ k ≤ u by omega) (Int.le_of_lt h.negative)
  rw [Int.neg_mul] at lower
  refine ⟨fun _ => Int.neg_of_mul_neg_right ?_ (two_pow_pos n), fun _ => Int.pos_of_mul_pos_right ?_ (two_pow_pos n)⟩
  · have := Int.mul_le_mul_of_nonpos_right (show 1 ≤ v by omega) (show shadow.g ≤ 0 by omega)
    omega
  · have := Int.mul_le_mul_of_nonpos_right (show v ≤ -1 by omega) (show shadow.g ≤ 0 by omega)
    omega

omit h odd in
/-- A swap, from `f` and `F` to `g` and `G`. The equation rules out the signs with which the counts would differ. -/
private theorem swap_flips {first f g F G v r : Int} (nonzero : first ≠ 0) (inverse : r * f - v * g = first)
    (hF : (0 < v → F < 0) ∧ (v < 0 → 0 < F)) (hG : (0 < r → G < 0) ∧ (r < 0 → 0 < G)) (low : 8 ∣ F - f ∧ 8 ∣ G - g) :
    (ends first f F + flips f g) % 2 = (flips F G + ends first g G) % 2 := by
  have signs (x y : Int) : (0 ≤ x → 0 ≤ y → 0 ≤ x * y) ∧ (x ≤ 0 → y ≤ 0 → 0 ≤ x * y) ∧
      (0 ≤ x → y ≤ 0 → x * y ≤ 0) ∧ (x ≤ 0 → 0 ≤ y → x * y ≤ 0) :=
    ⟨Int.mul_nonneg, Int.mul_nonneg_of_nonpos_of_nonpos, Int.mul_nonpos_of_nonneg_of_nonpos,
      Int.mul_nonpos_of_nonpos_of_nonneg⟩
  have := signs r f
  have := signs v g
  clear signs
  simp only [flips, ends, show F % 4 = f % 4 by omega, show G % 4 = g % 4 by omega]
  have quarter : G / 4 % 2 = g / 4 % 2 := by omega
  clear low
  generalize r * f = x, v * g = y, G / 4 = a, g / 4 = b, (if f % 4 = 3 ∧ g % 4 = 3 then 1 else 0 : Int) = c at *
  grind (splits := 30) only

/-- The symbol after `n` steps, from the shadow's run and the signs at both ends. -/
theorem symbol {n : Nat} (le : n ≤ k) :
    s.symbol = negOnePow (totalFlips shadow n + ends s.f (steps n s).f (steps n shadow).f) * (steps n s).symbol := by
  induction n with
  | zero =>
    have := h.negative
    rw [show ends s.f (steps 0 s).f (steps 0 shadow).f = 0 by simp only [ends, steps]; omega]
    exact (Int.one_mul _).symm
  | succ n ih =>
    rw [ih (by omega), step_symbol (steps_odd n odd), ← Int.mul_assoc, ← negOnePow_add, totalFlips]
    simp only [steps_succ]
    refine congrArg (· * _) (negOnePow_congr ?_)
    have low := h.low_bits odd le
    have swaps : (0 < (steps n shadow).d ∧ (steps n shadow).g % 2 = 1) ↔ 0 < (steps n s).d ∧ (steps n s).g % 2 = 1 := by
      rw [(h.same (Nat.le_of_lt le)).2, show (steps n shadow).g % 2 = (steps n s).g % 2 by omega]
    have next := h.sign odd le
    simp only [matrix_succ, steps_succ, stepMatrix, step, swaps] at next ⊢
    split <;> simp only [*, and_self, if_true, if_false, Matrix.mul] at next ⊢
    · rw [Int.add_assoc, Int.add_assoc]
      exact Int.add_emod_eq_add_emod_left _ <| swap_flips (by rintro zero; simp [zero] at odd) (first_eq odd n)
        (h.sign odd (Nat.le_of_lt le)) (by clear low swaps; omega) low
    · rw [Int.add_right_comm]
      refine Int.add_emod_eq_add_emod_right _ (Int.add_emod_eq_add_emod_left _ ?_)
      replace low := low.1
      clear next swaps
      simp only [flips_self]
      omega

end Shadows
end Limbsmith.Divsteps
