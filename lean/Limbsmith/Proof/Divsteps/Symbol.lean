import Limbsmith.Proof.Divsteps.Update
import Limbsmith.Theory.Divsteps.Symbol
/-! What `Divsteps.symbolBatch` and `Divsteps.tally` compute. The packed integers are a shadow of `f` and `g`, and
four bits of the record add up to the parity of their `flips`. -/
namespace Limbsmith.Divsteps
variable {w k i count : Nat} {s : State} {a b A B : Int}

/-! ## Single bits -/

private theorem xor_div (x y i : Nat) :
    (x + y - 2 * (x &&& y : Nat) : Int) / 2 ^ i =
      (x / 2 ^ i : Nat) + (y / 2 ^ i : Nat) - 2 * (x / 2 ^ i &&& y / 2 ^ i : Nat) := by
  induction i with
  | zero => simp
  | succ i ih =>
    rw [Int.pow_succ, ← Int.ediv_ediv_of_nonneg (Int.le_of_lt (two_pow_pos i)), ih]
    simp only [Nat.pow_succ, ← Nat.div_div_eq_div_mul, ← Nat.and_div_two]
    have := @Nat.and_mod_two_eq_one (x / 2 ^ i) (y / 2 ^ i)
    omega

private def bit (a : Int) (i : Nat) : Int := a / 2 ^ i % 2

private theorem bit_emod (a : Int) (lt : i < w) : bit (a % 2 ^ w) i = bit a i := by
  obtain ⟨n, rfl⟩ := Nat.exists_eq_add_of_lt lt
  rw [bit, Int.emod_def a, Nat.add_assoc, Int.pow_add, Int.mul_assoc,
    Int.sub_mul_ediv_left _ _ (Int.ne_of_gt (two_pow_pos i)), Int.pow_succ', Int.mul_assoc,
    Int.sub_mul_emod_self_left, bit]

private theorem bit_and (a b : Int) (lt : i < 64) :
    bit (wordAnd a b) i = if bit a i = 1 ∧ bit b i = 1 then 1 else 0 := by
  rw [← bit_emod a lt, ← bit_emod b lt, wordAnd]
  obtain ⟨x, hx⟩ := Int.eq_ofNat_of_zero_le (emod_two_pow_range a 64).1
  obtain ⟨y, hy⟩ := Int.eq_ofNat_of_zero_le (emod_two_pow_range b 64).1
  have cast (n : Nat) : bit n i = (n / 2 ^ i % 2 : Nat) := by simp [bit]
  have := @Nat.and_mod_two_eq_one (x / 2 ^ i) (y / 2 ^ i)
  simp only [hx, hy, Int.toNat_natCast, cast, Nat.and_div_two_pow]
  omega

private theorem bit_xor (a b : Int) (lt : i < 64) : bit (a + b - 2 * wordAnd a b) i = (bit a i + bit b i) % 2 := by
  have low : (a + b - 2 * wordAnd a b) % 2 ^ 64 = (a % 2 ^ 64 + b % 2 ^ 64 - 2 * wordAnd a b) % 2 ^ 64 := by omega
  rw [← bit_emod _ lt, low, bit_emod _ lt, ← bit_emod a lt, ← bit_emod b lt, wordAnd]
  obtain ⟨x, hx⟩ := Int.eq_ofNat_of_zero_le (emod_two_pow_range a 64).1
  obtain ⟨y, hy⟩ := Int.eq_ofNat_of_zero_le (emod_two_pow_range b 64).1
  simp only [hx, hy, Int.toNat_natCast, bit, xor_div]
  simp

/-! ## The record -/

/-- The bits of `A` and `B` that count. -/
private def counted (w : Nat) (A B : Int) : Int := bit A 0 + bit A (w - 1) + bit B 1 + bit B (w - 1)

/-- The word `H`. -/
private def State.half (w : Nat) (s : State) : Int := s.f / 2 % 2 ^ w

