import Limbsmith.Check.Routine
import Limbsmith.Proof.Divsteps.Batch
import Limbsmith.Proof.Routine
import Limbsmith.Theory.Divsteps.Bound
import Limbsmith.Theory.Divsteps.Inverse
/-! Inversion by division steps meets its contract.

After each batch `z`, `f` and `g` are exactly those of the run from `(1/2, p, a)`, and `d` and `e` track them. -/
namespace Limbsmith.Routine
open Divsteps
open Fiat (unsigned signed)
variable {F : Layout} {plan : InversionPlan} {a : Int} {i : Nat} {z f g d e : List Int}

/-- What `InversionPlan.check` establishes. -/
private structure Accepted (F : Layout) (plan : InversionPlan) : Prop where
  odd : F.prime % 2 = 1
  packs : ∀ k ∈ [plan.a, plan.b, plan.c], PackFits F.wordBits k k
  narrow : plan.steps < F.wordBits
  enough : 9437 * (F.prime.log2 + 1) + 1 ≤ 4096 * (plan.batches * plan.steps)
  few : 2 * (plan.batches * plan.steps) + 1 < 2 ^ F.wordBits
  scale : plan.scale = 2 ^ ((F.wordBits - plan.steps) * plan.batches) % F.prime

private theorem accepted_of_check (suitable : F.Suitable) (h : plan.check F = .ok ()) : Accepted F plan := by
  unfold InversionPlan.check at h
  repeat' split at h
  any_goals contradiction
  next packs enough few scale =>
  simp [suffice] at packs enough
  have narrow : plan.steps < F.wordBits := by unfold InversionPlan.steps; omega
  have wide : 32 ≤ F.wordBits ∧ F.wordBits ≤ 64 := by have := suitable.words; unfold Layout.wordBits; omega
  have := Nat.mul_le_mul (Nat.le_of_not_lt few) (show plan.steps ≤ 64 by omega)
  have := Nat.pow_le_pow_right Nat.two_pos wide.1
  exact ⟨suitable.odd, by simp [PackFits]; omega, narrow, by omega, by omega, by omega⟩

/-- The state after `i` batches. -/
private def after (F : Layout) (plan : InversionPlan) (a : Int) (i : Nat) : Divsteps.State :=
  steps (i * plan.steps) ⟨1, F.prime, a⟩

private abbrev words (F : Layout) (plan : InversionPlan) : Nat := F.wordsFor (F.prime.log2 + 2 + plan.steps)

private abbrev IsResidue (F : Layout) (x : List Int) : Prop :=
  0 ≤ unsigned F.wordBits x ∧ unsigned F.wordBits x < 2 * F.prime

/-- The variables after `i` batches. Each batch that is left will take its share of the factor. -/
private structure Invariant (F : Layout) (plan : InversionPlan) (a : Int) (i : Nat) (z f g d e : List Int) : Prop where
  hz : z.getD 0 0 = (after F plan a i).z F.wordBits
  hf : Encodes F.wordBits (words F plan) f (after F plan a i).f
  hg : Encodes F.wordBits (words F plan) g (after F plan a i).g
  hd : IsResidue F d
  he : IsResidue F e
  tracks : Tracks F.prime a (2 ^ ((F.wordBits - plan.steps) * (plan.batches - i))) (after F plan a i)
    (unsigned F.wordBits d) (unsigned F.wordBits e)

private theorem prime_lt (F : Layout) : (F.prime : Int) < 2 ^ (F.prime.log2 + 1) := by exact_mod_cast Nat.lt_log2_self

private theorem Accepted.room (ok : Accepted F plan) : F.prime.log2 + 1 + plan.steps + 1 ≤ F.wordBits * words F plan :=
  Nat.le_trans (by omega) (le_mul_wordsFor (Nat.zero_lt_of_lt ok.narrow) _)

