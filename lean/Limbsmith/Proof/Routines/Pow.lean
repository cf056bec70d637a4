import Limbsmith.Check.Routines.Power
import Limbsmith.Proof.Divsteps.Update
import Limbsmith.Proof.Routines.Elements
/-! The routine `pow`, whose exponent is secret. -/
namespace Limbsmith.Routine
open Fiat (unsigned)
variable {F : Layout} {n rounds round : Nat} {a : Int} {s : Store}

private theorem unsigned_range {width count : Nat} {x : List Int} {access : Access}
    (h : Fits x (.buffer width count access)) :
    0 ≤ unsigned (8 * width) x ∧ unsigned (8 * width) x < (2 ^ (8 * width * count) : Nat) := by
  simpa using Divsteps.IsWords.range (w := 8 * width) ⟨h.1, by simpa [Int.pow_mul] using h.2⟩

private theorem littleEndian_eq (x : List Int) : littleEndian x = unsigned 8 x := by
  induction x <;> simp [littleEndian, unsigned, *]

private def HasPowers (F : Layout) (a : Int) (count : Nat) (s : Store) : Prop :=
  ∀ j < count, F.Holds (s (.scratch "powers", j)) (a ^ j)

/-- The look-up leaves power number `digit` in `factor`. -/
private theorem Runs.lookUp {rest : List Statement} {goal : Store → Prop} {digit : Nat} (wide : 16 ≤ 2 ^ F.wordBits)
    (powers : HasPowers F a 16 s) (small : digit < 16) (start : F.Holds (s (.scratch "factor", 0)) (a ^ 15))
    (counter : unsigned F.wordBits (s (.scratch "digit", 0)) = digit)
    (next : ∀ t, HasPowers F a 16 t → t (.output 0, 0) = s (.output 0, 0) →
      t (.scratch "rest", 0) = s (.scratch "rest", 0) → F.Holds (t (.scratch "factor", 0)) (a ^ digit) →
      Runs F n rounds round rest goal t) :
    Runs F n rounds round (.loop (.fixed 15) [
      .call (.helper .countDown) [scratchAt "digit"] (some (scratchAt "is_hit")),
      operate .select [scratchAt "factor", scratchAt "is_hit", scratchAt "powers" (.rising 0), scratchAt "factor"]] ::
        rest) goal s := by
  refine .loop (fun j t => HasPowers F a 16 t ∧ t (.output 0, 0) = s (.output 0, 0) ∧
      t (.scratch "rest", 0) = s (.scratch "rest", 0) ∧
      F.Holds (t (.scratch "factor", 0)) (a ^ if digit < j then digit else 15) ∧
      unsigned F.wordBits (t (.scratch "digit", 0)) + j = digit + (if digit < j then 2 ^ F.wordBits else 0 : Nat))
    ⟨powers, rfl, rfl, start, by simpa⟩ ?_ fun t ⟨powers, out, rest, factor, _⟩ => next t powers out rest ?_
  · intro j (inside : j < 15) t ⟨powers, out, rest, factor, counter⟩
    have := powers j (by omega)
    refine .call trivial fun y r junk post fits => ?_
    routine_simp [Helper.contract] at post fits ⊢
    have range : 0 ≤ unsigned F.wordBits (y 0) ∧ unsigned F.wordBits (y 0) < (2 ^ (F.wordBits * 1) : Nat) :=
      unsigned_range fits
    rw [Nat.mul_one] at range
    generalize 2 ^ F.wordBits = whole at *
    have tells : r = 1 ∧ digit = j ∨ r = 0 ∧ ¬digit = j := by grind only
    refine .select ⟨junk, r, tells⟩ fun w => .done ?_
    routine_simp [HasPowers, out, rest]
    exact ⟨powers, w.holds.congr (.of_eq (by grind only)), by grind only⟩
  · rwa [show (if digit < (Count.fixed 15).value n then digit else 15) = digit by grind only [Count.value]] at factor

