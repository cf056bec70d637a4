import Limbsmith.Check.Crypto.Aes.Truth
import Limbsmith.Proof.Crypto.Aes.Octets
/-! What truth tables find is an S-box. The bits of the first eight gates pick a row, which stays right in every table. -/
namespace Limbsmith.Crypto.Aes.Symbolic
open Bitwise
variable {ω : Nat → BitVec 64} {position : Nat} {row : Byte} {known : Truths} {truth : Truth} {gates : List (Nat × Gate)}

def AllHold (ω : Nat → BitVec 64) (gates : List (Nat × Gate)) : Prop := ∀ entry ∈ gates, entry.2.Holds ω (ω entry.1)

theorem mapM_eq_some {α β : Type} {f : α → Option β} {items : List α} {results : List β} (found : items.mapM f = some results) :
    items.map f = results.map some := by
  induction items generalizing results with
  | nil => cases found; rfl
  | cons item rest ih =>
    simp only [List.mapM_cons, bind, pure, Option.bind_eq_some_iff, Option.some.injEq] at found
    obtain ⟨_, first, _, later, rfl⟩ := found
    rw [List.map_cons, first, ih later, List.map_cons]

theorem testBit_columns {f : Byte → Byte} {k : Nat} (found : (columns f)[k]? = some truth) :
    k < 8 ∧ truth.testBit row.toNat = (f row).getLsbD k := by
  simp only [columns, List.getElem?_map, Option.map_eq_some_iff] at found
  obtain ⟨_, inRange, rfl⟩ := found
  obtain ⟨low, same⟩ := List.getElem?_eq_some_iff.1 inRange
  rw [List.getElem_range] at same
  rw [BitVec.testBit_toNat, BitVec.getLsbD_ofBoolListLE, List.getD_eq_getElem?_getD, List.getElem?_map,
    List.getElem?_range row.isLt]
  exact ⟨by simpa using low, by simp [same]⟩

namespace Truths

def Sound (ω : Nat → BitVec 64) (position : Nat) (row : Byte) (known : Truths) : Prop :=
  ∀ entry ∈ known, entry.2.testBit row.toNat = (ω entry.1).getLsbD position

theorem testBit_ofAnd (sound : known.Sound ω position row) (inside : position < 64) {factors : List Factor}
    (found : known.ofAnd factors = some truth) : truth.testBit row.toNat = factors.all fun f => (f.eval ω).getLsbD position := by
  induction factors generalizing truth with
  | nil => cases found; exact (Nat.testBit_two_pow_sub_one 256 _).trans (decide_eq_true row.isLt)
  | cons f rest ih =>
    simp only [ofAnd, bind, pure, Option.bind_eq_some_iff, Option.some.injEq] at found
    obtain ⟨entry, first, _, later, rfl⟩ := found
    obtain rfl : 64 * entry.1 = f := by simpa using List.find?_some first
    rw [Nat.testBit_and, ih later, sound _ (List.mem_of_find?_eq_some first), List.all_cons, Factor.getLsbD_eval _ _ inside,
      show 64 * entry.1 / 64 = entry.1 by omega, show (64 * entry.1 + position) % 64 = position by omega]

theorem testBit_ofXor (sound : known.Sound ω position row) (inside : position < 64) {terms : List Monomial}
    (found : known.ofXor position terms = some truth) : truth.testBit row.toNat = (xorOf ω terms).getLsbD position := by
  induction terms generalizing truth with
  | nil => cases found; simp [xorOf]
  | cons a rest ih =>
    rw [xorOf, BitVec.getLsbD_xor, Monomial.getLsbD_eval, ← hasBit_eq]
    rw [ofXor] at found
    split at found
    next set =>
      simp only [bind, pure, Option.bind_eq_some_iff, Option.some.injEq] at found
      obtain ⟨_, first, _, later, rfl⟩ := found
      rw [Nat.testBit_xor, testBit_ofAnd sound inside first, ih later, set, Bool.true_and]
    next clear => rw [ih found, Bool.eq_false_iff.2 clear, Bool.false_and, Bool.false_xor]

