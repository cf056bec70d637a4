import Limbsmith.Proof.Crypto.Aes.Bytes
import Limbsmith.Spec.Crypto.Code
import Limbsmith.Spec.Crypto.Tasks.Aes
import Limbsmith.Theory.Security.Execute
/-! # Masking with the library's AES code

Runs the machine code of the key expansion, and then that of counter mode on one block. Keys and blocks are bit strings,
with their first byte lowest. -/
namespace Limbsmith.Security
open Crypto Crypto.Aes

/-- The two kernels, for keys of `words` 64-bit words. -/
structure AesCode (words : Nat) where
  expand : X86.Image
  ctr : X86.Image

def variant (words : Nat) : Variant := ⟨8 * words, .plain⟩

def toBlock (bytes : Bytes) : BitVec 128 := .ofNat 128 (fromLittleEndian bytes)

/-- FIPS 197's cipher. -/
def aes (words : Nat) (key : BitVec (64 * words)) (block : BitVec 128) : BitVec 128 :=
  toBlock (encrypt (toLittleEndian (8 * words) key.toNat) (toLittleEndian 16 block.toNat))

def toCells (words value : Nat) : List Int := cellsOf (littleEndianWords 64 words (toLittleEndian (8 * words) value))

/-- Runs a kernel of the library on some arguments, and gives the cells of one output. -/
noncomputable def output (image : X86.Image) (c : Contract) (arguments : List (List Int)) (param : Nat) : List Int :=
  execute { image with apart := everyParam c } c (arguments.getD · []) param

/-- What the machine leaves in place of `message`, with `r` for the counter block. -/
noncomputable def AesCode.mask {words : Nat} (code : AesCode words) (key : BitVec (64 * words)) (r message : BitVec 128) : BitVec 128 :=
  let roundKeys := output code.expand ((Task.expand (variant words)).job.contract 1) [[], toCells words key.toNat] 0
  toBlock <| bytesOf <|
    output code.ctr ((Task.ctr (variant words)).job.contract 1) [toCells 2 r.toNat, toCells 2 message.toNat, roundKeys] 1

/-! ## Proofs -/

theorem littleEndianBytes_words : ∀ (count : Nat) {bytes : Bytes}, bytes.length = 8 * count →
    littleEndianBytes (littleEndianWords 64 count bytes) = bytes
  | 0, _, length => (List.eq_nil_of_length_eq_zero length).symm
  | count + 1, bytes, length => by
    have split : littleEndianWords 64 (count + 1) bytes =
        .ofNat 64 (fromLittleEndian (bytes.take 8)) :: littleEndianWords 64 count (bytes.drop 8) := by
      simp [littleEndianWords, pieces, List.range_succ_eq_map, Nat.mul_succ, Nat.add_comm]
    rw [split, littleEndianBytes_eq, List.flatMap_cons, ← littleEndianBytes_eq, wordBytes_ofNat (by simp; omega),
      littleEndianBytes_words count (by simp; omega), List.take_append_drop]

theorem bytesOf_toCells (words value : Nat) : bytesOf (toCells words value) = toLittleEndian (8 * words) value := by
  rw [toCells, bytesOf_cellsOf, littleEndianBytes_words _ (length_toLittleEndian ..)]

theorem holds_toCells (words value : Nat) : Holds 8 words (toCells words value) :=
  ⟨by simp [toCells, cellsOf, littleEndianWords, pieces], List.forall_mem_map.2 fun word _ => by have := word.isLt; omega⟩

theorem fromLittleEndian_xor : ∀ {a b : Bytes}, a.length = b.length →
    fromLittleEndian (xorBytes a b) = fromLittleEndian a ^^^ fromLittleEndian b
  | [], [], _ => rfl
  | x :: a, y :: b, same => by
    have rest := fromLittleEndian_xor (Nat.succ.inj same)
    have low (x : Byte) (n : Nat) : (x.toNat + 256 * n) % 2 ^ 8 = x.toNat := by have := x.isLt; omega
    have high (x : Byte) (n : Nat) : (x.toNat + 256 * n) / 2 ^ 8 = n := by have := x.isLt; omega
    show (x ^^^ y).toNat + 256 * fromLittleEndian (xorBytes a b) = (x.toNat + 256 * _) ^^^ (y.toNat + 256 * _)
    rw [← Nat.mod_add_div ((x.toNat + 256 * _) ^^^ _) (2 ^ 8), Nat.xor_mod_two_pow, Nat.xor_div_two_pow, low, low, high, high, rest]
    rfl

