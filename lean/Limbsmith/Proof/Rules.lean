import Limbsmith.Check.Replay
import Limbsmith.Proof.Bits
import Limbsmith.Proof.Bitwise
import Limbsmith.Proof.Poly
import Limbsmith.Proof.Problem
import Limbsmith.Proof.Trie
/-! Each rule of a certificate keeps what is known true. `ρ` gives each variable of the proof its value. -/
namespace Limbsmith
variable {ν ρ : Nat → Int} {k : Knowledge} {cx : Context}

def Fact.Holds (f : Fact) (ρ : Nat → Int) : Prop := f.low ≤ f.poly.eval ρ ∧ f.poly.eval ρ ≤ f.high

def Finding.Holds (ν ρ : Nat → Int) : Finding → Prop
  | .value n p => p.eval ρ = ν n
  | .facts fs => ∀ f ∈ fs, f.Holds ρ

structure Knowledge.Holds (k : Knowledge) (ν ρ : Nat → Int) : Prop where
  values : k.values.All fun n p => p.eval ρ = ν n
  facts : k.facts.All fun _ f => f.Holds ρ

structure Context.Holds (cx : Context) (ν : Nat → Int) : Prop where
  nodes : cx.nodes.All fun n node => ν n = node.eval ν
  hypotheses : AllHold ν cx.hypotheses

private theorem mul_between {c x low high : Int} (h : low ≤ x ∧ x ≤ high) :
    (0 ≤ c → c * low ≤ c * x ∧ c * x ≤ c * high) ∧ (c ≤ 0 → c * high ≤ c * x ∧ c * x ≤ c * low) :=
  ⟨fun hc => ⟨Int.mul_le_mul_of_nonneg_left h.1 hc, Int.mul_le_mul_of_nonneg_left h.2 hc⟩,
   fun hc => ⟨Int.mul_le_mul_of_nonpos_left hc h.2, Int.mul_le_mul_of_nonpos_left hc h.1⟩⟩

theorem Fact.scale_holds {f : Fact} (c : Int) (h : f.Holds ρ) : (f.scale c).Holds ρ := by
  have := mul_between (c := c) h
  unfold scale; split <;> simp only [Holds, Poly.eval_scale] <;> omega

theorem Fact.sum_holds {fs : List Fact} (h : ∀ f ∈ fs, f.Holds ρ) : (sum fs).Holds ρ := by
  simp only [sum, Holds, Poly.eval_sum] at *
  induction fs with
  | nil => simp
  | cons f fs ih =>
    obtain ⟨first, others⟩ := List.forall_mem_cons.1 h
    have := ih others
    simp only [List.map_cons, List.sum_cons]
    omega

theorem Poly.eval_modestProduct {p q r : Poly} (h : p.modestProduct q = some r) :
    r.eval ρ = p.eval ρ * q.eval ρ := by
  simp only [modestProduct, Option.ite_none_right_eq_some, Option.some.injEq] at h
  rw [← h.2, eval_mul]

private theorem mul_within {c x low high : Int} (h : low ≤ x ∧ x ≤ high) :
    min (c * low) (c * high) ≤ c * x ∧ c * x ≤ max (c * low) (c * high) := by
  obtain sign | sign := Int.le_total 0 c
  · have ⟨above, below⟩ := (mul_between h).1 sign
    exact ⟨Int.le_trans (Int.min_le_left ..) above, Int.le_trans below (Int.le_max_right ..)⟩
  · have ⟨above, below⟩ := (mul_between h).2 sign
    exact ⟨Int.le_trans (Int.min_le_right ..) above, Int.le_trans below (Int.le_max_left ..)⟩

theorem Fact.product_holds {f g r : Fact} (h : f.product g = some r) (hf : f.Holds ρ) (hg : g.Holds ρ) :
    r.Holds ρ := by
  simp only [product, bind, Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq] at h
  obtain ⟨p, hp, -, rfl⟩ := h
  have middle := mul_within (c := g.poly.eval ρ) hf
  have low := mul_within (c := f.low) hg
  have high := mul_within (c := f.high) hg
  simp only [Int.mul_comm (g.poly.eval ρ)] at middle
  simp only [Holds, Poly.eval_modestProduct hp]
  refine ⟨Int.le_trans (Int.le_min.2 ⟨?_, ?_⟩) middle.1, Int.le_trans middle.2 (Int.max_le.2 ⟨?_, ?_⟩)⟩
  · exact Int.le_trans (Int.min_le_left ..) low.1
  · exact Int.le_trans (Int.min_le_right ..) high.1
  · exact Int.le_trans low.2 (Int.le_max_left ..)
  · exact Int.le_trans high.2 (Int.le_max_right ..)

