import Limbsmith.Check.Crypto.Programs.Cofactor
import Limbsmith.Proof.Crypto.Program.Fields
import Limbsmith.Proof.Shipped.Weierstrass
import Limbsmith.Theory.Curves.Group
import Limbsmith.Theory.Residue
/-! Multiplication by a constant meets its contract. An exception of the sum's formula shows that the point has a small order. -/
namespace Limbsmith.Crypto.Program.Cofactor
open Lean.Grind Shipped Curve Formula.Family
attribute [local instance] Ring.intCast

section
variable {K : Type} [Field K] [DecidableEq K] {E : Curve K} {P : Point K} {n r : Nat} {X Y Z X1 Y1 Z1 : K} {f : Formula.Family}

/-- `IsProduct`, once doublings have multiplied `n·P` by `r`. -/
private def IsRaised (E : Curve K) (P : Point K) (n r : Nat) (X Y Z : K) : Prop :=
  (E.multiple (E.multiple P n) r).IsJacobian X Y Z ∨ Z = 0 ∧ ∃ k, 0 < k ∧ k ≤ n ∧ E.multiple P k = .infinity

private theorem isRaised_one : IsRaised E P n 1 X Y Z ↔ IsProduct E P n X Y Z := by rw [IsRaised, multiple_one, IsProduct]

variable (L : Laws E) (on : E.Contains P)
include L on

private theorem IsRaised.double {i : Nat} (doubles : E.Doubles f [] Point.IsJacobian) (h : IsRaised E P n (2 ^ i) X Y Z) :
    ∃ X3 Y3 Z3, f.Yields [] [X, Y, Z] [X3, Y3, Z3] ∧ IsRaised E P n (2 ^ (i + 1)) X3 Y3 Z3 := by
  obtain h | ⟨zero, order⟩ := h
  · have start := L.contains_multiple on n
    have ⟨X3, Y3, Z3, yields, sum⟩ := doubles _ X Y Z (L.contains_multiple start _) h
    exact ⟨X3, Y3, Z3, yields, .inl (L.multiple_two_pow start i ▸ sum)⟩
  · have ⟨X3, Y3, Z3, yields, sum⟩ := doubles .infinity X Y Z trivial zero
    exact ⟨X3, Y3, Z3, yields, .inr ⟨sum, order⟩⟩

/-- Adding the point ends a round. -/
private theorem IsRaised.add (adds : E.AddsJacobian f [] .full) (base : P.IsJacobian X1 Y1 Z1) (large : 2 ≤ r * n)
    (h : IsRaised E P n r X Y Z) :
    ∃ X3 Y3 Z3, f.Yields [] [X, Y, Z, X1, Y1, Z1] [X3, Y3, Z3] ∧ IsRaised E P (r * n + 1) 1 X3 Y3 Z3 := by
  simp only [isRaised_one]
  obtain h | ⟨zero, k, positive, small, order⟩ := h
  · have ⟨X3, Y3, Z3, yields, sum⟩ := adds _ P X Y Z X1 Y1 Z1 _ (L.contains_multiple (L.contains_multiple on n) r) on h base rfl
    refine ⟨X3, Y3, Z3, yields, ?_⟩
    split at sum
    next infinite =>
      rw [L.multiple_multiple on] at infinite
      exact .inr ⟨sum, infinite.elim (fun h => ⟨r * n, by omega, by omega, h⟩) fun h =>
        ⟨1, by omega, by omega, multiple_one.trans h⟩⟩
    split at sum
    next same =>
      obtain ⟨m, total⟩ : ∃ m, r * n = m + 1 := ⟨r * n - 1, by omega⟩
      rw [L.multiple_multiple on, total] at same
      have cancelled := L.assoc (L.contains_multiple on m) on on.neg
      rw [show E.add (E.multiple P m) P = P from same, add_neg, add_infinity] at cancelled
      exact .inr ⟨sum.2.2, m, by omega, by omega, cancelled.symm⟩
    exact .inl (by rwa [← L.round on, multiple_one])
  · have ⟨X3, Y3, Z3, yields, sum⟩ := adds .infinity P X Y Z X1 Y1 Z1 _ trivial on zero base rfl
    rw [if_pos (.inl rfl)] at sum
    have := Nat.le_mul_of_pos_left n (Nat.pos_of_mul_pos_right (show 0 < r * n by omega))
    exact ⟨X3, Y3, Z3, yields, .inr ⟨sum, k, positive, by omega, order⟩⟩

