import Limbsmith.Proof.Crypto.Poly1305.Sheet
import Limbsmith.Proof.Crypto.Poly1305.Steps
import Limbsmith.Spec.Crypto.Tasks.Poly1305.Calls
/-! The tasks compose to `mac`, however the blocks are shared out among them. -/
namespace Limbsmith.Crypto.Poly1305
variable {r a b : Int} {f g : Nat → Int} {form : Form} {message : Bytes}

/-! ## Bytes -/

private def numberAt (bytes : Bytes) (offset size : Nat) : Int := fromLittleEndian ((bytes.drop offset).take size)

private theorem fromLittleEndian_append (a b : Bytes) :
    fromLittleEndian (a ++ b) = fromLittleEndian a + 256 ^ a.length * fromLittleEndian b := by
  induction a with
  | nil => simp [fromLittleEndian]
  | cons _ _ ih => simp only [List.cons_append, fromLittleEndian, ih, List.length_cons]; grind

private theorem numberAt_add (bytes : Bytes) (offset m n : Nat) :
    numberAt bytes offset (m + n) = numberAt bytes offset m + (256 ^ m : Nat) * numberAt bytes (offset + m) n := by
  simp only [numberAt, ← List.drop_drop, List.take_add, fromLittleEndian_append]
  generalize bytes.drop offset = rest
  by_cases long : m ≤ rest.length
  · rw [List.length_take_of_le long]; rfl
  · simp [List.drop_of_length_le (Nat.le_of_not_le long), fromLittleEndian]

private theorem digit_cellsAt {width offset count i : Nat} {bytes : Bytes} (inside : 2 * i + 1 < count) :
    digit width (cellsAt width bytes offset count) i = numberAt bytes (offset + 2 * width * i) (width + width) := by
  simp only [numberAt_add, digit, cellsAt, List.getD_eq_getElem?_getD, List.getElem?_map, List.getElem?_range inside,
    List.getElem?_range (Nat.lt_of_succ_lt inside), Option.map_some, Option.getD_some]
  rw [show offset + width * (2 * i + 1) = offset + 2 * width * i + width by grind, show width * (2 * i) = 2 * width * i by grind]
  rfl

