import Limbsmith.Check.Crypto.Aes
import Limbsmith.Proof.Bitwise.Netlist
import Limbsmith.Proof.Crypto.Aes.Ctr
/-! The kernels of AES that are accepted meet their contracts. -/
namespace Limbsmith.Crypto.Aes
open Bitwise Symbolic

theorem checkExpand_sound {net : Netlist} {v : Variant} {key keys : List Monomial} {ω : Nat → BitVec 64} {x y : Values}
    (accepted : checkExpand net v key keys = .ok ()) (runs : net.Runs ω x y) :
    v.isKey (cellsAt ω keys) (bytesOf (cellsAt ω key)) := by
  obtain ⟨words, results, _⟩ := survey_sound runs keys
  simp only [checkExpand, bind_eq_ok] at accepted
  obtain ⟨_, hKey, _, hKeys, accepted⟩ := accepted
  split at accepted; · contradiction
  next length =>
  split at accepted; · contradiction
  next expanded =>
  split at accepted
  case isFalse => contradiction
  next same =>
  rw [bytesOf_cellsOf, ← (Words.readCells_sound words hKey).flatten]
  refine ⟨(List.length_map _).trans (Decidable.not_not.1 length), fun copy inside => ?_⟩
  rw [← (Words.readCells_sound words hKeys).roundKeys, same copy inside, values_expandKey results expanded]

theorem stateAfter_eq (v : Variant) (key counter : Bytes) (x : Values) (i : Nat) :
    (iteration v).stateAfter key counter x i = Nat.repeat inc32 i counter := by
  induction i with
  | zero => rfl
  | succ i ih => exact congrArg inc32 ih

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {hints : Hints}
    (accepted : task.check n code hints = .ok ()) : code.Meets (task.job.contract n) := by
  obtain ⟨net, lifted, accepted⟩ := bind_eq_ok.1 accepted
  refine Code.netlist_sound lifted fun ω x y _ runs _ _ => ?_
  split at accepted
  next _ key keys _ inputs outputs _ _ _ =>
    show Variant.isKey _ (y 0) (bytesOf (x 1))
    rw [runs.inputs 1 key (by rw [inputs]; rfl), runs.outputs 0 keys (by rw [outputs]; rfl)]
    exact checkExpand_sound accepted runs
  next v counter data keys next out _ inputs outputs _ _ _ =>
    rintro key _ (isKey : v.isKey (x 2) key) (rfl : bytesOf (x 0) = _)
    rw [runs.inputs 2 keys (by rw [inputs]; rfl)] at isKey
    obtain ⟨advanced, encrypted⟩ := checkCtr_sound accepted runs isKey
    simp only [cellsAt, ← runs.inputs 0 counter (by rw [inputs]; rfl), ← runs.inputs 1 data (by rw [inputs]; rfl),
      ← runs.outputs 0 next (by rw [outputs]; rfl), ← runs.outputs 1 out (by rw [outputs]; rfl),
      ← stateAfter_eq v key _ x] at advanced encrypted
    exact ⟨advanced, by rintro _ ⟨⟩; exact encrypted⟩
  contradiction

end Limbsmith.Crypto.Aes