end

variable {F : Layout} {n r : Nat} {x y z x1 y1 z1 x3 y3 z3 : List Int}

/-- What a formula's call has written is what the formula yields. -/
private theorem written {K : Type} [Field K] {f : Formula.Family} {operands : List Int} {R : K → K → K → Prop}
    (ring : IsIntegersModulo K F.prime) (holds : HoldEach F [x3, y3, z3] ((f []).results operands).flatten)
    (yields : ∃ X Y Z, f.Yields [] (operands.map Int.cast) [X, Y, Z] ∧ R X Y Z) : R (F.value x3) (F.value y3) (F.value z3) := by
  obtain ⟨X, Y, Z, yields, good⟩ := yields
  have results := yields [] operands rfl rfl
  have values := congrArg (List.map (Int.cast (R := K))) holds.values.2
  have reduced : (Int.cast (R := K)) ∘ (· % (F.prime : Int)) = Int.cast := funext fun _ => ring.cast_eq.2 (Int.emod_emod ..)
  simp only [List.map_nil, List.filter_nil, List.append_nil] at results
  rw [List.map_map (f := (· % (F.prime : Int))), reduced, results] at values
  simp only [List.map_cons, List.map_nil, List.cons.injEq, and_true] at values
  rwa [values.1, values.2.1, values.2.2]

/-- `Scales`, within a round. -/
private def Raises (F : Layout) (n r : Nat) (x y z x1 y1 z1 : List Int) : Prop :=
  F.Valid x ∧ F.Valid y ∧ F.Valid z ∧
    ∀ (K : Type) [Field K] [DecidableEq K] (b : K) (P : Point K), IsIntegersModulo K F.prime → Laws (weierstrass 0 b) →
      (weierstrass 0 b).Contains P → P.IsJacobian (F.value x1) (F.value y1) (F.value z1) →
        IsRaised (weierstrass 0 b) P n r (F.value x) (F.value y) (F.value z)

private theorem Raises.scales (odd : 2 < F.prime) (h : Raises F n 1 x y z x1 y1 z1) : Scales F n x y z x1 y1 z1 :=
  ⟨h.1, h.2.1, h.2.2.1, fun K _ _ b P ring assoc on base =>
    isRaised_one.1 (h.2.2.2 K b P ring ⟨ring.ofNat_ne_zero 2 (by decide) odd, Field.zero_ne_one.symm, assoc⟩ on base)⟩

private theorem Raises.double {i : Nat} (h : Raises F n (2 ^ i) x y z x1 y1 z1)
    (holds : HoldEach F [x3, y3, z3] ((jacobianDoubleA0.bind []).results [F.value x, F.value y, F.value z]).flatten) :
    Raises F n (2 ^ (i + 1)) x3 y3 z3 x1 y1 z1 :=
  ⟨holds.values.1 _ (by simp), holds.values.1 _ (by simp), holds.values.1 _ (by simp), fun K _ _ b P ring L on base =>
    written (f := jacobianDoubleA0.bind) ring holds <| (h.2.2.2 K b P ring L on base).double L on
      (jacobianDoubleA0_correct L.two)⟩

