import Limbsmith.Check.Routine
import Limbsmith.Proof.Divsteps.Symbol
import Limbsmith.Proof.Routine
import Limbsmith.Theory.Divsteps.Bound
/-! The loop that finds Jacobi's symbol by division steps, and the test for squares that runs it. -/
namespace Limbsmith.Routine
open Divsteps
open Fiat (unsigned)
variable {F : Layout} {plan : SymbolPlan} {bits n rounds round : Nat} {s : Store}

/-- What `SymbolPlan.check` establishes. -/
structure SymbolPlan.Accepted (F : Layout) (plan : SymbolPlan) (bits : Nat) : Prop where
  positive : 0 < F.wordBits
  narrow : F.wordBits ≤ 64
  pack : PackFits F.wordBits plan.steps (plan.steps + 2)
  moves : 0 < plan.steps
  room : 8 * F.byteCount + plan.steps + 1 ≤ F.wordBits * plan.words F
  enough : 9437 * bits + 1 ≤ 4096 * (plan.batches * plan.steps)
  few : 2 * (plan.batches * plan.steps) + 1 < 2 ^ F.wordBits

theorem SymbolPlan.accepted (suitable : F.Suitable) (h : plan.check F bits = .ok ()) : plan.Accepted F bits := by
  unfold SymbolPlan.check at h
  repeat' split at h
  any_goals contradiction
  next pack enough few =>
  simp [suffice] at enough
  have wide : 32 ≤ F.wordBits ∧ F.wordBits ≤ 64 := by have := suitable.words; unfold Layout.wordBits; omega
  have := Nat.mul_le_mul (Nat.le_of_not_lt few) (show plan.steps ≤ 64 by omega)
  have := Nat.pow_le_pow_right Nat.two_pos wide.1
  exact ⟨by omega, wide.2, by unfold PackFits; omega, by omega, Nat.le_trans (by omega) (le_mul_wordsFor (by omega) _),
    by omega, by omega⟩

