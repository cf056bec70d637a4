import Limbsmith.Check.Crypto.Programs.Cofactor
import Limbsmith.Proof.Crypto.Program.Fields
import Limbsmith.Proof.Shipped.Weierstrass
import Limbsmith.Theory.Residue
/-! Multiplication by a constant meets its contract. An exception of the sum's formula shows that the point has a small order. -/
namespace Limbsmith.Crypto.Program.Cofactor
open Lean.Grind Shipped Curve Formula.Family
attribute [local instance] Ring.intCast

section
variable {K : Type} [Field K] [DecidableEq K] {E : Curve K} {P : Point K} {n : Nat} {X Y Z X1 Y1 Z1 : K} {f : Formula.Family}

private theorem plus_infinity : E.add P .infinity = P := by cases P <;> rfl

private theorem multiple_one : E.multiple P 1 = P := by cases P <;> rfl

private theorem plus_neg : E.add P P.neg = .infinity := by
  cases P
  · rfl
  · exact if_pos ⟨rfl, (AddCommGroup.neg_neg _).symm⟩

variable (two : (2 : K) ≠ 0) (unit : E.B ≠ 0) (assoc : IsAssociative E) (on : E.Contains P)
include two unit on

private theorem on_multiple : ∀ k, E.Contains (E.multiple P k)
  | 0 => trivial
  | k + 1 => (on_multiple k).add two unit on

include assoc

private theorem multiple_add (j : Nat) : ∀ k, E.multiple P (j + k) = E.add (E.multiple P j) (E.multiple P k)
  | 0 => plus_infinity.symm
  | k + 1 => by
    rw [← Nat.add_assoc, multiple, multiple, multiple_add j k]
    exact assoc (on_multiple two unit on j) (on_multiple two unit on k) on

private theorem IsProduct.double (doubles : E.Doubles f [] Point.IsJacobian) (h : IsProduct E P n X Y Z) :
    ∃ X3 Y3 Z3, f.Yields [] [X, Y, Z] [X3, Y3, Z3] ∧ IsProduct E P (n + n) X3 Y3 Z3 := by
  obtain h | ⟨zero, k, positive, small, order⟩ := h
  · have ⟨X3, Y3, Z3, yields, sum⟩ := doubles _ X Y Z (on_multiple two unit on n) h
    exact ⟨X3, Y3, Z3, yields, .inl (multiple_add two unit assoc on n n ▸ sum)⟩
  · have ⟨X3, Y3, Z3, yields, sum⟩ := doubles .infinity X Y Z trivial zero
    exact ⟨X3, Y3, Z3, yields, .inr ⟨sum, k, positive, by omega, order⟩⟩

private theorem IsProduct.add (adds : E.AddsJacobian f [] .full) (base : P.IsJacobian X1 Y1 Z1) (large : 2 ≤ n)
    (h : IsProduct E P n X Y Z) : ∃ X3 Y3 Z3, f.Yields [] [X, Y, Z, X1, Y1, Z1] [X3, Y3, Z3] ∧ IsProduct E P (n + 1) X3 Y3 Z3 := by
  obtain h | ⟨zero, k, positive, small, order⟩ := h
  · have ⟨X3, Y3, Z3, yields, sum⟩ := adds _ P X Y Z X1 Y1 Z1 _ (on_multiple two unit on n) on h base rfl
    refine ⟨X3, Y3, Z3, yields, ?_⟩
    split at sum
    next infinite =>
      exact .inr ⟨sum, infinite.elim (fun h => ⟨n, by omega, by omega, h⟩) fun h => ⟨1, by omega, by omega, multiple_one.trans h⟩⟩
    split at sum
    next same =>
      obtain ⟨m, rfl⟩ : ∃ m, n = m + 1 := ⟨n - 1, by omega⟩
      have cancelled := assoc (on_multiple two unit on m) on on.neg
      rw [show E.add (E.multiple P m) P = P from same, plus_neg, plus_infinity] at cancelled
      exact .inr ⟨sum.2.2, m, by omega, by omega, cancelled.symm⟩
    exact .inl sum
  · have ⟨X3, Y3, Z3, yields, sum⟩ := adds .infinity P X Y Z X1 Y1 Z1 _ trivial on zero base rfl
    rw [if_pos (.inl rfl)] at sum
    exact ⟨X3, Y3, Z3, yields, .inr ⟨sum, k, positive, by omega, order⟩⟩

end

