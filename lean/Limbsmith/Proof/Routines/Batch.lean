import Limbsmith.Check.Routines.Batch
import Limbsmith.Proof.Routines.Elements
/-! The routine `batchInvert`. -/
namespace Limbsmith.Routine
variable {F : Layout} {n j : Nat}

private theorem entry_flatMap {f : Nat → List Int} (lengths : ∀ j < n, (f j).length = F.limbs.length) (inside : j < n) :
    F.entry ((List.range n).flatMap f) j = f j := by
  induction j generalizing n f <;> obtain _ | n := n <;> try contradiction
  all_goals rw [List.range_succ_eq_map, List.flatMap_cons, List.flatMap_map, Layout.entry]
  next => simpa using List.take_left' (lengths 0 (by omega))
  next j ih =>
    rw [Nat.succ_mul, Nat.add_comm, ← List.drop_drop, List.drop_left' (lengths 0 (by omega))]
    exact ih (fun j h => lengths (j + 1) (by omega)) (by omega)

/-- The product of the first values, with 1 in place of 0. -/
private def product (a : Nat → Int) : Nat → Int
  | 0 => 1
  | j + 1 => product a j * if a j = 0 then 1 else a j

private theorem product_unit {p : Nat} (prime : IsPrime p) {a : Nat → Int} (reduced : ∀ j, a j % p = a j) :
    ∀ j, ¬(p : Int) ∣ product a j
  | 0 => not_dvd_of_small Int.one_pos (Int.ofNat_lt.2 prime.1)
  | j + 1 => fun h => (prime.dvd_mul_int h).elim (product_unit prime reduced j) <| by
    split
    next => exact product_unit prime reduced 0
    next unit => exact fun h => unit (reduced j ▸ Int.emod_eq_zero_of_dvd h)

/-- A slot has the cells of an element with this value. -/
private def Has (F : Layout) (cells : List Int) (x : Int) : Prop := F.Holds cells x ∧ cells.length = F.limbs.length

private theorem Written.has {x : Int} (w : Written F x) : Has F w.cells x := ⟨w.holds, w.length⟩

theorem batchInvert_correct (prime : IsPrime F.prime) :
    batchInvert.Correct F n (Function.batchInvert.contract F n) := by
  refine ⟨⟨by routine_simp [batchInvert], rfl⟩, fun s starts valid => ?_⟩
  have lengths (j) (h : j < n) : (s (.output 0, j)).length = F.limbs.length :=
    (starts.params 0 _ _ rfl j h).1.trans (Nat.one_mul _)
  routine_simp [batchInvert] at valid ⊢
  simp +contextual only [entry_flatMap lengths] at valid ⊢
  obtain ⟨a, values⟩ : ∃ a : Nat → Int, ∀ j, F.value (s (.output 0, j)) = a j := ⟨_, fun _ => rfl⟩
  have inputs (j) (h : j < n) : F.Holds (s (.output 0, j)) (a j) := values j ▸ (valid j h).holds
  have reduced (j) : a j % F.prime = a j := values j ▸ F.value_emod _
  have factor {j} (zero : Answer (a j % F.prime = 0)) :
      (if zero.value = 1 then 1 else a j) = if a j = 0 then 1 else a j := by grind only [zero.tells]
  refine .one fun one => .comment (.copy fun _ => .loop (fun i t => F.Holds (t (.scratch "unit", 0)) 1 ∧
    Has F (t (.scratch "product", 0)) (product a i) ∧ (∀ j < n, F.Holds (t (.output 0, j)) (a j)) ∧
      ∀ j < i, Has F (t (.output 1, j)) (product a j)) ?_ ?_ ?_)
  · routine_simp
    exact ⟨one.holds, one.has, inputs, nofun⟩
  · intro i inside t ⟨unit, ⟨all, length⟩, inputs, before⟩
    have := inputs i inside
    refine .copy fun _ => ?_
    refine .isZero fun zero => ?_
    refine .select zero fun _ => ?_
    refine .mul fun w => .done ?_
    routine_simp [product, ← factor zero]
    exact ⟨unit, w.has, inputs, by grind only [Has]⟩
  intro t ⟨unit, ⟨all, _⟩, inputs, before⟩
  refine .call all.1 fun y _ _ inverts _ => .comment (.loop (fun i t => F.Holds (t (.scratch "unit", 0)) 1 ∧
    (∃ x, F.Holds (t (.scratch "product", 0)) x ∧ x * product a (n - i) ≡ 1 [mod F.prime]) ∧
    (∀ j < n, Has F (t (.output 1, j)) (product a j)) ∧ (∀ j < n - i, F.Holds (t (.output 0, j)) (a j)) ∧
      ∀ j < n, n - i ≤ j → F.Inverts (t (.output 0, j)) (a j) ∧ (t (.output 0, j)).length = F.limbs.length) ?_ ?_ ?_)
  · routine_simp [Layout.Inverts] at inverts all ⊢
    rw [if_neg (all.2 ▸ mt Int.dvd_of_emod_eq_zero (product_unit prime reduced n))] at inverts
    refine ⟨unit, ⟨_, inverts.1.holds, ?_⟩, before, inputs, by omega⟩
    exact ((Congruent.refl _).mul all.value.symm).trans (inverts.2 ▸ (Congruent.emod ..).symm)
  · intro i (inside : i < n) t ⟨unit, ⟨x, hx, inverse⟩, before, inputs, outputs⟩
    obtain ⟨k, last⟩ : ∃ k, n - 1 - i = k := ⟨_, rfl⟩
    have := last ▸ inputs (n - 1 - i) (by omega)
    have := (before k (by omega)).1
    rw [show n - i = k + 1 by omega, product] at inverse
    subst last
    refine .isZero fun zero => ?_
    refine .select zero fun _ => ?_
    refine .mul fun _ => ?_
    refine .mul fun rest => ?_
    refine .select zero fun out => .done ?_
    have inverts : F.Inverts out.cells (a (n - 1 - i)) := by
      refine ⟨out.holds.1, ?_⟩
      split
      next vanishes => grind only [out.holds.2, zero.tells]
      next other =>
        refine ((out.holds.value.mul (.refl _)).trans (.trans (.of_eq ?_) inverse)).emod_one prime.1
        rw [if_neg other, if_neg (by grind only [zero.tells]), Int.mul_assoc]
    routine_simp [show n - (i + 1) = n - 1 - i by omega]
    exact ⟨unit, ⟨_, rest.holds, .trans (.of_eq (by rw [factor]; ac_rfl)) inverse⟩, before,
      fun j h => (if_neg (Nat.ne_of_lt h)).symm ▸ inputs j (by omega), by grind only [out.length]⟩
  · intro t ⟨_, _, before, _, outputs⟩
    have outputs (j h) := outputs j h (show n - n ≤ j by omega)
    refine .done fun j h => ?_
    rw [entry_flatMap (fun j h => (outputs j h).2) h, entry_flatMap (fun j h => (before j h).2) h, values]
    exact ⟨(outputs j h).1, (before j h).1.1⟩

end Limbsmith.Routine