theorem Sound.extend (sound : known.Sound ω position row) (inside : position < 64) (hold : AllHold ω gates) :
    (known.extend position gates).Sound ω position row := by
  fun_induction Truths.extend position known gates
  next found ih =>
    obtain ⟨first, later⟩ := List.forall_mem_cons.1 hold
    exact ih (List.forall_mem_cons.2 ⟨(testBit_ofXor sound inside found).trans (congrArg (BitVec.getLsbD · position) first.symm), sound⟩)
      later
  all_goals exact sound

end Truths

/-- One bit from each of eight gates. -/
def across (ω : Nat → BitVec 64) (gates : List Nat) (position : Nat) : Byte :=
  byteOf fun k => gates[k]?.any fun n => (ω n).getLsbD position

theorem findSbox_sound {inputs outputs : List Nat} (found : findSbox gates position = some (inputs, outputs))
    (inside : position < 64) (hold : AllHold ω gates) : across ω outputs position = sbox (across ω inputs position) := by
  simp only [findSbox, bind, pure, Option.bind_eq_some_iff, Option.some.injEq, Prod.mk.injEq] at found
  obtain ⟨_, matched, same, rfl⟩ := found
  rw [same] at matched
  have first : Truths.Sound ω position (across ω inputs position) (inputs.zip (columns id)) := fun entry member => by
    obtain ⟨k, here⟩ := List.getElem?_of_mem member
    obtain ⟨gate, column⟩ := List.getElem?_zip_eq_some.1 here
    obtain ⟨low, bit⟩ := testBit_columns (row := across ω inputs position) column
    rw [bit, id, across, getLsbD_byteOf, gate, decide_eq_true low]
    rfl
  have sound := first.extend (gates := gates.drop 8) inside fun entry member => hold entry (List.mem_of_mem_drop member)
  refine byteOf_eq fun k low => ?_
  have column := List.getElem?_eq_getElem (l := columns sbox) (i := k) (by simpa [columns] using low)
  have here := congrArg (·[k]?) (mapM_eq_some matched)
  simp only [List.getElem?_map, column, Option.map_some] at here
  obtain ⟨n, output, here⟩ := Option.map_eq_some_iff.1 here.symm
  obtain ⟨entry, chosen, rfl⟩ := Option.map_eq_some_iff.1 here.symm
  rw [output, ← (testBit_columns column).2, ← of_decide_eq_true (List.find?_some chosen :),
    sound _ (List.mem_of_find?_eq_some chosen)]
  rfl

theorem Words.value_across {words : Words} (sound : words.Sound ω) (gates : List Nat) :
    value ω (words.across gates position) = Symbolic.across ω gates position := by
  rw [Words.across, value_ofFn]
  refine congrArg byteOf (funext fun k => ?_)
  cases gates[k]?
  · rfl
  · exact eval_bit_word (values_gate sound _) _

def AreSboxes (ω : Nat → BitVec 64) (pairs : List (Octet × Octet)) : Prop := ∀ pair ∈ pairs, value ω pair.2 = sbox (value ω pair.1)

theorem findSboxes_sound {words : Words} {found : List (Octet × Octet)} (sound : words.Sound ω) (hold : AllHold ω gates)
    (earlier : AreSboxes ω found) : AreSboxes ω (findSboxes words found gates) := by
  induction gates generalizing found with
  | nil => exact fun pair member => earlier pair (List.mem_reverse.1 member)
  | cons gate rest ih =>
    refine ih (List.forall_mem_cons.1 hold).2 (List.forall_mem_append.2 ⟨fun pair member => ?_, earlier⟩)
    obtain ⟨position, tried, matched⟩ := List.mem_filterMap.1 (List.mem_reverse.1 member)
    obtain ⟨⟨inputs, outputs⟩, here, rfl⟩ := Option.map_eq_some_iff.1 matched
    simp only [Words.value_across sound]
    exact findSbox_sound here (List.mem_range.1 (List.mem_ite_nil_right.1 tried).2) hold

end Limbsmith.Crypto.Aes.Symbolic
