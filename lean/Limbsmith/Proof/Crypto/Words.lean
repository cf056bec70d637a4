import Limbsmith.Check.Crypto.Words
import Limbsmith.Proof.Crypto.Code
namespace Limbsmith.Crypto.Words
variable {ν : Nat → Int} {case : Case} {problem : Problem} {a b r : Value}

def Value.eval (ν : Nat → Int) : Value → Int
  | .const c => c
  | .part x d m => ν x / d % m

def Case.Holds (ν : Nat → Int) (case : Case) : Prop := ∀ x d m c, case x d m = some c → ν x / d % m = c

private theorem wordAnd_ones (x : Int) : wordAnd x (2 ^ 64 - 1) = x % (2 ^ 64 : Nat) := by
  have ones : Int.toNat ((2 ^ 64 - 1 : Int) % (2 ^ 64 : Int)) = (2 ^ 64 - 1 : Nat) := by omega
  rw [wordAnd, ones, Nat.and_two_pow_sub_one_eq_mod]
  omega

namespace Value

theorem eval_whole {n : Nat} : (whole n).eval ν = ν n := by simp [whole, eval]

theorem mod_sound {k : Nat} (h : a.mod k = some r) : r.eval ν = a.eval ν % k := by
  obtain c | ⟨x, d, m⟩ := a
  · cases h; rfl
  simp only [mod] at h
  split at h
  next divides => cases h; exact (Int.emod_emod_of_dvd _ (Int.natCast_dvd_natCast.2 divides)).symm
  split at h <;> cases h
  next small =>
    have := Nat.le_of_dvd small.2.2 small.1
    have := Int.emod_lt_of_pos (ν x / d) (show (0 : Int) < m by omega)
    exact (Int.emod_eq_of_lt (Int.emod_nonneg _ (by omega)) (by omega)).symm

theorem div_sound {k : Nat} (h : a.div k = some r) : r.eval ν = a.eval ν / k := by
  obtain c | ⟨x, d, m⟩ := a
  · cases h; rfl
  simp only [div] at h
  split at h <;> cases h
  simp [eval, Int.ediv_ediv_of_nonneg, *]

theorem add_sound (h : a.add b = some r) : r.eval ν = a.eval ν + b.eval ν := by
  cases a <;> cases b <;> simp only [add] at h <;> (try split at h) <;> cases h <;> simp [eval, *]

theorem sub_sound (h : a.sub b = some r) : r.eval ν = a.eval ν - b.eval ν := by
  cases a <;> cases b <;> simp only [sub] at h <;> (try split at h) <;> cases h <;> simp [eval, *]

theorem mul_sound (h : a.mul b = some r) : r.eval ν = a.eval ν * b.eval ν := by
  cases a <;> cases b <;> cases h <;> rfl

theorem and_sound (h : a.and b = some r) : r.eval ν = wordAnd (a.eval ν) (b.eval ν) := by
  have masked {c : Int} {x : Value} (h : (if c = 0 then some (const 0) else if c = 2 ^ 64 - 1 then x.mod (2 ^ 64) else none) = some r) :
      r.eval ν = wordAnd (x.eval ν) c := by
    split at h
    next zero => cases h; simp [zero, wordAnd, eval]
    split at h
    next ones => rw [ones, wordAnd_ones, mod_sound h]
    cases h
  cases a <;> cases b
  · cases h; rfl
  · exact (masked h).trans (congrArg Nat.cast (Nat.and_comm ..))
  · exact masked h
  · cases h

theorem settle_sound (holds : case.Holds ν) : (a.settle case).eval ν = a.eval ν := by
  obtain c | ⟨x, d, m⟩ := a
  · rfl
  cases found : case x d m <;> simp only [settle, found, Option.elim]
  exact (holds x d m _ found).symm

end Value

