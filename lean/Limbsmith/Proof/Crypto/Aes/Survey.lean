import Limbsmith.Check.Crypto.Aes.Survey
import Limbsmith.Proof.Crypto.Aes.Truth
/-! All that a survey lists is true. -/
namespace Limbsmith.Crypto.Aes.Symbolic
open Bitwise
variable {ω : Nat → BitVec 64}

def Step.run (input : Bytes) : Step → Bytes
  | .subBytes => Aes.subBytes input
  | .round high => half high (AesStep.round.run input)
  | .add offset => countBytes (countOf input + offset)

abbrev Results.Sound (ω : Nat → BitVec 64) (results : Results) : Prop :=
  Entries results fun step result => values ω result = step.1.run (values ω step.2)

namespace Results
variable {results : Results}

theorem intern_sound (sound : results.Sound ω) {step : Step × Octets} {fresh : Octets}
    (right : values ω fresh = step.1.run (values ω step.2)) :
    values ω (results.intern step fresh).1 = values ω fresh ∧ (results.intern step fresh).2.Sound ω := by
  unfold intern
  split
  next found => exact ⟨(sound _ _ found).trans right.symm, sound⟩
  exact ⟨rfl, sound.insert right⟩

theorem internSboxes_sound (sound : results.Sound ω) {pairs : List (Octet × Octet)} (right : AreSboxes ω pairs) :
    values ω (results.internSboxes pairs).1 = values ω (pairs.map (·.2)) ∧ (results.internSboxes pairs).2.Sound ω := by
  induction pairs generalizing results with
  | nil => exact ⟨rfl, sound⟩
  | cons pair rest ih =>
    obtain ⟨right, later⟩ := List.forall_mem_cons.1 right
    obtain ⟨first, sound⟩ := intern_sound sound (step := (.subBytes, [pair.1])) (fresh := [pair.2]) (congrArg ([·]) right)
    obtain ⟨later, sound⟩ := ih sound later
    exact ⟨List.map_append.trans (congr (congrArg _ first) later), sound⟩

end Results

theorem length_run (step : AesStep) (block : Bytes) : (step.run block).length = 16 := by
  cases step <;> simp [AesStep.run, Aes.mixColumns, Aes.shiftRows, invMixColumns, invSubBytes, invShiftRows, Aes.byRowAndColumn]

theorem wordBytes_aes (step : AesStep) (high : Bool) (a b : BitVec 64) :
    wordBytes ((Primitive.aes step high).word a b) = half high (step.run (wordBytes a ++ wordBytes b)) := by
  have halves (block : Bytes) : (littleEndianWords 64 2 block).getD high.toNat 0 = .ofNat 64 (fromLittleEndian (half high block)) := by
    cases high <;> simp [littleEndianWords_two, half]
  have whole (block : Bytes) : (half high (step.run block)).length = 8 := by
    rw [half, List.length_take, List.length_drop, length_run]
    cases high <;> rfl
  rw [Primitive.word.eq_1, halves, wordBytes_ofNat (whole _), littleEndianBytes_eq, List.flatMap_cons, List.flatMap_singleton]

theorem shiftRows_subBytes {s : Bytes} (whole : s.length = 16) : Aes.shiftRows (Aes.subBytes s) = Aes.subBytes (Aes.shiftRows s) := by
  simp only [Aes.shiftRows, Aes.subBytes, Aes.byRowAndColumn, List.map_map]
  refine List.map_congr_left fun i _ => ?_
  have inside : i % 4 % 4 + 4 * ((i / 4 + i % 4) % 4) < s.length := by omega
  simp only [Function.comp, Aes.entry, List.getD_eq_getElem?_getD, List.getElem?_map, List.getElem?_eq_getElem inside,
    Option.map_some, Option.getD_some]

theorem wordAndConstant_sound {terms : List Summand} {a : Monomial} {constant : BitVec 32} {bits : Nat}
    (found : wordAndConstant terms = some (a, constant)) (wide : 32 ≤ bits) :
    ((sumOf ω bits terms).setWidth 64).setWidth 32 = (a.eval ω).setWidth 32 + constant := by
  have narrow : (sumOf ω bits terms).setWidth 32 = sumOf ω 32 terms := by
    clear found
    induction terms <;>
      simp [Bitwise.sumOf, BitVec.setWidth_add _ _ wide, BitVec.setWidth_mul _ _ wide, BitVec.setWidth_setWidth_of_le _ wide, *]
  rw [BitVec.setWidth_setWidth_of_le _ (by decide), narrow]
  have constant_eq (k : UInt64) : Monomial.eval ω ⟨k, []⟩ = k.toBitVec := rfl
  unfold wordAndConstant at found
  split at found <;> cases found <;> simp [Bitwise.sumOf, constant_eq, BitVec.add_comm]

