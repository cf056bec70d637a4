import Limbsmith.Proof.Bitwise.Circuit
import Limbsmith.Spec.Crypto.Tasks.Streams
/-! Streams that are hashed side by side do not affect each other. -/
namespace Limbsmith.Crypto.Streams
variable {w count streams s : Nat}

theorem length_streamOf (words : List (BitVec w)) : (streamOf count streams s words).length = count := by
  simp [streamOf]

/-- An entry of a table whose rows, all of one length, are laid end to end. -/
theorem getD_flatMap {α : Type} {row : Nat → List α} {rows width i j : Nat} (default : α)
    (alike : ∀ i < rows, (row i).length = width) (inRows : i < rows) (inRow : j < width) :
    ((List.range rows).flatMap row).getD (i * width + j) default = (row i).getD j default := by
  induction rows generalizing row i with
  | zero => omega
  | succ rows later =>
    have first := alike 0 (by omega)
    rw [List.range_succ_eq_map, List.flatMap_cons, List.flatMap_map, List.getD_eq_getElem?_getD]
    cases i with
    | zero => rw [List.getElem?_append_left (by omega), Nat.zero_mul, Nat.zero_add]; rfl
    | succ i =>
      rw [Nat.succ_mul, List.getElem?_append_right (by omega), show i * width + width + j - (row 0).length = i * width + j by omega]
      exact later (fun i _ => alike (i + 1) (by omega)) (by omega)

theorem streamOf_interleave {state : Nat → List (BitVec w)} (stream : s < streams) (whole : (state s).length = count) :
    streamOf count streams s (interleave count ((List.range streams).map state)) = state s := by
  refine List.ext_getElem (by rw [length_streamOf, whole]) fun i _ word => ?_
  simp only [streamOf, interleave, List.getElem_map, List.getElem_range]
  rw [getD_flatMap _ (by simp) (whole ▸ word) stream]
  simp [stream, word]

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
    rw [pieces_succ, List.foldl_append, ← earlier, ← Bitwise.wordsOf_cellsOf ((message.drop _).take _)]
    refine (streamOf_interleave stream (keeps _ _ (length_streamOf _))).trans ?_
    simp [sideBySide, Iteration.blockAt, stream, passed, cellsOf]

end Limbsmith.Crypto.Streams
