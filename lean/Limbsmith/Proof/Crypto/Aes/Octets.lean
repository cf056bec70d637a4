import Limbsmith.Check.Crypto.Aes.Octets
import Limbsmith.Proof.Bitwise.Gates
import Limbsmith.Proof.Crypto.Aes.Bytes
import Limbsmith.Proof.Crypto.Aes.Table
/-! What symbolic bytes mean, given the word `ω n` of each gate. -/
namespace Limbsmith.Crypto.Aes.Symbolic
open Bitwise
variable (ω : Nat → BitVec 64)

def Parity.eval : Parity → Bool
  | [] => false
  | atom :: rest => (atom = 0 || (ω ((atom - 1) / 64)).getLsbD ((atom - 1) % 64)) ^^ eval rest

def value (b : Octet) : Byte := byteOf fun k => Parity.eval ω (b.bit k)

abbrev values (bytes : Octets) : Bytes := bytes.map (value ω)

@[simp] theorem Parity.eval_nil : eval ω [] = false := rfl

@[simp] theorem Parity.eval_const (bit : Bool) : (const bit).eval ω = bit := by cases bit <;> rfl

@[simp] theorem Parity.eval_xor (a b : Parity) : (a.xor b).eval ω = (a.eval ω ^^ b.eval ω) := by
  fun_induction xor a b
  · simp
  · simp
  all_goals simp only [eval, *]; grind

theorem getLsbD_value (b : Octet) {k : Nat} (h : k < 8) : (value ω b).getLsbD k = (b.bit k).eval ω := by
  rw [value, getLsbD_byteOf, decide_eq_true h, Bool.true_and]

@[simp] theorem value_ofFn (bit : Nat → Parity) : value ω (.ofFn bit) = byteOf fun k => (bit k).eval ω := rfl

@[simp] theorem value_empty : value ω #[] = 0 := byteOf_eq (by simp [Octet.bit])

@[simp] theorem value_const (b : Byte) : value ω (.const b) = b := byteOf_eq (bit := fun k => (Parity.const (b.getLsbD k)).eval ω) (by simp)

@[simp] theorem value_xor (a b : Octet) : value ω (a.xor b) = value ω a ^^^ value ω b :=
  (value_ofFn ..).trans <| byteOf_eq fun k h => by rw [BitVec.getLsbD_xor, getLsbD_value _ _ h, getLsbD_value _ _ h, Parity.eval_xor]

@[simp] theorem values_xor (a b : Octets) : values ω (a.xor b) = xorBytes (values ω a) (values ω b) := by
  simp [Octets.xor, xorBytes, List.map_zipWith]

theorem getD_map {α β : Type} (f : α → β) (items : List α) (i : Nat) (default : α) :
    f (items.getD i default) = (items.map f).getD i (f default) := by simp

variable {ω}

theorem values_ofFn {bit : Nat → Parity} {word : BitVec 64} (same : ∀ i < 64, (bit i).eval ω = word.getLsbD i) :
    values ω (.ofFn bit) = wordBytes word := by
  rw [wordBytes_eq, values, Octets.ofFn, List.map_map]
  refine List.map_congr_left fun j h => (value_ofFn ..).trans <| byteOf_eq fun k low => ?_
  rw [getLsbD_byteOf, same _ (by have := List.mem_range.1 h; omega), decide_eq_true low, Bool.true_and]

theorem eval_bit (bytes : Octets) (i : Nat) : (bytes.bit i).eval ω = ((values ω bytes).getD (i / 8) 0).getLsbD (i % 8) := by
  rw [Octets.bit, ← getLsbD_value _ _ (Nat.mod_lt _ (by decide)), getD_map (value ω), value_empty]

theorem eval_bit_word {bytes : Octets} {word : BitVec 64} (same : values ω bytes = wordBytes word) (i : Nat) :
    (bytes.bit i).eval ω = word.getLsbD i := by rw [eval_bit, same, getLsbD_wordBytes]

theorem values_ofGate (n : Nat) : values ω (.ofGate n) = wordBytes (ω n) := values_ofFn fun i h => by
  simp only [Parity.eval, Nat.add_sub_cancel, show (64 * n + i) / 64 = n by omega, show (64 * n + i) % 64 = i by omega]
  simp