namespace Knowledge

theorem Holds.addFact {f : Fact} (h : k.Holds ν ρ) (hf : f.Holds ρ) : (k.addFact f).Holds ν ρ :=
  ⟨h.values, h.facts.set hf⟩

theorem Holds.record {finding : Finding} (h : k.Holds ν ρ) (hf : finding.Holds ν ρ) :
    (k.record finding).Holds ν ρ := by
  cases finding with
  | value n p => exact ⟨h.values.set hf, h.facts⟩
  | facts fs => exact List.foldlRecOn (motive := (Holds · ν ρ)) fs _ h fun _ h f mem => h.addFact (hf f mem)

@[simp] theorem varCount_record (finding : Finding) : (k.record finding).varCount = k.varCount := by
  cases finding with
  | value => rfl
  | facts fs => exact List.foldlRecOn (motive := fun k' => varCount k' = k.varCount) fs _ rfl fun _ h _ _ => h

theorem Holds.scaledFacts {terms : List (Nat × Int)} {fs : List Fact} (h : k.Holds ν ρ)
    (found : k.scaledFacts terms = some fs) : ∀ f ∈ fs, f.Holds ρ := by
  induction terms generalizing fs with
  | nil => cases found; simp
  | cons term rest ih =>
    simp only [Knowledge.scaledFacts, bind, Option.bind_eq_some_iff, Option.some.injEq] at found
    obtain ⟨f, hf, _, others, rfl⟩ := found
    exact List.forall_mem_cons.2 ⟨Fact.scale_holds _ (h.facts _ f hf), ih others⟩

theorem Holds.combine {reason : Reason} {f : Fact} (h : k.Holds ν ρ) (found : k.combine reason = some f) :
    f.Holds ρ := by
  obtain ⟨_, scaled, rfl⟩ := Option.map_eq_some_iff.1 found
  exact Fact.sum_holds (h.scaledFacts scaled)

theorem Holds.bound {reason : Reason} {target : Poly} {f : Fact} (h : k.Holds ν ρ)
    (found : k.bound target reason = some f) : f.poly = target ∧ f.Holds ρ := by
  simp only [Knowledge.bound, bind, Option.bind_eq_some_iff, Option.ite_none_right_eq_some,
    Option.some.injEq] at found
  obtain ⟨sum, combined, offset, constant, positive, rfl⟩ := found
  have ⟨low, high⟩ := h.combine combined
  have equal := Poly.eval_of_asConst (ρ := ρ) constant
  simp only [Poly.eval_sub, Poly.eval_scale] at equal
  refine ⟨rfl, Int.neg_le_of_neg_le ?_, ?_⟩ <;> apply Int.le_ediv_of_mul_le positive <;> grind

theorem Holds.shows {reason : Reason} {target : Poly} {low high : Int} (h : k.Holds ν ρ)
    (shown : k.shows reason target low high) : low ≤ target.eval ρ ∧ target.eval ρ ≤ high := by
  simp only [Knowledge.shows, Option.any_eq_true, Bool.and_eq_true, decide_eq_true_eq] at shown
  obtain ⟨f, found, _⟩ := shown
  obtain ⟨rfl, _, _⟩ := h.bound found
  omega

theorem Holds.evaluate {node : Node} {p : Poly} (h : k.Holds ν ρ) (found : k.evaluate node = some p) :
    p.eval ρ = node.eval ν := by
  cases node <;>
    simp only [Knowledge.evaluate, bind, Option.bind_eq_some_iff, Option.some.injEq, reduceCtorEq] at found
  case const => simp [← found, Node.eval]
  case add | sub =>
    obtain ⟨x, hx, y, hy, rfl⟩ := found
    simp [Node.eval, h.values _ x hx, h.values _ y hy]
  case mul =>
    obtain ⟨x, hx, y, hy, product⟩ := found
    simp [Node.eval, Poly.eval_modestProduct product, h.values _ x hx, h.values _ y hy]
  case and =>
    obtain ⟨x, hx, _, cx, y, hy, _, cy, rfl⟩ := found
    simp [Node.eval, ← h.values _ x hx, ← h.values _ y hy, Poly.eval_of_asConst cx, Poly.eval_of_asConst cy]

theorem Holds.divides {a d : Nat} {q r : Poly} {equation range : Reason} (h : k.Holds ν ρ)
    (shown : k.divides a d q r equation range) : ν a / d = q.eval ρ ∧ ν a % d = r.eval ρ := by
  simp only [Knowledge.divides, Option.any_eq_true, Bool.and_eq_true] at shown
  obtain ⟨p, hp, equal, within⟩ := shown
  have equal := h.shows equal
  have within := h.shows within
  simp only [Poly.eval_sub, Poly.eval_scale, h.values _ p hp] at equal
  exact (Int.ediv_emod_unique (by omega)).2 (by omega)

