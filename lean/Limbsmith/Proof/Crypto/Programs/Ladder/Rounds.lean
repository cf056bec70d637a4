import Limbsmith.Check.Crypto.Programs.Ladder
import Limbsmith.Proof.Crypto.Program.Rules
import Limbsmith.Proof.Shipped.Source
/-! Each call of the ladder's step is a round of RFC 7748, in every lane. -/
namespace Limbsmith.Crypto.Program.Ladder
open Shipped Rfc7748
variable {C : Rfc7748.Curve} {L : Lanes} {cond r : Int} {x1 x2 z2 x3 z3 a b c d : List Int}

private theorem step_yields {R : Type} [Lean.Grind.CommRing R] (swap : Bool) (a24 x1 x2 z2 x3 z3 : R) :
    let X2 := if swap then x3 else x2; let Z2 := if swap then z3 else z2
    let X3 := if swap then x2 else x3; let Z3 := if swap then z2 else z3
    Formula.Family.Yields ladderStep.bind [a24] [if swap then 1 else 0, x1, x2, z2, x3, z3]
      [(X2 + Z2) ^ 2 * (X2 - Z2) ^ 2,
        ((X2 + Z2) ^ 2 - (X2 - Z2) ^ 2) * ((X2 + Z2) ^ 2 + a24 * ((X2 + Z2) ^ 2 - (X2 - Z2) ^ 2)),
        ((X3 - Z3) * (X2 + Z2) + (X3 + Z3) * (X2 - Z2)) ^ 2, x1 * ((X3 - Z3) * (X2 + Z2) - (X3 + Z3) * (X2 - Z2)) ^ 2] := by
  cases swap <;> simp only [Bool.false_eq_true, ↓reduceIte] <;> by_lines [ladderStep]

private theorem step_outputs : ∃ i j k l, (step C).outputs = [[i], [j], [k], [l]] := ⟨_, _, _, _, rfl⟩

private theorem step_sources : (step C).sources =
    [.condition 4, .element ⟨5, 1, 0⟩, .element ⟨6, 1, 0⟩, .element ⟨7, 1, 0⟩, .element ⟨8, 1, 0⟩, .element ⟨9, 1, 0⟩] := rfl

private theorem step_round {i j k l : Nat} (outputs : (step C).outputs = [[i], [j], [k], [l]]) (x1 : Int) (s : Rfc7748.State)
    (bit : Bool) :
    let result (i : Nat) := ((step C).run [((s.swap ^^ bit).toNat : Nat), x1, s.x2, s.z2, s.x3, s.z3]).getD i 0 % C.p
    ⟨result i, result j, result k, result l, bit⟩ = C.round x1 s bit := by
  have h := step_yields (s.swap ^^ bit) C.a24 x1 s.x2 s.z2 s.x3 s.z3 [(C.a24, true)]
    [((s.swap ^^ bit).toNat : Nat), x1, s.x2, s.z2, s.x3, s.z3] rfl (by cases s.swap ^^ bit <;> rfl)
  change (((step C).results [_, _, _, _, _, _]).flatten.map fun x : Int => x) = _ at h
  simp only [Formula.results, outputs, List.map_cons, List.map_nil, List.flatten_cons, List.flatten_nil, List.cons_append,
    List.nil_append, List.cons.injEq, and_true] at h
  simp only [h, Rfc7748.Curve.round, cswap]
  cases s.swap ^^ bit <;> rfl

private theorem step_pre (small : 0 ≤ cond ∧ cond < (2 ^ L.count : Nat)) (base : L.Valid x1)
    (valid : L.Valid x2 ∧ L.Valid z2 ∧ L.Valid x3 ∧ L.Valid z3) :
    ((step C).contract L.storage).pre (valuesOf [[], [], [], [], [cond], x1, x2, z2, x3, z3]) := by
  simp only [Formula.contract, step_sources, List.forall_mem_cons]
  exact ⟨small, base, valid.1, valid.2.1, valid.2.2.1, valid.2.2.2, nofun⟩