private theorem Raises.add (large : 2 ≤ r * n) (h : Raises F n r x y z x1 y1 z1)
    (holds : HoldEach F [x3, y3, z3]
      ((jacobianAdd.bind []).results [F.value x, F.value y, F.value z, F.value x1, F.value y1, F.value z1]).flatten) :
    Raises F (r * n + 1) 1 x3 y3 z3 x1 y1 z1 :=
  ⟨holds.values.1 _ (by simp), holds.values.1 _ (by simp), holds.values.1 _ (by simp), fun K _ _ b P ring L on base =>
    written (f := jacobianAdd.bind) ring holds <| (h.2.2.2 K b P ring L on base).add L on (jacobianAdd_correct L.two) base large⟩

/-- The results are `r` times `n` times the operand, which is unchanged. -/
private def Has (F : Layout) (x1 y1 z1 : List Int) (n r : Nat) (s : Store) : Prop :=
  Raises F n r (s "x" 0) (s "y" 0) (s "z" 0) x1 y1 z1 ∧ s "x1" 0 = x1 ∧ s "y1" 0 = y1 ∧ s "z1" 0 = z1

private theorem rounds_run {P : Program (Callee Goal)} {c : Names} (valid : F.Valid x1 ∧ F.Valid y1 ∧ F.Valid z1) :
    ∀ (gaps : Plan) {n : Nat} {v : Names} {s : Store}, (∀ gap ∈ gaps, 0 < gap) → 0 < n → Has F x1 y1 z1 n 1 s →
      Runs P [] c (rounds F gaps) (fun _ => Has F x1 y1 z1 (reached n gaps) 1) v s
  | [], _, _, _, _, _, has => .done has
  | gap :: gaps, n, _, _, spaced, positive, has => by
    have ⟨first, others⟩ := List.forall_mem_cons.1 spaced
    refine .up gap (fun i _ => Has F x1 y1 z1 n (2 ^ i)) has (fun i _ _ s ⟨scales, kept⟩ => ?_) fun _ s ⟨scales, kept⟩ => ?_
    · refine .formula ?_ fun t _ results => .done ?_
      · formula_simp
        exact ⟨scales.1, scales.2.1, scales.2.2.1⟩
      · formula_simp [Has] at results ⊢
        exact ⟨scales.double results, kept⟩
    · have large : 2 * 1 ≤ 2 ^ gap * n := Nat.mul_le_mul (Nat.pow_le_pow_right Nat.two_pos first) positive
      refine .formula ?_ fun t _ results => rounds_run valid gaps others (Nat.succ_pos _) ?_
      · formula_simp [kept.1, kept.2.1, kept.2.2]
        exact ⟨scales.1, scales.2.1, scales.2.2.1, valid⟩
      · formula_simp [Has, kept.1, kept.2.1, kept.2.2] at results ⊢
        exact scales.add large results

theorem build_correct {goal : Goal} {plan : Plan} {P : Program (Callee Goal)} (built : build goal plan = .ok P) :
    P.Correct (interface goal) := by
  unfold build at built
  split at built <;> cases built
  next checked =>
  obtain ⟨odd, spaced, total⟩ := checked
  refine .plain rfl (by simp [Callable.interface, Goal.contract, program, Place.extent, Public.value]) rfl fun s _ valid => ?_
  program_simp [Callable.interface, Goal.contract, program, Decl.whole] at valid
  refine .copy fun _ _ hx => .copy fun _ _ hy => .copy fun _ _ hz => ?_
  program_simp at hx hy hz
  refine (rounds_run valid plan spaced Nat.one_pos ?_).mono fun _ t _ has => ?_
  · program_simp [Has, hx, hy, hz]
    exact ⟨valid.1, valid.2.1, valid.2.2, fun _ _ _ _ _ _ _ _ base => .inl (by rwa [multiple_one, multiple_one])⟩
  · program_simp [Callable.interface, Goal.contract, program, Decl.whole]
    exact total ▸ has.1.scales odd

end Limbsmith.Crypto.Program.Cofactor
