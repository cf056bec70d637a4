import Limbsmith.Spec.Crypto.Tasks.Streams
/-! Streams that are hashed side by side do not affect each other. -/
namespace Limbsmith.Crypto.Streams
variable {w count streams s : Nat}

theorem wordsOf_cellsOf (words : List (BitVec w)) : wordsOf w (cellsOf words) = words := by
  simp [wordsOf, cellsOf, Function.comp_def]

theorem length_streamOf (words : List (BitVec w)) : (streamOf count streams s words).length = count := by
  simp [streamOf]

theorem length_interleave (states : List (List (BitVec w))) : (interleave count states).length = count * states.length := by
  simp [interleave, List.map_const']

theorem getD_interleave {states : List (List (BitVec w))} {i : Nat} (word : i < count) (stream : s < states.length) :
    (interleave count states).getD (i * states.length + s) 0 = states[s].getD i 0 := by
  induction count with
  | zero => omega
  | succ count earlier =>
    have split : interleave (count + 1) states = interleave count states ++ states.map (·.getD count 0) := by
      simp [interleave, List.range_succ]
    rw [split, List.getD_eq_getElem?_getD, List.getElem?_append, length_interleave]
    by_cases last : i = count
    · simp [last, stream, Nat.not_lt.2 (Nat.le_add_right ..)]
    · have : (i + 1) * states.length ≤ count * states.length := Nat.mul_le_mul_right _ (by omega)
      rw [Nat.succ_mul] at this
      rw [if_pos (by omega)]
      exact earlier (by omega)

theorem streamOf_interleave {state : Nat → List (BitVec w)} (stream : s < streams) (whole : (state s).length = count) :
    streamOf count streams s (interleave count ((List.range streams).map state)) = state s := by
  refine List.ext_getElem (by rw [length_streamOf, whole]) fun i _ word => ?_
  have := getD_interleave (states := (List.range streams).map state) (s := s) (whole ▸ word) (by simpa using stream)
  simpa [streamOf, word] using this

/-- With one stream, the buffer is that stream's state. -/
theorem streamOf_one {words : List (BitVec w)} (whole : words.length = count) : streamOf count 1 0 words = words :=
  List.ext_getElem (by rw [length_streamOf, whole]) fun i _ word => by simp [streamOf, word]

theorem pieces_succ {α : Type} (size n : Nat) (items : List α) :
    pieces size (n + 1) items = pieces size n items ++ [(items.drop (size * n)).take size] := by
  simp [pieces, List.range_succ]

/-- Each stream goes through the blocks of its own message. -/
theorem streamOf_stateAfter {step : List (BitVec w) → Bytes → List (BitVec w)} {x : Values} {message : Bytes}
    (keeps : ∀ state block, state.length = count → (step state block).length = count) (stream : s < streams)
    (passed : x (s + 1) = cellsOf message) (words : List (BitVec w)) (n : Nat) :
    streamOf count streams s ((sideBySide count streams step).stateAfter () words x n) =
      (pieces (2 * w) n message).foldl step (streamOf count streams s words) := by
  induction n with
  | zero => rfl
  | succ n earlier =>
    rw [pieces_succ, List.foldl_append, ← earlier, ← wordsOf_cellsOf ((message.drop _).take _)]
    refine (streamOf_interleave stream (keeps _ _ (length_streamOf _))).trans ?_
    simp [sideBySide, Iteration.blockAt, stream, passed, cellsOf]

end Limbsmith.Crypto.Streams
