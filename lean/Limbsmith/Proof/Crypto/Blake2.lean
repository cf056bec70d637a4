import Limbsmith.Check.Crypto.Blake2
import Limbsmith.Proof.Crypto.Blake2.Hash
import Limbsmith.Proof.Crypto.Streams
namespace Limbsmith.Crypto.Blake2
open Bitwise Streams
variable {w : Nat} (family : Family w) (x : Values) {v m : List (BitVec w)} {a b c d : Nat}

theorem length_halfMix (r s : Nat) (word : BitVec w) : (halfMix a b c d r s word v).length = v.length := by
  simp only [halfMix, List.length_set]

theorem length_mix (first second : BitVec w) : (mix family a b c d first second v).length = v.length := by
  simp only [mix, length_halfMix]

theorem length_round (i : Nat) : (round family m v i).length = v.length := by
  simp only [round, length_mix]

theorem eval_assign (sixteen : m.length = 16) (whole : v.length = 16) (place : a < 16) (value : Word) :
    (Circuits.assign a value).eval x (v ++ m) = v.set a (value.eval x (v ++ m)) ++ m := by
  have length : (v ++ m).length = 32 := by rw [List.length_append]; omega
  rw [Circuits.assign, Circuit.eval_words, List.map_set, Word.eval_vars _ _ (by omega), List.drop_zero,
    List.take_of_length_le (by omega), List.set_append_left _ _ (by omega)]

theorem eval_halfMix (sixteen : m.length = 16) (whole : v.length = 16) (places : a < 16 ∧ b < 16 ∧ c < 16 ∧ d < 16) (r s k : Nat) :
    (Circuits.halfMix a b c d r s k).eval x (v ++ m) = halfMix a b c d r s (m.getD k 0) v ++ m := by
  simp only [Circuits.halfMix, halfMix, Circuit.eval_seq, eval_assign x sixteen, List.length_set, whole, places, Word.eval_add,
    Word.eval_xor, Word.eval_rotateRight, Word.eval_var, getD_append_add whole, getD_append_left]

theorem eval_mix (sixteen : m.length = 16) (whole : v.length = 16) (places : a < 16 ∧ b < 16 ∧ c < 16 ∧ d < 16) (j k : Nat) :
    (Circuits.mix family a b c d j k).eval x (v ++ m) = mix family a b c d (m.getD j 0) (m.getD k 0) v ++ m := by
  rw [Circuits.mix, Circuit.eval_seq, eval_halfMix x sixteen whole places,
    eval_halfMix x sixteen ((length_halfMix ..).trans whole) places, mix]

theorem eval_round (sixteen : m.length = 16) (whole : v.length = 16) (i : Nat) :
    (Circuits.round family i).eval x (v ++ m) = round family m v i ++ m := by
  simp only [Circuits.round, round, Circuit.eval_seq, eval_mix family x sixteen, length_mix, whole, Nat.reduceLT, and_self]

theorem eval_rounds (sixteen : m.length = 16) (whole : v.length = 16) (rounds : List Nat) :
    rounds.foldl (fun s i => (Circuits.round family i).eval x s) (v ++ m) = rounds.foldl (round family m) v ++ m ∧
      (rounds.foldl (round family m) v).length = 16 := by
  induction rounds generalizing v with
  | nil => exact ⟨rfl, whole⟩
  | cons i rounds later =>
    rw [List.foldl_cons, List.foldl_cons, eval_round family x sixteen whole]
    exact later (v := round family m v i) (by rw [length_round, whole])

theorem computes (bytes : 8 ≤ w) (eight : family.iv.length = 8) : Computes 12 .little (Circuits.step family) (step family) := by
  refine ⟨bytes, length_step family, fun x state block whole => ?_⟩
  have sixteen := length_wordsIn (w := w) (order := .little) block
  have length : (state ++ wordsIn w .little block).length = 28 := by rw [List.length_append]; omega
  generalize isTweak : (state.getD 8 0 + .ofNat w (2 * w)) :: state.drop 9 = tweak
  have tweakWords : [.var 8 + .const (2 * w), .var 9, .var 10, .var 11].map (Word.eval x (state ++ wordsIn w .little block)) = tweak :=
    match state, whole, isTweak with | [_, _, _, _, _, _, _, _, _, _, _, _], _, isTweak => isTweak
  have four : tweak.length = 4 := by rw [← tweakWords]; rfl
  have kept : (state.take 8 ++ tweak).length = 12 := by simp [whole, four]
  have xors (as bs : List Word) (vars : List (BitVec w)) : (List.zipWith (· ^^^ ·) as bs).map (·.eval x vars) =
      List.zipWith (· ^^^ ·) (as.map (·.eval x vars)) (bs.map (·.eval x vars)) := by
    simp [List.map_zipWith, List.zipWith_map]
  have iv (vars : List (BitVec w)) : (family.iv.map (Word.const ·.toNat)).map (·.eval x vars) = family.iv := by
    simp [Function.comp_def]
  simp only [Circuits.step, step, compressWith, Circuit.eval_seq, Circuit.eval_both, Circuit.eval_words, Circuit.eval_steps,
    List.map_append, xors, List.map_take, List.map_drop, iv, tweakWords, isTweak]
  rw [Word.eval_vars (start := 0) _ _ (by omega), Word.eval_vars (start := 12) _ _ (by omega), List.drop_zero,
    List.take_append_of_le_length (by omega), List.drop_left' whole, List.take_of_length_le (i := 16) (by omega)]
  obtain ⟨rounds, still⟩ := eval_rounds family x sixteen (rounds := List.range family.rounds)
    (v := state.take 8 ++ family.iv.take 4 ++ List.zipWith (· ^^^ ·) (family.iv.drop 4) tweak) (by simp [whole, eight, four])
  rw [rounds, Word.eval_vars _ _ (by rw [List.length_append]; omega), List.map_map]
  congr 1
  · refine List.map_congr_left fun i small => ?_
    rw [List.mem_range] at small
    simp only [Function.comp, Word.eval_xor, Word.eval_var, getD_append_add kept]
    rw [getD_append_left (by omega), getD_append_left (by simp; omega), getD_append_left (by omega), getD_append_left (by omega)]
    rfl
  · rw [List.append_assoc, List.drop_left' (by simp [whole]), List.take_left' four]

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {hints : Hints}
    (accepted : task.check n code hints = .ok ()) : code.Meets (task.job.contract n) := by
  cases task
  · exact Streams.check_sound (computes familyB (by decide) rfl) accepted
  · exact Streams.check_sound (computes familyS (by decide) rfl) accepted

end Limbsmith.Crypto.Blake2