theorem Holds.masked {width x y : Nat} {bit p : Poly} {r₁ r₂ r₃ : Reason} (h : k.Holds ν ρ)
    (found : k.masked width x y bit r₁ r₂ r₃ = some p) : p.eval ρ = wordAnd (ν x) (ν y) := by
  simp only [Knowledge.masked, bind, Option.bind_eq_some_iff, Option.ite_none_right_eq_some,
    Bool.and_eq_true, decide_eq_true_eq] at found
  obtain ⟨mask, hx, word, hy, ⟨⟨⟨equal, isBit⟩, isWord⟩, fits⟩, product⟩ := found
  have equal := h.shows equal
  simp only [Poly.eval_sub, Poly.eval_scale, h.values _ mask hx] at equal
  rw [show ν x = ones width * bit.eval ρ by omega, ← h.values _ word hy, Poly.eval_modestProduct product,
    ones, wordAnd_mask fits (h.shows isBit) (h.shows isWord)]

theorem Holds.joined {fields : List BitField} {room : Nat} {x y z : Poly} (h : k.Holds ν ρ)
    (found : k.joined fields room = some (x, y, z)) : IsAnd room (x.eval ρ) (y.eval ρ) (z.eval ρ) := by
  induction fields generalizing room x y z with
  | nil => cases found; exact .zero
  | cons f rest ih =>
    simp only [Knowledge.joined, bind, Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Bool.and_eq_true,
      decide_eq_true_eq, Option.some.injEq, Prod.mk.injEq] at found
    obtain ⟨⟨_, _, _⟩, upper, ⟨fits, isWord⟩, rfl, rfl, rfl⟩ := found
    have lower := IsAnd.uniform f.set (h.shows isWord)
    simp only [Poly.eval_add, Poly.eval_scale]
    refine IsAnd.join fits ?_ (ih upper)
    have empty : Poly.eval ρ [] = 0 := rfl
    cases f.swapped
    · simpa [apply_ite (Poly.eval ρ), empty, ones] using lower
    · simpa [apply_ite (Poly.eval ρ), empty, ones] using lower.symm

end Knowledge

theorem Poly.eval_regions {width table : Nat} {a b z : Poly} :
    (regions width table a b z).eval ρ = sumOfRegions width table (a.eval ρ) (b.eval ρ) (z.eval ρ) := by
  simp [regions, sumOfRegions, ones, Int.add_assoc]