private theorem toLittleEndian_eq {bytes : Bytes} {n : Nat} (same : fromLittleEndian bytes = n % 256 ^ bytes.length) :
    toLittleEndian bytes.length n = bytes := by
  induction bytes generalizing n with
  | nil => rfl
  | cons byte rest ih =>
    rw [fromLittleEndian, List.length_cons, Nat.pow_succ', Nat.mod_mul] at same
    have := byte.isLt
    have later := ih (n := n / 256) (by omega)
    simp only [toLittleEndian, Nat.div_div_eq_div_mul, ← Nat.pow_succ'] at later
    simp only [toLittleEndian, List.length_cons, List.range_succ_eq_map, List.map_cons, List.map_map, Function.comp_def, later]
    exact congrArg (· :: rest) (BitVec.eq_of_toNat_eq (by simp; omega))

/-! ## Horner's rule -/

private theorem horner_congr {n : Nat} (start : a ≡ b [mod prime]) (same : ∀ i < n, f i ≡ g i [mod prime]) :
    horner r a f n ≡ horner r b g n [mod prime] := by
  induction n with
  | zero => exact start
  | succ n ih => exact ((ih fun i _ => same i (by omega)).add (same n (by omega))).mul (.refl r)

private theorem horner_add (m n : Nat) : horner r a f (m + n) = horner r (horner r a f m) (fun i => f (m + i)) n := by
  induction n with
  | zero => rfl
  | succ n ih => rw [← Nat.add_assoc, horner, ih, horner]

private theorem horner_linear (factor : Int) (n : Nat) :
    horner r 0 (fun i => f i * factor + g i) n = horner r 0 f n * factor + horner r 0 g n := by
  induction n <;> simp only [horner] <;> grind

private theorem horner_start (n : Nat) : horner r a f n = a * r ^ n + horner r 0 f n := by
  induction n <;> simp only [horner] <;> grind

private theorem horner_first {n : Nat} (some : 0 < n) : horner r 0 (fun i => (if i = 0 then a else 0) + f i) n = horner r a f n := by
  obtain ⟨n, rfl⟩ := Nat.exists_eq_add_of_le some
  rw [horner_add, horner_add]
  simp [horner]

/-- The number of a whole block. -/
private def whole (message : Bytes) (i : Nat) : Int := numberAt message (16 * i) 16 + 2 ^ 128

private def after (r : Int) (message : Bytes) (done : Nat) : Int := horner r 0 (whole message) done

private theorem Element.Holds.congr {e : Element} {cells : List Int} (holds : e.Holds cells a) (same : a ≡ b [mod prime]) :
    e.Holds cells b := ⟨holds.1, holds.2.trans (congruent_iff.1 same)⟩

/-! ## Lanes -/

/-- The digits of step `j` make up its blocks. -/
private theorem gathered_digits {done n j i : Nat} (step : j < n) (inside : i < form.blocks) :
    form.gathered (fun lane =>
      digit form.width (cellsAt form.width message (16 * done) (2 * form.lanes * n)) (form.lanes * j + lane) + form.pad) i ≡
      whole message (done + form.blocks * j + i) [mod prime] := by
  have room : form.blocks * j + form.blocks ≤ form.blocks * n := Nat.mul_le_mul_left _ step
  cases splits : form.splits <;>
    simp only [Form.gathered, Form.width, Form.lanes, Form.pad, splits, if_true, Bool.false_eq_true, if_false, Nat.mul_assoc, whole] <;>
    generalize form.blocks * j = before, form.blocks * n = all at *
  · rw [digit_cellsAt (by omega)]
    exact .of_eq (by congr 2; omega)
  · rw [digit_cellsAt (by omega), digit_cellsAt (by omega), numberAt_add message _ 8 8, congruent_iff,
      show 16 * done + 2 * 4 * (2 * before + 2 * i) = 16 * (done + before + i) by omega,
      show 16 * done + 2 * 4 * (2 * before + (2 * i + 1)) = 16 * (done + before + i) + 8 by omega]
    simp only [prime, Nat.reduceAdd]
    omega

private theorem total_laneAfter {values : Nat → Int} {done n j : Nat} (steps : j ≤ n)
    (start : form.total r values ≡ after r message done [mod prime]) :
    form.total r (fun lane => form.laneAfter r (values lane) (cellsAt form.width message (16 * done) (2 * form.lanes * n)) lane j) ≡
      after r message (done + form.blocks * j) [mod prime] := by
  induction j with
  | zero => exact start
  | succ j ih =>
    have linear (f g : Nat → Int) (c : Int) :
        form.gathered (fun lane => f lane * c + g lane) = fun i => form.gathered f i * c + form.gathered g i := by
      funext i
      simp only [Form.gathered]
      split <;> grind
    simp only [Form.laneAfter, Form.total]
    rw [linear, horner_linear, after, Nat.mul_succ, ← Nat.add_assoc, horner_add, horner_start (a := horner ..)]
    exact ((ih (by omega)).mul (.refl _)).add (horner_congr (.refl 0) fun _ inside => gathered_digits steps inside)

private theorem InLanes.holds {table state lanes : List Int} {start done : Nat}
    (calls : InLanes form message table state start done lanes) (some : 0 < form.blocks) (key : form.IsTable table r)
    (first : accumulator.Holds state (after r message start)) :
    ∃ values, form.Holds lanes values ∧ form.total r values ≡ after r message done [mod prime] := by
  induction calls with
  | enter call =>
    refine ⟨_, call ⟨_, first⟩ _ first, ?_⟩
    have entered (a : Int) (g : Nat → Int) : form.gathered (fun lane => (if lane = 0 then a else 0) + g lane) =
        fun i => (if i = 0 then a else 0) + form.gathered g i := by
      funext i
      simp only [Form.gathered]
      split <;> grind
    rw [Form.total, entered, horner_first some, after, after, horner_add]
    refine horner_congr (.refl _) fun i inside => ?_
    simpa using gathered_digits (message := message) (done := start) Nat.one_pos inside
  | update _ call ih =>
    obtain ⟨values, holds, total⟩ := ih
    refine ⟨_, fun lane inside => ?_, total_laneAfter (Nat.le_refl _) total⟩
    have := (call ⟨⟨r, key⟩, values, holds⟩ r values key holds).1 lane inside
    rwa [Form.stateAfter_eq inside] at this

/-! ## The whole -/

private theorem Absorbed.holds {secret : Bytes} {key state : List Int} {done : Nat}
    (calls : Absorbed secret message key done state) (clamped : r = clamp (fromLittleEndian (secret.take 16))) :
    accumulator.Holds state (after r message done) ∧ multiplier.Holds key r := by
  induction calls with
  | start call => exact clamped ▸ call trivial _ (digit_cellsAt (by decide))
  | @blocks done n _ _ _ call ih =>
    have := (call ⟨⟨r, ih.2⟩, _, ih.1⟩ r _ ih.2 ih.1).1
    rw [stateAfter_eq] at this
    refine ⟨Element.Holds.congr this ?_, ih.2⟩
    rw [after, after, horner_add]
    refine horner_congr (.refl _) fun i _ => .of_eq ?_
    exact congrArg (· + 2 ^ 128) ((digit_cellsAt (by omega)).trans (by rw [Nat.mul_add]))
  | lanes _ some prepare calls leave ih =>
    obtain ⟨values, holds, total⟩ := calls.holds some (prepare ⟨r, ih.2⟩ r ih.2) ih.1
    exact ⟨(leave ⟨r, values, ih.2, holds⟩ r values ih.2 holds).congr total, ih.2⟩

private theorem absorb_eq {r accumulator : Nat} (same : accumulator = a % prime) (block : Bytes) :
    (absorb r accumulator block : Int) = (a + fromLittleEndian (block ++ [1])) * r % prime := by
  have : (accumulator : Int) ≡ a [mod prime] := congruent_iff.2 (by rw [same, Int.emod_emod])
  rw [absorb, Int.natCast_emod, Int.natCast_mul, Int.natCast_add]
  exact congruent_iff.1 ((this.add (.refl _)).mul (.refl _))

private theorem foldl_pieces (r : Nat) {n : Nat} (inside : 16 * n ≤ message.length) :
    ((pieces 16 n message).foldl (absorb r) 0 : Nat) = after r message n % prime := by
  induction n with
  | zero => rfl
  | succ n ih =>
    rw [pieces, List.range_succ, List.map_append, List.foldl_append]
    refine (absorb_eq (ih (by omega)) _).trans ?_
    rw [fromLittleEndian_append, List.length_take_of_le (by rw [List.length_drop]; omega)]
    rfl

/-- Any order of calls that `Tags` allows meets each precondition, and gives the standard's tag. -/
theorem Tags.eq_mac {secret tag : Bytes} (calls : Tags secret message tag) : tag = mac secret message := by
  obtain ⟨key, state, state', absorbed, last, length, finish⟩ := calls
  simp only [mac]
  generalize clamped : clamp (fromLittleEndian (secret.take 16)) = r
  obtain ⟨holds, key⟩ := absorbed.holds (r := r) (by rw [clamped])
  have wholes := foldl_pieces r (Nat.mul_div_le message.length 16)
  obtain ⟨a, holds, same⟩ : ∃ a, accumulator.Holds state' a ∧ ((chunks 16 message).foldl (absorb r) 0 : Nat) = a % prime := by
    rw [chunks]
    split at last
    · exact ⟨_, last ▸ holds, by rwa [show (message.length + 16 - 1) / 16 = message.length / 16 by omega]⟩
    refine ⟨_, last ⟨r, _, key, holds⟩ r _ key holds, ?_⟩
    rw [show (message.length + 16 - 1) / 16 = message.length / 16 + 1 by omega, pieces, List.range_succ, List.map_append,
      List.foldl_append]
    refine (absorb_eq wholes _).trans ?_
    simp only [List.getD_cons_succ, List.getD_cons_zero]
    rw [digit_cellsAt (by decide), numberAt, List.take_of_length_le (by simp; omega), List.take_of_length_le (by simp; omega)]
    rfl
  have written := finish ⟨a, holds⟩ a holds
  simp only [List.getD_cons_succ, List.getD_cons_zero] at written
  rw [digit_cellsAt (by decide), digit_cellsAt (by decide), ← same] at written
  simp only [numberAt, Nat.mul_zero, Nat.add_zero, Nat.reduceAdd, List.drop_zero, List.take_of_length_le (Nat.le_of_eq length)] at written
  have := toLittleEndian_eq (bytes := tag)
    (n := (chunks 16 message).foldl (absorb r) 0 + fromLittleEndian ((secret.drop 16).take 16)) (by rw [length]; omega)
  exact (length ▸ this).symm

end Limbsmith.Crypto.Poly1305