private theorem Invariant.start (ok : Accepted F plan) (range : 0 ≤ a ∧ a < F.prime)
    (loaded : IsWords F.wordBits (words F plan) g) (value : unsigned F.wordBits g = a) :
    Invariant F plan a 0 (wordsOf F.wordBits (-1) 1) (wordsOf F.wordBits F.prime (words F plan)) g
      (wordsOf F.wordBits 0 F.residueWords) (wordsOf F.wordBits plan.scale F.residueWords) := by
  have positive := Nat.zero_lt_of_lt ok.narrow
  have room := ok.room
  have small := prime_lt F
  have residue {x : Int} (h : 0 ≤ x ∧ x < F.prime) : unsigned F.wordBits (wordsOf F.wordBits x F.residueWords) = x := by
    have := two_pow_le (Nat.le_of_succ_le (le_mul_wordsFor positive (F.prime.log2 + 2)))
    exact unsigned_wordsOf (by unfold Layout.residueWords; omega)
  have scale : plan.scale < F.prime := ok.scale ▸ Nat.mod_lt _ (by omega)
  have zero := @residue 0 (by omega)
  have first := @residue plan.scale (by omega)
  constructor <;> try simp only [after, Nat.zero_mul, steps]
  case hz => simp [wordsOf, State.z]
  case hf => exact encodes_wordsOf positive ⟨by omega, small⟩ (by omega)
  case hg => exact loaded.encodes positive value (Int.lt_trans range.2 small) (by omega)
  case hd | he => unfold IsResidue; omega
  case tracks => rw [zero, first, ok.scale]; simpa using tracks_start

private theorem Accepted.lasts (ok : Accepted F plan) (left : i < plan.batches) :
    (after F plan a i).Lasts F.wordBits plan.steps := by
  have few : ((2 * (plan.batches * plan.steps) + 1 : Nat) : Int) < 2 ^ F.wordBits := by exact_mod_cast ok.few
  have := Nat.succ_mul .. ▸ Nat.mul_le_mul_right plan.steps left
  have := ok.odd
  exact State.Lasts.steps ⟨rfl, by dsimp only; omega, by dsimp only; omega⟩

private theorem after_below (range : 0 ≤ a ∧ a < F.prime) : (after F plan a i).Below (F.prime.log2 + 1) := by
  have := @Nat.lt_log2_self F.prime
  exact State.Below.steps (by unfold State.Below; dsimp only; omega) _

private theorem after_succ : after F plan a (i + 1) = steps plan.steps (after F plan a i) := by
  rw [after, Nat.succ_mul, steps_add, after]

/-- What `updateResidues` promises for one row. -/
private abbrev Follows (F : Layout) (plan : InversionPlan) (s : Divsteps.State) (row : Nat) (d e : List Int) (x : Int) :
    Prop :=
  (F.prime : Int) ∣ (2 ^ F.wordBits : Nat) * x -
    rowTimes plan.steps (biasedMatrix plan.steps s) row (unsigned F.wordBits d) (unsigned F.wordBits e)

