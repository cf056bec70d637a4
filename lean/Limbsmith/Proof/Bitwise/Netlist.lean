import Limbsmith.Check.Bitwise.Netlist
import Limbsmith.Proof.Bitwise.Recover
import Limbsmith.Proof.Crypto.Code
/-! Code meets any contract that follows from its gates. -/
namespace Limbsmith.Bitwise
open Crypto
variable {ν : Nat → Int}

private theorem tagged_readings {α : Type} (value : α → Int) (conditions : List (Condition α)) (tag : Nat) :
    ((readings value conditions).filter (tagged tag ·.2)).map (·.1) =
      ((conditions.filter (tagged tag ·.property)).map (·.subject)).map value := by
  simp [readings, List.filter_map, Function.comp_def]

private theorem tagged_flatMap (terms : Nat → List Term) (tag count : Nat) :
    (((List.range count).flatMap fun t => (terms t).map (Condition.mk · (.multiple t))).filter (tagged tag ·.property)).map (·.subject) =
      if tag < count then terms tag else [] := by
  induction count with
  | zero => rfl
  | succ count ih =>
    rw [List.range_succ, List.flatMap_append, List.filter_append, List.map_append, ih]
    by_cases same : count = tag
    · simp [List.filter_map, Function.comp_def, tagged, same]
    · simp [List.filter_map, Function.comp_def, tagged, same, show tag < count + 1 ↔ tag < count by omega]

theorem Recovery.Holds.cells {r : Recovery} {problem : Problem} {tag : Nat} {words : List Monomial} (h : r.Holds ν)
    (found : r.cells problem tag = .ok words) :
    ((readings ν problem.goals).filter (tagged tag ·.2)).map (·.1) = cellsOf (words.map (·.eval (wordsAt ν))) := by
  rw [tagged_readings]
  simp only [Recovery.cells] at found
  generalize List.map (·.subject) (problem.goals.filter _) = nodes at *
  split at found <;> cases found
  next all =>
  have all := List.findIdx?_eq_none_iff.1 all
  rename_i unused
  clear unused
  induction nodes with
  | nil => rfl
  | cons n rest ih =>
    have ⟨first, others⟩ := List.forall_mem_cons.1 all
    cases word : r.word n
    · simp [word] at first
    · rw [List.filterMap_cons_some word]
      exact List.cons_eq_cons.2 ⟨h.words word, ih others⟩

private theorem mapM_eq_ok {α β : Type} {f : α → Except String β} {items : List α} {results : List β} {i : Nat} {b : β}
    (found : items.mapM f = .ok results) (result : results[i]? = some b) : ∃ a, items[i]? = some a ∧ f a = .ok b := by
  induction items generalizing results i with
  | nil => cases found; contradiction
  | cons a rest ih =>
    simp only [List.mapM_cons, bind_eq_ok] at found
    obtain ⟨_, first, _, others, ⟨⟩⟩ := found
    cases i
    · cases result; exact ⟨a, rfl, first⟩
    · exact ih others result

theorem _root_.Limbsmith.Crypto.Code.netlist_sound {code : Code} {c : Contract} {net : Netlist} (found : code.netlist c = .ok net)
    (post : ∀ ω x y r, net.Runs ω x y → Fits c.params x → c.pre x → c.post x y r) : code.Meets c := by
  simp only [Code.netlist, bind_eq_ok] at found
  obtain ⟨problem, lifted, inputs, before, outputs, after, ⟨⟩⟩ := found
  refine Code.meets_of_settles lifted fun ν x y r models assumed named => post (wordsAt ν) _ _ _ ?_
  have h := recover_holds models (assumed allHold_nil)
  have cells {tag words} (below : tag < 2 * c.params.length) (found : (recover problem).cells problem tag = .ok words) :
      (if tag % 2 = 0 then x (tag / 2) else y (tag / 2)).map (·.eval ν) = cellsOf (words.map (·.eval (wordsAt ν))) := by
    rw [← h.cells found, named, tagged_readings, naming, tagged_flatMap, if_pos below]
  refine ⟨h.gates, fun p words found => ?_, fun p words found => ?_⟩
  · obtain ⟨q, index, found⟩ := mapM_eq_ok before found
    obtain ⟨_, rfl⟩ : p < c.params.length ∧ p = q := by grind
    simpa using cells (by omega) found
  · obtain ⟨q, index, found⟩ := mapM_eq_ok after found
    obtain ⟨_, rfl⟩ : p < c.params.length ∧ p = q := by grind
    simpa [show (2 * p + 1) / 2 = p by omega] using cells (by omega) found

end Limbsmith.Bitwise
