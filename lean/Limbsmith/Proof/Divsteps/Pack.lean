import Limbsmith.Check.Divsteps
import Limbsmith.Proof.WordProgram
import Limbsmith.Theory.Divsteps.Matrix
/-! What `stepStage`, `pack` and `unpack` compute.

The words run true division steps on the integers of `State.packed`. Those agree with `f` and `g` in their low bits,
so they have the same matrix, and the powers of two that were taken from them carry that matrix along. -/
namespace Limbsmith.Divsteps
variable {w k low : Nat} {s : State} {state : List Int}

@[simp] theorem eval_word {ν : Nat → Int} {i : Nat} : (word i).eval ν = ν i := rfl

@[simp] theorem eval_power {ν : Nat → Int} {e : Nat} : (power e).eval ν = 2 ^ e := by simp [power]

@[simp] theorem run_word {i : Nat} {rest : Stage} :
    Stage.run w state (word i :: rest) = state.getD i 0 :: Stage.run w state rest := rfl

theorem run_keep {start count : Nat} (h : start + count ≤ state.length) :
    Stage.run w state (keep start count) = (state.drop start).take count := by
  refine List.ext_getElem (by simp [Stage.run, keep]; omega) fun i hi _ => ?_
  have : start + i < state.length := by simp [Stage.run, keep] at hi; omega
  simp [Stage.run, keep, Expr.isPlain, Expr.eval, this]

theorem two_pow_le {m n : Nat} (h : m ≤ n) : (2 : Int) ^ m ≤ 2 ^ n := by
  exact_mod_cast Nat.pow_le_pow_right Nat.two_pos h

theorem two_pow_dvd {m n : Nat} (h : m ≤ n) : (2 : Int) ^ m ∣ 2 ^ n := by exact_mod_cast Nat.pow_dvd_pow 2 h

/-! ## One step -/

/-- The word for `-δ - 1/2`. -/
def State.z (w : Nat) (s : State) : Int := -(s.d + 1) / 2 % 2 ^ w

/-- `[z, H, G]`. -/
def State.words (w : Nat) (s : State) : List Int := [s.z w, s.f / 2 % 2 ^ w, s.g % 2 ^ w]

/-- The next `n` steps find the sign of `δ` in the top bit of `z`. -/
def State.Lasts (w n : Nat) (s : State) : Prop := s.d % 2 = 1 ∧ s.f % 2 = 1 ∧ s.d.natAbs + 2 * n < (2 : Int) ^ w

theorem State.Lasts.mono {m n : Nat} (h : s.Lasts w n) (le : m ≤ n) : s.Lasts w m := by
  unfold State.Lasts at *
  omega

theorem State.Lasts.steps {m n : Nat} (h : s.Lasts w (m + n)) : (steps m s).Lasts w n := by
  have := steps_d m s
  have := steps_odd m h.2.1
  unfold State.Lasts at *
  omega

/-- The word for a number in two's complement, and its top bit. -/
theorem signed_word {x half : Int} (h : -half ≤ x ∧ x < half) :
    x % (2 * half) = (if x < 0 then x + 2 * half else x) ∧ x % (2 * half) / half = if x < 0 then 1 else 0 := by
  split
  · rw [← Int.add_emod_right, Int.emod_eq_of_lt (by omega) (by omega)]
    exact ⟨rfl, (Int.ediv_eq_iff_of_pos (by omega)).2 (by omega)⟩
  · rw [Int.emod_eq_of_lt (by omega) (by omega)]
    exact ⟨rfl, Int.ediv_eq_zero_of_lt (by omega) h.2⟩