private theorem half_sign (small : s.f.natAbs < 2 ^ (w - 1)) (positive : 0 < w) :
    s.half w / 2 ^ (w - 1) = if s.f < 0 then 1 else 0 := by
  obtain ⟨w, rfl⟩ := Nat.exists_eq_add_of_le' positive
  have small : (s.f.natAbs : Int) < 2 ^ w := by exact_mod_cast small
  rw [State.half, Int.pow_succ', Nat.add_sub_cancel, (signed_word (by omega)).2]
  omega

private theorem counted_step {t : State} (size : 2 ≤ w ∧ w ≤ 64) (odd : s.f % 2 = 1 ∧ t.f % 2 = 1)
    (hs : s.f.natAbs < 2 ^ (w - 1)) (ht : t.f.natAbs < 2 ^ (w - 1)) :
    let both := wordAnd (s.half w) (t.half w)
    counted w ((A + both - 2 * wordAnd A both) % 2 ^ w) ((B + t.half w - 2 * wordAnd B (t.half w)) % 2 ^ w) % 2 =
      (counted w A B + flips s.f t.f) % 2 := by
  have low (s : State) : bit (s.half w) 0 = s.f / 2 % 2 ∧ bit (s.half w) 1 = s.f / 4 % 2 := by
    rw [State.half, bit_emod _ (by omega), bit_emod _ (by omega), bit, bit]
    omega
  have top {s : State} (h : s.f.natAbs < 2 ^ (w - 1)) : bit (s.half w) (w - 1) = if s.f < 0 then 1 else 0 := by
    rw [bit, half_sign h (by omega)]
    omega
  simp (disch := omega) only [counted, bit_emod, bit_xor, bit_and]
  simp only [low, top hs, top ht, flips, show s.f / 2 % 2 = 1 ↔ s.f % 4 = 3 by omega,
    show t.f / 2 % 2 = 1 ↔ t.f % 4 = 3 by omega]
  clear hs ht top low odd size
  by_cases s.f < 0 <;> by_cases t.f < 0 <;> simp [*, ← Int.not_lt] <;> omega

private def symbolStep (w : Nat) : List Stage :=
  [stepStage w 3 ++ [word 1], keep 0 3 ++ [(word 3).xor ((word 6).and (word 1)), (word 4).xor (word 1), word 5]]

private theorem run_symbolSteps {bound : Nat} (top : Int) (size : 2 ≤ w ∧ w ≤ 64) (lasts : s.Lasts w k)
    (small : s.f.natAbs ≤ bound ∧ s.g.natAbs ≤ bound) (fits : bound < 2 ^ (w - 1)) :
    ∃ A B, counted w A B % 2 = totalFlips s k % 2 ∧
      (List.replicate k (symbolStep w)).flatten.foldl (Stage.run w) (s.words w ++ [0, 0, top]) =
        (steps k s).words w ++ [A, B, top] := by
  induction k with
  | zero => exact ⟨0, 0, by simp [counted, bit, totalFlips], rfl⟩
  | succ k ih =>
    obtain ⟨A, B, parity, run⟩ := ih (lasts.mono (Nat.le_succ k))
    have before := steps_bounded k small
    have after := steps_bounded (k + 1) small
    have next := counted_step (A := A) (B := B) size ⟨steps_odd k lasts.2.1, steps_odd (k + 1) lasts.2.1⟩
      (Nat.lt_of_le_of_lt before.1 fits) (Nat.lt_of_le_of_lt after.1 fits)
    refine ⟨_, _, next.trans (by rw [totalFlips, Int.add_emod, parity, ← Int.add_emod]), ?_⟩
    have stepped := run_stepStage (others := [A, B, top]) (lasts.steps.mono (Nat.zero_le 1))
      (Nat.lt_of_le_of_lt before.2 fits)
    rw [List.replicate_succ', List.flatten_append, List.foldl_append, run, steps_succ]
    exact congrArg (Stage.run w · _) (Stage.run_append.trans (congrArg (· ++ _) stepped))

theorem shadows_packed (k : Nat) (s : State) : Shadows k s (s.packed k (k + 2)) := by
  have := emod_two_pow_range s.f (k + 2)
  have := emod_two_pow_range s.g (k + 2)
  have := @two_pow_le (k + 2) (k + 2 + k + 1) (by omega)
  refine ⟨rfl, packed_congr.1, packed_congr.2, by simp only [State.packed]; omega, ?_⟩
  have := Int.mul_nonneg (Int.le_of_lt (two_pow_pos k)) (emod_two_pow_range s.f (k + 2)).1
  have := @two_pow_le (k + 2) (k + (k + 2 + k + 1)) (by omega)
  simp only [State.packed, Int.mul_sub, ← Int.pow_add, show k + 2 + 2 * k + 2 = k + (k + 2 + k + 1) + 1 by omega]
  omega

/-- What `tally` needs to know of the record of `k` steps from `s`. -/
def Records (w k : Nat) (s : State) (record : List Int) : Prop :=
  let shadow := s.packed k (k + 2)
  counted w (record.getD 0 0) (record.getD 1 0) % 2 = totalFlips shadow k % 2 ∧
    (record.getD 2 0 / 2 ^ (w - 1) = if (steps k shadow).f < 0 then 1 else 0) ∧
    record.getD 3 0 / 2 ^ (w - 1) = if s.f < 0 then 1 else 0

theorem run_symbolBatch {x : Values} (fits : PackFits w k (k + 2)) (narrow : w ≤ 64) (lasts : s.Lasts w k)
    (hz : (x 2).getD 0 0 = s.z w) (hf : Encodes w count (x 3) s.f) (hg : Encodes w count (x 4) s.g) :
    ∃ A B H top, Records w k s [A, B, H, top] ∧
      (symbolBatch w k count).run x = biasedMatrix k s ++ [A, B, H, top, (steps k s).z w] := by
  have room := fits.2.2
  have low {a b : Int} (h : a % 2 ^ w = b % 2 ^ w) : a % 2 ^ (k + 2) = b % 2 ^ (k + 2) := by
    rw [← Int.emod_emod_of_dvd a (two_pow_dvd (n := w) (by omega)), h, Int.emod_emod_of_dvd b (two_pow_dvd (by omega))]
  obtain ⟨A, B, parity, run⟩ := run_symbolSteps ((x 3).getD (count - 1) 0) ⟨by omega, narrow⟩
    (lasts.packed (k := k) fits.1) packed_bounded fits.bound_lt
  refine ⟨A, B, (steps k (s.packed k (k + 2))).half w, (x 3).getD (count - 1) 0,
    ⟨parity, half_sign (Nat.lt_of_le_of_lt (steps_bounded k packed_bounded).1 fits.bound_lt) (by omega),
    hf.sign (by omega)⟩, ?_⟩
  simp only [WordProgram.run, symbolBatch, List.map, List.foldl_append, List.foldl_cons, List.foldl_nil, hz]
  rw [Stage.run_append (first := _ :: _), run_word,
    run_pack (s := s) fits.1 (by exact low hf.low) (by exact low hg.low)]
  refine (congrArg (Stage.run w · _) run).trans ?_
  rw [Stage.run_append, run_unpack fits lasts.2.1 rfl rfl, eval_power, biasedMatrix_words (by omega)]
  simp [State.words, State.z, State.half, (packed_matrix fits.2.1).2]

/-! ## The helpers' contracts -/

variable {F : Layout} {x y : Values} {r : Int}

theorem symbolSteps_exact (post : ((Helper.symbolSteps count k).contract F).post x y r)
    (fits : PackFits F.wordBits k (k + 2)) (narrow : F.wordBits ≤ 64) (lasts : s.Lasts F.wordBits k)
    (hz : (x 2).getD 0 0 = s.z F.wordBits) (hf : Encodes F.wordBits count (x 3) s.f)
    (hg : Encodes F.wordBits count (x 4) s.g) (length : (y 0).length = 4) :
    y 0 = biasedMatrix k s ∧ Records F.wordBits k s (y 1) ∧ (y 2).getD 0 0 = (steps k s).z F.wordBits := by
  obtain ⟨A, B, H, top, records, run⟩ := run_symbolBatch fits narrow lasts hz hf hg
  simp only [Helper.contract, WordProgram.contract, run] at post
  refine ⟨List.ext_getElem length fun j _ (lt : j < 4) => ?_, ?_, post 2 (Nat.le_refl 3) 0 Nat.one_pos⟩
  · rw [List.getElem_eq_getD 0, post 0 (Nat.succ_pos 2) j lt]
    match j with
    | 0 | 1 | 2 | 3 => rfl
  · have cell (j : Fin 4) := post 1 (Nat.le_succ 2) j j.2
    rw [Records, show (y 1).getD 0 0 = A from cell 0, show (y 1).getD 1 0 = B from cell 1,
      show (y 1).getD 2 0 = H from cell 2, show (y 1).getD 3 0 = top from cell 3]
    exact records

/-- `tally` keeps `(-1)^t · (g | f)` over a batch. -/
theorem tally_exact (post : ((Helper.tally count).contract F).post x y r) (positive : 0 < F.wordBits)
    (odd : s.f % 2 = 1) (records : Records F.wordBits k s (x 1)) (hf : Encodes F.wordBits count (x 2) (steps k s).f) :
    negOnePow ((y 0).getD 0 0) * (steps k s).symbol = negOnePow ((x 0).getD 0 0) * s.symbol := by
  rw [(shadows_packed k s).symbol odd (Nat.le_refl k), ← Int.mul_assoc, ← negOnePow_add]
  refine congrArg (· * _) (negOnePow_congr ?_)
  obtain ⟨parity, packed, before⟩ := records
  rw [post 0 Nat.one_pos 0 Nat.one_pos]
  simp only [WordProgram.run, tally, List.map, List.foldl, Stage.run_add, List.getElem_cons_zero, List.getD_cons_zero,
    List.getD_cons_succ, Expr.select, Expr.high, Expr.eval_add, Expr.eval_sub, Expr.eval_mul, Expr.eval_div,
    Expr.eval_ofNat, eval_word, Int.natCast_pow, Int.cast_ofNat_Int, packed, before, hf.sign positive]
  rw [Int.emod_emod_of_dvd _ (show (2 : Int) ∣ _ from two_pow_dvd positive)]
  refine Eq.trans ?_ (Int.add_emod_eq_add_emod_left _ (Int.add_emod_eq_add_emod_right _ parity))
  generalize (steps k s).f = last, (steps k (s.packed k (k + 2))).f = shadow
  clear packed before parity
  simp only [counted, bit, Int.pow_zero, Int.ediv_one, Int.pow_one]
  by_cases s.f < 0 <;> by_cases last < 0 <;> by_cases shadow < 0 <;> simp [ends, ← Int.not_lt, *] <;> omega

end Limbsmith.Divsteps
