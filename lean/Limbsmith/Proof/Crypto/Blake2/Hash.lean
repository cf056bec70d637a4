import Limbsmith.Proof.Crypto.Streams.Apart
import Limbsmith.Spec.Crypto.Tasks.Blake2
/-! The kernels' contract gives the standard's function F, and its hash. -/
namespace Limbsmith.Crypto.Blake2
variable {w : Nat} (family : Family w) {h : List (BitVec w)}

theorem length_compressWith (block : Bytes) (tweak : List (BitVec w)) : (compressWith family h block tweak).length = 8 := by
  simp only [compressWith, List.length_map, List.length_range]

theorem length_step (state : List (BitVec w)) (block : Bytes) (whole : state.length = 12) : (step family state block).length = 12 := by
  simp only [step, List.length_append, length_compressWith, List.length_cons, List.length_drop, whole]

theorem step_append (whole : h.length = 8) (t : BitVec w) (rest : List (BitVec w)) (block : Bytes) :
    step family (h ++ t :: rest) block =
      compressWith family h block ((t + .ofNat w (2 * w)) :: rest) ++ (t + .ofNat w (2 * w)) :: rest :=
  match h, whole with
  | [_, _, _, _, _, _, _, _], _ => rfl

/-- The last four words of the state from which the next block gets the counter `t`. -/
def before (w t : Nat) (final : Bool) : List (BitVec w) :=
  [.ofNat w t - .ofNat w (2 * w), .ofNat w (t / 2 ^ w), if final then .allOnes w else 0, 0]

/-- A step can be F for any counter. So a caller compresses the last block, and one that carries into the high word. -/
theorem step_before (whole : h.length = 8) (t : Nat) (final : Bool) (block : Bytes) :
    (step family (h ++ before w t final) block).take 8 = compress family h block t final := by
  rw [before, step_append family whole, BitVec.sub_add_cancel, List.take_left' (length_compressWith ..), compress]

/-- `h` after `n` blocks that are not final, if `t` bytes came before them. -/
def chained (h : List (BitVec w)) (t n : Nat) (data : Bytes) : List (BitVec w) :=
  (pieces (2 * w) n data).zipIdx.foldl (fun h (block, i) => compress family h block (t + 2 * w * (i + 1)) false) h

theorem chained_succ (t n : Nat) (data : Bytes) : chained family h t (n + 1) data =
    compress family (chained family h t n data) ((data.drop (2 * w * n)).take (2 * w)) (t + 2 * w * (n + 1)) false := by
  rw [chained, Streams.pieces_succ, List.zipIdx_append, List.foldl_append]
  simp [chained, pieces]

theorem length_chained (whole : h.length = 8) (t n : Nat) (data : Bytes) : (chained family h t n data).length = 8 := by
  cases n
  · exact whole
  · rw [chained_succ, compress, length_compressWith]

/-- Steps count as the standard does, until the counter's low word would carry. -/
theorem foldl_step (whole : h.length = 8) {t n : Nat} (fits : t % 2 ^ w + 2 * w * n < 2 ^ w) (data : Bytes) :
    (pieces (2 * w) n data).foldl (step family) (h ++ [.ofNat w t, .ofNat w (t / 2 ^ w), 0, 0]) =
      chained family h t n data ++ [.ofNat w (t + 2 * w * n), .ofNat w (t / 2 ^ w), 0, 0] := by
  induction n with
  | zero => rfl
  | succ n earlier =>
    have high : (t + 2 * w * (n + 1)) / 2 ^ w = t / 2 ^ w := by
      conv => lhs; rw [← Nat.div_add_mod t (2 ^ w)]
      rw [Nat.add_assoc, Nat.mul_add_div (Nat.two_pow_pos w), Nat.div_eq_of_lt fits, Nat.add_zero]
    rw [Nat.mul_succ] at fits
    rw [Streams.pieces_succ, List.foldl_append, earlier (by omega), List.foldl_cons, List.foldl_nil,
      step_append family (length_chained family whole ..), chained_succ, compress, high, ← BitVec.ofNat_add,
      Nat.add_assoc, ← Nat.mul_succ]
    rfl

/-- The hash takes two calls. The first starts stream `s` from the initial value and takes all blocks but the last. The
second keeps its `h` and takes the last block, filled with zeros. Longer data needs a call for each high word. -/
theorem hash_eq_stateAfter {streams s digestBytes n : Nat} {x x' : Values} {key message data : Bytes}
    {words words' : List (BitVec w)} (eight : family.iv.length = 8) (stream : s < streams)
    (isData : data = keyed w key message) (earlier : n = (data.length - 1) / (2 * w)) (short : data.length ≤ 2 ^ w)
    (starts : streamOf 12 streams s words = initial family key.length digestBytes ++ [0, 0, 0, 0])
    (passed : x (s + 1) = cellsOf data)
    (resumes : streamOf 12 streams s words' =
      (streamOf 12 streams s ((iteration family streams).stateAfter () words x n)).take 8 ++ before w data.length true)
    (last : x' (s + 1) = cellsOf (data.drop (2 * w * n) ++ zeros (2 * w - (data.drop (2 * w * n)).length)))
    (positive : 0 < w) :
    hash family key digestBytes message =
      (littleEndianBytes <| (streamOf 12 streams s ((iteration family streams).stateAfter () words' x' 1)).take 8).take digestBytes := by
  have whole : (initial family key.length digestBytes).length = 8 := by rw [initial, List.length_set, eight]
  have split := Nat.div_add_mod (data.length - 1) (2 * w)
  have rest := Nat.mod_lt (data.length - 1) (show 0 < 2 * w by omega)
  have := Nat.two_pow_pos w
  rw [← earlier] at split
  have first := foldl_step family whole (t := 0) (n := n) (by rw [Nat.zero_mod]; omega) data
  rw [Nat.zero_div] at first
  unfold iteration at resumes ⊢
  rw [Streams.streamOf_stateAfter (length_step family) stream passed, starts] at resumes
  erw [first, List.take_left' (length_chained family whole ..)] at resumes
  rw [Streams.streamOf_stateAfter (length_step family) stream last, resumes, pieces]
  simp only [List.range_one, List.map_singleton, List.foldl_cons, List.foldl_nil, Nat.mul_zero, List.drop_zero]
  rw [step_before family (length_chained family whole ..), List.take_of_length_le (i := 2 * w) (by simp [zeros]; omega)]
  simp only [hash, chained, ← isData, ← earlier, Nat.zero_add]

end Limbsmith.Crypto.Blake2
