import Limbsmith.Proof.Crypto.Programs.Ladder.Numbers
import Limbsmith.Proof.Crypto.Programs.Ladder.Rounds
/-! The program of X25519 and X448 computes the function of RFC 7748. -/
namespace Limbsmith.Crypto.Program.Ladder
open Rfc7748
variable {F : Layout} {name : Name} {x : List Int}

private theorem single_limbs (length : x.length = F.limbs.length) : (single F).limbs x 0 = x := by
  refine List.ext_getElem (by simp [Lanes.limbs, Formula.Arrangement.limbs, Formula.Arrangement.cells, length])
    fun j _ below => ?_
  simp [Lanes.limbs, Formula.Arrangement.limbs, Formula.Arrangement.cells, List.getElem?_eq_getElem below]

private theorem single_valid (length : x.length = F.limbs.length) : (single F).Valid x ↔ F.Valid x := by
  simp only [Lanes.Valid, Nat.lt_one_iff, forall_eq, single_limbs length]

private theorem single_value (length : x.length = F.limbs.length) : (single F).value x 0 = F.value x :=
  congrArg F.value (single_limbs length)

private theorem lengths {t : Store} (holds : (function name F).Holds [] t) : ((t "x1" 0).length = F.limbs.length ∧
    (t "x2" 0).length = F.limbs.length ∧ (t "z2" 0).length = F.limbs.length ∧ (t "x3" 0).length = F.limbs.length ∧
    (t "z3" 0).length = F.limbs.length) ∧ Storable 1 name.curve.byteCount (t "out" 0) := by
  have fits := fun d mem => holds.fits d mem 0
  simp only [arrays, function, List.cons_append, List.nil_append, List.forall_mem_cons] at fits
  obtain ⟨out, -, -, -, -, x1, x2, z2, x3, z3, -⟩ := fits
  exact ⟨⟨x1.1, x2.1, z2.1, x3.1, z3.1⟩, out⟩

/-- `program_simp`, which also opens the callees' contracts. `dsimp` is the faster at that. -/
local macro "call_simp" location:(Lean.Parser.Tactic.location)? : tactic => `(tactic|
  dsimp only [Callable.interface, Usage.contract, Function.contract] $[$location]? <;> program_simp $[$location]?)

theorem function_correct (same : F.prime = name.curve.p) : (function name F).Correct (interface (Goal.function name F)) := by
  have large : 2 < F.prime := by rw [same]; cases name <;> decide +kernel
  show Program.Correct _ { contract := fun _ => functionContract name.curve }
  refine Correct.plain rfl (by simp [functionContract, function, Place.extent, Public.value]) rfl fun s _ prime => ?_
  replace prime : IsPrime F.prime := same ▸ prime
  have lengths := @lengths F name
  generalize whole : function name F = P at lengths ⊢
  rw [show P.params = _ from congrArg (·.params) whole.symm, show P.body = _ from congrArg (·.body) whole.symm]
  clear whole
  dsimp only [function]
  refine .comment <| .call trivial fun t2 _ _ changes => .call trivial fun t3 _ _ masked =>
    .call trivial fun t4 _ h4 x1 => .comment <| .call trivial fun t5 _ h5 x2 => .call trivial fun t6 _ h6 z2 =>
    .copy fun t7 _ x3 => .call trivial fun t8 _ h8 z3 => ?_
  program_simp [Callable.interface, Task.job, Words.Task.job, Job.contract, Decl.whole] at changes masked x3
  call_simp at x1 x2 z2 z3
  have l1 := (lengths h4).1.1; have l2 := (lengths h5).1.2.1; have l3 := (lengths h6).1.2.2.1; have l4 := (lengths h8).1.2.2.2.2
  refine .call ?_ fun t9 _ h9 rounds => .comment ?_
  · program_simp [Callable.interface, roundsContract, Decl.whole, x3, single_valid l1, single_valid l2, single_valid l3,
      single_valid l4]
    exact ⟨⟨x2.1, z2.1, x1.1.1, z3.1⟩, x1.1.1, fun t _ => by rw [changes (t + 1) (by omega), Words.change]; omega⟩
  have ⟨⟨_, m2, m3, _⟩, _⟩ := lengths h9
  program_simp [Callable.interface, roundsContract, Decl.whole, x3, single_valid m2, single_valid m3] at rounds
  refine .call (by call_simp; exact rounds.1.2.1) fun t10 _ _ inverse => ?_
  call_simp at inverse
  refine .call (by call_simp; exact ⟨rounds.1.1, inverse.1⟩) fun t11 _ _ product => ?_
  call_simp at product
  refine .call (by call_simp; exact product.1) fun t12 _ h12 encoded => .done ?_
  call_simp at encoded
  program_simp [functionContract, Decl.whole, ByteOrder.decode] at encoded x1 ⊢
  intro k u scalar point
  have hu : F.value (t4 "x1" 0) = name.curve.decodeU u := by
    rw [x1.1.2, masked, point, littleEndian_lowBits, Rfc7748.Curve.decodeU, same]; rfl
  have one : (1 : Int) % F.prime = 1 := Int.emod_eq_of_lt (by omega) (by omega)
  have final := rounds.2 0 Nat.one_pos _ (hasScalar (by cases name <;> decide) (scalar ▸ changes)) (by
    simp only [Lanes.state, Rfc7748.Curve.after, single_value l1, single_value l2, single_value l3, single_value l4, x2.2, z2.2,
      z3.2, one, Int.zero_emod])
  rw [single_value l1, hu, decodeScalar_even] at final
  have ⟨length, cells⟩ := (lengths h12).2
  refine (eq_toLittleEndian cells).2.trans ?_
  rw [length, encoded, product.2, inverse_eq prime large inverse, Rfc7748.Curve.function, Rfc7748.Curve.ladder, ← final, same]
  simp only [Lanes.state, cswap, Bool.false_eq_true, ↓reduceIte, single_value m2, single_value m3]

theorem build_correct {goal : Goal} {plan : Plan} {P : Program (Callee Goal)} (built : build goal plan = .ok P) :
    P.Correct (interface goal) := by
  cases goal <;> simp only [build] at built <;> split at built <;> cases built
  next suits => exact rounds_correct suits.1 suits.2
  next same => exact function_correct same

end Limbsmith.Crypto.Program.Ladder
