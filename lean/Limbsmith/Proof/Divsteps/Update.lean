import Limbsmith.Check.Routines.Callee
import Limbsmith.Proof.Divsteps.Pack
/-! `f` and `g` in two's complement: how they are loaded, what their words tell, and that `update` is exact. -/
namespace Limbsmith.Divsteps
open Fiat (unsigned signed)
variable {w count n bits : Nat} {x : List Int} {a : Int} {s : State} {F : Layout}

/-! ## Numbers of several words -/

def IsWords (w count : Nat) (x : List Int) : Prop := x.length = count ∧ ∀ cell ∈ x, 0 ≤ cell ∧ cell < 2 ^ w

/-- `x` is `a` in two's complement. -/
def Encodes (w count : Nat) (x : List Int) (a : Int) : Prop := IsWords w count x ∧ signed w x = a

theorem fits_iff_isWords {access : Access} :
    Routine.Fits x (.buffer F.wordBytes count access) ↔ IsWords F.wordBits count x := by
  simp [Routine.Fits, IsWords, Layout.wordBits, Int.pow_mul]

theorem le_mul_wordsFor (positive : 0 < F.wordBits) (bits : Nat) : bits ≤ F.wordBits * F.wordsFor bits := by
  have := Nat.lt_mul_div_succ (bits + F.wordBits - 1) positive
  rw [Nat.mul_succ] at this
  unfold Layout.wordsFor
  omega

/-- Putting a word below a number keeps it on its side of a bound. -/
private theorem prepend_range {cell base low high : Int} (hc : 0 ≤ cell ∧ cell < base) (h : low ≤ a ∧ a < high) :
    base * low ≤ cell + base * a ∧ cell + base * a < base * high := by
  have := Int.mul_le_mul_of_nonneg_left h.1 (show 0 ≤ base by omega)
  have := Int.mul_le_mul_of_nonneg_left (show a + 1 ≤ high from h.2) (show 0 ≤ base by omega)
  rw [Int.mul_add] at this
  omega

theorem IsWords.range (h : IsWords w count x) : 0 ≤ unsigned w x ∧ unsigned w x < 2 ^ (w * count) := by
  obtain ⟨rfl, cells⟩ := h
  induction x with
  | nil => simp [unsigned]
  | cons cell rest ih =>
    obtain ⟨first, others⟩ := List.forall_mem_cons.1 cells
    simpa [unsigned, Nat.mul_succ, Int.pow_add, Int.mul_comm] using prepend_range first (ih others)

theorem signed_eq (w : Nat) (x : List Int) :
    signed w x = unsigned w x - x.getD (x.length - 1) 0 / 2 ^ (w - 1) * 2 ^ (w * x.length) := by
  fun_induction signed w x with
  | case1 | case2 => simp [unsigned]
  | case3 cell rest longer ih =>
    obtain _ | ⟨next, rest⟩ := rest
    · exact (longer rfl).elim
    rw [unsigned, ih]
    simp only [List.length_cons, Nat.add_sub_cancel, List.getD_cons_succ, Nat.mul_succ w (_ + 1), Int.pow_add,
      Int.natCast_pow, Int.cast_ofNat_Int]
    grobner

private theorem top_bit {top : Int} (h : 0 ≤ top ∧ top < 2 ^ (w + 1)) :
    top / 2 ^ w = if top < 2 ^ w then 0 else 1 := by
  split <;> exact (Int.ediv_eq_iff_of_pos (two_pow_pos w)).2 (by omega)

