import Limbsmith.Check.Crypto.Sha2
import Limbsmith.Proof.Crypto.Sha2.Hash
import Limbsmith.Proof.Crypto.Streams
namespace Limbsmith.Crypto.Sha2
open Bitwise Streams
variable {w : Nat} (family : Family w) (x : Values)

theorem length_schedule (M : List (BitVec w)) (n : Nat) : (Nat.repeat (extend family) n M).length = M.length + n := by
  induction n with
  | zero => rfl
  | succ n earlier => rw [Nat.repeat, extend, List.length_append, earlier]; rfl

theorem eval_extend {H : List (BitVec w)} (whole : H.length = 8) (W : List (BitVec w)) :
    (Circuits.extend family W.length).eval x (H ++ W) = H ++ extend family W := by
  simp only [Circuits.extend, extend, Circuits.smallSigma, smallSigma, Circuit.eval_both, Circuit.eval_same, Circuit.eval_words,
    List.map_singleton, Word.eval_add, Word.eval_xor, Word.eval_rotateRight, Word.eval_shiftRight, Word.eval_var,
    getD_append_add whole, List.append_assoc]

theorem eval_schedule {H M : List (BitVec w)} (whole : H.length = 8) (sixteen : M.length = 16) (label : String) (n : Nat) :
    (Circuit.steps label n fun i => Circuits.extend family (16 + i)).eval x (H ++ M) = H ++ Nat.repeat (extend family) n M := by
  rw [Circuit.eval_steps]
  induction n with
  | zero => rfl
  | succ n earlier =>
    rw [List.range_succ, List.foldl_append, earlier, List.foldl_cons, List.foldl_nil, ← sixteen, ← length_schedule family,
      eval_extend family x whole]
    rfl

theorem eval_round {v : List (BitVec w)} (whole : v.length = 8) (K W : BitVec w) (later : List (BitVec w)) :
    (Circuits.round family K later.length).eval x (v ++ W :: later) = round family v (K, W) ++ later := by
  obtain ⟨a, b, c, d, e, f, g, h, rfl⟩ : ∃ a b c d e f g h, v = [a, b, c, d, e, f, g, h] :=
    match v, whole with | [_, _, _, _, _, _, _, _], _ => ⟨_, _, _, _, _, _, _, _, rfl⟩
  simp only [Circuits.round, Circuit.eval_words, List.map_append]
  rw [Word.eval_vars _ _ (by simp; omega)]
  simp [round, Circuits.bigSigma, bigSigma, ch, maj]

theorem eval_rounds {v W constants : List (BitVec w)} (whole : v.length = 8) (paired : W.length = constants.length) (t : Nat) :
    (Circuits.rounds family t constants).eval x (v ++ W) = (constants.zip W).foldl (round family) v := by
  induction constants generalizing v W t with
  | nil => simp [Circuits.rounds, List.eq_nil_of_length_eq_zero paired]
  | cons K constants later =>
    match W, paired with
    | first :: W, paired =>
      have paired := Nat.succ.inj paired
      rw [Circuits.rounds, Circuit.eval_seq, Circuit.eval_named, ← paired, eval_round family x whole]
      exact later (length_round family whole _) paired _

theorem computes (bytes : 8 ≤ w) (enough : 16 ≤ family.constants.length) :
    Computes 8 .big (Circuits.compress family) (compress family) := by
  refine ⟨bytes, length_compress family, fun x H block whole => ?_⟩
  have sixteen := length_wordsIn (w := w) (order := .big) block
  simp only [Circuits.compress, Circuit.eval_seq, Circuit.eval_both, Circuit.eval_words]
  rw [eval_schedule family x whole sixteen, eval_rounds family x whole (by rw [length_schedule]; omega),
    Word.eval_vars _ _ (by rw [List.length_append]; omega), List.drop_zero, List.take_left' whole, compress, wordsIn]
  have eight := length_rounds family whole
    (family.constants.zip (Nat.repeat (extend family) (family.constants.length - 16) (bigEndianWords w 16 block)))
  generalize List.foldl _ H _ = v at eight
  match v, eight, H, whole with
  | [_, _, _, _, _, _, _, _], _, [_, _, _, _, _, _, _, _], _ => rfl

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {hints : Hints}
    (accepted : task.check n code hints = .ok ()) : code.Meets (task.job.contract n) := by
  cases task
  · exact Streams.check_sound (computes family256 (by decide) (by decide)) accepted
  · exact Streams.check_sound (computes family512 (by decide) (by decide)) accepted

end Limbsmith.Crypto.Sha2