variable {F : Layout} {n : Nat} {x y z x1 y1 z1 x3 y3 z3 : List Int}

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

private theorem Scales.double (odd : 2 < F.prime) (h : Scales F n x y z x1 y1 z1)
    (holds : HoldEach F [x3, y3, z3] ((jacobianDoubleA0.bind []).results [F.value x, F.value y, F.value z]).flatten) :
    Scales F (n + n) x3 y3 z3 x1 y1 z1 :=
  ⟨holds.values.1 _ (by simp), holds.values.1 _ (by simp), holds.values.1 _ (by simp), fun K _ _ b P ring assoc on base =>
    have two := ring.ofNat_ne_zero 2 (by decide) odd
    written (f := jacobianDoubleA0.bind) ring holds <|
      (h.2.2.2 K b P ring assoc on base).double two Field.zero_ne_one.symm assoc on (jacobianDoubleA0_correct two)⟩

private theorem Scales.add (odd : 2 < F.prime) (large : 2 ≤ n) (h : Scales F n x y z x1 y1 z1)
    (holds : HoldEach F [x3, y3, z3]
      ((jacobianAdd.bind []).results [F.value x, F.value y, F.value z, F.value x1, F.value y1, F.value z1]).flatten) :
    Scales F (n + 1) x3 y3 z3 x1 y1 z1 :=
  ⟨holds.values.1 _ (by simp), holds.values.1 _ (by simp), holds.values.1 _ (by simp), fun K _ _ b P ring assoc on base =>
    have two := ring.ofNat_ne_zero 2 (by decide) odd
    written (f := jacobianAdd.bind) ring holds <|
      (h.2.2.2 K b P ring assoc on base).add two Field.zero_ne_one.symm assoc on (jacobianAdd_correct two) base large⟩

/-- The results are `n` times the operand, which is unchanged. -/
private def Has (F : Layout) (x1 y1 z1 : List Int) (n : Nat) (s : Store) : Prop :=
  Scales F n (s "x" 0) (s "y" 0) (s "z" 0) x1 y1 z1 ∧ s "x1" 0 = x1 ∧ s "y1" 0 = y1 ∧ s "z1" 0 = z1

private theorem rounds_run {P : Program (Callee Goal)} {c : Names} (odd : 2 < F.prime) (valid : F.Valid x1 ∧ F.Valid y1 ∧ F.Valid z1) :
    ∀ (gaps : Plan) {n : Nat} {v : Names} {s : Store}, (∀ gap ∈ gaps, 0 < gap) → 0 < n → Has F x1 y1 z1 n s →
      Runs P [] c (rounds F gaps) (fun _ => Has F x1 y1 z1 (reached n gaps)) v s
  | [], _, _, _, _, _, has => .done has
  | gap :: gaps, n, _, _, spaced, positive, has => by
    have ⟨first, others⟩ := List.forall_mem_cons.1 spaced
    refine .up gap (fun i _ => Has F x1 y1 z1 (2 ^ i * n)) (by simpa using has) (fun i _ _ s ⟨scales, kept⟩ => ?_) fun _ s ⟨scales, kept⟩ => ?_
    · refine .formula ?_ fun t _ results => .done ?_
      · formula_simp
        exact ⟨scales.1, scales.2.1, scales.2.2.1⟩
      · formula_simp [Has] at results ⊢
        rw [Nat.pow_succ, Nat.mul_two, Nat.add_mul]
        exact ⟨scales.double odd results, kept⟩
    · have large : 2 * 1 ≤ 2 ^ gap * n := Nat.mul_le_mul (Nat.pow_le_pow_right Nat.two_pos first) positive
      refine .formula ?_ fun t _ results => rounds_run odd valid gaps others (Nat.succ_pos _) ?_
      · formula_simp [kept.1, kept.2.1, kept.2.2]
        exact ⟨scales.1, scales.2.1, scales.2.2.1, valid⟩
      · formula_simp [Has, kept.1, kept.2.1, kept.2.2] at results ⊢
        exact scales.add odd large results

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
  refine (rounds_run odd valid plan spaced Nat.one_pos ?_).mono fun _ t _ has => ?_
  · program_simp [Has, hx, hy, hz]
    exact ⟨valid.1, valid.2.1, valid.2.2, fun _ _ _ _ _ _ _ _ base => .inl (by rwa [multiple_one])⟩
  · program_simp [Callable.interface, Goal.contract, program, Decl.whole]
    exact total ▸ has.1

end Limbsmith.Crypto.Program.Cofactor