/-- The top bit says in which half of its range the number lies. -/
theorem IsWords.top_bit (h : IsWords w count x) (positive : 0 < w) :
    x.getD (count - 1) 0 / 2 ^ (w - 1) = if 2 * unsigned w x < 2 ^ (w * count) then 0 else 1 := by
  obtain ⟨w, rfl⟩ := Nat.exists_eq_add_of_le' positive
  obtain ⟨rfl, cells⟩ := h
  induction x with
  | nil => simp [unsigned]
  | cons cell rest ih =>
    obtain ⟨first, others⟩ := List.forall_mem_cons.1 cells
    obtain _ | ⟨next, rest⟩ := rest
    · simp [unsigned, Divsteps.top_bit first, Int.pow_succ']
    refine (ih others).trans (ite_cond_congr (propext ?_))
    obtain ⟨half, even⟩ : 2 ∣ (2 : Int) ^ ((w + 1) * (next :: rest).length) :=
      two_pow_dvd (m := 1) (Nat.mul_pos (by omega) (by simp))
    rw [unsigned.eq_2 _ cell, List.length_cons (a := cell), Nat.mul_succ, Int.pow_add, even, Int.mul_assoc,
      Int.mul_comm half, Int.natCast_pow, Int.cast_ofNat_Int]
    generalize unsigned _ _ = upper
    have below := @prepend_range upper _ _ upper half first
    have above := @prepend_range upper _ _ half (upper + 1) first
    omega

theorem IsWords.encodes (h : IsWords w count x) (positive : 0 < w) (value : unsigned w x = a) (small : a < 2 ^ bits)
    (room : bits + 1 ≤ w * count) : Encodes w count x a := by
  have := two_pow_le room
  refine ⟨h, ?_⟩
  rw [signed_eq, h.1, h.top_bit positive, if_pos (by omega)]
  omega

theorem Encodes.dvd (h : Encodes w count x a) : 2 ^ (w * count) ∣ unsigned w x - a := by
  rw [← h.2, signed_eq, h.1.1, Int.sub_sub_self]
  exact Int.dvd_mul_left ..

/-- The first word has the low bits. -/
theorem Encodes.low (h : Encodes w count x a) : x.getD 0 0 % 2 ^ w = a % 2 ^ w := by
  rw [← h.2]
  fun_cases signed w x <;> simp

/-- The last word has the sign. -/
theorem Encodes.sign (h : Encodes w count x a) (positive : 0 < w) :
    x.getD (count - 1) 0 / 2 ^ (w - 1) = if a < 0 then 1 else 0 := by
  have := h.1.range
  rw [← h.2, signed_eq, h.1.1, h.1.top_bit positive]
  split <;> omega

theorem isWords_wordsOf (w count : Nat) (a : Int) : IsWords w count (Routine.wordsOf w a count) := by
  induction count generalizing a with
  | zero => simp [IsWords, Routine.wordsOf]
  | succ count ih =>
    refine ⟨congrArg (· + 1) (ih _).1, List.forall_mem_cons.2 ⟨?_, (ih _).2⟩⟩
    simpa using emod_two_pow_range a w

theorem unsigned_wordsOf (h : 0 ≤ a ∧ a < 2 ^ (w * count)) : unsigned w (Routine.wordsOf w a count) = a := by
  induction count generalizing a with
  | zero => simp only [Routine.wordsOf, unsigned, Nat.mul_zero] at h ⊢; omega
  | succ count ih =>
    simp only [Routine.wordsOf, unsigned, Int.natCast_pow, Int.cast_ofNat_Int]
    rw [ih ⟨Int.ediv_nonneg h.1 (Int.le_of_lt (two_pow_pos w)),
      Int.ediv_lt_of_lt_mul (two_pow_pos w) (Int.pow_add .. ▸ h.2)⟩, Int.emod_add_mul_ediv]

theorem encodes_wordsOf (positive : 0 < w) (h : 0 ≤ a ∧ a < 2 ^ bits) (room : bits + 1 ≤ w * count) :
    Encodes w count (Routine.wordsOf w a count) a :=
  (isWords_wordsOf ..).encodes positive (unsigned_wordsOf (by have := two_pow_le room; omega)) h.2 room

/-! ## Applying a matrix -/

/-- The matrix of `n` steps, as the kernels pass it. -/
def biasedMatrix (n : Nat) (s : State) : List Int := (matrix n s).entries.map (· + 2 ^ n)

/-- It meets the preconditions of `update` and `updateResidues`. -/
theorem biasedMatrix_range (n : Nat) (s : State) :
    ∀ entry : Int, entry ∈ biasedMatrix n s → 0 ≤ entry ∧ entry ≤ (2 ^ (n + 1) : Nat) := by
  have := matrix_entries n s
  simp only [biasedMatrix, Matrix.entries, List.map, List.forall_mem_cons, List.not_mem_nil, false_imp_iff,
    implies_true, and_true, Int.natCast_pow, Int.cast_ofNat_Int] at this ⊢
  omega

theorem biasedMatrix_words (room : n + 2 ≤ w) :
    (matrix n s).entries.map (fun entry => (entry + 2 ^ n) % 2 ^ w) = biasedMatrix n s := by
  refine List.map_congr_left fun entry mem => ?_
  have range := biasedMatrix_range n s _ (List.mem_map_of_mem mem)
  have : (2 : Int) ^ (n + 1) * 2 ≤ 2 ^ w := Int.pow_succ .. ▸ two_pow_le room
  have := two_pow_pos n
  rw [Int.natCast_pow, Int.cast_ofNat_Int] at range
  exact Int.emod_eq_of_lt range.1 (by omega)

theorem rowTimes_biasedMatrix {f g : Int} :
    rowTimes n (biasedMatrix n s) 0 f g = (matrix n s).u * f + (matrix n s).v * g ∧
      rowTimes n (biasedMatrix n s) 1 f g = (matrix n s).q * f + (matrix n s).r * g := by
  simp [rowTimes, biasedMatrix, Matrix.entries]

def State.Below (bits : Nat) (s : State) : Prop := s.f.natAbs < 2 ^ bits ∧ s.g.natAbs < 2 ^ bits

theorem State.Below.steps (h : s.Below bits) (n : Nat) : (steps n s).Below bits := by
  have := steps_bounded n (s := s) (bound := 2 ^ bits - 1)
  unfold State.Below at *
  omega

/-- A quotient that is right modulo the size of the words is right, if both it and the true one are small. -/
private theorem quotient_exact {size : Nat} {out rest u v f g f' g' : Int} (room : bits + n + 1 ≤ size)
    (hf : 2 ^ size ∣ f' - f) (hg : 2 ^ size ∣ g' - g) (exact : 2 ^ n * a = u * f + v * g) (small : a.natAbs < 2 ^ bits)
    (remainder : 0 ≤ rest ∧ rest < 2 ^ n) (same : 2 ^ size ∣ 2 ^ n * out + rest - (u * f' + v * g'))
    (range : -2 ^ (size - n - 1) ≤ out ∧ out < 2 ^ (size - n - 1)) : out = a := by
  obtain ⟨m, rfl⟩ : ∃ m, size = n + (m + 1) := ⟨size - n - 1, by omega⟩
  rw [show n + (m + 1) - n - 1 = m by omega] at range
  obtain ⟨c, hc⟩ : 2 ^ (n + (m + 1)) ∣ rest + 2 ^ n * (out - a) := by
    obtain ⟨⟨i, hf⟩, ⟨j, hg⟩, k, same⟩ := And.intro hf (And.intro hg same)
    generalize (2 : Int) ^ (n + (m + 1)) = whole, (2 : Int) ^ n = N at hf hg same exact
    exact ⟨k + u * i + v * j, by grobner⟩
  have quotient := ((Int.ediv_emod_unique (two_pow_pos n)).2 ⟨hc, remainder⟩).1
  rw [Int.pow_add, Int.mul_assoc, Int.mul_ediv_cancel_left _ (Int.ne_of_gt (two_pow_pos n))] at quotient
  have small : (a.natAbs : Int) < 2 ^ bits := by exact_mod_cast small
  have := @two_pow_le bits m (by omega)
  have := Int.eq_zero_of_dvd_of_natAbs_lt_natAbs ⟨c, quotient.symm⟩ (by omega)
  omega

/-- `update` takes `f` and `g` through the steps whose matrix it is given. -/
theorem update_exact {x y : Values} {r : Int} (post : ((Helper.update count n).contract F).post x y r)
    (hf : Encodes F.wordBits count (x 0) s.f) (hg : Encodes F.wordBits count (x 1) s.g) (hm : x 2 = biasedMatrix n s)
    (odd : s.f % 2 = 1) (small : s.Below bits) (room : bits + n + 1 ≤ F.wordBits * count) :
    signed F.wordBits (y 0) = (steps n s).f ∧ signed F.wordBits (y 1) = (steps n s).g := by
  obtain ⟨_, f⟩ := post 0 (by decide)
  obtain ⟨_, g⟩ := post 1 (by decide)
  simp only [hm, rowTimes_biasedMatrix, Int.natCast_pow, Int.cast_ofNat_Int] at f g
  exact ⟨quotient_exact room hf.dvd hg.dvd (steps_matrix n odd).1 (small.steps n).1 ⟨f.1, f.2.1⟩ f.2.2.1 f.2.2.2,
    quotient_exact room hf.dvd hg.dvd (steps_matrix n odd).2 (small.steps n).2 ⟨g.1, g.2.1⟩ g.2.2.1 g.2.2.2⟩

end Limbsmith.Divsteps