/-- The words that stand for `s` become those that stand for `step s`. -/
theorem run_stepStage {others : List Int} (lasts : s.Lasts w 0) (small : s.g.natAbs < 2 ^ (w - 1)) :
    Stage.run w (s.words w ++ others) (stepStage w others.length) = (step s).words w ++ others := by
  obtain ⟨oddD, oddF, short⟩ := lasts
  obtain _ | w := w
  · omega
  have small : (s.g.natAbs : Int) < 2 ^ w := by exact_mod_cast small
  obtain ⟨value, sign⟩ := signed_word (x := s.g) (half := 2 ^ w) (by omega)
  have swaps := (signed_word (x := -(s.d + 1) / 2) (half := 2 ^ w) (by omega)).2
  have odd : s.g % (2 * 2 ^ w) % 2 = s.g % 2 := by omega
  have half : s.g % (2 * 2 ^ w) / 2 - s.g % (2 * 2 ^ w) / 2 ^ w * 2 ^ w = s.g / 2 := by
    rw [sign, value]; split <;> omega
  have cancel (a b : Int) : a + (b - a) = b := by omega
  rw [stepStage, Stage.run_append, run_keep (by simp [State.words]; omega)]
  simp only [Expr.select, Stage.run_add, Stage.run_nil, Expr.low, Expr.high, Expr.shift, Expr.eval_add, Expr.eval_sub,
    Expr.eval_mul, Expr.eval_div, Expr.eval_mod, Expr.eval_const, Expr.eval_ofNat, eval_word, State.words, State.z,
    List.cons_append, List.getD_cons_zero, List.getD_cons_succ, Int.natCast_pow, Int.cast_ofNat_Int,
    Nat.add_sub_cancel, Int.pow_one, Int.pow_succ' 2 w, odd, half, swaps]
  have negative : -(s.d + 1) / 2 < 0 ↔ 0 < s.d := by omega
  rcases step_cases s with ⟨hd, hg, e, -⟩ | ⟨hd, hg, e, -⟩ | ⟨hg, e, -⟩
  · simp [e, hg, negative, hd, cancel]
    refine ⟨?_, ?_⟩ <;> congr 1 <;> omega
  · simp [e, hg, negative, Int.not_lt.2 hd, cancel, Int.add_right_comm (s.g / 2) _ 1]
    refine ⟨?_, ?_⟩ <;> congr 1 <;> omega
  · simp [e, hg]
    congr 1; omega

/-- So do any number of steps. -/
theorem run_stepStages {others : List Int} {bound : Nat} (lasts : s.Lasts w k)
    (small : s.f.natAbs ≤ bound ∧ s.g.natAbs ≤ bound) (fits : bound < 2 ^ (w - 1)) :
    (List.replicate k (stepStage w others.length)).foldl (Stage.run w) (s.words w ++ others) =
      (steps k s).words w ++ others := by
  induction k generalizing s with
  | zero => rfl
  | succ k ih =>
    rw [List.replicate_succ, List.foldl_cons, run_stepStage (lasts.mono (Nat.zero_le _)) (by omega)]
    exact ih (State.Lasts.steps (m := 1) (Nat.add_comm .. ▸ lasts)) (steps_bounded 1 small)

/-! ## Packing -/

/-- The sizes with which a pack works. -/
def PackFits (w k low : Nat) : Prop := 1 ≤ low ∧ k ≤ low ∧ low + 2 * k + 4 ≤ w

def State.packed (k low : Nat) (s : State) : State :=
  ⟨s.d, s.f % 2 ^ low - 2 ^ (low + k + 1), s.g % 2 ^ low - 2 ^ (low + 2 * k + 2)⟩

theorem packed_congr : 2 ^ low ∣ (s.packed k low).f - s.f ∧ 2 ^ low ∣ (s.packed k low).g - s.g := by
  have (x : Int) {e : Nat} (h : low ≤ e) : 2 ^ low ∣ x % 2 ^ low - 2 ^ e - x := by
    rw [show x % 2 ^ low - 2 ^ e - x = x % 2 ^ low - x - 2 ^ e by omega]
    exact Int.dvd_sub Int.dvd_emod_sub_self (two_pow_dvd h)
  exact ⟨this _ (by omega), this _ (by omega)⟩

/-- The packed integers take the same steps as `f` and `g`. -/
theorem packed_matrix (h : k ≤ low) :
    matrix k (s.packed k low) = matrix k s ∧ (steps k (s.packed k low)).d = (steps k s).d :=
  matrix_congr k rfl (Int.dvd_trans (two_pow_dvd h) packed_congr.1) (Int.dvd_trans (two_pow_dvd h) packed_congr.2)

theorem packed_odd (h : 1 ≤ low) (odd : s.f % 2 = 1) : (s.packed k low).f % 2 = 1 := by
  have := Int.dvd_trans (two_pow_dvd h) (packed_congr (s := s) (k := k)).1
  omega

theorem State.Lasts.packed {n : Nat} (lasts : s.Lasts w n) (h : 1 ≤ low) : (s.packed k low).Lasts w n :=
  ⟨lasts.1, packed_odd h lasts.2.1, lasts.2.2⟩

theorem emod_two_pow_range (x : Int) (low : Nat) : 0 ≤ x % 2 ^ low ∧ x % 2 ^ low < 2 ^ low :=
  ⟨Int.emod_nonneg _ (Int.ne_of_gt (two_pow_pos _)), Int.emod_lt_of_pos _ (two_pow_pos _)⟩

theorem packed_bounded :
    (s.packed k low).f.natAbs ≤ 2 ^ (low + 2 * k + 2) ∧ (s.packed k low).g.natAbs ≤ 2 ^ (low + 2 * k + 2) := by
  have := emod_two_pow_range s.f low
  have := emod_two_pow_range s.g low
  have := @two_pow_le low (low + k + 1) (by omega)
  have := @two_pow_le (low + k + 1) (low + 2 * k + 2) (by omega)
  have : ((2 ^ (low + 2 * k + 2) : Nat) : Int) = 2 ^ (low + 2 * k + 2) := by simp
  simp only [State.packed]
  omega

theorem PackFits.bound_lt (fits : PackFits w k low) : 2 ^ (low + 2 * k + 2) < 2 ^ (w - 1) :=
  Nat.pow_lt_pow_right (by decide) (by have := fits.2.2; omega)

/-- `pack` gives `H` and `G` for the packed integers, from any words with the low bits of `f` and `g`. -/
theorem run_pack {f g : Term} (h : 1 ≤ low) (hf : f.eval (state.getD · 0) % 2 ^ low = s.f % 2 ^ low)
    (hg : g.eval (state.getD · 0) % 2 ^ low = s.g % 2 ^ low) :
    Stage.run w state (pack k low f g) = [(s.packed k low).f / 2 % 2 ^ w, (s.packed k low).g % 2 ^ w] := by
  obtain ⟨low, rfl⟩ := Nat.exists_eq_add_of_le' h
  simp only [pack, Stage.run_sub, Stage.run_nil, State.packed, ← hf, ← hg, Expr.low, Expr.high, Expr.eval_sub,
    Expr.eval_mod, Expr.eval_div, eval_power, Int.natCast_pow, Int.cast_ofNat_Int, Nat.add_sub_cancel]
  generalize f.eval _ = x
  have : x % 2 ^ (low + 1) = x % 2 + 2 * (x / 2 % 2 ^ low) := by
    simp only [Int.emod_def, Int.pow_succ', Int.ediv_ediv_of_nonneg (show (0 : Int) ≤ 2 by decide), Int.mul_assoc]
    omega
  congr 2
  rw [this, Int.pow_one]
  omega

/-! ## Unpacking -/

/-- After `k` steps the packed integers hold the matrix, above two small numbers. -/
theorem steps_packed (fits : PackFits w k low) (odd : s.f % 2 = 1) :
    ∃ f g : Int, (-2 ^ low < f ∧ f < 2 ^ low) ∧ (-2 ^ low < g ∧ g < 2 ^ low) ∧
      (steps k (s.packed k low)).f = f - ((matrix k s).u + (matrix k s).v * 2 ^ (k + 1)) * 2 ^ (low + 1) ∧
      (steps k (s.packed k low)).g = g - ((matrix k s).q + (matrix k s).r * 2 ^ (k + 1)) * 2 ^ (low + 1) := by
  let t : State := ⟨s.d, s.f % 2 ^ low, s.g % 2 ^ low⟩
  have agree (x : Int) : 2 ^ k ∣ x % 2 ^ low - x := Int.dvd_trans (two_pow_dvd fits.2.1) Int.dvd_emod_sub_self
  have plain := steps_matrix k (s := t) ((Int.emod_emod_of_dvd _ (two_pow_dvd fits.1)).trans odd)
  have packed := steps_matrix k (packed_odd (k := k) fits.1 odd)
  rw [(matrix_congr k (s := t) (t := s) rfl (agree _) (agree _)).1] at plain
  rw [(packed_matrix fits.2.1).1] at packed
  have := emod_two_pow_range s.f low
  have := emod_two_pow_range s.g low
  have := steps_bounded k (s := t) (bound := (2 ^ low - 1 : Int).toNat) (by simp only [t]; omega)
  refine ⟨(steps k t).f, (steps k t).g, by omega, by omega, ?_⟩
  generalize steps k t = small, steps k (s.packed k low) = large at plain packed
  simp only [State.packed, t, Nat.two_mul, Int.pow_add] at plain packed ⊢
  constructor <;> apply Int.eq_of_mul_eq_mul_left (Int.ne_of_gt (two_pow_pos k)) <;>
    simp only [Int.mul_sub (2 ^ k), plain, packed] <;> grobner

/-- The two entries of a row, from a word in which they start at bit `start + 1`. -/
private theorem row_fields {start : Nat} {x rest u v : Int} (fits : start + 2 * k + 3 ≤ w)
    (hrest : -2 ^ start ≤ rest ∧ rest < 2 ^ start) (hu : -2 ^ k < u ∧ u ≤ 2 ^ k) (hv : -2 ^ k < v ∧ v ≤ 2 ^ k)
    (hx : x = rest - (u + v * 2 ^ (k + 1)) * 2 ^ (start + 1)) :
    let fields := (x % 2 ^ w + 2 ^ start + 2 ^ (start + 1 + k) + 2 ^ (start + 1 + 2 * k + 1)) % 2 ^ w
    fields / 2 ^ (start + 1) % 2 ^ (k + 1) = 2 ^ k - u ∧ fields / 2 ^ (start + 1 + k + 1) = 2 ^ k - v := by
  have digits {a b base : Int} (h : 0 ≤ a ∧ a < base) : (a + base * b) / base = b ∧ (a + base * b) % base = a :=
    (Int.ediv_emod_unique (by omega)).2 ⟨rfl, h⟩
  have lower := @digits (rest + 2 ^ start) (2 ^ k - u + 2 ^ (k + 1) * (2 ^ k - v)) (2 ^ (start + 1)) (by omega)
  have upper := @digits (2 ^ k - u) (2 ^ k - v) (2 ^ (k + 1)) (by omega)
  have sum : x + (2 ^ start + 2 ^ (start + 1 + k) + 2 ^ (start + 1 + 2 * k + 1)) =
      rest + 2 ^ start + 2 ^ (start + 1) * (2 ^ k - u + 2 ^ (k + 1) * (2 ^ k - v)) := by
    simp only [hx, Nat.two_mul, Int.pow_add]
    grobner
  simp only [Int.add_assoc (x % _), Int.emod_add_emod, sum]
  generalize rest + 2 ^ start + _ = fields at lower
  have top : fields / 2 ^ (start + 1 + k + 1) = 2 ^ k - v := by
    rw [Nat.add_assoc _ k, Int.pow_add, ← Int.ediv_ediv_of_nonneg (Int.le_of_lt (two_pow_pos _)), lower.1, upper.1]
  have nonneg : 0 ≤ fields := (Int.ediv_nonneg_iff_of_pos (two_pow_pos (start + 1 + k + 1))).1 (by omega)
  have below : fields < 2 ^ (k + 1) * 2 ^ (start + 1 + k + 1) := Int.lt_mul_of_ediv_lt (two_pow_pos _) (by omega)
  rw [← Int.pow_add] at below
  rw [Int.emod_eq_of_lt nonneg (Int.lt_of_lt_of_le below (two_pow_le (by omega))), lower.1]
  exact ⟨upper.2, top⟩

def Matrix.entries (M : Matrix) : List Int := [M.u, M.v, M.q, M.r]

/-- `unpack` gives the matrix of the `k` steps from `s`. -/
theorem run_unpack {bias H G : Term} (fits : PackFits w k low) (odd : s.f % 2 = 1)
    (hH : H.eval (state.getD · 0) = (steps k (s.packed k low)).f / 2 % 2 ^ w)
    (hG : G.eval (state.getD · 0) = (steps k (s.packed k low)).g % 2 ^ w) :
    Stage.run w state (unpack w k low bias H G) =
      (matrix k s).entries.map fun entry => (entry + bias.eval (state.getD · 0)) % 2 ^ w := by
  obtain ⟨f, g, hf, hg, F, G⟩ := steps_packed fits odd
  obtain ⟨hu, hv, hq, hr⟩ := matrix_entries k s
  obtain ⟨positive, -, room⟩ := fits
  have second := row_fields (w := w) (by omega) (by omega) hq hr G
  obtain ⟨low, rfl⟩ := Nat.exists_eq_add_of_le' positive
  have first := row_fields (w := w) (start := low) (x := (steps k (s.packed k (low + 1))).f / 2) (rest := f / 2)
    (by omega) (by omega) hu hv (by rw [F, Int.pow_succ _ (low + 1), ← Int.mul_assoc]; omega)
  simp only [unpack, Stage.run_append, Stage.run_sub, Stage.run_nil, Expr.low, Expr.high, Expr.eval_add, Expr.eval_sub,
    Expr.eval_mod, Expr.eval_div, eval_power, Int.natCast_pow, Int.cast_ofNat_Int, Nat.add_sub_cancel, hH, hG, first,
    second]
  have cancel (a b c : Int) : a + b - (b - c) = c + a := by omega
  simp only [cancel]
  rfl

end Limbsmith.Divsteps
