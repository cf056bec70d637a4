import Limbsmith.Spec.Crypto.Tasks.Aes
/-! Bytes, bits and words, and `inc32` as a sum. -/
namespace Limbsmith.Crypto.Aes

@[simp] theorem getLsbD_byteOf (bit : Nat → Bool) (k : Nat) : (byteOf bit).getLsbD k = (decide (k < 8) && bit k) := by
  refine (BitVec.getLsbD_ofBoolListLE (bs := [bit 0, bit 1, bit 2, bit 3, bit 4, bit 5, bit 6, bit 7])).trans ?_
  match k with
  | 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 => rfl
  | k + 8 => simp [Nat.not_lt.2 (Nat.le_add_left 8 k)]

theorem byteOf_eq {bit : Nat → Bool} {b : Byte} (same : ∀ k < 8, bit k = b.getLsbD k) : byteOf bit = b :=
  BitVec.eq_of_getLsbD_eq fun k h => by rw [getLsbD_byteOf, same k h, decide_eq_true h, Bool.true_and]

@[simp] theorem length_toLittleEndian (count n : Nat) : (toLittleEndian count n).length = count := by simp [toLittleEndian]

theorem toLittleEndian_succ (count n : Nat) : toLittleEndian (count + 1) n = .ofNat 8 n :: toLittleEndian count (n / 256) := by
  simp [toLittleEndian, List.range_succ_eq_map, Nat.pow_succ', Nat.div_div_eq_div_mul]

theorem from_toLittleEndian (count n : Nat) : fromLittleEndian (toLittleEndian count n) = n % 256 ^ count := by
  induction count generalizing n with
  | zero => simp [toLittleEndian, fromLittleEndian, Nat.mod_one]
  | succ count ih => rw [toLittleEndian_succ, fromLittleEndian, ih, Nat.pow_succ', Nat.mod_mul]; rfl

theorem toLittleEndian_mod (count n : Nat) : toLittleEndian count (n % 256 ^ count) = toLittleEndian count n := by
  induction count generalizing n with
  | zero => rfl
  | succ count ih =>
    rw [toLittleEndian_succ, toLittleEndian_succ, Nat.pow_succ', Nat.mod_mul_right_div_self, ih]
    exact congrArg (· :: _) (BitVec.eq_of_toNat_eq (Nat.mod_mul_right_mod ..))

theorem to_fromLittleEndian (bytes : Bytes) : toLittleEndian bytes.length (fromLittleEndian bytes) = bytes := by
  induction bytes with
  | nil => rfl
  | cons b rest ih =>
    have := b.isLt
    rw [List.length_cons, toLittleEndian_succ, fromLittleEndian,
      show (b.toNat + 256 * fromLittleEndian rest) / 256 = fromLittleEndian rest by omega, ih]
    exact congrArg (· :: _) (BitVec.eq_of_toNat_eq (by rw [BitVec.toNat_ofNat]; omega))

def wordBytes (word : BitVec 64) : Bytes := toLittleEndian 8 word.toNat

@[simp] theorem length_wordBytes (word : BitVec 64) : (wordBytes word).length = 8 := length_toLittleEndian ..

theorem littleEndianBytes_eq (words : List (BitVec 64)) : littleEndianBytes words = words.flatMap wordBytes := rfl

theorem wordBytes_eq (word : BitVec 64) :
    wordBytes word = (List.range 8).map fun j => byteOf fun k => word.getLsbD (8 * j + k) :=
  List.map_congr_left fun j _ => .symm <| byteOf_eq fun k h => by
    rw [BitVec.getLsbD_ofNat, show 256 ^ j = 2 ^ (8 * j) from (Nat.pow_mul 2 8 j).symm, Nat.testBit_div_two_pow,
      decide_eq_true h, Bool.true_and, Nat.add_comm, BitVec.testBit_toNat]

theorem getLsbD_wordBytes (word : BitVec 64) (i : Nat) : ((wordBytes word).getD (i / 8) 0).getLsbD (i % 8) = word.getLsbD i := by
  rw [wordBytes_eq, List.getD_eq_getElem?_getD, List.getElem?_map]
  by_cases inside : i / 8 < 8
  · rw [List.getElem?_range inside, Option.map_some, Option.getD_some, getLsbD_byteOf, Nat.div_add_mod,
      decide_eq_true (Nat.mod_lt _ (by decide)), Bool.true_and]
  · rw [List.getElem?_eq_none (by simpa using inside), BitVec.getLsbD_of_ge word i (by omega)]
    simp

theorem wordBytes_xor (a b : BitVec 64) : wordBytes (a ^^^ b) = xorBytes (wordBytes a) (wordBytes b) := by
  simp only [wordBytes_eq, xorBytes, List.zipWith_map, List.zipWith_self]
  exact List.map_congr_left fun j _ => byteOf_eq fun k h => by
    simp only [BitVec.getLsbD_xor, getLsbD_byteOf, h, decide_true, Bool.true_and]

theorem wordBytes_ofNat {bytes : Bytes} (whole : bytes.length = 8) : wordBytes (.ofNat 64 (fromLittleEndian bytes)) = bytes :=
  (toLittleEndian_mod 8 _).trans (whole ▸ to_fromLittleEndian bytes)

theorem ofNat_wordBytes (word : BitVec 64) : .ofNat 64 (fromLittleEndian (wordBytes word)) = word :=
  BitVec.eq_of_toNat_eq (by have := word.isLt; rw [wordBytes, from_toLittleEndian, BitVec.toNat_ofNat]; omega)

theorem littleEndianWords_two (bytes : Bytes) : littleEndianWords 64 2 bytes =
    [.ofNat 64 (fromLittleEndian (bytes.take 8)), .ofNat 64 (fromLittleEndian ((bytes.drop 8).take 8))] := rfl

theorem littleEndianWords_bytes {words : List (BitVec 64)} (two : words.length = 2) :
    littleEndianWords 64 2 (littleEndianBytes words) = words := by
  obtain ⟨a, b, rfl⟩ : ∃ a b, words = [a, b] := match words, two with | [a, b], _ => ⟨a, b, rfl⟩
  simp [littleEndianWords_two, littleEndianBytes_eq, ofNat_wordBytes, List.take_of_length_le]

@[simp] theorem bytesOf_cellsOf (words : List (BitVec 64)) : bytesOf (cellsOf words) = littleEndianBytes words := by
  simp [bytesOf, wordsOf, cellsOf, Function.comp_def]

/-! ## Counters -/

/-- The number in four bytes, the least significant first. -/
def countOf (bytes : Bytes) : BitVec 32 := .ofNat 32 (fromLittleEndian bytes)

def countBytes (count : BitVec 32) : Bytes := toLittleEndian 4 count.toNat

theorem countBytes_ofNat (n : Nat) : countBytes (.ofNat 32 n) = toLittleEndian 4 n := toLittleEndian_mod 4 n

@[simp] theorem countOf_countBytes (count : BitVec 32) : countOf (countBytes count) = count :=
  BitVec.eq_of_toNat_eq (by have := count.isLt; rw [countOf, countBytes, from_toLittleEndian, BitVec.toNat_ofNat]; omega)

theorem take_wordBytes (word : BitVec 64) : (wordBytes word).take 4 = countBytes (word.setWidth 32) := by
  rw [← BitVec.ofNat_toNat, countBytes_ofNat]
  rfl

theorem repeat_inc32 {counter : Bytes} (whole : counter.length = 16) (times : Nat) : Nat.repeat inc32 times counter =
    counter.take 12 ++ (countBytes (countOf (counter.drop 12).reverse + .ofNat 32 times)).reverse := by
  induction times with
  | zero =>
    have same := to_fromLittleEndian (counter.drop 12).reverse
    rw [List.length_reverse, List.length_drop, whole] at same
    rw [BitVec.add_zero, countOf, countBytes_ofNat, same, List.reverse_reverse, List.take_append_drop]
    rfl
  | succ times ih =>
    have first : (counter.take 12).length = 12 := by simp [whole]
    rw [Nat.repeat, ih, inc32, List.take_left' first, List.drop_left' first, toBigEndian, fromBigEndian, List.reverse_reverse,
      ← countBytes_ofNat, BitVec.ofNat_add, ← countOf, countOf_countBytes, BitVec.ofNat_add, BitVec.add_assoc]

end Limbsmith.Crypto.Aes
