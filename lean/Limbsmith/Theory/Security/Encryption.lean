import Limbsmith.Theory.Security.Games
/-! The one-time pad, and encryption by `(r, F key r xor message)` for any function `F`.

With a random function for `F`, a fresh `r` gives a fresh one-time pad. So until some `r` repeats, the adversary sees
only noise, whichever the side. -/
namespace Limbsmith.Security
open Random
variable {k n : Nat} {Query Answer State : Type}

theorem oneTimePad_perfectlySecret (n : Nat) : (oneTimePad n).PerfectlySecret := fun first second ciphertext => by
  simp only [oneTimePad, chance, mean_bind, mean_pure]
  rw [mean_bits_xor first (fun x => indicator (x = ciphertext)), mean_bits_xor second (fun x => indicator (x = ciphertext))]

namespace Adversary

theorem mean_draw (oracle : State → Query → Random (Answer × State)) (state : State) (f : Bool → Rat) :
    ∀ (m : Nat) (next : BitVec m → Adversary Query Answer),
      ((draw m next).run oracle state).mean f = (bits m).mean fun x => ((next x).run oracle state).mean f
  | 0, _ => rfl
  | m + 1, _ => by rw [mean_bits_succ]; simp only [draw, run, mean, mean_draw oracle state f m]

theorem draw_asksAtMost {q : Nat} : ∀ {m : Nat} {next : BitVec m → Adversary Query Answer},
    (∀ x, (next x).AsksAtMost q) → (draw m next).AsksAtMost q
  | 0, _, h => h 0
  | _ + 1, _, h => fun _ => draw_asksAtMost fun _ => h _

end Adversary

abbrev Attack (n : Nat) := Adversary (BitVec n × BitVec n) (BitVec n × BitVec n)

theorem reduction_asksAtMost {adversary : Attack n} {q : Nat} (h : adversary.AsksAtMost q) :
    (reduction adversary).AsksAtMost q := fun side => by
  induction adversary generalizing q with
  | guess => trivial
  | flip _ ih => exact fun coin => ih coin (h coin)
  | ask _ _ ih => exact Adversary.draw_asksAtMost fun _ => ⟨h.1, fun _ => ih _ (h.2 _)⟩

/-- With the cipher for its oracle, the reduction plays the very game. -/
theorem chance_game (F : BitVec k → BitVec n → BitVec n) (adversary : Attack n) :
    ((freshNonce fun key r message => F key r ^^^ message).game adversary).chance true =
      (bits k >>= fun key => (reduction adversary).against fun x => pure (F key x)).chance true := by
  simp only [Scheme.game, chance, mean_bind, mean_pure, freshNonce]
  rw [mean_comm]
  refine congrArg _ (funext fun key => ?_)
  show _ = coin.mean fun side => ((simulate side adversary).against fun x => pure (F key x)).mean (indicator <| · = true)
  refine congrArg _ (funext fun side => ?_)
  unfold Adversary.against
  induction adversary with
  | guess => rfl
  | flip _ ih => simp only [simulate, Adversary.run, mean, ih]
  | ask _ _ ih => simp only [simulate, Adversary.mean_draw, Adversary.run, mean_bind, mean_pure, ih]

/-- The adversary's bit when every answer is noise. -/
def onNoise : Attack n → Random Bool
  | .guess bit => pure bit
  | .flip next => .flip fun coin => onNoise (next coin)
  | .ask _ next => bits n >>= fun r => bits n >>= fun masked => onNoise (next (r, masked))

def Near (bound a b : Rat) : Prop := a ≤ b + bound ∧ b ≤ a + bound

theorem Near.mean {α : Type} (x : Random α) {bound f g : α → Rat} (h : ∀ value, Near (bound value) (f value) (g value)) :
    Near (x.mean bound) (x.mean f) (x.mean g) :=
  ⟨x.mean_add .. ▸ x.mean_le_mean fun value => (h value).1, x.mean_add .. ▸ x.mean_le_mean fun value => (h value).2⟩

/-- Bounds the chance that one of `q` draws of `n` bits hits an earlier one, or one of `seen` others. -/
def collisions (n : Nat) : (q seen : Nat) → Rat
  | 0, _ => 0
  | q + 1, seen => seen / 2 ^ n + collisions n q (seen + 1)

theorem collisions_nonneg (n : Nat) : ∀ q seen, 0 ≤ collisions n q seen
  | 0, _ => Rat.le_refl
  | q + 1, seen => Rat.add_nonneg
    (Rat.mul_nonneg Rat.natCast_nonneg (Rat.le_of_lt (Rat.inv_pos.2 (Rat.pow_pos (by decide))))) (collisions_nonneg n q _)

