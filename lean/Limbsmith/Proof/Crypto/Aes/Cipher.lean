import Limbsmith.Check.Crypto.Aes.Cipher
import Limbsmith.Proof.Crypto.Aes.Survey
/-! On symbolic bytes, each function gives the symbols of what the specification gives. -/
namespace Limbsmith.Crypto.Aes.Symbolic
variable {ω : Nat → BitVec 64} {results : Results} {state result : Octets} (sound : results.Sound ω)

section
include sound

theorem values_subBytes (found : subBytes results state = some result) : values ω result = Aes.subBytes (values ω state) := by
  induction state generalizing result with
  | nil => cases found; rfl
  | cons b rest ih =>
    simp only [subBytes, bind, pure, Option.bind_eq_some_iff, Option.some.injEq] at found
    obtain ⟨_, first, _, later, rfl⟩ := found
    rw [values, List.map_append, ← values, ← values, sound _ _ first, ih later]
    simp only [Step.run, Aes.subBytes, values, List.map_cons, List.map_nil, List.singleton_append]

theorem values_round (found : round results state = some result) : values ω result = AesStep.round.run (values ω state) := by
  unfold round at found
  split at found
  next low high =>
    cases found
    refine List.map_append.trans ((congr (congrArg _ (sound _ _ low)) (sound _ _ high)).trans ?_)
    exact List.take_add.symm.trans (List.take_of_length_le (Nat.le_of_eq (length_run ..)))
  obtain ⟨_, substituted, rfl⟩ := Option.map_eq_some_iff.1 found
  rw [values_mixColumns, values_shiftRows, values_subBytes sound substituted, AesStep.run]

theorem values_applyRounds {keys : List Octets} (found : applyRounds results state keys = some result) :
    values ω result = Aes.applyRounds (values ω state) (keys.map (values ω)) := by
  induction keys generalizing state with
  | nil => cases found; rfl
  | cons key later ih =>
    cases later <;> simp only [applyRounds, bind, pure, Option.bind_eq_some_iff, Option.some.injEq] at found
    · obtain ⟨_, substituted, rfl⟩ := found
      rw [values_xor, values_shiftRows, values_subBytes sound substituted]
      rfl
    · obtain ⟨_, first, found⟩ := found
      rw [ih found, values_xor, values_round sound first]
      rfl

theorem values_cipher {keys : List Octets} (found : cipher results keys state = some result) :
    values ω result = Aes.cipher (keys.map (values ω)) (values ω state) := by
  rw [values_applyRounds sound found, values_xor]
  cases keys <;> rfl

theorem values_nextWord {nk : Nat} {w : List Octets} (found : nextWord results nk w = some result) :
    values ω result = Aes.nextWord nk (w.map (values ω)) := by
  obtain ⟨temp, chosen, rfl⟩ := Option.map_eq_some_iff.1 found
  have word (i : Nat) : (w.map (values ω)).getD i [] = values ω (w.getD i []) := (getD_map (values ω) w i []).symm
  simp only [Aes.nextWord, List.length_map, values_xor, word]
  congr 1
  split at chosen
  · obtain ⟨_, substituted, rfl⟩ := Option.map_eq_some_iff.1 chosen
    rw [if_pos ‹_›, values_xor, values_subBytes sound substituted]
    simp [rotWord, Function.comp_def]
  rw [if_neg ‹_›]
  split at chosen
  · rw [if_pos ‹_›, values_subBytes sound chosen]
  · rw [if_neg ‹_›]; cases chosen; rfl

theorem values_moreWords {nk count : Nat} {w all : List Octets} (found : moreWords results nk w count = some all) :
    all.map (values ω) = Nat.repeat (fun w => w ++ [Aes.nextWord nk w]) count (w.map (values ω)) := by
  induction count generalizing all with
  | zero => cases found; rfl
  | succ count ih =>
    simp only [moreWords, bind, pure, Option.bind_eq_some_iff, Option.some.injEq] at found
    obtain ⟨_, earlier, _, last, rfl⟩ := found
    rw [Nat.repeat, ← ih earlier, ← values_nextWord sound last, List.map_append]
    rfl

theorem values_expandKey {key : Octets} {keys : List Octets} (found : expandKey results key = some keys) :
    keys.map (values ω) = Aes.expandKey (values ω key) := by
  obtain ⟨w, grown, rfl⟩ := Option.map_eq_some_iff.1 found
  have cut (size count : Nat) (bytes : Octets) : (pieces size count bytes).map (values ω) = pieces size count (values ω bytes) := by
    simp [pieces]
  rw [cut, values, List.map_flatten, values_moreWords sound grown, cut]
  simp only [Aes.expandKey, List.length_map]

theorem values_advance {times : Nat} (whole : state.length = 16) (found : advance results state times = some result) :
    values ω result = Nat.repeat inc32 times (values ω state) := by
  unfold advance at found
  split at found
  next zero => cases found; rw [zero]; rfl
  obtain ⟨sum, added, rfl⟩ := Option.map_eq_some_iff.1 found
  have sum := sound _ _ added
  simp only [values, Step.run, List.map_reverse, List.map_drop] at sum
  rw [repeat_inc32 (by simpa using whole), ← sum]
  simp

end

/-- The symbolic bytes of each of some words. -/
def Spell (ω : Nat → BitVec 64) (cells : List Octets) (words : List (BitVec 64)) : Prop := cells.map (values ω) = words.map wordBytes

namespace Spell
variable {cells : List Octets} {words : List (BitVec 64)} (spell : Spell ω cells words)
include spell

theorem length : cells.length = words.length := by simpa using congrArg List.length spell

theorem flatten : values ω cells.flatten = littleEndianBytes words := by
  rw [values, List.map_flatten, littleEndianBytes_eq, List.flatMap_def, ← spell]

theorem block (i : Nat) : values ω ((cells.drop (2 * i)).take 2).flatten = bytesOf (((cellsOf words).drop (2 * i)).take 2) := by
  rw [cellsOf, ← List.map_drop, ← List.map_take, ← cellsOf, bytesOf_cellsOf]
  exact flatten (by simp only [Spell, List.map_take, List.map_drop]; rw [spell])

theorem bit (j i : Nat) : ((cells.getD j []).bit i).eval ω = (words.getD j 0).getLsbD i := by
  rw [eval_bit, getD_map (values ω), spell, List.getD_eq_getElem?_getD (i := j), List.getD_eq_getElem?_getD (i := j), List.getElem?_map]
  cases words[j]?
  · simp
  · exact getLsbD_wordBytes ..

theorem roundKeys (v : Variant) (copy : Nat) : (roundKeys v cells copy).map (values ω) = v.roundKeys (cellsOf words) copy := by
  refine List.map_map.trans (List.map_congr_left fun round _ => ?_)
  cases v.layout
  · exact spell.block round
  · have same : wordsOf 64 (cellsOf words) = words := by simp [wordsOf, cellsOf, Function.comp_def]
    simp only [Function.comp_def, values, roundKey, Layout.roundKey, List.map_map, value_ofFn, spell.bit, same]

end Spell
end Limbsmith.Crypto.Aes.Symbolic
