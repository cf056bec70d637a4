import Limbsmith.Proof.Bitwise.Combination
import Limbsmith.Proof.Bitwise.Table
import Limbsmith.Proof.Problem
/-! The words that are found in a graph have the values of their nodes. -/
namespace Limbsmith.Bitwise
variable {ν : Nat → Int} {r : Recovery}

/-- A gate's word is the value of the node whose number it has. -/
abbrev wordsAt (ν : Nat → Int) (n : Nat) : BitVec 64 := .ofInt 64 (ν n)

namespace Recovery

structure Holds (ν : Nat → Int) (r : Recovery) : Prop where
  nodes : ∀ {n node}, r.node n = some node → ν n = node.eval ν
  words : ∀ {n word}, r.word n = some word → ν n = (word.eval (wordsAt ν)).toNat
  gates : ∀ (n : Nat) (gate : Gate), r.gates[n]? = some gate → gate.Holds (wordsAt ν) (wordsAt ν n)

theorem Holds.constant (h : r.Holds ν) {n : Nat} {c : Int} (found : r.constant n = some c) : ν n = c := by
  unfold Recovery.constant at found
  split at found <;> cases found
  exact h.nodes ‹_›

theorem Holds.expand (h : r.Holds ν) {parts : Nat → Option Combination} {node : Node} {all : Combination}
    (each : ∀ {n some}, parts n = .some some → ν n = some.value (wordsAt ν)) (found : r.expand parts node = some all) :
    node.eval ν = all.value (wordsAt ν) := by
  cases node <;> simp only [Recovery.expand, bind, pure, Option.bind_eq_some_iff, Option.some.injEq, reduceCtorEq] at found
  case const c =>
    subst found
    split
    next small => have := lt_of_log2_lt small.2; simp [Node.eval]; omega
    simp [Node.eval]
  case add => obtain ⟨_, a, _, b, rfl⟩ := found; simp only [Node.eval, each a, each b, Combination.total_append]
  case sub =>
    obtain ⟨_, a, _, b, rfl⟩ := found
    simp only [Node.eval, each a, each b, Combination.value, Combination.total_append, Combination.total_scale]
    omega
  case mul =>
    split at found <;> try contradiction
    all_goals
      obtain ⟨_, other, rfl⟩ := Option.map_eq_some_iff.1 found
      simp only [Node.eval, each other, h.constant ‹_›, Combination.total_scale, Int.mul_comm]
  case div =>
    obtain ⟨_, a, _, power, shifted⟩ := found
    rw [Node.eval, Combination.shiftRight_sound shifted, each a, eq_of_exponent? power]

theorem Holds.parts (h : r.Holds ν) {deep : Bool} {depth n : Nat} {all : Combination} (found : r.parts deep depth n = some all) :
    ν n = all.value (wordsAt ν) := by
  have leaf {n : Nat} {all : Combination} (found : (r.word n).map (fun word => [(1, word)]) = some all) : ν n = all.value (wordsAt ν) := by
    obtain ⟨_, word, rfl⟩ := Option.map_eq_some_iff.1 found
    simpa using h.words word
  induction depth generalizing n all with
  | zero => exact leaf found
  | succ depth ih =>
    rw [Recovery.parts] at found
    split at found
    next word node =>
      split at found
      · exact (h.nodes node).trans (h.expand ih found)
      · exact leaf (word ▸ found)
    next node => exact (h.nodes node).trans (h.expand ih found)
    exact leaf found

theorem Holds.factors (h : r.Holds ν) {n : Nat} {x y : Monomial} (found : r.factors n = some (x, y)) :
    ν n = ((x.eval (wordsAt ν)).toNat * (y.eval (wordsAt ν)).toNat : Nat) := by
  unfold Recovery.factors at found
  split at found <;> try contradiction
  next node =>
  split at found; · contradiction
  simp only [bind, pure, Option.bind_eq_some_iff, Option.some.injEq, Prod.mk.injEq] at found
  obtain ⟨_, a, _, b, rfl, rfl⟩ := found
  rw [h.nodes node, Node.eval, h.words a, h.words b, Int.natCast_mul]