private theorem table_sound {graph : Graph} (models : graph.Models ν) {n : Nat} {node : Node} (found : (table graph).getD n none = some node) :
    ν n = node.eval ν := by
  obtain ⟨size, nodes⟩ := graph
  simp only [table, Array.getD_eq_getD_getElem?] at found
  induction nodes with
  | nil => rw [List.foldr_nil, Array.getElem?_replicate] at found; split at found <;> cases found
  | cons entry rest ih =>
    have ⟨first, others⟩ := List.forall_mem_cons.1 models
    rw [List.foldr_cons, Array.getElem?_setIfInBounds] at found
    split at found
    next same => split at found <;> cases found; exact same ▸ first
    exact ih others found

theorem evaluate_sound {graph : Graph} (models : graph.Models ν) (holds : case.Holds ν) :
    ∀ depth n, (evaluate (table graph) case depth n).eval ν = ν n
  | 0, _ => Value.eval_whole
  | depth + 1, n => by
    have ih := evaluate_sound models holds depth
    rw [evaluate, Value.settle_sound holds]
    cases found : ((table graph).getD n none).bind (step (evaluate (table graph) case depth)) with
    | none => exact Value.eval_whole
    | some r =>
      obtain ⟨node, listed, h⟩ := Option.bind_eq_some_iff.1 found
      rw [table_sound models listed, Option.getD_some]
      cases node
      · cases h; rfl
      · rw [Value.add_sound h, ih, ih]; rfl
      · rw [Value.sub_sound h, ih, ih]; rfl
      · rw [Value.mul_sound h, ih, ih]; rfl
      · rw [Value.div_sound h, ih]; rfl
      · rw [Value.mod_sound h, ih]; rfl
      · rw [Value.and_sound h, ih, ih]; rfl
      · cases h

private theorem named_sound {x y : Nat → List Term} {r : Term} (same : readings ν problem.goals = readings (·.eval ν) (claim.goals x y r))
    (tag : Nat) : (named problem tag).map ν = (((claim.goals x y r).filter (·.property = .multiple tag)).map (·.subject.eval ν)) := by
  have := congrArg (fun all => (all.filter (·.2 = .multiple tag)).map (·.1)) same
  simpa only [named, readings, List.filter_map, List.map_map, Function.comp_def] using this

private theorem filter_tagged {tag other : Nat} {terms : List Term} :
    ((tagged tag terms).filter (·.property = .multiple other)).map (·.subject.eval ν) = if tag = other then terms.map (·.eval ν) else [] := by
  split <;> simp [tagged, List.filter_map, Function.comp_def, List.filter_eq_self.2, *]

def AreWords (cells : List Int) : Prop := ∀ x ∈ cells, 0 ≤ x ∧ x < (256 ^ 8 : Nat)

/-! ## Look-ups -/

private theorem cells_sound : ∀ {values : List Value} {cells : List Nat}, AreWords (cells.map ν) →
    (values.length = cells.length && (values.zip cells).all fun pair => pair.1.isCell pair.2) → values.map (·.eval ν) = cells.map ν
  | [], [], _, _ => rfl
  | [], _ :: _, _, h | _ :: _, [], _, h => by simp at h
  | a :: values, n :: cells, words, h => by
    have ⟨word, words⟩ := List.forall_mem_cons.1 words
    simp only [List.length_cons, Nat.add_right_cancel_iff, List.zip_cons_cons, List.all_cons, Bool.and_eq_true] at h
    refine List.cons_eq_cons.2 ⟨?_, cells_sound words (Bool.and_eq_true_iff.2 ⟨h.1, h.2.2⟩)⟩
    obtain rfl | rfl := of_decide_eq_true h.2.1
    · exact Value.eval_whole
    · simp only [Value.eval]; omega