theorem length_applyRounds : ∀ {keys : List Bytes} (state : Bytes), keys ≠ [] → (∀ key ∈ keys, key.length = 16) →
    (applyRounds state keys).length = 16
  | [last], _, _, lengths => by simp [applyRounds, xorBytes, shiftRows, byRowAndColumn, lengths last]
  | _ :: next :: later, _, _, lengths => by
    rw [applyRounds]
    · exact length_applyRounds (keys := next :: later) _ nofun (List.forall_mem_cons.1 lengths).2
    · nofun

theorem length_encrypt {words : Nat} {cells : List Int} {key : Bytes} (isKey : (variant words).isKey cells key)
    (length : cells.length = (variant words).cells) (block : Bytes) : (encrypt key block).length = 16 := by
  rw [encrypt, ← isKey.2 0 Nat.one_pos]
  refine length_applyRounds _ (by simp [Variant.roundKeys, rounds, List.range_succ_eq_map]) fun _ mem => ?_
  obtain ⟨round, within, rfl⟩ := List.mem_map.1 (List.mem_of_mem_tail mem)
  have two : (wordsOf 64 ((cells.drop (2 * round)).take 2)).length = 2 := by
    simp only [Variant.cells, variant, Layout.copies, List.mem_range] at length within
    simp only [wordsOf, List.length_map, List.length_take, List.length_drop]
    omega
  match h : wordsOf 64 ((cells.drop (2 * round)).take 2), two with
  | [_, _], _ => simp [variant, Layout.roundKey, bytesOf, h, littleEndianBytes_eq]

theorem AesCode.mask_eq {words : Nat} {code : AesCode words} (small : words ≤ 4)
    (loadable : Loadable code.expand ∧ Loadable code.ctr)
    (expands : (Code.machine code.expand).Meets ((Task.expand (variant words)).job.contract 1))
    (counts : (Code.machine code.ctr).Meets ((Task.ctr (variant words)).job.contract 1)) :
    code.mask = fun key r message => aes words key r ^^^ message := by
  funext key r message
  have cells : 8 * (variant words).cells < 2 ^ 32 := by simp only [Variant.cells, variant, Layout.copies, rounds]; omega
  have first := execute_post (x := ([[], toCells words key.toNat].getD · [])) expands (loadable.1.apart _)
    ⟨by simp [Task.job, Job.contract], fun
      | 0 => ⟨cells, rfl⟩
      | 1 => by
        show 8 * (8 * words / 8) < 2 ^ 32 ∧ Holds 8 (8 * words / 8) _
        rw [Nat.mul_div_cancel_left words (by decide)]
        exact ⟨by omega, holds_toCells ..⟩
      | _ + 2 => rfl⟩ trivial
  obtain ⟨⟨_, isKey⟩, written⟩ := first
  have holds := written 0 _ _ _ rfl nofun
  change (variant words).isKey (output ..) (bytesOf (toCells ..)) at isKey
  change Holds 8 (variant words).cells (output ..) at holds
  unfold mask
  generalize output code.expand _ _ 0 = roundKeys at isKey holds
  obtain ⟨⟨_, post⟩, _⟩ := execute_post (x := ([toCells 2 r.toNat, toCells 2 message.toNat, roundKeys].getD · [])) counts
    (loadable.2.apart _)
    ⟨show 3 ≤ 6 by decide, fun
      | 0 | 1 => ⟨show 16 < 2 ^ 32 by decide, holds_toCells 2 _⟩
      | 2 => ⟨cells, holds⟩
      | _ + 3 => rfl⟩ ⟨⟨_, isKey⟩, _, rfl⟩
  have masked : output code.ctr ((Task.ctr (variant words)).job.contract 1) [toCells 2 r.toNat, toCells 2 message.toNat, roundKeys] 1 =
      xorBlock (bytesOf (toCells words key.toNat)) (bytesOf (toCells 2 r.toNat)) ((toCells 2 message.toNat).take 2) ++ [] :=
    (post _ _ isKey rfl).2 xorBlock rfl
  have whole := length_encrypt isKey holds.1 (bytesOf (toCells 2 r.toNat))
  rw [List.append_nil, List.take_of_length_le (Nat.le_of_eq (holds_toCells ..).1)] at masked
  simp only [masked, xorBlock, bytesOf_toCells, bytesOf_cellsOf] at whole ⊢
  rw [littleEndianBytes_words 2 (by simp [xorBytes, whole]), toBlock, fromLittleEndian_xor (by simp [whole]), BitVec.ofNat_xor,
    from_toLittleEndian, Nat.mod_eq_of_lt message.isLt, BitVec.ofNat_toNat, BitVec.setWidth_eq, BitVec.xor_comm]
  rfl

end Limbsmith.Security