private theorem elim_holds {α : Type} {v : Int} {option : Option α} {f : α → Found}
    (each : ∀ a, option = some a → (f a).Holds (wordsAt ν) v) : (option.elim .nothing f).Holds (wordsAt ν) v := by
  cases option
  · trivial
  · exact each _ rfl

theorem Holds.recogniseSum (h : r.Holds ν) (node : Node) : (r.recogniseSum node).Holds (wordsAt ν) (node.eval ν) := by
  unfold Recovery.recogniseSum
  split
  · exact elim_holds fun _ found => h.expand h.parts (Option.filter_eq_some_iff.1 found).1 ▸ Found.bitwise_holds _
  · exact elim_holds fun _ found => h.expand h.parts found ▸ Found.bitwise_holds _

theorem Holds.recogniseProduct (h : r.Holds ν) (a b : Nat) : (r.recogniseProduct a b).Holds (wordsAt ν) (ν a * ν b) := by
  unfold Recovery.recogniseProduct
  split <;> try trivial
  next x y left right =>
  split
  case h_2 => exact h.words left ▸ h.words right ▸ Found.product_holds x y
  next count found =>
  obtain ⟨c, constant, power⟩ := Option.bind_eq_some_iff.1 found
  split <;> try trivial
  next kept =>
  have kept := congrArg (·.toBitVec.toNat) kept
  simp only [toBitVec_maskRight, toBitVec_maskLeft, BitVec.toNat_ushiftRight, Nat.shiftRight_eq_div_pow] at kept
  have fits := Nat.div_mul_le_self (x.mask.toBitVec <<< count).toNat (2 ^ count)
  have := Nat.mul_le_mul_right (2 ^ count) (x.toNat_eval_le (ω := wordsAt ν))
  rw [kept] at fits
  rw [Found.Holds, h.words left, h.constant constant, int_eq_of_exponent? power, Monomial.eval_shiftLeft, BitVec.toNat_shiftLeft,
    Nat.shiftLeft_eq, Nat.mod_eq_of_lt (Nat.lt_of_le_of_lt (Nat.le_trans this fits) (BitVec.isLt _)), Int.natCast_mul]

theorem Holds.recogniseHigh (h : r.Holds ν) (a bits : Nat) : (r.recogniseHigh a bits).Holds (wordsAt ν) (ν a / (2 ^ bits : Nat)) := by
  unfold Recovery.recogniseHigh
  split
  next word => rw [Found.Holds, h.words word, Monomial.eval_shiftRight, BitVec.toNat_ushiftRight, Nat.shiftRight_eq_div_pow, Int.natCast_ediv]
  next x y factors _ =>
    split <;> try trivial
    subst bits
    refine ⟨_, ?_, rfl, BitVec.and_allOnes⟩
    have := Nat.mul_lt_mul'' (x.eval (wordsAt ν)).isLt (y.eval (wordsAt ν)).isLt
    rw [h.factors factors, BitVec.toNat_ofNat, if_pos rfl]
    omega
  split <;> try trivial
  next found =>
  obtain ⟨_, parts, shifted⟩ := Option.bind_eq_some_iff.1 found
  split <;> try trivial
  rw [Found.Holds, h.parts parts, ← Combination.shiftRight_sound shifted]
  simp [*]

theorem Holds.recogniseLow (h : r.Holds ν) (a bits : Nat) : (r.recogniseLow a bits).Holds (wordsAt ν) (ν a % (2 ^ bits : Nat)) := by
  unfold Recovery.recogniseLow
  split
  next word => rw [Found.Holds, h.words word, Monomial.eval_restrict, toNat_and_lowMask, Int.natCast_emod]
  next x y factors _ =>
    split <;> try trivial
    subst bits
    refine ⟨_, ?_, rfl, BitVec.and_allOnes⟩
    rw [h.factors factors, BitVec.toNat_ofNat, if_neg Bool.false_ne_true, Nat.div_one, Int.natCast_emod]
  split <;> try trivial
  exact elim_holds fun _ parts => h.parts parts ▸ Found.low_holds ‹_› _

