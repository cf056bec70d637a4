import Limbsmith.Check.Crypto.Aes.Ctr
import Limbsmith.Proof.Crypto.Aes.Cipher
import Limbsmith.Proof.Problem
/-! What `checkCtr` accepts is counter mode. -/
namespace Limbsmith.Crypto.Aes
open Bitwise Symbolic
variable {ω : Nat → BitVec 64}

abbrev cellsAt (ω : Nat → BitVec 64) (words : List Monomial) : List Int := cellsOf (words.map (·.eval ω))

theorem Symbolic.Words.readCells_sound {words : Words} {name : String} {cells : List Monomial} {symbols : List Octets}
    (sound : words.Sound ω) (found : words.readCells name cells = .ok symbols) : Spell ω symbols (cells.map (·.eval ω)) := by
  unfold readCells at found
  split at found <;> cases found
  next found =>
  replace found := mapM_eq_some found
  induction cells generalizing symbols <;> cases symbols <;> simp only [List.map_cons, List.map_nil, reduceCtorEq] at found
  · rfl
  next ih _ _ =>
    obtain ⟨first, later⟩ := List.cons.inj found
    exact congr (congrArg _ (values_read sound first)) (ih later)

private theorem flatMap_pairs {α : Type} (items : List α) (n : Nat) :
    (List.range n).flatMap (fun i => (items.drop (2 * i)).take 2) = items.take (2 * n) := by
  induction n with
  | zero => rfl
  | succ n ih => rw [List.range_succ, List.flatMap_append, ih, List.flatMap_singleton, Nat.mul_succ, List.take_add]

theorem checkCtr_sound {net : Netlist} {v : Variant} {n : Nat} {counter keys data next out : List Monomial} {x y : Values}
    {key : Bytes} (accepted : checkCtr net v n counter keys data next out = .ok ()) (runs : net.Runs ω x y)
    (isKey : v.isKey (cellsAt ω keys) key) :
    bytesOf (cellsAt ω next) = Nat.repeat inc32 n (bytesOf (cellsAt ω counter)) ∧
      cellsAt ω out = (List.range n).flatMap fun i =>
        xorBlock key (Nat.repeat inc32 i (bytesOf (cellsAt ω counter))) (((cellsAt ω data).drop (2 * i)).take 2) := by
  obtain ⟨words, results, _⟩ := survey_sound runs (next ++ out)
  simp only [checkCtr, bind_eq_ok] at accepted
  obtain ⟨_, hCounter, _, hKeys, _, hData, _, hNext, _, hOut, accepted⟩ := accepted
  replace hCounter := Words.readCells_sound words hCounter
  replace hOut := Words.readCells_sound words hOut
  split at accepted; · contradiction
  next lengths =>
  split at accepted; · contradiction
  next advanced =>
  split at accepted; · contradiction
  next blocks =>
  simp only [not_or, ne_eq, Decidable.not_not, hOut.length] at lengths advanced
  rw [bytesOf_cellsOf, bytesOf_cellsOf, ← hCounter.flatten, ← (Words.readCells_sound words hNext).flatten]
  refine ⟨values_advance results lengths.1 advanced, ?_⟩
  have whole : (cellsAt ω out).length = 2 * n := (List.length_map _).trans lengths.2
  refine ((flatMap_pairs (cellsAt ω out) n).trans (List.take_of_length_le (by omega))).symm.trans ?_
  refine congrArg List.flatten (List.map_congr_left fun i member => ?_)
  have block := List.find?_eq_none.1 blocks i member
  simp only [Bool.not_eq_true', Bool.not_eq_false, isCtrBlock, Option.any_eq_true, Option.bind_eq_some_iff, decide_eq_true_eq] at block
  obtain ⟨stream, ⟨_, counted, encrypted⟩, same⟩ := block
  replace same := congrArg (values ω) same
  rw [values_xor, hOut.block, (Words.readCells_sound words hData).block, values_cipher results encrypted,
    values_advance results lengths.1 counted, (Words.readCells_sound words hKeys).roundKeys,
    isKey.2 _ (Nat.mod_lt _ (by cases v.layout <;> decide))] at same
  rw [xorBlock, encrypt, ← same, cellsAt, cellsOf, ← List.map_drop, ← List.map_take, ← cellsOf, bytesOf_cellsOf, littleEndianWords_bytes]
  have := List.mem_range.1 member
  rw [List.length_take, List.length_drop, lengths.2]
  omega

end Limbsmith.Crypto.Aes