theorem collisions_eq (n : Nat) : ∀ q seen : Nat, collisions n q seen = (q * seen + q * (q - 1) / 2) / 2 ^ n
  | 0, _ => by simp only [collisions]; grind
  | q + 1, seen => by simp only [collisions, collisions_eq n q, Rat.natCast_add]; grind

theorem simulate_near (side : Bool) {adversary : Attack n} {q : Nat} (h : adversary.AsksAtMost q)
    (table : List (BitVec n × BitVec n)) : Near (collisions n q table.length)
      (((simulate side adversary).run randomFunction table).chance true) ((onNoise adversary).chance side) := by
  induction adversary generalizing q table with
  | guess bit =>
    have := collisions_nonneg n q table.length
    simp only [Near, simulate, Adversary.run, onNoise, chance, mean_pure, beq_iff_eq]
    grind
  | flip next ih =>
    have := Near.mean coin fun coin => ih coin (h coin) table
    rwa [mean_const] at this
  | ask query next ih =>
    obtain ⟨q, rfl⟩ : ∃ fewer, q = fewer + 1 := ⟨q - 1, by have := h.1; omega⟩
    let message := if side then query.2 else query.1
    let later := collisions n q (table.length + 1)
    have each (r : BitVec n) : Near (indicator (r ∈ table.map (·.1)) + later)
        (((Adversary.ask r fun pad => simulate side (next (r, pad ^^^ message))).run randomFunction table).chance true)
        ((bits n >>= fun masked => onNoise (next (r, masked))).chance side) := by
      by_cases repeated : r ∈ table.map (·.1)
      · have far {a b : Rat} (_ : 0 ≤ a ∧ a ≤ 1) (_ : 0 ≤ b ∧ b ≤ 1) (_ : 0 ≤ later) : Near (1 + later) a b := by
          unfold Near; grind
        rw [indicator, if_pos repeated]
        exact far (chance_range ..) (chance_range ..) (collisions_nonneg ..)
      · have fresh : table.lookup r = none := List.lookup_eq_none_iff.2 fun entry mem =>
          bne_iff_ne.2 fun same => repeated (List.mem_map.2 ⟨entry, mem, same.symm⟩)
        have := Near.mean (bits n) fun pad => ih (r, pad ^^^ message) (h.2 _) ((r, pad) :: table)
        rw [mean_bits_xor message fun masked => (onNoise (next (r, masked))).chance side] at this
        simp only [List.length_cons, mean_const] at this
        simp only [indicator, if_neg repeated, Rat.zero_add, Adversary.run, randomFunction, fresh, chance, mean_bind, mean_pure]
        exact this
    have near := Near.mean (bits n) each
    have union := mean_bits_mem (table.map (·.1))
    rw [mean_add, mean_const] at near
    rw [List.length_map] at union
    have widen {a b c d : Rat} (h : Near (c + later) a b) (_ : c ≤ d) : Near (d + later) a b := by unfold Near at *; grind
    have := widen near union
    simp only [chance, simulate, Adversary.mean_draw, onNoise, mean_bind] at this ⊢
    exact this

theorem freshNonce_advantage (F : BitVec k → BitVec n → BitVec n) {adversary : Attack n} {q : Nat} (h : adversary.AsksAtMost q) :
    (freshNonce fun key r message => F key r ^^^ message).advantage adversary ≤
      prfAdvantage F (reduction adversary) + q * (q - 1) / 2 ^ (n + 1) := by
  have ideal := Near.mean coin fun side => simulate_near side h []
  have blind : (coin.mean fun side => (onNoise adversary).chance side) = 1 / 2 := by
    rw [mean_coin, Rat.add_comm, chance_true_add_false]
  have bound : collisions n q 0 = q * (q - 1) / 2 ^ (n + 1) := by
    simp only [collisions_eq, Rat.pow_succ, Rat.div_def, Rat.inv_mul_rev]
    grind
  rw [blind, mean_const, List.length_nil, bound] at ideal
  have triangle {a b c d : Rat} (h : Near d b c) : (a - c).abs ≤ (a - b).abs + d := by unfold Near at h; unfold Rat.abs; grind
  rw [Scheme.advantage, chance_game]
  exact triangle ideal

theorem comparer_asksAtMost : (comparer n).AsksAtMost 2 := ⟨by decide, fun _ => ⟨by decide, fun _ => trivial⟩⟩

theorem reusedNonce_lost (F : BitVec k → BitVec n → BitVec n) (positive : 0 < n) :
    ((reusedNonce fun key r message => F key r ^^^ message).game (comparer n)).chance true = 1 := by
  have differ (pad : BitVec n) : pad ≠ pad ^^^ 1#n := fun same => by
    have := congrArg (·.getLsbD 0) same
    simp [positive] at this
  simp [Scheme.game, reusedNonce, comparer, Adversary.against, Adversary.run, chance, mean_coin, indicator, differ,
    -bind_pure_comp]
  grind

end Limbsmith.Security