theorem Holds.recognise (h : r.Holds ν) (node : Node) : (r.recognise node).Holds (wordsAt ν) (node.eval ν) := by
  cases node <;> simp only [Recovery.recognise]
  case const c =>
    split <;> try trivial
    next small => have := lt_of_log2_lt small.2; simp [Found.Holds, Node.eval]; omega
  case add | sub => exact h.recogniseSum _
  case mul => exact h.recogniseProduct ..
  case div => exact elim_holds fun _ power => eq_of_exponent? power ▸ h.recogniseHigh ..
  case mod => exact elim_holds fun _ power => eq_of_exponent? power ▸ h.recogniseLow ..
  case and =>
    split <;> try trivial
    next x y left right =>
    have := (x.eval (wordsAt ν)).isLt
    have := (y.eval (wordsAt ν)).isLt
    rw [Found.Holds, Node.eval, h.words left, h.words right, Monomial.eval_and, BitVec.toNat_and, wordAnd]
    congr 2 <;> omega
  case apply =>
    split <;> try trivial
    next x y left right =>
    refine ⟨_, ?_, rfl, word_and_resultMask ..⟩
    rw [Node.eval, h.words left, h.words right, Primitive.eval]
    simp only [BitVec.ofInt_natCast, BitVec.ofNat_toNat, BitVec.setWidth_eq]

theorem Holds.note (h : r.Holds ν) {n : Nat} {found : Found} (holds : found.Holds (wordsAt ν) (ν n)) : (r.note n found).Holds ν := by
  have words {word : Monomial} (same : ν n = (word.eval (wordsAt ν)).toNat) {m other}
      (found : (r.words.setIfInBounds n word).getD m none = some other) : ν m = (other.eval (wordsAt ν)).toNat := by
    rcases getD_setIfInBounds found with ⟨rfl, rfl⟩ | old
    · exact same
    · exact h.words old
  cases found
  case nothing => exact h
  case word => exact ⟨h.nodes, words holds, h.gates⟩
  obtain ⟨a, value, gate, masked⟩ := holds
  have same : wordsAt ν n = a := by simp [wordsAt, value]
  refine ⟨h.nodes, words (by rw [Monomial.eval_ofGate, same, masked, value]), fun m other found => ?_⟩
  simp only [Recovery.note, Array.getElem?_setIfInBounds] at found
  split at found
  · split at found <;> cases found
    subst m
    exact same ▸ gate
  · exact h.gates _ _ found

theorem Holds.visit (h : r.Holds ν) {n : Nat} {node : Node} (value : ν n = node.eval ν) : (r.visit n node).Holds ν := by
  refine Holds.note (r := { r with nodes := r.nodes.setIfInBounds n node }) ⟨fun found => ?_, h.words, h.gates⟩ (value ▸ h.recognise node)
  rcases getD_setIfInBounds found with ⟨rfl, rfl⟩ | old
  · exact value
  · exact h.nodes old

theorem Holds.assume (h : r.Holds ν) {c : Condition Nat} (holds : c.property.Holds (ν c.subject)) : (r.assume c).Holds ν := by
  unfold Recovery.assume
  split <;> try exact h
  next low high range =>
  dsimp only
  split <;> try exact h
  next fits =>
  obtain ⟨_, _⟩ : low ≤ _ ∧ _ ≤ high := by rwa [range] at holds
  have := lt_of_log2_lt fits.2
  have := @Nat.lt_log2_self high.toNat
  refine h.note ⟨.ofNat 64 (ν c.subject).toNat, ?_, trivial, and_lowMask_of_lt ?_⟩ <;> rw [BitVec.toNat_ofNat] <;> omega

end Recovery

theorem recover_holds {problem : Problem} (models : problem.graph.Models ν) (assumed : AllHold ν problem.hypotheses) :
    (recover problem).Holds ν := by
  refine List.foldlRecOn (motive := Recovery.Holds ν) _ _ ?_ fun _ h entry mem =>
    h.visit (models entry (List.mem_filter.1 (List.mem_reverse.1 mem)).1)
  refine List.foldlRecOn (motive := Recovery.Holds ν) _ _ ⟨(absurd · getD_replicate), (absurd · getD_replicate), fun n gate found => ?_⟩
    fun _ h c mem => h.assume (assumed c mem)
  cases (Array.mem_replicate.1 (Array.mem_of_getElem? found)).2
  trivial

end Limbsmith.Bitwise
