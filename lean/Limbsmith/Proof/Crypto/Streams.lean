import Limbsmith.Check.Crypto.Streams
import Limbsmith.Proof.Bitwise.Check
import Limbsmith.Proof.Crypto.Streams.Apart
namespace Limbsmith.Crypto.Streams
open Bitwise
variable {w count streams : Nat} {order : ByteOrder} {body : Circuit} {step : List (BitVec w) → Bytes → List (BitVec w)}

def wordsIn (w : Nat) : ByteOrder → Bytes → List (BitVec w)
  | .little => littleEndianWords w 16
  | .big => bigEndianWords w 16

/-- `body` is a circuit for `step`. -/
structure Computes (count : Nat) (order : ByteOrder) (body : Circuit) (step : List (BitVec w) → Bytes → List (BitVec w)) : Prop where
  bytes : 8 ≤ w
  keeps : ∀ state block, state.length = count → (step state block).length = count
  agrees : ∀ x state block, state.length = count → body.eval x (state ++ wordsIn w order block) = step state block

theorem setWidth_ofInt (bytes : 8 ≤ w) (cell : Int) : (BitVec.ofInt w cell).setWidth 8 = .ofInt 8 cell := by
  have divides : ((2 ^ 8 : Nat) : Int) ∣ (2 ^ w : Nat) := Int.natCast_dvd_natCast.2 (Nat.pow_dvd_pow 2 bytes)
  have := Int.emod_emod_of_dvd cell divides
  have := Int.emod_nonneg cell (b := (2 ^ w : Nat)) (by have := Nat.two_pow_pos w; omega)
  apply BitVec.eq_of_toNat_eq
  simp only [BitVec.toNat_setWidth, BitVec.toNat_ofInt]
  omega

theorem eval_blockWords {x : Values} {param block : Nat} (bytes : 8 ≤ w) (fits : 2 * w * block + 2 * w ≤ (x param).length)
    (vars : List (BitVec w)) :
    (blockWords w order param block).map (·.eval x vars) =
      wordsIn w order (wordsOf 8 (((x param).drop (2 * w * block)).take (2 * w))) := by
  have piece (j : Nat) (small : j < 16) :
      (Word.cells param (2 * w * block + w / 8 * j) (w / 8)).map (fun a => (a.eval x vars).setWidth 8) =
        ((wordsOf 8 (((x param).drop (2 * w * block)).take (2 * w))).drop (w / 8 * j)).take (w / 8) := by
    have : w / 8 * j ≤ w / 8 * 15 := Nat.mul_le_mul_left _ (by omega)
    have cells := congrArg (List.map (·.setWidth 8)) <|
      Word.eval_cells x vars (p := param) (start := 2 * w * block + w / 8 * j) (count := w / 8) (by omega)
    simp only [wordsOf, List.map_map, Function.comp_def, setWidth_ofInt bytes] at cells
    rw [cells, wordsOf, ← List.map_drop, ← List.map_take, List.drop_take, List.take_take, List.drop_drop,
      Nat.min_eq_left (by omega)]
  cases order <;> simp only [blockWords, wordsIn, littleEndianWords, bigEndianWords, pieces, List.map_map] <;>
    exact List.map_congr_left fun j small => by
      simp only [Function.comp, Word.eval_littleEndian, Word.eval_bigEndian, piece j (List.mem_range.1 small)]

private theorem flatMap_congr {α : Type} {f g : Nat → List α} {n : Nat} (same : ∀ i < n, f i = g i) :
    (List.range n).flatMap f = (List.range n).flatMap g := by
  rw [List.flatMap_def, List.flatMap_def, List.map_congr_left fun i small => same i (List.mem_range.1 small)]

theorem eval_next {x : Values} {block : Nat} (computes : Computes count order body step)
    (fits : ∀ s < streams, 2 * w * block + 2 * w ≤ (x (s + 1)).length) (words : List (BitVec w)) :
    (next w count streams order body block).eval x words =
      (sideBySide count streams step).next () words
        ((List.range streams).map fun s => (sideBySide count streams step).blockAt (x (s + 1)) block) := by
  simp only [next, sideBySide, Iteration.blockAt, interleave, Circuit.eval_seq, Circuit.eval_each, Circuit.eval_words]
  rw [flatMap_congr (n := streams) fun s stream => by
    rw [List.map_append, eval_blockWords computes.bytes (fits s stream), computes.agrees _ _ _ (by simp)]]
  rw [List.map_flatMap]
  refine flatMap_congr fun i word => ?_
  rw [List.map_map, List.map_map]
  refine List.map_congr_left fun s stream => ?_
  rw [List.mem_range] at stream
  simp only [Function.comp, Word.eval_var]
  rw [getD_flatMap _ (fun _ _ => computes.keeps _ _ (by simp)) stream word]
  simp [stream, streamOf, Function.comp_def]

theorem check_sound {n : Nat} {code : Code} (computes : Computes count order body step)
    (accepted : check count streams step order body n code = .ok ()) : code.Meets ((sideBySide count streams step).contract n) := by
  refine Bitwise.check_sound accepted fun x y _ fits _ outputs _ (words : List (BitVec w)) _ (isState : x 0 = cellsOf words) =>
    ⟨(outputs _ (List.mem_singleton_self _)).trans (congrArg cellsOf ?_), nofun⟩
  have state : (x 0).length = count * streams := (fits 0 _ _ _ rfl nofun).1
  have message (s : Nat) (stream : s < streams) : (x (s + 1)).length = 2 * w * n :=
    (fits (s + 1) 1 _ .input (by simp [Iteration.contract, Iteration.buffers, sideBySide, Buffer.param, stream]) nofun).1
  have blocks (k : Nat) (within : k ≤ n) :
      (List.range k).foldl (fun s i => (next w count streams order body i).eval x s) words =
        (sideBySide count streams step).stateAfter () words x k := by
    induction k with
    | zero => rfl
    | succ k earlier =>
      rw [List.range_succ, List.foldl_append, earlier (by omega)]
      exact eval_next computes (fun s stream => message s stream ▸ Nat.mul_le_mul_left (2 * w) within) _
  rw [circuit, Circuit.eval_seq, Circuit.eval_steps, Circuit.eval_words, Word.eval_cells _ _ (by omega), List.drop_zero,
    List.take_of_length_le (by omega), isState, wordsOf_cellsOf]
  exact blocks n (Nat.le_refl n)

/-- The words of a circuit that follow a list. -/
theorem getD_append_add {α : Type} {front : List α} {n : Nat} (length : front.length = n) (back : List α) (i : Nat) (default : α) :
    (front ++ back).getD (n + i) default = back.getD i default := by
  simp [← length, List.getElem?_append_right]

theorem getD_append_left {α : Type} {front : List α} {i : Nat} (within : i < front.length) (back : List α) (default : α) :
    (front ++ back).getD i default = front.getD i default := by
  simp only [List.getD_eq_getElem?_getD, List.getElem?_append_left within]

theorem length_wordsIn (block : Bytes) : (wordsIn w order block).length = 16 := by
  cases order <;> simp only [wordsIn, littleEndianWords, bigEndianWords, pieces, List.length_map, List.length_range]

end Limbsmith.Crypto.Streams