structure Survey.Sound (ω : Nat → BitVec 64) (s : Survey) : Prop where
  words : s.words.Sound ω
  results : s.results.Sound ω
  origins : Entries s.origins fun sum origin => countOf (values ω sum) = countOf (values ω origin.1) + origin.2

namespace Survey.Sound
variable {s : Survey} {n : Nat}

theorem lastRound (sound : s.Sound ω) {high : Bool} {block : Octets} (whole : (values ω block).length = 16)
    (right : wordBytes (ω n) = half high (AesStep.lastRound.run (values ω block))) : (s.lastRound n high block).Sound ω := by
  rw [AesStep.run, shiftRows_subBytes whole, ← values_shiftRows, Aes.subBytes, ← map_half, ← map_half, ← values_ofGate] at right
  have pairs : AreSboxes ω ((half high (shiftRows block)).zip (Octets.ofGate n)) := fun pair member => by
    obtain ⟨k, here⟩ := List.getElem?_of_mem member
    obtain ⟨input, output⟩ := List.getElem?_zip_eq_some.1 here
    simpa only [List.getElem?_map, input, output, Option.map_some, Option.some.injEq] using congrArg (·[k]?) right
  obtain ⟨same, results⟩ := Results.internSboxes_sound sound.results pairs
  rw [List.map_snd_zip (by simpa using Nat.le_of_eq (congrArg List.length right))] at same
  exact ⟨sound.words.insert (same.trans (values_ofGate n)), results, sound.origins⟩

theorem add (sound : s.Sound ω) {operand : Octets} {constant : BitVec 32}
    (right : (ω n).setWidth 32 = countOf (values ω operand) + constant) : (s.add n operand constant).Sound ω := by
  obtain ⟨words, results, origins⟩ := s
  have start : countOf (values ω operand) =
      countOf (values ω ((origins.get operand).getD (operand, 0)).1) + ((origins.get operand).getD (operand, 0)).2 := by
    cases found : origins.get operand
    · simp
    · exact sound.origins _ _ found
  rw [Survey.add]
  generalize (origins.get operand).getD (operand, 0) = origin at start
  have low : values ω ((Octets.ofGate n).take 4) = countBytes (countOf (values ω origin.1) + (origin.2 + constant)) := by
    rw [values, List.map_take, ← values, values_ofGate, take_wordBytes, right, start, BitVec.add_assoc]
  obtain ⟨same, results⟩ := Results.intern_sound sound.results (step := (.add (origin.2 + constant), origin.1)) low
  refine ⟨sound.words.insert ?_, results, sound.origins.insert ((congrArg countOf (same.trans low)).trans (countOf_countBytes _))⟩
  refine List.map_append.trans ((congrArg (· ++ _) same).trans ?_)
  rw [← List.map_append, List.take_append_drop]
  exact values_ofGate n

theorem visit (sound : s.Sound ω) {gate : Gate} (holds : gate.Holds ω (ω n)) : (s.visit n gate).Sound ω := by
  have block {a b x y} (low : s.words.read a = some x) (high : s.words.read b = some y) :
      values ω (x ++ y) = wordBytes (a.eval ω) ++ wordBytes (b.eval ω) := by
    rw [← Words.values_read sound.words low, ← Words.values_read sound.words high]; exact List.map_append
  fun_cases Survey.visit s n gate <;> try exact sound
  next found => exact { sound with words := sound.words.insert ((Words.values_readXor sound.words found).trans (congrArg _ holds.symm)) }
  next second first =>
    refine { sound with results := sound.results.insert ?_ }
    rw [values_ofGate, holds, wordBytes_aes, ← block first second]
    rfl
  next second first => exact sound.lastRound (by simp [block first second]) (by rw [holds, wordBytes_aes, block first second])
  next found _ read wide =>
    refine sound.add ?_
    rw [holds, wordAndConstant_sound found wide, values, List.map_take, ← values, Words.values_read sound.words read,
      take_wordBytes, countOf_countBytes]

end Survey.Sound

theorem survey_sound {net : Netlist} {x y : Values} (runs : net.Runs ω x y) (roots : List Monomial) : (survey net roots).Sound ω := by
  unfold survey
  extract_lets live gates s
  have hold : AllHold ω gates := fun entry member => by
    obtain ⟨n, _, found⟩ := List.mem_filterMap.1 member
    obtain ⟨gate, here, rfl⟩ := Option.map_eq_some_iff.1 (Option.ite_none_right_eq_some.1 found).2
    exact runs.gates n gate here
  have sound : s.Sound ω := List.foldlRecOn gates _ ⟨.empty, .empty, .empty⟩ fun _ sound entry member => sound.visit (hold entry member)
  have right := findSboxes_sound (found := []) sound.words hold (List.forall_mem_nil _)
  refine ⟨sound.words, ?_, sound.origins⟩
  exact List.foldlRecOn _ _ sound.results fun _ results pair member =>
    (Results.internSboxes_sound results (List.forall_mem_singleton.2 (right pair member))).2

end Limbsmith.Crypto.Aes.Symbolic