theorem hasBit_eq (mask : UInt64) (i : Nat) : hasBit mask i = mask.toBitVec.getLsbD i := by
  have low : (maskRight mask i &&& 1).toBitVec = (BitVec.ofBool (mask.toBitVec.getLsbD i)).setWidth 64 := by
    rw [UInt64.toBitVec_and, toBitVec_maskRight]
    exact BitVec.and_one_eq_setWidth_ofBool_getLsbD.trans (by rw [BitVec.getLsbD_ushiftRight, Nat.add_zero])
  simp only [hasBit, ← UInt64.toBitVec_inj, low]
  cases mask.toBitVec.getLsbD i <;> rfl

abbrev Words.Sound (ω : Nat → BitVec 64) (words : Words) : Prop := Entries words fun n word => values ω word = wordBytes (ω n)

namespace Words
variable {words : Words} {word : Octets}

theorem values_gate (sound : words.Sound ω) (n : Nat) : values ω (words.gate n) = wordBytes (ω n) := by
  unfold gate
  split
  next found => exact sound _ _ found
  exact values_ofGate n

theorem values_read (sound : words.Sound ω) {a : Monomial} (found : words.read a = some word) :
    values ω word = wordBytes (a.eval ω) := by
  have bits (i : Nat) : (a.eval ω).getLsbD i =
      (hasBit a.mask i && (if a.mask = 0 then [] else a.factors).all fun f => (f.eval ω).getLsbD i) := by
    rw [Monomial.getLsbD_eval, hasBit_eq]
    split <;> simp [*]
  unfold read at found
  split at found <;> cases found
  next factors => exact values_ofFn fun i _ => by simp only [bits, factors, List.all_nil, Bool.and_true, Parity.eval_const]
  next f factors =>
    refine values_ofFn fun i h => ?_
    simp only [bits, factors, List.all_cons, List.all_nil, Bool.and_true, Factor.getLsbD_eval _ _ h]
    cases hasBit a.mask i
    · rfl
    · exact eval_bit_word (values_gate sound _) _

theorem values_readXor (sound : words.Sound ω) {terms : List Monomial} (found : words.readXor terms = some word) :
    values ω word = wordBytes (xorOf ω terms) := by
  fun_induction readXor words terms generalizing word
  · exact values_read sound found
  · simpa [xorOf] using values_read sound found
  next ih =>
    simp only [bind, pure, Option.bind_eq_some_iff, Option.some.injEq] at found
    obtain ⟨first, read, later, rest, rfl⟩ := found
    rw [values_xor, values_read sound read, ih rest, ← wordBytes_xor]
    rfl

end Words

/-! ## The linear steps of a round -/

theorem map_half {α β : Type} (f : α → β) (high : Bool) (block : List α) : (half high block).map f = half high (block.map f) := by
  simp [half]

@[simp] theorem value_xTimes (b : Octet) : value ω (xTimes b) = Aes.xTimes (value ω b) := by
  rw [xTimes, value_xor, value_ofFn, value_ofFn, Aes.xTimes]
  congr 1 <;> refine byteOf_eq fun k h => ?_
  · rw [BitVec.getLsbD_shiftLeft, getLsbD_value _ _ (by omega)]
    cases k <;> simp [h]
  · rw [BitVec.msb_eq_getLsbD_last, getLsbD_value _ _ (by decide), apply_ite (Parity.eval ω)]
    cases (b.bit 7).eval ω <;> simp

@[simp] theorem value_entry (s : Octets) (r c : Nat) : value ω (entry s r c) = Aes.entry (values ω s) r c := by
  rw [entry, getD_map (value ω), value_empty, Aes.entry]

theorem values_shiftRows (s : Octets) : values ω (shiftRows s) = Aes.shiftRows (values ω s) := by
  simp only [values, shiftRows, byRowAndColumn, List.map_map, Function.comp_def, value_entry]
  rfl

theorem values_mixColumns (s : Octets) : values ω (mixColumns s) = Aes.mixColumns (values ω s) := by
  simp only [values, mixColumns, byRowAndColumn, List.map_map, Function.comp_def, value_xor, value_xTimes, value_entry]
  rfl

end Limbsmith.Crypto.Aes.Symbolic