private theorem Invariant.tracks_next {d' e' : Int} (h : Invariant F plan a i z f g d e) (ok : Accepted F plan)
    (left : i < plan.batches)
    (nextD : Follows F plan (after F plan a i) 0 d e d') (nextE : Follows F plan (after F plan a i) 1 d e e') :
    Tracks F.prime a (2 ^ ((F.wordBits - plan.steps) * (plan.batches - (i + 1)))) (after F plan a (i + 1)) d' e' := by
  have tracks := h.tracks
  rw [show plan.batches - i = 1 + (plan.batches - (i + 1)) by omega, Nat.mul_add, Nat.mul_one, Int.pow_add] at tracks
  rw [after_succ]
  refine tracks.steps ok.odd (ok.lasts left).2.1 ?_ ?_ <;> rw [Nat.add_sub_cancel' (Nat.le_of_lt ok.narrow)]
  · simpa [Follows, rowTimes_biasedMatrix] using nextD
  · simpa [Follows, rowTimes_biasedMatrix] using nextE

private theorem Invariant.inverse {out : Int} (h : Invariant F plan a plan.batches z f g d e) (ok : Accepted F plan)
    (prime : IsPrime F.prime) (range : 0 ≤ a ∧ a < F.prime)
    (signed : (F.prime : Int) ∣
      out - (1 - 2 * (f.getD (words F plan - 1) 0 / (2 ^ (F.wordBits - 1) : Nat))) * unsigned F.wordBits d) :
    if a = 0 then out % F.prime = 0 else out % F.prime * a % F.prime = 1 := by
  have odd : (F.prime : Int) % 2 = 1 := by have := ok.odd; omega
  have gcd := steps_gcd (plan.batches * plan.steps) (s := ⟨1, F.prime, a⟩) odd
  have done := divsteps_bound odd range.1 (Int.le_of_lt range.2) (Int.le_of_lt (prime_lt F)) ok.enough
  rw [done, Int.gcd_zero_right] at gcd
  rw [Int.natCast_pow, Int.cast_ofNat_Int, h.hf.sign (Nat.zero_lt_of_lt ok.narrow)] at signed
  rw [emod_mul_emod]
  exact Tracks.inverse (by simpa [after] using h.tracks) prime range gcd signed

/-! ## The routine -/

private def Holds (F : Layout) (plan : InversionPlan) (a : Int) (i : Nat) (s : Store) : Prop :=
  Invariant F plan a i (s (.scratch "z", 0)) (s (.scratch "f", 0)) (s (.scratch "g", 0)) (s (.scratch "d", 0))
    (s (.scratch "e", 0))

private theorem batch_runs {n rounds : Nat} {s : Store} (ok : Accepted F plan) (range : 0 ≤ a ∧ a < F.prime)
    (left : i < plan.batches) (h : Holds F plan a i s) :
    Runs F n rounds i
      [.call (.helper (.divsteps (words F plan) plan.a plan.b plan.c))
        [scratchAt "matrix", scratchAt "z", scratchAt "f", scratchAt "g"],
       .call (.helper (.update (words F plan) plan.steps)) [scratchAt "f", scratchAt "g", scratchAt "matrix"],
       .call (.helper (.updateResidues plan.steps)) [scratchAt "d", scratchAt "e", scratchAt "matrix"]]
      (Holds F plan a (i + 1)) s := by
  refine .call trivial fun y₁ _ _ post fits => ?_
  routine_simp [Helper.contract, WordProgram.contract] at fits
  obtain ⟨matrix, z⟩ := divsteps_exact post ok.packs (ok.lasts left) h.hz h.hf h.hg fits.1.1
  routine_simp [Helper.contract, WordProgram.contract, matrix]
  refine .call (by routine_simp [Helper.contract]; exact biasedMatrix_range _ _) fun y₂ _ _ post fits₂ => ?_
  obtain ⟨f, g⟩ := update_exact post (by routine_simp [Helper.contract]; exact h.hf)
    (by routine_simp [Helper.contract]; exact h.hg) (by routine_simp [Helper.contract]; rfl) (ok.lasts left).2.1
    (after_below range) ok.room
  routine_simp [Helper.contract, fits_iff_isWords] at fits₂ ⊢
  refine .call ?_ fun y₃ _ _ post fits₃ => .done ?_
  · routine_simp [Helper.contract, Nat.forall_lt_succ_right]
    exact ⟨biasedMatrix_range _ _, ⟨nofun, h.hd⟩, h.he⟩
  routine_simp [Helper.contract, Holds, fits_iff_isWords] at post fits₃ ⊢
  obtain ⟨⟨d, nextD⟩, e, nextE⟩ := And.intro (post 0 (by decide)) (post 1 (by decide))
  exact ⟨after_succ ▸ z, ⟨fits₂.1, after_succ ▸ f⟩, ⟨fits₂.2, after_succ ▸ g⟩, ⟨fits₃.1.range.1, d⟩,
    ⟨fits₃.2.range.1, e⟩, h.tracks_next ok left nextD nextE⟩

theorem invertByDivsteps_correct {n : Nat} (suitable : F.Suitable) (prime : IsPrime F.prime)
    (accepted : plan.check F = .ok ()) : (invertByDivsteps F plan).Correct F n (Function.invert.contract F n) := by
  have ok := accepted_of_check suitable accepted
  refine ⟨by routine_simp [invertByDivsteps, Nat.one_mul, Option.isSome_none], fun s starts valid => ?_⟩
  routine_simp [invertByDivsteps] at valid ⊢
  have range : 0 ≤ F.value (s (.input 1, 0)) ∧ F.value (s (.input 1, 0)) < F.prime :=
    have positive : (0 : Int) < F.prime := by have := prime.1; omega
    ⟨Int.emod_nonneg _ (Int.ne_of_gt positive), Int.emod_lt_of_pos _ positive⟩
  refine .call valid fun _ _ _ encoded _ => .call trivial fun _ _ _ loaded fits => ?_
  routine_simp [Helper.contract, fits_iff_isWords] at encoded loaded fits ⊢
  refine .copy fun _ => .copy fun _ => .copy fun _ => .copy fun _ => .comment ?_
  refine .loop (Holds F plan (F.value (s (.input 1, 0)))) ?_ (fun _ left _ => batch_runs ok range left) fun _ h => ?_
  · routine_simp [Holds, starts.scalar 0 rfl, starts.scalar 1 rfl, starts.scalar 2 rfl, starts.scalar 3 rfl]
    exact .start ok range fits (loaded.trans encoded)
  refine .comment <| .call h.hd fun _ _ _ signed _ => .call trivial fun _ _ _ decoded _ => .done ?_
  routine_simp [Helper.contract] at signed decoded ⊢
  exact ⟨decoded.1.1, decoded.1.2 ▸ h.inverse ok prime range signed⟩

end Limbsmith.Routine
