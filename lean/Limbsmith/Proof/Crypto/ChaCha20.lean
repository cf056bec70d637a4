import Limbsmith.Check.Crypto.ChaCha20
import Limbsmith.Proof.Bitwise.Check
/-! ChaCha20's circuits are its specification. -/
namespace Limbsmith.Crypto.ChaCha20
open Bitwise
variable {x : Values} {s : State}

/-- A circuit that does what `f` does to sixteen words. -/
def Computes (x : Values) (circuit : Circuit) (f : State → State) : Prop :=
  ∀ s : State, s.length = 16 → circuit.eval x s = f s ∧ (f s).length = 16

theorem Computes.seq {a b : Circuit} {f g : State → State} (first : Computes x a f) (second : Computes x b g) :
    Computes x (a.seq b) fun s => g (f s) := fun s length => by
  rw [Circuit.eval_seq, (first s length).1]
  exact second _ (first s length).2

theorem Computes.steps {a : Circuit} {f : State → State} (step : Computes x a f) (label : String) (n : Nat) :
    Computes x (.steps label n fun _ => a) (Nat.repeat f n) := fun s length => by
  rw [Circuit.eval_steps]
  induction n with
  | zero => exact ⟨rfl, length⟩
  | succ n ih => rw [List.range_succ, List.foldl_append, ih.1]; exact step _ ih.2

private theorem sixteen (length : s.length = 16) : (Word.vars 0 16).map (·.eval x s) = s := by
  rw [Word.eval_vars _ _ (by omega), List.drop_zero, List.take_of_length_le (by omega)]

theorem line_computes {a b d n : Nat} : Computes x (Circuit.line a b d n) (line a b d n) := fun s length => by
  simp [Circuit.line, line, List.map_set, sixteen length, length]

theorem next_computes : Computes x Circuit.next next := fun s length => by
  simp only [Circuit.next, next, Circuit.eval_words, List.map_set, sixteen length, List.length_set, length, and_true]
  rfl

theorem quarterRound_computes {a b c d : Nat} : Computes x (Circuit.quarterRound a b c d) (quarterRound a b c d) :=
  line_computes.seq <| line_computes.seq <| line_computes.seq line_computes

theorem doubleRound_computes : Computes x Circuit.doubleRound doubleRound := by
  have q := @quarterRound_computes x
  unfold Circuit.doubleRound doubleRound
  generalize Circuit.quarterRound = circuit, quarterRound = function at *
  exact q.seq <| q.seq <| q.seq <| q.seq <| q.seq <| q.seq <| q.seq q

theorem eval_block (length : s.length = 16) : Circuit.block.eval x s = (block s).map (·.setWidth 32) ∧ (block s).length = 64 := by
  obtain ⟨rounds, mixed⟩ := doubleRound_computes.steps (x := x) "double round" 10 s length
  simp only [Circuit.block, Circuit.eval_seq, Circuit.eval_both, rounds, Circuit.eval_same, Circuit.eval_words, block]
  generalize Nat.repeat doubleRound 10 s = t at *
  have sums : (List.zipWith (· + ·) (Word.vars 0 16) (Word.vars 16 16)).map (·.eval x (t ++ s)) = List.zipWith (· + ·) t s := by
    have left : (Word.vars 0 16).map (·.eval x (t ++ s)) = t := by rw [Word.eval_vars _ _ (by simp; omega), List.drop_zero, List.take_left' mixed]
    have right : (Word.vars 16 16).map (·.eval x (t ++ s)) = s := by
      rw [Word.eval_vars _ _ (by simp; omega), List.drop_left' mixed, List.take_of_length_le (by omega)]
    conv => rhs; rw [← left]; arg 3; rw [← right]
    simp [List.map_zipWith, List.zipWith_map]
  have size : (List.zipWith (· + ·) t s).length = 16 := by simp [mixed, length]
  rw [sums]
  generalize List.zipWith (· + ·) t s = u at *
  constructor
  · conv => rhs; rw [← sixteen (x := x) size]
    simp only [littleEndianBytes, List.map_flatMap, Word.eval_bytes, List.flatMap_map]
  · simp [littleEndianBytes, toLittleEndian, List.map_const', size]

theorem eval_state (given : x 0 = cellsOf s) (length : s.length = 16) (i : Nat) :
    (Circuit.state i).eval x [] = Nat.repeat next i s ∧ (Nat.repeat next i s).length = 16 := by
  have cells : (x 0).length = 16 := by simp [given, cellsOf, length]
  rw [Circuit.state, Circuit.eval_seq, Circuit.eval_words, Word.eval_cells _ _ (by omega), List.drop_zero,
    List.take_of_length_le (by omega), given, wordsOf_cellsOf]
  exact next_computes.steps _ i s length

theorem stateAfter_eq (i : Nat) : iteration.stateAfter () s x i = Nat.repeat next i s := by
  induction i with
  | zero => rfl
  | succ i ih => exact congrArg next ih

private theorem lowByte_ofInt (v : Int) : (BitVec.ofInt 32 v).setWidth 8 = .ofInt 8 v :=
  BitVec.eq_of_toNat_eq (by simp only [BitVec.toNat_setWidth, BitVec.toNat_ofInt]; omega)

theorem eval_data {n : Nat} (given : x 0 = cellsOf s) (length : s.length = 16) (data : (x 1).length = 64 * n) :
    cellsOf ((Circuit.data n).eval (w := 32) x []) =
      (List.range n).flatMap fun i => cellsOf (xorBytes (wordsOf 8 (iteration.blockAt (x 1) i)) (block (Nat.repeat next i s))) := by
  rw [Circuit.data, Circuit.eval_each, cellsOf, List.map_flatMap]
  simp only [List.flatMap_def]
  refine congrArg _ (List.map_congr_left fun i mem => ?_)
  have below := List.mem_range.1 mem
  obtain ⟨state, length⟩ := eval_state given length i
  obtain ⟨stream, size⟩ := eval_block (x := x) length
  rw [Circuit.eval_seq, state, Circuit.eval_seq, stream, Circuit.eval_words, ← cellsOf_setWidth (w := 32) _ (by omega)]
  generalize block (Nat.repeat next i s) = key at *
  refine congrArg _ (List.ext_getElem ?_ fun j _ _ => ?_)
  · simp [xorBytes, wordsOf, Iteration.blockAt, iteration, Word.cells, Word.vars, size]; omega
  · have : j < 64 := by simp_all [Word.cells, Word.vars]
    simp [xorBytes, wordsOf, Iteration.blockAt, iteration, Word.cells, Word.vars, Word.eval_lowByte, size, this,
      show 64 * i + j < (x 1).length by omega, lowByte_ofInt]

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {hints : Hints}
    (accepted : task.check n code hints = .ok ()) : code.Meets (task.job.contract n) := by
  refine Bitwise.check_sound accepted fun x y _ fits _ outputs () (s : State) _ (given : x 0 = cellsOf s) => ?_
  have length : s.length = 16 := by simpa [given, cellsOf] using (fits 0 4 16 .both rfl nofun).1
  simp only [List.forall_mem_cons] at outputs
  refine ⟨outputs.1.trans (congrArg cellsOf ((eval_state given length n).1.trans (stateAfter_eq n).symm)), ?_⟩
  rintro _ ⟨⟩
  simp only [outputs.2.1, eval_data given length (fits 1 1 (64 * n) .both rfl nofun).1, ← stateAfter_eq (x := x)]

end Limbsmith.Crypto.ChaCha20