private theorem step_post (prime : L.layout.prime = C.p) (post : ((step C).contract L.storage).post
    (valuesOf [[], [], [], [], [cond], x1, x2, z2, x3, z3]) (valuesOf [a, b, c, d, [], [], [], [], [], []]) r) :
    (L.Valid a ∧ L.Valid b ∧ L.Valid c ∧ L.Valid d) ∧ ∀ lane < L.count, ∀ swap bit : Bool,
      cond / (2 ^ lane : Nat) % 2 = (swap ^^ bit).toNat →
      L.state a b c d lane bit = C.round (L.value x1 lane) (L.state x2 z2 x3 z3 lane swap) bit := by
  have ⟨i, j, k, l, outputs⟩ := @step_outputs C
  have targets : (step C).targets = [(⟨0, 1, 0⟩, i), (⟨1, 1, 0⟩, j), (⟨2, 1, 0⟩, k), (⟨3, 1, 0⟩, l)] := by
    rw [Formula.targets, outputs]; rfl
  simp only [Formula.contract, step_sources, targets, List.forall_mem_cons, List.map_cons, List.map_nil] at post
  refine ⟨⟨fun l h => (post l h).1.1, fun l h => (post l h).2.1.1, fun l h => (post l h).2.2.1.1,
    fun l h => (post l h).2.2.2.1.1⟩, fun lane inside swap bit same => ?_⟩
  have ⟨⟨_, ha⟩, ⟨_, hb⟩, ⟨_, hc⟩, ⟨_, hd⟩, _⟩ := post lane inside
  rw [← step_round outputs]
  simp only [Lanes.state, ← same, ← prime, Rfc7748.State.mk.injEq, and_true]
  generalize (step C).run = run at ha hb hc hd ⊢
  exact ⟨ha, hb, hc, hd⟩

theorem rounds_correct {name : Name} (prime : L.layout.prime = name.curve.p) (few : L.count ≤ 32) :
    (rounds name.curve L).Correct (interface (Goal.rounds name L)) := by
  have short : name.curve.bits ≤ 448 := by cases name <;> decide
  show Program.Correct _ { contract := fun _ => roundsContract name.curve L }
  generalize name.curve = C at *
  refine Correct.plain rfl (by simp [roundsContract, rounds, Place.extent, Public.value]) rfl fun s holds pre => ?_
  have sizes (j) : (s "changes" j).length = 1 := (holds.fits (words "changes" (.lit (C.bits + 1)) .input)
    (by simp [arrays, rounds]) j).1
  clear holds
  generalize whole : rounds C L = P
  rw [show P.params = _ from congrArg (·.params) whole.symm] at ⊢
  rw [show P.body = _ from congrArg (·.body) whole.symm]
  program_simp [rounds, roundsContract, Decl.whole] at pre ⊢
  obtain ⟨valid, base, small⟩ := pre
  refine .down C.bits (fun i _ t => t "x1" = s "x1" ∧ t "changes" = s "changes" ∧
      (L.Valid (t "x2" 0) ∧ L.Valid (t "z2" 0) ∧ L.Valid (t "x3" 0) ∧ L.Valid (t "z3" 0)) ∧
      ∀ lane < L.count, ∀ k, HasScalar C.bits (cellsAt (s "changes") 0 (C.bits + 1)) lane k →
        L.state (s "x2" 0) (s "z2" 0) (s "x3" 0) (s "z3" 0) lane false = C.after k (L.value (s "x1" 0) lane) 0 →
        L.state (t "x2" 0) (t "z2" 0) (t "x3" 0) (t "z3" 0) lane (k.testBit i) = C.after k (L.value (s "x1" 0) lane) (C.bits - i))
    ⟨rfl, rfl, valid, fun lane _ k scalar start => by rw [Nat.testBit_lt_two_pow scalar.1, Nat.sub_self, start]⟩
    (fun i below v t ⟨point, changes, valid, inv⟩ => ?_) fun v t h => .done h.2.2
  have cell := entry_eq_getD (i := 0) (j := i + 1) (n := C.bits + 1) sizes (by omega)
  have small := small i below
  have word : (2 ^ L.count : Nat) ≤ 2 ^ 32 := Nat.pow_le_pow_right (by omega) few
  have low := Int.emod_eq_of_lt (b := 2 ^ 32) small.1 (by omega)
  rw [Nat.zero_add] at cell
  refine .call ?_ (fun u r _ post => .done ?_) (.inr ?placed) (.inl rfl)
  case placed =>
    simp only [Invocation.Placed, List.zipIdx_cons, List.zipIdx_nil, List.forall_mem_cons, Arg.written_eq, Arg.inputs_eq,
      List.not_mem_nil, false_implies, implies_true, true_and, and_true]
    program_safe [Callable.interface, Lanes.storage]
  · program_simp [Callable.interface, point, changes, cell, low]
    exact step_pre small base valid
  program_simp [Callable.interface, point, changes, cell, low] at post ⊢
  have ⟨valid, next⟩ := step_post prime post
  refine ⟨valid, fun lane inside k scalar start => ?_⟩
  rw [next lane inside _ _ (scalar.2 i below), inv lane inside k scalar start, show C.bits - i = C.bits - (i + 1) + 1 by omega,
    Rfc7748.Curve.after, show C.bits - 1 - (C.bits - (i + 1)) = i by omega]

end Limbsmith.Crypto.Program.Ladder