/-- One more digit passes from the top of what is left of the exponent to the bottom of what is done. -/
private theorem shift_digit {e top done left digit left' : Int} {i : Nat} (whole : e * 16 ^ i = done * top + left)
    (range : 0 ≤ left ∧ left < top) (split : 16 * left = digit * top + left') (low : 0 ≤ left') :
    digit < 16 ∧ e * 16 ^ (i + 1) = (done * 16 + digit) * top + left' :=
  ⟨Int.lt_of_mul_lt_mul_right (a := top) (by omega) (by omega), by rw [Int.pow_succ]; grind only⟩

theorem pow_correct (words : F.wordBytes = 4 ∨ F.wordBytes = 8) : (pow F).Correct F n (Function.pow.contract F n) := by
  refine ⟨⟨by routine_simp [pow, Nat.one_mul], rfl⟩, fun s starts valid => ?_⟩
  have wide : 16 ≤ 2 ^ F.wordBits := by obtain h | h := words <;> simp [Layout.wordBits, h]
  have range := unsigned_range (starts.bytes 2 rfl)
  rw [← littleEndian_eq, Nat.pow_mul] at range
  routine_simp [pow] at valid ⊢
  refine .call trivial fun y _ _ loaded _ => .comment ?_
  routine_simp [Helper.contract] at loaded ⊢
  have input := valid.holds
  generalize F.value (s (.input 1, 0)) = a, littleEndian (s (.input 2, 0)) = e at *
  refine .one fun one => .copy fun _ => .loop
    (fun i t => HasPowers F a (i + 2) t ∧ F.Holds (t (.input 1, 0)) a ∧ t (.scratch "rest", 0) = y 0) ?_ ?_ ?_
  · routine_simp [HasPowers, input]
    rintro (_ | _ | _) _ <;> first | omega | simp [one.holds, input, Int.pow_one]
  · intro i _ t ⟨powers, input, rest⟩
    have := powers (1 + i) (by omega)
    refine .mul fun w => .done ?_
    routine_simp [HasPowers, input, rest]
    intro j _
    split
    next last => exact w.holds.congr (.of_eq (by rw [last, ← Int.pow_succ]; congr 1; omega))
    next => exact powers j (by omega)
  intro t ⟨powers, _, rest⟩
  refine .comment (.one fun one => .loop (fun i t => HasPowers F a 16 t ∧ ∃ (done : Nat) (left : Int),
    F.Holds (t (.output 0, 0)) (a ^ done) ∧ unsigned F.wordBits (t (.scratch "rest", 0)) = left ∧
      (0 ≤ left ∧ left < (256 ^ F.byteCount : Nat)) ∧ e * 16 ^ i = done * (256 ^ F.byteCount : Nat) + left) ?_ ?_ ?_)
  · routine_simp [HasPowers, rest]
    exact ⟨powers, 0, e, (Int.pow_zero a).symm ▸ one.holds, loaded, range, by simp⟩
  · rintro i _ t ⟨powers, done, _, out, rfl, range, whole⟩
    refine .call range fun y _ _ post fits => .comment (.copy fun _ => ?_)
    routine_simp [Helper.contract] at post fits ⊢
    obtain ⟨digit, counter⟩ : ∃ digit : Nat, unsigned F.wordBits (y 0) = digit :=
      Int.eq_ofNat_of_zero_le (unsigned_range fits.1).1
    have low : 0 ≤ unsigned F.wordBits (y 1) := (unsigned_range fits.2).1
    obtain ⟨small, whole⟩ := shift_digit whole range (counter ▸ post.1) low
    refine .lookUp (a := a) (digit := digit) wide (by routine_simp [HasPowers]; exact powers) (by omega)
      (by routine_simp; exact powers 15 (by decide)) (by routine_simp [counter]) ?_
    intro t powers same rest factor
    routine_simp at same rest
    refine .loop (fun k u => HasPowers F a 16 u ∧ u (.scratch "rest", 0) = y 1 ∧
      F.Holds (u (.scratch "factor", 0)) (a ^ digit) ∧ F.Holds (u (.output 0, 0)) (a ^ (done * 2 ^ k)))
      ⟨powers, rest, factor, by simpa [same]⟩ (fun k _ u ⟨powers, rest, factor, out⟩ => ?_) ?_
    · refine .square fun w => .done ?_
      routine_simp [HasPowers, rest, factor]
      exact ⟨powers, by simpa only [Nat.pow_succ, ← Nat.mul_assoc, Nat.mul_two, Nat.mul_add, Int.pow_add] using w.holds⟩
    · intro u ⟨powers, rest, factor, out⟩
      refine .mul fun w => .done ?_
      routine_simp [HasPowers, rest]
      exact ⟨powers, done * 16 + digit, _, (Int.pow_add a _ digit).symm ▸ w.holds, rfl, ⟨low, post.2⟩, whole⟩
  · rintro t ⟨-, done, left, out, -, range, whole⟩
    rw [show (16 : Int) ^ (Count.fixed (2 * F.byteCount)).value n = (256 ^ F.byteCount : Nat) by
      simp [Count.value, Int.pow_mul]] at whole
    have : e = done := by
      rw [← Int.mul_ediv_cancel e (show ((256 ^ F.byteCount : Nat) : Int) ≠ 0 by omega), whole, Int.add_comm,
        Int.add_mul_ediv_right _ _ (by omega), Int.ediv_eq_zero_of_lt range.1 range.2, Int.zero_add]
    exact .done (this ▸ out)

end Limbsmith.Routine
