import Limbsmith.Check.Crypto.Program.Static
/-! What the static check finds holds in every scope. -/
namespace Limbsmith.Crypto.Program
variable {σ : Scope} {e : Public} {p : Place} {I : Interface} {args : List Arg} {result : Option Place}

theorem Public.of_isLiteral (h : e.isLiteral) : ∃ n, e = .lit n := by
  cases e <;> first | contradiction | exact ⟨_, rfl⟩

theorem Place.extent_of_isSized (h : p.isSized) : p.extent σ = p.extent noScope := by
  have ⟨count, size⟩ := Bool.and_eq_true_iff.1 h
  obtain ⟨_, count⟩ := Public.of_isLiteral count
  obtain ⟨_, size⟩ := Public.of_isLiteral size
  simp only [extent, count, size, Public.value]

private theorem Place.of_isFixed (h : p.isFixed) : ∃ i n l, p.index = .lit i ∧ p.count = .lit n ∧ p.array.length = .lit l := by
  simp only [isFixed, Bool.and_eq_true] at h
  have ⟨_, a⟩ := Public.of_isLiteral h.1.1
  have ⟨_, b⟩ := Public.of_isLiteral h.1.2
  have ⟨_, c⟩ := Public.of_isLiteral h.2
  exact ⟨_, _, _, a, b, c⟩

theorem Invocation.mem_places {arg : Arg} (mem : arg ∈ args) (h : p ∈ arg.places) : p ∈ places ⟨σ, I, args, result⟩ :=
  List.mem_append_left _ (List.mem_flatMap.2 ⟨_, mem, h⟩)

private theorem Arg.places_of_written {arg : Arg} (h : p ∈ arg.written) : p ∈ arg.places := by
  cases arg <;> first | exact h | cases h

private theorem Arg.places_of_inputs {arg : Arg} (h : p ∈ arg.inputs) : p ∈ arg.places := by
  cases arg <;> first | exact h | cases h

theorem Invocation.matches_of_isSized (sized : isSized ⟨σ, I, args, result⟩) (h : Matches ⟨noScope, I, args, result⟩) :
    Matches ⟨σ, I, args, result⟩ := by
  simp only [isSized, Bool.and_eq_true, List.all_eq_true] at sized
  have same : contract ⟨σ, I, args, result⟩ = contract ⟨noScope, I, args, result⟩ :=
    congrArg I.contract <| List.map_congr_left fun e mem => by obtain ⟨_, rfl⟩ := Public.of_isLiteral (sized.1 e mem); rfl
  rw [Matches, same]
  refine ⟨h.1, fun ⟨arg, param⟩ mem => ?_, fun p mem => ?_⟩
  · have extent (p) (h : p ∈ arg.places) := Place.extent_of_isSized (σ := σ) (sized.2 p (mem_places (List.of_mem_zip mem).1 h))
    have := h.2.1 _ mem
    cases arg <;> first | exact this | simpa only [Arg.Matches, extent _ (List.mem_singleton_self _)] using this
  · exact Place.extent_of_isSized (sized.2 p (List.mem_append_right _ (Option.mem_toList.2 mem))) ▸ h.2.2 p mem

theorem Invocation.placed_of_isFixed {J : Interface} (fixed : isFixed ⟨σ, I, args, result⟩) (h : Placed ⟨noScope, J, args, result⟩)
    (shares : J.shares = I.shares) : Placed ⟨σ, I, args, result⟩ := by
  simp only [isFixed, Bool.and_eq_true, List.all_eq_true] at fixed
  have values (p) (mem : p ∈ places ⟨σ, I, args, result⟩) :
      p.index.value σ = p.index.value noScope ∧ p.count.value σ = p.count.value noScope := by
    obtain ⟨_, _, _, a, b, _⟩ := Place.of_isFixed (fixed.2 p mem)
    simp only [a, b, Public.value, and_self]
  have written (p) (mem : p ∈ written ⟨σ, I, args, result⟩) : p ∈ places ⟨σ, I, args, result⟩ :=
    (List.mem_append.1 mem).elim (fun mem => have ⟨_, a, b⟩ := List.mem_flatMap.1 mem; mem_places a (Arg.places_of_written b))
      (List.mem_append_right _)
  refine ⟨fun p mem => ?_, fun e mem => ?_, h.2.2.1.imp_of_mem fun {p q} hp hq apart => ?_, fun w hw p hp r hr q hq => ?_⟩
  · obtain ⟨_, _, _, a, b, c⟩ := Place.of_isFixed (fixed.2 p mem)
    simpa only [Place.InBounds, a, b, c, Public.value, Public.Safe] using h.1 p mem
  · obtain ⟨_, rfl⟩ := Public.of_isLiteral (fixed.1 e mem); trivial
  · simpa only [Place.Apart, values p (written p hp), values q (written q hq)] using apart
  · simpa only [Place.Apart, shares, values p (mem_places (List.fst_mem_of_mem_zipIdx hw) (Arg.places_of_written hp)),
      values q (mem_places (List.fst_mem_of_mem_zipIdx hr) (Arg.places_of_inputs hq))] using h.2.2.2 w hw p hp r hr q hq

theorem Public.rises_sound {given limits : List Nat} (within : ∀ k, given.getD k 0 ≤ limits.getD k 0) (rises : e.rises)
    (safe : e.Safe { given := limits }) : e.Safe { given } ∧ e.value { given } ≤ e.value { given := limits } := by
  fun_induction Public.rises e
  case case1 => exact ⟨trivial, Nat.le_refl _⟩
  case case2 => exact ⟨trivial, within _⟩
  case case3 a b left right | case4 a b left right | case5 a b left right =>
    have ⟨safeA, leA⟩ := left (Bool.and_eq_true_iff.1 rises).1 safe.1
    have ⟨safeB, leB⟩ := right (Bool.and_eq_true_iff.1 rises).2 safe.2.1
    have := Nat.mul_le_mul leA leB
    have := safe.2.2
    simp only [Safe, value, Op.Safe, Op.apply, safeA, safeB, true_and] at this ⊢
    omega
  case case6 left => exact have ⟨safeA, le⟩ := left rises safe.1; ⟨⟨safeA, trivial, trivial⟩, Nat.sub_le_sub_right le _⟩
  case case7 left => exact have ⟨safeA, le⟩ := left rises safe.1; ⟨⟨safeA, trivial, safe.2.2⟩, Nat.div_le_div_right le⟩
  case case8 => contradiction

end Limbsmith.Crypto.Program