theorem unsigned_parity {w : Nat} (positive : 0 < w) (x : List Int) : unsigned w x % 2 = x.getD 0 0 % 2 := by
  obtain ⟨w, rfl⟩ := Nat.exists_eq_add_of_le' positive
  cases x <;> simp [unsigned, Int.pow_succ', Int.mul_assoc]

/-- The test of `isMinus` on `f`. -/
abbrev IsUnit (w count : Nat) (f : List Int) : Prop := (unsigned w f + 2) % (2 ^ (w * count) : Nat) < 4

private theorem isUnit_iff {w count : Nat} {x : List Int} {f : Int} (h : Encodes w count x f) (odd : f % 2 = 1)
    (small : f.natAbs < 2 ^ bits) (room : bits + 2 ≤ w * count) : IsUnit w count x ↔ f.natAbs = 1 := by
  have small : (f.natAbs : Int) < 2 ^ bits := by exact_mod_cast small
  have : (2 : Int) ^ bits * 4 ≤ 2 ^ (w * count) := Int.pow_add 2 bits 2 ▸ two_pow_le room
  obtain ⟨k, hk⟩ := h.dvd
  rw [IsUnit, Int.natCast_pow, Int.cast_ofNat_Int, show unsigned w x + 2 = f + 2 + 2 ^ (w * count) * k by omega,
    Int.add_mul_emod_self_left]
  by_cases negative : f + 2 < 0
  · rw [← Int.add_emod_right, Int.emod_eq_of_lt (by omega) (by omega)]
    omega
  · rw [Int.emod_eq_of_lt (by omega) (by omega)]
    omega

/-- The variables stand for `state`, and `(-1)^t · (g | f)` is `symbol`. -/
private structure Invariant (F : Layout) (plan : SymbolPlan) (symbol : Int) (state : Divsteps.State)
    (z t f g : List Int) : Prop where
  hz : z.getD 0 0 = state.z F.wordBits
  ht : negOnePow (t.getD 0 0) * state.symbol = symbol
  hf : Encodes F.wordBits (plan.words F) f state.f
  hg : Encodes F.wordBits (plan.words F) g state.g

private def Holds (F : Layout) (plan : SymbolPlan) (symbol : Int) (state : Divsteps.State) (first s : Store) : Prop :=
  Invariant F plan symbol state (s (.scratch "z", 0)) (s (.scratch "t", 0)) (s (.scratch "f", 0))
    (s (.scratch "g", 0)) ∧ ∀ name, s (.table name, 0) = first (.table name, 0)

private theorem batch_runs {symbol : Int} {state : Divsteps.State} {first : Store} (ok : plan.Accepted F bits)
    (lasts : state.Lasts F.wordBits plan.steps) (small : state.Below (8 * F.byteCount))
    (holds : Holds F plan symbol state first s) :
    Runs F n rounds round
      [.call (.helper (.symbolSteps (plan.words F) plan.steps))
        [scratchAt "matrix", scratchAt "record", scratchAt "z", scratchAt "f", scratchAt "g"],
       .call (.helper (.update (plan.words F) plan.steps)) [scratchAt "f", scratchAt "g", scratchAt "matrix"],
       .call (.helper (.tally (plan.words F))) [scratchAt "t", scratchAt "record", scratchAt "f"]]
      (Holds F plan symbol (steps plan.steps state) first) s := by
  obtain ⟨h, tables⟩ := holds
  refine .call trivial fun y _ _ post fits => ?_
  routine_simp [Helper.contract, WordProgram.contract] at fits
  obtain ⟨matrix, records, z⟩ := symbolSteps_exact post ok.pack ok.narrow lasts h.hz h.hf h.hg fits.1.1
  routine_simp [Helper.contract, WordProgram.contract, matrix]
  refine .call (by routine_simp [Helper.contract]; exact biasedMatrix_range _ _) fun _ _ _ post fits => ?_
  obtain ⟨f, g⟩ := update_exact post (by routine_simp [Helper.contract]; exact h.hf)
    (by routine_simp [Helper.contract]; exact h.hg) (by routine_simp [Helper.contract]) lasts.2.1 small ok.room
  routine_simp [Helper.contract, fits_iff_isWords] at fits ⊢
  refine .call trivial fun _ _ _ post _ => .done ?_
  have t := tally_exact (k := plan.steps) post ok.positive lasts.2.1
  routine_simp [Helper.contract, WordProgram.contract, Holds] at t ⊢
  exact ⟨⟨z, (t records ⟨fits.1, f⟩).trans h.ht, ⟨fits.1, f⟩, ⟨fits.2, g⟩⟩, tables⟩

/-- The loop leaves the tables alone, sets `is_minus` if the symbol is -1, and ends with a unit unless it is 0. -/
def Found (F : Layout) (plan : SymbolPlan) (symbol : Int) (first s : Store) : Prop :=
  (∀ name, s (.table name, 0) = first (.table name, 0)) ∧
    s (.scratch "is_minus", 0) = [if symbol = -1 then 1 else 0] ∧
    symbol.natAbs = if IsUnit F.wordBits (plan.words F) (s (.scratch "f", 0)) then 1 else 0

theorem symbolLoop_runs {f g : Int} (ok : plan.Accepted F bits) (odd : f % 2 = 1)
    (rangeF : 0 ≤ f ∧ f < 2 ^ (8 * F.byteCount)) (rangeG : 0 ≤ g ∧ g < 2 ^ (8 * F.byteCount))
    (done : (steps (plan.batches * plan.steps) ⟨1, f, g⟩).g = 0)
    (delta : s (.table "first_delta", 0) = wordsOf F.wordBits (-1) 1)
    (hf : Encodes F.wordBits (plan.words F) (s (.scratch "f", 0)) f)
    (hg : Encodes F.wordBits (plan.words F) (s (.scratch "g", 0)) g) :
    Runs F n rounds round (symbolLoop F plan)
      (Found F plan (negOnePow (unsigned F.wordBits (s (.scratch "t", 0))) * jacobi g f) s) s := by
  have small : State.Below (8 * F.byteCount) ⟨1, f, g⟩ := by
    have := Int.natCast_pow 2 (8 * F.byteCount)
    simp only [State.Below, Int.cast_ofNat_Int] at this ⊢
    omega
  rw [negOnePow_congr (unsigned_parity ok.positive _)]
  generalize start : negOnePow _ * jacobi g f = symbol
  refine .copy fun _ => .comment <| .loop (fun i => Holds F plan symbol (steps (i * plan.steps) ⟨1, f, g⟩) s) ?_
    (fun i (left : i < plan.batches) _ h => ?_) fun last ⟨h, tables⟩ => .call trivial fun _ r _ post _ => .done ?_
  · routine_simp [Holds, Nat.zero_mul, delta]
    exact ⟨⟨by simp [wordsOf, State.z, steps], start, hf, hg⟩, fun _ => trivial⟩
  · have few : ((2 * (plan.batches * plan.steps) + 1 : Nat) : Int) < 2 ^ F.wordBits := by exact_mod_cast ok.few
    have := Nat.succ_mul .. ▸ Nat.mul_le_mul_right plan.steps left
    rw [Nat.succ_mul, steps_add]
    exact batch_runs ok (State.Lasts.steps ⟨rfl, odd, by dsimp only; omega⟩) (small.steps _) h
  routine_simp [Helper.contract, Found, unsigned_parity ok.positive] at post h ⊢
  have odd := steps_odd (plan.batches * plan.steps) (s := ⟨1, f, g⟩) odd
  have unit := isUnit_iff h.hf odd (small.steps _).1 (by have := ok.room; have := ok.moves; omega)
  refine ⟨tables, ?_⟩
  simp only [post, ← h.ht, State.symbol, done, jacobi_zero odd, unit, negOnePow, List.cons.injEq, and_true]
  split <;> omega

theorem isSquareByDivsteps_correct (suitable : F.Suitable) (prime : IsPrime F.prime)
    (accepted : plan.check F (F.prime.log2 + 1) = .ok ()) :
    (isSquareByDivsteps F plan).Correct F n (Function.isSquare.contract F n) := by
  have ok := plan.accepted suitable accepted
  refine ⟨by routine_simp [isSquareByDivsteps, Nat.one_mul, Option.isSome_some], fun s starts valid => ?_⟩
  routine_simp [isSquareByDivsteps] at valid ⊢
  have odd : (F.prime : Int) % 2 = 1 := by have := suitable.odd; omega
  have range : 0 ≤ F.value (s (.input 0, 0)) ∧ F.value (s (.input 0, 0)) < F.prime :=
    ⟨Int.emod_nonneg _ (by omega), Int.emod_lt_of_pos _ (by omega)⟩
  have short : (F.prime : Int) < 2 ^ (F.prime.log2 + 1) := by exact_mod_cast Nat.lt_log2_self
  have small := Int.lt_of_lt_of_le short (two_pow_le (n := 8 * F.byteCount) (by unfold Layout.byteCount; omega))
  have room := ok.room
  refine .call valid fun _ _ _ encoded _ => .call trivial fun _ _ _ loaded fits => .copy fun _ => .copy fun _ => ?_
  routine_simp [Helper.contract, fits_iff_isWords, starts.scalar 1 rfl, starts.scalar 2 rfl] at encoded loaded fits ⊢
  refine (symbolLoop_runs (g := F.value (s (.input 0, 0))) ok odd (by omega) (by omega)
    (divsteps_bound odd range.1 (by omega) (by omega) ok.enough) ?_ ?_ ?_).mono fun last ⟨_, minus, _⟩ => ?_
  · routine_simp [starts.scalar 0 rfl]
  · routine_simp
    exact encodes_wordsOf ok.positive ⟨by omega, small⟩ (by omega)
  · routine_simp
    exact fits.encodes ok.positive (loaded.trans encoded) (Int.lt_trans range.2 small) (by omega)
  routine_simp [minus, prime.jacobi_eq suitable.odd, isSquare_iff_legendre]
  by_cases h : legendre (F.value (s (.input 0, 0))) F.prime = -1 <;> simp [wordsOf, unsigned, negOnePow, h]

end Limbsmith.Routine
