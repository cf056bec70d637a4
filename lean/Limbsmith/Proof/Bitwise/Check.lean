import Limbsmith.Check.Bitwise
import Limbsmith.Proof.Bitwise.Circuit
import Limbsmith.Proof.Bitwise.Netlist
import Limbsmith.Proof.Bitwise.Run
/-! Code that compares equal with circuits computes what they do. -/
namespace Limbsmith.Bitwise
open Crypto
variable {ω : Nat → BitVec 64} {w : Nat}

private theorem Stand.cells {t : Normal} {values : List Value} {results : List (BitVec w)} {words : List Monomial}
    (stand : Stand ω values results) (normal : t.Holds ω) (fits : w ≤ 64) (length : words.length = values.length)
    (same : ∀ pair ∈ words.zip values, pair.2.is t pair.1) : cellsOf (words.map (·.eval ω)) = cellsOf results := by
  induction stand generalizing words with
  | nil => rw [List.eq_nil_of_length_eq_zero length]; rfl
  | @cons value _ result _ first _ ih =>
    obtain _ | ⟨word, words⟩ := words; · contradiction
    have ⟨is, others⟩ := List.forall_mem_cons.1 same
    refine List.cons_eq_cons.2 ⟨?_, ih (Nat.succ.inj length) others⟩
    cases value <;> simp only [Value.is, decide_eq_true_eq, reduceCtorEq] at is
    have : word.eval ω = result.setWidth 64 := by rw [← normal.form, ← is]; exact first
    simp only [this, BitVec.toNat_setWidth_of_le fits]

theorem Netlist.compare_sound {net : Netlist} {claims : List (List Monomial × Circuit)} {x y : Values}
    (accepted : net.compare w claims = .ok ()) (runs : net.Runs ω x y) :
    ∀ claim ∈ claims, cellsOf (claim.1.map (·.eval ω)) = cellsOf (claim.2.eval (w := w) x []) := by
  intro claim mem
  unfold compare at accepted
  split at accepted; · contradiction
  have none {failure : Option String} (h : failure.elim (Except.ok ()) .error = .ok ()) : failure = none := by
    cases failure <;> trivial
  have passes := List.findSome?_eq_none_iff.1 (none accepted) claim mem
  dsimp only at passes
  split at passes; · contradiction
  next length =>
  have normal := runs.normalise (claims.flatMap (·.1))
  refine Stand.cells (Circuit.run_stand (r := ⟨_, _, w⟩) ⟨normal, by dsimp only; omega, fun found => ?_⟩ .nil _) normal (by omega)
    (Decidable.not_not.1 length) fun pair mem => ?_
  · simp only [List.getElem?_toArray, List.getElem?_map, Option.bind_map, Option.bind_eq_some_iff, Function.comp] at found
    obtain ⟨words, param, cell⟩ := found
    simp [runs.inputs _ _ param, cellsOf, cell]
  · simpa using List.find?_eq_none.1 (Option.map_eq_none_iff.1 passes) pair mem

theorem check_sound {code : Code} {c : Contract} {outputs : List (Nat × Circuit)} (accepted : check code c w outputs = .ok ())
    (post : ∀ x y r, Fits c.params x → c.pre x → (∀ o ∈ outputs, y o.1 = cellsOf (o.2.eval (w := w) x [])) → c.post x y r) :
    code.Meets c := by
  obtain ⟨net, lifted, compared⟩ := bind_eq_ok.1 accepted
  split at compared <;> try contradiction
  next inside =>
  refine Code.netlist_sound lifted fun ω x y r runs fits pre => post x y r fits pre fun o mem => ?_
  have inside : o.1 < net.outputs.length := by simpa using List.all_eq_true.1 inside o mem
  exact (runs.outputs o.1 (net.outputs.getD o.1 []) (by simp [inside])).trans
    (Netlist.compare_sound compared runs _ (List.mem_map_of_mem mem))

end Limbsmith.Bitwise