private theorem looksUp_sound {entries size first index : Nat} {keeps : Bool} (h : looksUp problem entries size first keeps)
    (models : problem.graph.Models ν) (given : (named problem 2).map ν = [(index : Int)]) (inside : index < first + entries)
    (cells : AreWords ((named problem 1).map ν)) (old : keeps → AreWords ((named problem 0).map ν)) :
    (named problem 3).map ν = if first ≤ index then (((named problem 1).map ν).drop ((index - first) * size)).take size
      else if keeps then (named problem 0).map ν else List.replicate size 0 := by
  have h := List.all_eq_true.1 h index (List.mem_range.2 inside)
  obtain ⟨node, listed, value⟩ := List.map_eq_singleton_iff.1 given
  simp only [listed, List.headD_cons] at h
  generalize same : List.map (evaluate _ _ _) (named problem 3) = values at h
  have : (named problem 3).map ν = values.map (·.eval ν) := by
    rw [← same, List.map_map]
    refine List.map_congr_left fun n _ => (evaluate_sound models (fun x d m c found => ?_) _ n).symm
    split at found <;> cases found
    next is => rw [is, value]
  rw [this]
  split
  next found =>
    rw [if_pos found] at h
    rw [← List.map_drop, ← List.map_take]
    refine cells_sound (fun x mem => cells x ?_) h
    rw [List.map_take, List.map_drop] at mem
    exact List.mem_of_mem_drop (List.mem_of_mem_take mem)
  next below =>
    rw [if_neg below] at h
    split
    next kept => rw [if_pos kept] at h; exact cells_sound (old kept) h
    next kept => rw [if_neg kept] at h; rw [of_decide_eq_true h, List.map_replicate]; rfl

/-! ## Digits -/

theorem testBit_bits (k start count i : Nat) : (bits k start count).testBit i = (decide (i < count) && k.testBit (i + start)) := by
  rw [bits, Nat.testBit_mod_two_pow, Nat.testBit_div_two_pow]

theorem bits_bits {k start count offset n : Nat} (inside : offset + n ≤ count) : bits (bits k start count) offset n = bits k (start + offset) n :=
  Nat.eq_of_testBit_eq fun i => by
    simp only [testBit_bits]
    by_cases h : i < n <;> simp only [h, decide_true, decide_false, Bool.false_and, Bool.true_and]
    rw [decide_eq_true (by omega), Bool.true_and, Nat.add_assoc, Nat.add_comm offset]

theorem cast_bits (k start count : Nat) : (bits k start count : Int) = (k : Int) / 2 ^ start % 2 ^ count := by simp [bits]

theorem number_eq : ∀ {words : List Int}, AreWords words →
    ∃ k : Nat, number words = k ∧ k < 2 ^ (64 * words.length) ∧ ∀ j (_ : j < words.length), words[j] = bits k (64 * j) 64
  | [], _ => ⟨0, rfl, by decide, nofun⟩
  | word :: rest, h => by
    have ⟨range, others⟩ := List.forall_mem_cons.1 h
    have ⟨k, same, small, each⟩ := number_eq others
    refine ⟨word.toNat + 2 ^ 64 * k, by rw [number, same]; omega, by rw [List.length_cons, Nat.mul_succ, Nat.pow_add]; omega, fun j inside => ?_⟩
    obtain _ | j := j
    · simp only [List.getElem_cons_zero, bits]; omega
    · rw [List.getElem_cons_succ, each j, bits, bits, Nat.mul_succ, Nat.add_comm _ 64, Nat.pow_add, ← Nat.div_div_eq_div_mul,
        show (word.toNat + 2 ^ 64 * k) / 2 ^ 64 = k by omega]

/-- The two numbers have the same bits in and beside digit `i`. -/
private def Agree (window i k l : Nat) : Prop :=
  ∀ start count, window * i - 1 ≤ start → start + count ≤ window * i - 1 + (window + 2) → bits k start count = bits l start count