theorem Rule.apply_holds {rule : Rule} {finding : Finding} (hcx : cx.Holds ν) (h : k.Holds ν ρ)
    (found : rule.apply cx k = some finding) : finding.Holds ν ρ := by
  cases rule <;> simp only [apply, bind, Option.bind_eq_some_iff, Option.ite_none_right_eq_some,
    Option.some.injEq] at found
  case evaluate n =>
    obtain ⟨node, hn, p, hp, rfl⟩ := found
    exact (h.evaluate hp).trans (hcx.nodes n node hn).symm
  case quotient n _ _ _ _ =>
    split at found <;> simp only [Option.ite_none_right_eq_some, Option.some.injEq, reduceCtorEq] at found
    next hn => obtain ⟨shown, rfl⟩ := found; exact ((hcx.nodes n _ hn).trans (h.divides shown).1).symm
    next hn => obtain ⟨shown, rfl⟩ := found; exact ((hcx.nodes n _ hn).trans (h.divides shown).2).symm
  case sameAnd n other =>
    split at found <;> simp only [Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq,
      reduceCtorEq] at found
    next hn ho =>
    obtain ⟨_, ha, _, hb, _, hc, _, hd, same, _, hz, rfl⟩ := found
    have := (h.values _ _ hz).trans (hcx.nodes other _ ho)
    simp only [Finding.Holds, hcx.nodes n _ hn, Node.eval, ← h.values _ _ ha, ← h.values _ _ hb, ← h.values _ _ hc,
      ← h.values _ _ hd] at this ⊢
    grind [wordAnd_comm]
  case andFields n _ _ _ =>
    split at found
    next hn =>
      simp only [Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Bool.and_eq_true,
        Option.some.injEq] at found
      obtain ⟨⟨x, y, z⟩, joined, a, ha, b, hb, ⟨xEqual, yEqual⟩, rfl⟩ := found
      have xEqual := h.shows xEqual
      have yEqual := h.shows yEqual
      simp only [Poly.eval_sub, h.values _ a ha, h.values _ b hb] at xEqual yEqual
      simp only [Finding.Holds, hcx.nodes n _ hn, Node.eval, ← (h.joined joined).wordAnd (Nat.le_refl _)]
      congr 1 <;> omega
    contradiction
  case andRegions n other width xTable yTable _ _ _ _ =>
    split at found <;> simp only [Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Option.some.injEq,
      Bool.and_eq_true, decide_eq_true_eq, reduceCtorEq] at found
    next hn ho =>
    obtain ⟨x, hx, y, hy, a, ha, b, hb, z, hz, ⟨⟨⟨⟨fits, aWord⟩, bWord⟩, xEqual⟩, yEqual⟩, rfl⟩ := found
    have and : z.eval ρ = wordAnd (a.eval ρ) (b.eval ρ) := by
      rw [h.values _ a ha, h.values _ b hb, h.values _ z hz, hcx.nodes other _ ho, Node.eval]
    have xEqual := h.shows xEqual
    have yEqual := h.shows yEqual
    simp only [Poly.eval_sub, Poly.eval_regions, h.values _ x hx, h.values _ y hy, and] at xEqual yEqual
    simp only [Finding.Holds, hcx.nodes n _ hn, Node.eval, Poly.eval_regions, and,
      ← (IsAnd.regions xTable yTable fits (h.shows aWord) (h.shows bWord)).wordAnd fits]
    congr 1 <;> omega
  case replace n _ _ =>
    obtain ⟨p, hp, shown, rfl⟩ := found
    have := h.shows shown
    simp only [Poly.eval_sub, h.values n p hp, Finding.Holds] at *
    omega
  case mask n _ _ _ _ _ _ =>
    split at found
    next hn =>
      obtain ⟨p, masked, rfl⟩ := Option.map_eq_some_iff.1 found
      rw [Finding.Holds, hcx.nodes n _ hn, Node.eval]
      split at masked
      · rw [h.masked masked, wordAnd_comm]
      · exact h.masked masked
    contradiction
  case andBounds n width _ _ =>
    split at found
    next hn =>
      simp only [Option.bind_eq_some_iff, Option.ite_none_right_eq_some, Bool.and_eq_true,
        Option.some.injEq] at found
      obtain ⟨x, hx, y, hy, z, hz, ⟨⟨xWord, yWord⟩, fits⟩, rfl⟩ := found
      have and : z.eval ρ = wordAnd (x.eval ρ) (y.eval ρ) := by
        rw [h.values _ x hx, h.values _ y hy, h.values _ z hz, hcx.nodes n _ hn, Node.eval]
      have xWord := h.shows xWord
      have yWord := h.shows yWord
      have := wordAnd_bounds (of_decide_eq_true fits) xWord yWord
      rw [← ones] at this
      simp [Finding.Holds, Fact.Holds]
      omega
    contradiction
  case assume i =>
    split at found
    next hi =>
      simp only [Option.bind_eq_some_iff, Option.some.injEq] at found
      obtain ⟨p, hp, rfl⟩ := found
      simpa [Finding.Holds, Fact.Holds, Property.Holds, h.values _ p hp]
        using hcx.hypotheses _ (List.mem_of_getElem? hi)
    contradiction
  case derive =>
    obtain ⟨f, hf, rfl⟩ := found
    simpa [Finding.Holds] using (h.bound hf).2
  case product =>
    obtain ⟨f, hf, g, hg, _, product, rfl⟩ := found
    simpa [Finding.Holds] using Fact.product_holds product (h.facts _ f hf) (h.facts _ g hg)
  case meet =>
    obtain ⟨f, hf, g, hg, same, rfl⟩ := found
    have hf := h.facts _ f hf
    have hg := h.facts _ g hg
    simp only [Finding.Holds, List.mem_singleton, forall_eq, Fact.Holds, same] at hf hg ⊢
    omega

theorem Knowledge.Holds.proves {goal : Condition Nat} {reason : Reason} (h : k.Holds ν ρ)
    (shown : k.proves goal reason) : goal.property.Holds (ν goal.subject) := by
  obtain ⟨p, hp, shown⟩ := (Option.any_eq_true ..).1 shown
  rw [← h.values _ p hp]
  split at shown <;> simp only [*, Property.Holds]
  · exact h.shows shown
  · simp only [Option.any_eq_true, Bool.and_eq_true, decide_eq_true_eq] at shown
    obtain ⟨sum, combined, exact, coefficients⟩ := shown
    have ⟨_, _⟩ := h.combine combined
    simpa [show sum.poly.eval ρ = sum.low by omega] using Poly.dvd_eval (ρ := ρ) coefficients

end Limbsmith
