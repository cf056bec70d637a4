import Limbsmith.Check.Crypto.Gcm
import Limbsmith.Proof.Crypto.Aes.Ctr
import Limbsmith.Proof.Crypto.Ghash
/-! Counter mode on all the blocks, and GHASH on all the ciphertext, is the same as both block by block. -/
namespace Limbsmith.Crypto.Gcm
open Bitwise Ghash
open Aes (cellsAt)

/-- Block `i` of `data` in counter mode. -/
def xored (key counter : Bytes) (data : List Int) (i : Nat) : List Int :=
  Aes.xorBlock key (Nat.repeat Aes.inc32 i counter) ((data.drop (2 * i)).take 2)

theorem Task.stateAfter_eq (task : Task) (key counter : Bytes) (h y : Block) (x : Values) (n : Nat) :
    task.iteration.stateAfter (key, h) (counter, y) x n = (Nat.repeat Aes.inc32 n counter,
      ((if task.seals then (List.range n).map (xored key counter (x 1)) else pieces 2 n (x 1)).map bytesOf).foldl (absorb h) y) := by
  induction n with
  | zero => cases task.seals <;> rfl
  | succ n ih =>
    refine (congrArg (task.iteration.next (key, h) · _) ih).trans ?_
    obtain ⟨_ | _, _, _⟩ := task <;>
      simp only [pieces, List.range_succ, List.map_append, List.foldl_append, if_true, Bool.false_eq_true, if_false] <;> rfl

theorem pieces_flatten {α : Type} {size : Nat} {blocks : List (List α)} (sized : ∀ block ∈ blocks, block.length = size) :
    pieces size blocks.length blocks.flatten = blocks := by
  induction blocks with
  | nil => rfl
  | cons block rest ih =>
    obtain ⟨rfl, others⟩ := List.forall_mem_cons.1 sized
    refine Eq.trans ?_ (congrArg (block :: ·) (ih others))
    simp [pieces, List.range_succ_eq_map, Nat.mul_succ, Nat.add_comm _ block.length]

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {hints : Hints}
    (accepted : task.check n code hints = .ok ()) : code.Meets (task.job.contract n) := by
  obtain ⟨net, found, accepted⟩ := bind_eq_ok.1 accepted
  refine Code.netlist_sound found fun ω x y _ runs _ _ => ?_
  split at accepted; rotate_left; cases accepted
  next before data keys after out _ inputs outputs =>
  obtain ⟨_, counted, hashed⟩ := bind_eq_ok.1 accepted
  have x0 : x 0 = cellsAt ω before := runs.inputs 0 before (by rw [inputs]; rfl)
  have x1 : x 1 = cellsAt ω data := runs.inputs 1 data (by rw [inputs]; rfl)
  have x2 : x 2 = cellsAt ω keys := runs.inputs 2 keys (by rw [inputs]; rfl)
  have y0 : y 0 = cellsAt ω after := runs.outputs 0 after (by rw [outputs]; rfl)
  have y1 : y 1 = cellsAt ω out := runs.outputs 1 out (by rw [outputs]; rfl)
  have take (words : List Monomial) (k : Nat) : cellsAt ω (words.take k) = (cellsAt ω words).take k := by
    simp only [cellsAt, cellsOf, List.map_take]
  have drop (words : List Monomial) (k : Nat) : cellsAt ω (words.drop k) = (cellsAt ω words).drop k := by
    simp only [cellsAt, cellsOf, List.map_drop]
  intro (key, h) (counter, start) ⟨(isKey : task.cipher.isKey ((x 2).take _) key), (isTable : (x 2).drop _ = _)⟩ ⟨isCounter,
    isHash⟩
  obtain ⟨next, written⟩ := Aes.checkCtr_sound counted runs (key := key) (by rwa [take, ← x2])
  have hashed := Table.checkHash_sound runs.gates hashed (h := h) (by rwa [drop, ← x2])
  simp only [take, drop, apply_ite (cellsAt ω), ← x0, ← x1, ← y0, ← y1, isCounter, isHash] at next written hashed
  have blocks : pieces 2 n (y 1) = (List.range n).map (xored key counter (x 1)) := by
    have := pieces_flatten (size := 2) (blocks := (List.range n).map (xored key counter (x 1)))
        (List.forall_mem_map.2 fun _ _ => by
      simp only [xored, Aes.xorBlock, cellsOf, littleEndianWords, pieces, List.length_map, List.length_range])
    rwa [List.length_map, List.length_range, ← List.flatMap_def, ← show y 1 = (List.range n).flatMap (xored _ _ _) from
      written] at this
  rw [apply_ite (pieces 2 n), blocks] at hashed
  simp only [stateAfter_eq]
  exact ⟨⟨next, hashed⟩, fun _ same => by cases same; exact written⟩

end Limbsmith.Crypto.Gcm