private theorem Agree.digits {window i k l : Nat} (h : Agree window i k l) : digit window k i = digit window l i ∧
    borrow window k i = borrow window l i ∧ borrow window k (i + 1) = borrow window l (i + 1) ∧
      digit window ((k : Int) / 2) i = digit window ((l : Int) / 2) i := by
  have below (position) (low : window * i ≤ position) (high : position ≤ window * i + window) :
      2 * (k : Int) / 2 ^ position % 2 = 2 * (l : Int) / 2 ^ position % 2 := by
    obtain _ | position := position
    · omega
    · simpa only [cast_bits, Int.pow_succ', Int.pow_zero, Int.mul_one, Int.mul_ediv_mul_of_pos _ _ (show (0 : Int) < 2 by decide)] using
        congrArg (Nat.cast (R := Int)) (h position 1 (by omega) (by omega))
  refine ⟨?_, below _ (by omega) (by omega), below _ (by rw [Nat.mul_succ]; omega) (Nat.le_refl _), ?_⟩
  · simpa only [cast_bits, digit] using congrArg (Nat.cast (R := Int)) (h (window * i) window (by omega) (by omega))
  · simpa only [cast_bits, digit, Int.pow_succ', Int.ediv_ediv_of_nonneg (show (0 : Int) ≤ 2 by decide)] using
      congrArg (Nat.cast (R := Int)) (h (window * i + 1) window (by omega) (by omega))

private theorem recodes_sound {scalar window count i : Nat} {fits} (h : recodes problem scalar window count fits)
    (models : problem.graph.Models ν) (words : AreWords ((named problem scalar).map ν)) (inside : i < count) :
    ∃ k l : Nat, number ((named problem scalar).map ν) = k ∧ Agree window i k l ∧
      fits l i (((named problem 3).map ν).getD i 0) (((named problem 4).map ν).getD i 0) := by
  have ⟨k, same, small, each⟩ := number_eq words
  simp only [List.length_map, List.getElem_map] at small each
  have h := List.all_eq_true.1 (Bool.and_eq_true_iff.1 h).2 i (List.mem_range.2 inside)
  have agree : Agree window i k (bits k (window * i - 1) (window + 2) * 2 ^ (window * i - 1)) := fun start count low high => by
    obtain ⟨offset, rfl⟩ := Nat.exists_eq_add_of_le low
    rw [bits.eq_1 (_ * _), Nat.pow_add, ← Nat.div_div_eq_div_mul, Nat.mul_div_cancel _ (Nat.two_pow_pos _), ← bits.eq_1, bits_bits (by omega)]
  have h := List.all_eq_true.1 h (bits k (window * i - 1) (window + 2)) <| List.mem_range.2 <| Nat.lt_pow_two_of_testBit _ fun j above => by
    rw [testBit_bits]
    by_cases h : j < window + 2
    · rw [Nat.testBit_lt_two_pow (Nat.lt_of_lt_of_le small (Nat.pow_le_pow_right (by decide) (by omega))), Bool.and_false]
    · simp only [h, decide_false, Bool.false_and]
  refine ⟨k, _, same, agree, ?_⟩
  dsimp only at h
  generalize bits k (window * i - 1) (window + 2) * 2 ^ (window * i - 1) = l at agree h
  have holds : (inWindow (named problem scalar) l (window * i - 1) (window + 2)).Holds ν := fun x d m c found => by
    simp only [inWindow] at found
    split at found; · cases found
    next listed =>
    split at found <;> cases found
    next fit =>
    have position := List.idxOf_lt_length_of_mem (Classical.not_not.1 (not_or.1 listed).2)
    have word := each _ position
    rw [List.getElem_idxOf position] at word
    rw [← agree _ _ fit.2.2.2.1 fit.2.2.2.2, ← bits_bits fit.2.2.1, word, bits.eq_1 (bits ..), ← fit.1, ← fit.2.1]
    rfl
  have cell (outputs : List Nat) : (outputs.map ν).getD i 0 = (outputs[i]?.elim (Value.const 0)
      (evaluate (table problem.graph) (inWindow (named problem scalar) l (window * i - 1) (window + 2)) maxDepth)).eval ν := by
    rw [List.getD_eq_getElem?_getD, List.getElem?_map]
    cases outputs[i]?
    · rfl
    · exact (evaluate_sound models holds _ _).symm
  split at h
  next first second => rwa [cell, cell, first, second]
  cases h

private theorem truncates_sound {bits : Nat} (h : truncates problem bits) (models : problem.graph.Models ν)
    (bytes : ∀ x ∈ (named problem 1).map ν, 0 ≤ x ∧ x < (256 ^ 1 : Nat)) :
    (named problem 3).map ν = ((named problem 1).map ν).mapIdx fun i byte => byte % 2 ^ (bits - 8 * i) := by
  simp only [truncates, Bool.and_eq_true, List.all_eq_true, List.mem_range, decide_eq_true_eq] at h
  refine List.ext_getElem (by simp [h.1]) fun i output input => ?_
  simp only [List.length_mapIdx, List.length_map] at output input
  have range := bytes _ (List.mem_map_of_mem (List.getElem_mem input))
  obtain ⟨byte, value⟩ := Int.eq_ofNat_of_zero_le range.1
  have same := congrArg (·.eval ν) (h.2 i input byte (by omega))
  simp only [List.getD_eq_getElem?_getD, List.getElem?_eq_getElem input, List.getElem?_eq_getElem output, Option.getD_some] at same
  rw [List.getElem_mapIdx, List.getElem_map, List.getElem_map, value]
  refine (evaluate_sound models (fun x d m c found => ?_) _ _).symm.trans same
  split at found <;> cases found
  next is => rw [is, value]

theorem Task.check_sound {task : Task} {n : Nat} {code : Code} {hints : Hints} (accepted : task.check code hints = .ok ()) :
    code.Meets (task.job.contract n) := by
  obtain ⟨problem, lifted, h⟩ := bind_eq_ok.1 accepted
  replace h : task.accepts problem := by split at h <;> first | assumption | cases h
  rw [show task.job.contract n = task.job.contract 1 by cases task <;> rfl]
  refine Code.meets_of_settles lifted fun ν x y r models _ goals fits pre => ?_
  have same := named_sound goals
  simp only [claim, List.filter_append, List.map_append, filter_tagged] at same
  have ⟨x0, x1, x2, y0, y1⟩ : (named problem 0).map ν = (x 0).map (·.eval ν) ∧ (named problem 1).map ν = (x 1).map (·.eval ν) ∧
      (named problem 2).map ν = (x 2).map (·.eval ν) ∧ (named problem 3).map ν = (y 0).map (·.eval ν) ∧
        (named problem 4).map ν = (y 1).map (·.eval ν) := by simp [same]
  clear same goals lifted accepted
  cases task <;> simp only [Task.job, Job.contract] <;> rw [Task.accepts] at h
  case lookup entries size first keeps =>
    intro index given
    obtain ⟨other, equal, inside⟩ := pre
    obtain rfl : index = other := Int.ofNat_inj.1 (List.singleton_inj.1 (given.symm.trans equal))
    rw [← y0, ← x0, ← x1]
    exact looksUp_sound h models (x2.trans given) inside (x1 ▸ (fits 1 _ _ _ rfl (by decide)).2)
      fun kept => x0 ▸ (fits 0 _ _ _ rfl (by simp [kept])).2
  case lowBits =>
    rw [← y0, ← x1]
    exact truncates_sound h models (x1 ▸ (fits 1 _ _ _ rfl (by decide)).2)
  case digits | bitChanges =>
    intro i inside
    have ⟨k, l, value, agree, fit⟩ := recodes_sound h models (x1 ▸ (fits 1 _ _ _ rfl (by decide)).2) inside
    simpa only [← x1, ← y0, value, change, agree.digits] using of_decide_eq_true fit
  case signedDigits =>
    intro i inside
    have ⟨k, l, value, agree, fit⟩ := recodes_sound h models (x2 ▸ (fits 2 _ _ _ rfl (by decide)).2) inside
    simpa only [← x2, ← y0, ← y1, value, signedDigit, agree.digits] using of_decide_eq_true fit
  case oddDigits window count =>
    intro i inside
    have ⟨k, l, value, agree, fit⟩ := recodes_sound h models (x2 ▸ (fits 2 _ _ _ rfl (by decide)).2) inside
    have same : oddDigit window count k i = oddDigit window count l i := by simp only [oddDigit, agree.digits]
    simpa only [← x2, ← y0, ← y1, value, same] using of_decide_eq_true fit

end Limbsmith.Crypto.Words
