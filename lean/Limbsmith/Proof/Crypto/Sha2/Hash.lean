import Limbsmith.Proof.Crypto.Streams.Apart
import Limbsmith.Spec.Crypto.Tasks.Sha2
/-! The kernels' contract, on a padded message, gives the standard's hash. -/
namespace Limbsmith.Crypto.Sha2
variable {w : Nat} (family : Family w)

theorem length_round {v : List (BitVec w)} (whole : v.length = 8) (pair : BitVec w × BitVec w) : (round family v pair).length = 8 :=
  match v, whole with
  | [_, _, _, _, _, _, _, _], _ => rfl

theorem length_rounds {v : List (BitVec w)} (whole : v.length = 8) (pairs : List (BitVec w × BitVec w)) :
    (pairs.foldl (round family) v).length = 8 :=
  List.foldlRecOn (motive := fun v : List (BitVec w) => v.length = 8) pairs _ whole fun _ whole _ _ => length_round family whole _

theorem length_compress (H : List (BitVec w)) (block : Bytes) (whole : H.length = 8) : (compress family H block).length = 8 := by
  simp [compress, length_rounds, whole]

/-- Padding gives whole blocks. -/
theorem length_pad (positive : 0 < w) (message : Bytes) : (pad w message).length % (2 * w) = 0 := by
  have used := Nat.mod_lt (message.length + 1 + w / 4) (show 0 < 2 * w by omega)
  have : (pad w message).length =
      (message.length + 1 + w / 4) + (2 * w - (message.length + 1 + w / 4) % (2 * w)) % (2 * w) := by
    simp only [pad, zeros, toBigEndian, toLittleEndian, List.length_append, List.length_replicate, List.length_reverse,
      List.length_map, List.length_range, List.length_singleton]
    omega
  rw [this, Nat.add_mod_mod, ← Nat.mod_add_mod, Nat.add_sub_cancel' (Nat.le_of_lt used), Nat.mod_self]

/-- If stream `s` starts from the initial value and is given the padded message, it ends with the digest. -/
theorem hash_eq_stateAfter {streams s : Nat} {x : Values} {message : Bytes} {words initial : List (BitVec w)}
    (positive : 0 < w) (stream : s < streams) (starts : streamOf 8 streams s words = initial)
    (passed : x (s + 1) = cellsOf (pad w message)) (digestBytes : Nat) :
    hash family initial digestBytes message =
      (bigEndianBytes <| streamOf 8 streams s <|
        (iteration family streams).stateAfter () words x ((pad w message).length / (2 * w))).take digestBytes := by
  have blocks : ((pad w message).length + 2 * w - 1) / (2 * w) = (pad w message).length / (2 * w) := by
    obtain ⟨n, whole⟩ := Nat.dvd_of_mod_eq_zero (length_pad positive message)
    rw [whole, Nat.add_sub_assoc (by omega), Nat.mul_add_div (by omega), Nat.div_eq_of_lt (by omega),
      Nat.mul_div_cancel_left _ (by omega), Nat.add_zero]
  rw [hash, chunks, blocks, ← starts, ← Streams.streamOf_stateAfter (length_compress family) stream passed]
  rfl

end Limbsmith.Crypto.Sha2
